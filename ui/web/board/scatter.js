/** The points in their own units, with the lines fitted to them. */

import { html, set, write, writeClauses } from "../dom.js";
import { number, quantity } from "../format.js";
import { scatter as words } from "../words.js";
import { Chart, clamp, FAR } from "./chart.js";
import { createCrowdLines } from "./crowd.js";
import { createEditableDots, hintFor } from "./dots.js";
import { createEquation } from "./equation.js";
import { createHand, createHandSliders, getHandleXs, handMarks, handMoves } from "./hand.js";
import { createPredict } from "./predict.js";
import { stopsOf } from "./slider.js";
import { valueAt } from "./track.js";

/** So many of descent's earlier lines stay, each fainter than the next. */
const TRAIL = 14;

/**
 * The range of the data as loaded and as edited, with room to drag into.
 * @param {Pair} loaded
 * @param {number[]} values
 * @returns {Pair}
 */
function extent(loaded, values) {
  const [low, high] = [Math.min(loaded[0], ...values), Math.max(loaded[1], ...values)];
  const margin = 0.08 * (high - low) || 0.5 * Math.abs(high) || 1;
  // Zero is worth showing when it is near: descent starts from the line y = 0.
  return [low > 0 && low < 0.4 * high ? -margin / 3 : low - margin, high + margin];
}

/**
 * A line as a path across the chart. Null if it misses the chart altogether.
 * @param {Chart} chart
 * @param {Line | null | undefined} line
 */
function across(chart, line) {
  if (!line) return null;
  const [left, right] = chart.xRange.map((x) => chart.y(line.slope * x + line.intercept));
  if (!(Math.max(left, right) >= 0 && Math.min(left, right) <= chart.height)) return null;
  // An exploded line stands upright where it crosses zero, and would look like an axis.
  if (Math.abs(right - left) > chart.height * chart.width) return null;
  /** @param {number} y */
  const end = (y, x = 0) => {
    const near = clamp(y, -chart.height, 2 * chart.height);
    return `${near === y ? x : (chart.width * (near - left)) / (right - left) || 0} ${near}`;
  };
  return `M${end(left)}L${end(right, chart.width)}`;
}

/**
 * @param {{slope: number[], intercept: number[]}} run
 * @param {number} index
 * @returns {Line}
 */
const lineAt = (run, index) => ({
  slope: valueAt(run.slope, index),
  intercept: valueAt(run.intercept, index),
});

/**
 * Where descent's line has been: the latest places that are far enough apart to be seen.
 * @param {Chart} chart
 * @param {Track} track
 * @param {number} index
 */
function earlier(chart, track, index) {
  /** @type {Line[]} */
  const kept = [];
  let last = [Infinity, Infinity];
  for (let at = 0; at < index; at++) {
    const ends = chart.xRange.map((x) => chart.y(track.slope[at] * x + track.intercept[at]));
    if (Math.max(...ends) < 0 || Math.min(...ends) > chart.height) continue;
    if (Math.abs(ends[0] - last[0]) + Math.abs(ends[1] - last[1]) < chart.em) continue;
    last = ends;
    kept.push(lineAt(track, at));
  }
  return kept.slice(-TRAIL);
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel & {points: Pointwork, strips: HTMLElement}}
 */
