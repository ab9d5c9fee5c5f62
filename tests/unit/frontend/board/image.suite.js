/** Saving charts as SVG or PNG. Layout, rasterisation and Plotly are stubbed. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { beforeEach, describe, mock, test } from "node:test";
import { html, svg } from "../../../../ui/web/dom.js";
import { chartsIn, saveImage } from "../../../../ui/web/image.js";
import showImages from "../../../../ui/web/images.js";
import * as words from "../../../../ui/web/words.js";
import { mountBoard } from "../../../helpers/board_driver.js";
import { setBounds, setProperties } from "../../../helpers/fake_browser.js";
import { assertClose, getNumbers } from "../../../helpers/svg_plot.js";

/** Give an element a visible box. */
function setVisibleBounds(element, ...bounds) {
  element.style.visibility = "visible";
  return setProperties(setBounds(element, ...bounds), { clientWidth: bounds[2] });
}

function appendChart(name, bounds, ...children) {
  const chart = setVisibleBounds(
    html("section", { class: `chart ${name}` }, ...children),
    ...bounds,
  );
  document.body.append(html("div", { class: "board" }, chart));
  return chart;
}

function appendFigure(...children) {
  const plot = setVisibleBounds(
    html("div", { class: "js-plotly-plot" }, ...children),
    30,
    40,
    200,
    100,
  );
  document.body.append(html("div", { class: "st-key-figure-a" }, plot));
  return plot;
}

const parseImage = (href) =>
  new DOMParser().parseFromString(
    decodeURIComponent(href.replace("data:image/svg+xml;charset=utf-8,", "")),
    "image/svg+xml",
  ).documentElement;

