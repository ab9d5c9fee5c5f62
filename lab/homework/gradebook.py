"""A row for each submission, and what the class has in common."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lab.challenges import problems, sandbox
from lab.challenges.jobs import perform
from lab.challenges.marking import Marking, mark
from lab.challenges.syllabus import Counted, syllabus
from lab.homework import words
from lab.homework.hand_in import one_line
from lab.homework.quiz_scores import KINDS, Questions, Score, compute_score
from lab.homework.students import Submission, find_platform_student
from lab.saving.export import as_csv

MAX_NOTE = 400
COMMONEST = 10

Cell = str | int | None


def hints_used(opened: Iterable[int]) -> tuple[int, int]:
    """Hints, and worked solutions."""
    pairs = [(n, len(c.hints)) for n, c in zip(opened, syllabus().every, strict=False)]
    return sum(map(min, pairs)), sum(n > hints for n, hints in pairs)


class Graded(NamedTuple):
    submission: Submission
    #: None if it could not be run, for no fault in its code.
    marking: Marking | None = None
    excuse: str = ""
    counted: Counted = None

    def counting(self, counted: Counted) -> Graded:
        return self._replace(
            marking=self.marking and self.marking.counting(counted), counted=counted
        )

    @property
    def wants_more(self) -> bool:
        """Whether a mark waits for full Python. Trouble outside the functions changes none."""
        marking = self.marking
        if not (marking and marking.wants_more):
            return False
        return not marking.verdicts or any(
            v.status == "unmarked" for v in marking.verdicts.values()
        )

    @property
    def passed(self) -> int | None:
        if self.marking is None:
            return None
        if not self.marking.verdicts:
            unread = getattr(self.marking.problem, "kind", "") == problems.UNREAD
            return None if unread or self.wants_more else 0
        unmarked = any(mark.status == "unmarked" for mark in self.marking.marks)
        return None if unmarked else self.marking.passed

    @property
    def mistakes(self) -> list[str]:
        """A function that fails only through another has none of its own."""
        if self.marking is None:
            return []
        if not self.marking.verdicts:
            return [words.CANNOT_RUN] if self.passed == 0 else []
        return [
            words.MISTAKE.format(function=verdict.function, label=label)
            for verdict in self.marking.verdicts.values()
            if verdict.status == "failed" and not verdict.because
            for label in [cause.label for cause in verdict.causes]
            or [getattr(verdict.problem, "kind", words.UNKNOWN)]
        ]

    @property
    def note(self) -> str:
        said = [self.submission.problem, self.excuse]
        if self.wants_more:
            said.append(words.NEEDS_FULL_PYTHON)
        elif marking := self.marking:
            if problem := marking.problem:
                said.append(
                    words.OUTSIDE.format(problem=problem) if marking.verdicts else str(problem)
                )
            for v in marking.verdicts.values():
                if v.because:
                    said.append(
                        words.THROUGH.format(function=v.function, others=", ".join(v.because))
                    )
                elif v.problem:
                    said.append(f"{v.function}: {v.problem}")
            said += marking.notes
            if self.passed is None and marking.verdicts:
                said.append(words.ALONE)
            if {mark.status for mark in marking.marks} == {"unwritten"}:
                said.append(words.NO_FUNCTIONS)
        work, student = self.submission.work, find_platform_student(self.submission.file)
        if work and student and work.name not in ("", student.name):
            said.insert(0, words.OTHER_NAME.format(name=student.name))
        ended = (part if part.endswith((".", "?")) else f"{part}." for part in said if part)
        return one_line(" ".join(ended), MAX_NOTE)

    def compute_scores(self, asked: Questions) -> dict[str, Score]:
        """Return the score for each answer column. Only a hand-in has answers."""
        if not (work := self.submission.work):
            return {}
        return {KINDS[kind][0]: compute_score(work, kind, asked[kind]) for kind in KINDS}

    def row(self, asked: Questions) -> dict[str, Cell]:
        file, name, _, work, _ = self.submission
        marks, listed = self.marking.every if self.marking else [], syllabus(self.counted)
        states = [words.STATES[mark.status] for mark in marks]
        if not marks and self.passed == 0:
            states = [
                words.STATES["failed"] if c in listed.challenges else None for c in listed.every
            ]
        columns = ["+".join(challenge.functions) for challenge in listed.every]
        hints, solutions = hints_used(work.hints) if work else (None, None)
        scores, student = self.compute_scores(asked), find_platform_student(file)
        notes = [one_line(score.note, MAX_NOTE) for score in scores.values()]
        return {
            "file": file,
            "name": name,
            "passed": self.passed,
            **dict.fromkeys(columns),
            **dict(zip(columns, states, strict=False)),
            **{column: None for column, _ in KINDS.values()},
            **{column: score.right_count for column, score in scores.items() if score.is_complete},
            "hints": hints,
            "solutions": solutions,
            "mistakes": one_line("; ".join(self.mistakes), MAX_NOTE),
            "note": " ".join(filter(None, [*notes, self.note])),
            "platform_id": student and student.id,
        }


def rows(graded: list[Graded], asked: Questions) -> list[dict[str, Cell]]:
    made = [one.row(asked) for one in graded]
    names = Counter(row["name"] for row in made)
    for row in made:
        if names[row["name"]] > 1:
            row["note"] = f"{words.NAMESAKE} {row['note']}".strip()
    return made


def marked(submission: Submission, marking: Marking) -> Graded:
    """Only what a row needs is kept, since a class has many."""
    verdicts = {
        name: v._replace(failed=v.failed._replace(wanted={}) if v.failed and v.problem else None)
        for name, v in marking.verdicts.items()
    }
    return Graded(submission, marking._replace(verdicts=verdicts, console="", script=None))


def grade(submission: Submission) -> Graded:
    """In the sandbox, which has a new process for every job."""
    if submission.code is None:
        return Graded(submission)
    try:
        return marked(submission, perform(mark(submission.code, full=False), sandbox.run))
    except sandbox.BusyError:
        return Graded(submission, excuse=words.BUSY)


def commonest(graded: Iterable[Graded]) -> list[tuple[str, int]]:
    """Mistakes, each with the number of submissions that make it."""
    made = (mistake for one in graded for mistake in one.mistakes)
    counts = Counter(mistake for mistake in made if not mistake.endswith(words.UNKNOWN))
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:COMMONEST]


def summary(graded: list[Graded], asked: Questions) -> str:
    scores = [one.passed for one in graded]
    total = len(syllabus(graded[0].counted).challenges)
    sentences = [words.SUMMARY.format(len(graded), full=scores.count(total), total=total)]
    if None in scores:
        sentences.append(words.NO_MARK.format(scores.count(None)))
    if incomplete_count := sum(
        not all(score.is_complete for score in one.compute_scores(asked).values()) for one in graded
    ):
        sentences.append(words.UNGRADED_ANSWERS.format(incomplete_count))
    return " ".join(sentences)


def to_csv(rows: list[dict[str, Cell]]) -> bytes:
    cells = (["" if cell is None else str(cell) for cell in row.values()] for row in rows)
    return as_csv(list(rows[0]), cells, quoted=True)


def passed_over(others: list[str]) -> str:
    shown = ", ".join(others[:COMMONEST]) + (", …" if others[COMMONEST:] else "")
    return words.OTHERS.format(len(others), files=shown)
