// The view "Write a proof".

import { course } from "./course.js";
import { badge, button, byId, element, markup } from "./dom.js";
import { PROOFS } from "./examples.js";
import { download, onFile, packed, textOf } from "./files.js";
import { Result } from "./result.js";
import { Sheet } from "./sheet.js";
import { edit, exercise, get, go, open, place, replace } from "./state.js";

const NO_STEPS = "Write the first step. Each line is checked as you type.";

const sheet = new Sheet("proof", (proof) => {
  edit({ proof });
  refresh(true);
});
const name = () => place.exercise.replaceAll("/", "-") || "proof";
export const result = new Result("proof-result", refresh, name);
let stated = null; // the exercise that is on show
let unopened = ""; // the model file that the proof names

export function refresh(typing = false) {
  if (stated !== exercise()) state((stated = exercise()));
  byId("exercise").value = place.exercise;
  sheet.reset(get("proof"));
  result.begin(check, typing);
}

function state(task) {
  byId("task").hidden = !task;
  byId("statement").replaceChildren(markup(task?.statement));
  Object.assign(byId("hints"), { hidden: !task?.hints, open: false }).lastElementChild.replaceChildren(markup(task?.hints));
  byId("start-table").parentElement.hidden = !task?.table;
  byId("task-picture").replaceChildren(markup(task?.picture));
  byId("reasons").replaceChildren(...(task?.reasons ?? []).map((name) => element("li", "", name)));
  byId("proof-label").textContent = task ? "Your proof" : "Proof";
  byId("save-proof").textContent = task ? "Download submission" : "Download proof";
  byId("proof").placeholder = task
    ? "Steps look like this:\nP(A | B) = P(A, B) / P(B)   by definition\nB _||_ A   by symmetry"
    : "assume a: X _||_ Y, W\nhave b: X _||_ Y   by decomposition a";
}

async function check() {
  const [task, text] = [exercise(), get("proof")];
  if (place.exercise && !task) return result.hint(`This site has no exercise called ${place.exercise}. Choose one from the list.`);
  if (!text.trim()) return result.hint(NO_STEPS);
  const given = task ? { exercise: task.text, data: task.data } : { file: get("proofFile"), data: get("proofData") };
  const request = { kind: "proof", text, ...given };
  const reply = await result.ask(request);
  if (!reply) return;
  if (reply.empty) return result.hint(NO_STEPS);
  if ("unopened" in reply) {
    unopened = reply.unopened;
    return result.hint(`The proof names the model file ${unopened}.`, chooseModel("Open that file…"));
  }
  for (const { line, status, html } of reply.lines ?? []) {
    sheet.mark(line, status);
    if (html) sheet.addNote(line, status, status === "proved" ? "note" : status, [markup(html)]);
  }
  if (reply.error) showError(reply.error, task);
  else result.show(reply.status, `${reply.word}. ${reply.summary}`, [headline(reply)], request, reply.word);
  if (reply.word === "accepted") sheet.notes.prepend(element("p", "accepted", badge("valid", "accepted"), " Download your submission to hand it in."));
  if (reply.html) (sheet.notes.querySelector(".note") ? result.answer : sheet.notes).append(markup(reply.html));
  if (given.file && text.includes(given.file)) result.answer.append(element("p", "", chooseModel(`Open another ${given.file}…`, given.file)));
  sheet.placeNotes();
}

const headline = ({ status, word, summary }) => element("p", "", badge(status, word), " ", summary);

const chooseModel = (text, name = unopened) =>
  button(text, () => {
    unopened = name;
    byId("proof-model-file").click();
  });

function showError(error, task) {
  if (!error.line) return result.refuse(error.message);
  const message = error.message.replace(/^line \d+[:,] /, "");
  const [label, fault] = error.forbidden ? ["not allowed", "changes the exercise"] : ["cannot read it", "cannot be read"];
  sheet.addNote(error.line, "error", label, [element("pre", "message", message), sheet.point(error)]);
  const word = task ? "not accepted" : "not checked";
  result.show("error", error.message, [headline({ status: "error", word, summary: `Line ${error.line} ${fault}.` })], null, word);
}

for (const [title, proof] of Object.entries(PROOFS)) {
  const show = () => {
    go({ exercise: "" });
    replace({ proof });
  };
  byId("proof-examples").append(button(title, show));
}
for (const task of course.exercises) byId("exercise").add(new Option(task.name.replaceAll("_", " "), task.name));
byId("exercise").onchange = ({ target }) => go({ exercise: target.value });
byId("start-table").onclick = () => {
  open({ proof: exercise().table });
  byId("proof").focus();
};
byId("save-proof").onclick = () => download(`${name()}.${place.exercise ? "txt" : "proof"}`, get("proof"));
byId("open-proof").onclick = () => byId("proof-file").click();

// A file takes time to read, and belongs where it was opened.
const opening = (read) => async (file) => {
  const where = { ...place, view: "proof" };
  const fields = await read(file);
  go(where);
  open(fields);
};
onFile("proof-file", "proof-view", opening(async (file) => ({ proof: await textOf(file) })));
onFile("proof-model-file", null, opening(async (file) => ({ proofFile: unopened, proofData: await packed(file) })));
