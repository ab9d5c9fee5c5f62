"""Changes that might mend a run. Each is run in full before anything is said of it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from lab.numbers.formatting import number, rounded
from lab.runs.beyond import describe, signs, words
from lab.runs.beyond.best import MAX_DEGREE, compute_degree_residuals
from lab.runs.beyond.changes import LARGE_DATA, changed, usual_method, usual_rate
from lab.runs.beyond.scores import compute_cost, compute_final_residuals, compute_rms
from lab.runs.beyond.training import LIMITS, SETTINGS, WORK, Training
from lab.runs.experiment import LARGEST_SEED, MAX_STEPS, SMALLEST_LR, STEP_OVERHEAD
from lab.runs.fixes import Fix
from lab.runs.report import capitalised

Edit = dict[str, Any]

#: A run and all its trials may cost this much. If it takes a third by itself, they are kept short.
BUDGET = 2.1 * WORK
OTHER_SEEDS = 3
#: A held-out miss may grow this much by chance.
NO_WORSE = 1.02
PENALTIES = (0.001, 0.01, 0.0001, 0.1)


class Trial(NamedTuple):
    edit: Edit
    run: Training

    def fix(self, tried: str | None = None) -> Fix:
        """By default it says where the typical miss ends, on held-out points too."""
        run = self.run
        tried = tried or words.TRIED[run.testing is not None].format(
            miss=describe.miss(run), held=describe.miss(run, held=True)
        )
        return Fix(label(self.edit, run), self.edit, tried)


def held_out_miss(run: Training) -> float:
    return compute_rms(compute_final_residuals(run).validation)


def _cost(run: Training) -> int:
    return run.affordable_steps * (run.step_cost + STEP_OVERHEAD)


def label(edit: Edit, run: Training) -> str:
    """It names everything that it changes."""
    return capitalised(describe_edit(edit, run))


def describe_edit(edit: Edit, run: Training) -> str:
    return words.AND.join(_change(key, value, run) for key, value in edit.items())


def list_changes(run: Training, trial: Training) -> Edit:
    """Return the settings of `trial` that differ from those of `run`, implied ones included."""
    return {key: value for key in SETTINGS if (value := getattr(trial, key)) != getattr(run, key)}


def _change(key: str, value: Any, run: Training) -> str:
    if key in ("penalty", "batch") and not value:
        return words.WITHOUT[key]
    written = run.stepper.name if key == "optimiser" else value
    return words.FIXES[key].format(value=number(value) if type(value) is float else written)


class Trials:
    """Runs changes to one run, until they have cost all that a diagnosis may."""

    def __init__(self, run: Training) -> None:
        self.run, self._spent = run, _cost(run)
        self.made: list[Trial] = []
        #: Those that `prudent` turned down.
        self.rash: list[Trial] = []

    def each(self, edits: Iterable[Edit]) -> Iterator[Trial]:
        """Those that change something, and do not diverge."""
        for wanted in edits:
            if changed(self.run, wanted) == self.run:
                continue
            long = _cost(self.run) > BUDGET / 3 and self.run.steps > Training.steps
            edit = wanted | {"steps": wanted.get("steps", Training.steps)} if long else wanted
            other = changed(self.run, edit)
            if "steps" in edit:  # The label must name the step count after the page's cut.
                edit = edit | {"steps": other.affordable_steps}
                other = changed(self.run, edit)
            if other == self.run or other.obstacle or self._spent + _cost(other) > BUDGET:
                continue
            self._spent += _cost(other)
            self.made.append(trial := Trial(edit, other))
            if not signs.diverges(other):
                yield trial

    def prudent(self, edits: Iterable[Edit]) -> Iterator[Trial]:
        """Nor do these predict held-out points worse, or two fixes could undo each other."""
        for trial in self.each(edits):
            if held_out_miss(trial.run) <= NO_WORSE * held_out_miss(self.run):
                yield trial
            else:
                self.rash.append(trial)

    def first(self, edits: Iterable[Edit], works: Callable[[Training], object]) -> Trial | None:
        return next((trial for trial in self.each(edits) if works(trial.run)), None)


def calmer(run: Training) -> Iterator[Edit]:
    usual = usual_rate(run)
    if usual < run.lr / 2:
        yield {"lr": usual}
    if run.batch and not run.decay:
        slower = {"lr": usual} if usual < run.lr else {}
        yield {"decay": rounded(30 / max(run.steps, 30), 1), **slower}
    for times in (3, 10, 100):
        yield {"lr": max(rounded(min(run.lr, usual) / times, 1), SMALLEST_LR)}
    if run.batch:
        yield {"batch": None}


def find_stable_trial(tried: Trials, is_stable: Callable[[Training], bool]) -> Trial | None:
    """Return the first trial of `calmer` that satisfies `is_stable`, and that no decay stalls."""

    def is_stalled(trial: Trial) -> bool:
        cost, undecayed = compute_cost(trial.run, -1), trial.edit | {"decay": 0.0}
        return bool(tried.first([undecayed], lambda other: compute_cost(other, -1) < cost))

    stable = (trial for trial in tried.each(calmer(tried.run)) if is_stable(trial.run))
    return next((t for t in stable if not ("decay" in t.edit and is_stalled(t))), None)


def onward(run: Training) -> Iterator[Edit]:
    """Ways to get further with the same model, from the same start."""
    usual, rate = usual_method(run), usual_rate(run)
    if not rate / 2 < run.lr < 2 * rate:
        yield {"lr": rate}
    if run.decay > usual["decay"]:
        yield {"decay": usual["decay"]}
    if run.affordable_steps < run.steps and not run.batch:
        yield dict(LARGE_DATA)
    elif run.steps < Training.steps:
        yield {"steps": Training.steps}
    if run.optimiser != usual["optimiser"]:
        yield {"optimiser": usual["optimiser"]}


def longer(run: Training) -> Iterator[Edit]:
    if Training.steps <= run.steps == run.affordable_steps:
        yield {"steps": min(3 * run.steps, MAX_STEPS)}


def other_starts(run: Training) -> Iterator[Edit]:
    if run.model == "network" and run.weights != "random":
        yield {"weights": "random"}
    elif run.model == "network":
        yield from ({"seed": (run.seed + n + 1) % (LARGEST_SEED + 1)} for n in range(OTHER_SEEDS))


def lighter(run: Training) -> Iterator[Edit]:
    if run.penalty:
        yield from ({"penalty": rounded(run.penalty / by, 1)} for by in (10, 100))
        yield {"penalty": 0.0}


def heavier(run: Training) -> Iterator[Edit]:
    return ({"penalty": penalty} for penalty in PENALTIES if penalty > run.penalty)


def larger(run: Training) -> Iterator[Edit]:
    if run.model == "polynomial":  # The exact fit tells which degree is enough, without a run.
        for degree in range(run.degree + 1, min(MAX_DEGREE, run.trained - 2) + 1):
            residuals = compute_degree_residuals(run, degree)
            if not signs.misses_a_pattern(run, residuals):
                yield {"degree": degree}
                break
    if run.model != "network":
        yield {"model": "network"} | (
            {"units": Training.units} if run.units < Training.units else {}
        )
    most = int(LIMITS["units"][1])
    if run.model == "network":
        yield from ({"units": units} for units in (Training.units, most) if units > run.units)
