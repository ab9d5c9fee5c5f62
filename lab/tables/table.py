"""A file's table: named columns over lines, not yet read as numbers."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from lab.datasets.dataset import Column
from lab.datasets.timeline import HOURS, UNITS
from lab.tables import body, cells, clocks, labels, pattern, words
from lab.tables.cells import tidy
from lab.tables.header import YEARS, Header
from lab.tables.limits import MAX_COLUMNS
from lab.tables.options import Progress, unwatched
from lab.tables.pattern import LABEL, Pattern
from lab.tables.source import Source
from lab.tables.units import PREFIX_MARKER

LISTED_NAMES = 12
#: So many columns are read in full, in search of one with two values.
MOST_TWO_VALUED = 20
WITH_UNIT = re.compile(rf"(.+?) ?[(\[]({UNITS.pattern}|[^()\[\]]{{1,20}})[)\]]")
#: An identifier's values can be any distinct integers, so only its name can mark it.
IDENTIFIER_NAME = re.compile(r"|#|id|unnamed: ?\d+|row ?(names?|id)|\.\.\.1|level_0", re.IGNORECASE)
#: After rows are sampled or filtered, a counter's values have no pattern left to recognise.
SAMPLED_COUNTER_NAME = re.compile(r"(?i)(?-i:index)|idx|obs|(s|.*\b)n[or°º]\.?")
#: Consecutive integers that start in this range are usually measurements, such as ages.
MEASUREMENT_STARTS = range(3, 100)
#: Spreadsheet date serials from 1954 to 2064. Prices overlap them, so the name must agree.
DATE_SERIAL = re.compile(r"[2-5][0-9]{4}([.,][0-9]+)?")
#: Under such a name, 1, 2, 3 measures time instead of counting rows.
TIME_NAME = re.compile(
    r"(?i)date(?![a-z])|datum|fecha|stamp|^(when|(hour|day|week|month|year|time)s?)$"
)
#: A prefix of another length, as in "S1042", usually starts a code.
CURRENCY_PREFIX = re.compile(rf"[-(]?[^.]{{2,3}}\.?{PREFIX_MARKER}")


class Field(NamedTuple):
    """One of a table's columns."""

    at: int
    column: Column
    #: "number", "date", "time", "duration", or empty for a column of words.
    sort: str
    #: Not a default: an identifier, a hidden or repeated column, or a few stray cells.
    aside: bool
    constant: bool
    #: Whether its words are a few that come again, such as yes and no.
    labels: bool
    #: Whether it may have just two labels or numbers. A sample cannot tell a rare one from none.
    two: bool
    #: Whether it holds a row counter or date serials: a default only if too few columns remain.
    is_index: bool


