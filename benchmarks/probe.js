/** Runs inside the measured page. Both apps are judged alike: by what each painted frame holds. */

const probe = {
  /** When the browser took the last real input of each kind. @type {Record<string, number>} */
  when: {},
  /** When the page's scripts were told of it, and when the last frame began. */
  heard: 0,
  began: 0,

  /** Resolves once the next frame has been painted. */
  frame: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      requestAnimationFrame(() => {
        probe.began = performance.now();
        port2.postMessage(null);
      });
    }),

  /** What each of the three charts has drawn. */
  marks() {
    const ours = ["descent", "loss", "path"].map((name) => `[data-line=${name}]`);
    const stock = document.querySelectorAll(".js-plotly-plot .trace.scatter:last-child .js-line");
    const lines = stock.length ? [...stock] : ours.map((name) => document.querySelector(name));
    return lines.map((line) => line?.getAttribute("d") ?? "").filter(Boolean);
  },

  /** @param {string[]} before */
  repainted(before) {
    const now = probe.marks();
    return now.length === 3 && now.every((mark, at) => mark !== before[at]);
  },

  /** @param {() => unknown} done */
  async until(done) {
    do await probe.frame();
    while (!done());
    return performance.now();
  },

  /** @type {Promise<{ms: number, frames?: number, work?: number}> | null} */
  result: null,

  /**
   * Start timing from the next input of this kind, until the charts or Python's verdicts follow.
   * @param {[string, "charts" | "verdicts"]} arguments
   */
  watch([input, goal]) {
    const before = probe.marks();
    delete probe.when[input];
    const answered = () => document.querySelector(".board[data-settled=true]");
    let frames = 0;
    const done = () => {
      if (!probe.when[input] || probe.began < probe.heard) return false;
      frames++;
      return goal === "charts" ? probe.repainted(before) : answered();
    };
    probe.result = probe.until(done).then((end) => {
      return { ms: end - probe.when[input], frames, work: end - probe.heard };
    });
  },

  /** Start timing from the next input, to the frame that paints the last change that it leads to. */
  watchAll() {
    const shown = ".js-plotly-plot, .board, [data-testid=stHtml], [data-testid=stMarkdown]";
    let [changed, painted, first] = [false, 0, 0];
    const observer = new MutationObserver((records) => {
      const place = (/** @type {Node} */ node) =>
        node instanceof Element ? node : node.parentElement;
      changed ||= records.some(({ target }) => place(target)?.closest(shown));
    });
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    observer.observe(document.body, everything);
    for (const input of ["pointerup", "keydown", "input"]) {
      const note = (/** @type {Event} */ event) => {
        first ||= event.timeStamp;
      };
      addEventListener(input, note, { capture: true, once: true });
    }
    const busy = "[data-test-script-state=running], .board[data-settled=false]";
    const quiet = () => {
      if (changed) [changed, painted] = [false, performance.now()];
      const since = performance.now() - Math.max(first, painted);
      return first && since > 250 && !document.querySelector(busy);
    };
    probe.result = probe.until(quiet).then(() => {
      observer.disconnect();
      return { ms: Math.max(0, painted - first) };
    });
  },

  /**
   * Frames a second on which the charts showed a new fit, or, for "idle", all frames. A selector
   * names another mark to watch, and another slider to hold.
   * @param {["idle" | "point" | "slider" | "playback", number, number, number, string?, string?]} arguments
   */
  async rate([held, seconds, x, y, mark, range = '[aria-label="Learning rate"]']) {
    const slider = /** @type {HTMLInputElement} */ (document.querySelector(range));
    const marks = () => (mark ? [document.querySelector(mark)?.outerHTML] : probe.marks());
    const chart = document.querySelector(":is(.scatter, .race-map) .plot > svg");
    const rung = slider?.valueAsNumber;
    let [frames, counted] = [0, 0];
    await probe.frame();
    const start = performance.now();
    while (performance.now() - start < 1000 * seconds) {
      const before = marks();
      const swing = Math.abs((++frames % 16) - 8);
      if (held === "point") {
        const place = { clientX: x + 3 * swing, clientY: y - 12 * swing - 5 };
        chart?.dispatchEvent(new PointerEvent("pointermove", { ...place, pointerId: 1 }));
      } else if (held === "slider") {
        slider.valueAsNumber = rung - swing;
        slider.dispatchEvent(new Event("input"));
      }
      await probe.frame();
      const changed = marks().some((now, at) => now !== before[at]);
      if (held === "idle" || changed) counted++;
    }
    return (1000 * counted) / (performance.now() - start);
  },
};

for (const input of ["pointermove", "pointerup"]) {
  const note = (/** @type {Event} */ event) => {
    if (!probe.when[input]) [probe.when[input], probe.heard] = [event.timeStamp, performance.now()];
  };
  addEventListener(input, note, { capture: true });
}
Object.assign(window, { probe, usable: probe.until(() => probe.marks().length === 3) });
