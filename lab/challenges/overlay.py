"""What a learner's functions make of the experiment on screen."""

import math
from itertools import takewhile
from typing import Any, NamedTuple

import core
from core.scaling import Line, Scaling
from lab.challenges import words
from lab.challenges.cases import Case
from lab.challenges.jobs import Task
from lab.challenges.marking import Marking
from lab.challenges.problems import Problem
from lab.challenges.results import Result, close, read
from lab.runs.experiment import Experiment

#: Rows × steps that plain loops get through well within the sandbox's time limit.
BUDGET = 400_000
#: The same for a run that is repeated while something is held: under a tenth of a second.
HELD_BUDGET = 40_000
#: A run that diverges is ended at this loss. Beyond it, Python's ** raises an OverflowError.
LARGEST_LOSS = 1e250


class Overlay(NamedTuple):
    descent: Line | None = None
    closed_form: Line | None = None
    #: The loss at the start, then the learner's own history.
    losses: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()


def _is_callable(marking: Marking, function: str) -> bool:
    verdict = marking.verdicts[function]
    return verdict.status == "passed" or verdict.can_be_rerun


def _results(marking: Marking, calls: dict[str, tuple[Any, ...]]) -> Task[dict[str, Result | str]]:
    """For each function that can be called, its result or why there is none."""
    script = marking.script
    listed = [Case(name, given) for name, given in calls.items() if _is_callable(marking, name)]
    if script is None or not listed:
        return {}
    outcomes = yield from script.run([script.call(case) for case in listed])
    results: dict[str, Result | str] = {}
    for (name, *_), outcome in zip(listed, outcomes, strict=True):
        if not isinstance(result := read(name, outcome), Problem):
            results[name] = result
        elif result.detail == "slow":  # It ended on every input that it was marked on.
            results[name] = words.TOO_SLOW_TO_DRAW.format(function=name)
        else:
            results[name] = words.NOTHING_TO_DRAW.format(function=name, problem=result)
    return results


def overlay(marking: Marking, experiment: Experiment) -> Task[Overlay]:
    if not marking.verdicts or not experiment.size:
        return Overlay()
    z, ys, scaling = experiment.z.tolist(), experiment.points.ys.tolist(), experiment.scaling
    steps = affordable = min(experiment.steps, BUDGET // experiment.size)
    if diverges := experiment.limit is not None and experiment.lr > experiment.limit:
        history = core.descend(z, ys, experiment.lr, steps).history
        steps = sum(1 for _ in takewhile(lambda loss: loss < LARGEST_LOSS, history))

    def fits(z: list[float]) -> dict[str, tuple[Any, ...]]:
        return {"closed_form": (z, ys), "descend": (z, ys, experiment.lr, steps)}

    # Their z is nearly always ours, so all three are asked for at once.
    first = {"standardize": (experiment.points.xs.tolist(),)} if experiment.standardised else {}
    results = yield from _results(marking, first | fits(z))
    if isinstance(theirs := results.get("standardize"), dict):
        scaling = Scaling(theirs["mean"], theirs["sd"])
        if not close(theirs["z"], z):
            results = yield from _results(marking, fits(theirs["z"]))
    notes = [result for result in results.values() if isinstance(result, str)]
    for name in fits(z):
        if (verdict := marking.verdicts[name]).stopped:
            notes.append(words.NOTHING_TO_DRAW.format(function=name, problem=verdict.problem))

    def line(function: str) -> Line | None:
        if not isinstance(result := results.get(function), dict):
            return None
        if all(map(math.isfinite, drawn := scaling.line(result["w"], result["b"]))):
            return drawn
        notes.append(words.OVERFLOWED.format(function=function))
        return None

    if not isinstance(run := results.get("descend"), dict):
        return Overlay(None, line("closed_form"), (), tuple(notes))
    if diverges:
        notes.append(words.DIVERGES)
    if steps == affordable < experiment.steps:
        notes.append(words.FEWER_STEPS.format(steps))
    kept = takewhile(lambda loss: 0 <= loss < math.inf, run["history"][: steps + 1])
    lines = line("descend") if steps == affordable else None, line("closed_form")
    return Overlay(*lines, (experiment.bowl.loss(0, 0), *kept), tuple(notes))
