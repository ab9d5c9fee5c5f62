/** The Method controls: the optimiser, its batches and decay, and the loss. */

import { createBox } from "../box.js";
import { button, html, set } from "../dom.js";
import { method as words } from "../words.js";
import { createList } from "./list.js";
import { createSlider, ladder } from "./slider.js";
import { term } from "./terms.js";

const BETAS = [
  0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99,
];
const DECAYS = [0, ...ladder(0.001, 1)];

/** @typedef {import("./store.js").Store} Store */
/** @typedef {{element: HTMLElement, draw(frame: Frame): void}} Field */

/**
 * A method that is not the usual one is never out of sight.
 * @param {Store} store
 */
export const showsMethod = (store) => store.state.method || store.payload.method.usual !== null;

/**
 * @param {Store} store
 * @returns {Edit}
 */
export const closed = (store) => ({ method: false, ...store.payload.method.usual });

/**
 * @param {Store} store
 * @param {"optimiser" | "loss"} name
 * @param {Edit} also
 * @returns {Field}
 */
export function createChoice(store, name, also = {}) {
  const label = { optimiser: "Optimiser", loss: "Loss" }[name];
  const options = store.payload.method[name];
  const title = store.shows("methods") ? label : term(name === "loss" ? "scorer" : name, label);
  const { element, show } = createList(
    label,
    options,
    (key) => store.commit({ [name]: key, ...also }),
    title,
  );
  return { element, draw: ({ state }) => show(state[name]) };
}

/**
 * What the error curve counts, for its header.
 * @param {Store} store
 * @returns {Panel}
 */
export function createCount(store) {
  const { list, show } = createList("Count", words.counts, (count) =>
    store.commit({ count: /** @type {Count} */ (count) }),
  );
  return {
    element: set(list, { title: words.countHint }),
    draw({ state }) {
      const racing = store.shows("methods");
      const offered = racing
        ? store.shows("lineup")
        : store.shows("method") && (showsMethod(store) || !store.shows("playground"));
      const wanted =
        offered || store.shows("count") || (state.count !== "steps" && store.shows("tools"));
      list.hidden = !wanted || (racing && state.race?.ground !== "data");
      set(list.closest(".chart") ?? list, { "data-counted": !list.hidden });
      show(state.count);
    },
  };
}

/**
 * @param {Store} store
 * @param {Edit} also
 * @returns {Field}
 */
export function createSeed(store, also = {}) {
  const { input, show } = createBox({
    allowed: [0, store.payload.limits.seed],
    whole: true,
    take: (seed) => store.commit({ seed, ...also }),
  });
  const title = html("span", {}, term("seed", "Seed"));
  return {
    element: html("div", { class: "field seed" }, title, set(input, { "aria-label": "Seed" })),
    draw: ({ state }) => show(state.seed),
  };
}

/**
 * By name: its field, and whether the method on show has a use for it.
 * @param {Store} store
 * @param {Edit} also
 * @returns {Record<string, [Field, (state: DeskState) => unknown]>}
 */
function fieldsOf(store, also) {
  const { limits } = store.payload;
  /**
   * @param {"beta" | "batch" | "decay" | "delta"} name
   * @param {string} label
   * @param {(about: Payload["about"]) => number[]} rungs
   * @returns {Field}
   */
  function slider(name, label, rungs) {
    const made = createSlider(store, {
      label,
      title: term(name, label),
      boxLabel: `Type ${label.toLowerCase()}`,
      allowed: limits[name],
      whole: name === "batch",
      edit: (value) => ({ [name]: value, ...also }),
      clear: name === "batch" ? () => store.commit({ batch: null, ...also }) : undefined,
    });
    set(made.box.input, { placeholder: name === "batch" && words.all });
    return {
      element: made.element,
      draw: ({ state, payload: { about } }) => made.draw(state[name] ?? about.size, rungs(about)),
    };
  }
  /** @param {Payload["about"]} about */
  const batches = ({ size }) => [...ladder(1, size - 1).filter(Number.isInteger), size];
  /** @param {Payload["about"]} about */
  const deltas = ({ y: { range } }) => {
    const span = range[1] - range[0] || Math.abs(range[1]) || 1;
    return ladder(10 ** Math.floor(Math.log10(span) - 3), span);
  };
  const first = createList(
    "First weights",
    words.starts,
    (weights) => store.commit({ weights, ...also }),
    term("weights", "Start"),
  );
  /** @param {DeskState} state */
  const scored = ({ model }) => model !== "logistic";
  const always = () => true;
  return {
    optimiser: [createChoice(store, "optimiser", also), always],
    beta: [slider("beta", "β", () => BETAS), ({ optimiser }) => optimiser === "momentum"],
    loss: [createChoice(store, "loss", also), scored],
    delta: [slider("delta", "δ", deltas), ({ loss }) => loss === "huber"],
    decay: [slider("decay", "Decay", () => DECAYS), always],
    batch: [slider("batch", "Batch", batches), always],
    // A network's seed stands with its model.
    seed: [createSeed(store, also), ({ batch, model }) => batch && model !== "network"],
    weights: [
      { element: first.element, draw: ({ state }) => first.show(state.weights ?? "") },
      ({ model }) => model === "network",
    ],
  };
}

/**
 * On the playground, all of them, once they are asked for. In a scene, those that it names.
 * @param {Store} store
 * @returns {Panel | false}
 */
export function createMethod(store) {
  const [all, beyond] = [store.shows("method"), store.shows("beyond")];
  // They stay on show when a change leads back to the usual method.
  const fields = Object.entries(fieldsOf(store, all ? { method: true } : {})).filter(([name]) =>
    name === "weights" && !beyond
      ? false
      : all || (store.shows(name) && !(beyond && name === "seed")),
  );
  if (fields.length === 0) return false;
  const element = html(
    "section",
    { class: "method", "aria-label": "Method" },
    ...fields.map(([, [field]]) => field.element),
  );
  if (store.foldsMethod) {
    const said = beyond ? words.closeBeyond : words.close;
    const close = button("×", () => store.commit(closed(store)), {
      "aria-label": said,
      title: said,
    });
    const race = button(words.race, () => store.commit({ race: {}, step: null, enlarged: null }));
    element.append(html("div", { class: "tools" }, !beyond && race, close));
  }
  return {
    element,
    draw(frame) {
      element.hidden = store.foldsMethod && !showsMethod(store);
      if (element.hidden) return;
      for (const [, [field, used]] of fields) {
        // By Python's word, so that no field comes or goes beside a slider that is held.
        field.element.hidden = all && !used(frame.payload.state);
        if (!field.element.hidden) field.draw(frame);
      }
    },
  };
}
