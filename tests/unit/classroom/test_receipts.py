"""An answer that a room has counted is restored from its receipt, and no other answer is."""

import pytest

from lab.course.course import BUILT_IN
from lab.room import receipts, records
from lab.room.room import MOST_ROUNDS
from lab.room.rounds import Entry
from tests.helpers.classroom import SCENES, create_room


def submit_answer(room, answer):
    """Answer the current round as device "a", and return that device's receipts."""
    room.join("a")
    round_id = room.turn.round.id
    return receipts.add_receipt({}, room, "a", round_id, room.answer("a", round_id, answer))


@pytest.mark.parametrize(
    ("scene_id", "answer"), [("w-and-b", [1]), ("by-hand", [0.1, -2]), ("own-rate", [1e100])]
)
def test_receipt_restores_answer_after_reveal_and_end(scene_id, answer):
    room = create_room(scene_id, "")
    restored = records.from_record(records.to_record(room), BUILT_IN)
    issued = submit_answer(room, answer)
    restored.go_to(SCENES[scene_id])
    restored.reveal(True)
    restored.go_to(SCENES["errors"])
    restored.ended = True
    assert receipts.redeem_receipts(issued, restored, "a")
    assert restored.rounds[0].entries == room.rounds[0].entries
    assert list(restored.seats) == ["a"]


def test_receipt_replaces_only_older_answer():
    room = create_room()
    older = submit_answer(room, [0])
    restored = records.from_record(records.to_record(room), BUILT_IN)
    newer = submit_answer(room, [1])
    changes = [receipts.redeem_receipts(each, restored, "a") for each in (newer, newer, older)]
    assert (changes, restored.rounds[0].votes) == ([True, False, False], [0, 1])


def test_any_restored_round_counts_as_change():
    room = create_room()
    first_round = room.turn.round
    issued = submit_answer(room, [0])
    room.ask_again()
    issued |= submit_answer(room, [1])
    first_round.entries = {}
    assert receipts.redeem_receipts(issued, room, "a")


def test_receipt_is_bound_to_answer_device_round_and_room():
    room = create_room()
    restored = records.from_record(records.to_record(room), BUILT_IN)
    ((round_id, receipt),) = submit_answer(room, [1]).items()
    for invalid in (receipt.replace("[[1]", "[[0]"), receipt[1:], "é" * 30, "\ud800", None, [1]):
        assert not receipts.redeem_receipts({round_id: invalid}, restored, "a")
    assert not receipts.redeem_receipts({round_id: receipt}, restored, "b")
    other_round = restored.go_to(SCENES["errors"]).round
    assert not receipts.redeem_receipts({other_round.id: receipt}, restored, "a")
    restored.key = "f" * 32
    assert not receipts.redeem_receipts({round_id: receipt}, restored, "a")
    assert not restored.has_results


def test_device_stores_one_receipt_for_each_recent_round():
    room, issued = create_room(), {}
    for index in [*range(MOST_ROUNDS), 0, MOST_ROUNDS]:
        issued = receipts.add_receipt(issued, room, "a", str(index), Entry((0,), None, 1))
    assert set(issued) == {str(index) for index in range(MOST_ROUNDS + 1) if index != 1}
