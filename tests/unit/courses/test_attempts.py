"""A learner's state on one question, and its stored record."""

from dataclasses import replace

import pytest

from lab.course import attempts, course_file, words
from lab.course.attempts import Attempt
from lab.course.questions import Answer
from lab.datasets.catalog import builtin
from lab.runs.benchwork import Benchwork
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import link
from tests.helpers.classroom import COURSE_TEXT, SCENES


def create_attempt(scene_id="w-and-b", **edit):
    attempt = Attempt.begin(SCENES[scene_id], "test")
    attempt.desk.apply(edit)
    return attempt


def change_model(attempt):
    attempt.desk.bench.put(replace(attempt.desk.bench.run, units=2))
    return attempt


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"answer": "A", "option": "a"}, ("A", "a")),
        ({"answer": "A", "option": 1}, ("A", None)),
        ({"answer": 1}, None),
        (["A"], None),
    ],
)
def test_parse_answer(record, expected):
    assert attempts.parse_answer(record) == expected


def test_selection_after_feedback_does_not_change_answer():
    attempt = create_attempt()
    first, second = attempt.question.options
    attempt.select_option(first, has_feedback=True)
    attempt.select_option(second, has_feedback=True)
    assert (attempt.chosen, attempt.selected_option) == (first, second)
    attempt.select_option(first, has_feedback=False)
    assert (attempt.chosen, attempt.selected_option) == (first, first)


def test_retry_retains_only_first_answer():
    attempt = create_attempt(hand=[0, 0])
    attempt.answer = "A removed option"
    attempt.retry()
    assert attempt.record() == {"answer": None, "revealed": False, "desk": None}
    for option in attempt.question.options:
        attempt.select_option(option, has_feedback=True)
        attempt.select_option(option, has_feedback=True)
        attempt.retry()
    assert (attempt.first_answer, attempt.selected_option) == (Answer("w", "a"), None)


def test_reveal_overrides_panel_choices_and_hide_restores_them():
    scene = SCENES["chain"]
    scene = replace(scene, setup=scene.setup | {"choices": {"rates": 1, "links": 2}})
    attempt = Attempt.begin(scene, "test")
    attempt.unveil()
    assert (attempt.desk.choices, attempt.changes, attempt.cue) == ({"rates": 4}, None, None)
    attempt.unveil(False)
    assert (attempt.desk.choices, attempt.changes) == ({"rates": 1, "links": 2}, None)


def test_each_interactive_reveal_has_new_cue():
    attempt, cues = create_attempt("errors"), []
    for is_shown in (True, False, True):
        attempt.unveil(is_shown)
        cues.append(attempt.cue)
    assert (cues[1], len(set(cues))) == (None, 3)


@pytest.mark.parametrize(
    ("scene_id", "edit", "is_untouched", "has_diverged"),
    [
        ("w-and-b", {}, True, False),
        ("network", {}, True, False),
        ("w-and-b", {"log": False}, False, False),
        ("w-and-b", {"hand": [0, 0]}, False, True),
        ("w-and-b", {"lr": 0.5}, False, True),
        ("bumps", {"race": {"start": [1, 1]}}, False, True),
    ],
)
def test_change_detection(scene_id, edit, is_untouched, has_diverged):
    attempt = create_attempt(scene_id, **edit)
    attempt.reveal()
    assert (attempt.untouched, attempt.astray) == (is_untouched, has_diverged)
    assert (attempt.changes is None) == is_untouched
    attempt.stage(None)
    assert (attempt.astray, attempt.changes, attempt.revealed) == (False, None, True)


def test_history_counts_as_touched():
    line, model = create_attempt(lr=0.5), change_model(create_attempt("network"))
    assert (model.astray, model.untouched, model.home.units) == (True, False, 4)
    line.desk.undo()
    Benchwork(model.desk).apply({"action": "undo"})
    assert [(each.astray, each.untouched) for each in (line, model)] == [(False, False)] * 2


def test_only_case_choices_diverge_from_text():
    attempt = create_attempt("halved")
    for name, value in (("nudge", 1), ("place", "start"), ("parameter", "b")):
        attempt.desk.choose(name, value)
        assert attempt.astray == (name == "parameter")


@pytest.mark.parametrize("scene_id", ["break", "network"])
def test_copy_shares_setup_but_not_changes(scene_id):
    original = Attempt.begin(SCENES[scene_id], "original")
    copy = original.twin("copy")
    assert (copy.home is original.home, copy.untouched, copy.desk.name) == (True, True, "copy")
    assert copy.desk.choices == original.desk.choices
    for attempt in (original, copy):
        history = attempt.desk.bench.history if scene_id == "network" else attempt.desk.history
        assert history.most_bytes == attempts.UNDO_BYTES
    change_model(copy).desk.apply({"lr": 0.5})
    assert original.untouched


def test_record_round_trips():
    attempt, restored = create_attempt(lr=0.5), create_attempt()
    attempt.select_option(attempt.question.options[1], has_feedback=False)
    attempt.first_answer = Answer("w", "a")
    attempt.reveal()
    restored.restore(attempt.record())
    assert restored.record() == attempt.record()
    assert (restored.desk.experiment.lr, restored.desk.can_undo) == (0.5, False)
    assert (restored.chosen.id, restored.first_answer) == ("b", ("w", "a"))


def test_current_state_takes_precedence_over_record():
    record = create_attempt(lr=0.5).record() | {"answer": "w", "revealed": True}
    edited, linked = create_attempt(lr=0.25), create_attempt()
    edited.answer = "b"
    edited.reveal(False)
    linked.stage(None)
    for attempt in (edited, linked):
        attempt.restore(record)
    assert (edited.desk.experiment.lr, edited.answer, edited.revealed) == (0.25, "b", False)
    assert (linked.desk.experiment.lr, linked.option_id, linked.revealed) == (0.1, "a", True)


@pytest.mark.parametrize("record", [None, {"desk": "x", "revealed": 1, "answer": [], "first": 1}])
def test_invalid_record_is_ignored(record):
    attempt = create_attempt()
    attempt.restore(record)
    assert attempt.record() == {"answer": None, "revealed": False, "desk": None}


def test_token_names_course_data_without_containing_it():
    def create_course_attempt(text):
        return Attempt.begin(course_file.read(text.encode(), "a.toml", None).scenes[0], "test")

    attempt, other = (
        create_course_attempt(COURSE_TEXT),
        create_course_attempt(COURSE_TEXT.replace("54.0", "5")),
    )
    attempt.desk.apply({"lr": 0.5})
    assert link.unpack(attempt.token)["data"] == {"course": attempt.question.data.fingerprint}
    assert attempt.unpacked(attempt.token).experiment == attempt.desk.experiment
    for load in (lambda: other.unpacked(attempt.token), lambda: other.stage(attempt.desk)):
        with pytest.raises(ValueError, match=words.OTHER_DATA):
            load()


def test_workspace_from_earlier_version_of_scene():
    saved, line, model = (
        Desk(Experiment(builtin("study"))),
        create_attempt(),
        create_attempt("network"),
    )
    for attempt in (line, model):
        attempt.stage(saved)
    assert (line.desk.experiment, model.changes) == (saved.experiment, None)
