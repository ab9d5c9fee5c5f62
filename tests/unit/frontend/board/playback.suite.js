/** Playing, stepping and scrubbing through a run, and the sums of each step. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { fireEvent, media, moveRange, runFrame } from "../../../helpers/fake_browser.js";
import {
  DATA,
  evaluateParameters,
  fitLeastSquares,
  runDescent,
} from "../../../helpers/reference_descent.js";
import { assertClose } from "../../../helpers/svg_plot.js";

const mountPlayback = (edit = {}, parts = "", options = {}) =>
  mountBoard({ parts: `playback descent answer ${parts}`, edits: [edit], ...options });
const isPlaying = (board) => board.getAttribute("[data-play]", "data-playing") === "true";
const formatChange = (from, to) => `${number(from, 5)} → ${number(to, 5)}`;

/** Run frames of 20 ms until playback ends, and return the duration in seconds. */
function playToEnd(board) {
  let frameCount = 0;
  for (; isPlaying(board) && frameCount < 1000; frameCount++) runFrame(20);
  return frameCount / 50;
}

describe("playback", () => {
  test("100 steps play in 6 s, starting slowly, and end with one edit", async () => {
    const board = await mountPlayback();
    assert.equal(board.getText(".counter"), words.playback.counter({ step: 100, last: 100 }));
    board.click("Play");
    assert.deepEqual(
      [board.getReadout("step"), board.getAttribute(".board", "data-settled")],
      [0, "false"],
    );
    board.play(1);
    assert.equal(board.getReadout("step"), 3);
    assertClose(board.getReadout("descent-slope"), runDescent()[3].slope);
    assertClose(1 + playToEnd(board), 5.8, 0.1);
    assert.deepEqual([board.edits, board.getReadout("step")], [[{ step: null }], 100]);
  });

  test("the line moves between steps, unless reduced motion is preferred", async () => {
    for (const [reducedMotion, share] of [
      [false, 0.25],
      [true, 0],
    ]) {
      media.reducedMotion = reducedMotion;
      const board = await mountPlayback({ start: [0, 60] }, "scatter");
      const [, { w, b }] = runDescent({ start: [0, 60] });
      board.click("Play");
      runFrame(60_000); // A tab that was hidden advances by 100 ms.
      runFrame();
      board
        .getPlot(".scatter")
        .assertLine("[data-line=descent]", evaluateParameters(share * w, 60 + share * (b - 60)));
    }
  });

  test("Pause commits the step on show, and Play resumes from it", async () => {
    const board = await mountPlayback();
    board.click("Play");
    board.play(1);
    assert.equal(board.isVisible(".update"), false);
    board.click("Pause");
    board.play(1);
    assert.deepEqual(
      [board.edits, board.getReadout("step"), board.isVisible(".update")],
      [[{ step: 3 }], 3, true],
    );
    board.click("Play");
    board.play(0.3);
    assert.equal(board.getReadout("step"), 4);
  });

  test("playback ends early if the run is shortened, and stops if the board is removed", async () => {
    const board = await mountPlayback({}, "steps");
    board.click("Play");
    board.fill("Type a step count", "2");
    board.play(1);
    assert.deepEqual([isPlaying(board), board.lastEdit], [false, { step: null }]);
    board.click("Play");
    board.container.remove();
    board.play(2);
    assert.equal(board.edits.length, 2);
  });

  test("stepping stops at zero, and extends the run past its end", async () => {
    const board = await mountPlayback({ steps: 3, step: 1 });
    board.click("Step back");
    assert.equal(board.getControl("Step back").getAttribute("aria-disabled"), "true");
    board.click("Step back");
    for (let count = 0; count < 2; count++) board.getControl("Step").click(); // Within one frame.
    board.click("Step");
    board.click("Step");
    assert.deepEqual(board.edits, [
      ...[0, 0, 1, 2, null].map((step) => ({ step })),
      { steps: 4, step: null },
    ]);
    assert.equal(board.getControl("Step back").getAttribute("aria-disabled"), "false");
    assertClose(board.getReadout("descent-slope"), runDescent()[4].slope);
  });

  test("the controls are disabled where the run cannot play or grow", async () => {
    for (const [edit, options, expected] of [
      [{ steps: 0 }, {}, [true, true, false]],
      [{ steps: 10_000 }, {}, [false, false, true]],
      [{ steps: 10_000, step: 9999 }, {}, [false, false, false]],
      [{ lr: 1e30 }, {}, [false, false, true]],
      [{ row: 0, point: null, steps: 0 }, { data: { xs: [1], ys: [1] } }, [true, true, true]],
    ]) {
      const board = await mountPlayback(edit, "", options);
      assert.deepEqual(
        ["Play", "Current step", "Step"].map((name) => board.getControl(name).disabled),
        expected,
      );
      assert.equal(board.isVisible(".update"), edit.steps === 0 || "step" in edit);
    }
  });

  test("scrubbing stops playback, previews, and commits on release", async () => {
    const board = await mountPlayback({ steps: 200 });
    const slider = board.getControl("Current step");
    assert.deepEqual([slider.max, slider.value], ["200", "200"]);
    board.click("Play");
    moveRange(slider, 7);
    board.play(1);
    assertClose(board.getReadout("descent-slope"), runDescent()[7].slope);
    assert.deepEqual([board.edits, board.requests, board.isVisible(".update")], [[], [], false]);
    fireEvent(slider, "change");
    moveRange(slider, 200);
    fireEvent(slider, "change");
    assert.deepEqual(board.edits, [{ step: 7 }, { step: null }]);
  });

  test("a thinned run plays with each step's own numbers", async () => {
    const board = await mountPlayback({ lr: 1e-4, steps: 10_000, step: 5000 });
    const steps = new Set();
    for (board.click("Play"); isPlaying(board); board.play(0.1)) {
      const step = board.getReadout("step");
      steps.add(step);
      assertClose(
        board.getReadout("descent-slope"),
        fitLeastSquares().slope * (1 - (1 - 2e-4) ** step),
      );
    }
    assert.ok(steps.size > 8);
  });

  test("stepping back through a thinned run never jumps while Python is late", async () => {
    const board = await mountPlayback({ loss: "absolute", lr: 0.01, steps: 5000, step: 5000 });
    const steps = Array.from({ length: 6 }, () => {
      board.click("Step back");
      return board.getReadout("step");
    });
    assert.deepEqual(steps.slice(0, 3), [4999, 4998, 4997]);
    assert.ok(Math.min(...steps) >= 4994);
    await board.sync();
    assert.equal(board.getReadout("step"), 4994);
  });
});

