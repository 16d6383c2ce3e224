const targets = embedded("targets");
const sources = embedded("sources");
const marks = [...document.querySelectorAll(".target")];
const FIRST_SENSES = 4;
const has = (...levels) => targets.some(({ level }) => levels.includes(level));
// What N goes to: the least sure kinds of word that the page has.
const DOUBTFUL = has("doubtful", "abstained") ? ["doubtful", "abstained"] : ["unsure"];
let chosen = -1;

const chanceOf = (share) => (share < 0.01 ? "<1%" : share > 0.99 && share < 1 ? ">99%" : percent(share));

function candidate([label, chance, definition, exact]) {
  return element("div", "candidate",
    element("div", "row", element("b", "", !exact && "a kind of ", isolated(label)),
      element("span", "figure", meter(chance), element("span", "chance", chanceOf(chance)))),
    definition ? isolated(definition, "definition soft") : null);
}

function broader({ label, senses: [[, , definition]] }) {
  return element("p", "broader", definition ? ["Here it means “", isolated(definition), "”. "] : null,
    "WordNet lacks this sense, and ", isolated(label), " is only the nearest broader synset.");
}

function consultation({ asked: [name, answer, reliability], senses }) {
  const exact = senses.find(([label]) => label === answer)?.[3] ?? true;
  const said = answer === null ? "gave no usable answer" : answer === "*" ? "answered “none of these”"
    : ["answered ", !exact && "a kind of ", element("b", "", isolated(answer))];
  const weight = answer === null ? "" : reliability ? ` Its reliability is taken as ${percent(reliability)}.` : " Its answers are given no weight.";
  return element("p", "asked", element("b", "", isolated(name)), " was asked, and ", said, `.${weight}`);
}

function opinion([name, favourite, pull, clues], strongest) {
  const odds = Math.exp(Math.abs(pull));
  const times = odds > 1000 ? "over 1,000×" : `${odds.toFixed(odds < 1.1 ? 2 : odds < 10 ? 1 : 0)}×`;
  const title = element("span", "", sources[name].title);
  title.title = sources[name].about;
  return element("div", `source ${pull > 0 ? "for" : "against"}`,
    element("div", "row", title,
      element("span", "verdict", pull > 0 ? `agrees, ${times}` : ["prefers ", isolated(favourite), `, ${times}`])),
    meter(Math.abs(pull) / strongest),
    clues.map(([text, where]) => element("span", "clue", isolated(text), where ? element("span", "soft", ` ${where}`) : null)));
}

function agreement({ opinions, disagreement }) {
  const against = opinions.filter(([, , pull]) => pull < 0).length;
  if (!against) return opinions.length > 1 ? `All ${opinions.length} sources with a preference agree.` : "One source has a preference.";
  const verb = against === 1 ? "prefers" : "prefer";
  return `${against} of ${counted(opinions.length, "source")} ${verb} another sense, with ${chanceOf(disagreement)} of the weight.`;
}

function evidence(target) {
  const { opinions, ignorance } = target;
  const strongest = Math.max(...opinions.map(([, , pull]) => Math.abs(pull)));
  const silent = target.sources.filter((name) => !opinions.some(([heard]) => heard === name));
  const note = (term, words) => element("p", "soft", element("b", "", term), ` ${words}`);
  return [
    element("h3", "", "The evidence"),
    opinions.length > 0 && element("p", "soft agreement", agreement(target)),
    ...opinions.map((one) => opinion(one, strongest)),
    silent.length > 0 && element("p", "source soft", `No preference: ${silent.map((name) => sources[name].title.toLowerCase()).join(", ")}.`),
    ignorance >= 0.1 && element("p", "source soft", `The evidence is thin or unfamiliar: ${percent(ignorance)} of the model's belief backs no sense at all.`),
    element("details", "glossary", element("summary", "", "What these mean"),
      note("A source", "looks at the context in one way. The model weighs each by how well it did on examples that it was not trained on."),
      note("3×", "means that this source alone makes its favourite three times as likely as the next sense or, if it disagrees, as the model's choice. The words under it drove it most."),
      target.sources.map((name) => note(`${sources[name].title}:`, `${sources[name].about} (In the config: ${name}.)`))),
  ];
}

function show(index) {
  if (index === chosen) return;
  const target = targets[index];
  const others = target.senses.slice(FIRST_SENSES);
  const wasOpen = byId("evidence").querySelector(".glossary")?.open;
  marks[chosen]?.classList.remove("chosen");
  marks[(chosen = index)].classList.add("chosen");
  const why = element("p", target.level, target.why);
  why.id = "why";
  fill(byId("evidence"),
    element("h2", "", isolated(target.word), target.exact ? " → " : " → a kind of ", isolated(target.label ?? "no answer")),
    target.synonyms.length > 0 && element("p", "soft", `Also: ${target.synonyms.join(", ")}`),
    !target.exact && broader(target),
    why,
    target.asked && consultation(target),
    element("h3", "", "How likely each sense is"),
    target.senses.slice(0, FIRST_SENSES).map(candidate),
    others.length > 0 && element("details", "others", element("summary", "", counted(others.length, "more sense")), others.map(candidate)),
    !target.senses.some(([, , definition]) => definition) && element("p", "source soft",
      "Definitions come from the --inventory that a model is trained with, or from WordNet: ds-wsd download wordnet"),
    target.senses.length > 1 && evidence(target));
  byId("evidence").querySelector(".glossary")?.toggleAttribute("open", Boolean(wasOpen));
  byId("evidence").scrollTop = 0;
}

// To the next or previous target of some levels, starting over at the end of the page.
function jump(levels, by) {
  for (let step = 1; step <= marks.length; step += 1) {
    const index = (chosen + by * step + marks.length) % marks.length;
    if (levels.includes(targets[index].level)) {
      marks[index].focus({ preventScroll: true });
      return choose(index);
    }
  }
}

function choose(index) {
  show(index);
  marks[index].scrollIntoView({ block: "nearest" });
}

marks.forEach((mark, index) => {
  // Scrolling waits for the click, or the word would move away between press and release.
  mark.addEventListener("focus", () => (mark.matches(":focus-visible") ? choose(index) : show(index)));
  mark.addEventListener("click", () => choose(index));
});
byId("next").addEventListener("click", () => jump(DOUBTFUL, 1));
byId("previous").addEventListener("click", () => jump(DOUBTFUL, -1));
for (const sample of document.querySelectorAll(".sample")) sample.addEventListener("click", () => jump([sample.dataset.level], 1));
document.addEventListener("keydown", (event) => {
  const by = { n: 1, p: -1 }[latinKey(event)];
  if (by && !(event.ctrlKey || event.metaKey || event.altKey)) jump(DOUBTFUL, by);
});

for (const text of document.querySelectorAll(".text")) text.dir = directionOf(text.textContent);
byId("jumps").hidden = !has(...DOUBTFUL);
if (marks.length) show(0);
