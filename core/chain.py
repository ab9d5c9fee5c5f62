"""The chain rule as data: one point's rates, and every point's pull."""

from typing import NamedTuple

import numpy as np

from core.models import line
from core.validate import Floats


class Chain(NamedTuple):
    """w and b → miss → square, for one point. The miss is `error`, or e if `flipped`."""

    prediction: float
    miss: float
    square: float
    miss_per_w: float
    miss_per_b: float
    square_per_miss: float

    @property
    def square_per_w(self) -> float:
        return self.square_per_miss * self.miss_per_w

    @property
    def square_per_b(self) -> float:
        return self.square_per_miss * self.miss_per_b


def chain(w: float, b: float, z: float, y: float, *, flipped: bool = False) -> Chain:
    """With error = prediction − y, or, if `flipped`, with e = y − prediction."""
    sign = -1.0 if flipped else 1.0
    prediction = line(w, b, z)
    miss = sign * (prediction - y)
    return Chain(prediction, miss, miss * miss, sign * z, sign, 2 * miss)


class Pulls(NamedTuple):
    """Each point's error and its share of the gradient. Their means are dw and db."""

    errors: Floats
    on_w: Floats
    on_b: Floats

    @property
    def hardest(self) -> int:
        """The row that pulls hardest on w."""
        return int(np.abs(self.on_w).argmax())

    @property
    def worst(self) -> int:
        """The row with the largest error."""
        return int(np.abs(self.errors).argmax())


def pulls(w: float, b: float, z: Floats, ys: Floats, grain: float = 0.0) -> Pulls:
    """An error no larger than `grain` is rounding, and pulls on nothing."""
    errors = line(w, b, z) - ys
    errors[np.abs(errors) <= grain] = 0.0
    return Pulls(errors, 2 * errors * z, 2 * errors)


def leverage(errors: Floats, z: Floats) -> float | None:
    """How many times harder the points pull on w than on b; None if nothing pulls."""
    on_b = float(np.abs(errors).sum())
    return float(np.abs(errors * z).sum()) / on_b if on_b else None
