/** frame.js and clearing.js, on a minimal copy of Streamlit's markup. */
import "../../../helpers/dom.js";
import assert from "node:assert/strict";
import { beforeEach, describe, test } from "node:test";
import { saved as draft } from "../../../../ui/web/draft.js";
import { isTabOutdated, read, readText, update, writeText } from "../../../../ui/web/storage.js";
import { createComponent, getKey, resetStorage } from "../../../helpers/fake_storage.js";

const channels = [];
globalThis.BroadcastChannel = class extends EventTarget {
  postCount = 0;
  constructor() {
    super();
    channels.push(this);
  }
  postMessage() {
    this.postCount += 1;
  }
};
const resizeCallbacks = new Map();
globalThis.ResizeObserver = class {
  constructor(callback) {
    this.observe = (element) => resizeCallbacks.set(element, callback);
  }
};
Object.defineProperty(navigator, "clipboard", { value: undefined, configurable: true });
resetStorage();

const { default: startFrame } = await import("../../../../ui/web/frame.js");
const frame = createComponent(startFrame);
frame.render({ clear: null }); // Without Streamlit's markup, it must wait for a later render.
document.body.innerHTML = `
  <style>:root { font-size: 20px } .light { color-scheme: light } .dark { color-scheme: dark }</style>
  <div class="stApp light"><header class="stAppHeader"><nav></nav></header><main></main></div>`;
frame.render({ clear: null });
const [root, app, header, main] = ["html", ".stApp", "header", "main"].map((selector) =>
  document.querySelector(selector),
);

const flushObservers = () => new Promise(queueMicrotask);

async function setAppAttribute(name, value) {
  app.setAttribute(name, value);
  await flushObservers();
}

beforeEach(() => {
  frame.render({ clear: null });
  frame.takeMessages();
});

test("the theme is copied to the root element", async () => {
  assert.equal(root.dataset.theme, "light");
  await setAppAttribute("class", "stApp dark");
  assert.equal(root.dataset.theme, "dark");
});

test("a host's buttons crowd the header if they leave less than 21 rem", async () => {
  function measure(element, windowWidth) {
    globalThis.innerWidth = windowWidth;
    resizeCallbacks.get(element)();
    return [root.style.getPropertyValue("--host-buttons"), root.hasAttribute("data-crowded")];
  }
  assert.deepEqual(measure(header, 300), ["0px", false]);
  header.firstChild.innerHTML = '<div data-testid="stToolbarActions"></div>';
  const buttons = Object.defineProperty(header.querySelector("div"), "clientWidth", { value: 100 });
  await flushObservers();
  assert.deepEqual(measure(buttons, 520), ["100px", false]);
  assert.deepEqual(measure(buttons, 519), ["100px", true]);
});

test("without a clipboard API, text is copied from a selection inside any open dialog", async () => {
  for (const [markup, parentName] of [
    ["<button></button>", "body"],
    ['<section role="dialog"><button></button></section>', "section"],
  ]) {
    main.innerHTML = markup;
    main.querySelector("button").focus();
    const copies = [];
    document.execCommand = (command) => {
      const { value, selectionStart, selectionEnd, parentElement } = document.activeElement;
      return copies.push([
        command,
        value.slice(selectionStart, selectionEnd),
        parentElement.localName,
      ]);
    };
    await navigator.clipboard.writeText("a link");
    assert.deepEqual(copies, [["copy", "a link", parentName]]);
    assert.equal(document.activeElement.localName, "button");
    assert.equal(document.querySelectorAll("textarea").length, 0);
  }
  document.execCommand = () => false;
  await assert.rejects(navigator.clipboard.writeText("a link"));
});

test("a reconnection requests one rerun, after any drag has ended", async () => {
  const setConnection = (state) => setAppAttribute("data-test-connection-state", state);
  await setConnection("CONNECTING");
  assert.deepEqual(frame.takeMessages(), []);
  await setConnection("CONNECTED");
  assert.deepEqual(frame.takeMessages(), [{}]);
  for (const type of ["pointerup", "pointercancel"]) {
    main.dispatchEvent(new Event("pointerdown"));
    await setConnection("CONNECTING");
    await setConnection("CONNECTED");
    assert.deepEqual(frame.takeMessages(), []);
    main.dispatchEvent(new Event(type));
    main.dispatchEvent(new Event(type));
    assert.deepEqual(frame.takeMessages(), [{}]);
  }
});

