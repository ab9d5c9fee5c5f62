/** The contour map of the loss, with its path and arrows. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { EM, fireEvent, moveRange } from "../../../helpers/fake_browser.js";
import {
  computeGradient,
  DATA,
  evaluateLine,
  evaluateParameters,
  fitLeastSquares,
  runDescent,
} from "../../../helpers/reference_descent.js";
import {
  assertClose,
  getNumbers,
  parseNumbers,
  parseVertices,
  ROUNDING,
} from "../../../helpers/svg_plot.js";

const BEST = fitLeastSquares();

describe("contour map", () => {
  async function mountMap(parts, edits = {}, options = {}) {
    const board = await mountBoard({
      parts: `contours ${parts}`,
      edits: [edits].flat(),
      ...options,
    });
    return { board, plot: board.getPlot(".contours") };
  }
  const toPixels = (plot, lines) => lines.map(({ w, b }) => plot.toPixel(w, b));

  test("it draws the path from the start towards the minimum, and the pinned path", async () => {
    const edit = { start: [-10, 20], step: 3 };
    const { board, plot } = await mountMap("descent", [
      { lr: 0.2, pin: true },
      { lr: 0.1, ...edit },
    ]);
    const lines = runDescent({ ...edit, steps: 3 });
    for (const mark of ["[data-line=path]", ".stops"]) {
      assertClose(
        parseVertices(plot.getPath(mark).replaceAll("h0", "")),
        toPixels(plot, lines),
        ROUNDING,
      );
    }
    assertClose(
      plot.getVertices(".pinned"),
      toPixels(plot, runDescent({ lr: 0.2, steps: 3 })),
      ROUNDING,
    );
    assertClose(
      [plot.getRectCenter("[data-start]"), plot.getCenter(".marker")],
      toPixels(plot, [lines[0], lines[3]]),
    );
    const [x, y, side] = parseNumbers(plot.getPath(".cross"));
    assertClose([x + side / 2, y + side / 2], toPixels(plot, [BEST]));
    assertClose(plot.unitsPerPixel[0], plot.unitsPerPixel[1]);
    const { labels } = board.payload.about;
    assert.deepEqual(
      [plot.titles, plot.notes],
      [
        [labels.w, labels.b],
        ["start", words.contours.minimum],
      ],
    );
    const format = ({ w, b }) => ({ w: number(w), b: number(b), step: 3 });
    assert.equal(
      plot.description,
      `${words.contours.lowest(format(BEST))} ${words.contours.now(format(lines[3]))}`,
    );
    assert.equal(
      board.getAttribute("[data-start]", "aria-label"),
      words.contours.start({ w: "−10", b: "20" }),
    );
  });

  test("each ring is a level set of the loss, and a wide chart gets larger rings", async () => {
    for (const [size, set] of [
      [[420, 400], 0],
      [[900, 400], 1],
    ]) {
      const { board, plot } = await mountMap("descent", {}, { size });
      const { gaps, sets } = board.picture.contours;
      assert.equal(plot.findAll(".ring").length, sets[set].length);
      for (const [index, ring] of plot.findAll(".ring").entries()) {
        const vertices = parseVertices(ring.getAttribute("d"));
        const [scale] = plot.unitsPerPixel;
        const losses = vertices.map(
          ([x, y]) =>
            evaluateParameters(plot.xRange[0] + x * scale, plot.yRange[1] - y * scale).loss,
        );
        assertClose(
          losses.map((loss) => Math.sqrt(loss - BEST.loss)),
          vertices.map(() => gaps[sets[set][index]]),
          0.1,
        );
      }
    }
  });

  test("raw inputs use Python's window as it is, and equal xs have many minima", async () => {
    const { board, plot } = await mountMap("descent", { standardised: false, lr: 0.001 });
    assertClose(
      [plot.xRange, plot.yRange],
      [board.picture.contours.w_range, board.picture.contours.b_range],
    );
    assert.equal(
      (await mountMap("descent", {}, { data: { xs: [2, 2], ys: [1, 3] } })).plot.notes[1],
      words.contours.minima,
    );
  });

  test("the start can be dragged, on fixed axes", async () => {
    const { board, plot } = await mountMap("descent", { steps: 2 });
    plot.startDrag(plot.toPixel(0, 0), plot.toPixel(40, 30));
    await board.sync();
    assertClose(
      plot.getVertices("[data-line=path]"),
      toPixels(plot, runDescent({ start: [40, 30], steps: 2 })),
      ROUNDING,
    );
    plot.endDrag();
    assert.deepEqual(board.edits, [{ start: [40, 30] }]);
  });

  test("a run that leaves the chart is marked at the edge, with its direction", async () => {
    const { w, b } = BEST;
    for (const [start, steps, arrow, name] of [
      [[w, 0], 11, "↑", "b"],
      [[w, 0], 10, "↓", "b"],
      [[0, b], 11, "→", "w"],
      [[0, b], 10, "←", "w"],
      [[0, 0], 11, "↗", "w"],
    ]) {
      const edit = { start, steps, lr: 1.5 };
      const { plot } = await mountMap("descent", edit);
      const value = number(runDescent(edit)[steps][name], 2, 6);
      assert.equal(plot.notes.at(-1), words.contours.awayInFull({ arrow, name, value }));
      const [x, y] = plot.getCenter(".marker");
      assert.ok([0, plot.width].includes(x) || [0, plot.height].includes(y));
    }
    assert.equal(
      (await mountMap("descent", { lr: 1.5, steps: 10 }, { size: [280, 400] })).plot.notes.at(-1),
      words.contours.away({ arrow: "↙" }),
    );
  });

  test("the manual line is a dot that can be dragged, unless the scene fixes it", async () => {
    const { board, plot } = await mountMap("", { hand: [4, 40] });
    const line = evaluateLine(4, 40);
    assertClose(plot.getCenter("[data-hand]"), toPixels(plot, [line]));
    assert.equal(
      board.getAttribute("[data-hand]", "aria-label"),
      words.contours.hand({ w: number(line.w), b: number(line.b) }),
    );
    plot.drag(plot.getCenter("[data-hand]"), plot.toPixel(-20, 60));
    const { slope, intercept } = evaluateParameters(-20, 60);
    assertClose(board.lastEdit.hand, [slope, intercept]);
    const fixed = await mountMap("line", { hand: [4, 40] });
    for (const mark of [fixed.plot.getCenter("[data-hand]"), fixed.plot.toPixel(0, 0)])
      fixed.plot.drag(mark, [50, 50]);
    assert.deepEqual(fixed.board.edits, []);
  });

  test("the parts decide which marks are shown", async () => {
    const hand = { hand: [4, 40] };
    for (const [parts, edit, expected] of [
      ["", {}, "[data-start] .cross"],
      ["", hand, "[data-hand]"],
      ["exact", hand, ".cross [data-hand]"],
      ["descent", hand, "[data-start] .cross [data-hand]"],
    ]) {
      const { board, plot } = await mountMap(parts, edit);
      assert.equal(
        ["[data-start]", ".cross", "[data-hand]"].filter((mark) => board.isVisible(mark)).join(" "),
        expected,
      );
      assert.equal(plot.getVertices("[data-line=path]").length > 1, parts === "descent");
    }
  });

  describe("arrows", () => {
    const getArrow = (plot, name) => parseNumbers(plot.getPath(`[data-arrow=${name}]`));
    const getZoom = (plot) =>
      Number(plot.notes.find((note) => note.includes("×"))?.replace(/\D/g, "") ?? 1);
    const toOffset = (plot, [w, b]) =>
      [plot.x(w) - plot.x(0), plot.y(b) - plot.y(0)].map((pixels) => pixels * getZoom(plot));

    test("the carried velocity and the gradient step add up to the step taken", async () => {
      const edit = { optimiser: "momentum", beta: 0.5, lr: 0.02, step: 3 };
      const { plot } = await mountMap("descent", edit);
      const [, previous, current, next] = runDescent(edit);
      const tail = plot.toPixel(current.w, current.b);
      const carried = toOffset(plot, [
        0.5 * (current.w - previous.w),
        0.5 * (current.b - previous.b),
      ]);
      const taken = toOffset(plot, [next.w - current.w, next.b - current.b]);
      const downhill = toOffset(
        plot,
        computeGradient(current).map((part) => -0.02 * part),
      );
      assertClose(getArrow(plot, "taken").slice(0, 4), [tail, taken], 0.1);
      assertClose(getArrow(plot, "carried").slice(0, 4), [tail, carried], 0.1);
      assertClose(
        getArrow(plot, "downhill").slice(0, 4),
        [tail[0] + carried[0], tail[1] + carried[1], downhill],
        0.1,
      );
      assert.equal(plot.getPath("[data-arrow=full]"), null);
      assert.deepEqual(
        plot.legend.map(([, label]) => label),
        [words.arrows.downhill, words.arrows.carried, words.arrows.taken],
      );

      const stepLength = Math.hypot(...taken) / getZoom(plot);
      assert.equal(
        getZoom(plot),
        [1, 2, 5, 10, 20, 50].find((zoom) => zoom * stepLength >= plot.height / 4),
      );
      // The barbs lie 0.8 em behind the tip, and 0.4 em to each side.
      const [left, tip, right] = parseVertices(plot.getPath("[data-arrow=taken]")).slice(2);
      assertClose(tip, [tail[0] + taken[0], tail[1] + taken[1]], 0.1);
      assertClose(
        [0, 1].map((axis) => (left[axis] + right[axis]) / 2),
        tip.map((value, axis) => value - (0.8 * EM * taken[axis]) / Math.hypot(...taken)),
        0.01,
      );
      assertClose(
        [left, right].map(([x, y]) => Math.hypot(x - tip[0], y - tip[1])),
        Array(2).fill(Math.hypot(0.8, 0.4) * EM),
      );
    });

    test("an adaptive method's arrows share one tail", async () => {
      const { plot } = await mountMap("descent", { optimiser: "adam", lr: 2, step: 3 });
      assertClose(getArrow(plot, "downhill").slice(0, 2), getArrow(plot, "taken").slice(0, 2));
    });

    test("the highlighted points are the batch whose gradient took the step", async () => {
      const { board, plot } = await mountMap("descent scatter playback", {
        batch: 2,
        lr: 0.1,
        steps: 5,
      });
      assert.equal(
        board.findAll("[data-lit], [data-batched], [data-arrows], [data-arrow][d]").length,
        0,
      );
      const { w, b } = board.picture.track;
      for (const step of [1, 2, 3, 4]) {
        moveRange(board.getControl("Current step"), step);
        board.render();
        const rows = board
          .findAll("[data-batched] [data-lit]")
          .map((dot) => Number(dot.dataset.point));
        const from = { w: w[step - 1], b: b[step - 1] };
        assertClose(
          [from.w - w[step], from.b - b[step]],
          computeGradient(from, DATA, rows).map((part) => 0.1 * part),
        );
        assertClose(
          getArrow(plot, "full").slice(2, 4),
          toOffset(
            plot,
            computeGradient(from).map((part) => -0.1 * part),
          ),
          0.1,
        );
      }
      assert.deepEqual(
        plot.legend.map(([, label]) => label),
        [words.arrows.batch, words.arrows.full, words.arrows.taken],
      );
      assert.deepEqual(board.getPlot(".scatter").legend.at(-1), ["lit", words.scatter.batch]);
      fireEvent(board.getControl("Current step"), "pointercancel");
      board.render();
      board.click("Play");
      board.play(0.5); // While playing, the arrow is of the step under way: from 1 to 2.
      assertClose(getArrow(plot, "taken").slice(0, 2), plot.toPixel(w[1], b[1]));
    });

    test("an arrow too long to draw is omitted", async () => {
      const { plot } = await mountMap("descent", { optimiser: "momentum", lr: 1e6, step: 0 });
      assert.deepEqual([plot.getPath("[data-arrow=taken]"), getZoom(plot)], [null, 1]);
    });

    test("there are none before the reveal", async () => {
      const { board } = await mountMap("", { optimiser: "momentum", step: 3 });
      assert.equal(board.findAll("[data-arrow][d], .legend span").length, 0);
    });
  });

  test("the note about a run that has left the chart keeps clear of the start", async () => {
    for (const [b, isAtTop] of [
      [0, true],
      [2 * BEST.b, false],
    ]) {
      const { plot } = await mountMap("descent", { start: [0, b], lr: 1.5 });
      assert.equal(getNumbers(plot.find(".note.descent"), "y")[0] < plot.height / 2, isAtTop);
    }
  });
});
