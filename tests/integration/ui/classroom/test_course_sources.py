"""Where a course comes from, and which course a visitor's pages follow."""

import os
from unittest.mock import Mock

import pytest
import tomli_w

from lab.challenges.syllabus import syllabus
from lab.course import any_data, course_file
from lab.course import words as course_words
from lab.datasets.catalog import builtin
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import link
from tests.helpers.classroom import COURSE_TEXT, SCENES
from tests.helpers.classroom_actions import (
    end_class,
    get_bars,
    join_class,
    start_class,
    start_class_on_course,
)
from ui.lesson import staging
from ui.panels.challenges import editor
from ui.panels.teach import words
from ui.shell import seat, uploads
from ui.shell import words as shell_words

SCENE = '[[scene]]\nid = "one"\ntitle = "One"\nquestion = "It is {{slope}}?"\n'


@pytest.fixture
def hosted_path(tmp_path, monkeypatch):
    (path := tmp_path / "hosted.toml").write_text(COURSE_TEXT, "utf-8")
    monkeypatch.setenv(course_file.SETTING, str(path))
    return path


@pytest.fixture
def call_in_page(monkeypatch):
    """Return a function that runs `function` inside a tab's script, as the embed page's content."""

    def call(tab, function):
        returned = []
        monkeypatch.setattr(staging, "put_up", lambda *_, **__: returned.append(function()))
        tab.navigate_to("embed")
        return returned[-1]

    return call


def get_draft(tab):
    return tab.app.session_state["own-course"].course


def test_copied_lessons_are_appended(server):
    tab = server.open("teach")
    assert {"Undo", "Copy this server's course"}.isdisjoint(tab.button_labels)
    tab.click("Copy this lesson").set_value("button_group", "Edit", "Add scenes")
    tab.set_value("selectbox", "Lesson to copy", "Extra scenes").click("Copy this lesson")
    lessons = (SCENES["predict"].lesson, "Extra scenes")
    expected = [scene.id for scene in SCENES.values() if scene.lesson in lessons]
    assert [scene.id for scene in get_draft(tab).scenes] == expected
    assert (get_draft(tab).title, tab.visit.own_course) == (course_words.A_COURSE, True)
    assert tab.get_widget("button_group", "Edit").value == "Scenes"


def test_generated_course_requires_confirmation(server):
    workspace = Desk(Experiment(builtin("plant"), ((0, (0, 3)),)))
    course, omitted = any_data.offer(workspace.experiment)
    tab = server.open("teach", workspace=workspace)
    assert workspace.experiment.data.title in tab.text
    tab.click("Teach with this data")
    titles = " · ".join(scene.title for scene in course.scenes)
    assert words.OFFERED.format(len(course.scenes), titles=titles) in tab.text
    assert "- {}: {}".format(*omitted[0]) in tab.text
    assert words.HOLDS_DATA.format(title=course.data.title) in tab.text
    assert (get_draft(tab.click("Cancel")), tab.get_texts("warning")) == (None, [])
    tab.click("Teach with this data").click("Use these scenes")
    assert get_draft(tab).data.ys.tolist() == [3, 2, 4, 8]


def test_unsuitable_data_is_reported(server):
    workspace = Desk(Experiment(builtin("plant"), ((0, None), (1, None))))
    tab = server.open("teach", workspace=workspace).click("Teach with this data")
    assert tab.get_texts("error") == [course_words.TOO_FEW_TO_TEACH]


@pytest.mark.parametrize("file_names", [["a.csv"], ["a.toml", "b.TOML"]], ids=["none", "two"])
def test_upload_requires_exactly_one_course_file(server, file_names):
    tab = server.open("teach").upload_files(dict.fromkeys(file_names, SCENE))
    assert tab.get_texts("error") == [words.ONE_COURSE]
    assert tab.upload_files({}).get_texts("error") == []


def test_upload_requests_missing_table_and_confirms_replacement(server):
    tab = server.open("teach").upload_files({"week.toml": COURSE_TEXT})
    tab.set_value("text_input", "Question", "").set_value("toggle", "Use in Lessons", False)
    tab.set_value("button_group", "Edit", "Add scenes")
    assert not tab.app.file_uploader[0].value
    files = {"new.toml": f'data = "fees.csv"\n{SCENE.replace("one", "more-hours")}'}
    assert words.WITH_ITS_TABLE.format(name="fees.csv") in tab.upload_files(files).text
    assert len(tab.app.file_uploader[0].value) == 1
    files["fees.csv"] = "hours,fee ($)\n1,2\n2,4\n3,6"
    assert tab.upload_files(files).get_texts("warning") == [
        words.WILL_REPLACE.format(title="Week 1")
    ]
    assert get_draft(tab).title == "Week 1"
    tab.set_value("button_group", "Edit", "Scenes").set_value("button_group", "Edit", "Add scenes")
    assert tab.get_texts("warning") == []

    tab.upload_files(files).click("Replace my course")
    assert (tab.get_texts("error"), tab.visit.own_course) == ([], True)
    assert tab.click("See it").get_texts("header") == ["It is 2 $ per hour?"]
    assert "\\$" in tab.app.header[0].value


