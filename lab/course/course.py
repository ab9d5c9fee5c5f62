"""A teacher's course: its scenes, questions, settings and data."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from lab.challenges.syllabus import Counted
from lab.course import files
from lab.course.files import Kind
from lab.course.questions import Question
from lab.datasets.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Course:
    """Whatever it leaves out is the app's own, so with no fields it is the built-in course."""

    title: str = ""
    data: Dataset | None = None
    entries: Mapping[Kind, tuple[Question, ...]] = field(default_factory=dict)
    counted: Counted = None
    #: Whether a challenge's worked solution can be opened.
    solutions: bool = True
    #: Learners' answers are stored under this id, so it does not follow `title`.
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    @property
    def scenes(self) -> tuple[Question, ...]:
        """Its own."""
        return self.entries.get("scene", ())

    @cached_property
    def _marked(self) -> dict[Kind, list[Question]]:
        return {
            kind: [replace(entry, course=self.id) for entry in entries]
            for kind, entries in self.entries.items()
        }

    def listed(self, kind: Kind) -> list[Question]:
        """A ValueError if it needs one of the app's own files, and that has a mistake."""
        return self._marked.get(kind) or files.built_in(kind)


BUILT_IN = Course()
