// The place of a view's answer: progress and Stop while it is sought, and then the downloads.

import { badge, byId, element, fit, holdScroll, notify, say } from "./dom.js";
import * as engine from "./engine.js";
import { download } from "./files.js";

const PAUSE = 250; // after a key, before asking, in milliseconds
let pause;

export class Result {
  #request;

  // `refresh` is the view's way to ask again, and `name` gives the name of a download.
  constructor(id, refresh, name, formats = ["json", "tex", "svg"]) {
    this.root = Object.assign(byId(id), { tabIndex: -1 });
    this.root.append(byId("result").content.cloneNode(true));
    [this.working, this.answer, this.downloads, this.glance] = this.root.children;
    [this.progress, this.words, this.button] = this.working.children;
    this.button.onclick = () => (this.isWorking ? this.stop() : refresh());
    for (const choice of this.downloads.querySelectorAll("button")) {
      choice.hidden = !formats.includes(choice.value);
      choice.onclick = () => this.#download(name(), choice.value);
    }
    addEventListener("loading", () => this.isWorking && this.#showProgress());
    addEventListener("proofreading", ({ detail: { done, total } }) => {
      if (!this.isWorking) return;
      this.progress.value = done / total;
      this.words.textContent = `Checked ${done} of ${total} formulas…`;
    });

    // While the top of the result is off the screen, a bar gives its gist and leads there.
    this.root.closest("section").append(this.glance);
    const [lead, stop] = this.glance.children;
    const top = this.root.insertAdjacentElement("afterbegin", element("div", "top"));
    new IntersectionObserver((entries) => (this.glance.hidden = entries.at(-1).isIntersecting), { rootMargin: "0px 0px -56px" }).observe(top);
    lead.onclick = () => {
      this.root.focus({ preventScroll: true });
      top.scrollIntoView();
    };
    stop.onclick = () => {
      this.stop();
      lead.focus();
    };
  }

  get isWorking() {
    return this.root.dataset.status === "working";
  }

  // Whatever was shown or asked is dropped at once. `work` begins when the typing pauses.
  begin(work, typing) {
    holdScroll();
    engine.forget();
    clearTimeout(pause);
    this.#set("working", "checking…", "Stop");
    this.#showProgress();
    pause = setTimeout(work, typing ? PAUSE : 0);
  }

  stop() {
    engine.stop();
    clearTimeout(pause);
    this.#set("stopped", "stopped", "Check again");
    say((this.words.textContent = "Stopped, with no answer."));
  }

  // The reply; or null, after showing why there is none.
  async ask(request) {
    const reply = await engine.ask(request);
    if (!reply.failed && !reply.fault) return reply;
    this.#set("failed", "failed", "Try again");
    say((this.words.textContent = `${reply.fault ? "A fault in indep stopped it" : "It could not run"}. This says nothing about your question.`));
    this.answer.append(element("pre", "message", reply.failed ?? reply.fault));
    return null;
  }

  // With the `request` that gave it, the result can be downloaded.
  show(status, spoken, nodes, request = null, gist = status) {
    this.#set(status, gist);
    this.answer.append(...nodes);
    this.#request = request;
    this.downloads.hidden = !request;
    fit();
    say(spoken);
  }

  hint(text, ...more) {
    this.show("empty", text, [element("p", "quiet", text), ...more]);
  }

  refuse(message, ...more) {
    this.show("error", message, [element("p", "", badge("error", "cannot read it")), element("pre", "message", message), ...more], null, "cannot read it");
  }

  #set(status, gist, action = "") {
    // What has the focus is about to go, unless it is Stop turning into "Check again".
    const focused = document.activeElement;
    if (this.root.contains(focused) && !(focused === this.button && status === "stopped")) this.root.focus({ preventScroll: true });
    this.glance.dataset.of = status;
    this.glance.firstElementChild.replaceChildren(badge(status, gist), " Show the result");
    this.root.dataset.status = status;
    this.root.ariaBusy = this.isWorking;
    this.answer.replaceChildren();
    this.downloads.hidden = true;
    this.working.hidden = !action;
    this.progress.hidden = !this.isWorking;
    this.button.textContent = action;
  }

  #showProgress() {
    const { name, fraction } = engine.loading ?? {};
    if (fraction < 1) this.progress.value = fraction;
    else this.progress.removeAttribute("value");
    this.words.textContent = !name ? "Checking…" : fraction < 1 ? `Loading ${name}… ${Math.floor(100 * fraction)}%` : `Starting ${name}…`;
  }

  async #download(name, format) {
    const reply = await engine.ask({ ...this.#request, download: format });
    if (reply.file) download(`${name}.${format}`, reply.file);
    else notify(`It could not be written: ${reply.error?.message ?? reply.failed ?? reply.fault}`);
  }
}
