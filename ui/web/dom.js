/** Building and updating elements. Text only ever enters the page as text. */

/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/**
 * Set attributes; null or false removes one. Unchanged values cost the browser nothing.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === false) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, `${value}`);
  }
  return element;
}

/**
 * @param {Element} element
 * @param {string} words
 */
export function write(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

/**
 * Write clauses that " · " divides, so that a line can break only between them.
 * @param {Element} element
 * @param {string} words
 */
export function writeClauses(element, words) {
  if (element.textContent === words) return;
  element.replaceChildren(...words.split(/(?= · )/).map((clause) => html("span", {}, clause)));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string | false)[]} children False ones are left out.
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * Put a fixed box under what it speaks of or, with no room there, over it; and keep it on screen.
 * @param {HTMLElement} box
 * @param {Element} subject
 */
export function placeBy(box, subject) {
  const { left, top, bottom } = subject.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = box;
  const below = bottom + offsetHeight + 8 < innerHeight;
  box.style.left = `${Math.max(8, Math.min(left, innerWidth - offsetWidth - 8))}px`;
  box.style.top = `${below ? bottom + 4 : top - offsetHeight - 4}px`;
}

/**
 * A module's entry point: builds its elements once, and updates them whenever Python sends data.
 * @template Data
 * @param {(first: Component<Data>) => (next: Component<Data>) => void} build
 */
export function mounted(build) {
  /** @type {WeakMap<HTMLElement, (next: Component<Data>) => void>} */
  const updaters = new WeakMap();
  return (/** @type {Component<Data>} */ component) => {
    const update = updaters.get(component.parentElement) ?? build(component);
    updaters.set(component.parentElement, update);
    update(component);
  };
}
