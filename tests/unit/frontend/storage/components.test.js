/** The components that carry stores, tables and files between Python and the browser. */
import "../../../helpers/dom.js";
import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, mock, test } from "node:test";
import saveFile from "../../../../ui/web/download.js";
import showShelf from "../../../../ui/web/shelf.js";
import { read, readStoreText, update } from "../../../../ui/web/storage.js";
import syncEntries from "../../../../ui/web/stored_entries.js";
import syncTables from "../../../../ui/web/stored_tables.js";
import { holdsData, keepStep } from "../../../../ui/web/tables.js";
import showUnreadableStore from "../../../../ui/web/unreadable_store.js";
import { shelf as shelfWords } from "../../../../ui/web/words.js";
import {
  blockStorage,
  createComponent,
  getKey,
  resetStorage,
  writeFromOtherTab,
} from "../../../helpers/fake_storage.js";

const DEBOUNCE_MS = 100;

/** Return a function that gives the name and text of each file downloaded so far. */
function recordDownloads() {
  const createUrl = mock.method(URL, "createObjectURL", () => "blob:file");
  const click = mock.method(HTMLAnchorElement.prototype, "click", () => {});
  const readDownload = async (call, index) => [
    call.this.download,
    await createUrl.mock.calls[index].arguments[0].text(),
  ];
  return () => Promise.all(click.mock.calls.map(readDownload));
}

beforeEach(() => {
  resetStorage();
  mock.timers.enable({ apis: ["setTimeout"] });
});

afterEach(() => {
  document.body.replaceChildren();
  mock.reset();
});

describe("stored entries", () => {
  const IDLE_STATUS = { stored: null, news: null, writeFailed: false, writtenRevision: 7 };
  const FAILED_STATUS = { ...IDLE_STATUS, writeFailed: true, writtenRevision: null };

  function mountStore(visit = crypto.randomUUID()) {
    const component = createComponent(syncEntries);
    const defaults = { store: "class", visit, heard: true, changed: {}, revision: 7 };
    return {
      ...component,
      render: (data) =>
        component.render({ ...defaults, writeFailed: false, maxLength: 1000, ...data }),
      takeStatuses(elapsedMs = DEBOUNCE_MS) {
        mock.timers.tick(elapsedMs);
        return component.takeMessages();
      },
    };
  }

  test("valid entries are sent at once, cut one character past the limit", () => {
    update("class", { head: { a: 1 }, invalid: 5 });
    const store = mountStore();
    store.render({ heard: false });
    store.render({ heard: false, maxLength: 5 });
    assert.deepEqual(store.takeMessages(), [
      { ...IDLE_STATUS, stored: '{"head":{"a":1}}' },
      { ...IDLE_STATUS, stored: '{"head' },
    ]);
  });

  test("a repeated change is written once per session, without a reply", () => {
    const store = mountStore("first");
    store.render({ changed: { a: { version: 1 } } });
    assert.deepEqual(read("class"), { a: { version: 1 } });
    update("class", { a: { version: 2 } });
    store.render({ changed: { a: { version: 1 }, b: {} } });
    mountStore("first").render({ changed: { a: { version: 1 }, b: {} } });
    assert.deepEqual(read("class"), { a: { version: 2 }, b: {} });
    assert.deepEqual(store.takeStatuses(), []);
    mountStore("second").render({ changed: { a: { version: 1 }, b: null } });
    assert.deepEqual(read("class"), { a: { version: 1 } });
  });

  test("a value is written again if the server dropped it and then repeats it", () => {
    const store = mountStore();
    store.render({});
    assert.equal(readStoreText("class"), null);
    store.render({ changed: { a: { version: 1 } } });
    update("class", { a: { version: 2 } });
    store.render({});
    store.render({ changed: { a: { version: 1 } } });
    assert.deepEqual(read("class"), { a: { version: 1 } });
  });

  test("changes over 100,000 characters are acknowledged", () => {
    const store = mountStore();
    const makeChanges = (length) => ({ a: {}, b: { text: "x".repeat(length - 13) } });
    store.render({ changed: makeChanges(100_000) });
    assert.deepEqual(store.takeStatuses(), []);
    store.render({ changed: makeChanges(100_001) });
    assert.deepEqual(store.takeStatuses(), [IDLE_STATUS]);
  });

  test("a failed write is reported once, and retried until it succeeds", () => {
    const store = mountStore();
    const changed = { a: { text: "x".repeat(100_001) } };
    localStorage.setQuota(0);
    store.render({ changed });
    assert.deepEqual(store.takeStatuses(), [FAILED_STATUS]);
    store.render({ changed, writeFailed: true });
    assert.deepEqual(store.takeStatuses(), []);
    localStorage.setQuota(Number.POSITIVE_INFINITY);
    store.render({ writeFailed: true });
    assert.deepEqual([store.takeStatuses(), read("class")], [[IDLE_STATUS], changed]);
  });

  test("another tab's changes are batched, and replace a pending write", () => {
    const store = mountStore();
    localStorage.setQuota(0);
    store.render({ changed: { a: { tab: 1 } } });
    writeFromOtherTab("class", { a: { tab: 2 } });
    assert.deepEqual(store.takeStatuses(DEBOUNCE_MS - 1), []);
    writeFromOtherTab("class", { a: { tab: 2 }, b: {} });
    assert.deepEqual(store.takeStatuses(1), [{ ...IDLE_STATUS, news: '{"a":{"tab":2},"b":{}}' }]);
    assert.deepEqual(store.takeStatuses(), []);
    writeFromOtherTab("class", { b: {} });
    assert.deepEqual(store.takeStatuses(), [{ ...IDLE_STATUS, news: '{"a":null}' }]);
  });

  test("an immediate status cancels the scheduled one", () => {
    const store = mountStore();
    store.render({});
    writeFromOtherTab("class", { a: {} });
    store.render({ heard: false });
    assert.deepEqual(store.takeStatuses(), [
      { ...IDLE_STATUS, stored: '{"a":{}}', news: '{"a":{}}' },
    ]);
  });

  test("an unmounted component stops listening", () => {
    const store = mountStore();
    store.render({});
    store.parentElement.remove();
    writeFromOtherTab("class", { a: {} });
    document.body.append(store.parentElement);
    writeFromOtherTab("class", { b: {} });
    assert.deepEqual(store.takeStatuses(), []);
  });
});

