/** The learner's code and hints. This browser keeps them, and the server is told what to mark. */

import * as storage from "./storage.js";

const STORE = "challenges";

/**
 * @typedef {{draft: string, ran: string | null, hints: number[], name: string}} Saved
 * @typedef {object} Data
 * @property {string} starter
 * @property {boolean} known Whether the server has heard from this browser.
 * @property {boolean} canRun
 * @property {number} longest
 */

/**
 * It outlasts a page, so that a browser which stores nothing still keeps it for the visit.
 * @type {Saved}
 */
export const saved = { draft: "", ran: null, hints: [], name: "" };
export let isStored = true;
let opened = false;
/** What the server was last sent. */
let told = "";

/** @param {string} starter */
export function open(starter) {
  if (!opened) saved.draft = starter;
  if (isStored) Object.assign(saved, storage.read(STORE));
  opened = true;
}

/** Drop this tab's copy of the draft, so that the next `open` starts from storage. */
export function resetDraft() {
  Object.assign(saved, { draft: "", ran: null, hints: [], name: "" });
  [isStored, opened, told] = [true, false, ""];
}

/**
 * Return the highest count for each challenge.
 * @param {number[][]} hintCounts
 */
function mergeHintCounts(...hintCounts) {
  const length = Math.max(...hintCounts.map((counts) => counts.length));
  return Array.from({ length }, (_, index) =>
    Math.max(...hintCounts.map((counts) => counts[index] ?? 0)),
  );
}

/**
 * Store `changes`. A hint count never falls, because it is handed in.
 * @param {Partial<Saved>} changes
 */
export function save(changes) {
  const theirs = isStored ? storage.read(STORE) : {};
  const hints = mergeHintCounts(saved.hints, theirs.hints ?? [], changes.hints ?? []);
  Object.assign(saved, changes, { hints });
  isStored = storage.update(STORE, { ...saved, ...theirs, ...changes, hints });
}

/**
 * Unless `again`, only if the marks on show are for other code or hints.
 * @param {Component<Data>} component
 */
export function tell(component, again = true) {
  // One character past the limit is enough for the server to refuse it.
  const source = saved.ran?.slice(0, component.data.longest + 1) ?? null;
  const message = { source, hints: saved.hints };
  if (again || JSON.stringify(message) !== told) component.setTriggerValue("message", message);
  told = JSON.stringify(message);
}

/**
 * The server has opened these, and so needs no telling.
 * @param {number[]} hints
 */
export function keepHints(hints) {
  save({ hints });
  told = JSON.stringify({ ...JSON.parse(told || "{}"), hints });
}

/**
 * Take over another tab's changes, and then call the listener.
 * @param {() => void} listener
 */
export function follow(listener) {
  return storage.follow(STORE, () => {
    Object.assign(saved, storage.read(STORE));
    listener();
  });
}

/**
 * @param {string} name
 * @param {string} content
 */
export function download(name, content) {
  const link = document.createElement("a");
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(link, { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
