/** Where an axis gets its ticks, and what they say. */

import { number, powerOfTen } from "../format.js";

/** @typedef {{value: number, label: string}} Tick */

/**
 * The smallest of 1, 2 or 5 times a power of ten that is at least `size`.
 * @param {number} size
 */
function roundUp(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((factor) => factor * power >= size) ?? 10);
}

/**
 * @param {Pair} range
 * @param {number} stride
 */
function multiples([low, high], stride) {
  const first = Math.ceil(low / stride);
  const length = Math.max(0, Math.floor(high / stride) - first + 1);
  return Array.from({ length }, (_, at) => (first + at) * stride);
}

/**
 * @param {Pair} range
 * @param {number} most
 * @returns {Tick[]}
 */
export function linearTicks(range, most, { least = 0, years = false, short = false } = {}) {
  const stride = Math.max(least, roundUp((range[1] - range[0]) / most));
  const size = Math.max(Math.abs(range[0]), Math.abs(range[1]), stride);
  const digits = Math.min(17, Math.floor(Math.log10(size)) - Math.floor(Math.log10(stride)) + 1);
  return multiples(range, stride).map((value) => {
    const label = number(value, digits, short ? 6 : 12);
    return { value, label: years ? label.replace(",", "") : label };
  });
}

/**
 * For an axis whose range is in powers of ten, and at least one wide.
 * @param {Pair} range
 * @param {number} most
 * @param {boolean} plain Whether to write 0.001 and 1,000 out, as a rate is typed.
 * @returns {Tick[]}
 */
export function logTicks(range, most, plain = false) {
  const stride = Math.max(1, roundUp((range[1] - range[0]) / most));
  return multiples(range, stride).map((value) => ({
    value,
    label: Math.abs(value) <= (plain ? 3 : 1) ? number(10 ** value) : powerOfTen(value),
  }));
}
