"""How one method does in a race: its path, when it arrives, and how it ends."""

import math
from typing import NamedTuple, SupportsFloat

import numpy as np

from core.descent import Path, walk
from core.practice import TERRAINS, Terrain
from core.validate import Floats
from lab.runs import report, tuning
from lab.runs.convergence import CLOSE_ENOUGH, gaps, kind_of, tolerance
from lab.runs.experiment import ROW_STEPS, Experiment, stepper
from lab.runs.race import words
from lab.runs.race.lineup import Race, Racer
from lab.runs.trend import STAYING, TELLING, arrival, lately, stay, trend, will_hop, winds

#: Enough for momentum to cross the raw flats' valley. Five lanes of more would keep a page waiting.
MOST_STEPS = 2_500
PRACTICE_RANGE = (1e-4, 10.0)
#: On an invented ground, a run this far from the lowest point has flown off.
OFF_THE_MAP = 1e3
#: It is resting if its late steps all lie this close to a level place.
RESTING = 0.05
#: The nudge that measures how the gradient changes there.
NUDGE = 1e-5


class Lane(NamedTuple):
    path: Path
    #: The loss above the lowest, at each step.
    above: Floats
    arrival: int | None
    left: bool
    ending: str
    #: None on an invented ground.
    run: Experiment | None

    @property
    def rank(self) -> tuple[bool, float, float]:
        return rank(self.arrival, self.left, np.mean(self.above[tuning.late(self.path.steps)]))


def rank(arrived: int | None, left: bool, above: SupportsFloat) -> tuple[bool, float, float]:
    """Lower is better: to arrive and not leave, then to arrive sooner, then to end lower."""
    return left or arrived is None, math.inf if arrived is None else arrived, float(above)


def race_steps(race: Race, run: Experiment) -> int:
    """The same for every lane, and as many as all of them together can afford."""
    steps = min(run.steps, MOST_STEPS)
    if race.ground != "data":
        return steps
    cost = sum(run.cost_with(racer.batch) for racer in race.racers)
    return min(steps, ROW_STEPS // (cost or 1))


def finish_line(race: Race, run: Experiment) -> float:
    return tolerance(run) * (race.finish / CLOSE_ENOUGH) if race.ground == "data" else race.finish


def rate_range(racer: Racer, race: Race, run: Experiment) -> tuple[float, float]:
    return tuning.rate_range(racer.on(run, 0)) if race.ground == "data" else PRACTICE_RANGE


def from_the_lowest(terrain: Terrain, places: Floats) -> Floats:
    """`places` holds every w, and then every b."""
    return np.asarray(
        np.min([np.hypot(places[0] - w, places[1] - b) for w, b in terrain.lowest], 0)
    )


def _resting_place(terrain: Terrain, late: Floats) -> str | None:
    """A hollow or a saddle, if these places all lie by one. Newton's step finds the nearest."""
    middle, gradient = late.mean(axis=0), terrain.objective.gradient
    bends = np.array([gradient(middle + h) - gradient(middle - h) for h in NUDGE * np.eye(2)])
    bends /= 2 * NUDGE
    level = middle - np.linalg.lstsq(bends, gradient(middle))[0]
    if np.abs(late - level).max() > RESTING or np.abs(gradient(level)).max() > RESTING:
        return None
    if from_the_lowest(terrain, level) < RESTING:
        return None
    upward = int(np.sum(np.linalg.eigvalsh(bends) > 0))
    return ("peak", "saddle", "hollow")[upward]


def _practice_ending(terrain: Terrain, path: Path, steps: int) -> str:
    apart = from_the_lowest(terrain, path.parameters.T)
    if path.steps < steps or apart[-1] > OFF_THE_MAP:
        return "flown"
    if steps < TELLING:
        return "moving"
    late = lately(steps)
    if place := _resting_place(terrain, path.parameters[late]):
        return place
    if winds(path.updates[late]):
        nearest = from_the_lowest(terrain, path.parameters[late].mean(axis=0))
        return "circling" if nearest < 1 else "circling elsewhere"
    return "moving"


@np.errstate(all="ignore")
def lane(racer: Racer, race: Race, desk_run: Experiment, *, allow_forecast: bool = True) -> Lane:
    steps, near = race_steps(race, desk_run), finish_line(race, desk_run)
    run = racer.on(desk_run, steps) if race.ground == "data" else None
    if run:
        path, apart = run.path, gaps(run)
        above = run.bowl.excess(*path.parameters.T) if run.on_bowl else path.losses - run.floor
        above = report.shown_losses(run, above)
        kind: str = (
            kind_of(run) if run.is_taught_case else trend(run, allow_forecast=allow_forecast)
        )
    else:
        terrain, method = TERRAINS[race.ground], stepper(racer.optimiser, racer.beta)
        path = walk(terrain.objective, method, race.start, racer.lr, steps, racer.decay)
        apart, above = from_the_lowest(terrain, path.parameters.T), path.losses
        kind = _practice_ending(terrain, path, steps)
    there = stay(apart, near)
    arrived = arrival(apart, near, noisy=bool(run and run.batch))
    if run and run.limit and path.steps == steps and kind not in ("diverging", "bouncing"):
        # It cannot leave. With no velocity it cannot be passing either.
        sure = there.last is not None and (run.is_taught_case or steps - there.last >= STAYING)
        arrived, there = there.last if sure else None, there._replace(left=None)
    if arrived is not None:
        kind = "left" if there.left else "converged" if there.last == arrived else "about"
        if kind == "converged" and racer.optimiser == "rmsprop" and (not run or will_hop(run)):
            kind = "for now"
    elif there.last is not None and kind not in ("diverging", "bouncing", "hopping", "hovering"):
        kind = "passing"
    return Lane(path, above, arrived, bool(there.left), words.ENDINGS[kind], run)
