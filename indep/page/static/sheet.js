// An editor with a mark on each line, and notes beside it.

import { badge, element, fit } from "./dom.js";
import { Editor } from "./editor.js";

const GAP = 8; // between notes, in pixels

export class Sheet extends Editor {
  constructor(id, onInput) {
    super(id, onInput, true);
    this.notes = this.area.closest(".sheet").querySelector(".notes");
    for (const name of ["resize", "toggle"]) addEventListener(name, () => this.placeNotes(), true);
  }

  reset(text) {
    super.reset(text);
    this.notes.replaceChildren();
  }

  addNote(line, status, word, body, where = `Line ${line}`) {
    const lead = Object.assign(element("button", "place", where), { onclick: () => this.select(line), disabled: !this.row(line) });
    const note = element("aside", `note ${status}`, element("p", "", badge(status, word), " ", lead), ...body);
    note.dataset.line = line;
    this.notes.append(note);
    return note;
  }

  // Each note stands level with its line, or as near as the notes above it allow.
  // All is measured before anything is moved, since a paper may have hundreds.
  placeNotes() {
    fit();
    const notes = [...this.notes.querySelectorAll(".note")];
    notes.forEach((note) => (note.style.marginTop = "0"));
    let shift = 0;
    const margins = notes.map((note) => {
      const level = this.row(note.dataset.line)?.getBoundingClientRect().top ?? -Infinity;
      const margin = Math.max(0, level - note.getBoundingClientRect().top - shift - GAP);
      shift += margin;
      return margin;
    });
    notes.forEach((note, index) => (note.style.marginTop = `${margins[index]}px`));
  }
}
