/** Writes the entries that ui/shell/stored_entries.py has changed, and tells it of those that it has not. */

import { mounted } from "./dom.js";
import { follow, read, update } from "./storage.js";

/**
 * @typedef {object} Data
 * @property {string} store
 * @property {string} visit
 * @property {boolean} heard
 * @property {Record<string, unknown>} changed
 * @property {number} revision Counts the changes up to those in `changed`.
 * @property {boolean} writeFailed What the server was last told.
 * @property {number} maxLength
 */

/** Another tab's changes are sent together, because a message replaces one just before it. */
const GATHER_MS = 100;
/** The server repeats its changes until they are acknowledged, which costs a rerun. In characters. */
const ACKNOWLEDGE_LENGTH = 100_000;

/**
 * @typedef {object} WriteQueue
 * @property {string} visit
 * @property {Map<string, string>} seen As JSON. A repeated change must not undo another tab's.
 * @property {Record<string, unknown>} pending Changes not written yet, which each update retries.
 */

/** @type {Map<string, WriteQueue>} */
const writeQueues = new Map();

/**
 * @param {Data} data
 * @returns {WriteQueue}
 */
function getWriteQueue({ store, visit }) {
  const existing = writeQueues.get(store);
  const queue = existing?.visit === visit ? existing : { visit, seen: new Map(), pending: {} };
  writeQueues.set(store, queue);
  return queue;
}

/** @param {Data} data */
const hasPendingWrites = (data) => Object.keys(getWriteQueue(data).pending).length > 0;

/**
 * Write the new and pending changes in one step, and return the length of all of `data.changed`.
 * @param {Data} data
 */
function writeChanges(data) {
  const queue = getWriteQueue(data);
  const previous = queue.seen;
  queue.seen = new Map();
  for (const [name, value] of Object.entries(data.changed)) {
    queue.seen.set(name, JSON.stringify(value));
    if (queue.seen.get(name) !== previous.get(name)) queue.pending[name] = value;
  }
  if (hasPendingWrites(data) && update(data.store, queue.pending)) queue.pending = {};
  return [...queue.seen.values()].reduce((length, json) => length + json.length, 0);
}

/** @param {Component<Data>} first */
function build(first) {
  let component = first;
  /** @type {Record<string, unknown>} */
  let news = {};
  let timer = 0;

  /** Entries travel as text, so that the server can check their size before it parses them. */
  function sendStatus() {
    const { data } = component;
    // One character past the limit is enough for the server to refuse it.
    const serialize = (/** @type {object} */ entries) =>
      JSON.stringify(entries).slice(0, data.maxLength + 1);
    component.setTriggerValue("message", {
      stored: data.heard ? null : serialize(read(data.store)),
      news: Object.keys(news).length > 0 ? serialize(news) : null,
      writeFailed: hasPendingWrites(data),
      writtenRevision: hasPendingWrites(data) ? null : data.revision,
    });
    clearTimeout(timer);
    [news, timer] = [{}, 0];
  }

  function scheduleStatus() {
    timer ||= window.setTimeout(sendStatus, GATHER_MS);
  }

  const stop = follow(first.data.store, (changed) => {
    if (!first.parentElement.isConnected) return stop();
    Object.assign(news, changed);
    for (const name of Object.keys(changed)) delete getWriteQueue(component.data).pending[name];
    scheduleStatus();
  });

  /** @param {Component<Data>} next */
  return (next) => {
    component = next;
    const changedLength = writeChanges(next.data);
    const writeFailed = hasPendingWrites(next.data);
    const shouldAcknowledge = !writeFailed && changedLength > ACKNOWLEDGE_LENGTH;
    if (!next.data.heard) sendStatus();
    else if (shouldAcknowledge || writeFailed !== next.data.writeFailed) scheduleStatus();
  };
}

export default mounted(build);
