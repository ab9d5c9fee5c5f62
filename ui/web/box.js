/** A box to type a number in. It refuses with the reason, and asks when there are two readings. */

import { button, html, placeBy, set } from "./dom.js";
import { number } from "./format.js";
import { readings } from "./typed.js";
import { box as words } from "./words.js";

/**
 * @typedef {object} Rules
 * @property {Pair} [allowed]
 * @property {boolean} [whole]
 * @property {(value: number) => void} take
 * @property {() => void} [clear] Lets the box be emptied, or its placeholder be typed.
 */

/** A longer number is shown with an exponent, if that is shorter. */
const LONGEST_PLAIN = 9;

/** There is one bubble at a time, under the box that it speaks of. */
let dismiss = () => {};

/**
 * @param {HTMLInputElement} input
 * @param {(Node | string)[]} content
 */
function say(input, ...content) {
  dismiss();
  const bubble = html("span", { class: "bubble", role: "alert" }, ...content);
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const place = () => placeBy(bubble, input);
  dismiss = () => {
    listening.abort();
    bubble.remove();
  };
  input.after(bubble);
  place();
  for (const type of ["scroll", "resize"]) addEventListener(type, place, options);
  input.addEventListener("input", dismiss, options);
  addEventListener("keydown", ({ key }) => key === "Escape" && dismiss(), options);
  addEventListener(
    "pointerdown",
    ({ target }) => bubble.contains(/** @type {Node} */ (target)) || dismiss(),
    options,
  );
}

/**
 * The numbers that the text can mean in this box, or else why it means none.
 * @param {string} typed
 * @param {Rules} rules
 */
function judge(typed, { allowed: [least, most] = [-Infinity, Infinity], whole }) {
  // A count has no decimals, so a mark in it can only separate thousands.
  const meant = readings(typed).slice(0, whole ? 1 : 2);
  const fitting = meant.filter((v) => v >= least && v <= most && (!whole || Number.isInteger(v)));
  if (fitting.length > 0) return fitting;
  if (typed === "") return words.empty;
  if (meant.length === 0) return words.notANumber({ typed: typed.slice(0, 20) });
  return (whole ? words.notWhole : words.outside)({ least: number(least), most: number(most) });
}

/** @param {Rules} rules */
export function createBox(rules) {
  const input = html("input", { type: "text", autocomplete: "off", "data-box": true });
  let shown = "";

  /** @param {number} value */
  function take(value) {
    dismiss();
    rules.take(value);
  }

  input.addEventListener("input", () => set(input, { "data-typing": input.value !== shown }));
  input.addEventListener("change", () => {
    const typed = input.value.trim();
    const verdict = judge(typed, rules);
    set(input, { "data-typing": null }).value = shown;
    if (rules.clear && ["", input.placeholder].includes(typed.toLowerCase())) return rules.clear();
    if (typeof verdict === "string") return say(input, verdict);
    if (verdict.length === 1) return take(verdict[0]);
    const answers = verdict.map((value) =>
      button(`${value}`, () => {
        take(value);
        input.focus();
      }),
    );
    say(input, words.twoReadings({ typed, one: verdict[0], other: verdict[1] }), ...answers);
  });

  return {
    input,
    /** @param {number | null} value Half-typed text, and a selection, stay until it changes. */
    show(value) {
      // A phone's decimal keypad has no minus.
      set(input, { inputmode: (rules.allowed?.[0] ?? -1) < 0 ? null : "decimal" });
      const [plain, powered] = [`${value ?? ""}`, value?.toExponential().replace("+", "") ?? ""];
      const text = plain.length > LONGEST_PLAIN && powered.length < plain.length ? powered : plain;
      if (text !== shown) set(input, { "data-typing": null }).value = shown = text;
    },
  };
}
