"""Where the tables are. Each is a run of like rows, which only a gap in the numbers can end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lab.tables import cells, header, pattern
from lab.tables.grid import BLANK, NUMBERS, REMARK, WORDS, Grid, spread
from lab.tables.pattern import Kinds, Pattern
from lab.tables.units import UNIT

#: What follows this many tables is left unread.
MAX_RUNS = 100
#: Two stretches of rows are compared on this many of each.
COMPARED = 12
#: A stretch's own names are within this many lines above it.
NEAR = 9


@dataclass
class Run:
    #: Its header may stand on this line or below it.
    top: int
    #: The lines that have numbers.
    lines: list[int]
    pattern: Pattern
    #: Lines inside it that may be another table's names.
    doubts: list[int]


def _blocks(grid: Grid, start: int) -> Iterator[tuple[list[int], bool]]:
    """Stretches of lines with numbers, each with whether the gap above it has a blank line."""
    sorts = grid.sorts[start:]
    lines = np.flatnonzero(sorts == NUMBERS)
    blanks, words = (np.diff(np.cumsum(sorts == sort)[lines]) for sort in (BLANK, WORDS))
    double_spaced = len(lines) > 3 and 3 * np.count_nonzero(blanks) > 2 * len(blanks)
    spaced = blanks > (words + 1 if double_spaced else 0)
    cuts = np.flatnonzero(spaced | (words > 0))
    edges, numbered = [0, *(cuts + 1).tolist(), len(lines)], (lines + start).tolist()
    for at, gap in enumerate([True, *spaced[cuts].tolist()] if numbered else []):
        yield numbered[edges[at] : edges[at + 1]], gap


def _continues(known: Pattern, lines: Sequence[int]) -> bool:
    """Whether most of these lines are rows of the known table, no wider and no narrower."""

    def fits(line: int) -> bool:
        row = known.grid.cells(line)
        extra = any(kind.is_value for kind in known.kinds.of(row[known.width : known.width + 9]))
        wide_enough = bool(known.places) or len(row) > max(known.values)
        return known.admits(line) and wide_enough and not extra

    some = spread(lines, COMPARED)
    return 2 * sum(map(fits, some)) >= len(some)


def _far_apart(known: Pattern, above: Sequence[int], below: Sequence[int]) -> bool:
    """Whether some column's numbers jump by far more than they vary on the two sides together."""
    sides = [known.rows(spread(lines, COMPARED)) for lines in (above, below)]
    for at in list(known.values)[:COMPARED]:
        numbers = ([cells.parse(row[at]) for row in rows if at < len(row)] for rows in sides)
        one, other = ([n.rough for n in side if n] for side in numbers)
        if len(one) > 1 and len(other) > 1:
            jump = max(min(one) - max(other), min(other) - max(one))
            if jump > 2 * (max(one) - min(one) + max(other) - min(other)) > 0:
                return True
    return False


