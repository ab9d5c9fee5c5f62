/** The scatter's points: drawing them, choosing one, adding and removing. */

import { set, svg, write } from "../dom.js";
import { quantity } from "../format.js";
import { scatter as words } from "../words.js";
import { makeDraggable } from "./drag.js";

const touch = matchMedia("(pointer: coarse)");

/**
 * The ids of the points that a step reads, if it does not read them all.
 * @param {Forces | null | undefined} forces
 * @param {number | null} index
 */
function batchAt(forces, index) {
  if (!forces?.lit || index === null) return null;
  const [bits, first] = [atob(forces.lit), index * forces.ids.length];
  /** @param {number} bit */
  const isSet = (bit) => bits.charCodeAt(bit >> 3) & (128 >> (bit & 7));
  return new Set(forces.ids.filter((_, at) => isSet(first + at)));
}

/**
 * @param {import("./chart.js").Chart} chart
 * @param {import("./store.js").Store} store
 */
function createDots(chart, store) {
  const layer = chart.add("g", "dots");
  const tip = chart.add("text", "note");
  /** @type {Map<number, {element: SVGCircleElement, point: Point, drawn: string}>} */
  const dots = new Map();
  /** @type {Element | null} */
  let hovered = null;
  let focusWanted = false;

  /** @param {number | null} id */
  function select(id, focus = false) {
    store.selected = id;
    focusWanted = focus;
    store.redraw();
  }

  /** @param {Pair} point */
  function add(point, focus = true) {
    const row = store.state.nextId;
    store.commit({ row, point });
    select(row, focus);
  }

  /** @param {number} stride */
  function neighbour(stride) {
    const { points } = store.state;
    const at = points.findIndex(({ id }) => id === store.selected);
    return points.at((at + stride) % points.length)?.id ?? null;
  }

  /** @param {number | null} row */
  function remove(row, focusNext = false) {
    if (row === null) return;
    const next = neighbour(1);
    store.commit({ row, point: null });
    select(focusNext && next !== row ? next : null, focusNext);
  }

  /** @param {EventTarget | null} element */
  const idOf = (element) =>
    [...dots.values()].find((dot) => dot.element === element)?.point.id ?? null;

  chart.body.addEventListener("focusin", ({ target }) => select(idOf(target)));
  chart.body.addEventListener("focusout", () => store.redraw());
  layer.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    if ((key === "delete" || key === "backspace") && !store.shows("fixed"))
      remove(store.selected, true);
    if (key === "n" || key === "p") select(neighbour(key === "n" ? 1 : -1), true);
  });

  return {
    add: () => add(chart.valuesAt(chart.width / 2, chart.height / 3)),
    remove: () => remove(store.selected),

    /** @param {Element | null} element */
    hover(element) {
      if (element !== hovered) store.redraw();
      hovered = element;
    },

    /**
     * A double click removes the point under it, or adds one where there is none.
     * @param {Element | null} element
     * @param {Pair} pixel
     */
    toggle(element, [x, y]) {
      if (element) remove(idOf(element));
      else if (x >= 0 && y >= 0 && x <= chart.width && y <= chart.height) {
        add(chart.valuesAt(x, y), false);
      }
    },

    /** @returns {import("./drag.js").Handle[]} */
    handles: () =>
      [...dots.values()].map(({ element, point: { id, x, y } }) => ({
        element,
        at: [chart.x(x), chart.y(y)],
        values: [x, y],
        shy: id !== store.selected,
        moved: (point) => ({ row: id, point }),
      })),

    /** @param {Frame} frame */
    draw({ state: { points }, payload: { about }, picture, leaving, views }) {
      const held = new Set(views.film?.held);
      const batch = batchAt(picture?.forces, leaving);
      set(layer, { "data-batched": batch !== null });
      const ids = new Set(points.map(({ id }) => id));
      for (const [id, { element }] of dots) {
        if (!ids.has(id) && dots.delete(id)) element.remove();
      }
      if (store.selected !== null && !ids.has(store.selected)) select(null);
      const tabStop = store.selected ?? points[0]?.id;
      const r = chart.em * chart.dotScale * (about.crowded ? 0.24 : points.length > 8 ? 0.36 : 0.5);
      /** @param {Point} point */
      const values = ({ x, y, when }) =>
        `${when || quantity(x, about.x.unit, 6)}, ${quantity(y, about.y.unit, 6)}`;

      for (const point of points) {
        const dot = dots.get(point.id) ?? {
          element: layer.appendChild(svg("circle", { role: "button" })),
          point,
          drawn: "",
        };
        dots.set(point.id, dot);
        const [cx, cy] = [chart.x(point.x), chart.y(point.y)];
        const chosen = point.id === store.selected;
        const lit = batch?.has(point.id) ?? false;
        const apart = held.has(point.id);
        const drawn = `${cx} ${cy} ${r} ${lit} ${apart} ${point.row} ${point.when} ${chosen} ${point.id === tabStop}`;
        dot.point = point;
        if (drawn === dot.drawn) continue;
        dot.drawn = drawn;
        set(dot.element, {
          ...{ cx, cy, r, "data-point": point.row, class: chosen ? "dot chosen" : "dot" },
          "data-lit": lit,
          "data-held": apart,
          tabindex: point.id === tabStop ? 0 : -1,
          "aria-label": (apart ? words.heldPoint : words.point)({
            noun: about.noun,
            row: point.row + 1,
            values: values(point),
          }),
        });
      }

      if (focusWanted && store.selected !== null) dots.get(store.selected)?.element.focus();
      focusWanted = false;
      const named = dots.get(
        (store.dragging ? null : idOf(hovered)) ?? idOf(document.activeElement) ?? -1,
      );
      write(tip, named ? values(named.point) : "");
      if (named) chart.pin(tip, [chart.x(named.point.x), chart.y(named.point.y)]);
    },
  };
}

/**
 * The points, to be dragged, added and removed.
 * @param {import("./chart.js").Chart} chart
 * @param {import("./store.js").Store} store
 * @param {{handles(): import("./drag.js").Handle[]}[]} others The chart's other marks that move.
 */
export function createEditableDots(chart, store, others = []) {
  const dots = createDots(chart, store);
  // In a room, everyone's answer is scored on the same points.
  const fixed = store.shows("fixed");
  const nearest = makeDraggable(chart, store, () =>
    (fixed ? others : [dots, ...others]).flatMap((marks) => marks.handles()),
  );
  const under = (/** @type {MouseEvent} */ event) => nearest(event)?.element ?? null;
  chart.canvas.addEventListener("pointermove", (e) => store.dragging || dots.hover(under(e)));
  chart.canvas.addEventListener("pointerleave", () => dots.hover(null));
  chart.canvas.addEventListener("dblclick", (e) => fixed || dots.toggle(under(e), chart.locate(e)));
  const middle = () => chart.valuesAt(chart.width / 2, chart.height / 2);
  return { draw: dots.draw, pointwork: { add: dots.add, remove: dots.remove, middle } };
}

/**
 * How to edit them, for the device in use.
 * @param {import("./chart.js").Chart} chart
 * @param {import("./store.js").Store} store
 */
export function hintFor(chart, store) {
  const focused = chart.canvas.querySelector(".dot:focus-visible");
  if ((!store.shows("history") && !focused) || store.shows("fixed")) return "";
  if (focused && !touch.matches) return words.keysHint;
  return (touch.matches ? words.touchHint : words.hint)({ noun: store.payload.about.noun });
}
