"""How wrong a line is, and which way that falls: first for squared error, then for any loss."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core.models import LINE, Model, line, mean
from core.validate import Floats, line_and_points


class Gradient(NamedTuple):
    dw: float
    db: float


def mse(w: float, b: float, z: ArrayLike, ys: ArrayLike) -> float:
    """The mean of error²."""
    w, b, z, ys = line_and_points(w, b, z, ys)
    error = line(w, b, z) - ys
    return float(np.mean(error * error))


def gradients(w: float, b: float, z: ArrayLike, ys: ArrayLike) -> Gradient:
    """The slopes of `mse`: error² changes at 2·error, and error at z per w and 1 per b."""
    w, b, z, ys = line_and_points(w, b, z, ys)
    error = line(w, b, z) - ys
    return Gradient(dw=float(np.mean(2 * error * z)), db=float(np.mean(2 * error)))


#: Anything that is called as `gradients` is.
GradientFunction = Callable[[float, float, Floats, Floats], tuple[float, float]]


class Objective(NamedTuple):
    """All that descent sees of a model, a loss and the points: two functions of the parameters."""

    loss: Callable[[Floats], float]
    gradient: Callable[[Floats], Floats]


def penalised(objective: Objective, strengths: Floats) -> Objective:
    """Add strength × parameter² for each parameter, so that large ones cost something."""
    return Objective(
        lambda at: objective.loss(at) + float(strengths @ (at * at)),
        lambda at: objective.gradient(at) + 2 * strengths * at,
    )


class Loss(NamedTuple):
    name: str
    #: From one point's prediction and its y: its loss, and how fast the prediction changes that.
    value: Callable[[Floats, Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]
    # The rest are for labels and for the gradient check, and descent never reads them.
    #: It is measured in y's unit to this power, if in any.
    power: int | None = None
    #: Whether its slope jumps where the error is zero.
    has_corners: bool = False
    #: The gradient check's nudge, as a share of the numbers in an error. The default is narrow
    #: enough to fit between corners and to miss a bend, and leaves seven digits after rounding.
    nudge: float = 1e-7
    #: `slope`, as it is shown in a formula.
    slope_written: str = "loss′"

    def objective(self, model: Model, z: Floats, ys: Floats) -> Objective:
        """Forwards to the mean loss; and backwards, by the chain rule, to its gradient."""

        def loss(parameters: Floats) -> float:
            return float(mean(self.value(model.predict(parameters, z), ys)))

        def gradient(parameters: Floats) -> Floats:
            return model.backward(parameters, z, self.slope(model.predict(parameters, z), ys))

        return Objective(loss, gradient)

    def gradients(self, w: float, b: float, z: Floats, ys: Floats) -> Gradient:
        """A line's slopes under this loss."""
        return Gradient(*self.objective(LINE, z, ys).gradient(np.array([w, b])).tolist())


SQUARED = Loss(
    "squared error",
    value=lambda prediction, y: (prediction - y) ** 2,
    slope=lambda prediction, y: 2 * (prediction - y),
    power=2,
    slope_written="2·error",
    nudge=1e-2,  # A central difference is exact on a parabola, and a wide one rounds least.
)
ABSOLUTE = Loss(
    "absolute error",
    value=lambda prediction, y: np.abs(prediction - y),
    slope=lambda prediction, y: np.sign(prediction - y),  # On a corner it has none, and counts 0.
    power=1,
    slope_written="sign(error)",
    has_corners=True,
)


def huber(delta: float) -> Loss:
    """Half the square for an error within δ. Beyond δ it rises no faster, as a straight line."""

    def slope(prediction: Floats, y: Floats) -> Floats:
        return np.minimum(np.maximum(prediction - y, -delta), delta)

    def value(prediction: Floats, y: Floats) -> Floats:
        size = np.abs(prediction - y)
        within = np.minimum(size, delta)
        return within * (size - within / 2)

    return Loss("Huber loss", value, slope, power=2, slope_written="clip(error, ±δ)")


LOSSES = {"squared": SQUARED, "absolute": ABSOLUTE, "huber": huber(1.0)}
