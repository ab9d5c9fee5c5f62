/** The diagram of a nonlinear model's weights. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as words from "../../../../ui/web/words.js";
import { EM, fireEvent } from "../../../helpers/fake_browser.js";
import { CLASSES, mountModel, NETWORK, POLYNOMIAL } from "../../../helpers/nonlinear_board.js";
import { DATA } from "../../../helpers/reference_descent.js";
import { assertClose, getNumbers, parseNumbers, parseVertices } from "../../../helpers/svg_plot.js";

describe("weight diagram", () => {
  const getRows = (board) =>
    board
      .findAll("[data-unit]")
      .map((row) => [...row.querySelectorAll("text")].map((text) => text.textContent));
  const formatWeight = (weight) => weight.toFixed(2).replace("-0.00", "0.00").replace("-", "−");

  test("each model lays out its own parameters, at the step on show", async () => {
    for (const [edit, data, parts, layOut] of [
      [
        NETWORK,
        DATA,
        "descent",
        ([w1, w2, b1, b2, v1, v2]) => [
          [w1, b1, v1],
          [w2, b2, v2],
        ],
      ],
      [
        NETWORK,
        DATA,
        "",
        ([w1, w2, b1, b2, v1, v2]) => [
          [w1, b1, v1],
          [w2, b2, v2],
        ],
      ],
      [
        { ...POLYNOMIAL, degree: 2 },
        DATA,
        "descent",
        ([w1, w2]) => [
          ["", "1", w1],
          ["", "2", w2],
        ],
      ],
      [{ model: "logistic", steps: 6 }, CLASSES, "descent", ([w, b]) => [[w, b, ""]]],
    ]) {
      const board = await mountModel(`network ${parts}`, edit, { data });
      const { frames, names } = board.views.film;
      const values = frames.at(parts ? -1 : 0).parameters.map(formatWeight);
      const { heads, formula } = words.beyond.diagram[edit.model];
      assert.deepEqual([getRows(board), board.getTexts(".head")], [layOut(values), heads]);
      assert.equal(
        board.getText(".foot"),
        formula({ bias: values.at(-1), bend: board.payload.method.activation.tanh }),
      );
      assert.equal(
        board.getPlot(".network").description,
        names.map((name, index) => `${name} = ${values[index]}`).join(", "),
      );
      assert.equal(
        board.findAll(".fixed").length,
        layOut(values)
          .flat()
          .filter((text) => text === "").length,
      );
    }
  });

  test("a link shows its weight's sign and size, and a weight is written in few characters", async () => {
    const board = await mountModel("network", { ...NETWORK, units: 3, steps: 0 });
    const { film } = board.views;
    const parameters = [1, -0.004, -2, 9.996, -99.96, 999.4, 999.6, -0.006, 4e7, 0];
    board.show({
      ...board.payload,
      views: { film: { ...film, frames: [{ ...film.frames[0], parameters, dead: [1] }] } },
    });
    assert.deepEqual(getRows(board), [
      ["1.00", "10.0", "10³"],
      ["0.00", "−100", "−0.01"],
      ["−2.00", "999", "10⁸"],
    ]);
    const links = board.findAll("[data-unit] path");
    assert.deepEqual(
      links.map((link) => link.classList.contains("negative")),
      [false, false, true, true, true, false],
    );
    assertClose(
      links.map((link) => getNumbers(link, "stroke-width")),
      [3.2, 8.6, 0.6, 0.6, 5.7, 8.6],
    );
    assert.deepEqual(
      board.findAll("[data-dead]").map((row) => row.dataset.unit),
      ["1"],
    );

    const [input, output] = board
      .findAll("circle.node")
      .map((node) => getNumbers(node, "cx", "cy"));
    assertClose([input[0], output[0]], [32, 608]);
    for (const unit of [0, 1, 2]) {
      const center = board.getPlot(".network").getRectCenter(`[data-unit="${unit}"] .node`);
      assertClose(center, [320, input[1] + 3 * EM * (unit - 1)]);
      const [inward, outward] = [0, 1].map((side) =>
        parseVertices(links[2 * unit + side].getAttribute("d")),
      );
      assertClose(
        [inward[0], outward[0], inward[1][1], outward[1][1]],
        [input, output, center[1], center[1]],
      );
      assertClose(
        [inward[2][0], outward[2][0]],
        [-4.9, 4.9].map((offset) => 320 + offset * 0.92 * EM),
      );
    }
  });

  test("pointing at a unit highlights its part, and a finger toggles it", async () => {
    const board = await mountModel("scatter pieces network", NETWORK);
    const [highlighted, plain] = [
      ["0.2,1", [words.beyond.piece.network({ number: 2 })], true],
      ["0.7,0.7", [], false],
    ];
    for (const [type, pointerType, expected] of [
      ["pointerenter", "mouse", highlighted],
      ["pointerenter", "mouse", highlighted],
      ["pointerleave", "mouse", plain],
      ["pointerenter", "touch", highlighted],
      ["pointerleave", "touch", highlighted],
      ["pointerenter", "touch", plain],
    ]) {
      fireEvent(board.find('[data-unit="1"]'), type, { pointerType });
      board.render();
      const opacities = board
        .findAll("[data-piece]")
        .map((piece) => piece.getAttribute("opacity"))
        .join();
      assert.deepEqual(
        [opacities, board.getPlot(".pieces").notes, board.isVisible('[data-unit="1"][data-lit]')],
        expected,
      );
    }
  });

  test("16 units fit between the headings and the formula", async () => {
    const board = await mountModel("network", { ...NETWORK, units: 16, steps: 0 });
    const rows = board.findAll(".reach").map((row) => getNumbers(row, "y", "height"));
    const pitch = (board.getPlot(".network").height - 2.7 * EM) / 16;
    assertClose(
      rows,
      rows.map((_, unit) => [1.2 * EM + unit * pitch, pitch]),
    );
    assert.deepEqual(
      [board.getAttribute(".network .plot", "data-empty"), board.getPlot(".network").legend.length],
      [null, 2],
    );
    assert.deepEqual(board.getTexts("circle.node + text"), [
      "z",
      words.beyond.diagram.network.output,
    ]);
  });

  test("a link with no weight reaches its node", async () => {
    for (const [edit, data, offset] of [
      [POLYNOMIAL, DATA, -1.7],
      [{ model: "logistic", steps: 0 }, CLASSES, 1.7],
    ]) {
      const plot = (await mountModel("network", edit, { data })).getPlot(".network");
      assertClose(parseNumbers(plot.getPath(".fixed")).at(-1), 320 + offset * 0.92 * EM);
    }
  });

  test("a highlighted unit's part is bold, and its label goes when the unit does", async () => {
    const board = await mountModel("scatter pieces network units", NETWORK);
    fireEvent(board.find('[data-unit="1"]'), "pointerenter");
    board.render();
    assert.deepEqual(
      board.findAll("[data-piece]").map((part) => part.classList.contains("thin")),
      [true, false],
    );
    board.fill("Type units", "1");
    await board.sync();
    assert.deepEqual(board.getPlot(".pieces").notes, []);
  });
});
