const terms = embedded("term-data");
const errors = embedded("error-data");
const termNamed = new Map(terms.map((term) => [term.term, term]));
const ERRORS_AT_ONCE = 10;
const HEADINGS = { term: "Term", accuracy: "Accuracy", errors: "Errors", n: "Examples" };
const ERROR_ORDERS = {
  surest: (one, other) => other.confidence - one.confidence,
  doubtful: (one, other) => one.confidence - other.confidence,
  term: (one, other) => one.term.localeCompare(other.term),
  file: () => 0,
};

let order = { by: "errors", sign: -1 };
let narrowed = null; // a term, and perhaps one cell of its matrix: { term, cell: [gold, answer] }
let errorLimit = ERRORS_AT_ONCE;

function drawHeadings() {
  fill(byId("terms").tHead, element("tr", "", Object.entries(HEADINGS).map(([by, name]) => {
    const heading = element("th", by === "term" ? "" : "figure", button("", () => {
      // A first click brings the worst to the top.
      order = { by, sign: by === order.by ? -order.sign : ["term", "accuracy"].includes(by) ? 1 : -1 };
      drawHeadings();
      drawTerms();
      byId("terms").querySelector("[aria-sort] button").focus();
    }, name));
    if (by === order.by) heading.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    return heading;
  })));
}

function listedTerms() {
  const wanted = folded(byId("term-filter").value);
  const compare = (one, other) => (order.by === "term" ? one.localeCompare(other) : one - other);
  return terms.filter(({ term }) => folded(term).includes(wanted))
    .sort((one, other) => order.sign * compare(one[order.by], other[order.by]) || other.errors - one.errors);
}

function drawTerms() {
  const listed = listedTerms();
  fill(byId("terms").tBodies[0], listed.map((term) => {
    const figures = [percent(term.accuracy, 1), String(term.errors), String(term.n)];
    const row = element("tr", term.term === narrowed?.term ? "chosen" : "",
      element("td", "", element("button", "", isolated(term.term))),
      figures.map((figure) => element("td", "figure", figure)));
    row.addEventListener("click", () => {
      narrow({ term: term.term });
      row.classList.add("chosen");
      drawMatrix(term);
    });
    return row;
  }));
  byId("term-list").scrollTop = 0;
  fill(byId("no-term"), !listed.length && ["No term matches “", isolated(byId("term-filter").value.trim()), "”."]);
  byId("confusions").hidden = !listed.length;
  if (!narrowed && listed.length) drawMatrix(listed[0]);
}

// A search chooses its best match, so that the list, the matrix and the errors always agree.
function searchTerms() {
  const typed = byId("term-filter").value.trim();
  const listed = listedTerms();
  const best = listed.find(({ term }) => term === typed) ?? listed.find(({ term }) => folded(term) === folded(typed)) ?? listed[0];
  narrow(typed ? { term: best?.term ?? typed } : null);
  if (best) drawMatrix(best);
  drawTerms();
}

function meaningOf({ definition, example }) {
  if (definition) return isolated(definition, "meaning");
  return example ? passage("i", "meaning", example) : null;
}

function drawMatrix({ term, senses, matrix }) {
  const counts = new Map(matrix.map(([gold, answer, count]) => [JSON.stringify([gold, answer]), count]));
  const given = new Set(matrix.map(([, answer]) => answer));
  const rows = senses.filter(({ label, n }) => n || given.has(label));
  const columns = [...rows.map(({ label }) => label), ...(given.has(null) ? [null] : [])];
  const heading = (scope, title, ...children) => Object.assign(element("th", "", ...children), { scope, title });

  function cell(sense, answer) {
    const count = counts.get(JSON.stringify([sense.label, answer]));
    if (!count) return element("td", "", "·");
    const node = answer === sense.label ? element("td", "right", String(count))
      : element("td", "wrong", button("", (event) => {
        narrow({ term, cell: [sense.label, answer] });
        event.currentTarget.setAttribute("aria-pressed", "true");
        byId("errors").scrollIntoView();
      }, String(count)));
    node.style.setProperty("--share", count / sense.n);
    node.title = `Labelled ${sense.label}, answered ${answer ?? "nothing"}`;
    return node;
  }

  fill(byId("matrix-title"), "Which senses of “", isolated(term), "” are confused");
  fill(byId("matrix"), element("table", "matrix",
    element("tr", "", element("th"), columns.map((label, index) =>
      heading("col", label ?? "", label === null ? "(no answer)" : String(index + 1)))),
    rows.map((sense, index) => element("tr", "",
      heading("row", "", `${index + 1}. `, element("b", "", isolated(sense.label)), meaningOf(sense)),
      columns.map((answer) => cell(sense, answer))))));
}

