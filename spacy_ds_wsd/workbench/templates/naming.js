// The box that finds a sense by name, or adds one. Its button always says what Enter would save.
let openedByA = false;
let typedAhead = false; // the name was begun while the example that it is for was on its way

const typedName = () => byId("name").value.trim();

// From a word's start, or "art" would choose "part". Chinese and the like have no such starts.
function matches({ label, definition }, name) {
  const [text, wanted] = [folded(`${label} ${definition}`), folded(name)];
  for (let at = -1; (at = text.indexOf(wanted, at + 1)) >= 0;) {
    if (!/[\p{Ll}\d]/u.test(text[at - 1] ?? "")) return true;
  }
  return false;
}

// An "a" that opened the box is left out where only the rest finds a sense.
function soughtName() {
  const finds = (name) => shown()?.senses.some(({ label }) => folded(label).startsWith(folded(name)));
  const [whole, rest] = [typedName(), typedName().slice(1)];
  return openedByA && (!rest || (rest.length > 2 && !finds(whole) && finds(rest))) ? rest : whole;
}

const matchingSenses = () => shown()?.senses.filter((sense) => matches(sense, soughtName())) ?? [];
const senseCalled = (name) => shown()?.senses.find(({ label }) => label === name)
  ?? shown()?.senses.find(({ label }) => folded(label) === folded(name));

function namedSense() {
  if (marked !== null) return shown()?.senses[marked];
  if (typedName() === NONE) return { label: NONE };
  const found = matchingSenses();
  return senseCalled(soughtName()) ?? (soughtName() && found.length === 1 ? found[0] : undefined);
}

function filterSenses() {
  const found = matchingSenses();
  senseButtons().forEach((node, at) => (node.hidden = !found.includes(shown()?.senses[at])));
  mark(null);
}

function drawNaming() {
  const [typed, sense] = [typedName(), namedSense()];
  const isNew = typed && typed !== NONE && !senseCalled(typed);
  byId("use-name").hidden = !sense || Boolean(slip);
  byId("new-sense").hidden = !isNew || Boolean(slip);
  fill(byId("use-name"), element("kbd", "", "Enter"), " Choose ", isolated(nameOf(sense?.label ?? "")));
  fill(byId("new-sense"), element("kbd", "", sense || matchingSenses().length ? "Shift-Enter" : "Enter"), " New sense: ", isolated(typed));
  drawSlip();
}

function setName(text) {
  openedByA = false;
  slip = null;
  byId("name").value = text;
  filterSenses();
}

function openName(text) {
  if (!shown()) return;
  setName(text);
  typedAhead = Boolean(busy) && reachable;
  byId("name").focus();
}

function closeName() {
  setName("");
  typedAhead = false;
  byId("name").blur();
}

async function useName({ asNew = false } = {}) {
  if (slip && slipMatters()) return askAboutSlip();
  const typed = typedName();
  const sense = asNew ? senseCalled(typed) : namedSense();
  if (!sense && !typed) return;
  if (!sense && !asNew && matchingSenses().length) return tell("More than one sense matches. Choose one with ↓ and Enter, or add a new one with Shift-Enter.");
  const { id } = shown();
  if (!(await choose(sense?.label ?? typed)) && typed && !typedName() && shown()?.id === id) openName(typed);
}

byId("name").addEventListener("input", ({ isComposing }) => {
  // Few words go on like this, so the "a" was only meant to open the box.
  if (openedByA && !isComposing && /^a[a\d\p{Lu}\p{Lo}]/u.test(typedName())) {
    byId("name").value = byId("name").value.slice(1);
    openedByA = false;
  }
  openedByA &&= typedName().startsWith("a");
  if (!typedName()) slip = null;
  filterSenses();
});
byId("naming").addEventListener("submit", (event) => {
  event.preventDefault();
  useName();
});
byId("new-sense").addEventListener("click", () => useName({ asNew: true }));
