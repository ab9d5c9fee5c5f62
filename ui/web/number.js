/** A labelled number box for a panel. A whole number also steps, by button or arrow key. */

import { createBox } from "./box.js";
import { button, html, mounted, set, write } from "./dom.js";

/** @typedef {{label: string, value: number | null, allowed: Pair, whole: boolean}} Data */

/** @param {Component<Data>} first */
function build(first) {
  let component = first;
  let current = first.data.value;
  const { whole } = first.data;

  /** @param {number | null} value */
  function send(value) {
    current = value;
    box.show(value);
    component.setTriggerValue("message", { value });
  }

  /** @param {number} by */
  function step(by) {
    const [least, most] = component.data.allowed;
    send(Math.min(most, Math.max(least, (current ?? least) + by)));
  }

  /** @type {import("./box.js").Rules} */
  const rules = { whole, take: send, clear: whole ? undefined : () => send(null) };
  const box = createBox(rules);
  const label = html("span", { "aria-hidden": "true" });
  const row = html("div", {}, box.input);
  if (whole) {
    row.append(
      button("−", () => step(-1), { "aria-label": "Previous" }),
      button("+", () => step(1), { "aria-label": "Following" }),
    );
    box.input.addEventListener("keydown", ({ key }) => {
      if (key === "ArrowUp" || key === "ArrowDown") step(key === "ArrowUp" ? 1 : -1);
    });
  }
  first.parentElement.append(html("div", { class: "number", "data-whole": whole }, label, row));

  /** @param {Component<Data>} next */
  return (next) => {
    component = next;
    ({ value: current, allowed: rules.allowed } = next.data);
    write(label, next.data.label);
    set(box.input, { "aria-label": next.data.label });
    box.show(current);
  };
}

export default mounted(build);
