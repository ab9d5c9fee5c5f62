/**
 * Inside the worker: start Pyodide from the files that are handed in, and run jobs with the harness.
 * It has no origin and no network, so it imports nothing by address.
 */

/** Pyodide wants an address to ask for its files at. Nothing is ever requested from it. */
const NOWHERE = "https://runtime.invalid/";

/**
 * @param {Record<string, ArrayBuffer>} files
 * @param {string} harness
 * @param {Uint8Array | undefined} earlier The memory of a Python that had just started.
 * @returns {Promise<{run: (job: string, emit: (event: string) => void) => void, fresh?: Uint8Array}>}
 */
async function start(files, harness, earlier) {
  // A browser that does not hold this worker to its frame's policy gets no code to run.
  const fenced = await fetch("data:,").then(
    () => false,
    () => true,
  );
  if (!fenced) throw new Error("The worker's network is open");
  const headers = { "content-type": "application/wasm" };
  globalThis.fetch = async (address) =>
    new Response(files[`${address}`.slice(NOWHERE.length)], { headers });
  /** @param {string} name */
  const moduleOf = (name) =>
    import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(files[name]))}`);
  const { loadPyodide } = await moduleOf("pyodide.mjs");
  const { default: createPyodideModule } = await moduleOf("pyodide.asm.mjs");
  const options = { indexURL: NOWHERE, createPyodideModule, jsglobals: {} };
  // Pyodide marks these two options as unstable, which its pinned version makes harmless.
  const python = await loadPyodide({ ...options, _makeSnapshot: !earlier, _loadSnapshot: earlier });
  const fresh = earlier ? undefined : python.makeMemorySnapshot();
  // WebKit ends a worker only while it runs JavaScript, which Python does to look at this buffer.
  python.setInterruptBuffer(new Int32Array(1));
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(files.numpy, "wheel", { extractDir });
  python.FS.writeFile(`${extractDir}/harness.py`, harness);
  return { run: python.runPython("import harness, numpy, numpy.random; harness.run_text"), fresh };
}

addEventListener(
  "message",
  async ({ data: { files, harness, fresh: earlier }, ports: [port] }) => {
    try {
      const { run, fresh } = await start(files, harness, earlier);
      port.onmessage = ({ data: job }) => {
        try {
          run(job, (event) => port.postMessage(event));
          port.postMessage({ done: true });
        } catch {
          port.postMessage({ done: false });
        }
      };
      port.postMessage({ done: true, fresh });
    } catch (error) {
      port.postMessage({ done: false, error: `${error}` });
    }
  },
  { once: true },
);
