"""Graded questions, and the page frame that the exercises share with the gradient panels."""

import numpy as np
import pytest

from lab.course.files import built_in
from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from tests.helpers.classroom import COURSE_TEXT
from ui.lesson import words

QUESTIONS, EXERCISES = built_in("question"), built_in("exercise")


def format_score(correct_count, question_count=None):
    return words.SCORE.format(correct_count, questions=question_count or len(QUESTIONS))


def get_question_labels(tab):
    return tab.get_widget("button_group", "Question").options[:3]


def test_quiz_marks_first_answer_and_explains_others(server):
    tab = server.open("challenges", tab="quiz")
    right, _, wrong = QUESTIONS[0].options
    assert f"**{QUESTIONS[0].question}**" in tab.text
    assert words.FIRST_CHOICE_COUNTS in tab.text
    assert {"Show me", "Next question", "Clear my answers"}.isdisjoint(tab.button_labels)
    assert tab.select_option(2).get_texts("error") == [words.NOT_QUITE.format(why=wrong.why)]
    reminder = words.FIRST_ANSWER_COUNTS.format(option=wrong.text)
    assert {reminder, words.FIRST_CHOICE_COUNTS}.isdisjoint(tab.get_texts("caption"))

    tab.select_option(0)
    assert (len(tab.app.success), len(tab.app.error)) == (1, 0)
    assert {reminder, format_score(0)} <= {*tab.get_texts("caption")}
    tab.click("Next question").select_option(2)
    assert f"**{QUESTIONS[1].question}**" in tab.text
    assert (get_question_labels(tab), format_score(1) in tab.text) == (["1 ✗", "2 ✓", "3"], True)

    tab = tab.click("Clear my answers").reload()
    assert get_question_labels(tab) == ["1", "2", "3"]
    assert words.FIRST_CHOICE_COUNTS not in tab.text
    assert {reminder, format_score(1)} <= {*tab.select_option(0).get_texts("caption")}
    stored = tab.storage["answers"]["quiz-why-standardise"]
    assert (stored["answer"], stored["first"]["answer"]) == (right.text, wrong.text)


def test_quiz_proof_toggles_and_resets(server):
    tab = server.open("challenges", tab="quiz").select_option(0)
    assert tab.board is None
    assert tab.click("Show me").board["parts"] == list(QUESTIONS[0].after)
    assert "Changed: reset" in tab.edit_board(lr=1e-6).button_labels
    assert tab.click("Hide the proof").board is None


def test_last_question_has_no_next_button(server):
    tab = server.open("challenges", tab="quiz")
    for offset, has_next in ((2, True), (1, False)):
        tab.set_value("button_group", "Question", str(len(QUESTIONS) - offset)).select_option(0)
        assert ("Next question" in tab.button_labels) == has_next


def test_projector_mode_has_separate_quiz_answers(server):
    tab = server.open("challenges", tab="quiz").select_option(0)
    assert format_score(0) in tab.set_value("toggle", "Projector", True).text
    assert words.NOT_HANDED_IN in tab.select_option(1).text
    assert format_score(1) in tab.set_value("toggle", "Projector", False).text


def test_version_1_answer_survives_option_edit(server):
    name = "quiz-slope--de627079"
    answers = {name: {"answer": "Marks an hour", "revealed": False, "desk": None}}

    def open_quiz(course_text):
        tab = server.open("teach", {"answers": answers}).upload_files({"week.toml": course_text})
        tab.close()
        return tab.open_tab("challenges?course=own", tab="quiz")

    tab = open_quiz(COURSE_TEXT)
    assert format_score(1, 1) in tab.text
    assert "Show me" not in tab.button_labels
    assert answers[name]["option"] == "e7c3a351"
    tab = open_quiz(COURSE_TEXT.replace("Marks an hour", "No").replace("y over x", "so"))
    assert words.OPTION_REMOVED.format(option="Marks an hour") in tab.text
    tab = open_quiz(COURSE_TEXT.replace("Marks an hour", "Marks per hour"))
    assert format_score(1, 1) in tab.text


