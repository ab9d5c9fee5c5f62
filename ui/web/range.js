/**
 * Tell of each move while a range input is held by pointer or key, and of its being let go.
 * @param {HTMLInputElement} range
 * @param {(position: number) => void} hold
 * @param {() => void} release It may be called when nothing is held.
 * @param {() => void} cancel A finger that landed on it was only scrolling the page.
 */
export function follow(range, hold, release, cancel) {
  let [keyDown, scrolling] = [false, false];
  const letGo = () => {
    keyDown = false;
    release();
  };
  range.addEventListener("input", () => (scrolling ? cancel() : hold(range.valueAsNumber)));
  range.addEventListener("keydown", () => {
    [keyDown, scrolling] = [true, false];
  });
  range.addEventListener("pointerdown", () => {
    scrolling = false;
  });
  range.addEventListener("pointercancel", () => {
    scrolling = true;
    cancel();
  });
  range.addEventListener("change", () => keyDown || letGo());
  // A slider that is brought back to where it started fires no change.
  for (const type of ["keyup", "pointerup", "blur"]) range.addEventListener(type, letGo);
}
