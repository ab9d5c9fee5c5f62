/** The editor's and the hand-in form's handling of the learner's draft. */
import "../../../helpers/dom.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { afterEach, beforeEach, mock, test } from "node:test";
import * as draft from "../../../../ui/web/draft.js";
import renderEditor from "../../../../ui/web/editor.js";
import renderHandIn from "../../../../ui/web/hand_in.js";
import * as words from "../../../../ui/web/words.js";

const KEY = "descent-lab.challenges.v1";
const STARTER = "starter";
const DEFAULT_DATA = { starter: STARTER, known: false, canRun: true, longest: 10, hints: [] };

const store = (entries) => localStorage.setItem(KEY, JSON.stringify(entries));
const readStored = () => JSON.parse(localStorage.getItem(KEY));
const flushMicrotasks = () => new Promise(setImmediate);

function storeFromOtherTab(entries) {
  store(entries);
  dispatchEvent(new StorageEvent("storage", { key: KEY, newValue: JSON.stringify(entries) }));
}

let downloads;
beforeEach((context) => {
  downloads = [];
  let blob;
  context.mock.timers.enable({ apis: ["setTimeout"] });
  context.mock.method(URL, "createObjectURL", (content) => {
    blob = content;
    return "blob:file";
  });
  context.mock.method(HTMLAnchorElement.prototype, "click", function () {
    downloads.push({ name: this.download, blob });
  });
});
afterEach(() => {
  mock.restoreAll();
  document.body.replaceChildren();
  dispatchEvent(new StorageEvent("storage", { key: KEY })); // Detached components unsubscribe.
  localStorage.clear();
  draft.resetDraft();
});

/** Mount a component, and return its controls and the messages that it has sent. */
function mount(render, initialData) {
  const parentElement = document.body.appendChild(document.createElement("div"));
  const messages = [];
  const setTriggerValue = (_, message) => messages.push(structuredClone(message));
  let data = DEFAULT_DATA;
  const update = (changes) => {
    data = { ...data, ...changes };
    render({ parentElement, data, setTriggerValue });
  };
  update(initialData);
  return {
    update,
    parentElement,
    buttons: [...parentElement.querySelectorAll("button")],
    input: parentElement.querySelector("input"),
    takeMessages: () => messages.splice(0),
    getStatus: () => parentElement.querySelector("[role=status]").textContent,
  };
}

/** Add the editor's iframe, with a fake of the Ace API. */
function addEditorFrame() {
  const container = document.body.appendChild(document.createElement("div"));
  container.className = "st-key-editor";
  const frame = Object.assign(document.createElement("iframe"), { srcdoc: "<body>" });
  const page = container.appendChild(frame).contentDocument;
  const element = Object.assign(page.createElement("div"), { className: "ace_editor" });
  const listeners = [];
  const ace = {
    page,
    value: "",
    options: { readOnly: true },
    container: element,
    getValue: () => ace.value,
    setValue(text) {
      for (ace.value of ["", text]) for (const listener of listeners) listener();
      ace.canUndo = true;
    },
    setOptions: (options) => Object.assign(ace.options, options),
    on: (_, listener) => listeners.push(listener),
    session: {
      setAnnotations: (annotations) => Object.assign(ace, { annotations }),
      getUndoManager: () => ({ reset: () => Object.assign(ace, { canUndo: false }) }),
    },
  };
  page.body.append(Object.assign(element, { env: { editor: ace } }));
  return ace;
}

function mountEditor(data) {
  const ace = addEditorFrame();
  const editor = mount(renderEditor, data);
  const [run, download, reset] = editor.buttons;
  const type = (text) => flushMicrotasks(ace.setValue(text));
  return { ...editor, ace, run, download, reset, type };
}

function mountHandIn(data) {
  const form = mount(renderHandIn, { file: { format: "f" }, longestName: 80, ...data });
  const typeName = (name) => {
    form.input.value = name;
    form.input.dispatchEvent(new Event("input"));
  };
  return { ...form, submit: form.buttons[0], typeName };
}

test("editor starts unlocked with the starter code and no undo history", () => {
  store({ draft: 1, hints: "damaged" });
  const { ace, takeMessages, getStatus } = mountEditor();
  assert.deepEqual([ace.value, ace.options.readOnly, ace.canUndo], [STARTER, false, false]);
  assert.deepEqual([takeMessages(), getStatus()], [[{ source: null, hints: [] }], ""]);
});

test("editor opens a version 1 draft", () => {
  const path = `${import.meta.dirname}/../../../fixtures/formats/v1.json`;
  const entries = JSON.parse(readFileSync(path, "utf8")).draft;
  store(entries);
  const { ace, takeMessages } = mountEditor({ longest: 20_000 });
  assert.equal(ace.value, entries.draft);
  assert.deepEqual(takeMessages(), [{ source: entries.ran, hints: entries.hints }]);
});

