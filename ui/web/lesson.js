/** The lesson's keys, and telling the style sheet how much height the scene's words take. */

/** Each key presses one of the page's own buttons. A clicker's blank-screen key sends . or B. */
const BUTTONS = new Map([
  ...["ArrowRight", "PageDown"].map((key) => /** @type {const} */ ([key, "next"])),
  ...["ArrowLeft", "PageUp"].map((key) => /** @type {const} */ ([key, "back"])),
  ...["r", "b", "."].map((key) => /** @type {const} */ ([key, "reveal"])),
]);
const NEXT_RATE = '[class*="-reveal-rate"] [data-testid="stBaseButton-primary"]';
/** A closed menu keeps the focus, and has no use for keys until it is opened. */
const IDLE_MENU = "[role=combobox]:not([aria-expanded=true])";
const TYPING = "textarea, input:not([type=range], [type=radio], [type=checkbox])";
const USES_ARROWS = `${TYPING}, input:not([type=checkbox]), [role=slider], [role=radiogroup], .plot`;

/**
 * Whether the focused control has a use for a key. A clicker's always work.
 * @param {Element} target
 * @param {string} key
 */
function taken(target, key) {
  if (key.startsWith("Page") || target.closest(IDLE_MENU)) return false;
  if (target instanceof HTMLInputElement && target.matches("[data-box]:not([data-typing])")) {
    const hasItsPoint = target.value.includes(".") && target.selectionStart === target.selectionEnd;
    if (/^[rb]$/.test(key) || (key === "." && hasItsPoint)) return false;
  }
  return target.closest(key.startsWith("Arrow") ? USES_ARROWS : TYPING) !== null;
}

/** @param {KeyboardEvent} event */
function press(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const name = BUTTONS.get(key);
  if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
  // The chain's rates come one to a press, and then the scene's answer.
  const button =
    (name === "reveal" && document.querySelector(NEXT_RATE)) ||
    document.querySelector(`.st-key-scene-${name} button`);
  if (!(button instanceof HTMLElement) || document.querySelector(".stDialog")) return;
  if (taken(/** @type {Element} */ (event.target), key)) return;
  event.preventDefault();
  event.stopPropagation();
  button.click();
}

/**
 * A vote that was clicked would keep the focus, and the arrow meant for Next would change it.
 * @param {MouseEvent} event
 */
function letGoOfVote({ detail, target }) {
  if (detail === 0 || !(target instanceof Element && target.closest(".st-key-scene-words"))) return;
  setTimeout(() => {
    const focused = document.activeElement;
    if (focused instanceof HTMLInputElement && focused.type === "radio") focused.blur();
  });
}

const observer = new ResizeObserver(([{ contentRect }]) => {
  document.documentElement.style.setProperty("--scene-words", `${contentRect.height}px`);
});

export default function listen() {
  addEventListener("keydown", press, { capture: true }); // Adding it again does nothing.
  addEventListener("click", letGoOfVote, { capture: true });
  const words = document.querySelector(".st-key-scene-words");
  observer.disconnect();
  if (words) observer.observe(words);
}
