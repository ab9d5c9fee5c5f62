/** A class's lines and learning rates on the teacher's board. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import receiveRuns from "../../../../ui/web/board/crowd.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { EM, media } from "../../../helpers/fake_browser.js";
import { fitLeastSquares, runDescent } from "../../../helpers/reference_descent.js";
import {
  assertClose,
  getNumbers,
  parseNumbers,
  parseVertices,
  ROUNDING,
} from "../../../helpers/svg_plot.js";

const STARTS = [{ start: [15, 70] }, { start: [-10, 90] }];
const getPaths = (plot, name) =>
  plot.findAll(`[data-crowd=${name}] path`).map((path) => path.getAttribute("d"));
const getDots = (plot, name) =>
  getPaths(plot, name).map((path) => path && parseNumbers(path).slice(0, 2));

/** Send the board one run for each of `settings`, best first, and return each run's lines. */
function sendRuns(board, ask, cue, settings, { steps = 4, desk = board.payload.desk } = {}) {
  const allLines = settings.map((setting) => runDescent({ ...setting, steps: cue ? steps : 0 }));
  const runs = allLines.map((lines, index) => ({
    lr: settings[index].lr ?? null,
    ...Object.fromEntries(
      ["w", "b", "loss"].map((name) => [name, lines.map((line) => line[name])]),
    ),
  }));
  receiveRuns({ data: { desk, ask, cue, runs, step: cue ? [...Array(steps + 1).keys()] : [0] } });
  board.render();
  return allLines;
}

