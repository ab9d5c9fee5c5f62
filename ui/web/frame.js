/** What every page needs of the browser: the theme, a host's buttons, copying, reconnecting. */

import { updateClearing } from "./clearing.js";
import { html, set } from "./dom.js";

const root = document.documentElement;
/** Our tools, Streamlit's menu and the button that opens the pages, in rem. */
const HEADER_NEEDS = 21;

/** Streamlit names its theme only in `color-scheme`, which older browsers cannot style by. */
function followTheme(/** @type {Element} */ app) {
  const note = () => set(root, { "data-theme": getComputedStyle(app).colorScheme });
  new MutationObserver(note).observe(app, { attributeFilter: ["class"] });
  note();
}

/** A host such as Community Cloud adds buttons to Streamlit's header, where our tools sit too. */
function followHostButtons(/** @type {Element} */ header) {
  const measure = () => {
    const width = header.querySelector("[data-testid=stToolbarActions]")?.clientWidth ?? 0;
    const rem = Number.parseFloat(getComputedStyle(root).fontSize);
    root.style.setProperty("--host-buttons", `${width}px`);
    root.toggleAttribute("data-crowded", width > 0 && innerWidth - width < HEADER_NEEDS * rem);
  };
  const sizes = new ResizeObserver(measure);
  let watched = /** @type {Element | null} */ (null);
  const find = () => {
    const buttons = header.querySelector("[data-testid=stToolbarActions]");
    if (buttons && buttons !== watched) sizes.observe(buttons);
    watched = buttons;
  };
  new MutationObserver(find).observe(header, { childList: true, subtree: true });
  sizes.observe(header);
  find();
}

/** @param {string} words */
function copyBySelecting(words) {
  const before = document.activeElement;
  const box = html("textarea", { readonly: true, style: "position:fixed;opacity:0" }, words);
  // A dialog takes back any focus that leaves it.
  (document.querySelector("[role=dialog]") ?? document.body).append(box);
  box.focus({ preventScroll: true });
  box.setSelectionRange(0, words.length);
  const copied = document.execCommand("copy");
  box.remove();
  if (before instanceof HTMLElement) before.focus({ preventScroll: true });
  if (!copied) throw new Error("The browser refused to copy.");
}

/** Streamlit's copy buttons use the clipboard object, which a page on plain http does not get. */
function allowCopying() {
  if (navigator.clipboard) return;
  const writeText = async (/** @type {string} */ words) => copyBySelecting(words);
  Object.defineProperty(navigator, "clipboard", { value: { writeText } });
}

/**
 * Streamlit asks nothing of a server that comes back, which may have forgotten the visit. If its
 * first request were a page switch, it would never see this page's address.
 * @param {Element} app
 * @param {() => void} rerun
 */
function rerunOnReconnecting(app, rerun) {
  const STATE = "data-test-connection-state";
  let [owed, pressed] = [false, false];
  const settle = () => {
    // Redrawing the page would end a drag.
    if (!owed || pressed || app.getAttribute(STATE) !== "CONNECTED") return;
    owed = false;
    rerun();
  };
  new MutationObserver(() => {
    owed = true;
    settle();
  }).observe(app, { attributeFilter: [STATE] });
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    const note = () => {
      pressed = type === "pointerdown";
      settle();
    };
    addEventListener(type, note, { capture: true });
  }
}

/** On a phone, Streamlit leaves its drawer of pages open over the page that was chosen. */
function closeDrawerOnChoosing() {
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-testid=stSidebarNavLink]"))) return;
    const close = document.querySelector("[data-testid=stSidebarCollapseButton] button");
    if (close instanceof HTMLElement) close.click();
  });
}

/** A quiz choice is final, so arrow keys only move the focus among its options. Space selects. */
function preventArrowSelectionInQuiz() {
  /** @type {Record<string, number>} */
  const offsets = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
  /** @param {KeyboardEvent} event */
  const moveFocus = (event) => {
    const { target, key } = event;
    if (!(target instanceof HTMLInputElement && key in offsets)) return;
    const radios = [...(target.closest(".st-key-quiz-options")?.querySelectorAll("input") ?? [])];
    if (!radios.length) return;
    event.preventDefault();
    event.stopPropagation();
    radios.at((radios.indexOf(target) + offsets[key]) % radios.length)?.focus();
  };
  addEventListener("keydown", moveFocus, { capture: true });
}

let started = false;
/** @type {Component<{}>} */
let latest;

/** @param {import("./clearing.js").FrameComponent} component */
export default function start(component) {
  latest = component;
  const [app, header] = [".stApp", ".stAppHeader"].map((name) => document.querySelector(name));
  if (app) updateClearing(component, app);
  if (started || !app) return;
  started = true;
  followTheme(app);
  if (header) followHostButtons(header);
  allowCopying();
  closeDrawerOnChoosing();
  preventArrowSelectionInQuiz();
  rerunOnReconnecting(app, () => latest.setTriggerValue("message", {}));
}
