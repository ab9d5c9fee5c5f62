/** Settings and a mounting function for the board of the nonlinear models. */
import { mountBoard } from "./board_driver.js";

export const NETWORK = { model: "network", units: 2, lr: 0.1, steps: 6 };
export const POLYNOMIAL = { model: "polynomial", degree: 1, optimiser: "plain", lr: 0.1, steps: 6 };
export const OVERFITTED = { model: "network", units: 8, holdout: 0.8, steps: 300, lr: 0.2 };
export const CLASSES = { xs: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], ys: [0, 0, 0, 1, 0, 0, 1, 0, 1, 1] };

/** Choose the model first, because that resets the other settings. */
export function mountModel(parts, { model, ...edit }, options = {}) {
  const edits = [{ model }, edit, ...(options.edits ?? [])];
  return mountBoard({ nonlinear: true, parts, ...options, edits });
}
