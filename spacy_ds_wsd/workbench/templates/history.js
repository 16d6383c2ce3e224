// The list of earlier answers. Choosing one puts it on show, to be answered again.
const HISTORY_PAGE = 20;
const UNOPENED = "The server has not sent that earlier answer, so it cannot be changed yet. Nothing was saved.";
let opening = null; // the item that has been chosen, until the server replies
let historyLimit = HISTORY_PAGE;
const fetchHistory = listFetcher("/history");

async function drawHistory() {
  const query = new URLSearchParams({ search: byId("search").value, limit: historyLimit });
  const reply = await fetchHistory(query, state.digest);
  if (!reply) return;
  const items = reply.items.map((item) => {
    const node = button(item.id === changing?.id ? "earlier open" : "earlier", () => {
      node.blur();
      openEarlier(item);
    }, item.labels.length ? element("b", "", isolated(item.labels.map(nameOf).join(" or "))) : element("i", "", "skipped"),
    passage("span", "soft", item.excerpt));
    node.value = item.id;
    return node;
  });
  const more = button("control", () => {
    historyLimit *= 4;
    drawHistory();
  }, "Show more");
  const none = element("p", "earlier soft", byId("search").value ? "No answer has those words." : "Your answers will be listed here.");
  fill(byId("history"), items.length ? items : none, reply.more && more);
}

// With no reply, the item itself goes on show, so that no key can answer another example.
async function openEarlier(item) {
  opening = item;
  const reply = await request(`/history/${encodeURIComponent(item.id)}`);
  if (opening !== item) return;
  const [before, word, after] = item.excerpt;
  showEarlier(reply ? reply.example ?? null : { ...item, before, word, after, senses: [], unopened: true });
  if (!reply) tell(UNOPENED);
  else tell(changing ? null : reply.error ?? "That answer is no longer in the file.");
}

function showEarlier(example) {
  [changing, opening] = [example, null];
  for (const node of byId("history").querySelectorAll(".earlier")) node.classList.toggle("open", Boolean(example) && node.value === example.id);
  closePanel();
  if (example) closeName();
  drawExample();
  drawListsSoon();
}

function closeEarlier() {
  if (byId("message").textContent === UNOPENED) tell(null);
  showEarlier(null);
}

byId("open-history").addEventListener("click", () => {
  document.body.dataset.panel = "history";
  byId("search").focus();
});
byId("back").addEventListener("click", closeEarlier);
byId("search").addEventListener("input", () => {
  historyLimit = HISTORY_PAGE;
  drawHistory();
});
