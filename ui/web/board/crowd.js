/** A room's lines or rates on the teacher's board. ui/room/projector.py sends them as they come. */

import { set, svg, write } from "../dom.js";
import { number } from "../format.js";
import { curve as curveWords, crowd as words } from "../words.js";
import { Chart, clamp, corners, FAR, polyline } from "./chart.js";
import { lossRange } from "./curve.js";
import { lineOf } from "./scaling.js";
import { unpacked, valueAt } from "./track.js";

/** @typedef {{w: number[], b: number[], loss: number[] | null, lr: number | null}} Run */
/** @typedef {{desk: string, ask: "line" | "rate", cue: string | null, step: number[], runs: Run[]}} Sent */

/** The runs stand still for a moment. Then each step that was sent has its time, within a bound. */
const SECONDS = { still: 0.8, each: 0.8, most: 6 };
/** A loss that has grown this many times leaves the chart, so that the others can be told apart. */
const TOP = 3;
/** The map grows to hold the room's lines, but by no more than this many times its own size. */
const MOST_GROWTH = 1;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** One projector shows one room. The board and this component are mounted in either order. */
const shared = {
  sent: /** @type {Sent | null} */ (null),
  /** Among the steps that were sent. */
  index: 0,
  animation: 0,
  redraw: () => {},
};

/** @param {number} end */
function play(end) {
  const [begun, length] = [performance.now(), Math.min(SECONDS.each * end, SECONDS.most)];
  const advance = () => {
    const share = ((performance.now() - begun) / 1000 - SECONDS.still) / length;
    shared.index = calm.matches || end === 0 ? end : end * clamp(share, 0, 1);
    shared.redraw();
    if (shared.index < end) shared.animation = requestAnimationFrame(advance);
  };
  cancelAnimationFrame(shared.animation);
  advance();
}

/** @param {Component<Sent>} component */
export default function receive({ data }) {
  const before = shared.sent;
  const sent = /** @type {Sent} */ (unpacked(data));
  shared.sent = sent;
  if (sent.cue !== before?.cue || !sent.cue) play(sent.step.length - 1);
  else shared.redraw();
}

/** @type {(run: Run, index: number) => Pair} */
const placeOf = ({ w, b }, index) => [valueAt(w, index), valueAt(b, index)];

/** @param {import("./store.js").Store} store */
function crowdOf(store) {
  return store.shows("crowd") && shared.sent?.desk === store.payload.desk ? shared.sent : null;
}

/**
 * One mark for each run, the best on top. It is a learner's own until descent moves it.
 * @param {SVGGElement} layer
 * @param {Sent | null} crowd
 * @param {string} classes
 * @param {(run: Run) => string | null} shape
 */
function drawEach(layer, crowd, classes, shape, ink = crowd?.cue ? "descent" : "own") {
  const runs = crowd?.runs ?? [];
  while (layer.children.length > runs.length) layer.lastChild?.remove();
  set(layer, { "data-runs": runs.length, "data-many": runs.length > 12 });
  runs.forEach((_, at) => {
    const mark = layer.children[at] ?? layer.appendChild(svg("path"));
    const best = at === runs.length - 1 && crowd?.ask === "rate";
    set(mark, {
      class: `${classes} ${ink}`,
      d: shape(runs[runs.length - 1 - at]),
      "data-best": best,
    });
  });
}

/**
 * @param {Chart} chart
 * @param {import("./store.js").Store} store
 * @param {(chart: Chart, line: Line) => string | null} across
 */
export function createCrowdLines(chart, store, across) {
  if (store.shows("crowd")) shared.redraw = () => store.redraw();
  const given = set(chart.add("g", "crowd"), { "data-faint": true });
  const layer = set(chart.add("g", "crowd"), { "data-crowd": store.shows("crowd") && "lines" });
  return {
    /** @returns {([string, string] | false)[]} */
    keys() {
      const crowd = crowdOf(store);
      if (!crowd?.runs.length) return [];
      const step = number(crowd.step[Math.floor(shared.index)] ?? 0);
      return [
        crowd.ask === "line" && ["line own", words.lines],
        !!crowd.cue && ["line descent", words.atStep({ step })],
      ];
    },
    /** @param {Frame} frame */
    draw({ picture }) {
      const crowd = crowdOf(store);
      /** @type {(index: number) => (run: Run) => string | null} */
      const lineAt = (index) => (run) => {
        if (!picture) return null;
        const [slope, intercept] = lineOf(placeOf(run, index), picture.scaling);
        return across(chart, { slope, intercept });
      };
      drawEach(
        given,
        crowd?.cue && crowd.ask === "line" ? crowd : null,
        "line thin",
        lineAt(0),
        "own",
      );
      drawEach(layer, crowd, "line thin", lineAt(shared.index));
    },
  };
}

