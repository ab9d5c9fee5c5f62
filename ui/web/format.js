/** Numbers as lab/numbers/formatting.py writes them. A test holds the two together. */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @param {number} power */
export function powerOfTen(power) {
  const raised = `${power}`.replace("-", "⁻").replace(/\d/g, (digit) => SUPERSCRIPTS[+digit]);
  return `10${raised}`;
}

/**
 * At least `digits` significant digits, without trailing zeros.
 * @param {number | null} value
 * @param {number} longest A number with more whole digits than this is written with a power.
 */
export function number(value, digits = 4, longest = 12) {
  if (value === null || !Number.isFinite(value)) return "out of range";
  if (value === 0) return "0";
  const size = Math.abs(value);
  const [mantissa, exponent] = size.toExponential(digits - 1).split("e");
  const power = Number(exponent);
  const plain = power >= -5 && power < longest;
  const text = plain ? size.toFixed(Math.max(0, digits - 1 - power)) : mantissa;
  const [whole, fraction = ""] = text.split(".");
  const decimals = fraction.replace(/0+$/, "");
  return [
    value < 0 ? "−" : "",
    whole.replace(/\B(?=(\d{3})+$)/g, ","),
    decimals && `.${decimals}`,
    plain ? "" : `×${powerOfTen(power)}`,
  ].join("");
}

/**
 * @param {number | null} value
 * @param {string} unit
 */
export const quantity = (value, unit, digits = 4) => `${number(value, digits)} ${unit}`.trim();
