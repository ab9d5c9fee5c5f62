/** Validation, writes and clearing in storage.js, and the table cache in tables.js. */
import "../../../helpers/dom.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, describe, test } from "node:test";
import * as storage from "../../../../ui/web/storage.js";
import * as tables from "../../../../ui/web/tables.js";
import {
  blockStorage,
  getKey,
  resetStorage,
  writeFromOtherTab,
} from "../../../helpers/fake_storage.js";

const ATTEMPT = { answer: "A", revealed: false, desk: null };
const SHARED_STORES = ["challenges", "answers", "course", "class", "seat"];
const TAB_STORES = ["scenes", "formulas", "tables"];

const readFixture = (name) =>
  JSON.parse(readFileSync(`${import.meta.dirname}/../../../fixtures/formats/${name}`, "utf8"));
const makeText = (length) => "x".repeat(length);
const isValid = (store, name, value) =>
  Object.hasOwn(storage.read(store, JSON.stringify({ [name]: value })), name);
const listKeys = (area) => Object.keys(area).sort();

beforeEach(() => {
  resetStorage();
  storage.clearTabStorage();
});

describe("released formats", () => {
  test("every entry of each store is valid", () => {
    for (const [store, entries] of [
      ["challenges", readFixture("v1.json").draft],
      ["formulas", readFixture("formulas-v1.json")],
      ["class", readFixture("class-v1.json")],
      ["class", readFixture("class-v1-packed.json")],
    ]) {
      assert.deepEqual(storage.read(store, JSON.stringify(entries)), entries);
    }
  });

  test("answers, scenes and tables are found under their keys", () => {
    const fixture = readFixture("browser-v1.json");
    Object.assign(localStorage, fixture.localStorage);
    Object.assign(sessionStorage, fixture.sessionStorage);
    const stored = { ...fixture.localStorage, ...fixture.sessionStorage };
    for (const store of ["answers", "scenes", "tables"]) {
      assert.deepEqual(storage.read(store), JSON.parse(stored[getKey(store)]));
    }
    const [[fingerprint, { works }]] = tables.kept();
    assert.deepEqual(tables.fetchStep(fixture.address.replace("?s=", ""), true), {
      data: stored[getKey(`table-${fingerprint}`)],
      work: works[0].packed,
      latest: false,
    });
  });

  test("the unnamed table of version 1 outlasts new tables until it is forgotten", () => {
    const { tab } = readFixture("v1.json");
    Object.assign(sessionStorage, { [getKey("data")]: tab.data, [getKey("work")]: tab.work });
    assert.equal(tables.holdsData(), true);
    tables.keepStep({ name: "tab-a-1", title: "A", data: "data", work: "work" });
    assert.deepEqual(tables.fetchStep("tab", true), tab);
    storage.update("scenes", {});
    tables.forget();
    assert.deepEqual(listKeys(sessionStorage), [getKey("scenes")]);
    assert.equal(tables.holdsData(), false);
  });
});

describe("validation", () => {
  test("each length limit is inclusive", () => {
    const makeWorks = (count) => Array(count).fill({ name: "", packed: "" });
    const makeTable = (works) => ({ title: "", used: 0, works });
    for (const [store, name, maxLength, makeValue = makeText] of [
      ["challenges", "name", 1000],
      ["challenges", "hints", 100, (count) => Array(count).fill(0)],
      ["answers", "place", 1000],
      ["answers", "quiz-a", 10_000, (length) => ({ ...ATTEMPT, answer: makeText(length) })],
      ["scenes", "scene-a", 500_000, (length) => ({ ...ATTEMPT, desk: makeText(length) })],
      ["formulas", "dw", 100_000],
      ["formulas", "db", 100_000],
      ["course", "downloaded", 64],
      ["seat", "device", 100],
      ["seat", "room", 100],
      ["seat", "ended", 100],
      ["tables", "a", 1000, (count) => makeTable(makeWorks(count))],
      ["tables", "b", 40, (length) => makeTable([{ name: makeText(length), packed: "" }])],
    ]) {
      const results = [0, 1].map((excess) => isValid(store, name, makeValue(maxLength + excess)));
      assert.deepEqual(results, [true, false], `${store}.${name}`);
    }
  });

  test("each entry has a type", () => {
    const table = { title: "", used: 0, works: [] };
    for (const [store, name, valid, ...invalid] of [
      ["challenges", "draft", makeText(1_000_000), null, 5, ["x"]],
      ["challenges", "ran", null, 5],
      ["challenges", "hints", [0, 4], [0, -1], [0.5], ["1"], "1"],
      ["answers", "constructor", { ...ATTEMPT, answer: null, option: "a" }, null, "A", {}],
      ["answers", "quiz-a", ATTEMPT, { ...ATTEMPT, revealed: 1 }, { ...ATTEMPT, desk: 1 }],
      ["course", "packed", "text", null, {}],
      ["course", "used", false, 0],
      ["class", "head", {}, [], null, "text"],
      ["seat", "last", {}, []],
      ["seat", "receipts", {}, []],
      ["seat", "expires", 1.5, "1", null],
      ["tables", "a", table, { ...table, used: "0" }, { ...table, title: 0 }],
      ["tables", "a", table, { ...table, works: [{ name: "" }] }],
    ]) {
      assert.equal(isValid(store, name, valid), true, `${store}.${name}`);
      for (const value of invalid) assert.equal(isValid(store, name, value), false, name);
    }
    assert.equal(isValid("formulas", "unknown", "text"), false);
  });

  test("a store that is not a JSON object reads as empty, and can be written", () => {
    for (const json of ["{", "[{}]", "null", '"text"']) {
      localStorage[getKey("class")] = json;
      assert.deepEqual(storage.read("class"), {});
      storage.update("class", { head: {} });
      assert.equal(storage.readStoreText("class"), '{"head":{}}');
    }
  });
});