/**
 * A range of the map, widened for the room's lines.
 * @param {import("./store.js").Store} store
 * @param {"w" | "b"} name
 * @param {Pair} range
 * @returns {Pair}
 */
export function holdingCrowd(store, name, [low, high]) {
  const span = high - low;
  const near = (crowdOf(store)?.runs ?? [])
    .map((run) => run[name][0])
    .filter((value) => value > low - MOST_GROWTH * span && value < high + MOST_GROWTH * span);
  return [
    Math.min(low, Math.min(...near) - span / 20),
    Math.max(high, Math.max(...near) + span / 20),
  ];
}

/**
 * @param {Chart} chart
 * @param {import("./store.js").Store} store
 */
export function createCrowdPaths(chart, store) {
  const [paths, starts, heads] = ["paths", "dots", "heads"].map((name) =>
    set(chart.add("g", "crowd"), { "data-crowd": store.shows("crowd") && name }),
  );
  /** @type {(run: Run) => (index: number) => Pair} */
  const along = (run) => (to) => [chart.x(valueAt(run.w, to)), chart.y(valueAt(run.b, to))];
  /** @param {Pair} place A place beyond the map is shown at its edge. */
  const dot = ([x, y]) => `${polyline([[clamp(x, 0, chart.width), clamp(y, 0, chart.height)]])}h0`;
  /** @param {Pair} place */
  const inside = ([x, y]) => x >= 0 && x <= chart.width && y >= 0 && y <= chart.height;
  return () => {
    const crowd = crowdOf(store);
    const moving = crowd?.cue ? crowd : null;
    drawEach(paths, moving, "line thin", (run) => polyline(corners(along(run), shared.index)));
    drawEach(starts, crowd, "stops", (run) => dot(along(run)(0)), "own");
    drawEach(heads, moving, "stops", (run) => {
      const place = along(run)(shared.index);
      return inside(place) ? dot(place) : null;
    });
  };
}

/**
 * The race, as each run's loss after each step.
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createCrowdCurve(store) {
  const chart = new Chart("curve", "Each rate's error curve", () => store.redraw());
  const floorLine = chart.add("path", "line exact");
  const layer = set(chart.add("g", "crowd"), { "data-crowd": "curves" });
  const names = chart.add("g", "");
  const note = chart.add("text", "note");
  return {
    element: chart.element,
    draw({ picture, state, payload }) {
      const crowd = crowdOf(store);
      if (!chart.shows(picture, true) || !picture) return;
      const [floor, start] = [picture.best.loss, picture.track.loss[0]];
      chart.legend([["line exact", curveWords.best({ loss: number(floor, 3, 6) })]]);
      const reached = (crowd?.runs ?? []).flatMap(({ loss }) => loss ?? []);
      const seen = [start, 1.5 * start, ...reached.filter((loss) => loss < TOP * start)];
      const steps = (crowd?.cue && crowd.step.at(-1)) || state.steps || 1;
      chart.layOut({
        ...{ xLabel: curveWords.counts.steps, yLabel: payload.about.labels.loss },
        ...{ x: [-0.02 * steps, 1.15 * steps], logY: true, wholeX: true, short: true },
        y: lossRange([seen], floor, start, payload.limits.logDepth),
      });
      /** @param {number} loss */
      const height = (loss) =>
        Number.isFinite(loss) ? clamp(chart.y(Math.log10(loss)), -FAR, chart.height - 2) : -FAR;
      set(floorLine, { d: `M0 ${height(floor)}H${chart.width}` });
      drawEach(layer, crowd, "line thin", ({ loss }) => {
        const [xs, ys] = [crowd?.step ?? [], (loss ?? []).map(height)];
        return polyline(corners((to) => [chart.x(valueAt(xs, to)), valueAt(ys, to)], shared.index));
      });
      /** @type {number[]} */
      const taken = [];
      const x = chart.x(valueAt(crowd?.step ?? [0], shared.index)) + 0.4 * chart.em;
      // The best first, and then each that has room.
      const named = (crowd?.runs ?? []).flatMap(({ loss, lr }) => {
        const y = height(valueAt(loss ?? [], shared.index));
        if (!(y > chart.em / 2) || taken.some((other) => Math.abs(other - y) < chart.em)) return [];
        taken.push(y);
        const place = { x, y: Math.min(y + 0.3 * chart.em, chart.height - 2) };
        return svg("text", { class: "note descent", ...place }, number(lr, 3));
      });
      names.replaceChildren(...named);
      write(note, crowd?.cue ? "" : words.waiting);
      chart.pin(note, [chart.width / 2, chart.height / 2]);
      chart.describe(words.summary({ runs: crowd?.runs.length ?? 0 }));
    },
  };
}
