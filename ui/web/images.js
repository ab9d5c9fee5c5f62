/** In the Share dialog: each chart on the page, to save by itself. */

import { button, html, mounted } from "./dom.js";
import { chartsIn, saveImage } from "./image.js";
import { images as words } from "./words.js";

/** @param {Element} chart */
function titleOf(chart) {
  if (chart.matches(".chart")) {
    return chart.matches(".scatter") ? words.scatter : chart.querySelector("h2")?.textContent || "";
  }
  const [y, x] = [".ytitle", ".xtitle"].map((axis) => chart.querySelector(axis)?.textContent ?? "");
  return y && x ? words.against({ y, x }) : y || x;
}

/**
 * @param {Element} chart
 * @param {number} at
 */
function row(chart, at) {
  const title = titleOf(chart) || words.numbered({ number: at + 1 });
  const name = (title.toLowerCase().match(/[\p{L}\d]+/gu) ?? ["chart"]).slice(0, 8).join("-");
  const buttons = /** @type {const} */ (["svg", "png"]).map((format) =>
    button(format.toUpperCase(), () => saveImage([chart], { format, name }), {
      "aria-label": words.save({ title, format: format.toUpperCase() }),
    }),
  );
  return html("li", {}, html("span", {}, title), ...buttons);
}

export default mounted(({ parentElement }) => {
  const element = parentElement.appendChild(html("div", { class: "images" }));
  return () => {
    const rows = chartsIn(document).map(row);
    const said = html("p", {}, rows.length > 0 ? words.asShown : words.none);
    element.replaceChildren(said, html("ul", {}, ...rows));
  };
});
