// The view "Proofread notes".

import { badge, button, byId, element, markup, notify } from "./dom.js";
import { DOCUMENTS } from "./examples.js";
import { download, onFile, stemOf, textOf } from "./files.js";
import { Result } from "./result.js";
import { Sheet } from "./sheet.js";
import { deleted, edit, get, go, open, replace } from "./state.js";

const sheet = new Sheet("document", (text) => {
  // A file's name tells its format, and so must not outlive its text.
  const isAnother = deleted(get("document"), text) > get("document").length / 2;
  edit({ document: text, documentFile: isAnother ? "" : get("documentFile") });
  refresh(true);
});
export const result = new Result("document-result", refresh, () => `${stemOf(get("documentFile")) || "notes"}-proofread`, ["json", "html"]);

export function refresh(typing = false) {
  sheet.reset(get("document"));
  byId("document-name").textContent = get("documentFile");
  result.begin(proofread, typing);
}

async function proofread() {
  const request = { kind: "document", text: get("document"), file: get("documentFile") };
  if (!request.text.trim()) return result.hint("Paste LaTeX or Markdown, open a file, or drop one here.");
  const reply = await result.ask(request);
  if (!reply) return;
  if (reply.error) return result.refuse(reply.error.message);
  for (const { line, status } of reply.lines) sheet.mark(line, status);
  sheet.notes.append(...reply.warnings.map((text) => element("p", "notice", text)));
  const slips = [];
  reply.formulas.forEach(({ line, where, status, text, why, html }, index, all) => {
    // A sound formula that is alone on its line takes one line here, so that the notes keep level.
    const isAlone = line && all[index - 1]?.line !== line && all[index + 1]?.line !== line;
    const isBrief = isAlone && ["proved", "assumed"].includes(status);
    const body = isBrief ? [why] : [element("code", "", text), element("p", "", why)];
    if (html) body.push(element("details", "", element("summary", "", "The counterexample"), markup(html)));
    const note = sheet.addNote(line, status, status, body, where);
    const visit = () => {
      note.querySelector("button").focus({ preventScroll: true });
      note.scrollIntoView({ block: "center" });
    };
    if (status === "refuted") slips.push(button(where, visit));
  });
  const headline = element("p", "", badge(reply.status, reply.word), " ", reply.summary);
  result.show(reply.status, `${reply.word}. ${reply.summary}`, [headline, element("div", "row", ...slips)], reply.formulas.length ? request : null, reply.word);
  sheet.placeNotes();
}

// A notebook is shown as the Markdown of its cells, so that each formula has a line to mark.
function markdownOf(notebook) {
  const cells = JSON.parse(notebook).cells?.filter((cell) => cell.cell_type === "markdown");
  if (!cells) throw new Error("it has no cells.");
  return cells.map(({ source }) => [source].flat().join("")).join("\n\n");
}

async function single(file) {
  if (/\.(pdf|docx?|odt|zip)$/i.test(file.name)) throw new Error("open its source, in LaTeX or Markdown.");
  const text = await textOf(file);
  if (!/\.ipynb$/i.test(file.name)) return { document: text, documentFile: file.name };
  return { document: markdownOf(text), documentFile: `${stemOf(file.name)}.md` };
}

// A paper in several files is shown as one text, with each \input written out.
async function joined(files) {
  const sources = files.filter(({ name }) => /\.tex$/i.test(name));
  const unused = new Map(await Promise.all(sources.map(async (file) => [stemOf(file.name), await textOf(file)])));
  const mains = [...unused.keys()].filter((stem) => /^\s*\\documentclass/m.test(unused.get(stem)));
  if (mains.length !== 1) throw new Error("open one file, or a paper's .tex files, of which one has \\documentclass.");
  const writtenOut = (stem) => {
    const text = unused.get(stem);
    unused.delete(stem);
    return text.replace(/\\(?:input|include)\s*\{(?:[^{}]*\/)?([^{}/]+?)(?:\.tex)?\}|\\[\\%]|%.*/g, (whole, part) => (unused.has(part) ? `${writtenOut(part).trimEnd()}\n` : whole));
  };
  const document = writtenOut(mains[0]);
  if (unused.size) notify(`The paper does not input these, so they are left out: ${[...unused.keys()].join(", ")}.`);
  return { document, documentFile: `${mains[0]}-whole.tex` };
}

for (const [name, text] of Object.entries(DOCUMENTS)) {
  byId("document-examples").append(button(name, () => replace({ document: text, documentFile: "" })));
}
byId("save-document").onclick = () => download(get("documentFile") || "notes.txt", get("document"));
byId("open-document").onclick = () => byId("document-file").click();
onFile("document-file", "document-view", async (...files) => {
  const fields = files.length > 1 ? await joined(files) : await single(files[0]);
  go({ view: "document" });
  open(fields);
});
