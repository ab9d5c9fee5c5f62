/** Stores what ui/shell/stored_tables.py packs, and hands it back after a reload, a restart or Back. */

import { fetchStep, fingerprintOf, keepStep } from "./tables.js";

/**
 * @typedef {{wanted: string, held: boolean}} Request `held`: the server has that data already.
 * @typedef {Parameters<typeof keepStep>[0]} Step Its data is sent only until this tab has answered.
 */

/** @param {Component<Request | Step>} component */
export default function keep(component) {
  const { data } = component;
  if ("wanted" in data) {
    const found = fetchStep(data.wanted, !data.held);
    return component.setTriggerValue("message", { name: data.wanted, ...found });
  }
  const result = keepStep(data);
  if (data.data !== null || result.outcome !== "kept") {
    component.setTriggerValue("message", { fingerprint: fingerprintOf(data.name), ...result });
  }
}
