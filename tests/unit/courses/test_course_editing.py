"""Editing a course, and capturing a view as a scene."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab.course import capture, course_file, drafts, own_data, words
from lab.course.course import Course
from lab.datasets.catalog import builtin
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from tests.helpers.classroom import SCENES, edit_scene
from tests.helpers.server import generate_csv
from ui.board.parts import BEYOND, PLAYGROUND, RACE

EMPTY, ENTRY = Course("Mine"), {"title": "A view", "question": "Why?"}


def create_course(*lessons):
    """Return a course with scenes "0", "1", ..., one for each lesson name in `lessons`."""
    scene = drafts.with_scene(EMPTY, ENTRY).scenes[0]
    scenes = (
        replace(scene, id=str(index), entry=scene.entry | {"id": str(index)}, lesson=lesson)
        for index, lesson in enumerate(lessons)
    )
    return replace(EMPTY, entries={"scene": tuple(scenes)})


def save_and_reload(course):
    return course_file.read(course_file.save(course), "saved.toml", None)


def format_outline(course):
    return " ".join(scene.id + scene.lesson for scene in course.scenes)


def load_workspace(content):
    return Desk(Experiment(own_data.read("mine.csv", lambda _: content)))


def capture_scene(workspace, parts=PLAYGROUND, course=EMPTY, beyond=False):
    """Return the reloaded course, and the workspace that its new scene sets up."""
    course = save_and_reload(capture.with_view(course, workspace, parts, ENTRY, beyond=beyond))
    return course, course.scenes[-1].new_desk("test")


def test_copied_lesson_gets_unique_names():
    lesson = create_course("A", "A")
    course = drafts.with_lesson(drafts.with_lesson(lesson, lesson.scenes), lesson.scenes[:1])
    assert format_outline(save_and_reload(course)) == "0A 1A 0-2A 2 1-2A 2 0-3A 3"
    assert drafts.with_lesson(EMPTY, create_course("").scenes).scenes[0].lesson == words.A_LESSON


def test_new_scene_joins_last_lesson_with_id_from_title():
    course = create_course("A", "B")
    for title in ("Why 2?", "why-2", "?", "x" * 41):
        course = drafts.with_scene(course, ENTRY | {"title": title})
    assert format_outline(course) == f"0A 1B why-2B why-2-2B sceneB {'x' * 40}B"


def test_scene_count_limit():
    course = drafts.with_scene(create_course(*[""] * 149), ENTRY)
    with pytest.raises(ValueError, match="150"):
        drafts.with_scene(course, ENTRY)


@pytest.mark.parametrize(
    ("edit", "arguments", "expected"),
    [
        (drafts.without, (1,), "0A 2B 3B"),
        (drafts.moved, (1, 2), "0A 2B 1B 3B"),
        (drafts.moved, (3, 0), "3A 0A 1A 2B"),
        (drafts.relessoned, (1, " C "), "0A 1C 2B 3B"),
        (drafts.relessoned, (2, "A"), "0A 1A 2A 3A"),
        (drafts.relessoned, (0, "A"), "0A 1A 2B 3B"),
        (drafts.relessoned, (0, ""), "0 1 2B 3B"),
    ],
)
def test_structural_edit(edit, arguments, expected):
    assert format_outline(edit(create_course(*"AABB"), *arguments)) == expected


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (drafts.relessoned, (1, ""), words.EMPTY_TEXT.format(name="lesson")),
        (drafts.relessoned, (0, "B"), words.LESSON_ELSEWHERE.format(name="B")),
        (drafts.relessoned, (3, "A"), words.LESSON_ELSEWHERE.format(name="A")),
        (drafts.relessoned, (0, "a" * 121), "'lesson'.*120"),
        (drafts.retitled, (" ",), words.EMPTY_TEXT.format(name="title")),
        (drafts.retitled, ("a" * 121,), "'title'.*120"),
        (drafts.reworded, (0, {"question": "a" * 501}), "'question'.*500"),
        (drafts.reworded, (0, {"text": "{{slop}}"}), "{{slop}}"),
    ],
    ids=range(8),
)
def test_invalid_edit_is_rejected(edit, arguments, message):
    with pytest.raises(ValueError, match=message):
        edit(create_course(*"AABB"), *arguments)


def test_explicit_answer_type_is_dropped_when_its_inputs_change():
    course = drafts.with_lesson(EMPTY, [edit_scene("w-and-b", ask="none")])
    for changes, expected in (
        ({"text": ""}, "none"),
        ({"after": []}, "vote"),
        ({"options": []}, "line"),
    ):
        (scene,) = drafts.reworded(course, 0, changes).scenes
        assert (scene.ask, scene.lesson) == (expected, course.scenes[0].lesson)
        assert changes.keys().isdisjoint(scene.entry)


INDICES = st.integers(0, 4)
EDITS = st.one_of(
    st.tuples(st.just(drafts.moved), INDICES, INDICES),
    st.tuples(st.just(drafts.relessoned), INDICES, st.sampled_from(["", "A", "B", "C"])),
)


@settings(max_examples=settings().max_examples // 4)
@given(st.lists(EDITS, min_size=1, max_size=8))
def test_any_edit_sequence_round_trips(edits):
    course = create_course(*"AAABB")
    for edit, *arguments in edits:
        with suppress(ValueError):
            course = edit(course, *arguments)
    assert format_outline(save_and_reload(course)) == format_outline(course)


@pytest.mark.parametrize(
    ("edits", "parts"),
    [
        ([], PLAYGROUND),
        ([{"row": 3, "point": [50, 9e5]}, {"row": 4}, {"row": 40, "point": [1, 2]}], PLAYGROUND),
        (
            [{"standardised": False, "lr": 1e-5, "step": 3, "hand": [1, 2], "log": False}],
            PLAYGROUND,
        ),
        ([{"pin": True}, {"optimiser": "adam", "loss": "huber", "batch": 4}], PLAYGROUND),
        ([{"race": {"ground": "bumps"}}], RACE),
    ],
)
def test_captured_scene_reproduces_view(edits, parts):
    workspace = Desk(Experiment(builtin()))
    for edit in edits:
        workspace.apply(edit)
    _, captured = capture_scene(workspace, parts)
    assert (captured.experiment, captured.view) == (workspace.experiment, workspace.view)


def test_pinned_run_on_other_points_is_not_captured():
    workspace = Desk(Experiment(builtin()))
    for edit in ({"pin": True}, {"row": 0}):
        workspace.apply(edit)
    assert capture_scene(workspace)[1].view.pinned is None


@pytest.mark.parametrize(
    ("edit", "parts", "expected"),
    [
        ({}, ["tools", "data", "method", "scatter", "playground"], ("scatter",)),
        ({"method": True}, ["tools", "method"], ("method",)),
        ({"optimiser": "adam"}, ["tools", "method"], ("method",)),
        ({"hand": [1, 2]}, ["tools", "scatter"], ("scatter", "sliders", "miss")),
        ({"hand": [1, 2]}, ["history", "method"], ("history", "method")),
    ],
)
def test_captured_page_omits_menus(edit, parts, expected):
    workspace = Desk(Experiment(builtin()))
    workspace.apply(edit)
    assert capture_scene(workspace, parts)[0].scenes[0].before == expected


def test_captured_panel_has_only_valid_choices():
    valid = {"mistake": "two", "own-w": 1.5, "rates": 2}
    workspace = Desk(
        Experiment(builtin()), choices=valid | {"check-tab": "break", "row": 99, "h": 1.0}
    )
    assert capture_scene(workspace, ["break"])[1].choices == valid
    workspace.view = replace(workspace.view, revealed=True)
    assert "rates" not in capture_scene(workspace, ["break"])[1].choices


@pytest.mark.parametrize("row_count", [30, 5_000])
def test_captured_model_keeps_settings(row_count):
    workspace = load_workspace(generate_csv(row_count))
    workspace.apply({"hand": [1, 2]})
    workspace.bench.put(replace(workspace.bench.run, units=3, holdout=0.3, batch=None))
    workspace.bench.look = replace(workspace.bench.look, step=2)
    captured = capture_scene(workspace, BEYOND, beyond=True)[1].bench
    assert (captured.run, captured.look) == (workspace.bench.run, workspace.bench.look)


def test_copied_scene_keeps_built_in_data():
    course = drafts.with_lesson(EMPTY, [SCENES["price"]])
    course, _ = capture_scene(load_workspace(generate_csv(5)), course=course)
    assert [scene.data.key for scene in course.scenes] == ["flats", None]


def test_later_views_are_stored_as_edits_of_course_data():
    workspace = load_workspace(generate_csv(30))
    removed_y = workspace.experiment.data.ys[2]
    workspace.apply({"row": 2})
    course, _ = capture_scene(workspace)
    assert str(removed_y).encode() not in course_file.save(course)
    for edit in (
        {"row": 5, "point": [1, 2]},
        {"row": 7},
        *({"row": n, "point": [3, 4]} for n in (30, 31)),
    ):
        workspace.apply(edit)
        course, captured = capture_scene(workspace, course=course)
        actual, expected = (each.experiment.points for each in (captured, workspace))
        assert sorted(zip(*actual[1:], strict=True)) == sorted(zip(*expected[1:], strict=True))
    assert len(course.scenes[-1].setup["edits"]) == 3


@pytest.mark.parametrize(
    "content", [b"a,c\n1,2\n2,4\n3,9", b"a,b\n7,7\n8,9\n9,9"], ids=["columns", "rows"]
)
def test_second_table_is_rejected_while_first_is_used(content):
    course, _ = capture_scene(load_workspace(b"a,b\n1,2\n2,4\n3,5"))
    other = load_workspace(content)
    with pytest.raises(ValueError, match=words.OTHER_OWN_DATA.format(title="mine")):
        capture_scene(other, course=course)
    assert capture_scene(other, course=drafts.without(course, 0))[0].data == other.experiment.data


def test_empty_view_is_rejected():
    workspace = load_workspace(b"a,b\n1,2\n2,4")
    for row in range(2):
        workspace.apply({"row": row})
    with pytest.raises(ValueError, match=words.NO_POINTS):
        capture_scene(workspace)
