/** A race of methods: their paths on one map, and their losses on one curve. */

import { html, set, svg, write, writeClauses } from "../dom.js";
import { curve, race as words } from "../words.js";
import { Chart, clamp, corners, cross, FAR, polyline } from "./chart.js";
import { counted, stairs } from "./curve.js";
import { makeDraggable } from "./drag.js";
import { ARM, createStart } from "./start.js";
import { indexOf, valueAt } from "./track.js";

/** The curve stops this many powers of ten above the start. */
const HEADROOM = 1.5;
/** A start this many pixels from w = 0 on an invented ground is put on it: the saddle's ridge. */
const SNAP = 3;
/** There, the map shows at most about this many times as much of w as of b. */
const WIDEST = 1.8;

/**
 * A numbered disc. With its line's dashes, that tells a method apart without colour.
 * @param {number} lane
 */
export const badge = (lane) =>
  svg(
    "g",
    { class: `badge lane-${lane}` },
    svg("circle", { r: "0.62em" }),
    svg("text", { y: "0.34em", "text-anchor": "middle" }, `${lane + 1}`),
  );

/**
 * Each method's line, head and number.
 * @param {Chart} chart
 * @param {number} most
 */
function createLanes(chart, most) {
  const lanes = Array.from({ length: most }, (_, lane) => ({
    line: set(chart.add("path", `line lane-${lane}`), { "data-lane": lane }),
    leader: chart.add("path", `leader lane-${lane}`),
    head: chart.add("circle", `marker lane-${lane}`),
  }));
  const badges = lanes.map((_, lane) => chart.marks.appendChild(badge(lane)));
  /** @param {Pair[][]} routes */
  return (routes) => {
    const { em, width, height } = chart;
    /** @type {Pair[]} */
    const placed = [];
    lanes.forEach(({ line, leader, head }, lane) => {
      const route = routes[lane];
      for (const mark of [line, leader, head, badges[lane]])
        set(mark, { display: !route && "none" });
      if (!route) return;
      const [x, y] = route[route.length - 1];
      const [cx, cy] = [clamp(x, 0, width), clamp(y, 0, height)];
      set(line, { d: polyline(route) });
      set(head, { cx, cy, r: 0.28 * em });
      // Around its head, at the first place that no other number has taken.
      const places = Array.from({ length: 4 * most }, (_, turn) => {
        const [angle, far] = [
          (2 * Math.PI * (lane + turn)) / most - 1.2,
          1.5 + 1.2 * Math.floor(turn / most),
        ];
        return /** @type {Pair} */ ([
          clamp(cx + far * em * Math.cos(angle), 0.7 * em, width - 0.7 * em),
          clamp(cy + far * em * Math.sin(angle), 0.7 * em, height - 0.7 * em),
        ]);
      });
      const free = places.find(([a, b]) =>
        placed.every(([c, d]) => Math.hypot(a - c, b - d) > 1.25 * em),
      );
      placed.push(free ?? places[0]);
      set(leader, { d: `M${cx} ${cy}L${placed.at(-1)}` });
      set(badges[lane], { transform: `translate(${placed.at(-1)})` });
    });
  };
}

/**
 * How far along its own steps a method is drawn: it may have overflowed early.
 * @param {import("./store.js").Store} store
 * @param {Runner} runner
 * @param {number} index
 */
