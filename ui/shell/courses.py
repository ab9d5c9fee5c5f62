"""The visitor's own course, which their browser keeps; and the choice between it and the host's."""

import hashlib
from dataclasses import dataclass, field, replace

from lab.course import course_file
from lab.course.course import Course
from lab.course.words import A_COURSE
from lab.saving import document, link
from ui.shell import state, stored_entries, words

MOST_UNDOS = 20


@dataclass
class Draft:
    course: Course | None = None
    #: The stored text that it was read from, or saved as.
    packed: object = None
    earlier: list[Course | None] = field(default_factory=list)


def _nothing_beside(_name: str) -> bytes:
    raise ValueError(words.DAMAGED)


def _parse_course(packed: object) -> Course:
    try:
        content = link.unpack(packed, document.MAX_FILE_BYTES // 4, document.COLLECTION_LIMITS)
    except ValueError:  # Its messages describe a link, not a stored course.
        raise ValueError(words.DAMAGED) from None
    if not isinstance(content, dict):
        raise ValueError(words.DAMAGED)
    return course_file.from_table(content, words.YOUR_COURSE, _nothing_beside)


def heard() -> bool:
    """Whether the browser has said what it keeps. The first call asks it."""
    return stored_entries.entries("course").heard


def draft() -> Draft:
    """As this tab or another last left it. Until the browser has said, the page ends here."""
    if not heard():
        raise state.Halt
    mine, store = state.remember("own-course", Draft), stored_entries.entries("course")
    if (packed := store.values.get("packed")) != mine.packed:
        mine.course, mine.packed, mine.earlier = None, packed, []
        try:
            mine.course, store.read_error = _parse_course(packed) if packed else None, None
        except ValueError as problem:
            store.read_error, mine.packed = str(problem), None
            del store.values["packed"]
    return mine


def own_or_new() -> Course:
    """A first course begins with the host's settings."""
    if own := draft().course:
        return own
    return Course(A_COURSE, counted=hosted().counted, solutions=hosted().solutions)


def _store(course: Course | None) -> None:
    mine = draft()
    mine.course, mine.packed = course, course and link.pack(course_file.to_table(course))
    stored_entries.entries("course").put("packed", mine.packed)


def use(own: bool) -> None:
    """In this tab, and in any that is next opened."""
    state.visit().use_course(own)
    stored_entries.entries("course").put("used", own)


def keep(course: Course | None) -> None:
    """As one step that can be undone."""
    mine = draft()
    mine.earlier = [*mine.earlier, mine.course][-MOST_UNDOS:]
    _store(course)


def undo() -> None:
    if earlier := draft().earlier:
        _store(earlier.pop())


def _hash_draft() -> str:
    return hashlib.sha256(str(draft().packed).encode()).hexdigest()


def mark_downloaded() -> None:
    stored_entries.entries("course").put("downloaded", _hash_draft())


def is_downloaded() -> bool:
    """Return whether the visitor's course is as it was at its last download."""
    return stored_entries.entries("course").values.get("downloaded") == _hash_draft()


def hosted() -> Course:
    """A mistake in it stops the page."""
    try:
        return course_file.hosted()
    except ValueError as problem:
        raise state.Halt(problem) from None


def under_the_host(course: Course) -> Course:
    """No visitor's course shows what the host's hides."""
    return (
        course if hosted().solutions or not course.solutions else replace(course, solutions=False)
    )


def chosen(*, wait: bool = True) -> Course:
    """The visitor's own if it is in use, and otherwise the host's."""
    visit = state.visit()
    if visit.own_course is None and (heard() or wait):
        used = stored_entries.entries("course").values.get("used") is True
        visit.use_course(draft().course is not None and used)
    if visit.own_course and (own := draft().course):
        return own
    return hosted()
