const targets = JSON.parse(byId("targets").textContent);
const marks = [...document.querySelectorAll(".target")];

// The name and colour of each entry of a list of masses.
const parts = (target) => [
  ...target.senses.map((sense, index) => [sense, `sense-${index}`]),
  ["other senses", "rest"],
  ["ignorance", "ignorance"],
];

function massBar(target, masses) {
  const segments = parts(target).map(([name, colour], index) => {
    const segment = element("i", colour);
    segment.style.width = `${100 * masses[index]}%`;
    segment.title = `${name}: ${percent(masses[index])}`;
    return segment;
  });
  return element("div", "masses", ...segments);
}

function legend(target) {
  return parts(target).flatMap(([name, colour], index) => {
    if (colour === "rest" && target.masses[index] < 0.005) return [];
    const chance = index < target.probs.length ? `probability ${percent(target.probs[index])} · ` : "";
    return element("div", "row",
      element("span", "", element("i", `swatch ${colour}`), element("bdi", "", name)),
      element("span", "figure", element("span", "soft", `${chance}mass `), percent(target.masses[index])));
  });
}

function sourceReport(target, source) {
  const clues = source.features.map(([text, odds]) =>
    element("span", "clue", element("bdi", "", text), " ", element("span", "soft", `+${odds.toFixed(1)}`)));
  return element("div", "source",
    element("div", "row",
      element("span", "", source.name, element("span", "soft", " → ", element("bdi", "", source.best))),
      element("span", "figure soft", `reliability ${percent(source.reliability)}`)),
    massBar(target, source.masses),
    ...clues);
}

function show(index) {
  const target = targets[index];
  const silent = target.sources.filter((source) => source.masses.at(-1) >= 1);
  const heard = target.sources.filter((source) => !silent.includes(source));
  heard.sort((one, other) => other.trust - one.trust);
  document.querySelector(".chosen")?.classList.remove("chosen");
  marks[index].classList.add("chosen");
  byId("evidence").replaceChildren(element("div", "",
    element("h2", "", element("bdi", "", target.word), " → ", element("bdi", "", target.label ?? "no answer")),
    target.definition ? element("p", "", element("bdi", "", target.definition)) : null,
    target.synonyms.length ? element("p", "soft", `Also: ${target.synonyms.join(", ")}`) : null,
    element("h3", "", "Combined masses"),
    massBar(target, target.masses),
    ...legend(target),
    element("p", "soft", `Conflict between the sources: ${percent(target.conflict)}`),
    element("h3", "", "By source, most trusted first"),
    ...heard.map((source) => sourceReport(target, source)),
    silent.length ? element("p", "source soft", `Nothing to say: ${silent.map((one) => one.name).join(", ")}`) : null));
}

marks.forEach((mark, index) => mark.addEventListener("focus", () => show(index)));
if (marks.length) show(0);

