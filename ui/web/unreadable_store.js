/** The buttons beside the error for a store that the server could not load. */

import { button, html, mounted } from "./dom.js";
import { download } from "./draft.js";
import { readStoreText, removeStore } from "./storage.js";
import { unreadableStore as words } from "./words.js";

/** @param {Component<{store: string}>} first */
function build(first) {
  let component = first;
  const { store } = first.data;
  const downloadCopy = () => download(`descent-lab-${store}.json`, readStoreText(store) ?? "");

  function deleteCopy() {
    if (!confirm(words.confirmDelete) || !removeStore(store)) return;
    component.setTriggerValue("message", {});
  }

  const buttons = [button("Download a copy", downloadCopy), button("Delete it…", deleteCopy)];
  first.parentElement.append(html("div", { class: "workbench" }, ...buttons));

  /** @param {Component<{store: string}>} next */
  return (next) => {
    component = next;
  };
}

export default mounted(build);
