"""Opening, finding and expiring the rooms of a server."""

from dataclasses import replace

import pytest

from lab.course import drafts
from lab.course.course import BUILT_IN
from lab.room import words
from lab.room.room import Room
from lab.room.rooms import Rooms
from tests.helpers.classroom import CODE, KEY, SCENES, create_room, restore_room, submit_by_device

HOUR = 3600


def create_empty_room(name):
    return Room(f"key-{name}", str(name), BUILT_IN)


def test_only_same_key_reopens_code():
    registry, room = Rooms(), create_room()
    assert registry.open(room) is registry.open(restore_room(room)) is room
    assert registry.find_by_key(KEY) is room
    assert [registry.find_by_key(key) for key in ("f" * 32, "é", None)] == [None] * 3
    with pytest.raises(ValueError) as error:
        registry.open(Room("f" * 32, CODE, BUILT_IN))
    assert str(error.value) == words.CODE_TAKEN


def test_full_registry_evicts_room_that_was_empty_for_ten_minutes(clock):
    registry = Rooms()
    opened = [registry.open(create_empty_room(index)) for index in range(50)]
    opened[0].join("a")
    clock.now += 600
    with pytest.raises(ValueError, match="50"):
        registry.open(create_empty_room("new"))
    clock.now += 1
    registry.open(create_empty_room("new"))
    assert [registry.find(code) for code in "012"] == [opened[0], None, opened[2]]


def test_room_expires_after_three_idle_hours_or_twelve_hours(clock):
    registry, start = Rooms(), clock.now
    idle, active = (registry.open(create_empty_room(name)) for name in ("idle", "active"))
    for elapsed, expected in (
        (3 * HOUR, [idle, active]),
        (3 * HOUR + 1, [None, active]),
        (12 * HOUR, [None, active]),
        (12 * HOUR + 1, [None, None]),
    ):
        clock.now = start + elapsed
        active.go_to(SCENES["predict"])
        assert [registry.find("idle"), registry.find("active")] == expected
    assert idle.ended


@pytest.mark.parametrize("find", [lambda r: r.find_by_key(KEY), lambda r: r.find_ended(CODE)])
def test_expired_room_retains_answers_but_not_course(clock, find):
    registry, room = Rooms(), create_room()
    room.course = replace(drafts.with_lesson(BUILT_IN, [SCENES["predict"]]), counted=(1,))
    submit_by_device(registry.open(room), a=[1])
    assert registry.find_ended(CODE) is None
    clock.now += 4 * HOUR
    ended = find(registry)
    assert (ended.ended, ended.turn, ended.rounds[0].votes) == (True, None, [0, 1])
    assert (ended.course.scenes, ended.course.counted) == ((), (1,))
    assert (registry.find(CODE), registry.find_ended("OTHER")) == (None, None)


def test_expired_room_frees_its_code():
    registry = Rooms()
    registry.open(create_room()).ended = True
    assert not registry.open(Room("f" * 32, CODE, BUILT_IN)).ended


def test_last_fifty_ended_rooms_are_registered_once():
    registry = Rooms()
    ended = [registry.register_ended(create_empty_room(index)) for index in range(51)]
    assert registry.register_ended(create_empty_room(7)) is ended[7]
    assert [registry.find_ended(code) for code in "01"] == [None, ended[1]]
