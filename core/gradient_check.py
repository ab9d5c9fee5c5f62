"""The gradient check: a formula's slopes against slopes measured by nudging.

No tolerance here is an absolute size. Each is a share of the numbers in play, so the check
behaves alike on nanometres and on euro prices. docs/maths.md gives the method.
"""

import math
import sys
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from core.losses import LOSSES, GradientFunction, Loss
from core.models import line
from core.validate import Floats, finite, line_and_points

Verdict = Literal["agrees", "disagrees", "flat", "noisy", "kink"]
Parameter = Literal["w", "b"]

#: An error is one product and two sums, each rounding by up to half an epsilon. Doubled, to
#: cover the squaring and the mean as well.
ROUNDING = 3 * sys.float_info.epsilon
#: A right formula may add its terms in another order, or carry a constant of seven digits.
ALLOWED_GAP = 1e-6
#: To catch a formula that is 0.1% off, rounding must stay well under 0.1% of the slope.
RESOLUTION = 2e-4
#: All that a float64 holds.
MOST_DIGITS = 15
#: When the two slopes get different verdicts, the first of these is the whole check's.
PRECEDENCE: tuple[Verdict, ...] = ("disagrees", "kink", "noisy", "agrees", "flat")


class Slope(NamedTuple):
    """One parameter's slope, both ways."""

    formula: float
    measured: float
    #: Significant digits on which the two agree.
    digits: int
    verdict: Verdict
    h: float
    #: The most that rounding can have moved them apart.
    noise: float


class Check(NamedTuple):
    dw: Slope
    db: Slope
    verdict: Verdict


class Measurement(NamedTuple):
    slope: float
    noise: float
    crosses_corner: bool


class Probe(NamedTuple):
    """One place on one loss, from which a parameter can be nudged."""

    w: float
    b: float
    z: Floats
    ys: Floats
    loss: Loss
    parameter: Parameter

    @property
    def value(self) -> float:
        return self.w if self.parameter == "w" else self.b

    @property
    def rates(self) -> Floats:
        """How fast each point's error changes with the parameter."""
        return self.z if self.parameter == "w" else np.ones_like(self.z)

    @property
    def predictions(self) -> Floats:
        return np.asarray(line(self.w, self.b, self.z))

    @property
    def sizes(self) -> Floats:
        """The numbers that make up each error. Rounding follows these, however small the error."""
        return np.abs(self.w * self.z) + abs(self.b) + np.abs(self.ys)

    def loss_at(self, value: float) -> float:
        """The loss with the parameter moved to `value`."""
        w, b = (value, self.b) if self.parameter == "w" else (self.w, value)
        return float(np.mean(self.loss.value(line(w, b, self.z), self.ys)))

    def secant(self, low: float, high: float) -> float:
        """Rise over run, by the run as floats really hold it. Not a number if there is none."""
        if not 0 < high - low < math.inf:
            return math.nan
        return (self.loss_at(high) - self.loss_at(low)) / (high - low)

    def default_nudge(self) -> float:
        """The nudge that moves the errors by a fixed share of the numbers in them."""
        size, rate = float(self.sizes.max()), float(np.abs(self.rates).max())
        if rate == 0:  # The parameter changes nothing, so any nudge that floats can hold will do.
            return self.loss.nudge * max(abs(self.value), 1.0)
        return self.loss.nudge * (size or 1.0) / rate

    def measure(self, h: float) -> Measurement:
        """The central difference: nudge both ways, and divide the rise by the run."""
        return Measurement(self.secant(self.value - h, self.value + h), *_doubts(self, h))


