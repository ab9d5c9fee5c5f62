"""Everyone's line or rate as a run, for the projector's charts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.scaling import Line
from core.validate import Floats
from lab.room.rounds import Round
from lab.runs import report, tuning
from lab.runs.contours import loss_map
from lab.runs.experiment import Experiment

#: Every step is sent up to the first, and then so many more, ever further apart.
EVERY_STEP, LATER_STEPS = 16, 24
#: Descent from the room's lines ends when all are this near the best, as a share of y's spread.
NEAR = 0.003
MOST_STEPS = 2_000


class Run(NamedTuple):
    w: Floats
    b: Floats
    #: Only in a race.
    loss: Floats | None = None
    lr: float | None = None


class Crowd(NamedTuple):
    #: The steps that each run is given at. Until they set off, just the first.
    step: Floats
    #: The best answer first.
    runs: tuple[Run, ...]


def _kept(steps: int) -> NDArray[np.intp]:
    later = np.geomspace(EVERY_STEP, max(steps, EVERY_STEP), LATER_STEPS).round().astype(np.intp)
    return np.unique(np.append(np.arange(EVERY_STEP), later).clip(0, steps))


def _descents(run: Experiment, starts: Floats) -> Floats:
    """By plain descent at a calm rate, unless the scene has a method of its own."""
    lr, rates = run.lr, np.ones(starts.shape[1])
    steps = min(run.steps or MOST_STEPS, tuning.affordable_sweep(run, rates.size))
    if run.is_taught_case:
        lr, steps = tuning.calm_rate(run), MOST_STEPS
    places = tuning.sweep(run, lr * rates, steps, starts)
    gaps = np.sqrt(run.around_best.excess(*places.swapaxes(0, 1))).max(axis=1)
    arrived = np.flatnonzero(gaps <= NEAR * run.spread)
    return places[: max(int(arrived[0]), 1) + 1] if arrived.size else places


@np.errstate(all="ignore")
def crowd(asked: Round, run: Experiment) -> Crowd:
    answers = np.array([answer for answer, *_ in asked.ranked])
    if not answers.size or not (asked.shown or asked.ask == "line"):
        return Crowd(np.zeros(1), ())
    if asked.ask == "rate":
        steps = min(run.steps, tuning.affordable_sweep(run, len(answers)))
        places = tuning.sweep(run, answers[:, 0], steps)
    else:
        places = np.array([run.scaling.parameters(Line(*answers.T))])
        if asked.shown:
            places = _descents(run, places[0])
    kept = _kept(len(places) - 1)
    losses = loss_map(run)
    runs = (
        Run(w, b, report.shown_losses(run, losses(w, b)), lr) if asked.ask == "rate" else Run(w, b)
        for (w, b), lr in zip(places[kept].transpose(2, 1, 0), answers[:, 0].tolist(), strict=True)
    )
    return Crowd(kept.astype(float), tuple(runs))
