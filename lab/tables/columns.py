"""One column's cells as values."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.validate import Floats
from lab.datasets import timeline
from lab.datasets.dataset import Column
from lab.tables import cells, clocks, dates, labels, units, words, workbook
from lab.tables.cells import Number, Rows, tidy
from lab.tables.date_spellings import match_date, match_time
from lab.tables.options import NO_CODE, Options, Question
from lab.tables.pattern import sample
from lab.tables.table import Field, Table

#: So many of the other columns are searched for a decimal mark.
WITNESSES = 20
#: Cells that differ only in their digits: their rows, their texts, and the first one parsed.
_Spelling = tuple[Rows, list[str], Number]


class Values(NamedTuple):
    column: Column
    cells: Sequence[str]
    #: Not a number where the cell has none. Dates are still in seconds.
    numbers: Floats
    #: "number", "date", "time" or "label".
    sort: str
    notes: list[str]

    def why_not(self, row: int) -> str:
        name, cell = self.column.name, self.cells[row]
        if cell in ("", workbook.UNSAVED):
            return (words.UNSAVED_CELL if cell else words.BLANK_CELL).format(name=name)
        number = cells.parse(cell) if self.sort == "number" else None
        if number:
            reason = words.OTHER_UNIT if number.unit else words.NO_UNIT
        elif self.sort == "date" and match_date(cell):
            reason = words.ODD_DATE
        else:
            reason = words.NOT_OF_SORT[self.sort]
        return reason.format(name=name, cell=tidy(cell))


def _borrow_mark(table: Table, field: Field) -> tuple[str, Field] | None:
    """The decimal mark that the other columns agree on, and the first of them that shows it."""
    if table.source.celled:
        return None  # A stored number says nothing of how text was typed.
    rows = table.pattern.rows(sample(table.pattern.grid, table.lines))
    others = [other for other in table.fields if other.sort == "number" and other != field]
    witnesses: dict[str, Field] = {}
    for other in reversed(others[:WITNESSES]):
        numbers = (cells.parse(row[other.at]) for row in rows if other.at < len(row))
        witnesses |= {mark: other for number in numbers if number and (mark := number.proves)}
    return next(iter(witnesses.items())) if len(witnesses) == 1 else None


def _decimal_mark(
    table: Table, field: Field, spellings: list[_Spelling], lines: Rows, chosen: str | None
) -> tuple[str, list[str]]:
    """The mark for the cells that have two readings, and a note if it is a guess worth saying."""
    doubtful = [(rows, number) for rows, _, number in spellings if number.doubtful]
    if not doubtful:
        return ".", []
    proofs = cells.sum_by_key((n.proves, len(rows)) for rows, _, n in spellings if n.proves)
    (rows, number), name = doubtful[0], field.column.name
    own = next(iter(proofs)) if len(proofs) == 1 else None
    # One stray 1.5 should not overrule the user on a column of 158.000.
    if own and (not chosen or proofs[own] >= sum(len(rows) for rows, _ in doubtful)):
        return own, []
    if chosen:
        return chosen, []
    if not proofs and (borrowed := _borrow_mark(table, field)):
        mark, witness = borrowed
        note = words.BORROWED_MARK[mark].format(
            name=name, cell=number.cell, value=number.under(mark), other=witness.column.name
        )
        return mark, [note]
    raise Question(
        words.WHICH_MARK.format(name=field.column.label, cell=number.cell, line=lines[rows[0]]),
        "decimal",
        {mark: words.UNDER_MARK[mark].format(value=number.under(mark)) for mark in ".,"},
    )


def numbers(
    table: Table, field: Field, column: Sequence[str], lines: Rows, decimal: str | None
) -> Values:
    groups = cells.by_spelling(column)
    spellings = [(rows, alike, n) for rows, alike in groups if (n := cells.parse(alike[0]))]
    seen = cells.sum_by_key((number.unit, len(rows)) for rows, _, number in spellings)
    tight = {number.unit for _, _, number in spellings if number.tight}
    large = {*seen} - {n.unit for _, _, n in spellings if abs(n.rough) < 100}
    how = units.resolve(field.column, seen, tight, large)
    spellings = [(rows, alike, n) for rows, alike, n in spellings if n.unit in how.factors]
    mark, notes = _decimal_mark(table, field, spellings, lines, decimal)
    values = np.full(len(column), np.nan)
    for rows, alike, number in spellings:
        with np.errstate(over="ignore"):
            values[rows] = number.values(alike, number.proves or mark) * how.factors[number.unit]
    name = field.column.name
    if how.scales:
        values = np.where(np.abs(values) < 1e15, np.round(np.clip(values, -1e15, 1e15), 6), values)
        meant = (
            words.SCALE.format(letter=letter, size=size) for letter, size in how.scales.items()
        )
        notes.append(words.SCALES.format(name=name, scales=", ".join(meant)))
    if how.flags:
        notes.append(words.FOOTNOTES.format(name=name, letters=", ".join(how.flags)))
    return Values(replace(field.column, unit=tidy(how.unit)), column, values, "number", notes)


def read(
    table: Table, field: Field, column: Sequence[str], lines: Rows, options: Options, *, x: bool
) -> Values:
    name = field.column.name
    dated = x and (field.sort == "date" or dates.DATE_NAME.fullmatch(name))
    if dated and (moments := dates.read(name, column, lines, options.date_order)):
        return Values(field.column, column, moments[0], "date", moments[1])
    if field.sort not in ("", "number") and (times := clocks.read(field.column, column, x=x)):
        return Values(times[0], column, times[1], "time", times[2])
    if field.sort != "date":
        return numbers(table, field, column, lines, options.decimal)
    if not x:
        raise ValueError(words.DATES_AS_Y.format(name=name))
    example = tidy(max(column[:9], key=len))
    raise ValueError(words.UNREADABLE_DATES[options.date_order].format(name=name, cell=example))


def output(
    table: Table, field: Field, column: Sequence[str], lines: Rows, options: Options, x: Values
) -> Values:
    """The column as y, which may be one of two labels."""
    if field.sort or (not field.labels and any(map(cells.parse, set(column)))):
        return read(table, field, column, lines, options, x=False)
    name, rows = field.column.name, np.flatnonzero(~np.isnan(x.numbers))
    missing = [code for code in options.missing if code != NO_CODE]
    classes, values = labels.read(name, column, lines, rows, missing)
    notes = (
        [words.WHICH_IS_ONE.format(name=name, zero=classes[0], one=classes[1])] if classes else []
    )
    return Values(replace(field.column, classes=classes), column, values, "label", notes)


def with_times(days: Sequence[str], times: Sequence[str]) -> list[str] | None:
    """Each date with the time beside it, if dates come again and so cannot be all that x is."""
    first = next(filter(None, map(match_date, days[:50])), None)
    is_day = first and first.groupdict().get("hour", "") is None
    if not is_day or not any(map(match_time, times[:50])) or len(set(days)) == len(days):
        return None
    return [f"{day} {time}".strip() for day, time in zip(days, times, strict=True)]


def in_units(values: Values, rows: Rows) -> tuple[Column, Floats]:
    """The rows that are fitted, with dates as years or days."""
    kept = values.numbers[rows]
    if values.sort != "date":
        return values.column, kept
    line = timeline.of_dates(kept)
    return Column(values.column.name, line.unit), line.values(kept)
