"""What a room's answers and code come to. No row is any one student's."""

import builtins
import math
import statistics
from collections import Counter
from collections.abc import Iterator

from lab.challenges.feedback import Verdict
from lab.challenges.marking import Marking
from lab.challenges.syllabus import syllabus
from lab.numbers.formatting import rounded
from lab.room import words
from lab.room.records import MOST_MISTAKES
from lab.room.room import Room, Work
from lab.room.rounds import Round
from lab.saving.export import as_csv

COMMONEST = 6
#: Of a loss on screen; and of a number in the file, past which it is rounding's.
DIGITS, FILE_DIGITS = 4, 12
COLUMNS = ("kind", "scene", "title", "round", "answer", "count", "right")
NUMBERS = ("slope", "intercept", "rate", "loss")

Row = dict[str, str | float]


def _named(verdict: Verdict) -> list[str]:
    """An error's name only if it is one of Python's: a student can call their own anything."""
    kind = verdict.problem.kind if verdict.problem else ""
    error = [kind] if kind.endswith("Error") and hasattr(builtins, kind) else []
    return [cause.label for cause in verdict.causes] or error


def work_of(marking: Marking) -> Work:
    passed = (at for at, mark in enumerate(marking.every) if mark.status == "passed")
    mistakes = [
        words.MISTAKE.format(function=verdict.function, label=label)
        for verdict in marking.verdicts.values()
        if verdict.status == "failed" and not verdict.because
        for label in _named(verdict)
    ]
    if not (marking.verdicts or marking.wants_more):
        mistakes = [words.CANNOT_RUN]
    return Work(tuple(passed), tuple(mistakes[:MOST_MISTAKES]))


def passes(room: Room) -> list[tuple[str, int]]:
    """For each challenge that counts, and any other that someone has passed."""
    listed = syllabus(room.course.counted)
    passed = Counter(at for work in room.work.values() for at in work.passed)
    return [
        (c.title if at in listed.counted else words.OPTIONAL.format(title=c.title), passed[at])
        for at, c in enumerate(listed.every)
        if at in listed.counted or passed[at]
    ]


def mistakes(room: Room) -> list[tuple[str, int]]:
    """Those in the code that was last run, the commonest first."""
    made = Counter(mistake for work in room.work.values() for mistake in set(work.mistakes))
    return sorted(made.items(), key=lambda item: (-item[1], item[0]))


def middle_loss(asked: Round) -> float:
    return statistics.median(loss for _, loss, given in asked.ranked for _ in range(given))


def place(asked: Round, loss: float) -> int:
    """Losses that are written alike share a place."""
    ours = rounded(loss, DIGITS)
    return 1 + sum(given for _, other, given in asked.ranked if rounded(other, DIGITS) < ours)


def _answers(asked: Round) -> Iterator[Row]:
    if asked.ask == "vote":
        for at, (option, votes) in enumerate(zip(asked.options, asked.votes, strict=True)):
            yield {"answer": option, "count": str(votes), "right": words.RIGHT[at == asked.right]}
        return
    names = ("slope", "intercept") if asked.ask == "line" else ("rate",)
    for answer, loss, given in asked.ranked:
        scored = rounded(loss, FILE_DIGITS) if math.isfinite(loss) else words.OVERFLOWED
        values = {name: rounded(n, FILE_DIGITS) for name, n in zip(names, answer, strict=True)}
        yield {**values, "loss": scored, "count": str(given)}


def rows(room: Room) -> Iterator[Row]:
    times: Counter[str] = Counter()
    for asked in [asked for asked in room.rounds if asked.entries]:
        times[asked.scene] += 1
        scene = {"scene": asked.scene, "title": asked.title, "round": str(times[asked.scene])}
        yield from ({"kind": asked.ask, **scene, **row} for row in _answers(asked))
    for kind, counts in (("passed", passes(room)), ("mistake", mistakes(room))):
        for title, students in counts if room.work else ():
            yield {"kind": kind, "title": title, "count": str(students)}
    yield {"kind": "joined", "count": str(len(room.seats))}


def to_csv(room: Room) -> bytes:
    names = (*COLUMNS, *NUMBERS)
    return as_csv(names, ([row.get(name, "") for name in names] for row in rows(room)), quoted=True)
