"""What became of each of a file's lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from lab.numbers.plural import Plural
from lab.tables import separator, words
from lab.tables.reading import CodeQuestion, Reading
from lab.tables.source import Source
from lab.tables.table import Table

#: What a line was taken as.
BLANK, UNREAD, ABOVE, HEADER, UNITS, DATA, ASKED, SKIPPED, BELOW = range(9)
#: An outline shows this many lines of a longer stretch, and this many stretches.
OUTLINE_LINES, OUTLINE_STRETCHES = 3, 30


class Summary(NamedTuple):
    """How a table was read. Lines count from 1."""

    sheet: str | None
    encoding: str | None
    separator: str | None
    header_line: int
    first_line: int
    last_line: int
    #: The lines above the table that hold anything, its header and units aside.
    above: list[int]


def summary(table: Table) -> Summary:
    grid, head, origin = table.pattern.grid, table.header, table.source
    return Summary(
        origin.sheet,
        origin.encoding,
        None if origin.celled else separator.NAMES.get(grid.separator, grid.separator),
        head.line + 1 if head else 0,
        table.lines[0] + 1,
        table.lines[-1] + 1,
        [line + 1 for line in grid.filled(0, head.line if head else table.lines[0])],
    )


def _span(template: Plural, first: int, last: int) -> str:
    return template.format(last - first + 1, first=first, last=last)


def sentence(table: Table) -> str:
    read = summary(table)
    parts = [
        words.HEADER_ON.format(line=read.header_line) if read.header_line else words.NO_HEADER,
        _span(words.ROWS_ON, read.first_line, read.last_line),
        read.above and _span(words.NOT_USED, read.above[0], read.above[-1]),
        read.separator and words.SEPARATOR.format(name=read.separator),
        read.encoding and words.ENCODING.format(name=read.encoding),
    ]
    return "; ".join(part for part in parts if isinstance(part, str))


class Account:
    """Lines count from 0."""

    def __init__(self, origin: Source, table: Table | None, outcome: Reading | ValueError) -> None:
        skipped = outcome.skipped if isinstance(outcome, Reading) else ()
        self.reasons = {line - 1: reason for line, reason in skipped}
        if table is None:
            filled = np.fromiter(map(bool, map(str.strip, origin.lines)), bool)
            self.roles = np.where(filled, UNREAD, BLANK).astype(np.int8)
            return
        self.roles = np.where(table.pattern.grid.sorts > 0, BELOW, BLANK).astype(np.int8)
        self.roles[: table.lines[0]][self.roles[: table.lines[0]] == BELOW] = ABOVE
        self.roles[table.lines] = DATA
        self.roles[[line for line in self.reasons if line <= table.lines[-1]]] = SKIPPED
        if isinstance(outcome, CodeQuestion):
            self.roles[outcome.lines - 1] = ASKED
        if table.header:
            self.roles[table.header.line] = HEADER
            self.roles[[*filter(None, [table.header.units_line])]] = UNITS

    @property
    def filled(self) -> list[int]:
        return np.flatnonzero(self.roles != BLANK).tolist()

    @property
    def unused(self) -> list[int]:
        return np.flatnonzero(np.isin(self.roles, (UNREAD, ABOVE, SKIPPED, BELOW))).tolist()

    def outline(self) -> Iterator[int | Sequence[int]]:
        """A few lines of each stretch with one role, and in one piece those that are left out."""
        filled, done = self.filled, 0
        for shown, (role, group) in enumerate(groupby(self.roles[filled].tolist())):
            if shown == OUTLINE_STRETCHES:
                yield filled[done:]
                return
            lines = filled[done : (done := done + len(list(group)))]
            top = {ABOVE: 1, UNREAD: 50}.get(role, OUTLINE_LINES)
            if len(lines) > top + 2:
                yield from lines[:top]
                yield lines[top:-1]
                lines = lines[-1:]
            yield from lines