describe("writing", () => {
  test("each store is written to its own area, and can be removed", () => {
    for (const store of [...SHARED_STORES, ...TAB_STORES]) storage.update(store, {});
    assert.deepEqual(listKeys(localStorage), SHARED_STORES.map(getKey).sort());
    assert.deepEqual(listKeys(sessionStorage), TAB_STORES.map(getKey).sort());
    for (const store of [...SHARED_STORES, ...TAB_STORES]) storage.removeStore(store);
    assert.deepEqual({ ...localStorage, ...sessionStorage }, {});
  });

  test("an update keeps other entries, even invalid ones, and a valid null", () => {
    const stored = { draft: "old", ran: "old", name: "A", hints: [1], unknown: 1 };
    localStorage[getKey("challenges")] = JSON.stringify(stored);
    const changes = { draft: "new", ran: null, name: null, hints: undefined };
    assert.equal(storage.update("challenges", changes), true);
    assert.equal(storage.readStoreText("challenges"), '{"draft":"new","ran":null,"unknown":1}');
    assert.deepEqual(storage.read("challenges"), { draft: "new", ran: null });
  });

  test("a store has no limit on its entry count", () => {
    const answers = Array.from({ length: 2000 }, (_, index) => [`quiz-${index}`, ATTEMPT]);
    storage.update("answers", Object.fromEntries(answers));
    storage.update("answers", { place: "a" });
    assert.equal(Object.keys(storage.read("answers")).length, 2001);
  });

  test("full or blocked storage fails a write and throws nothing", () => {
    localStorage.setQuota(5);
    assert.equal(storage.update("answers", { place: "a" }), false);
    blockStorage();
    assert.equal(storage.update("answers", {}), false);
    assert.deepEqual([storage.read("answers"), storage.namesFrom("")], [{}, []]);
    assert.deepEqual([storage.readText("data"), storage.isTabOutdated()], [null, false]);
  });

  test("a listener gets another tab's valid changes to its store until it stops", () => {
    const received = [];
    storage.update("answers", { same: ATTEMPT, removed: ATTEMPT, place: "a" });
    const stop = storage.follow("answers", (changes) => received.push(changes));
    writeFromOtherTab("class", { head: {} });
    writeFromOtherTab("answers", { same: ATTEMPT, added: ATTEMPT, place: "b", invalid: 1 });
    stop();
    writeFromOtherTab("answers", {});
    assert.deepEqual(received, [{ removed: null, added: ATTEMPT, place: "b" }]);
  });
});

describe("clearing", () => {
  test("only a teacher's stores and other applications' keys remain", () => {
    for (const store of [...SHARED_STORES, ...TAB_STORES]) storage.update(store, {});
    storage.writeText("table-a", "data");
    sessionStorage["descent-lab.a.v1.other"] = sessionStorage["other.descent-lab.b.v1"] = "";
    assert.deepEqual(storage.namesFrom("").sort(), [...TAB_STORES, "table-a"].sort());
    storage.clearSharedStorage();
    storage.clearTabStorage();
    assert.deepEqual(listKeys(localStorage), ["class", "cleared", "course"].map(getKey));
    assert.deepEqual(storage.namesFrom(""), ["cleared"]);
    assert.equal(storage.readText("cleared"), localStorage[getKey("cleared")]);
  });

  test("an outdated tab writes only a teacher's stores until it has cleared itself", () => {
    for (let clearCount = 0; clearCount < 2; clearCount++) {
      storage.clearSharedStorage();
      assert.equal(storage.isTabOutdated(), true);
      for (const store of SHARED_STORES) assert.equal(storage.update(store, {}), true);
      assert.deepEqual(listKeys(localStorage), ["class", "cleared", "course"].map(getKey));
      storage.clearTabStorage();
      storage.update("answers", { place: "a" });
      assert.deepEqual(storage.read("answers"), { place: "a" });
    }
  });

  test("a tab is not outdated if the user has deleted the browser's site data", () => {
    storage.clearSharedStorage();
    storage.clearTabStorage();
    resetStorage();
    assert.equal(storage.isTabOutdated(), false);
  });

  test("other tabs' writes stop before the first removal", (context) => {
    const states = [];
    context.mock.method(localStorage, "removeItem", () => states.push(storage.isTabOutdated()));
    storage.clearSharedStorage();
    assert.equal(states[0], true);
  });

  test("a clearing is recorded even if storage was full", () => {
    storage.update("challenges", { draft: makeText(100) });
    localStorage.setQuota(storage.readStoreText("challenges").length);
    storage.clearSharedStorage();
    assert.equal(storage.isTabOutdated(), true);
  });

  test("a reopened tab clears itself only if it missed a clearing", async () => {
    localStorage[getKey("cleared")] = "current";
    for (const [clearId, expected] of [
      ["current", "private"],
      ["older", null],
    ]) {
      Object.assign(sessionStorage, { [getKey("cleared")]: clearId, [getKey("data")]: "private" });
      const reloaded = await import(`../../../../ui/web/storage.js?${clearId}`);
      assert.equal(reloaded.readText("data"), expected);
    }
  });
});

