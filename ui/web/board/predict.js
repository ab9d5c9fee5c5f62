/** Choosing an x, and reading its y off each line. */

import { html, set, svg, write } from "../dom.js";
import { quantity } from "../format.js";
import { predict as words } from "../words.js";
import { clamp } from "./chart.js";
import { createSlider, stopsOf } from "./slider.js";

/** @typedef {{ink: string, name: string, line: Line}} Named */

/**
 * @param {import("./chart.js").Chart} chart
 * @param {import("./store.js").Store} store
 */
export function createPredict(chart, store) {
  const guide = chart.add("path", "guide");
  const readings = chart.add("g", "");
  const grip = set(chart.add("circle", "grip pinned"), {
    role: "button",
    tabindex: 0,
    "aria-label": words.grip,
  });
  const title = html("span");
  const most = store.payload.limits.input;
  const slider = createSlider(store, {
    ...{ label: words.slider, title, boxLabel: words.box, allowed: [-most, most], whole: false },
    edit: (predict) => ({ predict }),
  });
  const [values, caution] = [html("p", { class: "readings" }), html("p", { class: "caution" })];
  const element = html("div", { class: "strip predict" }, slider.element, values, caution);
  /** @type {import("./drag.js").Handle[]} */
  let handles = [];

  return {
    element,
    handles: () => handles,
    /**
     * @param {Frame} frame
     * @param {Named[]} lines
     */
    draw({ predict: x, state: { points }, payload }, lines) {
      const { about, report } = payload;
      element.hidden = x === null || !report;
      for (const mark of [guide, readings, grip]) set(mark, { display: element.hidden && "none" });
      handles = [];
      if (x === null || !report) return;
      write(title, about.x.label);
      slider.draw(x, stopsOf(report.rulers.x));
      const read = lines.map((named) => ({
        ...named,
        y: named.line.slope * x + named.line.intercept,
      }));
      values.replaceChildren(
        ...read.map(({ ink, name, y }) => {
          const known = Number.isFinite(y) ? y : null;
          const value = html("b", { "data-readout": `${ink}-prediction`, "data-value": known });
          value.append(quantity(y, about.y.unit));
          return html("span", { class: ink }, `${name}: `, value);
        }),
      );
      const xs = points.map((point) => point.x);
      const [low, high] = [Math.min(...xs), Math.max(...xs)];
      const outside = x < low || x > high;
      const ends = report.predicted;
      const said = outside ? words.outside : words.inside;
      set(caution, { "data-outside": outside });
      write(caution, ends ? said({ ...ends, edge: x < low ? ends.low : ends.high }) : "");
      if (ends?.when && x === payload.state.predict) values.prepend(html("span", {}, ends.when));

      const { em, width, height } = chart;
      const left = clamp(chart.x(x), 0, width);
      const seen = read.filter(({ y }) => Math.abs(chart.y(y) - height / 2) <= height / 2);
      const across = seen.map(({ y }) => `M${left} ${chart.y(y)}H0`);
      set(guide, { d: `M${left} 0V${height}${across.join("")}` });
      readings.replaceChildren(
        ...seen.map(({ ink, y }) =>
          svg("circle", { class: `marker ${ink}`, cx: left, cy: chart.y(y), r: 0.42 * em }),
        ),
      );
      const at = /** @type {Pair} */ ([left, height - 0.7 * em]);
      set(grip, { cx: at[0], cy: at[1], r: 0.5 * em });
      handles = [{ element: grip, at, values: [x, 0], moved: ([predict]) => ({ predict }) }];
    },
  };
}
