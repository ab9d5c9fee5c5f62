/** The store: its edit queue, its previews and the undo shortcuts. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { html } from "../../../../ui/web/dom.js";
import * as words from "../../../../ui/web/words.js";
import { callBackend, mountBoard } from "../../../helpers/board_driver.js";
import { advanceTimers, fireEvent, moveRange } from "../../../helpers/fake_browser.js";
import { fitLeastSquares, replacePoint, runDescent } from "../../../helpers/reference_descent.js";
import { assertClose } from "../../../helpers/svg_plot.js";

const PARTS = "rate steps history scatter exact descent answer";
const MOMENTUM = { optimiser: "momentum", beta: 0.5, lr: 0.1, steps: 4 };
const isSettled = (board) => board.getAttribute(".board", "data-settled") === "true";

function startPointDrag(board, row, point) {
  const plot = board.getPlot(".scatter");
  plot.startDrag(plot.getCenter(`[data-point="${row}"]`), plot.toPixel(...point));
  return plot;
}

describe("edit queue", () => {
  test("edits are numbered, sent in a later task, and repeated until acknowledged", async () => {
    const board = await mountBoard({ parts: PARTS });
    const { fingerprint } = board.payload.about;
    board.fill("Type a rate", "0.3");
    assert.deepEqual(board.messages, []);
    advanceTimers(0);
    board.fill("Type a step count", "2");
    advanceTimers(0);
    const [first, second] = board.messages;
    assert.deepEqual(second, {
      client: first.client,
      tries: 0,
      edits: [
        { lr: 0.3, fingerprint, revision: 1 },
        { steps: 2, step: null, fingerprint, revision: 2 },
      ],
    });

    board.show(await callBackend("receive", { message: first }));
    assert.equal(isSettled(board), false);
    assertClose(board.getReadout("descent-slope"), runDescent({ lr: 0.3 })[2].slope);
    board.fill("Type a rate", "0.2");
    await board.sync();
    assert.deepEqual(
      board.messages.at(-1).edits.map(({ revision }) => revision),
      [2, 3],
    );
    assert.equal(isSettled(board), true);
    assertClose(board.getReadout("descent-slope"), runDescent({ lr: 0.2 })[2].slope);
    advanceTimers(60_000);
    assert.equal(board.messages.length, 3);
  });

  test("another client's revision acknowledges nothing", async () => {
    const board = await mountBoard({ parts: PARTS });
    board.fill("Type a rate", "0.3");
    board.show({ ...board.payload, inbox: { client: "other", revision: 9, refusal: null } });
    assert.deepEqual([isSettled(board), board.getControl("Type a rate").value], [false, "0.3"]);
  });

  test("retries back off to 12 s, with an alert until the server answers", async () => {
    const board = await mountBoard({ parts: PARTS });
    const getStatus = () => [board.getText(".alert"), board.isVisible(".busy")];
    assert.deepEqual(getStatus(), ["", false]);
    board.fill("Type a rate", "0.3");
    assert.deepEqual(getStatus(), ["", true]);
    for (const [tries, delay] of [3000, 6000, 9000, 12_000, 12_000].entries()) {
      advanceTimers(delay - 1);
      advanceTimers(0);
      assert.equal(board.messages.at(-1).tries, tries);
      advanceTimers(1);
      advanceTimers(0);
      assert.equal(board.messages.at(-1).tries, tries + 1);
    }
    board.render();
    assert.deepEqual(getStatus(), [words.board.waiting, false]);
    await board.sync();
    assert.deepEqual(getStatus(), ["", false]);
    assert.equal(board.payload.state.lr, 0.3);
  });

  test("an edit that changes only the view shows no progress bar", async () => {
    const board = await mountBoard({ parts: `${PARTS} log` });
    board.click("Log scale");
    assert.deepEqual([isSettled(board), board.isVisible(".busy")], [false, false]);
  });

  test("a rejected edit is reverted, with Python's reason", async () => {
    const board = await mountBoard({ parts: `${PARTS} tools` });
    board.click("Table");
    board.fill("Height, row 1", "1e99");
    await board.sync();
    assert.ok(board.payload.inbox.refusal);
    assert.equal(board.getText(".alert"), board.payload.inbox.refusal);
    assert.equal(board.getControl("Height, row 1").value, "50");
  });

  test("an edit to data that has since been replaced is not shown", async () => {
    const board = await mountBoard({ parts: PARTS });
    board.fill("Type a rate", "0.3");
    board.show({ ...board.payload, about: { ...board.payload.about, fingerprint: "other" } });
    assert.equal(board.getControl("Type a rate").value, "0.1");
  });

  test("a server restart loses neither a pending edit nor a drag in progress", async () => {
    const board = await mountBoard({ parts: PARTS });
    board.fill("Type a rate", "0.3");
    startPointDrag(board, 2, [9, 100]);
    board.container.remove();
    advanceTimers(3000);
    advanceTimers(0);
    assert.equal(board.messages.length, 1);
    board.container = document.body.appendChild(html("div"));
    board.show();
    await board.sync();
    assert.deepEqual(board.edits, [{ lr: 0.3 }, { row: 2, point: [9, 100] }]);
    assertClose(board.getReadout("exact-slope"), fitLeastSquares(replacePoint(2, [9, 100])).slope);
  });

  test("a drag in progress is not committed when another desk replaces the board", async () => {
    const board = await mountBoard({ parts: PARTS });
    startPointDrag(board, 2, [9, 100]);
    board.container.remove();
    await mountBoard({ parts: PARTS });
    advanceTimers(0);
    assert.deepEqual(board.messages, []);
  });

  test("a rerun does not commit a drag in progress", async () => {
    const board = await mountBoard({ parts: PARTS });
    const plot = startPointDrag(board, 2, [9, 100]);
    board.show();
    assert.deepEqual(board.edits, []);
    assertClose(plot.getCenter('[data-point="2"]'), plot.toPixel(9, 100));
  });
});

describe("previews", () => {
  test("plain descent is previewed locally, with no request for the rate", async () => {
    const board = await mountBoard({ parts: PARTS, edits: [{ steps: 4 }] });
    const slider = board.getControl("Learning rate");
    moveRange(slider, slider.valueAsNumber + 3);
    board.render();
    assertClose(board.getReadout("descent-slope"), runDescent({ lr: 0.2 })[4].slope);
    assert.deepEqual([board.requests, board.edits, isSettled(board)], [[], [], false]);
    fireEvent(slider, "pointercancel");
    board.render();
    assertClose(board.getReadout("descent-slope"), runDescent()[4].slope);
    assert.deepEqual([board.edits, isSettled(board)], [[], true]);
  });

  test("at rest the board shows Python's picture, not its own", async () => {
    const board = await mountBoard({ parts: PARTS });
    const { picture } = board.payload;
    board.show({
      ...board.payload,
      picture: { ...picture, best: { ...picture.best, slope: 123 } },
    });
    assert.equal(board.getReadout("exact-slope"), 123);
  });

  test("a change of scaling or method waits for Python", async () => {
    for (const edit of [
      (board) => board.click("Standardise"),
      (board) => board.fill("Type decay", "1"),
    ]) {
      const board = await mountBoard({ parts: `${PARTS} scaling decay` });
      board.fill("Type a step count", "2");
      edit(board);
      assertClose(board.getReadout("descent-slope"), runDescent()[100].slope);
    }
  });

  test("any other method is previewed by Python, until the edit is acknowledged", async () => {
    const board = await mountBoard({ parts: `${PARTS} contours`, edits: [MOMENTUM] });
    const expected = runDescent({ ...MOMENTUM, data: replacePoint(2, [9, 100]) })[4].slope;
    const plot = startPointDrag(board, 2, [9, 100]);
    assertClose(plot.getCenter('[data-point="2"]'), plot.toPixel(9, 100));
    assertClose(board.getReadout("descent-slope"), runDescent(MOMENTUM)[4].slope);
    const { fingerprint } = board.payload.about;
    assert.deepEqual(board.requests[0].value, {
      row: 2,
      point: [9, 100],
      fingerprint,
      following: false,
    });
    await board.sync();
    assertClose(board.getReadout("descent-slope"), expected);
    assert.deepEqual(board.edits, []);
    plot.endDrag();
    board.show();
    assertClose(board.getReadout("descent-slope"), expected);
    await board.sync();
    board.click("Undo");
    await board.sync();
    assertClose(board.getReadout("descent-slope"), runDescent(MOMENTUM)[4].slope);
  });

  test("Escape discards a preview, and a late answer is ignored", async () => {
    const board = await mountBoard({ parts: PARTS, edits: [MOMENTUM] });
    const plot = startPointDrag(board, 2, [9, 100]);
    await board.sync();
    plot.firePointer("pointermove", plot.toPixel(9, 60));
    board.press("Escape");
    plot.endDrag();
    await board.sync();
    assert.deepEqual([board.requests.length, board.edits], [2, []]);
    assertClose(board.getReadout("exact-slope"), fitLeastSquares().slope);
  });

  test("a slider sends one request at a time, and keeps the contours that an answer omits", async () => {
    const board = await mountBoard({
      parts: `${PARTS} contours playback`,
      edits: [{ ...MOMENTUM, step: 1 }],
    });
    const slider = board.getControl("Learning rate");
    const start = slider.valueAsNumber;
    for (const offset of [1, 2, 3]) moveRange(slider, start + offset);
    board.render();
    assert.equal(slider.getAttribute("aria-valuetext"), "0.2");
    await board.sync();
    assert.deepEqual(
      board.requests.map(({ value }) => [value.lr, value.following]),
      [
        [0.12, true],
        [0.2, true],
      ],
    );
    assertClose(board.getReadout("descent-slope"), runDescent({ lr: 0.2 })[1].slope);
    assert.equal(board.getAttribute(".contours .plot", "data-empty"), null);
  });

  test("a learner's line follows Python's answers while the rate is dragged", async () => {
    const createOverlay = (slope) => ({
      descent: { slope, intercept: 5 },
      closed_form: null,
      losses: [],
    });
    const board = await mountBoard({ parts: PARTS, overrides: { overlay: createOverlay(7) } });
    const [plot, slider] = [board.getPlot(".scatter"), board.getControl("Learning rate")];
    moveRange(slider, 3);
    board.answer({ serial: board.requests[0].serial, overlay: createOverlay(8) });
    plot.assertLine("[data-line=own]", { slope: 8, intercept: 5 });
    fireEvent(slider, "pointercancel");
    board.render();
    plot.assertLine("[data-line=own]", { slope: 7, intercept: 5 });
  });

  test("an answer with an order keeps its request in flight while the job runs", async () => {
    const overlay = { descent: null, closed_form: null, losses: [] };
    const board = await mountBoard({ parts: PARTS, overrides: { overlay } });
    const slider = board.getControl("Learning rate");
    moveRange(slider, 3);
    // The order has no runtime, so the job fails later without downloading anything.
    board.answer({ serial: board.requests[0].serial, order: {} });
    moveRange(slider, 4);
    assert.equal(board.requests.length, 1);
  });
});

describe("undo shortcuts", () => {
  test("Ctrl or Cmd with Z and Y work wherever the focus is, except in text being typed", async () => {
    const board = await mountBoard({ parts: PARTS });
    const press = (key, modifiers, target = document.body) =>
      board.press(key, modifiers, target).defaultPrevented;
    const box = board.getControl("Type a rate");
    assert.ok(press("z", { ctrlKey: true }) && press("z", { metaKey: true }, box));
    assert.ok(press("Z", { ctrlKey: true, shiftKey: true }) && press("y", { ctrlKey: true }));
    assert.ok(
      !press("z", {}) &&
        !press("x", { ctrlKey: true }) &&
        !press("z", { ctrlKey: true, altKey: true }),
    );
    box.value = "0.";
    fireEvent(box, "input");
    const others = [
      html("textarea"),
      html("input", { type: "text" }),
      html("div", { class: "stDialog" }),
    ];
    document.body.append(...others);
    for (const target of [box, ...others]) assert.ok(!press("z", { ctrlKey: true }, target));
    assert.deepEqual(
      board.edits.map(({ action }) => action),
      ["undo", "undo", "redo", "redo"],
    );
    board.container.remove();
    assert.ok(!press("z", { ctrlKey: true }));
  });
});
