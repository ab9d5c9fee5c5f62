/** The DOM utilities, the number box, the panel slider and the request stream. */
import "../../../helpers/fake_browser.js";
import assert from "node:assert/strict";
import { describe, mock, test } from "node:test";
import {
  button,
  html,
  mounted,
  placeBy,
  set,
  svg,
  write,
  writeClauses,
} from "../../../../ui/web/dom.js";
import { number, powerOfTen } from "../../../../ui/web/format.js";
import load from "../../../../ui/web/loader.js";
import showNumber from "../../../../ui/web/number.js";
import { follow } from "../../../../ui/web/range.js";
import showSlider from "../../../../ui/web/slider.js";
import { Stream } from "../../../../ui/web/stream.js";
import { readings } from "../../../../ui/web/typed.js";
import * as words from "../../../../ui/web/words.js";
import {
  advanceTimers,
  fillInput,
  fireEvent,
  moveRange,
  setBounds,
  setProperties,
} from "../../../helpers/fake_browser.js";

/** Return a Streamlit component factory, and the messages that its components send. */
function createHost() {
  const [parentElement, messages] = [document.body.appendChild(html("div")), []];
  const setTriggerValue = (name, message) => name === "message" && messages.push(message);
  const createComponent = (data) => ({ data, parentElement, setTriggerValue });
  return { parentElement, messages, createComponent };
}

describe("dom.js", () => {
  test("set() removes null and false attributes, and keeps other falsy values", () => {
    const element = html("p", { a: 1, b: 2, c: 3 });
    assert.equal(set(element, { a: null, b: false, c: 0, d: "", e: true }), element);
    assert.equal(element.outerHTML, '<p c="0" d="" e="true"></p>');
  });

  test("text is never parsed as markup, and false children are omitted", () => {
    const element = html("p", {}, "<b>", false, html("i"));
    assert.equal(element.innerHTML, "&lt;b&gt;<i></i>");
    write(element, "<img>");
    assert.equal(element.innerHTML, "&lt;img&gt;");
    writeClauses(element, "<a> · b · c");
    assert.equal(element.innerHTML, "<span>&lt;a&gt;</span><span> · b</span><span> · c</span>");
    assert.equal(svg("text", { x: 1 }, "<b>").outerHTML, '<text x="1">&lt;b&gt;</text>');
    assert.equal(svg("g").namespaceURI, "http://www.w3.org/2000/svg");
  });

  test("unchanged text and attributes are not written again", () => {
    const element = html("p", { a: 1 }, "text");
    const node = element.firstChild;
    element.setAttribute = assert.fail;
    set(element, { a: 1 });
    write(element, "text");
    writeClauses(element, "text");
    assert.ok(element.firstChild === node);
  });

  test("button() runs its action on a click, and submits no form", () => {
    const action = mock.fn();
    const element = button("Go", action, { title: "Hint" });
    element.click();
    assert.equal(action.mock.callCount(), 1);
    assert.equal(element.outerHTML, '<button type="button" title="Hint">Go</button>');
  });

  test("placeBy() keeps a box inside the 1280 × 720 viewport", () => {
    const box = setProperties(html("p"), { offsetWidth: 200, offsetHeight: 50 });
    for (const [x, y, expected] of [
      [100, 100, ["100px", "124px"]],
      [-30, 641, ["8px", "665px"]],
      [1200, 642, ["1072px", "588px"]],
    ]) {
      placeBy(box, setBounds(html("p"), x, y, 40, 20));
      assert.deepEqual([box.style.left, box.style.top], expected);
    }
  });

  test("mounted() builds once for each parent, and updates on every call", () => {
    const calls = [];
    const show = mounted((first) => (next) => calls.push([first.data, next.data]));
    const [one, other] = [createHost(), createHost()];
    show(one.createComponent(1));
    show(other.createComponent(2));
    show(one.createComponent(3));
    assert.deepEqual(calls, [
      [1, 1],
      [2, 2],
      [1, 3],
    ]);
  });
});

describe("formatting and parsing", () => {
  test("number() gives one text for every value that is not finite", () => {
    const texts = [null, Number.NaN, Infinity, -Infinity].map((value) => number(value));
    assert.equal(new Set(texts).size, 1);
    assert.doesNotMatch(texts[0], /\d|NaN|Infinity|null/);
    assert.equal(powerOfTen(-1234567890), "10⁻¹²³⁴⁵⁶⁷⁸⁹⁰");
  });

  test("readings() accepts the app's own notation and regional separators", () => {
    const cases = {
      "−1.5×10⁻⁷": [-1.5e-7],
      "2×10¹²": [2e12],
      " –3 ": [-3],
      "1E+2": [100],
      "1’000’000": [1e6],
      "12,34,567.5": [1234567.5],
      "-250.000": [-250000, -250],
      "20,5": [20.5],
      "5.": [5],
      ["1".padStart(80, "0")]: [1],
    };
    for (const [text, values] of Object.entries(cases)) assert.deepEqual(readings(text), values);
    for (const text of ["", "twenty", "1e999", "12.34.567", "1 2", "5x", "1".padStart(81, "0")]) {
      assert.deepEqual(readings(text), [], text);
    }
  });

  test("a message template substitutes every named value literally", () => {
    const text = words.box.twoReadings({ typed: "$&{one}", one: 0, other: 22 });
    assert.match(text, /\$&\{one\}\D+0\D+22/);
  });
});

