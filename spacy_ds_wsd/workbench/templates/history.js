// The list of earlier answers. Choosing one puts it on show, to be answered again.
const HISTORY_PAGE = 20;
let historyLimit = HISTORY_PAGE;
let historyDrawn = null;

async function drawHistory() {
  const query = new URLSearchParams({ search: byId("search").value, limit: historyLimit });
  const wanted = `${state.digest} ${query}`;
  if (wanted === historyDrawn) return;
  historyDrawn = wanted;
  const reply = await request(`/history?${query}`);
  if (historyDrawn !== wanted) return;
  if (!reply?.items) {
    historyDrawn = null;
    return;
  }
  const items = reply.items.map(({ id, labels, excerpt }) =>
    button(id === changing?.id ? "earlier open" : "earlier", (event) => openEarlier(id, event.currentTarget),
      labels.length ? element("b", "", isolated(labels.map(nameOf).join(" or "))) : element("i", "", "skipped"),
      passage("span", "soft", excerpt)));
  const more = button("control", () => {
    historyLimit *= 4;
    drawHistory();
  }, "Show more");
  const none = element("p", "earlier soft", byId("search").value ? "No answer has those words." : "Your answers will be listed here.");
  fill(byId("history"), items.length ? items : none, reply.more && more);
}

async function openEarlier(id, item) {
  const reply = await request(`/history/${encodeURIComponent(id)}`);
  if (!reply) return;
  closeEarlier();
  changing = reply.example ?? null;
  if (changing) item?.classList.add("open");
  else tell(reply.error ?? "That answer is no longer in the file.");
  document.activeElement.blur();
  setName("");
  drawExample();
}

function closeEarlier() {
  changing = null;
  document.querySelector(".earlier.open")?.classList.remove("open");
  document.body.classList.remove("history-open");
  drawExample();
}

function moveInHistory(by) {
  const stops = [byId("search"), ...byId("history").querySelectorAll("button")];
  stops[stops.indexOf(document.activeElement) + by]?.focus();
}

byId("open-history").addEventListener("click", () => {
  document.body.classList.add("history-open");
  byId("search").focus();
});
byId("close-history").addEventListener("click", () => document.body.classList.remove("history-open"));
byId("back").addEventListener("click", closeEarlier);
byId("search").addEventListener("input", () => {
  historyLimit = HISTORY_PAGE;
  drawHistory();
});

