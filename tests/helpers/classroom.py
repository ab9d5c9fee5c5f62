"""Rooms, courses and class records, including records in the format of version 0.2.0."""

import csv
import io
import json
import random
import time

from lab.course import drafts
from lab.course.course import BUILT_IN
from lab.room import records, results
from lab.room.room import Room
from tests.helpers.format_fixtures import FORMAT_DIRECTORY

SCENES = {scene.id: scene for scene in BUILT_IN.listed("scene")}
#: Four scenes on its own data, which ask for a vote, a line, a rate and nothing, and one question.
COURSE_TEXT = (FORMAT_DIRECTORY / "course-v1.toml").read_text("utf-8")
KEY, CODE = "0123456789abcdef" * 2, "RDKGQJ"
DEVICE_COUNT, ROUND_COUNT, OPTION_COUNT = 300, 200, 8
#: Chromium's localStorage quota for an origin, in UTF-16 code units.
STORAGE_QUOTA = 5_242_880


def serialize_record(record):
    """Return `record` as `JSON.stringify` writes it."""
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def parse_results(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def export_rows(room):
    return parse_results(results.to_csv(room))


def edit_scene(scene_id, **changes):
    """Return a built-in scene with `changes` to its fields."""
    return drafts.reworded(drafts.with_lesson(BUILT_IN, [SCENES[scene_id]]), 0, changes).scenes[0]


def create_room(scene_id="w-and-b", participant_ids="abc"):
    room = Room(KEY, CODE, BUILT_IN)
    room.go_to(SCENES[scene_id])
    for participant_id in participant_ids:
        room.join(participant_id)
    return room


def submit_by_device(room, **answers_by_participant):
    for participant_id, answer in answers_by_participant.items():
        room.answer(participant_id, room.turn.round.id, answer)


def restore_room(room):
    """Return `room` as a restarted server rebuilds it from the teacher's record."""
    record = json.loads(json.dumps(records.to_record(room), allow_nan=False))
    restored = records.from_record(record, BUILT_IN)
    restored.go_to(SCENES[records.about(record, "scene")])
    return restored


def load_class_fixture(file_name="class-v1.json"):
    return json.loads((FORMAT_DIRECTORY / file_name).read_text("utf-8"))


def _build_entry(rng, ask):
    if ask == "vote":
        return [[rng.randrange(OPTION_COUNT)], None, rng.randint(1, 9)]
    answer = [rng.random() for _ in range(2 if ask == "line" else 1)]
    return [answer, 1e4 * rng.random(), rng.randint(1, 99)]


def build_legacy_record(asks, title="A scene", option="An option", round_count=ROUND_COUNT):
    """Return a running class in which every device answered every round, cycling over `asks`."""
    rng = random.Random(0)
    participant_ids = [f"{rng.getrandbits(40):010x}" for _ in range(DEVICE_COUNT)]
    mistakes = [f"gradients: a long name for mistake number {index}" for index in range(12)]
    now = time.time()
    head = {
        "key": KEY,
        "began": now,
        "used": now,
        "ended": False,
        "own": False,
        "seats": participant_ids,
    }
    record = {
        "head": head | {"scene": "w-and-b"},
        "work": {participant_id: [list(range(7)), mistakes] for participant_id in participant_ids},
    }
    for index in range(round_count):
        ask, round_id = asks[index % len(asks)], f"{index:08x}"
        record[f"round-{round_id}"] = {
            "scene": f"{index:060}",
            "signature": round_id,
            "title": title,
            "ask": ask,
            "options": [option] * OPTION_COUNT if ask == "vote" else [],
            "right": 0 if ask == "vote" else None,
            "number": index + 1,
            "id": round_id,
            "open": False,
            "shown": True,
            "entries": {
                participant_id: _build_entry(rng, ask) for participant_id in participant_ids
            },
        }
    return record