class _Finder:
    """Takes stretches of lines with numbers in order. Each joins the last run or starts one."""

    def __init__(self, grid: Grid, start: int, kinds: Kinds) -> None:
        self.grid, self.kinds, self.start = grid, kinds, start
        self.runs: list[Run] = []
        #: The last run's header is among these rows, should it come again.
        self.heads: set[tuple[str, ...]] = set()
        #: Whether the last stretch was neither rows of the last run nor a table.
        self.stray = False

    def _row(self, line: int) -> tuple[str, ...]:
        return tuple(cell.casefold() for cell in self.grid.cells(line) if cell)

    def _pattern(self, lines: list[int]) -> Pattern:
        return pattern.of(self.grid, self.kinds, spread(lines, COMPARED))

    def _begin(self, lines: list[int], own: Pattern) -> None:
        tables = (run for run in reversed(self.runs) if len(run.pattern.values) > 1)
        top = next((run.lines[-1] + 1 for run in tables), self.start)
        self.runs.append(Run(top, lines, own, []))
        near = self.grid.find(max(0, lines[0] - NEAR), lines[0], WORDS, REMARK)[-3:] + lines[:3]
        self.heads = {self._row(at) for at in near if at <= lines[0] or not own.admits(at)}

    def _new_names(self, own: Pattern, gap: Sequence[int], lines: list[int]) -> int | None:
        """The line of names over these rows, unless they have none or repeat the last ones."""
        neighbors = [self.runs[-1].lines[-1], *lines[:COMPARED]]
        for line in (*reversed(lines[:2]), *reversed(gap)):
            row = header.words(own, line)
            years = line == lines[0] and header.is_years(own, row, lines[1:20])
            if years or (
                header.is_names(own, row)
                and not header.is_data_row(self._pattern(lines), row, neighbors)
            ):
                return None if self._row(line) in self.heads else line
        return None

    def _starts_again(self, run: Run, gap: Sequence[int], lines: list[int]) -> bool:
        """Under the same names, with a first column that was in order and now repeats itself."""
        if not any(self._row(at) in self.heads for at in gap) or len(run.lines) < 3:
            return False
        at = min(run.pattern.values)
        above, below = (
            [row[at] for row in run.pattern.rows(part) if at < len(row)]
            for part in (run.lines[:50], lines[:1])
        )
        keys = [(len(cell), cell) for cell in above]
        ordered = len(set(above)) == len(above) and sorted(keys) in (keys, keys[::-1])
        coarser = (
            bool(below)
            and len(below[0]) + 2 <= min(map(len, above))
            and above[0].startswith(below[0][:2])
        )
        return ordered and (coarser or not set(above).isdisjoint(below))

    def _may_be_a_row(self, run: Run, names: int, lines: list[int]) -> bool:
        """Whether words among like rows give no sign of being the names of another table."""
        headers = [head for head in self.heads if header.is_names(run.pattern, head)]
        known = [any(name in head for head in headers) for name in self._row(names)]
        settled = len(run.lines) > 1 and (bool(headers) or len(run.lines) > len(lines))
        if not settled and headers and 0 not in run.pattern.values:  # Labels, and one row so far.
            settled = 0 not in self._pattern(lines).values
        is_row = settled and not known[0] and 2 * sum(known) < len(known)
        return is_row and not _far_apart(run.pattern, run.lines, lines)

    def add(self, lines: list[int], spaced: bool) -> None:
        if not self.runs or len(self.runs[-1].pattern.values) < 2:
            own = self._pattern(lines)
            if self.runs and len(own.values) < 2:
                self.runs[-1].lines += lines  # Neither is a table.
            else:
                self._begin(lines, own)
            return
        run = self.runs[-1]
        # A title with a number in it may stand between them.
        spaced, self.stray = spaced or self.stray, False
        gap = self.grid.find(run.lines[-1] + 1, lines[0], WORDS, *[REMARK] * spaced)[-NEAR:]
        if not spaced and not any(run.pattern.tally(self.grid.cells(at))[1] for at in gap):
            run.lines += lines  # The gap is rows that have a label and nothing else.
            return
        like = _continues(run.pattern, lines)
        own = run.pattern if like else self._pattern(lines)
        names = self._new_names(own, gap, lines)
        # A new table usually follows a blank line or a title, or has a row of units.
        has_title = any(len(self._row(line)) == 1 for line in (run.lines[-1], *gap[:1]))
        has_units = len(gap) > 1 and all(map(UNIT.fullmatch, self._row(gap[-1])))
        set_off = spaced or has_title or has_units
        if names is None and like and set_off and self._starts_again(run, gap, lines):
            self._begin(lines, own)
        elif (
            names is not None
            and like
            and (self.grid.sorts[names] == REMARK or not set_off)
            and self._may_be_a_row(run, names, lines)
        ):
            run.doubts.append(names)
            run.lines += lines
        elif names is None and (like or not spaced):
            run.lines += lines
        elif len(own.values) > 1 and (names is not None or len(lines) > 1):
            self._begin(lines, own)
        else:
            self.stray = True


def runs(grid: Grid, start: int, kinds: Kinds) -> list[Run]:
    finder = _Finder(grid, start, kinds)
    for lines, spaced in _blocks(grid, start):
        finder.add(lines, spaced)
        if len(finder.runs) > MAX_RUNS:
            break
    return finder.runs
