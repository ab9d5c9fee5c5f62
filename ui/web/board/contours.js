/** The loss from above: contours over (w, b), with descent's path across them. */

import { set, svg, write } from "../dom.js";
import { number } from "../format.js";
import { contours as words } from "../words.js";
import { createArrows } from "./arrows.js";
import { Chart, clamp, corners, cross, polyline } from "./chart.js";
import { createCrowdPaths, holdingCrowd } from "./crowd.js";
import { makeDraggable } from "./drag.js";
import { handParameters } from "./equation.js";
import { handMoves } from "./hand.js";
import { lineOf } from "./scaling.js";
import { ARM, createStart } from "./start.js";
import { valueAt } from "./track.js";

/** By row and column: the way to a place beyond the chart. */
const ARROWS = ["↖↑↗", "← →", "↙↓↘"];
/** A chart that shows this many times the window would have bare ends with the usual rings. */
const LONG = 1.25;

/** @param {Pair[]} ranges */
const span = (...ranges) => Math.max(...ranges.map(([low, high]) => high - low));

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createContours(store) {
  const chart = new Chart("contours", "Map of the loss", () => store.redraw());
  const add = chart.add.bind(chart);
  const rings = add("g", "");
  const pinnedPath = add("path", "line pinned");
  const path = set(add("path", "line thin descent"), { "data-line": "path" });
  const stops = add("path", "stops descent");
  const drawCrowd = createCrowdPaths(chart, store);
  const marker = add("circle", "marker descent");
  const lowestMark = add("path", "cross exact");
  const start = createStart(chart, "descent");
  const drawArrows = createArrows(chart);
  const bestNote = add("text", "note exact");
  const away = chart.add("text", "note descent");
  const dot = set(chart.add("circle", "grip own filled"), {
    role: "button",
    tabindex: 0,
    "data-hand": "",
  });
  const dotNote = chart.add("text", "note own");
  /** @type {import("./drag.js").Handle[]} */
  let handles = [];
  makeDraggable(chart, store, () => handles);

  /**
   * The line that is fitted by hand, as one point.
   * @param {Frame} frame
   * @returns {import("./drag.js").Handle[]}
   */
  function drawHand(frame) {
    const [values, { picture }] = [handParameters(frame), frame];
    set(dot, { display: values ? null : "none" });
    write(dotNote, values ? words.yours : "");
    if (!values || !picture) return [];
    const cx = clamp(chart.x(values[0]), 0, chart.width);
    const cy = clamp(chart.y(values[1]), 0, chart.height);
    const label = words.hand({ w: number(values[0]), b: number(values[1]) });
    set(dot, { cx, cy, r: 0.55 * chart.em, "aria-label": label });
    chart.pin(dotNote, [cx, cy + (cy < chart.height - 2 * chart.em ? 2.5 * chart.em : 0)]);
    /** @param {Pair} to */
    const moved = (to) => ({ hand: lineOf(to, picture.scaling) });
    return handMoves(store) ? [{ element: dot, at: [cx, cy], values, moved }] : [];
  }

  return {
    element: chart.element,
    draw(frame) {
      const { picture, index, at, step, pinnedIndex, dragging, settled, state, payload } = frame;
      handles = [];
      if (!chart.shows(picture, !!picture?.contours) || !picture?.contours) return;
      const { track, pinned, best, contours } = picture;
      if (!dragging) {
        const { w: xLabel, b: yLabel } = payload.about.labels;
        const equal = payload.state.standardised;
        const x = holdingCrowd(store, "w", contours.w_range);
        const y = holdingCrowd(store, "b", contours.b_range);
        chart.layOut({ x, y, xLabel, yLabel, equal });
      }
      /** @type {(w: number, b: number) => Pair} */
      const pixel = (w, b) => [chart.x(w), chart.y(b)];
      const outlines = contours.ws.map((w, corner) => pixel(w, contours.bs[corner]));
      const each = outlines.length / contours.gaps.length;
      const long =
        span(chart.xRange, chart.yRange) > LONG * span(contours.w_range, contours.b_range);
      contours.sets[Number(long)].forEach((ring, turn) => {
        const shape = rings.children[turn] ?? rings.appendChild(svg("path", { class: "ring" }));
        set(shape, { d: `${polyline(outlines.slice(ring * each, (ring + 1) * each))}z` });
      });

      /** @type {(run: {w: number[], b: number[]}) => (index: number) => Pair} */
      const along = (run) => (to) => pixel(valueAt(run.w, to), valueAt(run.b, to));
      const end = store.shows("descent") ? index : 0;
      const route = corners(along(track), end);
      set(path, { d: polyline(route) });
      set(stops, {
        d: route
          .slice(0, 60)
          .map((stop) => `${polyline([stop])}h0`)
          .join(""),
      });
      set(pinnedPath, { d: pinned && polyline(corners(along(pinned), pinnedIndex)) });

      drawArrows(frame, store.shows("descent"));
      const { em, width, height } = chart;
      const [x, y] = along(track)(end);
      const [cx, cy] = [clamp(x, 0, width), clamp(y, 0, height)];
      set(marker, { cx, cy, r: 0.36 * em });
      // The grip follows the pointer at once, whoever works out the path.
      const handle = start.draw(state.start, settled, (to) => ({ start: to }));
      const arrow = ARROWS[1 + Math.sign(y - cy)]?.[1 + Math.sign(x - cx)] ?? "";
      const name = cx === x ? "b" : "w";
      const where = width > 15 * em ? words.awayInFull : words.away;
      const value = number(track[name][at], 2, 6);
      // A scene about a line fitted by hand has no descent to start, and may hide the minimum.
      const starts = !store.shows("crowd") && (store.shows("descent") || !frame.hand);
      write(away, !starts || (cx === x && cy === y) ? "" : where({ arrow, name, value }));
      chart.pin(away, [width / 2, handle.at[1] > height / 2 ? 0 : height]); // Clear of the start.
      const [bestX, bestY] = pixel(best.w, best.b);
      set(lowestMark, { d: cross([bestX, bestY], ARM * em) });
      write(bestNote, picture.has_slope ? words.minimum : words.minima);
      chart.pin(bestNote, [bestX, bestY]);
      drawCrowd();
      for (const mark of [marker, stops, ...start.marks]) set(mark, { display: !starts && "none" });
      for (const mark of [lowestMark, bestNote]) {
        set(mark, { display: !starts && !store.shows("exact") && "none" });
      }
      if (starts && !store.shows("fixed")) handles.push(handle);
      handles.push(...drawHand(frame));
      if (settled) {
        /** @type {(w: number, b: number) => Record<string, string>} */
        const written = (w, b) => ({ w: number(w), b: number(b) });
        const lowest = words.lowest(written(best.w, best.b));
        const now = words.now({ step, ...written(track.w[at], track.b[at]) });
        chart.describe(store.shows("descent") ? `${lowest} ${now}` : lowest);
      }
    },
  };
}
