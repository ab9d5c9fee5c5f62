"""Points that are moved, added or removed. The data set itself never changes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.validate import Floats, whole
from lab.datasets.dataset import LARGEST_VALUE, MAX_ROWS, Dataset
from lab.numbers.checked import pair
from lab.runs import words

MAX_EDITS = 2_000
LAST_ID = 10 * MAX_ROWS

Point = tuple[float, float]
#: A row's id and where it now is; None if it was removed. Ids past the data's end are new rows.
#: An edit states a result, never a change, so applying it twice does no harm.
Edit = tuple[int, Point | None]


class Points(NamedTuple):
    ids: NDArray[np.int64]
    xs: Floats
    ys: Floats


def checked_edits(edits: object, rows: int) -> tuple[Edit, ...]:
    """The latest edit of each row, in row order."""
    if not isinstance(edits, list | tuple):
        raise ValueError(words.EDITS_NOT_A_LIST)
    latest: dict[int, Point | None] = {}
    for edit in edits:
        if not isinstance(edit, list | tuple) or len(edit) != 2:
            raise ValueError(words.NOT_AN_EDIT)
        row, point = whole(words.A_ROW, edit[0], LAST_ID), edit[1]
        latest[row] = None if point is None else pair(words.A_POINT, point, LARGEST_VALUE)
        if point is None and row >= rows:
            del latest[row]
        if len(latest) > MAX_EDITS:
            raise ValueError(words.TOO_MANY_EDITS.format(most=MAX_EDITS))
    return tuple(sorted(latest.items()))


def with_edits(data: Dataset, edits: tuple[Edit, ...]) -> Points:
    rows = data.xs.size
    if not edits:
        return Points(np.arange(rows), data.xs, data.ys)
    edited = np.array([row for row, _ in edits])
    ids = np.concatenate([np.arange(rows), edited[edited >= rows]])
    table = np.empty((2, ids.size))
    table[:, :rows] = data.xs, data.ys
    points = [point or (np.nan, np.nan) for _, point in edits]
    table[:, ids.searchsorted(edited)] = np.transpose(points)
    kept = ~np.isnan(table[0])
    return Points(ids[kept], table[0, kept], table[1, kept])
