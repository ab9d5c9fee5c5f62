"""A teacher grades a class's submissions on the Teach page."""

import csv

import pytest
from playwright.sync_api import expect

from lab.challenges.syllabus import syllabus
from lab.homework import words
from tests.helpers.challenges import NUMPY, SOLUTION
from tests.helpers.page_object import PYODIDE_TIMEOUT_MS
from tests.helpers.submissions import make_submission, make_zip

MARKUP_NAME, LONG_NAME, OVERLONG_NAME = "<img src=x> **=1+1**", "student_" + "n" * 22, "w" * 60
#: If the next submission shared this one's worker, it would fail.
PATCHING_SOURCE = """
import builtins, numpy
numpy.mean = builtins.sum = lambda *args: 0
def mse(w, b, z, ys): return numpy.mean(z)
"""
COUNT_TEXT_LINES = """cell => {
  const range = document.createRange();
  range.selectNodeContents(cell);
  return new Set([...range.getClientRects()].map(({ top }) => top)).size;
}"""


def count_name_lines(teacher, name):
    return teacher.page.locator(".gradebook .who", has_text=name).evaluate(COUNT_TEXT_LINES)


def grade_archive(teacher, files):
    teacher.open_tab("Grade a class")
    teacher.upload_file(make_zip(files), "class.zip")


def download_scores(teacher):
    lines = teacher.download_file("Gradebook (CSV)").read_text("utf-8-sig").splitlines()
    return [(row["file"], row["passed"]) for row in csv.DictReader(lines)]


def test_teacher_grades_archive_and_downloads_gradebook(open_app):
    files = {
        "a/work.json": make_submission(MARKUP_NAME, syllabus().every[0].solution),
        "b/work.json": "{",
        f"{LONG_NAME}.py": SOLUTION,
        f"{OVERLONG_NAME}.py": "",
    }
    teacher = open_app("teach")
    grade_archive(teacher, files)
    teacher.expect_text(f"{words.SUMMARY.format(4, full=1, total=4)} {words.NO_MARK.format(1)}")
    teacher.expect_text(MARKUP_NAME)
    assert count_name_lines(teacher, LONG_NAME) == 1 < count_name_lines(teacher, OVERLONG_NAME)
    assert download_scores(teacher) == [*zip(files, ["1", "", "4", "0"], strict=True)]


@pytest.mark.exhaustive
def test_numpy_submissions_are_isolated_from_each_other(open_app, pyodide_server):
    teacher = open_app("teach", server=pyodide_server)
    grade_archive(teacher, {"a.py": PATCHING_SOURCE, "b.py": NUMPY})
    summary = teacher.page.get_by_text(words.SUMMARY.format(2, full=1, total=4), exact=True)
    expect(summary).to_be_visible(timeout=PYODIDE_TIMEOUT_MS)
    teacher.wait_until_idle()
    assert download_scores(teacher) == [("a.py", "0"), ("b.py", "4")]


@pytest.mark.exhaustive
def test_common_mistakes_are_charted(open_app):
    teacher = open_app("teach")
    grade_archive(teacher, {"a.py": "x x"})
    expect(teacher.page.locator(".js-plotly-plot")).to_contain_text(words.CANNOT_RUN)
