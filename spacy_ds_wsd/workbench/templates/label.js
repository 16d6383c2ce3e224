// The rest of the page, and its start.
function draw() {
  const { labelled, skipped, problem, missing, rescue, file } = state;
  byId("total").textContent = `${labelled} labelled, ${skipped} skipped`;
  for (const node of document.querySelectorAll(".can-train")) node.hidden = !state.can_train;
  byId("cannot-train").hidden = state.can_train;
  byId("problem").hidden = !problem;
  byId("problem").textContent = problem ?? "";
  byId("missing").hidden = !missing;
  byId("missing-words").textContent = `An outside edit removed or changed ${counted(missing, "answer")} in ${file}. All your answers are also in ${rescue}.`;
  for (const action of ["undo", "redo"]) {
    const step = reach[action] > 0 && state[action];
    byId(action).disabled = !step;
    byId(action).title = step ? element("span", "", stepWords(step)).textContent : "";
  }
  drawEstimate();
  drawScope();
  drawExample();
  drawListsSoon();
}

// Once the next example is on the screen, so that it waits for neither list.
function drawListsSoon() {
  requestAnimationFrame(() => setTimeout(() => {
    drawHistory();
    drawTerms();
  }));
}

// On a narrow screen, a list takes the example's place.
function closePanel() {
  delete document.body.dataset.panel;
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

byId("close-panel").addEventListener("click", closePanel);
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
