/** The race of methods: its map, its error curves and its table. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { number } from "../../../../ui/web/format.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { EM, fireEvent, moveRange } from "../../../helpers/fake_browser.js";
import {
  evaluateParameters,
  fitLeastSquares,
  runDescent,
} from "../../../helpers/reference_descent.js";
import { assertClose, parseNumbers, parseVertices, ROUNDING } from "../../../helpers/svg_plot.js";

const BEST = fitLeastSquares();
const METHODS = [
  { optimiser: "plain", lr: 0.1 },
  { optimiser: "momentum", lr: 0.2, beta: 0.3 },
];
const getColumn = (board, name) => board.getTexts(`[data-racer]:not([hidden]) td.${name}`);
const getLabel = (name, position) => words.race.field({ name, number: position });

/** Mount a race between `METHODS`, with `edits` applied afterwards. */
function mountRace(parts, edits = [], options = {}) {
  const changes = [
    ...Array(3).fill({ racer: 2, remove: true }),
    ...METHODS.map((racer, index) => ({ racer: index, ...racer })),
  ];
  return mountBoard({
    parts: `methods ${parts}`,
    edits: [{ steps: 60 }, ...changes.map((race) => ({ race })), ...edits],
    ...options,
  });
}

describe("race map", () => {
  test("each method's path runs from one start across the level sets of the loss", async () => {
    const board = await mountRace("descent", [{ step: 3, start: [-5, 10] }]);
    const plot = board.getPlot(".race-map");
    for (const [lane, racer] of METHODS.entries()) {
      const pixels = runDescent({ ...racer, start: [-5, 10], steps: 3 }).map(({ w, b }) =>
        plot.toPixel(w, b),
      );
      assertClose(plot.getVertices(`[data-lane="${lane}"]`), pixels, ROUNDING);
      assertClose(
        [plot.getCenter(`.marker.lane-${lane}`), plot.getVertices(`.leader.lane-${lane}`)[0]],
        [pixels[3], pixels[3]],
        0.01,
      );
    }
    assert.deepEqual(board.getTexts(".race-map .badge:not([display=none])"), ["1", "2"]);
    const [x, y, side] = parseNumbers(plot.getPath(".cross"));
    assertClose(
      [x + side / 2, y + side / 2, plot.getRectCenter("[data-start]")],
      [plot.toPixel(BEST.w, BEST.b), plot.toPixel(-5, 10)],
    );
    const [scale] = plot.unitsPerPixel;
    const distances = parseVertices(plot.findAll(".ring").at(-1).getAttribute("d")).map(
      ([left, top]) =>
        Math.sqrt(
          evaluateParameters(plot.xRange[0] + left * scale, plot.yRange[1] - top * scale).loss -
            BEST.loss,
        ),
    );
    assertClose(
      distances,
      distances.map(() => distances[0]),
      1,
    );
    assert.deepEqual(
      [board.getText(".race-map h2"), plot.description],
      [words.race.map.data, words.race.summary({ count: 2 })],
    );
  });

  test("the rings are redrawn after a resize", async () => {
    const board = await mountRace("");
    board.size = [400, 300];
    board.render();
    const plot = board.getPlot(".race-map");
    const [x, y, side] = parseNumbers(plot.getPath(".cross"));
    assertClose([x + side / 2, y + side / 2], plot.toPixel(BEST.w, BEST.b));
  });

  test("before the reveal all methods are at the start, with badges that do not overlap", async () => {
    const board = await mountBoard({ parts: "methods", edits: [{ race: {} }] });
    for (const plot of [board.getPlot(".race-map"), board.getPlot(".race-curve")]) {
      assert.deepEqual(
        plot.findAll("[data-lane]").map((lane) => parseVertices(lane.getAttribute("d")).length),
        [1, 1, 1, 1, 1],
      );
      const badges = plot
        .findAll(".badge")
        .map((badge) => parseNumbers(badge.getAttribute("transform")));
      for (const [index, [x, y]] of badges.entries()) {
        assert.ok(
          x >= 0.7 * EM &&
            y >= 0.7 * EM &&
            x <= plot.width - 0.7 * EM &&
            y <= plot.height - 0.7 * EM,
        );
        assert.ok(
          badges.slice(0, index).every(([left, top]) => Math.hypot(x - left, y - top) > 1.25 * EM),
        );
      }
    }
    assertClose(
      board.getPlot(".race-curve", { logY: true }).unitsPerPixel[1] * 350.4,
      1.1 * board.payload.limits.logDepth,
    );
  });

  test("on the data, dragging the start edits the experiment and keeps the map", async () => {
    const board = await mountRace("descent", [{ step: 1 }]);
    const plot = board.getPlot(".race-map");
    plot.startDrag(plot.toPixel(0, 0), plot.toPixel(40, 30));
    assertClose(plot.getRectCenter("[data-start]"), plot.toPixel(40, 30));
    await board.sync();
    const { w, b } = runDescent({ start: [40, 30] })[1];
    assertClose(plot.getCenter(".marker.lane-0"), plot.toPixel(w, b), 0.01);
    plot.endDrag();
    assert.deepEqual(board.edits, [{ start: [40, 30] }]);
  });

  test("on the saddle, the start belongs to the race, and snaps to the ridge", async () => {
    const board = await mountRace("descent", [{ race: { ground: "saddle" } }]);
    const plot = board.getPlot(".race-map");
    assertClose(plot.unitsPerPixel[0], plot.unitsPerPixel[1]);
    for (const [offset, b, w] of [
      [2.4, 2, 0],
      [plot.x(-1) - plot.x(0), 1, -1],
    ]) {
      plot.drag(plot.getRectCenter("[data-start]"), [plot.x(0) + offset, plot.y(b)]);
      assert.deepEqual(board.lastEdit, { race: { start: [w, b] } });
      assertClose(plot.getRectCenter("[data-start]"), plot.toPixel(w, b));
    }
    assert.equal(board.getText(".race-map h2"), words.race.map.saddle);
    board.size = [950, 400];
    board.render();
    assertClose(
      board.getPlot(".race-map").xRange,
      board.views.heat.map.w_range.map((end) => 1.8 * end),
    );
  });

  test("the rings are redrawn for a new map of the same size", async () => {
    const board = await mountRace("");
    const { heat } = board.views;
    board.show({ ...board.payload, views: { heat: { ...heat, map: { ...heat.map, rings: [] } } } });
    assert.equal(board.findAll(".ring").length, 0);
  });
});

