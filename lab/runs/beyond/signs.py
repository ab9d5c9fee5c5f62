"""What a run shows, as facts. Sizes here are scaled, so that y's spread is 1."""

import math

import numpy as np

from core.curves import ACTIVATIONS, layers, terms
from core.validate import Floats
from lab.runs.beyond.best import best, compute_tolerance, gaps, least_squares
from lab.runs.beyond.changes import limit
from lab.runs.beyond.routes import sums
from lab.runs.beyond.scores import (
    Residuals,
    compute_cost,
    compute_cost_curve,
    compute_final_residuals,
)
from lab.runs.beyond.training import Training
from lab.runs.trend import CENTRED, STAYING, STEADY, TELLING, Stay, lately, stay

#: A change of loss this small cannot be seen in the curve.
SLACK = 1e-3
#: A loss that ends this many times its start has exploded.
EXPLODED = 100
#: A run is restless if it ends this share above its lowest loss, or is half as far above it lately.
RESTLESS = 0.1
#: It is still learning if its last quarter took this share off its loss.
FALLING = 0.02
#: A curve that misses by less than this follows the points, whatever pattern is left.
CLOSE_FIT = 0.05
#: Neighbours' errors show a pattern if they are this alike, and this many standard errors from 0.
ALIKE, UNLIKELY = 0.2, 2.5
#: On a few points that cannot be told. A cubic that takes this share off the loss shows one too.
OUTDONE, FEWEST = 0.75, 6
#: A curve must do better than this many times a straight line's loss.
NO_BETTER = 1.1
#: A unit whose output varies less than this over the points adds nothing but a constant.
LIFELESS = 1e-3
#: Validation errors count towards a pattern if their MSE is below this times the training MSE.
MAX_VALIDATION_RATIO = 2


def overflowed(run: Training) -> bool:
    return run.last < run.affordable_steps


def diverges(run: Training) -> bool:
    if overflowed(run):
        return True
    first, last = compute_cost(run, 0), compute_cost(run, -1)
    if most := limit(run):
        return run.lr > most * (1 + 1e-9) and last != first
    # A loss that is falling back from an early peak is not diverging.
    return not last <= EXPLODED * first + SLACK and not last < compute_cost(run, run.last // 2)


def _select_late_costs(run: Training) -> Floats:
    steps, _, cost = compute_cost_curve(run)
    return cost[steps >= 3 * run.last // 4]


def is_restless(run: Training) -> bool:
    cost, late = compute_cost_curve(run).cost, _select_late_costs(run)
    above = max(cost[-1] - cost.min(), 2 * np.mean(late - np.minimum.accumulate(late)))
    return bool(above > RESTLESS * cost.min() + SLACK)


def is_falling(run: Training, share: float = FALLING) -> bool:
    """Return whether the last quarter of `run` reduced its cost by more than `share`."""
    late = _select_late_costs(run)
    return bool(late[-1] < (1 - share) * late[0] and late[0] > SLACK**2)


def find_stay(run: Training) -> Stay:
    """Return the steps at which `run` is within the tolerance of its optimum, if that is known."""
    if (lowest := best(run)) is None:
        return Stay(None, None, None)
    return stay(gaps(run, lowest), compute_tolerance(run, lowest))


def find_convergence_step(run: Training) -> int | None:
    """Return the step from which `run` stays at its optimum to the end, for STAYING or more."""
    step = find_stay(run).last
    return step if step is not None and (step == 0 or run.last - step >= STAYING) else None


def _split_late_gaps(run: Training, lowest: Floats) -> tuple[Floats, Floats]:
    """Return the gaps of the last quarter of `run`, after those of the quarter before it."""
    apart = gaps(run, lowest)
    if run.last < TELLING:
        return apart[-2:-1], apart[-1:]
    start = lately(run.last).start
    return apart[2 * start - apart.size : start], apart[start:]


def is_approaching(run: Training, lowest: Floats) -> bool:
    earlier, late = _split_late_gaps(run, lowest)
    return bool(late.mean() < earlier.mean())


def is_oscillating(run: Training, lowest: Floats) -> bool:
    """Return whether the late steps surround `lowest` at a distance that is not shrinking."""
    if run.last < TELLING:
        return False
    earlier, late = _split_late_gaps(run, lowest)
    offset = run.path[lately(run.last)].mean(axis=0) - lowest
    is_centred = offset @ run.products @ offset <= CENTRED * np.mean(late**2)
    return bool(is_centred and late.mean() > STEADY * earlier.mean())


def _neighbours_agree(xs: Floats, missed: Floats) -> bool:
    # Points with one x are shuffled, or the file's order could pass for a pattern.
    along = missed[np.lexsort((np.random.RandomState(0).random(xs.size), xs))]
    alike = along[1:] @ along[:-1] / (along @ along)
    return bool(alike > max(ALIKE, UNLIKELY / math.sqrt(xs.size)))


@np.errstate(all="ignore")
def misses_a_pattern(run: Training, residuals: Residuals | None = None) -> bool:
    """Return whether `residuals`, by default the final ones of `run`, are more than scatter."""
    rows, size = run.training, run.trained
    missed, more = residuals or compute_final_residuals(run)
    if not CLOSE_FIT**2 < (loss := float(np.mean(missed**2))) < math.inf:
        return False
    if (
        run.testing
        and np.mean(more**2) < MAX_VALIDATION_RATIO * loss
        and _neighbours_agree(np.append(rows.xs, run.testing.xs), np.append(missed, more))
    ):
        return True
    if _neighbours_agree(rows.xs, missed):
        return True
    if run.model == "logistic" or run.loss != "squared":
        return False

    def plain_loss(degree: int) -> float:
        inputs = terms((rows.xs - run.x_scale.mean) / run.x_scale.sd, degree)
        fitted = least_squares(rows._replace(inputs=inputs), np.zeros(degree + 1))
        return float(np.mean((inputs @ fitted - rows.targets) ** 2))

    outdone = size >= FEWEST and plain_loss(3) < (1 - OUTDONE) * loss
    return outdone or loss > NO_BETTER * plain_loss(1)


def units_are_identical(run: Training) -> bool:
    if (
        run.model != "network"
        or run.weights == "random"
        or (run.units == 1 and run.weights == "equal")
    ):
        return False
    return all(np.allclose(layer, layer[0], atol=1e-9) for layer in layers(run.path[-1])[:3])


def dead_units(run: Training, parameters: Floats) -> list[int]:
    """Those whose rate is nothing at every training point, so that no error reaches them."""
    if run.model != "network":
        return []
    bend = ACTIVATIONS[run.activation]
    rates = bend.rate(bend.value(sums(parameters, run.training)))
    return np.flatnonzero(rates.max(axis=1) < LIFELESS).tolist()
