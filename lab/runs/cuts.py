"""The loss from the side: its height along one straight line through (w, b)."""

import math
from typing import NamedTuple

import numpy as np

from core.scaling import Line
from core.validate import Floats
from lab.runs.contours import loss_map, reach
from lab.runs.experiment import Experiment

SAMPLES = 201
#: A side view is followed this many times as far as its start, to show how a run explodes.
WIDEST = 5


class Cut(NamedTuple):
    #: The (w, b) of place 0, and of a unit step along the cut.
    origin: tuple[float, float]
    along: tuple[float, float]
    #: The losses are at evenly spaced places, from the first of these to the second.
    ends: tuple[float, float]
    losses: Floats
    #: Whether every parallel cut is this curve, only raised or lowered.
    slides: bool


@np.errstate(all="ignore")
def _cut(experiment: Experiment, origin: Floats, along: Floats, low: float, high: float) -> Cut:
    ws, bs = (origin + np.linspace(low, high, SAMPLES)[:, None] * along).T
    losses = loss_map(experiment)(ws, bs)
    return Cut(tuple(origin.tolist()), tuple(along.tolist()), (low, high), losses, False)


def across_the_bowl(experiment: Experiment) -> Cut:
    """Through the start, the way that the bowl is steepest: that is where a run overshoots.

    A round bowl is as steep every way, so its cut runs through the minimum, as its whole path does.
    """
    steep, _ = experiment.bowl.directions()
    offset, along = np.subtract(experiment.start, experiment.best), np.array(steep[:2])
    if experiment.standardised and experiment.has_slope and offset.any():
        along = offset / math.hypot(*offset)
    distance = float(offset @ along)
    origin = experiment.start - distance * along
    # A start at the bottom still needs a bowl around it.
    half = WIDEST * max(abs(distance), 0.1 * experiment.spread / math.sqrt(steep.curvature))
    cut = _cut(experiment, origin, -math.copysign(1, distance) * along, -half, half)
    return cut._replace(slides=experiment.on_bowl)


def along_w(experiment: Experiment, line: Line) -> Cut:
    """With this line's b held still. A place on it is a w."""
    _, b = experiment.scaling.parameters(line)
    best, (half, _) = experiment.best.w, reach(experiment).tolist()
    return _cut(experiment, np.array([0.0, b]), np.array([1.0, 0.0]), best - half, best + half)
