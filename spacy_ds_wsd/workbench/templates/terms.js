// The list of terms, worst first, and the choice of what to be asked about.
const TERMS_PAGE = 40;
const KINDS = { open: "to do", done: "done", absent: "never occurs", unlisted: "often an unlisted sense" };
const fetchTerms = listFetcher("/terms");
let termsLimit = TERMS_PAGE;
let termsDrawn = null;
let termFollowed = null;

const moreTerms = button("control", () => {
  termsLimit += TERMS_PAGE;
  drawTerms();
});

// A term keeps its button through a refit, which may come in the middle of a click.
function termButton({ term, occurrences, labels, accuracy, errors, kinds }, earlier) {
  const counts = `${counted(occurrences, "use")} · ${counted(labels, "label")} `;
  const node = earlier ?? button("term", () => turnTo({ term }));
  fill(node,
    element("span", "row", element("b", "", isolated(term)), accuracy !== null && element("span", "figure", percent(accuracy))),
    element("span", "soft", occurrences > 0 && counts,
      errors >= 0.5 && `· about ${counted(Math.round(errors), "error")} `,
      kinds.filter((kind) => kind !== "open").map((kind) => element("span", `kind ${kind}`, KINDS[kind]))));
  node.value = term;
  node.setAttribute("aria-current", term === shown()?.term);
  return node;
}

async function drawTerms() {
  const current = shown()?.term ?? "";
  const filter = { search: byId("term-search").value, only: byId("term-kind").value, current };
  const query = new URLSearchParams({ ...filter, limit: termsLimit });
  const reply = await fetchTerms(query, `${state.digest} ${state.fit}`);
  if (!reply) return;
  const content = JSON.stringify([reply, current]);
  if (content === termsDrawn) return;
  termsDrawn = content;

  const { items, found, counts } = reply;
  for (const option of byId("term-kind").options) {
    const n = counts[option.value] ?? counts.open + counts.done + counts.absent;
    option.textContent = `${option.dataset.name} (${n.toLocaleString("en")})`;
  }
  const focused = document.activeElement.closest(".term")?.value;
  const earlier = new Map([...byId("terms").querySelectorAll("button.term")].map((node) => [node.value, node]));
  const buttons = items.map((item) => termButton(item, earlier.get(item.term)));
  moreTerms.textContent = `Show more of ${found.toLocaleString("en")}`;
  // The current term may come from far down the list, so it goes below the gap.
  fill(byId("terms"), buttons.slice(0, termsLimit), found > items.length && moreTerms, buttons.slice(termsLimit),
    !found && element("p", "term soft", "No term matches."));
  buttons.find(({ value }) => value === focused)?.focus();
  // A refit moves the current term, but must not pull the list from someone who is using it.
  const inUse = byId("terms").matches(":hover, :focus-within");
  if (!inUse || JSON.stringify(filter) !== termFollowed) followTerm();
  termFollowed = JSON.stringify(filter);
}

async function chooseFoundTerm() {
  const search = byId("term-search").value;
  const { items = [] } = (await request(`/terms?${new URLSearchParams({ search, limit: 200 })}`)) ?? {};
  const best = items.find(({ term }) => folded(term) === folded(search)) ?? items[0];
  if (search && best) turnTo({ term: best.term });
}

function followTerm() {
  const row = byId("term-search").value ? null : byId("terms").querySelector("[aria-current=true]");
  if (row) row.scrollIntoView({ block: "nearest" });
  else byId("terms").scrollTop = 0;
}

function drawScope() {
  const { focus, reviewing, to_review: toReview } = state;
  byId("scope").hidden = focus === null && !toReview;
  fill(byId("scope-words"), focus !== null ? ["Only ", element("b", "", isolated(focus))]
    : reviewing && `Reviewing a model's labels: ${toReview.toLocaleString("en")} left`);
  byId("all-terms").hidden = focus === null && !reviewing;
  byId("review").hidden = !toReview || reviewing;
  byId("review").textContent = `Review ${counted(toReview, "label")} by a model`;
}

// This saves nothing, so it is not tried again and leaves the last action's outcome on show.
async function turnTo(scope) {
  if (busy) return tell(IGNORED);
  document.activeElement.blur();
  begin("focus");
  const reply = await request("/focus", { ...scope, path: state.path });
  busy = null;
  closeEarlier();
  if (reply && !reply.error) {
    closeName();
    receive(reply.state, { expected: true });
  } else {
    tell(reply?.error ?? "The server does not answer, so the example is still the same.");
  }
  takeTurns(Boolean(reply) && !reply.error);
}

for (const id of ["term-search", "term-kind"]) {
  byId(id).addEventListener("input", () => {
    termsLimit = TERMS_PAGE;
    drawTerms();
  });
}
byId("term-kind").addEventListener("change", drawTerms);
byId("review").addEventListener("click", () => turnTo({ review: true }));
byId("all-terms").addEventListener("click", () => turnTo({}));
byId("open-terms").addEventListener("click", () => {
  document.body.dataset.panel = "terms";
  followTerm();
});
