"""The loss from above: a window on (w, b), and rings of equal loss around the best line.

A ring is placed by its gap: how far its lines' predictions are from the best line's, as a root
mean square. Squared error is level all the way round such a ring. Any other loss is not, so each
corner is then moved in or out until it is.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.models import line
from core.scaling import Line
from core.validate import Floats
from lab.runs.experiment import Experiment

#: Gaps, as shares of the gap at the window's edge. The small ones show a thin valley's end.
ROUND = (2.4, 2, 1.6, 1.2, 1, 0.8, 0.6, 0.4, 0.2)
THIN = (0.8, 0.5, 0.25, 0.1, 0.03, 0.008)
#: Round rings are drawn to scale, so a long chart shows more than the window, and wider rings.
ROUND_SETS = ((3, 4, 5, 6, 7, 8), (0, 1, 2, 3, 5, 7))
CORNERS = 72
#: A corner is moved by at most this factor, and found by halving that range so many times.
MOST_MOVE = 256.0
HALVINGS = 7
#: More rows than this are merged into about as many groups, by error and by z.
MOST_ROWS = 1_000
ERROR_GROUPS, Z_GROUPS = 40, 13
#: Lines × rows that are scored in one go. Arrays that fit the processor's cache are far quicker.
AT_ONCE = 12_000


class Contours(NamedTuple):
    w_range: tuple[float, float]
    b_range: tuple[float, float]
    gaps: Floats
    #: The rings to draw, by position: in a chart that just holds the window, and in a longer one.
    sets: tuple[tuple[int, ...], ...]
    #: Where z never varies, a ring is two straight lines, followed this far each way.
    width: float
    #: Each ring's corners in turn.
    ws: Floats
    bs: Floats


def reach(experiment: Experiment) -> Floats:
    """From the best line to the window's edges, which hold the start with room to spare."""
    bowl, best, spread = experiment.bowl, np.array(experiment.best), experiment.spread
    least = np.array([spread / (math.hypot(bowl.sd_z, bowl.mean_z) or 1.0), spread]) / 4
    return np.asarray(1.25 * np.max([np.abs(experiment.start - best), np.abs(best), least], axis=0))


def corners(experiment: Experiment, gaps: Floats, width: float) -> tuple[Floats, Floats]:
    """The w and b round a ring at each gap."""
    bowl, angles = experiment.around_best, 2 * np.pi * (np.arange(CORNERS) + 0.5) / CORNERS
    if bowl.sd_z:
        tilts, lifts = gaps / bowl.sd_z * np.cos(angles), gaps * np.sin(angles)
    else:
        lifts = gaps * np.sign(np.sin(angles))
        tilts = np.broadcast_to(width * np.cos(angles), lifts.shape)
    ws = bowl.best_w + tilts
    return ws, bowl.mean_y + lifts - ws * bowl.mean_z


def _merged(experiment: Experiment) -> tuple[Floats, Floats, Floats]:
    """z, y and a weight for each row; or for each group of like rows, at its mean."""
    z, ys = experiment.z, experiment.points.ys
    if z.size <= MOST_ROWS:
        return z, ys, np.ones_like(z)
    errors = line(*experiment.best, z) - ys
    by_error = np.quantile(errors, np.linspace(0, 1, ERROR_GROUPS, endpoint=False))
    # Equal shares follow the crowd, and equal widths keep a far-off row apart.
    shares = np.linspace(0, 1, Z_GROUPS, endpoint=False)
    by_z = np.union1d(np.quantile(z, shares), z.min() + shares * np.ptp(z))
    groups = by_error.searchsorted(errors) * (by_z.size + 1) + by_z.searchsorted(z)
    sizes = np.bincount(groups)
    z, ys = (np.bincount(groups, values)[sizes > 0] / sizes[sizes > 0] for values in (z, ys))
    return z, ys, sizes[sizes > 0].astype(float)


def loss_map(experiment: Experiment) -> Callable[[Floats, Floats], Floats]:
    """The loss of many lines at once. The contours, the side view and the surface all draw it."""
    if experiment.on_bowl:
        return experiment.bowl.loss
    z, ys, weights = _merged(experiment)

    value, shares, many = experiment.scorer.value, weights / weights.sum(), AT_ONCE // z.size

    def losses(ws: Floats, bs: Floats) -> Floats:
        across, up = ws.reshape(-1, 1), bs.reshape(-1, 1)
        parts = (slice(first, first + many) for first in range(0, ws.size, many))
        each = [value(line(across[part], up[part], z), ys) @ shares for part in parts]
        return np.concatenate(each).reshape(ws.shape)

    return losses


@np.errstate(all="ignore")
def _levelled(experiment: Experiment, gaps: Floats, width: float) -> Floats:
    """Each corner's own gap, at which the loss is that of its ring's median corner."""
    loss_at = loss_map(experiment)

    def losses(at: Floats) -> Floats:
        return loss_at(*corners(experiment, at, width))

    levels = np.median(losses(gaps), axis=1, keepdims=True)
    inner, outer = gaps / MOST_MOVE, gaps * MOST_MOVE
    for _ in range(HALVINGS):
        middle = np.sqrt(inner) * np.sqrt(outer)
        inside = losses(middle) < levels
        inner, outer = np.where(inside, middle, inner), np.where(inside, outer, middle)
    low, high = losses(inner), losses(outer)
    return np.asarray(
        inner + np.nan_to_num((levels - low) / (high - low)).clip(0, 1) * (outer - inner)
    )


def close_up(experiment: Experiment) -> Floats:
    """The same for a window with no start to hold, but only lines that pass among the points."""
    bowl = experiment.bowl
    sd = bowl.sd_z or 1.0
    return np.multiply(experiment.spread, [1 / sd, math.hypot(1, bowl.mean_z / sd)])


def contours(experiment: Experiment, hand: Line | None = None, *, close: bool = False) -> Contours:
    """The window grows to hold a line that is fitted by hand."""
    edges = close_up(experiment) if close else reach(experiment)
    if hand:
        away = np.abs(np.subtract(experiment.scaling.parameters(hand), experiment.best))
        edges = np.where(away > edges, np.minimum(1.1 * away, MOST_MOVE * edges), edges)
    (w, b), (across, up) = experiment.best, edges.tolist()
    edge = max(across * math.hypot(experiment.bowl.sd_z, experiment.bowl.mean_z), up)
    gaps = edge * np.array(ROUND if experiment.standardised else THIN)[:, None]
    width = 4 * (max(across, up) if experiment.standardised else across)
    level = gaps if experiment.on_bowl else _levelled(experiment, gaps, width)
    ws, bs = corners(experiment, level, width)
    return Contours(
        (w - across, w + across),
        (b - up, b + up),
        gaps.ravel(),
        ROUND_SETS if experiment.standardised else (tuple(range(len(THIN))),) * 2,
        width,
        ws.ravel(),
        bs.ravel(),
    )