describe("automatic playback", () => {
  let cueCount = 0;
  const mountWithCue = (edit, welcome = false, options = {}) =>
    mountPlayback(edit, "diagnosis", {
      overrides: { cue: { id: `cue-${++cueCount}`, welcome } },
      ...options,
    });

  test("a cue plays once, in a bounded time, up to the step on show, with no edit", async () => {
    // Each step takes 0.8 s, within 1.2 s and 3.8 s in all, after a pause of 0.4 s.
    for (const [step, seconds] of [
      [1, 1.6],
      [3, 2.8],
      [50, 4.2],
    ]) {
      const board = await mountWithCue({ step });
      assert.equal(board.getReadout("step"), 0);
      assertClose(playToEnd(board), seconds, 0.11);
      board.show();
      assert.deepEqual(
        [isPlaying(board), board.getReadout("step"), board.edits],
        [false, step, []],
      );
    }
  });

  test("only a welcome replaces the diagnosis, and a pointer or key skips to the end", async () => {
    for (const [welcome, type, kind] of [
      [true, "pointerdown", "learning"],
      [false, "keydown", "converged"],
    ]) {
      const board = await mountWithCue({}, welcome);
      assert.equal(board.getAttribute(".diagnosis", "data-diagnosis"), kind);
      fireEvent(document.body, type);
      board.render();
      assert.deepEqual(
        [board.getReadout("step"), board.getAttribute(".diagnosis", "data-diagnosis")],
        [100, "converged"],
      );
      board.click("Play");
      fireEvent(document.body, type);
      board.render();
      assert.equal(isPlaying(board), true);
    }
  });

  test("Pause pauses it", async () => {
    const board = await mountWithCue({}, true);
    board.play(1);
    const step = board.getReadout("step");
    fireEvent(board.getControl("Pause"), "pointerdown");
    board.click("Pause");
    assert.ok(step > 0 && step < 10);
    assert.deepEqual(board.edits, [{ step }]);
  });

  test("nothing plays at step 0, before the reveal, or with reduced motion", async () => {
    assert.equal(isPlaying(await mountWithCue({ step: 0 })), false);
    assert.equal(isPlaying(await mountWithCue({}, false, { parts: "playback" })), false);
    media.reducedMotion = true;
    assert.equal(isPlaying(await mountWithCue({})), false);
  });

  test("another data set plays when it arrives, and another rate does not", async () => {
    const board = await mountPlayback({}, "data rate");
    board.fill("Type a rate", "0.2");
    board.fill("Data set", "plant");
    board.show();
    assert.equal(isPlaying(board), false);
    await board.sync();
    assert.equal(isPlaying(board), true);
  });

  test("a rebuilt board stops the previous board's playback", async () => {
    const board = await mountPlayback({ steps: 2 });
    board.click("Play");
    board.show({ ...board.payload, parts: ["playback"] });
    board.play(2);
    assert.deepEqual(board.edits, []);
  });
});

