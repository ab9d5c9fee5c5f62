/** One step on the map of the loss: the gradient, the carried velocity and the step taken. */

import { set, write } from "../dom.js";
import { number } from "../format.js";
import { arrows as words } from "../words.js";
import { FAR } from "./chart.js";

/** Arrows are magnified together until the longest is this many font sizes long. */
const LEGIBLE = 2.4;
const ZOOMS = [1, 2, 5];
/** The broadest first, so that all can be seen where they lie along each other. */
const NAMES = /** @type {const} */ (["taken", "carried", "full", "downhill"]);

/** @param {number} least */
function roundZoom(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return (ZOOMS.find((zoom) => zoom * power >= least) ?? 10) * power;
}

/**
 * @param {Pair} from
 * @param {Pair} by
 * @param {number} barb
 */
function arrow([x, y], [dx, dy], barb) {
  const length = Math.hypot(dx, dy);
  if (!(length > 1 && length < FAR)) return null;
  const [ux, uy] = [dx, dy].map((part) => (part / length) * Math.min(barb, length));
  const [left, right] = [0.5, -0.5].map(
    (side) => `${x + dx - ux + side * uy} ${y + dy - uy - side * ux}`,
  );
  return `M${x} ${y}l${dx} ${dy}M${left}L${x + dx} ${y + dy}L${right}`;
}

/** @param {import("./chart.js").Chart} chart */
export function createArrows(chart) {
  const marks = NAMES.map((name) =>
    set(chart.add("path", `line arrow ${name}`), { "data-arrow": name }),
  );
  const note = chart.add("text", "note");

  /**
   * @param {Frame} frame
   * @param {boolean} revealed
   */
  return ({ picture, leaving }, revealed) => {
    const [forces, at] = [revealed && leaving !== null ? picture?.forces : null, leaving ?? 0];
    set(chart.element, { "data-arrows": !!forces });
    chart.legend([
      forces && ["line arrow downhill", forces.full ? words.batch : words.downhill],
      forces?.full && ["line arrow full", words.full],
      forces?.carried && ["line arrow carried", words.carried],
      forces && ["line arrow taken", words.taken],
    ]);
    const [across, up] = [chart.xRange, chart.yRange].map(([low, high]) => high - low);
    const pixels = NAMES.map((name) => {
      const [w = 0, b = 0] = forces?.[name]?.slice(2 * at, 2 * at + 2) ?? [];
      return [(w / across) * chart.width, (-b / up) * chart.height];
    });
    const longest = Math.max(...pixels.map(([dx, dy]) => Math.hypot(dx, dy)));
    const from = /** @type {Pair} */ ([
      chart.x(picture?.track.w[at] ?? 0),
      chart.y(picture?.track.b[at] ?? 0),
    ]);
    const seen = longest > 1e-9 && Math.hypot(...from) < FAR;
    const zoom = seen
      ? roundZoom(Math.max(LEGIBLE * chart.em, Math.min(chart.width, chart.height) / 4) / longest)
      : 1;
    // Where the velocity and the gradient add up to the step, one starts at the other's tip.
    const [carriedX, carriedY] = forces?.adds_up ? pixels[NAMES.indexOf("carried")] : [0, 0];
    const tip = /** @type {Pair} */ ([from[0] + zoom * carriedX, from[1] + zoom * carriedY]);
    pixels.forEach(([dx, dy], which) => {
      const tail = which > NAMES.indexOf("carried") ? tip : from;
      set(marks[which], { d: seen ? arrow(tail, [zoom * dx, zoom * dy], 0.8 * chart.em) : null });
    });
    write(note, zoom > 1 ? words.zoom({ times: number(zoom, 1, 6) }) : "");
    chart.pin(note, [chart.width, chart.height + 0.4 * chart.em]);
  };
}
