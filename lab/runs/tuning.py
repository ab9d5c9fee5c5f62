"""Rates for a method: the range that is worth trying, one that works, and the best.

Many rates are run as one walk, with a column for each.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.descent import walk
from core.losses import Objective
from core.models import LINE
from core.optimisers import EPSILON
from core.validate import Floats
from lab.numbers.formatting import rounded
from lab.runs.contours import loss_map
from lab.runs.convergence import gaps, tolerance
from lab.runs.experiment import (
    DEFAULT_LR,
    LARGEST_LR,
    ROW_STEPS,
    SMALLEST_LR,
    STEP_OVERHEAD,
    Experiment,
)

#: A range of rates spans this many powers of ten.
DECADES = 6
#: Round rates within each: a few to find one that works, and the slider's own to find the best.
FEW, MANY = (1, 2, 5), (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
#: A search for a starting rate runs the experiment's own steps, within these bounds.
HORIZON = (100, 300)
#: A search reads at most this many points a step, and takes a sample of more.
SAMPLE = 400
#: A run is judged on this many of its late steps.
LATE_STEPS = 12
#: A smaller rate is calmer, so it is preferred unless it ends this many times worse.
AS_GOOD = 1.3
#: A run whose late steps are within this share of its first gap is working.
WORKING = 0.3


def calm_rate(experiment: Experiment) -> float:
    """A round rate at which plain descent does not overshoot, however it is rounded."""
    limit = experiment.bowl.limit
    wanted = limit * (0.1 if experiment.standardised else 0.4)
    return rounded(wanted, 1 if rounded(wanted, 1) <= limit / 2 else 2)


def rate_range(run: Experiment) -> tuple[float, float]:
    """From a rate that barely moves, to one whose first step jumps past the best line."""
    away = np.abs(np.subtract(run.start, run.best))
    far = max(math.sqrt(run.around_best.excess(*run.start)), run.spread)
    # Squared error's slope is 2·error. Where a loss's is less, the rate must make up for it.
    top = run.bowl.limit * 2 * far / float(run.scorer.slope(np.array(far), np.array(0.0)))
    if run.stepper.adaptive:  # Slopes below ε are divided by ε, not by their size.
        top = max(*away, far) + EPSILON * top
    top *= 2 * (run.stepper.headroom or 1)
    most = float(np.clip(10.0 ** math.ceil(math.log10(top)), 10**DECADES * SMALLEST_LR, LARGEST_LR))
    return rounded(most / 10**DECADES, 1), rounded(min(most, 2 * top), 1)


def ladder(low: float, high: float, rungs: tuple[float, ...]) -> Floats:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    rates = np.array([float(f"{rung}e{power}") for power in powers for rung in rungs])
    return rates[(rates >= low) & (rates <= high)]


def affordable_sweep(run: Experiment, rates: int) -> int:
    """Steps."""
    return ROW_STEPS // (rates * run.step_cost + STEP_OVERHEAD)


def side_by_side(gradient: Callable[[Floats], Floats]) -> Objective:
    """For a walk of many columns. It has no loss, so one that overflows does not stop the rest."""
    return Objective(lambda _: 0.0, gradient)


def columns(start: tuple[float, float], rates: Floats) -> Floats:
    return np.outer(start, np.ones_like(rates))


def sweep(run: Experiment, rates: Floats, steps: int, starts: Floats | None = None) -> Floats:
    """w and b at each step, for each rate: from the run's start, or from a column of its own."""
    z, ys = run.z[:, None], run.points.ys[:, None]
    residue = run.residue[:, None] if run.on_bowl and run.stepper.adaptive else 0.0
    whole = side_by_side(
        (lambda at: np.array(run.bowl.gradient(*at)) + residue)
        if run.on_bowl
        else run.scorer.objective(LINE, z, ys).gradient
    )
    start = columns(run.start, rates) if starts is None else starts
    batches = run.batch_objectives(z, ys)
    return walk(whole, run.stepper, start, rates, steps, run.decay, batches).parameters


def _sampled(run: Experiment) -> Experiment:
    """The run on few enough points to try many rates on. The others would choose the same."""
    if run.size <= SAMPLE or (run.on_bowl and (run.batch or 0) <= SAMPLE):
        return run
    rows = np.random.RandomState(0).choice(run.size, SAMPLE, replace=False)
    data = replace(run.data, key=None, xs=run.points.xs[rows], ys=run.points.ys[rows])
    return replace(run, data=data, edits=())


def late(steps: int) -> NDArray[np.intp]:
    """Some steps of a run's last quarter. They are oddly spaced, to see both sides of a hop."""
    stride = 2 * (steps // (8 * LATE_STEPS)) + 1
    return np.arange(steps, 3 * steps // 4 - 1, -stride)[:LATE_STEPS]


@np.errstate(all="ignore")
def try_rates(run: Experiment, rates: Floats, steps: int) -> tuple[Floats, Floats]:
    """For each rate: its gap at each step, and how far its late steps are above the lowest loss."""
    run = _sampled(run)
    steps = min(steps, affordable_sweep(run, rates.size))
    ws, bs = sweep(run, rates, steps).swapaxes(0, 1)
    squares, last = run.around_best.excess(ws, bs), late(steps)
    above = squares[last] if run.on_bowl else loss_map(run)(ws[last], bs[last]) - run.floor
    return np.sqrt(squares), np.nan_to_num(above.mean(axis=0).clip(0), nan=np.inf)


def starting_rate(run: Experiment) -> float:
    """The smallest round rate that arrives or, if none does, that ends nearly as low as any."""
    if run.limit:
        return max(calm_rate(run), SMALLEST_LR)
    rates = ladder(*rate_range(run), FEW)
    apart, above = try_rates(run, rates, int(np.clip(run.steps, *HORIZON)))
    arrives = (apart[late(len(apart) - 1)] <= tolerance(run)).all(axis=0)
    return float(rates[(arrives if arrives.any() else above / AS_GOOD <= above.min()).argmax()])


def retuned(run: Experiment) -> Experiment:
    return run.with_settings(lr=starting_rate(run)) if run.size else run


def _works(run: Experiment) -> bool:
    """Whether its rate does not throw it off."""
    if not run.size:
        return True
    steps = min(int(np.clip(run.steps, *HORIZON)), affordable_sweep(run, 1))
    trial = run if steps == run.steps else run.with_settings(steps=steps)
    apart = gaps(trial)
    calm = apart[late(apart.size - 1)].mean() <= WORKING * max(apart[0], run.spread)
    creeps = apart.max() <= apart[0] and apart[-1] <= apart[apart.size // 2]
    return trial.path.steps == trial.affordable_steps and bool(calm or creeps)


def working(run: Experiment) -> Experiment:
    return run if _works(run) else retuned(run)


def rebatched(run: Experiment, before: Experiment) -> Experiment:
    """A rate that someone chose stays, to show what the new batch does to it."""
    stays = _works(run) or run.lr not in (DEFAULT_LR, starting_rate(before))
    return run if stays else retuned(run)
