// A name that is typed outside the box may start with keys that have run as commands, as "3D shape"
// does. Only the user knows which was meant, so the name is not saved until they say.
let slip = null; // { keys, example: the id on show before them, inverses: the steps that reverse them }

// After a number, the start of a listed sense's name is surely the next answer.
function slipMatters() {
  const label = namedSense()?.label;
  return !(/\d$/.test(slip.keys) && label && folded(label).startsWith(folded(typedName())));
}

function drawSlip() {
  byId("slip").hidden = !slip;
  if (!slip) return;
  fill(byId("slip-words"), "“", isolated(slip.keys), "” ran as ", slip.keys.length > 1 ? "commands" : "a command", ". To type a name, press / first.");
  fill(byId("take-back"), "Undo that, and type “", isolated(slip.keys + byId("name").value), "”");
  fill(byId("keep-slip"), typedName() ? ["Keep it, and answer “", isolated(nameOf(namedSense()?.label ?? typedName())), "” here"] : "Keep it");
}

function askAboutSlip() {
  byId(/^\d+\p{Ll}/u.test(slip.keys + typedName()) ? "keep-slip" : "take-back").focus();
}

byId("take-back").addEventListener("click", async () => {
  if (busy) return tell(IGNORED);
  const { keys, example, inverses } = slip;
  const name = keys + byId("name").value;
  closeName();
  document.activeElement.blur();
  for (const action of inverses.toReversed()) if (!(await takeStep(action))) break;
  if (shown()?.id === example) openName(name);
  else tell("Those keys took back your answer to this earlier example. Please give it again.");
});
byId("keep-slip").addEventListener("click", () => {
  slip = null;
  drawNaming();
  if (typedName()) byId("name").focus();
  else closeName();
  useName();
});
