"""The check of every parameter, on a right formula or on one with a broken link."""

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.curves import ACTIVATIONS, layers
from core.gradient_check import ROUNDING, Slope
from core.parameter_check import Reading, check_parameters
from core.validate import Floats
from lab.runs.beyond.routes import Links, links, sums
from lab.runs.beyond.training import Rows, Training

#: Each parameter costs two passes, so larger data is checked on a sample.
CHECKED = 400
#: A nudge moves no sum by more than this. It leaves about six digits clear of rounding and bending.
NUDGE = 1e-5
#: Where there are corners, a finer one is less likely to straddle any.
NUDGE_NEAR_CORNERS = 1e-6

#: What each does to the links. A rate that is dropped counts as 1.
BREAKS: dict[str, Callable[[Links], Links]] = {
    "activation": lambda whole: whole._replace(activation=np.ones(1)),
    "output": lambda whole: whole._replace(output=np.ones(1)),
    "input": lambda whole: whole._replace(input=np.ones(1)),
    "loss": lambda whole: whole._replace(loss=whole.loss / 2),
    "penalty": lambda whole: whole,
}


class Checked(NamedTuple):
    slopes: list[Slope]
    points: int
    #: Passes over those points.
    nudging: int
    formula: int


def breakable(run: Training) -> list[str]:
    lacks = {"activation", "output"} if run.model != "network" else set()
    return [key for key in BREAKS if key not in lacks and (key != "penalty" or run.penalty)]


def _is_bent(run: Training) -> bool:
    """Whether the curve itself has corners."""
    return run.model == "network" and ACTIVATIONS[run.activation].has_corners


def _reader(run: Training, at: Floats, rows: Rows) -> Callable[[Floats], Reading]:
    """Passes that are all within a nudge of these parameters."""
    inputs, targets, scorer = rows.inputs, rows.targets, run.scorer
    bend = ACTIVATIONS[run.activation]
    bent, reach = _is_bent(run), np.abs(at) + NUDGE
    # Rounding follows the numbers that are added up, however far they cancel.
    if run.model == "network":
        _, _, v, c = layers(reach)
        outputs = bend.value(sums(at, rows))
        in_sums = sums(reach, rows._replace(inputs=np.abs(inputs)))
        passed_on = in_sums if bent else in_sums * (bend.rate(outputs) + NUDGE) + np.abs(outputs)
        sizes = (v * passed_on).sum(axis=0) + c
    else:
        sizes = np.abs(inputs) @ reach
    slip = ROUNDING * (sizes + np.abs(targets))
    joins = [0.0] if scorer.has_corners else []
    if run.delta:
        joins = [side * run.delta / run.y_scale.sd for side in (-1, 1)]

    def read(parameters: Floats) -> Reading:
        predictions = run.formula.predict(parameters, inputs)
        loss = scorer.value(predictions, targets).mean() + run.strengths @ parameters**2
        steep = np.abs(scorer.slope(predictions, targets)) + 2 * slip
        sides = [np.sign(predictions - targets - join).astype(np.int8) for join in joins]
        if bent:
            sides.append((sums(parameters, rows) > 0).astype(np.int8))
        noise = steep @ slip / slip.size + 2 * ROUNDING * loss + sys.float_info.min
        return Reading(float(loss), float(noise), b"".join(side.tobytes() for side in sides))

    return read


@np.errstate(all="ignore")
def census(run: Training, at: Floats, broken: str | None = None) -> Checked:
    """Of the loss that descent lowers, penalty included, over the training points."""
    rows, passes = run.training.sampled(CHECKED), 0
    whole = links(run, at, rows)

    def backward(parameters: Floats, inputs: Floats, slopes: Floats) -> Floats:
        nonlocal passes
        passes += 1
        if broken is None:
            return run.formula.backward(parameters, inputs, slopes)
        damaged = BREAKS[broken](whole)
        return np.asarray((damaged.to_prediction * damaged.loss).mean(axis=1))

    objective = run.scorer.objective(run.formula._replace(backward=backward), *rows[2:])
    gradient = objective.gradient(at) + (0 if broken == "penalty" else 2 * run.strengths * at)
    cornered = run.scorer.has_corners or _is_bent(run)
    nudges = (NUDGE_NEAR_CORNERS if cornered else NUDGE) / np.abs(whole.input).max(axis=1).clip(1)
    found = check_parameters(gradient, at, nudges, _reader(run, at, rows))
    return Checked(found.slopes, rows.xs.size, found.passes, passes)


def routes_through(run: Training, broken: str) -> int:
    """How many parameters have this link on their route, with a rate that is not always 1."""
    if broken in ("activation", "output"):
        return 2 * run.units
    return run.is_a_weight.size if broken == "loss" else int(run.is_a_weight.sum())