class Table(NamedTuple):
    source: Source
    pattern: Pattern
    header: Header | None
    fields: list[Field]
    #: Its lines that hold anything, from below the header to its end.
    lines: list[int]
    notes: list[str]

    def _named(self, wanted: str) -> list[Field]:
        for spell in (str, _folded):
            spellings = ({spell(f.column.label), spell(f.column.name)} for f in self.fields)
            named = [f for f, s in zip(self.fields, spellings, strict=True) if spell(wanted) in s]
            if len(named) == 1:
                break
        return named

    def has(self, wanted: Sequence[str]) -> bool:
        return all(self._named(name) for name in wanted if not re.fullmatch("[0-9]{1,3}", name))

    def find(self, wanted: str) -> Field:
        """A column by its name, in any letter case, or by its position from 1."""
        if len(named := self._named(wanted)) == 1:
            return named[0]
        if named:
            places = words.OR.join(str(self.fields.index(field) + 1) for field in named)
            raise ValueError(words.SHARED_NAME.format(name=wanted, positions=places))
        if re.fullmatch("[0-9]{1,4}", wanted) and 1 <= int(wanted) <= len(self.fields):
            return self.fields[int(wanted) - 1]
        listed = ", ".join(
            f"{n} {f.column.label}" for n, f in enumerate(self.fields[:LISTED_NAMES], 1)
        )
        garbled = self.source.encoding == "cp1252" and not wanted.isascii()
        refusal = words.NO_SUCH_COLUMN.format(name=wanted, columns=listed)
        raise ValueError(f"{refusal} {words.GIVE_ENCODING}" if garbled else refusal)

    def read_columns(self, indices: list[int], progress: Progress = unwatched) -> body.Body:
        return body.of(self.pattern, self.header, self.lines, indices, progress)

    def _two_valued(self, fields: list[Field]) -> Field | None:
        """The last of these columns with two labels or two numbers, judged on every row."""
        likely = [f for f in fields if f.two][-MOST_TWO_VALUED:]
        whole = self.read_columns([f.at for f in likely]).columns if likely else {}
        for field in reversed(likely):
            column = whole[field.at]
            if labels.are_two(column) if field.labels else len(_numbers(column)) == 2:
                return field
        return None

    def pair(
        self, x: Field | None = None, y: Field | None = None, two_valued: bool = False
    ) -> tuple[Field, Field]:
        """Where none is chosen: the first and the last column of numbers that vary.

        With only one such column, x is the first column of dates or times. With none of those
        either, y is a column of labels. `two_valued` prefers any y with just two values.
        """
        if x and x.labels:
            raise ValueError(words.LABELS_AS_X.format(name=x.column.name))
        offered = [f for f in self.fields if not f.aside and f not in (x, y)]
        if two_valued and not y:
            y = self._two_valued(offered)
        free = [f for f in offered if f.sort and f != y]
        varying = [f for f in free if not f.constant]
        measured = [f for f in varying if not f.is_index]
        if not y and measured != varying and len(inputs := [x, *measured] if x else measured) == 1:
            y = self._two_valued([f for f in offered if f.labels and f.at > inputs[0].at])
        # If two columns look like counters, the real one is the last column, or else the earlier.
        counter = next((f for f in varying[-1:] + varying if f.is_index), None)
        for usable in (measured, [f for f in varying if f != counter], varying, free):
            sorts = ("number", "duration") if len(usable) < 3 else ("number",)
            numbers = [f for f in usable if f.sort in sorts]
            dated = sorted((f for f in usable if f.sort not in sorts), key=lambda f: f.sort)
            output = y or (numbers.pop() if numbers else None)
            if x and not output:
                output = next((f for f in dated if f.sort != "date"), None)
            if output and (input_ := x or next(iter(numbers + dated), None)):
                return input_, output
        worded = [f for f in offered if f.labels and f != y]
        if not y and (x or free) and worded:
            return self.pair(x, (worded[1:] and self._two_valued(worded)) or worded[-1])
        if aside := [f.column.label for f in self.fields if f.sort and f.aside][:3]:
            names = words.AND.join(words.QUOTED.format(name=name) for name in aside)
            raise ValueError(words.ONLY_COLUMNS_ASIDE.format(names=names))
        if y and worded:
            raise ValueError(words.LABELS_AS_X.format(name=worded[0].column.name))
        raise ValueError(words.NOTHING_FOR_Y)


def _numbers(column: Sequence[str]) -> set[float]:
    """Return the distinct numbers among the first 20 distinct numeric cells of `column`."""
    return {n.rough for n in islice(filter(None, map(cells.parse, dict.fromkeys(column))), 20)}


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split()).translate(
        str.maketrans("[]", "()")
    )


def _column(name: str, unit: str) -> Column:
    # A leading apostrophe is how a CSV, ours included, stops a name being run as a formula.
    name = re.sub(r"^'(?=[-=+@])", "", tidy(name))
    if both := WITH_UNIT.fullmatch(name):
        return Column(both[1], both[2])
    return Column(name, "" if cells.is_missing(unit) else tidy(unit).strip("()[]"))


