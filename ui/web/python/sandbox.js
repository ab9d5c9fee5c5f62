/**
 * One Pyodide worker, fenced in. Its frame has no origin, so none of the app's storage or cookies,
 * and a policy that lets it request nothing.
 */

import { html } from "../dom.js";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:";
/** WebKit would leave a busy worker running after its frame has gone. */
const FRAME = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>
addEventListener("message", ({ data, ports }) => {
  const code = encodeURIComponent(new TextDecoder().decode(data.files.worker));
  window.worker = new Worker("data:text/javascript," + code, { type: "module" });
  worker.postMessage(data, ports);
  addEventListener("pagehide", () => worker.terminate());
}, { once: true });
</script>`;

/** Right code needs a fortieth of this. A machine that starts Python slowly gets longer. */
const LEAST_MS = 4000;
const TIMES_THE_START = 2;
const START_MS = 180_000;
const TICK_MS = 100;
/** A longer gap between ticks is a sleeping machine or a frozen tab, and is not counted. */
const LONGEST_TICK_MS = 1000;

/**
 * From the first worker, before it had run anybody's code: its memory, which lets the later ones
 * start in half the time, and how long this machine took.
 * @type {{fresh?: Uint8Array, spent: number} | null}
 */
let first = null;

export class Sandbox {
  #frame = html("iframe", { sandbox: "allow-scripts", srcdoc: FRAME, hidden: true });
  #channel = new MessageChannel();
  #limit = LEAST_MS;
  /** Ends the wait that is under way. */
  #interrupt = () => {};

  get alive() {
    return this.#frame.isConnected;
  }

  /**
   * Wait for the worker to say that it is done.
   * @param {number} limit In milliseconds.
   * @param {(event: string) => boolean} hear Whether to go on.
   * @returns {Promise<{ending: "done" | "slow" | "crashed", spent: number, fresh?: Uint8Array}>}
   */
  #wait(limit, hear) {
    return new Promise((resolve) => {
      let [spent, last] = [0, performance.now()];
      /**
       * @param {"done" | "slow" | "crashed"} ending
       * @param {Uint8Array} [fresh]
       */
      const end = (ending, fresh) => {
        clearInterval(timer);
        this.#channel.port1.onmessage = null;
        this.#interrupt = () => {};
        if (ending !== "done") this.close();
        resolve({ ending, spent, fresh });
      };
      const timer = setInterval(() => {
        spent += Math.min(performance.now() - last, LONGEST_TICK_MS);
        last = performance.now();
        if (spent > limit) end("slow");
      }, TICK_MS);
      this.#interrupt = () => end("crashed");
      this.#channel.port1.onmessage = ({ data }) => {
        if (typeof data !== "string") end(data?.done ? "done" : "crashed", data?.fresh);
        else if (!hear(data)) end("crashed");
      };
    });
  }

  /**
   * @param {import("./download.js").Files} files
   * @param {string} harness
   */
  async start(files, harness) {
    const loaded = new Promise((resolve) => this.#frame.addEventListener("load", resolve));
    document.body.append(this.#frame);
    await loaded;
    const parts = { files, harness, fresh: first?.fresh };
    this.#frame.contentWindow?.postMessage(parts, "*", [this.#channel.port2]);
    const { ending, spent, fresh } = await this.#wait(START_MS, () => true);
    if (ending !== "done") throw new Error("Python did not start");
    first ??= { fresh, spent };
    this.#limit = Math.max(LEAST_MS, TIMES_THE_START * Math.max(first.spent, spent));
  }

  /**
   * @param {string} job
   * @param {number} longest The most characters that may come back.
   * @returns One event on each line.
   */
  async run(job, longest) {
    let events = "";
    this.#channel.port1.postMessage(job);
    const { ending } = await this.#wait(this.#limit, (event) => {
      if (events.length + event.length > longest - 100) return false;
      events += `${event}\n`;
      return true;
    });
    const stopped = { stopped: ending, seconds: this.#limit / 1000 };
    return ending === "done" ? events : events + JSON.stringify(stopped);
  }

  /** The only way to stop code that is running. */
  close() {
    this.#frame.remove();
    this.#channel.port1.close();
    this.#interrupt();
  }
}
