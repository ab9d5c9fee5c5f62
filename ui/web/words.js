/** The browser's messages, each whole. Numbers arrive already written. */

/** @typedef {(values: Record<string, string | number>) => string} Template */

/** @type {(text: string) => Template} */
const template = (text) => (values) => text.replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);

export const board = {
  waiting: "Waiting for the server. Your changes are kept.",
  busy: "Working it out…",
  toolsHint: "Change the method, fit by hand, predict, go step by step, edit the points, and more",
  fewerToolsHint: "Change the method, go step by step, edit the points, and more",
  ownData: "Your own data…",
  /** By their keys in lab/runs/desk.py. */
  pictures: {
    contours: "Map of the loss",
    side: "Bowl from the side",
    surface: "Bowl in 3D",
    rates: "Loss against rate",
  },
  enlarge: {
    scatter: "Enlarge the points",
    curve: "Enlarge the error curve",
    picture: "Enlarge the picture of the loss",
  },
  shrink: "Back to all the charts",
  tryThis: template("Try dragging a {noun}, or pushing the learning rate past its limit."),
  noBowl: "No points, so no loss",
  learning: {
    kind: "learning",
    headline: "Learning…",
    detail:
      "Each step moves the orange line closer to the points, and its loss falls. " +
      "Touch anything to take over.",
    fix: null,
  },
  bending: {
    kind: "learning",
    headline: "Learning…",
    detail:
      "The same loop as for the line: each step moves every weight by its slope, and the curve bends " +
      "onto the points. Touch anything to take over.",
    fix: null,
  },
  trying: { kind: "trying", headline: "Looking at the run…", detail: "", fix: null },
  limit: template("limit {limit}"),
  imageCaption: template("Descent at {run}"),
  nothingToFit: "Nothing to fit.",
  nothingToCheck: "No points, so no slopes to check.",
};

export const scatter = {
  hint: template("Drag a {noun} · double-click to add or remove"),
  touchHint: template("Hold a {noun} to drag it"),
  keysHint: "Arrows move it · N and P choose another · Delete removes it",
  away: template("{arrow} Descent is off the chart, at {y}"),
  awayInFull: template("{arrow} Descent is off the chart, at {y} for the average {noun}"),
  squared: "Best by squared error",
  batch: "Batch",
  batchInSample: "Batch, if drawn",
  scored: template("{line}: loss {loss}"),
  summary: template("{y} against {x}: {points}."),
  slope: {
    exact: template("The best line's slope is {slope}."),
    descent: template("The descent slope is {slope}."),
  },
  point: template("{noun} {row}: {values}. Arrow keys move it."),
  heldPoint: template("{noun} {row}, held out: {values}. Arrow keys move it."),
  add: template("Add a {noun}"),
  remove: template("Remove the chosen {noun}"),
  grips: [
    "Left end of your line. Up and down arrows move it.",
    "Right end of your line. Up and down arrows move it.",
  ],
  error: template("error {error}"),
  errorInShort: template("{error}"),
  typeParameter: template("Type {name}"),
  miss: template("Your typical miss: {yours}. Best possible: {best}."),
  missByOtherLoss: template("Your typical miss: {yours}. The best line's: {best}."),
  cell: template("{column}, row {row}"),
  removeRow: template("Remove row {row}"),
};

export const curve = {
  counts: { steps: "Step", epochs: "Epochs", points: "Points read" },
  now: template("Now {loss}"),
  best: template("Best {loss}"),
  pinnedElsewhere: "dotted: other points",
  empty: "No points, so no loss",
  atStep: template("Step {step}: {loss}"),
  summary: template("The loss starts at {start} and is {now} at step {step}. The best is {best}."),
  summaryBefore: template("The loss starts at {start}. The best is {best}."),
};

export const contours = {
  yours: "your line",
  hand: template("Your line: w = {w}, b = {b}. Arrow keys move it."),
  away: template("{arrow} Off the chart"),
  awayInFull: template("{arrow} Off the chart: {name} = {value}"),
  minimum: "minimum",
  minima: "one of many minima",
  start: template("Start: w = {w}, b = {b}. Arrow keys move it."),
  lowest: template("The loss is lowest at w = {w}, b = {b}."),
  now: template("Step {step} is at w = {w}, b = {b}."),
};

export const arrows = {
  downhill: "Downhill",
  batch: "Downhill for the batch",
  full: "Downhill for all",
  carried: "Carried velocity",
  taken: "Step",
  zoom: template("arrows ×{times}"),
};

export const method = {
  counts: { steps: "Loss by step", epochs: "Loss by epoch", points: "Loss by points read" },
  countHint: "Count steps, the points that they have read, or epochs: passes over all the points",
  close: "Close, and go back to plain descent on squared error",
  closeBeyond: "Close, and go back to this model's usual method",
  /** By their keys in lab/runs/beyond/training.py. */
  starts: { random: "Random", equal: "All equal", zero: "All zero" },
  race: "Race methods",
  all: "all",
};

