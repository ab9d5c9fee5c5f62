/** The curves of the network, the polynomial and the logistic model. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number, quantity } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { fireEvent, moveRange } from "../../../helpers/fake_browser.js";
import { mountModel, NETWORK, OVERFITTED, POLYNOMIAL } from "../../../helpers/nonlinear_board.js";
import {
  DATA,
  fitLeastSquares,
  getMean,
  getStandardDeviation,
} from "../../../helpers/reference_descent.js";
import { assertClose, parseNumbers, ROUNDING } from "../../../helpers/svg_plot.js";

/** Return each unit's contribution and the prediction of a two-unit tanh network on `DATA`. */
function evaluateNetwork([w1, w2, b1, b2, v1, v2, c], x) {
  const z = (x - getMean(DATA.xs)) / getStandardDeviation(DATA.xs);
  const scale = getStandardDeviation(DATA.ys);
  const parts = [scale * v1 * Math.tanh(w1 * z + b1), scale * v2 * Math.tanh(w2 * z + b2)];
  return { parts, y: getMean(DATA.ys) + scale * c + parts[0] + parts[1] };
}

/** Assert that a path spans the chart, and follows `getValue(x)` to within `tolerance` pixels. */
function assertCurve(plot, selector, getValue, tolerance, xPlot = plot) {
  const vertices = plot.getVertices(selector);
  assertClose([vertices[0][0], vertices.at(-1)[0]], [0, plot.width], ROUNDING);
  const expected = vertices.map(([left]) =>
    plot.y(getValue(xPlot.xRange[0] + left * xPlot.unitsPerPixel[0])),
  );
  assertClose(
    vertices.map(([, top]) => top),
    expected,
    tolerance,
  );
}

