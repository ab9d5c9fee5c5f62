"""Serve real board payloads to the JavaScript tests, as JSON lines on stdin and stdout.

tests/helpers/board_driver.js is the client. Each request names a method of `Backend`.
"""

import json
import sys

import numpy as np

from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs import inbox
from lab.runs.benchwork import Benchwork
from lab.runs.beyond.diagnosis import diagnose
from lab.runs.beyond.film import film
from lab.runs.desk import Desk
from lab.runs.experiment import METHOD, Experiment
from tests.helpers.frontend_parity import build_parity_cases
from ui.board import bench
from ui.board.parts import BEYOND, PLAYGROUND, RACE, drawn, views
from ui.board.payload import payload
from ui.shell.component import write


def build_dataset(data):
    """Return a built-in set by key, or a custom one from `xs`, `ys` and optional columns."""
    if isinstance(data, str):
        return builtin(data)
    x, y = Column(*data.get("x", ("Time", "h"))), Column(*data.get("y", ("Height", "cm")))
    return Dataset("Custom", x, y, np.array(data["xs"], float), np.array(data["ys"], float))


class Backend:
    """Holds the state of one board at a time."""

    def create(self, name, data, edits, nonlinear=False, parts=None):
        self.workspace = Desk(Experiment(build_dataset(data)), name=name)
        self.nonlinear, self.parts, self.inbox = nonlinear, parts, inbox.Inbox()
        self.target = Benchwork(self.workspace) if nonlinear else self.workspace
        if nonlinear and isinstance(data, str):
            self.target.apply({"data": data})
        for edit in edits:
            self.target.apply(edit)
        self.workspace.clear_history()
        return self.render()

    def receive(self, message):
        self.inbox.receive(message, self.target)
        return self.render()

    def get_parts(self):
        default = BEYOND if self.nonlinear else RACE if self.workspace.view.race else PLAYGROUND
        return self.parts or default

    def render(self):
        build = bench.payload if self.nonlinear else payload
        envelope = {
            "desk": self.workspace.name,
            "cue": None,
            "overlay": None,
            "inbox": vars(self.inbox),
        }
        return build(self.workspace, self.get_parts()) | envelope

    def preview(self, serial=None, value=None, reply=None):
        """Answer a request from stream.js, as the fragments in ui/board/board.py do."""
        answer = {"desk": self.workspace.name, "serial": serial}
        trial, parts = inbox.held(value, self.target), self.get_parts()
        if self.nonlinear:
            run = self.workspace.bench.run
            diagnosis = diagnose(run) if "diagnosis" in parts else None
            answer["late"] = {"run": bench.run_name(run), "diagnosis": diagnosis}
            if trial:
                answer["views"] = {"film": film(trial.run, trial.step, whole=value["following"])}
        elif trial:
            answer["views"] = views(trial, parts, with_map=False)
            if not self.workspace.experiment.is_taught_case or value.keys() & METHOD:
                answer["picture"] = drawn(trial, parts, value)
        return answer

    def get_parity_cases(self):
        return build_parity_cases()


def main():
    backend = Backend()
    for line in sys.stdin.buffer:
        method, arguments = json.loads(line)
        try:
            response = write({"result": getattr(backend, method)(**arguments)})
        except Exception as error:  # Fail the one test, and keep serving the others.
            response = write({"error": repr(error)})
        print(response, flush=True)


if __name__ == "__main__":
    main()
