/** A step of a method that has several rules, written out as a table. */

import { html, set, write } from "../dom.js";
import { number } from "../format.js";
import { playback as words } from "../words.js";

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createWorking(store) {
  const caption = html("th", { scope: "col" });
  const head = html(
    "tr",
    {},
    caption,
    ...["w", "b"].map((name) => html("th", { scope: "col" }, name)),
  );
  const body = html("tbody");
  const element = html(
    "section",
    { class: "working" },
    html("table", {}, html("thead", {}, head), body),
  );
  return {
    element,
    draw({ picture, settled, payload, at, step }) {
      const rows = payload.report?.working ?? [];
      element.hidden = rows.length < 2 || !store.writesSums;
      if (element.hidden || !picture) return;
      const said = { step: number(step), before: number(step - 1) };
      write(caption, step ? words.stepAlone(said) : words.firstAlone);
      while (body.rows.length > rows.length) body.deleteRow(-1);
      while (body.rows.length < rows.length) {
        body.append(html("tr", {}, html("th", { scope: "row" }), html("td"), html("td")));
      }
      rows.forEach(({ rule, sums }, row) => {
        const [name, ...cells] = body.rows[row].cells;
        const last = row === rows.length - 1;
        write(name, rule);
        /** @type {const} */ (["w", "b"]).forEach((parameter, which) => {
          // A sum that can be checked needs Python's digits.
          const moved = last ? movedBy(picture, parameter, at) : "";
          set(cells[which], {
            "data-name": sums.length > 1 && parameter,
            "data-sum": last && parameter,
          });
          write(cells[which], settled ? (sums[which] ?? "") : moved);
        });
      });
    },
  };
}

/**
 * A parameter before and after the step that led to this index; at the start, the first to come.
 * @param {Picture} picture
 * @param {"w" | "b"} name
 * @param {number} at
 */
export function movedBy({ track, first }, name, at) {
  const [old, next] = at
    ? track[name].slice(at - 1, at + 1)
    : [track[name][0], first[+(name === "b")]];
  return `${number(old, 5)} → ${number(next, 5)}`;
}
