/** Downloading Pyodide and running jobs, with a mock in place of the worker. */
import "../../../helpers/dom.js";
import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { download } from "../../../../ui/web/python/download.js";
import renderErrand from "../../../../ui/web/python/errand.js";
import { run } from "../../../../ui/web/python/runner.js";
import { Sandbox } from "../../../../ui/web/python/sandbox.js";
import { python as words } from "../../../../ui/web/words.js";

const RUNTIME = { base: "https://runtime.invalid/v1/", wheel: "local.whl", bytes: 1000 };
const LOCK = JSON.stringify({ packages: { numpy: { file_name: "cdn.whl" } } });
const SNAPSHOT = "memory snapshot";

let now, requests, workers, isOffline, onStart;

const flushMicrotasks = () => new Promise(setImmediate);
const decode = (buffer) => new TextDecoder().decode(buffer);
const makeOrder = (owner, ticket = "ticket") => ({
  ...{ owner, ticket, job: `job ${ticket}` },
  ...{ harness: "harness", runtime: RUNTIME, longest: 1000 },
});

function advanceTime(milliseconds) {
  for (let elapsed = 0; elapsed < milliseconds; elapsed += 100) {
    now += 100;
    mock.timers.tick(100);
  }
}

/** Flush pending callbacks until `condition` holds. Reading a response takes several turns. */
async function waitUntil(condition) {
  for (let turn = 0; !condition(); turn++) {
    assert.ok(turn < 10_000, `Timed out waiting for ${condition}`);
    await flushMicrotasks();
  }
}

/** Both ends of a channel are one mock worker, which records the jobs that it receives. */
class MockChannel {
  jobs = [];
  port1 = { postMessage: (job) => this.jobs.push(job), close: () => {} };
  port2 = this;
  emit(...messages) {
    for (const data of messages) this.port1.onmessage?.({ data });
  }
}

async function finishNextJob(...events) {
  await waitUntil(() => workers.at(-1)?.jobs.length);
  const job = workers.at(-1).jobs.shift();
  workers.at(-1).emit(...events, { done: true });
  await flushMicrotasks();
  return job;
}

async function startSandbox() {
  const sandbox = new Sandbox();
  await sandbox.start({}, "harness");
  return sandbox;
}

beforeEach(() => {
  [now, requests, workers, isOffline] = [0, [], [], false];
  onStart = (worker) => worker.emit({ done: true, fresh: SNAPSHOT });
  mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  mock.method(performance, "now", () => now);
  globalThis.MessageChannel = MockChannel;
  mock.method(globalThis, "fetch", async (url, options) => {
    requests.push({ url: `${url}`, options });
    const name = `${url}`.split("/").at(-1);
    return new Response(name.endsWith(".json") ? LOCK : name, { status: isOffline ? 404 : 200 });
  });
  mock.getter(HTMLIFrameElement.prototype, "contentWindow", function () {
    return {
      postMessage: (parts, _origin, [worker]) => {
        workers.push(Object.assign(worker, { parts, frame: this }));
        queueMicrotask(() => onStart(worker));
      },
    };
  });
});
afterEach(() => {
  document.body.replaceChildren();
  mock.reset();
});

test("download fetches each file without a referrer, and reports progress", async () => {
  const shares = [];
  const files = await download(RUNTIME, (share) => shares.push(share));
  const names = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];
  const expected = { "pyodide-lock.json": LOCK, numpy: "local.whl", worker: "worker.js" };
  for (const name of names) expected[name] = name;
  const actual = Object.entries(files).map(([name, content]) => [name, decode(content)]);
  assert.deepEqual(Object.fromEntries(actual), expected);
  assert.equal(shares.at(-1), Object.values(expected).join("").length / 1000);
  assert.equal(requests[0].url, `${RUNTIME.base}pyodide-lock.json`);
  assert.ok(requests.every(({ options }) => options.referrerPolicy === "no-referrer"));
});

