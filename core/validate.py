"""Turn what a caller passed into clean numbers, or say what is wrong with it."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def column(name: str, values: ArrayLike) -> Floats:
    """The values as one flat, finite, non-empty array."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        raise ValueError(f"{name} must be a list of numbers.") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: at least one value is needed.")
    if array.ndim == 0 or array.size != max(array.shape):
        raise ValueError(f"{name} must be one column of numbers, but has shape {array.shape}.")
    # An (n, 1) column minus an (n,) row would silently broadcast to n × n errors.
    array = array.ravel()
    finite = np.isfinite(array)
    if not finite.all():
        at = int(finite.argmin())
        raise ValueError(f"{name} must be finite, but {name}[{at}] is {array[at]}.")
    return array


def paired(z: ArrayLike, ys: ArrayLike) -> tuple[Floats, Floats]:
    """Inputs and outputs as two clean columns of one length."""
    inputs, outputs = column("z", z), column("ys", ys)
    if inputs.size != outputs.size:
        raise ValueError(
            f"z and ys must have the same length, but z has {inputs.size} values "
            f"and ys has {outputs.size}."
        )
    return inputs, outputs


def finite(name: str, value: object) -> float:
    """The value as one finite float."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError(f"{name} must be a number.")
    try:
        real = float(value)
    except OverflowError:
        real = math.inf
    if not math.isfinite(real):
        raise ValueError(f"{name} must be a finite number.")
    return real


def whole(name: str, value: object, most: float = math.inf) -> int:
    """The value as a whole number from 0 to `most`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) <= most:
        span = "0 or more" if most == math.inf else f"from 0 to {most:,}"
        raise ValueError(f"{name} must be a whole number, {span}.")
    return int(value)


def rate(lr: object) -> float:
    """The value as a learning rate."""
    if (checked := finite("lr", lr)) < 0:
        raise ValueError("lr must not be negative: that would climb.")
    return checked


def line_and_points(
    w: object, b: object, z: ArrayLike, ys: ArrayLike
) -> tuple[float, float, Floats, Floats]:
    return finite("w", w), finite("b", b), *paired(z, ys)
