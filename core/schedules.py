"""What changes from step to step: which points are read, and the rate."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray


def shuffled(points: int, batch: int, seed: int) -> Iterator[NDArray[np.intp]]:
    """Each step's rows. An epoch deals every point out once; its last batch takes what is left."""
    dealer = np.random.RandomState(seed)  # NumPy promises that this one's shuffles never change.
    while True:
        order = dealer.permutation(points)
        for first in range(0, points, batch):
            yield order[first : first + batch]


def points_read(points: int, batch: int, steps: Any) -> Any:
    """How many points those batches have held after so many steps."""
    epochs, more = divmod(steps, -(-points // batch))
    return epochs * points + more * batch


def decayed(lr: Any, decay: float, taken: Any) -> Any:
    """The rate after `taken` steps. It is down to a half after 1 / decay of them."""
    return lr / (1 + decay * taken)
