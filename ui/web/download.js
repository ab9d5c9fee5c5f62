/** Save a file that Python has just made, once. */

import { download } from "./draft.js";

const saved = new Set();

/** @param {Component<{id: string, name: string, content: string}>} component */
export default function save(component) {
  const { id, name, content } = component.data;
  if (saved.has(id)) return;
  saved.add(id);
  download(name, content);
  component.setTriggerValue("message", { saved: id });
}
