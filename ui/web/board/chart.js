/** An SVG chart's frame: its size, scales, axes and legend. The marks are its owner's. */

import { html, set, svg } from "../dom.js";
import { board } from "../words.js";
import { linearTicks, logTicks } from "./ticks.js";

/** Browsers misdraw coordinates far beyond this many pixels. */
export const FAR = 1e6;
/** A digit's width, as a share of the font size. */
const DIGIT = 0.5;
/** The smallest legible axis title, as a share of its usual size. */
const MIN_TITLE_SCALE = 0.7;

/**
 * @typedef {object} Axes
 * @property {Pair} x
 * @property {Pair} y
 * @property {string} xLabel
 * @property {string} yLabel
 * @property {boolean} [logY] The y range is in powers of ten.
 * @property {boolean} [logX] So is the x range.
 * @property {boolean} [wholeX]
 * @property {boolean} [short] Long numbers are written with a power of ten.
 * @property {boolean} [bare] No ticks and no labels.
 * @property {[boolean, boolean]} [years] Whether x, and y, go without a thousands separator.
 * @property {[number, string][][]} [dateTicks] Ways to mark x. The first with room is used.
 * @property {number} [under] It shares the x axis of a chart above, which begins this far in.
 * @property {boolean} [equal] Widen a range until a unit is as long across as up.
 */

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/**
 * @param {Pair} range
 * @param {number} span
 * @returns {Pair}
 */
function widened([low, high], span) {
  const extra = Math.max(0, span - (high - low)) / 2;
  return [low - extra, high + extra];
}

/**
 * A range wide enough for floats to tell its ticks apart.
 * @param {Pair} range
 */
const drawable = (range) =>
  widened(range, range[0] === 0 && range[1] === 0 ? 2 : 1e-14 * Math.abs(range[1]));

