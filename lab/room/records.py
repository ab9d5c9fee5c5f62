"""A room as its teacher's browser keeps it, so that a restarted server can open it again.

What comes back is checked, and a damaged part is left out.
"""

import base64
import json
import math
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from core.validate import finite
from lab.course.course import Course
from lab.course.course_file import MOST_OPTIONS
from lab.course.questions import Ask
from lab.datasets.timeline import LATEST
from lab.numbers.checked import between, count, flag, one_of
from lab.room import codes
from lab.room.room import MOST_ROUNDS, MOST_SEATS, Allowance, Room, Work
from lab.room.rounds import Entry, Round
from lab.saving import link

HEAD, WORK, ROUND, PAST = "head", "work", "round-", "past-"
#: The results of so many earlier classes are kept, in so many characters.
MOST_PAST, PAST_ROOM = 5, 400_000
#: Bytes of all earlier results once unpacked. Every row repeats its title, so they compress well.
MAX_UNPACKED_RESULTS = 40_000_000
LARGEST = 10**9
MOST_MISTAKES = 12
#: When the room was last used is stored to this many seconds, so that not every click rewrites it.
GRAIN = 60
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, struct.error)
#: A packed entry, by the round's `ask`: index in `seats`, turn, loss (NaN for None) and answer.
#: As JSON, `MOST_SEATS` x `MOST_ROUNDS` lines would fill localStorage; packed, they take half.
ENTRY_FORMATS = {"vote": "<HIfB", "line": "<HId2d", "rate": "<HIdd", "none": "<HId"}


def _pack_entries(asked: Round, entries: Mapping[str, Entry], indices: Mapping[str, int]) -> str:
    pack = struct.Struct(ENTRY_FORMATS[asked.ask]).pack
    rows = (
        pack(indices[seat], turn, math.nan if loss is None else loss, *answer)
        for seat, (answer, loss, turn) in entries.items()
    )
    return base64.b64encode(b"".join(rows)).decode()


def _unpack_entries(packed: str, ask: str, seats: list[str]) -> dict[str, Any]:
    """Return `[answer, loss, turn]` by seat, unvalidated: the form that version 0.2.0 stored."""
    rows = struct.iter_unpack(ENTRY_FORMATS[ask], base64.b64decode(packed))
    return {
        seats[index]: [answer, None if math.isnan(loss) else loss, turn]
        for index, turn, loss, *answer in rows
        if index < len(seats)
    }


def to_record(room: Room) -> dict[str, Any]:
    """As JSON will give it back."""
    # Entries are read before seats, so that a device that joins meanwhile has an index.
    snapshots = [(asked, asked.entries) for asked in room.rounds]
    indices = {seat: index for index, seat in enumerate(room.seats)}
    head = {
        "key": room.key,
        "began": room.began,
        "used": room.used // GRAIN * GRAIN,
        "ended": room.ended,
        "own": room.own_course,
        "scene": room.turn and room.turn.round.scene,
        "seats": list(indices),
        "counted": room.course.counted and list(room.course.counted),
    }
    work = {seat: [list(passed), list(named)] for seat, (passed, named) in room.work.items()}
    rounds = {
        ROUND + asked.id: vars(asked) | {"entries": _pack_entries(asked, entries, indices)}
        for asked, entries in snapshots
    }
    return {HEAD: head, WORK: work, **rounds}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    value.encode()  # Half of a surrogate pair cannot be sent to a browser.
    return value


def parse_entry(stored: Any, asked: Round) -> Entry:
    """Validate `[answer, loss, turn]` as an entry of `asked`, or raise one of `DAMAGE`."""
    given, loss, turn = stored
    ask, options = asked.ask, len(asked.options)
    if len(given) != (2 if ask == "line" else 1) or ask == "none":
        raise TypeError
    vote = ask == "vote"
    answer = tuple(count("", n, 0, options - 1) if vote else finite("", n) for n in given)
    return Entry(answer, None if loss is None else finite("", loss), count("", turn, 1, LARGEST))


