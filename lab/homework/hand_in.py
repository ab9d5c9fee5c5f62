"""The file that a learner hands in, as docs/formats.md has it. It holds work, and no mark."""

import json
from typing import Any, NamedTuple

from lab.challenges.source import MAX_SOURCE
from lab.course.attempts import parse_answer, serialize_answer
from lab.course.course_file import LONGEST
from lab.course.questions import Answer
from lab.homework import words

FORMAT, VERSION = "descent-lab hand-in", 2
MAX_BYTES = 500_000
MAX_NAME = 80
#: Of challenges, and of hints opened for one.
MOST = 100
MAX_ANSWER = 10_000


class SubmittedAnswer(NamedTuple):
    answer: Answer | None
    revealed: bool
    #: Empty for a built-in question. None in a version 1 file, which does not record the course.
    course_id: str | None


class HandIn(NamedTuple):
    name: str
    code: str
    #: By "quiz-<id>" or "exercise-<id>", followed by "--<course id>" for a course's own question.
    answers: dict[str, SubmittedAnswer]
    #: How many were opened, for each challenge. One more than it has is its solution.
    hints: list[int]


def to_json(work: HandIn) -> dict[str, Any]:
    answers = {
        name: serialize_answer(answer) | {"revealed": revealed, "course": course_id}
        for name, (answer, revealed, course_id) in work.answers.items()
    }
    return {"format": FORMAT, "version": VERSION, **work._asdict(), "answers": answers}


def one_line(text: str, most: int) -> str:
    """With nothing in it that a terminal or a spreadsheet would act on."""
    return " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * most]).split())[:most]


def _is_id(value: object) -> bool:
    return value is None or (isinstance(value, str) and len(value) <= LONGEST["id"])


def _is_answer(record: object) -> bool:
    return (
        isinstance(record, dict)
        and isinstance(record.get("revealed"), bool)
        and isinstance(answer := record.get("answer", 0), str | None)
        and len(answer or "") <= MAX_ANSWER
        and all(_is_id(record.get(field)) for field in ("option", "course"))
    )


def read(content: bytes) -> HandIn:
    """Or a ValueError that says what is wrong with it."""
    if len(content) > MAX_BYTES:
        raise ValueError(words.TOO_LARGE.format(kilobytes=MAX_BYTES // 1000))
    try:
        found = json.loads(content)
    except ValueError, RecursionError:
        is_code = content.startswith(b"def ") or b"\ndef " in content
        raise ValueError(words.ONLY_CODE if is_code else words.NOT_JSON) from None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise ValueError(words.NOT_A_HAND_IN)
    if (version := found.get("version")) not in range(1, VERSION + 1):
        newer = type(version) is int and version > VERSION
        raise ValueError(words.NEWER if newer else words.DAMAGED.format(field="version"))
    name, code, answers, hints = (found.get(field) for field in HandIn._fields)
    damaged = [
        not isinstance(name, str),
        not isinstance(code, str),
        not isinstance(answers, dict) or not all(map(_is_answer, answers.values())),
        not isinstance(hints, list) or not all(type(n) is int and 0 <= n < MOST for n in hints),
    ]
    if any(damaged):
        raise ValueError(words.DAMAGED.format(field=HandIn._fields[damaged.index(True)]))
    if len(found["code"]) > MAX_SOURCE:
        raise ValueError(words.CODE_TOO_LONG.format(most=MAX_SOURCE))
    return HandIn(
        one_line(found["name"], MAX_NAME),
        found["code"].encode(errors="replace").decode(),
        {
            key: SubmittedAnswer(parse_answer(record), record["revealed"], record.get("course"))
            for key, record in found["answers"].items()
        },
        found["hints"][:MOST],
    )