describe("classroom runs", () => {
  test("before the reveal, each answer is a line and a dot, the best on top", async () => {
    const board = await mountBoard({ parts: "crowd scatter contours", edits: [{ hand: [1, 60] }] });
    sendRuns(board, "line", null, Array(13).fill(STARTS[0]));
    assert.equal(board.getAttribute("[data-crowd=lines]", "data-many"), "true");
    const starts = sendRuns(board, "line", null, STARTS)
      .map(([line]) => line)
      .reverse();
    const [scatter, map] = [board.getPlot(".scatter"), board.getPlot(".contours")];
    const marks = scatter.findAll("[data-crowd=lines] .own");
    assert.deepEqual(
      [marks.length, board.getAttribute("[data-crowd=lines]", "data-runs")],
      [2, "2"],
    );
    for (const [index, mark] of marks.entries()) scatter.assertLine(mark, starts[index]);
    assertClose(
      getDots(map, "dots"),
      starts.map(({ w, b }) => map.toPixel(w, b)),
      ROUNDING,
    );
    assert.deepEqual(scatter.legend, [["line own", words.crowd.lines]]);
    assert.equal(
      board.isVisible(
        "[data-many], [data-best], [data-faint] path, [data-crowd=paths] path, [data-crowd=heads] path, .grip",
      ),
      false,
    );
  });

  test("runs for another desk, or for a board without the part, are not drawn", async () => {
    for (const [parts, options] of [
      ["crowd scatter", { desk: "other" }],
      ["scatter", {}],
    ]) {
      const board = await mountBoard({ parts });
      sendRuns(board, "line", null, STARTS, options);
      board.show();
      assert.equal(board.findAll(".crowd path, .legend span").length, 0);
    }
  });

  test("the reveal waits 0.8 s, then takes 0.8 s a step, and plays once for each cue", async () => {
    const board = await mountBoard({ parts: "crowd scatter contours" });
    const [best] = sendRuns(board, "line", "first", STARTS);
    const [scatter, map] = [board.getPlot(".scatter"), board.getPlot(".contours")];
    for (const [seconds, step] of [
      [0.8, 0],
      [0.8, 1],
      [9, 4],
    ]) {
      board.play(seconds);
      sendRuns(board, "line", "first", STARTS);
      const pixels = best.slice(0, step + 1).map(({ w, b }) => map.toPixel(w, b));
      scatter.assertLine("[data-crowd=lines] .descent:last-child", best[step]);
      scatter.assertLine("[data-faint] .own:last-child", best[0]);
      const path = parseVertices(getPaths(map, "paths")[1]);
      assertClose(
        [path[0], path.at(-1), getDots(map, "heads")[1]],
        [pixels[0], pixels[step], pixels[step]],
        ROUNDING,
      );
    }
    assert.deepEqual(scatter.legend[1], ["line descent", words.crowd.atStep({ step: 4 })]);
    sendRuns(board, "line", "second", STARTS, { steps: 40 });
    board.play(3.9); // A long run takes 6 s in all.
    assert.equal(scatter.legend[1][1], words.crowd.atStep({ step: 20 }));
  });

  test("the map grows to hold nearby answers, and shows a distant one at its edge", async () => {
    media.reducedMotion = true;
    const board = await mountBoard({ parts: "crowd contours", edits: [{ standardised: false }] });
    const { w_range: ws, b_range: bs } = board.picture.contours;
    const [width, height] = [ws[1] - ws[0], bs[1] - bs[0]];
    const starts = [
      [ws[1] + 0.9 * width, bs[0] - 0.9 * height],
      [ws[0] - 1.1 * width, bs[1] + 1.1 * height],
    ];
    sendRuns(
      board,
      "line",
      "distant",
      starts.map((start) => ({ start })),
      { steps: 0 },
    );
    const map = board.getPlot(".contours");
    assertClose(
      [map.xRange, map.yRange],
      [ws[0], ws[1] + 0.95 * width, bs[0] - 0.95 * height, bs[1]],
    );
    assert.deepEqual([getDots(map, "dots")[0], getDots(map, "heads")[0]], [[0, 0], null]);
  });

  test("each rate has an error curve, labelled where there is room", async () => {
    media.reducedMotion = true;
    const board = await mountBoard({ parts: "crowd scatter curve" });
    sendRuns(board, "rate", null, []);
    assertClose(board.getPlot(".curve").xRange, [-2, 115]);
    assert.deepEqual(
      [board.getPlot(".curve").notes, board.getPlot(".scatter").legend],
      [[words.crowd.waiting], []],
    );

    const allLines = sendRuns(
      board,
      "rate",
      "rates",
      [0.3, 0.1, 0.101, 1.5].map((lr) => ({ lr })),
    );
    const plot = board.getPlot(".curve", { logY: true });
    const pixels = allLines.map((lines) => lines.map(({ loss }, step) => plot.toPixel(step, loss)));
    assertClose(getPaths(plot, "curves").map(parseVertices), pixels.toReversed(), ROUNDING);
    assertClose(plot.getVertices("[data-best]"), pixels[0], ROUNDING);
    assertClose(
      [plot.xRange, parseNumbers(plot.getPath(".exact"))[1]],
      [-0.08, 4.6, plot.y(fitLeastSquares().loss)],
    );
    // The diverging run leaves the chart, whose top is then 1.5 times the starting loss.
    assertClose(plot.y(1.5 * allLines[0][0].loss), (plot.height * 0.08) / 1.16);
    assert.deepEqual(
      [plot.notes, plot.description],
      [["0.3", "0.1"], words.crowd.summary({ runs: 4 })],
    );
    assertClose(getNumbers(plot.findAll(".note.descent")[1], "x", "y"), [
      plot.x(4) + 0.4 * EM,
      pixels[1][4][1] + 0.3 * EM,
    ]);
    assert.deepEqual(
      [board.getPlot(".scatter").legendClasses, board.isVisible("[data-faint] path")],
      [["line descent"], false],
    );
  });

  test("a run beyond any edge of the map has no head", async () => {
    media.reducedMotion = true;
    const board = await mountBoard({ parts: "crowd contours scatter" });
    const starts = [
      [-1e4, 70],
      [1e4, 70],
      [20, -1e4],
      [20, 1e4],
    ];
    sendRuns(
      board,
      "line",
      "edges",
      starts.map((start) => ({ start })),
      { steps: 0 },
    );
    assert.deepEqual(getDots(board.getPlot(".contours"), "heads"), [null, null, null, null]);
  });
});