def _is_row_counter(texts: Sequence[str], is_first_column: bool) -> bool:
    """Return whether `texts`, the first values of a column, number the rows.

    Any column may count from 0 or 1. The first may also be reordered, start later or have gaps.
    """
    values = [int(m[1]) for text in texts if (m := re.fullmatch(r"(\d+)([.,]0?0?)?", text))]
    ordered = sorted(values)
    if len(values) < max(3, len(texts)) or ordered[0] in MEASUREMENT_STARTS or ordered[0] in YEARS:
        return False
    steps = [after - before for before, after in pairwise(ordered)]
    if is_first_column and values in (ordered, ordered[::-1]):
        return 0 not in steps and steps.count(1) >= min(len(steps), max(3, len(steps) / 2))
    return set(steps) == {1} and (is_first_column or (values == ordered and values[0] < 2))


def _is_index(column: Column, texts: Sequence[str], is_first_column: bool) -> bool:
    """Return whether `texts` are a row counter, date serials or codes such as S1042."""
    if PREFIX_MARKER in texts[0]:
        is_code = len({*map(len, texts)}) == 1 and re.fullmatch(r"([A-Z]{2}|\w{3})\s\d+", texts[0])
        return bool(is_code) or is_first_column or not CURRENCY_PREFIX.match(texts[0])
    if TIME_NAME.search(column.name):
        return all(map(DATE_SERIAL.fullmatch, texts))
    if is_first_column and SAMPLED_COUNTER_NAME.fullmatch(column.name):
        return all(map(str.isdecimal, texts))
    return not column.unit and _is_row_counter(texts, is_first_column)


def fields_of(found: Pattern, head: Header | None, lines: list[int], origin: Source) -> list[Field]:
    visible = [line for line in lines if line not in origin.hidden_rows]
    rows = found.rows(pattern.sample(found.grid, visible or lines))
    top = found.rows(lines[: len(pattern.sample(found.grid, lines))])
    heading = (head.names, head.units) if head else ((), ())
    columns = islice(zip_longest(*heading, *rows, *top, fillvalue=""), MAX_COLUMNS)
    fields: list[Field] = []
    earlier: dict[str, list[str]] = {}
    for at, (name, unit, *texts) in enumerate(columns):
        filled = list(filter(None, texts[: len(rows)]))
        if not filled and not name:
            continue
        unnamed = words.UNNAMED_COLUMN.format(position=len(fields) + 1)
        column = _column(name if head else unnamed, unit)
        sort = found.values[at][0].sort if at in found.values else ""
        worded = sort == LABEL.sort or (not sort and labels.are_labels(filled))
        sort = "" if worded else sort
        if sort == "time" and not (times := clocks.read(column, filled, x=True)):
            sort = "number"  # 74 pm is a length.
        elif sort == "time" and times and (times[0].unit != HOURS or not any(times[1] >= 1)):
            sort = "duration"
        first = found.select_values(texts[len(rows) :], at) if sort == "number" else []
        is_index = bool(first) and _is_index(column, first, at == min(found.values))
        is_named_id = IDENTIFIER_NAME.fullmatch(column.name) and (column.name or not fields)
        is_id = is_named_id and 0 < len(first) == len(set(filter(str.isdecimal, first)))
        jotting = not name and 2 * len(filled) < len(rows)  # Such as a sum at the side.
        constant = len(set(found.select_values(filled, at))) < min(2, len(rows))
        previous = earlier.setdefault(column.name, filled)
        copy = column.name and previous is not filled and previous == filled
        aside = bool(is_id or jotting or copy or at in origin.hidden_columns)
        if worded:
            two = len(labels.count(filled)) == 1 or labels.are_two(filled)
        else:
            two = sort == "number" and len(_numbers(filled)) < 3
        column = column if column.name else Column(unnamed)
        fields.append(Field(at, column, sort, aside, constant, worded, two, is_index))
    return fields
