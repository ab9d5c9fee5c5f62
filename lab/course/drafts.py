"""Editing a course. Each change gives a new one, or a ValueError and no change."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from lab.course import course_file, words
from lab.course.course import Course
from lab.course.questions import Question, Table, question, text

LONGEST_ID = 40


def _with(course: Course, scenes: Sequence[Question]) -> Course:
    if len(scenes) > (most := course_file.MOST["scene"]):
        raise ValueError(words.TOO_MANY_SCENES.format(most=most))
    changed = replace(course, entries={**course.entries, "scene": tuple(scenes)})
    course_file.check_saved_size(changed)
    return changed


def _free(wanted: str, taken: Iterable[str], joint: str) -> str:
    used = set(taken)
    numbered = (f"{wanted}{joint}{number}" for number in count(2))
    return next(name for name in numbered if name not in used) if wanted in used else wanted


def _scene(course: Course, entry: Table, lesson: str) -> Question:
    course_file.check_size(entry)
    return replace(question(entry, course.data), lesson=lesson)


def retitled(course: Course, title: str) -> Course:
    course_file.check_size({"title": title})
    return replace(course, title=text({"title": title}, "title"))


def with_lesson(course: Course, lesson: Sequence[Question]) -> Course:
    """A copy of these scenes, as a lesson at the end."""
    scenes = list(course.scenes)
    name = _free(lesson[0].lesson or words.A_LESSON, (scene.lesson for scene in scenes), " ")
    for scene in lesson:
        free = _free(scene.id, (other.id for other in scenes), "-")
        scenes.append(replace(scene, id=free, entry=scene.entry | {"id": free}, lesson=name))
    return _with(course, scenes)


def with_scene(course: Course, entry: Table) -> Course:
    """At the end of the last lesson, under an id made from its title."""
    words_in_it = re.findall("[a-z0-9]+", str(entry["title"]).lower()[:LONGEST_ID])
    name = _free("-".join(words_in_it) or "scene", (scene.id for scene in course.scenes), "-")
    lesson = course.scenes[-1].lesson if course.scenes else ""
    return _with(course, [*course.scenes, _scene(course, {"id": name} | entry, lesson)])


def without(course: Course, at: int) -> Course:
    return _with(course, course.scenes[:at] + course.scenes[at + 1 :])


def moved(course: Course, at: int, to: int) -> Course:
    """It takes the other scene's place, and so joins that scene's lesson."""
    scenes = list(course.scenes)
    lesson = scenes[to].lesson
    scenes.insert(to, replace(scenes.pop(at), lesson=lesson))
    return _with(course, scenes)


def reworded(course: Course, at: int, changes: Table) -> Course:
    """An empty field is left out."""
    scenes = list(course.scenes)
    entry = {key: value for key, value in (scenes[at].entry | changes).items() if value}
    if changes.keys() & {"before", "after"} or ("options" in entry) != bool(scenes[at].options):
        entry.pop("ask", None)  # It follows from those.
    scenes[at] = _scene(course, entry, scenes[at].lesson)
    return _with(course, scenes)


def relessoned(course: Course, at: int, name: str) -> Course:
    """From this scene to the end of its lesson, the scenes belong to a lesson of this name."""
    scenes, name = list(course.scenes), name.strip()
    old = scenes[at].lesson
    if name == old:
        return course
    course_file.check_size({"lesson": name})
    renamed = [n for n in range(at, len(scenes)) if scenes[n].lesson == old]
    joins = at > 0 and name == scenes[at - 1].lesson
    if not joins and at > 0 and not name:
        raise ValueError(words.EMPTY_TEXT.format(name="lesson"))
    if not joins and any(scene.lesson == name for scene in scenes):
        raise ValueError(words.LESSON_ELSEWHERE.format(name=name))
    for n in renamed:
        scenes[n] = replace(scenes[n], lesson=name)
    return _with(course, scenes)
