/** Reading a run that Python has sent. A long one comes with only some of its steps. */

/** @type {Record<string, new (bytes: ArrayBuffer) => ArrayLike<number>>} */
const ARRAYS = { float64: Float64Array, float32: Float32Array };

/**
 * A picture with its packed arrays opened.
 * @param {any} value
 * @returns {any}
 */
export function unpacked(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(unpacked);
  const [kind] = Object.keys(value);
  if (kind === "rises") {
    let height = 0;
    return value.rises.map((/** @type {number} */ rise) => {
      height += rise;
      return height * (value.unit ?? 1);
    });
  }
  if (kind in ARRAYS) {
    const text = atob(value[kind]);
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    return Array.from(new ARRAYS[kind](bytes.buffer));
  }
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, unpacked(part)]));
}

/**
 * Where a position in steps lies among those that were sent: perhaps between two.
 * @param {{step: number[]}} track
 * @param {number} position
 */
export function indexOf({ step }, position) {
  const after = step.findIndex((other) => other > position);
  if (after < 0) return step.length - 1;
  return after - (step[after] - position) / (step[after] - step[after - 1]);
}

/**
 * The index to write out for a position. Only a step that was sent with the one before it will do:
 * the last that playback has passed, or else the nearest.
 * @param {{step: number[]}} track
 * @param {number} position
 * @param {boolean} playing
 * @param {boolean} [alone] Any step will do, since no sum is written out.
 */
export function readable({ step }, position, playing, alone = false) {
  let best = 0;
  for (let at = 1; at < step.length; at++) {
    const better = playing
      ? step[at] <= position
      : Math.abs(step[at] - position) < Math.abs(step[best] - position);
    if (better && (alone || step[at] - step[at - 1] === 1)) best = at;
  }
  return best;
}

/**
 * @param {number[]} series
 * @param {number} index
 */
export function valueAt(series, index) {
  const at = Math.min(Math.floor(index), series.length - 1);
  const share = at + 1 < series.length ? index - at : 0;
  return share ? (1 - share) * series[at] + share * series[at + 1] : series[at];
}
