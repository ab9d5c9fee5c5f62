"""A table's names: the nearest row of them above its first row."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lab.tables import cells
from lab.tables.grid import COMMENT, REMARK, split
from lab.tables.pattern import LABEL, WORD, Kind, Pattern, overlap, spans
from lab.tables.units import UNIT

#: What people write where a number should be. A row of nothing else is a row, not a header.
ABSENT = re.compile(
    r"(no|not|did not|sin|kein)\b.*|abs(ent)?|ill|sick|away|excused|withdr\w+|missing|unknown"
    r"|pending|tb[acd]|dn[fsq]|err(or)?|fail(ed)?|closed|off(line)?|void|ausente|#.*[!?]|=…",
    re.IGNORECASE,
)
YEARS = range(1800, 2200)
#: The names are sought among this many lines above the first row.
REACH = 200


class Header(NamedTuple):
    line: int
    #: One for each column, as far as they go.
    names: list[str]
    units_line: int | None = None
    units: Sequence[str] = ()


def _by_place(pattern: Pattern, text: str) -> list[str]:
    """Words over a table that is lined up with spaces, each for the column that it stands over."""
    names = [""] * pattern.width
    for span, word in spans(text, "space")[: 4 * pattern.width]:
        after = bisect(pattern.places, span)
        near = range(max(0, after - 1), min(after + 2, pattern.width))
        at = max(near, key=lambda at: overlap(pattern.places[at], span))
        if overlap(pattern.places[at], span) < -len(word) - 2 or names[at].count(" ") > 3:
            return []
        names[at] = f"{names[at]} {word}".strip()
    return names


def counts_rows(firsts: Sequence[str]) -> bool:
    start = int(firsts[:1] == ["1"])
    return all(cell == str(n) for n, cell in enumerate(firsts, start))


def words(pattern: Pattern, line: int, firsts: Sequence[str] = ()) -> list[str]:
    """A line above the table, split as names are. `firsts` is the top of the first column."""
    grid, text = pattern.grid, pattern.grid.lines[line]
    mark = COMMENT.match(text) if grid.sorts[line] == REMARK else None
    row = grid.cells(line)
    if mark and (grid.aligned or (row[0] != mark[1].strip() and mark[1] != "% ")):
        # NumPy writes its header as a comment. A lone # may instead name a counter.
        bare = text.replace(mark[1], " " * len(mark[1]), 1)
        counter = (
            grid.aligned and len(bare.split()) == pattern.width - 1 and counts_rows(firsts or [""])
        )
        text = text.replace("#", "n", 1) if counter else bare
        row = split(text, grid.separator)
    if grid.aligned and len(row) != pattern.width:
        unlabelled = re.sub(r"^\s*\S+:(?=\s)", lambda label: " " * len(label[0]), text)
        ways = (split(t, how) for t in (text, unlabelled) for how in ("wide", "space"))
        row = next((way for way in ways if len(way) == pattern.width), row)
    labels = firsts and (counts_rows(firsts) or not any(map(cells.parse, firsts)))
    if firsts and grid.separator in ("\t", ";", "|") and all(map(str.isdecimal, firsts)):
        labels = len(set(firsts)) == len(firsts)  # Rows keep their numbers when some are dropped.
    if any(LABEL in pattern.values.get(at, ()) for at in ((0, 1) if pattern.width == 2 else (0,))):
        labels = False  # Yes and no do not name rows, and nor does the only column beside them.
    quoted = grid.aligned and text.startswith('"')
    if (
        len(row) == pattern.width - 1
        and (labels or quoted)
        and not mark
        and not (pattern.places and not quoted)
    ):
        return ["", *row]  # R gives each row a name, and that column none.
    if grid.aligned and len(row) != pattern.width:
        return _by_place(pattern, unlabelled) if pattern.places and not mark else []
    return row


def _over_values(pattern: Pattern, row: Sequence[str]) -> list[str]:
    return [row[at] for at in pattern.values if at < len(row) and not cells.is_missing(row[at])]


def is_names(pattern: Pattern, row: Sequence[str]) -> bool:
    """Different words over most of the columns of values, and no value among them."""
    given = _over_values(pattern, row)
    named = [
        name for name, kind in zip(given, pattern.kinds.of(given), strict=True) if kind == WORD
    ]
    return (
        2 * len(named) > len(pattern.values)
        and len(set(named)) >= min(2, len(pattern.values))
        and not pattern.tally(row)[0]
        and not all(map(ABSENT.fullmatch, named))
    )


def is_data_row(pattern: Pattern, row: Sequence[str], lines: Sequence[int]) -> bool:
    """Return whether `row`, which has words for numbers, belongs with the rows on `lines`.

    Unlike a header, it repeats one of their cells, or has a gap after its first value column.
    """
    neighbors = pattern.rows([*filter(pattern.admits, lines)])
    repeats = (a == b != "" for other in neighbors for a, b in zip(row, other, strict=False))
    gaps = (at >= len(row) or cells.is_missing(row[at]) for at in list(pattern.values)[1:])
    return any(repeats) or any(gaps)


def _years(pattern: Pattern, row: Sequence[str]) -> list[float]:
    found = (cells.parse(cell) for cell in _over_values(pattern, row) if cell[:4].isdecimal())
    return [year for number in found if number and (year := number.under(".") or 0) in YEARS]


def is_years(pattern: Pattern, row: Sequence[str], below: Sequence[int]) -> bool:
    """Columns named by years in order, over cells that are not years; or pandas' ",0,1"."""
    if list(row[:3]) == ["", "0", "1"]:
        return 0 in pattern.values
    named = _years(pattern, row)
    if len(named) < 2 or len(named) < pattern.tally(row)[0] or len(set(named)) < len(named):
        return False
    alike = sum(len(_years(pattern, other[:50])) > 1 for other in pattern.rows(below[:20]))
    return sorted(named) in (named, named[::-1]) and 2 * alike < len(below[:20])


