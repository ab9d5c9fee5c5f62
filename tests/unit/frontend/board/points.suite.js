/** Editing the points by mouse, touch, keyboard and table. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import {
  advanceTimers,
  EM,
  fireEvent,
  media,
  setProperties,
} from "../../../helpers/fake_browser.js";
import { DATA, fitLeastSquares, replacePoint } from "../../../helpers/reference_descent.js";
import { assertClose, getNumbers } from "../../../helpers/svg_plot.js";

const TOUCH = { pointerType: "touch" };
const [ADD, REMOVE] = [words.scatter.add, words.scatter.remove].map((label) =>
  label({ noun: "point" }),
);

async function mountScatter(parts = "", options = {}) {
  const board = await mountBoard({ parts: `scatter history exact answer ${parts}`, ...options });
  const plot = board.getPlot(".scatter");
  const getDot = (row) => plot.find(`[data-point="${row}"]`);
  const locate = (row, dx = 0, dy = 0) => {
    const [x, y] = plot.getCenter(`[data-point="${row}"]`);
    return [x + dx, y + dy];
  };
  return { board, plot, getDot, locate };
}

const getFocusedRow = () => document.activeElement.getAttribute("data-point");

describe("points", () => {
  test("each point is drawn at its values, with an accessible name", async () => {
    const { board, plot, getDot, locate } = await mountScatter();
    assertClose(
      DATA.xs.map((_, row) => locate(row)),
      DATA.xs.map((x, row) => plot.toPixel(x, DATA.ys[row])),
    );
    assert.equal(
      getDot(2).getAttribute("aria-label"),
      words.scatter.point({ noun: "point", row: 3, values: "9 h, 85 cm" }),
    );
    const getTabIndexes = () =>
      plot
        .findAll(".dot")
        .map((dot) => dot.getAttribute("tabindex"))
        .join();
    assert.equal(getTabIndexes(), "0,-1,-1,-1,-1");
    getDot(2).focus();
    board.render();
    assert.deepEqual(
      [getTabIndexes(), board.getAttribute(".dot.chosen", "data-point")],
      ["-1,-1,0,-1,-1", "2"],
    );
  });

  test("more points are drawn smaller", async () => {
    for (const [count, radius] of [
      [8, 0.5],
      [9, 0.36],
      [121, 0.24],
    ]) {
      const xs = [...Array(count).keys()];
      const { getDot } = await mountScatter("", { data: { xs, ys: xs } });
      assertClose(getNumbers(getDot(0), "r"), radius * EM);
    }
  });

  test("a hovered or focused point shows its values", async () => {
    const { board, plot, getDot, locate } = await mountScatter();
    const getStatus = () => [plot.notes, plot.canvas.classList.contains("grabbable")];
    plot.firePointer("pointermove", locate(2, EM - 0.1));
    assert.deepEqual(getStatus(), [["9 h, 85 cm"], true]);
    assertClose(getNumbers(plot.find(".dots + .note"), "x", "y"), locate(2, 0, -0.9 * EM));
    plot.firePointer("pointermove", locate(2, 0, EM + 0.1));
    assert.deepEqual(getStatus(), [[], false]);
    getDot(0).focus();
    plot.firePointer("pointermove", locate(2));
    assert.deepEqual(plot.notes, ["9 h, 85 cm"]);
    plot.firePointer("pointerleave", [0, 0]);
    assert.deepEqual(plot.notes, ["6 h, 50 cm"]);
    getDot(0).blur();
    board.render();
    assert.deepEqual(plot.notes, []);
  });

  test("a drag refits on fixed axes, and commits one edit on release", async () => {
    const { board, plot, locate } = await mountScatter();
    const { slope } = fitLeastSquares(replacePoint(4, [14.5, 114]));
    plot.startDrag(
      locate(4, 3, 3),
      plot.toPixel(14.5, 114).map((pixel) => pixel + 3),
    );
    assertClose(board.getReadout("exact-slope"), slope);
    assertClose(board.getPlot(".scatter").xRange, plot.xRange);
    assert.deepEqual([board.edits, getFocusedRow()], [[], "4"]);
    plot.endDrag();
    await board.sync();
    assert.deepEqual(board.edits, [{ row: 4, point: [14.5, 114] }]);
    assertClose(board.getReadout("exact-slope"), slope);
    assertClose(board.getPlot(".scatter").xRange, [6 - 0.68, 14.5 + 0.68]);
  });

  test("a drag along one axis keeps the other value exact, and stops at the chart's edge", async () => {
    const { board, plot, locate } = await mountScatter("", {
      data: replacePoint(2, [9.123456, 85.654321]),
    });
    plot.drag(locate(2), locate(2, 0, 5000));
    assert.deepEqual(board.lastEdit.point, [9.123456, 45.2]);
    const other = await mountScatter("", { data: replacePoint(2, [9.123456, 85.654321]) });
    other.plot.drag(other.locate(2), other.locate(2, -5000));
    assert.deepEqual(other.board.lastEdit.point, [5.36, 85.654321]);
  });

  test("a click, a right button and a distant press change nothing", async () => {
    const { board, plot, locate } = await mountScatter();
    plot.drag(locate(2), locate(2, 1.9));
    plot.drag(locate(2), locate(2, 50), { button: 2 });
    plot.drag(locate(2, EM + 1), locate(2, 50));
    assert.deepEqual(board.edits, []);
    const start = locate(2);
    plot.startDrag(start, locate(2, 2.1));
    plot.firePointer("pointermove", start);
    plot.endDrag();
    assert.deepEqual(board.edits, [{ row: 2, point: [9, 85] }]);
  });

  test("the nearest of two points in reach is dragged", async () => {
    for (const [offset, row] of [
      [2, 2],
      [5, 3],
    ]) {
      const { board, plot, locate } = await mountScatter("", { data: replacePoint(3, [9.1, 85]) });
      plot.drag(locate(2, offset), locate(2, 50));
      assert.equal(board.lastEdit.row, row);
    }
  });

  test("a second pointer, and a slider's blur, do not interrupt a drag", async () => {
    const { board, plot, locate } = await mountScatter("rate");
    plot.startDrag(locate(2), plot.toPixel(9, 100));
    plot.drag(locate(0), locate(0, 40), { pointerId: 2 });
    fireEvent(plot.canvas, "lostpointercapture", { pointerId: 2 });
    fireEvent(board.getControl("Learning rate"), "blur");
    assert.deepEqual(board.edits, []);
    plot.endDrag();
    assert.deepEqual(board.edits, [{ row: 2, point: [9, 100] }]);
  });

  test("Escape ends a drag without an edit", async () => {
    const { board, plot, locate } = await mountScatter();
    plot.startDrag(locate(2), plot.toPixel(9, 100));
    board.press("Escape");
    plot.firePointer("pointermove", plot.toPixel(9, 105));
    plot.endDrag();
    assert.deepEqual(board.edits, []);
    assertClose(locate(2), plot.toPixel(9, 85));
  });

  test("a finger scrolls, unless it rests on a point for 250 ms or the point is selected", async () => {
    const { board, plot, locate } = await mountScatter();
    const getBlocked = () =>
      ["touchstart", "touchmove", "contextmenu"]
        .map((type) => fireEvent(plot.canvas, type).defaultPrevented)
        .join();
    plot.firePointer("pointerdown", locate(2), TOUCH);
    plot.firePointer("pointercancel", locate(2), TOUCH);
    advanceTimers(250);
    assert.equal(getBlocked(), "false,false,false");
    plot.firePointer("pointerdown", locate(2, 1.8 * EM - 0.1), TOUCH);
    advanceTimers(249);
    assert.equal(getBlocked(), "false,false,false");
    advanceTimers(1);
    assert.equal(getBlocked(), "true,true,true");
    plot.endDrag(TOUCH);

    for (const type of ["pointerdown", "pointerup"])
      plot.firePointer(type, locate(3, 1.5 * EM), TOUCH);
    advanceTimers(250);
    assert.deepEqual([getBlocked(), getFocusedRow()], ["false,false,false", "3"]);
    plot.drag(locate(3), plot.toPixel(11, 60), TOUCH);
    assert.deepEqual(board.edits, [{ row: 3, point: [11, 60] }]);
  });

  test("arrow keys move a point by 4 pixels, or 20 with Shift, until the key is released", async () => {
    const { board, plot, getDot, locate } = await mountScatter();
    getDot(2).focus();
    for (const [key, shiftKey, dx, dy] of [
      ["ArrowUp", false, 0, -4],
      ["ArrowRight", true, 20, 0],
      ["ArrowDown", true, 0, 20],
      ["ArrowLeft", false, -4, 0],
    ]) {
      const expected = locate(2, dx, dy);
      assert.ok(board.press(key, { shiftKey }).defaultPrevented);
      assertClose(plot.toPixel(...board.lastEdit.point), expected, 0.5);
    }
    const expected = locate(2, 0, -12);
    for (let count = 0; count < 3; count++) fireEvent(getDot(2), "keydown", { key: "ArrowUp" });
    fireEvent(getDot(2), "keyup", { key: "Shift" });
    assert.equal(board.edits.length, 4);
    getDot(2).blur();
    assertClose(plot.toPixel(...board.lastEdit.point), expected, 0.5);
    assert.ok(!board.press("Tab", {}, getDot(2)).defaultPrevented);
  });

  test("N and P cycle the focus, and Delete removes the point and focuses the next", async () => {
    const { board, plot, getDot } = await mountScatter();
    getDot(0).focus();
    const rows = ["p", "P", "n", "N", "n"].map((key) => board.press(key) && getFocusedRow());
    assert.deepEqual(rows, ["4", "3", "4", "0", "1"]);
    for (const modifier of ["ctrlKey", "metaKey", "altKey"])
      board.press("Delete", { [modifier]: true });
    for (const key of ["Delete", "Backspace"]) board.press(key);
    assert.deepEqual(board.edits, [
      { row: 1, point: null },
      { row: 2, point: null },
    ]);
    assert.deepEqual(
      plot.findAll(".dot").map((dot) => dot.dataset.point),
      ["0", "1", "2"],
    );
    assertClose(getNumbers(document.activeElement, "cx", "cy"), plot.toPixel(11, 81));
  });

  test("a double click adds or removes a point, and Ctrl+Z still undoes", async () => {
    const { board, plot, locate } = await mountScatter();
    for (const outside of [
      [-1, 50],
      [50, -1],
      [plot.width + 1, 200],
      [300, plot.height + 1],
    ])
      plot.firePointer("dblclick", outside);
    plot.firePointer("dblclick", plot.toPixel(8, 100));
    assert.deepEqual([board.getAttribute(".chosen", "data-point"), getFocusedRow()], ["5", null]);
    plot.firePointer("dblclick", locate(1));
    assert.deepEqual(board.edits, [
      { row: 5, point: [8, 100] },
      { row: 1, point: null },
    ]);
    assert.equal(plot.findAll(".chosen").length, 0);
    board.press("z", { ctrlKey: true });
    await board.sync();
    assert.equal(plot.findAll(".dot").length, 6);
  });

  test("the menu adds a focused point, and removes the selected one", async () => {
    const { board, plot } = await mountScatter("tools");
    assert.equal(board.getControl(REMOVE).disabled, true);
    board.click(ADD);
    assertClose(plot.toPixel(...board.lastEdit.point), [plot.width / 2, plot.height / 3], 0.5);
    assert.equal(getFocusedRow(), "5");
    board.click(REMOVE);
    assert.deepEqual(board.lastEdit, { row: 5, point: null });
    board.click(ADD);
    board.click("Undo");
    await board.sync();
    assert.equal(board.getControl(REMOVE).disabled, true);
  });

  test("in a classroom the points and the start are fixed", async () => {
    const { board, plot, getDot, locate } = await mountScatter("fixed contours descent");
    plot.drag(locate(2), locate(2, 50));
    plot.firePointer("dblclick", plot.toPixel(8, 100));
    getDot(2).focus();
    for (const key of ["Delete", "ArrowUp"]) board.press(key);
    const map = board.getPlot(".contours");
    map.drag(map.toPixel(0, 0), [100, 100]);
    assert.deepEqual([board.edits, board.getText(".scatter .hint")], [[], ""]);
  });

  test("the hint suits the input device", async () => {
    const { board, getDot } = await mountScatter();
    assert.equal(board.getText(".hint"), words.scatter.hint({ noun: "point" }));
    getDot(0).focus();
    board.render();
    assert.equal(board.getText(".hint"), words.scatter.keysHint);
    media.coarsePointer = true;
    board.show();
    assert.equal(board.getText(".hint"), words.scatter.touchHint({ noun: "point" }));
    assert.equal((await mountBoard({ parts: "scatter" })).getText(".hint"), "");
  });

  test("each key press starts from the focused point's current position", async () => {
    const { board, plot, getDot, locate } = await mountScatter();
    for (const row of [2, 3]) {
      getDot(row).focus();
      const expected = locate(row, 0, -4);
      board.press("ArrowUp");
      assert.equal(board.lastEdit.row, row);
      assertClose(plot.toPixel(...board.lastEdit.point), expected, 0.5);
    }
  });

  test("a press on a point selects no text, and a press elsewhere is left to the browser", async () => {
    const { plot, locate } = await mountScatter();
    assert.equal(plot.firePointer("pointerdown", [1, 1]).defaultPrevented, false);
    assert.equal(plot.firePointer("pointerdown", locate(2)).defaultPrevented, true);
  });
});

describe("table of points", () => {
  const getRows = (board) =>
    board
      .findAll(".table tbody tr")
      .map((row) =>
        [
          row.firstChild.textContent,
          ...[...row.querySelectorAll("input")].map(({ value }) => value),
        ].join(" "),
      );

  test("the table and the scatter follow each other", async () => {
    const { board, plot, locate } = await mountScatter("tools");
    assert.equal(board.isVisible(".table"), false);
    board.click("Table");
    assert.deepEqual(board.getTexts(".table thead th").slice(1), ["Time (h)", "Height (cm)"]);
    board.fill("Height, row 2", "70");
    board.fill("Time, row 2", "8");
    assertClose(locate(1), plot.toPixel(8, 70));
    plot.drag(locate(2), plot.toPixel(10, 100));
    assert.deepEqual(getRows(board), ["1 6 50", "2 8 70", "3 10 100", "4 11 81", "5 14 110"]);
    assert.equal(board.getText("tr.chosen th"), "3");
    board.getControl("Time, row 4").focus();
    board.render();
    assert.deepEqual(
      [board.getTexts("tr.chosen th"), board.getAttribute(".dot.chosen", "data-point")],
      [["4"], "3"],
    );
  });

  test("removing a row renumbers the rest, and Undo restores its position", async () => {
    const { board } = await mountScatter("tools");
    board.click("Table");
    for (const row of [2, 2]) board.click(words.scatter.removeRow({ row }));
    assert.deepEqual(getRows(board), ["1 6 50", "2 11 81", "3 14 110"]);
    board.click("Undo");
    await board.sync();
    assert.deepEqual(getRows(board), ["1 6 50", "2 9 85", "3 11 81", "4 14 110"]);
  });

  test("a newly selected row is scrolled to the middle, only if it is out of view", async () => {
    const { board, getDot } = await mountScatter("tools");
    board.click("Table");
    const table = setProperties(board.find(".table"), { clientHeight: 200, scrollTop: 0 });
    for (const [row, offsetTop, expected] of [
      [1, 200, 0],
      [2, 500, 400],
      [3, 390, 290],
    ]) {
      setProperties(board.findAll(".table tbody tr")[row], { offsetTop });
      getDot(row).focus();
      board.render();
      assert.equal(table.scrollTop, expected);
    }
    table.scrollTop = 0;
    board.show();
    assert.equal(table.scrollTop, 0);
  });

  test("dates label the rows, the points, the axis and a prediction", async () => {
    const data = { xs: [0, 9, 30], ys: [1, 2, 4], x: ["Date", "days since 2025-01-01"] };
    const { board, plot, getDot } = await mountScatter("tools", { data, edits: [{ predict: 40 }] });
    board.click("Table");
    assert.equal(getRows(board)[1], "2 (10 Jan 2025) 9 2");
    assert.match(getDot(1).getAttribute("aria-label"), /10 Jan 2025, 2 cm/);
    assert.match(plot.xLabels.join(), /Jan/);
    assert.match(board.getText(".readings"), /^10 Feb 2025/);
    assert.equal(board.getText(".caution"), words.predict.outside({ edge: "31 Jan 2025" }));
    board.fill(words.predict.box, "41");
    assert.doesNotMatch(board.getText(".readings"), /Feb/);
  });
});
