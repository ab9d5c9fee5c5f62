"""A desk's bench, as a board edits it. An edit to own data is the line's too."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lab.datasets.catalog import builtin
from lab.runs.beyond import changes
from lab.runs.beyond.bench import Bench
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk
from lab.runs.sample import Sample


class Benchwork:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    @property
    def experiment(self) -> Training:
        return self.desk.bench.run

    def _points(self, key: object) -> Sample:
        """A built-in set or, with no key, the visitor's own data, which only the desk can hold."""
        line = self.desk.experiment
        if key == "" and not line.data.key:
            return line
        data = builtin(key)
        return Sample(data, self.desk.bench_edit_archive.get_edits(data, self.experiment))

    def apply(self, edit: Mapping[str, Any]) -> None:
        """All of it or, with a ValueError, none."""
        desk, bench = self.desk, self.desk.bench
        if "action" in edit:
            bench.act(edit["action"])
        elif "data" in edit:
            previous_run = bench.run
            run = changes.changed(changes.moved(bench.run, self._points(edit["data"])), edit)
            bench.put(run, replace(bench.look, step=None))
            desk.record_bench_switch(previous_run)
        else:
            bench.put(*bench.edited(edit))
        if not bench.run.data.key and bench.run.edits != desk.experiment.edits:
            desk.put(replace(desk.experiment, edits=bench.run.edits))

    def trying(self, edit: Mapping[str, Any]) -> Bench:
        """Another bench, as this one would be after an edit that is still being held."""
        return Bench(*self.desk.bench.edited(edit))
