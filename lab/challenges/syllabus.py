"""The challenges, as data/challenges.toml words them, and which of them count."""

import tomllib
from functools import cache
from typing import NamedTuple

from lab.datasets.catalog import DATA

#: Positions among all the challenges, from 0. None stands for the usual four.
Counted = tuple[int, ...] | None


class Challenge(NamedTuple):
    title: str
    functions: list[str]
    task: str
    hints: list[str]
    solution: str


class Syllabus(NamedTuple):
    starter: str
    every: list[Challenge]
    counted: tuple[int, ...]

    @property
    def challenges(self) -> list[Challenge]:
        return [self.every[at] for at in self.counted]

    @property
    def extras(self) -> list[Challenge]:
        """Optional, and outside the score."""
        return [challenge for at, challenge in enumerate(self.every) if at not in self.counted]


@cache
def _usual() -> Syllabus:
    content = tomllib.loads((DATA / "challenges.toml").read_text(encoding="utf-8"))
    challenges, extras = (
        [Challenge(**table) for table in content.get(kind, [])] for kind in ("challenge", "extra")
    )
    return Syllabus(content["starter"], challenges + extras, tuple(range(len(challenges))))


def syllabus(counted: Counted = None) -> Syllabus:
    return _usual()._replace(counted=counted) if counted else _usual()
