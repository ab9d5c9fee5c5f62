/** The lesson page's keyboard shortcuts, focus handling and height variable. */
import "../../helpers/dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";

const observer = { targets: [], notify: null };
globalThis.ResizeObserver = class {
  constructor(callback) {
    observer.notify = callback;
  }
  observe(target) {
    observer.targets.push(target);
  }
  disconnect() {
    observer.targets = [];
  }
};
const { default: listen } = await import("../../../ui/web/lesson.js");

/** Render the scene buttons and `markup`, and return the list that collects clicked button ids. */
function renderPage(markup = "") {
  const buttons = ["back", "reveal", "next"].map(
    (name) => `<div class="st-key-scene-${name}"><button id="${name}"></button></div>`,
  );
  document.body.innerHTML = `<div class="st-key-scene-words">${buttons.join("")}</div>${markup}`;
  const clickedIds = [];
  for (const button of document.querySelectorAll("button")) {
    button.addEventListener("click", () => clickedIds.push(button.id));
  }
  listen();
  return clickedIds;
}

/** Press `key` on #target or the body, and return the ids of the buttons that it clicks. */
function pressKey(key, markup = "", { selection, ...modifiers } = {}) {
  const clickedIds = renderPage(markup);
  const target = document.querySelector("#target") ?? document.body;
  if (selection) target.setSelectionRange(...selection);
  let isDelivered = false;
  target.addEventListener("keydown", () => (isDelivered = true), { once: true });
  const event = new KeyboardEvent("keydown", {
    key,
    bubbles: true,
    cancelable: true,
    ...modifiers,
  });
  target.dispatchEvent(event);
  const isHandled = clickedIds.length > 0;
  assert.deepEqual([event.defaultPrevented, isDelivered], [isHandled, !isHandled]);
  return clickedIds.join();
}

test("each shortcut clicks its button", () => {
  const keysByButton = {
    next: ["ArrowRight", "PageDown"],
    back: ["ArrowLeft", "PageUp"],
    reveal: ["r", "R", "b", "B", "."],
    "": ["x", "ArrowUp", "Enter"],
  };
  for (const [id, keys] of Object.entries(keysByButton)) {
    for (const key of keys) assert.equal(pressKey(key), id, key);
  }
});

test("modifiers, dialogs and other pages disable shortcuts", () => {
  for (const modifier of ["ctrlKey", "metaKey", "altKey"]) {
    assert.equal(pressKey("r", "", { [modifier]: true }), "", modifier);
  }
  assert.equal(pressKey("PageDown", '<div class="stDialog"></div>'), "");
  document.body.innerHTML = "";
  const event = new KeyboardEvent("keydown", { key: "r", bubbles: true, cancelable: true });
  assert.equal(document.body.dispatchEvent(event), true);
});

test("the reveal key steps through pending derivatives first", () => {
  const renderStep = (type) =>
    `<div class="st-key-a-reveal-rate"><button id="step" data-testid="stBaseButton-${type}"></button></div>`;
  assert.equal(pressKey("r", renderStep("primary")), "step");
  assert.equal(pressKey("PageDown", renderStep("primary")), "next");
  assert.equal(pressKey("r", renderStep("secondary")), "reveal");
});

test("a focused control keeps the keys that it uses", () => {
  const keys = ["ArrowRight", "r", "b", ".", "PageDown"];
  const cases = [
    ["<textarea id=target></textarea>", ["PageDown"]],
    ["<input id=target>", ["PageDown"]],
    ["<input id=target role=combobox aria-expanded=true>", ["PageDown"]],
    ["<input id=target role=combobox aria-expanded=false>", keys],
    ["<input id=target type=checkbox>", keys],
    ["<input id=target type=range>", keys.slice(1)],
    ["<input id=target type=radio>", keys.slice(1)],
    ["<i id=target role=slider></i>", keys.slice(1)],
    ["<p role=radiogroup><i id=target></i></p>", keys.slice(1)],
    ["<p class=plot><i id=target></i></p>", keys.slice(1)],
    ["<input id=target data-box data-typing value=0.5>", ["PageDown"]],
    ["<input id=target data-box value=5>", ["r", "b", "PageDown"]],
    ["<input id=target data-box value=0.5>", keys.slice(1)],
  ];
  for (const [markup, expected] of cases) {
    const shortcuts = keys.filter((key) => pressKey(key, markup));
    assert.deepEqual(shortcuts, expected, markup);
  }
  assert.equal(pressKey(".", "<input id=target data-box value=0.5>", { selection: [0, 3] }), "");
});

test("only a pointer click on a scene's option removes its focus", ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const cases = [
    [".st-key-scene-words", "radio", 1, false],
    [".st-key-scene-words", "radio", 0, true],
    [".st-key-scene-words", "text", 1, true],
    ["body", "radio", 1, true],
  ];
  for (const [parent, type, detail, keepsFocus] of cases) {
    renderPage();
    const input = Object.assign(document.createElement("input"), { type });
    document.querySelector(parent).append(input);
    input.dispatchEvent(new MouseEvent("click", { detail, bubbles: true }));
    input.focus();
    mock.timers.tick(1);
    assert.equal(document.activeElement === input, keepsFocus, `${parent} ${type} ${detail}`);
  }
});

test("the height of the current scene text is published as a CSS variable", () => {
  renderPage();
  renderPage();
  assert.equal(observer.targets.length, 1);
  assert.ok(observer.targets[0] === document.querySelector(".st-key-scene-words"));
  observer.notify([{ contentRect: { width: 800, height: 120 } }]);
  assert.equal(document.documentElement.style.getPropertyValue("--scene-words"), "120px");
});
