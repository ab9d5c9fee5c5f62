"""Score a hand-in's answers to the quiz and the exercises against a course's questions."""

from collections.abc import Mapping
from typing import NamedTuple

from lab.course.course import Course
from lab.course.files import Kind
from lab.course.questions import Question
from lab.homework import words
from lab.homework.hand_in import HandIn

#: For each prefix of an answer's name in a hand-in: its gradebook column and its course tables.
KINDS: dict[str, tuple[str, Kind]] = {
    "quiz": ("quiz", "question"),
    "exercise": ("exercises", "exercise"),
}

#: A course's questions, by the keys of `KINDS`.
Questions = Mapping[str, list[Question]]


class Score(NamedTuple):
    right_count: int = 0
    #: The answers that match an option, and those that belong to other courses.
    graded_count: int = 0
    other_course_count: int = 0
    #: False if an answer could not be graded, so that `right_count` may be too low.
    is_complete: bool = True
    note: str = ""


def list_questions(course: Course) -> Questions:
    """Return the graded questions of `course`. Raises ValueError if their file has a mistake."""
    return {name: course.listed(kind) for name, (_, kind) in KINDS.items()}


def compute_score(work: HandIn, kind: str, questions: list[Question]) -> Score:
    """Score the answers in `work` whose names begin with `kind`, a key of `KINDS`."""
    by_id = {question.id: question for question in questions}
    options, other_course_ids, unknown_ids, removed_ids = [], [], [], []
    for name, (answer, _, course_id) in work.answers.items():
        prefix, _, question_id = name.partition("--")[0].partition("-")
        if prefix != kind or answer is None:
            continue
        question = by_id.get(question_id)
        if course_id is not None and course_id != questions[0].course:
            other_course_ids.append(course_id)
        elif question and (option := question.find_option(answer)):
            options.append(option)
        elif question is None and course_id is not None:
            removed_ids.append(question_id)
        else:
            unknown_ids.append(question_id)
    score = Score(sum(option.right for option in options), len(options), len(other_course_ids))
    column = KINDS[kind][0]
    if unknown_ids:
        ids = ", ".join(unknown_ids)
        note = words.UNKNOWN_ANSWERS.format(column=column, right=score.right_count, ids=ids)
        return score._replace(is_complete=False, note=note)
    if other_course_ids and not options:
        ids = ", ".join(sorted({*other_course_ids} - {""}))
        template = words.OTHER_COURSE if ids else words.BUILT_IN_COURSE
        return score._replace(is_complete=False, note=template.format(column=column, ids=ids))
    note = words.REMOVED_QUESTIONS.format(column=column, ids=", ".join(removed_ids))
    return score._replace(note=note if removed_ids else "")
