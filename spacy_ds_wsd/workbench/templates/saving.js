// Talking to the server, and saying at all times whether the last action is saved.
const PATIENCE_MS = 3000;
const RETRY_MS = 700;
const IDLE_POLL_MS = 1500;
const FITTING_POLL_MS = 400;
const IGNORED = "Your last key or click was ignored, as the one before it was still on its way.";

let state = null;
let busy = null; // the action that is on its way
const turns = []; // the commands that wait for it: [action, command]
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

// Gives a function that fetches a list. That gives null if there is nothing new to draw: the same
// version was asked for last time, a later request has overtaken this one, or it failed.
function listFetcher(path) {
  let asked = null;
  return async (query, version) => {
    const wanted = `${version} ${query}`;
    if (wanted === asked) return null;
    asked = wanted;
    const reply = await request(`${path}?${query}`);
    if (asked !== wanted) return null;
    if (!reply?.items) {
      asked = null;
      return null;
    }
    return reply;
  };
}

function drawSaved() {
  const say = (tone, bold, ...rest) => {
    const line = element("p", tone, element("b", "", bold), " ", rest.flat());
    if (line.textContent === byId("saved").textContent) return; // or a screen reader repeats it
    byId("saved").className = tone;
    fill(byId("saved"), [...line.childNodes]);
  };
  const refused = outcome?.saved === false;
  const saving = busy && busy !== "focus";
  if (saving && reachable && otherFile) say("bad", "Not saved yet.", otherFile, " Start it again with --output ", isolated(state.path), ", and this page saves your answer.");
  else if (saving && reachable) say("", "Saving…");
  else if (saving) say("bad", "Not saved yet.", `The server does not answer. Start it again with --port ${location.port}, and this page saves your answer.`);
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

// Quick keys wait their turn. An answer may wait only for an undo, whose example the user has seen.
function inTurn(action, command) {
  const afterUndo = busy === "undo" || turns.some(([earlier]) => earlier === "undo");
  if (busy && reachable && !changing && (action !== "answer" || afterUndo)) turns.push([action, command]);
  else command();
}

// After a refusal or a long wait, the keys that waited may no longer mean what they did.
function takeTurns(wentWell) {
  const waiting = turns.splice(0);
  if (wentWell) waiting.forEach((turn) => inTurn(...turn));
  else if (waiting.length) tell(IGNORED);
  if (!busy) typedAhead = false;
}

function begin(action) {
  busy = action;
  actions += 1;
  tell(null);
}

// The page moves on only with the reply, which comes once the action is on disk.
async function send(action, fields = {}) {
  if (busy) {
    tell(IGNORED);
    return false;
  }
  begin(action);
  drawSaved();
  const ticket = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const body = { ticket, path: state.path, digest: state.digest, shown: state.example?.id, ...fields };
  const step = state[action]; // what an undo or redo is about
  withStorage((storage, key) => storage.setItem(key, JSON.stringify({ action, body })));
  let reply, tries = 1;
  for (; !(reply = await request(`/${action}`, body)) || reply.other_file; tries += 1) {
    otherFile = reply?.error;
    typedAhead = false;
    drawSaved();
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  withStorage((storage, key) => storage.removeItem(key));
  otherFile = null;
  busy = null;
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
  takeTurns(!reply.error && tries === 1);
  return !reply.error;
}

// A state that this tab's saving did not bring about. expected: the user asked for another example.
function receive(fresh, { expected = false } = {}) {
  if (state && fresh.digest !== state.digest) {
    reach = { undo: 0, redo: 0 };
    if (outcome?.saved) outcome = null;
  }
  const before = state && choicesOf(state.example);
  const earlierPath = state?.path;
  state = fresh;
  if (earlierPath !== fresh.path) closeEarlier();
  if (!expected && before !== null && before !== choicesOf(fresh.example)) noteSurprise();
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
    else if (changing?.unopened) openEarlier(changing);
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
