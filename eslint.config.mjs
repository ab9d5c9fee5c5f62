/** Holds the styles and scripts to the browsers in package.json. Biome does the other linting. */

import css from "@eslint/css";
import compat from "eslint-plugin-compat";

/** Baseline 2022, and the few later features that all of those browsers have. */
const baseline = {
  available: 2022,
  allowAtRules: ["container"],
  allowFunctions: ["color-mix"],
  // The last three work there in the ways used here: on SVG text, beside -webkit-, and as `auto`.
  allowProperties: ["container-type", "outline", "paint-order", "user-select", "clip"],
};
/** The baseline rule does not look inside a custom property. */
const inVariables = {
  selector: "Raw[value=/light-dark\\(|\\(\\s*from /]",
  message: "Safari 16.4 has no light-dark() and no relative colours.",
};

export default [
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      "css/use-baseline": ["error", baseline],
      "no-restricted-syntax": ["error", inVariables],
    },
  },
  { files: ["**/*.js"], plugins: { compat }, rules: { "compat/compat": "error" } },
];
