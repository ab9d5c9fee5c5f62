"""Turn what is on a desk into a scene of a course."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import zip_longest
from typing import Any

from lab.course import drafts, own_data, parts, words
from lab.course.choices import AMOUNTS, ON_REVEAL, allowed
from lab.course.course import Course
from lab.course.questions import OWN, Table
from lab.datasets.dataset import Dataset
from lab.runs.beyond.bench import LOOK_OPTIONS
from lab.runs.beyond.changes import is_usual
from lab.runs.beyond.training import SETTINGS as CURVE_SETTINGS
from lab.runs.beyond.training import Training
from lab.runs.desk import SETTINGS, VIEW_OPTIONS, Desk, View
from lab.runs.edits import MAX_EDITS, Edit, Point
from lab.runs.experiment import Experiment
from lab.runs.sample import Sample

IN_MENUS = ("data", "tools", "scaling", "history", "image", "log")


def _written(value: Any) -> Any:
    """TOML has no null and no tuples."""
    if isinstance(value, Mapping):
        return {key: _written(item) for key, item in value.items() if item is not None}
    return [_written(item) for item in value] if isinstance(value, list | tuple) else value


def _unusual(record: object, usual: object, names: Sequence[str]) -> Table:
    values = {name: getattr(record, name) for name in names}
    return {name: value for name, value in values.items() if value != getattr(usual, name)}


def _edits_onto(data: Dataset, sample: Sample) -> tuple[Edit, ...]:
    """What turns the course's rows into these points, if they are mostly the same."""
    if sample.data == data:
        return sample.edits
    if (sample.data.x, sample.data.y) != (data.x, data.y):
        raise ValueError(words.OTHER_OWN_DATA.format(title=data.title))
    wanted: Counter[Point] = Counter(zip(*(a.tolist() for a in sample.points[1:]), strict=True))
    gone = []
    for row, point in enumerate(zip(data.xs.tolist(), data.ys.tolist(), strict=True)):
        if wanted[point]:
            wanted[point] -= 1
        else:
            gone.append(row)
    new = list(wanted.elements())
    if len(gone) == data.xs.size or max(len(gone), len(new)) > MAX_EDITS:
        raise ValueError(words.OTHER_OWN_DATA.format(title=data.title))
    rows = [*gone, *range(data.xs.size, data.xs.size + len(new) - len(gone))]
    return tuple(zip_longest(rows, new))


def _settings(desk: Desk, *, beyond: bool) -> Table:
    if beyond:
        run, look = desk.bench.run, desk.bench.look
        settings = {name: getattr(run, name) for name in CURVE_SETTINGS}
        # A run on many rows would otherwise be given batches.
        settings["batch"] = run.batch or run.size
        return {"beyond": settings | _unusual(look, View(), LOOK_OPTIONS)}
    view = desk.view
    setup = _unusual(desk.experiment, Experiment, SETTINGS) | _unusual(view, View(), VIEW_OPTIONS)
    if view.pinned and view.pinned.edits == desk.experiment.edits:
        setup["pinned"] = {name: getattr(view.pinned, name) for name in SETTINGS}
        setup["pinned"]["batch"] = view.pinned.batch or view.pinned.size
    return setup | {"race": view.race and asdict(view.race)}


def _choices(desk: Desk) -> Table:
    known = allowed(desk)
    return {
        name: choice
        for name, choice in desk.choices.items()
        if name in AMOUNTS or (choice in known.get(name, ()) and type(choice) is not float)
        if not (desk.view.revealed and name in ON_REVEAL)
    }


def _parts(desk: Desk, shown: Sequence[str], *, beyond: bool) -> list[str]:
    """From a whole page, what is in sight: a scene has no room for its menus."""
    names = list(shown)
    if "tools" in shown:
        look, run = (desk.bench.look, desk.bench.run) if beyond else (desk.view, desk.experiment)
        usual = is_usual(run) if isinstance(run, Training) else run.is_taught_case
        folded = {"method"} if usual and not look.method else set()
        names = [name for name in shown if name not in {*IN_MENUS, *folded}]
        names += ["sliders", "miss"] if desk.view.hand and not beyond else []
    return [name for name in names if name in parts.showable(beyond=beyond)]


def with_view(
    course: Course, desk: Desk, shown: Sequence[str], entry: Table, *, beyond: bool
) -> Course:
    """The course, with a last scene that has this entry's words and shows what the desk does."""
    sample = desk.bench.run if beyond else desk.experiment
    if not sample.size:
        raise ValueError(words.NO_POINTS)
    edits = sample.edits
    if not sample.data.key:
        in_use = any(e.setup["data"] == OWN for each in course.entries.values() for e in each)
        data = course.data if course.data and in_use else own_data.of(sample)
        course, edits = replace(course, data=data), _edits_onto(data, sample)
    setup = {"data": sample.data.key or OWN, **_settings(desk, beyond=beyond)}
    setup["edits"] = [[row, *(point or ())] for row, point in edits] or None
    setup["choices"] = _choices(desk) or None
    before = _parts(desk, shown, beyond=beyond)
    return drafts.with_scene(course, entry | _written({"setup": setup, "before": before}))
