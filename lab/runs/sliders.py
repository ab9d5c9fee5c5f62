"""What the sliders for w, b and a prediction cover, in round steps."""

import math
from typing import NamedTuple

import numpy as np

from core.scaling import Line
from lab.runs.contours import reach
from lab.runs.experiment import Experiment

#: A slider has at least this many stops, and fewer than ten times as many.
STOPS = 40
#: A prediction can be asked for this share of the data's width beyond each end.
BEYOND = 0.5
#: One stop of w or b may move the manual line by at most this share of the spread of y.
MAX_STOP_SHARE = 0.2
#: A slider whose stops would be coarser covers only this many spreads of y each way.
NARROW_SPREADS = 3
#: A slider spans at least this share of its values' size, so that floats keep its stops distinct.
MIN_RELATIVE_SPAN = 1e-12


class Ruler(NamedTuple):
    """The values k × 10^power, for each whole k from `first` to `last`."""

    first: int
    last: int
    power: int


def _ruler(low: float, high: float) -> Ruler:
    size = max(abs(low), abs(high))
    power = math.floor(math.log10(max(high - low, MIN_RELATIVE_SPAN * size) / STOPS or 0.1))
    return Ruler(math.floor(low / 10.0**power), math.ceil(high / 10.0**power), power)


def _narrow_ruler(ruler: Ruler, centre: float, scale: float) -> Ruler:
    """Return `ruler`, or a finer one around `centre` if its stops are too far apart.

    `scale` is the change in the parameter that moves the line by one spread of y.
    """
    if 10.0**ruler.power <= MAX_STOP_SHARE * scale:
        return ruler
    return _ruler(centre - NARROW_SPREADS * scale, centre + NARROW_SPREADS * scale)


def rulers(experiment: Experiment, hand: Line | None = None) -> dict[str, Ruler]:
    """Return the sliders' stops for w, b and a prediction's x.

    w and b cover the contours' window, and b every level line through the points too. Where that
    is too coarse to bring `hand` to the best line, as on data far from zero, they cover less.
    """
    (w, b), (across, up) = experiment.best, reach(experiment).tolist()
    _, xs, ys = experiment.points
    low, high = float(xs.min()), float(xs.max())
    beyond = BEYOND * (high - low or abs(high) or 1.0)
    found = {
        "w": _ruler(w - across, w + across),
        "b": _ruler(min(b - up, float(ys.min())), max(b + up, float(np.max(ys)))),
        "x": _ruler(max(low - beyond, 0.0) if low >= 0 else low - beyond, high + beyond),
    }
    if hand:
        bowl, spread = experiment.bowl, experiment.spread
        hand_w, _ = experiment.scaling.parameters(hand)
        if bowl.sd_z:
            found["w"] = _narrow_ruler(found["w"], w, spread / bowl.sd_z)
        # On raw inputs far from zero, the b that passes through the points depends on w.
        found["b"] = _narrow_ruler(found["b"], b + (w - hand_w) * bowl.mean_z, spread)
    return found
