/** The scatter's points as a table that can be edited. */

import { createBox } from "../box.js";
import { button, html, set, write } from "../dom.js";
import { scatter as words } from "../words.js";

const AXES = /** @type {const} */ (["x", "y"]);

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createTable(store) {
  const heads = AXES.map(() => html("th", { scope: "col" }));
  const body = html("tbody");
  const head = html("tr", {}, html("th", { scope: "col" }, "Row"), ...heads, html("td"));
  const table = html("table", {}, html("thead", {}, head), body);
  const element = html("section", { class: "table", "aria-label": "The points" }, table);
  /** @type {Map<number, ReturnType<typeof createRow>>} */
  const rows = new Map();

  /** @param {number} id */
  function createRow(id) {
    const name = html("th", { scope: "row" });
    const cells = AXES.map((axis) => {
      const take = (/** @type {number} */ typed) => {
        const point = store.state.points.find((other) => other.id === id);
        if (!point) return;
        store.commit({ row: id, point: axis === "x" ? [typed, point.y] : [point.x, typed] });
      };
      const cell = createBox({ take });
      cell.input.addEventListener("focus", () => {
        store.selected = id;
        store.redraw();
      });
      return cell;
    });
    const remove = button("Remove", () => store.commit({ row: id, point: null }));
    const tds = [...cells.map(({ input }) => input), remove].map((content) =>
      html("td", {}, content),
    );
    return { element: html("tr", {}, name, ...tds), name, cells, remove, drawn: "" };
  }

  return {
    element,
    draw({ state: { points }, payload: { about } }) {
      element.hidden = !store.tableOpen;
      if (element.hidden) return;
      const ids = new Set(points.map(({ id }) => id));
      for (const [id, row] of rows) {
        if (!ids.has(id) && rows.delete(id)) row.element.remove();
      }
      for (const [at, axis] of AXES.entries()) write(heads[at], about[axis].label);
      points.forEach((point, index) => {
        const row = rows.get(point.id) ?? createRow(point.id);
        if (!rows.has(point.id)) body.insertBefore(row.element, body.children[index] ?? null);
        rows.set(point.id, row);
        const chosen = point.id === store.selected;
        if (chosen && row.element.className === "") {
          const { offsetTop } = row.element;
          const hidden = Math.abs(offsetTop - element.scrollTop - element.clientHeight / 2);
          if (hidden > element.clientHeight / 2)
            element.scrollTop = offsetTop - element.clientHeight / 2;
        }
        set(row.element, { class: chosen ? "chosen" : null });
        const drawn = `${about.fingerprint} ${point.row} ${point.x} ${point.y} ${point.when}`;
        if (drawn === row.drawn) return;
        row.drawn = drawn;
        write(row.name, `${point.row + 1}${point.when ? ` (${point.when})` : ""}`);
        set(row.remove, { "aria-label": words.removeRow({ row: point.row + 1 }) });
        AXES.forEach((axis, at) => {
          set(row.cells[at].input, {
            "aria-label": words.cell({ column: about[axis].name, row: point.row + 1 }),
          });
          row.cells[at].show(point[axis]);
        });
      });
    },
  };
}