describe("tables", () => {
  const listTables = () => tables.kept().map(([fingerprint]) => fingerprint);
  const listWorks = () => tables.kept()[0][1].works.map(({ name }) => name);
  const saveStep = (fingerprint, { step = 1, data = null, work = `work ${step}` }) =>
    tables.keepStep({
      name: `tab-${fingerprint}-${step}`,
      title: `${fingerprint}.csv`,
      data,
      work,
    });

  beforeEach((context) => {
    let time = 0;
    context.mock.method(Date, "now", () => ++time);
  });

  test("a step is found by name, or else the latest step on the same data", () => {
    assert.deepEqual(saveStep("a", {}), { outcome: "needs data" });
    assert.equal(tables.holdsData(), false);
    assert.deepEqual(saveStep("a", { data: "rows" }), { outcome: "kept", dropped: "" });
    assert.equal(tables.holdsData(), true);
    for (const step of [2, 3, 2]) saveStep("a", { step });
    assert.deepEqual(listWorks(), ["tab-a-1", "tab-a-3", "tab-a-2"]);
    for (const [name, withData, expected] of [
      ["tab-a-3", true, { data: "rows", work: "work 3", latest: false }],
      ["tab-a-9", false, { data: null, work: "work 2", latest: true }],
      ["tab-b-1", true, { data: null, work: null, latest: true }],
    ]) {
      assert.deepEqual(tables.fetchStep(name, withData), expected);
    }
  });

  test("a table without steps is not listed", () => {
    storage.update("tables", { a: { title: "", used: 0, works: [] } });
    assert.deepEqual(listTables(), []);
  });

  test("the eleventh table evicts the least recently used", () => {
    for (const fingerprint of "abcdefghij") saveStep(fingerprint, { data: "rows" });
    assert.equal(saveStep("a", { data: "rows" }).dropped, "");
    assert.deepEqual(saveStep("k", { data: "rows" }), { outcome: "kept", dropped: "b.csv" });
    assert.deepEqual(listTables(), [..."kajihgfedc"]);
    assert.equal(storage.readText("table-b"), null);
  });

  test("tables are evicted beyond 3.5 million characters", () => {
    saveStep("a", { data: makeText(1) });
    saveStep("b", { data: makeText(1_500_000) });
    assert.equal(saveStep("c", { data: makeText(1_999_999) }).dropped, "");
    assert.equal(saveStep("d", { data: makeText(1) }).dropped, "a.csv");
    assert.equal(saveStep("e", { data: makeText(2_000_000) }).dropped, "b.csv; c.csv");
    assert.deepEqual(listTables(), ["e", "d"]);
  });

  test("a smaller quota evicts too, but a table that cannot fit evicts nothing", () => {
    sessionStorage.setQuota(3000);
    for (const fingerprint of "ab") saveStep(fingerprint, { data: fingerprint.repeat(1000) });
    const before = { ...sessionStorage };
    assert.deepEqual(saveStep("c", { data: makeText(3000) }), { outcome: "refused" });
    assert.deepEqual({ ...sessionStorage }, before);
    assert.deepEqual(saveStep("c", { data: makeText(1000) }), {
      outcome: "kept",
      dropped: "a.csv",
    });
    assert.equal(saveStep("c", { work: makeText(1000) }).outcome, "refused");
  });

  test("a table keeps its last 100 steps", () => {
    for (let step = 0; step <= 100; step++) saveStep("a", { step, data: "rows" });
    assert.deepEqual([listWorks().length, listWorks()[0]], [100, "tab-a-1"]);
  });

  test("a table keeps 80,000 characters of steps, and always the latest", () => {
    const stepCounts = [1, 79_999, 1, 2, 80_001].map((length, step) => {
      saveStep("a", { step, data: "rows", work: makeText(length) });
      return listWorks().length;
    });
    assert.deepEqual(stepCounts, [1, 2, 2, 2, 1]);
    assert.deepEqual(listWorks(), ["tab-a-4"]);
  });
});
