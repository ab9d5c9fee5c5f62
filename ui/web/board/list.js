/** A list to choose from, with its name beside it. */

import { html } from "../dom.js";

/**
 * @param {string} label
 * @param {Record<string, string>} options Titles, by value.
 * @param {(value: string) => void} take
 * @param {Node | string} title
 */
export function createList(label, options, take, title = label) {
  const entries = Object.entries(options).map(([value, text]) => html("option", { value }, text));
  const list = html("select", { "aria-label": label }, ...entries);
  list.addEventListener("change", () => take(list.value));
  return {
    list,
    element: html("div", { class: "field" }, html("span", {}, title), list),
    /** @param {string} value */
    show(value) {
      if (list.value !== value) list.value = value;
    },
  };
}
