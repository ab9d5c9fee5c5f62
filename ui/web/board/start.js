/** The square on a map of the loss that marks where descent starts, and that can be dragged. */

import { set } from "../dom.js";
import { number } from "../format.js";
import { contours as words } from "../words.js";

/** Half its side, in font sizes. A minimum's cross is as large. */
export const ARM = 0.42;

/**
 * @param {import("./chart.js").Chart} chart
 * @param {string} ink
 * @param {Pair} beside Where its name is pinned, in font sizes from it.
 */
export function createStart(chart, ink, [across, down] = [-1.4, 0.4]) {
  const grip = set(chart.add("rect", `grip ${ink}`), {
    role: "button",
    tabindex: 0,
    "data-start": "",
  });
  const note = chart.add("text", "note");
  note.textContent = "start";
  return {
    marks: [grip, note],
    /**
     * @param {Pair} values
     * @param {boolean} settled
     * @param {(to: Pair) => Edit} moved
     * @returns {import("./drag.js").Handle}
     */
    draw(values, settled, moved) {
      const [[w, b], { em }] = [values, chart];
      const [x, y, arm] = [chart.x(w), chart.y(b), ARM * em];
      set(grip, { x: x - arm, y: y - arm, width: 2 * arm, height: 2 * arm });
      chart.pin(note, [x + across * em, y + down * em]);
      if (settled) set(grip, { "aria-label": words.start({ w: number(w), b: number(b) }) });
      return { element: grip, at: [x, y], values, moved };
    },
  };
}
