/** Read a rendered chart as a user does: its scales come from its tick labels and grid lines. */
import assert from "node:assert/strict";
import { EM, fireEvent, pointerCaptures } from "./fake_browser.js";

/** `polyline` in chart.js rounds coordinates to one decimal. */
export const ROUNDING = 0.051;

/** Compare numbers, or nested arrays of them, with an absolute tolerance. */
export function assertClose(actual, expected, tolerance = 1e-6) {
  const [actuals, expecteds] = [actual, expected].map((values) => [values].flat(Infinity));
  assert.ok(
    actuals.length === expecteds.length &&
      actuals.every(
        (value, index) => value !== null && Math.abs(value - expecteds[index]) <= tolerance,
      ),
    `Expected ${JSON.stringify(expected)} ± ${tolerance}, but got ${JSON.stringify(actual)}`,
  );
}

export const parseNumbers = (text) => (text.match(/-?[\d.]+(e[-+]?\d+)?/g) ?? []).map(Number);

export function parseVertices(path) {
  const numbers = parseNumbers(path);
  return numbers.flatMap((x, index) => (index % 2 ? [] : [[x, numbers[index + 1]]]));
}

export const getNumbers = (element, ...names) =>
  names.map((name) => Number.parseFloat(element.getAttribute(name)));

function parseLabel(label) {
  const text = label.replace(/(^|×)10(?=[⁻⁰¹²³⁴-⁹])/, (_, times) => (times ? "e" : "1e"));
  return Number(text.normalize("NFKC").replaceAll("−", "-").replaceAll(",", ""));
}

/** Return the linear map through the first and last pair of `inputs` and `outputs`. */
const createLinearMap = (inputs, outputs) => (input) =>
  outputs[0] + ((input - inputs[0]) * (outputs.at(-1) - outputs[0])) / (inputs.at(-1) - inputs[0]);

/** The scales are those at construction. Log axes take values, and give ranges as exponents. */
export class Plot {
  constructor(element, render, { logX = false, logY = false } = {}) {
    Object.assign(this, { element, render });
    this.canvas = element.querySelector(".plot > svg");
    this.marks = this.canvas.lastElementChild;
    const box = getNumbers(this.marks, "x", "y", "width", "height");
    [this.left, this.top, this.width, this.height] = box;
    const grid = element.querySelector(".grid")?.getAttribute("d") ?? "";
    const texts = [...element.querySelectorAll(".axes text")].map((text) => text.textContent);
    const xPixels = [...grid.matchAll(/M([^ ]+) 0V/g)].map((match) => Number(match[1]));
    const yPixels = [...grid.matchAll(/M0 ([^HVM]+)H/g)].map((match) => Number(match[1]));
    this.titles = texts.splice(-2);
    this.yLabels = texts.splice(texts.length - yPixels.length);
    this.xLabels = texts;
    const [scaleX, scaleY] = [logX, logY].map((isLog) => (isLog ? Math.log10 : Number));
    const xTicks = this.xLabels.map(parseLabel).map(scaleX);
    const yTicks = this.yLabels.map(parseLabel).map(scaleY);
    this.x = (value) => createLinearMap(xTicks, xPixels)(scaleX(value));
    this.y = (value) => createLinearMap(yTicks, yPixels)(scaleY(value));
    this.xRange = [0, this.width].map(createLinearMap(xPixels, xTicks));
    this.yRange = [this.height, 0].map(createLinearMap(yPixels, yTicks));
    this.unitsPerPixel = [
      (this.xRange[1] - this.xRange[0]) / this.width,
      (this.yRange[1] - this.yRange[0]) / this.height,
    ];
  }

  toPixel = (x, y) => [this.x(x), this.y(y)];

  find(selector) {
    const mark = this.marks.querySelector(selector);
    assert.ok(mark, `No mark matches ${selector}`);
    return mark;
  }

  findAll = (selector) => [...this.marks.querySelectorAll(selector)];
  getPath = (selector) => this.find(selector).getAttribute("d");
  getVertices = (selector) => parseVertices(this.getPath(selector));
  getCenter = (selector) => getNumbers(this.find(selector), "cx", "cy");

  getRectCenter(selector) {
    const [x, y, width, height] = getNumbers(this.find(selector), "x", "y", "width", "height");
    return [x + width / 2, y + height / 2];
  }

  /** The texts of the notes that are neither empty nor hidden. */
  get notes() {
    return this.findAll(".note:not([display=none])")
      .map((note) => note.textContent)
      .filter(Boolean);
  }

  /** Each legend entry's swatch classes and label. */
  get legend() {
    return [...this.element.querySelectorAll(".legend > span")].map((entry) => [
      entry.firstChild.firstChild.getAttribute("class"),
      entry.textContent,
    ]);
  }

  get legendClasses() {
    return this.legend.map(([classes]) => classes);
  }

  get description() {
    return this.canvas.getAttribute("aria-label");
  }

  /** Assert that a path is the segment of y = slope × x + intercept that crosses the chart. */
  assertLine(mark, { slope, intercept }) {
    const path = (typeof mark === "string" ? this.find(mark) : mark).getAttribute("d");
    const [left, right] = this.xRange.map((x) => this.y(slope * x + intercept));
    const vertices = parseVertices(path);
    assert.equal(vertices.length, 2);
    vertices.forEach(([x, y], end) => {
      assertClose(y, left + ((right - left) * x) / this.width);
      if (y >= 0 && y <= this.height) assertClose(x, end * this.width);
    });
  }

  /** Assert that every visible text is anchored inside the chart, and every dot has a sane size. */
  assertLegible() {
    for (const text of this.findAll("text")) {
      if (!text.textContent || text.closest("[display=none], .badge")) continue;
      const [x, y] = getNumbers(text, "x", "y");
      assert.ok(x >= 0 && x <= this.width && y >= 0 && y <= this.height, text.outerHTML);
    }
    for (const dot of this.findAll("circle")) {
      if (dot.closest("[display=none], .badge")) continue;
      const [radius] = getNumbers(dot, "r");
      assert.ok(radius === 0 || (radius >= EM / 5 && radius <= EM), dot.outerHTML);
    }
  }

  /** Dispatch a pointer event at a pixel of the plotting area, and draw. */
  firePointer(type, [x, y], options = {}) {
    const position = { clientX: x + this.left, clientY: y + this.top };
    const event = fireEvent(this.canvas, type, { ...position, ...options });
    const { pointerId } = event;
    if (type === "pointerup" && pointerCaptures.delete(pointerId)) {
      fireEvent(this.canvas, "lostpointercapture", { pointerId });
    }
    this.render();
    return event;
  }

  startDrag(from, to, options) {
    this.firePointer("pointerdown", from, options);
    this.firePointer("pointermove", to, options);
  }

  endDrag(options) {
    this.firePointer("pointerup", [0, 0], options);
  }

  drag(from, to, options) {
    this.startDrag(from, to, options);
    this.endDrag(options);
  }
}