const reached = (store, runner, index) =>
  store.shows("descent") ? Math.min(index, runner.w.length - 1) : 0;

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createRaceMap(store) {
  const chart = new Chart("race-map", "", () => store.redraw());
  const hint = html("p", { class: "hint" });
  writeClauses(hint, words.dragHint);
  chart.title.after(hint);
  const ground = chart.add("g", "");
  const drawLanes = createLanes(chart, store.payload.limits.racers);
  const start = createStart(chart, "pinned", [-1.8, 1.2]); // Clear of the numbers that begin there.
  /** @type {import("./drag.js").Handle[]} */
  let handles = [];
  makeDraggable(chart, store, () => handles);
  let drawn = { map: /** @type {RaceMap | null} */ (null), size: "" };

  /** @param {RaceMap} map */
  function drawGround({ rings, unit, lowest }) {
    /** @param {number[]} flat */
    const outline = (flat) =>
      `${polyline(flat.flatMap((w, at) => (at % 2 ? [] : [[chart.x(unit * w), chart.y(unit * flat[at + 1])]])))}z`;
    const arm = ARM * chart.em;
    ground.replaceChildren(
      ...rings.map((level) =>
        svg("path", { class: "ring", "fill-rule": "evenodd", d: level.map(outline).join("") }),
      ),
      ...lowest.map(([w, b]) =>
        svg("path", { class: "cross exact", d: cross([chart.x(w), chart.y(b)], arm) }),
      ),
    );
  }

  return {
    element: chart.element,
    tools: chart.tools,
    draw({ views: { heat }, state, index, dragging, settled, payload }) {
      const [map, race] = [store.raceMap, payload.state.race];
      handles = [];
      write(chart.title, words.map[/** @type {keyof typeof words.map} */ (race?.ground ?? "data")]);
      if (!chart.shows(heat ?? null, true) || !heat || !map || !race) return;
      const { w_range, b_range: y, labels } = map;
      // To scale, an invented ground would be lost in a very wide chart.
      const wide = race.ground !== "data" && chart.shape > 1.3 * WIDEST;
      const x = /** @type {Pair} */ (w_range.map((end) => (wide ? WIDEST * end : end)));
      const equal = map.equal && !wide;
      if (!dragging) chart.layOut({ x, y, xLabel: labels.w, yLabel: labels.b, equal });
      const size = `${[chart.width, chart.height, chart.xRange, chart.yRange]}`;
      if (drawn.map !== map || drawn.size !== size) drawGround(map);
      drawn = { map, size };
      drawLanes(
        heat.runners.map((runner) =>
          corners(
            (to) => [chart.x(valueAt(runner.w, to)), chart.y(valueAt(runner.b, to))],
            reached(store, runner, index),
          ),
        ),
      );
      const onData = race.ground === "data";
      /** @type {(to: Pair) => Edit} */
      const moved = ([w, b]) =>
        onData
          ? { start: [w, b] }
          : { race: { start: [Math.abs(chart.x(w) - chart.x(0)) < SNAP ? 0 : w, b] } };
      handles = [start.draw(onData ? state.start : (state.race ?? race).start, settled, moved)];
      if (settled) chart.describe(words.summary({ count: heat.runners.length }));
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createRaceCurve(store) {
  const chart = new Chart("curve race-curve", "Error curves", () => store.redraw());
  const [finish, finishNote] = [chart.add("path", "guide"), chart.add("text", "note")];
  const drawLanes = createLanes(chart, store.payload.limits.racers);
  return {
    element: chart.element,
    tools: chart.tools,
    draw({ views: { heat }, state, index, dragging, settled, payload: { about, limits } }) {
      const map = store.raceMap;
      if (!chart.shows(heat ?? null, true) || !heat || !map) return;
      const { runners, step } = heat;
      const count = runners[0].read ? state.count : "steps";
      const xs = runners.map(({ read }) => counted({ step, read }, count, about.size));
      const powers = runners.map(({ above }) => above.map((loss) => Math.log10(Math.max(loss, 0))));
      // Until the race is revealed, the axis must not give it away.
      const known = store.shows("descent") ? powers.flat() : [-Infinity, powers[0][0]];
      const most = Math.max(...known);
      const start = Number.isFinite(powers[0][0]) ? powers[0][0] : Math.max(most, 0);
      const high = clamp(most, start, start + HEADROOM);
      const low = clamp(Math.min(...known), start - limits.logDepth, start - 1);
      // Counting points, a batch's whole run can be a sliver of another's. Then equal work is shown.
      const ends = xs.map((all) => all.at(-1) ?? 0);
      const arrivals = runners.map(({ arrival }, lane) =>
        valueAt(xs[lane], indexOf(heat, arrival ?? 0)),
      );
      const enough = Math.max(
        Math.min(...ends.filter((_, lane) => runners[lane].w.length === step.length)),
        1.5 * Math.max(...arrivals),
      );
      const end = Math.min(Math.max(...ends), enough) || 1;
      if (!dragging) {
        chart.layOut({
          x: [-0.02 * end, 1.03 * end],
          y: [low - 0.05 * (high - low), high + 0.05 * (high - low)],
          ...{ xLabel: curve.counts[count], yLabel: map.labels.loss },
          ...{ logY: true, wholeX: count !== "epochs", short: true },
        });
      }
      const level = heat.finish ? chart.y(Math.log10(heat.finish)) : 0;
      const marked = level > 0 && level < chart.height;
      set(finish, { d: marked && `M0 ${level}H${chart.width}` });
      write(
        set(finishNote, { x: 0.3 * chart.em, y: level - 0.3 * chart.em }),
        marked ? words.finishLine : "",
      );
      drawLanes(
        runners.map((runner, lane) => {
          const heights = powers[lane].map((power) =>
            clamp(chart.y(Math.max(power, low)), -FAR, FAR),
          );
          const route = corners(
            (to) => [
              chart.x(valueAt(xs[lane], to)),
              valueAt(heights, count === "steps" ? to : Math.floor(to)),
            ],
            Math.min(reached(store, runner, index), indexOf({ step: xs[lane] }, end)),
          );
          return stairs(route, count);
        }),
      );
      if (settled) chart.describe(words.summary({ count: runners.length }));
    },
  };
}
