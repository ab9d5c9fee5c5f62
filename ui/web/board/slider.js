/** A slider over a ladder of round values, with a box to type any other. */

import { createBox } from "../box.js";
import { html, set } from "../dom.js";
import { number } from "../format.js";
import { follow } from "../range.js";

const RUNGS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9];

/**
 * Round values from `low` to `high`, about evenly spaced on a log scale.
 * @param {number} low A power of ten.
 * @param {number} high
 */
export function ladder(low, high) {
  const values = [];
  for (let power = Math.round(Math.log10(low)); 10 ** power <= high; power++) {
    values.push(...RUNGS.map((rung) => Number(`${rung}e${power}`)));
  }
  return values.filter((value) => value <= high);
}

/**
 * The rates in a range, which is widened to hold the one in use.
 * @param {Pair} range
 * @param {number} lr
 */
export const rateLadder = ([low, high], lr) =>
  ladder(10 ** Math.floor(Math.log10(Math.min(low, lr))), Math.max(high, lr));

/**
 * A ruler's values.
 * @param {Ruler} ruler
 */
export const stopsOf = ({ first, last, power }) =>
  Array.from({ length: last - first + 1 }, (_, at) => Number(`${first + at}e${power}`));

/**
 * A value without the digits that are so much finer than a ruler's stops that they are rounding's.
 * @param {number} value
 * @param {Ruler} ruler
 */
export function tidy(value, { power }) {
  const units = Math.round(value / 10 ** (power - 9));
  return Number.isSafeInteger(units) ? Number(`${units}e${power - 9}`) : value;
}

/**
 * Where a value lies on a ladder, counted in rungs and their fractions.
 * @param {number[]} values
 * @param {number} value
 */
export function rungOf(values, value) {
  const above = values.findIndex((other) => other >= value);
  if (above <= 0) return above === 0 ? 0 : values.length - 1;
  return above - (values[above] - value) / (values[above] - values[above - 1]);
}

/**
 * Show an edit while a range input is held, and make it when that is let go.
 * @param {HTMLInputElement} range
 * @param {import("./store.js").Store} store
 * @param {(position: number) => Edit} edit
 */
export function holdEdits(range, store, edit) {
  const release = () => store.dragging || store.release();
  follow(
    range,
    (position) => store.hold(edit(position)),
    release,
    () => store.cancel(),
  );
}

/**
 * @param {import("./store.js").Store} store
 * @param {object} options
 * @param {string} options.label
 * @param {Node | string} options.title
 * @param {string} options.boxLabel
 * @param {Pair} options.allowed
 * @param {boolean} options.whole
 * @param {(value: number) => Edit} options.edit
 * @param {() => void} [options.clear]
 */
export function createSlider(store, { label, title, boxLabel, allowed, whole, edit, clear }) {
  /** @type {number[]} */
  let values = [];
  const range = html("input", { type: "range", min: 0, "aria-label": label });
  const box = createBox({ allowed, whole, clear, take: (value) => store.commit(edit(value)) });
  set(box.input, { "aria-label": boxLabel });
  const track = html("div", { class: "track" }, range);
  holdEdits(range, store, (rung) => edit(values[rung]));

  return {
    track,
    box,
    element: html("div", { class: "slider" }, html("span", {}, title), track, box.input),
    /**
     * @param {number} value
     * @param {number[]} rungs
     */
    draw(value, rungs) {
      values = rungs;
      set(range, { max: values.length - 1, "aria-valuetext": number(value, 6) });
      range.valueAsNumber = Math.round(rungOf(values, value));
      box.show(value);
    },
  };
}
