/** The top row, the Tools menu and the Method controls. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, mock, test } from "node:test";
import { html } from "../../../../ui/web/dom.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { fireEvent, moveRange } from "../../../helpers/fake_browser.js";
import { fitLeastSquares } from "../../../helpers/reference_descent.js";
import { assertClose } from "../../../helpers/svg_plot.js";

const NO_POINTS = { data: { xs: [3], ys: [7] }, edits: [{ row: 0, point: null }] };

/** Move a slider to `position` (from its end, if negative), and return the edit on release. */
function setSlider(board, name, position) {
  const slider = board.getControl(name);
  moveRange(slider, position < 0 ? Number(slider.max) + 1 + position : position);
  fireEvent(slider, "change");
  board.render();
  return board.lastEdit;
}

describe("top row", () => {
  test("the rate slider spans 0.00001 to 2, and marks the stability limit", async () => {
    const board = await mountBoard({ parts: "rate descent" });
    const slider = board.getControl("Learning rate");
    // There are 12 stops for each power of ten, and then 1, 1.2, 1.5 and 2.
    assert.deepEqual(
      [slider.value, slider.max, slider.getAttribute("aria-valuetext")],
      ["48", "63", "0.1"],
    );
    assert.equal(board.getText(".limit"), words.board.limit({ limit: 1 }));
    for (const mark of board.findAll(".limit, .unstable"))
      assertClose(Number.parseFloat(mark.style.left), (100 * 60) / 63, 1e-3);
    assert.deepEqual(
      [0, 55, 59, -1].map((position) => setSlider(board, "Learning rate", position).lr),
      [1e-5, 0.5, 0.9, 2],
    );
    board.fill("Type a rate", "0");
    assert.equal(board.edits.length, 4);
  });

  test("the rate slider widens for a typed rate, but never during a drag", async () => {
    const board = await mountBoard({ parts: "rate descent" });
    const slider = board.getControl("Learning rate");
    board.fill("Type a rate", "9");
    moveRange(slider, 48);
    board.render();
    assert.equal(slider.max, "71");
    fireEvent(slider, "change");
    board.render();
    assert.equal(slider.max, "63");
  });

  test("the rate slider's range follows the limit, or Python's range for the method", async () => {
    const raw = await mountBoard({
      parts: "rate",
      edits: [{ standardised: false }],
      data: "flats",
    });
    assert.equal(
      setSlider(raw, "Learning rate", 0).lr,
      10 ** Math.floor(Math.log10(raw.picture.limit / 1000)),
    );
    const adam = await mountBoard({ parts: "rate", edits: [{ optimiser: "adam" }] });
    const { lr } = setSlider(adam, "Learning rate", -1);
    assert.ok(lr > 10 && lr <= adam.picture.rates[1] && lr > adam.picture.rates[1] / 1.34);
  });

  test("the limit is hidden before the reveal, and where it is unknown", async () => {
    const overrides = { overlay: { losses: [] } };
    for (const [options, isVisible] of [
      [{ parts: "rate descent" }, true],
      [{ parts: "rate" }, false],
      [{ parts: "rate", overrides }, true],
      [{ parts: "rate descent", edits: [{ optimiser: "adam" }] }, false],
    ]) {
      assert.equal((await mountBoard(options)).isVisible(".scale"), isVisible);
    }
  });

  test("the step count is a whole number from 0 to 10,000", async () => {
    const board = await mountBoard({ parts: "steps" });
    assert.deepEqual(
      [0, 1, 2, -1].map((position) => setSlider(board, "Steps", position)),
      [0, 1, 2, 10_000].map((steps) => ({ steps, step: null })),
    );
    for (const text of ["10001", "-1", "2.5", "1,000", "0"]) board.fill("Type a step count", text);
    assert.deepEqual(
      board.edits.slice(4).map(({ steps }) => steps),
      [1000, 0],
    );
  });

  test("the data list switches sets, and its last entry opens the Data page", async () => {
    const board = await mountBoard({ parts: "data answer exact" });
    const list = board.getControl("Data set");
    assert.deepEqual(
      [...list.options].map(({ value, textContent }) => [value, textContent]),
      [...board.payload.about.sets, ["+", words.board.ownData]],
    );
    for (const [key, slope] of [
      ["plant", 2],
      ["", fitLeastSquares().slope],
    ]) {
      board.fill("Data set", key);
      assert.equal(list.value, key);
      await board.sync();
      assertClose(board.getReadout("exact-slope"), slope);
    }
    const link = document.body.appendChild(
      html("a", { "data-testid": "stTopNavLink", href: "/app/data" }),
    );
    link.click = mock.fn();
    board.fill("Data set", "+");
    assert.deepEqual([link.click.mock.callCount(), list.value, board.edits.length], [1, "", 2]);
  });

  test("Undo is enabled by an edit that changes the run, before Python answers", async () => {
    const board = await mountBoard({ parts: "rate history log tools" });
    const getStatus = () => [
      ...["aria-disabled", "data-unseen"].map((name) =>
        board.getControl("Undo").getAttribute(name),
      ),
      board.getControl("Redo").disabled,
    ];
    board.click("Log scale");
    moveRange(board.getControl("Learning rate"), 5);
    board.render();
    assert.deepEqual(getStatus(), ["true", "true", true]);
    fireEvent(board.getControl("Learning rate"), "pointercancel");
    board.render();
    assert.deepEqual(getStatus(), ["true", "true", true]);
    board.fill("Type a rate", "0.3");
    assert.deepEqual(getStatus(), ["false", null, true]);
    for (const [name, lr, expected] of [
      ["Undo", 0.1, ["true", null, false]],
      ["Redo", 0.3, ["false", null, true]],
      ["Reset", 0.1, ["false", null, true]],
    ]) {
      board.click(name);
      await board.sync();
      assert.deepEqual(
        [board.lastEdit, board.payload.state.lr, getStatus()],
        [{ action: name.toLowerCase() }, lr, expected],
      );
    }
  });

  test("a scene shows only the tools that it names, without a menu", async () => {
    for (const [parts, expected] of [
      ["scatter", []],
      ["history log", ["Log scale", "Undo", "Redo", "Reset"]],
      ["scaling image", ["Standardise", "Save image"]],
    ]) {
      const board = await mountBoard({ parts });
      assert.deepEqual(
        [board.getControlNames(".controls"), board.isVisible("[data-unseen]")],
        [expected, false],
      );
    }
  });

  test("a list shows a value that Undo restores", async () => {
    const board = await mountBoard({ parts: "data history optimiser" });
    for (const [name, value, original] of [
      ["Data set", "plant", ""],
      ["Optimiser", "adam", "plain"],
    ]) {
      board.fill(name, value);
      board.click("Undo");
      await board.sync();
      assert.equal(board.getControl(name).value, original);
    }
  });
});

