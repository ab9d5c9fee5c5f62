"""Two of a table's columns as a data set, with every line that was left out, and why."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.bowl import closed_form
from core.validate import Floats
from lab.datasets.dataset import LARGEST_VALUE, Dataset
from lab.numbers.formatting import quantity
from lab.numbers.plural import Plural
from lab.tables import codes, columns, limits, totals, words
from lab.tables.cells import Rows, sum_by_key, tidy
from lab.tables.columns import Values
from lab.tables.grid import REMARK, spread
from lab.tables.options import NO_CODE, Options, Progress, Question, unwatched
from lab.tables.pattern import sample
from lab.tables.table import Field, Table

#: A total's label is in one of the first few columns, and its sum may be in a few more.
LABEL_COLUMNS, OTHER_COLUMNS = 4, 6
#: A missing-value code is declared within this many lines above the table or below it.
REMARKS = 500


class Skipped(NamedTuple):
    line: int
    reason: str


class Reading(NamedTuple):
    data: Dataset
    #: Every line from the table's first row to the file's end that holds anything, and is not used.
    skipped: list[Skipped]
    #: The guesses that are worth a look.
    notes: list[str]


class CodeQuestion(Question):
    """Whether some values are real, or stand for no reading."""

    #: The data under each answer.
    fits: dict[object, Dataset]
    #: What each answer is called, in a word or two.
    names: dict[object, str]
    #: The lines that have such a value.
    lines: Rows


def _label_columns(table: Table, x: Field, y: Field) -> list[int]:
    rows = table.pattern.rows(spread(table.lines, 9))
    prose = {
        at for row in rows for at, cell in enumerate(row) if len(cell) > 2 * totals.LONGEST_LABEL
    }
    worded = [
        f.at for f in table.fields[:LABEL_COLUMNS] if not f.sort and (f.at not in prose or not f.at)
    ]
    first, worded = table.fields[0], [at for at in worded if not (y.labels and at == y.at)]
    return worded if first in (x, y) or not first.sort else [first.at, *worded]


def _clock_column(table: Table, x: Field, y: Field) -> Field | None:
    """A logger writes the time of day in the column after the date."""
    beside = (
        f for f in table.fields if f.at == x.at + 1 and f != y and f.sort not in ("", "number")
    )
    return next(beside, None) if x.sort == "date" else None


def _coded(both: Sequence[Values], named: Iterable[float]) -> list[totals.Flags]:
    """The cells of x and of y that hold a code. One that x needs does not empty a class of y."""
    (x, y), named = both, list(named)
    spared = {value for value in codes.classes(y.numbers) if value in x.numbers} if named else ()
    return [
        np.isin(values.numbers, own) & (values.sort == "number")
        for values, own in ((x, named), (y, [code for code in named if code not in spared]))
    ]


def _dataset(title: str, both: Sequence[Values], rows: Rows) -> Dataset:
    (x, xs), (y, ys) = (columns.in_units(values, rows) for values in both)
    return Dataset(tidy(title), x, y, xs, ys)


def _suspects(table: Table, both: Sequence[Values], rows: Rows, chosen: set[int]) -> list[float]:
    grid, first, last = table.pattern.grid, table.lines[0], table.lines[-1]
    around = [
        *grid.filled(0, first)[-REMARKS:],
        *grid.find(first, last + 1, REMARK)[:REMARKS],
        *[at for at in table.lines[-10:] if not table.pattern.admits(at)],
        *grid.filled(last + 1, len(grid.lines))[:REMARKS],
    ]
    sampled = table.pattern.rows(sample(grid, table.lines))
    elsewhere = Counter(
        cell
        for row in sampled
        for at, cell in enumerate(row)
        if cell[:2] in ("-9", "99") or (cell[:1] == "-" and len(cell) < 8)
        if at not in chosen
    )
    given = ((code, n) for cell, n in elsewhere.most_common(10) for code in codes.given([cell]))
    seen = sum_by_key((code, count) for code, count in given if abs(code) >= 99)
    measured = [values.numbers[rows] for values in both if values.sort == "number"]
    return codes.suspects(measured, seen, (grid.lines[at] for at in around))


def _describe(answer: Plural, data: Dataset) -> str:
    slope = quantity(closed_form(data.xs, data.ys).w, data.slope_unit)
    return answer.format(data.xs.size, slope=slope)


def _ask_about(
    suspects: list[float],
    title: str,
    both: Sequence[Values],
    lines: Rows,
    rows: Rows,
    options: Options,
) -> CodeQuestion:
    coded = [flags[rows] for flags in _coded(both, suspects)]
    real = rows[~(coded[0] | coded[1])]
    spelt = [codes.spelt(code) for code in suspects]
    leave_out, keep = (*options.missing, *spelt), (*options.missing, NO_CODE)
    fits: dict[object, Dataset] = {
        way: _dataset(title, both, kept)
        for way, kept in ((leave_out, real), (keep, rows))
        if kept.size
    }
    answers: dict[object, str] = {
        leave_out: _describe(words.LEAVE_OUT, fits[leave_out])
        if real.size
        else words.LEAVE_OUT_ALL,
        keep: _describe(words.KEEP, fits[keep]),
    }
    affected = (values.column for values, c in zip(both, coded, strict=True) if c.any())
    names = words.AND.join(words.QUOTED.format(name=column.name) for column in affected)
    listed = words.OR.join(code.replace("-", "−") for code in spelt)
    text = words.MAY_BE_A_CODE.format(rows.size - real.size, codes=listed, names=names)
    question = CodeQuestion(text, "missing", answers)
    question.names = {leave_out: words.LEAVE_OUT_NAME, keep: words.KEEP_NAME}
    question.fits, question.lines = fits, lines[rows[coded[0] | coded[1]]]
    return question


def _read_other_columns(table: Table, chosen: set[int], decimal: str) -> Iterator[Floats]:
    """Yield a few numeric columns besides those at the indices `chosen`."""
    fields = [f for f in table.fields if f.sort == "number" and f.at not in chosen][:OTHER_COLUMNS]
    found = table.read_columns([*chosen, *(field.at for field in fields)])
    for field in fields:
        yield columns.numbers(table, field, found.columns[field.at], found.lines, decimal).numbers


def read(
    table: Table, x: Field, y: Field, title: str, options: Options, progress: Progress = unwatched
) -> Reading:
    if x == y:
        raise ValueError(words.SAME_COLUMN.format(name=x.column.label))
    chosen, labels = {x.at, y.at}, _label_columns(table, x, y)
    clock, notes = _clock_column(table, x, y), [*table.notes, *filter(None, [table.source.note])]
    found = table.read_columns(sorted({*chosen, *labels, (clock or x).at}), progress)
    if clock and (joined := columns.with_times(found.columns[x.at], found.columns[clock.at])):
        found.columns[x.at] = joined
        notes.append(words.TIMES_BESIDE.format(name=x.column.name, other=clock.column.name))
    lines, reasons = found.lines, dict(found.left_out)
    inputs = columns.read(table, x, found.columns[x.at], lines, options, x=True)
    hidden = np.isin(lines - 1, list(table.source.hidden_rows))
    reasons |= dict.fromkeys(lines[hidden].tolist(), words.HIDDEN_ROW)
    # Masking x excludes a hidden row from the labels of y too.
    all_xs = inputs.numbers.copy()
    inputs.numbers[hidden] = np.nan
    both = [inputs, columns.output(table, y, found.columns[y.at], lines, options, inputs)]
    for values, coded in zip(both, _coded(both, codes.given(options.missing)), strict=True):
        for row in np.flatnonzero(coded | np.isnan(values.numbers)).tolist():
            if (line := int(lines[row])) not in reasons:
                code = words.CODED_CELL.format(
                    name=values.column.name, cell=tidy(values.cells[row])
                )
                reasons[line] = code if coded[row] else values.why_not(row)
        values.numbers[coded] = np.nan
    points = np.column_stack([values.numbers for values in both])
    rows = np.flatnonzero(~np.isnan(points).any(axis=1))
    if not rows.size:
        line, why = min(reasons.items())
        refusal = words.NO_POINTS.format(x=x.column.label, y=y.column.label, line=line, reason=why)
        raise ValueError(f"{refusal} {table.source.note or words.CHOOSE_OTHERS}")
    for row, axis in np.argwhere(np.abs(points[rows]) > LARGEST_VALUE)[:1].tolist():
        name, line = (x, y)[axis].column.label, lines[rows[row]]
        raise ValueError(words.VALUE_TOO_LARGE.format(name=name, largest=LARGEST_VALUE, line=line))
    label_cells = [found.columns[at] for at in labels]
    summaries, doubted = totals.find(
        points, label_cells, _read_other_columns(table, chosen, options.decimal or ".")
    )
    if hidden.any():
        # SUBTOTAL omits hidden rows, but SUM and AVERAGE include them.
        points[hidden, 0] = all_xs[hidden]
        summaries |= totals.find(points, label_cells, ())[0]
        notes.append(words.HIDDEN_ROWS.format(int(hidden.sum()), row=lines[hidden][0]))
    reasons |= {int(lines[row]): words.TOTAL for row in summaries}
    rows = rows[~np.isin(rows, list(summaries))]
    limits.POINTS.check(rows.size)
    if NO_CODE not in options.missing and (suspects := _suspects(table, both, rows, chosen)):
        raise _ask_about(suspects, title, both, lines, rows, options)
    notes += inputs.notes + both[1].notes
    notes += [words.FITTED_TOTAL.format(line=lines[row]) for row in sorted(doubted - summaries)[:1]]
    grid = table.pattern.grid
    below = grid.filled(table.lines[-1] + 1, len(grid.lines))
    reasons |= {line + 1: words.BELOW_TABLE for line in below}
    return Reading(
        _dataset(title, both, rows), list(map(Skipped._make, sorted(reasons.items()))), notes
    )
