/** Add what happy-dom lacks: a manual clock, element sizes, media queries and pointer capture. */
import "./dom.js";
import assert from "node:assert/strict";
import { afterEach, mock } from "node:test";

/** The font size of every element, in pixels. */
export const EM = 16;
export const media = { reducedMotion: false, coarsePointer: false };

const frameCallbacks = new Map();
const resizeObservers = new Set();
const listenerErrors = [];
let [now, lastFrameId] = [0, 0];

mock.timers.enable({ apis: ["setTimeout"] });
// The mock misorders a timer whose delay is omitted.
const setMockTimeout = setTimeout;
globalThis.setTimeout = (callback, delay = 0) => setMockTimeout(callback, delay);
performance.now = () => now;
document.body.style.fontSize = `${EM}px`;
addEventListener("error", ({ error }) => listenerErrors.push(error));

Object.assign(globalThis, {
  requestAnimationFrame(callback) {
    frameCallbacks.set(++lastFrameId, callback);
    return lastFrameId;
  },
  cancelAnimationFrame: (id) => frameCallbacks.delete(id),
  matchMedia: (query) => ({
    get matches() {
      return {
        "(prefers-reduced-motion: reduce)": media.reducedMotion,
        "(pointer: coarse)": media.coarsePointer,
      }[query];
    },
  }),
  ResizeObserver: class {
    constructor(callback) {
      this.callback = callback;
    }
    observe(element) {
      resizeObservers.add({ element, callback: this.callback, size: "0,0" });
    }
  },
});

/** Maps a pointer id to the element that has captured it. */
export const pointerCaptures = new Map();
Object.assign(Element.prototype, {
  setPointerCapture(id) {
    pointerCaptures.set(id, this);
  },
  hasPointerCapture(id) {
    return pointerCaptures.get(id) === this;
  },
});

Object.defineProperty(HTMLTableSectionElement.prototype, "rows", {
  get() {
    return this.children;
  },
});

afterEach(() => {
  resizeObservers.clear();
  pointerCaptures.clear();
  document.body.replaceChildren();
  runFrame(60_000); // End any animation, so that the next test starts with no frame pending.
  Object.assign(media, { reducedMotion: false, coarsePointer: false });
  assert.deepEqual(listenerErrors.splice(0), []);
});

/** Advance `performance.now()` by `milliseconds`, then run the pending frame callbacks. */
export function runFrame(milliseconds = 0) {
  now += milliseconds;
  for (const [id, callback] of [...frameCallbacks]) if (frameCallbacks.delete(id)) callback(now);
}

export const advanceTimers = (milliseconds) => mock.timers.tick(milliseconds);

/** Give each observed element this size, or zero if it is hidden. */
export function resizeElements(width, height) {
  for (const observer of [...resizeObservers]) {
    const isVisible = observer.element.isConnected && !observer.element.closest("[hidden]");
    const size = isVisible ? [width, height] : [0, 0];
    if (observer.size === `${size}`) continue;
    observer.size = `${size}`;
    observer.callback([{ contentRect: { width: size[0], height: size[1] } }]);
  }
}

export function setBounds(element, x, y, width, height) {
  element.getBoundingClientRect = () => new DOMRect(x, y, width, height);
  return element;
}

/** Override read-only properties, such as `offsetWidth`. */
export function setProperties(target, properties) {
  for (const [name, value] of Object.entries(properties)) {
    Object.defineProperty(target, name, { value, configurable: true, writable: true });
  }
  return target;
}

/** Dispatch a bubbling event, and return it. Pointer events default to mouse pointer 1. */
export function fireEvent(target, type, options = {}) {
  const init = { bubbles: true, cancelable: true, ...options };
  const event = type.startsWith("key")
    ? new KeyboardEvent(type, init)
    : /pointer|click/.test(type)
      ? new PointerEvent(type, { pointerType: "mouse", pointerId: 1, ...init })
      : new Event(type, init);
  target.dispatchEvent(event);
  return event;
}

/** Set an input's value, as typing followed by Enter does. */
export function fillInput(input, value) {
  input.value = value;
  fireEvent(input, "input");
  fireEvent(input, "change");
}

/** Move a range input without releasing it. */
export function moveRange(range, position) {
  range.valueAsNumber = position;
  fireEvent(range, "input");
}
