/** The scatter chart's lines, and the equation. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number, quantity } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import {
  DATA,
  evaluateParameters,
  fitLeastSquares,
  runDescent,
} from "../../../helpers/reference_descent.js";
import { assertClose, getNumbers, parseNumbers } from "../../../helpers/svg_plot.js";

const BEST = fitLeastSquares();
const getDrawnLines = (plot) =>
  plot
    .findAll("[data-line][d]")
    .map((line) => line.dataset.line)
    .join(" ");

async function mountScatter(parts, edit = {}, options = {}) {
  const board = await mountBoard({ parts: `scatter ${parts}`, edits: [edit].flat(), ...options });
  return { board, plot: board.getPlot(".scatter") };
}

describe("scatter chart", () => {
  test("it draws the exact, descent and pinned lines at the current step", async () => {
    const { board, plot } = await mountScatter("exact descent", [
      { lr: 0.3, pin: true },
      { lr: 0.1, step: 6 },
    ]);
    const descent = runDescent()[6];
    plot.assertLine("[data-line=exact]", BEST);
    plot.assertLine("[data-line=descent]", descent);
    plot.assertLine("[data-line=pinned]", runDescent({ lr: 0.3 })[6]);
    assert.deepEqual(plot.legendClasses, ["line descent", "band exact", "line pinned"]);
    assert.equal(plot.legend[2][1], board.payload.state.pinned.label);
    assert.deepEqual(
      [plot.titles, plot.element.dataset.crowded],
      [["Time (h)", "Height (cm)"], "true"],
    );
    const points = board.payload.about.summary;
    assert.equal(board.getText("h2"), points);
    const sentences = [
      words.scatter.summary({ y: "Height (cm)", x: "Time (h)", points }),
      words.scatter.slope.exact({ slope: quantity(BEST.slope, "cm/h") }),
      words.scatter.slope.descent({ slope: quantity(descent.slope, "cm/h") }),
    ];
    assert.equal(plot.description, sentences.join(" "));
  });

  test("a longer pinned run is drawn at its own end", async () => {
    const { plot } = await mountScatter("descent", [{ steps: 9, pin: true }, { steps: 2 }]);
    plot.assertLine("[data-line=pinned]", runDescent()[9]);
  });

  test("a line that is not yet revealed is not drawn", async () => {
    for (const [parts, lines, legend] of [
      ["", "", []],
      ["exact", "exact", ["band exact"]],
      ["descent", "descent", ["line descent"]],
    ]) {
      const { plot } = await mountScatter(parts);
      assert.deepEqual(
        [getDrawnLines(plot), plot.legendClasses, plot.element.dataset.crowded],
        [lines, legend, undefined],
      );
    }
    const { board, plot } = await mountScatter("equation", { start: [5, 70] });
    plot.assertLine("[data-line=descent]", evaluateParameters(5, 70));
    assert.deepEqual([board.getReadout("w"), board.getReadout("b")], [5, 70]);
  });

  test("another loss adds the least-squares line, and an overlay adds the learner's lines", async () => {
    const { plot } = await mountScatter("exact", { loss: "absolute" });
    plot.assertLine("[data-line=squared]", BEST);
    assert.deepEqual(plot.legend[1], ["line thin exact", words.scatter.squared]);
    assert.equal(getDrawnLines((await mountScatter("", { loss: "absolute" })).plot), "");

    const overlay = {
      descent: { slope: 3, intercept: 40 },
      closed_form: { slope: -2, intercept: 90 },
      losses: [],
    };
    const learner = await mountScatter(
      "",
      { hand: [1, 60], predict: 8 },
      { overrides: { overlay } },
    );
    learner.plot.assertLine("[data-line=own]", overlay.descent);
    learner.plot.assertLine("[data-line=ownExact]", overlay.closed_form);
    assert.deepEqual(learner.plot.legendClasses, ["line own", "line own dotted"]);
    assert.equal(learner.board.isVisible(".grip, .strip"), false);
  });

  test("a steep line is clipped, and a near-vertical or distant one is omitted", async () => {
    for (const [slope, yAtCenter, isDrawn] of [
      [900, 80, true],
      [-900, 80, true],
      [1e5, 80, false],
      [0, 115, false],
      [0, 45, false],
      [0, 114, true],
    ]) {
      const line = { slope, intercept: yAtCenter - slope * 10 };
      const { plot } = await mountScatter(
        "",
        {},
        { overrides: { overlay: { descent: line, losses: [] } } },
      );
      assert.equal(getDrawnLines(plot), isDrawn ? "own" : "");
      if (isDrawn) plot.assertLine("[data-line=own]", line);
      if (isDrawn)
        assert.ok(
          plot
            .getVertices("[data-line=own]")
            .flat()
            .every((pixel) => Math.abs(pixel) < 800),
        );
    }
  });

  test("the axes have an 8% margin, and include zero when it is near", async () => {
    for (const [xs, expected] of [
      [
        [4, 10],
        [3.52, 10.48],
      ],
      [
        [3.7, 10],
        [-0.168, 10.504],
      ],
      [
        [0, 10],
        [-0.8, 10.8],
      ],
      [
        [-6, -6],
        [-9, -3],
      ],
      [
        [0, 0],
        [-1, 1],
      ],
    ]) {
      const { plot } = await mountScatter("", {}, { data: { xs, ys: xs } });
      assertClose([plot.xRange, plot.yRange], [expected, expected]);
    }
    const { plot } = await mountScatter(
      "",
      { row: 4, point: null },
      { data: { xs: [2001, 2002, 2003, 2004, 2011], ys: [1e4, 2e4, 2e4, 2e4, 2e4] } },
    );
    assertClose(plot.xRange, [2000.2, 2011.8]);
    assert.deepEqual([plot.xLabels[0], plot.yLabels[0]], ["2002", "10,000"]);
  });

  test("a note gives the height of a descent line that is off the chart", async () => {
    for (const [b, width, expected] of [
      [120, 640, words.scatter.awayInFull({ arrow: "↑", y: "120 cm", noun: "point" })],
      [40, 600, words.scatter.away({ arrow: "↓", y: "40 cm" })],
      [46, 640, undefined],
    ]) {
      const { plot } = await mountScatter(
        "descent",
        { start: [3, b], steps: 0 },
        { size: [width, 400] },
      );
      assert.equal(plot.notes[0], expected);
      assert.ok(getNumbers(plot.find(".note.descent"), "x")[0] > plot.width / 2);
    }
  });

  test("earlier lines fade with age, and omit those off the chart or too close to see", async () => {
    const edit = { start: [0, 50], step: 4 };
    const { plot } = await mountScatter("descent curve", edit);
    const [trail, lines] = [plot.findAll(".earlier[d]"), runDescent(edit)];
    assert.deepEqual(
      trail.map((line) => line.getAttribute("opacity")),
      ["0.42", "0.37", "0.32", "0.28"],
    );
    for (const [age, line] of trail.entries()) plot.assertLine(line, lines[3 - age]);
    // Steps 0 to 2 are below the chart. From step 1, a run at rate 0.5 stays on the exact line.
    for (const [parts, changes, count] of [
      ["curve", { step: 5 }, 2],
      ["playback", { lr: 0.5 }, 1],
      ["curve", { lr: 0.02, start: [0, 50] }, 14],
      ["", edit, 0],
      ["curve", { hand: [0, 60] }, 0],
    ]) {
      assert.equal(
        (await mountScatter(`descent ${parts}`, changes)).plot.findAll(".earlier[d]").length,
        count,
      );
    }
  });

  test("residuals join each point to the descent line, or else to the exact line", async () => {
    for (const [parts, line] of [
      ["exact descent", runDescent()[7]],
      ["exact", BEST],
    ]) {
      const { board, plot } = await mountScatter(`${parts} tools`, { steps: 7 });
      assert.equal(plot.getPath(".residuals"), null);
      board.click("Errors");
      assertClose(
        parseNumbers(plot.getPath(".residuals")),
        DATA.xs.map((x, row) => [plot.toPixel(x, DATA.ys[row]), plot.y(line.predict(x))]),
      );
      board.click("Fit by hand");
      assert.equal(plot.getPath(".residuals"), null);
    }
  });

  test("a warning about too few points is hidden during a drag", async () => {
    const { board, plot } = await mountScatter("", {}, { data: { xs: [3], ys: [7] } });
    assert.ok(board.payload.shortage);
    assert.equal(board.getText(".banner"), board.payload.shortage);
    plot.startDrag(plot.toPixel(3, 7), [50, 50]);
    assert.equal(board.getText(".banner"), "");
  });
});

describe("equation", () => {
  const getDefinition = (board) =>
    board
      .findAll(".where:not([hidden])")
      .map((part) => part.textContent)
      .join();

  test("it shows the current step's parameters, or those of the manual line", async () => {
    const { board } = await mountScatter("equation descent tools", { step: 3 });
    const { w, b } = runDescent()[3];
    assertClose([board.getReadout("w"), board.getReadout("b")], [w, b]);
    assert.deepEqual(board.getTexts(".equation b"), [number(w, 3), number(b, 3)]);
    assert.equal(board.find(".equation").className, "equation descent");
    board.click("Fit by hand");
    assert.deepEqual(
      [board.lastEdit, board.getReadout("w"), board.getReadout("b")],
      [{ hand: [0, 80] }, 0, 80],
    );
    assert.equal(board.find(".equation").className, "equation own");
  });

  test("it defines its input, with enough digits of the mean", async () => {
    for (const [xs, standardised, symbol, expected] of [
      [[1, 2.2346], true, "z", "z = (Time − 1.617) / sd"],
      [[-50_000.111, -50_002.135], true, "z", "z = (Time + 50,001.12) / sd"],
      [[-1, -3], true, "z", "z = (Time + 2) / sd"],
      [[2001, 2004], true, "z", "z = (Time − 2002.5) / sd"],
      [[50_000.111, 50_002.135], true, "z", "z = (Time − 50,001.12) / sd"],
      [[1, 3], false, "x", "x = Time"],
      [[2, 2], true, "z", ""],
    ]) {
      const { board } = await mountScatter(
        "equation",
        { standardised },
        { data: { xs, ys: [1, 2] } },
      );
      assert.deepEqual(
        [getDefinition(board), board.getText(`.equation [data-term=${symbol}]`)],
        [expected, symbol],
      );
    }
  });
});
