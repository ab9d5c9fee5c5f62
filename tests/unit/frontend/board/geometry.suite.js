/** The board's pure functions. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { corners, cross, polyline } from "../../../../ui/web/board/chart.js";
import { counted, lossRange, stairs } from "../../../../ui/web/board/curve.js";
import { heightAt, slopeAt } from "../../../../ui/web/board/hops.js";
import { ladder, rateLadder, rungOf, stopsOf, tidy } from "../../../../ui/web/board/slider.js";
import { linearTicks, logTicks } from "../../../../ui/web/board/ticks.js";
import { indexOf, readable, unpacked, valueAt } from "../../../../ui/web/board/track.js";
import { assertClose } from "../../../helpers/svg_plot.js";

const joinLabels = (ticks) => ticks.map(({ label }) => label).join(" ");

describe("ticks", () => {
  test("linear ticks are the multiples of 1, 2 or 5 times a power of ten", () => {
    for (const [range, maxCount, options, expected] of [
      [[0, 4], 4, {}, "0 1 2 3 4"],
      [[-3, 5], 5, {}, "−2 0 2 4"],
      [[0.1, 1.9], 4, {}, "0.5 1 1.5"],
      [[0, 24], 4, {}, "0 10 20"],
      [[-0.03011, -0.02999], 3, {}, "−0.0301 −0.03005 −0.03"],
      [[0, 2], 10, { least: 1 }, "0 1 2"],
      [[1999, 2001], 2, {}, "1,999 2,000 2,001"],
      [[1999, 2001], 2, { years: true }, "1999 2000 2001"],
      [[0, 2e6], 1, {}, "0 2,000,000"],
      [[0, 2e6], 1, { short: true }, "0 2×10⁶"],
      [[0.2, 0.8], 4, { least: 1 }, ""],
    ]) {
      assert.equal(joinLabels(linearTicks(range, maxCount, options)), expected);
    }
  });

  test("log ticks are whole exponents", () => {
    assert.equal(joinLabels(logTicks([-2.2, 2.2], 20)), "10⁻² 0.1 1 10 10²");
    assert.equal(joinLabels(logTicks([-0.5, 11], 3)), "1 10⁵ 10¹⁰");
    assert.equal(joinLabels(logTicks([2, 4], 9, true)), "100 1,000 10⁴");
  });
});

describe("tracks", () => {
  const track = { step: [0, 1, 2, 10, 11, 20, 21] };

  test("indexOf() interpolates between the steps that were sent", () => {
    assertClose(
      [0, 0.5, 4, 10, 21, 99].map((step) => indexOf(track, step)),
      [0, 0.5, 2.25, 3, 6, 6],
    );
  });

  test("readable() picks only a step that was sent with its predecessor", () => {
    const pick = (steps, ...flags) =>
      steps.map((step) => track.step[readable(track, step, ...flags)]);
    assert.deepEqual(pick([0, 6, 7, 10, 16, 20], false), [0, 2, 11, 11, 11, 21]);
    assert.deepEqual(pick([0.9, 1, 10.9, 11, 20.5], true), [0, 1, 2, 11, 11]);
    assert.deepEqual(pick([10, 20.5], true, true), [10, 20]);
  });

  test("valueAt() interpolates, and stays at the last value", () => {
    const values = [0, 0.25, 1, 2, 2.5, 9].map((index) => valueAt([10, 30, Infinity], index));
    assert.deepEqual(values, [10, 15, 30, Infinity, Infinity, Infinity]);
  });

  test("unpacked() scales delta-encoded values by their unit", () => {
    assert.deepEqual(unpacked({ rises: [4, -1, 2], unit: 0.5 }), [2, 1.5, 2.5]);
  });
});

describe("slider values", () => {
  test("ladder() gives exact round values, both ends included", () => {
    const expected = [0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];
    assert.deepEqual(ladder(0.1, 1), expected);
    assert.deepEqual(ladder(1, 2.4), [1, 1.2, 1.5, 2]);
  });

  test("rateLadder() widens its range to hold the current rate", () => {
    const getEnds = (lr) => [0, -1].map((index) => rateLadder([0.03, 2], lr).at(index));
    assert.deepEqual([0.1, 0.0007, 50].map(getEnds), [
      [0.01, 2],
      [0.0001, 2],
      [0.01, 50],
    ]);
  });

  test("rungOf() gives a fractional index, clamped to the ladder", () => {
    assertClose(
      [0, 1, 1.5, 2, 3, 6, 7].map((value) => rungOf([1, 2, 6], value)),
      [0, 0, 0.5, 1, 1.25, 2, 2],
    );
  });

  test("stopsOf() and tidy() are free of rounding error", () => {
    assert.deepEqual(stopsOf({ first: -1, last: 3, power: -1 }), [-0.1, 0, 0.1, 0.2, 0.3]);
    const values = [0.1 + 0.2, 1.00000000014, 1e-17, 1e20 / 3].map((value) =>
      tidy(value, { power: -1 }),
    );
    assert.deepEqual(values, [0.3, 1.0000000001, 0, 1e20 / 3]);
  });
});

describe("paths", () => {
  const getCorners = (points, end = points.length - 1) =>
    corners(
      (index) =>
        [0, 1].map((axis) =>
          valueAt(
            points.map((point) => point[axis]),
            index,
          ),
        ),
      end,
    );

  test("polyline() and cross() write SVG paths", () => {
    assert.equal(
      polyline([
        [1, 2.26],
        [3, 4],
      ]),
      "M1.0 2.3L3.0 4.0",
    );
    assert.equal(cross([10, 20], 3), "M7 17l6 6m0 -6l-6 6");
  });

  test("corners() drops repeated vertices, and always keeps the end", () => {
    const points = [
      [0, 0],
      [1, 0.9],
      [1, 1],
      [50, 1],
      [1, 1],
      [50, 1],
      [80, 9],
      [80, 9.5],
    ];
    assert.deepEqual(getCorners(points), [
      [0, 0],
      [1, 1],
      [50, 1],
      [80, 9],
      [80, 9.5],
    ]);
    assert.deepEqual(
      getCorners(
        [
          [0, 0],
          [8, 4],
          [16, 0],
        ],
        1.25,
      ),
      [
        [0, 0],
        [8, 4],
        [10, 3],
      ],
    );
    assert.deepEqual(getCorners(points, 0), [[0, 0]]);
    const square = [
      [0, 0],
      [0, 9],
      [9, 9],
      [9, 0],
      [0, 0],
      [0, 5],
    ];
    assert.deepEqual(getCorners(square), square);
  });

  test("corners() truncates a path at a segment too long to draw", () => {
    assertClose(
      getCorners([
        [5, 5],
        [5 + 3e7, 5 - 4e7],
        [0, 0],
      ]),
      [
        [5, 5],
        [600_005, -799_995],
      ],
    );
    assert.deepEqual(
      getCorners([
        [5, 5],
        [Infinity, 0],
        [0, 0],
      ]),
      [[5, 5]],
    );
  });

  test("heightAt() and slopeAt() read a sampled parabola", () => {
    const cut = { ends: [-1, 3], losses: [1, 0, 1, 4, 9] };
    assertClose(
      [-5, 0, 1.5, 7].map((x) => heightAt(cut, x)),
      [1, 0, 2.5, 9],
    );
    assertClose(
      [-1, 0, 2, 3].map((x) => slopeAt(cut, x)),
      [-1, 0, 4, 5],
    );
  });

  test("counted() converts steps to points read and epochs", () => {
    const step = [0, 1, 4];
    assert.deepEqual(counted({ step }, "steps", 10), step);
    assert.deepEqual(counted({ step }, "points", 10), [0, 10, 40]);
    assert.deepEqual(counted({ step, read: [0, 2, 8] }, "epochs", 10), [0, 0.2, 0.8]);
    assert.deepEqual(counted({ step, read: [0, 2, 8], size: 4 }, "epochs", 10), [0, 0.5, 2]);
  });

  test("stairs() keeps a loss constant until its step has read all its points", () => {
    const pixels = [
      [0, 9],
      [5, 4],
    ];
    assert.deepEqual(stairs(pixels, "steps"), pixels);
    assert.deepEqual(stairs(pixels, "points"), [
      [0, 9],
      [0, 9],
      [5, 9],
      [5, 4],
    ]);
  });

  test("lossRange() holds the losses and the minimum, to a limited depth", () => {
    assertClose(lossRange([[100], [20, 200]], 5, 100, null), [-6, 212]);
    assertClose(lossRange([[0]], 0, 0, null), [-0.03, 1.06]);
    assert.ok(lossRange([[Number.MAX_VALUE]], 0, 1, null).every(Number.isFinite));
    assertClose(lossRange([[1e5, 100]], 1, 1e5, 12), [-0.4, 5.4]);
    assertClose(lossRange([[1e4, 1e6]], 0, 1e4, 8), [-4.8, 6.8]);
    assertClose(lossRange([[10]], 10, 10, 12), [0.45, 1.55]);
  });
});
