// Talking to the server, and saying at all times whether the last action is saved.
const PATIENCE_MS = 3000;
const RETRY_MS = 700;
const IDLE_POLL_MS = 1500;
const FITTING_POLL_MS = 400;

let state = null;
let busy = false; // an action is on its way
let actions = 0;
let reachable = true;
let outcome = null; // of the last action: { saved, words }
let poll = null;
let otherFile = null; // why the action on its way has to wait, if the server is for another file
// Another tab's or program's change is not this tab's to undo. At first, all that it sees is.
let reach = { undo: Infinity, redo: Infinity };

// Null if the server gives no reply in time.
async function request(path, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(path, { ...post, signal: AbortSignal.timeout(PATIENCE_MS) });
    reachable = true;
    return await response.json().catch((error) => {
      if (error.name !== "SyntaxError") throw error;
      return { error: `The server failed (${response.status}). See its terminal.` };
    });
  } catch {
    reachable = false;
    return null;
  } finally {
    drawSaved();
  }
}

function drawSaved() {
  const say = (tone, bold, ...rest) => {
    const line = element("p", tone, element("b", "", bold), " ", rest.flat());
    if (line.textContent === byId("saved").textContent) return; // or a screen reader repeats it
    byId("saved").className = tone;
    fill(byId("saved"), [...line.childNodes]);
  };
  const refused = outcome?.saved === false;
  if (busy && reachable && otherFile) say("bad", "Not saved yet.", otherFile, " Start it again with --output ", isolated(state.path), ", and this page saves your answer.");
  else if (busy && reachable) say("", "Saving…");
  else if (busy) say("bad", "Not saved yet.", "The server does not answer. Start it again, and this page saves your answer.");
  else if (!reachable) say("bad", "The server does not answer.", refused ? "Your last action was not saved." : "All your answers so far are saved.");
  else if (refused) say("bad", "Not saved.", outcome.words);
  else if (state?.unreadable) say("", `${counted(state.unreadable, "line")} cannot be read in`, isolated(state.file));
  else if (state?.missing) say("", "Some answers are no longer in", isolated(state.file));
  else if (outcome) say("good", "✓ Saved.", outcome.words);
  else if (state) say("good", "✓ All saved", "in ", isolated(state.file));
}

function stepWords({ kind, term, before, after, n }) {
  const named = (labels) => isolated(labels.map(nameOf).join(" or ") || "skipped");
  if (kind === "restore") return [`${counted(n, "answer")} put back`];
  if (kind === "answer") return [isolated(term), " → ", named(after)];
  return [isolated(term), ": ", named(before), " → ", named(after), kind === "rename" ? ` in ${counted(n, "answer")}` : ""];
}

// An action is also kept in the browser until it has a reply, so that closing the tab loses nothing.
function withStorage(use) {
  try {
    return use(localStorage, `unsaved ${state.path}`);
  } catch {
    return null; // the browser's settings forbid it
  }
}

function resendUnsaved() {
  const unsaved = withStorage((storage, key) => JSON.parse(storage.getItem(key)));
  if (unsaved) send(unsaved.action, unsaved.body);
}

// The page moves on only with the reply, which comes once the action is on disk.
async function send(action, fields = {}) {
  if (busy) {
    tell("Your last key or click was ignored, as the one before it was still being saved.");
    return false;
  }
  busy = true;
  actions += 1;
  tell(null);
  drawSaved();
  const ticket = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const body = { ticket, path: state.path, digest: state.digest, shown: state.example?.id, ...fields };
  const step = state[action]; // what an undo or redo is about
  withStorage((storage, key) => storage.setItem(key, JSON.stringify({ action, body })));
  let reply, tries = 1;
  for (; !(reply = await request(`/${action}`, body)) || reply.other_file; tries += 1) {
    otherFile = reply?.error;
    drawSaved();
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  withStorage((storage, key) => storage.removeItem(key));
  otherFile = null;
  busy = false;
  if (reply.error) {
    outcome = { saved: false, words: [reply.error.replace(/^That was not saved[.:] (.)/, (_, first) => first.toUpperCase())] };
    if (reply.state) receive(reply.state);
  } else {
    const changed = reply.changed || (tries > 1 && reply.state.digest !== body.digest);
    if ((reply.changed || tries === 1) && reply.found !== body.digest) reach = { undo: 0, redo: 0 };
    if (changed) {
      reach.undo += action === "undo" ? -1 : 1;
      reach.redo += { undo: 1, redo: -1 }[action] ?? 0;
    }
    const done = step ?? reply.state.undo;
    const verb = { undo: "Undone: ", redo: "Redone: " }[action] ?? "";
    outcome = { saved: true, words: changed && done ? [verb, ...stepWords(done)] : ["Nothing had to change."] };
    state = reply.state;
    draw();
  }
  drawSaved();
  schedulePoll();
  return !reply.error;
}

// A state that this tab's actions did not bring about.
function receive(fresh) {
  if (state && fresh.digest !== state.digest) {
    reach = { undo: 0, redo: 0 };
    if (outcome?.saved) outcome = null;
  }
  const before = state && choicesOf(state.example);
  const earlierPath = state?.path;
  state = fresh;
  if (earlierPath !== fresh.path) closeEarlier();
  if (before !== null && before !== choicesOf(fresh.example)) noteSurprise();
  draw();
  if (earlierPath === fresh.path) return;
  if (earlierPath) tell(`The server now saves to ${fresh.path}. Your earlier answers are in ${earlierPath}.`);
  resendUnsaved();
}

async function refresh() {
  const earlier = actions;
  const reply = busy ? null : await request(`/state?shown=${encodeURIComponent(state?.example?.id ?? "")}`);
  if (reply && actions === earlier) { // or an action has overtaken it
    if (reply.state) receive(reply.state);
    if (reply.error) tell(reply.error);
    drawSaved();
  }
  schedulePoll();
}

function schedulePoll() {
  clearTimeout(poll);
  poll = setTimeout(refresh, state?.fitting || !reachable ? FITTING_POLL_MS : IDLE_POLL_MS);
}

function tell(message) {
  byId("message").textContent = message ?? "";
  byId("message").hidden = !message;
}

addEventListener("beforeunload", (event) => busy && event.preventDefault());

