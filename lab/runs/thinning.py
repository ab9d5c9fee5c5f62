"""Which steps of a long run are drawn."""

import math

import numpy as np
from numpy.typing import NDArray

from core.descent import Path

#: Every step up to this one is sent. After it, steps are sent this many times further on each time,
#: which is about as far as playback gets in three frames.
UNTHINNED = 200
THINNING = 1.025
#: So are this many on each side of the step on show, for the Back and Step buttons.
NEARBY = 3


def thinned(path: Path, shown: int) -> NDArray[np.intp]:
    """The steps to send. Each comes with the one before it, so that a zigzag still shows."""
    if path.steps <= UNTHINNED:
        return np.arange(path.steps + 1)
    marks = math.ceil(math.log(path.steps / UNTHINNED, THINNING)) + 1
    later = np.geomspace(UNTHINNED, path.steps, marks).round().astype(np.intp)
    extremes = (
        path.losses.argmin(),
        path.losses.argmax(),
        UNTHINNED + path.losses[UNTHINNED:].argmax(),
    )
    later = np.append(later, [*range(shown - NEARBY, shown + NEARBY + 1), *extremes]).clip(
        1, path.steps
    )
    return np.union1d(np.arange(UNTHINNED), [later, later - 1])
