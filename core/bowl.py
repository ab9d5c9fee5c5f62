"""A shortcut, for a line with squared error alone.

That loss is a bowl over (w, b), and five sums, taken once, describe all of it: the loss and the
gradient anywhere, the lowest point, and the rate above which plain descent diverges.
"""

import math
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from core.losses import Objective
from core.scaling import standardize
from core.validate import Floats, paired

Values = TypeVar("Values", float, Floats)


class Parameters(NamedTuple):
    w: float
    b: float


class Direction(NamedTuple):
    """One of the bowl's two axes: a unit step along it, and the loss's second derivative there."""

    w: float
    b: float
    curvature: float


class Bowl(NamedTuple):
    mean_z: float
    sd_z: float
    mean_y: float
    best_w: float
    #: The best possible loss.
    floor: float

    @classmethod
    def of(cls, z: ArrayLike, ys: ArrayLike) -> Bowl:
        """The bowl of these points, from centred sums."""
        inputs, outputs = paired(z, ys)
        u, mean_z, sd_z = standardize(inputs)
        v, mean_y, sd_y = standardize(outputs)
        correlation = float(np.mean(u * v))
        # Summing the misses themselves keeps the digits that 1 − correlation² would cancel.
        miss = math.sqrt(np.mean((v - correlation * u) ** 2)) * sd_y
        best_w = correlation * sd_y / sd_z if sd_z else 0.0
        return cls(mean_z, sd_z, mean_y, best_w, miss * miss)

    def standardised(self) -> Bowl:
        """The bowl of the same points once their inputs are standardised."""
        return self._replace(
            mean_z=0.0, sd_z=1.0 if self.sd_z else 0.0, best_w=self.best_w * self.sd_z
        )

    @property
    def minimum(self) -> Parameters:
        """The best line passes through the mean point."""
        return Parameters(self.best_w, self.mean_y - self.best_w * self.mean_z)

    @property
    def sd_y(self) -> float:
        return math.hypot(self.best_w * self.sd_z, math.sqrt(self.floor))

    def excess(self, w: Values, b: Values) -> Values:
        """The loss above the floor: the mean squared gap between this line and the best."""
        tilt = self.sd_z * (w - self.best_w)
        lift = w * self.mean_z + b - self.mean_y
        return tilt * tilt + lift * lift

    def loss(self, w: Values, b: Values) -> Values:
        """The same number as `mse`, without a pass over the points."""
        return self.floor + self.excess(w, b)

    def gradient(self, w: Values, b: Values) -> tuple[Values, Values]:
        """The same numbers as `gradients`, without a pass over the points."""
        db = 2 * (w * self.mean_z + b - self.mean_y)
        return 2 * self.sd_z * self.sd_z * (w - self.best_w) + self.mean_z * db, db

    def objective(self) -> Objective:
        """The same two, as `walk` takes them."""
        return Objective(
            lambda parameters: self.loss(*parameters.tolist()),
            lambda parameters: np.array(self.gradient(*parameters.tolist())),
        )

    def directions(self) -> tuple[Direction, Direction]:
        """The steepest axis, then the gentlest: the Hessian's eigenvectors and eigenvalues."""
        variance = self.sd_z * self.sd_z
        ww, wb, bb = 2 * (variance + self.mean_z * self.mean_z), 2 * self.mean_z, 2.0
        steep = (ww + bb) / 2 + math.hypot((ww - bb) / 2, wb)
        # The two multiply to the determinant. Subtracting would leave a thin valley no digits.
        gentle = 4 * variance / steep
        angle = math.atan2(2 * wb, ww - bb) / 2
        cos, sin = math.cos(angle), math.sin(angle)
        return Direction(cos, sin, steep), Direction(-sin, cos, gentle)

    @property
    def limit(self) -> float:
        """The learning rate above which descent diverges."""
        return 2 / self.directions()[0].curvature


def closed_form(z: ArrayLike, ys: ArrayLike) -> Parameters:
    """The least-squares line; the flat line at the mean when z never varies."""
    return Bowl.of(z, ys).minimum