def _is_units(pattern: Pattern, row: Sequence[str], names: Sequence[str]) -> bool:
    given = _over_values(pattern, row)
    if not given or pattern.tally(row)[0] or len(given) > len(_over_values(pattern, names)):
        return False
    # Only a row of units leaves the labels and some of the numbers without a word.
    gaps = len(given) == sum(map(bool, row)) < len(pattern.values) and not row[0]
    # A column may be called "hours", but hardly "mg/L".
    known = sum(1 + (not cell.isalpha()) for cell in given if UNIT.fullmatch(cell))
    return 2 * known > len(given) or (gaps and not any(map(ABSENT.fullmatch, given)))


def with_units(pattern: Pattern, line: int, names: list[str], after: Sequence[int]) -> Header:
    """The header on this line, with the next line's units if it has any."""
    for below in after[:1]:
        if _is_units(pattern, units := words(pattern, below), names):
            return Header(line, names, below, units)
    return Header(line, names)


def candidates(pattern: Pattern, above: Sequence[int], rows: Sequence[int]) -> Iterator[Header]:
    """The headers that the table may have, likeliest first. `rows` starts at its first full row."""
    above, sorts = above[-REACH:], pattern.grid.sorts
    firsts = [row[0] for row in pattern.rows(rows[:20])]
    lines = {line: words(pattern, line, firsts) for line in reversed(above)}
    first = pattern.grid.cells(rows[0])
    nearest = lines[above[-1]] if above else []
    covered = is_names(pattern, nearest) and len(_over_values(pattern, nearest)) == len(
        pattern.values
    )
    if not covered and is_years(pattern, first, rows[1:]):
        yield Header(rows[0], words(pattern, rows[0], firsts))

    def has_name(row: Sequence[str]) -> bool:
        given = _over_values(pattern, row)
        bare = sum(  # A year among quarters is a row.
            pattern.kinds.of([row[at]]) == [Kind("number")]
            for at, usual in pattern.values.items()
            if at < len(row) and usual[0].sort == "date"
        )
        return pattern.tally(row)[1] > bare + sum(bool(ABSENT.fullmatch(cell)) for cell in given)

    def rank(line: int) -> int | None:
        row, remark = lines[line], sorts[line] == REMARK
        values = pattern.tally(row)[0]
        if remark and len(row) != pattern.width:
            return None
        if is_names(pattern, row):
            before = above[above.index(line) - 1] if line != above[0] else None
            units = (
                before is not None
                and is_names(pattern, lines[before])
                and _is_units(pattern, row, lines[before])
            )
            unlikely = (remark and row[0] != "#") or is_data_row(pattern, row, rows[:20])
            return 5 if units else int(unlikely)
        if remark or not has_name(row):
            return None
        if values and line == above[-1]:  # A name can be a number, as in "size,2024".
            return 0 if len(_years(pattern, row)) == values else 2
        return (
            3 if not values and (sum(map(bool, row)) > 1 or (len(row) > 1 and not row[0])) else None
        )

    ranks = {line: place for line in lines if (place := rank(line)) is not None}
    for line in sorted(ranks, key=ranks.__getitem__):
        yield with_units(pattern, line, lines[line], above[above.index(line) + 1 :])
    if has_name(first) and not any(pattern.tally(row)[1] for row in pattern.rows(rows[1:20])):
        yield Header(rows[0], words(pattern, rows[0], firsts))  # Such as "Year,1,2,3".
