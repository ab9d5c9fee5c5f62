"""Editing a course on the Teach page."""

import tomllib

import pytest

from lab.course import words as course_words
from lab.saving import link
from tests.helpers.classroom import COURSE_TEXT
from ui.panels.teach import words
from ui.shell import courses


@pytest.fixture
def editor(server):
    return server.open("teach").upload_files({"week.toml": COURSE_TEXT})


def get_stored_course(tab):
    return link.unpack(tab.storage["course"]["packed"])


def get_scene_ids(tab):
    return [scene["id"] for scene in get_stored_course(tab)["scene"]]


def get_options(tab):
    options = get_stored_course(tab)["scene"][0].get("options", [])
    return [(option["text"], option.get("right", False)) for option in options]


def get_disabled_labels(tab):
    return [button.label for button in tab.app.button if button.disabled]


def test_scene_list_marks_lesson_starts(editor):
    editor.select_option(2).set_value("text_input", "Lesson", " Rates ")
    assert editor.app.radio[0].options == [
        words.BEGINS.format(position=1, title="More hours", lesson="Marks"),
        words.SCENE.format(position=2, title="Fit it"),
        words.BEGINS.format(position=3, title="Pick a rate", lesson="Rates"),
        words.SCENE.format(position=4, title="Homework"),
    ]
    assert words.ASKS["rate"] in editor.text
    error = course_words.LESSON_ELSEWHERE.format(name="Rates")
    editor.select_option(0).set_value("text_input", "Lesson", "Rates")
    assert editor.get_texts("error") == [error]
    assert editor.select_option(1).get_texts("error") == []


def test_selection_follows_moved_scene(editor):
    assert get_disabled_labels(editor) == ["Move up"]
    editor.click("Move down").click("Move down").click("Move down")
    assert get_scene_ids(editor) == ["fit", "pick", "homework", "more-hours"]
    assert get_disabled_labels(editor) == ["Move down"]
    assert get_scene_ids(editor.click("Move up")) == ["fit", "pick", "more-hours", "homework"]
    editor.click("Move up").click("Move up")
    assert get_scene_ids(editor) == ["more-hours", "fit", "pick", "homework"]


def test_remove_selects_neighbor(editor):
    editor.select_option(2)
    for expected in ("homework", "fit", "more-hours"):
        assert editor.click("Remove").app.radio[0].value == expected
    assert editor.click("Remove").get_texts("info") == [words.NO_SCENES]
    assert get_scene_ids(editor.click("Undo").click("Undo")) == ["more-hours", "fit"]


