/** The worker script, with a mock in place of Pyodide. */
import assert from "node:assert/strict";
import { test } from "node:test";

const encode = (text) => new TextEncoder().encode(text);
const FILES = {
  "pyodide.mjs": encode("export const loadPyodide = (options) => globalThis.loadMock(options)"),
  "pyodide.asm.mjs": encode("export default 'module factory'"),
  "pyodide.asm.wasm": encode("wasm"),
  numpy: "wheel bytes",
};

let onMessage;
globalThis.addEventListener = (_, listener) => {
  onMessage = listener;
};
await import("../../../../ui/web/python/worker.js");

function runJob(job, emit) {
  emit(`event of ${job}`);
  if (job === "fatal") throw new Error("Pyodide crashed");
}

/** Start the worker, and return its port and its calls into Pyodide. */
async function startWorker({ fresh, isNetworkOpen = false } = {}) {
  const [messages, calls] = [[], {}];
  const port = { postMessage: (message) => messages.push(message) };
  const recordCall =
    (name) =>
    (...args) =>
      Object.assign(calls, { [name]: args });
  globalThis.fetch = async () => assert.ok(isNetworkOpen);
  globalThis.loadMock = (options) => {
    calls.options = options;
    return {
      makeMemorySnapshot: () => "new snapshot",
      runPython: (code) => (code.includes("harness") ? runJob : "/site"),
      setInterruptBuffer: recordCall("setInterruptBuffer"),
      unpackArchive: recordCall("unpackArchive"),
      FS: { writeFile: recordCall("writeFile") },
    };
  };
  await onMessage({ data: { files: FILES, harness: "harness code", fresh }, ports: [port] });
  return { port, messages, calls };
}

test("worker refuses to start if it can make requests", async () => {
  const { port, messages, calls } = await startWorker({ isNetworkOpen: true });
  assert.deepEqual(
    [messages.map(({ done }) => done), calls, port.onmessage],
    [[false], {}, undefined],
  );
});

test("first worker loads its files from memory and returns a snapshot", async () => {
  const { messages, calls } = await startWorker();
  assert.deepEqual(messages, [{ done: true, fresh: "new snapshot" }]);
  assert.deepEqual([calls.options._makeSnapshot, calls.options.jsglobals], [true, {}]);
  assert.deepEqual(calls.unpackArchive, ["wheel bytes", "wheel", { extractDir: "/site" }]);
  assert.deepEqual(calls.writeFile, ["/site/harness.py", "harness code"]);
  assert.ok(calls.setInterruptBuffer[0] instanceof Int32Array);
  assert.equal(await (await fetch(`${calls.options.indexURL}pyodide.asm.wasm`)).text(), "wasm");
});

test("later worker loads the snapshot", async () => {
  const { messages, calls } = await startWorker({ fresh: "snapshot" });
  assert.deepEqual([calls.options._makeSnapshot, calls.options._loadSnapshot], [false, "snapshot"]);
  assert.deepEqual(messages, [{ done: true, fresh: undefined }]);
});

test("worker forwards a job's events, and then whether it completed", async () => {
  const { port, messages } = await startWorker();
  for (const data of ["job", "fatal"]) port.onmessage({ data });
  assert.deepEqual(messages.slice(1), [
    "event of job",
    { done: true },
    "event of fatal",
    { done: false },
  ]);
});