def check_gradient(
    w: float,
    b: float,
    z: ArrayLike,
    ys: ArrayLike,
    gradient: GradientFunction | None = None,
    loss: str | Loss = "squared",
    h: float | None = None,
) -> Check:
    """Compare `gradient` (by default the right one for the loss) with measured slopes."""
    if not isinstance(loss, Loss) and loss not in LOSSES:
        raise ValueError(f"loss must be {' or '.join(map(repr, LOSSES))}, not {loss!r}.")
    if h is not None and finite("h", h) <= 0:
        raise ValueError("h must be greater than 0.")
    w, b, z, ys = line_and_points(w, b, z, ys)
    rule = loss if isinstance(loss, Loss) else LOSSES[loss]
    gradient = gradient or rule.gradients
    with np.errstate(all="ignore"):  # An overflow becomes a verdict.
        # Copies, so that a formula which works in place cannot change what is measured.
        dw, db = gradient(w, b, z.copy(), ys.copy())
        along_w = _compare(float(dw), gradient, Probe(w, b, z, ys, rule, "w"), h)
        along_b = _compare(float(db), gradient, Probe(w, b, z, ys, rule, "b"), h)
    return Check(along_w, along_b, min(along_w.verdict, along_b.verdict, key=PRECEDENCE.index))


def _compare(formula: float, gradient: GradientFunction, probe: Probe, h: float | None) -> Slope:
    default = probe.default_nudge()
    best = probe.measure(default)
    seen = best if h is None else probe.measure(h)
    verdict = judged(formula, seen, best.noise)
    if verdict == "disagrees" and abs(seen.slope) <= seen.noise:
        # A wrong formula can magnify rounding, as a sum does. That alone is no disagreement.
        wobble = _wobble(formula, gradient, probe)
        seen = seen._replace(noise=seen.noise + wobble)
        verdict = judged(formula, seen, best.noise + wobble)
    digits = matching_digits(formula, seen.slope)
    return Slope(formula, seen.slope, digits, verdict, h or default, seen.noise)


def judged(formula: float, seen: Measurement, least_noise: float) -> Verdict:
    if seen.crosses_corner:
        return "kink"
    if not (math.isfinite(seen.slope) and math.isfinite(seen.noise)):
        return "noisy"
    size = max(abs(formula), abs(seen.slope))
    if not math.isfinite(formula) or abs(formula - seen.slope) > ALLOWED_GAP * size + seen.noise:
        return "disagrees"
    if seen.noise < RESOLUTION * size:
        return "agrees"
    # Too small to tell from rounding. That means zero only if no better nudge would have seen more.
    return "flat" if size + seen.noise <= 2 * least_noise / RESOLUTION else "noisy"


def matching_digits(one: float, other: float) -> int:
    """How many significant digits two numbers share."""
    if one == other:
        return MOST_DIGITS
    gap = abs(one - other) / max(abs(one), abs(other), sys.float_info.min)
    return min(MOST_DIGITS, math.floor(-math.log10(gap))) if gap < 1 else 0


# The rest bounds what rounding can do, and can be skipped.


def _doubts(probe: Probe, h: float) -> tuple[float, bool]:
    """The most that measuring can part the two slopes; and whether the probes straddle a corner."""
    ys, predictions, rates = probe.ys, probe.predictions, np.abs(probe.rates)
    slip = ROUNDING * (probe.sizes + h * rates)
    reach = h * rates + slip + sys.float_info.min
    below, here, above = (probe.loss.slope(predictions + side * reach, ys) for side in (-1, 0, 1))
    # Each error's own rounding counts: on a perfect fit, it is all the rounding there is.
    in_loss = float(np.mean(np.maximum(-below, above) * slip)) + sys.float_info.min
    if probe.loss.has_corners:
        return in_loss / h, bool(np.any((np.abs(predictions - ys) <= reach) & (rates > 0)))
    in_formula = (above - below) / 2 * (slip / reach)
    bend = np.abs((above + below) / 2 - here)  # Zero on a parabola, whose secant is exact.
    return in_loss / h + float(np.mean((in_formula + bend) * rates)), False


def _wobble(formula: float, gradient: GradientFunction, probe: Probe) -> float:
    """How far a formula's result moves when the line moves by no more than rounding."""
    w, b, z, ys = probe[:4]
    lift = ROUNDING * float(probe.sizes.max())
    tilt = lift / (float(np.abs(z).max()) or math.inf)
    at = get_args(Parameter).index(probe.parameter)
    moved = (gradient(*near, z.copy(), ys.copy())[at] for near in ((w + tilt, b), (w, b + lift)))
    return float(np.nan_to_num(sum(abs(slope - formula) for slope in moved), posinf=0.0))
