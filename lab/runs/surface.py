"""The loss as a surface over (w, b), and the part of a run that lies on it."""

from typing import NamedTuple

import numpy as np

from core.validate import Floats
from lab.runs.contours import corners, loss_map, reach
from lab.runs.experiment import Experiment
from lab.runs.thinning import thinned

RINGS = 17
#: The rim is this many times as far out as the start: a little, or for a run that climbs, a lot.
RIM = (1.15, 4.5)


class Surface(NamedTuple):
    #: A row for each ring, from the minimum outwards.
    ws: Floats
    bs: Floats
    losses: Floats
    #: A row each for the run's w, b and loss, up to the step on show or until it leaves.
    path: Floats
    leaves: bool


@np.errstate(all="ignore")
def surface(experiment: Experiment, step: int) -> Surface:
    steps = thinned(experiment.path, step)
    ws, bs = experiment.path.parameters[steps].T
    gaps = np.sqrt(experiment.around_best.excess(ws, bs))
    least = max(gaps[0], 0.1 * experiment.spread)
    inside = np.logical_and.accumulate(gaps <= RIM[1] * least)
    rim = RIM[0] * max(least, gaps[inside].max())
    rings = corners(experiment, np.linspace(0, rim, RINGS)[:, None], reach(experiment)[0])
    across, up = (np.hstack([ring, ring[:, :1]]) for ring in rings)  # Closed all the way round.
    taken = steps <= step
    path = np.array([ws, bs, experiment.path.losses[steps]])[:, inside & taken]
    return Surface(across, up, loss_map(experiment)(across, up), path, not inside[taken].all())
