"""The rooms of one server. They are in its memory, and nowhere else on it."""

import secrets
import threading
import time
from collections import deque
from dataclasses import replace

from lab.course.course import BUILT_IN
from lab.room import words
from lab.room.room import Room

MOST_ROOMS = 50
HOUR = 3600
#: A room ends this long after it was last used, and this long after it began.
IDLE, LIFETIME = 3 * HOUR, 12 * HOUR
#: When the server is full, a room that nobody has joined makes way after this long.
EMPTY = 600


def expired(room: Room) -> bool:
    now = time.time()
    return room.ended or now > room.used + IDLE or now > room.began + LIFETIME


class Rooms:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        #: An ended room may hold, or still receive, answers that its teacher's browser lacks.
        self._ended: deque[Room] = deque(maxlen=MOST_ROOMS)
        self._lock = threading.Lock()

    def _append_ended(self, room: Room) -> Room:
        """Mark `room` as ended, and retain a copy without the course's scenes and data."""
        room.ended = True
        course = replace(BUILT_IN, counted=room.course.counted)
        self._ended.append(replace(room, course=course, turn=None))
        return self._ended[-1]

    def _sweep(self) -> None:
        for room in [room for room in self._rooms.values() if expired(room)]:
            self._append_ended(room)
            del self._rooms[room.code]

    def find(self, code: str) -> Room | None:
        with self._lock:
            self._sweep()
            return self._rooms.get(code)

    def find_ended(self, code: str) -> Room | None:
        """Return the room with `code` if it is among the last `MOST_ROOMS` that ended."""
        with self._lock:
            self._sweep()
            return next((room for room in self._ended if room.code == code), None)

    def find_by_key(self, key: object) -> Room | None:
        """Return the running or ended room that `key` controls."""
        if not (isinstance(key, str) and key.isascii()):
            return None
        with self._lock:
            self._sweep()
            rooms = (*self._rooms.values(), *self._ended)
            return next((room for room in rooms if secrets.compare_digest(room.key, key)), None)

    def register_ended(self, room: Room) -> Room:
        """Add an ended `room` from a teacher's record, and return the registered copy."""
        with self._lock:
            existing = next((other for other in self._ended if other.key == room.key), None)
            return existing or self._append_ended(room)

    def open(self, room: Room) -> Room:
        """This room or, if another tab has opened it already, that one. Or a ValueError."""
        with self._lock:
            self._sweep()
            if there := self._rooms.get(room.code):
                if not secrets.compare_digest(there.key, room.key):
                    raise ValueError(words.CODE_TAKEN)
                return there
            if len(self._rooms) >= MOST_ROOMS:
                unused = (r for r in self._rooms.values() if time.time() > r.used + EMPTY)
                if not (empty := next((r for r in unused if not r.seats), None)):
                    raise ValueError(words.TOO_MANY_ROOMS.format(most=MOST_ROOMS))
                del self._rooms[empty.code]
            self._rooms[room.code] = room
            return room


ROOMS = Rooms()
