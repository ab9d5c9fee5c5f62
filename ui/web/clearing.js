/** The browser's part of "Clear my work". ui/shell/clearing.py describes the exchange. */

import { resetDraft } from "./draft.js";
import { clearSharedStorage, clearTabStorage, isTabOutdated } from "./storage.js";

/** @typedef {Component<{clear: "browser" | "tab" | null}>} FrameComponent */

const SCRIPT_STATE = "data-test-script-state";

/** Unlike a storage event, it also reaches the other tabs when storage is full or blocked. */
const channel = new BroadcastChannel("descent-lab.clear");
/** @type {FrameComponent | null} */
let component = null;
let isRequestedByOtherTab = false;
/** Whether the storage was cleared for the server's pending request. */
let isCleared = false;

function requestClearingIfOutdated() {
  if (component?.data.clear === null && (isRequestedByOtherTab || isTabOutdated())) {
    component.setTriggerValue("message", { clear: "requested" });
  }
}

/** @param {Element} app */
function finishClearing(app) {
  // Streamlit unmounts the old page only when the run ends.
  if (!component?.data.clear || app.getAttribute(SCRIPT_STATE) !== "notRunning") return;
  if (!isCleared) {
    if (component.data.clear === "browser") {
      clearSharedStorage();
      channel.postMessage(null);
    }
    clearTabStorage();
    resetDraft();
  }
  [isCleared, isRequestedByOtherTab] = [true, false];
  component.setTriggerValue("message", { clear: "done" });
}

/**
 * Take the frame's latest data, and carry on with any clearing that is due.
 * @param {FrameComponent} next
 * @param {Element} app
 */
export function updateClearing(next, app) {
  if (!component) {
    const observer = new MutationObserver(() => {
      finishClearing(app);
      if (app.getAttribute(SCRIPT_STATE) === "notRunning") requestClearingIfOutdated();
    });
    observer.observe(app, { attributeFilter: [SCRIPT_STATE] });
    channel.addEventListener("message", () => {
      isRequestedByOtherTab = true;
      requestClearingIfOutdated();
    });
    document.addEventListener("visibilitychange", requestClearingIfOutdated);
  }
  component = next;
  isCleared &&= next.data.clear !== null;
  finishClearing(app);
}
