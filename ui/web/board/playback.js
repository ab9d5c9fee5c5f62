/** Play, step and scrub through a run, with the current update written out. */

import { button, html, set, write } from "../dom.js";
import { number } from "../format.js";
import { playback as words } from "../words.js";
import { holdEdits } from "./slider.js";
import { movedBy } from "./working.js";

const PARAMETERS = /** @type {const} */ (["w", "b"]);

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createPlayback(store) {
  const { player } = store;
  let [step, last] = [0, 0];
  /** @param {number} to */
  const at = (to) => ({ step: to >= last ? null : Math.max(0, to) });

  /** @param {number} to */
  function goTo(to) {
    player.stop();
    store.commit(at(to));
    step = Math.min(last, Math.max(0, to));
  }

  function playOrPause() {
    if (player.position !== null) return goTo(step);
    player.play(
      step >= last ? 0 : step,
      () => last,
      () => goTo(last),
    );
  }

  const toggle = button("Play", playOrPause, { class: "primary", "data-play": true });
  const back = button("Step back", () => goTo(step - 1));
  const forward = button("Step", () => {
    if (step < last) goTo(step + 1);
    else store.commit({ steps: step + 1, step: null }); // Past the end, the run grows.
  });
  const scrub = html("input", { type: "range", min: 0, "aria-label": "Current step" });
  scrub.addEventListener("input", () => player.stop());
  holdEdits(scrub, store, at);
  const counter = html("span", { class: "counter", "data-readout": "step" });
  const caption = html("p", { class: "caption" });
  const sums = PARAMETERS.map((name) => html("p", { class: "sum", "data-update": name }));
  const written = html("div", { class: "sums" }, caption, ...sums);
  const update = html(
    "div",
    { class: "update" },
    written,
    html("div", { class: "tools" }, back, forward),
  );
  const transport = html("div", { class: "transport" }, toggle, scrub, counter);

  /** @param {Frame} frame */
  function drawUpdate({ picture, settled, payload, at, step: shown }) {
    // A sum that can be checked needs Python's digits. Until they come, it only says what moved.
    const rows = payload.report?.working;
    const worked = settled && rows?.length === 1 ? rows[0] : null;
    const said = {
      step: number(shown),
      before: number(shown - 1),
      rule: worked?.rule ?? words.moved,
    };
    write(caption, picture ? (shown ? words.step : words.firstStep)(said) : "");
    PARAMETERS.forEach((name, which) => {
      write(
        sums[which],
        picture ? `${name}:  ${worked?.sums[which] ?? movedBy(picture, name, at)}` : "",
      );
    });
  }

  const element = html("section", { class: "playback" }, update, transport);
  return {
    element,
    draw(frame) {
      const { picture, state } = frame;
      // A step that was asked for may be one that Python has yet to send.
      [step, last] = [frame.playing ? frame.step : frame.position, frame.last];
      write(set(toggle, { "data-playing": frame.playing }), frame.playing ? "Pause" : "Play");
      for (const control of [toggle, scrub]) set(control, { disabled: last === 0 });
      set(back, { "aria-disabled": `${step === 0}` });
      const runs = picture || frame.views.heat || frame.views.film;
      const cannotGrow = last < state.steps || last === frame.payload.limits.steps;
      set(forward, { disabled: !runs || (step === last && cannotGrow) });
      set(scrub, { max: last }).valueAsNumber = step;
      const count = words.counter({ step: number(frame.step), last: number(last) });
      write(set(counter, { "data-value": frame.step }), count);
      store.stepping ||= !store.held && (state.step !== null || state.steps === 0);
      update.hidden = !store.writesSums;
      // A race has no sums, and working.js writes out a method of several rules.
      written.hidden = !picture || (frame.payload.report?.working.length ?? 1) > 1;
      set(element, { "data-brief": written.hidden });
      if (!update.hidden && !written.hidden) drawUpdate(frame);
    },
  };
}
