/** A race's table: each method, its own settings, and how it does. And the race's other controls. */

import { createBox } from "../box.js";
import { button, html, set, svg, write } from "../dom.js";
import { number } from "../format.js";
import { method, race as words } from "../words.js";
import { createList } from "./list.js";
import { createTool } from "./menu.js";
import { createChoice } from "./method.js";
import { badge } from "./methods.js";
import { createSlider, rateLadder } from "./slider.js";

/** @typedef {import("./store.js").Store} Store */

const RESULTS = { arrival: "Steps to arrive", read: "Points read", ending: "How it ends" };
const SETTINGS = { optimiser: "Method", beta: "β", batch: "Batch", decay: "Decay", lr: "Rate" };

/**
 * The way out of a race, and what it is run on.
 * @param {Store} store
 * @returns {Panel}
 */
export function createGrounds(store) {
  const grounds = createList("Race on", words.grounds, (ground) =>
    store.commit({ race: { ground }, step: null }),
  );
  const leave = button("← Leave the race", () =>
    store.commit({ race: null, step: null, enlarged: null }),
  );
  return {
    element: html("div", { class: "grounds" }, store.shows("exit") && leave, grounds.element),
    draw({ state }) {
      const wanted = store.edits.findLast((edit) => edit.race?.ground)?.race?.ground;
      grounds.show(wanted ?? state.race?.ground ?? "data");
    },
  };
}

/**
 * The cells in which a method is changed, by setting, and the one that removes it.
 * @param {Store} store
 * @param {number} lane
 */
function createSettings(store, lane) {
  const { limits } = store.payload;
  /** @param {RaceChange} change */
  const edit = (change) => ({ race: { racer: lane, ...change } });
  /** @param {keyof typeof SETTINGS} name */
  const label = (name) =>
    words.field({ name: name === "optimiser" ? "Optimiser" : SETTINGS[name], number: lane + 1 });
  const list = createList(label("optimiser"), store.payload.method.optimiser, (optimiser) =>
    store.commit(edit({ optimiser })),
  );
  const boxes = /** @type {const} */ (["beta", "batch", "decay"]).map((name) => {
    const box = createBox({
      allowed: limits[name],
      whole: name === "batch",
      take: (value) => store.commit(edit({ [name]: value })),
      clear: name === "batch" ? () => store.commit(edit({ batch: null })) : undefined,
    });
    set(box.input, { "aria-label": label(name), placeholder: name === "batch" && method.all });
    return { name, ...box };
  });
  const rate = createSlider(store, {
    ...{ label: label("lr"), title: "", boxLabel: `Type ${label("lr").toLowerCase()}` },
    ...{ allowed: limits.lr, whole: false, edit: (lr) => edit({ lr }) },
  });
  const remove = button("×", () => store.commit(edit({ remove: true })), {
    "aria-label": words.remove({ number: lane + 1 }),
  });
  /** @type {number[]} */
  let rates = [];
  return {
    controls: [list.list, ...boxes.map(({ input }) => input), rate.element],
    remove,
    /**
     * @param {Race} race
     * @param {Runner | undefined} runner
     */
    draw({ racers, ground }, runner) {
      const racer = racers[lane];
      list.show(racer.optimiser);
      for (const { name, show } of boxes) show(racer[name]);
      const unused = [racer.optimiser !== "momentum", ground !== "data", false];
      boxes.forEach(({ input }, at) => {
        input.hidden = unused[at];
        set(input.parentElement ?? input, { "data-unused": unused[at] });
      });
      if (!store.held || rates.length === 0)
        rates = rateLadder(runner?.rates ?? [1e-5, 2], racer.lr);
      rate.draw(racer.lr, rates);
      remove.disabled = racers.length === 1 || store.outbox.pending.length > 0;
    },
  };
}

/**
 * @param {Store} store
 * @param {number} lane
 * @returns {Panel}
 */
