"""Attempts and the lesson position are restored from, and saved to, the browser's stores."""

import json
from dataclasses import replace

import pytest

from lab.course.files import built_in
from lab.course.questions import Answer
from lab.datasets.catalog import builtin
from lab.homework.hand_in import SubmittedAnswer
from tests.helpers.format_fixtures import read_fixture
from ui.shell import progress, state
from ui.shell.stored_entries import entries

pytestmark = pytest.mark.usefixtures("session_state")

SCENES = {scene.id: scene for scene in built_in("scene")}
SCENE, SCENE_KEY = SCENES["rate-one"], "scene-rate-one"
QUESTION = built_in("question")[0]
QUESTION_KEY = f"quiz-{QUESTION.id}"
EMPTY_RECORD = {"answer": None, "revealed": False, "desk": None}


def make_record(option, **fields):
    return EMPTY_RECORD | {"answer": option.text, "option": option.id} | fields


def load_stores(answers=None, scenes=None):
    for name, values in (("answers", answers), ("scenes", scenes)):
        entries(name).receive({"stored": json.dumps(values or {})})


def select_option(kind, question, index):
    attempt = progress.attempt(kind, question)
    attempt.select_option(question.options[index], has_feedback=False)
    return attempt


def test_released_browser_storage_is_restored():
    stored = read_fixture("browser-v1.json")
    entries("answers").receive({"stored": stored["localStorage"]["descent-lab.answers.v1"]})
    entries("scenes").receive({"stored": stored["sessionStorage"]["descent-lab.scenes.v1"]})
    question = next(q for q in built_in("question") if q.id == "why-standardise")
    assert progress.attempt("quiz", question).chosen.right
    attempt = progress.attempt("scene", SCENE)
    assert (attempt.answer, attempt.revealed) == ("It explodes", True)
    assert attempt.desk.experiment.lr == 0.7


def test_attempt_is_written_only_when_it_changes():
    load_stores()
    progress.attempt("scene", SCENE)
    progress.save()
    assert entries("answers").changed == {}
    select_option("scene", SCENE, 1)
    progress.save()
    progress.save()
    assert entries("answers").changed == {SCENE_KEY: make_record(SCENE.options[1])}
    assert (entries("answers").revision, entries("scenes").changed) == (1, {})


def test_change_by_a_callback_is_saved_after_its_page_is_left():
    load_stores()
    attempt = progress.attempt("scene", SCENE)
    assert attempt.desk.experiment.path
    progress.save()
    assert "path" in vars(attempt.desk.experiment)
    attempt.reveal()
    progress.save()
    assert entries("answers").changed == {SCENE_KEY: EMPTY_RECORD | {"revealed": True}}
    assert "path" not in vars(attempt.desk.experiment)


def test_nothing_is_written_until_every_store_has_loaded():
    attempt = select_option("scene", SCENE, 1)
    entries("answers").receive({"stored": "{}"})
    progress.save()
    assert entries("answers").changed == {}
    load_stores(scenes={SCENE_KEY: make_record(SCENE.options[0], revealed=True)})
    progress.save()
    assert attempt.revealed
    assert entries("answers").changed == {SCENE_KEY: make_record(SCENE.options[1], revealed=True)}


def test_persistent_record_takes_precedence_and_only_scenes_fall_back_to_the_tab():
    tab_records = {SCENE_KEY: make_record(SCENE.options[0]), QUESTION_KEY: {"revealed": True}}
    load_stores({SCENE_KEY: make_record(SCENE.options[1])}, tab_records)
    assert progress.attempt("scene", SCENE).chosen == SCENE.options[1]
    assert not progress.attempt("quiz", QUESTION).revealed


def test_another_tabs_answer_replaces_this_tabs_and_is_not_written_back():
    load_stores()
    select_option("quiz", QUESTION, 0)
    entries("answers").receive(
        {"news": json.dumps({QUESTION_KEY: make_record(QUESTION.options[1])})}
    )
    progress.save()
    assert progress.attempt("quiz", QUESTION).chosen == QUESTION.options[1]
    progress.save()
    assert entries("answers").changed == {}
    select_option("quiz", QUESTION, 0)
    progress.save()
    assert entries("answers").changed == {QUESTION_KEY: make_record(QUESTION.options[0])}


def test_each_course_has_its_own_attempts():
    load_stores()
    select_option("quiz", replace(QUESTION, course="mine"), 0)
    assert progress.attempt("quiz", QUESTION).chosen is None
    progress.save()
    assert list(entries("answers").changed) == [f"{QUESTION_KEY}--mine"]


def test_attempt_restarts_only_if_the_setup_or_data_was_edited():
    load_stores()
    attempt, reworded = progress.attempt("scene", SCENE), replace(SCENE, text="Reworded")
    assert progress.attempt("scene", reworded) is attempt
    assert attempt.question is reworded
    edited = replace(SCENE, setup=SCENE.setup | {"lr": 0.4})
    assert progress.attempt("scene", edited).desk.experiment.lr == 0.4
    edited = replace(edited, data=builtin("study"))
    assert progress.attempt("scene", edited).desk.experiment.data.key == "study"


