/** Shows how far an order has got, and sends its report until the server moves on. */

import { button, html, mounted, set, write } from "../dom.js";
import { python as words } from "../words.js";
import { run } from "./runner.js";

/** @typedef {{order: Order | null, quiet: string[]}} Data */

/** A report can be lost to a reconnection, or to a rerun that replaces it. */
const RETRY_MS = 3000;

/** @param {Component<Data>} first */
function build(first) {
  let component = first;
  /** @type {string | undefined} */
  let ticket;
  const [text, bar] = [html("span", { role: "status" }), html("progress", { max: 1 })];
  const again = button(words.again, begin, { hidden: true });
  const element = html("div", { class: "workbench python", hidden: true }, text, bar, again);
  first.parentElement.append(element);

  /** @param {{stage: keyof typeof words.stages, share?: number}} progress */
  function show({ stage, share }) {
    write(text, words.stages[stage]);
    set(bar, { value: share ?? null, hidden: stage === "failed", "aria-label": text.textContent });
    set(again, { hidden: stage !== "failed" });
    set(element, { hidden: component.data.quiet.includes(stage), "data-stage": stage });
  }

  async function begin() {
    const { order } = component.data;
    if (!order) return;
    const wanted = () => element.isConnected && ticket === order.ticket;
    /** @param {object} report */
    const send = (report) => {
      if (!wanted()) return;
      component.setTriggerValue("message", report);
      setTimeout(send, RETRY_MS, report);
    };
    show({ stage: "run" });
    try {
      const report = await run(order, (progress) => ticket && show(progress), wanted);
      if (report) send(report);
    } catch {
      if (wanted()) show({ stage: "failed" });
    }
  }

  /** @param {Component<Data>} next */
  return (next) => {
    component = next;
    if (ticket === next.data.order?.ticket) return;
    ticket = next.data.order?.ticket;
    set(element, { hidden: true, "data-stage": null });
    begin();
  };
}

export default mounted(build);
