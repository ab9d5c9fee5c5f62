/** The frame that every chart shares: scales, axes and legend. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Chart } from "../../../../ui/web/board/chart.js";
import * as words from "../../../../ui/web/words.js";
import { EM, resizeElements, setBounds } from "../../../helpers/fake_browser.js";
import { assertClose, getNumbers, Plot } from "../../../helpers/svg_plot.js";

describe("Chart", () => {
  function createChart(axes = {}, size = [640, 400]) {
    const chart = new Chart("test", "Title", () => {});
    document.body.append(chart.element);
    resizeElements(...size);
    chart.layOut({ x: [10, 20], y: [-40, 100], xLabel: "X", yLabel: "Y", ...axes });
    return { chart, plot: new Plot(chart.element) };
  }

  test("the axes leave room for their labels, and agree with the scales", () => {
    const { chart, plot } = createChart();
    const left = 1.8 * EM + 3 * 0.5 * EM;
    assertClose(
      [plot.left, plot.top, plot.width, plot.height],
      [left, 0.4 * EM, 640 - left - 0.6 * EM, 400 - 3.1 * EM],
    );
    assertClose([chart.left, chart.shape], [left, 1.6]);
    assertClose([plot.xRange, plot.yRange], [10, 20, -40, 100]);
    assertClose([chart.x(12), chart.y(65)], [plot.width / 5, plot.height / 4]);
    assert.deepEqual([plot.titles, plot.xLabels.length, plot.yLabels.length], [["X", "Y"], 11, 8]);
    const labels = [...chart.element.querySelectorAll(".axes text")];
    assertClose(getNumbers(labels[2], "x", "y"), [plot.x(12), plot.height + 1.1 * EM]);
    assertClose(getNumbers(labels[13], "x", "y"), [-0.35 * EM, plot.y(0) + 0.3 * EM]);
    assertClose(getNumbers(labels.at(-2), "x", "y"), [plot.width / 2, plot.height + 2.35 * EM]);
    assertClose(getNumbers(labels.at(-1), "x", "y"), [-plot.height / 2, 0.95 * EM - left]);
    assert.equal(
      chart.element.querySelector(".axes").getAttribute("transform"),
      `translate(${left} ${plot.top})`,
    );
  });

  test("a resize lays the same axes out again, with fewer ticks and in the new font size", () => {
    const { chart } = createChart();
    chart.body.style.cssText = "font-size: 20px; --dot: 1.5";
    resizeElements(260, 200);
    chart.layOut({ x: [10, 20], y: [-40, 100], xLabel: "X", yLabel: "Y" });
    const plot = new Plot(chart.element);
    assertClose([chart.em, chart.dotScale, plot.height], [20, 1.5, 138]);
    assert.deepEqual(
      [plot.xLabels, plot.yLabels],
      [
        ["10", "15", "20"],
        ["0", "50", "100"],
      ],
    );
  });

  test("a last label that would overflow is right-aligned", () => {
    const { chart, plot } = createChart({ x: [0, 1000] });
    const anchors = [...chart.element.querySelectorAll(".axes text")].map((text) =>
      text.getAttribute("text-anchor"),
    );
    assert.deepEqual(anchors.slice(plot.xLabels.length - 2, plot.xLabels.length), [
      "middle",
      "end",
    ]);
  });

  test("the axis options change the ticks", () => {
    const range = [1999, 2001];
    const { plot } = createChart({ x: range, y: range, years: [true, false], wholeX: true });
    assert.deepEqual([plot.xLabels, plot.yLabels[0]], [["1999", "2000", "2001"], "1,999"]);
    assert.equal(createChart({ y: range, years: [false, true] }).plot.yLabels[0], "1999");
    const log = createChart({ x: [1, 3], y: [1, 3], logX: true, logY: true }).plot;
    assert.deepEqual(
      [log.xLabels, log.yLabels],
      [
        ["10", "100", "1,000"],
        ["10", "10²", "10³"],
      ],
    );
    const short = createChart({ x: [0, 1e7], y: [0, 1e7], short: true }).plot;
    assert.deepEqual([short.xLabels.at(-1), short.yLabels.at(-1)], ["1×10⁷", "1×10⁷"]);
  });

  test("equal axes widen one range until both have the same scale", () => {
    for (const [axes, keptRange, expected] of [
      [{ x: [0, 10], y: [-40, 100] }, "yRange", [-40, 100]],
      [{ x: [-400, 1000], y: [0, 10] }, "xRange", [-400, 1000]],
    ]) {
      const { plot } = createChart({ ...axes, equal: true });
      assertClose(plot[keptRange], expected);
      assertClose(plot.unitsPerPixel[0] / plot.unitsPerPixel[1], 1, 0.03);
      assertClose(
        plot[keptRange === "xRange" ? "yRange" : "xRange"].reduce((a, b) => a + b),
        10,
      );
    }
  });

  test("an empty range is widened", () => {
    const { chart } = createChart({ x: [0, 0], y: [5, 5] });
    assert.deepEqual(chart.xRange, [-1, 1]);
    assert.ok(chart.yRange[0] < 5 && chart.yRange[1] > 5 && chart.yRange[1] < 5.000001);
  });

  test("a bare chart has no axes, and a lower chart shares the x axis above it", () => {
    const bare = createChart({ bare: true }).plot;
    assertClose(
      [bare.left, bare.width, bare.height, bare.titles.length],
      [0, 640, 400 - 0.4 * EM, 0],
    );
    const { plot } = createChart({ under: 70, y: [-25, 25] });
    assertClose([plot.left, plot.height], [70, 400 - 0.8 * EM]);
    assert.deepEqual([plot.xLabels, plot.yLabels], [[], ["−20", "0", "20"]]);
  });

  test("date ticks use the first set with room, or else the last", () => {
    const dense = [10, 10.5, 11].map((value) => [value, "crowded"]);
    const sparse = [
      [5, "before"],
      [12, "Jan"],
      [18, "Feb"],
      [25, "after"],
    ];
    const getLabels = (...dateTicks) => createChart({ dateTicks }).plot.xLabels.join(" ");
    assert.equal(
      getLabels([[15, "alone"]], dense, sparse, [
        [10, "a"],
        [20, "b"],
      ]),
      "Jan Feb",
    );
    assert.equal(getLabels(dense, dense.slice(1)), "crowded crowded");
  });

  test("a long axis title shrinks to 70%, and only then is truncated", () => {
    const getTitle = (length) =>
      createChart({ xLabel: "m".repeat(length) }, [369.6, 400]).chart.element.querySelector(
        ".name",
      );
    // The title has 360 pixels: 50 characters at full size.
    for (const [length, scale, text] of [
      [40, 1, "m".repeat(40)],
      [71, 50 / 71, "m".repeat(71)],
      [72, 0.7, `${"m".repeat(70)}…`],
    ]) {
      const title = getTitle(length);
      assertClose(Number(title.style.getPropertyValue("--scale")), scale);
      assert.equal(title.textContent, text);
    }
  });

  test("a pointer maps to values that are clamped, and rounded to a pixel's precision", () => {
    const { chart, plot } = createChart();
    setBounds(chart.canvas, 100, 30, 640, 400);
    assertClose(chart.locate({ clientX: 300, clientY: 90 }), [200 - plot.left, 60 - plot.top]);
    assert.deepEqual(chart.valuesAt(...plot.toPixel(12.3456, 7.777)), [12.35, 7.8]);
    assert.deepEqual(
      [chart.valuesAt(-9, -9), chart.valuesAt(999, 999)],
      [
        [10, 100],
        [20, -40],
      ],
    );
  });

  test("pin() keeps a label inside the chart", () => {
    const { chart, plot } = createChart();
    const label = Object.assign(chart.add("text", "note"), { textContent: "four" });
    for (const [position, expected] of [
      [
        [200, 2 * EM],
        [200, 1.1 * EM],
      ],
      [
        [-50, 31],
        [EM, 31 + 1.6 * EM],
      ],
      [
        [900, 100],
        [plot.width - EM, 100 - 0.9 * EM],
      ],
    ]) {
      chart.pin(label, position);
      assertClose(getNumbers(label, "x", "y"), expected);
    }
  });

  test("shows() requires a size, a picture and ready data", () => {
    const { chart } = createChart();
    const getResult = (...values) => [
      chart.shows(...values),
      chart.body.getAttribute("data-empty"),
    ];
    assert.deepEqual(getResult({}, true), [true, null]);
    assert.deepEqual(getResult({}, false), [false, ""]);
    assert.deepEqual(getResult(null, true), [false, words.board.noBowl]);
    for (const size of [
      [640, 0],
      [0, 400],
    ]) {
      resizeElements(...size);
      assert.deepEqual(getResult({}, true), [false, null]);
    }
  });

  test("the legend omits falsy entries, and draws a dot's swatch as a circle", () => {
    const { chart, plot } = createChart();
    chart.legend([["line a", "Old"]]);
    chart.legend([["line a", "A"], null, false, ["dot b", "B"]]);
    assert.deepEqual(plot.legend, [
      ["line a", "A"],
      ["dot b", "B"],
    ]);
    assert.equal(chart.element.querySelectorAll(".legend line.a, .legend circle.b").length, 2);
  });

  test("unchanged axes and an unchanged legend are not drawn again", () => {
    const { chart } = createChart();
    chart.legend([["line", "A"]]);
    const nodes = [".grid", ".legend span"].map((name) => chart.element.querySelector(name));
    chart.layOut({ x: [10, 20], y: [-40, 100], xLabel: "X", yLabel: "Y" });
    chart.legend([["line", "A"]]);
    assert.ok(nodes.every((node) => node.isConnected));
  });
});
