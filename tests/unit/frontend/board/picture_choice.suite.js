/** Choosing a picture of the loss, and placing the Plotly surface. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, mock, test } from "node:test";
import { html } from "../../../../ui/web/dom.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { fireEvent, setBounds } from "../../../helpers/fake_browser.js";

async function mountView(name, parts, edit = {}, options = {}) {
  const board = await mountBoard({ parts: `${name} ${parts}`, edits: [edit], ...options });
  const isLog = name === "rates";
  return { board, plot: board.getPlot(".pictures .chart", { logX: isLog, logY: isLog }) };
}

describe("choice of picture", () => {
  test("one picture is shown, empty until its data arrives, and the surface is enlarged", async () => {
    const board = await mountBoard({ parts: "pictures scatter" });
    const getVisible = () =>
      board
        .findAll(".pictures .chart:not([hidden])")
        .map((chart) => chart.classList[1])
        .join();
    board.fill("Picture", "side");
    assert.deepEqual(
      [getVisible(), board.getAttribute(".side-view .plot", "data-empty")],
      ["side-view", ""],
    );
    await board.sync();
    assert.equal(board.getAttribute(".side-view .plot", "data-empty"), null);
    for (const picture of ["surface", "rates"]) board.fill("Picture", picture);
    board.click(words.board.enlarge.picture);
    board.fill("Picture", "contours");
    assert.deepEqual(
      board.edits.map(({ enlarged }) => enlarged),
      [null, "picture", null, "picture", "picture"],
    );
    assert.equal(getVisible(), "contours");
    assert.equal(
      (await mountBoard({ parts: "pictures", edits: [{ picture: "rates" }] })).getControl("Picture")
        .value,
      "rates",
    );
  });

  test("the Plotly surface is positioned over its chart, and hidden behind the table", async () => {
    const board = await mountBoard({ parts: "surface tools" });
    const { style } = setBounds(
      Object.assign(board.container, { className: "st-key-easel-own" }),
      10,
      20,
      900,
      700,
    );
    setBounds(board.find(".surface .plot"), 110, 70, 640, 400);
    board.show();
    const properties = ["", "-left", "-top", "-width", "-height"].map((suffix) =>
      style.getPropertyValue(`--surface${suffix}`),
    );
    assert.deepEqual(properties, ["visible", "100px", "50px", "640px", "400px"]);
    board.click("Table");
    assert.equal(style.getPropertyValue("--surface"), "hidden");
  });

  test("a new Plotly figure gets the camera of the previous one", async () => {
    const board = await mountBoard({ parts: "surface" });
    const relayout = mock.fn();
    globalThis.Plotly = { relayout };
    function replacePlot() {
      const listeners = {};
      const on = (type, listener) => {
        assert.equal(listeners[type], undefined);
        listeners[type] = listener;
      };
      board.container.querySelector(".js-plotly-plot")?.remove();
      const plot = Object.assign(html("div", { class: "js-plotly-plot" }, html("canvas")), {
        on,
        listeners,
      });
      return board.container.appendChild(plot);
    }
    const first = replacePlot();
    board.container.className = "st-key-easel-own";
    board.show();
    board.show();
    fireEvent(first.firstChild, "pointerdown");
    assert.ok(first.firstChild.hasPointerCapture(1));
    for (const changes of [{ "scene.camera": "turned" }, { width: 5 }])
      first.listeners.plotly_relayout(changes);
    const second = replacePlot();
    await new Promise(setImmediate); // Mutation observers run asynchronously.
    second.listeners.plotly_react();
    const calls = relayout.mock.calls.map(({ arguments: [plot, changes] }) => [
      plot === second,
      changes,
    ]);
    assert.deepEqual(calls, Array(2).fill([true, { "scene.camera": "turned" }]));
  });

  test("the Plotly surface is hidden when there are no points", async () => {
    const { board } = await mountView(
      "surface",
      "",
      { row: 0, point: null },
      { data: { xs: [3], ys: [7] } },
    );
    board.container.className = "st-key-easel-own";
    board.show();
    assert.equal(board.container.style.getPropertyValue("--surface"), "hidden");
  });
});
