/** Moving a chart's marks by mouse, touch or arrow keys. */

/**
 * @typedef {object} Handle
 * @property {SVGElement} element
 * @property {Pair} at Its place, in pixels.
 * @property {(to: Pair) => Edit} moved The edit that puts it at these values.
 * @property {Pair} values
 * @property {boolean} [shy] A finger must rest on it first. Points are everywhere that it may swipe.
 */

/** How far from a mark a press still takes it, in font sizes. Fingers need more. */
const REACH = { mouse: 1, touch: 1.8 };
/** A press that moves less than this many pixels is a click, and changes nothing. */
const SLACK = 2;
/** How long a finger rests on a shy mark to take it. */
const REST_MS = 250;
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {import("./chart.js").Chart} chart
 * @param {import("./store.js").Store} store
 * @param {() => Handle[]} handles
 * @returns The handle nearest a pointer, if one is within reach.
 */
export function makeDraggable(chart, store, handles) {
  const { canvas } = chart;

  /** @param {{clientX: number, clientY: number}} pointer */
  function nearest(pointer, reach = REACH.mouse) {
    const [x, y] = chart.locate(pointer);
    let best = { handle: /** @type {Handle | null} */ (null), distance: reach * chart.em };
    for (const handle of handles()) {
      const distance = Math.hypot(handle.at[0] - x, handle.at[1] - y);
      if (distance <= best.distance) best = { handle, distance };
    }
    return best.handle;
  }

  /**
   * Hold a handle some pixels from where it was. An axis it has not moved along keeps its value.
   * @param {Handle} handle
   * @param {number} dx
   * @param {number} dy
   */
  function shift({ at, values, moved }, dx, dy) {
    const [x, y] = chart.valuesAt(at[0] + dx, at[1] + dy);
    store.hold(moved([dx ? x : values[0], dy ? y : values[1]]), true);
  }

  /** @type {{handle: Handle, from: Pair, pointer: number} | null} */
  let grip = null;
  let resting = 0;
  canvas.addEventListener("pointerdown", (event) => {
    const finger = event.pointerType !== "mouse";
    const handle = nearest(event, finger ? REACH.touch : REACH.mouse);
    if (!handle || event.button !== 0 || grip) return;
    const take = () => {
      grip = { handle, from: [event.clientX, event.clientY], pointer: event.pointerId };
      canvas.setPointerCapture(event.pointerId);
      handle.element.focus({ preventScroll: true });
    };
    event.preventDefault();
    clearTimeout(resting);
    if (finger && handle.shy) resting = window.setTimeout(take, REST_MS);
    else take();
  });
  // The browser cancels a pointer once it scrolls with it.
  canvas.addEventListener("pointercancel", () => clearTimeout(resting));
  canvas.addEventListener("pointerup", (event) => {
    clearTimeout(resting);
    if (!grip && event.pointerType !== "mouse") {
      nearest(event, REACH.touch)?.element.focus({ preventScroll: true });
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!grip) {
      canvas.classList.toggle("grabbable", nearest(event) !== null);
    } else if (event.pointerId === grip.pointer) {
      const [dx, dy] = [event.clientX - grip.from[0], event.clientY - grip.from[1]];
      if (store.held || Math.hypot(dx, dy) >= SLACK) shift(grip.handle, dx, dy);
    }
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== grip?.pointer) return;
    grip = null;
    store.release();
  });
  // A finger that holds a mark drags it. Any other scrolls the page.
  for (const type of ["touchstart", "touchmove"]) {
    canvas.addEventListener(type, (event) => grip && event.preventDefault(), { passive: false });
  }
  canvas.addEventListener("contextmenu", (event) => grip && event.preventDefault());

  /** @type {{handle: Handle, dx: number, dy: number} | null} */
  let keyed = null;
  const letGo = () => {
    if (keyed) store.release();
    keyed = null;
  };
  canvas.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      grip = keyed = null;
      store.cancel();
    }
    const handle = handles().find(({ element }) => element === event.target);
    const arrow = ARROWS[event.key];
    if (!handle || !arrow) return;
    event.preventDefault();
    const stride = event.shiftKey ? 20 : 4;
    keyed ??= { handle, dx: 0, dy: 0 };
    keyed.dx += stride * arrow[0];
    keyed.dy += stride * arrow[1];
    shift(keyed.handle, keyed.dx, keyed.dy);
  });
  canvas.addEventListener("keyup", (event) => event.key in ARROWS && letGo());
  chart.body.addEventListener("focusout", letGo);
  return nearest;
}