def test_course_text_cannot_embed_images(server):
    image = "![a](http://mock.invalid/a)"
    options = [{"text": f"{image}{n}", "why": image, "right": n == 1} for n in (1, 2)]
    entry = dict.fromkeys(("title", "question", "text", "answer"), image)
    entry |= {"id": "a", "options": options}
    course = {"title": image, "scene": [entry], "question": [entry], "exercise": [entry]}
    tab = server.open("teach").upload_files({"a.toml": tomli_w.dumps(course)})

    def assert_no_image(tab):
        texts = [
            node.value for name in ("header", "markdown", "error") for node in tab.app.get(name)
        ]
        texts += [
            label for node in (*tab.app.radio, *tab.app.button_group) for label in node.options
        ]
        assert "mock" in "".join(texts)
        assert "![" not in "".join(texts)

    assert_no_image(tab)
    assert_no_image(tab.click("See it"))
    assert_no_image(tab.click("Reveal"))
    assert_no_image(tab.open_tab("challenges?course=own", tab="quiz").select_option(1))
    assert_no_image(tab.open_tab("gradient_check?course=own", tab="exercises"))
    assert_no_image(join_class(tab.click("Start a class").click("Show the scene")))
    assert_no_image(tab)


@pytest.mark.parametrize(
    "packed", ["x", link.pack([1]), link.pack({"data": "a.csv"})], ids=["bytes", "list", "file"]
)
def test_damaged_stored_course_falls_back_and_is_not_overwritten(server, packed):
    tab = server.open("lesson", {"course": {"packed": packed, "used": True}})
    assert (tab.visit.scene, tab.storage["course"]["packed"]) == ("predict", packed)
    assert shell_words.DAMAGED in tab.text


def test_lesson_waits_for_stored_course(server):
    storage = server.open("teach").upload_files({"week.toml": COURSE_TEXT}).storage
    tab = server.open("lesson", storage, is_storage_preloaded=False)
    assert (tab.get_texts("header"), tab.visit.own_course) == ([], None)
    assert tab.load_store("course").load_store("answers").visit.scene == "more-hours"
    quiz = server.open("challenges", storage, tab="quiz", is_storage_preloaded=False)
    assert len(quiz.app.radio[0].options) == 3
    assert quiz.load_store("course").app.radio[0].options == ["Marks an hour", "Hours"]


def test_hosted_course_is_default_and_reports_errors(server, hosted_path):
    tab = server.open("lesson")
    assert tab.get_texts("header") == ["Do more hours go with a higher mark?"]
    hosted_path.write_text(COURSE_TEXT.replace("{{slope}}", "{{slop}}"), "utf-8")
    os.utime(hosted_path, (1, 1))
    for page in ("lesson", "teach"):
        assert "hosted.toml, scene 1 ('more-hours')" in tab.navigate_to(page).get_texts("error")[0]


@pytest.mark.usefixtures("hosted_path")
def test_new_course_inherits_hosted_settings(server):
    draft = get_draft(server.open("teach").click("Copy this lesson"))
    assert (draft.counted, draft.solutions) == ((0, 2), False)
    assert get_draft(server.open("teach").click("Copy this server's course")).title == "Week 1"


@pytest.mark.parametrize("host_allows", [True, False])
def test_host_can_hide_solutions_from_every_course(server, hosted_path, call_in_page, host_allows):
    hosted_path.write_text(f"settings.solutions = {str(host_allows).lower()}", "utf-8")
    teacher = start_class_on_course(server, f"title = 'Own'\n{SCENE}")
    for tab in (join_class(teacher), teacher.open_tab("teach")):
        course = call_in_page(tab, seat.course)
        assert (course.title, course.solutions) == ("Own", host_allows)


def test_solutions_stay_hidden_while_class_is_paused(server, call_in_page):
    teacher = start_class_on_course(server, COURSE_TEXT)
    student = join_class(teacher)
    assert not call_in_page(student, seat.course).solutions
    server.restart()
    assert not call_in_page(student.reload(), seat.course).solutions
    assert call_in_page(join_class(teacher), seat.course).solutions
    end_class(teacher.reload())
    assert call_in_page(student.reload(), seat.course).solutions


def test_marks_reach_teacher(server):
    teacher = start_class(server, "your-turn")
    student = join_class(teacher, "challenges")
    assert [bar[0] for bar in get_bars(teacher, "passed")] == [0, 0, 0, 0]
    student.send_message(editor.KEY, {"source": syllabus().challenges[0].solution})
    assert [bar[0] for bar in get_bars(teacher, "passed")] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("url", "tab_id", "expected_parts"),
    [("gradient_check", "checks", ["checks"]), ("lesson?scene=price", None, ["scatter"])],
)
def test_shared_view_becomes_scene(server, url, tab_id, expected_parts):
    tab = server.open(url, tab=tab_id).click("Share")
    tab.set_value("button_group", "Share as", "Add to course").click("Add this view as a scene")
    (scene,) = get_draft(tab).scenes
    assert list(scene.before) == expected_parts


def test_accepted_upload_is_released(server, monkeypatch):
    monkeypatch.setattr(uploads, "drop_streamlits_copy", release := Mock())
    tab = server.open("teach").upload_files({"a.toml": "invalid"})
    release.assert_not_called()
    tab.upload_files({"a.toml": SCENE})
    release.assert_called_once()
