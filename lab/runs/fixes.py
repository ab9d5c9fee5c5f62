"""A change that mends a run. Each is run before it is offered."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from lab.numbers.formatting import number, rounded
from lab.runs import report, words
from lab.runs.convergence import gaps, kind_of, steps_needed, tolerance
from lab.runs.experiment import (
    DEFAULT_LR,
    MAX_STEPS,
    ROW_STEPS,
    STEP_OVERHEAD,
    Experiment,
)
from lab.runs.trend import STAYING, Trend, classify_path, late_gap, stay
from lab.runs.tuning import starting_rate

Settings = dict[str, Any]

#: A fix is tried for this many steps past those that it needs. Later ones only get closer.
TRIAL_MARGIN = 20
#: Where no formula gives the steps, a trial runs three times the run's own, within these bounds.
TRIAL_STEPS = (300, 1_000)
#: A change that does not arrive is still offered if it ends this many times closer.
CLOSER = 3
#: A decay is chosen to leave about this share of the rate at the end of a short trial.
DECAY_TO = 1 / 30


class Fix(NamedTuple):
    label: str
    settings: Settings
    #: What came of trying it, unless it goes without saying that it converges.
    tried: str = ""


def _changes(run: Experiment, settings: Settings) -> Settings:
    return {key: value for key, value in settings.items() if getattr(run, key) != value}


def _label(changes: Settings) -> str:
    decay = changes.get("decay")
    steps = {
        "standardised": words.STANDARDISE,
        "lr": words.USE_RATE.format(rate=number(changes.get("lr", 0))),
        "start": words.START_FROM_ZERO,
        "decay": words.USE_DECAY.format(decay=number(decay)) if decay else words.NO_DECAY,
        "batch": words.NO_BATCHES,
        "steps": words.RUN_STEPS.format(changes.get("steps", 0)),
    }
    return ", ".join(steps[key] for key in changes).capitalize()


def _next_ten(steps: float) -> int:
    return min(MAX_STEPS, 10 * math.floor(steps / 10 + 1))


def _mended(experiment: Experiment, settings: Settings) -> Settings | None:
    """What these settings change, with the steps they need, if that run is seen to converge."""
    try:
        trial = experiment.with_settings(**settings)
    except ValueError:  # Standardising can carry a far-off start out of range.
        return None
    changes, needed = _changes(experiment, settings), steps_needed(trial)
    if needed >= MAX_STEPS:
        return None
    if needed >= trial.steps:
        changes["steps"] = _next_ten(needed)
    steps = min(changes.get("steps", trial.steps), int(needed) + TRIAL_MARGIN)
    trial = trial.with_settings(steps=steps)
    return changes if kind_of(trial) == "converged" else None


def for_the_taught_case(experiment: Experiment, *options: Settings) -> Fix | None:
    """The first option that ends in "Converged" when it is run."""
    safe = {"standardised": True, "lr": DEFAULT_LR}
    tried = (_mended(experiment, o) for o in (*options, safe, {**safe, "start": (0.0, 0.0)}))
    changes = next(filter(None, tried), None)
    return None if changes is None else Fix(_label(changes), changes)


def _decay(run: Experiment, steps: int) -> float:
    return max(rounded(1 / DECAY_TO / steps, 1), run.decay)


def _options(run: Experiment, kind: Trend, horizon: int) -> Iterator[Settings]:
    """What is likeliest to help first. A rate is searched for only when its turn comes."""

    def tuned(**settings: Any) -> Settings:
        return settings | {"lr": starting_rate(run.with_settings(**settings, steps=horizon))}

    decay = _decay(run, min(horizon, TRIAL_STEPS[0]))
    if run.scorer.has_corners and kind not in ("passing", "slow", "stuck"):
        yield tuned(standardised=True, decay=decay)  # Any fixed rate would end up hopping.
    if kind == "crawling":
        yield tuned(standardised=True)
    if kind == "stuck" and run.decay:
        yield {"decay": 0.0}
    if (
        kind in ("on its way", "passing", "swinging", "overshooting", "short")
        and horizon > run.steps
    ):
        yield {}
    if kind in ("hovering", "hopping", "swinging") and not run.limit:
        yield {"decay": decay}
        yield tuned(decay=decay)
    yield tuned()
    if not run.standardised and kind != "crawling":
        yield tuned(standardised=True)
    if run.batch:
        yield tuned(batch=None)
    if run.decay:
        yield tuned(decay=0.0)
    yield tuned(standardised=True, start=(0.0, 0.0), decay=0.0 if run.limit else decay)


def _describe_improvement(run: Experiment, trial: Experiment) -> str | None:
    """State the gap of `trial` by the measure that its own diagnosis uses.

    Returns None unless the final gap of `trial` is smaller than that of `run`.
    """
    final_gap = float(gaps(trial)[-1])
    if not final_gap < gaps(run)[-1]:
        return None
    if classify_path(trial) == "hovering":
        return words.TRIED_WANDERS.format(gap=report.gap_written(trial, late_gap(trial)))
    return words.TRIED_ENDS.format(gap=report.gap_written(trial, final_gap))


def _outcome(run: Experiment, trial: Experiment, must_arrive: bool) -> tuple[int, str] | None:
    """The steps to run a trial for, and what that comes to, if it is worth offering.

    A shorter run is the start of a longer one, so one path answers for each length.
    """
    apart, kind, near = gaps(trial), classify_path(trial), tolerance(trial)
    if kind in ("diverging", "bouncing", "climbed"):
        return None
    there = stay(apart, near)
    arrivals = (arrived + STAYING for arrived in (there.first, there.last) if arrived is not None)
    for steps in (run.steps, *map(_next_ten, arrivals)):
        seen = stay(apart[: steps + 1], near)
        lasts = seen.last is not None and steps - seen.last >= STAYING and steps < apart.size
        # Stopping before it leaves again would only hide that it does.
        if lasts and not (there.left and not trial.limit):
            return steps, words.TRIED_ARRIVES.format(step=seen.last)
    before, after = late_gap(run), late_gap(trial)
    # Closer than a run that flew off is not yet close.
    if must_arrive or not 0 < CLOSER * after < min(before, max(apart[0], trial.spread) / CLOSER):
        return None
    tried = _describe_improvement(run, trial)
    return (trial.steps, tried) if tried else None


def _for_one_that_left(run: Experiment) -> Fix:
    """A decay that keeps it there or near for as long as it now runs; or else to stop in time."""
    near, changes = tolerance(run), {"decay": _decay(run, TRIAL_STEPS[1])}
    if changes["decay"] != run.decay:
        trial = run.with_settings(**changes)
        there, before, after = stay(gaps(trial), near), late_gap(run), late_gap(trial)
        if there.first is not None and there.last is not None and not there.left:
            return Fix(_label(changes), changes, words.TRIED_ARRIVES.format(step=there.last))
        if 0 < CLOSER * after < before and (tried := _describe_improvement(run, trial)):
            return Fix(_label(changes), changes, tried)
    changes = {"steps": (stay(gaps(run), near).first or 0) + STAYING}
    return Fix(_label(changes), changes, words.TRIED_STOPS)


@np.errstate(all="ignore")
def for_any_other(run: Experiment, kind: Trend) -> Fix | None:
    """The first option that arrives, or that ends far closer, while trials can be afforded."""
    if kind == "left":
        return _for_one_that_left(run)
    cost, budget = run.step_cost + STEP_OVERHEAD, ROW_STEPS
    # Beside a corner only a long decay gets closer.
    wanted = TRIAL_STEPS[1] if run.scorer.has_corners else int(np.clip(3 * run.steps, *TRIAL_STEPS))
    horizon = min(wanted, budget // cost)
    seen: list[Settings] = []
    try:
        for settings in _options(run, kind, horizon):
            if (changes := _changes(run, settings)) in seen:
                continue
            seen.append(changes)
            trial = run.with_settings(**changes, steps=horizon)
            if found := _outcome(run, trial, must_arrive=kind == "passing"):
                steps, tried = found
                changes |= _changes(run, {"steps": steps})
                # With its rate named, a change of batch is not given another.
                return Fix(_label(changes), {"lr": run.lr} | changes, tried) if changes else None
            if (budget := budget - horizon * cost) < horizon * cost:
                break
    except ValueError:  # Standardising can carry a far-off start out of range.
        pass
    return None
