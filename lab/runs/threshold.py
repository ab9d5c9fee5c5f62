"""Where Huber's loss stops counting an error by its square, unless someone has said."""

import numpy as np

from core.validate import Floats
from lab.numbers.formatting import rounded

#: Huber's own choice is 1.345 sd of the errors. In normal errors, an sd is 1.483 median sizes.
MEDIAN_SIZES = 1.345 * 1.483
#: Where most points lie on one line, that would be rounding. Then it is this share of y's spread.
FALLBACK, ON_THE_LINE = 0.1, 1e-9


def usual_delta(xs: Floats, ys: Floats, spread: float) -> float:
    """From medians alone, so that no outlier can widen it."""
    order, half = xs.argsort(kind="stable"), xs.size // 2
    low, high = order[:half], order[xs.size - half :]
    run, rise = xs[high] - xs[low], ys[high] - ys[low]
    with np.errstate(all="ignore"):
        slope = np.median(rise[run > 0] / run[run > 0]) if run.any() else 0.0
        heights = ys - slope * (xs - np.median(xs))
        delta = MEDIAN_SIZES * float(np.median(np.abs(heights - np.median(heights))))
    return rounded(delta if ON_THE_LINE * spread < delta < np.inf else FALLBACK * spread)


def delta_about_a_curve(xs: Floats, ys: Floats) -> float:
    """From the differences between neighbours, which are √2 times the scatter about any curve."""
    apart = np.abs(np.diff(ys[xs.argsort(kind="stable")])) / np.sqrt(2)
    spread = float(ys.std()) or 1.0
    delta = MEDIAN_SIZES * float(np.median(apart)) if apart.size else 0.0
    return rounded(delta if delta > ON_THE_LINE * spread else FALLBACK * spread)
