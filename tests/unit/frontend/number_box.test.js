/** The text input for a number, in box.js. */
import "../../helpers/dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { createBox } from "../../../ui/web/box.js";
import { box as words } from "../../../ui/web/words.js";

const getMessage = () => document.querySelector("[role=alert]")?.firstChild.textContent ?? null;

/** Mount a box that shows 7. `accepted` collects the values that it passes on. */
function mountBox(rules = {}) {
  const accepted = [];
  const { input, show } = createBox({ take: (value) => accepted.push(value), ...rules });
  document.body.replaceChildren(input);
  show(7);
  function type(text) {
    input.value = text;
    input.dispatchEvent(new Event("input"));
  }
  function submit(text) {
    type(text);
    input.dispatchEvent(new Event("change"));
  }
  return { input, show, type, submit, accepted };
}

test("a valid number is passed on, and the box waits to be shown the result", () => {
  for (const [rules, text, expected] of [
    [{}, " −20,5 ", -20.5],
    [{ allowed: [1, 40] }, "1", 1],
    [{ allowed: [1, 40] }, "40", 40],
    [{ allowed: [1, 40] }, "1,500", 1.5],
    [{ whole: true }, "2.000", 2000],
  ]) {
    const { input, submit, accepted } = mountBox(rules);
    submit(text);
    assert.deepEqual([accepted, getMessage(), input.value], [[expected], null, "7"], text);
    assert.equal(input.hasAttribute("data-typing"), false);
  }
});

test("an invalid number is rejected with its reason", () => {
  const range = { least: 1, most: 40 };
  for (const [whole, text, expected] of [
    [false, " ", words.empty],
    [false, "x".repeat(21), words.notANumber({ typed: "x".repeat(20) })],
    [false, "0.99", words.outside(range)],
    [false, "40.1", words.outside(range)],
    [true, "2,5", words.notWhole(range)],
    [true, "2.000", words.notWhole(range)],
  ]) {
    const { input, submit, accepted } = mountBox({ allowed: [1, 40], whole });
    submit(text);
    assert.deepEqual([accepted, getMessage(), input.value], [[], expected, "7"], text);
  }
});

test("an ambiguous number offers both readings", () => {
  for (const [index, expected] of [250_000, 250].entries()) {
    const { input, submit, accepted } = mountBox();
    submit("250.000");
    assert.equal(getMessage(), words.twoReadings({ typed: "250.000", one: 250_000, other: 250 }));
    const button = document.querySelectorAll("button")[index];
    assert.deepEqual([button.textContent, accepted], [`${expected}`, []]);
    button.dispatchEvent(new Event("pointerdown"));
    assert.equal(button.isConnected, true);
    button.click();
    assert.deepEqual(
      [accepted, getMessage(), document.activeElement === input],
      [[expected], null, true],
    );
  }
});

test("an optional box is cleared by empty text or its placeholder", () => {
  let clearCount = 0;
  const { input, submit, accepted } = mountBox({ clear: () => clearCount++ });
  input.placeholder = "all";
  for (const text of ["", " All ", "3"]) submit(text);
  assert.deepEqual([clearCount, accepted], [2, [3]]);
});

test("a message lasts until typing, Escape, an outside press or another message", () => {
  const { input, type, submit } = mountBox();
  const pressKey = (key) => input.dispatchEvent(new KeyboardEvent("keydown", { key }));
  for (const [act, expectedCount] of [
    [() => pressKey("Tab"), 1],
    [() => pressKey("Escape"), 0],
    [() => type("1"), 0],
    [() => document.body.dispatchEvent(new Event("pointerdown")), 0],
    [() => Object.assign(input, { value: "x" }).dispatchEvent(new Event("change")), 1],
  ]) {
    submit("x");
    act();
    assert.equal(document.querySelectorAll("[role=alert]").length, expectedCount, `${act}`);
  }
});

test("a message follows its box until it is dismissed", () => {
  const { input, type, submit } = mountBox();
  let left = 100;
  input.getBoundingClientRect = () => ({ left, top: 0, bottom: 20 });
  submit("x");
  const { style } = input.nextElementSibling;
  assert.equal(style.left, "100px");
  for (const eventType of ["scroll", "resize"]) {
    left += 50;
    document.body.dispatchEvent(new Event(eventType));
    assert.equal(style.left, `${left}px`);
  }
  type("1");
  left += 50;
  dispatchEvent(new Event("resize"));
  assert.equal(style.left, "200px");
});

test("half-typed text stays until the shown value changes", () => {
  const { input, show, type } = mountBox();
  const getState = () => [input.value, input.getAttribute("data-typing")];
  type("7");
  assert.deepEqual(getState(), ["7", null]);
  type("1.");
  show(7);
  assert.deepEqual(getState(), ["1.", "true"]);
  show(8);
  assert.deepEqual(getState(), ["8", null]);
});

test("a value over nine characters uses an exponent if that is shorter", () => {
  const { input, show } = mountBox();
  for (const [value, expected] of [
    [100_000_000, "100000000"],
    [1_000_000_000, "1e9"],
    [1_234_567_000, "1234567000"],
    [-0.00000125, "-1.25e-6"],
    [0, "0"],
    [null, ""],
  ]) {
    show(value);
    assert.equal(input.value, expected);
  }
});

test("a phone gets the decimal keypad only if negative numbers are not allowed", () => {
  const getInputMode = (allowed) => mountBox({ allowed }).input.getAttribute("inputmode");
  assert.deepEqual([undefined, [-1, 1], [0, 1]].map(getInputMode), [null, null, "decimal"]);
});
