/** The Model controls: which model, how large, and the two guards against overfitting. */

import { html, set } from "../../dom.js";
import { beyond as words } from "../../words.js";
import { createList } from "../list.js";
import { createSeed } from "../method.js";
import { createSlider, ladder } from "../slider.js";
import { term } from "../terms.js";

const HELD_OUT = [0, 10, 20, 25, 30, 40, 50, 60, 70, 80];
const PENALTIES = [0, ...ladder(1e-5, 1).filter((value) => /^[125]e/.test(value.toExponential()))];

/**
 * On the page, those that the model on show has a use for. In a scene, those that it names.
 * @param {import("../store.js").Store} store
 * @returns {Panel | false}
 */
export function createModel(store) {
  const { limits, method } = store.payload;
  /**
   * @param {"model" | "activation"} name
   * @param {string} label
   * @param {Record<string, string>} options
   * @returns {Panel}
   */
  function choice(name, label, options) {
    const take = (/** @type {string} */ key) => store.commit({ [name]: key, step: null });
    const { element, show } = createList(label, options, take, term(name, label));
    return { element, draw: ({ state }) => show(state[name] ?? "") };
  }
  /**
   * @param {"units" | "degree" | "holdout" | "penalty"} name
   * @param {string} label
   * @param {number[]} [rungs] By default, each whole number that is allowed.
   * @param {number} [times] It is shown as this many times its value.
   * @returns {Panel}
   */
  function slider(name, label, rungs, times = 1) {
    const [least, most] = limits[name] ?? [0, 0];
    const made = createSlider(store, {
      label,
      title: term(name, label),
      boxLabel: `Type ${label.toLowerCase()}`,
      allowed: [least * times, most * times],
      whole: !rungs,
      edit: (value) => ({ [name]: value / times }),
    });
    const stops = rungs ?? Array.from({ length: most }, (_, at) => at + 1);
    return {
      element: set(made.element, { class: `slider ${name}` }),
      draw: ({ state }) => made.draw(Number(((state[name] ?? 0) * times).toPrecision(12)), stops),
    };
  }
  /** @type {Record<string, [Panel, string?]>} */
  const all = {
    model: [choice("model", "Model", words.models)],
    units: [slider("units", "Units"), "network"],
    activation: [choice("activation", "Activation", method.activation ?? {}), "network"],
    seed: [createSeed(store), "network"],
    degree: [slider("degree", "Degree"), "polynomial"],
    holdout: [slider("holdout", "% held out", HELD_OUT, 100)],
    penalty: [slider("penalty", "Penalty", PENALTIES)],
  };
  const fields = Object.entries(all)
    .filter(([name]) => store.shows("model") || store.shows(name))
    .map(([, field]) => field);
  if (fields.length === 0) return false;
  const elements = fields.map(([field]) => field.element);
  return {
    element: html("section", { class: "method model", "aria-label": "The model" }, ...elements),
    draw(frame) {
      for (const [field, only] of fields) {
        field.element.hidden = !!only && only !== frame.payload.state.model;
        field.draw(frame);
      }
    },
  };
}