def test_scene_counts_as_tried_once_it_is_stored_answered_or_revealed():
    stored, answered, revealed, opened, unopened = [s for s in SCENES.values() if s.options][:5]
    load_stores({f"scene-{stored.id}": make_record(stored.options[0])})
    select_option("scene", answered, 0)
    progress.attempt("scene", revealed).reveal()
    progress.attempt("scene", opened)
    scenes = stored, answered, revealed, opened, unopened
    assert [progress.tried("scene", scene) for scene in scenes] == [True, True, True, False, False]


def test_projector_mode_neither_shows_nor_overwrites_the_teachers_answers():
    load_stores({SCENE_KEY: make_record(SCENE.options[0])})
    progress.attempt("scene", SCENE)
    state.visit().project(True)
    assert progress.attempt("scene", SCENE).chosen is None
    select_option("scene", SCENE, 1)
    progress.save()
    assert entries("scenes").changed == {SCENE_KEY: make_record(SCENE.options[1])}
    state.visit().project(False)
    assert progress.attempt("scene", SCENE).chosen == SCENE.options[0]
    assert entries("answers").changed == {}


@pytest.mark.parametrize(
    ("kind", "scene_id", "current_id", "is_copied"),
    [
        ("scene", "rate-one", "rate-one", True),
        ("scene", "rate-one", "price", False),
        ("quiz", "rate-one", "rate-one", False),
        ("scene", "by-hand", "by-hand", False),
        ("scene", "own-rate", "own-rate", False),
    ],
)
def test_projector_gets_the_current_scenes_changes_unless_they_are_the_answer(
    kind, scene_id, current_id, is_copied
):
    load_stores()
    state.visit().go_to(current_id)
    attempt = progress.attempt(kind, SCENES[scene_id])
    attempt.desk.apply({"steps": 77})
    attempt.answer = "An answer"
    attempt.reveal()
    state.visit().project(True)
    projected = progress.attempt(kind, SCENES[scene_id])
    assert (projected.desk.experiment.steps == 77) == is_copied
    assert (projected.answer, projected.revealed) == (None, False)


def test_changes_on_the_projector_stay_there():
    load_stores()
    state.visit().go_to(SCENE.id)
    state.visit().project(True)
    progress.attempt("scene", SCENE).desk.apply({"steps": 77})
    state.visit().project(False)
    assert progress.attempt("scene", SCENE).changes is None


def test_submission_has_the_first_answer_to_each_graded_question():
    asked, (first, second, *_) = {"quiz": [QUESTION]}, QUESTION.options
    assert progress.get_submitted_answers(asked) is None
    load_stores(
        {
            QUESTION_KEY: make_record(second, first={"answer": first.text}),
            "exercise-a--ended": {"answer": "A", "option": "b", "revealed": True},
            "quiz-unrevealed": {"answer": "B", "revealed": False},
            "quiz-unanswered": EMPTY_RECORD,
            "quiz-damaged": 5,
            SCENE_KEY: make_record(SCENE.options[0]),
        }
    )
    assert progress.get_submitted_answers(asked) == {
        QUESTION_KEY: SubmittedAnswer(Answer(first.text, first.id), True, ""),
        "exercise-a--ended": SubmittedAnswer(Answer("A", "b"), True, "ended"),
        "quiz-unrevealed": SubmittedAnswer(Answer("B"), False, ""),
    }


@pytest.mark.parametrize(("course_id", "suffix"), [(None, "--mine"), ("", "")])
def test_loading_a_submission_replaces_only_the_graded_answers(course_id, suffix):
    asked, option = replace(QUESTION, course="mine"), QUESTION.options[1]
    load_stores({"exercise-old": {"answer": "A"}, SCENE_KEY: {"answer": "B"}, "place": "price"})
    question = asked if suffix else QUESTION
    select_option("quiz", question, 0)
    submitted = SubmittedAnswer(Answer(option.text, option.id), True, course_id)
    progress.replace_answers({"quiz": [asked]}, {QUESTION_KEY: submitted, SCENE_KEY: submitted})
    progress.save()
    assert entries("answers").changed == {
        "exercise-old": EMPTY_RECORD,
        QUESTION_KEY + suffix: make_record(option, revealed=True),
    }
    assert progress.attempt("quiz", question).chosen == option


@pytest.mark.parametrize(("stored", "expected"), [("price", "price"), (5, None)])
def test_lesson_position_is_read_once_storage_has_loaded(stored, expected):
    with pytest.raises(state.Halt):
        progress.place()
    load_stores({"place": stored})
    assert progress.place() == expected


def test_lesson_position_is_written_only_on_a_move():
    load_stores()
    progress.keep_place(SCENE)
    entries("answers").receive({"news": '{"place": "outlier"}'})
    progress.keep_place(SCENE)
    assert progress.place() == "outlier"
    progress.keep_place(SCENES["price"])
    assert entries("answers").changed == {"place": "price"}


def test_projector_mode_has_no_lesson_position():
    load_stores({"place": "price"})
    state.visit().project(True)
    progress.keep_place(SCENE)
    assert (progress.place(), entries("answers").changed) == (None, {})