export const race = {
  /** By their keys in lab/runs/race/lineup.py. */
  grounds: { data: "The data's loss", bumps: "A bumpy surface", saddle: "A saddle" },
  map: {
    data: "Map of the loss",
    bumps: "An invented loss with bumps",
    saddle: "An invented loss with a saddle",
  },
  finishLine: "finish",
  bestHint: "The rate that arrives soonest without leaving again; or else, that ends lowest",
  dragHint: "Drag the start · × marks the lowest loss",
  finish: template("within {percent}%"),
  finishAlone: template("within {near}"),
  notYet: "Running…",
  field: template("{name} of method {number}"),
  remove: template("Remove method {number}"),
  summary: template("{count} methods from one start. The table says how each does."),
};

export const beyond = {
  /** By their keys in lab/runs/beyond/training.py. */
  models: { network: "Network", polynomial: "Polynomial", logistic: "Logistic curve" },
  chance: template("Chance of “{outcome}”"),
  away: "Descent is off the chart",
  fitSummary: template("At {run}, the curve typically misses by {miss}."),
  pieces: { network: "What each unit adds", polynomial: "What each term adds" },
  piece: { network: template("unit {number}"), polynomial: template("term {number}") },
  piecesSummary: {
    network: "A curve for each unit. With a constant, they add up to the network's curve.",
    polynomial: "A curve for each term. With a constant, they add up to the polynomial.",
  },
  training: template("Training {loss}"),
  held: template("Held out {loss}"),
  noLoss: "Nothing to train",
  stop: template("Best stop: step {step}"),
  stopHint: "Show the step at which the held-out loss was lowest",
  lossSummary: template("The loss starts at {start}, and is {now} at step {step}."),
  bothSummary: template("At step {step} the training loss is {now}, and the held-out loss {held}."),
  diagram: {
    network: {
      heads: ["w", "b", "v"],
      output: "Σ",
      formula: template("standardised prediction = Σ v·{bend}(w·z + b) + c; c = {bias}"),
    },
    polynomial: {
      heads: ["", "term", "w"],
      output: "Σ",
      formula: template("standardised prediction = Σ w·term + b; b = {bias}"),
    },
    logistic: {
      heads: ["w", "b", ""],
      output: "%",
      formula: template("chance = 1 / (1 + exp(−(w·z + b)))"),
    },
  },
  check: "Gradient check",
};

export const predict = {
  slider: "Predict for",
  box: "Type an input",
  grip: "The input to predict for. Left and right arrows move it.",
  inside: template("Within the data, which runs from {low} to {high}."),
  outside: template("Extrapolating: the data ends at {edge}, and the line may not hold beyond it."),
};

export const side = {
  across: "Distance from the bottom",
  crawls: "Not there yet: the valley runs on",
  gone: "↑ Off the chart",
  summary: template("A cut across the bowl, with descent's hops up to step {step}."),
  lane: template("Rate {rate}"),
  loss: template("loss {loss}"),
  slope: template("slope {slope}"),
  dot: template("At w = {w} the loss has {slope}. Arrow keys move w."),
};

export const rates = {
  axis: "Learning rate: click to pick one",
  after: template("After {steps} steps"),
  afterOne: template("After 1 step"),
  now: template("rate {rate}"),
  above: template("↑ rate {rate}"),
  summary: template("The loss at step {steps}, for every learning rate. The slider picks one too."),
};

export const playback = {
  counter: template("Step {step} of {last}"),
  step: template("Step {before} to {step}: {rule}"),
  firstStep: template("The first step will be: {rule}"),
  moved: "old → new",
  stepAlone: template("Step {before} to {step}"),
  firstAlone: "The first step will be",
};

export const box = {
  empty: "It is empty: type a number. Nothing was changed.",
  notANumber: template("“{typed}” is not a number. Nothing was changed."),
  outside: template("It must be a number from {least} to {most}. Nothing was changed."),
  notWhole: template("It must be a whole number from {least} to {most}. Nothing was changed."),
  twoReadings: template("“{typed}” could be {one} or {other}. Which is it?"),
};

export const editor = {
  saved: "Saved for now. Hand in to keep a copy",
  notSaved: "This browser cannot save your draft: download it",
  changed: "Saved. Changed since it was marked",
  reset: "Replace your draft with the starter code? The hints that you opened still count.",
};

export const python = {
  stages: {
    download: "Loading Python and NumPy…",
    start: "Starting Python…",
    run: "Running in this browser…",
    failed: "Python could not be loaded. Check your connection, or try a newer browser.",
  },
  again: "Try again",
};

export const handIn = {
  noName: "Type your name first.",
  tooLong: "Your code is too long to be marked. Shorten it first.",
  downloaded: "Downloaded. Now send that file to your teacher.",
};

export const unreadableStore = {
  confirmDelete: "Delete this browser's copy? This cannot be undone.",
};

export const shelf = {
  forget:
    "Remove your own data, and your work on it, from this tab and from the server? " +
    "This cannot be undone. Your code and your answers stay, and a link that holds data still " +
    "opens it, from the browser's history too.",
  open: template("Open {title}"),
};

export const crowd = {
  lines: "The class's lines",
  atStep: template("Descent, at step {step}"),
  waiting: "The race starts on Reveal",
  summary: template("The loss after each step, for {runs} rates."),
};

export const images = {
  asShown: "Each chart is saved as it stands on the page. An SVG stays sharp at any size.",
  none: "This page has no chart on show.",
  scatter: "The points",
  against: template("{y} against {x}"),
  numbered: template("Chart {number}"),
  save: template("Save {title} as {format}"),
};
