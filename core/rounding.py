"""Guards against what floats do to very large, very small or nearly equal numbers.

No idea of the lesson is here, so this file can be skipped.
"""

import math

import numpy as np

from core.validate import Floats

#: Between 1/SAFE and SAFE, a number's square and any sum of such squares fit in a float.
SAFE = 1e100


def _near_one(values: Floats) -> tuple[Floats, float]:
    """The values in a safe unit, and that unit. It is a power of two, which divides exactly."""
    size = float(max(values.max(), -values.min()))
    if 1 / SAFE < size < SAFE:
        return values, 1.0
    unit = math.ldexp(0.5, math.frexp(size)[1])
    return values / unit, unit


def varies(values: Floats) -> bool:
    """Asking whether sd == 0 would miss [0.1] * 3, whose mean rounds to just beside 0.1."""
    return bool(values.min() < values.max())


def centre(values: Floats) -> tuple[Floats, float]:
    """values − mean, and the mean."""
    values, unit = _near_one(values)
    mean = values.mean()
    centred = values - mean
    leftover = centred.mean()  # What rounding took from the mean; it matters far from zero.
    centred -= leftover
    if unit > 1 and math.isinf(float(np.abs(centred).max()) * unit):
        raise ValueError("The values are further apart than a float can hold.")
    centred *= unit
    return centred, float(mean + leftover) * unit


def root_mean_square(values: Floats) -> float:
    """√mean(values²)."""
    values, unit = _near_one(values)
    return math.sqrt(np.mean(values * values)) * unit
