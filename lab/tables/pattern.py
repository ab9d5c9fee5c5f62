"""What a table's rows have in common: how many cells, where, and which of them hold values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from lab.tables import cells, limits, units, words
from lab.tables.date_spellings import match_date, match_time
from lab.tables.grid import ALIGNED, Grid, spread

Span = tuple[int, int]

#: A table is judged on an even sample of its rows, with about this many cells in all.
SAMPLED_CELLS = 20_000
SAMPLED_ROWS = 300
_MASK = str.maketrans("0123456789", "2222222222")


class Kind(NamedTuple):
    #: A number, a date, a time, a label, a word or a gap.
    sort: str
    unit: str = ""

    @property
    def is_value(self) -> bool:
        return self.sort not in ("word", "gap")


WORD, GAP, LABEL = Kind("word"), Kind("gap"), Kind("label")


class Kinds(dict[str, Kind]):
    """Remembers each cell's kind by its text with the digits masked, since most cells are alike."""

    def __init__(self, labels: Iterable[str] = ()) -> None:
        """The words given as labels count as values, as 0 and 1 would."""
        super().__init__((label.translate(_MASK), LABEL) for label in labels)

    def __missing__(self, cell: str) -> Kind:
        number = cells.parse(cell)
        if number and not number.unit and cell[number.body.stop :] == "":
            kind = Kind("number")
        elif match_date(cell):
            kind = Kind("date")
        elif match_time(cell):
            kind = Kind("time")
        elif number:
            kind = Kind("number", units.rough_key(number.unit, number.tight))
        else:
            kind = GAP if cells.is_missing(cell) else WORD
        self[cell] = kind
        return kind

    def of(self, row: Sequence[str]) -> list[Kind]:
        masked = "\n".join(row).translate(_MASK).split("\n") if row else []
        return list(map(self.__getitem__, masked))


def _compile_prefixed_cell(prefix: str) -> re.Pattern[str]:
    """Match a delimited cell such as "Rp 1,500". The groups are its start, prefix and digits."""
    return re.compile(
        rf'((?:^(?=.*[,;\t|])|(?<=[,;\t|])) ?"? ?[-(]?)({prefix})[ \xa0]?'
        r'(?=(-?\d[\d.]*+(?:[,\s]\d{3}\b)*)(?: ?[^\W\d]{1,2}|/?-)? ?(?:[,;\t|")]|$))'
    )


def mark_unit_prefixes(lines: list[str]) -> list[str]:
    """Return `lines` with PREFIX_MARKER after each word, such as Rp, that many numbers share."""
    sampled, amounts = [*filter(None, spread(lines, 100))], defaultdict(list)
    for matches in map(_compile_prefixed_cell(units.PREFIX).findall, sampled):
        for prefix, amount in {match[1]: match[2] for match in matches}.items():
            amounts[prefix].append(amount)
    # "Type 1" is a label, "P1" to "P9" and "Flat 12" are names, and "May 2024" is a date.
    shared = "|".join(
        re.escape(prefix)
        for prefix, values in amounts.items()
        if 3 * len(values) > len(sampled) and len(set(values)) > 2 and values[:3] != ["1", "2", "3"]
        if not (match_date(f"{prefix} 2000") or cells.parse(f"{prefix}1"))
        if not re.fullmatch("[A-Z][a-z]{3,}", prefix)
    )
    cell = _compile_prefixed_cell(shared)
    return [cell.sub(rf"\1\2{units.PREFIX_MARKER}", line) for line in lines] if shared else lines


def spans(line: str, separator: str) -> list[tuple[Span, str]]:
    """An aligned line's cells, each with its place."""
    pattern = ALIGNED["wide" if separator == "tabs" else separator]
    return [(cell.span(), cell[0].strip('"')) for cell in pattern.finditer(line.expandtabs())]


def overlap(one: Span, other: Span) -> int:
    """Negative by how far they are apart."""
    return min(one[1], other[1]) - max(one[0], other[0])


