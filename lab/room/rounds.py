"""One asking of one scene, and what each device has answered."""

import hashlib
import json
import math
import secrets
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import numpy as np

from core.scaling import Line
from lab.course.attempts import Attempt
from lab.course.facts import fill
from lab.course.questions import Ask, Question
from lab.numbers.checked import between, count, pair
from lab.room import words
from lab.runs import report
from lab.runs.experiment import LARGEST_LR, LARGEST_PARAMETER, SMALLEST_LR

#: An option's position; a slope and an intercept; or a rate.
Answer = tuple[float, ...]
#: Characters of an option that a round records. Every round stores its options in localStorage.
MAX_OPTION_LENGTH = 500


def _truncate_option(text: str) -> str:
    return text if len(text) <= MAX_OPTION_LENGTH else f"{text[: MAX_OPTION_LENGTH - 1]}…"


class Entry(NamedTuple):
    answer: Answer
    #: Of the line, or at the end of the run. None for a vote, and for a loss that overflows.
    loss: float | None
    #: Counts the device's changes, so that an older copy never replaces a newer one.
    turn: int


class Stage:
    """A scene as it is set up, and what is worked out from it, for every phone to share."""

    def __init__(self, scene: Question) -> None:
        self.scene, self.set_up = scene, Attempt.begin(scene, "stage")
        self._known: dict[Hashable, Any] = {}
        self._lock = threading.RLock()
        asked = [
            scene.setup,
            scene.data.fingerprint,
            scene.ask,
            [(o.text, o.right) for o in scene.options],
        ]
        #: Answers stand for as long as this stays the same.
        self.signature = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:8]

    def once[T](self, name: Hashable, work: Callable[[], T]) -> T:
        """The first phone to ask does the work, and the others wait for it."""
        with self._lock:
            if name not in self._known:
                self._known[name] = work()
            return cast(T, self._known[name])

    @np.errstate(all="ignore")
    def scored(self, given: object) -> tuple[Answer, float | None]:
        """An answer and its loss, always on the scene's own points; or a ValueError."""
        run, ask = self.set_up.desk.experiment, self.scene.ask
        if ask == "line":
            line = Line(*pair(words.AN_ANSWER, given, LARGEST_PARAMETER))
            answer, loss = tuple(line), run.loss_of(line)
        elif ask == "none" or not isinstance(given, list | tuple) or len(given) != 1:
            raise ValueError(words.NOT_AN_ANSWER)
        elif ask == "vote":
            return (count(words.AN_ANSWER, given[0], 0, len(self.scene.options) - 1),), None
        else:
            answer = (between(words.AN_ANSWER, given[0], SMALLEST_LR, LARGEST_LR),)
            path = run.with_settings(lr=answer[0]).path
            loss = path.losses[-1] if path.steps == run.affordable_steps else math.inf
        return answer, float(report.shown_loss(run, loss)) if math.isfinite(loss) else None


@dataclass
class Round:
    scene: str
    signature: str
    #: The scene's words are kept, so that the results outlast any change to the course.
    title: str
    ask: Ask
    options: list[str]
    right: int | None
    #: Its place among the room's rounds.
    number: int
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    #: Whether answers are still taken, and whether the scene's own is on show.
    open: bool = True
    shown: bool = False
    #: By seat. It is replaced and never changed, so it can be read without a lock.
    entries: dict[str, Entry] = field(default_factory=dict)

    @classmethod
    def of(cls, stage: Stage, number: int) -> Round:
        scene, options = stage.scene, stage.scene.options if stage.scene.ask == "vote" else ()
        return cls(
            scene.id,
            stage.signature,
            scene.title,
            scene.ask,
            [_truncate_option(fill(option.text, stage.set_up.home)) for option in options],
            next((at for at, option in enumerate(options) if option.right), None),
            number,
        )

    @property
    def votes(self) -> list[int]:
        """For each option."""
        given = Counter(entry.answer[0] for entry in self.entries.values())
        return [given[at] for at in range(len(self.options))]

    @property
    def ranked(self) -> list[tuple[Answer, float, int]]:
        """Each different line or rate, the best first, with its loss and how many gave it."""
        given = Counter(entry[:2] for entry in self.entries.values())
        each = ((a, math.inf if loss is None else loss, n) for (a, loss), n in given.items())
        return sorted(each, key=lambda one: (one[1], one[0]))
