// "Restore my text", and the list of a draft's earlier versions.

import { button, byId, element, notify } from "./dom.js";
import { canRestore, catchUp, place, restore, versions } from "./state.js";

const SHOWN = ["file", "documentFile", "graph", "premises", "assume", "claim", "proof", "document"];
const LONGEST_PREVIEW = 2000;

function preview(fields) {
  const unused = fields.source === "premises" ? ["file", "graph", "assume"] : ["premises", fields.file && "graph"];
  const parts = SHOWN.filter((key) => !unused.includes(key)).map((key) => fields[key]?.trim());
  return parts.filter(Boolean).join("\n").slice(0, LONGEST_PREVIEW);
}

function bringBack(version) {
  byId("versions").close();
  notify("");
  restore(version);
  document.querySelector("section:not([hidden])").focus();
}

function entry(version) {
  const when = new Date(version.time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  const heading = element("span", "quiet", when, version.exercise ? `, for ${version.exercise.name}` : "");
  const row = element("div", "row", heading, element("span", "gap"), button("Use this version", () => bringBack(version)));
  return element("li", "", row, element("pre", "message", preview(version.fields)));
}

byId("undo").onclick = () => bringBack();
byId("show-versions").onclick = () => {
  const written = versions().filter(({ fields }) => preview(fields));
  const texts = written.map(({ fields }) => JSON.stringify(fields));
  const distinct = written.filter((_, index) => texts.indexOf(texts[index]) === index);
  byId("version-list").replaceChildren(...distinct.map(entry));
  byId("no-versions").hidden = distinct.length > 0;
  byId("versions").showModal();
};
byId("close-versions").onclick = () => byId("versions").close();

addEventListener("changed", () => {
  byId("undo").disabled = !canRestore();
  byId("history").classList.toggle("unused", place.view === "certificate");
});
for (const news of ["storage", "focus", "pageshow"]) {
  addEventListener(news, () => {
    if (!catchUp()) return;
    notify("This is your answer as you last wrote it, in another tab. Earlier ones are under History.");
    for (const name of ["changed", "replaced"]) dispatchEvent(new Event(name));
  });
}
