/** Mount the real board in the simulated DOM, connected to tests/helpers/board_backend.py. */
import "./fake_browser.js";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, afterEach } from "node:test";
import showBoard from "../../ui/web/board/board.js";
import receiveAnswer, { channelOf } from "../../ui/web/board/held.js";
import { outboxOf } from "../../ui/web/board/outbox.js";
import { unpacked } from "../../ui/web/board/track.js";
import { advanceTimers, fillInput, fireEvent, resizeElements, runFrame } from "./fake_browser.js";
import { DATA } from "./reference_descent.js";
import { Plot } from "./svg_plot.js";

const backend = spawn(process.env.PYTHON ?? "python3", ["-m", "tests.helpers.board_backend"], {
  stdio: ["pipe", "pipe", "inherit"],
});
const backendExit = once(backend, "close");
const responses = createInterface(backend.stdout)[Symbol.asyncIterator]();
after(() => {
  backend.stdin.end();
  return backendExit;
});

export async function callBackend(method, parameters = {}) {
  backend.stdin.write(`${JSON.stringify([method, parameters])}\n`);
  const { value, done } = await responses.next();
  assert.ok(!done, "The Python backend has exited. Is PYTHON the project's interpreter?");
  const { result, error } = JSON.parse(value);
  if (error) throw new Error(`The Python backend raised ${error}`);
  return result;
}

let boardCount = 0;
const mountedNames = [];

// A desk's queue and channel outlive its board. Unless they release it, the heap keeps every board.
afterEach(() => {
  for (const name of mountedNames.splice(0)) {
    Object.assign(outboxOf(name), { component: null, onLate() {} });
    channelOf(name).listener = () => {};
    channelOf(name).stream.component = null;
  }
});

class BoardDriver {
  container = document.body.appendChild(document.createElement("div"));
  /** Every message from outbox.js, and every request from stream.js. */
  messages = [];
  requests = [];
  #deliveredMessageCount = 0;
  #answeredRequestCount = 0;

  constructor(size, overrides) {
    Object.assign(this, { size, overrides });
  }

  #createComponent(data) {
    return {
      data,
      parentElement: this.container,
      setStateValue: (_, message) => this.messages.push(structuredClone(message)),
      setTriggerValue: (_, request) => this.requests.push(structuredClone(request)),
    };
  }

  /** Pass the board a payload, as a Streamlit rerun does. */
  show(payload = this.payload) {
    this.payload = { ...payload, ...this.overrides };
    showBoard(this.#createComponent(this.payload));
    this.render();
  }

  /** Pass the board an answer on its preview channel. */
  answer(data) {
    receiveAnswer(this.#createComponent({ desk: this.payload.desk, serial: null, ...data }));
    this.render();
  }

  /** Draw, give any newly visible chart its size, and draw again. */
  render() {
    runFrame();
    resizeElements(...this.size);
    runFrame();
  }

  /** Deliver the latest message and the pending preview requests, and show Python's answers. */
  async sync() {
    advanceTimers(0);
    if (this.#deliveredMessageCount < this.messages.length) {
      this.#deliveredMessageCount = this.messages.length;
      this.show(await callBackend("receive", { message: this.messages.at(-1) }));
      if (this.payload.parts.includes("beyond")) this.answer(await callBackend("preview"));
    }
    while (this.#answeredRequestCount < this.requests.length) {
      this.answer(await callBackend("preview", this.requests[this.#answeredRequestCount++]));
    }
    this.render();
  }

  /** The edits that the board has committed, without `revision` and `fingerprint`. */
  get edits() {
    advanceTimers(0);
    const all = this.messages.flatMap(({ edits }) => edits);
    return [...new Map(all.map((edit) => [edit.revision, edit])).values()].map(
      ({ revision: _revision, fingerprint: _fingerprint, ...edit }) => edit,
    );
  }

  get lastEdit() {
    return this.edits.at(-1);
  }

  get picture() {
    return unpacked(this.payload.picture);
  }

  get views() {
    return unpacked(this.payload.views);
  }

  find(selector) {
    const element = this.container.querySelector(selector);
    assert.ok(element, `No element matches ${selector}`);
    return element;
  }

  findAll(selector) {
    return [...this.container.querySelectorAll(selector)];
  }

  isVisible(selector) {
    return this.findAll(selector).some((element) => !element.closest("[hidden], [display=none]"));
  }

  getText(selector) {
    return this.find(selector).textContent;
  }

  getTexts(selector) {
    return this.findAll(selector).map((element) => element.textContent);
  }

  getAttribute(selector, name) {
    return this.find(selector).getAttribute(name);
  }

  getReadout(name) {
    return Number.parseFloat(this.getAttribute(`[data-readout=${name}]`, "data-value"));
  }

  /** Return the control with this accessible name. */
  getControl(name) {
    const control = this.findAll("button, input, select").find(
      (element) => (element.getAttribute("aria-label") ?? element.textContent) === name,
    );
    assert.ok(control, `No control is named ${name}`);
    return control;
  }

  /** Return the accessible names of the visible controls inside `selector`. */
  getControlNames(selector, controls = "button, input[type=range], select") {
    return [...this.find(selector).querySelectorAll(controls)]
      .filter((element) => !element.closest("[hidden]"))
      .map((element) => element.getAttribute("aria-label") ?? element.textContent);
  }

  getPlot(selector, options) {
    return new Plot(this.find(selector), () => this.render(), options);
  }

  click(name) {
    this.getControl(name).click();
    this.render();
  }

  /** Type in a text box, or choose an option of a select. */
  fill(name, value) {
    fillInput(this.getControl(name), value);
    this.render();
  }

  press(key, modifiers = {}, target = document.activeElement) {
    const event = fireEvent(target, "keydown", { key, ...modifiers });
    fireEvent(target, "keyup", { key, ...modifiers });
    this.render();
    return event;
  }

  /** Run frames of 100 ms, the longest that playback counts in full. */
  play(seconds) {
    for (let frame = 0; frame < Math.round(10 * seconds); frame++) runFrame(100);
    runFrame();
  }

  assertFinite() {
    assert.doesNotMatch(this.container.innerHTML, /NaN|Infinity|undefined|null|false</);
  }
}

/**
 * Mount a board on a new desk. The previous board can no longer `sync()`.
 * @param {object} options
 * @param {string} [options.parts] Space-separated. The default is the whole page.
 * @param {object[]} [options.edits] Applied in Python before the first render.
 * @param {object} [options.overrides] Fields that replace those of every payload.
 */
export async function mountBoard({
  data = DATA,
  parts,
  edits = [],
  nonlinear = false,
  size = [640, 400],
  overrides = {},
} = {}) {
  const board = new BoardDriver(size, overrides);
  const name = `desk-${++boardCount}`;
  mountedNames.push(name);
  board.show(
    await callBackend("create", { name, data, edits, nonlinear, parts: parts?.split(" ") }),
  );
  board.answer(nonlinear ? await callBackend("preview") : {});
  return board;
}
