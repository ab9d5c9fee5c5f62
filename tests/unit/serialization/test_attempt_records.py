"""The record that browser storage holds for an attempt at a question."""

from dataclasses import replace

import pytest

from lab.course import words
from lab.course.attempts import Attempt
from lab.course.files import built_in
from lab.datasets.catalog import builtin
from lab.saving import link
from tests.helpers.format_fixtures import read_fixture
from tests.helpers.workspaces import make_dataset, make_workspace, raises_message

SCENES = {scene.id: scene for scene in built_in("scene")}


def begin_scene(scene_id):
    return Attempt.begin(SCENES[scene_id], "scene")


def test_attempt_round_trips_through_its_record():
    original, restored = begin_scene("rate-one"), begin_scene("rate-one")
    assert original.record() == {"answer": None, "revealed": False, "desk": None}
    option = original.question.options[2]
    original.select_option(option, has_feedback=False)
    original.reveal()
    assert original.changes is None
    original.desk.apply({"lr": 0.3, "row": 0, "point": None})
    restored.restore(original.record())
    assert (restored.chosen, restored.revealed) == (option, True)
    assert (restored.desk.experiment, restored.home.lr) == (original.desk.experiment, 1)
    assert not restored.desk.can_undo


def test_answer_survives_reordered_options_and_takes_precedence_over_a_later_record():
    scene = SCENES["rate-one"]
    record = {"answer": scene.options[0].text, "revealed": False, "desk": None}
    attempt = Attempt.begin(replace(scene, options=scene.options[::-1]), "scene")
    attempt.restore(record)
    assert attempt.chosen == scene.options[0]
    attempt.restore({**record, "answer": scene.options[1].text})
    assert attempt.chosen == scene.options[0]


@pytest.mark.parametrize(("scene_id", "released"), read_fixture("scenes-v1.json").items())
def test_version_1_scene_keeps_its_id_answers_and_changes(scene_id, released):
    workspace = make_workspace(builtin(released["data"]), edits=((0, None),), lr=0.3)
    for answer in released["options"] or [None]:
        attempt = begin_scene(scene_id)
        attempt.restore({"answer": answer, "revealed": True, "desk": link.to_token(workspace)})
        assert (attempt.answer, attempt.revealed) == (answer, True)
        assert attempt.desk.experiment == workspace.experiment
    assert attempt.astray
    attempt.stage(None)
    assert (attempt.astray, attempt.changes, attempt.revealed) == (False, None, True)


def test_answer_stored_as_text_gains_the_option_id():
    for name, option_texts in read_fixture("options-v1.json").items():
        prefix, _, question_id = name.partition("-")
        questions = built_in(prefix.replace("quiz", "question"))
        (question,) = [question for question in questions if question.id == question_id]
        option_ids = set()
        for text in option_texts:
            attempt = Attempt.begin(question, name)
            attempt.restore({"answer": text, "revealed": False, "desk": None})
            option_ids.add(attempt.option_id)
        assert option_ids == {option.id for option in question.options}, name


def test_only_a_reveal_by_the_user_starts_playback():
    attempt = begin_scene("rate-one")
    attempt.restore({"answer": None, "revealed": True, "desk": None})
    cues = [attempt.cue]
    for is_revealed in (False, True, False, True):
        attempt.unveil(is_revealed)
        cues.append(attempt.cue)
    assert [cue is None for cue in cues] == [True, True, False, True, False]
    assert cues[2] != cues[4]


def test_scene_rejects_a_workspace_with_user_data():
    attempt = begin_scene("price")
    with raises_message(words.OTHER_DATA):
        attempt.stage(make_workspace(make_dataset()))
    assert attempt.changes is None
