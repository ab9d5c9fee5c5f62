/** The cards of a run beyond the line: how well it fits, and the check of every parameter. */

import { html, set, write } from "../../dom.js";
import { number, quantity } from "../../format.js";
import { board, beyond as words } from "../../words.js";
import { LONGEST_UNIT } from "../cards.js";
import { term } from "../terms.js";

/**
 * Format a percentage. Three digits would round one error in 100,000 rows to 100%.
 * @param {number} accuracy
 */
const formatAccuracy = (accuracy) => `${number(100 * accuracy, accuracy > 0.999 ? 5 : 3)}%`;

/**
 * @param {import("../store.js").Store} store
 * @returns {Panel}
 */
export function createScores(store) {
  const sides = /** @type {const} */ (["training", "held", "exact"]);
  const terms = [term("training", "Training"), term("holdout", "Held out"), term("exact")];
  const heads = ["descent", "held", "exact"].map((ink, at) =>
    html("th", { scope: "col", class: ink }, terms[at]),
  );
  const names = [term("miss", "Typical miss"), term("merit"), term("baseline", "Baseline")];
  const aside = html("span");
  const cells = ["miss", "merit", "baseline"].map((name) =>
    sides.map((side) => html("td", { "data-readout": `${side}-${name}` })),
  );
  const rows = names.map((name, row) =>
    html("tr", {}, html("th", { scope: "row" }, name, row === 0 && aside), ...cells[row]),
  );
  const table = html(
    "table",
    {},
    html("tr", {}, html("th", { scope: "col", class: "title" }, "The curve"), ...heads),
    ...rows,
  );
  const [odds, footnote] = [0, 1].map(() => html("p", { class: "footnote" }));
  return {
    element: html("section", { class: "card answer scores" }, table, odds, footnote),
    draw({ views: { film }, at, settled, payload: { about, report } }) {
      const scores = film?.frames[at].scores ?? [];
      const exact = (store.shows("exact") && film?.best?.scores) || [];
      const logistic = film?.model === "logistic";
      const long = about.y.unit.length > LONGEST_UNIT;
      write(terms[2], about.bestName);
      write(names[1], logistic ? "Right" : "R²");
      rows[2].hidden = !logistic;
      write(aside, long ? ` (${about.y.unit})` : "");
      [scores.slice(0, 3), scores.slice(3), exact].forEach(([, miss, merit], column) => {
        const unused = column > 0 && miss === undefined;
        const share = logistic ? formatAccuracy(merit) : number(Number(merit?.toFixed(3)), 3);
        // The optimum's column is scored on the training rows.
        const baseline = about.baselines?.[column === 1 ? 1 : 0] ?? NaN;
        const written = [
          quantity(miss, long ? "" : about.y.unit, 3),
          share,
          formatAccuracy(baseline),
        ];
        heads[column].hidden = unused;
        [miss, merit, baseline].forEach((value, row) => {
          const known = Number.isFinite(value);
          const cell = set(cells[row][column], { hidden: unused, "data-value": known && value });
          write(cell, known ? written[row] : "–");
        });
      });
      write(set(odds, { title: report?.odds ?? null }), report?.odds ?? "");
      odds.style.visibility = settled ? "" : "hidden";
      write(set(footnote, { title: about.footnote }), about.footnote);
    },
  };
}

/**
 * @param {import("../store.js").Store} store
 * @returns {Panel}
 */
export function createTallies(store) {
  const body = html("dl");
  const passes = html("p", { class: "footnote" });
  const title = html("h2", {}, term("check", words.check));
  const element = html("section", { class: "card tally" }, title, body, passes);
  /** @type {RunReport["tallies"]} */
  let drawn = null;
  return {
    element,
    draw({ payload: { report } }) {
      set(element, { "aria-busy": `${store.edits.length > 0}` });
      if (report?.tallies === drawn) return;
      drawn = report?.tallies;
      write(passes, drawn?.passes ?? board.nothingToFit);
      body.replaceChildren(
        ...(drawn?.rows ?? []).flatMap(({ place, counts }) => [
          html("dt", {}, place),
          html(
            "dd",
            {},
            ...counts.map(([verdict, label, title]) =>
              html("span", { "data-verdict": verdict, title }, label),
            ),
          ),
        ]),
      );
    },
  };
}