describe("fitted curve", () => {
  test("the curve and each unit's part are those of the weights at the current step", async () => {
    for (const [parts, step] of [
      ["descent", 3],
      ["", 0],
    ]) {
      const board = await mountModel(`scatter pieces ${parts}`, { ...NETWORK, step: 3 });
      const [fit, pieces] = [board.getPlot(".fit"), board.getPlot(".pieces")];
      const evaluate = (x) => evaluateNetwork(board.views.film.frames[step].parameters, x);
      assertCurve(fit, "[data-line=descent]", (x) => evaluate(x).y, 0.2);
      for (const unit of [0, 1])
        assertCurve(pieces, `[data-piece="${unit}"]`, (x) => evaluate(x).parts[unit], 1, fit);
      assertClose([fit.getCenter('[data-point="2"]'), pieces.left], [fit.toPixel(9, 85), fit.left]);
      assert.deepEqual(
        [fit.titles, fit.notes, board.getText(".pieces h2")],
        [["Time (h)", "Height (cm)"], [], words.beyond.pieces.network],
      );
      const miss = Math.sqrt(getMean(DATA.xs.map((x, row) => (evaluate(x).y - DATA.ys[row]) ** 2)));
      const summary = words.beyond.fitSummary({
        run: board.payload.report.run,
        miss: quantity(miss, "cm", 3),
      });
      assert.equal(fit.description.endsWith(summary), step > 0);
    }
  });

  test("playback blends one frame into the next", async () => {
    const board = await mountModel("scatter descent playback", { ...NETWORK, step: 0 });
    const { frames } = board.views.film;
    board.click("Play");
    board.play(0.1); // A quarter of the first step.
    const blend = (x) =>
      0.75 * evaluateNetwork(frames[0].parameters, x).y +
      0.25 * evaluateNetwork(frames[1].parameters, x).y;
    assertCurve(board.getPlot(".fit"), "[data-line=descent]", blend, 0.2);
    assert.equal(board.isVisible(".pieces, .sums"), false);
  });

  test("the best polynomial of degree 1 is the least-squares line, shown once revealed", async () => {
    const plot = (await mountModel("scatter exact", POLYNOMIAL)).getPlot(".fit");
    assertCurve(plot, "[data-line=exact]", fitLeastSquares().predict, 0.2);
    assert.deepEqual(plot.legendClasses, ["line descent", "band exact"]);
    assert.equal(
      (await mountModel("scatter", POLYNOMIAL)).getPlot(".fit").getPath("[data-line=exact]"),
      null,
    );
  });

  test("Python previews a dragged point and a dragged slider, but not the current step", async () => {
    const board = await mountModel("scatter pieces network descent playback units", NETWORK);
    const plot = board.getPlot(".fit");
    moveRange(board.getControl("Current step"), 2);
    assert.deepEqual(board.requests, []);
    fireEvent(board.getControl("Current step"), "pointercancel");
    plot.startDrag(plot.toPixel(14, 110), plot.toPixel(14, 116));
    const before = plot.getPath("[data-line=descent]");
    await board.sync();
    assert.notEqual(plot.getPath("[data-line=descent]"), before);
    assertClose(board.getPlot(".fit").yRange, plot.yRange);
    board.press("Escape");
    assert.equal(plot.getPath("[data-line=descent]"), before);
    for (const count of [4, 1]) {
      moveRange(board.getControl("Units"), count - 1);
      await board.sync();
      assert.deepEqual(
        ["[data-unit]", "[data-piece]"].map((marks) => board.findAll(marks).length),
        [count, count],
      );
    }
  });

  test("a diverging run is off the chart, with no broken number", async () => {
    for (const model of ["network", "polynomial"]) {
      const board = await mountModel(
        undefined,
        { model, holdout: 0.2, optimiser: "plain", lr: 50, steps: 200 },
        { data: "bumps" },
      );
      assert.equal(board.getAttribute(".diagnosis", "data-diagnosis"), "diverging");
      if (model === "network")
        assert.deepEqual(
          [board.getPlot(".fit").notes, board.getAttribute("[data-line=descent]", "d")],
          [[words.beyond.away], null],
        );
      board.assertFinite();
    }
  });

  test("data that the model cannot fit is drawn alone", async () => {
    const board = await mountModel(undefined, { model: "logistic" });
    const plot = board.getPlot(".fit");
    assertClose([plot.xRange, plot.yRange], [5.36, 14.64, 45.2, 114.8]);
    assert.deepEqual(
      [
        plot.findAll("[d]").length,
        plot.findAll(".dot").length,
        board.isVisible(".scale, .pieces, .stop"),
      ],
      [0, 5, false],
    );
    assert.deepEqual(
      [
        board.getAttribute(".curve .plot", "data-empty"),
        board.getText(".tally .footnote"),
        board.getText("[data-readout=training-miss]"),
      ],
      [words.beyond.noLoss, words.board.nothingToFit, "–"],
    );
    board.assertFinite();
  });
});

