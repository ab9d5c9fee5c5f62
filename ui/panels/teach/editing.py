"""The course editor's working state, through which every change to the course goes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lab.course import any_data, files
from lab.course.course import Course
from ui.panels.teach import words
from ui.shell import courses, state, uploads


class Unsaved(NamedTuple):
    typed: dict[str, Any]
    problem: str


@dataclass
class Editing:
    section: str = "Scenes"
    #: The id of the scene that is being reworded; and by id, what cannot be saved yet.
    scene: str = ""
    unsaved: dict[str, Unsaved] = field(default_factory=dict)
    problem: str = ""
    upload: str = field(default_factory=uploads.new_key)
    #: A course that would replace the draft, and what is said of it.
    offered: any_data.Offer | None = None

    def change(self, make: Callable[[], Course | None]) -> bool:
        """If it is refused, the course stays as it was."""
        try:
            course = make()
        except ValueError as problem:
            self.problem = files.brief(problem)
            return False
        is_new, self.problem = courses.draft().course is None, ""
        courses.keep(course)
        if is_new or course is None:
            courses.use(course is not None)
        return True

    def accept(self) -> None:
        if offered := self.offered:
            self.change(lambda: offered.course)
            courses.use(True)
            self.section, self.offered, self.scene, self.unsaved = "Scenes", None, "", {}

    def propose(self, make: Callable[[], any_data.Offer], *, ask: bool = False) -> None:
        try:
            self.offered, self.problem = make(), ""
        except ValueError as problem:
            self.offered, self.problem = None, str(problem)
        if not (ask or courses.draft().course):
            self.accept()


def editing() -> Editing:
    return state.remember("editing", Editing)


def place_of(scene: str) -> tuple[Course, int]:
    """The course as it is now, and this scene's place in it; or a ValueError."""
    course = courses.own_or_new()
    if scene not in (ids := [other.id for other in course.scenes]):
        raise ValueError(words.SCENE_GONE)
    return course, ids.index(scene)
