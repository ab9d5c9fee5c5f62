"""A student's seat in a room. The browser stores the device id and a receipt for each answer."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lab.challenges.marking import Marking
from lab.course.course import Course
from lab.numbers.checked import count
from lab.room import codes, receipts, records, results
from lab.room.room import Room
from lab.room.rooms import LIFETIME, ROOMS
from ui.shell import bell, courses, state, stored_entries


def _get_receipts() -> dict[str, Any]:
    stored = stored_entries.entries("seat").values.get("receipts")
    return stored if isinstance(stored, dict) else {}


def _get_device_id() -> str | None:
    device = stored_entries.entries("seat").values.get("device")
    return device if isinstance(device, str) and codes.KEY.fullmatch(device) else None


@dataclass
class Seat:
    code: str
    #: The room that was last joined under this code. It may have ended since.
    room: Room | None = None
    name: str = ""
    #: Why it could not be joined; or why the last answer, in the round with this id, did not count.
    refusal: str = ""
    refused_in: str = ""

    @property
    def joined(self) -> Room | None:
        return self.room if self.room and ROOMS.find(self.code) is self.room else None

    @property
    def returning(self) -> bool:
        """Whether this device has been in a room with this code."""
        return stored_entries.entries("seat").values.get("room") == self.code

    @property
    def has_ended(self) -> bool:
        """Whether the server or this browser knows that the class has ended."""
        if ROOMS.find(self.code):
            return False
        stored = stored_entries.entries("seat").values
        expires = stored.get("expires") if self.returning else None
        expired = isinstance(expires, int | float) and time.time() > expires
        return expired or stored.get("ended") == self.code or bool(ROOMS.find_ended(self.code))

    def answer(self, round_id: str, given: object, turn: int | None = None) -> None:
        if not (room := self.joined):
            return
        try:
            entry = room.answer(self.name, round_id, given, turn)
        except ValueError as problem:
            self.refusal, self.refused_in = str(problem), round_id
            return
        self.refusal = ""
        updated = receipts.add_receipt(_get_receipts(), room, self.name, round_id, entry)
        stored_entries.entries("seat").put("receipts", updated)
        bell.ring(self.code, "teacher")

    def restore_answers(self) -> None:
        """Give the running or ended room this device's answers that a restart has lost."""
        kept, device = stored_entries.entries("seat"), _get_device_id()
        if not (device and (room := ROOMS.find(self.code) or ROOMS.find_ended(self.code))):
            return
        if receipts.redeem_receipts(_get_receipts(), room, codes.seat_of(device, self.code)):
            bell.ring(self.code, "teacher")
        if room.ended and self.returning and kept.values.get("ended") != self.code:
            kept.put("ended", self.code)

    def _resend_unsigned_answer(self, room: Room) -> None:
        """Resend the `last` answer that version 0.2.0 stored, if its round is still open."""
        last, asked = (
            stored_entries.entries("seat").values.get("last"),
            room.turn and room.turn.round,
        )
        if isinstance(last, dict) and asked and asked.open and last.get("round") == asked.id:
            with suppress(ValueError):
                turn = count("", last.get("turn"), 1, records.LARGEST)
                self.answer(asked.id, last.get("answer"), turn)

    def join(self) -> None:
        kept, room = stored_entries.entries("seat"), ROOMS.find(self.code)
        if room is None:
            self.restore_answers()
        if room is None or room is self.room or room.turn is None:
            return
        if not (device := _get_device_id()):
            kept.put("device", device := codes.new_secret())
        self.name, self.refusal = codes.seat_of(device, self.code), ""
        try:
            if room.join(self.name):
                bell.ring(self.code, "teacher")
        except ValueError as problem:
            self.refusal = str(problem)
            return
        self.room = room
        kept.put("room", self.code)
        kept.put("expires", room.began + LIFETIME)
        self.restore_answers()
        self._resend_unsigned_answer(room)


def taken() -> Seat | None:
    """For a visitor whose address names a room. Until the browser has said, the page ends here."""
    if (code := state.visit().room) is None:
        return None
    if not stored_entries.entries("seat").heard:
        raise state.Halt
    mine = state.remember("room-seat", lambda: Seat(code))
    if mine.code != code:
        vars(mine).update(vars(Seat(code)))
    mine.join()
    return mine


def sync_last_membership() -> Seat | None:
    """Restore this browser's answers to the class that it last joined, without rejoining.

    Returns its seat, whose `room` is None while the class is paused. Returns None if storage is
    not loaded yet or there is no class to go back to.
    """
    stored = stored_entries.entries("seat").values
    if not isinstance(code := stored.get("room"), str):
        return None
    code = codes.tidied(code)
    # Read before the receipts are sent, so that a caller can detect a room that opens meanwhile.
    membership = Seat(code, ROOMS.find(code))
    membership.restore_answers()
    # Version 0.2.0 stored no `expires`, so its class may have been months ago.
    is_recent = "expires" in stored or membership.room
    return membership if is_recent and not membership.has_ended else None


def course(*, wait: bool = True) -> Course:
    """The course that this visitor's pages follow: their room's, their own, or the host's."""
    mine = taken()
    if mine and (room := mine.joined):
        return courses.under_the_host(room.course)
    if mine and mine.returning and not mine.has_ended:  # The teacher may still resume the class.
        return replace(courses.hosted(), solutions=False)
    return courses.under_the_host(courses.chosen(wait=wait))


def report(marking: Marking | None) -> None:
    """Tell the room, if there is one, which challenges pass and which mistakes were named."""
    mine = taken()
    if marking and mine and (room := mine.joined):
        with suppress(ValueError):  # The next run sends it again.
            if room.report(mine.name, results.work_of(marking)):
                bell.ring(mine.code, "teacher")
