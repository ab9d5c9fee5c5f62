/** The loss after each step: on the training points, and on those that are held out. */

import { button, html, set, write } from "../../dom.js";
import { number } from "../../format.js";
import { curve, beyond as words } from "../../words.js";
import { Chart, clamp, FAR, polyline } from "../chart.js";
import { lossRange } from "../curve.js";
import { term } from "../terms.js";
import { indexOf, valueAt } from "../track.js";

/** A network can take its loss far below anything that shows in its curve. */
const LOG_DEPTH = 5;

/**
 * @param {import("../store.js").Store} store
 * @returns {Panel}
 */
export function createLosses(store) {
  const chart = new Chart("curve", "Error curve", () => store.redraw());
  const stopLine = set(chart.add("path", "guide"), { "data-line": "stop" });
  const floorLine = chart.add("path", "line exact");
  const marks = /** @type {const} */ ([
    ["held", "held"],
    ["training", "descent"],
  ]).map(([key, ink]) => ({
    key,
    ahead: chart.add("path", `line ${ink} ahead`),
    taken: set(chart.add("path", `line ${ink}`), { "data-line": key === "held" ? key : "loss" }),
    marker: chart.add("circle", `marker ${ink}`),
  }));
  const note = chart.add("text", "note");
  chart.title.append(" ", html("small", {}, "(", term("loss"), ")"));
  let best = 0;
  const goThere = button("", () => {
    store.player.stop();
    store.commit({ step: best });
  });
  chart.body.append(set(goThere, { class: "stop", title: words.stopHint }));

  return {
    element: chart.element,
    tools: chart.tools,
    draw({
      views: { film },
      state: { log },
      position,
      at,
      last,
      step,
      dragging,
      payload,
      settled,
    }) {
      const begun = store.shows("descent");
      const scores = film?.frames[begun ? at : 0].scores ?? [];
      const floor = store.shows("exact") ? film?.best?.scores[0] : undefined;
      const [now, held] = [scores[0], scores[3]].map((loss) => number(loss, 3, 6));
      const { labels, bestName } = payload.about;
      chart.legend([
        film && [
          "line descent",
          film.losses.held ? words.training({ loss: now }) : curve.now({ loss: now }),
        ],
        film?.losses.held && ["line held", words.held({ loss: held })],
        floor !== undefined && ["line exact", `${bestName} ${number(floor, 3, 6)}`],
      ]);
      set(chart.element, {
        "data-crowded": !!film?.losses.held && store.shows("network"),
      });
      set(chart.body, { "data-empty": film ? false : words.noLoss });
      const stop = begun && !store.player.performing ? (film?.losses.stop ?? null) : null;
      goThere.hidden = stop === null;
      best = stop ?? 0;
      write(goThere, words.stop({ step: number(best) }));
      if (!film || !chart.visible) return;

      const { losses } = film;
      const series = [losses.training, losses.held ?? []].map((all) =>
        all.slice(0, begun ? undefined : 1).filter(Number.isFinite),
      );
      const start = losses.training[0];
      if (!dragging || (series[0].at(-1) ?? 0) > start) {
        let [low, high] = lossRange(series, floor ?? start, start, log ? LOG_DEPTH : null);
        // Two ticks at least; and room at the top for the button.
        if (log) low = Math.min(low, Math.floor(high) - 1.03);
        if (losses.held) high += 0.12 * (high - low);
        chart.layOut({
          x: [-0.02 * (last || 1), 1.03 * (last || 1)],
          y: [low, high],
          xLabel: curve.counts.steps,
          yLabel: labels.loss,
          logY: log,
          wholeX: true,
          short: true,
        });
      }
      /** @param {number} loss */
      const height = (loss) =>
        Number.isFinite(loss)
          ? clamp(chart.y(log ? Math.log10(loss) : loss), -FAR, chart.height - 2)
          : -FAR;
      const index = begun ? indexOf(losses, position) : 0;
      for (const { key, ahead, taken, marker } of marks) {
        const values = losses[key] ?? [];
        const pixels = values.map(
          (loss, to) => /** @type {Pair} */ ([chart.x(losses.step[to]), height(loss)]),
        );
        /** @type {Pair} */
        const here = [chart.x(begun ? position : 0), height(valueAt(values, index))];
        const unfinished = begun && position < last && !store.player.performing;
        set(ahead, { d: unfinished && polyline(pixels) });
        set(taken, { d: values.length > 0 && polyline([...pixels.slice(0, index + 1), here]) });
        set(marker, { cx: here[0], cy: here[1], r: values.length ? 0.36 * chart.em : 0 });
      }
      set(floorLine, { d: floor !== undefined && `M0 ${height(floor)}H${chart.width}` });
      set(stopLine, { d: stop !== null && `M${chart.x(stop)} 0V${chart.height}` });
      // The curves use every row. Only the legend's values during playback use a sample.
      write(note, settled ? "" : (labels.sampled ?? ""));
      chart.pin(note, [chart.width, chart.height / 2]);
      if (settled) {
        const said = { start: number(start), now, step: begun ? step : 0, held };
        chart.describe((losses.held ? words.bothSummary : words.lossSummary)(said));
      }
    },
  };
}
