// The question in the address, after its #.

import { notify } from "./dom.js";
import { FIELDS, get, go, hadState, place, replace } from "./state.js";
import { isLargeFile } from "./versions.js";

let addressing;

// The fields that make up a question, given a way to read those that decide it.
function linked({ view, exercise }, value) {
  if (view === "proof" && exercise) return ["proof"];
  if (view !== "claim") return FIELDS[view];
  if (value("source") === "premises") return ["source", "premises", "claim"];
  return ["source", "file", "symbolic", "data", ...(value("file") ? [] : ["graph"]), "assume", "claim"];
}

const parameter = ({ view, exercise }, key) => (view === "proof" && exercise ? `answer:${exercise}` : key);

const isTooLong = (key) => isLargeFile(key, get(key)) || (key === "document" && get(key).length > 200_000);

export const linkLacksFile = () => linked(place, get).some(isTooLong);

export function link() {
  const fields = linked(place, get).filter((key) => !isTooLong(key)).map((key) => [parameter(place, key), get(key)]);
  const pairs = [["view", place.view], ["exercise", place.view === "proof" && place.exercise], ...fields];
  return `${location.href.split("#")[0]}#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

export const writeAddress = () => history.replaceState("ours", "", link());

function follow(address) {
  const given = new URLSearchParams(new URL(address).hash.slice(1));
  const value = (key) => (given.get(key) ?? "").replace(/\r\n?/g, "\n");
  const view = Object.hasOwn(FIELDS, value("view")) ? value("view") : "claim";
  const where = view === "proof" ? { view, exercise: value("exercise") } : { view };
  const keys = linked(where, value);
  const hasText = keys.some((key) => given.has(parameter(where, key)));
  go(hasText || given.has("view") ? where : {});
  // A link to a view or an exercise alone leaves its draft as it is.
  if (hasText && replace(Object.fromEntries(keys.map((key) => [key, value(parameter(where, key))])))) {
    notify("This address holds other text than your latest. “Restore my text” brings yours back.");
  }
}

export function startFromAddress() {
  // Browsers limit how often the address may change, so it is written with a delay.
  addEventListener("changed", () => {
    clearTimeout(addressing);
    addressing = setTimeout(writeAddress, 150);
  });
  addEventListener("hashchange", ({ newURL }) => follow(newURL));
  const isReturn = history.state === "ours" || performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (isReturn && hadState) go({}); // the tab's storage is at least as new as its address
  else follow(location.href);
}
