"""Which answers a room counts, and its limits."""

import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from lab.course.questions import question
from lab.datasets.catalog import builtin
from lab.room import codes, words
from lab.room.room import Work
from lab.room.rounds import Entry, Stage
from tests.helpers.classroom import CODE, KEY, SCENES, create_room, edit_scene, submit_by_device


def expect_error(message):
    return pytest.raises(ValueError, match=re.escape(message))


def test_device_has_one_vote_that_can_change_until_reveal():
    room = create_room("many-steps")
    assert not room.has_results
    submit_by_device(room, a=[0], b=[1])
    submit_by_device(room, a=[2])
    assert room.turn.round.entries == {"a": Entry((2,), None, 2), "b": Entry((1,), None, 1)}
    assert (room.turn.round.votes, room.has_results) == ([0, 1, 1], True)
    for is_shown in (True, False):
        room.reveal(is_shown)
        assert room.turn.round.shown == is_shown
        with expect_error(words.CLOSED):
            submit_by_device(room, a=[1])
    room.ask_again()
    submit_by_device(room, a=[1])
    assert [round_.votes for round_ in room.rounds] == [[0, 1, 1], [0, 1, 0]]


def test_ask_again_closes_answered_round_and_reuses_empty_one():
    room = create_room()
    room.ask_again()
    submit_by_device(room, a=[0])
    room.ask_again()
    room.ask_again()
    assert [(round_.number, round_.open) for round_ in room.rounds] == [(1, False), (2, True)]
    room.go_to(SCENES["errors"])
    assert room.go_to(SCENES["w-and-b"]).round.number == 2


def test_late_vote_does_not_count_for_next_scene():
    room = create_room()
    first_turn = room.turn
    submit_by_device(room, a=[0])
    assert room.go_to(SCENES["w-and-b"]) is first_turn
    room.go_to(SCENES["errors"])
    with expect_error(words.CLOSED):
        room.answer("b", first_turn.round.id, [0])
    assert room.turn.round.entries == {}
    assert room.go_to(SCENES["w-and-b"]).round.votes == [1, 0]


def test_votes_survive_only_edits_that_preserve_their_meaning():
    room, entry = create_room(), SCENES["w-and-b"].entry
    submit_by_device(room, a=[0])
    assert room.go_to(edit_scene("w-and-b", question="?")).round.votes == [1, 0]
    assert room.turn.stage.scene.question == "?"
    first, second = entry["options"]
    for changes in (
        {"id": "other"},
        {"options": [first | {"text": "slope"}, second]},
        {"options": [first | {"right": False}, second | {"right": True}]},
        {"setup": entry["setup"] | {"hand": [0, 0]}},
        {"ask": "line"},
    ):
        assert room.go_to(edit_scene("w-and-b", **changes)).round.entries == {}, changes
    room.go_to(SCENES["w-and-b"])
    assert room.go_to(replace(SCENES["w-and-b"], data=builtin())).round.entries == {}


def test_round_records_filled_options_only_for_vote():
    options = [{"text": "{{points}}", "why": "a"}, {"text": "b", "why": "b", "right": True}]
    vote = create_room().go_to(edit_scene("w-and-b", options=options)).round
    assert (vote.title, vote.options, vote.right) == ("Two numbers", ["4", "b"], 1)
    line = create_room().go_to(edit_scene("w-and-b", ask="line")).round
    assert (line.options, line.right) == ([], None)


def test_scene_set_up_as_revealed_starts_closed():
    entry = {"id": "a", "title": "A", "question": "?", "setup": {"choices": {"revealed": True}}}
    round_ = create_room().go_to(question(entry)).round
    assert (round_.shown, round_.open) == (True, False)


@pytest.mark.parametrize(
    ("scene_id", "out_of_range"),
    [
        ("w-and-b", [[2], [0.5], [0, 1]]),
        ("by-hand", [[1], [2e103, 0]]),
        ("own-rate", [[0], [2e110], [0.1, 0.1]]),
        ("predict", [[0], [0.1]]),
    ],
    ids=["vote", "line", "rate", "none"],
)
def test_invalid_answer_is_rejected(scene_id, out_of_range):
    room = create_room(scene_id)
    for answer in [None, "1", [], [-1], [True], [[1]], [math.inf, 0], [math.nan], *out_of_range]:
        with pytest.raises(ValueError):
            submit_by_device(room, a=answer)
    assert room.turn.round.entries == {}


def test_only_members_of_running_room_can_answer():
    room = create_room()
    with expect_error(words.CLOSED):
        submit_by_device(room, stranger=[1])
    room.ended = True
    with expect_error(words.CLOSED):
        submit_by_device(room, a=[1])
    with expect_error(words.CLOSED):
        room.report("a", Work((), ()))


def test_resent_answer_counts_only_if_newer():
    room = create_room()
    round_id = room.turn.round.id
    assert room.answer("a", round_id, [0], turn=3) == Entry((0,), None, 3)
    for stale_revision in (2, 3):
        assert room.answer("a", round_id, [1], turn=stale_revision) == Entry((0,), None, 3)
    assert room.answer("a", round_id, [1], turn=4) == Entry((1,), None, 4)


def test_report_returns_whether_work_changed():
    room, work = create_room(), Work((0,), ())
    assert [room.report("a", each) for each in (work, work, Work((1,), ()))] == [True, False, True]
    assert (room.work, room.has_results) == ({"a": Work((1,), ())}, True)


def test_full_room_counts_concurrent_votes():
    participant_ids = [str(index) for index in range(300)]
    room = create_room("many-steps", participant_ids)
    with ThreadPoolExecutor(32) as pool:
        list(
            pool.map(
                lambda name: submit_by_device(room, **{name: [int(name) % 3]}), participant_ids
            )
        )
    assert room.turn.round.votes == [100, 100, 100]
    assert not room.join("7")
    with expect_error(words.FULL.format(most=300)):
        room.join("one more")


def test_rate_limit_is_per_device(clock):
    room = create_room()
    for elapsed_seconds, allowed_count in ((0, 30), (1, 3), (1000, 30)):
        clock.now += elapsed_seconds
        for _ in range(allowed_count):
            submit_by_device(room, a=[0])
        with expect_error(words.TOO_FAST):
            submit_by_device(room, a=[1])
        submit_by_device(room, b=[1])
    assert (room.turn.round.votes, room.used) == ([1, 1], clock.now)


def test_round_limit_drops_unanswered_rounds_first(clock):
    room = create_room()
    submit_by_device(room, a=[0])
    for _ in range(200):
        room.reveal(True)
        room.ask_again()
    assert [round_.number for round_ in room.rounds] == [1, *range(3, 202)]
    for _ in range(200):
        clock.now += 1
        submit_by_device(room, a=[0])
        room.ask_again()
    assert [round_.number for round_ in room.rounds] == list(range(202, 402))


def test_stage_computes_each_shared_value_once():
    stage = Stage(SCENES["predict"])
    values = [stage.once(name, lambda value=value: value) for name, value in ("a1", "a2", "b3")]
    assert values == ["1", "1", "3"]


def test_codes_are_stable_and_normalized():
    assert codes.code_of(KEY) == CODE
    assert codes.KEY.fullmatch(codes.new_secret())
    assert codes.tidied(" rdk-gq1 ") == "RDKGQ1"
    assert codes.tidied("b" * 13) == "B" * 12
    participant_ids = {codes.seat_of(device, code) for device in "ab" for code in "AB"}
    assert [len(participant_id) for participant_id in participant_ids] == [10] * 4
