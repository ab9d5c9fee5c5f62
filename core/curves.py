"""Three models beyond the line: a polynomial, a logistic curve and a small network.

In each, the last parameter lifts the whole prediction. Each `predict` also takes many rows of
parameters at once, and gives a row of predictions for each.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from core.losses import Loss
from core.models import Model, line
from core.validate import Floats


def terms(z: Floats, degree: int) -> Floats:
    """A polynomial's inputs, as columns: a term of each degree from 1 up, and then 1 itself.

    Plain powers of z look so alike that their loss is a thin valley. Chebyshev's terms z, 2z² − 1,
    4z³ − 3z, … make the same curves, look unalike, and stay within ±1 while z does.
    """
    return np.roll(chebvander(z, degree), -1, axis=1)


def polynomial(degree: int) -> Model:
    """A weighted sum of those terms. A prediction changes with each weight at that term."""
    return Model(
        (0.0,) * (degree + 1),
        predict=lambda weights, terms: weights @ terms.T,
        backward=lambda _, terms, slopes: slopes @ terms / len(slopes),
    )


def chance(score: Floats) -> Floats:
    """The logistic curve, 1 / (1 + e^−score), without a power that could overflow."""
    small = np.exp(-np.abs(score))
    return np.asarray(np.where(score >= 0, 1, small) / (1 + small))


def _surprise(score: Floats, y: Floats) -> Floats:
    """−log(the chance given to what happened), where y is 0 or 1. No chance rounds to 0 here."""
    against = (1 - 2 * y) * score
    return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(score)))


def _surprise_slope(score: Floats, y: Floats) -> Floats:
    """chance − y, with all its digits even where the two nearly cancel."""
    return (1 - 2 * y) * chance((1 - 2 * y) * score)


#: A logistic curve's score is a line, w·z + b. Its loss takes the score, and not the chance.
LOGISTIC = polynomial(1)
LOG_LOSS = Loss("log loss", _surprise, _surprise_slope, slope_written="chance − y")


class Activation(NamedTuple):
    name: str
    #: From a unit's sum, its output; and from that output, how fast the sum changes it.
    value: Callable[[Floats], Floats]
    rate: Callable[[Floats], Floats]
    has_corners: bool = False


ACTIVATIONS = {
    "tanh": Activation("tanh", np.tanh, rate=lambda output: 1 - output * output),
    # On its corner it has no rate, and counts 0.
    "relu": Activation("ReLU", lambda total: np.maximum(total, 0), np.sign, has_corners=True),
}


def layers(parameters: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Each unit's w, b and v, as columns; and c."""
    units, column = parameters.shape[-1] // 3, parameters[..., None]
    w, b, v = (
        column[..., :units, :],
        column[..., units : 2 * units, :],
        column[..., 2 * units : -1, :],
    )
    return w, b, v, column[..., -1, :]


def network(units: int, activation: Activation, seed: int) -> Model:
    """Each unit bends a line of its own, and the prediction is c + Σ v·activation(w·z + b)."""

    def predict(parameters: Floats, z: Floats) -> Floats:
        w, b, v, c = layers(parameters)
        return np.asarray((v.mT @ activation.value(line(w, b, z)))[..., 0, :] + c)

    def backward(parameters: Floats, z: Floats, slopes: Floats) -> Floats:
        """Backpropagation: the chain rule from the loss's end, so that routes share their work."""
        w, b, v, _ = layers(parameters)
        outputs = activation.value(line(w, b, z))
        at_sums = slopes * v * activation.rate(outputs)
        # A sum changes at z per w and 1 per b. A prediction, at the output per v and 1 per c.
        totals = np.vecdot(at_sums, z), np.add.reduce(at_sums, 1), np.vecdot(outputs, slopes)
        return np.asarray(np.concatenate([*totals, [np.add.reduce(slopes)]]) / len(z))

    # Units that began alike would get alike slopes, and stay alike for ever.
    w, middle, v = np.random.RandomState(seed).standard_normal((units, 3)).T
    b = -w * middle  # So that each unit bends among the points.
    return Model((*w.tolist(), *b.tolist(), *(v / units).tolist(), 0.0), predict, backward)
