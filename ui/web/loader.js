/** @type {WeakMap<HTMLElement, object>} */
const latest = new WeakMap();

/**
 * Import the module that Python named, and hand it the component.
 * @param {Component<Uint8Array>} component
 */
export default async function load(component) {
  // Streamlit's own script sits two folders below the app, whatever the URL prefix or the page.
  const script = document.querySelector('script[src*="static/js/"]');
  const app = new URL("../../", /** @type {HTMLScriptElement} */ (script).src);
  latest.set(component.parentElement, component);
  // `data-mounted` tells a browser test that the element shows its latest data.
  delete component.parentElement.dataset.mounted;
  const [address, shared, own] = JSON.parse(new TextDecoder().decode(component.data));
  const module = await import(new URL(address, app).href);
  // Two imports of a module that is still loading can finish in either order.
  if (latest.get(component.parentElement) !== component) return;
  module.default({ ...component, data: { ...shared, ...own } });
  component.parentElement.dataset.mounted = "";
}
