/** A cut through the bowl, with a run's steps hopping along it. */

import { set, svg, write } from "../dom.js";
import { side as words } from "../words.js";
import { clamp, FAR, polyline } from "./chart.js";
import { valueAt } from "./track.js";

/** So many hops are drawn, and so many of those numbered. */
const [DRAWN, NUMBERED] = [40, 9];
/** The window is this much wider than the furthest hop, and no wider than the cut. */
const MARGIN = 1.22;

/**
 * The cut's height at a place on it.
 * @param {Cut} cut
 * @param {number} place
 */
export const heightAt = ({ ends: [low, high], losses }, place) =>
  valueAt(losses, clamp((place - low) / (high - low), 0, 1) * (losses.length - 1));

/**
 * The slope of the curve as it is drawn.
 * @param {Cut} cut
 * @param {number} place
 */
export function slopeAt(cut, place) {
  const [low, high] = cut.ends;
  const apart = (high - low) / (cut.losses.length - 1);
  const [left, right] = [Math.max(low, place - apart), Math.min(high, place + apart)];
  return (heightAt(cut, right) - heightAt(cut, left)) / (right - left);
}

/**
 * The cut in pixels, closed outside the chart so that all above it can be filled.
 * @param {import("./chart.js").Chart} chart
 * @param {Cut} cut
 */
export function outline(chart, { ends: [low, high], losses }, lift = 0) {
  const curve = polyline(
    losses.map((loss, at) => [
      chart.x(low + ((high - low) * at) / (losses.length - 1)),
      clamp(chart.y(loss + lift), -FAR, FAR),
    ]),
  );
  return `${curve}h${chart.em}V${-chart.em}H${chart.x(low) - chart.em}V${clamp(chart.y(losses[0] + lift), -FAR, FAR)}z`;
}

/**
 * A straight stroke that touches the cut at a place.
 * @param {import("./chart.js").Chart} chart
 * @param {Cut} cut
 * @param {number} place
 * @param {number} loss
 */
export function tangentAt(chart, cut, place, loss) {
  const [x, y, unit] = [chart.x(place), chart.y(loss), chart.xRange[1] - chart.xRange[0]];
  const angle = Math.atan2(chart.y(loss + slopeAt(cut, place) * unit) - y, chart.width);
  const half = Math.min(chart.width, chart.height) / 4.5;
  const [dx, dy] = [half * Math.cos(angle), half * Math.sin(angle)];
  return `M${x - dx} ${y - dy}L${x + dx} ${y + dy}`;
}

/**
 * Numbers for the first stops. Those that return to one place share a label.
 * @param {Pair[]} stops
 * @param {number} em
 */
function numbered(stops, em) {
  /** @type {{at: Pair, steps: number[]}[]} */
  const labels = [];
  /** @param {number} step */
  const away = (step) => Math.abs(stops[step][0] - stops[step - 1][0]) > em;
  stops.slice(0, NUMBERED + 1).forEach((at, step) => {
    const apart = labels.map((label) => Math.hypot(label.at[0] - at[0], label.at[1] - at[1]));
    const nearest = Math.min(...apart);
    const other = labels[apart.indexOf(nearest)];
    if (nearest > 1.4 * em) labels.push({ at, steps: [step] });
    else if (nearest < 1 && other.steps.at(-1) === step - 2 && away(step)) other.steps.push(step);
  });
  return labels.map(({ at, steps }) => ({
    at,
    text: steps.length > 2 ? `${steps[0]}, ${steps[1]}…` : steps.join(", "),
  }));
}

