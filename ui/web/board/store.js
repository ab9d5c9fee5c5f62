/**
 * What the board shows: Python's last word, then the edits it has not answered, then whatever is
 * held. A late reply therefore never undoes a newer edit.
 */

import { channelOf } from "./held.js";
import { outboxOf } from "./outbox.js";
import { Player } from "./player.js";
import { preview } from "./preview.js";
import { indexOf, readable, unpacked } from "./track.js";

/** Holding one of these changes none of the views that Python works out. */
const SAME_VIEWS = new Set(["lr", "step", "predict"]);

/**
 * The points and controls after an edit. Undo, pinning, other data and a race's entrants wait for Python.
 * @param {DeskState} state
 * @param {Edit} edit
 * @returns {DeskState}
 */
export function applied(
  state,
  { row, point, pin: _pin, action: _action, data: _data, race, ...changes },
) {
  const next = { ...state, ...changes };
  if (race && state.race) {
    const { racer, start = state.race.start, finish = state.race.finish } = race;
    const racers = state.race.racers.map((old, at) => (at === racer ? { ...old, ...race } : old));
    next.race = { ...state.race, racers, start, finish };
  }
  if (row !== undefined) {
    const old = state.points.find(({ id }) => id === row);
    next.points = state.points.filter((other) => other !== old);
    if (point) {
      const last = state.points.length + (state.rest?.count ?? 0);
      next.points.push({ id: row, row: old?.row ?? last, x: point[0], y: point[1] });
      next.points.sort((one, other) => one.id - other.id);
      next.nextId = Math.max(state.nextId, row + 1);
    } else {
      next.points = next.points.map((p) => (old && p.id > row ? { ...p, row: p.row - 1 } : p));
    }
  }
  return next;
}

export class Store {
  /** @type {Edit | null} */
  held = null;
  dragging = false;
  player = new Player(this);
  /**
   * The id of the point that the keyboard and the Remove button act on.
   * @type {number | null}
   */
  selected = null;
  tableOpen = false;
  /**
   * The unit or term that is being pointed at.
   * @type {number | null}
   */
  lit = null;
  /** Whether the playground shows each step's sums, and the buttons that go a step at a time. */
  stepping = false;
  #place;
  /** @type {Views} */
  #views = {};
  #scheduled = false;
  /** @type {Picture | null} */
  #picture = null;
  /**
   * Python's last answer to what is held. It stays until the edit itself is answered.
   * @type {Pick<Held, "picture" | "overlay" | "views">}
   */
  #streamed = {};
  #channel;