def test_exercise_answer_is_final_after_check(server):
    tab = server.open("gradient_check", tab="exercises")
    wrong, right, _ = EXERCISES[0].options
    labels = tab.get_widget("button_group", "Exercise").options
    assert labels == [f"{n}\\. {exercise.title}" for n, exercise in enumerate(EXERCISES, start=1)]
    study = builtin("study")
    (caption,) = tab.get_texts("caption")
    assert (study.title in caption, "raw" in caption) == (True, True)
    assert tab.get_widget("button", "Check my prediction").disabled
    assert not tab.select_option(1).select_option(0).app.error
    assert tab.visit.on_show is None

    tab.click("Check my prediction")
    assert words.NOT_QUITE.format(why=wrong.why) in tab.get_texts("error")
    assert tab.visit.on_show.names == ("checks",)
    tab.select_option(1)
    assert words.YES.format(why=right.why) in tab.get_texts("success")
    assert words.FIRST_ANSWER_COUNTS.format(option=wrong.text) in tab.text
    assert tab.click("Start again").app.radio[0].value is None
    assert tab.storage["answers"]["exercise-three-places"]["first"]["answer"] == wrong.text

    tab.set_value("button_group", "Exercise", EXERCISES[1].id)
    assert f"**{EXERCISES[1].question}**" in tab.text
    tab.select_option(0).click("Check my prediction").set_value("selectbox", "Mistake", "two")
    assert "Changed: reset" in tab.button_labels


@pytest.mark.parametrize(
    ("loss", "tab_id", "template"),
    [
        ("squared", "checks", words.PLAYGROUNDS_POINTS),
        ("absolute", "checks", words.WITH_ITS_LOSS),
        ("absolute", "typed", words.ONLY_ITS_POINTS),
    ],
    ids=["squared", "own loss", "points only"],
)
def test_caption_states_which_playground_settings_apply(server, loss, tab_id, template):
    tab = server.open(
        "gradient_check", tab=tab_id, workspace=Desk(Experiment(builtin(), loss=loss))
    )
    assert tab.get_texts("caption")[0] == template.format(
        points="40 invented flats", loss="absolute error"
    )
    assert tab.app.caption[0].proto.help.startswith(words.SYMBOLS)
    assert tab.app.caption[0].proto.help.count("\n\n") == len(["w", "b", "z", "sd", "dw", "db"])
    assert len(tab.app.tabs) == 4


def test_small_numbers_and_standardization_change_playground(server):
    tab = server.open("gradient_check", tab="typed")
    assert "Undo" not in tab.button_labels
    workspace = tab.click("Use small numbers").visit.desk
    assert workspace.experiment == Experiment(builtin("plant"), standardised=False)
    assert "Use small numbers" not in tab.button_labels
    assert tab.click("Undo").visit.desk.experiment == Experiment(builtin())
    assert not tab.set_value("toggle", "Standardise", False).visit.desk.experiment.standardised


@pytest.mark.parametrize("is_standardized", [True, False])
def test_constant_input_warning(server, is_standardized):
    data = Dataset("Flat", Column("x"), Column("y"), np.ones(3), np.array([1.0, 2, 4]))
    workspace = Desk(Experiment(data, standardised=is_standardized))
    tab = server.open("gradient_check", tab="typed", workspace=workspace)
    assert (words.ZEROED in tab.get_texts("warning")[0]) == is_standardized
    assert not server.open("gradient_check", tab="exercises", workspace=workspace).app.warning


def test_empty_data_offers_reset_and_undo(server):
    workspace = Desk(Experiment(builtin("plant"), tuple((row, None) for row in range(4))))
    tab = server.open("gradient_check", workspace=workspace)
    assert words.ZEROED not in tab.get_texts("warning")[0]
    assert tab.get_widget("button", "Undo").disabled
    assert tab.click("Reset").visit.desk.experiment.size == 4


def test_standardization_that_overflows_is_reported(server):
    workspace = Desk(Experiment(builtin(), standardised=False, start=(1e103, 0), steps=0))
    tab = server.open("gradient_check", tab="typed", workspace=workspace)
    assert not tab.set_value("toggle", "Standardise", True).visit.desk.experiment.standardised
    assert tab.visit.notice
