"""What a page has shown of a visitor's desk, which is all that a link to that page may carry."""

from dataclasses import dataclass, replace

import numpy as np

from lab.datasets.catalog import builtin
from lab.runs.beyond.bench import Bench
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk, View
from lab.runs.edits import Edit, Point
from lab.runs.experiment import Experiment


@dataclass(frozen=True)
class Shown:
    #: The points and settings. A page that shows a question, or only a list, has none.
    experiment: bool = True
    #: The board's own marks, such as a pinned run.
    view: bool = False
    choices: frozenset[str] = frozenset()
    #: The run beyond the line, in place of the line's.
    bench: bool = False

    def of(self, desk: Desk) -> Desk:
        choices = {name: held for name, held in desk.choices.items() if name in self.choices}
        if self.bench:
            training = _without_old_values(desk.bench.run)
            line = Experiment(training.data, () if training.data.key else training.edits)
            return Desk(line, choices=choices, bench=Bench(training, desk.bench.look))
        if not self.experiment:
            return Desk(Experiment(builtin()), choices=choices)
        view = desk.view if self.view else View(step=desk.view.step)
        if desk.experiment.data.key or not desk.experiment.edits:
            return Desk(desk.experiment, view, choices)
        run = _as_edited(desk.experiment)
        pinned = view.pinned and replace(
            view.pinned, data=run.data, edits=_edits_between(desk.experiment, view.pinned)
        )
        return Desk(run, replace(view, pinned=pinned), choices)


def _as_edited(run: Experiment) -> Experiment:
    """With its edits written into the data, so that a removed or corrected row does not travel."""
    if not run.size:
        return replace(
            run, data=replace(run.data, xs=np.zeros(1), ys=np.zeros(1)), edits=((0, None),)
        )
    return replace(run, data=replace(run.data, xs=run.points.xs, ys=run.points.ys), edits=())


def _without_old_values(run: Training) -> Training:
    """The same, but each row keeps its number, since that decides whether it is held out."""
    data, (ids, xs, ys) = run.data, run.points
    if data.key or not run.edits:
        return run
    rows = data.xs.size
    # A removed row stands in the data as a copy of one that is still there.
    table = np.outer((xs[0], ys[0]) if run.size else (0.0, 0.0), np.ones(rows))
    table[:, ids[ids < rows]] = xs[ids < rows], ys[ids < rows]
    edits = tuple((row, point) for row, point in run.edits if point is None or row >= rows)
    return replace(run, data=replace(data, xs=table[0], ys=table[1]), edits=edits)


def _edits_between(run: Experiment, other: Experiment) -> tuple[Edit, ...]:
    """What turns `run`'s points, numbered afresh, into `other`'s."""

    def touched(points: Experiment) -> dict[int, Point]:
        ids, xs, ys = points.points
        rows = np.flatnonzero(np.isin(ids, [row for row, _ in run.edits + other.edits]))
        return {int(ids[at]): (float(xs[at]), float(ys[at])) for at in rows}

    ours, theirs = touched(run), touched(other)
    moved = [
        (int(run.points.ids.searchsorted(row)), theirs.get(row))
        for row, point in ours.items()
        if theirs.get(row) != point
    ]
    added = enumerate((point for row, point in theirs.items() if row not in ours), run.size)
    return (*moved, *added)