test("editor attaches to an iframe that loads late", () => {
  store({ draft: "code" });
  const { parentElement } = mount(renderEditor);
  assert.equal(parentElement.querySelector("[data-ready]"), null);
  const ace = addEditorFrame();
  document.querySelector("iframe").dispatchEvent(new Event("load"));
  assert.deepEqual([ace.value, parentElement.firstChild.dataset.ready], ["code", ""]);
});

test("editor theme follows the color scheme without resetting the text", async () => {
  const { ace, parentElement, type } = mountEditor();
  assert.equal(ace.options.theme, "ace/theme/chrome");
  await type("code");
  parentElement.firstChild.style.colorScheme = "dark";
  document.documentElement.dataset.theme = "dark";
  await flushMicrotasks();
  assert.deepEqual([ace.options.theme, ace.canUndo], ["ace/theme/tomorrow_night", true]);
});

test("typing saves the draft, and running sends it", async () => {
  const { run, type, takeMessages, getStatus } = mountEditor({ known: true });
  takeMessages();
  await type("0123456789ab");
  assert.deepEqual([readStored().draft, readStored().ran], ["0123456789ab", null]);
  assert.deepEqual([takeMessages(), getStatus()], [[], words.editor.saved]);
  run.click();
  run.click();
  assert.deepEqual(takeMessages(), Array(2).fill({ source: "0123456789a", hints: [] }));
  assert.deepEqual([readStored().ran, getStatus()], ["0123456789ab", words.editor.saved]);
  await type("edited");
  assert.equal(getStatus(), words.editor.changed);
});

test("only Ctrl+Enter and Cmd+Enter run, and only if the host runs code", () => {
  const { ace, update, takeMessages } = mountEditor({ known: true });
  takeMessages();
  const press = (options) => {
    const event = new KeyboardEvent("keydown", { cancelable: true, ...options });
    ace.page.dispatchEvent(event);
    return [takeMessages().length, event.defaultPrevented];
  };
  assert.deepEqual(press({ key: "Enter", ctrlKey: true }), [1, true]);
  assert.deepEqual(press({ key: "Enter", metaKey: true }), [1, true]);
  assert.deepEqual(press({ key: "Enter" }), [0, false]);
  assert.deepEqual(press({ key: "a", ctrlKey: true }), [0, false]);
  update({ canRun: false });
  assert.deepEqual(press({ key: "Enter", ctrlKey: true }), [0, true]);
  assert.equal(mount(renderEditor, { canRun: false }).buttons[0].disabled, true);
});

test("draft is resent only to a server that does not have it", () => {
  store({ draft: "b", ran: "a" });
  const first = mountEditor();
  assert.equal(first.getStatus(), words.editor.changed);
  first.update({ known: true });
  assert.deepEqual(first.takeMessages(), [{ source: "a", hints: [] }]);
  assert.deepEqual(mount(renderEditor, { known: true }).takeMessages(), []);
  first.update({ known: false });
  assert.equal(first.takeMessages().length, 1);
  store({ ran: "c" });
  assert.equal(mount(renderEditor, { known: true }).takeMessages()[0].source, "c");
});

test("error is annotated only while the draft is the code that ran", async () => {
  store({ draft: "a", ran: "a" });
  const { ace, update, type } = mountEditor({ error: { line: 3, text: "message" } });
  assert.deepEqual(ace.annotations, [{ row: 2, text: "message", type: "error" }]);
  await type("b");
  update();
  assert.deepEqual(ace.annotations, []);
});

test("reset requires confirmation and preserves hint counts", () => {
  store({ draft: "a", ran: "a", hints: [2] });
  const { ace, reset, takeMessages } = mountEditor();
  takeMessages();
  globalThis.confirm = () => false;
  reset.click();
  assert.deepEqual([ace.value, takeMessages()], ["a", []]);
  globalThis.confirm = () => true;
  reset.click();
  assert.deepEqual([ace.value, takeMessages()], [STARTER, [{ source: null, hints: [2] }]]);
  assert.deepEqual(readStored(), { draft: STARTER, ran: null, hints: [2], name: "" });
});

test("hints opened on the server are stored without a reply", () => {
  const { update, takeMessages } = mountEditor({ known: true, hints: [0, 0] });
  assert.equal(readStored(), null);
  takeMessages();
  update({ hints: [0, 1] });
  assert.deepEqual(readStored().hints, [0, 1]);
  storeFromOtherTab(readStored());
  assert.deepEqual(takeMessages(), []);
});

test("saving merges with another tab's entries, and hint counts never decrease", () => {
  draft.open(STARTER);
  draft.save({ hints: [3, 0, 0] });
  store({ draft: "other tab", name: "other", hints: [0, 2] });
  draft.save({ name: "name", hints: [1, 1, 1, 4] });
  assert.deepEqual(readStored(), {
    draft: "other tab",
    ran: null,
    name: "name",
    hints: [3, 2, 1, 4],
  });
});

