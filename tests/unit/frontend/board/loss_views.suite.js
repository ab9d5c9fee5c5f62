/** The loss from the side, along w, and against the rate. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { EM, moveRange } from "../../../helpers/fake_browser.js";
import {
  computeGradient,
  evaluateLine,
  evaluateParameters,
  fitLeastSquares,
  runDescent,
} from "../../../helpers/reference_descent.js";
import {
  assertClose,
  getNumbers,
  Plot,
  parseNumbers,
  parseVertices,
  ROUNDING,
} from "../../../helpers/svg_plot.js";

const BEST = fitLeastSquares();
const START_DISTANCE = Math.hypot(BEST.w, BEST.b);
const getStops = (plot) => parseVertices(plot.getPath(".stops").replaceAll("h0", ""));
const getParabola = (plot) => parseVertices(plot.getPath(".bowl").split("h")[0]);

async function mountView(name, parts, edit = {}, options = {}) {
  const board = await mountBoard({ parts: `${name} ${parts}`, edits: [edit], ...options });
  const isLog = name === "rates";
  return { board, plot: board.getPlot(".pictures .chart", { logX: isLog, logY: isLog }) };
}

function assertTangent(plot, selector, [x, y], slope) {
  const [from, to] = plot.getVertices(selector);
  assertClose([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2], plot.toPixel(x, y), 0.05);
  assertClose(
    ((from[1] - to[1]) * plot.unitsPerPixel[1]) / ((to[0] - from[0]) * plot.unitsPerPixel[0]),
    slope,
    1e-3,
  );
  assertClose(Math.hypot(to[0] - from[0], to[1] - from[1]), plot.height / 2.25);
}

describe("side view", () => {
  /** With standardised inputs, each step multiplies the distance to the minimum by 1 − 2 lr. */
  const getDistance = (lr, step) => -START_DISTANCE * (1 - 2 * lr) ** step;
  const getLoss = (distance) => BEST.loss + distance ** 2;

  for (const [lr, labels] of [
    [0.1, ["0", "1", "2", "3", "4"]],
    [0.5, ["0", "1"]],
    [0.9, ["0", "1", "2", "3", "4"]],
    [1, ["0, 2…", "1, 3"]],
    [1.1, ["0", "1", "2", "3", "4"]],
  ]) {
    test(`at rate ${lr}, the steps lie on the parabola and are numbered ${labels}`, async () => {
      const { plot } = await mountView("side", "descent", { lr, steps: 4 });
      const distances = [0, 1, 2, 3, 4].map((step) => getDistance(lr, step));
      const stops = distances.map((distance) => plot.toPixel(distance, getLoss(distance)));
      assertClose([getStops(plot), plot.getCenter(".marker")], [stops, stops[4]]);
      assertClose(plot.xRange[1], 1.22 * Math.max(...distances.map(Math.abs)));
      assertTangent(
        plot,
        "[data-line=tangent]",
        [distances[4], getLoss(distances[4])],
        2 * distances[4],
      );
      assert.deepEqual([plot.notes, plot.description], [labels, words.side.summary({ step: 4 })]);
    });
  }

  test("it draws the parabola, its minimum, and arcs of falling height", async () => {
    const { plot } = await mountView("side", "descent", { lr: 1, steps: 2 });
    const distances = Array.from({ length: 201 }, (_, index) => (index / 20 - 5) * START_DISTANCE);
    assertClose(
      getParabola(plot),
      distances.map((distance) => plot.toPixel(distance, getLoss(distance))),
      2,
    );
    assertClose(parseNumbers(plot.getPath(".exact")), [0, plot.y(BEST.loss), plot.width]);
    assertClose(plot.y(BEST.loss), plot.height / 1.09);
    const [left, right] = getStops(plot);
    const getControlPoint = (share) => [plot.width / 2, left[1] - (share * plot.height) / 2.5];
    assertClose(plot.getVertices("[data-line=hops]"), [
      left,
      getControlPoint(1),
      right,
      getControlPoint(0.75),
      left,
    ]);
    const [first, second] = plot
      .findAll(".numbers text")
      .map((label) => getNumbers(label, "x", "y"));
    assert.ok(first[0] < left[0] && second[0] > right[0]);
    assertClose(first[1], left[1] + 1.1 * EM);
  });

  test("during playback the marker moves along the arc", async () => {
    const { board, plot } = await mountView("side", "descent playback", { lr: 0.9, steps: 2 });
    const [from, control, to] = plot.getVertices("[data-line=hops]");
    board.click("Play");
    board.play(0.1); // A quarter of the first step.
    const expected = [0, 1].map((axis) => (9 * from[axis] + 6 * control[axis] + to[axis]) / 16);
    assertClose(
      [plot.getCenter(".marker"), plot.getVertices("[data-line=hops]").at(-1)],
      [expected, expected],
    );
    assert.equal(getStops(plot).length, 1);
  });

  test("it draws at most 40 steps, and none after the run has left the chart", async () => {
    assert.equal(getStops((await mountView("side", "descent")).plot).length, 41);
    const { plot } = await mountView("side", "descent", { lr: 1.5 });
    assertClose(plot.xRange[1], 1.22 * 4 * START_DISTANCE);
    assert.deepEqual([getStops(plot).length, plot.notes], [4, ["0", "1", "2", words.side.gone]]);
    assert.equal(plot.getPath("[data-line=tangent]"), null);
  });

  test("before the reveal it shows only the start", async () => {
    const { plot } = await mountView("side", "", { lr: 1.5 });
    assertClose(plot.xRange[1], 1.22 * START_DISTANCE);
    assert.deepEqual([plot.notes, plot.legendClasses.includes("line descent")], [["0"], false]);
  });

  test("a run that crawls along a valley lowers the cut, and is not shown as converged", async () => {
    const edit = { standardised: false, lr: 0.005, steps: 100 };
    const { board, plot } = await mountView("side", "descent steps", edit);
    assert.equal(plot.notes.at(-1), words.side.crawls);
    assertClose(
      Math.max(...getParabola(plot).map(([, y]) => y)),
      plot.getCenter(".marker")[1],
      0.1,
    );
    moveRange(board.getControl("Steps"), 3);
    board.render();
    assert.ok(!plot.notes.includes(words.side.crawls));
    assert.ok(!(await mountView("side", "", edit)).plot.notes.includes(words.side.crawls));
  });

  test("under another loss the tangent is drawn only at the start", async () => {
    for (const step of [0, 1]) {
      const { plot } = await mountView("side", "descent", { loss: "absolute", lr: 5, step });
      assert.equal(plot.getPath("[data-line=tangent]") !== null, step === 0);
    }
  });

  test("a race of rates has a lane for each, whose result is hidden until the reveal", async () => {
    for (const [parts, step] of [
      ["descent", 2],
      ["", 0],
    ]) {
      const { board } = await mountView("race", parts, { step: 2 });
      const charts = board.findAll(".lane");
      assert.ok(charts.length > 2 && charts.length === board.views.race.length);
      for (const [index, { lr, name }] of board.views.race.entries()) {
        const loss = words.side.loss({ loss: number(runDescent({ lr })[step].loss, 3, 6) });
        const texts = [...charts[index].querySelectorAll("h2, .result > *")].map(
          (part) => part.textContent,
        );
        assert.deepEqual(texts, [
          words.side.lane({ rate: number(lr, 3) }),
          step ? name : "?",
          loss,
        ]);
        const offsets = getStops(new Plot(charts[index])).map(([x]) => x - 320);
        assertClose(
          offsets.map((offset) => offset / offsets[0]),
          [0, 1, 2].slice(0, step + 1).map((power) => (1 - 2 * lr) ** power),
        );
      }
    }
  });

  test("only the latest arc is partial during playback", async () => {
    const { board, plot } = await mountView("side", "descent playback", { lr: 0.9, steps: 3 });
    const [, , firstStop] = plot.getVertices("[data-line=hops]");
    board.click("Play");
    board.play(0.5); // Between steps 1 and 2.
    const vertices = plot.getVertices("[data-line=hops]");
    assertClose(
      [vertices.length, vertices[2], vertices[4]],
      [5, firstStop, plot.getCenter(".marker")],
    );

    test("a cut whose losses overflow is not drawn", async () => {
      for (const [part, view] of [
        ["side", "side"],
        ["race", "side"],
        ["slope", "slope"],
      ]) {
        const { board } = await mountView(part, "descent", { steps: 2 });
        const cut = { ...board.views[view], losses: [1, Infinity] };
        board.show({ ...board.payload, views: { ...board.views, [view]: cut } });
        assert.equal(board.getAttribute(".plot", "data-empty"), "");
      }
    });
  });

  test("under another loss the cut stays where it is", async () => {
    const { board, plot } = await mountView("side", "descent", {
      loss: "absolute",
      standardised: false,
      lr: 0.5,
    });
    assertClose(
      getParabola(plot).map(([, y]) => y),
      board.views.side.losses.map((loss) => plot.y(loss)),
      ROUNDING,
    );
  });
});