test("choosing a page closes the navigation drawer", () => {
  main.innerHTML = `<p data-testid="stSidebarNavLink"><b></b></p>
    <div data-testid="stSidebarCollapseButton"><button></button></div>`;
  let closeCount = 0;
  main.querySelector("button").addEventListener("click", () => closeCount++);
  main.click();
  assert.equal(closeCount, 0);
  main.querySelector("b").click();
  assert.equal(closeCount, 1);
});

test("arrow keys move the focus among quiz options without selecting one", () => {
  const radio = '<input type="radio">';
  main.innerHTML = `<div class="st-key-quiz-options">${radio.repeat(3)}</div>${radio}`;
  const radios = [...main.querySelectorAll("input")];
  for (const [startIndex, key, endIndex] of [
    [0, "ArrowDown", 1],
    [2, "ArrowRight", 0],
    [0, "ArrowUp", 2],
    [2, "ArrowLeft", 1],
    [1, " ", 1],
    [3, "ArrowDown", 3],
  ]) {
    const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
    let isDelivered = false;
    radios[startIndex].onkeydown = () => {
      isDelivered = true;
    };
    radios[startIndex].focus();
    radios[startIndex].dispatchEvent(event);
    const isHandled = startIndex !== endIndex;
    assert.equal(radios.indexOf(document.activeElement), endIndex, key);
    assert.deepEqual([event.defaultPrevented, isDelivered], [isHandled, !isHandled], key);
  }
});

describe("clearing", () => {
  const [channel] = channels;
  const setScriptState = (state) => setAppAttribute("data-test-script-state", state);
  const getWork = () => [read("answers").place ?? null, readText("data"), draft.draft];

  function storeWork() {
    update("answers", { place: "shared" });
    writeText("data", "tab");
    draft.draft = "code";
    channel.postCount = 0;
  }

  test("the requesting tab clears everything once, after the old page has unmounted", async () => {
    for (let requestCount = 0; requestCount < 2; requestCount++) {
      storeWork();
      await setScriptState("running");
      frame.render({ clear: "browser" });
      assert.deepEqual([getWork(), frame.takeMessages()], [["shared", "tab", "code"], []]);
      await setScriptState("notRunning");
      assert.deepEqual([getWork(), isTabOutdated()], [[null, null, ""], false]);
      frame.render({ clear: "browser" });
      assert.deepEqual(frame.takeMessages(), [{ clear: "done" }, { clear: "done" }]);
      assert.equal(channel.postCount, 1);
      frame.render({ clear: null });
    }
  });

  test("a notified tab asks its session to clear, and leaves shared storage alone", async () => {
    storeWork();
    await setScriptState("running");
    channel.dispatchEvent(new Event("message"));
    assert.deepEqual(frame.takeMessages(), [{ clear: "requested" }]);
    frame.render({ clear: "tab" });
    channel.dispatchEvent(new Event("message"));
    await setScriptState("notRunning");
    assert.deepEqual([getWork(), channel.postCount], [["shared", null, ""], 0]);
    frame.render({ clear: null });
    document.dispatchEvent(new Event("visibilitychange"));
    assert.deepEqual(frame.takeMessages(), [{ clear: "done" }]);
  });

  test("a tab that missed the notification asks when it is shown or a run ends", async () => {
    localStorage[getKey("cleared")] = "another tab";
    await setScriptState("running");
    assert.deepEqual(frame.takeMessages(), []);
    document.dispatchEvent(new Event("visibilitychange"));
    await setScriptState("notRunning");
    assert.deepEqual(frame.takeMessages(), [{ clear: "requested" }, { clear: "requested" }]);
    frame.render({ clear: "tab" });
    assert.equal(isTabOutdated(), false);
  });
});

test("a browser's own clipboard API is not replaced", async () => {
  const clipboard = {};
  Object.defineProperty(navigator, "clipboard", { value: clipboard });
  const reloaded = await import("../../../../ui/web/frame.js?reloaded");
  createComponent(reloaded.default).render({ clear: null });
  assert.equal(navigator.clipboard, clipboard);
});