function createRow(store, lane) {
  const line = svg("line", {
    class: `line lane-${lane}`,
    x1: "1.6em",
    x2: "100%",
    y1: "50%",
    y2: "50%",
  });
  const disc = svg("svg", { x: "0.7em", y: "50%", overflow: "visible" }, badge(lane));
  const key = html(
    "th",
    { scope: "row", "aria-label": `${lane + 1}` },
    svg("svg", { "aria-hidden": "true" }, line, disc),
  );
  const settings = store.shows("lineup") && createSettings(store, lane);
  const [name, rate] = [
    html("td", { class: "optimiser" }),
    html("td", { class: "lr", "data-name": SETTINGS.lr }),
  ];
  const changing = Object.entries(SETTINGS).map(([setting, title], at) =>
    html("td", { class: setting, "data-name": title }, settings ? settings.controls[at] : ""),
  );
  const results = Object.entries(RESULTS).map(([result, title]) =>
    html("td", { class: result, "data-name": title }),
  );
  const element = html(
    "tr",
    { "data-racer": lane },
    key,
    ...(settings ? changing : [name, rate]),
    ...results,
    settings && html("td", { class: "remove" }, settings.remove),
  );
  return {
    element,
    draw({ state: { race }, views: { heat }, position, last }) {
      const [racer, runner] = [race?.racers[lane], heat?.runners[lane]];
      element.hidden = !racer;
      if (!race || !racer) return;
      if (settings) settings.draw(race, runner);
      write(name, runner?.name ?? "");
      write(rate, number(racer.lr));
      // A result is shown once playback has got that far.
      const run = store.shows("descent") && runner;
      const arrived = run && runner.arrival !== null && position >= runner.arrival;
      const over = run && position >= last;
      /** @param {number | null} value */
      const written = (value) => (arrived && value !== null ? number(value) : over ? "–" : "");
      write(results[0], written(runner?.arrival ?? null));
      write(results[1], written(runner?.read_by_then ?? null));
      write(results[2], over ? runner.ending : run ? words.notYet : "?");
    },
  };
}

/**
 * @param {Store} store
 * @returns {Panel}
 */
function createFooter(store) {
  const { method: names, limits } = store.payload;
  const best = button(
    "Best rate for each",
    () => store.commit({ race: { best: true }, step: null }),
    { class: "primary", title: words.bestHint },
  );
  const add = button("Add a method", () =>
    store.commit({ race: { racer: store.state.race?.racers.length } }),
  );
  const finishes = names.finishes.map((share) => [`${share}`, number(100 * share)]);
  const finish = createList("Arrive", Object.fromEntries(finishes), (share) =>
    store.commit({ race: { finish: Number(share) } }),
  );
  const editable = store.shows("lineup");
  const onData = [
    ...(editable ? [createChoice(store, "loss")] : []),
    createTool(store, {
      label: "Standardise",
      use: () => store.commit({ standardised: !store.state.standardised }),
      on: ({ state }) => state.standardised,
    }),
  ];
  const element = html(
    "footer",
    {},
    best,
    add,
    editable && finish.element,
    ...onData.map((field) => field.element),
  );
  return {
    element,
    draw(frame) {
      const { race } = frame.state;
      if (!race) return;
      add.hidden = !editable || race.racers.length >= limits.racers;
      add.disabled = best.disabled = store.outbox.pending.length > 0;
      names.finishes.forEach((share, at) => {
        const said = { percent: number(100 * share), near: number(share) };
        write(
          finish.list.options[at],
          (race.ground === "data" ? words.finish : words.finishAlone)(said),
        );
      });
      finish.show(`${race.finish}`);
      for (const field of onData) {
        field.element.hidden = race.ground !== "data";
        field.draw(frame);
      }
    },
  };
}

/**
 * @param {Store} store
 * @returns {Panel | false}
 */
export function createLineup(store) {
  const editable = store.shows("lineup");
  if (!editable && !store.shows("standings")) return false;
  const columns = {
    ...(editable ? SETTINGS : { optimiser: SETTINGS.optimiser, lr: SETTINGS.lr }),
    ...RESULTS,
  };
  const heads = Object.entries(columns).map(([name, title]) =>
    html("th", { scope: "col", class: name }, title),
  );
  const head = html(
    "tr",
    {},
    html("td", { class: "key" }),
    ...heads,
    editable && html("td", { class: "remove" }),
  );
  const rows = Array.from({ length: store.payload.limits.racers }, (_, lane) =>
    createRow(store, lane),
  );
  const table = html(
    "table",
    {},
    html("thead", {}, head),
    html("tbody", {}, ...rows.map((row) => row.element)),
  );
  const [footer, note] = [
    (editable || store.shows("tuning")) && createFooter(store),
    html("p", { class: "footnote" }),
  ];
  const element = html("section", { class: "lineup", "data-editable": editable }, table);
  if (footer) footer.element.append(note);
  element.append(footer ? footer.element : note);
  return {
    element,
    draw(frame) {
      set(element, { "data-ground": frame.state.race?.ground ?? null });
      const { heat } = frame.views;
      write(note, heat ? `${heat.note} ${editable ? heat.advice : ""}` : "");
      for (const panel of footer ? [...rows, footer] : rows) panel.draw(frame);
    },
  };
}
