"""A desk as a versioned JSON document: the content of a saved file and of a link.

Every field is always written and always required, so no document leans on today's defaults.
versions.py lists each version's fields, and docs/formats.md describes them.
"""

import json
import re
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from core.validate import Floats, column, finite
from lab.datasets.catalog import builtin
from lab.datasets.dataset import MAX_ROWS, Column, Dataset
from lab.runs.beyond.bench import Bench, Look
from lab.runs.beyond.training import Training
from lab.runs.desk import Choice, Desk, View
from lab.runs.edits import MAX_EDITS
from lab.runs.experiment import Experiment
from lab.runs.race.lineup import Race, Racer, listed
from lab.saving import versions, words
from lab.saving.versions import Json, fields

FORMAT = "descent-lab"
MAX_FILE_BYTES = 20_000_000
#: Three runs' edits, of two lists and three numbers each, and the data, with room to spare.
MAX_LISTS = 7 * MAX_EDITS
MAX_VALUES = 2 * MAX_ROWS + 13 * MAX_EDITS
DATA_FIELDS = ("title", "x", "y", "xs", "ys")
MAX_CHOICES = 100
MAX_CHOICE_TEXT = 100
#: A string, or a character that starts a value. The closing quote is optional to keep scans linear.
JSON_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[{,]', re.DOTALL)


class JsonLimits(NamedTuple):
    """The maximum counts of lists and objects, and of comma-separated values, in a JSON text."""

    container_count: int
    value_count: int


DOCUMENT_LIMITS = JsonLimits(MAX_LISTS, MAX_VALUES)
#: For a course or a class record. A class's 60,000 answers have two lists and five values each.
COLLECTION_LIMITS = JsonLimits(150_000, 400_000)


def _column_to_json(named: Column) -> Json:
    classes = {"classes": named.classes} if named.classes else {}
    return {"name": named.name, "unit": named.unit, **classes}


def data_to_json(data: Dataset) -> Json:
    if data.key:
        return {"builtin": data.key}
    columns = {"x": _column_to_json(data.x), "y": _column_to_json(data.y)}
    return {"title": data.title, **columns, "xs": data.xs.tolist(), "ys": data.ys.tolist()}


def _run_to_json(experiment: Experiment) -> Json:
    return {key: getattr(experiment, key) for key in versions.SCHEMAS[versions.latest()].run}


def _bench_to_json(desk: Desk) -> Json | None:
    """On own data it names no data, and repeats no edits."""
    if not (bench := desk.kept_bench):
        return None
    shared = not bench.run.data.key
    run = {key: getattr(bench.run, key) for key in versions.BEYOND_5.run}
    return {
        "data": bench.run.data.key,
        "run": run | {"edits": ()} if shared else run,
        "view": {key: getattr(bench.look, key) for key in versions.BEYOND_5.view},
    }


def _bench(part: Json | None, beside: Experiment) -> Bench | None:
    if part is None:
        return None
    data = beside.data if part["data"] is None else builtin(part["data"])
    shared = {"edits": beside.edits} if part["data"] is None else {}
    return Bench(Training(data, **part["run"] | shared), Look(**part["view"]))


def work_to_json(desk: Desk) -> Json:
    """The whole document but its data."""
    version = versions.latest()
    view = {key: getattr(desk.view, key) for key in versions.SCHEMAS[version].view}
    view["pinned"] = desk.view.pinned and _run_to_json(desk.view.pinned)
    view["race"] = desk.view.race and asdict(desk.view.race)
    run, choices = _run_to_json(desk.experiment), dict(desk.choices)
    work = {"format": FORMAT, "version": version, "run": run, "view": view, "choices": choices}
    return work | {"beyond": _bench_to_json(desk)}


def to_json(desk: Desk) -> Json:
    return {**work_to_json(desk), "data": data_to_json(desk.experiment.data)}


def _numbers(what: str, value: object) -> Floats:
    if not isinstance(value, list) or not set(map(type, value)) <= {int, float}:
        raise ValueError(words.NOT_NUMBERS.format(what=what))
    return column(what, value)


def data_from_json(value: object) -> Dataset:
    if isinstance(value, dict) and "builtin" in value:
        return builtin(value["builtin"])
    data = fields(words.THE_DATA, value, *DATA_FIELDS)
    x, y = (Column(**fields(words.A_COLUMN, data[axis], "name", "unit")) for axis in "xy")
    # A tab keeps its data apart from its work, and so from any version.
    y = replace(y, classes=data["y"].get("classes", ()))
    return Dataset(data["title"], x, y, _numbers("xs", data["xs"]), _numbers("ys", data["ys"]))


def _race(value: object) -> Race | None:
    if value is None:
        return None
    race = fields(words.THE_RACE, value, *versions.RACE_4)
    racers = [
        fields(words.A_RACER, racer, *versions.RACER_4) for racer in listed(race.pop("racers"))
    ]
    return Race(tuple(Racer(**racer) for racer in racers), **race)


def checked_choices(value: object) -> dict[str, Choice]:
    """Panel settings of a safe size and kind. Each panel decides which values it accepts."""
    if not isinstance(value, dict) or len(value) > MAX_CHOICES:
        raise ValueError(words.TOO_MANY_CHOICES.format(most=MAX_CHOICES))
    for name, choice in value.items():
        if not isinstance(choice, str | bool):
            finite(words.A_CHOICE, choice)
        if len(text := f"{name}{choice}") > MAX_CHOICE_TEXT or not text.isprintable():
            raise ValueError(words.NOT_A_CHOICE)
    return value


def from_json(document: object, known: Dataset | None = None) -> Desk:
    """The desk a document describes, or a ValueError that says what is wrong with it."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(words.NOT_OURS)
    version = versions.known(document.get("version"))
    data = known or data_from_json(document.get("data"))
    choices = checked_choices(document.get("choices"))
    work = versions.upgraded({**document, "choices": choices}, version)
    pinned = work["view"]["pinned"] and Experiment(data, **work["view"]["pinned"])
    view = View(**work["view"] | {"pinned": pinned, "race": _race(work["view"]["race"])})
    run = Experiment(data, **work["run"])
    return Desk(run, view, work["choices"], bench=_bench(work["beyond"], run))


def exceeds_limits(content: bytes, limits: JsonLimits = DOCUMENT_LIMITS) -> bool:
    """Return whether UTF-8 JSON exceeds `limits`, without parsing it.

    Parsing turns three bytes, such as `[],`, into 64. Characters inside a string do not count.
    """
    if (
        content.count(b"[") + content.count(b"{") <= limits.container_count
        and content.count(b",") <= limits.value_count
    ):
        return False
    # Valid JSON has at most two strings, a key and a value, for each other token.
    max_string_count = 2 * sum(limits) + 1
    container_count = value_count = string_count = 0
    for token in JSON_TOKEN.finditer(content):
        first_byte = content[token.start()]
        container_count += first_byte in b"[{"
        value_count += first_byte in b","
        string_count += first_byte in b'"'
        if (
            container_count > limits.container_count
            or value_count > limits.value_count
            or string_count > max_string_count
        ):
            return True
    return False


def parse(content: bytes, limits: JsonLimits = DOCUMENT_LIMITS) -> Any:
    if exceeds_limits(content, limits):
        raise ValueError(words.TOO_MANY_VALUES.format(rows=MAX_ROWS, edits=MAX_EDITS))
    try:
        # Given bytes, `json.loads` would also accept UTF-16, which `exceeds_limits` cannot scan.
        return json.loads(content.decode("utf-8-sig", "surrogatepass"))
    except ValueError, RecursionError:
        raise ValueError(words.NOT_JSON) from None


def save(desk: Desk) -> bytes:
    """The content of an experiment file."""
    return json.dumps(to_json(desk), ensure_ascii=False).encode()


def resembles(content: bytes) -> bool:
    """Whether a file is meant as an experiment, not as a table."""
    opening = re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', content)
    return bool(opening and re.search(rb'"format"\s*:\s*"descent-lab"', content))


def load(content: bytes) -> Desk:
    """Open an experiment file."""
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(words.TOO_LARGE.format(megabytes=MAX_FILE_BYTES // 1_000_000))
    return from_json(parse(content))
