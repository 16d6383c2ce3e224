const { points, senses, panels } = embedded("picture");
const SEEDS = 0, GOLD = 1; // indices into `panels`, and into each point's `senses`
const COLOURS = ["#2f78c4", "#f08a1c", "#2fa04a", "#d63a3a", "#9467bd", "#8c564b", "#e377c2", "#b0a81c", "#17becf"];
// Senses differ in shape as well as colour, for colour-blind readers.
const SHAPES = [
  "M-.42 0a.42 .42 0 1 0 .84 0a.42 .42 0 1 0-.84 0", "M-.37-.37h.74v.74h-.74z", "M0-.45L.46.38H-.46z",
  "M0-.48L.48 0 0 .48-.48 0z", "M0 .45L.46-.38H-.46z",
];
const STACKED_WITHIN = 0.8; // cells
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const svg = byId("points");
let panel = GOLD;
let current = null;
let pinned = false;

function drawn(tag, attributes) {
  const node = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const shape = (sense, more) => drawn("path", sense < 0 ? { d: SHAPES[0], fill: "#b4bac4", ...more }
  : { d: SHAPES[sense % SHAPES.length], fill: COLOURS[sense % COLOURS.length], ...more });
const position = (point) => (byId("spread").checked ? point.cell : point.at);
const distance = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
const nearest = (among, cost) => among.reduce((best, point) => (!best || cost(point) < cost(best) ? point : best), null);
const ring = drawn("circle", { id: "ring", r: 0 });

function symbol(sense) {
  const node = drawn("svg", { class: "symbol", viewBox: "-.5 -.5 1 1" });
  node.append(shape(sense));
  return node;
}

function drawPoints() {
  fill(svg, points.map((point) => shape(point.senses[panel],
    { class: point.senses[SEEDS] < 0 ? "point" : "point seed", transform: `translate(${position(point)})` })), ring);
  [...byId("panels").children].forEach((node, index) => node.setAttribute("aria-pressed", index === panel));
  if (current) show(current);
}

function show(point) {
  current = point;
  const [cx, cy] = position(point);
  for (const [name, value] of Object.entries({ cx, cy, r: 0.85 })) ring.setAttribute(name, value);
  const gold = point.senses[GOLD];
  const stack = points.filter((other) => other !== point && distance(other.at, point.at) < STACKED_WITHIN);
  const said = (name, sense) => element("div", "row", element("span", "soft", name),
    element("span", gold >= 0 && sense !== gold ? "wrong" : "", symbol(sense), isolated(senses[sense]?.[0] ?? "none")));
  fill(byId("example"),
    element("p", "soft place", isolated(point.place), gold < 0 && " · unlabelled", pinned && " · Esc lets go"),
    passage("p", "text", point.text),
    said(point.senses[SEEDS] < 0 ? "its label" : "its label, shown to the methods", gold),
    panels.slice(GOLD + 1).map((name, index) => said(name.split(":")[0], point.senses[GOLD + 1 + index])),
    stack.length > 0 && element("h3", "", `${stack.length} more at this spot`),
    element("div", "", stack.map((other) => button("", () => pin(other), symbol(other.senses[panel]),
      passage("span", "", [other.text[0].replace(/^.{3,}\s(?=.{15})/u, "…"), ...other.text.slice(1)])))));
  byId("example").lastChild.id = "stack";
}

function pin(point) {
  pinned = true;
  show(point);
}

// The nearest point counts, since a point is too small to hit with a finger.
function pointedAt(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  return nearest(points, (point) => distance(position(point), [x, y]));
}

svg.addEventListener("pointermove", (event) => {
  const point = pointedAt(event);
  if (!pinned && point !== current) show(point);
});
svg.addEventListener("click", (event) => pin(pointedAt(event)));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && current) {
    pinned = false;
    show(current);
  }
  if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  const from = (current ?? points[0]).cell;
  const ahead = ({ cell }) => (cell[0] - from[0]) * ARROWS[event.key][0] + (cell[1] - from[1]) * ARROWS[event.key][1];
  const next = nearest(points.filter((point) => ahead(point) > 0), (point) => 2 * distance(point.cell, from) - ahead(point));
  pin(next ?? current ?? points[0]);
});
byId("spread").addEventListener("change", drawPoints);

fill(byId("panels"), panels.map((name, index) => button("control", () => {
  panel = index;
  drawPoints();
}, index === GOLD ? "all labels" : name)));
fill(byId("legend"), [...senses.keys(), -1].map((sense) => {
  const [name, meaning] = senses[sense] ?? ["no sense given"];
  return element("span", "", symbol(sense), isolated(name), meaning ? [" ", isolated(meaning, "soft meaning")] : null);
}));
drawPoints();
