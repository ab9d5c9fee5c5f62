"""The gradient check for any model: every parameter is nudged in turn, and every pass counted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.gradient_check import Measurement, Slope, judged, matching_digits
from core.validate import Floats

#: A slope that seems wrong is measured again, with a nudge this many times finer.
FINER = 8
#: Points are scaled to about 1, so a slope that more rounding than this hides is not called zero.
QUIET = 1e-8


class Reading(NamedTuple):
    """What one pass over the points finds."""

    loss: float
    #: The most that rounding can have changed it.
    noise: float
    #: Which side of each corner each point is on.
    sides: bytes


class Census(NamedTuple):
    slopes: list[Slope]
    #: The passes over the points that nudging took.
    passes: int


@np.errstate(all="ignore")  # An overflow becomes a verdict.
def check_parameters(
    gradient: Floats, parameters: Floats, nudges: Floats, read: Callable[[Floats], Reading]
) -> Census:
    """Compare a formula's gradient with the slope that nudging each parameter measures."""
    passes = 0

    def measure(which: int, h: float) -> Measurement:
        nonlocal passes
        low, high = parameters.copy(), parameters.copy()
        low[which] -= h
        high[which] += h
        below, above, run = read(low), read(high), high[which] - low[which]
        passes += 2
        slope, noise = (above.loss - below.loss) / run, (above.noise + below.noise) / run
        return Measurement(float(slope), float(noise), below.sides != above.sides)

    def compare(which: int, formula: float, h: float) -> Slope:
        seen = measure(which, h)
        if judged(formula, seen, min(seen.noise, QUIET)) == "disagrees":
            # Off a parabola, a secant is not quite the tangent. A finer one shows by how much.
            bend = abs(measure(which, h / FINER).slope - seen.slope)
            seen = seen._replace(noise=seen.noise + 2 * bend)
        verdict = judged(formula, seen, min(seen.noise, QUIET))
        digits = matching_digits(formula, seen.slope)
        return Slope(formula, seen.slope, digits, verdict, h, seen.noise)

    each = zip(range(parameters.size), gradient.tolist(), nudges.tolist(), strict=True)
    slopes = [compare(*one) for one in each]
    return Census(slopes, passes)
