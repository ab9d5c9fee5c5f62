/** The board: builds the panels that Python asked for, and draws them all from one store. */

import { html, set, write } from "../dom.js";
import { board as words } from "../words.js";
import { createScores, createTallies } from "./beyond/cards.js";
import { createDiagram } from "./beyond/diagram.js";
import { createFit } from "./beyond/fit.js";
import { createLosses } from "./beyond/losses.js";
import { createModel } from "./beyond/model.js";
import { createAnswer, createCheck, createDiagnosis } from "./cards.js";
import { createControls } from "./controls.js";
import { createCrowdCurve } from "./crowd.js";
import { createCurve } from "./curve.js";
import { createLineup } from "./lineup.js";
import { createCount, createMethod } from "./method.js";
import { createRaceCurve, createRaceMap } from "./methods.js";
import { createEnlarger, createPictures } from "./pictures.js";
import { createPlayback } from "./playback.js";
import { createScatter } from "./scatter.js";
import { Store } from "./store.js";
import { createTable } from "./table.js";
import { createExplanation } from "./terms.js";
import { createWorking } from "./working.js";

const FOR_THE_LINE = {
  scatter: createScatter,
  curve: createCurve,
  picture: createPictures,
  answer: createAnswer,
  check: createCheck,
};
const FOR_A_ROOM = { ...FOR_THE_LINE, curve: createCrowdCurve };
/** @type {typeof FOR_THE_LINE} */
const FOR_A_CURVE = {
  scatter: createFit,
  curve: createLosses,
  picture: (store) => store.shows("network") && createDiagram(store),
  answer: createScores,
  check: createTallies,
};

/** The ids of the cues that have been played. Python repeats a cue for as long as it stands. */
const played = new Set();

/** @type {WeakMap<HTMLElement, {store: Store, element: HTMLElement}>} */
const boards = new WeakMap();

/** @type {{store: Store, element: HTMLElement} | null} */
let latest = null;

// On the whole page, because a point that is added or removed leaves nothing focused.
addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if ((key !== "z" && key !== "y") || !latest?.element.isConnected) return;
  const typing = "[data-typing], textarea, input[type=text]:not([data-box]), .stDialog";
  if (/** @type {Element} */ (event.target).closest(typing)) return;
  event.preventDefault();
  latest.store.commit({ action: key === "y" || event.shiftKey ? "redo" : "undo" });
});

/**
 * Whether a change makes a new race, which is then played: a beginning, a ground, or the best rates.
 * @param {RaceChange} change
 */
const startsAnew = (change) =>
  Object.keys(change).every((key) => key === "ground" || key === "best");

