// The versions of the user's drafts, which all tabs share and which outlast them.
// A version is { id, time, view, exercise, fields }. Only the tab that began one writes to it.

import { course } from "./course.js";
import { notify } from "./dom.js";

const MOST_VERSIONS = 20; // of each draft
const LONGEST_KEPT_FILE = 200_000;
const PREFIX = `indep:${location.pathname.replace(/index\.html$/, "")}:`;
const unstored = new Map(); // what the browser refused, until this tab closes

export const isLargeFile = (key, value) => /^(data|\w+Data)$/.test(key) && value.length > LONGEST_KEPT_FILE;

export const withoutLargeFile = (fields) => Object.fromEntries(Object.entries(fields).filter((field) => !isLargeFile(...field)));

export const warn = () => notify("This browser cannot store all of your work, so a reload may lose some of it.");

// `storage` is a name, since a browser that blocks storage throws at the mention of it.
export function read(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function write(storage, key, value) {
  try {
    window[storage].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

const remove = (key) => localStorage.removeItem(PREFIX + key);

// A site may be rebuilt, with its exercises renamed, moved or corrected. So an answer goes by the
// place of its exercise and by its problem, and one of the two must still single it out.
function exerciseOf({ place, problem }) {
  const tests = [(task) => task.place === place && task.problem === problem, (task) => task.problem === problem, (task) => task.place === place];
  return tests.map((test) => course.exercises.filter(test)).find((tasks) => tasks.length === 1)?.[0];
}

// The newest first. An answer whose exercise is gone is among the versions of one's own proof.
export function versionsOf(view, exercise) {
  const stored = storedKeys().filter((key) => key.startsWith(`version:${view}:`)).map((key) => read("localStorage", key));
  return [...unstored.values(), ...stored.filter((version) => version?.fields && !unstored.has(version.id))]
    .filter((version) => version.view === view && (version.exercise ? exerciseOf(version.exercise) : undefined) === exercise)
    .sort((a, b) => b.time - a.time);
}

export const newId = (view) => `version:${view}:${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;

// Returns the time of the version.
export function keep(id, view, exercise, fields) {
  const others = versionsOf(view, exercise).filter((version) => version.id !== id);
  const time = Math.max(Date.now(), (others[0]?.time ?? 0) + 1); // even if the clock was set back
  const { name, place, problem } = exercise ?? {};
  const version = { id, time, view, exercise: exercise && { name, place, problem }, fields: withoutLargeFile(fields) };
  if (!write("localStorage", id, version)) {
    unstored.set(id, version);
    warn();
    return time;
  }
  unstored.delete(id);
  // They may fill a fifth of the storage, but the last three stay whatever their size.
  let room = 1_000_000;
  [version, ...others.filter((other) => exercise || !other.exercise)].forEach((kept, index) => {
    room -= JSON.stringify(kept).length;
    if (index >= MOST_VERSIONS || (index > 2 && room < 0)) remove(kept.id);
  });
  return time;
}

// Release 0.2 stored each field under a key of its own, and under `earlier` those that were covered.
export function migrate(fieldsByView, defaults) {
  const keys = storedKeys().filter((key) => /^(earlier|certificate\w+|(answer|given):.*)$/s.test(key) || Object.values(fieldsByView).flat().includes(key));
  if (!keys.length) return;
  const latest = Object.fromEntries(keys.map((key) => [key, localStorage.getItem(PREFIX + key)]));
  const earlier = read("localStorage", "earlier");
  const released = read("localStorage", "migrated") ?? Date.now() - 1; // a second try must not outdate newer work
  write("localStorage", "migrated", released);
  let isWhole = true;
  [earlier ?? {}, latest].forEach((values, age) => {
    const save = (id, version) => (isWhole &&= write("localStorage", id, { id, time: released + age, ...version }));
    for (const [view, names] of Object.entries(fieldsByView)) {
      const fields = Object.fromEntries(names.filter((name) => name in values).map((name) => [name, values[name]]));
      if (Object.keys(fields).length) save(`version:${view}:released-${age}`, { view, fields: withoutLargeFile({ ...defaults[view], ...fields }) });
    }
    for (const key of Object.keys(values).filter((key) => key.startsWith("answer:") && values[key])) {
      const name = key.slice("answer:".length);
      const { place, problem } = course.exercises.find((task) => task.name === name) ?? {};
      save(`version:proof:released-${age}-${name}`, { view: "proof", exercise: { name, place, problem }, fields: { proof: values[key] } });
    }
  });
  if (isWhole) keys.forEach(remove);
}
