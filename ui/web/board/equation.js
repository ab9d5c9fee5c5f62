/** The line as an equation, with its w and b as they are now. */

import { html, set, write } from "../dom.js";
import { number } from "../format.js";
import { parametersOf } from "./scaling.js";
import { tidy } from "./slider.js";
import { term } from "./terms.js";

/**
 * The w and b of the line that is fitted by hand.
 * @param {Frame} frame
 * @returns {Pair | null}
 */
export function handParameters({ hand, picture, payload: { report } }) {
  if (!hand || !picture || !report) return null;
  const [w, b] = parametersOf(hand, picture.scaling);
  return [tidy(w, report.rulers.w), tidy(b, report.rulers.b)];
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createEquation(store) {
  const values = ["w", "b"].map((name) => html("b", { "data-readout": name }));
  const [w, b] = ["w", "b"].map((name, at) =>
    html("span", { class: "chip" }, term(name), ": ", values[at]),
  );
  const input = term("z");
  const [name, mean] = [html("span"), html("span")];
  const scaled = html("span", { class: "where" }, "z = (", name, mean, ") / ", term("sd"));
  const raw = html("span", { class: "where" });
  const sum = html("span", {}, "prediction = ", w, " × ", input, " + ", b);
  const element = html("p", { class: "equation" }, sum, scaled, raw);
  return {
    element,
    draw(frame) {
      const { picture, at, payload } = frame;
      const mine = handParameters(frame);
      const step = store.shows("descent") ? at : 0;
      const shown = mine ?? (picture && [picture.track.w[step], picture.track.b[step]]);
      set(element, { class: `equation ${mine ? "own" : "descent"}`, "data-unseen": !shown });
      if (!shown || !picture) return;
      values.forEach((value, which) => {
        write(set(value, { "data-value": shown[which] }), number(shown[which], 3, 9));
      });
      const { standardised } = payload.state;
      const symbol = standardised ? "z" : "x";
      write(set(input, { "data-term": symbol }), symbol);
      [scaled.hidden, raw.hidden] = [!standardised || !picture.has_slope, standardised];
      const { mean: centre, sd } = picture.scaling;
      // Enough digits to resolve a hundredth of `sd`, as `written_x` in lab/runs/drawing.py has.
      const digits = 3 + Math.floor(Math.log10(Math.abs(centre) / (sd || Infinity)));
      const written = number(Math.abs(centre), Math.min(Math.max(4, digits), 15));
      write(name, payload.about.x.name);
      write(
        mean,
        ` ${centre < 0 ? "+" : "−"} ${payload.about.x.years ? written.replace(",", "") : written}`,
      );
      write(raw, `x = ${payload.about.x.name}`);
    },
  };
}