describe("number.js", () => {
  function mountNumber(data) {
    const { parentElement, messages, createComponent } = createHost();
    const show = (changes) =>
      showNumber(createComponent({ label: "Row", allowed: [1, 40], ...data, ...changes }));
    show();
    const getValues = () => messages.map(({ value }) => value);
    const [input, buttons] = [
      parentElement.querySelector("input"),
      parentElement.querySelectorAll("button"),
    ];
    return { parentElement, show, input, buttons, getValues };
  }

  test("an integer steps by button and arrow key, within the latest limits", () => {
    const { show, input, buttons, getValues } = mountNumber({ value: 2, whole: true });
    for (const index of [0, 0, 1]) buttons[index].click();
    for (const key of ["ArrowUp", "ArrowUp", "ArrowDown", "a"])
      fireEvent(input, "keydown", { key });
    assert.deepEqual([getValues(), input.value], [[1, 1, 2, 3, 4, 3], "3"]);
    show({ value: 8, allowed: [5, 9] });
    assert.equal(input.value, "8");
    for (const index of [1, 1]) buttons[index].click();
    show({ value: null, allowed: [5, 9] });
    buttons[1].click();
    assert.deepEqual(getValues().slice(6), [9, 9, 6]);
  });

  test("an integer rejects an out-of-range, fractional or empty value", () => {
    const { parentElement, input, getValues } = mountNumber({ value: 2, whole: true });
    fillInput(input, "40");
    const rangeError = words.box.notWhole({ least: 1, most: 40 });
    for (const [text, error] of [
      ["41", rangeError],
      ["2,5", rangeError],
      ["", words.box.empty],
    ]) {
      fillInput(input, text);
      assert.equal(parentElement.querySelector("[role=alert]").textContent, error);
      assert.deepEqual([input.value, getValues()], ["40", [40]]);
    }
  });

  test("a real number takes a decimal comma, asks if ambiguous, and can be cleared", () => {
    const { parentElement, input, buttons, getValues } = mountNumber({
      value: 2,
      allowed: [-1e4, 1e4],
      whole: false,
    });
    assert.equal(buttons.length, 0);
    assert.deepEqual([input.getAttribute("aria-label"), parentElement.textContent], ["Row", "Row"]);
    fireEvent(input, "keydown", { key: "ArrowUp" });
    for (const text of ["20,5", "−2×10⁻³", "twenty", "1,500"]) fillInput(input, text);
    parentElement.querySelector("[role=alert] button:last-child").click();
    fillInput(input, "");
    assert.deepEqual([getValues(), input.value], [[20.5, -0.002, 1.5, null], ""]);
  });
});

describe("range.js", () => {
  const cases = {
    "pointerdown input input change": "hold hold release",
    "keydown input change input change keyup": "hold hold release",
    "keydown keyup input change": "release hold release",
    "pointerdown input pointerup": "hold release",
    "input blur": "hold release",
    "pointerdown input pointercancel input": "hold cancel cancel",
    "pointercancel pointerdown input": "cancel hold",
    "pointercancel keydown input": "cancel hold",
  };
  for (const [events, expected] of Object.entries(cases)) {
    test(`${events} calls ${expected}`, () => {
      const [range, calls] = [html("input", { type: "range" }), []];
      follow(range, ...["hold", "release", "cancel"].map((name) => () => calls.push(name)));
      for (const type of events.split(" ")) fireEvent(range, type);
      assert.equal(calls.join(" "), expected);
    });
  }
});

