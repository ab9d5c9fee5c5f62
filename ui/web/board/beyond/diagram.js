/** The model as a diagram: z, a row for each unit or term, and the prediction, with live weights. */

import { set, svg, write } from "../../dom.js";
import { powerOfTen } from "../../format.js";
import { beyond as words } from "../../words.js";
import { Chart } from "../chart.js";
import { term } from "../terms.js";

/** Where things stand, as shares of the width: the input, a row's two ends, and the output. */
const ACROSS = { input: 0.05, from: 0.22, to: 0.78, output: 0.95 };

/**
 * In a few letters, however large.
 * @param {number} weight
 */
function written(weight) {
  const size = Math.abs(weight);
  const digits =
    size < 999.5
      ? size.toFixed(size < 9.995 ? 2 : size < 99.95 ? 1 : 0)
      : powerOfTen(Math.round(Math.log10(size)));
  return weight <= -0.005 ? `−${digits}` : digits;
}

/**
 * A row's weight in, what its node says, and its weight out. A link with no weight has null.
 * @param {Film} film
 * @param {number[]} parameters
 * @param {number} at
 * @returns {[number | null, string, number | null]}
 */
function rowOf({ model, width }, parameters, at) {
  if (model === "polynomial") return [null, `${at + 1}`, parameters[at]];
  const out = model === "network" ? parameters[2 * width + at] : null;
  return [parameters[at], written(parameters[width + at]), out];
}

/**
 * @param {import("../store.js").Store} store
 * @returns {Panel}
 */
export function createDiagram(store) {
  const chart = new Chart("network", "", () => store.redraw());
  chart.title.append(term("model", "Weights"));
  const layer = chart.add("g", "rows");
  const heads = [0, 1, 2].map(() => chart.add("text", "head"));
  const ends = [0, 1].map(() => ({
    ring: chart.add("circle", "node"),
    name: chart.add("text", ""),
  }));
  const foot = chart.add("text", "foot");
  /** @type {ReturnType<typeof createRow>[]} */
  const rows = [];

  /** @param {number} at */
  function createRow(at) {
    const links = [svg("path"), svg("path")];
    const [reach, node] = [svg("rect", { class: "reach" }), svg("rect", { class: "node" })];
    const texts = [0, 1, 2].map(() => svg("text"));
    const element = svg("g", { "data-unit": at }, reach, ...links, node, ...texts);
    for (const type of ["pointerenter", "pointerleave"]) {
      element.addEventListener(type, (event) => {
        const finger = /** @type {PointerEvent} */ (event).pointerType !== "mouse";
        if (type === "pointerenter") store.lit = finger && store.lit === at ? null : at;
        else if (!finger) store.lit = null;
        store.redraw();
      });
    }
    return { element: layer.appendChild(element), links, reach, node, texts };
  }

  return {
    element: set(chart.element, { class: "chart network pictures" }),
    tools: chart.tools,
    draw({ views: { film }, at, settled }) {
      set(chart.body, { "data-empty": !film && "" });
      chart.legend(
        film
          ? [
              ["line weight", "positive"],
              ["line weight negative", "negative"],
            ]
          : [],
      );
      if (!film || !chart.visible) return;
      chart.layOut({ x: [0, 1], y: [0, 1], xLabel: "", yLabel: "", bare: true });
      const { parameters, dead } = film.frames[store.shows("descent") ? at : 0];
      const { em, width } = chart;
      const [top, bottom] = [1.2 * em, chart.height - 1.5 * em];
      const [pitch, middle] = [Math.min((bottom - top) / film.width, 3 * em), (top + bottom) / 2];
      const size = Math.min(0.92 * em, 0.9 * pitch, width / 19);
      const { input, from, to, output } = Object.fromEntries(
        Object.entries(ACROSS).map(([name, share]) => [name, share * width]),
      );
      const columns = [-3.3, 0, 3.3].map((across) => width / 2 + across * size);
      const gap = 1.6 * size;
      while (rows.length > film.width) rows.pop()?.element.remove();
      while (rows.length < film.width) rows.push(createRow(rows.length));
      set(layer, { "font-size": size });
      rows.forEach(({ element, links, reach, node, texts }, unit) => {
        const y = middle + (unit + 0.5 - film.width / 2) * pitch;
        const [inward, label, outward] = rowOf(film, parameters, unit);
        // A link stops short of its weight, whose sign a line through it would hide.
        const paths = [
          `M${input} ${middle}L${from} ${y}H${columns[0] - (inward === null ? -gap : gap)}`,
          `M${output} ${middle}L${to} ${y}H${columns[2] + (outward === null ? -gap : gap)}`,
        ];
        [inward, outward].forEach((weight, side) => {
          const thick =
            weight === null ? 1 : 0.6 + Math.min(0.16 * em * Math.abs(weight), 0.4 * pitch, em / 2);
          set(links[side], {
            d: paths[side],
            class: weight === null ? "fixed" : weight < 0 ? "weight negative" : "weight",
            "stroke-width": thick.toFixed(1),
          });
        });
        const tall = Math.min(1.5 * size, 0.94 * pitch);
        set(reach, { x: from, y: y - pitch / 2, width: to - from, height: pitch });
        set(node, {
          x: columns[1] - 1.6 * size,
          y: y - tall / 2,
          width: 3.2 * size,
          height: tall,
          rx: tall / 2,
        });
        [inward, label, outward].forEach((said, column) => {
          const text = typeof said === "number" ? written(said) : (said ?? "");
          write(set(texts[column], { x: columns[column], y: y + 0.33 * size }), text);
        });
        set(element, { "data-lit": store.lit === unit, "data-dead": dead.includes(unit) });
      });
      const said = words.diagram[film.model];
      heads.forEach((head, column) => {
        const y = middle - (film.width * pitch) / 2 - 0.3 * em;
        write(set(head, { x: columns[column], y }), said.heads[column]);
      });
      ends.forEach(({ ring, name }, side) => {
        const cx = side ? output : input;
        set(ring, { cx, cy: middle, r: Math.min(0.8 * em, input - 1) });
        write(set(name, { x: cx, y: middle + 0.28 * em }), side ? said.output : "z");
      });
      const bias = written(parameters[parameters.length - 1]);
      set(foot, {
        x: width / 2,
        y: chart.height - 0.3 * em,
        "font-size": Math.min(0.92 * em, width / 25),
      });
      write(
        foot,
        said.formula({
          bias,
          bend: store.payload.method.activation?.[store.state.activation ?? ""] ?? "",
        }),
      );
      if (settled) {
        chart.describe(
          film.names.map((name, n) => `${name} = ${written(parameters[n])}`).join(", "),
        );
      }
    },
  };
}
