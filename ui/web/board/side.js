/** The bowl from the side: for the run, for a race of rates, and along w for a line held by hand. */

import { html, set, write } from "../dom.js";
import { number } from "../format.js";
import { side as words } from "../words.js";
import { Chart, clamp } from "./chart.js";
import { makeDraggable } from "./drag.js";
import { handParameters } from "./equation.js";
import { createHops, heightAt, outline, slopeAt, tangentAt } from "./hops.js";
import { lineOf } from "./scaling.js";

/**
 * @param {Cut | undefined} cut
 * @returns {cut is Cut}
 */
const drawable = (cut) => !!cut?.losses.every(Number.isFinite);

/**
 * Until descent is revealed, only its start: a wider window would give away that it explodes.
 * @param {import("./store.js").Store} store
 * @param {{w: number[], b: number[], loss: number[]}} run
 */
const seen = (store, run) => (store.shows("descent") ? run : { ...run, w: run.w.slice(0, 1) });

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createSide(store) {
  const chart = new Chart("side-view", "The bowl from the side", () => store.redraw());
  const drawHops = createHops(chart);
  const note = chart.add("text", "note");
  return {
    element: chart.element,
    draw({ picture, views: { side, crawls }, index, step, dragging, settled, payload: { about } }) {
      chart.legend([
        store.shows("descent") && ["line descent", "Steps"],
        ["line thin tangent", "Tangent"],
        ["line thin exact", "Lowest loss"],
      ]);
      if (!chart.shows(picture, drawable(side)) || !picture || !drawable(side)) return;
      const axes = dragging ? null : { xLabel: words.across, yLabel: about.labels.loss };
      drawHops(side, seen(store, picture.track), index, picture.best.loss, axes);
      write(note, crawls && store.shows("descent") && store.edits.length === 0 ? words.crawls : "");
      chart.pin(note, [chart.width / 2, 0]);
      if (settled) chart.describe(words.summary({ step }));
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createRace(store) {
  const element = html("div", { class: "race" });
  /** @type {{chart: Chart, drawHops: ReturnType<typeof createHops>, result: HTMLElement}[]} */
  const lanes = [];
  return {
    element,
    draw({ picture, views: { side, race = [] }, position }) {
      const running = store.shows("descent");
      race.forEach((run, at) => {
        if (!lanes[at]) {
          const chart = new Chart("lane", "", () => store.redraw());
          const result = html("p", { class: "result" }, html("b"), html("span"));
          chart.element.append(result);
          element.append(chart.element);
          lanes[at] = { chart, drawHops: createHops(chart), result };
        }
        const { chart, drawHops, result } = lanes[at];
        const index = running ? Math.min(position, run.loss.length - 1) : 0;
        const title = words.lane({ rate: number(run.lr, 3) });
        const loss = words.loss({ loss: number(run.loss[Math.floor(index)], 3, 6) });
        write(chart.title, title);
        write(result.children[0], running ? run.name : "?");
        write(result.children[1], loss);
        chart.describe(`${title}: ${loss}`);
        if (!chart.shows(picture, drawable(side)) || !picture || !drawable(side)) return;
        drawHops(side, seen(store, run), index, picture.best.loss, { bare: true });
      });
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createSlope(store) {
  const chart = new Chart("slope-view", "The loss as w changes", () => store.redraw());
  const bowl = chart.add("path", "bowl");
  const tangent = chart.add("path", "line tangent");
  const dot = set(chart.add("circle", "grip own filled"), { role: "button", tabindex: 0 });
  const note = set(chart.add("text", "note large"), { "data-readout": "tangent" });
  /** @type {import("./drag.js").Handle[]} */
  let handles = [];
  makeDraggable(chart, store, () => handles);
  return {
    element: chart.element,
    draw(frame) {
      const { picture, views, payload } = frame;
      const cut = views.slope;
      chart.legend([["line tangent", "Tangent"]]);
      if (!chart.shows(picture, drawable(cut)) || !picture || !drawable(cut)) return;
      const [w, b] = handParameters(frame) ?? frame.state.start;
      const { w: xLabel, loss: yLabel } = payload.about.labels;
      const top = Math.max(...cut.losses);
      chart.layOut({ x: cut.ends, y: [-0.06 * top, top], xLabel, yLabel, short: true });
      // The outermost samples have a neighbour on one side only, which gives no true slope.
      const inset = (cut.ends[1] - cut.ends[0]) / (cut.losses.length - 1);
      /** @param {number} value */
      const onCut = (value) => clamp(value, cut.ends[0] + inset, cut.ends[1] - inset);
      const place = onCut(w);
      const [loss, slope] = [heightAt(cut, place), slopeAt(cut, place)];
      const at = /** @type {Pair} */ ([chart.x(place), chart.y(loss)]);
      set(bowl, { d: outline(chart, cut) });
      set(tangent, { d: tangentAt(chart, cut, place, loss) });
      const level = Math.abs(slope * inset) < 1e-9 * top;
      const said = words.slope({ slope: number(level ? 0 : slope, 3, 6) });
      write(set(note, { "data-value": slope }), said);
      chart.pin(note, [at[0] + (slope < 0 ? 4 : -4) * chart.em, at[1]]);
      const label = words.dot({ w: number(place), slope: said });
      set(dot, { cx: at[0], cy: at[1], r: 0.6 * chart.em, "aria-label": label });
      chart.describe(label);
      /** @param {Pair} to */
      const moved = ([to]) => ({ hand: lineOf([onCut(to), b], picture.scaling) });
      handles = [{ element: dot, at, values: [place, loss], moved }];
    },
  };
}
