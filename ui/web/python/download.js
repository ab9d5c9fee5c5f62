/** Fetching Pyodide's files, once for each visit. The worker itself can fetch nothing. */

/** @typedef {{base: string, wheel: string | null, bytes: number}} Runtime */
/** @typedef {Record<string, ArrayBuffer>} Files */

const LOCK = "pyodide-lock.json";
const PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];
/** This module is three folders below the app, whatever the URL prefix. */
const APP = new URL("../../../", import.meta.url);

/**
 * @param {URL} address
 * @param {(bytes: number) => void} count
 */
async function bytesOf(address, count) {
  const response = await fetch(address, { referrerPolicy: "no-referrer" });
  if (!response.ok || !response.body) throw new Error(`${response.status} ${address}`);
  const reader = response.body.getReader();
  const chunks = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    chunks.push(part.value);
    count(part.value.length);
  }
  return new Blob(chunks).arrayBuffer();
}

/**
 * @param {Runtime} runtime
 * @param {(share: number) => void} progress
 * @returns {Promise<Files>}
 */
export async function download({ base, wheel, bytes }, progress) {
  let loaded = 0;
  /** @param {number} more */
  const count = (more) => {
    loaded += more;
    progress(Math.min(loaded / bytes, 1));
  };
  /** @param {string} name */
  const get = (name) => bytesOf(new URL(name, new URL(base, APP)), count);
  const lock = await get(LOCK);
  const numpy = wheel ?? JSON.parse(new TextDecoder().decode(lock)).packages.numpy.file_name;
  const [worker, library, ...rest] = await Promise.all([
    bytesOf(new URL("./worker.js", import.meta.url), count),
    ...[numpy, ...PYODIDE].map(get),
  ]);
  const named = Object.fromEntries(PYODIDE.map((name, at) => [name, rest[at]]));
  return { ...named, [LOCK]: lock, numpy: library, worker };
}
