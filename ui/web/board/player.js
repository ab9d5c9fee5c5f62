/** Playing a run through: on request, or by itself as a welcome or a reveal. */

/** Steps a second at the start. Most happens in the first steps, so playback begins slowly. */
const FIRST_PACE = 2.5;
/** Each step taken adds this much to the pace: 100 steps last 6 s, and 10,000 last 14 s. */
const QUICKENING = 0.55;
/** A performance shows its start for a moment. Then it gives each step time, within these bounds. */
const SECONDS = { still: 0.4, each: 0.8, least: 1.2, most: 3.8 };
const TOUCHES = ["pointerdown", "keydown"];

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Player {
  /**
   * Where it has got to, in steps; null when it is not playing.
   * @type {number | null}
   */
  position = null;
  /** Whether it is playing a visitor's first sight of the app. */
  welcoming = false;
  /** Whether it is playing by itself, so that what comes next should be a surprise. */
  performing = false;
  #animation = 0;
  #listening = new AbortController();

  /** @param {import("./store.js").Store} store */
  constructor(store) {
    this.store = store;
  }

  stop() {
    cancelAnimationFrame(this.#animation);
    this.#listening.abort();
    this.position = null;
    this.welcoming = this.performing = false;
    this.store.redraw();
  }

  /**
   * @param {number} from
   * @param {() => number} end Asked on every frame, because the run can be changed as it plays.
   * @param {() => void} done
   * @param {{speed?: number, wait?: number}} [timing]
   */
  play(from, end, done, { speed = 1, wait = 0 } = {}) {
    this.stop();
    let [position, before, waited] = [from, performance.now(), 0];
    const advance = () => {
      // A hidden tab gets no frames. It should come back where it left off.
      const seconds = Math.min(performance.now() - before, 100) / 1000;
      before = performance.now();
      waited += seconds;
      if (waited > wait) position += speed * seconds * (FIRST_PACE + QUICKENING * position);
      if (!this.store.onPage()) return this.stop();
      if (position >= end()) return done();
      this.position = calm.matches ? Math.floor(position) : position;
      this.store.redraw();
      this.#animation = requestAnimationFrame(advance);
    };
    advance();
  }

  /** Play up to the step on show, and change nothing. Any touch, but on Pause, skips to the end. */
  perform(welcome = false) {
    if (calm.matches || !this.store.shows("descent")) return;
    this.stop();
    const end = this.store.frame().position;
    if (end === 0) return;
    const usual = Math.log1p((QUICKENING * end) / FIRST_PACE) / QUICKENING;
    const wanted = Math.min(Math.max(SECONDS.each * end, SECONDS.least), SECONDS.most);
    const stop = () => this.stop();
    this.play(0, () => end, stop, { speed: usual / wanted, wait: SECONDS.still });
    [this.performing, this.welcoming] = [true, welcome];
    this.#listening = new AbortController();
    /** @param {Event} event */
    const takeOver = ({ target }) =>
      (target instanceof Element && target.closest("[data-play]")) || stop();
    for (const type of TOUCHES) {
      addEventListener(type, takeOver, { capture: true, signal: this.#listening.signal });
    }
  }
}
