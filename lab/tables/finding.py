"""Which of a file's tables to use, and under which header."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from lab.tables import header, labelled, labels, layout, pattern, separator, source, words
from lab.tables.grid import ALIGNED, BLANK, NUMBER, NUMBERS, REMARK, WORDS, Grid
from lab.tables.header import Header
from lab.tables.options import Options, Question
from lab.tables.pattern import WORD, Kinds, Pattern
from lab.tables.source import Source
from lab.tables.table import Table, fields_of

#: A table's first full row is among this many lines with numbers.
LEADING = 2_000
#: So many rows of words above a table are tried for the columns that were asked for.
HEADERS = 3


def _check_width(
    found: Pattern, head: Header | None, above: Sequence[int], rows: Sequence[int]
) -> None:
    """Fewer names than cells means that the separator is inside the numbers too."""
    grid = found.grid
    if grid.separator == "," and head:
        line, names = head.line, head.names
        split_up = max(found.values, default=0) >= len(names)
    elif grid.aligned and above and grid.sorts[above[-1]] == WORDS:
        line, names = above[-1], grid.cells(above[-1])
        columns = list(zip(*found.rows(rows[:20]), strict=False))[1:]
        groups = any(all(re.fullmatch(r"\d{3}([.,]\d+)?", c) for c in column) for column in columns)
        split_up = groups and not head and 1 < len(names) < found.width
    else:
        return
    if split_up:
        raise ValueError(words.TOO_FEW_NAMES.format(len(names), line=line + 1, cells=found.width))


def _start(found: Pattern, first: int, above: Sequence[int]) -> int:
    """Without names, the table starts with the rows with gaps that are just above its first."""
    for line in reversed(above):
        row = found.grid.cells(line)
        worded = (kind == WORD for at, kind in enumerate(found.kinds.of(row)) if at in found.values)
        if (
            line != first - 1
            or found.grid.sorts[line] == REMARK
            or len(row) != found.width
            or any(worded)
        ):
            break
        first = line
    return first


def _end(grid: Grid, last: int) -> int:
    """Rows without a number belong to the table that they directly follow."""
    below = range(last + 1, len(grid.lines))
    return next((line for line in below if grid.sorts[line] in (BLANK, NUMBERS)), below.stop)


def _tables(origin: Source, run: layout.Run, end: int, chosen: int | None) -> Iterator[Table]:
    """The run as a table, under each header that it may have, or under the chosen one."""
    grid = run.pattern.grid
    found = pattern.of(grid, run.pattern.kinds, run.lines)
    first = next((n for n, line in enumerate(run.lines[:LEADING]) if found.admits(line)), 0)
    rows = run.lines[first:]
    above = grid.filled(run.top, rows[0])
    heads: list[Header | None] = []
    if chosen:
        names = header.words(found, chosen - 1, [row[0] for row in found.rows(rows[:20])])
        heads = [header.with_units(found, chosen - 1, names or grid.cells(chosen - 1), above)]
    elif chosen is None:
        heads = [*islice(header.candidates(found, above, rows), HEADERS)]
        heads.sort(key=lambda head: bool(head and head.line in origin.hidden_rows))
        _check_width(found, next(iter(heads), None), above, rows)
    for head in heads or [None]:
        start = (head.units_line or head.line) + 1 if head else _start(found, rows[0], above)
        if not (numbered := grid.find(start, end, NUMBERS)):
            continue
        # Prose above the names may have passed for rows.
        own = pattern.of(grid, found.kinds, numbered) if start > run.lines[0] else found
        if head and grid.separator == "," and len(head.names) > max(own.values, default=0):
            own = own._replace(width=len(head.names))
        notes = [
            words.WORDS_AMONG_ROWS.format(line=line + 1, last=line)
            for line in [line for line in run.doubts if line > start][:1]
        ]
        lines = grid.filled(start, end)
        yield Table(origin, own, head, fields_of(own, head, numbered, origin), lines, notes)


def _usable(table: Table) -> Table:
    valued = [field for field in table.fields if field.sort]
    if not valued:
        raise ValueError(words.NO_ROWS)
    if len(valued) < 2 and not any(f.labels and f.at in table.pattern.values for f in table.fields):
        refusal = words.ONE_NUMBER_COLUMN if valued[0].sort == "number" else words.ONE_DATE_COLUMN
        raise ValueError(refusal.format(name=valued[0].column.name))
    named = table.header and not table.pattern.admits(table.header.line)
    few = len(table.lines) < min(len(valued), 2 if table.header else 4)
    if few and not named and not table.fields[0].sort:
        raise ValueError(words.RUNS_ACROSS)
    names = " ".join(field.column.label for field in table.fields)
    if table.source.encoding == "cp1252" and re.search(r"[^\x00-\x7f]{4}", names):
        table.notes.append(words.GARBLED_NAMES)
    if not named and len(table.lines) < 4 <= len(valued):
        table.notes.append(words.MAY_RUN_ACROSS)
    return table


def _searched(origin: Source, options: Options) -> tuple[list[str], str | None]:
    """The lines that may hold the table, and their separator if it needs no guessing."""
    lines, head, last = origin.lines, options.header_line or 0, options.last_line
    if head < 0 or (head and head >= len(lines)):
        raise ValueError(words.HEADER_OUTSIDE.format(len(lines), line=head))
    if head and not lines[head - 1].strip():
        raise ValueError(words.HEADER_BLANK.format(line=head))
    if last is not None and last <= head:
        raise ValueError(words.LAST_ABOVE_HEADER.format(line=last))
    lines = lines[max(0, head - 1) : last] if head or last else lines
    if origin.celled:
        return lines, "\t"
    given = options.separator
    return lines, separator.named(given) if given else separator.declared(lines)


def _best(
    origin: Source, options: Options, wanted: Sequence[str], grid: Grid, kinds: Kinds
) -> Table:
    """The table with the wanted columns, or else the first that is over half the longest's size."""
    head, last = options.header_line, options.last_line
    found = layout.runs(grid, head or 0, kinds)
    runs = [run for run in found if len(run.pattern.values) > 1] or found
    runs = runs[:1] if head else runs
    longest = max((len(run.lines) for run in runs), default=0)
    runs.sort(key=lambda run: (origin.hidden_rows >= {*run.lines}, 2 * len(run.lines) <= longest))

    def tables() -> Iterator[Table]:
        for run in runs:
            if last is None:
                yield from _tables(origin, run, _end(grid, run.lines[-1]), head)
            elif lines := grid.find(run.lines[0], last, NUMBERS):
                yield from _tables(origin, replace(run, lines=lines, doubts=[]), last, head)

    possible = tables()
    if (best := next(possible, None)) is None:
        raise ValueError(words.NO_ROWS_THERE if head or last else words.NO_ROWS)
    if not best.has(wanted):
        with suppress(ValueError):
            best = next((table for table in possible if table.has(wanted)), best)
    apart = [r.lines for r in runs if r.lines[-1] < best.lines[0] or r.lines[0] > best.lines[-1]]
    for lines in [lines for lines in apart if len(lines) > 1 and not last][:1]:
        best.notes.append(words.ANOTHER_TABLE.format(first=lines[0] + 1, last=lines[-1] + 1))
    return _usable(best)


