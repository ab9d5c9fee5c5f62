/** What crosses between Python and the browser. ui/board/payload.py writes the board's payload. */

interface Component<Data> {
  data: Data;
  parentElement: HTMLElement;
  setStateValue(name: "message", value: object): void;
  setTriggerValue(name: "message", value: object): void;
}

/** A job for Pyodide, from ui/widgets/full_python.py. */
interface Order {
  ticket: string;
  job: string;
  owner: string;
  harness: string;
  longest: number;
  runtime: import("./python/download.js").Runtime;
}

type Pair = [number, number];

interface Bowl {
  mean_z: number;
  sd_z: number;
  mean_y: number;
  best_w: number;
  floor: number;
}

interface Line {
  slope: number;
  intercept: number;
}

interface Point {
  id: number;
  row: number;
  x: number;
  y: number;
  /** x as a date or a time, if it stands for one. Python has yet to say for a point just moved. */
  when?: string;
}

interface Settings {
  standardised: boolean;
  lr: number;
  steps: number;
  start: Pair;
  loss: string;
  optimiser: string;
  beta: number;
  batch: number | null;
  seed: number;
  decay: number;
  delta: number | null;
}

/** lab/runs/beyond/training.py and film.py describe these. */
interface ModelSettings extends Record<"units" | "degree" | "holdout" | "penalty", number> {
  model: string;
  activation: string;
  weights: string;
}

type Still = Record<"curve" | "parts" | "parameters" | "scores" | "dead", number[]>;

interface Film {
  model: "network" | "polynomial" | "logistic";
  width: number;
  step: number[];
  frames: Still[];
  x: Pair;
  y: Pair;
  part_reach: number;
  scales: Pair;
  names: string[];
  best: Pick<Still, "curve" | "scores"> | null;
  losses: { step: number[]; training: number[]; held: number[] | null; stop: number | null };
  held: number[];
  limit: number | null;
  rates: Pair;
}

/** lab/runs/race/ describes these. */
type Racer = Pick<Settings, "optimiser" | "lr" | "beta" | "batch" | "decay">;

interface Race {
  racers: Racer[];
  ground: string;
  start: Pair;
  finish: number;
}

/** `racer` is the position of the one to change or remove; one past the end adds one. */
interface RaceChange extends Partial<Racer & Omit<Race, "racers">> {
  racer?: number;
  remove?: true;
  best?: true;
}

interface Runner {
  name: string;
  w: number[];
  b: number[];
  above: number[];
  read: number[] | null;
  arrival: number | null;
  read_by_then: number | null;
  ending: string;
  rates: Pair;
}

interface RaceMap {
  w_range: Pair;
  b_range: Pair;
  equal: boolean;
  labels: { w: string; b: string; loss: string };
  rings: number[][][];
  unit: number;
  lowest: Pair[];
}

interface Heat {
  step: number[];
  runners: Runner[];
  map: RaceMap | null;
  note: string;
  advice: string;
  finish: number | null;
}

interface Options {
  residuals: boolean;
  log: boolean;
  step: number | null;
  hand: Pair | null;
  picture: string;
  enlarged: Enlarged | null;
  predict: number | null;
  method: boolean;
  count: Count;
}

type Count = "steps" | "epochs" | "points";

type Enlarged = "scatter" | "curve" | "picture";

interface Scaling {
  mean: number;
  sd: number;
}

/** lab/runs/sliders.py, cuts.py and rates.py describe these. */
type Ruler = Record<"first" | "last" | "power", number>;

interface Cut {
  origin: Pair;
  along: Pair;
  ends: Pair;
  losses: number[];
  slides: boolean;
}

interface Views {
  side?: Cut;
  crawls?: boolean;
  heat?: Heat | null;
  film?: Film | null;
  slope?: Cut;
  rates?: { rates: number[]; losses: number[]; steps: number };
  race?: { name: string; lr: number; w: number[]; b: number[]; loss: number[] }[];
}

/** What the Tools menu asks of the scatter. */
interface Pointwork {
  add(): void;
  remove(): void;
  middle(): Pair;
}

/** The rows that are fitted but not drawn. */
interface Rest {
  count: number;
  bowl: Bowl;
}

interface DeskState extends Settings, Options, Partial<ModelSettings> {
  points: Point[];
  rest: Rest | null;
  nextId: number;
  race: Race | null;
  /** `moved`: its points are not the ones on show. */
  pinned: { label: string; moved: boolean } | null;
}

interface Edit extends Partial<Settings & Options & ModelSettings> {
  action?: "undo" | "redo" | "reset";
  row?: number;
  point?: Pair | null;
  pin?: boolean;
  race?: RaceChange | null;
  /** A built-in set's key, or none for the visitor's own data. */
  data?: string;
}

/** Null stands for a number that overflowed or is not defined. */
interface Answer {
  slope: number | null;
  intercept: number | null;
  miss: number | null;
  r2: number | null;
}

interface CheckSummary {
  place: string;
  verdict: string;
  label: string;
  sentence: string;
  slopes: { same: string; rest: string }[][];
}

interface Diagnosis {
  kind: string;
  headline: string;
  detail: string;
  fix: { label: string; settings: Edit; tried?: string } | null;
}

