"""The run that Beyond the line shows, how it is being looked at, and its own undo history.

It belongs to a desk. It is on a built-in set of its own, or else shares the desk's own data.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from core.validate import whole
from lab.datasets.catalog import DEFAULT_SET, builtin
from lab.datasets.dataset import Dataset
from lab.numbers.checked import flag, one_of
from lab.runs import words
from lab.runs.beyond import changes
from lab.runs.beyond.training import Training
from lab.runs.experiment import MAX_STEPS
from lab.runs.history import History
from lab.runs.sample import Sample

#: The flats lie along a line, so a bench beside them begins on points that do not.
FIRST_SET = "bumps"
CHARTS = ("scatter", "curve", "picture")


@dataclass(frozen=True)
class Look:
    """As in a desk's View."""

    step: int | None = None
    log: bool = True
    method: bool = False
    enlarged: str | None = None

    def __post_init__(self) -> None:
        flag(words.THE_LOG, self.log)
        flag(words.THE_METHOD, self.method)
        if self.step is not None:
            whole(words.THE_STEP, self.step, MAX_STEPS)
        if self.enlarged is not None:
            one_of(words.THE_ENLARGED, self.enlarged, CHARTS)


LOOK_OPTIONS = tuple(field.name for field in fields(Look))


class Bench:
    def __init__(self, run: Training, look: Look | None = None, *, kept: bool = True) -> None:
        self.run, self.look = run, look or Look()
        #: Whether it is worth storing: one that nobody has changed can be begun again.
        self.kept = kept
        #: What Reset returns to, where that is not the data set with the usual settings.
        self.home: tuple[Training, Look] | None = None
        self.history = History[Training](lambda run: [run])

    @classmethod
    def beside(cls, points: Sample) -> Bench:
        first = Sample(builtin(FIRST_SET)) if points.data.key == DEFAULT_SET else points
        return cls(changes.begun(first), kept=False)

    @property
    def step(self) -> int:
        """The step on show."""
        last = 0 if self.run.obstacle else self.run.last
        return last if self.look.step is None else min(self.look.step, last)

    def put(self, run: Training, look: Look | None = None) -> None:
        """As one step that can be undone."""
        if run != self.run:
            self.history.note(self.run.bare())
            self.run = run
        self.look, self.kept = look or self.look, True

    def move_to(self, points: Sample) -> None:
        if points.data != self.run.data:
            self.put(changes.moved(self.run, points), replace(self.look, step=None))

    def follow(self, before: Sample, now: Sample) -> None:
        """The desk's points have changed. That matters if own data came, went or changed."""
        if not now.data.key and now.data == self.run.data:
            self.put(replace(self.run, edits=now.edits))
        elif not now.data.key and now.data != before.data:
            self.move_to(now)
        elif not self.run.data.key:
            # Back to the work that it was on before that data came, if there was any.
            self.history.keep(lambda run: run.data.key)
            past = self.history.past
            self.run = past.pop() if past else changes.moved(self.run, Sample(now.data))
        self.forget_all_but(now.data)

    def forget_all_but(self, own: Dataset) -> None:
        """Undo must not reach own data that the desk no longer holds."""
        self.history.keep(lambda run: run.data.key or run.data == own)

    def edited(self, edit: Mapping[str, Any]) -> tuple[Training, Look]:
        options = {key: edit[key] for key in LOOK_OPTIONS if key in edit}
        return changes.changed(self.run, edit), replace(self.look, **options)

    def act(self, action: object) -> None:
        if action == "reset":
            usual = changes.begun(Sample(self.run.data)), replace(self.look, step=None)
            self.put(*self.home or usual)
        elif action in ("undo", "redo"):
            self.run = self.history.travel(self.run.bare(), back=action == "undo") or self.run
            self.kept = True
        else:
            raise ValueError(words.NOT_AN_ACTION)
