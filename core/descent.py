"""Gradient descent: the plain loop, then the same loop for any model, loss and optimiser."""

import math
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import validate
from core.bowl import Bowl
from core.losses import GradientFunction, Objective, gradients, mse
from core.optimisers import Optimiser
from core.schedules import decayed
from core.validate import Floats


class Descent(NamedTuple):
    w: float
    b: float
    #: The loss after each step.
    history: list[float]


def plain_loop(
    z: Floats,
    ys: Floats,
    lr: float,
    steps: int,
    gradients: GradientFunction = gradients,
    mse: Callable[[float, float, Floats, Floats], float] = mse,
) -> Descent:
    """The loop that you are asked to write.

    Yours needs no last two arguments. They let the same loop run on a shortcut, or on a slip.
    """
    w, b, history = 0.0, 0.0, []
    for _ in range(steps):
        dw, db = gradients(w, b, z, ys)  # Both slopes are taken before either parameter moves.
        w, b = w - lr * dw, b - lr * db
        history.append(mse(w, b, z, ys))
    return Descent(w, b, history)


def descend(z: ArrayLike, ys: ArrayLike, lr: float, steps: int) -> Descent:
    """The plain loop above, from w = 0, b = 0, with a shortcut for speed."""
    (z, ys), lr, steps = validate.paired(z, ys), validate.rate(lr), validate.whole("steps", steps)
    # The shortcut: five sums, taken once, give the same slopes and loss without reading a point.
    bowl = Bowl.of(z, ys)
    shortcut = (lambda w, b, z, ys: bowl.gradient(w, b), lambda w, b, z, ys: bowl.loss(w, b))
    return _before_overflow(lambda steps: plain_loop(z, ys, lr, steps, *shortcut), steps)


class Path(NamedTuple):
    """A run. Row 0 is its start, and row k is where it stood after k steps."""

    parameters: Floats
    #: The gradient there, and the update that it led to. The last update is the one still to come.
    gradients: Floats
    updates: Floats
    losses: Floats
    #: What the optimiser remembered as it came to each row, and one more for after the last.
    memories: list[Any]

    @property
    def steps(self) -> int:
        """Steps taken: fewer than were asked for, if the numbers overflowed."""
        return len(self.losses) - 1


@np.errstate(all="ignore")  # An overflow ends the walk, and is no error.
def walk(
    objective: Objective,
    optimiser: Optimiser,
    start: ArrayLike,
    lr: float | Floats,
    steps: int,
    decay: float = 0.0,
    batches: Iterable[Objective] | None = None,
) -> Path:
    """Descend on anything, and record every update. Each batch steers one step."""
    parameters = np.array(start, dtype=float)
    memories = [optimiser.init(parameters)]
    rows: list[tuple[Floats, Floats, Floats, float]] = []
    for taken, batch in zip(range(steps + 1), batches or repeat(objective), strict=False):
        loss = objective.loss(parameters)
        if rows and not math.isfinite(loss):
            break
        gradient = batch.gradient(parameters)
        update, memory = optimiser.update(gradient, memories[-1], decayed(lr, decay, taken))
        rows.append((parameters, gradient, update, loss))
        memories.append(memory)
        parameters = parameters + update
    places, gradients, updates, losses = map(np.array, zip(*rows, strict=True))
    return Path(places, gradients, updates, losses, memories)


def _before_overflow(run: Callable[[int], Descent], steps: int) -> Descent:
    """The whole run or, if its loss outgrows a float, the run to its last finite step."""
    whole = run(steps)
    if not steps or math.isfinite(whole.history[-1]):
        return whole
    return run(int(np.isfinite(whole.history).argmin()))
