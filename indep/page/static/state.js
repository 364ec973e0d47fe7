// What this tab shows: a place, which is a view and perhaps an exercise, and a draft for each place.
// The tab owns them all, in its session storage. What the user writes is also kept as a version.

import { course } from "./course.js";
import { CLAIMS, DOCUMENTS, PROOFS } from "./examples.js";
import { keep, migrate, newId, read, versionsOf, warn, withoutLargeFile, write } from "./versions.js";

export const FIELDS = {
  claim: ["source", "graph", "file", "data", "symbolic", "assume", "premises", "claim"],
  proof: ["proof", "proofFile", "proofData"],
  document: ["document", "documentFile"],
  certificate: ["certificateFile", "certificateData"],
};
const FIRST = {
  claim: { source: "graph", premises: "S _||_ R, W | C", ...CLAIMS["Common cause"] },
  proof: { proof: PROOFS["A chain"] },
  document: { document: DOCUMENTS["Lecture notes"] },
};
const MOST_COVERED = 10;
const LARGE_DELETION = 30; // characters

migrate({ claim: FIELDS.claim, proof: FIELDS.proof }, FIRST);

// A draft has `fields`; the `given` ones of the example or link that it began as; `isWork`, if the
// user made it, with the `time` of that; and the `covered` fields of earlier work, the latest last.
const drafts = new Map();
const writing = new Map(); // the version that each draft's edits go to. A copied tab begins its own.

export const hadState = read("sessionStorage", "place") !== null;
export const place = { view: "claim", exercise: "", ...(read("sessionStorage", "place") ?? read("localStorage", "place")) };

export const exercise = () => (place.view === "proof" ? course.exercises.find(({ name }) => name === place.exercise) : undefined);

export const isSame = (a, b) => Object.keys({ ...a, ...b }).every((key) => (a[key] ?? "") === (b[key] ?? ""));

const isBlank = ({ source, ...fields }) => !Object.values(fields).some((value) => value.trim());

export const versions = () => versionsOf(place.view, exercise());

const newest = () => versions().find((version) => exercise() || !version.exercise);

function draftKey() {
  const task = exercise();
  if (task) return `draft:answer:${task.place}:${task.problem}`;
  return place.view === "proof" && place.exercise ? `draft:missing:${place.exercise}` : `draft:${place.view}`;
}

function draft() {
  const key = draftKey();
  if (!drafts.has(key)) {
    drafts.set(key, read("sessionStorage", key) ?? firstDraft());
    save();
  }
  return drafts.get(key);
}

function firstDraft() {
  const given = draftKey() === `draft:${place.view}` ? (FIRST[place.view] ?? {}) : {};
  const work = draftKey().startsWith("draft:missing:") ? undefined : newest();
  return { fields: work?.fields ?? given, given, isWork: !!work, covered: [] };
}

function save() {
  const whole = draft();
  if (write("sessionStorage", draftKey(), whole)) return;
  warn();
  const fields = withoutLargeFile(whole.fields);
  [{ ...whole, fields }, { ...whole, fields, given: {}, covered: [] }].some((part) => write("sessionStorage", draftKey(), part));
}

function changed(isReplaced) {
  save();
  dispatchEvent(new Event("changed"));
  if (isReplaced) dispatchEvent(new Event("replaced"));
}

export const get = (key) => draft().fields[key] ?? "";

export const isGiven = (key) => get(key) === (draft().given[key] ?? "");

export function go(where) {
  Object.assign(place, where);
  if (!Object.hasOwn(FIELDS, place.view)) place.view = "claim";
  for (const storage of ["sessionStorage", "localStorage"]) write(storage, "place", place);
  catchUp();
  changed(true);
}

// Edits go to a new version from here on. The work so far stays among the versions.
function closeVersion() {
  const { fields, isWork } = draft();
  const isKept = () => versions().some((version) => isSame(version.fields, withoutLargeFile(fields)));
  if (isWork && !isBlank(fields) && !isKept()) keep(newId(place.view), place.view, exercise(), fields);
  writing.delete(draftKey());
}

function cover() {
  const current = draft();
  closeVersion();
  if (isBlank(current.fields)) return;
  const fields = withoutLargeFile(current.fields);
  current.covered = [...current.covered.filter((earlier) => !isSame(earlier, fields)), fields].slice(-MOST_COVERED);
}

function work(fields) {
  Object.assign(draft(), { fields, isWork: true });
  if (!writing.has(draftKey())) writing.set(draftKey(), newId(place.view));
  draft().time = keep(writing.get(draftKey()), place.view, exercise(), fields);
}

// How many characters an edit takes away.
export function deleted(before, after) {
  let [start, end] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end;
}

// The user's own change. One that `erases` text can be undone, and so can a large deletion.
export function edit(changes, erases = false) {
  const isLarge = Object.keys(changes).some((key) => deleted(get(key), changes[key]) >= LARGE_DELETION);
  if (erases || (isLarge && draft().isWork)) cover();
  work({ ...draft().fields, ...changes });
  changed(false);
}

// A file of the user's.
export function open(changes, erases = false) {
  const fields = { ...draft().fields, ...changes };
  if ((erases || draft().isWork) && !isSame(fields, draft().fields)) cover();
  work(fields);
  changed(true);
}

// An example or a link, which is no version until it is edited. Returns whether it covers work.
export function replace(changes) {
  const current = draft();
  const fields = { ...current.fields, ...changes };
  const isNew = !isSame(fields, current.fields);
  const covers = isNew && current.isWork && !isBlank(current.fields);
  if (covers) cover();
  if (isNew) {
    writing.delete(draftKey());
    Object.assign(current, { fields, given: withoutLargeFile(fields), isWork: false });
  }
  changed(true);
  return covers;
}

const restorable = () => draft().covered.filter((fields) => !isSame(fields, withoutLargeFile(draft().fields)));

export const canRestore = () => restorable().length > 0;

// A version from the list; or else the work that was covered last, and at the next call the one before.
export function restore(version) {
  const current = draft();
  const fields = version?.fields ?? (current.covered = restorable()).pop();
  if (version && current.isWork) cover();
  else closeVersion();
  // A large file is in no version, but it may still be open.
  const isOpen = fields.file && fields.file === get("file") && !fields.data;
  current.given = {};
  work(isOpen ? { ...fields, data: get("data") } : fields);
  changed(true);
}

// An exercise has one answer, whichever tab wrote it last. A link's answer stays on show.
export function catchUp() {
  const current = draft();
  const latest = exercise() && (current.isWork || isBlank(current.fields)) && newest();
  if (!latest || latest.time < current.time || isSame(latest.fields, current.fields)) return false;
  writing.delete(draftKey()); // this tab's own text stays among the versions
  Object.assign(current, { fields: latest.fields, time: latest.time, isWork: true });
  save();
  return true;
}
