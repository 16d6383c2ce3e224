// The example on show, which is the next one or one from the history, and its senses.
const LONG_CHARS = 300;
const MANY_SENSES = 6;
// After an example changes by itself, an answer this soon was meant for the one before.
const SURPRISE_MS = 800;
const NONE = "*";

let changing = null; // the example from the history, if one is open
let drawn = null;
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

// A label, or null to skip.
async function choose(label) {
  const example = shown();
  if (!example) return false;
  if (!changing && performance.now() - surprisedAt < SURPRISE_MS) {
    tell("That was not saved, as the example had just changed. Please look again.");
    return false;
  }
  mark(null);
  if (!changing) return send(label === null ? "skip" : "answer", { id: example.id, label });
  const saved = await send("change", { id: example.id, label, was: example.labels });
  if (changing === example) await (saved ? closeEarlier() : openEarlier(example.id));
  return saved;
}

function senseButton({ label, definition, labels, chance }, index) {
  const isGiven = changing?.labels.includes(label);
  const node = button("control sense", () => choose(label),
    element("kbd", "", String(index + 1)),
    element("span", "words",
      element("b", "", isolated(label)), element("span", "soft count", ` · ${labels} so far`),
      definition ? isolated(definition, "definition soft") : null),
    chance !== null ? element("span", "chance figure soft", element("span", "", "model: "), percent(chance), meter(chance))
      : element("span", "soft", isGiven ? "✓ your answer" : ""));
  node.title = [label, definition].filter(Boolean).join(": ");
  return node;
}

function drawExample() {
  const example = shown();
  byId("example").hidden = byId("skip").disabled = byId("none").disabled = !example;
  byId("done").hidden = Boolean(example);
  // A refit must not move anything under the user's hands.
  const wanted = choicesOf(example) + JSON.stringify(changing?.labels);
  if (wanted === drawn) return;
  drawn = wanted;
  document.querySelector("main").classList.toggle("changing", Boolean(changing));
  byId("back").hidden = !changing;
  if (!example) return;
  byId("none").querySelector("kbd").textContent = zeroMeansNone() ? "0" : "N";
  const given = changing?.labels.includes(NONE) ? "Answered “none of these”" : changing?.labels.length ? "Answered" : "Skipped";
  fill(byId("question"), changing ? "Change your answer for " : "Which sense of ", isolated(example.term), changing ? "" : "?");
  fill(byId("reason"), changing ? `${given} in ` : `Asked because: ${example.reason} · `,
    isolated(fileAndLine(example.place)));
  fill(byId("text"), passage("p", "", [example.before, example.word, example.after]));
  byId("text").classList.toggle("long", byId("text").textContent.length > LONG_CHARS);
  byId("senses").classList.toggle("many", example.senses.length > MANY_SENSES);
  fill(byId("senses"), example.senses.length ? example.senses.map(senseButton)
    : element("p", "soft", "This term has no senses yet. Press A, and name the first."));
  byId("senses").scrollTop = 0;
  forgetDigits();
  filterSenses();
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
  drawUseName();
}

function moveMark(by) {
  const listed = senseButtons().flatMap((node, index) => (node.hidden ? [] : [index]));
  const at = listed.indexOf(marked);
  mark(listed.at(at < 0 ? Math.min(by, 0) : (at + by) % listed.length) ?? null);
}

// The box for a name finds a sense, or adds one.
let openedByA = false;

function namedSense() {
  const known = (name) => shown()?.senses.find(({ label }) => label === name)
    ?? shown()?.senses.find(({ label }) => folded(label) === folded(name));
  // Someone who types "animal" without opening the box has opened it with the first letter.
  return shown()?.senses[marked] ?? known(byId("name").value) ?? (openedByA ? known(`a${byId("name").value}`) : undefined);
}

function filterSenses() {
  const wanted = folded(byId("name").value);
  senseButtons().forEach((node) => (node.hidden = !folded(node.title).includes(wanted)));
  mark(null);
}

function drawUseName() {
  const [typed, sense] = [byId("name").value.trim(), namedSense()];
  byId("use-name").hidden = !typed && marked === null;
  fill(byId("use-name"), element("kbd", "", "Enter"), sense || typed === NONE ? " Choose " : " New sense: ", isolated(nameOf(sense?.label ?? typed)));
}

function setName(text) {
  openedByA = false;
  byId("name").value = text;
  filterSenses();
}

async function useName() {
  const typed = byId("name").value;
  if (!typed.trim() && marked === null) return;
  const label = namedSense()?.label ?? typed;
  if (!busy) {
    setName("");
    byId("name").blur();
  }
  const example = shown();
  if (!(await choose(label)) && typed && !byId("name").value && shown()?.id === example.id) {
    setName(typed);
    byId("name").focus();
  }
}

byId("name").addEventListener("input", filterSenses);
byId("naming").addEventListener("submit", (event) => {
  event.preventDefault();
  useName();
});
new ResizeObserver(centreTarget).observe(byId("text"));

