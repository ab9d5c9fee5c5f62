/** Where every learning rate ends. A click picks one. */

import { set, write } from "../dom.js";
import { number } from "../format.js";
import { board, rates as words } from "../words.js";
import { Chart, clamp, FAR, polyline } from "./chart.js";

/** The chart stops this many powers of ten above the starting loss. */
const HEADROOM = 1;

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createRates(store) {
  const chart = new Chart("rates", "Loss against rate", () => store.redraw());
  const beyond = chart.add("rect", "beyond");
  const startLine = chart.add("path", "line thin pinned");
  const curve = set(chart.add("path", "line descent"), { "data-line": "endings" });
  const floorLine = chart.add("path", "line thin exact");
  const marker = chart.add("circle", "marker descent");
  const [limitNote, note] = [chart.add("text", "note bad"), chart.add("text", "note descent")];
  const { canvas } = chart;

  /** @param {MouseEvent} event */
  function rateAt(event) {
    const [power] = chart.valuesAt(chart.locate(event)[0], 0);
    return { lr: clamp(Number((10 ** power).toPrecision(2)), ...store.payload.limits.lr) };
  }
  // A mouse can also drag along it. A finger that drags is scrolling.
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "mouse" || event.button !== 0 || !store.frame().views.rates) return;
    canvas.setPointerCapture(event.pointerId);
    store.hold(rateAt(event), true);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && canvas.hasPointerCapture(event.pointerId)) {
      store.hold(rateAt(event), true);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (event.pointerType === "mouse") store.release();
    else if (store.frame().views.rates) store.commit(rateAt(event));
  });

  return {
    element: chart.element,
    draw({ picture, views: { rates }, state, dragging, settled, payload }) {
      chart.legend([
        rates && [
          "line descent",
          (rates.steps === 1 ? words.afterOne : words.after)({ steps: number(rates.steps) }),
        ],
        ["line thin pinned", "Start"],
        ["line thin exact", "Best"],
      ]);
      if (!chart.shows(picture, !!rates) || !picture || !rates) return;
      const { track, best, limit } = picture;
      const powers = rates.rates.map(Math.log10);
      const start = Math.log10(track.loss[0] || 1);
      const lowest = Math.max(Math.log10(best.loss), start - payload.limits.logDepth);
      if (!dragging) {
        chart.layOut({
          x: [powers[0], powers[powers.length - 1]],
          y: [lowest - 0.07 * (start + HEADROOM - lowest), start + HEADROOM],
          ...{ xLabel: words.axis, yLabel: payload.about.labels.loss, logX: true, logY: true },
        });
      }
      const { em, width, height } = chart;
      /** @param {number} loss */
      const up = (loss) =>
        Number.isFinite(loss) ? Math.max(chart.y(Math.max(Math.log10(loss), lowest)), -FAR) : -FAR;
      set(curve, {
        d: polyline(powers.map((power, at) => [chart.x(power), up(rates.losses[at])])),
      });
      set(startLine, { d: `M0 ${up(track.loss[0])}H${width}` });
      set(floorLine, { d: `M0 ${up(best.loss)}H${width}` });
      const edge = limit === null ? width : clamp(chart.x(Math.log10(limit)), 0, width);
      set(beyond, { x: edge, y: -em, width: width - edge + em, height: height + 2 * em });
      write(limitNote, limit === null ? "" : board.limit({ limit: number(limit, 3) }));
      set(limitNote, { x: edge - 0.5 * em, y: em, "text-anchor": "end" });

      const last = track.step.length - 1;
      const overflowed = track.step[last] < rates.steps;
      const at = track.step.findLastIndex((step) => step <= rates.steps);
      const cx = clamp(chart.x(Math.log10(state.lr)), 0, width);
      const cy = overflowed ? 0 : Math.max(0, up(track.loss[at]));
      set(marker, { cx, cy, r: 0.45 * em });
      write(note, (cy > 0 ? words.now : words.above)({ rate: number(state.lr) }));
      chart.pin(note, [cx, cy > 0 ? cy : 1.2 * em]);
      if (settled) chart.describe(words.summary({ steps: number(rates.steps) }));
    },
  };
}
