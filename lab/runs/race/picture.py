"""All that the board draws of a race."""

from functools import cache
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from core.practice import TERRAINS
from core.validate import Floats
from lab.numbers.formatting import number
from lab.runs import report
from lab.runs import words as run_words
from lab.runs.contours import CORNERS, contours
from lab.runs.edits import Point
from lab.runs.experiment import Experiment
from lab.runs.race import lanes, words
from lab.runs.race.lineup import FINISHES, Race, Racer
from lab.runs.thinning import thinned

#: An invented ground's window reaches this far from zero, and its contours further.
WINDOW, DRAWN, GRID = 5.2, 13.0, 131
LEVELS = {
    "bumps": (0.25, 0.7, 1.15, 1.55, 2.0, 2.5, 3.2, 4.2, 5.5, 7.5, 10, 13, 16),
    "saddle": (0.2, 0.8, 1.5, 2.25, 3.4, 5, 8, 13, 25, 60),
}
#: Their corners are sent as whole numbers of this share of a unit.
FINENESS = 50
UNFINISHED = {words.ENDINGS[kind] for kind in ("passing", "swinging", "on its way", "moving")}


class Map(NamedTuple):
    w_range: tuple[float, float]
    b_range: tuple[float, float]
    equal: bool
    labels: dict[str, str]
    #: For each level, its closed outlines: a w and a b in turn, in units of `unit`.
    rings: tuple[tuple[Floats | list[int], ...], ...]
    unit: float
    lowest: tuple[Point, ...]


class Runner(NamedTuple):
    name: str
    #: At the race's steps, until it overflows.
    w: Floats
    b: Floats
    above: Floats
    read: Floats | None
    arrival: int | None
    read_by_then: int | None
    ending: str
    rates: tuple[float, float]


class Heat(NamedTuple):
    step: Floats
    runners: tuple[Runner, ...]
    #: None in an answer to something held that cannot change it.
    map: Map | None
    note: str
    #: For someone who can change the race. In a scene it could give the answer away.
    advice: str
    #: The loss above the best that counts as arrived, where the one follows from the other.
    finish: float | None


@cache
def _outlines(ground: str) -> tuple[tuple[list[int], ...], ...]:
    axis = np.linspace(-DRAWN, DRAWN, GRID)
    heights = TERRAINS[ground].objective.loss(np.array(np.meshgrid(axis, axis)))
    tracer = contour_generator(axis, axis, heights)
    return tuple(
        tuple(
            (FINENESS * np.asarray(line).ravel()).round().astype(int).tolist()
            for line in tracer.lines(level)
        )
        for level in LEVELS[ground]
    )


def _holding(window: tuple[float, float], values: Floats) -> tuple[float, float]:
    """The window, widened for a path that strays a little way out of it."""
    (low, high), width = window, window[1] - window[0]
    near = values[(values > low - width) & (values < high + width)]
    return float(np.min(near - width / 20, initial=low)), float(
        np.max(near + width / 20, initial=high)
    )


def _map(race: Race, run: Experiment, runners: list[Runner]) -> Map:
    if race.ground != "data":
        reach = max(WINDOW, 1.05 * max(map(abs, race.start)))
        labels = {"w": "w", "b": "b", "loss": words.PRACTICE_LOSS}
        lowest, rings = TERRAINS[race.ground].lowest, _outlines(race.ground)
        return Map((-reach, reach), (-reach, reach), True, labels, rings, 1 / FINENESS, lowest)
    found = contours(run)
    each = np.column_stack([found.ws, found.bs]).reshape(-1, 2 * CORNERS)
    labels = {**run.labels, "loss": words.ABOVE_THE_BEST.format(loss=report.loss_label(run))}
    outlines = tuple((each[ring],) for ring in found.sets[1])
    return Map(
        _holding(found.w_range, np.concatenate([runner.w for runner in runners])),
        _holding(found.b_range, np.concatenate([runner.b for runner in runners])),
        run.standardised,
        labels,
        outlines,
        1,
        ((run.best.w, run.best.b),),
    )


def name(racer: Racer) -> str:
    said = {
        report.name_optimiser(racer.optimiser, racer.beta): True,
        run_words.BATCH.format(batch=racer.batch or 0): racer.batch,
        run_words.DECAY.format(decay=number(racer.decay)): racer.decay,
    }
    return report.capitalised(report.those_that_hold(said))


def _note(race: Race, run: Experiment, steps: int) -> str:
    if race.ground != "data":
        finish = words.PRACTICE_FINISH.format(near=number(race.finish))
    else:
        finish = words.FINISH.format(near=report.gap_written(run, lanes.finish_line(race, run)))
    cut = words.SHORTENED.format(steps=steps, asked=run.steps)
    return f"{finish} {cut}" if steps < run.steps else finish


def _advice(race: Race, endings: set[str]) -> str:
    if words.ENDINGS["hovering"] in endings and race.finish < FINISHES[-1]:
        return words.LOOSER
    return words.MORE_STEPS if endings & UNFINISHED else ""


def heat(race: Race, run: Experiment, shown: int | None, *, with_map: bool = True) -> Heat | None:
    """None when there is nothing to race on."""
    if race.ground == "data" and not run.size:
        return None
    # A drag preview has no map, and no time for a forecast of 10,000 steps in each lane.
    ran = [lanes.lane(racer, race, run, allow_forecast=with_map) for racer in race.racers]
    last = lanes.race_steps(race, run)
    longest = max((lane.path for lane in ran), key=lambda path: path.steps)
    steps = thinned(longest, longest.steps if shown is None else min(shown, longest.steps))
    runners = []
    for racer, (path, above, arrival, _, ending, own) in zip(race.racers, ran, strict=True):
        reached = steps[steps <= path.steps]
        ws, bs = path.parameters[reached].T
        read = own.points_read(reached) if own else None
        by_then = own.points_read(arrival) if own and arrival is not None else None
        rates = lanes.rate_range(racer, race, run)
        runners.append(
            Runner(name(racer), ws, bs, above[reached], read, arrival, by_then, ending, rates)
        )
    line = lanes.finish_line(race, run) ** 2 if race.ground == "data" and run.on_bowl else None
    advice = _advice(race, {lane.ending for lane in ran}) if last == run.steps else ""
    drawn = _map(race, run, runners) if with_map else None
    return Heat(steps.astype(float), tuple(runners), drawn, _note(race, run, last), advice, line)
