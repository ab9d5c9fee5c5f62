/** The bottom row: the answer, the diagnosis and the gradient check. */

import { button, html, set, write } from "../dom.js";
import { number, quantity } from "../format.js";
import { board as words } from "../words.js";
import { term } from "./terms.js";

export const LONGEST_UNIT = 6;

/** @param {string[]} labels */
const headings = (...labels) => labels.map((label) => html("th", { scope: "col" }, label));

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createAnswer(store) {
  const labels = { slope: "Slope", intercept: "Intercept", miss: "Typical miss", r2: "R²" };
  const names = /** @type {(keyof Answer)[]} */ (Object.keys(labels));
  const sides = /** @type {const} */ (["descent", "exact"]).filter((side) => store.shows(side));
  const cells = names.map((name) =>
    sides.map((side) => html("td", { "data-readout": `${side}-${name}` })),
  );
  const lines = sides.map((side) => term(side));
  const head = html(
    "tr",
    {},
    html("th", { scope: "col", class: "title" }, "The line"),
    ...sides.map((side, at) => html("th", { scope: "col", class: side }, lines[at])),
  );
  const asides = names.map(() => html("span"));
  const rows = names.map((name, at) => {
    const title = html("th", { scope: "row" }, term(name, labels[name]), asides[at]);
    return html("tr", { class: name }, title, ...cells[at]);
  });
  const footnote = html("p", { class: "footnote" });
  const table = html("table", {}, head, ...rows);
  return {
    element: html("section", { class: "card answer" }, table, footnote),
    draw({ picture, at, payload: { about } }) {
      sides.forEach((side, column) => {
        write(lines[column], side === "exact" ? about.bestName : "Descent");
      });
      write(set(footnote, { title: about.footnote }), about.footnote);
      const units = { slope: about.slopeUnit, intercept: about.y.unit, miss: about.y.unit, r2: "" };
      names.forEach((name, row) => {
        // A long unit would push the number out of its cell, so it is said once, beside the name.
        const long = units[name].length > LONGEST_UNIT;
        write(set(asides[row], { title: long && units[name] }), long ? ` (${units[name]})` : "");
        sides.forEach((side, column) => {
          const value = (side === "exact" ? picture?.best[name] : picture?.track[name][at]) ?? null;
          const undefinedHere = !picture || (name === "r2" && picture.best.r2 === null);
          const usable = value !== null && Number.isFinite(value);
          // An R² of 10⁻¹⁶ is rounding, and means 0.
          const shown = usable && name === "r2" ? number(Number(value.toFixed(3)), 3) : null;
          const written =
            shown ?? (usable ? quantity(value, long ? "" : units[name]) : number(null));
          const cell = set(cells[row][column], {
            "data-value": usable ? value : null,
            title: written,
          });
          write(cell, undefinedHere ? "–" : written);
        });
      });
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createDiagnosis(store) {
  const headline = html("h2");
  const detail = html("p");
  const fix = button("", () => {
    const settings = store.diagnosis?.fix?.settings;
    store.commit({ ...settings, step: null });
  });
  const tried = html("span", { class: "tried" });
  const invitation = html("p", { class: "invitation" });
  const status = html("div", { role: "status" }, headline, detail);
  const element = html(
    "section",
    { class: "card diagnosis" },
    status,
    invitation,
    html("div", { class: "mend" }, set(fix, { class: "primary" }), tried),
  );
  return {
    element,
    draw({ payload: { about, shortage, previewed } }) {
      const learning = store.shows("beyond") ? words.bending : words.learning;
      const found = store.diagnosis === undefined ? words.trying : store.diagnosis;
      const diagnosis = store.player.welcoming ? learning : found;
      const stale = store.changesRun || store.diagnosis === undefined;
      set(element, { "data-diagnosis": diagnosis?.kind ?? "none", "aria-busy": `${stale}` });
      write(headline, diagnosis?.headline ?? words.nothingToFit);
      write(detail, diagnosis?.detail ?? shortage ?? "");
      write(fix, diagnosis?.fix?.label ?? "");
      write(tried, diagnosis?.fix?.tried ?? "");
      /** @type {HTMLElement} */ (fix.parentElement).hidden = !diagnosis?.fix;
      const calm = diagnosis?.kind === "converged" && previewed && store.shows("tools");
      invitation.hidden = !calm;
      write(invitation, words.tryThis({ noun: about.noun }));
      fix.disabled = stale;
    },
  };
}

/**
 * @param {import("./store.js").Store} store
 * @returns {Panel}
 */
export function createCheck(store) {
  const title = html(
    "th",
    { scope: "col", class: "title", colspan: 2 },
    term("check", "Gradient check"),
  );
  const head = html("tr", {}, title, ...headings("Formula", "Measured", "Verdict"));
  const body = html("tbody");
  const table = html("table", {}, html("thead", {}, head), body);
  const formulas = html("p", { class: "footnote" });
  const element = html("section", { class: "card check" }, table, formulas);
  /** @type {CheckSummary[] | undefined} */
  let drawn;

  /** @param {CheckSummary} check */
  const rows = ({ place, verdict, label, sentence, slopes }) =>
    slopes.map((pair, at) =>
      html(
        "tr",
        {},
        at === 0 && html("th", { scope: "row", rowspan: 2 }, place),
        html("th", { scope: "row" }, term(["dw", "db"][at])),
        ...pair.map(({ same, rest }) => html("td", {}, html("mark", {}, same), rest)),
        at === 0 && html("td", { rowspan: 2, "data-verdict": verdict, title: sentence }, label),
      ),
    );

  return {
    element,
    draw({ payload: { report } }) {
      set(element, { "aria-busy": `${store.edits.length > 0}` });
      write(
        formulas,
        report?.formulas.map((formula) => formula.replaceAll(" ", "\u00a0")).join(", ") ?? "",
      );
      if (report && report.checks === drawn) return;
      drawn = report?.checks;
      const nothing = html("tr", {}, html("th", { colspan: 5 }, words.nothingToCheck));
      body.replaceChildren(...(drawn?.flatMap(rows) ?? [nothing]));
    },
  };
}