/** @param {import("./chart.js").Chart} chart */
export function createHops(chart) {
  const bowl = chart.add("path", "bowl");
  const floorLine = chart.add("path", "line thin exact");
  const tangent = set(chart.add("path", "line thin tangent"), { "data-line": "tangent" });
  const arcs = set(chart.add("path", "line thin descent"), { "data-line": "hops" });
  const stops = chart.add("path", "stops descent");
  const ball = chart.add("circle", "marker descent");
  const numbers = chart.add("g", "numbers");
  const note = chart.add("text", "note descent");

  /**
   * @param {Cut} cut
   * @param {{w: number[], b: number[], loss: number[]}} run
   * @param {number} index How far through the run to draw.
   * @param {number} floor The lowest loss anywhere.
   * @param {Partial<import("./chart.js").Axes> | null} axes Null holds them still.
   */
  return (cut, run, index, floor, axes) => {
    const { origin, along } = cut;
    /** @param {number} at */
    const place = (at) => (run.w[at] - origin[0]) * along[0] + (run.b[at] - origin[1]) * along[1];
    const early = run.w.slice(0, DRAWN + 1).map((_, at) => Math.abs(place(at)));
    if (axes) {
      const widest = cut.ends[1];
      const within = early.filter((far) => MARGIN * far <= widest);
      const half = MARGIN * Math.max(...within, widest / 5);
      const top = Math.max(heightAt(cut, -half), heightAt(cut, half));
      const y = /** @type {Pair} */ ([floor - 0.09 * (top - floor), top]);
      chart.layOut({ x: [-half, half], y, xLabel: "", yLabel: "", short: true, ...axes });
    }
    const { em, width, height } = chart;
    /** @type {(at: number) => Pair} */
    const pixel = (at) => [
      clamp(chart.x(place(at)), -FAR, FAR),
      clamp(chart.y(run.loss[at]), -FAR, FAR),
    ];
    /** @param {Pair} spot */
    const inside = ([x, y]) => x >= 0 && x <= width && y >= 0;
    const end = Math.min(index, run.w.length - 1);
    const [now, share] = [Math.floor(end), end % 1];
    const here = pixel(now);
    // A run also moves along the bowl, where the same cut lies lower.
    const lift = cut.slides && inside(here) ? run.loss[now] - heightAt(cut, place(now)) : 0;
    set(bowl, { d: outline(chart, cut, lift) });
    set(floorLine, { d: `M0 ${chart.y(floor)}H${width}` });
    const touches = inside(here) && (cut.slides || now === 0);
    set(tangent, { d: touches ? tangentAt(chart, cut, place(now), run.loss[now]) : null });

    /**
     * The hop from a step, as far as a share of the way: its bend, and its end.
     * @param {number} from
     * @returns {[Pair, Pair]}
     */
    function hop(from, part = 1) {
      const [[x0, y0], [x1, y1]] = [pixel(from), pixel(from + 1)];
      // Each arc is lower than the last, so that a bounce does not hide the one before.
      const rise = Math.min(Math.hypot(x1 - x0, y1 - y0) / 3, height / 2.5) * 0.75 ** from;
      const [xm, ym] = [(x0 + x1) / 2, (y0 + y1) / 2 - rise];
      /** @type {(a: number, b: number) => number} */
      const mix = (a, b) => a + part * (b - a);
      const bend = /** @type {Pair} */ ([mix(x0, xm), mix(y0, ym)]);
      return [bend, [mix(bend[0], mix(xm, x1)), mix(bend[1], mix(ym, y1))]];
    }
    const visited = [pixel(0)];
    let route = `M${visited[0]}`;
    for (let from = 0; from < Math.min(end, DRAWN) && inside(visited[from]); from++) {
      route += `Q${hop(from, Math.min(1, end - from)).join(" ")}`;
      if (from < now) visited.push(pixel(from + 1));
    }
    set(arcs, { d: route });
    set(stops, { d: visited.map((stop) => `M${stop}h0`).join("") });
    const [cx, cy] = share ? hop(now, share)[1] : here;
    set(ball, { cx, cy, r: 0.45 * em });
    numbers.replaceChildren(
      ...numbered(visited.filter(inside), em).map(({ at: [x, y], text }) => {
        const outwards = x < width / 2 ? -1 : 1;
        const room = 0.3 * em * text.length;
        const spot = {
          x: clamp(x + outwards * (0.45 * em + room), room, width - room),
          y: Math.min(y + 1.1 * em, height - 2),
        };
        return svg("text", { class: "note", "text-anchor": "middle", ...spot }, text);
      }),
    );
    write(note, inside(here) ? "" : words.gone);
    chart.pin(note, [width / 2, 0]);
  };
}
