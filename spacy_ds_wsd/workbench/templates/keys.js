// Keys and clicks. Outside a box a command's key acts at once, and inside one every key is text.
const COMMANDS = {
  n: ["answer", () => choose(NONE)],
  s: ["skip", () => choose(null)],
  u: ["undo", () => takeStep("undo")],
  r: ["redo", () => takeStep("redo")],
  h: ["history", () => byId("open-history").click()],
  m: ["renaming", () => void openRenaming()],
};
const DOUBLE_CLICK_MS = 300;

let digits = ""; // the start of a sense's number
let run = null; // the latest number, or unbroken row of command letters, shaped like a slip
let lastClick = { at: -Infinity };

function forgetDigits() {
  digits = "";
}

// A number is complete once no longer one starts with it. Otherwise Enter or a digit ends it.
function pressDigit(digit) {
  if (!canAnswer()) return false;
  const count = shown().senses.length;
  const typed = digits + digit;
  const number = typed === "0" ? 10 : Number(typed);
  forgetDigits();
  if (typed === "0" && zeroMeansNone()) return choose(NONE);
  if (number > count) {
    mark(null);
    tell(`There is no sense ${number}.`);
  } else if (typed !== "0" && number * 10 <= count) {
    digits = typed;
    mark(number - 1);
  } else {
    return choose(shown().senses[number - 1].label);
  }
  return false;
}

function pressCommand(character, action, command, continuesRun) {
  if (!continuesRun) run = { keys: "", example: shown()?.id, inverses: [] };
  run.keys += character;
  const { inverses } = run;
  inTurn(action, async () => (await command()) && inverses.push(action === "undo" ? "redo" : "undo"));
}

// Keys before it that changed nothing, like the R of "rope", are part of the name.
function startName(character) {
  const before = run;
  const hasActed = before && (busy || before.inverses.length);
  run = null;
  forgetDigits();
  tell(null);
  cancelRenaming();
  if (character === "a" && (!before || (hasActed && /\d$/.test(before.keys)))) {
    openName(character);
    openedByA = true;
  } else if (hasActed) {
    openName(character);
    slip = shown() && before;
  } else {
    openName((before?.keys ?? "") + character);
  }
  filterSenses();
}

function pressCharacter(event) {
  const key = latinKey(event);
  const afterLetters = /\D$/.test(run?.keys ?? "");
  if (event.key === "/") {
    run = null;
    openName(byId("name").value);
  } else if (run?.keys.endsWith("m") || (run?.keys.endsWith("u") && "nm".includes(key))) {
    startName(event.key); // "union" must not answer the example that its U has brought back
  } else if (/^\d$/.test(key)) {
    pressCommand(key, "answer", () => pressDigit(key), digits && run);
  } else if (key in COMMANDS && !event.shiftKey) {
    forgetDigits();
    pressCommand(event.key, ...COMMANDS[key], afterLetters);
  } else {
    startName(event.key);
  }
}

function pressEnter() {
  if (new Set(run?.keys.match(/\D/g)).size > 1) return startName(""); // a word such as "sun"
  inTurn("answer", () => {
    forgetDigits();
    if (marked !== null || typedName()) useName();
    else acceptProposal();
  });
}

function pressEscape() {
  const wasTyping = byId("name").value || marked !== null;
  forgetDigits();
  closeName();
  document.activeElement.blur();
  if (!wasTyping) closeEarlier();
}

// False if the key is left to the browser.
function pressKey(event, inBox, isCharacter) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const list = event.target.closest(".list");
  const inName = event.target === byId("name");
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const action = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[latinKey(event)];
    if (!action || (inBox && (!inName || typedName()))) return false;
    inTurn(action, () => takeStep(action));
  } else if (event.key === "Escape") {
    pressEscape();
  } else if (step && list) {
    if (event.target.matches("select")) return false;
    const stops = [...list.querySelectorAll("input, button")];
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (step && event.target !== byId("text")) {
    if (!inBox) document.activeElement.blur();
    forgetDigits();
    moveMark(step);
  } else if (inName && event.key === "Enter") {
    useName({ asNew: event.shiftKey });
  } else if (event.target === byId("term-search") && event.key === "Enter") {
    chooseFoundTerm();
  } else if (inName && event.key === "/" && !byId("name").value) {
    // It was meant to open the box, which was open already.
  } else if (inBox || event.altKey) {
    return false;
  } else if (event.key === "Enter" && event.target.matches("body, #text, #senses")) {
    pressEnter();
  } else if (isCharacter && (event.key !== " " || /\D$/.test(run?.keys ?? ""))) {
    document.activeElement.blur();
    pressCharacter(event);
  } else {
    return false;
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  if (!state) return;
  const isCharacter = [...event.key].length === 1;
  // A letter straight after M makes a word, such as "money".
  const leavesRenaming = isCharacter && run?.keys.endsWith("m") && !event.ctrlKey && !event.metaKey && !event.target.matches("input");
  const inBox = event.target.matches("input, select") && !leavesRenaming;
  // Safari ends a composition before its Enter arrives, which then has only the code 229.
  if (event.isComposing || event.keyCode === 229 || ["Process", "Dead"].includes(event.key)) {
    if (event.key === "Enter") event.preventDefault();
    else if (!inBox && !byId("renaming").open) openName(byId("name").value);
  } else if (event.repeat && (event.key === "Enter" || (isCharacter && !inBox))) {
    event.preventDefault(); // or a held key would act again and again
  } else if ((leavesRenaming || !byId("renaming").open) && pressKey(event, inBox, isCharacter)) {
    event.preventDefault();
  }
  if (inBox || (!isCharacter && event.key !== "Shift")) run = null;
});
document.addEventListener("pointerdown", () => (run = null));

// The second half of a double click would land on the next example, which nobody has read.
document.addEventListener("click", (event) => {
  const pressed = event.target.closest("main button");
  if (!pressed || !event.detail) return;
  const { timeStamp: at, clientX: x, clientY: y } = event;
  const isNear = Math.hypot(x - lastClick.x, y - lastClick.y) < 20;
  // Not every browser counts taps on a touch screen.
  if (event.detail > 1 || (isNear && at - lastClick.at < DOUBLE_CLICK_MS)) {
    event.preventDefault();
    event.stopPropagation();
  }
  lastClick = { at, x, y };
  pressed.blur(); // or a later Enter would press it again
}, true);
