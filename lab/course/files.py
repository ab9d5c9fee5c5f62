"""A file's list of scenes or questions, and the app's own three files."""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal

from lab.course import words
from lab.course.questions import Question, Table, question, table, text
from lab.datasets.catalog import DATA
from lab.datasets.dataset import Dataset

#: The name of a file's tables.
Kind = Literal["scene", "question", "exercise"]
FILES: dict[Kind, str] = {
    "scene": "lesson.toml",
    "question": "quiz.toml",
    "exercise": "exercises.toml",
}
#: On a scene, this begins a lesson of that name. The scenes that follow belong to it too.
LESSON = "lesson"
#: A message repeats what was written, but no more of it than this.
LONGEST_WORD, LONGEST_MESSAGE = 60, 1_200
#: Patterns for "<the parser's message>: <the source from the error on>". The first match wins.
SYNTAX_HINTS = {
    r"Invalid[^:]*: [“”„‘’«]": words.CURLY_QUOTES,
    r"Invalid value: (?i:true|false|yes|no)[ \t]*(?:[,}#\r\n]|$)": words.NOT_A_BOOLEAN,
    r"Invalid value: [^\W\d]": words.NO_QUOTES,
    r"Unescaped": words.UNESCAPED_BACKSLASH,
    r"Illegal character": words.NO_CLOSING_QUOTE,
    r"Cannot overwrite": words.REPEATED_FIELD,
}


def brief(problem: object) -> str:
    short = re.sub(rf"(\S{{{LONGEST_WORD}}})\S+", r"\1…", str(problem))
    return short if len(short) <= LONGEST_MESSAGE else f"{short[:LONGEST_MESSAGE]}…"


def _explain_syntax_error(error: tomllib.TOMLDecodeError) -> str:
    """Return the parser's message, with the likely cause if one of `SYNTAX_HINTS` matches."""
    subject = f"{error.msg}: {error.doc[error.pos : error.pos + LONGEST_WORD]}"
    hints = (hint for pattern, hint in SYNTAX_HINTS.items() if re.match(pattern, subject))
    return next(hints, "{problem}").format(problem=error)


def parsed(content: bytes) -> Table:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(words.NOT_UTF8) from None
    except tomllib.TOMLDecodeError as problem:
        raise ValueError(_explain_syntax_error(problem)) from None
    except RecursionError:
        raise ValueError(words.TOO_DEEP) from None


def _borrowed(given: Table, quiz: Sequence[Question]) -> Question:
    known = {asked.id: asked for asked in quiz}
    name = text(table(words.A_QUIZ_SCENE, given, ["quiz"]), "quiz")
    if name not in known:
        raise ValueError(words.NO_QUESTION.format(name=name, known=", ".join(known)))
    entry = known[name].entry
    renamed = {"id": f"quiz-{name}", "title": words.QUIZ_SCENE.format(title=entry["title"])}
    return replace(known[name], id=renamed["id"], entry=entry | renamed)


def place(file: str, kind: Kind, position: int, given: object, problem: object) -> str:
    """A mistake, with the entry that it is in."""
    said = {"file": file, "kind": kind, "position": position, "problem": brief(problem)}
    if isinstance(given, dict) and isinstance(name := given.get("id"), str):
        return words.IN_NAMED_ENTRY.format(**said, name=brief(name[:LONGEST_WORD]))
    return words.IN_ENTRY.format(**said)


def each(
    file: str,
    kind: Kind,
    tables: Sequence[object],
    quiz: Callable[[], Sequence[Question]],
    own: Dataset | None = None,
) -> Iterator[Question]:
    """A file's [[kind]] tables, or a ValueError that says where the mistake is."""
    lessons, ids = [""], set()
    for position, given in enumerate(tables, start=1):
        try:
            rest = given
            if kind == "scene" and isinstance(given, dict) and LESSON in given:
                if (lesson := text(given, LESSON)) in lessons:
                    raise ValueError(words.LESSON_TWICE.format(name=lesson))
                lessons.append(lesson)
                rest = {key: value for key, value in given.items() if key != LESSON}
            if kind == "scene" and isinstance(rest, dict) and "quiz" in rest:
                made = _borrowed(rest, quiz())
            else:
                made = question(rest, own, needs_options=kind != "scene")
            if made.id in ids:
                raise ValueError(words.ID_TWICE.format(name=made.id))
        except ValueError as problem:
            raise ValueError(place(file, kind, position, given, problem)) from None
        ids.add(made.id)
        yield replace(made, lesson=lessons[-1])


def tables(content: Table, kind: Kind) -> list[object]:
    if not isinstance(listed := content.get(kind, []), list):
        raise ValueError(words.NOT_ENTRIES.format(kind=kind))
    return listed


def load(path: Path, kind: Kind) -> list[Question]:
    try:
        listed = tables(table(words.THE_FILE, parsed(path.read_bytes()), [kind]), kind)
    except (OSError, ValueError) as problem:
        raise ValueError(words.UNREADABLE.format(file=path.name, problem=problem)) from None
    if not listed:
        raise ValueError(words.NO_ENTRIES.format(file=path.name, kind=kind))
    quiz = lru_cache(partial(load, path.with_name(FILES["question"]), "question"))
    return list(each(path.name, kind, listed, quiz))


@lru_cache(maxsize=len(FILES))
def _built_in(kind: Kind, _changed: float) -> list[Question]:
    return load(DATA / FILES[kind], kind)


def built_in(kind: Kind) -> list[Question]:
    """Read again when a teacher saves one of the files."""
    return _built_in(kind, sum(path.stat().st_mtime for path in DATA.glob("*.toml")))
