/**
 * The data that this tab keeps, each with the last steps of the work done on it.
 * A step's name is its address: `tab-`, the data's fingerprint, a hyphen, and the work's own.
 */

import { namesFrom, read, readText, update, writeText } from "./storage.js";

/** Sizes are in characters. Browsers allow about five million, and the largest data takes half. */
const MOST_TABLES = 10;
const DATA_ROOM = 3_500_000;
const MOST_STEPS = 100;
const STEPS_ROOM = 80_000;
/** An address that names no data has one slot, whose data and work are under these names. */
const UNNAMED = { name: "tab", data: "data", work: "work" };

/** @typedef {{title: string, used: number, works: {name: string, packed: string}[]}} Table */

/** Tells of every change to what is kept. */
export const changes = new EventTarget();

/** @param {string} name */
export const fingerprintOf = (name) => name.split("-")[1];
/** @param {string} fingerprint */
const slot = (fingerprint) => `table-${fingerprint}`;

/**
 * By fingerprint, most recently used first.
 * @returns {[string, Table][]}
 */
export function kept() {
  const sound = Object.entries(read("tables")).filter(([, table]) => table.works.length > 0);
  return sound.sort(([, one], [, other]) => other.used - one.used);
}

/**
 * @param {string} name
 * @param {boolean} withData
 */
export function fetchStep(name, withData) {
  if (name === UNNAMED.name) return { data: readText(UNNAMED.data), work: readText(UNNAMED.work) };
  /** @type {Table["works"]} */
  const works = read("tables")[fingerprintOf(name)]?.works ?? [];
  const exact = works.find((work) => work.name === name);
  const data = withData ? readText(slot(fingerprintOf(name))) : null;
  return { data, work: (exact ?? works.at(-1))?.packed ?? null, latest: !exact };
}

/**
 * Store new data, letting the least recently used go if there is no room. If it cannot be stored
 * even so, nothing goes.
 * @param {string} fingerprint
 * @param {string} data
 * @returns The tables that went; null if it could not be stored.
 */
function makeRoom(fingerprint, data) {
  const others = kept()
    .filter(([id]) => id !== fingerprint)
    .map(([id, { title }]) => ({ id, title, packed: readText(slot(id)) ?? "" }));
  const roomy = () =>
    others.length < MOST_TABLES &&
    others.reduce((sum, { packed }) => sum + packed.length, data.length) <= DATA_ROOM;
  const gone = [];
  while (!(roomy() && writeText(slot(fingerprint), data))) {
    const oldest = others.pop();
    if (!oldest) {
      for (const { id, packed } of gone) writeText(slot(id), packed);
      return null;
    }
    writeText(slot(oldest.id), null);
    gone.push(oldest);
  }
  return gone;
}

/**
 * @param {{name: string, title: string, data: string | null, work: string}} step
 * @returns {{outcome: "kept" | "needs data" | "refused", dropped?: string}}
 */
export function keepStep({ name, title, data, work }) {
  const fingerprint = fingerprintOf(name);
  if (data === null && readText(slot(fingerprint)) === null) return { outcome: "needs data" };
  const gone = data === null ? [] : makeRoom(fingerprint, data);
  if (!gone) return { outcome: "refused" };
  /** @type {Table["works"]} */
  const earlier = read("tables")[fingerprint]?.works ?? [];
  const works = [...earlier.filter((other) => other.name !== name), { name, packed: work }];
  const size = () => works.reduce((sum, { packed }) => sum + packed.length, 0);
  while (works.length > MOST_STEPS || (works.length > 1 && size() > STEPS_ROOM)) works.shift();
  const stored = update("tables", {
    ...Object.fromEntries(gone.map(({ id }) => [id, undefined])),
    [fingerprint]: { title, used: Date.now(), works },
  });
  changes.dispatchEvent(new Event("change"));
  const dropped = gone.map((table) => table.title).join("; ");
  return { outcome: stored ? "kept" : "refused", dropped };
}

/** Whether the tab holds any data, listed or not. */
export const holdsData = () => namesFrom(slot("")).length > 0 || readText(UNNAMED.data) !== null;

export function forget() {
  for (const name of [...namesFrom(slot("")), "tables", UNNAMED.data, UNNAMED.work]) {
    writeText(name, null);
  }
  changes.dispatchEvent(new Event("change"));
}
