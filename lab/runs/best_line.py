"""The best line under a loss that has no closed form, by the ellipsoid method.

An ellipse is known to hold the best line. The gradient at its centre rules out one half, and a
smaller ellipse is drawn around the other. That needs a convex loss, but not a smooth one.
"""

import math

import numpy as np

from core.bowl import Bowl, Parameters
from core.losses import Objective

#: Each cut leaves 77% of the area, so these leave a width of 1e-10 of the first.
CUTS = 175


@np.errstate(all="ignore")
def best_line(objective: Objective, bowl: Bowl, size: int) -> Parameters:
    """The search starts around the least-squares line, which is the bottom of `bowl`."""
    # No line whose errors are smaller in sum can be further from that one than this.
    reach = (math.sqrt(size) + 1) * math.sqrt(bowl.floor)
    tilt = reach / bowl.sd_z if bowl.sd_z else 0.0
    axes = np.array([[tilt, 0.0], [-tilt * bowl.mean_z, reach]])
    best = centre = np.array(bowl.minimum)
    lowest = objective.loss(best)
    for _ in range(CUTS):
        uphill = objective.gradient(centre) @ axes
        if not 0 < (length := math.hypot(*uphill)) < math.inf:
            break
        edge = axes @ (uphill / length)
        centre = centre - edge / 3
        axes = 2 / math.sqrt(3) * (axes - (1 - 1 / math.sqrt(3)) * np.outer(edge, uphill / length))
        if (loss := objective.loss(centre)) < lowest:
            best, lowest = centre, loss
    return Parameters(*best.tolist())
