// Small helpers. Strings become text; only `markup` reads HTML, and only what indep rendered.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export const markup = (html) => Object.assign(element("div", "markup"), { innerHTML: html ?? "" });

export const button = (text, onclick) => Object.assign(element("button", "", text), { onclick });

export const badge = (status, word = status) => element("span", `badge ${status}`, word);

// For screen readers.
export const say = (text) => (byId("spoken").textContent = text);

export function notify(text) {
  byId("notice").hidden = !text;
  byId("notice").firstElementChild.textContent = text;
  say(text);
}

// Without its old answer the page is shorter, and must not scroll under the user's hands.
export const holdScroll = () => (document.body.style.minHeight = scrollY ? `${scrollY + innerHeight}px` : "");

// Marks the formulas and the tables that are wider than their place.
export function fit() {
  const frames = [...document.querySelectorAll(".markup div:has(> table)")];
  frames.forEach((frame) => (frame.className = ""));
  for (const frame of frames.filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)) {
    frame.className = frame.querySelector("th") ? "scrolling" : "running-on";
  }
}
