"""The usual mistakes in a gradient: how each is written, and what it does to descent.

They are mistakes in the slopes of squared error, so each experiment here is the taught case.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.descent import Path
from core.gradient_check import ALLOWED_GAP
from lab.numbers.formatting import number
from lab.runs.convergence import kind_of, tolerance
from lab.runs.experiment import Experiment
from lab.runs.report import compared_losses
from lab.slopes import words
from lab.slopes.formula import Formulas

RIGHT = ("2*mean(error*x)", "2*mean(error)")
#: Rows × steps × names and signs that a typed formula's descent may cost: about half a second.
TYPED_BUDGET = 150_000_000
#: A step on few rows costs about as much as this many rows more.
STEP_OVERHEAD = 1_500


class Mistake(NamedTuple):
    account: words.Account
    dw: str
    db: str
    #: What the formulas give, from the true dw and db and the number of points.
    effect: Callable[[float, float, int], tuple[float, float]]
    #: Whether it has its usual consequence only when the inputs vary.
    needs_slope: bool = False


MISTAKES = {
    "minus": Mistake(
        words.MINUS,
        "2*mean((y - prediction)*x)",
        "2*mean(y - prediction)",
        lambda dw, db, n: (-dw, -db),
    ),
    "two": Mistake(words.TWO, "mean(error*x)", "mean(error)", lambda dw, db, n: (dw / 2, db / 2)),
    "sum": Mistake(words.SUM, "2*sum(error*x)", "2*sum(error)", lambda dw, db, n: (dw * n, db * n)),
    "input": Mistake(
        words.INPUT, "2*mean(error)", "2*mean(error)", lambda dw, db, n: (db, db), True
    ),
    "swap": Mistake(
        words.SWAP, "2*mean(error)", "2*mean(error*x)", lambda dw, db, n: (db, dw), True
    ),
    "conventions": Mistake(
        words.CONVENTIONS, "-2*mean(error*x)", "-2*mean(error)", lambda dw, db, n: (-dw, -db)
    ),
}


def _walk(
    experiment: Experiment, slopes: Callable[[float, float], tuple[float, float]], steps: int
) -> Path:
    """The experiment's own run, but steered by these slopes."""
    misled = experiment.objective._replace(gradient=lambda at: np.array(slopes(*at.tolist())))
    return experiment.walk(misled, steps)


def descend_with_mistake(experiment: Experiment, mistake: Mistake) -> Path:
    """The run that a listed mistake produces, without a pass over the points at each step."""
    right, size = experiment.bowl.gradient, experiment.size
    return _walk(experiment, lambda w, b: mistake.effect(*right(w, b), size), experiment.steps)


def affordable_steps(experiment: Experiment, formulas: Formulas) -> int:
    cost = (experiment.size + STEP_OVERHEAD) * max(formulas.size, 15)
    return min(experiment.steps, TYPED_BUDGET // cost)


def descend_with_formulas(experiment: Experiment, formulas: Formulas) -> Path:
    """The run that typed formulas produce, for as many steps as can be afforded."""
    z, ys, steps = experiment.z, experiment.points.ys, affordable_steps(experiment, formulas)
    return _walk(experiment, lambda w, b: formulas(w, b, z, ys), steps)


def _on_best_line(experiment: Experiment, w: float, b: float) -> bool:
    return math.sqrt(experiment.bowl.excess(w, b)) <= tolerance(experiment)


def outcome(experiment: Experiment, path: Path, asked: int) -> str:
    """How a run of `asked` steps ended, in one sentence."""
    (first, last), rate = path.losses[[0, -1]].tolist(), number(experiment.lr)
    if path.steps < asked:
        return words.STOPPED.format(path.steps, rate=rate)
    if _on_best_line(experiment, *path.parameters[-1].tolist()):
        return words.ARRIVED.format(path.steps, rate=rate)
    if last > first * (1 + ALLOWED_GAP):
        now, then = compared_losses(experiment, last, first)
        return words.CLIMBED.format(path.steps, rate=rate, now=now, then=then)
    now, then = compared_losses(experiment, last, experiment.floor)
    return words.SHORT.format(path.steps, rate=rate, now=now, then=then)


def consequence(experiment: Experiment, mistake: Mistake) -> str:
    """What the mistake does to this run, where the points and the start let it."""
    if _on_best_line(experiment, *experiment.start):
        return words.STARTS_ON_BEST
    if mistake.needs_slope and not experiment.has_slope:
        return words.NO_GUIDE
    return mistake.account.consequence


def rate_warning(experiment: Experiment) -> str:
    """Said when the rate, and not the formula, is enough to spoil a run."""
    if kind_of(experiment) not in ("diverging", "bouncing"):
        return ""
    return words.RATE_AT_FAULT.format(limit=number(experiment.bowl.limit, 3))