export function createScatter(store) {
  const chart = new Chart("scatter", "", () => store.redraw());
  const trail = Array.from({ length: TRAIL }, () => chart.add("path", "line thin descent earlier"));
  const trailed = store.shows("descent") && (store.shows("playback") || store.shows("curve"));
  const residuals = chart.add("path", "residuals");
  const marks = {
    // A band, so that descent's line can lie inside it and both still be seen.
    exact: chart.add("path", "band exact"),
    squared: chart.add("path", "line thin exact"),
    pinned: chart.add("path", "line pinned"),
    descent: chart.add("path", "line descent"),
    own: chart.add("path", "line own"),
    ownExact: chart.add("path", "line own dotted"),
  };
  const crowd = createCrowdLines(chart, store, across);
  const hand = createHand(chart, store);
  const predict = createPredict(chart, store);
  const dots = createEditableDots(chart, store, [hand, predict]);
  const away = chart.add("text", "note descent");
  const hint = html("p", { class: "hint" });
  const shortage = html("p", { class: "banner", role: "status" });
  const equation = store.shows("equation") && createEquation(store);
  const sliders = createHandSliders(store);
  chart.title.after(hint);
  if (equation) chart.element.firstElementChild?.after(equation.element);
  chart.body.append(shortage);

  /**
   * The points' ranges and, for a prediction, as far along the best line as its slider goes.
   * A handle cannot leave the chart, so the y range also holds the best line at each handle's x.
   * @param {Frame} frame
   */
  function ranges({ predict: x, hand: manualLine, state, picture, payload: { about, report } }) {
    const [xs, ys] = [state.points.map(({ x }) => x), state.points.map(({ y }) => y)];
    if (x !== null && report && picture) {
      const stops = stopsOf(report.rulers.x);
      const ends = [stops[0], stops[stops.length - 1], x];
      xs.push(...ends);
      ys.push(...ends.map((end) => picture.best.slope * end + picture.best.intercept));
    }
    const xRange = extent(about.x.range, xs);
    if (manualLine && picture && handMoves(store)) {
      const { slope, intercept } = picture.best;
      ys.push(...getHandleXs(xRange).map((handleX) => slope * handleX + intercept));
    }
    return { x: xRange, y: extent(about.y.range, ys) };
  }

  /**
   * Say where descent's line is, when the chart cannot show it.
   * @param {Frame} frame
   * @param {Line | null} line
   */
  function drawAway({ picture, payload: { about } }, line) {
    if (!picture || !line) return write(away, "");
    const y = line.slope * picture.mean_x + line.intercept;
    const inside = y >= chart.yRange[0] && y <= chart.yRange[1];
    const where = chart.width > 34 * chart.em ? words.awayInFull : words.away;
    const arrow = y > chart.yRange[1] ? "↑" : "↓";
    write(away, inside ? "" : where({ arrow, y: quantity(y, about.y.unit, 3), noun: about.noun }));
    // In the bottom corner that the points leave empty.
    chart.pin(away, [picture.best.slope < 0 ? 0 : chart.width, chart.height]);
  }

  return {
    element: chart.element,
    tools: chart.tools,
    strips: html("div", { class: "strips" }, sliders.element, predict.element),
    points: dots.pointwork,
    draw(frame) {
      const { picture, overlay, state, payload } = frame;
      const { about } = payload;
      write(chart.title, about.summary);
      write(shortage, frame.dragging ? "" : (payload.shortage ?? ""));
      writeClauses(hint, hintFor(chart, store));
      if (equation) equation.draw(frame);
      sliders.draw(frame);

      const byHand = frame.hand && { slope: frame.hand[0], intercept: frame.hand[1] };
      // Until descent is revealed, an equation is that of its start.
      const waiting = !store.shows("descent") && !!equation && !byHand;
      const lines = {
        pinned: picture?.pinned && lineAt(picture.pinned, frame.pinnedIndex),
        exact: picture && store.shows("exact") ? picture.best : null,
        squared: store.shows("exact") ? picture?.squared : null,
        descent:
          picture && (waiting || store.shows("descent"))
            ? lineAt(picture.track, waiting ? 0 : frame.index)
            : null,
        own: overlay ? overlay.descent : byHand,
        ownExact: overlay?.closed_form,
      };
      /** @type {(line: string, loss?: number | null) => string} */
      const scored = (line, loss) =>
        byHand && handMarks(store) === "squares" && typeof loss === "number"
          ? words.scored({ line, loss: number(loss, 3, 6) })
          : line;
      const mine = handMoves(store) || store.shows("slope") ? "Your line" : "The line";
      set(chart.element, {
        "data-crowded":
          !!(lines.own || lines.pinned || (lines.squared && picture?.forces?.lit)) && !!lines.exact,
      });
      chart.legend([
        ...crowd.keys(),
        lines.own && ["line own", overlay ? "Your descend" : scored(mine, picture?.hand_loss)],
        lines.ownExact && ["line own dotted", "Your closed_form"],
        lines.descent && [
          "line descent",
          scored(waiting ? "Start" : "Descent", picture?.track.loss[frame.at]),
        ],
        lines.exact && ["band exact", scored(about.bestName, lines.exact.loss)],
        lines.squared && ["line thin exact", words.squared],
        picture?.forces?.lit && frame.leaving !== null
          ? ["lit", state.rest ? words.batchInSample : words.batch]
          : null,
        state.pinned && ["line pinned", state.pinned.label],
      ]);
      if (!chart.visible) return;
      if (!frame.dragging) {
        chart.layOut({
          ...ranges(frame),
          years: [about.x.years, about.y.years],
          dateTicks: about.dateTicks,
          xLabel: about.x.label,
          yLabel: about.y.label,
        });
      }
      for (const name of /** @type {(keyof typeof marks)[]} */ (Object.keys(marks))) {
        set(marks[name], { d: across(chart, lines[name]), "data-line": name });
      }
      const before =
        picture && trailed && !byHand ? earlier(chart, picture.track, frame.index) : [];
      trail.forEach((mark, age) => {
        set(mark, {
          d: across(chart, before.at(-1 - age)),
          opacity: (0.42 * 0.87 ** age).toFixed(2),
        });
      });
      const from = state.residuals && !byHand && (lines.descent ?? lines.exact);
      /** @type {(line: Line) => (point: Point) => string} */
      const residual = (line) => (point) => {
        const to = clamp(chart.y(line.slope * point.x + line.intercept) || 0, -FAR, FAR);
        return `M${chart.x(point.x)} ${chart.y(point.y)}V${to}`;
      };
      set(residuals, { d: from ? state.points.map(residual(from)).join("") : null });
      drawAway(frame, lines.descent ?? overlay?.descent ?? null);
      crowd.draw(frame);
      hand.draw(frame);
      const names = { exact: about.bestName, descent: "Descent", own: mine };
      predict.draw(
        frame,
        /** @type {const} */ (["exact", "descent", "own"]).flatMap((ink) => {
          const line = lines[ink];
          return line ? [{ ink, name: names[ink], line }] : [];
        }),
      );
      dots.draw(frame);
      if (frame.settled) {
        const slopes = /** @type {const} */ (["exact", "descent"]).flatMap((name) => {
          const line = lines[name];
          return line ? words.slope[name]({ slope: quantity(line.slope, about.slopeUnit) }) : [];
        });
        const summary = words.summary({
          y: about.y.label,
          x: about.x.label,
          points: about.summary,
        });
        chart.describe([summary, ...slopes].join(" "));
      }
    },
  };
}
