/** Edits on their way to Python. Each is sent again until Python says that it has it. */

/** Long enough not to interrupt a slow rerun; each further try waits longer, up to four times. */
const RETRY_MS = 3000;

class Outbox {
  client = Math.random().toString(36).slice(2);
  revision = 0;
  tries = 0;
  timer = 0;
  /** @type {(Edit & {revision: number, fingerprint: string})[]} */
  pending = [];
  /** @type {Component<Payload> | null} */
  component = null;
  /** Called when an answer is overdue. */
  onLate = () => {};

  /** @param {Component<Payload>} component */
  acknowledge(component) {
    this.component = component;
    const { client, revision } = component.data.inbox;
    if (client === this.client) {
      this.pending = this.pending.filter((edit) => edit.revision > revision);
    }
    if (this.pending.length === 0) this.tries = 0;
    this.#retryLater();
  }

  /**
   * @param {Edit} edit
   * @param {string} fingerprint The data that the edit was made on.
   */
  post(edit, fingerprint) {
    this.pending.push({ ...edit, fingerprint, revision: ++this.revision });
    this.#send();
  }

  #send() {
    // Streamlit ignores a message equal to the last, hence the count of tries.
    const { client, tries, pending } = this;
    // Of messages sent in one moment, it reruns the first one's fragment alone. So this one waits.
    setTimeout(() =>
      this.component?.setStateValue("message", { client, tries, edits: [...pending] }),
    );
    this.#retryLater();
  }

  #retryLater() {
    clearTimeout(this.timer);
    if (this.pending.length === 0) return;
    const retry = () => {
      this.tries++;
      this.onLate();
      if (this.component?.parentElement.isConnected) this.#send();
    };
    this.timer = setTimeout(retry, RETRY_MS * Math.min(this.tries + 1, 4));
  }
}

/**
 * By desk. They outlive a board, which a server restart may take off the page and put back.
 * @type {Map<string, Outbox>}
 */
const outboxes = new Map();

/** @param {string} desk */
export function outboxOf(desk) {
  const outbox = outboxes.get(desk) ?? new Outbox();
  outboxes.set(desk, outbox);
  return outbox;
}
