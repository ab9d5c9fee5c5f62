/** Save charts as one SVG or PNG, just as they stand on screen: the board's own, or Plotly's. */

import { html, set, svg } from "./dom.js";

/** A file has no style sheets, so its marks must carry these themselves. */
const PAINT = [
  ...["fill", "fill-opacity", "opacity", "display", "paint-order"],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap"],
  ...["stroke-linejoin", "font-size", "font-weight", "font-family", "font-style"],
  ...["text-anchor", "dominant-baseline", "visibility"],
];
/** Image pixels per screen pixel: sharp enough for a slide. */
const SHARPNESS = 2;
const MARGIN = 12;
const CAPTION = 24;

/** @param {Element} element */
const boxOf = (element) => element.getBoundingClientRect();

/** @param {Element} element */
function placed(element) {
  const { x, y, width, height } = boxOf(element);
  return { x, y, width, height };
}

/** Slide programs know no `color()`, which is how a browser reports a mixed colour. */
const portable = (/** @type {string} */ value) =>
  value.replace(/color\(srgb (\S+) (\S+) (\S+?)(?: \/ (\S+))?\)/, (_, r, g, b, alpha = 1) => {
    const [red, green, blue] = [r, g, b].map((share) => Math.round(255 * share));
    return `rgba(${red}, ${green}, ${blue}, ${alpha})`;
  });

/** Whatever opens the file may lack the page's font, so each piece of text keeps its width. */
const heldTo = (/** @type {number} */ width) => ({
  textLength: width,
  lengthAdjust: "spacingAndGlyphs",
});

/** @param {Element} original */
function painted(original) {
  const copy = /** @type {Element} */ (original.cloneNode(true));
  const copies = copy.querySelectorAll("*");
  original.querySelectorAll("*").forEach((mark, at) => {
    const style = getComputedStyle(mark);
    const paint = PAINT.map((name) => `${name}:${portable(style.getPropertyValue(name))}`);
    set(copies[at], { style: paint.join(";"), tabindex: null, role: null });
    if (mark instanceof SVGTextElement && mark.getComputedTextLength() > 0) {
      set(copies[at], heldTo(mark.getComputedTextLength()));
    }
  });
  return set(copy, placed(original));
}

/**
 * @param {Element} like
 * @param {string} words
 * @param {import("./dom.js").Attributes} place
 */
function lettering(like, words, place) {
  const { color, fontWeight, fontSize, fontFamily } = getComputedStyle(like);
  const font = { "font-weight": fontWeight, "font-size": fontSize, "font-family": fontFamily };
  return svg("text", { fill: portable(color), ...font, ...place }, words);
}

/**
 * A chart's title, equation and legend, which are HTML.
 * @param {Element} chart
 */
function labels(chart) {
  return [...chart.querySelectorAll("h2, .legend span, .equation > :not([hidden])")].flatMap(
    (label) => {
      const [range, outer] = [new Range(), boxOf(label.parentElement ?? label)];
      range.selectNodeContents(label);
      if (label.matches(".legend *")) range.setStart(label, 1);
      const box = range.getBoundingClientRect();
      if (box.width === 0 || box.top >= outer.bottom) return []; // Hidden, or cut off.
      const width = Math.min(box.width, boxOf(chart).right - box.left);
      const place = { x: box.left, y: box.top + 0.78 * box.height, ...heldTo(width) };
      return lettering(label, label.textContent ?? "", place);
    },
  );
}

/**
 * @param {Element} plot
 * @param {boolean} flat Whether it can be drawn in lines. The surface cannot.
 */
async function fromPlotly(plot, flat) {
  const place = placed(plot);
  const size = { width: place.width, height: place.height, scale: flat ? 1 : SHARPNESS };
  const href = await Plotly.toImage(plot, { ...size, format: flat ? "svg" : "png" });
  if (!flat) return svg("image", { href, ...place });
  const source = decodeURIComponent(href.slice(href.indexOf(",") + 1));
  return set(new DOMParser().parseFromString(source, "image/svg+xml").documentElement, place);
}

/** @param {Element} chart */
async function marksOf(chart) {
  if (!chart.matches(".chart")) return [await fromPlotly(chart, true)];
  const drawings = [...chart.querySelectorAll(".plot > svg, .legend svg")].map(painted);
  const easel = chart.matches(".surface") ? chart.closest("[class*=st-key-easel-]") : null;
  const surface = easel?.querySelector(".js-plotly-plot");
  return [...drawings, ...labels(chart), ...(surface ? [await fromPlotly(surface, false)] : [])];
}

/**
 * Those on show, in the order that they are read.
 * @param {ParentNode} within
 */
export const chartsIn = (within) =>
  [...within.querySelectorAll(".board .chart, [class*=st-key-figure-] .js-plotly-plot")].filter(
    (chart) => chart.clientWidth > 0 && getComputedStyle(chart).visibility === "visible",
  );

/**
 * @param {Element[]} charts
 * @param {{format: "svg" | "png", name: string, caption?: string}} options
 */
export async function saveImage(charts, { format, name, caption }) {
  const boxes = charts.map(boxOf);
  const x = Math.min(...boxes.map((box) => box.left)) - MARGIN;
  const y = Math.min(...boxes.map((box) => box.top)) - MARGIN;
  const bottom = Math.max(...boxes.map((box) => box.bottom)) + (caption ? CAPTION : 0);
  const width = Math.round(Math.max(...boxes.map((box) => box.right)) + MARGIN - x);
  const height = Math.round(bottom + MARGIN - y);
  const fill = getComputedStyle(charts[0]).getPropertyValue("--page");
  const drawing = svg(
    "svg",
    { width, height, viewBox: `${x} ${y} ${width} ${height}` },
    svg("rect", { x, y, width, height, fill }),
    ...(caption ? [lettering(charts[0], caption, { x: x + MARGIN, y: bottom })] : []),
    ...(await Promise.all(charts.map(marksOf))).flat(),
  );
  const source = encodeURIComponent(new XMLSerializer().serializeToString(drawing));
  let href = `data:image/svg+xml;charset=utf-8,${source}`;
  if (format === "png") {
    const image = html("img", { src: href });
    await image.decode();
    const canvas = html("canvas", { width: SHARPNESS * width, height: SHARPNESS * height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL("image/png");
  }
  html("a", { href, download: `${name}.${format}` }).click();
}
