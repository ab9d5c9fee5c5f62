"""What a model's parameters come to, in the data's own units."""

import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.typing import NDArray

from core.curves import chance
from core.scaling import Line
from core.validate import Floats
from lab.runs.beyond.training import Rows, Training
from lab.runs.experiment import GRAIN

#: The loss is recorded at the ends of this many equal intervals of a run: fewer on large data.
MIN_INTERVALS, MAX_INTERVALS = 16, 96
#: Intervals × rows × units that recording the loss may cost, above MIN_INTERVALS.
SCORING_BUDGET = 2_000_000
#: Steps × points × units over which the best step to stop is sought.
SEARCHED = 3_000_000
#: As many are predicted at a time, which stays in the processor's cache.
AT_ONCE = 30_000


class Score(NamedTuple):
    """Each has an entry for each row of parameters."""

    #: Without the penalty.
    loss: Floats
    #: The square root of the mean squared error.
    miss: Floats
    #: R² or, for a logistic curve, the share of points on the right side of a chance of a half.
    merit: Floats


class CostCurve(NamedTuple):
    """The scaled loss on every training row, at the steps of `list_scored_steps`."""

    step: NDArray[np.intp]
    loss: Floats
    #: What descent minimises: the loss plus the penalty.
    cost: Floats


class Record(NamedTuple):
    """The losses in y's units on every row, at the scored steps and at `stop`."""

    step: NDArray[np.intp]
    training: Floats
    held: Floats | None
    #: The step of the lowest held-out loss.
    stop: int | None


class Residuals(NamedTuple):
    """The scaled errors of one fit. `validation` is empty if no rows are held out."""

    training: Floats
    validation: Floats


def loss_unit(run: Training) -> float:
    """What a scaled loss of 1 is, in y's units."""
    return float(run.y_scale.sd ** (run.scorer.power or 0))


def heights(run: Training, outputs: Floats) -> Floats:
    """The curve's scaled height, from what its model puts out."""
    return chance(outputs) if run.model == "logistic" else outputs


@np.errstate(all="ignore")
def curve(run: Training, parameters: Floats, inputs: Floats) -> Floats:
    """Its heights in y's units."""
    return heights(run, run.formula.predict(parameters, inputs)) * run.y_scale.sd + run.y_scale.mean


@np.errstate(all="ignore")
def errors(run: Training, parameters: Floats, rows: Rows) -> Floats:
    """Scaled."""
    return heights(run, run.formula.predict(parameters, rows.inputs)) - rows.targets


