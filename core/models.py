"""What is fitted: a formula that predicts, beside its derivative."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.validate import Floats


class Model(NamedTuple):
    start: tuple[float, ...]
    #: From the parameters and z, each point's prediction.
    predict: Callable[[Floats, Floats], Floats]
    #: From the parameters, z and the loss's slope at each prediction, the gradient.
    backward: Callable[[Floats, Floats, Floats], Floats]


def line(w: float | Floats, b: float | Floats, z: float | Floats) -> Any:
    """The prediction, for one input or for many."""
    return w * z + b


def mean(values: Floats) -> Any:
    """Over the points. It is `np.mean`, in a third of the time on a few."""
    return np.add.reduce(values) / len(values)


def line_backward(_parameters: Floats, z: Floats, slopes: Floats) -> Floats:
    """The chain rule: a prediction changes at z per unit of w, and at 1 per unit of b."""
    return np.array([mean(slopes * z), mean(slopes)])


LINE = Model((0.0, 0.0), lambda parameters, z: line(parameters[0], parameters[1], z), line_backward)
