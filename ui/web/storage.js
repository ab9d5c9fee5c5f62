/**
 * The one module that touches the browser's storage. docs/formats.md describes what it holds.
 *
 * Whatever is read is checked first. A damaged entry is skipped, so it never locks a page, and a
 * write to another entry leaves it in storage.
 * Storage may be blocked or full: then reading finds nothing, and writing returns false.
 */

/** @typedef {(value: any) => boolean} Check */

/** @type {(most: number) => Check} */
const text = (most) => (value) => typeof value === "string" && value.length <= most;
/** @type {(check: Check) => Check} */
const orNull = (check) => (value) => value === null || check(value);
/** @type {(check: Check, most: number) => Check} */
const list = (check, most) => (value) =>
  Array.isArray(value) && value.length <= most && value.every(check);
/** @type {Check} */
const table = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @type {(fields: Record<string, Check>) => Check} */
const record = (fields) => (value) =>
  table(value) && Object.entries(fields).every(([name, check]) => check(value[name]));

const anyText = text(Infinity);
const attempt = record({
  answer: orNull(text(10_000)),
  revealed: (value) => typeof value === "boolean",
  desk: orNull(text(500_000)),
});
const work = record({ name: text(40), packed: anyText });

/**
 * Each store is a JSON object, with a check for each entry by its name, or for `any` other.
 * @type {Record<string, {area: "localStorage" | "sessionStorage", checks: Record<string, Check>}>}
 */
const STORES = {
  challenges: {
    area: "localStorage",
    checks: {
      draft: anyText,
      ran: orNull(anyText),
      name: text(1000),
      hints: list((value) => Number.isInteger(value) && value >= 0, 100),
    },
  },
  answers: { area: "localStorage", checks: { place: text(1000), any: attempt } },
  scenes: { area: "sessionStorage", checks: { any: attempt } },
  formulas: { area: "sessionStorage", checks: { dw: text(100_000), db: text(100_000) } },
  course: {
    area: "localStorage",
    checks: { packed: anyText, used: (value) => typeof value === "boolean", downloaded: text(64) },
  },
  class: { area: "localStorage", checks: { any: table } },
  seat: {
    area: "localStorage",
    checks: {
      device: text(100),
      room: text(100),
      last: table,
      receipts: table,
      ended: text(100),
      expires: Number.isFinite,
    },
  },
  tables: {
    area: "sessionStorage",
    checks: { any: record({ title: anyText, used: Number.isFinite, works: list(work, 1000) }) },
  },
};

/** The stores that outlast "Clear my work". */
const TEACHER_STORES = ["course", "class"];
/** A random id of the latest clearing: the browser's in `localStorage`, the tab's in the other. */
const CLEAR_ID = "cleared";

/** @param {string} name */
const keyOf = (name) => `descent-lab.${name}.v1`;

/**
 * @param {string} name
 * @param {"localStorage" | "sessionStorage"} area
 */
