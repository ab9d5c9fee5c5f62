/** Textbook least squares and gradient descent, as an independent answer for the board's tests. */

export const DATA = { xs: [6, 7, 9, 11, 14], ys: [50, 58, 85, 81, 110] };

export const getMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function getStandardDeviation(values) {
  const mean = getMean(values);
  return Math.sqrt(getMean(values.map((value) => (value - mean) ** 2)));
}

/** Return the line with these standardised parameters, and its scores. */
export function evaluateParameters(w, b, { xs, ys } = DATA) {
  const slope = w / getStandardDeviation(xs);
  const intercept = b - slope * getMean(xs);
  const predict = (x) => slope * x + intercept;
  const loss = getMean(xs.map((x, row) => (predict(x) - ys[row]) ** 2));
  const r2 = 1 - loss / getStandardDeviation(ys) ** 2;
  return { w, b, slope, intercept, predict, loss, miss: Math.sqrt(loss), r2 };
}

export function evaluateLine(slope, intercept, data = DATA) {
  const [mean, sd] = [getMean(data.xs), getStandardDeviation(data.xs)];
  return evaluateParameters(slope * sd, intercept + slope * mean, data);
}

function standardize(values) {
  const [mean, sd] = [getMean(values), getStandardDeviation(values)];
  return values.map((value) => (value - mean) / sd);
}

export function fitLeastSquares(data = DATA) {
  const w = getMean(standardize(data.xs).map((z, row) => z * data.ys[row]));
  return evaluateParameters(w, getMean(data.ys), data);
}

/** Return the gradient of the mean squared error over `rows`, by default all. */
export function computeGradient({ w, b }, data = DATA, rows = [...data.xs.keys()]) {
  const zs = standardize(data.xs);
  const getResidual = (row) => w * zs[row] + b - data.ys[row];
  return [
    getMean(rows.map((row) => 2 * getResidual(row) * zs[row])),
    getMean(rows.map((row) => 2 * getResidual(row))),
  ];
}

/** Return the line at each step from 0 to `steps`. `beta` is the momentum coefficient. */
export function runDescent({ lr = 0.1, steps = 100, start = [0, 0], beta = 0, data = DATA } = {}) {
  const lines = [evaluateParameters(...start, data)];
  let velocity = [0, 0];
  while (lines.length <= steps) {
    const { w, b } = lines.at(-1);
    velocity = computeGradient({ w, b }, data).map((part, axis) => beta * velocity[axis] + part);
    lines.push(evaluateParameters(w - lr * velocity[0], b - lr * velocity[1], data));
  }
  return lines;
}

export const replacePoint = (row, [x, y], { xs, ys } = DATA) => ({
  xs: xs.with(row, x),
  ys: ys.with(row, y),
});
