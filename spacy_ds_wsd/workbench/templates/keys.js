// Keys and clicks. One gesture never does two things, and a typed word never runs as commands.
const COMMANDS = { n: "none", s: "skip", u: "undo", r: "redo", h: "open-history", m: "open-renaming" };
// A command's letter waits this long, in case it is the start of a sense's name.
const LETTER_MS = 650;
const DOUBLE_CLICK_MS = 300;

let letters = null; // those that wait: { typed, command, times, timer }
let digits = "";
let lastClick = { at: -Infinity };

function forgetDigits() {
  digits = "";
}

function takeLetters() {
  const { typed = "", timer } = letters ?? {};
  clearTimeout(timer);
  letters = null;
  document.querySelector(".waiting")?.classList.remove("waiting");
  return typed;
}

function waitForMore(command, letter) {
  const times = (letters?.times ?? 0) + 1;
  const typed = takeLetters() + letter;
  byId(command).classList.add("waiting");
  letters = { typed, command, times, timer: setTimeout(async () => {
    takeLetters();
    if (command !== "undo" && command !== "redo") return byId(command).click();
    for (let left = times; left > 0 && (await takeStep(command)); left -= 1);
  }, LETTER_MS) };
}

function startName(text) {
  if (!shown()) return;
  setName(text);
  byId("name").focus();
}

// A number is complete once no longer one starts with it. Otherwise Enter or a digit ends it.
function pressDigit(digit) {
  const count = shown()?.senses.length ?? 0;
  const typed = digits + digit;
  const number = typed === "0" ? 10 : Number(typed);
  forgetDigits();
  if (typed === "0" && zeroMeansNone()) {
    choose(NONE);
  } else if (number > count) {
    mark(null);
    tell(`There is no sense ${number}.`);
  } else if (typed !== "0" && number * 10 <= count && !busy) {
    digits = typed;
    mark(number - 1);
  } else {
    choose(shown().senses[number - 1].label);
  }
}

function pressCharacter(event) {
  const key = latinKey(event);
  const command = event.shiftKey ? undefined : COMMANDS[key];
  if (/^\d$/.test(key) && !letters) return pressDigit(key);
  forgetDigits();
  const repeats = command && command === letters?.command && ["undo", "redo"].includes(command);
  if (command && (!letters || repeats)) return waitForMore(command, event.key);
  if (event.key === "a" && !letters) {
    startName("");
    openedByA = true;
  } else {
    startName(takeLetters() + event.key);
  }
}

function pressEscape() {
  const wasTyping = takeLetters() || byId("name").value || marked !== null;
  forgetDigits();
  setName("");
  document.activeElement.blur();
  if (!wasTyping) closeEarlier();
}

document.addEventListener("keydown", (event) => {
  const inBox = event.target.matches("input, select");
  const inHistory = event.target.matches("#search, #history *");
  const isCharacter = [...event.key].length === 1;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  // A held key would press the button that has the focus again and again.
  if (event.repeat && (event.key === "Enter" || (isCharacter && !inBox))) return event.preventDefault();
  if (!state || event.isComposing || byId("renaming").open) return;

  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const action = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[latinKey(event)];
    if (!action || inBox) return;
    takeStep(action);
  } else if (event.key === "Escape") {
    pressEscape();
  } else if (step && inHistory) {
    moveInHistory(step);
  } else if (step && event.target !== byId("text")) {
    if (!inBox) document.activeElement.blur();
    forgetDigits();
    moveMark(step);
  } else if (inBox || event.altKey) {
    return;
  } else if (event.key === "Enter" && letters) {
    startName(takeLetters());
  } else if (event.key === "Enter" && marked !== null && event.target === document.body) {
    forgetDigits();
    useName();
  } else if (isCharacter && (event.key !== " " || letters)) {
    document.activeElement.blur();
    pressCharacter(event);
  } else {
    return;
  }
  event.preventDefault();
});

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
  takeLetters();
  pressed.blur(); // or a later Enter would press it again
}, true);

