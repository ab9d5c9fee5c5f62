/** An empty place. Python's Plotly figure is the board's neighbour, and is told to lie over it. */

import { set } from "../dom.js";
import { Chart } from "./chart.js";

/**
 * Streamlit makes a new plot for each new figure, which would forget how the bowl was turned.
 * @param {HTMLElement} easel
 */
function keepCamera(easel) {
  /** @type {Plot | null} */
  let known = null;
  /** @type {unknown} */
  let camera;
  const look = () => {
    const plot = /** @type {Plot | null} */ (easel.querySelector(".js-plotly-plot"));
    if (plot === known || !plot?.on || !plot.querySelector("canvas")) return;
    known = plot;
    plot.on("plotly_relayout", (changes) => {
      camera = changes["scene.camera"] ?? camera;
    });
    const restore = () => camera && Plotly.relayout(plot, { "scene.camera": camera });
    // It draws the same figure again as it finds its size.
    plot.on("plotly_react", restore);
    restore();
  };
  // Plotly reports a turn only if the button is released over its canvas.
  easel.addEventListener("pointerdown", ({ target, pointerId }) => {
    if (target instanceof HTMLCanvasElement) target.setPointerCapture(pointerId);
  });
  new MutationObserver(look).observe(easel, { childList: true, subtree: true });
  look();
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createSurface(store) {
  const chart = new Chart("surface", "The bowl in 3D", () => store.redraw());
  set(chart.canvas, { "aria-hidden": "true" });
  let watched = false;
  return {
    element: chart.element,
    draw({ picture }) {
      const easel = chart.element.closest("[class*=st-key-easel-]");
      if (!(easel instanceof HTMLElement)) return;
      const seen = chart.shows(picture, true) && !store.tableOpen;
      easel.style.setProperty("--surface", seen ? "visible" : "hidden");
      if (!seen) return;
      if (!watched) keepCamera(easel);
      watched = true;
      const [outer, box] = [easel, chart.body].map((part) => part.getBoundingClientRect());
      const { width, height } = box;
      const place = { left: box.left - outer.left, top: box.top - outer.top, width, height };
      for (const [side, pixels] of Object.entries(place)) {
        easel.style.setProperty(`--surface-${side}`, `${pixels}px`);
      }
    },
  };
}
