/** The place beside the error curve, and whichever pictures of the loss stand in it. */

import { button, html, set } from "../dom.js";
import { board as words } from "../words.js";
import { createContours } from "./contours.js";
import { createList } from "./list.js";
import { createRates } from "./rates.js";
import { createRace, createSide, createSlope } from "./side.js";
import { createSurface } from "./surface.js";

/** @type {Record<string, (store: import("./store.js").Store) => Panel>} */
const PICTURES = {
  contours: createContours,
  side: createSide,
  surface: createSurface,
  rates: createRates,
  slope: createSlope,
  race: createRace,
};

/**
 * @param {import("./store.js").Store} store
 * @param {Enlarged} name
 * @returns {Panel}
 */
export function createEnlarger(store, name) {
  const toggle = () => store.commit({ enlarged: store.state.enlarged === name ? null : name });
  const element = button("", toggle, { class: "enlarge", "aria-label": words.enlarge[name] });
  return {
    element,
    draw({ state }) {
      const on = state.enlarged === name;
      set(element, { "aria-pressed": `${on}`, title: on ? words.shrink : words.enlarge[name] });
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel | false}
 */
export function createPictures(store) {
  const choice = store.shows("pictures");
  const names = Object.keys(PICTURES).filter((name) =>
    choice ? name in words.pictures : store.shows(name),
  );
  if (names.length === 0) return false;
  const panels = names.map((name) => PICTURES[name](store));
  const { list, show } = createList("Picture", words.pictures, (chosen) => {
    // The surface is too fine for a small place.
    const { picture, enlarged: before } = store.state;
    const otherwise = picture === "surface" && before === "picture" ? null : before;
    const enlarged = chosen === "surface" ? "picture" : otherwise;
    store.commit({ picture: chosen, enlarged });
  });
  const tools = html("div", { class: "over" }, choice && list);
  const charts = panels.map((panel) => panel.element);
  return {
    element: html("div", { class: "pictures", "data-choice": choice }, tools, ...charts),
    tools,
    draw(frame) {
      show(frame.state.picture);
      panels.forEach((panel, at) => {
        panel.element.hidden = choice && names[at] !== frame.state.picture;
        panel.draw(frame);
      });
    },
  };
}
