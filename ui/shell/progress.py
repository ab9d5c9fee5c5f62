"""A visitor's attempts at questions, and their place in the lessons, kept in their browser."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lab.course.attempts import Attempt, parse_answer, serialize_answer
from lab.course.questions import Question
from lab.homework.hand_in import SubmittedAnswer
from lab.homework.quiz_scores import KINDS, Questions
from ui.shell import state, stored_entries
from ui.shell.stored_entries import Entries

UNTRIED = {"answer": None, "revealed": False, "desk": None}
#: Among the answers, the id of the scene that a lone learner last saw.
PLACE = "place"


@dataclass
class Progress:
    attempts: dict[str, Attempt] = field(default_factory=dict)
    #: Each attempt's record as it was restored or last saved. Until then it has none.
    saved: dict[str, object] = field(default_factory=dict)
    #: Those that a click may have changed since they were last saved; and those on this page.
    unsaved: set[str] = field(default_factory=set)
    on_page: set[str] = field(default_factory=set)
    projector: bool = False
    place: str | None = None


def _stores(name: str) -> list[Entries]:
    """Return the stores that the attempt `name` is read from. It is written to the first.

    Projector mode has only the tab's store, so a class never sees the teacher's own answers.
    """
    if state.visit().projector:
        return [stored_entries.entries("scenes")]
    persistent = stored_entries.entries("answers")
    return (
        [persistent, stored_entries.entries("scenes")]
        if name.startswith("scene-")
        else [persistent]
    )


def _forget(progress: Progress, name: str) -> None:
    progress.attempts.pop(name, None)
    progress.saved.pop(name, None)
    progress.unsaved.discard(name)


def _copy_scene_changes(progress: Progress, scene_id: str | None) -> dict[str, Attempt]:
    """Return the changed scene `scene_id` without its answer, so a prepared link can be projected.

    In a scene that asks for a line or a rate, the changes are the answer, and are not returned.
    """
    for name, mine in progress.attempts.items():
        scene = mine.question
        is_on_screen = name.startswith("scene-") and scene.id == scene_id
        if is_on_screen and scene.ask not in ("line", "rate") and mine.changes:
            copy = Attempt(scene, mine.desk)
            copy.reveal(False)
            return {name: copy}
    return {}


def _progress() -> Progress:
    visit = state.visit()
    progress = state.remember("progress", lambda: Progress(projector=visit.projector))
    if progress.projector != visit.projector:  # Each mode has its own attempts.
        attempts = _copy_scene_changes(progress, visit.scene) if visit.projector else {}
        vars(progress).update(vars(Progress(attempts, projector=visit.projector)))
    return progress


def _name(kind: str, question: Question) -> str:
    """A course's answers are kept apart from the app's own, and from another course's."""
    return f"{kind}-{question.id}--{question.course}".removesuffix("--")


def attempt(kind: str, question: Question) -> Attempt:
    progress, name = _progress(), _name(kind, question)
    if name in (news := _stores(name)[0].news):
        news.remove(name)
        _forget(progress, name)
    mine = progress.attempts.get(name)
    # A teacher may have edited it.
    if mine is None or (mine.question.setup, mine.question.data) != (question.setup, question.data):
        mine = progress.attempts[name] = Attempt.begin(question, name)
    mine.question = question
    progress.unsaved.add(name)
    progress.on_page.add(name)
    _restore(progress, name)
    return mine


def tried(kind: str, question: Question) -> bool:
    name = _name(kind, question)
    mine = _progress().attempts.get(name)
    return _record(name) != UNTRIED or bool(mine and (mine.answer or mine.revealed))


def _index_by_name(asked: Questions) -> dict[str, Question]:
    return {_name(kind, question): question for kind in asked for question in asked[kind]}


def _is_graded(name: str) -> bool:
    return name.partition("-")[0] in KINDS


def get_submitted_answers(asked: Questions) -> dict[str, SubmittedAnswer] | None:
    """Return the first answer to each graded question, or None until storage has loaded.

    Questions outside `asked` are included, since a class's course is gone once the class ends.
    """
    store, questions = stored_entries.entries("answers"), _index_by_name(asked)
    if not store.heard:
        return None
    submitted = {}
    for name, record in store.values.items():
        if not (_is_graded(name) and isinstance(record, dict)):
            continue
        if answer := parse_answer(record.get("first")) or parse_answer(record):
            answer = questions[name].migrate_answer(answer) if name in questions else answer
            revealed = "first" in record or record.get("revealed") is True
            submitted[name] = SubmittedAnswer(answer, revealed, name.partition("--")[2])
    return submitted


def replace_answers(asked: Questions, submitted: Mapping[str, SubmittedAnswer]) -> None:
    """Replace every stored answer to a graded question with `submitted`."""
    store = stored_entries.entries("answers")
    names = {name.partition("--")[0]: name for name in _index_by_name(asked)}
    records = {name: UNTRIED for name in store.values if _is_graded(name)}
    for name, (answer, revealed, course_id) in submitted.items():
        if _is_graded(name):
            # A version 1 hand-in names no course, so it is taken to be for the one in use.
            key = names.get(name, name) if course_id is None else name
            records[key] = UNTRIED | serialize_answer(answer) | {"revealed": revealed}
    for key, record in records.items():
        _forget(_progress(), key)
        store.put(key, record)


def _record(name: str) -> object:
    return next((kept.values[name] for kept in _stores(name) if name in kept.values), UNTRIED)


def _restore(progress: Progress, name: str) -> bool:
    if name not in progress.saved and all(kept.heard for kept in _stores(name)):
        progress.saved[name] = _record(name)
        progress.attempts[name].restore(progress.saved[name])
    return name in progress.saved


def save() -> None:
    """At the end of a run."""
    progress = _progress()
    for name in list(progress.unsaved):
        if not _restore(progress, name):
            continue
        mine, stores = progress.attempts[name], _stores(name)
        if name not in stores[0].news and (record := mine.record()) != progress.saved[name]:
            progress.saved[name] = record
            stores[0].put(name, record)
        if name not in progress.on_page:
            mine.desk.put_away()
            progress.unsaved.remove(name)
    progress.on_page = set()


def place() -> str | None:
    """The scene to go back to, if any. Until the browser has said, the page ends here."""
    if state.visit().projector:
        return None
    kept = stored_entries.entries("answers")
    if not kept.heard:
        raise state.Halt
    scene = kept.values.get(PLACE)
    return scene if isinstance(scene, str) else None


def keep_place(scene: Question) -> None:
    """Only on a move, or two tabs would take the place from each other for ever."""
    progress = _progress()
    if not progress.projector and progress.place != scene.id:
        progress.place = scene.id
        stored_entries.entries("answers").put(PLACE, scene.id)
