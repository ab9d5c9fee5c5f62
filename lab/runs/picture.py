"""All that the board's charts draw of a run, whatever its loss and optimiser."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.scaling import Line, Scaling
from core.validate import Floats
from lab.runs import report
from lab.runs.contours import Contours, contours
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.runs.forces import Forces, forces
from lab.runs.thinning import thinned
from lab.runs.tuning import rate_range
from lab.runs.updates import updates


class Track(NamedTuple):
    """A run at some of its steps: where it stood, and what its line came to."""

    step: Floats
    w: Floats
    b: Floats
    loss: Floats
    slope: Floats
    intercept: Floats
    miss: Floats
    r2: Floats
    #: The points read so far, if a step does not read them all.
    read: Floats | None


class Best(NamedTuple):
    w: float
    b: float
    loss: float
    slope: float
    intercept: float
    miss: float
    r2: float | None


class Pinned(NamedTuple):
    """Its w and b are in the scaling of the run on show. Under another loss, it has no curve."""

    step: Floats
    w: Floats
    b: Floats
    loss: Floats | None
    slope: Floats
    intercept: Floats
    read: Floats
    size: int


class Picture(NamedTuple):
    track: Track
    #: Where the first step leads, even if it is not taken.
    first: tuple[float, ...]
    best: Best
    pinned: Pinned | None
    contours: Contours | None
    #: The rate above which the run diverges, where that is known.
    limit: float | None
    mean_x: float
    has_slope: bool
    #: z = (x − mean) / sd.
    scaling: Scaling
    hand_loss: float | None
    hand_miss: float | None
    #: Under another loss, the least-squares line, to compare with.
    squared: Line | None
    #: What went into each of those steps, in any case but the taught one.
    forces: Forces | None
    #: For those cases too, the ends of the rate's slider.
    rates: tuple[float, float] | None


def _track(experiment: Experiment, steps: NDArray[np.intp]) -> Track:
    (ws, bs), losses = experiment.path.parameters[steps].T, experiment.path.losses[steps]
    shown = report.shown_losses(experiment, losses)
    read = experiment.points_read(steps) if experiment.batch else None
    return Track(steps.astype(float), ws, bs, shown, *report.answers_at(experiment, ws, bs), read)


def _pinned(experiment: Experiment, pinned: Experiment, step: int) -> Pinned:
    path = pinned.path
    steps = thinned(path, min(step, path.steps))
    lines = pinned.scaling.line(*path.parameters[steps].T)
    ws, bs = map(np.asarray, experiment.scaling.parameters(lines))
    losses = (
        path.losses[steps]
        if (pinned.loss, pinned.delta) == (experiment.loss, experiment.delta)
        else None
    )
    slopes, intercepts = map(np.asarray, lines)
    read = pinned.points_read(steps)
    return Pinned(steps.astype(float), ws, bs, losses, slopes, intercepts, read, pinned.size)


@np.errstate(all="ignore")
def picture(desk: Desk, *, with_contours: bool = True, with_forces: bool = True) -> Picture | None:
    """None when there are no points."""
    experiment, view = desk.experiment, desk.view
    if not experiment.size:
        return None
    floor = report.shown_loss(experiment, experiment.floor)
    steps = thinned(experiment.path, desk.step)
    return Picture(
        _track(experiment, steps),
        tuple(update.new for update in updates(experiment, 0)),
        Best(*experiment.best, floor, **report.exact_answer(experiment)._asdict()),
        _pinned(experiment, view.pinned, desk.step) if view.pinned else None,
        contours(experiment, view.hand) if with_contours else None,
        experiment.limit,
        experiment.raw_bowl.mean_z,
        experiment.has_slope,
        experiment.scaling,
        view.hand and experiment.loss_of(view.hand),
        view.hand and math.sqrt(experiment.raw_bowl.loss(*view.hand)),
        None if experiment.on_bowl else experiment.exact,
        forces(experiment, steps) if with_forces and not experiment.is_taught_case else None,
        None if experiment.is_taught_case else rate_range(experiment),
    )