function narrow(to) {
  narrowed = to;
  document.querySelector(".matrix [aria-pressed]")?.removeAttribute("aria-pressed");
  if (!to?.cell) document.querySelector("#terms .chosen")?.classList.remove("chosen");
  byId("narrowed").hidden = !to;
  if (to) {
    const [gold, answer] = to.cell ?? [];
    fill(byId("narrowed"), "Only ", isolated(to.term),
      to.cell ? [": ", isolated(gold), " as ", isolated(answer ?? "no answer")] : null, " ✕");
  }
  drawErrors(ERRORS_AT_ONCE);
}

function isListed(error, wanted, kind) {
  if (narrowed && error.term !== narrowed.term) return false;
  if (narrowed?.cell && (error.gold[0] !== narrowed.cell[0] || error.answer !== narrowed.cell[1])) return false;
  if (kind !== "all" && (kind === "wrong") === (error.answer === null)) return false;
  error.searched ??= folded([error.text.join(""), error.term, ...error.gold, error.answer, error.place, error.id].join(" "));
  return error.searched.includes(wanted);
}

function errorArticle({ term, gold, answer, best, confidence, text, place, cited, id }) {
  const sense = (label, className) => {
    const definition = termNamed.get(term).senses.find((one) => one.label === label)?.definition;
    return [isolated(label, className), ...(definition ? [" (", isolated(definition), ")"] : [])];
  };
  const verdict = answer !== null ? [`Answered at ${percent(confidence)} `, ...sense(answer, "wrong")]
    : best ? [`No answer. Its best, at ${percent(confidence)}, was `, ...sense(best, "")]
      : ["No answer: the model does not know this term"];
  const source = element("p", "soft place", isolated(cited), id ? [" · id ", isolated(id)] : null);
  source.title = place;
  return element("article", "", passage("p", "text", text),
    element("p", "soft", "Labelled ", gold.flatMap((label, index) => [index > 0 && " or ", ...sense(label, "right")])),
    element("p", "soft", verdict), source);
}

function drawErrors(limit) {
  errorLimit = limit;
  const wanted = folded(byId("error-filter").value);
  const listed = errors.filter((error) => isListed(error, wanted, byId("error-kind").value));
  listed.sort(ERROR_ORDERS[byId("error-order").value]);
  fill(byId("error-list"), listed.slice(0, limit).map(errorArticle));
  byId("error-count").textContent = !errors.length ? "There are none."
    : !listed.length ? `0 of ${errors.length.toLocaleString("en")}. No error matches.`
    : `${listed.length.toLocaleString("en")} of ${errors.length.toLocaleString("en")}. A confident one may be a mistake in the labels.`;
  byId("more-errors").hidden = listed.length <= limit;
  byId("more-errors").textContent = `Show more (${(listed.length - limit).toLocaleString("en")} left)`;
}

byId("term-filter").addEventListener("input", searchTerms);
byId("narrowed").addEventListener("click", () => narrow(null));
byId("more-errors").addEventListener("click", () => drawErrors(errorLimit * 5));
byId("error-filter").addEventListener("input", () => drawErrors(ERRORS_AT_ONCE));
for (const id of ["error-kind", "error-order"]) byId(id).addEventListener("change", () => drawErrors(ERRORS_AT_ONCE));
drawHeadings();
drawTerms();
drawErrors(ERRORS_AT_ONCE);