interface RunReport {
  /** Each rule of the update, with its sums for w and b, or one that they share. */
  working: { rule: string; sums: string[] }[];
  /** The step on show and the run's settings, in words. */
  run: string;
  diagnosis: Diagnosis | null;
  checks: CheckSummary[];
  /** Those for dw and db, which the checks are of. */
  formulas: string[];
  predicted: Record<"low" | "high" | "when", string> | null;
  terms: Record<string, string>;
  rulers: Record<"w" | "b" | "x", Ruler>;
  /** Beyond the line, which has `terms`, `run` and these alone. Each count has its verdict first. */
  name?: string;
  odds?: string;
  tallies?: { rows: { place: string; counts: string[][] }[]; passes: string } | null;
}

interface Column {
  name: string;
  unit: string;
  label: string;
  range: Pair;
  years: boolean;
}

interface Payload {
  desk: string;
  parts: string[];
  about: {
    fingerprint: string;
    summary: string;
    noun: string;
    slopeUnit: string;
    labels: { w: string; b: string; loss: string; sampled?: string };
    bestName: string;
    /** What a logistic curve is the chance of. */
    outcome?: string;
    /** The accuracy of always predicting the majority class: training, then held out. */
    baselines?: number[];
    footnote: string;
    /** The built-in set in use, if it is one; and each set's key and title. */
    key: string;
    sets: [string, string][];
    /** Whether an error counts by its square, and is drawn as one. */
    squares: boolean;
    size: number;
    crowded: boolean;
    /** Ways to mark the x axis with dates, from the most ticks to the fewest. */
    dateTicks: [number, string][][];
    x: Column;
    y: Column;
  };
  limits: Record<"lr" | "beta" | "batch" | "decay" | "delta", Pair> &
    Record<"steps" | "logDepth" | "parameter" | "input" | "seed" | "racers", number> &
    Partial<Record<"units" | "degree" | "holdout" | "penalty", Pair>>;
  /** The settings that make up a method; and the names of its records, by key. */
  method: {
    keys: string[];
    finishes: number[];
    usual: Edit | null;
    activation?: Record<string, string>;
  } & Record<"optimiser" | "loss", Record<string, string>>;
  /** The keys of an edit that leave the run as it is. */
  viewOptions: string[];
  state: DeskState;
  /** A Picture with its arrays packed; null when there are no points. */
  picture: unknown;
  /** Views, packed likewise. */
  views: unknown;
  cue: { id: string; welcome: boolean } | null;
  /** Whether preview.js can work out this run. */
  previewed: boolean;
  report: RunReport | null;
  shortage: string | null;
  canUndo: boolean;
  canRedo: boolean;
  overlay: Overlay | null;
  inbox: { client: string; revision: number; refusal: string | null };
}

/** A learner's own results. */
interface Overlay {
  descent: Line | null;
  closed_form: Line | null;
  losses: number[];
}

/** Python's answer while something is held. */
interface Held {
  desk: string;
  serial: number | null;
  picture?: Picture | null;
  overlay?: Overlay | null;
  /** Code that this browser must run before the overlay can be drawn. */
  order?: Order | null;
  views?: Views;
  /** Beyond the line: the diagnosis of the run with this name. */
  late?: { run: string; diagnosis: Diagnosis | null };
}

/** lab/runs/picture.py and contours.py describe these. */
type Track = Record<"step" | "w" | "b" | "loss" | keyof Answer, number[]> & {
  read?: number[] | null;
};

interface Forces {
  downhill: number[];
  carried: number[] | null;
  taken: number[];
  adds_up: boolean;
  full: number[] | null;
  ids: number[];
  lit: string;
}

interface Contours {
  w_range: Pair;
  b_range: Pair;
  gaps: number[];
  sets: number[][];
  width: number;
  ws: number[];
  bs: number[];
}

interface Picture {
  track: Track;
  first: Pair;
  best: Answer & Line & { w: number; b: number; loss: number };
  pinned: (Omit<Track, "loss" | "miss" | "r2"> & { loss: number[] | null; size: number }) | null;
  contours: Contours | null;
  limit: number | null;
  mean_x: number;
  has_slope: boolean;
  scaling: Scaling;
  hand_loss: number | null;
  hand_miss: number | null;
  squared?: Line | null;
  forces?: Forces | null;
  rates?: Pair | null;
}

/** Everything a panel needs to draw one frame. */
interface Frame {
  payload: Payload;
  state: DeskState;
  /** Null when there are no points. */
  picture: Picture | null;
  overlay: Overlay | null;
  views: Views;
  /** The line fitted by hand, and the x to predict for, if they are on show. */
  hand: Pair | null;
  predict: number | null;
  /** The run's last step, and where in it the board is: between two steps while playing. */
  last: number;
  position: number;
  /** That position among the steps that were sent, in the track and in the pinned run. */
  index: number;
  pinnedIndex: number;
  /** The index whose numbers are on show, and its step. */
  at: number;
  step: number;
  /** The index of the step whose batch and arrows are on show, if one is being followed. */
  leaving: number | null;
  /** A mark is being dragged, so axes hold still. */
  dragging: boolean;
  playing: boolean;
  /** Python has answered everything, so its numbers and sentences are current. */
  settled: boolean;
}

interface Panel {
  element: HTMLElement;
  /** A chart's place for buttons. */
  tools?: HTMLElement;
  draw(frame: Frame): void;
}

/** The little of Plotly that the board uses. Streamlit loads it with the first figure. */
interface Plot extends HTMLElement {
  on?(
    event: "plotly_relayout" | "plotly_react",
    listener: (changes: Record<string, unknown>) => void,
  ): void;
}

declare const Plotly: {
  relayout(plot: Plot, changes: Record<string, unknown>): void;
  toImage(plot: Element, options: Record<string, number | string>): Promise<string>;
};
