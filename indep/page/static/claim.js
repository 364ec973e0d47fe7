// The view "Check a claim".

import { button, byId, element, markup, notify } from "./dom.js";
import { Editor } from "./editor.js";
import { CLAIMS } from "./examples.js";
import { fileName, onFile, packed } from "./files.js";
import { Picker } from "./picker.js";
import { Result } from "./result.js";
import { edit, get, go, isGiven, open, replace } from "./state.js";

const change = (changes, typing = false) => {
  edit(changes);
  refresh(typing);
};
const editors = Object.fromEntries(
  ["graph", "assume", "premises", "claim"].map((key) => [key, new Editor(key, (text) => change({ [key]: text }, true))]),
);
const isExample = () => isGiven("claim") && Object.values(CLAIMS).some(({ claim }) => claim === get("claim"));
const picker = new Picker((claim, erases) => {
  edit({ claim }, erases && !isExample() && !!get("claim").trim());
  refresh();
}, isExample);
export const result = new Result("claim-result", refresh, () => fileName(get("claim")));
let drawn = null; // the model that the picture shows

function currentModel() {
  if (get("source") === "premises") return null;
  return get("file") ? { file: get("file"), data: get("data"), symbolic: !!get("symbolic") } : { graph: get("graph") };
}

const isDrawn = (model) => drawn && Object.keys({ ...model, ...drawn }).every((key) => model?.[key] === drawn[key]);

export function refresh(typing = false) {
  const model = currentModel();
  for (const [key, editor] of Object.entries(editors)) editor.reset(get(key));
  for (const part of document.querySelectorAll(".on-graph")) part.hidden = !model;
  byId("source").querySelector(`[value=${model ? "graph" : "premises"}]`).checked = true;
  byId("on-premises").hidden = !!model;
  byId("typed-graph").hidden = !!get("file");
  byId("opened-model").hidden = !get("file");
  byId("model-name").textContent = get("file");
  byId("symbolic").checked = !!get("symbolic");
  byId("assumptions").open ||= !!get("assume").trim(); // they must not change a verdict unseen
  if (!isDrawn(model)) {
    picker.suspend();
    describe({});
  }
  result.begin(() => check(model), typing);
}

function describe({ html, warnings = [], states = [] }) {
  byId("states").hidden = !states.length;
  byId("state-list").replaceChildren(...states.flatMap(([name, listed]) => [element("dt", "", name), element("dd", "", listed)]));
  byId("overview").replaceChildren(markup(html));
  byId("warnings").replaceChildren(...warnings.map((text) => element("p", "notice", text)));
}

async function check(model) {
  const claim = get("claim");
  if (model && !(await draw(model, claim))) return;
  if (!claim.trim()) return result.hint(model ? "Type a claim, or click a node to make it X." : "Type a claim.");
  if (model && picker.isUnfinished(claim)) return result.hint(`Now click a node to make it ${picker.lacking.toUpperCase()}.`);
  const request = { kind: "claim", model, premises: get(model ? "assume" : "premises"), claim };
  const reply = await result.ask(request);
  if (reply?.error) complain(reply.error, model && reply.error.field === "premises" ? "assume" : reply.error.field);
  else if (reply) result.show(reply.status, `${reply.status}: ${reply.summary}`, [markup(reply.html)], request);
}

async function draw(model, claim) {
  const isBlank = !(model.file ? model.data : model.graph.trim());
  const reply = isBlank ? {} : await result.ask({ kind: "model", model, claim });
  if (!reply) return false;
  picker.show(reply, claim);
  describe(reply);
  drawn = model;
  if (isBlank) result.hint(model.file ? `Open ${model.file} again: it was too large to keep.` : "Type a graph, open a file, or try an example.");
  else if (reply.error) complain(reply.error, model.file ? "" : "graph");
  return !isBlank && !reply.error;
}

function complain(error, field) {
  if (!editors[field]) return result.refuse(error.message);
  const what = { graph: "graph", claim: "claim", assume: "assumptions", premises: "premises" }[field];
  const words = element("p", "quiet", `There is no verdict yet. See the note under the ${what}.`);
  result.show("error", error.message, [words, editors[field].complain(error)], null, "cannot read it");
}

for (const [name, example] of Object.entries(CLAIMS)) {
  const blank = example.premises ? { source: "premises" } : { source: "graph", file: "", data: "", assume: "" };
  byId("claim-examples").append(button(name, () => replace({ ...blank, ...example })));
}
byId("source").onchange = ({ target }) => change({ source: target.value });
byId("symbolic").onchange = ({ target }) => change({ symbolic: target.checked ? "yes" : "" });
byId("close-model").onclick = () => {
  open({ file: "", data: "", symbolic: "" });
  byId("graph").focus();
};
byId("open-model").onclick = () => byId("model-file").click();
onFile("model-file", "claim-view", async (file) => {
  const opened = { source: "graph", file: file.name, data: await packed(file) };
  go({ view: "claim" });
  if (get("file") === file.name) return open(opened);
  // Assumptions were about another model, and so was a claim that the user did not write.
  if (get("assume").trim()) notify("Your assumptions were about another model, so they are cleared. “Restore my text” goes back to it.");
  open({ ...opened, symbolic: "", assume: "", claim: isGiven("claim") ? "" : get("claim") }, !!get("assume").trim());
});
// A claim is one line, which may wrap.
byId("claim").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  if (!result.isWorking) refresh();
};