describe("stream.js", () => {
  function createStream() {
    const host = createHost();
    const stream = new Stream();
    stream.receive(host.createComponent({ serial: null }));
    const createAnswer = (index = -1) =>
      host.createComponent({ serial: host.messages.at(index).serial });
    const getValues = () => host.messages.map(({ value }) => value);
    return { ...host, stream, createAnswer, getValues };
  }

  test("one request is in flight, and the latest value is sent next", () => {
    const { stream, createAnswer, getValues } = createStream();
    assert.equal(stream.busy, false);
    for (const value of [1, 2, 3]) stream.ask(value);
    assert.deepEqual([getValues(), stream.busy], [[1], true]);
    assert.equal(stream.receive(createAnswer()), true);
    assert.equal(stream.receive(createAnswer(0)), false);
    assert.deepEqual([getValues(), stream.busy], [[1, 3], true]);
    assert.equal(stream.receive(createAnswer()), true);
    advanceTimers(10_000);
    assert.deepEqual([getValues(), stream.busy], [[1, 3], false]);
  });

  test("an unanswered request is retried after 3 s, until the component is removed", () => {
    const { stream, getValues, parentElement, messages } = createStream();
    stream.ask(1);
    advanceTimers(1000);
    stream.ask(2, true);
    stream.ask(3);
    advanceTimers(2999);
    assert.deepEqual(getValues(), [1, 2]);
    advanceTimers(1);
    parentElement.remove();
    advanceTimers(3000);
    assert.deepEqual([getValues(), stream.busy], [[1, 2, 3], false]);
    assert.equal(new Set(messages.map(({ serial }) => serial)).size, 3);
  });

  test("a stopped request is not retried, and delays no later request", () => {
    const { stream, createAnswer, getValues } = createStream();
    stream.ask(1);
    stream.stop();
    assert.equal(stream.receive(createAnswer()), false);
    stream.ask(2);
    stream.stop();
    advanceTimers(10_000);
    assert.deepEqual(getValues(), [1, 2]);
  });

  test("an answer to one stream is never accepted by another", () => {
    const [one, other] = [createStream(), createStream()];
    for (const { stream } of [one, other]) stream.ask(1);
    assert.equal(other.stream.receive(one.createAnswer()), false);
  });

  test("receiveAndReply() sends the job's result with the latest value", async () => {
    const { stream, createAnswer, messages } = createStream();
    const job = Promise.withResolvers();
    stream.ask(1);
    assert.equal(
      stream.receiveAndReply(createAnswer(), () => job.promise),
      true,
    );
    assert.equal(stream.receiveAndReply(createAnswer(), assert.fail), false);
    stream.ask(2);
    advanceTimers(10_000);
    job.resolve({ ticket: "a" });
    await job.promise;
    assert.deepEqual(
      messages.map(({ value, reply }) => [value, reply]),
      [
        [1, null],
        [2, { ticket: "a" }],
      ],
    );
  });

  test("a failed job stops the stream", async () => {
    const { stream, createAnswer, getValues } = createStream();
    const job = Promise.reject(new Error("No runtime"));
    stream.ask(1);
    stream.receiveAndReply(createAnswer(), () => job);
    await assert.rejects(job);
    assert.deepEqual([getValues(), stream.busy], [[1], false]);
  });
});

describe("slider.js", () => {
  function mountSlider() {
    const { parentElement, messages, createComponent } = createHost();
    const labels = ["a", "bb", "ccc", "dddd", "eeeee"];
    const show = (position, serial = messages.at(-1).serial) =>
      showSlider(createComponent({ label: "Size", labels, position, serial }));
    show(1, null);
    const getValues = () => messages.map(({ value }) => value);
    return { parentElement, show, getValues, range: parentElement.querySelector("input") };
  }

  test("it shows the label of its position", () => {
    const { parentElement, range } = mountSlider();
    const attributes = ["min", "max", "aria-label", "aria-valuetext"].map((name) =>
      range.getAttribute(name),
    );
    assert.deepEqual(attributes, ["0", "4", "Size", "bb"]);
    moveRange(range, 3);
    const { style, textContent } = parentElement.firstChild;
    assert.deepEqual(
      [textContent, style.getPropertyValue("--share"), style.getPropertyValue("--letters")],
      ["Sizedddd", "0.75", "4"],
    );
  });

  test("a stale position from Python never moves the thumb", () => {
    const { show, range, getValues } = mountSlider();
    fireEvent(range, "blur");
    moveRange(range, 2);
    show(1);
    assert.equal(range.value, "2");
    moveRange(range, 3);
    moveRange(range, 4);
    for (const type of ["pointerup", "change"]) fireEvent(range, type);
    assert.deepEqual(getValues(), [{ held: 2 }, { held: 3 }, { released: 4 }]);
    show(1, null);
    assert.equal(range.value, "4");
    show(0);
    assert.equal(range.value, "0");
  });

  test("a touch that becomes a scroll restores the position", () => {
    const { range, getValues } = mountSlider();
    moveRange(range, 3);
    for (const type of ["pointercancel", "pointercancel", "blur"]) fireEvent(range, type);
    assert.deepEqual(getValues(), [{ held: 3 }, { held: 1 }]);
    assert.equal(range.getAttribute("aria-valuetext"), "bb");
  });
});

describe("loader.js", () => {
  test("it imports the module relative to the app's root, and shows only the latest data", async (context) => {
    const src = new URL("../../../../static/js/index.js", import.meta.url).href;
    context.mock.method(document, "querySelector", (selector) =>
      html("script", { src: "/prefix/static/js/index.js" }).matches(selector) ? { src } : null,
    );
    const { parentElement, createComponent } = createHost();
    const shared = { label: "Shared", value: 0, allowed: [0, 9], whole: false };
    const loadValue = (value) =>
      load(
        createComponent(
          new TextEncoder().encode(JSON.stringify(["ui/web/number.js", shared, { value }])),
        ),
      );
    const superseded = load(
      createComponent(
        new TextEncoder().encode(JSON.stringify(["ui/web/number.js", shared, { whole: true }])),
      ),
    );
    assert.equal(parentElement.dataset.mounted, undefined);
    await Promise.all([superseded, loadValue(7)]);
    assert.equal(parentElement.querySelector("input").value, "7");
    assert.equal(parentElement.textContent, "Shared"); // An integer box would add two buttons.
    assert.equal(parentElement.dataset.mounted, "");
  });
});