describe("written sums", () => {
  const getSums = (board) => board.getTexts("[data-update]");

  test("plain descent shows Python's sums when settled, and until then only the change", async () => {
    const board = await mountPlayback({}, "tools");
    const lines = runDescent();
    const getChanges = (step) =>
      ["w", "b"].map(
        (name) => `${name}:  ${formatChange(lines[step - 1][name], lines[step][name])}`,
      );
    board.click("Step by step");
    assert.deepEqual(getSums(board), getChanges(1));
    assert.equal(
      board.getText(".caption"),
      words.playback.firstStep({ rule: words.playback.moved }),
    );
    board.click("Step");
    board.click("Step");
    assert.deepEqual(getSums(board), getChanges(2));
    await board.sync();
    const [{ rule, sums }] = board.payload.report.working;
    assert.deepEqual(getSums(board), [`w:  ${sums[0]}`, `b:  ${sums[1]}`]);
    assert.equal(board.getText(".caption"), words.playback.step({ before: 1, step: 2, rule }));
    assert.deepEqual([board.isVisible(".sums"), board.isVisible(".working")], [true, false]);
    board.click("Play");
    board.click("Step by step");
    assert.deepEqual(
      [board.lastEdit, board.isVisible(".update"), isPlaying(board)],
      [{ step: null }, false, false],
    );
  });

  test("a method with several rules shows a table with a row for each", async () => {
    const board = await mountPlayback({ optimiser: "adam", step: 0 }, "optimiser");
    const getRows = () =>
      board
        .findAll(".working tbody tr")
        .map((row) => [...row.children].map((cell) => cell.textContent));
    const getExpectedRows = () =>
      board.payload.report.working.map(({ rule, sums: [w, b = ""] }) => [rule, w, b]);
    board.show();
    assert.deepEqual(getRows(), getExpectedRows());
    assert.equal(board.getText(".working th"), words.playback.firstAlone);
    board.fill("Optimiser", "momentum");
    await board.sync();
    assert.deepEqual(getRows(), getExpectedRows());
    assert.deepEqual(
      [board.isVisible(".sums"), board.getAttribute(".playback", "data-brief")],
      [false, "true"],
    );
    board.click("Step");
    board.click("Step");
    const [, before, after] = runDescent({ lr: board.payload.state.lr, beta: 0.9, data: DATA });
    const changes = ["w", "b"].map((name) => formatChange(before[name], after[name]));
    assert.deepEqual(
      getRows().map((row) => row.slice(1)),
      [["", ""], changes],
    );
    assert.deepEqual(
      [
        board.getTexts("[data-sum=w], [data-sum=b]"),
        board.findAll(".working [data-name=w], .working [data-name=b]").length,
      ],
      [changes, 4],
    );
    assert.equal(board.getText(".working th"), words.playback.stepAlone({ before: 1, step: 2 }));
  });

  test("the sums are hidden unless the user is stepping or a scene names them", async () => {
    for (const [optimiser, selector] of [
      ["plain", ".sums"],
      ["momentum", ".working"],
    ]) {
      assert.equal((await mountPlayback({ optimiser })).isVisible(selector), false);
      assert.equal((await mountPlayback({ optimiser }, "sums")).isVisible(selector), true);
    }
  });
});
