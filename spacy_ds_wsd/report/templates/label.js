const POLL_MS = 400;
const LONG_CHARS = 300;
const DIGITS = "1234567890";
let state = null;
let busy = false;
let poll = null;


function senseButton(sense, index) {
  const button = element("button", "sense",
    index < DIGITS.length ? element("kbd", "", DIGITS[index]) : element("span"),
    element("span", "",
      element("b", "", element("bdi", "", sense.label)), " ",
      element("span", "soft", `· ${sense.labels} so far`),
      sense.definition ? element("span", "definition soft", element("bdi", "", sense.definition)) : null),
    sense.chance === null ? null
      : element("span", "figure soft", `model: ${percent(sense.chance)}`, meter(sense.chance)));
  button.addEventListener("click", () => send("answer", sense.label));
  return button;
}

function termProgress({ term, labels, left, accuracy }) {
  return element("div", "term",
    element("div", "row", element("bdi", "", term),
      accuracy === null ? element("span", "soft figure", "too few labels") : element("span", "figure", percent(accuracy))),
    meter(accuracy ?? 0),
    element("span", "soft", `${labels.toLocaleString("en")} labelled · ${left.toLocaleString("en")} left`));
}

function drawExample({ example, last }) {
  byId("example").hidden = byId("add").disabled = byId("skip").disabled = !example;
  byId("done").hidden = Boolean(example);
  byId("undo").disabled = !last;
  byId("last").replaceChildren(...(!last ? [] : [
    "Last: ", element("bdi", "", last.term), " → ", element("bdi", "", last.labels.join(", ") || "skipped"),
  ]));
  closeAdding();
  if (!example) return;
  const text = byId("text");
  const word = element("mark", "", example.word);
  byId("term").textContent = example.term;
  byId("reason").replaceChildren(`Asked because: ${example.reason} · `, element("bdi", "", example.place.split("/").at(-1)));
  text.replaceChildren(example.before, word, example.after);
  text.classList.toggle("long", text.textContent.length > LONG_CHARS);
  text.scrollTop = word.offsetTop - text.clientHeight / 2;
  byId("senses").replaceChildren(...example.senses.map(senseButton));
  if (!example.senses.length) byId("senses").append(element("p", "soft", "This term has no senses yet. Press A to name the first."));
}

function drawProgress({ terms, skipped, file, fitting }) {
  const total = terms.reduce((sum, term) => sum + term.labels, 0);
  byId("terms").replaceChildren(...terms.map(termProgress));
  byId("saved").replaceChildren(`${total} labelled, ${skipped} skipped. Saved in `, element("bdi", "", file));
  byId("status").textContent = fitting ? "Refitting the model…" : "The model is up to date";
  byId("status").classList.toggle("fitting", fitting);
}

function tell(message) {
  byId("message").textContent = message ?? "";
  byId("message").hidden = !message;
}

function accept(fresh) {
  const sameRun = fresh.run === state?.run;
  if (sameRun && fresh.revision < state.revision) return; // a poll that an answer overtook
  // A refit must not move anything under the user's hands.
  if (!sameRun || fresh.revision !== state.revision) drawExample(fresh);
  drawProgress(fresh);
  if (fresh.problem) tell(fresh.problem);
  state = fresh;
  clearTimeout(poll);
  if (fresh.fitting) poll = setTimeout(() => ask("/state"), POLL_MS);
}

async function ask(path, options) {
  try {
    const reply = await (await fetch(path, options)).json();
    if (options || reply.error) tell(reply.error);
    if (reply.state) accept(reply.state);
  } catch {
    tell(`The server does not answer${options ? ", so that may not be saved" : ""}. Start it again, and it resumes.`);
  }
}

// The page moves on only with the reply, which comes once the answer is on disk.
async function send(action, label) {
  if (busy) return;
  busy = true;
  const body = JSON.stringify({ run: state.run, row: state.example?.row ?? null, label });
  await ask(`/${action}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  busy = false;
}

function closeAdding() {
  byId("new-sense").blur();
  byId("new-sense").value = "";
  byId("adding").hidden = true;
}

byId("skip").addEventListener("click", () => send("skip"));
byId("undo").addEventListener("click", () => send("undo"));
byId("cancel").addEventListener("click", closeAdding);
byId("add").addEventListener("click", () => {
  byId("adding").hidden = false;
  byId("new-sense").focus();
});
byId("adding").addEventListener("submit", (event) => {
  event.preventDefault();
  send("answer", byId("new-sense").value);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing) closeAdding();
  if (!state || event.target === byId("new-sense")) return;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // On a layout without these letters or plain digits, the key's place on the keyboard counts.
  const key = (/^[a-z0-9]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
  const button = key.length !== 1 ? null
    : DIGITS.includes(key) ? state.example && document.querySelectorAll(".sense")[DIGITS.indexOf(key)]
    : byId({ a: "add", s: "skip", u: "undo" }[key]);
  if (button) {
    event.preventDefault();
    button.click();
  }
});

ask("/state");

