// The example on show, which is the next one or one from the history, and its senses.
const LONG_CHARS = 300;
const MANY_SENSES = 6;
// After an example changes by itself, an answer this soon was meant for the one before.
const SURPRISE_MS = 800;
const NONE = "*";

let changing = null; // the example from the history, if one is open
let drawn = null;
let drawnId = null;
let marked = null; // the index of the sense that Enter would choose
let surprisedAt = -Infinity;

const shown = () => changing ?? state?.example ?? null;
const nameOf = (label) => (label === NONE ? "none of these" : label);
const zeroMeansNone = () => shown()?.senses.length < 10; // or it is the tenth sense's key
const choicesOf = (example) => JSON.stringify([example?.id, example?.senses.map(({ label }) => label)]);

function noteSurprise() {
  if (changing) return;
  surprisedAt = performance.now();
  tell("The answers were changed in another tab or program, and this page has caught up.");
}

// An answer counts only for an example that the user has had before them.
function canAnswer() {
  if (opening || changing?.unopened) tell(UNOPENED);
  else if (busy) tell(IGNORED);
  else if (!changing && performance.now() - surprisedAt < SURPRISE_MS) tell("That was not saved, as the example had just changed. Please look again.");
  else return Boolean(shown());
  return false;
}

// A label, or null to skip.
async function choose(label) {
  if (!canAnswer()) return false;
  const example = shown();
  closeName();
  if (!changing) return send(label === null ? "skip" : "answer", { id: example.id, label });
  const saved = await send("change", { id: example.id, label, was: example.labels });
  if (changing === example) await (saved ? closeEarlier() : openEarlier(example));
  return saved;
}

function acceptProposal() {
  const labels = shown()?.proposed?.labels;
  if (labels?.length === 1) choose(labels[0]);
}

function drawProposal({ proposed }) {
  byId("proposal").hidden = !proposed;
  if (!proposed) return;
  fill(byId("proposal-words"), "The model ", isolated(proposed.by), " proposes ",
    element("b", "", isolated(proposed.labels.map(nameOf).join(" or "))), ". You have not answered yet.");
  byId("accept").hidden = proposed.labels.length !== 1;
}

function senseButton({ label, definition, labels, chance }, index) {
  const isGiven = changing?.labels.includes(label);
  const isProposed = shown().proposed?.labels.includes(label);
  const node = button(isProposed ? "control sense proposed" : "control sense", () => choose(label),
    element("kbd", "", String(index + 1)),
    element("span", "words",
      element("b", "", isolated(label)), element("span", "soft count", ` · ${labels} so far`),
      definition ? isolated(definition, "definition soft") : null),
    chance !== null ? element("span", "chance figure soft", element("span", "", "model: "), percent(chance), meter(chance))
      : element("span", "soft", isGiven ? "✓ your answer" : isProposed ? "proposed" : ""));
  node.title = [label, definition].filter(Boolean).join(": ");
  return node;
}

function drawExample() {
  const example = shown();
  byId("example").hidden = byId("skip").disabled = byId("none").disabled = !example;
  byId("done").hidden = Boolean(example);
  // A refit must not move anything under the user's hands.
  const wanted = choicesOf(example) + JSON.stringify([changing?.labels, example?.proposed]);
  if (wanted === drawn) return;
  drawn = wanted;
  document.querySelector("main").classList.toggle("changing", Boolean(changing));
  byId("back").hidden = !changing;
  // The box keeps the focus, so that the rest of a name does not run as commands.
  if (example?.id !== drawnId && !typedAhead) setName("");
  drawnId = example?.id;
  if (!example) return closeName();
  drawProposal(example);
  byId("none").querySelector("kbd").textContent = zeroMeansNone() ? "0" : "N";
  const given = changing?.labels.includes(NONE) ? "Answered “none of these”" : changing?.labels.length ? "Answered" : "Skipped";
  fill(byId("question"), changing ? "Change your answer for " : "Which sense of ", isolated(example.term), changing ? "" : "?");
  fill(byId("reason"), example.unopened ? given : [changing ? `${given} in ` : !example.proposed && `Asked because: ${example.reason} · `,
    isolated(fileAndLine(example.place))]);
  fill(byId("text"), passage("p", "", [example.before, example.word, example.after]));
  byId("text").classList.toggle("long", byId("text").textContent.length > LONG_CHARS);
  byId("senses").classList.toggle("many", example.senses.length > MANY_SENSES);
  fill(byId("senses"), example.senses.length ? example.senses.map(senseButton)
    : !example.unopened && element("p", "soft", "This term has no senses yet. Name the first in the box below. Esc leaves the box."));
  byId("in-full").hidden = example.senses.length <= MANY_SENSES || !example.senses.some(({ definition }) => definition);
  byId("senses").scrollTop = 0;
  forgetDigits();
  filterSenses();
  // Someone who is skipping by key can go on doing so.
  const needsName = !example.senses.length && !example.unopened && !run?.keys.endsWith("s");
  if (needsName && !document.activeElement.matches("input, select")) byId("name").focus();
  centreTarget();
}

function centreTarget() {
  const word = byId("text").querySelector("mark");
  if (word) byId("text").scrollTop = word.offsetTop + (word.offsetHeight - byId("text").clientHeight) / 2;
}

const senseButtons = () => [...byId("senses").querySelectorAll(".sense")];

function mark(index) {
  marked = index;
  senseButtons().forEach((node, at) => node.classList.toggle("marked", at === index));
  senseButtons()[index]?.scrollIntoView({ block: "nearest" });
  drawNaming();
}

function moveMark(by) {
  const listed = senseButtons().flatMap((node, index) => (node.hidden ? [] : [index]));
  const at = listed.indexOf(marked);
  mark(listed.at(at < 0 ? Math.min(by, 0) : (at + by) % listed.length) ?? null);
}

byId("accept").addEventListener("click", acceptProposal);
byId("in-full").addEventListener("click", () => byId("in-full").setAttribute("aria-pressed", byId("senses").classList.toggle("in-full")));
new ResizeObserver(centreTarget).observe(byId("text"));