describe("stored tables", () => {
  test("the server is answered unless only a step was sent and it was stored", () => {
    const { render, takeMessages } = createComponent(syncTables);
    for (const data of [null, "rows", null]) {
      render({ name: "tab-a-1", title: "A", data, work: "work" });
    }
    assert.deepEqual(takeMessages(), [
      { fingerprint: "a", outcome: "needs data" },
      { fingerprint: "a", outcome: "kept", dropped: "" },
    ]);
  });

  test("a request gets the data only if the server lacks it", () => {
    const { render, takeMessages } = createComponent(syncTables);
    keepStep({ name: "tab-a-1", title: "A", data: "rows", work: "work" });
    for (const held of [false, true]) render({ wanted: "tab-a-1", held });
    const expected = { name: "tab-a-1", work: "work", latest: false };
    assert.deepEqual(takeMessages(), [
      { ...expected, data: "rows" },
      { ...expected, data: null },
    ]);
  });
});

describe("table list", () => {
  const saveStep = (name, title) => keepStep({ name, title, data: "rows", work: "work" });

  test("other stored tables are listed as they change, and open at their latest step", () => {
    const { parentElement, render, takeMessages } = createComponent(showShelf);
    const listTags = () =>
      [...parentElement.querySelectorAll(".shelf > *")].map((e) => e.localName);
    render({ inUse: "a", own: false });
    assert.deepEqual(listTags(), []);
    render({ inUse: "a", own: true });
    saveStep("tab-a-1", "A");
    assert.deepEqual(listTags(), ["button"]);
    for (const name of ["tab-b-1", "tab-b-2"]) saveStep(name, "<b>");
    assert.deepEqual(listTags(), ["span", "button", "button"]);
    assert.equal(parentElement.children.length, 1);
    const button = parentElement.querySelector("button");
    assert.deepEqual(
      [button.textContent, button.title],
      ["<b>", shelfWords.open({ title: "<b>" })],
    );
    button.click();
    assert.deepEqual(takeMessages(), [{ open: "tab-b-2" }]);
  });

  test("data is forgotten only after confirmation", () => {
    const { parentElement, render, takeMessages } = createComponent(showShelf);
    saveStep("tab-a-1", "A");
    render({ inUse: "built-in", own: false });
    for (const isConfirmed of [false, true]) {
      globalThis.confirm = () => isConfirmed;
      parentElement.querySelector(".forget").click();
      assert.equal(holdsData(), !isConfirmed);
      assert.deepEqual(takeMessages(), isConfirmed ? [{ forget: true }] : []);
    }
    assert.equal(parentElement.querySelector("button"), null);
    render({ inUse: "unstored", own: true });
    assert.equal(parentElement.querySelectorAll(".forget").length, 1);
  });
});

test("an unreadable store can be downloaded, and is deleted only after confirmation", async () => {
  const getDownloads = recordDownloads();
  const { parentElement, render, takeMessages } = createComponent(showUnreadableStore);
  localStorage[getKey("course")] = "{damaged";
  render({ store: "course" });
  render({ store: "course" });
  const [downloadButton, deleteButton, ...others] = parentElement.querySelectorAll("button");
  downloadButton.click();
  assert.deepEqual([await getDownloads(), others], [[["descent-lab-course.json", "{damaged"]], []]);
  for (const isConfirmed of [false, true]) {
    globalThis.confirm = () => isConfirmed;
    deleteButton.click();
    assert.equal(readStoreText("course"), isConfirmed ? null : "{damaged");
    assert.deepEqual(takeMessages(), isConfirmed ? [{}] : []);
  }
  blockStorage();
  deleteButton.click();
  assert.deepEqual(takeMessages(), []);
});

test("each generated file is downloaded and acknowledged once", async () => {
  const getDownloads = recordDownloads();
  const { render, takeMessages } = createComponent(saveFile);
  for (const id of ["a", "a", "b"]) render({ id, name: `${id}.csv`, content: `é${id}` });
  assert.deepEqual(await getDownloads(), [
    ["a.csv", "éa"],
    ["b.csv", "éb"],
  ]);
  assert.deepEqual(takeMessages(), [{ saved: "a" }, { saved: "b" }]);
});
