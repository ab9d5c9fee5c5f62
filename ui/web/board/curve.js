/** The loss after each step, above the best loss possible. */

import { html, set, write } from "../dom.js";
import { number } from "../format.js";
import { beyond, curve as words } from "../words.js";
import { Chart, clamp, FAR, polyline } from "./chart.js";
import { term } from "./terms.js";
import { indexOf, valueAt } from "./track.js";

/** @typedef {{step: number[], loss: number[], read?: number[] | null, size?: number}} Losses */

/**
 * A run's steps as an axis counts them.
 * @param {Omit<Losses, "loss">} run
 * @param {Count} count
 * @param {number} points How many the run has, unless it says.
 */
export function counted({ step, read, size }, count, points) {
  if (count === "steps") return step;
  const all = read ?? step.map((taken) => taken * points);
  return count === "points" ? all : all.map((seen) => seen / (size ?? points));
}

/**
 * A loss does not change while a step reads its points, so by points read it falls in stairs.
 * @param {Pair[]} pixels
 * @param {Count} count
 * @returns {Pair[]}
 */
export const stairs = (pixels, count) =>
  count === "steps"
    ? pixels
    : pixels.flatMap(([x, y], at) => [
        [x, pixels[Math.max(at - 1, 0)][1]],
        [x, y],
      ]);

/**
 * @param {number[][]} series
 * @param {number} floor
 * @param {number} start The loss before the first step.
 * @param {number | null} logDepth For a log axis, how many powers of ten it goes below the start.
 * @returns {Pair}
 */
