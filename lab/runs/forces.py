"""What went into each step: the points that were read, and the pushes that make it up."""

import base64
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.schedules import decayed
from core.validate import Floats
from lab.runs.drawing import drawn_rows
from lab.runs.experiment import Experiment


class Forces(NamedTuple):
    """Each arrow is a w and a b in turn, for the step that leaves each of the places on a track."""

    #: Against the gradient, times the rate. Where the optimiser rescales it, only its direction.
    downhill: Floats
    #: The step that it would have taken with no slope.
    carried: Floats | None
    taken: Floats
    #: Whether that is the sum of the two above.
    adds_up: bool
    #: With batches: `downhill` for all the points, to the same scale.
    full: Floats | None
    #: The ids of the drawn points, and for each step a bit for each: whether the batch holds it.
    ids: list[int]
    lit: str


def _lit(run: Experiment, steps: NDArray[np.intp]) -> tuple[list[int], str]:
    drawn, wanted = drawn_rows(run), set(steps.tolist())
    position = np.full(run.size, drawn.size)  # The rows that are not drawn share a spare place.
    position[drawn] = np.arange(drawn.size)
    bits = np.zeros((steps.size, drawn.size + 1), dtype=bool)
    each = enumerate(islice(run.batches(), steps[-1] + 1))
    for row, batch in zip(bits, (batch for step, batch in each if step in wanted), strict=True):
        row[position[batch]] = True
    return run.points.ids[drawn].tolist(), base64.b64encode(
        np.packbits(bits[:, :-1]).tobytes()
    ).decode()


@np.errstate(all="ignore")
def forces(run: Experiment, steps: NDArray[np.intp]) -> Forces:
    path, stepper = run.path, run.stepper
    slopes, taken = path.gradients[steps], path.updates[steps]
    rates = decayed(run.lr, run.decay, steps)
    scale = np.hypot(*taken.T) / np.hypot(*slopes.T) if stepper.adaptive else rates
    scale = -np.nan_to_num(scale, posinf=0.0)[:, None]
    carried = full = None
    if stepper.coasts:
        level = np.zeros_like(slopes[0])
        at = zip(steps.tolist(), rates.tolist(), strict=True)
        carried = np.ravel([stepper.update(level, path.memories[k], rate)[0] for k, rate in at])
    if run.batch:
        whole = np.array(list(map(run.objective.gradient, path.parameters[steps])))
        full = (scale * whole).ravel()
    ids, lit = _lit(run, steps) if run.batch else ([], "")
    return Forces(
        (scale * slopes).ravel(), carried, taken.ravel(), not stepper.adaptive, full, ids, lit
    )
