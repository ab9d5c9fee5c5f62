/** The marks that the user moves on the scatter chart: the manual line and the prediction. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number, quantity } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { EM, fireEvent, moveRange } from "../../../helpers/fake_browser.js";
import {
  DATA,
  evaluateLine,
  evaluateParameters,
  fitLeastSquares,
  getStandardDeviation,
  runDescent,
} from "../../../helpers/reference_descent.js";
import { assertClose, getNumbers, parseNumbers } from "../../../helpers/svg_plot.js";

const BEST = fitLeastSquares();

async function mountScatter(parts, edit = {}, options = {}) {
  const board = await mountBoard({ parts: `scatter ${parts}`, edits: [edit].flat(), ...options });
  return { board, plot: board.getPlot(".scatter") };
}

describe("manual line", () => {
  const HAND = { hand: [4, 40] };
  const LINE = evaluateLine(4, 40);
  const HANDLES = words.scatter.grips.map((label) => `[aria-label="${label}"]`);

  test("each handle pivots the line about the other", async () => {
    for (const end of [0, 1]) {
      const { board, plot } = await mountScatter("", HAND);
      const xs = [0.18, 0.82].map((share) => 5.36 + share * 9.28);
      const centers = HANDLES.map((handle) => plot.getRectCenter(handle));
      assertClose(
        centers,
        xs.map((x) => plot.toPixel(x, LINE.predict(x))),
      );
      plot.drag(centers[end], [centers[end][0] + 30, plot.y(100)]);
      const line = evaluateLine(...board.lastEdit.hand);
      assertClose(xs.map(line.predict), xs.map(LINE.predict).with(end, 100));
      plot.assertLine("[data-line=own]", line);
    }
  });

  test("both handles can reach the exact line, even where the x axis extends to zero", async () => {
    for (const data of [
      { xs: [35, 50, 70, 85, 100], ys: [1000, 1023, 1049, 1076, 1100] },
      { xs: [3.9, 5, 7, 10], ys: [2.00009, 2.00007, 2.00005, 2.00001] },
      { xs: [2001, 2002, 2004, 2005], ys: [1e7 + 1, 1e7 + 3, 1e7 + 2, 1e7 + 6] },
    ]) {
      const { board, plot } = await mountScatter(
        "miss",
        { hand: [0, Math.max(...data.ys)] },
        { data },
      );
      const best = fitLeastSquares(data);
      for (const handle of HANDLES) {
        const [x, y] = plot.getRectCenter(handle);
        plot.drag([x, y], [x, plot.y(best.predict(plot.xRange[0] + x * plot.unitsPerPixel[0]))]);
      }
      assertClose(board.getReadout("hand-miss"), best.miss, 0.05 * best.miss);
    }
  });

  test("each error is a square that extends towards the middle, labelled with its area", async () => {
    const { plot } = await mountScatter("exact descent", HAND);
    const expected = DATA.xs.map((x, row) => {
      const ys = [plot.y(DATA.ys[row]), plot.y(LINE.predict(x))];
      const side = Math.abs(ys[0] - ys[1]);
      return [plot.x(x) - (x > 10 ? side : 0), Math.min(...ys), side, side, -side];
    });
    assertClose(parseNumbers(plot.getPath(".squares")), expected);
    assert.deepEqual(plot.notes, ["196", "100", "81", "9", "196"]);
    const [labels, [left, top, side]] = [plot.findAll(".note.own"), expected[0]];
    assertClose(getNumbers(labels[0], "x", "y"), [left + side / 2, top + side / 2 + 0.35 * EM]);
    // The fourth square is too small for its label, which goes to its left and above the line.
    assertClose(getNumbers(labels[3], "x", "y"), [
      expected[3][0] - 0.7 * EM,
      plot.y(82.5) - 0.6 * EM,
    ]);
    assert.deepEqual(
      labels.map((label) => label.getAttribute("text-anchor")),
      ["middle", "middle", "start", "end", "middle"],
    );
    assert.deepEqual(
      plot.legend.map(([, label]) => label.split(" ").at(-1)),
      [LINE, BEST, BEST].map(({ loss }) => number(loss, 3)),
    );
  });

  test("a scene can show signed errors, or the line alone, and fix the line", async () => {
    const errors = ["14", "10", "−9", "3", "−14"];
    const { board, plot } = await mountScatter("errors", HAND);
    assert.deepEqual(
      plot.notes,
      errors.map((error) => words.scatter.error({ error })),
    );
    assert.equal(plot.getPath("path.line.own.thin").match(/h0v/g).length, 5);
    assert.equal(board.isVisible("rect.grip"), false);
    assert.doesNotMatch(plot.legend[0][1], /\d/);
    assert.deepEqual((await mountScatter("errors", HAND, { size: [500, 400] })).plot.notes, errors);
    const line = await mountScatter("line sliders", HAND);
    assert.deepEqual([line.plot.notes, line.board.isVisible("rect.grip")], [[], true]);
    const absolute = await mountScatter("miss", { ...HAND, loss: "absolute" });
    assert.deepEqual(absolute.plot.notes, plot.notes);
    const misses = {
      yours: quantity(LINE.miss, "cm", 3),
      best: quantity(absolute.board.picture.best.miss, "cm", 3),
    };
    assert.equal(
      absolute.board.getText("[data-readout=hand-miss]"),
      words.scatter.missByOtherLoss(misses),
    );
  });

  test("up to six errors are labelled, and rounding error is shown as zero", async () => {
    for (const [count, expected] of [
      [6, Array(6).fill("0")],
      [7, []],
    ]) {
      const xs = [...Array(count).keys()];
      const data = { xs, ys: xs.map((x) => x / 10) };
      assert.deepEqual((await mountScatter("", { hand: [0.1, 0] }, { data })).plot.notes, expected);
    }
  });

  test("the sliders set w and b in the current scaling", async () => {
    for (const standardised of [true, false]) {
      const { board, plot } = await mountScatter("sliders miss", { ...HAND, standardised });
      const evaluate = standardised ? evaluateParameters : evaluateLine;
      const getValues = () =>
        ["Type w", "Type b"].map((name) => Number(board.getControl(name).value));
      assert.deepEqual(
        getValues(),
        standardised ? [Number((4 * getStandardDeviation(DATA.xs)).toPrecision(6)), 77.6] : [4, 40],
      );
      board.fill("Type w", "-2");
      board.fill("Type b", "90");
      plot.assertLine("[data-line=own]", evaluate(-2, 90));
      moveRange(board.getControl("w"), 30);
      board.render();
      const { first, power } = board.payload.report.rulers.w;
      const line = evaluate((first + 30) * 10 ** power, 90);
      assertClose(getValues(), [(first + 30) * 10 ** power, 90]);
      assertClose(board.getReadout("hand-miss"), line.miss);
      assert.equal(
        board.getText("[data-readout=hand-miss]"),
        words.scatter.miss({
          yours: quantity(line.miss, "cm", 3),
          best: quantity(BEST.miss, "cm", 3),
        }),
      );
    }
  });

  test("the b slider moves by small steps far from zero", async () => {
    const data = { xs: [2001, 2002, 2004, 2005], ys: [1e7 + 1, 1e7 + 3, 1e7 + 2, 1e7 + 6] };
    const { board } = await mountScatter("sliders equation", { hand: [0, 1e7 + 6] }, { data });
    const slider = board.getControl("b");
    for (let count = 0; count < 3; count++) {
      moveRange(slider, slider.valueAsNumber - 1);
      fireEvent(slider, "change");
      board.render();
    }
    assertClose(
      [board.getReadout("b"), Number(board.getControl("Type b").value)],
      [1e7 + 5.7, 1e7 + 5.7],
    );
  });

  test("its sliders and its error readout appear with the line, if the parts name them", async () => {
    for (const [parts, edit, expected] of [
      ["tools", HAND, [true, true]],
      ["tools", {}, [false, false]],
      ["miss", HAND, [false, true]],
      ["sliders", HAND, [true, false]],
    ]) {
      const { board } = await mountScatter(parts, edit);
      assert.deepEqual(
        [".strip.own .slider", ".strip.own p"].map((part) => board.isVisible(part)),
        expected,
      );
    }
  });

  test("errors are not squared on a crowded chart, or under another loss", async () => {
    const xs = [...Array(121).keys()];
    for (const [edit, data] of [
      [{}, { xs, ys: xs }],
      [{ loss: "absolute" }, DATA],
    ]) {
      const { plot } = await mountScatter("", { ...HAND, ...edit }, { data });
      assert.equal(plot.getPath(".squares").match(/h0v/g).length, data.xs.length);
    }
  });

  test("a small error's label is on the side of the line that is clear", async () => {
    const data = { xs: [10, 20], ys: [10, 20] };
    const { plot } = await mountScatter("errors", { hand: [1, 0] }, { data });
    assertClose(
      plot.findAll(".note.own").map((label) => getNumbers(label, "x", "y")),
      [
        [plot.x(10) + 0.7 * EM, plot.y(10) + 1.3 * EM],
        [plot.x(20) - 0.7 * EM, EM],
      ],
    );
    assert.deepEqual((await mountScatter("errors", {}, { data })).plot.notes, []);
  });
});

describe("prediction", () => {
  test("it is read off each line, on a chart that holds the slider's range", async () => {
    const { board, plot } = await mountScatter("exact descent", {
      steps: 6,
      predict: 12,
      hand: [0, 500],
    });
    const ys = [BEST, runDescent()[6]].map((line) => line.predict(12));
    assertClose(
      ["exact", "descent", "own"].map((name) => board.getReadout(`${name}-prediction`)),
      [ys, 500],
    );
    assert.equal(board.getText("[data-readout=exact-prediction]"), quantity(ys[0], "cm"));
    assertClose(
      [plot.getCenter(".marker.exact"), plot.getCenter(".marker.descent")],
      ys.map((y) => plot.toPixel(12, y)),
    );
    assert.equal(plot.findAll(".marker.own").length, 0);
    assertClose(parseNumbers(plot.getPath(".guide")), [
      plot.x(12),
      0,
      plot.height,
      ys.map((y) => [plot.toPixel(12, y), 0]),
    ]);
    // The slider reaches half the data's width beyond each end: from 2 to 18.
    assertClose(
      [plot.xRange[1], plot.yRange[1]],
      [18 + 0.08 * 16, BEST.predict(18) + 0.08 * 16 * BEST.slope],
    );
  });

  test("it warns of extrapolation beyond either end of the data", async () => {
    const { board } = await mountScatter("exact", { predict: 12 });
    const inside = [words.predict.inside({ low: "6 h", high: "14 h" }), null];
    for (const [x, expected] of [
      ["6", inside],
      ["14", inside],
      ["5.9", [words.predict.outside({ edge: "6 h" }), "true"]],
      ["14.1", [words.predict.outside({ edge: "14 h" }), "true"]],
    ]) {
      board.fill(words.predict.box, x);
      assert.deepEqual(
        [board.getText(".caution"), board.getAttribute(".caution", "data-outside")],
        expected,
      );
    }
  });

  test("the menu toggles it, and its handle and slider move it", async () => {
    const { board } = await mountScatter("exact tools");
    assert.equal(board.isVisible(".predict, .grip"), false);
    board.click("Predict");
    const plot = board.getPlot(".scatter");
    assertClose(plot.getCenter("circle.grip"), [plot.x(10), plot.height - 0.7 * EM]);
    plot.drag(plot.getCenter("circle.grip"), plot.toPixel(16, 50));
    assertClose(board.getReadout("exact-prediction"), BEST.predict(16));
    moveRange(board.getControl(words.predict.slider), 10);
    fireEvent(board.getControl(words.predict.slider), "change");
    board.click("Predict");
    plot.drag(plot.getCenter("circle.grip"), [300, 300]);
    assert.deepEqual(
      board.edits,
      [10, 16, 3, null].map((predict) => ({ predict })),
    );
    assert.deepEqual([board.isVisible(".predict, .grip, .guide"), board.requests], [false, []]);
  });
});
