/** The top row: the data set, the learning rate, the steps, and the tools. */

import { button, html, set, write } from "../dom.js";
import { number } from "../format.js";
import { board as words } from "../words.js";
import { createGrounds } from "./lineup.js";
import { createMenu, createTool, toolsOf } from "./menu.js";
import { createSlider, ladder, rateLadder, rungOf } from "./slider.js";
import { term } from "./terms.js";

/** The entry in the list of data sets that leads to the Data page. */
const BRING_OWN = "+";

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
function createSets(store) {
  const list = html("select", { "aria-label": "Data set" });
  let drawn = "";
  list.addEventListener("change", () => {
    const link = document.querySelector('a[data-testid$=NavLink][href$="/data"]');
    if (list.value !== BRING_OWN) store.commit({ data: list.value });
    else if (link instanceof HTMLElement) link.click();
    store.redraw();
  });
  const element = html("label", { class: "sets" }, html("span", {}, "Data"), list);
  return {
    element,
    draw({ state: { race }, payload: { about } }) {
      element.hidden = store.shows("methods") && race?.ground !== "data";
      if (drawn !== `${about.sets}`) {
        drawn = `${about.sets}`;
        const sets = [...about.sets, [BRING_OWN, words.ownData]];
        list.replaceChildren(...sets.map(([value, title]) => html("option", { value }, title)));
      }
      const wanted = store.edits.findLast((edit) => "data" in edit)?.data ?? about.key;
      if (list.value !== wanted) list.value = wanted;
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
function createRate(store) {
  const rate = createSlider(store, {
    label: "Learning rate",
    title: term("rate", "Learning rate"),
    boxLabel: "Type a rate",
    allowed: store.payload.limits.lr,
    whole: false,
    edit: (lr) => ({ lr }),
  });
  const unstable = html("span", { class: "unstable" });
  const limitLabel = html("span", { class: "limit" });
  const scale = html("div", { class: "scale" }, unstable, limitLabel);
  rate.track.prepend(scale);
  let rates = ladder(1e-6, 2);
  return {
    element: set(rate.element, { class: "slider rate" }),
    draw({ state, picture, views }) {
      const run = picture ?? views.film;
      const most = run?.limit ?? 1;
      // The limit would give away a run that is yet to be revealed.
      const secret = !store.shows("descent") && !store.payload.overlay;
      scale.hidden = secret || run?.limit === null || (!run && store.shows("beyond"));
      if (!store.held) {
        rates = rateLadder(run?.rates ?? [Math.min(1e-5, most / 1e3), 2], state.lr);
      }
      rate.draw(state.lr, rates);
      const left = `${(100 * rungOf(rates, most)) / (rates.length - 1)}%`;
      unstable.style.left = limitLabel.style.left = left;
      write(limitLabel, words.limit({ limit: number(most, 3) }));
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
function createSteps(store) {
  const most = store.payload.limits.steps;
  const steps = createSlider(store, {
    label: "Steps",
    title: term("steps", "Steps"),
    boxLabel: "Type a step count",
    allowed: [0, most],
    whole: true,
    edit: (steps) => ({ steps, step: null }),
  });
  const counts = [0, ...ladder(1, most).filter(Number.isInteger)];
  return {
    element: set(steps.element, { class: "slider steps" }),
    draw: ({ state }) => steps.draw(state.steps, counts),
  };
}

/**
 * On the playground it keeps its place, unseen, until there is a history.
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
function createUndo(store) {
  const element = button("Undo", () => store.commit({ action: "undo" }), { title: "Ctrl+Z" });
  return {
    element,
    draw({ payload: { canUndo, canRedo } }) {
      const sent = store.outbox.pending.length > 0 && !store.held;
      const possible = canUndo || (sent && store.changesRun);
      set(element, {
        "aria-disabled": `${!possible}`,
        "data-unseen": !possible && !canRedo && store.shows("tools"),
      });
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @param {Pointwork} points
 * @returns {Panel}
 */
export function createControls(store, points) {
  const element = html("div", { class: "controls" });
  /** @param {import("./menu.js").Tool} tool */
  const offered = ({ part, needed }) => needed !== false && store.shows(part ?? "tools");
  const groups = Object.entries(
    toolsOf(store, points, () => /** @type {Element} */ (element.parentElement)),
  ).map(([title, all]) => /** @type {const} */ ([title, all.filter(offered)]));
  const makers = { lineup: createGrounds, data: createSets, rate: createRate, steps: createSteps };
  const panels = Object.entries(makers).flatMap(([part, make]) =>
    store.shows(part) ? [make(store)] : [],
  );
  // A scene has few tools, and shows them without a menu.
  const undo = store.shows("history") ? [createUndo(store)] : [];
  const tools = store.shows("tools")
    ? [...undo, createMenu(store, Object.fromEntries(groups))]
    : groups.flatMap(([title, all]) => [
        ...(title === "Edit" ? undo : []),
        ...all.map((tool) => createTool(store, tool)),
      ]);
  element.append(...panels.map((panel) => panel.element));
  if (tools.length > 0) {
    element.append(html("div", { class: "tools" }, ...tools.map((tool) => tool.element)));
  }
  return {
    element,
    draw(frame) {
      for (const panel of [...panels, ...tools]) panel.draw(frame);
    },
  };
}
