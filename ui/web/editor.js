/**
 * Looks after the code editor: keeps the draft in this browser, and sends it to be run.
 *
 * The editor is Ace, in streamlit-code-editor's iframe. On its own it tells only the server about
 * a change, so a draft typed while the server was down would be lost.
 */

import { button, html, mounted, write } from "./dom.js";
import * as draft from "./draft.js";
import { editor as words } from "./words.js";

/**
 * @typedef {{hints: number[], error: {line: number, text: string} | null}} Own
 * @typedef {import("./draft.js").Data & Own} Data
 * @typedef {object} Ace
 * @property {HTMLElement} container
 * @property {() => string} getValue
 * @property {(text: string, cursor: number) => void} setValue
 * @property {(options: object) => void} setOptions
 * @property {(event: "change", listener: () => void) => void} on
 * @property {{setAnnotations(notes: object[]): void, getUndoManager(): {reset(): void}}} session
 */

function framedPage() {
  const frame = document.querySelector(".st-key-editor iframe");
  return /** @type {HTMLIFrameElement | null} */ (frame)?.contentDocument;
}

function findEditor() {
  const page = framedPage();
  const element = /** @type {{env?: {editor: Ace}} | null | undefined} */ (
    page?.querySelector(".ace_editor")
  );
  return page && element?.env ? { page, ace: element.env.editor } : null;
}

/** @param {Component<Data>} first */
function build(first) {
  let component = first;
  const { saved } = draft;
  draft.open(first.data.starter);
  /** @type {Ace | null} */
  let ace = null;
  const status = html("span", { role: "status" });

  function report() {
    const kept = draft.isStored ? words.saved : words.notSaved;
    const changed = saved.ran !== null && saved.ran !== saved.draft;
    write(status, changed && draft.isStored ? words.changed : kept);
  }

  /** @param {Partial<import("./draft.js").Saved>} changes */
  function save(changes) {
    draft.save(changes);
    report();
  }

  function run() {
    if (!component.data.canRun) return;
    save({ ran: saved.draft });
    draft.tell(component);
  }

  function reset() {
    if (!confirm(words.reset)) return;
    ace?.setValue(component.data.starter, -1);
    save({ draft: component.data.starter, ran: null });
    draft.tell(component);
  }

  function markError() {
    const { error } = component.data;
    const notes = error ? [{ row: error.line - 1, text: error.text, type: "error" }] : [];
    ace?.session.setAnnotations(saved.draft === saved.ran ? notes : []);
  }

  /** Streamlit may load the iframe late, or again, and Ace is built some time after that. */
  function loaded() {
    const page = framedPage();
    if (page) changes.observe(page, { childList: true, subtree: true });
    takeOver();
  }

  function takeOver() {
    if (!element.isConnected) {
      changes.disconnect();
      document.removeEventListener("load", loaded, true);
      return stopFollowing();
    }
    const found = findEditor();
    const dark = getComputedStyle(element).colorScheme === "dark";
    found?.ace.setOptions({ theme: `ace/theme/${dark ? "tomorrow_night" : "chrome"}` });
    if (!found || found.ace === ace) return;
    const editor = found.ace;
    ace = editor;
    editor.setValue(saved.draft, -1);
    editor.session.getUndoManager().reset();
    // One line height for gutter and code, or their rows do not line up.
    editor.container.style.lineHeight = "1.5";
    editor.setOptions({ readOnly: false, enableKeyboardAccessibility: true, fontSize: 13.5 });
    editor.on("change", () => {
      // Replacing the text removes it first. Waiting lets that pass without saving an empty draft.
      queueMicrotask(() => editor.getValue() !== saved.draft && save({ draft: editor.getValue() }));
    });
    /** @param {KeyboardEvent} event */
    const shortcut = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      run();
    };
    found.page.addEventListener("keydown", shortcut, { capture: true });
    markError();
    element.dataset.ready = "";
  }

  function followOtherTab() {
    if (!element.isConnected) return takeOver();
    if (ace && ace.getValue() !== saved.draft) ace.setValue(saved.draft, -1);
    report();
    draft.tell(component, false);
  }

  const element = html(
    "div",
    { class: "workbench" },
    button("Run (Ctrl+Enter)", run, { class: "primary", disabled: !first.data.canRun }),
    button("Download", () => draft.download("solution.py", saved.draft)),
    button("Reset…", reset),
    status,
  );
  first.parentElement.append(element);
  const stopFollowing = draft.follow(followOtherTab);
  const changes = new MutationObserver(takeOver);
  changes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  document.addEventListener("load", loaded, true);
  loaded();
  if (saved.ran !== null) report();
  if (first.data.known) draft.tell(component, false);

  /** @param {Component<Data>} next */
  return (next) => {
    component = next;
    const opened = next.data.hints.some((count, index) => count > (saved.hints[index] ?? 0));
    if (!next.data.known) draft.tell(component);
    else if (opened) {
      draft.keepHints(next.data.hints);
      report();
    }
    markError();
  };
}

export default mounted(build);
