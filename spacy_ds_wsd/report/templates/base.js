"use strict";
const byId = (id) => document.getElementById(id);
const embedded = (id) => JSON.parse(byId(id).textContent);
const percent = (share, places = 0) => `${(100 * share).toFixed(places)}%`;
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
const fileAndLine = (place) => place.split(/[\\/]/).at(-1);

// Strings among the children become text nodes, so no text is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  fill(node, ...children);
  return node;
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child !== null && child !== false));
}

function button(className, onClick, ...children) {
  const node = element("button", className, ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

function meter(share) {
  const bar = element("i");
  bar.style.width = percent(share, 1);
  return element("span", "meter", bar);
}

// dir="auto" goes by the first letter, and so misreads Arabic that starts with a Latin name.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
function directionOf(text) {
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  return words.filter((word) => RIGHT_TO_LEFT.test(word)).length > 0.3 * words.length ? "rtl" : "ltr";
}

// Users' text, in its own direction, which does not disturb the words around it.
function isolated(text, className) {
  const node = element("bdi", className, text);
  node.dir = directionOf(text);
  return node;
}

function passage(tag, className, [before, word, after]) {
  const node = element(tag, className, before, element("mark", "", word), after);
  node.dir = directionOf(node.textContent);
  return node;
}

// On a layout without Latin letters or plain digits, the key's place on the keyboard counts.
function latinKey(event) {
  return (/^[a-z0-9]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
}
