/** Runs the server's orders one at a time, and keeps a worker for as long as its owner is the same. */

import { download } from "./download.js";
import { Sandbox } from "./sandbox.js";

/** @typedef {{stage: "download" | "start" | "run", share?: number}} Progress */

/** @type {import("./download.js").Files | null} */
let files = null;
/** @type {{sandbox: Sandbox, owner: string} | null} */
let current = null;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @param {Order} order
 * @param {(progress: Progress) => void} tell
 */
async function carryOut({ ticket, job, owner, harness, runtime, longest }, tell) {
  files ??= await download(runtime, (share) => tell({ stage: "download", share }));
  if (!current?.sandbox.alive || current.owner !== owner) {
    tell({ stage: "start" });
    current?.sandbox.close();
    current = { sandbox: new Sandbox(), owner };
    await current.sandbox.start(files, harness).catch((error) => {
      files = null;
      throw error;
    });
  }
  tell({ stage: "run" });
  const events = await current.sandbox.run(job, longest);
  return { ticket, events: btoa(events.replace(/[^\n -~]/g, "?")) };
}

/**
 * @param {Order} order
 * @param {(progress: Progress) => void} tell
 * @param {() => boolean} wanted Asked when its turn comes.
 * @returns The report; or null if it was no longer wanted. It is refused if Python cannot be had.
 */
export function run(order, tell = () => {}, wanted = () => true) {
  const report = queue.then(() => (wanted() ? carryOut(order, tell) : null));
  queue = report.catch(() => {});
  return report;
}
