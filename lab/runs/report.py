"""What a run comes to at one step, in the data's own units."""

import math
import sys
from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from core.losses import Loss
from core.optimisers import OPTIMISERS
from core.scaling import Line
from core.validate import Floats
from lab.datasets.dataset import Dataset
from lab.numbers.formatting import SUPERSCRIPTS, digits_apart, number, quantity, rounded
from lab.numbers.sums import worked
from lab.runs import words
from lab.runs.experiment import Experiment

#: A difference this small a share of its terms has no digit left that is not rounding.
CANCELLED = 1e-13
#: A best line that was searched for is right to about this share of its typical miss.
SEARCHED = 1e-7


class Scored(Protocol):
    """A run of any model."""

    @property
    def data(self) -> Dataset: ...
    @property
    def scorer(self) -> Loss: ...
    @property
    def delta(self) -> float | None: ...


class Answer(NamedTuple):
    slope: float
    intercept: float
    #: The square root of the mean squared error.
    miss: float
    #: None when y never varies, so that there is nothing to explain.
    r2: float | None


class Answers(NamedTuple):
    """The same, for many lines at once."""

    slope: Floats
    intercept: Floats
    miss: Floats
    r2: Floats


@np.errstate(all="ignore")
def shown_losses(experiment: Experiment, losses: Floats) -> Floats:
    """The losses, with zero for one that rounding alone could make."""
    grains = np.array([-experiment.grain, experiment.grain])
    return np.where(losses > experiment.scorer.value(grains, 0 * grains).max(), losses, 0.0)


def shown_loss(experiment: Experiment, loss: float) -> float:
    return float(shown_losses(experiment, np.array(loss)))


def compared_losses(experiment: Experiment, now: float, then: float) -> tuple[str, str]:
    """Two losses, with enough digits to tell them apart."""
    then = shown_loss(experiment, then)
    digits = max(3, digits_apart(now, then, 2))
    return number(now, digits), number(then, digits)


def times_the_limit(lr: float, limit: float) -> tuple[str, str]:
    """How many times the limit a rate is, and that limit."""
    # Just over the limit, three digits would say "1 times".
    digits = max(3, digits_apart(lr / limit, 1, 2))
    (most,), times, _ = worked(lambda most: lr / most, (limit,), lr / limit, digits, longest=5)
    return times, most


def gap_written(experiment: Experiment, gap: float) -> str:
    """A distance along y, to two digits."""
    return quantity(rounded(gap), experiment.data.y.unit, 2)


def loss_label(experiment: Scored) -> str:
    unit, power = experiment.data.y.unit, experiment.scorer.power
    if not (unit and power):
        return words.LOSS
    if power != 1:
        unit = unit if len(unit) == 1 or unit.isalpha() else f"({unit})"
        unit += str(power).translate(SUPERSCRIPTS)
    return words.LOSS_IN.format(unit=unit)


def shown_inputs(experiment: Experiment) -> Floats:
    """z, with zero for a standardised input that is at the mean but for rounding."""
    z = experiment.z
    return np.where(np.abs(z) > CANCELLED, z, 0.0) if experiment.standardised else z


@np.errstate(all="ignore")
def _answers(experiment: Experiment, lines: Line, squares: Floats, doubt: float = 0) -> Answers:
    """With zero for whatever is only rounding, or within this doubt along y."""
    raw, grain = experiment.raw_bowl, max(experiment.grain, doubt)
    level = experiment.has_slope & (np.abs(lines.slope) * (raw.sd_z + abs(raw.mean_z)) <= grain)
    # The intercept is a difference, and the further x is from zero, the more digits that loses.
    through_zero = np.abs(lines.intercept) <= max(grain, CANCELLED * abs(raw.mean_y))
    squares = np.where(np.sqrt(squares) > grain, squares, 0.0)
    return Answers(
        np.where(level, 0.0, lines.slope),
        np.where(through_zero, 0.0, lines.intercept),
        np.sqrt(squares),
        1 - squares / (experiment.bowl.sd_y**2 or math.nan),
    )


@np.errstate(all="ignore")
def answers_at(experiment: Experiment, ws: Floats, bs: Floats) -> Answers:
    return _answers(experiment, experiment.scaling.line(ws, bs), experiment.bowl.loss(ws, bs))


def _only(answers: Answers) -> Answer:
    slope, intercept, miss, r2 = map(float, answers)
    return Answer(slope, intercept, miss, None if math.isnan(r2) else r2)


def exact_answer(experiment: Experiment) -> Answer:
    """Of the best line for the experiment's loss."""
    if experiment.on_bowl:  # Through the scaling and back, a slope of 2 could lose its last digit.
        return _only(_answers(experiment, experiment.exact, np.array(experiment.floor)))
    w, b = map(np.array, experiment.best)
    line, doubt = experiment.scaling.line(w, b), SEARCHED * math.sqrt(experiment.bowl.floor)
    return _only(_answers(experiment, line, experiment.bowl.loss(w, b), doubt))


def descent_answer(experiment: Experiment, step: int = -1) -> Answer:
    return _only(answers_at(experiment, *map(np.array, experiment.at(step))))


def describe_run(experiment: Experiment, step: int) -> str:
    """'step 7 of 100, at rate 0.1 on standardised inputs'."""
    rate = number(experiment.lr, sys.float_info.dig)
    run = words.RUN[experiment.standardised].format(
        step=step, steps=experiment.path.steps, rate=rate
    )
    if experiment.is_taught_case:
        return run
    return words.RUN_BY_METHOD.format(run=run, method=describe_method(experiment))


def describe_method(run: Experiment) -> str:
    """'momentum with β 0.9, on squared error, in batches of 4 from seed 0'."""
    said = {
        name_optimiser(run.optimiser, run.beta): True,
        words.ON_LOSS.format(loss=name_loss(run)): True,
        words.IN_BATCHES.format(batch=run.batch or 0, seed=run.seed): run.batch,
        words.WITH_DECAY.format(decay=number(run.decay)): run.decay,
    }
    return those_that_hold(said)


def those_that_hold(said: Mapping[str, object]) -> str:
    return ", ".join(item for item, holds in said.items() if holds)


def capitalised(name: str) -> str:
    """`str.capitalize` would turn RMSProp into Rmsprop."""
    return name[0].upper() + name[1:]


def name_optimiser(key: str, beta: float) -> str:
    name = OPTIMISERS[key].name
    return words.WITH_BETA.format(name=name, beta=number(beta)) if key == "momentum" else name


def name_loss(run: Scored) -> str:
    """Without δ's unit, which is the visitor's text: this goes into a script too."""
    if run.delta is None:
        return run.scorer.name
    return words.WITH_DELTA.format(name=run.scorer.name, delta=number(run.delta))
