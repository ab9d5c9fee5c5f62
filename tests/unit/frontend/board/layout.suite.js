/** Which panels the board builds, and when it builds them again. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, mock, test } from "node:test";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { fireEvent } from "../../../helpers/fake_browser.js";
import { DATA } from "../../../helpers/reference_descent.js";
import { Plot } from "../../../helpers/svg_plot.js";

describe("layout", () => {
  const getFlags = (board) =>
    Object.entries(board.find(".board").dataset)
      .filter(([, value]) => value === "true")
      .map(([name]) => name)
      .sort()
      .join(" ");

  test("the parts choose the panels and the layout flags", async () => {
    const overlay = { descent: null, closed_form: null, losses: [] };
    for (const [options, flags, panels] of [
      [{}, "carded full settled several", "scatter curve contours playback answer diagnosis check"],
      [{ parts: "scatter answer" }, "carded lone settled", "scatter answer"],
      [{ parts: "scatter curve answer" }, "carded settled several", "scatter curve answer"],
      [{ parts: "contours check" }, "carded settled", "contours check"],
      [{ parts: "curve", overrides: { overlay } }, "overlay settled", "curve"],
      [
        { parts: "methods", edits: [{ steps: 2, race: {} }] },
        "racing settled several",
        "curve race-map",
      ],
    ]) {
      const board = await mountBoard(options);
      const all = "scatter curve contours race-map playback answer diagnosis check".split(" ");
      assert.equal(getFlags(board), flags);
      assert.equal(all.filter((name) => board.isVisible(`section.${name}`)).join(" "), panels);
      assert.equal(board.isVisible(".enlarge"), flags.includes("several"));
      assert.equal(board.isVisible(".cards"), flags.includes("carded"));
      assert.equal(board.isVisible(".strips"), panels.includes("scatter"));
    }
  });

  test("the board is rebuilt only for another desk or other parts", async () => {
    const board = await mountBoard({ parts: "scatter" });
    for (const [changes, isRebuilt] of [
      [{}, false],
      [{ parts: ["curve"] }, true],
      [{ desk: "other" }, true],
    ]) {
      const element = board.find(".board");
      board.show({ ...board.payload, ...changes });
      assert.deepEqual([element.isConnected, board.findAll(".board").length], [!isRebuilt, 1]);
    }
  });

  test("starting or leaving a race scrolls the board into view, if its top is off screen", async (context) => {
    const board = await mountBoard({ parts: "steps" });
    const scroll = mock.fn();
    let top = 0;
    context.mock.method(Element.prototype, "scrollIntoView", scroll);
    context.mock.method(Element.prototype, "getBoundingClientRect", () => ({ top }));
    const race = { racers: [] };
    for (const [offset, part, state, callCount] of [
      [0, "a", race, 0],
      [-1, "b", race, 0],
      [-1, "c", null, 1],
      [-1, "d", race, 2],
    ]) {
      top = offset;
      board.show({
        ...board.payload,
        parts: [part],
        state: { ...board.payload.state, race: state },
      });
      assert.equal(scroll.mock.callCount(), callCount);
    }
  });

  test("each open strip and each extra row of sums is counted for the style sheet", async () => {
    const board = await mountBoard({
      parts: "scatter playback descent tools",
      edits: [{ optimiser: "adam" }],
    });
    const getCounts = () =>
      ["--strips", "--more-rows"].map((name) =>
        Number(board.find(".board").style.getPropertyValue(name)),
      );
    assert.deepEqual([getCounts(), getFlags(board)], [[1, 0], "settled"]);
    for (const name of ["Fit by hand", "Predict", "Step by step", "Table"]) board.click(name);
    assert.deepEqual(
      [getCounts(), getFlags(board)],
      [[3, board.payload.report.working.length - 2], "forces table working"],
    );
  });

  test("any chart can be enlarged, and a chart that is absent cannot", async () => {
    const board = await mountBoard({ parts: "scatter curve", edits: [{ enlarged: "picture" }] });
    const getEnlarged = () => [
      board.getAttribute(".board", "data-enlarged"),
      board
        .findAll(".enlarge")
        .map((button) => button.getAttribute("aria-pressed"))
        .join(),
    ];
    assert.deepEqual(getEnlarged(), [null, "false,false"]);
    for (const [name, expected] of [
      ["scatter", ["scatter", "true,false"]],
      ["curve", ["curve", "false,true"]],
      ["curve", [null, "false,false"]],
    ]) {
      board.click(words.board.enlarge[name]);
      assert.deepEqual(getEnlarged(), expected);
      const label = words.board.enlarge[name];
      assert.equal(board.getControl(label).title, expected[0] ? words.board.shrink : label);
    }
  });

  const degenerateCases = {
    "no points": [
      { xs: [3], ys: [7] },
      { row: 0, point: null },
    ],
    "one point at zero": [{ xs: [3], ys: [0] }, {}],
    "equal xs": [{ xs: [2, 2, 2], ys: [1, 2, 6] }, { standardised: false }],
    "a perfect fit": [
      { xs: [1, 2, 3], ys: [2, 4, 6] },
      { lr: 0.5, start: [0, 4] },
    ],
    "huge values": [
      { xs: [1e50, -1e50], ys: [1e50, 3] },
      { standardised: false, start: [1e103, 0] },
    ],
    "an overflowing run": [DATA, { standardised: false, steps: 10_000 }],
    "absolute error": [DATA, { loss: "absolute", lr: 10 }],
  };
  for (const [name, [data, edit]] of Object.entries(degenerateCases)) {
    test(`every chart draws only finite numbers for ${name}`, async () => {
      const parts =
        "rate scatter equation curve contours side rates slope race exact descent answer check playback sums tools log";
      const board = await mountBoard({
        data,
        parts,
        edits: [{ steps: 20, hand: [1, 2], predict: 4, ...edit }],
      });
      board.assertFinite();
      for (const tool of ["Fit by hand", "Errors", "Log scale"]) board.getControl(tool).click();
      board.click(words.scatter.add({ noun: "point" }));
      board.assertFinite();
    });
  }

  test("every chart positions its labels inside itself, and sizes its dots by the font", async () => {
    const line = { steps: 9, step: 3, hand: [4, 40], predict: 8, optimiser: "momentum", lr: 0.01 };
    for (const options of [
      {
        parts: "scatter curve contours side rates slope exact descent",
        edits: [{ pin: true }, { row: 0, point: null }, line],
      },
      { parts: "methods descent", edits: [{ steps: 60, race: {} }] },
      { parts: "crowd curve" },
      {
        parts: "scatter pieces curve network descent",
        nonlinear: true,
        edits: [{ model: "network" }, { units: 16, steps: 3 }],
      },
    ]) {
      const board = await mountBoard(options);
      for (const unit of board.findAll("[data-unit]")) fireEvent(unit, "pointerenter");
      board.render();
      for (const chart of board.findAll(".chart")) new Plot(chart).assertLegible();
      assert.ok(board.getTexts(".chart h2").every(Boolean));
    }

    test("several changes in one frame are drawn once", async (context) => {
      const board = await mountBoard({ parts: "scaling log" });
      const request = context.mock.method(globalThis, "requestAnimationFrame");
      for (const name of ["Standardise", "Log scale"]) board.getControl(name).click();
      assert.equal(request.mock.callCount(), 1);
    });
  });

  test("a chart with no points keeps no marks that can be dragged, and hides its equation", async () => {
    const board = await mountBoard({
      parts: "scatter equation contours descent",
      data: { xs: [3], ys: [7] },
    });
    const [scatter, map] = [board.getPlot(".scatter"), board.getPlot(".contours")];
    assert.equal(board.getAttribute(".equation", "data-unseen"), null);
    scatter.firePointer("dblclick", scatter.toPixel(3, 7));
    map.drag(map.toPixel(0, 0), [100, 100]);
    assert.deepEqual(board.edits, [{ row: 0, point: null }]);
    assert.equal(board.getAttribute(".equation", "data-unseen"), "true");
    assert.equal(board.getAttribute(".contours .plot", "data-empty"), words.board.noBowl);
  });
});
