"""A teacher's hold on a room. The key is in their browser's storage, and never in an address."""

from dataclasses import dataclass, field
from typing import Any

from lab.course.course import BUILT_IN
from lab.room import codes, records, results
from lab.room.room import Room
from lab.room.rooms import ROOMS, expired
from ui.shell import bell, courses, state, stored_entries, words


@dataclass
class Lectern:
    room: Room | None = None
    #: Until the browser has said whether it has a class running already.
    starting: bool = False
    #: Whether the code is on show, in place of the scene; and whether the class is not a new one.
    inviting: bool = False
    resumed: bool = False
    #: The scene that this tab last showed. A move from it moves the room.
    scene: str | None = None
    own_course: bool = False
    #: Counts the times that the room's runs have been played.
    plays: int = 0
    #: The stored class while the server has no room for it, cached to parse the record only once.
    restored: Room | None = None
    #: The label of the button whose request to end the class awaits confirmation.
    pending_end: str | None = None
    #: Whether this tab has ended a class, and not yet dismissed the prompt to download its results.
    just_ended: bool = False
    #: Results that starting a class would delete, and whether the teacher has agreed to that.
    archive_overflow: list[records.Past] = field(default_factory=list)
    allow_overflow: bool = False

    def request_end(self, label: str | None) -> None:
        self.pending_end = label

    def dismiss_notices(self) -> None:
        self.pending_end, self.just_ended, self.archive_overflow = None, False, []

    def invite(self, inviting: bool) -> None:
        self.inviting, self.resumed = inviting, False

    def play(self) -> None:
        self.plays += 1


def mine() -> Lectern:
    return state.remember("lectern", Lectern)


def _record() -> stored_entries.Entries:
    if not (kept := stored_entries.entries("class")).heard:
        raise state.Halt
    return kept


def sync_last_room() -> Room | None:
    """Return the class that this browser last led, after reconciling the server and the record.

    The server may have answers that arrived while no teacher tab was open. After a restart, only
    the record says that the class has ended.
    """
    held, record = mine(), _record().values
    key = records.about(record, "key")
    if not (room := ROOMS.find_by_key(key)):
        cached = (room for room in (held.room, held.restored) if room and room.key == key)
        room = held.restored = next(cached, None) or records.from_record(record, BUILT_IN)
        if room is None:
            return None
        if not expired(room):
            return room  # Paused: the record is the only copy, and names the scene to resume.
        room, held.restored = ROOMS.register_ended(room), None
        bell.ring(room.code, "phones")
    if room.turn or room.ended:  # Otherwise another tab is opening it, and needs the stored scene.
        keep(room)
    return room


def earlier() -> list[records.Past]:
    return records.past(_record().values)


def _plan_archive(last: Room | None) -> tuple[dict[str, Any], list[records.Past]]:
    """Return the record changes that archive `last`, and the results that would not fit."""
    if not (last and last.has_results):
        return {}, []
    newest = records.Past(last.code, last.began, results.to_csv(last).decode())
    classes = [newest, *earlier()][: records.MOST_PAST]
    entries = records.past_entries(classes)
    removals = dict.fromkeys(name for name in _record().values if name.startswith(records.PAST))
    return removals | entries, [one for one in classes if records.PAST + one.code not in entries]


def _write_changes(changes: dict[str, Any]) -> None:
    kept = _record()
    for name, value in changes.items():
        if kept.values.get(name) != value:
            kept.put(name, value)


def keep(room: Room) -> None:
    stored = _record().values
    if records.about(stored, "key") != room.key and not mine().starting:
        return  # Another tab has started another class.
    removals = dict.fromkeys(name for name in stored if name.startswith(records.ROUND))
    _write_changes(removals | records.to_record(room))


def _take(room: Room) -> None:
    """Open it, if it is not open, on the course and the scene that it was on."""
    visit, held, record = state.visit(), mine(), _record().values
    if room.key == records.about(record, "key"):
        visit.use_course(room.own_course)
    room.course = courses.chosen()
    room.own_course = held.own_course = visit.own_course is True
    held.room = ROOMS.open(room)
    if not held.room.turn:
        scenes, stored = room.course.listed("scene"), records.about(record, "scene")
        wanted = stored if room.key == records.about(record, "key") else visit.scene
        held.room.go_to(next((scene for scene in scenes if scene.id == wanted), scenes[0]))
        bell.ring(room.code, "phones")
    held.scene = None
    visit.lead(room.code)


def start(*, allow_overflow: bool = False) -> None:
    """Resume this browser's class, or start one, on the next run.

    Unless `allow_overflow` is set, no class starts if the results of earlier ones would not fit.
    """
    mine().starting, mine().allow_overflow = True, allow_overflow


def _begin() -> None:
    held, last = mine(), sync_last_room()
    held.resumed = last is not None and not last.ended
    held.dismiss_notices()
    archive_changes, overflow = _plan_archive(None if held.resumed else last)
    if overflow and not held.allow_overflow:
        held.starting, held.archive_overflow = False, overflow
        return
    key = codes.new_secret()
    _take(last if last and held.resumed else Room(key, codes.code_of(key), BUILT_IN))
    assert held.room
    _write_changes(archive_changes)
    keep(held.room)
    held.starting, held.inviting = False, True
    state.visit().project(True)


def end() -> None:
    held = mine()
    if room := held.room:
        room.ended = True
        keep(room)
        bell.ring(room.code, "phones", "teacher")
    held.inviting, held.pending_end, held.just_ended = False, None, True
    state.visit().leave_room()


def led() -> Room | None:
    """The room that this tab leads. Without its key, an address that names it joins it.

    Until the browser has said what it keeps, the page ends here.
    """
    visit, held = state.visit(), mine()
    try:
        if held.starting:
            _begin()
        if visit.teach is None:
            held.inviting = False
            return None
        if held.room is None or ROOMS.find(visit.teach) is not held.room:
            last = sync_last_room()
            if last is None or last.code != visit.teach:
                led_here = held.room is not None and held.room.code == visit.teach
                if led_here or _record().values.get(records.PAST + visit.teach):
                    raise ValueError(words.CLASS_OVER)
                visit.join(visit.teach)
                return None
            if last.ended:
                raise ValueError(words.CLASS_OVER)
            _take(last)
    except ValueError as problem:
        held.starting = False
        visit.leave_room()
        visit.notify(str(problem))
        return None
    assert held.room
    # As with the scene: a tab that has just changed course moves the room, and any other follows.
    if visit.own_course not in (held.own_course, None):
        held.room.own_course = visit.own_course is True
    held.own_course = held.room.own_course
    visit.use_course(held.own_course)
    held.room.course = courses.chosen()
    return held.room