/** @param {Component<Payload>} component */
function build(component) {
  /** @type {Panel[]} */
  const panels = [];
  const alert = html("p", { class: "alert", role: "alert" });
  // The styles show it only once an answer has been a while coming.
  const busy = html(
    "p",
    { class: "busy" },
    html("progress", { "aria-label": words.busy }),
    words.busy,
  );
  const store = new Store(component, (frame) => {
    const cutOff = store.outbox.tries > 0 && words.waiting;
    write(alert, cutOff || (frame.payload.inbox.refusal ?? ""));
    busy.hidden = cutOff !== false || store.outbox.pending.length === 0 || !store.changesRun;
    const { enlarged } = frame.state;
    set(element, {
      "data-settled": `${frame.settled}`,
      "data-table": store.tableOpen,
      "data-enlarged": several && enlarged && charts[enlarged] ? enlarged : null,
    });
    const strips = [frame.hand, frame.predict !== null, store.stepping].filter(Boolean);
    element.style.setProperty("--strips", `${Math.max(1, strips.length)}`);
    const rows = store.writesSums ? (frame.payload.report?.working.length ?? 1) : 1;
    element.style.setProperty("--more-rows", `${Math.max(0, rows - 2)}`);
    set(element, {
      "data-working": rows > 1,
      "data-forces": store.stepping && !!frame.picture?.forces,
    });
    for (const panel of panels) panel.draw(frame);
  });

  /** @param {Panel | false} panel */
  const use = (panel) => {
    if (panel) panels.push(panel);
    return panel ? panel.element : false;
  };
  /** @type {(part: string, create: (store: Store) => Panel) => HTMLElement | false} */
  const part = (name, create) => store.shows(name) && use(create(store));
  /** @type {(name: string, ...children: (HTMLElement | false)[]) => HTMLElement | false} */
  const group = (name, ...children) =>
    children.some(Boolean) && html("div", { class: name }, ...children);

  const beyond = store.shows("beyond");
  const make = beyond ? FOR_A_CURVE : store.shows("crowd") ? FOR_A_ROOM : FOR_THE_LINE;
  const scatter = make.scatter(store);
  const racing = store.shows("methods");
  /** @type {Record<string, Panel | false>} */
  const charts = {
    scatter: store.shows("scatter") && scatter,
    curve: racing ? createRaceCurve(store) : store.shows("curve") && make.curve(store),
    picture: racing ? createRaceMap(store) : make.picture(store),
  };
  if (charts.curve && !beyond) charts.curve.tools?.append(use(createCount(store)) || "");
  const several = Object.values(charts).filter(Boolean).length > 1;
  for (const [name, chart] of Object.entries(several ? charts : {})) {
    if (chart)
      chart.tools?.append(use(createEnlarger(store, /** @type {Enlarged} */ (name))) || "");
  }
  const element = html(
    "div",
    {
      class: "board",
      "data-overlay": component.data.overlay !== null,
      "data-lone": store.shows("answer") && !charts.curve && !charts.picture,
      "data-several": several,
      "data-racing": racing,
      "data-beyond": beyond,
      "data-carded": ["answer", "diagnosis", "check"].some((card) => store.shows(card)),
      "data-full": Object.values(charts).every(Boolean),
    },
    use(createControls(store, scatter.points)),
    beyond && use(createModel(store)),
    use(createMethod(store)),
    group(
      "stage",
      group(
        "charts",
        use(charts.scatter),
        group(
          "side",
          group("pair", use(charts.curve), use(charts.picture)),
          part("tools", createTable),
        ),
      ),
      group("bench", !!charts.scatter && scatter.strips, part("playback", createPlayback)),
      !racing && part("playback", createWorking),
    ),
    racing && use(createLineup(store)),
    group(
      "cards",
      part("answer", make.answer),
      part("diagnosis", createDiagnosis),
      part("check", make.check),
    ),
    alert,
    busy,
  );
  element.append(use(createExplanation(store, element)) || "");
  return { store, element };
}

/**
 * Streamlit calls this whenever Python sends something new.
 * @param {Component<Payload>} component
 */
export default function show(component) {
  const { parentElement, data } = component;
  let board = boards.get(parentElement);
  const before = board?.store.payload;
  if (!board || before?.desk !== data.desk || `${before.parts}` !== `${data.parts}`) {
    board?.store.player.stop();
    board?.element.remove();
    board = build(component);
    boards.set(parentElement, board);
    parentElement.append(board.element);
    // On a phone, the button that begins or ends a race is far below its charts.
    if (
      before &&
      !before.state.race !== !data.state.race &&
      before.desk === data.desk &&
      board.element.getBoundingClientRect().top < 0
    ) {
      board.element.scrollIntoView();
    }
  }
  // A restarted server takes the board off the page, perhaps in mid-drag.
  const gone = latest && !latest.element.isConnected && latest.store;
  latest = board;
  const chosen = board.store.edits.some((edit) => edit.data === data.about.key || edit.model);
  const setOff =
    !!data.state.race && board.store.edits.some(({ race }) => race && startsAnew(race));
  board.element.dataset.model = data.state.model ?? "";
  board.store.receive(component);
  if (gone && gone.payload.desk === data.desk) gone.release();
  if (data.cue && !played.has(data.cue.id)) {
    played.add(data.cue.id);
    board.store.player.perform(data.cue.welcome);
  } else if (chosen || setOff) board.store.player.perform();
}
