"""One class. The teacher's thread and every phone's use it at once."""

import threading
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from lab.course.course import Course
from lab.course.questions import Question
from lab.room import words
from lab.room.rounds import Entry, Round, Stage

MOST_SEATS = 300
#: Past this, the oldest round goes, and first any that nobody answered.
MOST_ROUNDS = 200
#: A device can send this many answers at once, and then so many a second.
BURST, PER_SECOND = 30, 3


class Work(NamedTuple):
    """All that a room learns of a student's code."""

    #: The challenges that it passes, by position.
    passed: tuple[int, ...]
    #: In the app's own words.
    mistakes: tuple[str, ...]


@dataclass
class Allowance:
    left: float = BURST
    since: float = field(default_factory=lambda: time.monotonic())

    def spend(self) -> None:
        now = time.monotonic()
        self.left, self.since = min(BURST, self.left + PER_SECOND * (now - self.since)), now
        if self.left < 1:
            raise ValueError(words.TOO_FAST)
        self.left -= 1


class Turn(NamedTuple):
    """What the room is looking at."""

    stage: Stage
    round: Round


@dataclass(eq=False)
class Room:
    key: str
    code: str
    course: Course
    #: By the wall clock, since a restart must not renew a room.
    began: float = field(default_factory=lambda: time.time())
    used: float = field(default_factory=lambda: time.time())
    ended: bool = False
    #: Whether the course is the one that the teacher's browser keeps.
    own_course: bool = False
    turn: Turn | None = None
    #: These three are replaced and never changed, so they can be read without the lock.
    rounds: tuple[Round, ...] = ()
    seats: dict[str, Allowance] = field(default_factory=dict)
    work: dict[str, Work] = field(default_factory=dict)
    _lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def has_results(self) -> bool:
        return bool(self.work) or any(asked.entries for asked in self.rounds)

    # The teacher

    def rounds_of(self, stage: Stage) -> list[Round]:
        same = (stage.scene.id, stage.signature)
        return [asked for asked in self.rounds if (asked.scene, asked.signature) == same]

    def _begin(self, stage: Stage) -> Turn:
        kept = list(self.rounds)
        fresh = Round.of(stage, kept[-1].number + 1 if kept else 1)
        if len(kept) >= MOST_ROUNDS:
            del kept[next((at for at, old in enumerate(kept) if not old.entries), 0)]
        self.rounds, self.turn = (*kept, fresh), Turn(stage, fresh)
        return self.turn

    def go_to(self, scene: Question) -> Turn:
        """A scene that was asked before is as it was left."""
        with self._lock:
            self.used, now = time.time(), self.turn and self.turn.stage.scene
            if self.turn and now and (now.entry, now.data) == (scene.entry, scene.data):
                return self.turn
            stage = Stage(scene)
            if earlier := self.rounds_of(stage):
                self.turn = Turn(stage, earlier[-1])
                return self.turn
            turn = self._begin(stage)
            if stage.set_up.revealed:
                self.reveal(True)
            return turn

    def reveal(self, shown: bool) -> None:
        """Hiding the answer again does not reopen the vote: everyone has seen it."""
        with self._lock:
            if self.turn:
                self.turn.round.shown, self.turn.round.open = shown, False

    def ask_again(self) -> None:
        with self._lock:
            if self.turn and (self.turn.round.entries or not self.turn.round.open):
                self.turn.round.open = False
                self._begin(self.turn.stage)

    # A student. Each is refused with a ValueError.

    def join(self, seat: str) -> bool:
        """Whether the seat is new."""
        with self._lock:
            if seat in self.seats:
                return False
            if len(self.seats) >= MOST_SEATS:
                raise ValueError(words.FULL.format(most=MOST_SEATS))
            self.seats = self.seats | {seat: Allowance()}
            return True

    def _hear(self, seat: str) -> None:
        if seat not in self.seats or self.ended:
            raise ValueError(words.CLOSED)
        self.seats[seat].spend()
        self.used = time.time()

    def answer(self, seat: str, round_id: str, given: object, turn: int | None = None) -> Entry:
        """`turn` comes with an answer that a device sends again, after a restart."""
        with self._lock:
            self._hear(seat)
            now = self.turn
        if now is None or now.round.id != round_id:
            raise ValueError(words.CLOSED)
        answer, loss = now.stage.scored(given)  # It may take a run, and holds nobody else up.
        with self._lock:
            before = now.round.entries.get(seat)
            if before and turn is not None and turn <= before.turn:
                return before
            if not now.round.open:
                raise ValueError(words.CLOSED)
            entry = Entry(answer, loss, turn or (before.turn + 1 if before else 1))
            now.round.entries = now.round.entries | {seat: entry}
            return entry

    def restore_entry(self, participant_id: str, asked: Round, entry: Entry) -> bool:
        """Store an `entry` that was counted before a restart, even if `asked` has since closed.

        Returns False, and changes nothing, if `asked` already has that entry or a later one.
        """
        with self._lock:
            if (current := asked.entries.get(participant_id)) and current.turn >= entry.turn:
                return False
            self.join(participant_id)
            asked.entries = asked.entries | {participant_id: entry}
            return True

    def report(self, seat: str, work: Work) -> bool:
        """Whether it is news."""
        with self._lock:
            if self.work.get(seat) == work:
                return False
            self._hear(seat)
            self.work = self.work | {seat: work}
            return True
