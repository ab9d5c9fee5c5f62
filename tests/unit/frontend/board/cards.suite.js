/** The answer, diagnosis and check cards, and the tooltips. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number, quantity } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { fireEvent, setBounds } from "../../../helpers/fake_browser.js";
import { DATA, fitLeastSquares, runDescent } from "../../../helpers/reference_descent.js";
import { assertClose } from "../../../helpers/svg_plot.js";

const NO_POINTS = { data: { xs: [3], ys: [7] }, edits: [{ row: 0, point: null }] };

describe("cards", () => {
  const getColumn = (board, side) => board.getTexts(`.answer [data-readout^=${side}]`);

  test("the answer card gives both lines' numbers, with units", async () => {
    const board = await mountBoard({ parts: "answer exact descent", edits: [{ step: 9 }] });
    for (const [side, line] of [
      ["descent", runDescent()[9]],
      ["exact", fitLeastSquares()],
    ]) {
      const { slope, intercept, miss, r2 } = line;
      assertClose(
        ["slope", "intercept", "miss", "r2"].map((name) => board.getReadout(`${side}-${name}`)),
        [slope, intercept, miss, r2],
      );
      assert.deepEqual(getColumn(board, side), [
        quantity(slope, "cm/h"),
        quantity(intercept, "cm"),
        quantity(miss, "cm"),
        number(r2, 3),
      ]);
    }
    const { bestName, footnote } = board.payload.about;
    assert.deepEqual([board.getText("th.exact"), board.getText(".footnote")], [bestName, footnote]);
  });

  test("a unit of over six characters moves to the row's heading", async () => {
    const board = await mountBoard({
      parts: "answer exact",
      data: { xs: [0, 1], ys: [1, 3], y: ["Mark", "points"] },
    });
    assert.deepEqual(getColumn(board, "exact"), ["2", "1 points", "0 points", "1"]);
    assert.deepEqual(
      [board.getTexts(".answer th > span"), getColumn(board, "descent")],
      [[" (points/h)", "", "", ""], []],
    );
  });

  test("an undefined number is a dash, and an R² within rounding of zero is zero", async () => {
    const parts = "answer exact descent";
    assert.deepEqual(getColumn(await mountBoard({ parts, ...NO_POINTS }), "exact"), [
      "–",
      "–",
      "–",
      "–",
    ]);
    const constant = await mountBoard({ parts, data: { xs: [0, 1], ys: [2, 2] } });
    assert.deepEqual(constant.getTexts(".r2 td"), ["–", "–"]);
    const level = await mountBoard({ parts, data: { xs: [0, 1, 2], ys: [0.1, 0.7, 0.1001] } });
    assert.deepEqual(level.getTexts(".r2 td"), ["0", "0"]);
  });

  test("the diagnosis offers its fix, which is disabled while the run is changing", async () => {
    const board = await mountBoard({ parts: "diagnosis tools log", edits: [{ lr: 1.5, step: 4 }] });
    const { headline, detail, fix } = board.payload.report.diagnosis;
    const getStatus = () => [
      board.getAttribute(".diagnosis", "data-diagnosis"),
      board.getAttribute(".diagnosis", "aria-busy"),
      board.find(".mend button").disabled,
      board.isVisible(".mend"),
      board.isVisible(".invitation"),
    ];
    assert.deepEqual(board.getTexts("[role=status] > *, .mend > *"), [
      headline,
      detail,
      fix.label,
      fix.tried ?? "",
    ]);
    board.click("Log scale");
    assert.deepEqual(getStatus(), ["diverging", "false", false, true, false]);
    board.click(fix.label);
    assert.deepEqual(
      [board.lastEdit, getStatus()],
      [{ ...fix.settings, step: null }, ["diverging", "true", true, true, false]],
    );
    await board.sync();
    assert.deepEqual(getStatus(), ["converged", "false", false, false, true]);
    assert.equal(board.getText(".invitation"), words.board.tryThis({ noun: "point" }));
  });

  test("the invitation is only for plain descent on the playground", async () => {
    for (const [parts, beta] of [
      ["diagnosis", null],
      ["diagnosis tools", 0.3],
    ]) {
      const board = await mountBoard({
        parts,
        data: DATA,
        edits: beta ? [{ optimiser: "momentum", beta }] : [],
      });
      assert.deepEqual(
        [board.getAttribute(".diagnosis", "data-diagnosis"), board.isVisible(".invitation")],
        ["converged", false],
      );
    }
  });

  test("the check card lists both derivatives at the start and at the current step", async () => {
    const board = await mountBoard({ parts: "check steps" });
    const getRows = () =>
      board
        .findAll(".check tbody tr")
        .map((row) => [...row.children].map((cell) => cell.textContent));
    const getExpectedRows = () =>
      board.payload.report.checks.flatMap(({ place, label, slopes }) => {
        const [dw, db] = slopes.map((pair) => pair.map(({ same, rest }) => same + rest));
        return [
          [place, "dw", ...dw, label],
          ["db", ...db],
        ];
      });
    assert.deepEqual(getRows(), getExpectedRows());
    board.fill("Type a step count", "3");
    assert.equal(board.getAttribute(".check", "aria-busy"), "true");
    await board.sync();
    const { checks, formulas } = board.payload.report;
    assert.deepEqual(
      [getRows(), board.getAttribute(".check", "aria-busy")],
      [getExpectedRows(), "false"],
    );
    assert.deepEqual(
      [board.getText("mark"), board.getAttribute("[data-verdict=agrees]", "title")],
      [checks[0].slopes[0][0].same, checks[0].sentence],
    );
    assert.equal(board.getText(".footnote").replaceAll("\u00a0", " "), formulas.join(", "));
  });

  test("with no points, the cards say why they are empty", async () => {
    const board = await mountBoard({ parts: "diagnosis check", ...NO_POINTS });
    assert.deepEqual(board.getTexts("[role=status] > *, .check tbody"), [
      words.board.nothingToFit,
      board.payload.shortage,
      words.board.nothingToCheck,
    ]);
  });
});

describe("tooltips", () => {
  test("a term is explained on hover, focus or tap, until the user leaves it", async () => {
    const board = await mountBoard({ parts: "rate steps" });
    const [rate, steps] = board.findAll("dfn");
    const tooltip = board.find("[role=tooltip]");
    const { terms } = board.payload.report;
    for (const [target, type, options, expected] of [
      [rate, "pointerover", { pointerType: "touch" }, null],
      [rate, "pointerover", { buttons: 1 }, null],
      [rate, "pointerover", {}, rate],
      [tooltip, "pointerover", {}, rate],
      [steps, "pointerover", {}, steps],
      [board.find(".board"), "pointerleave", { pointerType: "touch" }, steps],
      [board.find(".board"), "pointerleave", {}, null],
      [rate, "focusin", {}, rate],
      [rate, "keydown", { key: "a" }, rate],
      [rate, "keydown", { key: "Escape" }, null],
      [steps, "click", {}, steps],
      [steps, "focusout", {}, null],
    ]) {
      fireEvent(target, type, options);
      board.render();
      assert.equal(
        tooltip.hidden ? null : tooltip.textContent,
        expected && terms[expected.dataset.term],
      );
      assert.deepEqual(
        board.getTexts(`[aria-describedby="${tooltip.id}"]`),
        expected ? [expected.textContent] : [],
      );
    }
    fireEvent(rate, "focusin");
    board.render();
    setBounds(rate, 50, 100, 40, 20);
    fireEvent(document.body, "scroll");
    board.render();
    assert.deepEqual([tooltip.style.left, tooltip.style.top], ["50px", "124px"]);
  });

  test("Python explains every term on the playground", async () => {
    const board = await mountBoard({ edits: [{ optimiser: "momentum", loss: "huber", batch: 2 }] });
    const names = board.findAll("dfn").map((term) => term.dataset.term);
    assert.deepEqual(
      names.filter((name) => !board.payload.report.terms[name]),
      [],
    );
    assert.ok(names.includes("scorer"));
  });
});
