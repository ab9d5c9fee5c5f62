/** The Tools menu: everything that the first screen can do without. */

import { button, html, set, write } from "../dom.js";
import { chartsIn, saveImage } from "../image.js";
import { scatter, board as words } from "../words.js";
import { closed, showsMethod } from "./method.js";

/**
 * @typedef {object} Tool
 * @property {string | ((frame: Frame) => string)} label
 * @property {() => void} use
 * @property {(frame: Frame) => boolean} [on] Makes it a switch.
 * @property {(frame: Frame) => boolean} [possible]
 * @property {string} [part] Without this part, a board has no such tool. The default is "tools".
 * @property {boolean} [needed] If false, it has none either.
 */

/**
 * @param {import("./store.js").Store} store
 * @param {Pointwork} points
 * @param {() => Element} board
 * @returns {Record<string, Tool[]>}
 */
export function toolsOf(store, points, board) {
  /** @type {(label: string, name: "residuals" | "log" | "standardised", part?: string) => Tool} */
  const toggle = (label, name, part) => ({
    label,
    part,
    use: () => store.commit({ [name]: !store.state[name] }),
    on: ({ state }) => state[name],
  });
  /** @param {Frame} frame */
  const hasPoints = ({ picture, views }) => !!(picture ?? views.film);
  const needed = !store.shows("beyond");
  /** @type {(label: string, action: "redo" | "reset") => Tool} */
  const history = (label, action) => ({
    label,
    part: "history",
    use: () => store.commit({ action }),
  });
  return {
    Try: [
      {
        label: "Method",
        needed: store.foldsMethod,
        use: () => store.commit(showsMethod(store) ? closed(store) : { method: true }),
        on: () => showsMethod(store),
      },
      {
        label: "Fit by hand",
        needed,
        use: () => store.commit({ hand: store.state.hand ? null : [0, points.middle()[1]] }),
        on: ({ state }) => state.hand !== null,
      },
      {
        label: "Predict",
        needed,
        use: () =>
          store.commit({ predict: store.state.predict === null ? points.middle()[0] : null }),
        on: ({ state }) => state.predict !== null,
      },
      {
        label: "Step by step",
        use() {
          store.stepping = !store.stepping;
          store.player.stop();
          store.commit({ step: store.stepping ? 0 : null });
        },
        on: () => store.stepping,
        possible: hasPoints,
      },
      toggle("Standardise", "standardised", "scaling"),
    ],
    Show: [
      { ...toggle("Errors", "residuals"), needed },
      toggle("Log scale", "log", "log"),
      {
        label: "Pin this run",
        needed,
        use: () => store.commit({ pin: !store.state.pinned }),
        on: ({ state }) => state.pinned !== null,
        possible: (frame) => hasPoints(frame) || frame.state.pinned !== null,
      },
      {
        label: "Table",
        use() {
          store.tableOpen = !store.tableOpen;
          if (store.state.enlarged) store.commit({ enlarged: null });
        },
        on: () => store.tableOpen,
      },
    ],
    Edit: [
      { use: points.add, label: ({ payload }) => scatter.add({ noun: payload.about.noun }) },
      {
        use: points.remove,
        possible: () => store.selected !== null,
        label: ({ payload }) => scatter.remove({ noun: payload.about.noun }),
      },
      { ...history("Redo", "redo"), possible: ({ payload }) => payload.canRedo },
      history("Reset", "reset"),
      {
        label: "Save image",
        part: "image",
        use() {
          const run = store.payload.report?.run;
          const caption = run && words.imageCaption({ run });
          saveImage(chartsIn(board()), { format: "png", name: "descent-lab", caption });
        },
      },
    ],
  };
}

/**
 * @param {import("./store.js").Store} store
 * @param {Tool} tool
 * @param {() => void} before
 * @returns {Panel}
 */
export function createTool(store, { label, use, on, possible }, before = () => {}) {
  const act = () => {
    before();
    use();
    store.redraw();
  };
  const element = button("", act, { role: on ? "switch" : null });
  return {
    element,
    draw(frame) {
      write(element, typeof label === "string" ? label : label(frame));
      set(element, {
        "aria-checked": on ? `${on(frame)}` : null,
        disabled: possible?.(frame) === false,
      });
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @param {Record<string, Tool[]>} groups
 * @returns {Panel}
 */
export function createMenu(store, groups) {
  const opener = button("Tools", () => open(sheet.hidden === true), {
    "aria-expanded": "false",
    title: store.shows("beyond") ? words.fewerToolsHint : words.toolsHint,
  });
  const sheet = html("div", { class: "sheet-of-tools", hidden: true });
  const element = html("div", { class: "menu" }, opener, sheet);
  let listening = new AbortController();

  /** @param {boolean} wanted */
  function open(wanted) {
    listening.abort();
    if (sheet.contains(document.activeElement)) opener.focus({ preventScroll: true });
    sheet.hidden = !wanted;
    set(opener, { "aria-expanded": `${wanted}` });
    if (!wanted) return;
    listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    /** @param {Event} event */
    const leave = ({ target }) => element.contains(/** @type {Node} */ (target)) || open(false);
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, leave, options);
    addEventListener("keydown", ({ key }) => key === "Escape" && open(false), options);
    sheet.scrollIntoView({ block: "nearest" });
  }

  const tools = Object.entries(groups).flatMap(([title, all]) => {
    const made = all.map((tool) => createTool(store, tool, () => open(false)));
    const heading = html("p", { "aria-hidden": "true" }, title);
    const buttons = made.map((tool) => tool.element);
    sheet.append(html("div", { role: "group", "aria-label": title }, heading, ...buttons));
    return made;
  });
  return {
    element,
    draw(frame) {
      for (const tool of tools) tool.draw(frame);
    },
  };
}