test("download takes the CDN's wheel name from the lock file, and caps progress", async () => {
  const shares = new Set();
  const files = await download({ ...RUNTIME, wheel: null, bytes: 1 }, (share) => shares.add(share));
  assert.deepEqual([decode(files.numpy), [...shares]], ["cdn.whl", [1]]);
});

test("sandbox frame has no origin and a policy that forbids requests", async () => {
  const sandbox = await startSandbox();
  const [{ frame }] = workers;
  assert.deepEqual(
    [frame.getAttribute("sandbox"), frame.hasAttribute("hidden")],
    ["allow-scripts", true],
  );
  const policy = /content="([^"]*)"/.exec(frame.srcdoc)[1];
  assert.match(policy, /^default-src 'none';/);
  assert.doesNotMatch(policy, /'self'|\*|http|connect-src/);
  sandbox.close();
  assert.equal(sandbox.alive, false);
});

test("later workers start from the first worker's snapshot", async () => {
  await startSandbox();
  onStart = (worker) => worker.emit({ done: true });
  await startSandbox();
  await startSandbox();
  assert.deepEqual(workers[2].parts, { files: {}, harness: "harness", fresh: SNAPSHOT });
});

for (const [startMs, seconds] of [
  [0, 4],
  [3000, 6],
]) {
  test(`job times out after ${seconds} s if the start took ${startMs} ms`, async () => {
    await startSandbox();
    onStart = (worker) => worker.emit(advanceTime(startMs) ?? { done: true });
    const sandbox = await startSandbox();
    const report = sandbox.run("job", 1000);
    workers[1].emit("event");
    advanceTime(seconds * 1000);
    assert.equal(sandbox.alive, true);
    advanceTime(100);
    assert.equal(sandbox.alive, false);
    assert.equal(await report, `event\n${JSON.stringify({ stopped: "slow", seconds })}`);
  });
}

test("a suspended tab counts as one second, and a finished job has no timer", async () => {
  const sandbox = await startSandbox();
  const report = sandbox.run("job", 1000);
  now += 60_000;
  advanceTime(3100);
  assert.equal(await finishNextJob("a", "b"), "job");
  advanceTime(5000);
  assert.deepEqual([await report, sandbox.alive], ["a\nb\n", true]);
});

for (const [name, interrupt] of [
  ["a worker error", () => workers[0].emit({ done: false })],
  ["an oversized report", () => workers[0].emit("x")],
  ["closing the sandbox", (sandbox) => sandbox.close()],
]) {
  test(`${name} ends the job as crashed`, async () => {
    const sandbox = await startSandbox();
    const report = sandbox.run("job", 105);
    workers[0].emit("12345");
    interrupt(sandbox);
    assert.equal(sandbox.alive, false);
    assert.equal(await report, '12345\n{"stopped":"crashed","seconds":4}');
  });
}

/** Make the runner drop its cached files, as it does when Python fails to start. */
async function failToStart() {
  const original = onStart;
  onStart = (worker) => worker.emit({ done: false });
  await assert.rejects(run(makeOrder("failure")));
  [onStart, requests, workers] = [original, [], []];
}

test("runner downloads once, and reuses a live worker only for the same owner", async () => {
  await failToStart();
  const runJob = async (owner, ...events) => {
    const stages = new Set();
    const report = run(makeOrder(owner), ({ stage }) => stages.add(stage));
    await finishNextJob(...events);
    return [[...stages].join(), atob((await report).events), workers.length];
  };
  assert.deepEqual(await runJob("a", "é~"), ["download,start,run", "?~\n", 1]);
  assert.deepEqual(await runJob("a"), ["run", "", 1]);
  assert.deepEqual(await runJob("b"), ["start,run", "", 2]);
  assert.equal(workers[0].frame.isConnected, false);
  await runJob("b", { done: false });
  assert.deepEqual(await runJob("b"), ["start,run", "", 3]);
});