describe("race curves", () => {
  const getExcessLosses = (racer, steps) =>
    runDescent({ ...racer, steps }).map(({ loss }) => loss - BEST.loss);

  test("each curve is the loss above the minimum, with the finish line", async () => {
    const board = await mountRace("descent", [{ step: 3 }]);
    const plot = board.getPlot(".race-curve", { logY: true });
    for (const [lane, racer] of METHODS.entries()) {
      assertClose(
        plot.getVertices(`[data-lane="${lane}"]`),
        getExcessLosses(racer, 3).map((loss, step) => plot.toPixel(step, loss)),
        ROUNDING,
      );
    }
    assertClose(plot.xRange, [-1.2, 61.8]);
    const top = Math.log10(getExcessLosses(METHODS[0], 0)[0]);
    assertClose(plot.yRange, [top - 12.6, top + 0.6], 1e-5);
    assertClose(parseNumbers(plot.getPath(".guide")), [
      0,
      plot.y(board.views.heat.finish),
      plot.width,
    ]);
    assert.deepEqual(plot.notes, [words.race.finishLine]);
  });

  test("a diverging method gets limited headroom, and stops where it overflowed", async () => {
    const board = await mountRace("descent standings", [
      { steps: 20, race: { racer: 1, optimiser: "plain", lr: 1e20 } },
    ]);
    const plot = board.getPlot(".race-curve", { logY: true });
    const powers = getExcessLosses(METHODS[0], 20).map(Math.log10);
    const [low, high] = [powers[20], powers[0] + 1.5];
    assertClose(
      [plot.yRange, plot.xRange[1]],
      [low - 0.05 * (high - low), high + 0.05 * (high - low), 20.6],
      1e-5,
    );
    assert.deepEqual(
      [plot.getCenter(".marker.lane-1")[1], plot.getPath(".guide"), plot.notes],
      [0, null, []],
    );
    board.assertFinite();
  });

  test("by points read, the axis shows equal work, or enough to see each arrival", async () => {
    for (const steps of [10, 60]) {
      const board = await mountRace("descent lineup", [
        { steps, count: "points", race: { racer: 1, batch: 1, lr: 0.01 } },
      ]);
      const plot = board.getPlot(".race-curve", { logY: true });
      const end = steps === 10 ? 10 : Math.min(300, 1.5 * 5 * board.views.heat.runners[0].arrival);
      assertClose([plot.xRange[1], plot.getCenter(".marker.lane-0")[0]], [1.03 * end, plot.x(end)]);
      const losses = getExcessLosses(METHODS[0], 1);
      assertClose(
        plot.getVertices('[data-lane="0"]').slice(1, 4),
        [plot.toPixel(0, losses[0]), plot.toPixel(5, losses[0]), plot.toPixel(5, losses[1])],
        ROUNDING,
      );
      assert.equal(plot.titles[0], words.curve.counts.points);
    }
  });

  test("by steps, a curve's end moves smoothly during playback", async () => {
    const board = await mountRace("descent playback");
    const plot = board.getPlot(".race-curve", { logY: true });
    const [from, to] = getExcessLosses(METHODS[0], 1).map((loss) => plot.y(loss));
    board.click("Play");
    board.play(0.1);
    assertClose(plot.getCenter(".marker.lane-0"), [plot.x(0.25), from + (to - from) / 4], 0.01);
  });
});

