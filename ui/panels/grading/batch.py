"""One visitor's uploaded submissions, and how far their grading has got."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from lab.challenges.jobs import Errand
from lab.challenges.marking import Marking, mark
from lab.homework import bundle, gradebook
from lab.homework.bundle import Bundle
from lab.homework.gradebook import Graded
from ui.shell import state, uploads


@dataclass
class Batch:
    name: str = field(default_factory=uploads.new_key)
    upload: str = field(default_factory=uploads.new_key)
    #: Why the last upload was refused. What was there stays.
    problem: str = ""
    bundle: Bundle = field(default_factory=lambda: Bundle([], []))
    #: By place in the bundle. A script that a rerun has replaced may still add one, harmlessly.
    _graded: dict[int, Graded] = field(default_factory=dict)
    #: The submission that the browser is running, by its place.
    running: tuple[int, Errand[Marking]] | None = None
    in_browser: int = 0

    def take(self) -> None:
        files = state.value(self.upload) or []
        entries: list[bundle.Entry] = [(f.name, partial(io.BytesIO, f.getvalue())) for f in files]
        if not entries:
            return
        try:
            with uploads.turn:
                self.bundle, self.problem = self.bundle.plus(bundle.from_files(entries)), ""
        except ValueError as problem:
            self.problem = str(problem)
        self.upload = uploads.new_key()
        uploads.drop_streamlits_copy()

    def clear(self) -> None:
        vars(self).update(vars(Batch()))

    @property
    def graded(self) -> list[Graded]:
        return [one for _, one in sorted(self._graded.copy().items())]

    def grade(self) -> Iterator[int]:
        """Those that are left, in the sandbox, each after its place is yielded."""
        graded = self._graded
        for at, submission in enumerate(self.bundle.submissions):
            if at not in graded:
                yield at
                graded.setdefault(at, gradebook.grade(submission))

    @property
    def waiting(self) -> list[int]:
        return [at for at, one in sorted(self._graded.copy().items()) if one.wants_more]

    def advance(self) -> None:
        """Take the browser's finished submission, and give it the next."""
        graded, running = self._graded, self.running
        if running and (marking := running[1].result):
            graded[running[0]] = gradebook.marked(graded[running[0]].submission, marking)
            self.running, self.in_browser = None, self.in_browser + 1
        if self.running is None and (waiting := self.waiting):
            errand = Errand(mark(graded[waiting[0]].submission.code or "", full=True))
            self.running = waiting[0], errand
            if errand.job is None:
                self.advance()
