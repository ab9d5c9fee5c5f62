"""Absolute error: the corners in its loss, and a descent that they keep from settling."""

from typing import Literal, NamedTuple

import numpy as np

from core.descent import Path, walk
from core.gradient_check import Probe, Slope, check_gradient
from core.losses import ABSOLUTE
from core.models import LINE, line
from core.optimisers import PLAIN
from core.validate import Floats
from lab.numbers.formatting import rounded
from lab.runs.experiment import Experiment

Spot = Literal["between", "on", "beside"]

#: Corners drawn on each side of the lowest one.
NEIGHBOURS = 2
#: Corners closer than this share of the numbers in an error are one corner, split by rounding.
SAME_CORNER = 1e-7
RESTLESS_STEPS = 150


class Kink(NamedTuple):
    """The mean absolute error against b, with w at its least-squares value."""

    #: The slice's outline: an end, each corner in view, and the other end.
    bs: Floats
    losses: Floats
    #: The corner being visited, and the loss's slope on each side of it.
    corner: float
    left: float
    right: float
    #: Where the check was made: the low probe, b itself and the high probe.
    probes: Floats
    probe_losses: Floats
    check: Slope

    def side(self, slope: float) -> tuple[Floats, Floats]:
        """The straight line through the corner with this slope."""
        span = (self.bs[-1] - self.bs[0]) * np.array([-0.3, 0.3])
        return self.corner + span, np.interp(self.corner, self.bs, self.losses) + slope * span


def visit_corner(experiment: Experiment, spot: Spot) -> Kink:
    w, z, ys = experiment.bowl.best_w, experiment.z, experiment.points.ys
    probe = Probe(w, experiment.bowl.minimum.b, z, ys, ABSOLUTE, "b")
    # A point's error is zero, and the loss has a corner, where b = y − w·z.
    every = np.sort(ys - w * z)
    size = float(probe.sizes.max()) or 1.0
    corners = every[np.diff(every, prepend=-np.inf) > SAME_CORNER * size]
    at = int(np.searchsorted(corners, every[(every.size - 1) // 2], side="right")) - 1
    seen = corners[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 2]
    margin = (seen[-1] - seen[0]) / 10 or size / 10
    first = seen[0] - margin if seen[0] == corners[0] else seen[0]
    last = seen[-1] + margin if seen[-1] == corners[-1] else seen[-1]
    bs = np.unique([first, *seen, last])

    # Of the corners in view, take the one with most room on both sides, so the probes can be seen.
    gaps = np.diff(bs)
    best = int(np.minimum(gaps[:-1], gaps[1:]).argmax())
    corner, room = float(bs[best + 1]), float(min(gaps[best], gaps[best + 1]))
    h = 0.4 * room
    left, right = (ABSOLUTE.gradients(w, corner + side * h, z, ys).db for side in (-1, 1))
    # Between corners, take the steeper side: the other may be the flat bottom.
    midway = -gaps[best] / 2 if abs(left) > abs(right) else gaps[best + 1] / 2
    b = corner + {"on": 0.0, "beside": 0.4 * h, "between": midway}[spot]
    probes = np.array([b - h, b, b + h])

    def gradient(w: float, b: float, z: Floats, ys: Floats) -> tuple[float, float]:
        # On the corner that error is zero, whichever side of it rounding has put the float.
        predictions = line(w, b, z)
        cornered = (np.abs(predictions - ys) < h) & (spot == "on")
        return ABSOLUTE.gradients(w, b, z, np.where(cornered, predictions, ys))

    return Kink(
        bs,
        np.array([probe.loss_at(value) for value in bs]),
        corner,
        left,
        right,
        probes,
        np.array([probe.loss_at(value) for value in probes]),
        check_gradient(w, b, z, ys, gradient, "absolute", h).db,
    )


class Restless(NamedTuple):
    """How far each step moves (w, b), on standardised inputs, for each loss."""

    absolute: Floats
    squared: Floats
    absolute_lr: float
    squared_lr: float


def _moves(path: Path) -> Floats:
    return np.asarray(np.hypot(*np.diff(path.parameters, axis=0).T))


def restless_descent(experiment: Experiment) -> Restless:
    calm = Experiment(experiment.data, experiment.edits, steps=RESTLESS_STEPS)
    # Slopes of absolute error are at most about 1 in any units, so its rate carries y's size.
    lr = rounded((abs(calm.bowl.mean_y) + calm.bowl.sd_y or 1.0) / 12, 1)
    path = walk(ABSOLUTE.objective(LINE, calm.z, calm.points.ys), PLAIN, LINE.start, lr, calm.steps)
    return Restless(_moves(path), _moves(calm.path), lr, calm.lr)
