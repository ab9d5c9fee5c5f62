/** The loss at each step. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { fitLeastSquares, runDescent } from "../../../helpers/reference_descent.js";
import { assertClose, getNumbers, parseNumbers, ROUNDING } from "../../../helpers/svg_plot.js";

const BEST = fitLeastSquares();
const LINES = runDescent();

describe("error curve", () => {
  async function mountCurve(parts, edits, options = {}) {
    const board = await mountBoard({ parts: `curve ${parts}`, edits: [edits].flat(), ...options });
    return { board, plot: board.getPlot(".curve", { logY: board.payload.state.log }) };
  }
  const toPixels = (plot, lines) => lines.map(({ loss }, step) => plot.toPixel(step, loss));

  test("it draws the loss at each step above the minimum, on a log or linear axis", async () => {
    for (const log of [true, false]) {
      const { board, plot } = await mountCurve("exact descent", [
        { lr: 0.2, steps: 8, pin: true },
        { lr: 0.1, steps: 6, step: 3, log },
      ]);
      assertClose(
        plot.getVertices("[data-line=loss]"),
        toPixels(plot, LINES.slice(0, 4)),
        ROUNDING,
      );
      assertClose(plot.getVertices(".ahead"), toPixels(plot, LINES.slice(0, 7)), ROUNDING);
      assertClose(
        plot.getVertices(".pinned"),
        toPixels(plot, runDescent({ lr: 0.2, steps: 8 })),
        ROUNDING,
      );
      assertClose(plot.getCenter(".marker"), plot.toPixel(3, LINES[3].loss));
      assertClose(parseNumbers(plot.getPath(".exact")), [0, plot.y(BEST.loss), plot.width]);
      assertClose(plot.xRange, [-0.16, 8.24]);
      assert.deepEqual([plot.xLabels.join(""), plot.notes], ["012345678", []]);
      assert.deepEqual(plot.titles, [words.curve.counts.steps, board.payload.about.labels.loss]);
      assert.deepEqual(plot.legend, [
        ["line descent", words.curve.now({ loss: number(LINES[3].loss, 3) })],
        ["line exact", words.curve.best({ loss: number(BEST.loss, 3) })],
      ]);
      const [start, now, best] = [LINES[0], LINES[3], BEST].map(({ loss }) => number(loss));
      assert.equal(plot.description, words.curve.summary({ start, now, best, step: 3 }));
    }
  });

  test("it gives away neither the minimum nor the run before they are revealed", async () => {
    const [start, best] = [LINES[0], BEST].map(({ loss }) => number(loss));
    const hidden = await mountCurve("", { lr: 5, steps: 10 });
    assert.deepEqual(
      [hidden.plot.findAll("[d]").length, hidden.plot.legend, hidden.board.isVisible("dfn")],
      [0, [], false],
    );
    assertClose(
      [hidden.plot.xRange, getNumbers(hidden.plot.find(".marker"), "r")],
      [-0.2, 10.3, 0],
    );
    assert.ok(hidden.plot.yRange[1] < Math.log10(LINES[0].loss) + 0.5);
    assert.equal(hidden.plot.description, words.beyond.lossSummary({ start, now: start, step: 0 }));
    assert.equal(
      (await mountCurve("exact", {})).plot.description,
      words.curve.summaryBefore({ start, best }),
    );
  });

  test("the rest of the run is drawn only when paused or played by the user", async () => {
    assert.equal((await mountCurve("descent", {})).plot.getPath(".ahead"), null);
    const overrides = { cue: { id: "curve" } };
    assert.equal((await mountCurve("descent", {}, { overrides })).plot.getPath(".ahead"), null);
  });

  test("it draws a learner's losses, and notes a pinned run on other points", async () => {
    const overrides = { overlay: { losses: [5000, 900, 70] } };
    const { plot } = await mountCurve("", [{ pin: true }, { row: 0, point: null }], { overrides });
    assertClose(
      plot.getVertices(".own"),
      [5000, 900, 70].map((loss, step) => plot.toPixel(step, loss)),
      ROUNDING,
    );
    assert.deepEqual(
      [plot.legendClasses, plot.notes],
      [["line own"], [words.curve.pinnedElsewhere]],
    );
    assert.equal(
      (await mountCurve("", [{ pin: true }, { loss: "absolute" }])).plot.getPath(".pinned"),
      null,
    );
  });

  test("it counts points read or epochs, in stairs", async () => {
    for (const [count, perStep] of [
      ["points", 1],
      ["epochs", 0.2],
    ]) {
      const { board } = await mountCurve("descent count", { batch: 1, lr: 0.1, steps: 2 });
      board.fill("Count", count);
      await board.sync();
      const plot = board.getPlot(".curve", { logY: true });
      const { loss } = board.picture.track;
      const expected = [
        [0, 0],
        [0, 0],
        [1, 0],
        [1, 1],
        [2, 1],
        [2, 2],
      ].map(([step, index]) => plot.toPixel(step * perStep, loss[index]));
      assertClose(plot.getVertices("[data-line=loss]"), expected, ROUNDING);
      assert.equal(plot.titles[0], words.curve.counts[count]);
    }
  });

  test("a long run keeps about one vertex a pixel, and every upward spike", async () => {
    const { board, plot } = await mountCurve(
      "descent",
      { batch: 1, lr: 0.1, steps: 200 },
      { size: [150, 400] },
    );
    const [xs, { loss }] = [
      plot.getVertices("[data-line=loss]").map(([x]) => x),
      board.picture.track,
    ];
    const isDrawn = (step) => xs.some((x) => Math.abs(x - plot.x(step)) < ROUNDING);
    const spikes = [...loss.keys()].filter(
      (step) => isDrawn(step - 1) && plot.y(loss[step - 1]) - plot.y(loss[step]) > 2,
    );
    assert.ok(xs.length >= 67 && xs.length < 150 && spikes.length > 10, `${xs.length} vertices`);
    assert.ok(spikes.every(isDrawn));
  });

  test("hovering reads the nearest step", async () => {
    const { plot } = await mountCurve("descent", { steps: 6 });
    for (const [x, step] of [
      [2.4, 2],
      [2.6, 3],
      [-1, 0],
      [9, 6],
    ]) {
      plot.firePointer("pointermove", [plot.x(x), 50]);
      assert.deepEqual(plot.notes, [words.curve.atStep({ step, loss: number(LINES[step].loss) })]);
    }
    plot.firePointer("pointerleave", [0, 0]);
    assert.deepEqual(plot.notes, []);
  });

  test("a drag keeps the axes, unless it makes the run diverge", async () => {
    const { board, plot } = await mountCurve("descent rates", { steps: 20 });
    const rates = board.getPlot(".rates", { logX: true });
    rates.firePointer("pointerdown", [rates.x(0.3), 50]);
    assert.deepEqual(board.getPlot(".curve").yLabels, plot.yLabels);
    rates.firePointer("pointermove", [rates.x(1.5), 50]);
    assert.ok(
      board.getPlot(".curve", { logY: true }).yRange[1] >
        Math.log10(runDescent({ lr: 1.5 })[20].loss),
    );
  });

  test("with no points it says so", async () => {
    const { plot } = await mountCurve(
      "descent",
      { row: 0, point: null },
      { data: { xs: [1], ys: [1] } },
    );
    assert.deepEqual(plot.notes, [words.curve.empty]);
  });

  test("a loss of zero stays just above the bottom of a log axis", async () => {
    const { plot } = await mountCurve("exact descent", {}, { data: { xs: [1, 3], ys: [2, 6] } });
    assertClose(parseNumbers(plot.getPath(".exact"))[1], plot.height - 2);
  });
});
