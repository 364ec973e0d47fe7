// The view "Proofread notes".

import { badge, button, byId, element, markup } from "./dom.js";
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
  const slips = [];
  for (const { line, where, status, text, why, html } of reply.formulas) {
    const body = [element("code", "", text), element("p", "", why)];
    if (html) body.push(element("details", "", element("summary", "", "The counterexample"), markup(html)));
    const note = sheet.addNote(line, status, status, status === "proved" && !why ? body.slice(0, 1) : body, where);
    if (status === "refuted") slips.push(button(where, () => note.querySelector("button").focus() ?? note.scrollIntoView({ block: "center" })));
  }
  const warnings = reply.warnings.map((text) => element("p", "notice", text));
  const headline = element("p", "", badge(reply.status, reply.word), " ", reply.summary);
  result.show(reply.status, `${reply.word}. ${reply.summary}`, [headline, element("div", "row", ...slips), ...warnings], reply.formulas.length ? request : null, reply.word);
  sheet.placeNotes();
}

// A notebook is shown as the Markdown of its cells, so that each formula has a line to mark.
function markdownOf(notebook) {
  const cells = JSON.parse(notebook).cells?.filter((cell) => cell.cell_type === "markdown");
  if (!cells) throw new Error("it has no cells.");
  return cells.map(({ source }) => [source].flat().join("")).join("\n\n");
}

for (const [name, text] of Object.entries(DOCUMENTS)) {
  byId("document-examples").append(button(name, () => replace({ document: text, documentFile: "" })));
}
byId("save-document").onclick = () => download(get("documentFile") || "notes.txt", get("document"));
byId("open-document").onclick = () => byId("document-file").click();
onFile("document-file", "document-view", async (file) => {
  if (/\.(pdf|docx?|odt|zip)$/i.test(file.name)) throw new Error("open its source, in LaTeX or Markdown.");
  const [text, isNotebook] = [await textOf(file), /\.ipynb$/i.test(file.name)];
  const fields = isNotebook ? { document: markdownOf(text), documentFile: `${stemOf(file.name)}.md` } : { document: text, documentFile: file.name };
  go({ view: "document" });
  open(fields);
});