describe("saving images", () => {
  let download;
  let drawImage;
  beforeEach((context) => {
    download = Promise.withResolvers();
    drawImage = mock.fn();
    context.mock.method(HTMLAnchorElement.prototype, "click", function () {
      download.resolve({ name: this.getAttribute("download"), href: this.getAttribute("href") });
    });
    context.mock.method(HTMLCanvasElement.prototype, "getContext", () => ({ drawImage }));
    context.mock.method(HTMLCanvasElement.prototype, "toDataURL", function (type) {
      return `data:${type},${this.width}x${this.height}`;
    });
    // A label is 10 pixels wide for each character.
    context.mock.method(Range.prototype, "getBoundingClientRect", function () {
      return new DOMRect(120, 60, 10 * this.toString().length, 20);
    });
    globalThis.Plotly = {
      toImage: async (_, { format, width, height, scale }) =>
        `data:image/${format},${encodeURIComponent(`<svg id="${format} ${width} ${height} ${scale}"/>`)}`,
    };
  });

  test("an SVG frames all its charts with a margin, a background and the caption", async () => {
    const charts = [appendChart("a", [100, 50, 300, 200]), appendChart("b", [420, 80, 100, 220])];
    charts[0].style.setProperty("--page", "#123456");
    await saveImage(charts, { format: "svg", name: "run", caption: "<b> & #1" });
    const { name, href } = await download.promise;
    const image = parseImage(href);
    assert.deepEqual(
      [name, image.getAttribute("viewBox"), getNumbers(image, "width", "height")],
      ["run.svg", "88 38 444 298", [444, 298]],
    );
    const [background, caption] = image.children;
    assert.deepEqual(
      [getNumbers(background, "x", "y", "width", "height"), background.getAttribute("fill")],
      [[88, 38, 444, 298], "#123456"],
    );
    assert.deepEqual(
      [getNumbers(caption, "x", "y"), caption.textContent],
      [[100, 324], "<b> & #1"],
    );
  });

  test("marks carry their computed styles, in portable colours, and lose their roles", async (context) => {
    const text = Object.assign(svg("text", {}, "note"), { getComputedTextLength: () => 33 });
    const drawing = setBounds(
      svg("svg", {}, svg("circle", { role: "button", tabindex: 0 }), text),
      110,
      90,
      280,
      150,
    );
    const chart = appendChart("a", [100, 50, 300, 200], html("div", { class: "plot" }, drawing));
    const styles = {
      fill: "color(srgb 1 0.5 0 / 0.25)",
      stroke: "color(srgb 0 0 0.2)",
      "stroke-width": "3px",
    };
    context.mock.method(globalThis, "getComputedStyle", () => ({
      getPropertyValue: (name) => styles[name] ?? "",
    }));
    await saveImage([chart], { format: "svg", name: "run" });
    const image = parseImage((await download.promise).href);
    const circle = image.querySelector("circle");
    for (const style of [
      "fill:rgba(255, 128, 0, 0.25);",
      "stroke:rgba(0, 0, 51, 1);",
      "stroke-width:3px;",
    ]) {
      assert.ok(circle.getAttribute("style").includes(style), style);
    }
    assert.deepEqual(
      [circle.getAttributeNames(), drawing.firstChild.getAttributeNames()],
      [["style"], ["role", "tabindex"]],
    );
    assertClose(
      [
        getNumbers(circle.parentNode, "x", "y", "width", "height"),
        getNumbers(image.querySelector("text"), "textLength"),
        getNumbers(image, "height"),
      ],
      [110, 90, 280, 150, 33, 224],
    );
  });

  test("HTML labels become text at their own width, unless they are hidden or cut off", async () => {
    const createRow = (name, height, ...children) =>
      setBounds(html("div", { class: name }, ...children), 100, 50, 300, height);
    const chart = appendChart(
      "a",
      [100, 50, 300, 200],
      createRow("header", 40, html("h2", {}, "t".repeat(40)), html("h2")),
      createRow("legend", 40, html("span", {}, svg("svg"), "Exact")),
      createRow("legend", 10, html("span", {}, svg("svg"), "Cut off")),
      createRow("equation", 40, html("span", {}, "y = x"), html("span", { hidden: true }, "z")),
    );
    await saveImage([chart], { format: "svg", name: "run" });
    const texts = [...parseImage((await download.promise).href).querySelectorAll("text")];
    assert.deepEqual(
      texts.map((text) => text.textContent),
      ["t".repeat(40), "Exact", "y = x"],
    );
    assertClose(
      texts.map((text) => getNumbers(text, "x", "y", "textLength")),
      [280, 50, 50].map((width) => [120, 75.6, width]),
    );
  });

  test("a Plotly figure is embedded as SVG, and the surface as a PNG at twice the size", async () => {
    const figure = appendFigure();
    const surface = appendChart("surface", [0, 0, 300, 200]);
    document.body.append(
      html(
        "div",
        { class: "st-key-easel-own" },
        surface,
        setVisibleBounds(html("div", { class: "js-plotly-plot" }), 5, 6, 70, 80),
      ),
    );
    await saveImage([figure, surface], { format: "svg", name: "run" });
    const [, flat, raster] = parseImage((await download.promise).href).children;
    assert.deepEqual([flat.id, getNumbers(flat, "x", "y")], ["svg 200 100 1", [30, 40]]);
    assert.match(decodeURIComponent(raster.getAttribute("href")), /png 70 80 2/);
    assertClose(getNumbers(raster, "x", "y", "width", "height"), [5, 6, 70, 80]);
  });

  test("the menu saves the board's visible charts as a PNG, captioned with the run", async () => {
    const board = await mountBoard({ parts: "scatter curve image" });
    setVisibleBounds(board.find(".curve"), 0, 0, 300, 200);
    appendChart("elsewhere", [0, 0, 900, 900]);
    board.click("Save image");
    assert.deepEqual(await download.promise, {
      name: "descent-lab.png",
      href: "data:image/png,648x496",
    });
    const [image, ...box] = drawImage.mock.calls[0].arguments;
    assert.deepEqual(box, [0, 0, 648, 496]);
    assert.equal(
      parseImage(image.getAttribute("src")).children[1].textContent,
      words.board.imageCaption({ run: board.payload.report.run }),
    );
  });

  test("the Share dialog lists each visible chart by title, and names its file", async () => {
    const parentElement = document.body.appendChild(html("div"));
    showImages({ parentElement });
    assert.equal(parentElement.textContent, words.images.none);
    const createTitle = (name, text) => html("p", { class: name }, text);
    appendChart("scatter", [0, 0, 9, 9], html("h2", {}, "40 flats"));
    appendChart("collapsed", [0, 0, 0, 0]);
    appendChart("covered", [0, 0, 9, 9]).style.visibility = "hidden";
    appendChart("curve", [0, 0, 9, 9], html("h2", {}, "Größe: b/c d e f g h 8 cut"));
    appendFigure(createTitle("xtitle", "h"), createTitle("ytitle", "Error"));
    appendFigure(createTitle("xtitle", "Step"));
    appendFigure(createTitle("ytitle", "Loss"));
    appendFigure();
    assert.equal(chartsIn(document).length, 6);
    showImages({ parentElement });
    const titles = [
      words.images.scatter,
      "Größe: b/c d e f g h 8 cut",
      words.images.against({ y: "Error", x: "h" }),
      "Step",
      "Loss",
      words.images.numbered({ number: 6 }),
    ];
    assert.deepEqual(
      [...parentElement.querySelectorAll("p, li span")].map((part) => part.textContent),
      [words.images.asShown, ...titles],
    );
    for (const format of ["svg", "png"]) {
      download = Promise.withResolvers();
      parentElement
        .querySelector(
          `[aria-label="${words.images.save({ title: titles[1], format: format.toUpperCase() })}"]`,
        )
        .click();
      assert.equal((await download.promise).name, `größe-b-c-d-e-f-g-h.${format}`);
    }
  });
});
