"""Measuring a slope of the squared error: what a nudge sees, and how its size matters."""

import math
from typing import Literal, NamedTuple

import numpy as np

from core.bowl import Bowl
from core.gradient_check import Parameter, Probe
from core.losses import SQUARED, gradients
from core.validate import Floats
from lab.numbers.formatting import rounded
from lab.runs.experiment import Experiment

#: The nudges on offer, as shares of the slice's half-width.
NUDGES = (0.002, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8)
#: The powers of ten that a sweep of nudges spans.
SWEEP_POWERS = 14
#: An arm of the forward error's V rises to at least this multiple of the lowest error.
MIN_ARM_RATIO = 10
#: The models for which the cost of nudging is projected, by their number of parameters.
MODEL_SIZES = (2, 10, 100, 1_000, 10_000, 100_000, 1_000_000)


def probe_at(experiment: Experiment, w: float, b: float, parameter: Parameter) -> Probe:
    return Probe(w, b, experiment.z, experiment.points.ys, SQUARED, parameter)


def formula_slope(probe: Probe) -> float:
    dw, db = gradients(probe.w, probe.b, probe.z, probe.ys)
    return dw if probe.parameter == "w" else db


def curvature(probe: Probe) -> float:
    """Zero if every input is: w then changes nothing, and the loss along it is flat."""
    return 2 * float(np.mean(probe.rates**2))


class Slice(NamedTuple):
    """The loss against one parameter, the other held still."""

    values: Floats
    losses: Floats
    #: Round nudges that suit it, smallest first.
    nudges: list[float]


def loss_slice(bowl: Bowl, probe: Probe) -> Slice:
    """Wide enough to show the bend, and the lowest point if that is not far off."""
    bend = curvature(probe)
    here = bowl.loss(probe.w, probe.b)
    natural = math.sqrt(2 * max(here, bowl.sd_y**2) / bend) if bend else 0.0
    reach = rounded(max(natural, 1e-6 * abs(probe.value)) or 1.0, 1)
    values = probe.value + np.linspace(-1.2 * reach, 1.2 * reach, 81)
    losses = [
        bowl.loss(v, probe.b) if probe.parameter == "w" else bowl.loss(probe.w, v) for v in values
    ]
    return Slice(values, np.array(losses), [rounded(share * reach) for share in NUDGES])


class Nudge(NamedTuple):
    low: float
    high: float
    loss_low: float
    loss_high: float
    slope: float


def nudge(probe: Probe, h: float, *, both_ways: bool = True) -> Nudge:
    """The central difference or, one way only, the forward difference."""
    low, high = probe.value - (h if both_ways else 0), probe.value + h
    return Nudge(low, high, probe.loss_at(low), probe.loss_at(high), probe.secant(low, high))


#: The forward error as h shrinks. "zero_slope": a tiny h measures exactly 0, which is accurate only
#: because the slope is near 0. "v": it falls, then rises. "decreasing": it falls at every h.
ErrorShape = Literal["zero_slope", "v", "decreasing", "irregular"]


class Sweep(NamedTuple):
    """How far each measurement is from the formula, for nudges from tiny to large."""

    hs: Floats
    forward: Floats
    central: Floats
    #: Below this nudge, rounding can outweigh the forward difference's own error.
    rounding_below: float
    shape: ErrorShape


def _classify_errors(slopes: Floats, errors: Floats) -> ErrorShape:
    """Classify the forward `errors` from the measured `slopes`. Both are in order of rising h."""
    plotted = errors[errors > 0]
    lowest = plotted.min(initial=math.inf)
    if np.any(errors[slopes == 0] <= MIN_ARM_RATIO * lowest):
        return "zero_slope"
    if plotted.size > 2 and min(plotted[0], plotted[-1]) > MIN_ARM_RATIO * lowest:
        return "v"
    return "decreasing" if np.all(np.diff(errors[np.isfinite(errors)]) > 0) else "irregular"


def sweep(probe: Probe) -> Sweep:
    top = math.ceil(math.log10(probe.default_nudge())) + 1
    hs = 10.0 ** np.arange(top - SWEEP_POWERS, top + 0.25, 0.5)
    true, at = formula_slope(probe), probe.value
    slopes = np.array([probe.secant(at, at + h) for h in hs])
    forward = np.abs(slopes - true)
    central = np.abs([probe.secant(at - h, at + h) - true for h in hs])
    # One-sided, a parabola's secant is off by h times half its curvature.
    bend = curvature(probe) / 2
    clear = (h for h in hs if probe.measure(h).noise < h * bend)
    return Sweep(
        hs, forward, central, float(next(clear, hs[-1])), _classify_errors(slopes, forward)
    )
