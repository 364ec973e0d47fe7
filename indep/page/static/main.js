// The tabs, the link, and the start.

import { link, linkLacksFile, startFromAddress, writeAddress } from "./address.js";
import * as certificate from "./certificate.js";
import * as claim from "./claim.js";
import * as notes from "./document.js";
import { byId, fit, holdScroll, notify, say } from "./dom.js";
import { start } from "./engine.js";
import "./history.js";
import * as proof from "./proof.js";
import { go, place } from "./state.js";

const VIEWS = { claim, proof, document: notes, certificate };
const NAMES = Object.keys(VIEWS);

function show() {
  if (byId(`${place.view}-view`).hidden) {
    scrollTo(0, 0);
    holdScroll();
  }
  for (const name of NAMES) {
    const chosen = name === place.view;
    byId(`${name}-view`).hidden = !chosen;
    byId(`${name}-tab`).setAttribute("aria-selected", chosen);
  }
  VIEWS[place.view].refresh();
}

NAMES.forEach((name, index) => {
  byId(`${name}-tab`).onclick = () => go({ view: name });
  byId(`${name}-tab`).onkeydown = ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: NAMES.length - 1 }[key];
    const tab = step && byId(`${NAMES[(index + step) % NAMES.length]}-tab`);
    tab?.focus();
    tab?.click();
  };
});

byId("copy-link").onclick = async ({ target }) => {
  writeAddress();
  if (linkLacksFile()) notify("The file is too large for a link, so send it along with the link.");
  try {
    await navigator.clipboard.writeText(link());
    say((target.textContent = "Copied"));
    setTimeout(() => (target.textContent = "Copy link"), 2000);
  } catch {
    notify("Copy the link from the address bar, which holds this question.");
  }
};
byId("dismiss").onclick = () => notify("");
addEventListener("changed", holdScroll); // before a view drops its notes
addEventListener("resize", fit);
addEventListener("toggle", fit, true);
addEventListener("keydown", ({ key }) => {
  const { result } = VIEWS[place.view];
  if (key === "Escape" && result.isWorking && !byId("versions").open) result.stop();
});

byId("unstarted").remove();
start();
addEventListener("replaced", show);
startFromAddress();
