"""A class record loads completely, and fits localStorage, with every limit reached at once."""

import json
import random
from dataclasses import replace

import pytest

from lab.course import drafts
from lab.course.course import BUILT_IN, Course
from lab.course.course_file import LONGEST
from lab.room import records, results
from lab.room.room import MOST_ROUNDS, MOST_SEATS, Room
from lab.room.rounds import MAX_OPTION_LENGTH
from lab.saving import link
from tests.helpers import classroom
from tests.helpers.sweeps import sample_cases
from ui.shell import stored_entries

#: The longest packed course that ui/web/storage.js accepts.
MAX_COURSE_LENGTH = 1_000_000
#: Left for the same browser's quiz answers and draft code.
RESERVED_LENGTH = 500_000
#: Two UTF-16 code units, and twelve characters when escaped as ASCII.
EMOJI = "\N{CHART WITH UPWARDS TREND}"
LONGEST_TITLE = EMOJI * LONGEST["title"]


def load_record(record):
    return stored_entries.parse_store("class", classroom.serialize_record(record))


def measure_length(record):
    return len(classroom.serialize_record(record).encode("utf-16-le")) // 2


def build_past_class(index, row_count):
    """Return results whose rows each have a long title and an incompressible number."""
    rng = random.Random(index)
    rows = (f'"rate","{"ж," * 60}","{rng.random():.12f}",,,,,,,,\r\n' for _ in range(row_count))
    return records.Past(f"C{index}", 1e9 - index, "".join(rows))


@pytest.mark.parametrize("asks", sample_cases(["vote", "line", "vote line rate"], 0, ["line"]))
def test_largest_class_fits_beside_largest_course_and_loads_completely(asks):
    legacy = classroom.build_legacy_record(asks.split(), LONGEST_TITLE, EMOJI * MAX_OPTION_LENGTH)
    room = records.from_record(legacy, BUILT_IN)
    archive = [build_past_class(index, 5_000) for index in range(records.MOST_PAST)]
    archive_entries = records.past_entries(archive)
    assert measure_length(archive_entries) > 0.8 * records.PAST_ROOM

    record = records.to_record(room) | archive_entries
    assert measure_length(record) < classroom.STORAGE_QUOTA - MAX_COURSE_LENGTH - RESERVED_LENGTH
    loaded = load_record(record)
    restored = records.from_record(loaded, BUILT_IN)
    assert sum(len(round_.entries) for round_ in restored.rounds) == MOST_SEATS * MOST_ROUNDS
    assert (restored.rounds, restored.work) == (room.rounds, room.work)
    assert records.past(loaded) == archive


@pytest.mark.parametrize("ask", sample_cases(["vote", "line"], 0, ["vote"]))
def test_largest_legacy_record_survives_migration(ask):
    legacy = classroom.build_legacy_record([ask], option="[{," * 666)
    assert 0.9 * classroom.STORAGE_QUOTA < measure_length(legacy) < classroom.STORAGE_QUOTA
    migrated = records.to_record(records.from_record(load_record(legacy), BUILT_IN))
    restored = records.from_record(load_record(migrated), BUILT_IN)
    assert len(restored.rounds) == classroom.ROUND_COUNT
    for round_ in restored.rounds:
        expected = legacy[records.ROUND + round_.id]
        assert round_.options == expected["options"]
        assert json.loads(json.dumps(round_.entries)) == expected["entries"]


def test_round_truncates_long_options():
    (scene,) = [scene for scene in BUILT_IN.listed("scene") if scene.id == "w-and-b"]
    options = [{"text": "a" * 501, "why": "a", "right": True}, {"text": "b" * 500, "why": "b"}]
    course = drafts.reworded(drafts.with_lesson(Course("Mine"), [scene]), 0, {"options": options})
    room = Room(classroom.KEY, classroom.CODE, course)
    room.join("seat")
    room.answer("seat", room.go_to(course.scenes[0]).round.id, [0])
    (round_,) = records.from_record(load_record(records.to_record(room)), BUILT_IN).rounds
    assert (round_.options, round_.votes) == (["a" * 499 + "…", "b" * 500], [1, 0])


def test_restored_class_counts_same_challenges():
    room = records.from_record(classroom.build_legacy_record(["vote"], round_count=1), BUILT_IN)
    room.course = replace(BUILT_IN, counted=(0, 5))
    restored = records.from_record(load_record(records.to_record(room)), BUILT_IN)
    assert results.passes(restored) == results.passes(room)


def test_legacy_archive_of_several_megabytes_loads():
    past = build_past_class(0, 25_000)
    packed = link.pack({"results": past.results})
    assert len(packed) < records.PAST_ROOM
    assert records.past({"past-C0": {"began": past.began, "packed": packed}}) == [past]


def test_oversized_results_do_not_displace_earlier_ones():
    classes = [build_past_class(0, 40_000), build_past_class(1, 10)]
    assert records.past(records.past_entries(classes)) == classes[1:]
