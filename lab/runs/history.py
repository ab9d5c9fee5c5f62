"""Undo and redo, within a count and a weight."""

from collections.abc import Callable, Iterable

from lab.runs.sample import Sample

UNDO_DEPTH = 100
#: The most that a history may hold: ten of the largest data sets.
UNDO_BYTES = 16_000_000
#: One edit, as Python holds it: two tuples, an int and two floats.
EDIT_BYTES = 200


class History[State]:
    def __init__(self, runs_in: Callable[[State], Iterable[Sample | None]]) -> None:
        self._runs_in = runs_in
        self.most_bytes = UNDO_BYTES
        self.past: list[State] = []
        self.future: list[State] = []

    def _weight(self) -> int:
        """Bytes held, counting once what states share."""
        runs = [run for state in self.past for run in self._runs_in(state) if run]
        data = {id(run.data): run.data.xs.nbytes * 2 for run in runs if run.data.key is None}
        edits = {id(run.edits): len(run.edits) * EDIT_BYTES for run in runs}
        return sum(data.values()) + sum(edits.values())

    def note(self, before: State) -> None:
        """Something has changed."""
        self.past.append(before)
        self.future.clear()
        while len(self.past) > UNDO_DEPTH or self._weight() > self.most_bytes:
            del self.past[0]

    def travel(self, now: State, *, back: bool) -> State | None:
        """The state one step away, if there is one."""
        source, sink = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        sink.append(now)
        return source.pop()

    def keep(self, wanted: Callable[[State], object]) -> None:
        self.past, self.future = ([*filter(wanted, states)] for states in (self.past, self.future))
