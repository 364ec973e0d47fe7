// The model's picture, whose nodes are buttons that spell out a claim.

import { byId } from "./dom.js";

const WORDS = { x: "X", y: "Y", given: "given" };

export class Picker {
  #roles = new Map(); // by a variable's name: its role, and its text in the claim
  #nodes = new Map();
  #shown = "";
  #spelled = null; // the claim that the last click made, and the side that it lacked

  // `onClaim` is told whether the new claim erases one that clicks did not make.
  constructor(onClaim, isExample) {
    Object.assign(this, { onClaim, isExample });
    byId("pick").onclick = () => this.#pick(byId("variables").value);
    byId("clear").onclick = () => {
      this.#roles.clear();
      this.#spell(true);
      this.#choose(this.lacking);
    };
  }

  get lacking() {
    return ["x", "y"].find((role) => !this.#texts(role));
  }

  isUnfinished(claim) {
    return claim === this.#spelled?.claim && this.#spelled.lacking;
  }

  // Until the next `show`, the picture is of another graph than the one that is typed.
  suspend() {
    byId("picker").inert = true;
  }

  show({ picture = "", nodes = [], variables = [], roles = [] }, claim) {
    byId("picker").inert = !variables.length;
    const shown = JSON.stringify([picture, variables]);
    if (shown !== this.#shown) this.#draw(picture, nodes, variables);
    if (!this.isUnfinished(claim)) this.#roles = new Map(roles.map(([name, role, text]) => [name, { role, text }]));
    if (claim !== this.#spelled?.claim) {
      this.#spelled = null;
      this.#choose(this.isExample() ? "x" : (this.lacking ?? "given"));
    }
    this.#shown = shown;
    this.#paint();
  }

  #draw(picture, nodes, variables) {
    const focused = [...this.#nodes].find(([, node]) => node === document.activeElement)?.[0];
    byId("picture").innerHTML = picture;
    for (const svg of byId("picture").children) {
      svg.setAttribute("role", "group");
      svg.style.minWidth = `${0.7 * svg.width.baseVal.value}px`; // it scrolls before it is too small to read
    }
    const drawn = byId("picture").querySelectorAll("svg > g:first-of-type > .node");
    this.#nodes = new Map(nodes.map((name, index) => [name, drawn[index]]));
    for (const [name, node] of this.#nodes) {
      const shape = [...node.querySelectorAll("rect")].pop();
      const tag = node.appendChild(document.createElementNS(node.namespaceURI, "text"));
      tag.classList.add("tag");
      tag.setAttribute("x", shape.x.baseVal.value + shape.width.baseVal.value - 4);
      tag.setAttribute("y", shape.y.baseVal.value + 2);
      node.setAttribute("role", "button");
      node.tabIndex = 0;
      node.onclick = () => this.#pick(name);
      node.onkeydown = (event) => {
        if (![" ", "Enter"].includes(event.key)) return;
        event.preventDefault();
        this.#pick(name);
      };
    }
    this.#nodes.get(focused)?.focus();
    byId("undrawn").hidden = nodes.length >= variables.length;
    const chosen = byId("variables").value;
    byId("variables").replaceChildren();
    for (const name of byId("undrawn").hidden ? [] : variables) byId("variables").add(new Option(name, name, false, name === chosen));
  }

  #pick(name) {
    const role = byId("role").querySelector(":checked").value;
    // An example's claim is there to be read. A click for X begins the user's own.
    if (this.isExample() && !this.#spelled && role === "x") this.#roles.clear();
    const wasLacking = this.lacking;
    const had = this.#roles.get(name)?.role;
    this.#roles.delete(name);
    if (had !== role) this.#roles.set(name, { role, text: name });
    if (wasLacking || this.lacking) this.#choose(this.lacking ?? "given");
    this.#spell();
  }

  #spell(clears = false) {
    const erases = clears || byId("claim").value !== this.#spelled?.claim;
    const [x, y, given] = Object.keys(WORDS).map((role) => this.#texts(role));
    const claim = this.#roles.size ? `${x} _||_ ${y}${given && ` | ${given}`}` : "";
    this.#spelled = { claim, lacking: this.lacking };
    this.#paint();
    this.onClaim(claim, erases);
  }

  #texts(role) {
    return [...this.#roles.values()].filter((part) => part.role === role).map((part) => part.text).join(", ");
  }

  #choose(role) {
    byId("role").querySelector(`[value=${role}]`).checked = true;
  }

  #paint() {
    for (const [name, node] of this.#nodes) {
      const role = this.#roles.get(name)?.role ?? "";
      node.dataset.role = role;
      node.lastChild.textContent = WORDS[role] ?? "";
      node.setAttribute("aria-label", role ? `${name}, chosen as ${WORDS[role]}` : name);
    }
  }
}
