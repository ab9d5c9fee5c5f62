"""Places on the bowl that are worth a visit: the start, near and far, and the minimum."""

import math
from typing import NamedTuple

from core.bowl import Bowl
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.slopes import words

#: Past this loss, nudging or charting a place would overflow.
HIGHEST_LOSS = 1e250


class Place(NamedTuple):
    label: str
    w: float
    b: float


def _near(value: float, offset: float) -> float:
    """A round number about `offset` from `value`."""
    return round(value + offset, 1 - math.floor(math.log10(abs(offset))))


def beside_minimum(bowl: Bowl, tilt: float, lift: float) -> tuple[float, float]:
    """The best line, turned about the mean point and raised, in units of the spread of y."""
    # A spread lost in the rounding of y itself would not get away from the minimum.
    spread = max(bowl.sd_y, 1e-3 * abs(bowl.mean_y)) or 1.0
    w = _near(bowl.best_w, tilt * spread / (bowl.sd_z or abs(bowl.mean_z) or 1.0))
    return w, _near(bowl.mean_y - w * bowl.mean_z, lift * spread)


def _minimum(experiment: Experiment) -> tuple[float, float]:
    """The best w and b, with zero for one that is only rounding."""
    w, b = experiment.bowl.minimum
    grain = experiment.grain / 3  # Between them, the two must not lift a point off the line.
    return w * (abs(w) * float(abs(experiment.z).max()) > grain), b * (abs(b) > grain)


def places(desk: Desk) -> dict[str, Place]:
    experiment = desk.experiment.as_taught()
    step = min(desk.step, experiment.path.steps)
    bowl = experiment.bowl
    found = {
        "start": Place(words.START, *experiment.start),
        "near": Place(words.NEAR, *beside_minimum(bowl, 0.3, -0.2)),
        "far": Place(words.FAR, *beside_minimum(bowl, -12, 30)),
        "minimum": Place(words.MINIMUM, *_minimum(experiment)),
    }
    if step and experiment.path.losses[step] < HIGHEST_LOSS:
        found["step"] = Place(words.STEP.format(step=step), *experiment.at(step))
    return found