def _round(stored: Any, seats: list[str]) -> Round:
    options = [_text(option) for option in stored["options"][:MOST_OPTIONS]]
    one_of("", stored["ask"], get_args(Ask))
    asked = Round(
        _text(stored["scene"]),
        _text(stored["signature"]),
        _text(stored["title"]),
        stored["ask"],
        options,
        None if stored["right"] is None else count("", stored["right"], 0, len(options) - 1),
        count("", stored["number"], 1, LARGEST),
        bytes.fromhex(stored["id"])[:4].hex(),
        flag("", stored["open"]),
        flag("", stored["shown"]),
    )
    entries = stored["entries"]
    if isinstance(entries, str):
        entries = _unpack_entries(entries, asked.ask, seats)
    for seat in seats:
        with suppress(*DAMAGE):
            asked.entries[seat] = parse_entry(entries[seat], asked)
    return asked


def from_record(record: Mapping[str, Any], course: Course) -> Room | None:
    """It is not yet on any scene. None if the record holds no room."""
    try:
        head = record[HEAD]
        if not codes.KEY.fullmatch(key := head["key"]):
            return None
        began, used = finite("", head["began"]), finite("", head["used"])
        room = Room(key, codes.code_of(key), course, began, used, flag("", head["ended"]))
        room.own_course = head["own"] is True
        room.seats = {_text(seat): Allowance() for seat in head["seats"][:MOST_SEATS]}
    except DAMAGE:
        return None
    with suppress(*DAMAGE):
        counted = tuple(count("", index, 0, LARGEST) for index in head["counted"][:MOST_MISTAKES])
        room.course = replace(course, counted=counted)
    rounds = []
    for name in [name for name in record if name.startswith(ROUND)]:
        with suppress(*DAMAGE):
            rounds.append(_round(record[name], list(room.seats)))
    room.rounds = tuple(sorted(rounds, key=lambda asked: asked.number)[-MOST_ROUNDS:])
    for seat in room.seats:
        with suppress(*DAMAGE):
            passed, named = (part[:MOST_MISTAKES] for part in record[WORK][seat])
            places = tuple(count("", at, 0, LARGEST) for at in passed)
            room.work[seat] = Work(places, tuple(map(_text, named)))
    return room


def about(record: Mapping[str, Any], field: str) -> object:
    """One of the head's fields, unchecked."""
    head = record.get(HEAD)
    return head.get(field) if isinstance(head, dict) else None


class Past(NamedTuple):
    code: str
    began: float
    #: As CSV.
    results: str


def past(record: Mapping[str, Any]) -> list[Past]:
    """Earlier classes, the latest first."""
    found, remaining = [], MAX_UNPACKED_RESULTS
    for name in [name for name in record if name.startswith(PAST)][-2 * MOST_PAST :]:
        with suppress(*DAMAGE):
            results = _text(link.unpack(record[name]["packed"], max(remaining, 1))["results"])
            remaining -= len(results)
            began = between("", record[name]["began"], 0, LATEST)
            found.append(Past(codes.tidied(name.removeprefix(PAST)), began, results))
    return sorted(found, key=lambda one: -one.began)


def past_entries(classes: list[Past]) -> dict[str, Any]:
    """Return record entries for the first `MOST_PAST` of `classes`, skipping any that do not fit.

    Both limits are shared by all entries: `PAST_ROOM` packed, and `MAX_UNPACKED_RESULTS` unpacked.
    """
    entries, packed_total, unpacked_total = {}, 0, 0
    for code, began, results in classes[:MOST_PAST]:
        content = {"results": results}
        packed, unpacked_size = link.pack(content), len(json.dumps(content))
        if (
            packed_total + len(packed) <= PAST_ROOM
            and unpacked_total + unpacked_size <= MAX_UNPACKED_RESULTS
        ):
            entries[PAST + code] = {"began": began, "packed": packed}
            packed_total, unpacked_total = (
                packed_total + len(packed),
                unpacked_total + unpacked_size,
            )
    return entries
