"""A course as one TOML file, which nobody has vouched for. docs/courses.md has the format."""

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import tomli_w

from lab.challenges.syllabus import Counted, syllabus
from lab.course import files, own_data, words
from lab.course.course import BUILT_IN, Course
from lab.course.files import Kind
from lab.course.questions import Question, Table, derive_id, parse_id, table, text
from lab.numbers.checked import flag
from lab.saving import document
from lab.tables.limits import MAX_BYTES as MAX_TABLE_BYTES

#: Names the host's course, in the environment.
SETTING = "DESCENT_LAB_COURSE"
FIELDS = ("title", "id", "data", "settings", *files.FILES)
#: Packed, even a file that does not compress then fits in a browser's store.
MAX_BYTES = 700_000
MOST: dict[Kind, int] = {"scene": 150, "question": 50, "exercise": 12}
MOST_OPTIONS, MOST_PARTS = 8, 60
#: Characters, by field.
LONGEST = {"id": 60, "title": 120, "lesson": 120, "question": 500}
LONGEST |= dict.fromkeys(("text", "answer", "why"), 2_000)
#: Of processor time, to set up every run. The built-in lessons take a tenth of one.
MOST_SECONDS = 10
#: What TOML's double quotes make of \frac, \beta, \times, \right and \nabla.
EATEN = re.compile(r"[\b\f]|\t(imes|heta|ext|anh|o\b)|\r(ight|ho)|\nabla")

_reading = threading.Lock()


def check_size(entry: object) -> None:
    """Before anything is worked out from it."""
    if not isinstance(entry, dict):
        return
    for name, value in entry.items():
        if isinstance(value, str) and len(value) > LONGEST.get(name, MAX_BYTES):
            raise ValueError(words.TOO_LONG.format(name=name, most=LONGEST.get(name, MAX_BYTES)))
        if isinstance(value, str) and EATEN.search(value):
            raise ValueError(words.BACKSLASH.format(name=name))
        most = MOST_OPTIONS if name == "options" else MOST_PARTS
        if isinstance(value, list) and len(value) > most:
            raise ValueError(words.TOO_MANY_ITEMS.format(name=name, most=most))
    options = entry.get("options")
    for option in options if isinstance(options, list) else ():
        check_size(option)


def _counted(chosen: object) -> Counted:
    if chosen is None:
        return None
    every = syllabus().every
    places: dict[object, int] = {n: at for at, c in enumerate(every) for n in c.functions}
    places |= {at + 1: at for at in range(len(every))}
    if not (isinstance(chosen, list) and chosen):
        raise ValueError(words.NO_CHALLENGES)
    for name in chosen:
        if type(name) not in (str, int) or name not in places:
            known = ", ".join(challenge.functions[0] for challenge in every)
            raise ValueError(words.NO_CHALLENGE.format(name=name, known=known, last=len(every)))
    return tuple(sorted({places[name] for name in chosen}))


def _head(content: Table, name: str, beside: own_data.Beside) -> Course:
    table(words.THE_FILE, content, FIELDS)
    check_size({key: content.get(key) for key in ("id", "title")})
    settings = table("'settings'", content.get("settings", {}), ("challenges", "solutions"))
    for kind, most in MOST.items():
        if len(files.tables(content, kind)) > most:
            raise ValueError(words.TOO_MANY_ENTRIES.format(kind=kind, most=most))
    if not content:
        raise ValueError(words.EMPTY)
    title = text(content, "title") if "title" in content else Path(name).stem[: LONGEST["title"]]
    return Course(
        title,
        own_data.read(content["data"], beside) if "data" in content else None,
        counted=_counted(settings.get("challenges")),
        solutions=flag("'solutions'", settings.get("solutions", True)),
        id=parse_id(content) if "id" in content else derive_id(title),
    )


def _in_time(made: Iterator[Question], name: str, deadline: float) -> Iterator[Question]:
    for entry in made:
        if time.thread_time() > deadline:
            raise ValueError(words.TOO_SLOW.format(file=name, seconds=MOST_SECONDS, name=entry.id))
        yield entry


@contextmanager
def _in(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as problem:
        raise ValueError(words.IN_FILE.format(file=name, problem=files.brief(problem))) from None


def from_table(content: Table, name: str, beside: own_data.Beside) -> Course:
    """Or a ValueError that names the entry and the cause. `beside` reads a file by its name."""
    deadline = time.thread_time() + MOST_SECONDS
    with _in(name):
        head = _head(content, name, beside)
    entries: dict[Kind, tuple[Question, ...]] = {}

    def quiz() -> list[Question]:
        return [*files.built_in("question"), *entries["question"]]

    for kind in reversed(files.FILES):  # A scene may be one of the questions.
        listed = files.tables(content, kind)
        for position, entry in enumerate(listed, start=1):
            try:
                check_size(entry)
            except ValueError as problem:
                raise ValueError(files.place(name, kind, position, entry, problem)) from None
        made = files.each(name, kind, listed, quiz, head.data)
        entries[kind] = tuple(_in_time(made, name, deadline))
    course = replace(head, entries=entries)
    with _in(name):
        check_saved_size(course)
    return course


def read(content: bytes, name: str, beside: own_data.Beside) -> Course:
    try:
        if len(content) > MAX_BYTES:
            raise ValueError(words.TOO_LARGE.format(kilobytes=MAX_BYTES // 1000))
        parsed = files.parsed(content)
    except ValueError as problem:
        raise ValueError(words.UNREADABLE.format(file=name, problem=files.brief(problem))) from None
    return from_table(parsed, name, beside)


def to_table(course: Course) -> Table:
    """With its data inside, and every scene written out."""
    settings: Table = {"solutions": course.solutions}
    settings["challenges"] = [c.functions[0] for c in syllabus(course.counted).challenges]
    content: Table = {"id": course.id, "title": course.title, "settings": settings}
    if course.id == derive_id(course.title):  # A file at `MAX_BYTES` must not grow when saved.
        del content["id"]
    for kind in files.FILES:
        lesson = ""
        for made in course.entries.get(kind, ()):
            begins = {files.LESSON: made.lesson} if made.lesson != lesson else {}
            content.setdefault(kind, []).append(begins | made.entry)
            lesson = made.lesson
    return content | ({"data": document.data_to_json(course.data)} if course.data else {})


def save(course: Course) -> bytes:
    return tomli_w.dumps(to_table(course), indent=2).encode()


def check_saved_size(course: Course) -> None:
    """What is accepted must open again once it is saved."""
    if len(save(course)) > MAX_BYTES:
        raise ValueError(words.TOO_LARGE_SAVED.format(kilobytes=MAX_BYTES // 1000))


def _bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise ValueError(words.NOT_OPENED.format(file=path.name, reason=error.strerror)) from None


def from_path(path: Path) -> Course:
    def beside(name: str) -> bytes:
        return _bytes(path.with_name(name), MAX_TABLE_BYTES)

    return read(_bytes(path, MAX_BYTES), path.name, beside)


@lru_cache(maxsize=1)
def _hosted(path: Path, _changed: float) -> Course | str:
    try:
        return from_path(path)
    except ValueError as problem:
        return str(problem)


def hosted(name: str | None = None) -> Course:
    """The course in this file, or else the host's. It is read again when the file is saved."""
    if not (name := name or os.environ.get(SETTING)):
        return BUILT_IN
    path = Path(name)
    with _reading:
        found = _hosted(path, path.stat().st_mtime if path.exists() else 0)
    if isinstance(found, str):
        raise ValueError(found)
    return found
