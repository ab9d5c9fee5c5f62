"""Gradebook rows and class statistics."""

import csv

import pytest

from lab.challenges import sandbox
from lab.challenges import words as challenge_words
from lab.challenges.feedback import Verdict
from lab.challenges.marking import Marking
from lab.challenges.results import SIGNATURES
from lab.challenges.slips.causes import CAUSES, Cause
from lab.challenges.syllabus import syllabus
from lab.course.course import BUILT_IN
from lab.homework import gradebook, words
from lab.homework.gradebook import Graded
from lab.homework.hand_in import HandIn
from lab.homework.quiz_scores import list_questions
from lab.homework.students import Submission
from tests.helpers.challenges import NUMPY, replace_in_solution

QUESTIONS = list_questions(BUILT_IN)
STANDARDIZE = syllabus().every[0].solution
PASSED, FAILED, UNWRITTEN = (words.STATES[status] for status in ("passed", "failed", "unwritten"))


def grade_source(source):
    return gradebook.grade(Submission("a.py", "a", source))


def make_graded(*labels):
    """Return a result in which `mse` fails with these causes, and all other functions pass."""
    verdicts = {name: Verdict(name, "passed") for name in SIGNATURES}
    verdicts["mse"] = Verdict("mse", "failed", causes=tuple(Cause(label, "") for label in labels))
    return Graded(Submission("a.py"), Marking(verdicts))


def format_mistake(label, function="mse"):
    return words.MISTAKE.format(function=function, label=label)


def test_row_has_every_column_in_order():
    work = HandIn("Student A", replace_in_solution("2 * error", "error"), {}, [4, 3, 0, 1])
    submission = Submission("Student A_7_assignsubmission_file/a.json", work.name, work.code, work)
    assert [*gradebook.grade(submission).row(QUESTIONS).items()] == [
        *(("file", submission.file), ("name", "Student A"), ("passed", 2)),
        *(("standardize", PASSED), ("mse+gradients", FAILED), ("descend", FAILED)),
        *(("closed_form", PASSED), ("measure_slope+gradient_gaps", UNWRITTEN)),
        *(("descend_momentum", UNWRITTEN), ("descend_batches", UNWRITTEN)),
        *(("quiz", 0), ("exercises", 0), ("hints", 7), ("solutions", 1)),
        ("mistakes", format_mistake(CAUSES["no-two"].label, "gradients")),
        ("note", words.THROUGH.format(function="descend", others="gradients")),
        ("platform_id", "7"),
    ]


@pytest.mark.parametrize(
    ("source", "passed_count", "mistakes", "note"),
    [
        ("", 0, [], words.NO_FUNCTIONS),
        (NUMPY, None, [], words.NEEDS_FULL_PYTHON),
        ("def mse(w, b, z, ys): del w", None, [], words.NEEDS_FULL_PYTHON),
        (f"{STANDARDIZE}def descend_batches(): del w", 1, [], words.NEEDS_FULL_PYTHON),
        (f"{STANDARDIZE}import operator", 1, [], ""),
        ("\0", None, [], challenge_words.UNREADABLE),
        ("x x", 0, [words.CANNOT_RUN], "Line 1: SyntaxError: invalid syntax."),
        (
            f"raise TypeError\n{STANDARDIZE}",
            1,
            [],
            words.OUTSIDE.format(problem="Line 1: TypeError."),
        ),
        (
            "def mse(w, b, z, ys): raise TypeError",
            0,
            [format_mistake("TypeError")],
            "mse: Line 1: TypeError.",
        ),
        ("def mse(w, b, z, ys): return w", 0, [format_mistake(words.UNKNOWN)], ""),
        (
            "import not_installed\ndef mse(w, b, z, ys): return not_installed.f()",
            None,
            [],
            f"mse: Line 1: {challenge_words.NO_MODULE.format(module='not_installed')} "
            f"{challenge_words.WITHOUT_MODULES.format(1, modules='not_installed')} {words.ALONE}",
        ),
    ],
    ids=range(11),
)
def test_score_mistakes_and_note(source, passed_count, mistakes, note):
    graded = grade_source(source)
    assert (graded.passed, graded.mistakes, graded.note) == (passed_count, mistakes, note)
    assert graded.wants_more is (note == words.NEEDS_FULL_PYTHON)


def test_syntax_error_fails_only_counted_challenges():
    row = grade_source("x x").counting((0, 2)).row(QUESTIONS)
    assert [*row.values()][2:14] == [0, FAILED, None, FAILED, *[None] * 8]


def test_unreadable_submission_has_no_score():
    row = gradebook.grade(Submission("a.zip", "a", problem="Damaged?")).row(QUESTIONS)
    assert [*row.values()] == ["a.zip", "a", *[None] * 12, "", "Damaged?", None]


def test_busy_sandbox_gives_no_score(monkeypatch):
    def raise_busy_error(_job):
        raise sandbox.BusyError

    monkeypatch.setattr(sandbox, "run", raise_busy_error)
    graded = grade_source(STANDARDIZE)
    assert (graded.passed, graded.note) == (None, words.BUSY)


def test_graded_result_drops_bulky_data():
    marking = grade_source("print(1)\ndef mse(w, b, z, ys): return w").marking
    assert (marking.console, marking.script, marking.verdicts["mse"].failed) == ("", None, None)


def test_long_cells_are_truncated():
    graded = make_graded("m" * 500)._replace(excuse="n" * 500)
    assert [len(graded.row(QUESTIONS)[column]) for column in ("mistakes", "note")] == [400, 400]


def test_duplicate_and_mismatched_names_get_notes():
    def make_row(platform_name, name, submitted_name):
        work = HandIn(submitted_name, "", {}, [])
        return Graded(Submission(f"{platform_name}_1_assignsubmission_file/a", name, work=work))

    rows = gradebook.rows(
        [make_row("A", "A", "A"), make_row("B", "A", "A"), make_row("C", "C", "")], QUESTIONS
    )
    assert [row["note"] for row in rows] == [
        words.NAMESAKE,
        f"{words.NAMESAKE} {words.OTHER_NAME.format(name='B')}",
        "",
    ]


def test_common_mistakes_are_ranked_by_count_then_name():
    graded = [make_graded(*"kjihgfedcba"), make_graded("k"), *[make_graded()] * 3]
    expected = [(format_mistake("k"), 2), *((format_mistake(label), 1) for label in "abcdefghi")]
    assert gradebook.commonest(graded) == expected


def test_summary_counts_full_and_missing_scores():
    graded = [make_graded().counting((0, 2))] * 2
    assert gradebook.summary(graded, QUESTIONS) == words.SUMMARY.format(2, full=2, total=2)
    graded = [make_graded(), make_graded(), Graded(Submission("a.zip"))]
    expected = f"{words.SUMMARY.format(3, full=0, total=4)} {words.NO_MARK.format(1)}"
    assert gradebook.summary(graded, QUESTIONS) == expected


def test_csv_distinguishes_zero_from_missing():
    content = gradebook.to_csv([{"a": 0, "b": None, "c": 'x,"y"'}]).decode("utf-8-sig")
    assert [*csv.reader(content.splitlines())] == [["a", "b", "c"], ["0", "", 'x,"y"']]


@pytest.mark.parametrize(("count", "suffix"), [(10, ""), (11, ", …")])
def test_skipped_file_list_is_truncated(count, suffix):
    expected = words.OTHERS.format(count, files=", ".join("a" * 10) + suffix)
    assert gradebook.passed_over(["a"] * count) == expected
