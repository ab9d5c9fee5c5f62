/**
 * An accelerator for one case, a line by plain descent on squared error, so that it follows a held
 * point or slider without waiting for Python. It does not grow: any other case asks Python.
 * tests/unit/frontend/board/parity.suite.js holds it to lab/runs/picture.py.
 */

import { lineOf, parametersOf } from "./scaling.js";

/**
 * @param {Bowl} bowl
 * @param {number} w
 * @param {number} b
 */
function loss(bowl, w, b) {
  const tilt = bowl.sd_z * (w - bowl.best_w);
  const lift = w * bowl.mean_z + b - bowl.mean_y;
  return bowl.floor + (tilt * tilt + lift * lift);
}

/**
 * @param {Bowl} bowl
 * @param {number} w
 * @param {number} b
 * @returns {Pair}
 */
function gradient(bowl, w, b) {
  const db = 2 * (w * bowl.mean_z + b - bowl.mean_y);
  return [2 * bowl.sd_z * bowl.sd_z * (w - bowl.best_w) + bowl.mean_z * db, db];
}

/**
 * The learning rate above which descent diverges.
 * @param {Bowl} bowl
 */
function limit({ mean_z, sd_z }) {
  const ww = 2 * (sd_z * sd_z + mean_z * mean_z);
  return 2 / ((ww + 2) / 2 + Math.hypot((ww - 2) / 2, 2 * mean_z));
}

/**
 * The bowl of the drawn points together with the rest, in raw units.
 * @param {Point[]} points
 * @param {Rest | null} rest
 * @returns {Bowl | null}
 */
function fit(points, rest) {
  // The undrawn rows act as one heavy point at their mean, with a spread of their own.
  const others = rest?.count ?? 0;
  const inner = rest?.bowl ?? { mean_z: 0, sd_z: 0, mean_y: 0, best_w: 0, floor: 0 };
  const all = points.map(({ x, y }) => ({ x, y, weight: 1 }));
  if (rest) all.push({ x: inner.mean_z, y: inner.mean_y, weight: others });
  if (all.length === 0) return null;
  const count = points.length + others;
  /** @param {(point: {x: number, y: number}) => number} term */
  const mean = (term) => all.reduce((sum, point) => sum + point.weight * term(point), 0) / count;
  // Measured from the first point, equal values give exactly zero and large offsets cancel.
  const [first] = all;
  const dx = mean(({ x }) => x - first.x);
  const dy = mean(({ y }) => y - first.y);
  const within = (others / count) * inner.sd_z ** 2;
  const variance = within + mean(({ x }) => (x - first.x - dx) ** 2);
  const covariance =
    within * inner.best_w + mean(({ x, y }) => (x - first.x - dx) * (y - first.y - dy));
  const best_w = variance ? covariance / variance : 0;
  const floor =
    (others / count) * inner.floor +
    within * (best_w - inner.best_w) ** 2 +
    mean(({ x, y }) => (best_w * (x - first.x - dx) - (y - first.y - dy)) ** 2);
  return { mean_z: first.x + dx, sd_z: Math.sqrt(variance), mean_y: first.y + dy, best_w, floor };
}

/**
 * The same window and gaps, around this bowl.
 * @param {Bowl} bowl
 * @param {Contours} contours
 * @returns {Contours}
 */
function rings(bowl, contours) {
  const corners = contours.ws.length / contours.gaps.length;
  const places = contours.ws.map((_, at) => {
    const gap = contours.gaps[Math.floor(at / corners)];
    const angle = (2 * Math.PI * ((at % corners) + 0.5)) / corners;
    const w = bowl.best_w + (bowl.sd_z ? gap / bowl.sd_z : contours.width) * Math.cos(angle);
    const lift = gap * (bowl.sd_z ? Math.sin(angle) : Math.sign(Math.sin(angle)));
    return [w, bowl.mean_y + lift - w * bowl.mean_z];
  });
  return { ...contours, ws: places.map(([w]) => w), bs: places.map(([, b]) => b) };
}

/**
 * What Python will send for this state. The window and the pinned run are from its last picture.
 * @param {DeskState} state
 * @param {Picture} last
 * @returns {Picture | null}
 */
export function preview({ points, rest, standardised, lr, steps, start, hand }, last) {
  const raw = fit(points, rest);
  if (!raw) return null;
  const [mean, sd] = standardised ? [raw.mean_z, raw.sd_z] : [0, 1];
  const bowl = {
    ...raw,
    mean_z: raw.mean_z - mean,
    sd_z: raw.sd_z / sd || 0,
    best_w: raw.best_w * sd,
  };
  const variance = (raw.best_w * raw.sd_z) ** 2 + raw.floor;

  const [ws, bs, losses] = [[start[0]], [start[1]], [loss(bowl, ...start)]];
  for (let step = 0; step <= steps && Number.isFinite(losses[step]); step++) {
    const [dw, db] = gradient(bowl, ws[step], bs[step]);
    ws.push(ws[step] - lr * dw);
    bs.push(bs[step] - lr * db);
    losses.push(loss(bowl, ws[step + 1], bs[step + 1]));
  }
  const first = /** @type {Pair} */ ([ws[1], bs[1]]);
  for (const series of [ws, bs, losses]) series.pop(); // One step too many, or one that overflowed.
  const [{ pinned, contours }, scaling] = [last, { mean, sd }];
  const lines = ws.map((w, at) => lineOf([w, bs[at]], scaling));
  const placed = pinned?.slope.map((slope, at) =>
    parametersOf([slope, pinned.intercept[at]], scaling),
  );
  return {
    track: {
      ...{ step: ws.map((_, step) => step), w: ws, b: bs, loss: losses },
      ...{ slope: lines.map(([slope]) => slope), intercept: lines.map(([, height]) => height) },
      miss: losses.map(Math.sqrt),
      r2: losses.map((now) => 1 - now / variance),
    },
    first,
    best: {
      ...{ w: bowl.best_w, b: bowl.mean_y - bowl.best_w * bowl.mean_z, loss: raw.floor },
      ...{ slope: raw.best_w, intercept: raw.mean_y - raw.best_w * raw.mean_z },
      ...{ miss: Math.sqrt(raw.floor), r2: variance ? 1 - raw.floor / variance : null },
    },
    pinned:
      pinned && placed
        ? { ...pinned, w: placed.map(([w]) => w), b: placed.map(([, b]) => b) }
        : null,
    contours: contours && rings(bowl, contours),
    ...{ limit: limit(bowl), mean_x: raw.mean_z, has_slope: raw.sd_z > 0, scaling },
    hand_loss: hand && loss(raw, ...hand),
    hand_miss: hand && Math.sqrt(loss(raw, ...hand)),
  };
}