describe("training and validation losses", () => {
  test("the loss is drawn up to the current step, above the minimum", async () => {
    for (const log of [true, false]) {
      const board = await mountModel("curve exact descent", { ...POLYNOMIAL, step: 3, log });
      const [plot, { losses, best }] = [board.getPlot(".curve", { logY: log }), board.views.film];
      const pixels = losses.training.map((loss, step) => plot.toPixel(step, loss));
      assertClose(plot.getVertices("[data-line=loss]"), [pixels.slice(0, 4), pixels[3]], ROUNDING);
      assertClose(
        [plot.getVertices(".descent.ahead"), plot.getCenter(".marker.descent")],
        [pixels, pixels[3]],
        ROUNDING,
      );
      assertClose(
        [parseNumbers(plot.getPath(".exact"))[1], plot.xRange],
        [plot.y(best.scores[0]), -0.12, 6.18],
      );
      assert.deepEqual(
        [
          plot.getPath("[data-line=held]"),
          plot.getPath("[data-line=stop]"),
          board.isVisible(".stop"),
        ],
        [null, null, false],
      );
      const now = number(losses.training[3], 3);
      assert.deepEqual(
        plot.legend.map(([, label]) => label),
        [
          words.curve.now({ loss: now }),
          `${board.payload.about.bestName} ${number(best.scores[0], 3)}`,
        ],
      );
      assert.equal(
        plot.description,
        words.beyond.lossSummary({ start: number(losses.training[0]), now, step: 3 }),
      );
    }
  });

  test("held-out points get their own marks and curve, and a button goes to the best step", async () => {
    const board = await mountModel("scatter curve descent playback", OVERFITTED, { data: "bumps" });
    const [plot, { losses, held }] = [board.getPlot(".curve", { logY: true }), board.views.film];
    assert.deepEqual(
      [board.findAll("[data-held]").map((dot) => Number(dot.dataset.point)), held.length],
      [held, 48],
    );
    assert.equal(board.getPlot(".fit").legendClasses.at(-1), "dot held");
    assertClose(
      plot.getVertices("[data-line=held]").slice(0, -1),
      losses.step.map((step, index) => plot.toPixel(step, losses.held[index])),
      ROUNDING,
    );
    assertClose(parseNumbers(plot.getPath("[data-line=stop]")), [
      plot.x(losses.stop),
      0,
      plot.height,
    ]);
    const [now, last] = [losses.training, losses.held].map((values) => number(values.at(-1), 3, 6));
    assert.deepEqual(
      plot.legend.map(([, label]) => label),
      [words.beyond.training({ loss: now }), words.beyond.held({ loss: last })],
    );
    assert.deepEqual(
      [plot.description, plot.getPath(".held.ahead")],
      [words.beyond.bothSummary({ step: 300, now, held: last }), null],
    );
    board.click("Play");
    board.click(words.beyond.stop({ step: losses.stop }));
    await board.sync();
    assert.deepEqual(
      [board.edits, board.getReadout("step")],
      [[{ step: losses.stop }], losses.stop],
    );
  });

  test("neither the run nor its best step is shown before the reveal", async () => {
    const board = await mountModel("curve", OVERFITTED, { data: "bumps" });
    const [plot, [start]] = [
      board.getPlot(".curve", { logY: true }),
      board.views.film.losses.training,
    ];
    assertClose(
      plot.getVertices("[data-line=loss]"),
      Array(2).fill(plot.toPixel(0, start)),
      ROUNDING,
    );
    assert.deepEqual(
      [board.isVisible(".stop, .ahead[d]"), plot.legend[0][1]],
      [false, words.beyond.training({ loss: number(start, 3, 6) })],
    );
    assert.ok(plot.yRange[0] > Math.log10(start) - 2);
    board.show({ ...board.payload, parts: ["beyond", "curve", "descent"], cue: { id: "losses" } });
    assert.equal(board.isVisible(".stop, .ahead[d]"), false);
  });

  test("the summary is of step 0 until the reveal, and two curves beside a diagram are crowded", async () => {
    for (const [parts, holdout, crowded] of [
      ["network", 0.4, "true"],
      ["", 0.4, null],
      ["network", 0, null],
    ]) {
      const board = await mountModel(`curve ${parts}`, { ...NETWORK, holdout });
      const { training, held } = board.views.film.losses;
      const values = {
        step: 0,
        start: number(training[0]),
        now: number(training[0], 3),
        held: number(held?.[0], 3),
      };
      assert.equal(
        board.getPlot(".curve").description,
        (held ? words.beyond.bothSummary : words.beyond.lossSummary)(values),
      );
      assert.equal(board.getAttribute(".curve", "data-crowded"), crowded);
    }
  });

  test("a note about sampled scores is shown only until Python has answered", async () => {
    const board = await mountModel("curve descent steps", NETWORK);
    const { about } = board.payload;
    board.show({
      ...board.payload,
      about: { ...about, labels: { ...about.labels, sampled: "Sampled" } },
    });
    assert.deepEqual(board.getPlot(".curve").notes, []);
    board.fill("Type a step count", "3");
    assert.deepEqual(board.getPlot(".curve").notes, ["Sampled"]);
  });
});
