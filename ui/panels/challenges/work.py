"""What the server knows of a visitor's code: its marks, and its results on their experiment."""

import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lab.challenges import sandbox
from lab.challenges.jobs import Errand, perform
from lab.challenges.marking import Marking, mark
from lab.challenges.overlay import HELD_BUDGET, Overlay, overlay
from lab.challenges.source import MAX_SOURCE
from lab.challenges.syllabus import syllabus
from lab.runs.experiment import Experiment
from ui.shell import state
from ui.widgets import full_python

MOST_HINTS = 100
#: Code that takes longer than this on a small run is slow by itself, and waits for a release.
HELD_SECONDS = 0.3
#: All of a learner's runs can share one worker.
OWNER = "learner"


@dataclass
class Drawing:
    """The learner's results on one experiment. It holds their data, so it is let go with that."""

    experiment: Experiment | None = None
    #: While an errand is out, this is still the one before.
    overlay: Overlay = field(default_factory=Overlay)
    errand: Errand[Overlay] | None = None
    begun: float = 0.0

    def collect(self) -> bool:
        """Whether the errand has just come back."""
        if self.errand is None or self.errand.result is None:
            return False
        self.overlay, self.errand = self.errand.result, None
        return True


def _drawing() -> Drawing:
    return state.remember("overlay", Drawing)


@dataclass
class Work:
    """The draft itself lives in the browser. This is the version that was last run."""

    heard: bool = False
    source: str | None = None
    #: How many hints have been opened, for each challenge.
    hints: list[int] = field(default_factory=lambda: [0] * len(syllabus().every))
    marking: Marking | None = None
    #: The same source's marking in the browser, if it needs that. Once back, it replaces the other.
    errand: Errand[Marking] | None = None
    #: Until whatever is held is let go.
    too_slow_to_follow: bool = False

    def receive(self, key: str) -> None:
        message = state.message(key)
        source, hints = message.get("source"), message.get("hints")
        self.heard, self.marking, self.errand = True, None, None
        vars(_drawing()).update(vars(Drawing()))
        # One character past the limit is enough to refuse it.
        self.source = source[: MAX_SOURCE + 1] if isinstance(source, str) else None
        opened = (hints if isinstance(hints, list) else []) + [0] * len(self.hints)
        self.hints = [
            n if n in range(MOST_HINTS) and type(n) is int else 0 for n in opened[: len(self.hints)]
        ]

    def for_browser(self) -> dict[str, object]:
        """What ui/web/draft.js needs."""
        return {
            "starter": syllabus().starter,
            "known": self.heard,
            "canRun": sandbox.enabled(),
            "longest": MAX_SOURCE,
        }

    @property
    def in_browser(self) -> bool:
        return self.errand is not None and self.errand.result is not None

    @property
    def awaited(self) -> Errand[Any] | None:
        """What the browser has to run next."""
        return self.errand if self.errand and self.errand.job else _drawing().errand

    def mark(self) -> None:
        self.too_slow_to_follow = False
        if self.source is not None and self.marking is None and sandbox.enabled():
            self.marking = perform(mark(self.source, full=False), sandbox.run)
            if self.marking.wants_more:
                self.errand = Errand(mark(self.source, full=True))
        if self.errand and self.errand.result not in (None, self.marking):
            self.marking, _drawing().experiment = self.errand.result, None

    def overlay(self, experiment: Experiment, *, spare_only: bool = False) -> Overlay:
        drawing, bare = _drawing(), experiment.bare()
        if self.marking is None:
            return Overlay()
        if drawing.experiment != bare:
            task, drawing.begun = overlay(self.marking, experiment), time.monotonic()
            if self.in_browser:
                drawing.errand = Errand(task)
            else:
                drawing.overlay = perform(task, partial(sandbox.run, spare_only=spare_only))
            drawing.experiment = bare
        drawing.collect()
        return drawing.overlay

    def follow(self, experiment: Experiment, reply: object) -> tuple[Overlay | None, object]:
        """The overlay while something is held, if that keeps nobody waiting; and the next order."""
        drawing = _drawing()
        if self.too_slow_to_follow or experiment.size * (experiment.steps + 1) > HELD_BUDGET:
            return None, None
        begun = drawing.begun if reply else time.monotonic()
        full_python.deliver(drawing.errand, reply)
        try:
            if drawing.collect() or not (reply and drawing.errand):
                self.overlay(experiment, spare_only=True)
        except sandbox.BusyError:
            return None, None
        self.too_slow_to_follow = time.monotonic() - begun > HELD_SECONDS
        return drawing.overlay, full_python.order(drawing.errand, OWNER)


def current() -> Work:
    return state.remember("work", Work)