def _misread(plain: Table, other: Table, seen: labelled.Labelled, wanted: Sequence[str]) -> bool:
    """Whether what passed for two columns of numbers is only a part of a table with labels."""
    if plain.has(wanted) != other.has(wanted):
        return other.has(wanted)
    rows = [*islice(filter(plain.pattern.admits, plain.lines), 2)]
    if len(rows) < 2 and not any(line in other.lines for line in rows):  # A title with numbers.
        two = any(field.labels and field.two for field in other.fields)
        return two and len(other.lines) > 2 and bool(other.header or not (rows and plain.header))
    if plain.lines[0] > other.lines[-1] or plain.lines[-1] < other.lines[0]:
        return False
    ours, named = plain.pattern, bool(other.header and not plain.header)
    if ours.grid.separator == seen.separator:  # A few numbers among the labels.
        same = ours.width == other.pattern.width
        return same and len(ours.values.keys() - seen.columns.keys()) < 2
    if ours.grid.aligned and seen.separator in ALIGNED:
        return named
    # One value has been split in two, as in "1,5 yes". But "1,5 kg" and "Plot 1" are as they seem.
    if any(map(NUMBER.search, seen.spellings)):
        return False
    return (
        seen.separator != "space"
        or named
        or bool(labels.known_pair(labels.count([*seen.spellings])))
    )


def from_source(origin: Source, options: Options, wanted: Sequence[str] = ()) -> Table:
    """The table of numbers or, failing that, the table of one column of them and labels."""
    lines, given = _searched(origin, options)
    other, split_at = None, cache(partial(Grid, origin.lines))  # Both may split it alike.
    seen = labelled.guess(lines, given)
    # In "no 1.5" and "yes 2.5" the words are labels, not units.
    has_labels = seen and seen.separator == "space" and len(seen.spellings) > 1
    if not has_labels and (marked := pattern.mark_unit_prefixes(origin.lines)) != origin.lines:
        return from_source(origin._replace(lines=marked), options, wanted)
    if seen:
        with suppress(ValueError):
            other = _best(origin, options, wanted, split_at(seen.separator), Kinds(seen.spellings))
    try:
        plain = _best(origin, options, wanted, split_at(given or separator.choose(lines)), Kinds())
    except ValueError:
        if other:
            return other
        raise
    return other if seen and other and _misread(plain, other, seen, wanted) else plain


def locate(
    sources: Iterator[Source], options: Options, wanted: Sequence[str] = ()
) -> tuple[Source, Table | ValueError]:
    """The first source that has a table, and that table; or the first source, and why not."""
    results: list[tuple[list[bool], Source, Table | ValueError]] = []
    found: Table | ValueError
    for origin in sources:
        if origin.refusal:
            return origin, ValueError(origin.refusal)
        try:
            found = from_source(origin, options, wanted)
            # A cover sheet may have a row with two numbers, or number the other sheets.
            has_titles = any(not field.sort and not field.labels for field in found.fields)
            valued = [field for field in found.fields if field.sort]
            used = sum(not (field.aside or (field.is_index and has_titles)) for field in valued)
            two = used > 0 and any(field.labels and field.two for field in found.fields)
            merit = [True, found.has(wanted), min(len(found.lines), used) > 1, two, len(valued) > 1]
        except ValueError as problem:
            garbled = origin.encoding == "cp1252" and not options.encoding
            advice = origin.note or (words.IF_GARBLED if garbled else "")
            asks = isinstance(problem, Question)
            found = ValueError(f"{problem} {advice}") if advice and not asks else problem
            found, merit = found.with_traceback(None), [False, False, bool(origin.note)]
        results.append((merit, origin, found))
        if all(merit[:3]):
            break
    return max(results, key=lambda result: result[0])[1:]


def from_file(content: bytes, options: Options, wanted: Sequence[str] = ()) -> Table:
    _, found = locate(source.from_file(content, options), options, wanted)
    if isinstance(found, ValueError):
        raise found
    return found