export function readText(name, area = "sessionStorage") {
  try {
    return window[area].getItem(keyOf(name));
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value Null removes it.
 * @param {"localStorage" | "sessionStorage"} area
 */
export function writeText(name, value, area = "sessionStorage") {
  // Not a failure: the value is the previous student's, and must not be stored.
  if (!TEACHER_STORES.includes(name) && isTabOutdated()) return true;
  return writeUnconditionally(name, value, area);
}

/**
 * @param {string} name
 * @param {string | null} value
 * @param {"localStorage" | "sessionStorage"} area
 */
function writeUnconditionally(name, value, area) {
  try {
    if (value === null) window[area].removeItem(keyOf(name));
    else window[area].setItem(keyOf(name), value);
    return true;
  } catch {
    return false;
  }
}

/**
 * The names in this tab's storage that begin with `prefix`.
 * @param {string} prefix
 */
export function namesFrom(prefix) {
  try {
    const names = Object.keys(sessionStorage).map(
      (key) => /^descent-lab\.(.*)\.v1$/.exec(key)?.[1],
    );
    return names.flatMap((name) => (name?.startsWith(prefix) ? [name] : []));
  } catch {
    return [];
  }
}

/**
 * Return a store's text, unchecked.
 * @param {string} store
 */
export const readStoreText = (store) => readText(store, STORES[store].area);

/** @param {string} store */
export const removeStore = (store) => writeText(store, null, STORES[store].area);

/**
 * @param {string | null} json
 * @returns {Record<string, any>}
 */
function parseEntries(json) {
  try {
    const entries = JSON.parse(json ?? "{}");
    return table(entries) ? entries : {};
  } catch {
    return {};
  }
}

/**
 * @param {string} store
 * @param {[string, unknown]} entry
 */
function isValidEntry(store, [name, value]) {
  const { checks } = STORES[store];
  return (Object.hasOwn(checks, name) ? checks[name] : checks.any)?.(value);
}

/**
 * Return a store's valid entries.
 * @param {string} store
 * @param {string | null} json
 * @returns {Record<string, any>}
 */
export function read(store, json = readStoreText(store)) {
  const entries = Object.entries(parseEntries(json));
  return Object.fromEntries(entries.filter((entry) => isValidEntry(store, entry)));
}

/**
 * Change some entries, and leave the rest as they are now: another tab may have written them.
 * @param {string} store
 * @param {Record<string, unknown>} changes Undefined removes an entry, as does an invalid null.
 */
export function update(store, changes) {
  const entries = Object.entries({ ...parseEntries(readStoreText(store)), ...changes }).filter(
    (entry) => entry[1] !== null || isValidEntry(store, entry),
  );
  return writeText(store, JSON.stringify(Object.fromEntries(entries)), STORES[store].area);
}

/**
 * Listen for another tab's changes to a store.
 * @param {string} store
 * @param {(changed: Record<string, unknown>) => void} listener A removed entry is null.
 * @returns A function that stops listening.
 */
export function follow(store, listener) {
  /** @param {StorageEvent} event */
  function heard({ key, oldValue, newValue }) {
    if (key !== keyOf(store)) return;
    const [before, after] = [read(store, oldValue), read(store, newValue)];
    const changedNames = Object.keys({ ...before, ...after }).filter(
      (name) => JSON.stringify(after[name]) !== JSON.stringify(before[name]),
    );
    listener(Object.fromEntries(changedNames.map((name) => [name, after[name] ?? null])));
  }
  addEventListener("storage", heard);
  return () => removeEventListener("storage", heard);
}

let tabClearId = readText(CLEAR_ID);

/** Return whether another tab has cleared the student's work since this tab last did. */
export function isTabOutdated() {
  const browserClearId = readText(CLEAR_ID, "localStorage");
  return browserClearId !== null && browserClearId !== tabClearId;
}

/** Remove everything that this tab stores, and mark the tab as up to date. */
export function clearTabStorage() {
  for (const name of namesFrom("")) writeUnconditionally(name, null, "sessionStorage");
  tabClearId = readText(CLEAR_ID, "localStorage");
  writeUnconditionally(CLEAR_ID, tabClearId, "sessionStorage");
}

/** Remove the student's stores that all tabs share. */
export function clearSharedStorage() {
  const clearId = crypto.getRandomValues(new Uint32Array(2)).join("-");
  // Written first, it stops other tabs' writes; at a full quota it fits only after the removal.
  writeUnconditionally(CLEAR_ID, clearId, "localStorage");
  for (const [name, { area }] of Object.entries(STORES)) {
    if (!TEACHER_STORES.includes(name)) writeUnconditionally(name, null, area);
  }
  writeUnconditionally(CLEAR_ID, clearId, "localStorage");
}

// A tab that was closed or unloaded during the clearing comes back with its `sessionStorage`.
if (isTabOutdated()) clearTabStorage();
