"""One experiment at other learning rates: where every rate ends, and a race of five."""

from typing import NamedTuple

import numpy as np

from core.validate import Floats
from lab.numbers.formatting import rounded
from lab.runs import report, words
from lab.runs.convergence import modes, tolerance
from lab.runs.experiment import LARGEST_LR, SMALLEST_LR, Experiment
from lab.runs.tuning import affordable_sweep, rate_range, sweep

#: Rates, as shares of the limit. They crowd round it, where a little changes a lot.
SHARES = np.unique([*np.geomspace(1e-4, 3, 120), *np.linspace(0.4, 1.2, 41)])
#: Without a formula each rate is really run, for as many steps as can be afforded, up to these.
WALKED, MOST_WALKED = 49, 1_000
#: A race's rates as shares of the limit, each with the digits that it is rounded to.
LANES = ((0.05, 1), (0.4, 1), (0.85, 2), (1, 17), (1.15, 2))
RACE_STEPS = 50


class Endings(NamedTuple):
    rates: Floats
    #: The loss after `steps` steps at each rate; infinite if it overflows.
    losses: Floats
    steps: int


@np.errstate(all="ignore")
def endings(experiment: Experiment) -> Endings:
    if experiment.is_taught_case:
        rates = np.unique((SHARES * experiment.bowl.limit).clip(SMALLEST_LR, LARGEST_LR))
        steps, losses = experiment.steps, np.full(rates.size, experiment.floor)
        for gap, bite in modes(experiment):
            if gap:
                losses += (gap * (1 - rates / experiment.lr * bite) ** steps) ** 2
        return Endings(rates, report.shown_losses(experiment, losses), steps)
    rates = np.geomspace(*rate_range(experiment), WALKED)
    steps = min(experiment.steps, MOST_WALKED, affordable_sweep(experiment, rates.size))
    ws, bs = sweep(experiment, rates, steps)[-1]
    losses = np.array([experiment.objective.loss(at) for at in np.column_stack([ws, bs])])
    return Endings(rates, np.where(np.isfinite(losses), losses, np.inf), steps)


class Lane(NamedTuple):
    name: str
    lr: float
    w: Floats
    b: Floats
    loss: Floats


def race(experiment: Experiment) -> tuple[Lane, ...]:
    """Plain descent at five rates, one for each thing that a step can do across the bowl."""
    taught, lanes = experiment.as_taught(), []
    moves = modes(taught)[0].gap > tolerance(taught) or (
        taught.standardised and modes(taught)[1].gap > tolerance(taught)
    )
    for name, (share, digits) in zip(words.LANES, LANES, strict=True):
        lr = min(max(rounded(share * taught.bowl.limit, digits), SMALLEST_LR), LARGEST_LR)
        path = taught.with_settings(lr=lr, steps=min(taught.steps, RACE_STEPS)).path
        ws, bs = path.parameters.T
        lanes.append(Lane(name if moves else words.AT_THE_BOTTOM, lr, ws, bs, path.losses))
    return tuple(lanes)