describe("race table", () => {
  test("a result appears once playback reaches it", async () => {
    const board = await mountRace("descent standings playback", [{ race: { racer: 1, lr: 900 } }]);
    const { runners, note } = board.views.heat;
    const [{ arrival }, running] = [runners[0], [words.race.notYet, words.race.notYet]];
    for (const [step, expected] of [
      [arrival - 1, [["", ""], ["", ""], running]],
      [arrival, [[`${arrival}`, ""], [`${5 * arrival}`, ""], running]],
      [59, [[`${arrival}`, ""], [`${5 * arrival}`, ""], running]],
      [60, [[`${arrival}`, "–"], [`${5 * arrival}`, "–"], runners.map(({ ending }) => ending)]],
    ]) {
      moveRange(board.getControl("Current step"), step);
      board.render();
      assert.deepEqual(
        ["arrival", "read", "ending"].map((name) => getColumn(board, name)),
        expected,
      );
    }
    assert.deepEqual(
      [getColumn(board, "optimiser"), getColumn(board, "lr")],
      [runners.map(({ name }) => name), ["0.1", "900"]],
    );
    assert.deepEqual(
      [board.getControlNames(".lineup"), board.getText(".lineup .footnote").trim()],
      [[], note],
    );
  });

  test("before the reveal it shows no result, and tuning adds two controls", async () => {
    const board = await mountRace("standings tuning");
    assert.deepEqual(
      [getColumn(board, "arrival"), getColumn(board, "ending")],
      [
        ["", ""],
        ["?", "?"],
      ],
    );
    assert.deepEqual(
      [board.getControlNames(".lineup"), board.isVisible(".race-curve select")],
      [["Best rate for each", "Standardise"], false],
    );
    assert.equal((await mountRace("")).isVisible(".lineup"), false);
  });

  test("each control edits its own method, and shows the value at once", async () => {
    const board = await mountRace("lineup");
    const getValues = (position) =>
      ["Optimiser", "β", "Batch", "Decay"]
        .map((name) => board.getControl(getLabel(name, position)).value)
        .join();
    for (const [name, text, change] of [
      ["β", "0,5", { beta: 0.5 }],
      ["Batch", "", { batch: null }],
      ["Batch", "2", { batch: 2 }],
      ["Decay", "0.1", { decay: 0.1 }],
      ["Optimiser", "adam", { optimiser: "adam" }],
    ]) {
      board.fill(getLabel(name, 2), text);
      assert.deepEqual(board.lastEdit, { race: { racer: 1, ...change } });
    }
    for (const [name, text] of [
      ["Batch", "2.5"],
      ["β", "7"],
      ["Decay", ""],
    ])
      board.fill(getLabel(name, 2), text);
    assert.deepEqual([getValues(1), getValues(2)], ["plain,0.9,,0", "adam,0.5,2,0.1"]);
    const slider = board.getControl(getLabel("Rate", 1));
    moveRange(slider, slider.valueAsNumber + 3);
    fireEvent(slider, "change");
    board.fill("Arrive", "0.1");
    assert.deepEqual(board.edits.slice(5), [
      { race: { racer: 0, lr: 0.2 } },
      { race: { finish: 0.1 } },
    ]);
    assert.deepEqual(
      [board.getControl("Arrive").value, slider.getAttribute("aria-valuetext")],
      ["0.1", "0.2"],
    );
    board.click("Standardise");
    assert.deepEqual(
      [board.lastEdit, board.getControl("Standardise").getAttribute("aria-checked")],
      [{ standardised: false }, "false"],
    );
  });

  test("methods are added and removed one at a time, between one and five", async () => {
    const board = await mountRace("lineup");
    const remove = (position) => words.race.remove({ number: position });
    const getDisabled = () =>
      [remove(1), "Add a method", "Best rate for each"].map(
        (name) => board.getControl(name).disabled,
      );
    board.click(remove(2));
    assert.deepEqual(
      [board.lastEdit, getDisabled()],
      [{ race: { racer: 1, remove: true } }, [true, true, true]],
    );
    await board.sync();
    assert.deepEqual(getDisabled(), [true, false, false]);
    for (const count of [2, 3, 4, 5]) {
      board.click("Add a method");
      await board.sync();
      assert.deepEqual(
        [
          getColumn(board, "ending").length,
          board.getControl("Add a method").hidden,
          getDisabled()[0],
        ],
        [count, count === 5, false],
      );
    }
  });

  test("an invented loss hides the controls that need data", async () => {
    const board = await mountRace("lineup data");
    const names = [
      getLabel("β", 1),
      getLabel("β", 2),
      getLabel("Batch", 1),
      getLabel("Decay", 1),
      "Loss",
      "Standardise",
      "Count",
      "Data set",
    ];
    const getVisible = () => names.filter((name) => !board.getControl(name).closest("[hidden]"));
    const getFinish = () => board.getControl("Arrive").options[2].textContent;
    assert.deepEqual(
      [getVisible(), getFinish()],
      [names.slice(1), words.race.finish({ percent: 10 })],
    );
    board.fill("Race on", "bumps");
    assert.deepEqual(
      [board.lastEdit, board.getControl("Race on").value],
      [{ race: { ground: "bumps" }, step: null }, "bumps"],
    );
    await board.sync();
    assert.deepEqual(
      [getVisible(), getFinish()],
      [[names[1], names[3]], words.race.finishAlone({ near: number(0.1) })],
    );
    assert.deepEqual(
      [board.getAttribute(".lineup", "data-ground"), board.getControlNames(".grounds")],
      ["bumps", ["Race on"]],
    );
    assert.ok(board.getText(".lineup .footnote").endsWith(board.views.heat.advice));
  });

  test("a race plays when it starts or gets new rates, and can be left", async () => {
    const board = await mountBoard({ edits: [{ method: true, steps: 8 }] });
    for (const [act, edit, step] of [
      [() => board.click(words.method.race), { race: {}, step: null, enlarged: null }, 0],
      [() => board.fill(getLabel("Decay", 1), "0.1"), { race: { racer: 0, decay: 0.1 } }, 8],
      [() => board.click("Best rate for each"), { race: { best: true }, step: null }, 0],
      [() => board.fill("Race on", "saddle"), { race: { ground: "saddle" }, step: null }, 0],
      [() => board.click("← Leave the race"), { race: null, step: null, enlarged: null }, 8],
    ]) {
      act();
      await board.sync();
      assert.deepEqual(
        [board.lastEdit, board.getReadout("step"), board.isVisible(".lineup")],
        [edit, step, edit.race !== null],
      );
      board.press("Shift");
    }
  });

  test("the controls show the race that Python sends", async () => {
    const board = await mountRace("lineup", [
      { race: { ground: "bumps" } },
      { race: { finish: 0.1 } },
    ]);
    const names = [getLabel("Optimiser", 2), getLabel("β", 2), "Race on", "Arrive"];
    assert.deepEqual(
      names.map((name) => board.getControl(name).value),
      ["momentum", "0.3", "bumps", "0.1"],
    );
    const getCells = (lane) =>
      board.findAll(`[data-racer="${lane}"] [data-unused]`).map((cell) => cell.className);
    assert.deepEqual([getCells(0), getCells(1)], [["beta", "batch"], ["batch"]]);
    assert.equal(board.getControl(getLabel("Batch", 1)).placeholder, words.method.all);
    assert.deepEqual(
      board
        .findAll("[data-racer] th")
        .map((key) => key.getAttribute("aria-label") + key.textContent),
      ["11", "22", "33", "44", "55"],
    );
  });

  test("with no points, the race is empty", async () => {
    const board = await mountRace("descent lineup", [{ row: 0, point: null }], {
      data: { xs: [3], ys: [7] },
    });
    assert.deepEqual(
      [board.getText(".lineup .footnote"), board.findAll("[data-empty]").length],
      ["", 2],
    );
    board.assertFinite();
  });
});
