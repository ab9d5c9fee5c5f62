"""Which points are drawn, and how, on the board and in Plotly alike."""

import numpy as np
from numpy.typing import NDArray

from core.validate import Floats
from lab.datasets.timeline import Tick
from lab.numbers.formatting import quantity
from lab.runs import words
from lab.runs.sample import Sample

#: More dots than this are a cloud, and too many to redraw on every frame.
MAX_DRAWN = 400
#: More dots than this are drawn smaller.
CROWD = 120
#: A log axis cannot reach zero, so it stops this many powers of ten below its first value.
LOG_DEPTH = 12


def drawn_rows(experiment: Sample) -> NDArray[np.intp]:
    """The rows that charts draw: all of them, or a sample that an edit does not reshuffle.

    The sample is random by row id, and holds the extremes and the edited rows as well.
    """
    if experiment.size <= MAX_DRAWN:
        return np.arange(experiment.size)
    data = experiment.data
    rows = data.xs.size
    sample = np.random.default_rng(0).choice(rows, min(rows, MAX_DRAWN), replace=False)
    extremes = [find(column) for column in (data.xs, data.ys) for find in (np.argmin, np.argmax)]
    edited = [row for row, _ in experiment.edits]
    wanted = np.concatenate([sample, extremes + edited])
    return np.flatnonzero(np.isin(experiment.points.ids, wanted, kind="table"))


def describe_points(experiment: Sample) -> str:
    """'40 invented flats', and how many are drawn if not all."""
    data, total = experiment.data, experiment.size
    counted = words.INVENTED_POINTS if data.invented else words.POINTS
    points = counted.format(total, noun=data.noun, nouns=data.nouns)
    drawn = drawn_rows(experiment).size
    return words.SAMPLED.format(points=points, drawn=drawn) if drawn < total else points


def date_ticks(experiment: Sample) -> list[list[Tick]]:
    """If x stands for dates or times, ways to mark its axis, from the most ticks to the fewest."""
    data = experiment.data
    if not data.x.timeline:
        return []
    xs = np.concatenate([data.xs, experiment.points.xs])
    return data.x.timeline.ticks(float(xs.min()), float(xs.max()))


def may_be_years(values: Floats) -> bool:
    """Then an axis has no thousands separator: 2,019 would look wrong."""
    return bool(values.min() > 1000 and values.max() < 2500)


def written_x(experiment: Sample, x: float) -> str:
    """As a date or a time, a year, or a number with its unit."""
    column = experiment.data.x
    if column.timeline and (when := column.timeline.written(np.array([x]))[0]):
        return when
    # Enough digits to resolve a hundredth of the sd: a mean year of 2021.5 is not 2022.
    ratio = abs(x) / (float(experiment.points.xs.std()) or np.inf)
    written = quantity(x, column.unit, 3 + int(np.log10(np.clip(ratio, 10, 1e12))))
    return written.replace(",", "", 1) if may_be_years(experiment.data.xs) else written
