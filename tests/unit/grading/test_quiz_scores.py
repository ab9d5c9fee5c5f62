"""Scoring quiz answers when the course is missing or has been edited."""

import json
import tomllib
from collections import Counter

import pytest

from lab.course import course_file
from lab.course.course import BUILT_IN
from lab.datasets.catalog import DATA
from lab.homework import gradebook, hand_in, words
from lab.homework.quiz_scores import compute_score, list_questions
from lab.homework.students import Submission
from tests.helpers.format_fixtures import FORMAT_DIRECTORY
from tests.helpers.submissions import make_submission

COURSE = (FORMAT_DIRECTORY / "course-v1.toml").read_text("utf-8")
RIGHT_OPTION = '  { text = "Marks an hour", right = true, why = "It is y over x." },\n'
VERSION_2 = (FORMAT_DIRECTORY / "hand-in-v2.json").read_bytes()
(COURSE_ID,) = (answer["course"] for answer in json.loads(VERSION_2)["answers"].values())
UNKNOWN_NOTE = words.UNKNOWN_ANSWERS.format(column="quiz", right=0, ids="slope")
VERSION_1 = make_submission(
    version=1, answers={"quiz-slope": {"answer": "Marks an hour", "revealed": False}}
)


def load_questions(course):
    if course is None:
        return list_questions(BUILT_IN)
    return list_questions(course_file.from_table(tomllib.loads(course), "week.toml", None))


def make_graded(content):
    return gradebook.Graded(Submission("a.json", work=hand_in.read(content)))


def build_row(content, course):
    return make_graded(content).row(load_questions(course))


@pytest.mark.parametrize("content", [VERSION_1, VERSION_2], ids=["version-1", "version-2"])
def test_course_answer_is_graded_only_with_its_course(content):
    assert (build_row(content, COURSE)["quiz"], build_row(content, COURSE)["note"]) == (1, "")
    assert (build_row(content, None)["quiz"], build_row(content, None)["exercises"]) == (None, 0)
    summary = gradebook.summary([make_graded(content)], load_questions(None))
    assert summary.endswith(words.UNGRADED_ANSWERS.format(1))


@pytest.mark.parametrize(
    ("content", "old", "new", "score", "note"),
    [
        (VERSION_1, "Marks an hour", "Marks per hour", None, UNKNOWN_NOTE),
        (VERSION_2, RIGHT_OPTION, '{ text = "a", right = true, why = "b" },', None, UNKNOWN_NOTE),
        (
            VERSION_2,
            "Week 1",
            "Week 2",
            None,
            words.OTHER_COURSE.format(column="quiz", ids=COURSE_ID),
        ),
        (
            VERSION_2.replace(COURSE_ID.encode(), b""),
            "",
            "",
            None,
            words.BUILT_IN_COURSE.format(column="quiz"),
        ),
        (
            VERSION_2,
            'id = "slope"',
            'id = "other"',
            0,
            words.REMOVED_QUESTIONS.format(column="quiz", ids="slope"),
        ),
    ],
    ids=["version-1-text", "replaced-option", "other-course", "built-in", "removed-question"],
)
def test_unmatched_answer_gets_a_note(content, old, new, score, note):
    row = build_row(content, COURSE.replace(old, new))
    assert (row["quiz"], row["note"]) == (score, note)


def test_score_counts_each_answer_type():
    answers = {
        "quiz-why-standardise": {"answer": "old", "option": "a", "course": ""},
        "quiz-too-fast": {"answer": "old", "option": "a", "course": ""},
        "quiz-too-fast--other": {"answer": "a", "course": "other"},
        "quiz-unanswered": {"answer": None},
    }
    for answer in answers.values():
        answer.update(revealed=False)
    work = hand_in.read(make_submission(answers=answers))
    assert compute_score(work, "quiz", load_questions(None)["quiz"]) == (1, 2, 1, True, "")


@pytest.mark.parametrize(
    "course",
    [
        COURSE.replace("Marks an hour", "Marks per hour"),
        COURSE.replace("It is y over x.", "It is y divided by x."),
        COURSE.replace(RIGHT_OPTION, "").replace(
            'unit." },\n', 'unit." },\n' + RIGHT_OPTION.replace("an hour", "per hour")
        ),
        COURSE.replace('title = "Week 1"', f'id = "{COURSE_ID}"\ntitle = "Week one"'),
    ],
    ids=["text", "why", "text-and-order", "title"],
)
def test_correct_answer_survives_course_edit(course):
    assert course != COURSE
    assert build_row(VERSION_2, course)["quiz"] == 1


def test_each_course_grades_its_own_answers():
    built_in = {"answer": "At all three", "option": "b", "revealed": True, "course": ""}
    incorrect = {"answer": "Hours", "revealed": False, "course": "other"}
    work = json.loads(VERSION_2)
    work["answers"] |= {"exercise-three-places": built_in, "quiz-slope--other": incorrect}
    for course, expected in ((COURSE, 1), (f'id = "other"\n{COURSE}', 0)):
        row = build_row(json.dumps(work).encode(), course)
        assert (row["quiz"], row["exercises"]) == (expected, 1)


@pytest.mark.parametrize(
    ("file", "table"), [("quiz", "question"), ("exercises", "exercise"), ("lesson", "scene")]
)
def test_correct_option_index_is_balanced(file, table):
    entries = tomllib.loads((DATA / f"{file}.toml").read_text("utf-8"))[table]
    options = [entry["options"] for entry in entries if "options" in entry]
    counts = Counter([*("right" in option for option in group)].index(True) for group in options)
    assert max(counts.values()) <= len(options) / 2
