/** Fitting by hand: a line with two handles, its errors, and sliders for its w and b. */

import { html, set, svg, write } from "../dom.js";
import { number, quantity } from "../format.js";
import { scatter as words } from "../words.js";
import { clamp, FAR } from "./chart.js";
import { handParameters } from "./equation.js";
import { lineOf } from "./scaling.js";
import { createSlider, stopsOf } from "./slider.js";
import { term } from "./terms.js";

/** Where the handles sit, as shares of the chart's width. */
const PLACES = [0.18, 0.82];
/** Up to this many points, each error is written beside its mark. */
const FEW = 6;
/** A lesson brings these in one after another. A board that names none shows the squares. */
const MARKS = /** @type {const} */ (["squares", "errors", "line"]);

/** @param {import("./store.js").Store} store */
export const handMarks = (store) => MARKS.find((part) => store.shows(part)) ?? "squares";

/**
 * A scene that quotes the line's numbers holds it still.
 * @param {import("./store.js").Store} store
 */
export const handMoves = (store) =>
  store.shows("sliders") || !MARKS.some((part) => store.shows(part));

/**
 * Return the x of each handle on a chart with this x range.
 * @param {Pair} range
 */
export const getHandleXs = ([low, high]) => PLACES.map((share) => low + share * (high - low));

/**
 * @param {import("./chart.js").Chart} chart
 * @param {import("./store.js").Store} store
 */
export function createHand(chart, store) {
  const marks = handMarks(store);
  const errors = chart.add("path", marks === "squares" ? "squares" : "line own thin");
  const labels = chart.add("g", "");
  const grips = words.grips.map((label) =>
    set(chart.add("rect", "grip own"), { role: "button", tabindex: 0, "aria-label": label }),
  );
  /** @type {Pair | null} */
  let line = null;

  /** @returns {import("./drag.js").Handle[]} */
  function handles() {
    const hand = line;
    if (!hand || !handMoves(store)) return [];
    const xs = getHandleXs(chart.xRange);
    const ys = xs.map((x) => hand[0] * x + hand[1]);
    return grips.map((element, end) => ({
      element,
      at: [chart.x(xs[end]), clamp(chart.y(ys[end]), 0, chart.height)],
      values: [xs[end], ys[end]],
      moved: ([, y]) => {
        const slope = (y - ys[1 - end]) / (xs[end] - xs[1 - end]);
        return { hand: [slope, y - slope * xs[end]] };
      },
    }));
  }

  return {
    handles,
    /** @param {Frame} frame */
    draw({ hand, state: { points }, payload: { about } }) {
      line = hand;
      const [held, side] = [handles(), 1.05 * chart.em];
      for (const grip of grips) set(grip, { display: held.length > 0 ? null : "none" });
      for (const { element, at } of held) {
        set(element, { x: at[0] - side / 2, y: at[1] - side / 2, width: side, height: side });
      }
      const squared = marks === "squares" && about.squares && !about.crowded;
      const drawn = (hand && marks !== "line" ? points : []).map(({ x, y }) => {
        const predicted = hand ? hand[0] * x + hand[1] : y;
        const [left, top] = [chart.x(x), chart.y(y)];
        const length = clamp(chart.y(predicted) - top, -FAR, FAR);
        // A square leans towards the middle of the chart, where there is room for it.
        const across = squared ? Math.abs(length) * (left < chart.width / 2 ? 1 : -1) : 0;
        return { left, top, length, across, error: Number((predicted - y).toPrecision(9)) };
      });
      // All are drawn the same way round, or two that overlap would cancel.
      const outlines = drawn.map(({ left, top, length, across }) => {
        const corner = `${left + Math.min(0, across)} ${top + Math.min(0, length)}`;
        return `M${corner}v${Math.abs(length)}h${Math.abs(across)}v${-Math.abs(length)}z`;
      });
      set(errors, { d: outlines.join("") });
      const named = chart.width > 30 * chart.em ? words.error : words.errorInShort;
      const least = 1e-9 * (chart.yRange[1] - chart.yRange[0]);
      labels.replaceChildren(
        ...(drawn.length > FEW ? [] : drawn).map(({ left, top, length, across, error }) => {
          const size = Math.abs(error) < least ? 0 : error;
          const roomy = Math.abs(across) > 3 * chart.em;
          const leftwards = left > chart.width / 2;
          const beside = left + (leftwards ? -1 : 1) * (Math.abs(across) + 0.7 * chart.em);
          // On whichever side of a tilted line is clear.
          const onTheLine = leftwards === (hand?.[0] ?? 0) > 0 ? -0.6 : 1.3;
          const place = {
            x: roomy ? left + across / 2 : beside,
            y: clamp(
              top + length / 2 + (Math.abs(length) < chart.em ? onTheLine : 0.35) * chart.em,
              chart.em,
              chart.height,
            ),
            "text-anchor": roomy ? "middle" : leftwards ? "end" : "start",
          };
          const text = squared ? number(size * size, 3, 6) : named({ error: number(size, 3) });
          return svg("text", { class: "note own large", ...place }, text);
        }),
      );
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createHandSliders(store) {
  const names = /** @type {const} */ (["w", "b"]);
  const most = store.payload.limits.parameter;
  /** @type {(which: number) => (value: number) => Edit} */
  const edit = (which) => (value) => {
    const frame = store.frame();
    const [now, { picture, hand }] = [handParameters(frame), frame];
    if (!now || !picture) return { hand };
    now[which] = value;
    return { hand: lineOf(now, picture.scaling) };
  };
  const sliders = names.map((name, which) =>
    createSlider(store, {
      ...{ label: name, title: term(name), boxLabel: words.typeParameter({ name }) },
      ...{ allowed: [-most, most], whole: false, edit: edit(which) },
    }),
  );
  const miss = html("p", { "data-readout": "hand-miss" });
  const element = html(
    "div",
    { class: "strip own" },
    ...(store.shows("sliders") || store.shows("tools") ? sliders.map((s) => s.element) : []),
    (store.shows("miss") || store.shows("tools")) && miss,
  );
  return {
    element,
    draw(frame) {
      const [now, { picture, payload }] = [handParameters(frame), frame];
      element.hidden = !now;
      if (!now || !picture || !payload.report) return;
      const { rulers } = payload.report;
      sliders.forEach((slider, which) => {
        const ruler = rulers[names[which]];
        // Far from zero, six digits would not distinguish one stop from the next.
        const stopDigits = `${Math.max(-ruler.first, ruler.last)}`.length;
        const digits = clamp(stopDigits + 1, 6, 15);
        slider.draw(Number(now[which].toPrecision(digits)), stopsOf(ruler));
      });
      const { y, squares } = payload.about;
      const [yours, best] = [picture.hand_miss, picture.best.miss].map((value) =>
        quantity(value, y.unit, 3),
      );
      set(miss, { "data-value": picture.hand_miss });
      write(miss, (squares ? words.miss : words.missByOtherLoss)({ yours, best }));
    },
  };
}
