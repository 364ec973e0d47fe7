// A textarea over a copy of its lines. The copy gives it its height, its marks and its underlines.

import { button, byId, element } from "./dom.js";

export class Editor {
  #lines = [];
  #decorated = new Set();

  constructor(id, onInput, numbered = false) {
    this.area = byId(id);
    this.copy = element("div", "copy");
    this.copy.ariaHidden = true;
    this.problem = Object.assign(element("pre", "message"), { id: `${id}-problem`, hidden: true });
    const frame = element("div", numbered ? "editor numbered" : "editor");
    this.area.replaceWith(frame, this.problem);
    frame.append(element("div", "", this.copy, this.area));
    for (const name of ["autocapitalize", "autocorrect", "autocomplete"]) this.area.setAttribute(name, "off");
    this.area.setAttribute("aria-describedby", this.problem.id);
    this.area.spellcheck = false;
    this.area.oninput = () => onInput(this.area.value);
  }

  // Shows this text, with no marks.
  reset(text) {
    if (this.area.value !== text) this.area.value = text;
    const lines = this.area.value.split("\n");
    const rows = [...this.copy.children];
    lines.forEach((line, index) => {
      if (!rows[index]) this.copy.append(element("div", "", line));
      else if (line !== this.#lines[index] || this.#decorated.has(rows[index])) rows[index].replaceWith(element("div", "", line));
    });
    rows.slice(lines.length).forEach((row) => row.remove());
    this.#lines = lines;
    this.#decorated.clear();
    this.problem.hidden = true;
    this.area.ariaInvalid = false;
  }

  row(line) {
    return this.copy.children[line - 1];
  }

  mark(line, status) {
    if (!this.row(line)) return;
    this.row(line).className = status;
    this.#decorated.add(this.row(line));
  }

  // Underlines the place of an error, and gives a button that takes the cursor there.
  point({ line, column, length }) {
    this.area.ariaInvalid = true;
    if (!this.row(line)) return "";
    const signs = [...this.#lines[line - 1]]; // Python counts code points
    const [start, end] = column ? [column - 1, column - 1 + length] : [0, signs.length];
    const [before, inside, after] = [signs.slice(0, start), signs.slice(start, end), signs.slice(end)].map((part) => part.join(""));
    this.row(line).replaceChildren(before, element("mark", "", inside), after);
    this.mark(line, "error");
    return button("Go to the place", () => this.select(line, before.length, inside.length));
  }

  select(line, start = 0, length = this.#lines[line - 1].length) {
    const offset = this.#lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, start);
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(offset, offset + length);
    this.row(line).scrollIntoView({ block: "center" });
  }

  complain(error) {
    Object.assign(this.problem, { textContent: error.message, hidden: false });
    return this.point(error);
  }
}