describe("loss along w", () => {
  test("the tangent's slope is the derivative, at the manual line or else at the start", async () => {
    for (const [edit, line] of [
      [{ hand: [4, 40] }, evaluateLine(4, 40)],
      [{ start: [30, 70] }, evaluateParameters(30, 70)],
      [{ hand: [BEST.slope, BEST.intercept] }, BEST],
    ]) {
      const { board, plot } = await mountView("slope", "", edit);
      const [slope] = computeGradient(line);
      assertClose(board.getReadout("tangent"), slope);
      assertClose(plot.getCenter(".grip"), plot.toPixel(line.w, line.loss), 0.05);
      assertTangent(plot, ".tangent", [line.w, line.loss], slope);
      assertClose(
        getParabola(plot)[100],
        plot.toPixel(BEST.w, evaluateParameters(BEST.w, line.b).loss),
        ROUNDING,
      );
      const text = words.side.slope({ slope: line === BEST ? "0" : number(slope, 3) });
      assert.deepEqual(
        [plot.notes, plot.description],
        [[text], words.side.dot({ w: number(line.w), slope: text })],
      );
    }
  });

  test("a drag changes w alone, and stops one sample inside the chart", async () => {
    const { board, plot } = await mountView("slope", "", { hand: [4, 40] });
    const [low, high] = plot.xRange;
    for (const [target, w] of [
      [30, 30],
      [1e4, high - (high - low) / 200],
      [-1e4, low + (high - low) / 200],
    ]) {
      plot.drag(plot.getCenter(".grip"), plot.toPixel(target, 0));
      const line = evaluateLine(...board.lastEdit.hand);
      assertClose([line.w, line.b], [w, 77.6]);
    }
  });
});