describe("Tools menu", () => {
  test("it closes on Escape, a press or focus outside, a tool, or its own button", async () => {
    const board = await mountBoard({ parts: "tools rate" });
    const opener = board.getControl("Tools");
    const getStatus = () => [
      board.isVisible(".sheet-of-tools"),
      opener.getAttribute("aria-expanded"),
    ];
    for (const close of [
      () => board.press("Escape"),
      () => board.click("Errors"),
      () => board.click("Tools"),
      () => fireEvent(document.body, "pointerdown"),
      () => fireEvent(board.getControl("Type a rate"), "focusin"),
    ]) {
      board.click("Tools");
      board.getControl("Errors").focus();
      fireEvent(board.getControl("Errors"), "pointerdown");
      board.press("a");
      assert.deepEqual(getStatus(), [true, "true"]);
      close();
      assert.deepEqual([getStatus(), document.activeElement === opener], [[false, "false"], true]);
    }
  });

  test("each switch commits its setting, and shows its state", async () => {
    const board = await mountBoard({ parts: "tools scatter scaling log playground" });
    const getChecked = () => board.getTexts("[role=switch][aria-checked=true]").sort();
    assert.deepEqual(getChecked(), ["Log scale", "Standardise"]);
    for (const [name, first, second] of [
      ["Errors", { residuals: true }, { residuals: false }],
      ["Log scale", { log: false }, { log: true }],
      ["Standardise", { standardised: false }, { standardised: true }],
      ["Pin this run", { pin: true }, { pin: false }],
      ["Fit by hand", { hand: [0, 80] }, { hand: null }],
      ["Predict", { predict: 10 }, { predict: null }],
      ["Step by step", { step: 0 }, { step: null }],
      ["Method", { method: true }, { method: false }],
    ]) {
      for (const expected of [first, second]) {
        const wasChecked = getChecked().includes(name);
        board.click(name);
        await board.sync();
        assert.deepEqual([board.lastEdit, getChecked().includes(name)], [expected, !wasChecked]);
      }
    }
  });

  test("opening the table restores an enlarged chart", async () => {
    const board = await mountBoard({ parts: "tools", edits: [{ enlarged: "curve" }] });
    for (const expected of ["true", "false"]) {
      board.click("Table");
      assert.deepEqual(
        [board.edits, board.getControl("Table").getAttribute("aria-checked")],
        [[{ enlarged: null }], expected],
      );
    }
  });

  test("with no points, a run cannot be stepped or pinned, but can be unpinned", async () => {
    for (const [pin, expected] of [
      [false, [true, true]],
      [true, [true, false]],
    ]) {
      const board = await mountBoard({
        ...NO_POINTS,
        parts: "tools",
        edits: [{ pin }, ...NO_POINTS.edits],
      });
      assert.deepEqual(
        ["Step by step", "Pin this run"].map((name) => board.getControl(name).disabled),
        expected,
      );
    }
  });

  test("Undo comes after the other tools in a scene, and before the menu on the playground", async () => {
    const scene = await mountBoard({ parts: "scaling log history" });
    assert.deepEqual(scene.getControlNames(".controls").slice(0, 3), [
      "Standardise",
      "Log scale",
      "Undo",
    ]);
    const playground = await mountBoard({ parts: "tools history" });
    assert.deepEqual(playground.getControlNames(".controls"), ["Undo", "Tools"]);
  });
});

