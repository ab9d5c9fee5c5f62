"""A data set with its edits: the points that any model is fitted to."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self, cast

from lab.datasets.dataset import Dataset
from lab.runs.edits import Edit, Point, Points, checked_edits, with_edits


@dataclass(frozen=True)
class Sample:
    data: Dataset
    edits: tuple[Edit, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "edits", checked_edits(self.edits, self.data.xs.size))
        if self.edits:
            _, xs, ys = with_edits(self.data, self.edits)
            self.data.x.check(xs)
            self.data.y.check(ys)

    def bare(self) -> Self:
        """An equal one without what was worked out from it, which can be megabytes."""
        twin = copy.copy(self)
        for cached in vars(self).keys() - {field.name for field in fields(self)}:
            del vars(twin)[cached]
        return twin

    def once[T](self, name: str, work: Callable[[], T]) -> T:
        """What another module works out from this, kept for as long as a cached property is."""
        if name not in vars(self):
            vars(self)[name] = work()
        return cast(T, vars(self)[name])

    @cached_property
    def points(self) -> Points:
        return with_edits(self.data, self.edits)

    @cached_property
    def size(self) -> int:
        rows = self.data.xs.size
        return rows + sum((row >= rows) - (point is None) for row, point in self.edits)

    @property
    def next_id(self) -> int:
        return max(self.data.xs.size, self.edits[-1][0] + 1 if self.edits else 0)

    def with_point(self, row: int, point: Point | None) -> Self:
        """Move, add or (with None) remove the row with this id."""
        return replace(self, edits=(*self.edits, (row, point)))
