/** The points with a curve through them, and under it what each unit or term adds. */

import { html, set, svg, write, writeClauses } from "../../dom.js";
import { quantity } from "../../format.js";
import { scatter, beyond as words } from "../../words.js";
import { Chart } from "../chart.js";
import { createEditableDots, hintFor } from "../dots.js";
import { around, traced } from "./film.js";

/** @typedef {import("../store.js").Store} Store */

/**
 * @param {Store} store
 * @param {Chart} above
 * @returns {Panel}
 */
function createPieces(store, above) {
  const chart = new Chart("pieces", "", () => store.redraw());
  const layer = chart.add("g", "descent");
  const label = chart.add("text", "note descent");
  return {
    element: chart.element,
    draw({ views: { film }, index, dragging, payload: { about } }) {
      chart.element.hidden = !film || film.model === "logistic" || !store.shows("pieces");
      if (!film || chart.element.hidden) return;
      const kind = /** @type {"network" | "polynomial"} */ (film.model);
      write(chart.title, words.pieces[kind]);
      chart.describe(words.piecesSummary[kind]);
      if (!chart.visible) return;
      const reach = film.part_reach;
      if (!dragging) {
        const y = /** @type {Pair} */ ([-1.15 * reach, 1.15 * reach]);
        chart.layOut({ x: above.xRange, y, xLabel: "", yLabel: about.y.unit, under: above.left });
      }
      const [now, next, share] = around(film, store.shows("descent") ? index : 0);
      while (layer.childElementCount > film.width) layer.lastChild?.remove();
      while (layer.childElementCount < film.width) layer.append(svg("path"));
      /** @type {(still: Still, at: number) => number[]} */
      const piece = ({ parts }, at) =>
        parts.slice((at * parts.length) / film.width, ((at + 1) * parts.length) / film.width);
      const real = (/** @type {number} */ height) => (reach * height) / film.scales[1];
      [...layer.children].forEach((path, at) => {
        set(path, {
          class: `line ${store.lit === at ? "" : "thin"}`,
          "data-piece": at,
          opacity: store.lit === null ? 0.7 : store.lit === at ? 1 : 0.2,
          d: traced(chart, film, real, piece(now, at), piece(next, at), share),
        });
      });
      const lit = store.lit !== null && store.lit < film.width ? store.lit : null;
      write(label, lit === null ? "" : words.piece[kind]({ number: lit + 1 }));
      chart.pin(label, [0, 0]);
    },
  };
}

/**
 * @param {Store} store
 * @returns {Panel & {points: Pointwork, strips: HTMLElement}}
 */
export function createFit(store) {
  const chart = new Chart("fit", "", () => store.redraw());
  const best = set(chart.add("path", "band exact"), { "data-line": "exact" });
  const curve = set(chart.add("path", "line descent"), { "data-line": "descent" });
  const dots = createEditableDots(chart, store);
  const away = chart.add("text", "note descent");
  const hint = html("p", { class: "hint" });
  const pieces = createPieces(store, chart);
  chart.title.after(hint);

  /**
   * With no curve, the points alone.
   * @param {Frame} frame
   * @param {"x" | "y"} axis
   * @returns {Pair}
   */
  function windowOf({ views: { film }, state, payload: { about } }, axis) {
    if (film) return film[axis];
    const values = [...about[axis].range, ...state.points.map((point) => point[axis])];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const room = 0.08 * (high - low) || Math.abs(high) / 2 || 1;
    return [low - room, high + room];
  }

  return {
    element: html("div", { class: "scatter stack" }, chart.element, pieces.element),
    tools: chart.tools,
    strips: html("div", { class: "strips" }),
    points: dots.pointwork,
    draw(frame) {
      const { film } = frame.views;
      const { about, report } = frame.payload;
      write(chart.title, about.summary);
      writeClauses(hint, hintFor(chart, store));
      const exact = store.shows("exact") ? film?.best : null;
      const begun = store.shows("descent");
      const name = begun
        ? film?.model === "logistic"
          ? words.chance({ outcome: about.outcome ?? "" })
          : "Descent"
        : "Start";
      chart.legend([
        film && ["line descent", name],
        exact && ["band exact", about.bestName],
        film?.held.length ? ["dot held", "Held out"] : null,
      ]);
      if (!chart.visible) return;
      if (!frame.dragging) {
        chart.layOut({
          x: windowOf(frame, "x"),
          y: windowOf(frame, "y"),
          years: [about.x.years, about.y.years],
          dateTicks: about.dateTicks,
          xLabel: about.x.label,
          yLabel: about.y.label,
        });
      }
      let seen = true;
      if (film) {
        const [[low, high], [steps]] = [film.y, film.scales];
        const real = (/** @type {number} */ at) => low + ((high - low) * (1 + at / steps)) / 2;
        const [now, next, share] = around(film, begun ? frame.index : 0);
        seen = now.curve.some((height) => Math.abs(height) <= steps);
        set(curve, { d: seen && traced(chart, film, real, now.curve, next.curve, share) });
        set(best, { d: exact ? traced(chart, film, real, exact.curve) : null });
      } else for (const mark of [curve, best]) set(mark, { d: null });
      write(away, seen ? "" : words.away);
      chart.pin(away, [chart.width / 2, 0]);
      dots.draw(frame);
      pieces.draw(frame);
      if (frame.settled) {
        const points = scatter.summary({
          y: about.y.label,
          x: about.x.label,
          points: about.summary,
        });
        const miss = quantity(film?.frames[frame.at].scores[1] ?? null, about.y.unit, 3);
        chart.describe(
          film && begun
            ? `${points} ${words.fitSummary({ run: report?.run ?? "", miss })}`
            : points,
        );
      }
    },
  };
}