describe("Method controls", () => {
  const getFields = (board) =>
    board.getControlNames(".method", "select, input[type=range], .seed input").join(" ");

  test("each field appears once Python confirms a method that uses it", async () => {
    const board = await mountBoard({ parts: "method playground tools" });
    assert.equal(board.isVisible(".method"), false);
    board.click("Method");
    for (const [name, value, edit, expected] of [
      ["Optimiser", "momentum", { optimiser: "momentum" }, "Optimiser β Loss Decay Batch"],
      ["Loss", "huber", { loss: "huber" }, "Optimiser β Loss δ Decay Batch"],
      ["Type batch", "2", { batch: 2 }, "Optimiser β Loss δ Decay Batch Seed"],
      ["Seed", "7", { seed: 7 }, "Optimiser β Loss δ Decay Batch Seed"],
      ["Type batch", words.method.all, { batch: null }, "Optimiser β Loss δ Decay Batch"],
    ]) {
      const fields = getFields(board);
      board.fill(name, value);
      assert.deepEqual([board.lastEdit, getFields(board)], [{ ...edit, method: true }, fields]);
      await board.sync();
      assert.equal(getFields(board), expected);
    }
    assert.deepEqual(
      ["Type batch", "Seed", "Type β"].map((name) => board.getControl(name).value),
      ["5", "7", "0.9"],
    );
  });

  test("an unusual method keeps them open, and closing returns to plain descent", async () => {
    for (const name of [words.method.close, "Method"]) {
      const board = await mountBoard({
        parts: "method playground tools",
        edits: [{ optimiser: "adam", loss: "huber" }],
      });
      assert.deepEqual(
        [
          board.isVisible(".method"),
          board.getControl("Optimiser").value,
          board.getControl("Loss").value,
        ],
        [true, "adam", "huber"],
      );
      board.click(name);
      await board.sync();
      assert.deepEqual([board.isVisible(".method"), board.payload.previewed], [false, true]);
    }
  });

  test("each slider covers its setting's range, and each box enforces its limits", async () => {
    const board = await mountBoard({
      parts: "beta delta decay batch seed weights",
      edits: [{ optimiser: "momentum", loss: "huber" }],
    });
    assert.deepEqual(
      [getFields(board), board.isVisible(".method button")],
      ["β δ Decay Batch Seed", false],
    );
    for (const [name, key, expected] of [
      ["β", "beta", [0, 0.1, 0.99]],
      ["δ", "delta", [0.01, 0.012, 60]],
      ["Decay", "decay", [0, 0.001, 1]],
      ["Batch", "batch", [1, 2, 5]],
    ]) {
      assert.deepEqual(
        [0, 1, -1].map((position) => setSlider(board, name, position)),
        expected.map((value) => ({ [key]: value })),
      );
    }
    assert.deepEqual(setSlider(board, "Batch", -2), { batch: 4 });
    for (const [name, text] of [
      ["Type β", "1.5"],
      ["Type β", ""],
      ["Type batch", "2.5"],
      ["Type batch", "0"],
      ["Seed", "-1"],
      ["Seed", "1.5"],
    ])
      board.fill(name, text);
    assert.equal(board.edits.length, 13);
  });

  test("the error curve's count is offered with the Method controls, or when in use", async () => {
    for (const [parts, edit, isVisible] of [
      ["method playground", {}, false],
      ["method playground", { method: true }, true],
      ["method", {}, true],
      ["count", {}, true],
      ["tools", {}, false],
      ["tools", { count: "epochs" }, true],
      ["", { count: "epochs" }, false],
    ]) {
      const board = await mountBoard({ parts: `curve ${parts}`, edits: [edit] });
      assert.deepEqual(
        [board.isVisible(".curve select"), board.isVisible("[data-counted]")],
        [isVisible, isVisible],
      );
      assert.equal(board.getControl("Count").value, edit.count ?? "steps");
    }
  });

  test("the δ slider has a range even where every y is equal", async () => {
    for (const [y, expected] of [
      [-50, 50],
      [0, 1],
    ]) {
      const board = await mountBoard({ parts: "delta", data: { xs: [1, 2], ys: [y, y] } });
      assert.deepEqual(setSlider(board, "δ", -1), { delta: expected });
    }
  });
});
