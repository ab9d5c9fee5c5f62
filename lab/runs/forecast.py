"""Forecast whether a run reaches the optimum within MAX_STEPS."""

import math
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from core.descent import walk
from core.losses import Objective
from core.optimisers import Optimiser
from core.schedules import decayed
from core.validate import Floats
from lab.runs.convergence import SAME_LOSS, modes, tolerance
from lab.runs.experiment import MAX_STEPS, ROW_STEPS, Experiment

#: A forecast that reads every row at each step runs on at most this many rows.
MAX_FORECAST_ROWS = ROW_STEPS // MAX_STEPS
#: A run that ends within this many step lengths of the optimum is oscillating around it.
OSCILLATION_STEPS = 10
#: The decay is named as the cause only if it divides the rate by this much within MAX_STEPS.
MIN_DECAY_FACTOR = 10
#: On a convex loss, the step length of these optimisers does not grow.
NON_ACCELERATING = ("plain", "adagrad")


class Method(Protocol):
    """The update rule and the rate schedule of a run of any model."""

    @property
    def optimiser(self) -> str: ...
    @property
    def beta(self) -> float: ...
    @property
    def stepper(self) -> Optimiser: ...
    @property
    def lr(self) -> float: ...
    @property
    def decay(self) -> float: ...


class Optimum(NamedTuple):
    parameters: Floats
    #: Maps a parameter difference to a vector whose length is the RMS prediction difference.
    metric: Floats
    tolerance: float
    #: The Hessian of a quadratic cost, or None for any other cost.
    hessian: Floats | None

    def measure(self, difference: Floats) -> float:
        """Return the RMS change in the predictions that a parameter `difference` makes."""
        return math.hypot(*(self.metric @ difference).tolist())


def classify_stall(decay: float) -> Literal["stuck", "short"]:
    """Return the diagnosis kind of a run whose forecast does not reach the optimum."""
    return "stuck" if 1 + decay * MAX_STEPS >= MIN_DECAY_FACTOR else "short"


@np.errstate(all="ignore")
def simulate_stall(
    method: Method, objective: Objective, start: ArrayLike, optimum: Optimum
) -> Floats | None:
    """Return the parameters after MAX_STEPS, or None if the run reaches `optimum` by then."""

    def stop_on_arrival(parameters: Floats) -> float:
        # `walk` ends at the first infinite loss.
        is_outside = optimum.measure(parameters - optimum.parameters) > optimum.tolerance
        return 0.0 if is_outside else math.inf

    stopping = objective._replace(loss=stop_on_arrival)
    path = walk(stopping, method.stepper, start, method.lr, MAX_STEPS, method.decay)
    final: Floats = path.parameters[-1]
    oscillation = OSCILLATION_STEPS * optimum.measure(path.updates[-1])
    has_stalled = optimum.measure(final - optimum.parameters) > oscillation
    # Under absolute error, other parameters than the optimum's can have the lowest loss too.
    max_tied_loss = objective.loss(optimum.parameters) * (1 + SAME_LOSS)
    is_tied = optimum.hessian is None and objective.loss(final) <= max_tied_loss
    return final if path.steps == MAX_STEPS and has_stalled and not is_tied else None


def _solve_final_offsets(method: Method, hessian: Floats, offset: Floats) -> list[Floats]:
    """Return the offsets from the optimum at steps MAX_STEPS and MAX_STEPS − 1, from `offset`.

    On a quadratic cost, plain descent and momentum at a fixed rate are a linear recurrence.
    """
    beta, identity = method.beta * (method.optimiser == "momentum"), np.eye(offset.size)
    transition = np.block(
        [[(1 + beta) * identity - method.lr * hessian, -beta * identity], [identity, 0 * identity]]
    )
    return np.split(np.linalg.matrix_power(transition, MAX_STEPS) @ np.tile(offset, 2), 2)


@np.errstate(all="ignore")
def exceeds_step_limit(
    method: Method, objective: Objective, path: Floats, optimum: Optimum, *, can_simulate: bool
) -> bool:
    """Return whether a fixed-rate run, recorded in `path`, needs over MAX_STEPS to arrive."""
    step_count, offsets = len(path) - 1, path - optimum.parameters
    if step_count >= MAX_STEPS:
        return True
    if optimum.hessian is not None and not method.stepper.adaptive:
        final, previous = _solve_final_offsets(method, optimum.hessian, offsets[0])
        oscillation = OSCILLATION_STEPS * optimum.measure(final - previous)
        return optimum.measure(final) > max(optimum.tolerance, oscillation)
    if method.optimiser in NON_ACCELERATING or not can_simulate:
        late_moves = np.diff(path[3 * step_count // 4 :], axis=0) @ optimum.metric.T
        max_distance = np.linalg.norm(late_moves, axis=1).max() * (MAX_STEPS - step_count)
        if optimum.measure(offsets[-1]) > max_distance + optimum.tolerance:
            return True
    return can_simulate and simulate_stall(method, objective, path[0], optimum) is not None


def _build_line_optimum(run: Experiment) -> Optimum:
    metric = np.array([[run.bowl.sd_z, 0], [run.bowl.mean_z, 1]])
    hessian = 2 * metric.T @ metric if run.on_bowl else None
    return Optimum(np.array(run.best), metric, tolerance(run), hessian)


@np.errstate(all="ignore")
def _forecast_line(run: Experiment) -> float | None:
    if run.on_bowl and run.optimiser == "plain":
        # Each step multiplies the gap along a Hessian eigenvector by 1 − rate × curvature.
        rate_factors = decayed(1.0, run.decay, np.arange(MAX_STEPS))
        gaps = np.hypot(*(m.gap * np.cumprod(1 - m.bite * rate_factors) for m in modes(run)))
        return float(gaps[-1]) if gaps.min() > tolerance(run) else None
    optimum = _build_line_optimum(run)
    final = simulate_stall(run, run.objective, run.start, optimum)
    return None if final is None else optimum.measure(final - optimum.parameters)


def can_forecast(run: Experiment) -> bool:
    return run.on_bowl or run.size <= MAX_FORECAST_ROWS


def line_exceeds_step_limit(run: Experiment) -> bool:
    """Return whether the fixed-rate `run` needs over MAX_STEPS to reach a best line."""
    path, optimum = run.path.parameters, _build_line_optimum(run)
    return exceeds_step_limit(run, run.objective, path, optimum, can_simulate=can_forecast(run))


def forecast_stall_gap(run: Experiment) -> float | None:
    """Return the full-batch run's gap at MAX_STEPS, or None if it reaches a best line by then."""
    return run.once("forecast", lambda: _forecast_line(run))
