"""A run that is never cut short, and that says how far it has got if it takes a while."""

import sys
import time
from itertools import count

from commands import words
from commands.console import say
from core.descent import Path
from core.losses import Objective
from core.validate import Floats
from lab.runs.beyond.training import Training
from lab.runs.experiment import Experiment

#: Seconds between reports: to a terminal, which rewrites one line, and to anything else.
OFTEN, SELDOM = 0.5, 2.0


class _Patient:
    """A page must answer soon. A command can take as long as the steps that it was asked for."""

    steps: int

    @property
    def affordable_steps(self) -> int:
        return self.steps

    def walk(self, objective: Objective, steps: int) -> Path:
        terminal = sys.stderr.isatty()
        taken, wait = count(), OFTEN if terminal else SELDOM
        due, line = time.monotonic() + wait, ""

        def loss(parameters: Floats) -> float:
            nonlocal due, line
            step = next(taken)
            if time.monotonic() >= due:
                due, line = time.monotonic() + wait, words.PROGRESS.format(step=step, steps=steps)
                say(line, sys.stderr, "\r" if terminal else "\n")
            return objective.loss(parameters)

        # The walk is that of the kind of run that this is mixed into.
        path: Path = super().walk(objective._replace(loss=loss), steps)  # type: ignore[misc]
        if terminal and line:
            say(" " * len(line), sys.stderr, "\r")
        return path


class PatientExperiment(_Patient, Experiment):
    pass


class PatientTraining(_Patient, Training):
    pass