@np.errstate(all="ignore")
def losses(run: Training, parameters: Floats, rows: Rows) -> Floats:
    """Scaled, for each row of parameters."""
    size = max(1, AT_ONCE // (rows.xs.size * run.width))
    parts = (parameters[first : first + size] for first in range(0, len(parameters), size))
    each = (run.scorer.value(run.formula.predict(p, rows.inputs), rows.targets) for p in parts)
    return np.concatenate([values.mean(axis=1) for values in each])


@np.errstate(all="ignore")
def score(run: Training, parameters: Floats, rows: Rows) -> Score:
    outputs = np.array([run.formula.predict(row, rows.inputs) for row in parameters])
    loss = run.scorer.value(outputs, rows.targets).mean(axis=1) * loss_unit(run)
    miss = np.sqrt(np.mean((heights(run, outputs) - rows.targets) ** 2, axis=1))
    if run.model == "logistic":
        return Score(loss, miss * run.y_scale.sd, ((outputs > 0) == rows.targets).mean(axis=1))
    real = miss > GRAIN * run.width * np.abs(rows.ys).max() / run.y_scale.sd
    r2 = 1 - (miss / (rows.targets.std() if np.ptp(rows.ys) else math.nan)) ** 2
    return Score(loss * real, miss * run.y_scale.sd * real, r2)


def find_majority_class(run: Training) -> int:
    """Return the more frequent training target, 0 or 1. A tie gives 0."""
    return int(run.training.targets.mean() > 0.5)


def compute_baseline_accuracy(run: Training, rows: Rows) -> float:
    """Return the accuracy on `rows` of always predicting the majority class of the training set."""
    return float(np.mean(rows.targets == find_majority_class(run)))


def miss_of(run: Training, parameters: Floats, rows: Rows) -> float:
    return float(score(run, parameters[None], rows).miss[0])


@np.errstate(all="ignore")
def compute_rms(values: Floats) -> float:
    """Return the root mean square of `values`, or 0 if there are none."""
    return float(np.linalg.norm(values)) / math.sqrt(values.size or 1)


def compute_residuals(run: Training, parameters: Floats) -> Residuals:
    validation = errors(run, parameters, run.testing) if run.testing else np.empty(0)
    return Residuals(errors(run, parameters, run.training), validation)


def compute_final_residuals(run: Training) -> Residuals:
    return run.once("final residuals", lambda: compute_residuals(run, run.path[-1]))


@np.errstate(all="ignore")
def compute_cost(run: Training, step: int) -> float:
    """Return the scaled training loss plus the penalty after `step`."""
    parameters = run.path[step]
    return float(losses(run, parameters[None], run.training)[0] + parameters**2 @ run.strengths)


def _count_units(run: Training) -> int:
    return run.units if run.model == "network" else 1


def list_scored_steps(run: Training) -> NDArray[np.intp]:
    """Return evenly spaced steps, and a quarter as many geometrically spaced ones."""
    affordable = 4 * (SCORING_BUDGET // (4 * run.size * _count_units(run)))
    intervals = min(max(affordable, MIN_INTERVALS), MAX_INTERVALS)
    even = np.arange(intervals + 1) * run.last // intervals
    geometric = np.geomspace(1, max(run.last, 1), intervals // 4).round().clip(0, run.last)
    return np.union1d(even, geometric.astype(np.intp))


def compute_cost_curve(run: Training) -> CostCurve:
    @np.errstate(all="ignore")
    def compute_curve() -> CostCurve:
        steps = list_scored_steps(run)
        loss = losses(run, run.path[steps], run.training)
        return CostCurve(steps, loss, loss + run.path[steps] ** 2 @ run.strengths)

    return run.once("cost curve", compute_curve)


@np.errstate(all="ignore")
def _record(run: Training) -> Record:
    (steps, training, _), unit = compute_cost_curve(run), loss_unit(run)
    if not run.testing:
        return Record(steps, training * unit, None, None)
    stride = math.ceil((run.last + 1) * run.testing.xs.size * _count_units(run) / SEARCHED)
    searched = np.union1d(steps, np.arange(0, run.last, stride))
    held = np.nan_to_num(losses(run, run.path[searched], run.testing), nan=np.inf)
    stop = int(searched[held.argmin()])
    if stop not in steps:
        index = steps.searchsorted(stop)
        training = np.insert(training, index, losses(run, run.path[[stop]], run.training))
        steps = np.insert(steps, index, stop)
    return Record(steps, training * unit, held[searched.searchsorted(steps)] * unit, stop)


def record(run: Training) -> Record:
    return run.once("record", lambda: _record(run))


@np.errstate(all="ignore")
def line_of(run: Training, parameters: Floats) -> Line | None:
    """A polynomial of degree 1; or a logistic curve's log-odds. Other models have no one slope."""
    if run.model == "network" or run.width > 1:
        return None
    w, b = parameters.tolist()
    if run.model == "logistic":
        return run.x_scale.line(w, b)
    return run.x_scale.line(w * run.y_scale.sd, b * run.y_scale.sd + run.y_scale.mean)


@np.errstate(all="ignore")
def coefficients(run: Training, parameters: Floats) -> list[float]:
    """A polynomial's, of 1, x, x², … in the data's own units."""
    z = Polynomial([-run.x_scale.mean / run.x_scale.sd, 1 / run.x_scale.sd])
    in_x = Polynomial(Chebyshev(np.roll(parameters, 1))(z).coef) * run.y_scale.sd + run.y_scale.mean
    return [*np.asarray(in_x.coef, float).tolist(), *[0.0] * (parameters.size - in_x.coef.size)]