test("runner queues orders, and skips one that is cancelled while it waits", async () => {
  let isRequested = true;
  const reports = ["1", "2", "3"].map((ticket) =>
    run(makeOrder("a", ticket), undefined, () => ticket !== "2" || isRequested),
  );
  await waitUntil(() => workers[0]?.jobs.length);
  isRequested = false;
  assert.deepEqual([await finishNextJob(), await finishNextJob()], ["job 1", "job 3"]);
  assert.deepEqual(
    (await Promise.all(reports)).map((report) => report?.ticket),
    ["1", undefined, "3"],
  );
});

function mountErrand(quiet = []) {
  const parentElement = document.body.appendChild(document.createElement("div"));
  const tickets = [];
  const setTriggerValue = (_, report) => tickets.push(report.ticket);
  const update = (order) =>
    renderErrand({ parentElement, data: { order, quiet }, setTriggerValue });
  update(null);
  const element = parentElement.firstChild;
  const [status, progress, retry] = element.children;
  const listVisible = () =>
    Object.entries({ element, progress, retry })
      .filter(([, node]) => !node.hasAttribute("hidden"))
      .map(([name]) => name);
  return { update, tickets, element, status, progress, retry, listVisible };
}

test("report is resent every 3 s until the order changes", async () => {
  const { update, tickets, element, listVisible } = mountErrand();
  assert.deepEqual(listVisible(), ["progress"]);
  update(makeOrder("a", "1"));
  update(makeOrder("a", "1"));
  assert.deepEqual([listVisible(), element.dataset.stage], [["element", "progress"], "run"]);
  await finishNextJob();
  advanceTime(2900);
  assert.deepEqual([tickets, workers[0].jobs], [["1"], []]);
  advanceTime(100);
  update(null);
  advanceTime(6000);
  assert.deepEqual([tickets, listVisible()], [["1", "1"], ["progress"]]);
});

test("report of a replaced order or a detached component is dropped", async () => {
  const { update, tickets, element, listVisible } = mountErrand(["run"]);
  update(makeOrder("a", "1"));
  await waitUntil(() => workers[0]?.jobs.length);
  assert.deepEqual(listVisible(), ["progress"]);
  update(makeOrder("a", "2"));
  await finishNextJob();
  await finishNextJob();
  element.remove();
  advanceTime(3000);
  assert.deepEqual(tickets, ["2"]);
});

test("failed download can be retried", async () => {
  await failToStart();
  isOffline = true;
  const { update, tickets, status, retry, listVisible } = mountErrand();
  update(makeOrder("a", "1"));
  await waitUntil(() => status.textContent === words.stages.failed);
  assert.deepEqual(listVisible(), ["element", "retry"]);
  isOffline = false;
  retry.click();
  await finishNextJob();
  assert.deepEqual([tickets, listVisible()], [["1"], ["element", "progress"]]);
});

test("progress bar shows the downloaded share", async () => {
  await failToStart();
  const { promise: delayedResponse, resolve } = Promise.withResolvers();
  fetch.mock.mockImplementationOnce(() => delayedResponse, fetch.mock.callCount() + 1);
  const { update, status, progress } = mountErrand();
  update(makeOrder("a"));
  await waitUntil(() => status.textContent === words.stages.download);
  assert.ok(progress.getAttribute("value") >= LOCK.length / 1000);
  assert.equal(progress.getAttribute("aria-label"), words.stages.download);
  resolve(new Response("worker"));
  await finishNextJob();
  assert.equal(progress.hasAttribute("value"), false);
});

test("a slow first start extends the timeout of later workers", async () => {
  const { Sandbox } = await import("../../../../ui/web/python/sandbox.js?no-snapshot");
  const sandbox = new Sandbox();
  for (const [instance, startMs] of [
    [new Sandbox(), 5000],
    [sandbox, 0],
  ]) {
    onStart = (worker) => {
      advanceTime(startMs);
      worker.emit({ done: true });
    };
    await instance.start({}, "harness");
  }
  const report = sandbox.run("job", 1000);
  sandbox.close();
  assert.equal(JSON.parse(await report).seconds, 10);
});
