/** A panel's slider. Unlike Streamlit's own, it tells Python where it is while it is held. */

import { html, mounted, set, write } from "./dom.js";
import { follow } from "./range.js";
import { Stream } from "./stream.js";

/** @typedef {{label: string, labels: string[], position: number, serial: number | null}} Data */

/** @param {Component<Data>} first */
function build(first) {
  let { data } = first;
  let held = false;
  /** @type {Stream<{held: number} | {released: number}>} */
  const stream = new Stream();
  const label = html("span", { "aria-hidden": "true" });
  const value = html("span", { "aria-hidden": "true", class: "value" });
  const range = html("input", { type: "range", min: 0 });
  const element = html("div", { class: "panel-slider" }, label, html("div", {}, value), range);
  first.parentElement.append(element);

  function draw() {
    const last = data.labels.length - 1;
    set(range, { max: last, "aria-label": data.label });
    if (!held && !stream.busy) range.valueAsNumber = data.position;
    const shown = data.labels[range.valueAsNumber];
    set(range, { "aria-valuetext": shown });
    write(label, data.label);
    write(value, shown);
    element.style.setProperty("--share", `${range.valueAsNumber / last}`);
    element.style.setProperty("--letters", `${shown.length}`);
  }

  follow(
    range,
    (position) => {
      held = true;
      stream.ask({ held: position });
      draw();
    },
    () => {
      if (held) stream.ask({ released: range.valueAsNumber }, true);
      held = false;
    },
    () => {
      if (held) stream.ask({ held: data.position }, true);
      held = false;
      range.valueAsNumber = data.position;
      draw();
    },
  );

  /** @param {Component<Data>} next */
  return (next) => {
    ({ data } = next);
    stream.receive(next);
    draw();
  };
}

export default mounted(build);
