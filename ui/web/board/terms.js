/** Symbols and terms that explain themselves on hover, focus or tap. Python writes what they say. */

import { html, placeBy, set, write } from "../dom.js";

let made = 0;

/**
 * @param {string} name Its key in ui/board/terms.py.
 * @param {string} label
 */
export const term = (name, label = name) => html("dfn", { "data-term": name, tabindex: 0 }, label);

/**
 * @param {import("./store.js").Store} store
 * @param {HTMLElement} board
 * @returns {Panel}
 */
export function createExplanation(store, board) {
  const id = `explanation-${++made}`;
  const element = html("p", { id, class: "explanation", role: "tooltip", hidden: true });
  /** @type {HTMLElement | null} */
  let asked = null;
  let listening = new AbortController();

  /** @param {EventTarget | null} target */
  function ask(target) {
    if (target === element) return;
    const next = target instanceof Element ? target.closest("dfn") : null;
    if (next === asked) return;
    if (asked) set(asked, { "aria-describedby": null });
    asked = next && set(next, { "aria-describedby": id });
    listening.abort();
    listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    if (asked) {
      addEventListener("keydown", ({ key }) => key === "Escape" && ask(null), options);
      addEventListener("scroll", () => store.redraw(), options);
    }
    store.redraw();
  }

  /** @param {PointerEvent} event */
  const hovers = (event) => event.pointerType === "mouse" && event.buttons === 0;
  board.addEventListener("pointerover", (event) => hovers(event) && ask(event.target));
  board.addEventListener("pointerleave", (event) => hovers(event) && ask(null));
  board.addEventListener("focusout", () => ask(null));
  for (const type of ["focusin", "click"]) board.addEventListener(type, (e) => ask(e.target));

  return {
    element,
    draw({ payload: { report } }) {
      const meaning = asked?.isConnected && report?.terms[asked.dataset.term ?? ""];
      element.hidden = !meaning;
      if (!asked || !meaning) return;
      write(element, meaning);
      placeBy(element, asked);
    },
  };
}