def test_undo_history_is_bounded(editor, monkeypatch):
    monkeypatch.setattr(courses, "MOST_UNDOS", courses.MOST_UNDOS // 10)
    for index in range(3):
        editor.set_value("text_input", "Course title", f"Title {index}")
    editor.click("Undo").click("Undo")
    assert get_stored_course(editor)["title"] == "Title 0"
    assert "Undo" in get_disabled_labels(editor)


def test_each_field_is_saved(editor):
    editor.set_value("text_input", "Scene title", "T").set_value("text_input", "Question", "Q")
    editor.set_value("text_area", "Before the reveal", "B")
    editor.set_value("text_area", "After the reveal", "A")
    editor.set_value("multiselect", "Shown at first", ["curve"])
    editor.set_value("multiselect", "Added by the reveal", ["descent"])
    expected = {"title": "T", "question": "Q", "text": "B", "answer": "A"}
    expected |= {"before": ["curve"], "after": ["descent"]}
    assert expected.items() <= get_stored_course(editor)["scene"][0].items()
    assert "Network" not in editor.get_widget("multiselect", "Shown at first").options
    assert editor.reload().get_widget("text_area", "After the reveal").value == "A"


def test_invalid_edit_is_retained_until_corrected(editor):
    stored = get_stored_course(editor)
    editor.set_value("text_input", "Question", "{{slop}}").set_value("text_input", "Option 2", "C")
    editor.set_value("text_input", "Option 1", "D")
    error = course_words.NO_FACT_BUT.format(name="slop", near="slope")
    expected = [words.NOT_SAVED.format(title="More hours", problem=error)]
    assert editor.select_option(1).get_texts("error") == expected
    assert editor.select_option(0).get_widget("text_input", "Question").value == "{{slop}}"
    assert get_stored_course(editor) == stored
    assert editor.set_value("text_input", "Question", "{{slope}}").get_texts("error") == []
    assert get_options(editor) == [("D", True), ("C", False)]


def test_undo_discards_invalid_edit_first(editor):
    editor = editor.reload().set_value("text_input", "Scene title", "")
    assert "Undo" not in get_disabled_labels(editor)
    editor.set_value("text_input", "Course title", "Kept").click("Undo")
    assert (editor.get_texts("error"), get_stored_course(editor)["title"]) == ([], "Kept")
    assert editor.get_widget("text_input", "Scene title").value == "More hours"


def test_options_always_have_one_correct_answer(editor):
    first, second = (words.AN_OPTION.format(number=number) for number in (1, 2))
    editor.click("Add an option").click("Add an option")
    assert get_options(editor) == [("Yes", True), ("No", False), (first, False), (second, False)]
    editor.set_value("checkbox", "scene-more-hours-right-2", True).click("remove-option-1")
    assert get_options(editor) == [("Yes", False), (first, True), (second, False)]
    assert [box.value for box in editor.app.checkbox] == [False, True, False]
    assert get_options(editor.click("remove-option-1")) == [("Yes", True), (second, False)]
    assert get_options(editor.click("remove-option-0")) == []
    assert get_options(editor.click("Add a vote")) == [(first, True), (second, False)]
    for _ in range(6):
        editor.click("Add an option")
    assert (len(get_options(editor)), "Add an option" in editor.button_labels) == (8, False)


def test_option_id_survives_edited_explanation(editor):
    (original, _) = editor.app.session_state["own-course"].course.scenes[0].options
    editor.set_value("text_input", words.OF_AN_OPTION["why"].format(number=1), "New reason")
    stored = get_stored_course(editor)["scene"][0]["options"][0]
    assert (stored["id"], stored["why"]) == (original.id, "New reason")


def test_edit_of_scene_removed_in_another_tab_is_rejected(editor):
    editor.open_tab("teach").click("Remove")
    assert editor.click("Move down").get_texts("error") == [words.SCENE_GONE]
    assert get_scene_ids(editor) == ["fit", "pick", "homework"]
    assert "Undo" in get_disabled_labels(editor)


@pytest.mark.parametrize(("title", "file_name"), [("Term 2: Ü", "term-2-ü"), ("?", "course")])
def test_download_tracks_latest_version(editor, title, file_name):
    assert words.NOT_DOWNLOADED in editor.set_value("text_input", "Course title", title).text
    name, content = editor.download_file("Download")
    assert (name, tomllib.loads(content.decode())["title"]) == (f"{file_name}.toml", title)
    assert words.DOWNLOADED in editor.text
    assert words.NOT_DOWNLOADED in editor.click("Remove").text
    assert (
        words.NOT_DOWNLOADED not in editor.send_message("store-course", {"writeFailed": True}).text
    )


def test_settings_are_saved(editor):
    editor.set_value("button_group", "Edit", "Settings")
    assert editor.get_widget("button_group", "Challenges that count").value == [0, 2]
    assert editor.get_widget("toggle", "Hide the worked solutions").value
    assert words.HOLDS_DATA.format(title="marks") in editor.text
    editor.set_value("button_group", "Challenges that count", [1, 0])
    editor.set_value("toggle", "Hide the worked solutions", False)
    editor.set_value("button_group", "Challenges that count", [])
    assert editor.get_texts("error") == [words.ONE_COUNTS]
    expected = {"challenges": ["standardize", "mse"], "solutions": True}
    assert get_stored_course(editor)["settings"] == expected
    assert editor.set_value("button_group", "Edit", "Scenes").get_texts("error") == []


def test_delete_can_be_undone(editor):
    editor.set_value("button_group", "Edit", "Settings").click("Delete it from this browser")
    assert editor.storage["course"] == {"used": False}
    assert words.NO_COURSE in editor.text
    assert get_stored_course(editor.click("Undo"))["title"] == "Week 1"


def test_use_toggle_selects_course_for_new_tabs(editor):
    assert editor.get_widget("toggle", "Use in Lessons").value
    assert editor.open_tab("lesson").visit.scene == "more-hours"
    editor.set_value("toggle", "Use in Lessons", False).click("Move down")
    assert not editor.get_widget("toggle", "Use in Lessons").value
    assert editor.open_tab("lesson").visit.scene == "predict"
    editor.select_option(2).click("See it")
    assert editor.url == "lesson?course=own&scene=pick"
    assert editor.server.open("lesson").visit.scene == "predict"


@pytest.mark.parametrize(("label", "field"), [("Course title", "title"), ("Question", "question")])
def test_cleared_required_input_is_reported_and_not_stored(editor, label, field):
    stored_course = get_stored_course(editor)
    editor.set_value("text_input", label, "")
    assert course_words.EMPTY_TEXT.format(name=field) in editor.text
    assert get_stored_course(editor) == stored_course
