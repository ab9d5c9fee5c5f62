/** Reading the frames that Python has sent of a curve. Playback blends each into the next. */

import { polyline } from "../chart.js";
import { valueAt } from "../track.js";

/**
 * The two frames on either side of an index, and how far it is from the first.
 * @param {Film} film
 * @param {number} index
 * @returns {[Still, Still, number]}
 */
export function around({ frames }, index) {
  const at = Math.min(Math.floor(index), frames.length - 1);
  return [frames[at], frames[index > at ? at + 1 : at] ?? frames[at], index - at];
}

/**
 * A path through heights that are evenly spaced across the film, blended with some others.
 * @param {import("../chart.js").Chart} chart
 * @param {Film} film
 * @param {(height: number) => number} real
 * @param {number[]} heights
 * @param {number[]} [next]
 */
export function traced(chart, film, real, heights, next = heights, share = 0) {
  const [left, right] = film.x.map((x) => chart.x(x));
  const last = heights.length - 1;
  return polyline(
    heights.map((height, at) => {
      const later = valueAt(next, (at / last) * (next.length - 1));
      const blended = height + share * (later - height);
      return [left + ((right - left) * at) / last, chart.y(real(blended))];
    }),
  );
}
