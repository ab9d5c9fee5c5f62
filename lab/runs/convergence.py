"""When a run has arrived, and how plain descent on squared error gets there.

Along each of the bowl's two axes, one step multiplies the distance from the minimum by
1 − lr·curvature. What is predicted here follows from those two factors.
"""

import math
import sys
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.validate import Floats
from lab.runs.experiment import Experiment

Kind = Literal["converged", "on its way", "overshooting", "bouncing", "crawling", "diverging"]

#: Converged means that descent's predictions are this close to the exact line's, as a share of
#: the spread of y. The loss itself is no guide: in a valley it looks flat long before.
CLOSE_ENOUGH = 1e-4
#: Closer than this share of y's size, rounding moves the line as much as a step does.
ROUNDING_FLOOR = 1000 * sys.float_info.epsilon
#: A rate this near a threshold is on it: 10,000 steps could not show the difference.
SAME_RATE = 1e-9
#: A loss within this share of the best is the best.
SAME_LOSS = 1e-9
#: With curvatures this far apart, even the best rate needs over a hundred steps.
VALLEY = 25


class Mode(NamedTuple):
    """The start's gap from the exact line along one axis, and the share of it a step removes."""

    gap: float
    bite: float

    def gap_after(self, steps: float) -> float:
        if self.bite == 1:
            return 0.0 if steps else self.gap
        # log1p keeps a bite too small to change 1 − bite.
        shrink = math.log1p(-self.bite) if self.bite < 1 else math.log(self.bite - 1)
        return self.gap * math.exp(steps * shrink)


def modes(experiment: Experiment) -> list[Mode]:
    """The steepest axis, then the gentlest."""
    (w, b), best = experiment.start, experiment.bowl.minimum
    return [
        Mode(
            abs(axis.w * (w - best.w) + axis.b * (b - best.b)) * math.sqrt(axis.curvature / 2),
            experiment.lr * axis.curvature,
        )
        for axis in experiment.bowl.directions()
    ]


def tolerance(experiment: Experiment) -> float:
    """How far descent's predictions may be from the exact line's, and count as converged."""
    bowl = experiment.bowl
    spread = bowl.sd_y or abs(bowl.mean_y) or math.sqrt(bowl.excess(*experiment.start))
    return max(CLOSE_ENOUGH * spread, ROUNDING_FLOOR * abs(bowl.mean_y))


def steps_needed(experiment: Experiment) -> float:
    """The first step at which the run has converged, without running it; infinite if never."""
    axes, near = modes(experiment), tolerance(experiment)

    def arrived(steps: int) -> bool:
        return math.hypot(*(mode.gap_after(steps) for mode in axes)) <= near

    if experiment.lr >= experiment.bowl.limit * (1 - SAME_RATE):
        return 0 if converged_at(experiment) == 0 else math.inf
    too_few, enough = -1, 1
    while not arrived(enough):
        too_few, enough = enough, 16 * enough
        if enough > sys.float_info.max:
            return math.inf
    while enough - too_few > 1 + enough // 10**9:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if arrived(middle) else (middle, enough)
    return enough


def excess_factor(experiment: Experiment) -> float:
    """What each step multiplies the excess loss by, once the slower axis is all that is left."""
    return max((1 - mode.bite) ** 2 for mode in modes(experiment) if mode.bite)


@np.errstate(all="ignore")
def gaps(experiment: Experiment) -> Floats:
    """At each step, how far the predictions are from a best line's, as a root mean square."""
    path = experiment.path
    apart: Floats = np.sqrt(experiment.around_best.excess(*path.parameters.T))
    if experiment.on_bowl:
        return apart
    # Many lines may share the lowest loss.
    return np.where(path.losses > experiment.floor * (1 + SAME_LOSS), apart, 0.0)


def since(inside: NDArray[np.bool_]) -> int | None:
    """The step from which a run is inside to the end."""
    last_outside = int(np.flatnonzero(~inside).max(initial=-1))
    return None if last_outside == inside.size - 1 else last_outside + 1


def converged_at(experiment: Experiment) -> int | None:
    """The step from which the run, as really computed, stays converged."""
    return since(gaps(experiment) <= tolerance(experiment))


def in_valley(experiment: Experiment) -> bool:
    steep, gentle = experiment.bowl.directions()
    return 0 < VALLEY * gentle.curvature < steep.curvature


def kind_of(experiment: Experiment) -> Kind:
    """How a run of plain descent on squared error went."""
    arrived, over = converged_at(experiment), experiment.lr / experiment.bowl.limit
    if arrived == 0:
        return "converged"
    if over >= 1 - SAME_RATE:
        return "diverging" if over > 1 + SAME_RATE else "bouncing"
    far_along = modes(experiment)[1].gap_after(experiment.steps) > tolerance(experiment)
    if arrived is None and in_valley(experiment) and far_along:
        return "crawling"
    if over > 0.5 + SAME_RATE:
        return "overshooting"
    return "on its way" if arrived is None else "converged"


def crawls(experiment: Experiment) -> bool:
    """Whether a run is down in a valley, where from the side it seems to have arrived."""
    return experiment.is_taught_case and kind_of(experiment) == "crawling"