describe("loss against rate", () => {
  test("it draws the final loss at each rate, the current rate and the unstable region", async () => {
    const { board, plot } = await mountView("rates", "", { steps: 3 });
    const getLoss = (lr) => runDescent({ lr, steps: 3 })[3].loss;
    const [start] = runDescent({ steps: 0 });
    assertClose(
      plot.getVertices("[data-line=endings]"),
      board.views.rates.rates.map((lr) => plot.toPixel(lr, getLoss(lr))),
      ROUNDING,
    );
    const [x, y] = plot.toPixel(0.1, getLoss(0.1));
    assertClose(plot.getCenter(".marker"), [x, y]);
    assertClose(getNumbers(plot.find(".note.descent"), "x", "y"), [x, y - 0.9 * EM]);
    assertClose(
      [".pinned", ".exact"].map((mark) => parseNumbers(plot.getPath(mark))[1]),
      [plot.y(start.loss), plot.y(BEST.loss)],
    );
    assertClose([plot.y(10 * start.loss), plot.y(BEST.loss)], [0, plot.height / 1.07]);
    assertClose(getNumbers(plot.find(".beyond"), "x", "width"), [
      plot.x(1),
      plot.width - plot.x(1) + EM,
    ]);
    assert.deepEqual(plot.notes, [words.board.limit({ limit: 1 }), words.rates.now({ rate: 0.1 })]);
    assert.deepEqual(
      [plot.legend[0][1], plot.description],
      [words.rates.after({ steps: 3 }), words.rates.summary({ steps: 3 })],
    );
  });

  test("a rate whose loss is off the chart is marked at the top", async () => {
    for (const lr of [1.5, 1e30]) {
      const { plot } = await mountView("rates", "", { lr });
      assert.deepEqual(
        [plot.getCenter(".marker")[1], plot.notes[1]],
        [0, words.rates.above({ rate: number(lr) })],
      );
    }
  });

  test("a method with no known limit has no unstable region", async () => {
    const { plot } = await mountView("rates", "", { optimiser: "adam", steps: 1 });
    assert.deepEqual(
      [plot.notes.length, getNumbers(plot.find(".beyond"), "x"), plot.legend[0][1]],
      [1, [plot.width], words.rates.afterOne({})],
    );
  });

  test("a mouse drag or a tap picks a two-digit rate, and a swipe does not", async () => {
    const { board, plot } = await mountView("rates", "rate");
    const locate = (lr) => [plot.x(lr), 100];
    const touch = { pointerType: "touch" };
    plot.firePointer("pointermove", locate(0.5));
    plot.drag(locate(0.5), locate(0.6), { button: 2 });
    plot.startDrag(locate(0.5), locate(0.6), touch);
    plot.firePointer("pointercancel", locate(0.6), touch);
    assert.equal(board.getControl("Type a rate").value, "0.1");
    plot.startDrag(locate(0.01), locate(0.0231));
    assert.deepEqual([board.getControl("Type a rate").value, board.edits], ["0.023", []]);
    plot.endDrag();
    plot.firePointer("pointerup", locate(0.4), touch);
    assert.deepEqual(board.edits, [{ lr: 0.023 }, { lr: 0.4 }]);
  });

  test("the curve follows the step count during a drag", async () => {
    const { board, plot } = await mountView("rates", "steps");
    moveRange(board.getControl("Steps"), 5);
    await board.sync();
    assert.equal(plot.legend[0][1], words.rates.after({ steps: 5 }));
  });
});
