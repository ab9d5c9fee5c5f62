"""The teacher's stored copy of a room, and validation of what comes back."""

import math

import pytest
from hypothesis import given

from lab.course.course import BUILT_IN
from lab.room import codes, records, results
from lab.room.crowd import crowd
from lab.room.room import Work
from tests.helpers.classroom import (
    CODE,
    SCENES,
    create_room,
    export_rows,
    load_class_fixture,
    restore_room,
    submit_by_device,
)
from tests.helpers.json_mutations import (
    DELETE,
    SMALL_VALUES,
    generate_json_mutations,
    replace_value,
)

LEGACY, PACKED = load_class_fixture(), load_class_fixture("class-v1-packed.json")
VOTE_ROUND, LINE_ROUND, FIRST_DEVICE = "round-e6dcfe52", "round-1790b24e", "68463980f6"


def load_modified(path, value, record=LEGACY):
    """Return the room in `record` with the value at `path` replaced, without key stretching."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(codes, "STRETCH", 1)
        return records.from_record(replace_value(record, path, value), BUILT_IN)


def test_round_trip_preserves_room():
    room = create_room("own-rate")
    submit_by_device(room, a=[0.1], b=[1e100])
    room.reveal(True)
    room.report("a", Work((0, 1), ("descend: climbs",)))
    room.go_to(SCENES["w-and-b"])
    submit_by_device(room, c=[0], b=[0])
    submit_by_device(room, b=[1])
    room.began, room.used, room.ended, room.own_course = 100.5, 179.0, True, True
    loaded = records.from_record(records.to_record(room), BUILT_IN)
    assert (loaded.began, loaded.used, loaded.ended, loaded.own_course) == (100.5, 120, True, True)
    restored = restore_room(room)
    assert (restored.code, restored.rounds, restored.work) == (CODE, room.rounds, room.work)
    assert (restored.turn.round, export_rows(restored)) == (room.turn.round, export_rows(room))


def test_frozen_records_load_same_results():
    legacy, packed = (records.from_record(record, BUILT_IN) for record in (LEGACY, PACKED))
    assert (legacy.code, legacy.ended, legacy.own_course) == (CODE, False, False)
    assert [row["count"] for row in export_rows(legacy) if row["kind"] == "vote"] == ["1", "2"]
    assert (packed.rounds, results.to_csv(packed)) == (legacy.rounds, results.to_csv(legacy))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("key", CODE),
        ("key", DELETE),
        ("began", math.inf),
        ("used", "1"),
        ("ended", 0),
        ("seats", [1]),
    ],
)
def test_invalid_head_has_no_room(field, value):
    assert load_modified(("head", field), value) is None


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(
            ("scene", 1),
            ("signature", 1),
            ("title", "\ud800"),
            ("ask", "poll"),
            ("options", [1, 2]),
        ),
        *(("right", 2), ("right", -1), ("number", 0), ("id", "x"), ("open", 1), ("shown", 1)),
        ("entries", "AAAA"),
    ],
    ids=ascii,
)
def test_invalid_round_is_skipped(field, value):
    assert [round_.number for round_ in load_modified((VOTE_ROUND, field), value).rounds] == [2, 3]


@pytest.mark.parametrize(
    ("round_name", "entry"),
    [
        *((VOTE_ROUND, [answer, None, 1]) for answer in ([2], [-1], [0.5], [0, 0])),
        (VOTE_ROUND, [[0], None, 0]),
        (LINE_ROUND, [[1], 1, 1]),
        (LINE_ROUND, [[1, math.inf], 1, 1]),
        (LINE_ROUND, [[1, 1], "1", 1]),
    ],
)
def test_invalid_entry_is_skipped(round_name, entry):
    rounds = load_modified((round_name, "entries", FIRST_DEVICE), entry).rounds
    expected = [2, 2, 2] if round_name == VOTE_ROUND else [3, 1, 2]
    assert [len(round_.entries) for round_ in rounds] == expected


def test_entries_require_question_and_known_device():
    assert load_modified((VOTE_ROUND, "ask"), "none").rounds[0].entries == {}
    assert load_modified(("head", "seats", 2), DELETE, PACKED).rounds[0].votes == [1, 1]


def test_oversized_lists_are_truncated():
    assert len(load_modified(("head", "seats"), list(map(str, range(301)))).seats) == 300
    assert len(load_modified((VOTE_ROUND, "options"), ["a"] * 9).rounds[0].options) == 8
    work = load_modified(("work", FIRST_DEVICE), [[0] * 13, ["a"] * 13]).work
    assert work == {FIRST_DEVICE: Work((0,) * 12, ("a",) * 12)}
    rounds = {f"round-{n}": LEGACY[VOTE_ROUND] | {"number": n} for n in range(201, 0, -1)}
    room = load_modified((), {"head": LEGACY["head"]} | rounds)
    assert [round_.number for round_ in room.rounds] == list(range(2, 202))


@pytest.mark.parametrize("work", [[[-1], []], [[], [1]]])
def test_invalid_work_is_skipped(work):
    assert load_modified(("work", FIRST_DEVICE), work).work == {}


@given(generate_json_mutations(LEGACY, PACKED, replacements=(None, DELETE, *SMALL_VALUES)))
def test_corrupted_record_loads_usable_room_or_none(record):
    if isinstance(record, dict) and (room := load_modified((), record)):
        assert export_rows(room)[-1]["count"] == str(len(room.seats))
        for scene_id in ("by-hand", "own-rate"):
            stage, round_ = room.go_to(SCENES[scene_id])
            if round_.ask != "vote":
                assert len(crowd(round_, stage.set_up.home).runs) <= len(round_.entries)


def test_head_field_of_invalid_record_is_none():
    assert [records.about(record, "key") for record in ({}, {"head": []})] == [None, None]


def test_archive_holds_five_latest_valid_classes():
    classes = [records.Past(f"C{index}", 1e9 - index, f"results {index}") for index in range(8)]
    entries = records.past_entries(classes)
    invalid = {"past-X": {"packed": "x", "began": 1}, "past-Y": entries["past-C0"] | {"began": -1}}
    assert records.past(dict(reversed(entries.items())) | invalid) == classes[:5]


@pytest.mark.parametrize("limit_name", ["PAST_ROOM", "MAX_UNPACKED_RESULTS"])
def test_archive_limits_are_shared_and_inclusive(monkeypatch, limit_name):
    classes = [records.Past(code, 1, "a" * 100) for code in "ABC"]
    entries = records.past_entries(classes)
    is_packed = limit_name == "PAST_ROOM"
    size = len(entries["past-A"]["packed"]) if is_packed else len('{"results": ""}') + 100
    for limit, expected in ((2 * size, ["past-A", "past-B"]), (2 * size - 1, ["past-A"])):
        monkeypatch.setattr(records, limit_name, limit)
        assert list(records.past_entries(classes)) == expected
    assert len(records.past(entries)) == (3 if is_packed else 2)
