/** Asking Python about a value that keeps changing: one request at a time, and the latest wins. */

/** A request can be lost to a reconnection, or to a rerun that replaces it. */
const RETRY_MS = 3000;

/** Shared, so that an answer to a control that has been rebuilt is never taken for a new one. */
let serials = 0;

/** @template Value */
export class Stream {
  /** The number of the request in flight. */
  #serial = 0;
  #timer = 0;
  /** @type {Value | null} */
  #wanted = null;
  /** @type {Value | null} */
  #sent = null;
  /** @type {Component<unknown> | null} */
  component = null;

  get busy() {
    return this.#serial !== 0;
  }

  /**
   * @param {Value} value
   * @param {boolean} [now] Do not wait for the request in flight.
   */
  ask(value, now = false) {
    this.#wanted = value;
    if (now || !this.busy) this.#send();
  }

  /** Ask nothing more, and wait for no answer: the release that follows may replace the request. */
  stop() {
    this.#wanted = this.#sent = null;
    this.#serial = 0;
    clearTimeout(this.#timer);
  }

  /**
   * @param {Component<{serial: number | null}>} component
   * @returns Whether its data answers the request in flight.
   */
  receive(component) {
    this.component = component;
    if (component.data.serial !== this.#serial) return false;
    if (this.#wanted === this.#sent) this.stop();
    this.#send();
    return true;
  }

  /**
   * Take an answer that asks for something in return. The request stays in flight until that is
   * ready, and then goes again with it and with the latest value.
   * @param {Component<{serial: number | null}>} component
   * @param {() => Promise<object | null>} work
   * @returns Whether its data answers the request in flight.
   */
  receiveAndReply(component, work) {
    if (component.data.serial !== this.#serial) return this.receive(component);
    this.component = component;
    clearTimeout(this.#timer);
    this.#serial = ++serials;
    work().then(
      (reply) => this.#send(reply),
      () => {
        this.stop();
        this.#send();
      },
    );
    return true;
  }

  /** @param {object | null} reply */
  #send(reply = null) {
    clearTimeout(this.#timer);
    this.#serial = 0;
    if (this.#wanted === null || !this.component?.parentElement.isConnected) return;
    [this.#serial, this.#sent] = [++serials, this.#wanted];
    this.component.setTriggerValue("message", { serial: this.#serial, value: this.#sent, reply });
    this.#timer = window.setTimeout(() => this.#send(), RETRY_MS);
  }
}