export class Chart {
  /** @type {Pair} */
  xRange = [0, 1];
  /** @type {Pair} */
  yRange = [0, 1];
  /** The plotting area's size, and the font's, in pixels. */
  width = 1;
  height = 1;
  em = 14;
  /** Points are drawn this many times their usual size. */
  dotScale = 1;
  #outer = { width: 0, height: 0 };
  #laidOut = "";
  #keys = "";
  #axes = svg("g", { class: "axes", "aria-hidden": "true" });
  #legend = html("div", { class: "legend" });
  /** Clips its content, with the origin at the plotting area's top left. */
  marks = svg("svg");
  #origin = { left: 0, top: 0 };
  canvas = svg("svg", { role: "group" }, this.#axes, this.marks);
  title = html("h2");
  tools = html("div", { class: "tools" });
  body = html("div", { class: "plot" }, this.canvas);

  /**
   * @param {string} name
   * @param {string} title
   * @param {() => void} resized
   */
  constructor(name, title, resized) {
    this.title.textContent = title;
    const header = html("header", {}, this.title, this.tools);
    this.element = html("section", { class: `chart ${name}` }, header, this.#legend, this.body);
    new ResizeObserver(([{ contentRect }]) => {
      this.#outer = { width: contentRect.width, height: contentRect.height };
      const style = getComputedStyle(this.body);
      this.em = Number.parseFloat(style.fontSize) || this.em;
      this.dotScale = Number(style.getPropertyValue("--dot")) || 1;
      resized();
    }).observe(this.body);
  }

  /** Its width, as a multiple of its height. */
  get shape() {
    return this.#outer.width / this.#outer.height;
  }

  get left() {
    return this.#origin.left;
  }

  get visible() {
    return this.#outer.width > 0 && this.#outer.height > 0;
  }

  /**
   * Whether there is anything to draw, and room for it. If not, the marks make way for the reason.
   * @param {object | null} picture
   * @param {boolean} ready Python may have yet to send what this chart needs.
   */
  shows(picture, ready) {
    set(this.body, { "data-empty": picture ? !ready && "" : board.noBowl });
    return this.visible && picture !== null && ready;
  }

  /** @param {number} value */
  x(value) {
    return ((value - this.xRange[0]) / (this.xRange[1] - this.xRange[0])) * this.width;
  }

  /** @param {number} value */
  y(value) {
    return ((this.yRange[1] - value) / (this.yRange[1] - this.yRange[0])) * this.height;
  }

  /**
   * A pointer's place in the plotting area, in pixels.
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {Pair}
   */
  locate({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left - this.#origin.left, clientY - top - this.#origin.top];
  }

  /**
   * The values at a pixel, kept inside the chart and with no more digits than a pixel can show.
   * @param {number} left
   * @param {number} top
   * @returns {Pair}
   */
  valuesAt(left, top) {
    /** @type {(share: number, range: Pair, pixels: number) => number} */
    const value = (share, [low, high], pixels) => {
      const power = Math.floor(Math.log10((high - low) / pixels));
      const units = Math.round((low + clamp(share, 0, 1) * (high - low)) / 10 ** power);
      return Number(`${units}e${power}`);
    };
    return [
      value(left / this.width, this.xRange, this.width),
      value(1 - top / this.height, this.yRange, this.height),
    ];
  }

  /** @param {Axes} axes */
  layOut(axes) {
    const { em } = this;
    const key = JSON.stringify([axes, this.#outer, em]);
    if (key === this.#laidOut) return;
    this.#laidOut = key;
    const top = 0.4 * em;
    this.height = Math.max(
      1,
      this.#outer.height - top - (axes.bare ? 0 : axes.under ? top : 2.7 * em),
    );
    this.xRange = drawable(axes.x);
    this.yRange = drawable(axes.y);
    if (axes.bare) {
      [this.#origin, this.width] = [{ left: 0, top }, this.#outer.width];
      set(this.marks, { x: 0, y: top, width: this.width, height: this.height });
      return;
    }
    const most = axes.under ? 5 : clamp(this.height / (2.4 * em), 2.5, 8);
    const yTicks = () =>
      axes.logY
        ? logTicks(this.yRange, most)
        : linearTicks(this.yRange, most, { years: axes.years?.[1], short: axes.short });
    /** @param {import("./ticks.js").Tick[]} ticks */
    const room = (ticks) => DIGIT * em * Math.max(1, ...ticks.map(({ label }) => label.length));
    const fitWidth = () => {
      const left = axes.under ?? Math.min(1.8 * em + room(yTicks()), this.#outer.width / 2);
      this.#origin = { left, top };
      this.width = Math.max(1, this.#outer.width - this.#origin.left - 0.6 * em);
    };
    fitWidth();
    if (axes.equal) {
      const [across, up] = [this.xRange, this.yRange].map(([low, high]) => high - low);
      this.yRange = widened(this.yRange, (across * this.height) / this.width);
      fitWidth();
      this.xRange = widened(this.xRange, (up * this.width) / this.height);
    }
    const style = { least: axes.wholeX ? 1 : 0, years: axes.years?.[0], short: axes.short };
    const crowd = room(linearTicks(this.xRange, 6, style)) + 1.2 * em;
    const xTicks = axes.logX
      ? logTicks(this.xRange, clamp(this.width / (3 * em), 2, 10), true)
      : linearTicks(this.xRange, clamp(this.width / crowd, 2, 10), style);
    const dated = (axes.dateTicks ?? [])
      .map((way) => way.map(([value, label]) => ({ value, label })))
      .map((way) => way.filter(({ value }) => this.x(value) >= 0 && this.x(value) <= this.width))
      .filter((way) => way.length > 1);
    const roomy = dated.find((way) => this.x(way[1].value) - this.x(way[0].value) > room(way) + em);
    // A low chart under another has room for its ends and its middle.
    const marked = yTicks().filter(
      ({ value }, at, all) => !axes.under || !value || at % (all.length - 1) === 0,
    );
    this.#drawAxes(axes, roomy ?? dated.at(-1) ?? xTicks, marked);
  }

  /**
   * @param {Axes} axes
   * @param {import("./ticks.js").Tick[]} xTicks
   * @param {import("./ticks.js").Tick[]} yTicks
   */
  #drawAxes({ xLabel, yLabel, under }, xTicks, yTicks) {
    const { width, height, em } = this;
    const { left, top } = this.#origin;
    /** @type {(words: string, x: number, y: number, anchor: string) => SVGTextElement} */
    const text = (words, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, words);
    /**
     * Create an axis title that fits in `pixels`: in smaller type first, and only then truncated.
     * @type {(label: string, pixels: number, x: number, y: number) => SVGTextElement}
     */
    const createTitle = (label, pixels, x, y) => {
      const capacity = Math.max(8, pixels / (0.45 * em));
      const scale = clamp(capacity / label.length, MIN_TITLE_SCALE, 1);
      const maxLength = Math.round(capacity / scale);
      const fitted = label.length > maxLength ? `${label.slice(0, maxLength - 1)}…` : label;
      return set(text(fitted, x, y, "middle"), { class: "name", style: `--scale: ${scale}` });
    };
    const grid = [
      ...xTicks.map(({ value }) => `M${this.x(value)} 0V${height}`),
      ...yTicks.map(({ value }) => `M0 ${this.y(value)}H${width}`),
    ];
    /** @param {import("./ticks.js").Tick} tick */
    const fits = ({ value, label }) =>
      this.x(value) + (DIGIT * em * label.length) / 2 <= width + 0.6 * em;
    set(this.marks, { x: left, y: top, width, height });
    set(this.#axes, { transform: `translate(${left} ${top})` }).replaceChildren(
      svg("path", { class: "grid", d: grid.join("") }),
      svg("path", { class: "spine", d: `M0 0V${height}H${width}` }),
      ...(under ? [] : xTicks).map((tick) =>
        text(tick.label, this.x(tick.value), height + 1.1 * em, fits(tick) ? "middle" : "end"),
      ),
      ...yTicks.map(({ value, label }) => text(label, -0.35 * em, this.y(value) + 0.3 * em, "end")),
      createTitle(xLabel, width + left, width / 2, height + 2.35 * em),
      set(createTitle(yLabel, height + 2 * em, -height / 2, 0.95 * em - left), {
        transform: "rotate(-90)",
      }),
    );
  }

  /**
   * Add a mark, above those already added.
   * @template {keyof SVGElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {string} classes
   */
  add(tag, classes) {
    return this.marks.appendChild(svg(tag, { class: classes }));
  }

  /** @param {([string, string] | false | null | undefined)[]} entries Line classes, and a label. */
  legend(entries) {
    const shown = entries.filter((entry) => !!entry);
    if (`${shown}` === this.#keys) return;
    this.#keys = `${shown}`;
    const swatch = (/** @type {string} */ classes) =>
      svg(
        "svg",
        { "aria-hidden": "true" },
        classes.startsWith("dot")
          ? svg("circle", { class: classes, cx: "50%", cy: "50%", r: "0.22em" })
          : svg("line", { class: classes, x2: "100%", y1: "50%", y2: "50%" }),
      );
    this.#legend.replaceChildren(
      ...shown.map(([classes, label]) => html("span", {}, swatch(classes), label)),
    );
  }

  /** @param {string} summary The chart in words, for screen readers. */
  describe(summary) {
    set(this.canvas, { "aria-label": summary });
  }

  /**
   * Put a label beside a place, on whichever side has room.
   * @param {SVGTextElement} label
   * @param {Pair} place
   */
  pin(label, [x, y]) {
    const half = (DIGIT * this.em * (label.textContent ?? "").length) / 2;
    set(label, {
      x: clamp(x, Math.min(half, this.width / 2), Math.max(this.width - half, this.width / 2)),
      y: y < 2 * this.em ? y + 1.6 * this.em : y - 0.9 * this.em,
      "text-anchor": "middle",
    });
  }
}

/** @param {Pair[]} pixels */
export const polyline = (pixels) =>
  pixels.map(([x, y], at) => `${at ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");

/**
 * The mark of a minimum.
 * @param {Pair} place
 * @param {number} arm
 */
export const cross = ([x, y], arm) =>
  `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;

/**
 * A path's corners in pixels, without those that would be drawn over an earlier one.
 * @param {(index: number) => Pair} place
 * @param {number} end
 */
export function corners(place, end) {
  const kept = [place(0)];
  /** @type {(a: Pair, b: Pair | undefined) => boolean} */
  const near = (a, b) => b !== undefined && Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) < 2;
  for (let step = 1; step <= Math.ceil(end); step++) {
    const next = place(Math.min(step, end));
    const [x, y] = kept[kept.length - 1];
    const share = FAR / Math.hypot(next[0] - x, next[1] - y);
    if (!(share > 1)) {
      // Too long to draw: end on the part of this step that can be.
      if (share > 0) kept.push([x + share * (next[0] - x), y + share * (next[1] - y)]);
      break;
    }
    const repeat = near(next, [x, y]) || near(next, kept[kept.length - 2]);
    if (step >= end || !repeat) kept.push(next);
  }
  return kept;
}
