/** On the Data page: the data that this tab keeps, to open again or to forget. */

import { button, html } from "./dom.js";
import { changes, forget, holdsData, kept } from "./tables.js";
import { shelf as words } from "./words.js";

let redraw = () => {};
changes.addEventListener("change", () => redraw());

/** @param {Component<{inUse: string, own: boolean}>} component */
export default function show(component) {
  const { parentElement, data } = component;
  const element =
    parentElement.querySelector(".shelf") ??
    parentElement.appendChild(html("div", { class: "shelf" }));

  function forgetAll() {
    if (!confirm(words.forget)) return;
    forget();
    component.setTriggerValue("message", { forget: true });
  }

  redraw = () => {
    const others = kept()
      .filter(([fingerprint]) => fingerprint !== data.inUse)
      .map(([, { title, works }]) => {
        const open = () => component.setTriggerValue("message", { open: works.at(-1)?.name });
        return button(title, open, { title: words.open({ title }) });
      });
    element.replaceChildren(
      ...(others.length > 0 ? [html("span", {}, "Open again:"), ...others] : []),
      ...(data.own || holdsData()
        ? [button("Forget my data", forgetAll, { class: "forget" })]
        : []),
    );
  };
  redraw();
}
