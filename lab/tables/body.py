"""The cells of a few of a table's columns, for every row. No other column is ever parsed."""

from typing import NamedTuple

import numpy as np

from lab.tables import words
from lab.tables.cells import Rows
from lab.tables.grid import REMARK, split, spread
from lab.tables.header import Header
from lab.tables.options import Progress
from lab.tables.pattern import Pattern

#: Lines are split about this many characters at a time, which bounds the memory that it takes.
BATCH = 1_000_000


class Body(NamedTuple):
    #: Each row's line, from 1.
    lines: Rows
    columns: dict[int, list[str]]
    #: The table's lines that are not rows, and why.
    left_out: dict[int, str]


def _batch(
    pattern: Pattern, lines: list[int], wanted: list[int], left_out: dict[int, str]
) -> list[list[str]]:
    grid, last, beyond = pattern.grid, pattern.width - 1, pattern.width
    plain = not grid.aligned or all(
        grid.cells(at) == grid.lines[at].split()
        or (grid.cells(at) == split(grid.lines[at], "space") and '"' in grid.lines[at])
        for at in spread(lines, 20)
    )
    checked = [last, beyond] if grid.aligned else [beyond] if grid.separator == "," else []
    every = sorted({*wanted, *checked})
    found = grid.columns(lines, every) if plain else None
    columns = dict(zip(every, found or ([""] * len(lines) for _ in every), strict=True))
    odd = set(range(0 if found else len(lines)))
    if checked and any(columns[beyond]):
        odd |= {row for row, cell in enumerate(columns[beyond]) if cell}
    if grid.aligned and not all(columns[last]):
        odd |= {row for row, cell in enumerate(columns[last]) if not cell}
    for row in odd:
        if isinstance(cells := pattern.row(lines[row]), str):
            left_out[lines[row] + 1], cells = cells, []
        for at in wanted:
            columns[at][row] = cells[at] if at < len(cells) else ""
    return [columns[at] for at in wanted]


def of(
    pattern: Pattern, head: Header | None, lines: list[int], wanted: list[int], progress: Progress
) -> Body:
    grid = pattern.grid
    left_out = {line + 1: words.COMMENT for line in grid.find(lines[0], lines[-1] + 1, REMARK)}
    # Years in a repeated header or row of units would pass for numbers.
    for row in map(grid.cells, {head.line, head.units_line or head.line}) if head else ():
        name = max(row, key=len)
        repeats = (at for at in lines if name in grid.lines[at] and grid.cells(at) == row)
        left_out |= {line + 1: words.HEADER_AGAIN for line in repeats}
    size = max(1, BATCH // (max(len(grid.lines[at]) for at in spread(lines)) + pattern.width))
    lines = [line for line in lines if line + 1 not in left_out]
    columns = {at: list[str]() for at in wanted}
    for start in range(0, len(lines), size):
        found = _batch(pattern, lines[start : start + size], wanted, left_out)
        for at, cells in zip(wanted, found, strict=True):
            columns[at] += cells
        progress(min(1, (start + size) / len(lines)))
    return Body(np.array(lines, dtype=np.intp) + 1, columns, left_out)
