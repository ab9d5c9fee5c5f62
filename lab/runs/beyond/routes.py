"""The chain rule's links, one by one: the route from each parameter to each point's loss.

A model's `backward` multiplies these as it goes. Here they are kept apart, so that one route can be
shown, or one link broken.
"""

import unicodedata
from typing import NamedTuple

import numpy as np

from core.curves import ACTIVATIONS, layers
from core.models import line
from core.validate import Floats
from lab.runs.beyond.training import Rows, Training

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Links(NamedTuple):
    """Each has a row for each parameter and a column for each point: 1, if a route skips it."""

    #: What the parameter multiplies.
    input: Floats
    activation: Floats
    #: From a unit's output to the prediction.
    output: Floats
    loss: Floats

    @property
    def to_prediction(self) -> Floats:
        return self.input * self.activation * self.output


def numbered(letter: str, number: int) -> str:
    return letter + str(number).translate(SUBSCRIPTS)


def plain(name: str) -> str:
    """As it can be typed: w1."""
    return unicodedata.normalize("NFKC", name)


def names(run: Training) -> list[str]:
    """The parameters', in their order."""
    if run.model == "logistic":
        return ["w", "b"]
    letters, last = ("wbv", "c") if run.model == "network" else ("w", "b")
    return [*(numbered(letter, n + 1) for letter in letters for n in range(run.width)), last]


@np.errstate(all="ignore")
def sums(parameters: Floats, rows: Rows) -> Floats:
    """A network's w·z + b, for each unit and point."""
    w, b, _, _ = layers(parameters)
    return np.asarray(line(w, b, rows.inputs))


@np.errstate(all="ignore")
def links(run: Training, parameters: Floats, rows: Rows) -> Links:
    slopes = run.scorer.slope(run.formula.predict(parameters, rows.inputs), rows.targets)
    first, activation, output = np.ones((3, parameters.size, rows.xs.size))
    if run.model == "network":
        bend, units = ACTIVATIONS[run.activation], run.units
        outputs = bend.value(sums(parameters, rows))
        first[:units], first[2 * units : -1] = rows.inputs, outputs
        activation[: 2 * units] = np.tile(bend.rate(outputs), (2, 1))
        output[: 2 * units] = np.tile(layers(parameters)[2], (2, 1))
    else:
        first = rows.inputs.T
    return Links(first, activation, output, np.broadcast_to(slopes, first.shape))
