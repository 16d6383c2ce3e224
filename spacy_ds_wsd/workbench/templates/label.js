// The rest of the page, and its start.
function termProgress({ term, labels, left, accuracy }) {
  const counts = element("span", "soft", ` ${labels.toLocaleString("en")} labelled · ${left.toLocaleString("en")} left`);
  return element("div", "term",
    element("div", "row", element("span", "", element("b", "", isolated(term)), counts),
      accuracy === null ? element("span", "soft figure", "too few") : element("b", "figure", percent(accuracy))),
    meter(accuracy ?? 0));
}

function draw() {
  const { terms, skipped, fitting, problem, missing, rescue, file } = state;
  fill(byId("terms"), terms.map(termProgress));
  byId("total").textContent = `${terms.reduce((sum, term) => sum + term.labels, 0)} labelled, ${skipped} skipped`;
  byId("status").textContent = fitting ? "Refitting the model…" : "The model is up to date";
  byId("status").classList.toggle("fitting", fitting);
  byId("problem").hidden = !problem;
  byId("problem").textContent = problem ?? "";
  byId("missing").hidden = !missing;
  byId("missing-words").textContent = `An outside edit removed or changed ${counted(missing, "answer")} in ${file}. All your answers are also in ${rescue}.`;
  for (const action of ["undo", "redo"]) {
    const step = reach[action] > 0 && state[action];
    byId(action).disabled = !step;
    byId(action).title = step ? element("span", "", stepWords(step)).textContent : "";
  }
  drawExample();
  requestAnimationFrame(() => setTimeout(drawHistory)); // once the next example is on the screen
}

async function takeStep(action) {
  if (!state[action]) tell(`There is nothing to ${action}.`);
  else if (reach[action] <= 0) tell("The last change was made elsewhere, so this tab leaves it alone. Use the history.");
  else {
    closeEarlier();
    return send(action);
  }
  return false;
}

byId("none").addEventListener("click", () => choose(NONE));
byId("skip").addEventListener("click", () => choose(null));
for (const action of ["undo", "redo"]) byId(action).addEventListener("click", () => takeStep(action));
for (const action of ["restore", "dismiss"]) byId(action).addEventListener("click", () => send(action));
for (const copy of document.querySelectorAll(".copy")) {
  copy.addEventListener("click", async () => {
    const command = copy.previousElementSibling;
    getSelection().selectAllChildren(command);
    copy.textContent = await navigator.clipboard.writeText(command.textContent).then(() => "Copied", () => "Press Ctrl-C");
  });
}
addEventListener("focus", refresh);
refresh();
