/** Between a line in the data's own units and its w and b, as core/scaling.py does it. */

/**
 * @param {Pair} line Its slope and intercept.
 * @param {Scaling} scaling
 * @returns {Pair}
 */
export const parametersOf = ([slope, intercept], { mean, sd }) => [
  slope * sd,
  intercept + slope * mean,
];

/**
 * @param {Pair} parameters
 * @param {Scaling} scaling
 * @returns {Pair}
 */
export function lineOf([w, b], { mean, sd }) {
  const slope = sd ? w / sd : 0;
  return [slope, b - slope * mean];
}
