"""Standardising an input, and the one place where a line changes units."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core.rounding import centre, root_mean_square, varies
from core.validate import Floats, column


class Standardized(NamedTuple):
    z: Floats
    mean: float
    sd: float


def standardize(xs: ArrayLike) -> Standardized:
    """z = (x − mean) / sd, with sd over n; all zeros when nothing varies."""
    x = column("xs", xs)
    if not varies(x):
        return Standardized(np.zeros_like(x), float(x[0]), 0.0)
    centred, mean = centre(x)
    sd = root_mean_square(centred)
    return Standardized(centred / sd, mean, sd)


class Line(NamedTuple):
    """y = slope·x + intercept, in the data's own units."""

    slope: float
    intercept: float


class Scaling(NamedTuple):
    """z = (x − mean) / sd. The default leaves x as it is."""

    mean: float = 0.0
    sd: float = 1.0

    def line(self, w: Any, b: Any) -> Line:
        """The line w·z + b, or many, in real units. The intercept changes too."""
        slope = w / self.sd if self.sd else 0.0 * abs(w)
        return Line(slope, b - slope * self.mean)

    def parameters(self, line: Line) -> tuple[float, float]:
        """The w and b that draw this line."""
        return line.slope * self.sd, line.intercept + line.slope * self.mean