test("editor follows another tab until it is detached", () => {
  const { ace, parentElement, takeMessages, getStatus } = mountEditor();
  takeMessages();
  storeFromOtherTab({ draft: "b", ran: "a" });
  assert.deepEqual([ace.value, getStatus()], ["b", words.editor.changed]);
  assert.deepEqual(takeMessages(), [{ source: "a", hints: [] }]);
  parentElement.remove();
  storeFromOtherTab({ draft: "c", ran: "c" });
  storeFromOtherTab({ draft: "d", ran: "d" });
  assert.deepEqual([ace.value, takeMessages(), draft.saved.draft], ["b", [], "c"]);
});

test("without storage, the draft lasts for the session and can be downloaded", async () => {
  mock.getter(window, "localStorage", () => assert.fail("Storage is blocked"));
  const { type, run, download, getStatus } = mountEditor();
  run.click();
  await type("code");
  assert.equal(getStatus(), words.editor.notSaved);
  download.click();
  assert.deepEqual([downloads[0].name, await downloads[0].blob.text()], ["solution.py", "code"]);
  const form = mountHandIn();
  form.typeName("a");
  assert.deepEqual(
    [form.takeMessages()[0].source, form.getStatus()],
    ["code", words.editor.notSaved],
  );
});

test("after a failed write, the older stored draft is not restored", () => {
  const readOnlyStorage = { getItem: (key) => (key === KEY ? '{"draft": "old"}' : null) };
  mock.getter(window, "localStorage", () => readOnlyStorage);
  draft.open(STARTER);
  draft.save({ draft: "new" });
  draft.open(STARTER);
  assert.deepEqual([draft.saved.draft, draft.isStored], ["new", false]);
});

for (const [name, entries, data, source] of [
  ["an edited draft", { draft: "b", ran: "a" }, {}, "b"],
  ["a draft that has never run", { draft: "b" }, { known: true }, "b"],
  ["the starter code, after another run", { ran: "a" }, {}, STARTER],
  ["nothing for the untouched starter code", {}, {}, null],
  ["nothing if the host runs no code", { draft: "b" }, { canRun: false }, null],
]) {
  test(`hand-in form grades ${name}`, () => {
    store(entries);
    assert.deepEqual(mountHandIn(data).takeMessages(), [{ source, hints: [] }]);
  });
}

test("hand-in requires the server's file, a name, and code within the limit", () => {
  store({ draft: "0123456789a" });
  const { update, submit, input, typeName, getStatus } = mountHandIn({ file: null });
  assert.deepEqual([submit.disabled, input.maxLength], [true, 80]);
  update({ file: {} });
  typeName("  ");
  submit.click();
  assert.deepEqual([getStatus(), document.activeElement === input], [words.handIn.noName, true]);
  typeName("a");
  assert.deepEqual([getStatus(), readStored().name], ["", "a"]);
  submit.click();
  assert.deepEqual([getStatus(), downloads], [words.handIn.tooLong, []]);
});

test("hand-in downloads the current name and draft under a safe file name", async () => {
  store({ draft: "0123456789" });
  const { submit, input, typeName, getStatus } = mountHandIn({ file: { code: "", hints: [1] } });
  typeName(" ../élève  1! ");
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "a" }));
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  typeName("?");
  submit.click();
  assert.deepEqual(
    downloads.map(({ name }) => name),
    ["élève-1.hand-in.json", "hand-in.json"],
  );
  const expected = { code: "0123456789", hints: [1], name: "../élève  1!" };
  assert.deepEqual(JSON.parse(await downloads[0].blob.text()), expected);
  assert.equal(getStatus(), words.handIn.downloaded);
});

test("opened submission replaces the draft once, and keeps higher hint counts", () => {
  store({ draft: "a", ran: "a", hints: [3, 0], name: "old" });
  const { update, input, takeMessages } = mountHandIn({ known: true });
  takeMessages();
  const opened = { id: "1", name: "new", code: "b", hints: [1, 2] };
  update({ opened });
  update({ opened });
  assert.deepEqual([takeMessages(), input.value], [[{ source: "b", hints: [3, 2] }], "new"]);
  update({ opened: { ...opened, id: "2" } });
  assert.equal(takeMessages().length, 1);
  update({ opened: { ...opened, id: "3", code: STARTER } });
  assert.equal(takeMessages()[0].source, null);
});

test("hand-in form follows another tab until it is detached", () => {
  const { input, parentElement, takeMessages } = mountHandIn();
  takeMessages();
  storeFromOtherTab({ draft: "a", name: "name" });
  assert.deepEqual([takeMessages(), input.value], [[{ source: "a", hints: [] }], "name"]);
  parentElement.remove();
  storeFromOtherTab({ draft: "b" });
  assert.deepEqual(takeMessages(), []);
});
