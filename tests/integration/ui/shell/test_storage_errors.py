"""The page names the work that browser storage cannot read or write."""

import pytest

from lab.course import course_file
from lab.runs.edits import MAX_EDITS
from lab.saving import link
from tests.helpers.app_test_page import render_panel
from tests.helpers.simulated_browser import unescape_markdown
from tests.helpers.workspaces import make_workspace
from ui.shell import storage_errors, stored_entries, words
from ui.shell.stored_entries import Entries
from ui.shell.visit import Visit

ANSWERED, UNANSWERED = {"answer": "A"}, {"answer": None, "revealed": True}
COURSE = {"course": {"packed": "text"}}
CLASS = {"class": {"head": {}}}


def get_write_errors(unsaved_changes, **session):
    stores = {
        name: Entries(name, changed=changes, write_failed=True)
        for name, changes in unsaved_changes.items()
    }
    workspace = make_workspace()
    session = Visit(workspace, **session)
    rendered = render_panel(
        lambda _: storage_errors.show_errors(), workspace, stores=stores, visit=session
    )
    return [unescape_markdown(error.value) for error in rendered.app.error]


@pytest.mark.parametrize(
    ("unsaved_changes", "keys"),
    [
        ({"answers": {"quiz-a": ANSWERED, "place": "b"}, "seat": {}}, ["graded_answers"]),
        ({"answers": {"exercise-a": UNANSWERED | {"first": ANSWERED}}}, ["graded_answers"]),
        ({"answers": {"scene-a": ANSWERED}, "seat": {}}, ["seat"]),
        ({"answers": {"scene-a": ANSWERED, "place": "b"}}, ["practice"]),
        ({"answers": {"quiz-a": UNANSWERED}}, ["practice"]),
        ({"scenes": {"quiz-a": ANSWERED}}, ["practice"]),
        ({"answers": {"place": "b"}}, ["position"]),
        ({"answers": {}, "course": {"used": True, "packed": None}}, []),
        ({"seat": {}, "formulas": {}} | COURSE | CLASS, ["class", "course", "formulas", "seat"]),
    ],
)
def test_write_error_names_the_most_valuable_unsaved_work(unsaved_changes, keys):
    assert get_write_errors(unsaved_changes) == [words.WRITE_FAILED[key] for key in keys]


@pytest.mark.parametrize(
    ("unsaved_changes", "session", "key", "has_hint"),
    [
        (CLASS | {"seat": {}}, {"teach": "A", "projector": True}, "live_class", False),
        (CLASS | COURSE, {"teach": "A", "projector": True}, "live_class_and_course", True),
        (CLASS, {"teach": "A", "projector": True, "page": "data"}, "class", False),
        (CLASS, {"projector": True}, "class", True),
        (COURSE, {"teach": "A", "projector": True}, "course", True),
        (COURSE, {}, "course", False),
    ],
)
def test_teacher_gets_one_error_whose_advice_fits_the_page(unsaved_changes, session, key, has_hint):
    expected = words.WRITE_FAILED[key] + (f" {words.TEACH_IS_HIDDEN}" if has_hint else "")
    assert get_write_errors(unsaved_changes, **{"page": "lesson"} | session) == [expected]


def test_write_error_lasts_until_it_is_dismissed_or_a_write_succeeds(server):
    tab, expected = server.open("lesson?scene=price"), [words.WRITE_FAILED["position"]]
    assert tab.send_message("store-answers", {"writeFailed": True}).get_texts("error") == expected
    stores = {data["store"]: data for data in tab.get_components("stored_entries")}
    assert (stores["answers"]["writeFailed"], stores["scenes"]["writeFailed"]) == (True, False)
    assert tab.send_message("store-answers", {}).get_texts("error") == expected
    assert tab.click("write-error-position").get_texts("error") == []
    assert tab.send_message("store-answers", {"writeFailed": False}).get_texts("error") == []
    assert tab.send_message("store-answers", {"writeFailed": True}).get_texts("error") == expected


def get_store_data(tab, name):
    (data,) = [data for data in tab.get_components("stored_entries") if data["store"] == name]
    return data


def test_unreadable_store_is_not_overwritten_until_it_is_deleted(server):
    tab = server.open("teach", {"course": {"packed": "damaged", "used": True}})
    contents = words.STORE_CONTENTS["course"]
    expected = [words.READ_FAILED.format(contents=contents, problem=words.DAMAGED)]
    assert tab.click("Copy this lesson").get_texts("error") == expected
    assert tab.get_components("unreadable_store") == [{"store": "course"}]
    assert [get_store_data(tab, "course")[key] for key in ("changed", "revision")] == [{}, 0]
    assert tab.send_message("store-error-course", {}).get_texts("error") == []
    assert link.unpack(tab.storage["course"]["packed"])["scene"]


def test_changes_are_sent_only_after_the_store_has_loaded(server):
    tab = server.open("lesson?scene=price", is_storage_preloaded=False)
    data = get_store_data(tab, "answers")
    expected = {"store": "answers", "visit": data["visit"], "writeFailed": False}
    expected |= {"maxLength": 6_000_000}
    assert data == expected | {"heard": False, "changed": {}, "revision": 0}
    data = get_store_data(tab.load_store("answers"), "answers")
    assert data == expected | {"heard": True, "changed": {"place": "price"}, "revision": 1}
    assert get_store_data(tab.reload(), "answers")["visit"] != data["visit"]


@pytest.mark.parametrize(
    ("scene_count", "fields"),
    [
        (150, {"text": ",,, " * 500, "answer": ",,, " * 500}),
        (10, {"setup": {"edits": [[row, 1, 2] for row in range(MAX_EDITS)]}}),
    ],
    ids=["commas", "edits"],
)
def test_course_near_its_size_limit_loads_from_the_browser(server, scene_count, fields):
    scene = {"title": "T", "question": "Why?", "before": ["scatter"], **fields}
    scenes = [scene | {"id": f"s{index}"} for index in range(scene_count)]
    course = course_file.from_table({"title": "Mine", "scene": scenes}, "", None)
    assert len(course_file.save(course)) > 0.8 * course_file.MAX_BYTES
    stored = {"packed": link.pack(course_file.to_table(course))}
    tab = server.open("teach", {"course": stored})
    assert (len(tab.app.radio[0].options), tab.get_texts("error")) == (scene_count, [])


def test_store_that_a_fragment_mounts_is_not_mounted_again_by_the_frame():
    def mount_stores(_workspace):
        stored_entries.entries("answers")
        stored_entries.sync_here("seat")
        stored_entries.sync()

    rendered = render_panel(mount_stores, make_workspace())
    for name in ("answers", "seat"):
        assert rendered.get_component_data(f"store-{name}")["store"] == name
