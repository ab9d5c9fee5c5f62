/**
 * How every box reads a number. Either a point or a comma may be the decimal mark, as in a file,
 * and a test holds the two rules together.
 */

/**
 * @param {string} text
 * @param {string} mark
 * @param {string} other The mark that then separates thousands.
 */
function under(text, mark, other) {
  const thousands = `[1-9]\\d{0,2}(?:[\\s'’${other}]\\d{3})+`;
  const lakhs = mark === "." ? "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}" : "";
  const digits = `(?:\\d+|${thousands}${lakhs})(?:[${mark}]\\d*)?|[${mark}]\\d+`;
  const power = text.includes(other) ? "" : "(?:e[-+]?\\d+)?";
  if (!new RegExp(`^[-+]?(?:${digits})${power}$`, "i").test(text)) return Number.NaN;
  return Number(text.replace(new RegExp(`[\\s'’${other}]`, "g"), "").replace(mark, "."));
}

/**
 * What typed text can mean, largest first: nothing, one number or, like 250.000, two.
 * @param {string} typed
 */
export function readings(typed) {
  // As the app itself writes them, too: −1.5×10⁻⁷.
  const text = typed
    .trim()
    .replace(/×10([⁻⁰¹²³⁴-⁹]+)$/, (_, power) => `e${power.normalize("NFKC")}`)
    .replace(/[−–]/g, "-");
  const both = text.length > 80 ? [] : [under(text, ".", ","), under(text, ",", ".")];
  return [...new Set(both.filter(Number.isFinite))].sort((a, b) => Math.abs(b) - Math.abs(a));
}
