// The dialog that renames a sense, or merges it into another.
let sensesByTerm = new Map();
let wantsRenaming = false;

const renamingSenses = () => sensesByTerm.get(byId("rename-term").value) ?? [];

async function openRenaming() {
  wantsRenaming = true;
  const reply = await request("/senses");
  if (!reply?.senses || !wantsRenaming) return;
  sensesByTerm = new Map(reply.senses.filter(([, senses]) => senses.some(({ labels }) => labels)));
  if (!sensesByTerm.size) return tell("There are no answers yet, so no sense to rename.");
  const current = shown()?.term;
  fill(byId("rename-term"), [...sensesByTerm.keys()].map((term) => new Option(term, term, false, term === current)));
  byId("rename-to").value = "";
  drawRenamingSenses();
  byId("renaming").showModal();
}

function cancelRenaming() {
  wantsRenaming = false;
  byId("renaming").close();
}

function drawRenamingSenses() {
  const used = renamingSenses().filter(({ labels }) => labels);
  fill(byId("rename-sense"), used.map(({ label, labels }) => new Option(`${label} (${labels})`, label)));
  drawRenamingEffect();
}

function drawRenamingEffect() {
  const sense = renamingSenses().find(({ label }) => label === byId("rename-sense").value);
  const others = renamingSenses().filter((other) => other !== sense);
  const merges = others.some(({ label }) => folded(label) === folded(byId("rename-to").value));
  fill(byId("rename-others"), others.map(({ label }) => new Option(label)));
  byId("rename").textContent = merges ? "Merge" : "Rename";
  byId("rename-effect").textContent = `This changes the answers in ${state.file}, and can be undone.`
    + (sense.fixed ? " The inventory or a --labelled file also has this sense, and keeps its old name." : "");
}

byId("open-renaming").addEventListener("click", openRenaming);
byId("cancel-renaming").addEventListener("click", cancelRenaming);
byId("rename-term").addEventListener("change", drawRenamingSenses);
byId("rename-sense").addEventListener("change", drawRenamingEffect);
byId("rename-to").addEventListener("input", drawRenamingEffect);
byId("rename-form").addEventListener("submit", (event) => {
  event.preventDefault();
  byId("renaming").close();
  closeEarlier();
  send("rename", { term: byId("rename-term").value, sense: byId("rename-sense").value, to: byId("rename-to").value });
});
