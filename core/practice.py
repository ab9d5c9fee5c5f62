"""Invented losses, with what no line's loss has: false bottoms, and a saddle."""

from typing import NamedTuple

import numpy as np

from core.losses import Objective


class Terrain(NamedTuple):
    objective: Objective
    #: Every (w, b) at which the loss is 0, the lowest that it gets.
    lowest: tuple[tuple[float, float], ...]


#: A gentle bowl with ripples on it. Eight hollows lie around the deepest.
BUMPS = Terrain(
    Objective(
        loss=lambda at: sum(0.1 * at**2 + np.sin(at) ** 2),
        gradient=lambda at: 0.2 * at + np.sin(2 * at),
    ),
    lowest=((0, 0),),
)
#: Two hollows with a pass between them. At (0, 0) it is level: a bottom for b, and a top for w.
SADDLE = Terrain(
    Objective(
        loss=lambda at: (at[0] ** 2 - 9) ** 2 / 36 + at[1] ** 2 / 2,
        gradient=lambda at: np.array([at[0] * (at[0] ** 2 - 9) / 9, at[1]]),
    ),
    lowest=((-3, 0), (3, 0)),
)

TERRAINS = {"bumps": BUMPS, "saddle": SADDLE}