class Pattern(NamedTuple):
    grid: Grid
    kinds: Kinds
    width: int
    #: For each column of values, the kinds that its cells have. The commonest is first.
    values: dict[int, tuple[Kind, ...]]
    #: Where each column stands, in a table that is lined up with spaces.
    places: Sequence[Span] = ()

    def _placed(self, line: int) -> list[str] | None:
        """A row with gaps or flags, by where its cells stand."""
        row, column = [""] * self.width, 0
        for span, cell in spans(self.grid.lines[line], self.grid.separator):
            while column < self.width and self.places[column][1] <= span[0]:
                column += 1
            under = [
                at
                for at, p in enumerate(self.places[column : column + 2], column)
                if overlap(p, span) > 0
            ]
            word = not self.kinds.of([cell])[0].is_value
            if len(under) == 1 and (word or not row[under[0]]):
                row[under[0]] = f"{row[under[0]]} {cell}".strip()
            elif under or not word:
                return None
            elif column < self.width:
                row[max(0, column - 1)] += f" {cell}"
        return [cell.strip() for cell in row]

    def row(self, line: int) -> list[str] | str:
        """A line's cells in the table's columns, or why they cannot be told apart."""
        row = self.grid.cells(line)
        # Only a comma or a space can be inside a number, and shift the others.
        may_shift = self.grid.aligned or (self.grid.separator == "," and len(row) > self.width)
        if len(row) == self.width or not may_shift:
            return row
        kinds = self.kinds.of(row[: limits.MAX_COLUMNS])
        beyond = next((kind for kind in kinds[self.width :] if kind != GAP), None)
        shifted = any(kinds[at] == WORD for at in self.values if at < len(kinds))
        if len(row) > self.width and (beyond is None or (beyond == WORD and not shifted)):
            return row[: self.width]  # A remark follows it.
        used = max((at + 1 for at, cell in enumerate(row) if cell), default=0)
        misfit = words.MISFIT.format(used, width=self.width)
        return (self.places and self._placed(line)) or misfit

    def tally(self, row: Sequence[str]) -> tuple[int, int]:
        """How many of the columns of values hold one of theirs, and how many something else."""
        kinds = self.kinds.of(row[: limits.MAX_COLUMNS])
        held = [(kinds[at], usual) for at, usual in self.values.items() if at < len(kinds)]
        fitting = sum(kind in usual for kind, usual in held)
        return fitting, sum(kind != GAP for kind, _ in held) - fitting

    def select_values(self, column: Sequence[str], index: int) -> list[str]:
        """Return the cells of `column` whose kind is usual for the column at `index`."""
        kinds = zip(column, self.kinds.of(column), strict=True)
        return [cell for cell, kind in kinds if kind in self.values.get(index, ())]

    def admits(self, line: int) -> bool:
        """Whether the line is a row of this table, with values enough for a point."""
        row = self.row(line)
        values, others = (0, 0) if isinstance(row, str) else self.tally(row)
        return values >= max(min(2, len(self.values)), others, 1)

    def rows(self, lines: Sequence[int]) -> list[list[str]]:
        return [row for row in map(self.row, lines) if not isinstance(row, str)]


def sample(grid: Grid, lines: Sequence[int]) -> Sequence[int]:
    width = max(len(grid.cells(line)) for line in spread(lines, 3))
    return spread(lines, max(10, min(SAMPLED_ROWS, SAMPLED_CELLS // max(1, width))))


def _value_columns(rows: Sequence[Sequence[Kind]]) -> dict[int, tuple[Kind, ...]]:
    values = {}
    for at in range(min(limits.MAX_COLUMNS, max(map(len, rows), default=0))):
        seen = Counter(row[at] for row in rows if at < len(row))
        filled = seen.total() - seen[GAP]
        # "12 High Street" reads as a number with a unit, but no two addresses share theirs.
        for kind in [kind for kind, _ in seen.most_common() if kind.is_value][:1]:
            usual = tuple(dict.fromkeys((kind, Kind(kind.sort))))
            if 2 * sum(seen[kind] for kind in usual) >= filled:
                values[at] = usual
    return values


def _places(grid: Grid, lines: Sequence[int], width: int) -> list[Span]:
    """Where the columns stand in these rows, or nowhere if they are not lined up."""
    rows = [found for at in lines if len(found := spans(grid.lines[at], grid.separator)) == width]
    places = [
        (min(span[0] for span, _ in column), max(span[1] for span, _ in column))
        for column in zip(*rows, strict=True)
    ]
    padded = any(re.search(r"  |\t", grid.lines[at]) for at in lines)
    return places if padded and all(a[1] < b[0] for a, b in pairwise(places)) else []


def of(grid: Grid, kinds: Kinds, lines: Sequence[int]) -> Pattern:
    """The pattern of most of these lines."""
    rows = {line: grid.cells(line) for line in sample(grid, lines)}
    if 2 * sum(any(row[limits.MAX_COLUMNS :]) for row in rows.values()) > len(rows):
        raise ValueError(limits.COLUMNS.message)
    seen = {line: kinds.of(row[: limits.MAX_COLUMNS]) for line, row in rows.items()}
    counts = {line: len(row) - row.count(WORD) - row.count(GAP) for line, row in seen.items()}
    enough = min(2, max(counts.values()))
    like = [line for line in rows if counts[line] >= enough]
    width = Counter(len(seen[line]) for line in like).most_common(1)[0][0]
    usual = [seen[line] for line in like if not grid.aligned or len(seen[line]) == width]
    usual = [row[:width] for row in usual] if grid.separator == "," else usual
    pattern = Pattern(grid, kinds, width, _value_columns(usual))
    if not grid.aligned:
        return pattern
    fullest = max(like, key=counts.__getitem__)
    if counts[fullest] == len(seen[fullest]) > width:  # Most rows may have a gap.
        wider = counts[fullest]
        gapped = pattern._replace(width=wider, places=_places(grid, like, wider))
        placed = gapped.rows(like) if gapped.places else []
        if len(placed) == len(like):
            return gapped._replace(values=_value_columns(list(map(kinds.of, placed))))
    return pattern._replace(places=_places(grid, [at for at in like if pattern.admits(at)], width))
