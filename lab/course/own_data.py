"""A course's own data: a table beside its file, or the numbers themselves."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from lab.course import words
from lab.course.questions import Table, table, text
from lab.datasets.dataset import Dataset
from lab.numbers.checked import count, one_of
from lab.runs.sample import Sample
from lab.saving import document
from lab.tables import codes, finding, reading
from lab.tables.options import Options, Question

#: The content of a file beside the course's, by its name; or a ValueError.
Beside = Callable[[str], bytes]

#: It is sent to every phone in a room, and kept in the teacher's browser.
MOST_ROWS = 10_000
FILE_FIELDS = ("file", "x", "y", *Options._fields)
COLUMN_FIELDS = {"x": ("name", "unit"), "y": ("name", "unit", "classes")}
LINES = ("header_line", "last_line")
LISTED = {"decimal": (",", "."), "date_order": ("dmy", "mdy", "ymd")}
#: A name with no folder in it, on any system.
BARE_NAME = re.compile(r"(?!\.+$)[^/\\:\x00-\x1f]{1,200}")


def checked(data: Dataset) -> Dataset:
    if not 0 < data.xs.size <= MOST_ROWS:
        raise ValueError(words.ROW_COUNT.format(rows=data.xs.size, most=MOST_ROWS))
    return data


def _option(given: Table, name: str) -> object:
    if name in LINES:
        return count(f"'{name}'", given[name], 0, document.MAX_VALUES)
    value = given[name]
    if name in LISTED:
        return one_of(f"'{name}'", value, LISTED[name])
    if name == "missing":
        return codes.listed(" ".join(map(str, value if isinstance(value, list) else [value])))
    return str(value) if type(value) is int else text(given, name)


def _settled_by(question: Question) -> str:
    written = partial(json.dumps, ensure_ascii=False)
    ways = (f"{question.option} = {written(a)} [{means}]" for a, means in question.answers.items())
    return words.SAY_WHICH.format(question=question, answers=words.OR.join(ways))


def _from_file(given: Table, beside: Beside) -> Dataset:
    name = text(given, "file")
    if not BARE_NAME.fullmatch(name):
        raise ValueError(words.NOT_BESIDE)
    chosen: Table = {key: _option(given, key) for key in given.keys() - {"file"}}
    wanted = chosen.pop("x", None), chosen.pop("y", None)
    content, options = beside(name), Options(**chosen)
    try:
        found = finding.from_file(content, options, [*filter(None, wanted)])
        x, y = (None if column is None else found.find(column) for column in wanted)
        x, y = found.pair(x, y)
        return reading.read(found, x, y, PurePath(name).stem, options).data
    except ValueError as problem:
        said = _settled_by(problem) if isinstance(problem, Question) else problem
        raise ValueError(words.UNREADABLE.format(file=name, problem=said)) from None


def read(given: object, beside: Beside) -> Dataset:
    if isinstance(given, str):
        given = {"file": given}
    if isinstance(given, dict) and given.keys() & {"xs", "ys"}:
        table("'data'", given, document.DATA_FIELDS)
        for axis, allowed in COLUMN_FIELDS.items():
            table(f"'data.{axis}'", given.get(axis, {}), allowed)
        return checked(document.data_from_json(given))
    if not isinstance(given, dict) or "file" not in given:
        raise ValueError(words.NOT_DATA)
    return checked(_from_file(table("'data'", given, FILE_FIELDS), beside))


def of(sample: Sample) -> Dataset:
    """As edited, so that a removed row does not travel; and as a saved course will give it back."""
    edited = replace(sample.data, key=None, xs=sample.points.xs, ys=sample.points.ys)
    return checked(document.data_from_json(document.data_to_json(edited)))
