/** The controls and cards of the nonlinear models. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number, quantity } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { callBackend } from "../../../helpers/board_driver.js";
import { fireEvent, moveRange } from "../../../helpers/fake_browser.js";
import { CLASSES, mountModel, NETWORK, POLYNOMIAL } from "../../../helpers/nonlinear_board.js";
import { DATA, fitLeastSquares, getMean } from "../../../helpers/reference_descent.js";
import { assertClose } from "../../../helpers/svg_plot.js";

describe("model controls and cards", () => {
  const getColumn = (board, side) =>
    board.getTexts(`tr:not([hidden]) [data-readout^=${side}]:not([hidden])`);

  test("each model shows its own controls, and plays when it is chosen", async () => {
    const board = await mountModel("model method tools playback descent", NETWORK, {
      edits: [{ method: true, batch: 2 }],
    });
    const getFields = (selector) =>
      board.getControlNames(selector, "select, input[type=range], .seed input").join();
    assert.equal(getFields(".model"), "Model,Units,Activation,Seed,% held out,Penalty");
    assert.equal(getFields(".method:not(.model)"), "Optimiser,Loss,Decay,Batch,First weights");
    board.fill("First weights", "zero");
    assert.deepEqual(
      [board.lastEdit, board.getControl("First weights").value],
      [{ weights: "zero", method: true }, "zero"],
    );
    const names = board.getControlNames(".board", "button").concat(board.getTexts("[role=switch]"));
    assert.deepEqual(
      [
        words.method.race,
        "Fit by hand",
        "Predict",
        "Errors",
        "Pin this run",
        words.method.closeBeyond,
      ].filter((name) => names.includes(name)),
      [words.method.closeBeyond],
    );
    board.fill("Model", "polynomial");
    await board.sync();
    assert.deepEqual(
      [board.lastEdit, board.getAttribute(".board", "data-model"), board.getReadout("step")],
      [{ model: "polynomial", step: null }, "polynomial", 0],
    );
    assert.equal(getFields(".model"), "Model,Degree,% held out,Penalty");
  });

  test("each slider covers its range, and the held-out share is typed as a percentage", async () => {
    const board = await mountModel("units holdout penalty seed", NETWORK);
    assert.equal(board.findAll(".seed").length, 1);
    for (const [name, key, values] of [
      ["Units", "units", [1, 2, 3, 16]],
      ["% held out", "holdout", [0, 0.1, 0.2, 0.8]],
      ["Penalty", "penalty", [0, 1e-5, 2e-5, 1]],
    ]) {
      const slider = board.getControl(name);
      for (const [index, position] of [0, 1, 2, Number(slider.max)].entries()) {
        moveRange(slider, position);
        fireEvent(slider, "change");
        assert.deepEqual(board.lastEdit, { [key]: values[index] });
      }
    }
    for (const [name, text] of [
      ["Type units", "2.5"],
      ["Type units", "17"],
      ["Type % held out", "99"],
      ["Type % held out", "7"],
    ])
      board.fill(name, text);
    assert.deepEqual(
      [board.edits.slice(12), board.getControl("Type % held out").value],
      [[{ holdout: 0.07 }], "7"],
    );
  });

  test("the scores are those of the current step, and of the best curve", async () => {
    const board = await mountModel("answer exact descent", { ...POLYNOMIAL, step: 3 });
    const { miss, r2 } = fitLeastSquares();
    assertClose([board.getReadout("exact-miss"), board.getReadout("exact-merit")], [miss, r2]);
    const { scores } = board.views.film.frames[3];
    assert.deepEqual(
      ["training", "held", "exact"].map((side) => getColumn(board, side)),
      [
        [quantity(scores[1], "cm", 3), number(scores[2], 3)],
        [],
        [quantity(miss, "cm", 3), number(r2, 3)],
      ],
    );
    assert.deepEqual(
      board.findAll("th[hidden]").map((head) => head.className),
      ["held"],
    );
    const long = await mountModel(
      "answer",
      { ...POLYNOMIAL, step: 3 },
      { data: { ...DATA, y: ["Height", "furlong"] } },
    );
    assert.deepEqual(
      [getColumn(long, "training")[0], long.getText("th > span"), getColumn(long, "exact")],
      [number(scores[1], 3), " (furlong)", []],
    );
  });

  test("each accuracy has the majority baseline of its own rows", async () => {
    const board = await mountModel(
      "scatter pieces answer exact descent steps",
      { model: "logistic", holdout: 0.3, steps: 50 },
      { data: CLASSES },
    );
    const { held, frames } = board.views.film;
    const getLabels = (isHeld) => CLASSES.ys.filter((_, row) => held.includes(row) === isHeld);
    const majority = Math.round(getMean(getLabels(false)));
    const [training, validation] = [false, true].map((isHeld) =>
      getMean(getLabels(isHeld).map((label) => Number(label === majority))),
    );
    assertClose(
      ["training", "held", "exact"].map((side) => board.getReadout(`${side}-baseline`)),
      [training, validation, training],
    );
    assert.deepEqual(
      getColumn(board, "held").slice(1),
      [frames.at(-1).scores[5], validation].map((share) => `${number(100 * share, 3)}%`),
    );
    assert.deepEqual(
      [board.getPlot(".fit").legend[0][1], board.isVisible(".pieces")],
      [words.beyond.chance({ outcome: "1" }), false],
    );
    assert.deepEqual(board.getTexts(".footnote"), [
      board.payload.report.odds,
      board.payload.about.footnote,
    ]);

    board.show({ ...board.payload, about: { ...board.payload.about, baselines: [0.99999, 0.5] } });
    assert.deepEqual(
      [getColumn(board, "training")[2], board.find(".footnote").style.visibility],
      ["99.999%", ""],
    );
    board.fill("Type a step count", "3");
    assert.equal(board.find(".footnote").style.visibility, "hidden");
  });

  test("the diagnosis arrives after the picture, and a previous run's is never shown", async () => {
    const board = await mountModel("diagnosis check steps", NETWORK);
    const getStatus = () => [
      board.getAttribute(".diagnosis", "data-diagnosis"),
      board.getAttribute(".diagnosis", "aria-busy"),
      board.getAttribute(".board", "data-settled"),
    ];
    board.fill("Type a step count", "9");
    assert.deepEqual([board.edits.length, board.getAttribute(".tally", "aria-busy")], [1, "true"]);
    board.show(await callBackend("receive", { message: board.messages.at(-1) }));
    assert.deepEqual(getStatus(), ["trying", "true", "false"]);
    const answer = await callBackend("preview");
    board.answer(answer);
    assert.deepEqual(getStatus(), [answer.late.diagnosis.kind, "false", "true"]);
    const { rows, passes } = board.payload.report.tallies;
    assert.deepEqual(board.getTexts("dt, dd [data-verdict=agrees], .tally .footnote"), [
      ...rows.flatMap(({ place, counts }) => [place, counts[0][1]]),
      passes,
    ]);
  });

  test("a scene shows only the Method controls that it names", async () => {
    const board = await mountModel("decay weights", NETWORK);
    assert.deepEqual(board.getControlNames(".board"), ["Decay", "First weights"]);
  });

  test("the scores' headings suit the model and the unit", async () => {
    for (const [edit, data, unit, isR2] of [
      [NETWORK, DATA, "points", true],
      [NETWORK, DATA, "furlong", true],
      [{ model: "logistic", steps: 2 }, CLASSES, "", false],
    ]) {
      const board = await mountModel("answer", edit, { data: { ...data, y: ["y", unit] } });
      const merit = board.getText("[data-term=merit]");
      assert.ok(merit !== "merit" && (merit === "R²") === isR2);
      assert.deepEqual(board.getTexts("[data-term=miss] + span"), [
        unit.length > 6 ? ` (${unit})` : "",
      ]);
      assert.equal(board.getText("[data-term=exact]"), board.payload.about.bestName);
    }
  });
});