export function lossRange(series, floor, start, logDepth) {
  const all = series.flat();
  const top = all.reduce((most, value) => Math.max(most, value), floor) || 1;
  if (!logDepth) return [-0.03 * top, Math.min(1.06 * top, 0.97 * Number.MAX_VALUE)];
  const least = all.reduce((low, value) => Math.min(low, value), floor);
  const high = Math.log10(top);
  const low = Math.max(Math.log10(least), Math.log10(start || top) - logDepth);
  const margin = Math.max(0.08 * (high - low), (1.1 - (high - low)) / 2);
  return [low - margin, high + margin];
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createCurve(store) {
  const chart = new Chart("curve", "Error curve", () => store.redraw());
  const ahead = chart.add("path", "line descent ahead");
  const taken = set(chart.add("path", "line descent"), { "data-line": "loss" });
  // On top, because two rates can lose at the same pace.
  const pinnedLine = chart.add("path", "line pinned");
  const floorLine = chart.add("path", "line exact");
  const ownLine = chart.add("path", "line own");
  const marker = chart.add("circle", "marker descent");
  const note = chart.add("text", "note");
  const pinnedNote = chart.add("text", "note");
  // The lowest loss belongs to the exact line, and the term's explanation quotes it too.
  const showsBest = store.shows("exact");
  chart.title.append(" ", html("small", {}, "(", showsBest ? term("loss") : "loss", ")"));
  /** @type {number | null} */
  let pointer = null;
  for (const type of /** @type {const} */ (["pointermove", "pointerleave"])) {
    chart.canvas.addEventListener(type, (event) => {
      pointer = type === "pointermove" ? chart.locate(event)[0] : null;
      store.redraw();
    });
  }

  return {
    element: chart.element,
    tools: chart.tools,
    draw({ picture, overlay, state, index, at, step, dragging, settled, payload }) {
      const { log } = state;
      const run = picture && store.shows("descent") ? picture.track : null;
      const floor = picture?.best.loss ?? 0;
      const [start, now] = [0, at].map((which) => picture?.track.loss[which] ?? 0);
      const own = overlay?.losses.length
        ? { step: overlay.losses.map((_, taken) => taken), loss: overlay.losses }
        : null;
      const pinned = picture?.pinned?.loss ? /** @type {Losses} */ (picture.pinned) : null;
      chart.legend([
        own && ["line own", "Yours"],
        run && ["line descent", words.now({ loss: number(now, 3, 6) })],
        showsBest && picture && ["line exact", words.best({ loss: number(floor, 3, 6) })],
      ]);
      if (!chart.visible) return;

      const drawn = [run, pinned, own].filter((losses) => losses !== null);
      const series = [[start], ...drawn.map(({ loss }) => loss)];
      const y = lossRange(series, floor, start, log ? payload.limits.logDepth : null);
      const { count } = state;
      /** @type {Map<Losses, number[]>} */
      const xs = new Map(
        drawn.map((losses) => [losses, counted(losses, count, payload.about.size)]),
      );
      const planned = run
        ? [0]
        : counted(picture?.track ?? { step: [state.steps] }, count, payload.about.size);
      const steps = Math.max(...[...xs.values(), planned].map((all) => all.at(-1) ?? 0)) || 1;
      // The axes hold still in a drag, unless it makes the run diverge: that is never cut off.
      if (!dragging || (run?.loss.at(-1) ?? 0) > start) {
        const x = /** @type {Pair} */ ([-0.02 * steps, 1.03 * steps]);
        chart.layOut({
          x,
          y,
          xLabel: words.counts[count],
          yLabel: payload.about.labels.loss,
          logY: log,
          wholeX: count !== "epochs",
          short: true,
        });
      }
      /** @param {number} loss */
      const height = (loss) =>
        clamp(chart.y(log ? Math.log10(loss) : loss), -FAR, chart.height - 2);
      /** @type {(losses: Losses, index: number) => Pair} */
      const place = (losses, to) => [
        chart.x(valueAt(xs.get(losses) ?? [], to)),
        height(valueAt(losses.loss, to)),
      ];
      /**
       * About one step a pixel is all that can be seen, unless it leaps up.
       * @param {Losses | null} losses
       */
      const trace = (losses, end = (losses?.step.length ?? 0) - 1) => {
        if (!losses) return null;
        const [stride, across] = [steps / chart.width, xs.get(losses) ?? []];
        const seen = [0];
        for (let to = 1; to < end; to++) {
          const last = seen[seen.length - 1];
          const spike =
            losses.loss[to] > losses.loss[last] &&
            height(losses.loss[last]) - height(losses.loss[to]) > 2;
          if (spike || across[to] - across[last] >= stride) seen.push(to);
        }
        return polyline(
          stairs(
            [...seen, end].map((to) => place(losses, to)),
            count,
          ),
        );
      };
      set(floorLine, { d: showsBest && picture && `M0 ${height(floor)}H${chart.width}` });
      set(pinnedLine, { d: trace(pinned) });
      write(pinnedNote, pinned && state.pinned?.moved ? words.pinnedElsewhere : "");
      // At the top. At the pinned curve's own end, it would seem to label the best loss.
      chart.pin(pinnedNote, [chart.width / 2, 0]);
      set(ownLine, { d: trace(own) });
      const unfinished = run && index < run.step.length - 1 && !store.player.performing;
      set(ahead, { d: unfinished ? trace(run) : null });
      set(taken, { d: trace(run, index) });
      const [cx, cy] = run ? place(run, index) : [0, 0];
      set(marker, { cx, cy, r: run ? 0.36 * chart.em : 0 });

      write(note, picture ? "" : words.empty);
      if (!picture) chart.pin(note, [chart.width / 2, chart.height / 2]);
      if (pointer !== null && run) {
        const near = Math.round(
          indexOf({ step: xs.get(run) ?? [] }, Math.max(0, chart.valuesAt(pointer, 0)[0])),
        );
        write(note, words.atStep({ step: number(run.step[near]), loss: number(run.loss[near]) }));
        chart.pin(note, place(run, near));
      }
      if (settled) {
        const losses = { start: number(start), now: number(now), best: number(floor), step };
        const summary = run ? words.summary : words.summaryBefore;
        const current = run ? losses : { ...losses, now: losses.start, step: 0 };
        chart.describe((showsBest ? summary : beyond.lossSummary)(current));
      }
    },
  };
}
