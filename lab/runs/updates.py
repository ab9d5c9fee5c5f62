"""The updates that a walk recorded, written out in their optimiser's own terms.

Every result is the walk's. The formulas here only find how many digits a calculator needs.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from core.optimisers import ADAM_KEEPS, ADAM_KEEPS_SQUARE, EPSILON, RMSPROP_KEEPS
from core.schedules import decayed
from lab.numbers.formatting import number
from lab.numbers.sums import Work, bracketed, equals, worked
from lab.runs import words
from lab.runs.experiment import Experiment

DIGITS = 5


class Update(NamedTuple):
    """What one step did to one parameter, as the walk recorded it."""

    old: float
    slope: float
    change: float

    @property
    def new(self) -> float:
        return self.old + self.change


class Row(NamedTuple):
    rule: str
    #: For w and for b; or one sum, if they share it.
    sums: list[str]


class Step(NamedTuple):
    """One step of one parameter, with all that its sums may need."""

    made: Update
    rate: float
    #: Counted from 1.
    number: int
    #: The optimiser's memory before and after it, of which this parameter's is at `which`.
    before: Any
    after: Any
    which: int


def updates(experiment: Experiment, step: int) -> list[Update]:
    """The update of w and of b that led to this step; at step 0, the first one to come."""
    recorded = (rows[max(step - 1, 0)].tolist() for rows in experiment.path[:3])
    return list(map(Update, *recorded, strict=True))


def _sum(layout: str, work: Work, result: float, *values: float) -> str:
    """A sum that a calculator agrees with. Any operand but the first is bracketed if negative."""
    operands, written, _ = worked(work, list(map(float, values)), float(result), DIGITS)
    shown = [operands[0], *map(bracketed, operands[1:])]
    return f"{layout.format(*shown)} {equals(work, operands, written)} {written}"


def _against(step: Step, direction: float, size: float | None = None) -> str:
    given = step.made.new, step.made.old, step.rate, direction
    if size is None:
        return _sum("{} − {} × {}", lambda old, rate, by: old - rate * by, *given)
    return _sum(
        "{} − {} × {} ÷ {}", lambda old, rate, by, size: old - rate * by / size, *given, size
    )


def _running(rule: str, keeps: float, old: float, slope: float, new: float, power: int) -> Any:
    """A running mean of the slope, or of its square."""
    shares = {"keeps": number(keeps), "adds": number(1 - keeps)}
    layout = "{} × {} + {} × {}" + "²" * (power == 2)
    written = _sum(
        layout, lambda k, o, a, s: k * o + a * s**power, new, keeps, old, 1 - keeps, slope
    )
    return rule.format(**shares), written


def _root(square: float) -> tuple[str, float]:
    size = math.sqrt(square) + EPSILON
    return _sum("√{} + {}", lambda s, e: math.sqrt(s) + e, size, square, EPSILON), size


def _plain(run: Experiment, step: Step) -> list[tuple[str, str]]:
    return [(words.AGAINST_THE_SLOPE[bool(run.batch)], _against(step, step.made.slope))]


def _momentum(run: Experiment, step: Step) -> list[tuple[str, str]]:
    old, new = step.before[step.which], step.after[step.which]
    velocity = _sum("{} × {} + {}", lambda k, v, s: k * v + s, new, run.beta, old, step.made.slope)
    return [(words.VELOCITY, velocity), (words.AGAINST_THE_VELOCITY, _against(step, new))]


def _adagrad(_: Experiment, step: Step) -> list[tuple[str, str]]:
    old, new, slope = step.before[step.which], step.after[step.which], step.made.slope
    root, size = _root(new)
    return [
        (words.TOTAL, _sum("{} + {}²", lambda total, s: total + s * s, new, old, slope)),
        (words.SIZE_OF_TOTAL, root),
        (words.SLOPE_OVER_SIZE, _against(step, slope, size)),
    ]


def _rmsprop(_: Experiment, step: Step) -> list[tuple[str, str]]:
    old, new, slope = step.before[step.which], step.after[step.which], step.made.slope
    root, size = _root(new)
    return [
        _running(words.SQUARE, RMSPROP_KEEPS, old, slope, new, 2),
        (words.SIZE_OF_SQUARE, root),
        (words.SLOPE_OVER_SIZE, _against(step, slope, size)),
    ]


def _adam(_: Experiment, step: Step) -> list[tuple[str, str]]:
    old, new, at, slope = step.before, step.after, step.which, step.made.slope
    velocity, size = (values[at] for values in new.corrected())
    filled, filled_square = (1 - keeps**step.number for keeps in (ADAM_KEEPS, ADAM_KEEPS_SQUARE))
    root = size, new.square[at], filled_square, EPSILON
    return [
        _running(words.MEAN, ADAM_KEEPS, old.slope[at], slope, new.slope[at], 1),
        _running(words.SQUARE, ADAM_KEEPS_SQUARE, old.square[at], slope, new.square[at], 2),
        (
            words.CORRECTED_MEAN.format(keeps=number(ADAM_KEEPS)),
            _sum("{} ÷ {}", operator.truediv, velocity, new.slope[at], filled),
        ),
        (
            words.CORRECTED_SIZE.format(keeps=number(ADAM_KEEPS_SQUARE)),
            _sum("√({} ÷ {}) + {}", lambda s, f, e: math.sqrt(s / f) + e, *root),
        ),
        (words.VELOCITY_OVER_SIZE, _against(step, velocity, size)),
    ]


def _any_other(_: Experiment, step: Step) -> list[tuple[str, str]]:
    made = step.made
    return [(words.BY_THE_UPDATE, _sum("{} + {}", operator.add, made.new, made.old, made.change))]


WRITERS: dict[str, Callable[[Experiment, Step], list[tuple[str, str]]]] = {
    "plain": _plain,
    "momentum": _momentum,
    "adagrad": _adagrad,
    "rmsprop": _rmsprop,
    "adam": _adam,
}


def written_updates(run: Experiment, step: int) -> list[Row]:
    """The sums of the update that led to this step; at step 0, of the first one to come."""
    taken, write = max(step - 1, 0), WRITERS.get(run.optimiser, _any_other)
    rate, (before, after) = decayed(run.lr, run.decay, taken), run.path.memories[taken : taken + 2]
    for_w, for_b = (
        write(run, Step(made, rate, taken + 1, before, after, which))
        for which, made in enumerate(updates(run, step))
    )
    rows = [Row(rule, [w, b]) for (rule, w), (_, b) in zip(for_w, for_b, strict=True)]
    if not run.decay:
        return rows
    shrunk = _sum("{} ÷ (1 + {} × {})", decayed, rate, run.lr, run.decay, taken)
    return [Row(words.DECAYED_RATE, [shrunk]), *rows]