  /**
   * @param {Component<Payload>} component
   * @param {(frame: Frame) => void} draw
   */
  constructor(component, draw) {
    this.payload = component.data;
    this.#place = component.parentElement;
    this.outbox = outboxOf(component.data.desk);
    this.outbox.onLate = () => this.redraw();
    this.#channel = channelOf(component.data.desk);
    this.#channel.listener = ({ picture, overlay, views }) => {
      if (views) this.#streamed.views = unpacked(views);
      // Contours that have not changed are not sent again.
      const contours = unpacked(picture?.contours) ?? this.#picture?.contours ?? null;
      if (picture)
        this.#streamed.picture = { ...unpacked({ ...picture, contours: null }), contours };
      if (overlay) this.#streamed.overlay = overlay;
      this.redraw();
    };
    this.draw = draw;
  }

  /** @param {Component<Payload>} component */
  receive(component) {
    this.payload = component.data;
    this.#picture = unpacked(component.data.picture);
    this.#views = unpacked(component.data.views);
    this.outbox.acknowledge(component);
    if (this.edits.length === 0) this.#streamed = {};
    this.redraw();
  }

  /** Python sends a race's map only at rest, since nothing that can be held changes it. */
  get raceMap() {
    return this.#views.heat?.map ?? null;
  }

  /** Beyond the line, it follows the picture, and is undefined until it comes. */
  get diagnosis() {
    const [{ report }, { late }] = [this.payload, this.#channel];
    if (!this.shows("beyond")) return report?.diagnosis ?? null;
    return late?.run === report?.name ? (late?.diagnosis ?? null) : undefined;
  }

  /** Whether the Method controls can be opened and closed. A scene's stay as they are. */
  get foldsMethod() {
    return this.shows("playground") || (this.shows("beyond") && this.shows("tools"));
  }

  /** Whether the step on show is written out. */
  get writesSums() {
    return this.stepping || this.shows("sums");
  }

  onPage() {
    return this.#place.isConnected;
  }

  /** @param {string} part */
  shows(part) {
    return this.payload.parts.includes(part);
  }

  /**
   * Those that Python has not answered, and then the one that is held.
   * @returns {Edit[]}
   */
  get edits() {
    const unanswered = this.outbox.pending
      .filter((edit) => edit.fingerprint === this.payload.about.fingerprint)
      .map(({ fingerprint: _fingerprint, revision: _revision, ...edit }) => edit);
    return this.held ? [...unanswered, this.held] : unanswered;
  }

  /** Whether one of those changes the run. Playing, scrubbing and other ways of looking do not. */
  get changesRun() {
    return this.edits.flatMap(Object.keys).some((key) => !this.payload.viewOptions.includes(key));
  }

  get state() {
    return this.edits.reduce(applied, this.payload.state);
  }

  /**
   * Show an edit, without making it.
   * @param {Edit} edit
   */
  hold(edit, dragging = false) {
    this.held = edit;
    this.dragging = dragging;
    const { previewed, overlay, about } = this.payload;
    const keys = Object.keys(edit);
    const local = this.shows("beyond")
      ? `${keys}` === "step"
      : previewed && !overlay && keys.every((key) => SAME_VIEWS.has(key));
    const following = this.player.position !== null || this.#followsAStep(this.state);
    if (!local) this.#channel.stream.ask({ ...edit, fingerprint: about.fingerprint, following });
    this.redraw();
  }

  /** Send what was held. */
  release() {
    if (this.held) this.commit(this.held);
    this.cancel();
  }

  cancel() {
    this.held = null;
    this.dragging = false;
    this.#channel.stream.stop();
    if (this.edits.length === 0) this.#streamed = {};
    this.redraw();
  }

  /** @param {Edit} edit */
  commit(edit) {
    this.outbox.post(edit, this.payload.about.fingerprint);
    this.redraw();
  }

  /** Draw once, on the next frame, however many things changed. */
  redraw() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.draw(this.frame());
    });
  }

  /** @param {DeskState} state */
  #pictureOf(state) {
    const { previewed, method, state: answered } = this.payload;
    // Another scaling needs another window and start, which are Python's to work out.
    const sameMethod = !this.edits.flatMap(Object.keys).some((key) => method.keys.includes(key));
    const ahead =
      previewed &&
      sameMethod &&
      this.edits.length > 0 &&
      state.standardised === answered.standardised;
    if (ahead && this.#picture) return preview(state, this.#picture);
    return this.#streamed.picture ?? this.#picture;
  }

  /** @param {DeskState} state */
  #followsAStep(state) {
    return state.step !== null || this.writesSums;
  }

  /** @returns {Frame} */
  frame() {
    const { payload, state, dragging } = this;
    const playhead = this.player.position;
    const picture = this.#pictureOf(state);
    const views = this.#streamed.views ?? this.#views;
    const steps = views.heat ?? views.film ?? { step: [0] };
    const { track, pinned } = picture ?? { track: steps, pinned: null };
    const last = track.step[track.step.length - 1];
    const position = Math.min(playhead ?? state.step ?? last, last);
    const playing = playhead !== null;
    const at = readable(track, position, playing, !!views.film);
    const index = playing ? indexOf(track, position) : at;
    const whole = state.step === null && !playing;
    const answered = !this.held && this.outbox.pending.length === 0;
    return {
      ...{ payload, state, picture, last, position, index, at, dragging, playing },
      overlay: this.#streamed.overlay ?? payload.overlay,
      views,
      leaving: playing ? at : this.#followsAStep(state) ? Math.max(at - 1, 0) : null,
      // A learner's code, or a room's lines, take the place of the hand: all share one colour.
      // Nor is there room beside their editor for a prediction.
      hand: payload.overlay || this.shows("crowd") ? null : state.hand,
      predict: payload.overlay ? null : state.predict,
      step: track.step[at],
      pinnedIndex: pinned ? indexOf(pinned, whole ? Infinity : position) : 0,
      settled: !playing && answered && this.diagnosis !== undefined,
    };
  }
}
