"""The panel that grades a class's uploaded submissions."""

import re
from unittest.mock import Mock

import pytest

from lab.challenges import runtime, sandbox
from lab.challenges import words as challenge_words
from lab.challenges.syllabus import syllabus
from lab.course import course_file
from lab.datasets.catalog import builtin
from lab.homework import words as homework_words
from lab.homework.bundle import Bundle
from lab.homework.students import Submission
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from tests.helpers.app_test_page import render_panel
from tests.helpers.challenges import NUMPY
from tests.helpers.format_fixtures import FORMAT_DIRECTORY
from tests.helpers.pyodide import build_report, complete_orders
from tests.helpers.submissions import make_submission, make_zip
from ui.panels.grading import grading, words
from ui.panels.grading.batch import Batch
from ui.shell.stored_entries import Entries
from ui.shell.text import markdown

STANDARDIZE = syllabus().every[0].solution
CARET_POWER = "def mse(w, b, z, ys): return w ^ 2"


def open_panel():
    stores = {"course": Entries("course", heard=True)}
    return render_panel(grading.grade_a_class, Desk(Experiment(builtin())), stores=stores)


def upload_files(page, files):
    uploads = [
        (name, c.encode() if isinstance(c, str) else c, "text/plain") for name, c in files.items()
    ]
    assert not page.app.file_uploader[0].set_value(uploads).run().exception
    return page


def click_button(page, label):
    next(button for button in page.app.button if button.label == label).click().run()


def read_table(page):
    """Return the HTML of each body cell, without the tags that the table itself adds."""
    rows = re.findall("<tr>(<td.*?)</tr>", "".join(page.html))
    return [
        [re.sub("</?[ib]( [^>]*)?>", "", c).strip() for c in re.findall("<td[^>]*>(.*?)</td>", row)]
        for row in rows
    ]


def read_scores(page):
    return [(row[0], row[1]) for row in read_table(page)]


def test_empty_panel_shows_instructions():
    page = open_panel()
    assert page.app.file_uploader[0].label == words.UPLOAD.format(most=1000)
    assert (page.text, page.html) == (words.HOW, [])


def test_disabled_runner_hides_uploader(monkeypatch):
    monkeypatch.setenv(sandbox.SWITCH, "off")
    page = open_panel()
    assert (page.text, len(page.app.file_uploader)) == (words.RUNNER_OFF, 0)


def test_table_chart_and_summary():
    answers = {"quiz-why-standardise": {"answer": "text", "option": "a", "revealed": False}}
    code = f"raise ValueError('<u>')\n{STANDARDIZE}{CARET_POWER}\n{syllabus().every[4].solution}"
    files = {
        'a"/<u>.json': make_submission("<img>", code, answers=answers, hints=[4]),
        "b.py": CARET_POWER,
        "c.py": "x x",
        "*notes*.pdf": "",
    }
    page = upload_files(open_panel(), {"class.zip": make_zip(files)})
    first, second, third = read_table(page)
    mistake = homework_words.MISTAKE.format(function="mse", label=challenge_words.POWER[0])
    assert first[:8] == ["&lt;img&gt;", "1", "✓✗––", "✓––", "1", "0", "3", "1"]
    assert first[8].startswith(mistake) and "ValueError: &lt;u&gt;" in first[8]
    assert first[9] == "&lt;u&gt;.json"
    assert 'title="a&quot;/&lt;u&gt;.json"' in page.html[0]
    assert second[:8] == ["b", "0", "–✗––", "–––", "", "", "", ""]
    assert third[:4] == ["c", "0", "", ""]
    assert re.findall("<th scope=col>(.*?)</th>", page.html[0]) == [*words.COLUMNS]

    (figure,) = page.figures
    assert (figure["data"][0]["x"], figure["data"][0]["y"]) == (
        [2, 1],
        [mistake, homework_words.CANNOT_RUN],
    )
    assert figure["layout"]["xaxis"]["range"] == pytest.approx([0, 2.3])
    assert figure["layout"]["yaxis"]["range"] == [4.5, -0.5]
    assert f"**{homework_words.SUMMARY.format(3, full=0, total=4)}**" in page.markdown
    assert markdown(homework_words.OTHERS.format(1, files="*notes*.pdf")) in page.text


def test_course_selects_counted_challenges(monkeypatch):
    monkeypatch.setenv(course_file.SETTING, str(FORMAT_DIRECTORY / "course-v1.toml"))
    page = upload_files(open_panel(), {"a.py": STANDARDIZE})
    assert (read_table(page)[0][1:4], page.figures) == (["1", "✓–", "–––––"], [])
    titles = [challenge.title for challenge in syllabus().every]
    counted, optional = ", ".join(titles[0:3:2]), ", ".join([titles[1], *titles[3:]])
    assert words.KEY.format(counted=counted, extras=optional) in page.text


def test_uploads_accumulate_until_removed():
    page = upload_files(open_panel(), {"b.py": STANDARDIZE, "c.py": ""})
    assert (page.app.file_uploader[0].label, bool(page.app.file_uploader[0].value)) == (
        words.ADD,
        False,
    )
    upload_files(page, {"late.zip": "not a zip"})
    assert page.app.error[0].value == words.REFUSED.format(
        problem=markdown(homework_words.DAMAGED_ZIP)
    )
    upload_files(page, {"a.py": "", "b.py": STANDARDIZE})
    assert (read_scores(page), len(page.app.error)) == ([("b", "1"), ("c", "0"), ("a", "0")], 0)
    click_button(page, "Remove these files")
    assert page.html == []
    assert read_scores(upload_files(page, {"d.py": ""})) == [("d", "0")]


def test_each_numpy_submission_gets_its_own_pyodide_worker():
    files = {"a.py": NUMPY, "b.py": STANDARDIZE, "c.py": NUMPY.replace("xs.std()", "xs.var()")}
    page = upload_files(open_panel(), files)
    assert page.app.info[0].value.startswith(words.NEED_NUMPY.format(2))
    assert runtime.CDN_HOST in page.text
    assert read_scores(page) == [("a", ""), ("b", "1"), ("c", "")]
    click_button(page, "Load Python")
    first_order = page.get_component_data("grading")["order"]
    page.app.run()
    page.send_message("grading", build_report(first_order))
    (progress,) = (element.proto for element in page.app.get("progress"))
    assert (progress.value, progress.text) == (50, words.GRADING_IN_BROWSER.format(done=1, total=2))
    (second_owner,) = {order["owner"] for order in complete_orders(page, "grading")}
    assert second_owner != first_order["owner"]
    assert (read_scores(page), len(page.app.get("progress"))) == (
        [("a", "4"), ("b", "1"), ("c", "3")],
        0,
    )


def test_interrupted_batch_resumes_without_repeating_or_dropping_submissions():
    submissions = [Submission(f"{index}.py", code="") for index in range(4)]
    batch = Batch(bundle=Bundle(submissions, []))
    interrupted = batch.grade()
    assert [next(interrupted) for _ in range(3)] == [0, 1, 2]
    assert list(batch.grade()) == [2, 3]
    assert list(interrupted) == []
    assert [graded.submission for graded in batch.graded] == submissions


def test_invalid_question_file_is_reported(monkeypatch):
    error = ValueError("*error*")
    monkeypatch.setattr(grading.quiz_scores, "list_questions", Mock(side_effect=error))
    assert open_panel().text == markdown("*error*")
