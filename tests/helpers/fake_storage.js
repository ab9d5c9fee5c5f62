/** Web Storage with a quota, and a stand-in for Streamlit's component object. */

class FakeStorage {
  #quota = Number.POSITIVE_INFINITY;

  /** Limit the total length of the values to `quota` characters. */
  setQuota(quota) {
    this.#quota = quota;
  }

  getItem(key) {
    return this[key] ?? null;
  }

  setItem(key, value) {
    const values = Object.values({ ...this, [key]: value });
    if (values.reduce((sum, { length }) => sum + length, 0) > this.#quota) {
      throw new DOMException("", "QuotaExceededError");
    }
    this[key] = value;
  }

  removeItem(key) {
    delete this[key];
  }
}

const AREAS = ["localStorage", "sessionStorage"];

/** Replace both storage areas with empty ones. */
export function resetStorage() {
  for (const area of AREAS) {
    Object.defineProperty(globalThis, area, { value: new FakeStorage(), configurable: true });
  }
}

/** Make any access throw, as a browser does when site data is blocked. */
export function blockStorage() {
  const get = () => {
    throw new DOMException("", "SecurityError");
  };
  for (const area of AREAS) Object.defineProperty(globalThis, area, { get, configurable: true });
}

export const getKey = (name) => `descent-lab.${name}.v1`;

/** Write a store to `localStorage` as another tab would, and dispatch the storage event. */
export function writeFromOtherTab(name, entries) {
  const key = getKey(name);
  const change = { key, oldValue: localStorage.getItem(key), newValue: JSON.stringify(entries) };
  localStorage[key] = change.newValue;
  dispatchEvent(Object.assign(new Event("storage"), change));
}

/**
 * Return a component's element and sent messages, and a function that renders it with new data.
 * @param {(component: object) => void} entryPoint A module's default export.
 */
export function createComponent(entryPoint) {
  const parentElement = document.body.appendChild(document.createElement("div"));
  const messages = [];
  let renderCount = 0;
  function render(data) {
    const renderIndex = ++renderCount;
    const setTriggerValue = (name, value) => {
      if (name !== "message" || renderIndex !== renderCount) throw new Error("Stale trigger.");
      messages.push(value);
    };
    entryPoint({ parentElement, data, setTriggerValue });
  }
  return { parentElement, render, takeMessages: () => messages.splice(0) };
}
