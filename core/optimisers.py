"""How a gradient becomes a step. The rules are PyTorch's, with one ε for them all."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.validate import Floats

#: Added to a size before dividing by it, so that a slope of zero gives a step of zero.
EPSILON = 1e-8
#: The share of a running mean that each step keeps.
RMSPROP_KEEPS, ADAM_KEEPS, ADAM_KEEPS_SQUARE = 0.99, 0.9, 0.999


class Optimiser(NamedTuple):
    name: str
    #: From the first parameters, what it remembers before the first step.
    init: Callable[[Floats], Any]
    #: From the gradient, that memory and lr: what to add to the parameters, and the new memory.
    update: Callable[[Floats, Any, Any], tuple[Floats, Any]]
    # The rest are for explaining a run, and descent never reads them.
    #: On a bowl, its limit as a multiple of plain descent's, if it has one.
    headroom: float | None = None
    #: Whether it keeps moving where the slope is zero.
    coasts: bool = False
    #: Whether it divides each slope by its usual size. Then lr is in the parameters' own units.
    adaptive: bool = False


def _plain(gradient: Floats, _: None, lr: float) -> tuple[Floats, None]:
    """Step against the gradient, and remember nothing."""
    return -lr * gradient, None


def momentum(beta: float) -> Optimiser:
    """Keep a share β of the last velocity, and add the gradient to it."""

    def update(gradient: Floats, velocity: Floats, lr: float) -> tuple[Floats, Floats]:
        velocity = beta * velocity + gradient
        return -lr * velocity, velocity

    return Optimiser("momentum", np.zeros_like, update, headroom=1 + beta, coasts=beta > 0)


def _adagrad(gradient: Floats, total: Floats, lr: float) -> tuple[Floats, Floats]:
    """Divide each slope by the size of all its slopes so far, which only grows."""
    total = total + gradient * gradient
    return -lr * gradient / (np.sqrt(total) + EPSILON), total


def _rmsprop(gradient: Floats, square: Floats, lr: float) -> tuple[Floats, Floats]:
    """Divide each slope by the size of its recent slopes."""
    square = RMSPROP_KEEPS * square + (1 - RMSPROP_KEEPS) * gradient * gradient
    return -lr * gradient / (np.sqrt(square) + EPSILON), square


class Means(NamedTuple):
    """Adam's running means of the slope and of its square. Both start at 0, so they run low."""

    steps: int
    slope: Floats
    square: Floats

    def corrected(self) -> tuple[Floats, Floats]:
        """The mean slope and the slopes' size, each mean divided by the share of it yet filled."""
        square = self.square / (1 - ADAM_KEEPS_SQUARE**self.steps)
        return self.slope / (1 - ADAM_KEEPS**self.steps), np.sqrt(square) + EPSILON


def _adam(gradient: Floats, means: Means, lr: float) -> tuple[Floats, Means]:
    """Both ideas: a mean of the recent slopes, divided by their size."""
    means = Means(
        means.steps + 1,
        ADAM_KEEPS * means.slope + (1 - ADAM_KEEPS) * gradient,
        ADAM_KEEPS_SQUARE * means.square + (1 - ADAM_KEEPS_SQUARE) * gradient * gradient,
    )
    slope, size = means.corrected()
    return -lr * slope / size, means


PLAIN = Optimiser("plain descent", lambda _: None, _plain, headroom=1)
ADAGRAD = Optimiser("AdaGrad", np.zeros_like, _adagrad, adaptive=True)
RMSPROP = Optimiser("RMSProp", np.zeros_like, _rmsprop, adaptive=True)
ADAM = Optimiser("Adam", lambda at: Means(0, 0 * at, 0 * at), _adam, coasts=True, adaptive=True)

OPTIMISERS = {
    "plain": PLAIN,
    "momentum": momentum(0.9),
    "adagrad": ADAGRAD,
    "rmsprop": RMSPROP,
    "adam": ADAM,
}
