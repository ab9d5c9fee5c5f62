"""A desk: one experiment, how it is being looked at, and its undo history.

A visitor has one desk of their own. Each scene, exercise and quiz proof gets a separate one,
which is why none of them can overwrite the visitor's work.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, NamedTuple

from core.scaling import Line
from lab.datasets.catalog import builtin
from lab.datasets.dataset import LARGEST_VALUE, Dataset
from lab.numbers.checked import flag, one_of, pair, within
from lab.runs import words
from lab.runs.beyond.bench import Bench, Look
from lab.runs.edits import Edit
from lab.runs.experiment import LARGEST_PARAMETER, METHOD, Experiment
from lab.runs.history import History
from lab.runs.race import changes
from lab.runs.race.lineup import Race
from lab.runs.sample import Sample
from lab.runs.tuning import rebatched, retuned

SETTINGS = ("standardised", "lr", "steps", "start", *METHOD)
VIEW_OPTIONS = (
    *("residuals", "log", "step", "hand", "picture", "enlarged", "predict"),
    *("method", "count"),
)
COUNTS = ("steps", "epochs", "points")
#: What can stand beside the scatter and the error curve.
PICTURES = ("contours", "side", "surface", "rates")

Choice = str | float | bool


@dataclass(frozen=True)
class View:
    residuals: bool = False
    #: Whether the error curve's axis is logarithmic.
    log: bool = True
    #: The step on show; None follows the run's end.
    step: int | None = None
    #: The line being fitted by hand.
    hand: Line | None = None
    #: An earlier run on the same data set, kept for comparison.
    pinned: Experiment | None = None
    #: On a question's desk, whether its answer is on show; None until someone has said.
    revealed: bool | None = None
    picture: str = PICTURES[0]
    enlarged: str | None = None
    #: The x whose y is being read off the lines.
    predict: float | None = None
    #: Whether the Method controls are on show. They always are for a method that is not the usual.
    method: bool = False
    #: What the error curve counts.
    count: str = COUNTS[0]
    #: A race of methods, which takes the place of the run on the playground. Undo reaches it.
    race: Race | None = None

    def __post_init__(self) -> None:
        flag(words.RESIDUALS, self.residuals)
        Look(self.step, self.log, self.method, self.enlarged)  # It checks what the two share.
        if self.revealed is not None:
            flag(words.REVEALING, self.revealed)
        if self.hand is not None:
            hand = Line(*pair(words.THE_HAND, self.hand, LARGEST_PARAMETER))
            object.__setattr__(self, "hand", hand)
        one_of(words.THE_COUNT, self.count, COUNTS)
        one_of(words.THE_PICTURE, self.picture, PICTURES)
        if self.predict is not None:
            x = within(words.THE_PREDICTED, self.predict, 2 * LARGEST_VALUE)
            object.__setattr__(self, "predict", x)
        if self.pinned is not None and not self.pinned.size:
            raise ValueError(words.NOTHING_TO_PIN)


class Snapshot(NamedTuple):
    experiment: Experiment
    view: View


class DataSwitch(NamedTuple):
    """Describes the edited data set that a switch replaced."""

    title: str
    edit_count: int
    is_builtin: bool


class EditArchive:
    """Holds edits to built-in sets. Edits to loaded data stay in the undo history and the tab."""

    def __init__(self) -> None:
        self._edits_by_key: dict[str, tuple[Edit, ...]] = {}
        self._last_switch: DataSwitch | None = None

    def record_switch(self, previous: Sample, current: Sample) -> None:
        """Store the edits of `previous` if `current` is on another data set."""
        data, edits = previous.data, previous.edits
        if data == current.data:
            return
        if data.key:
            self._edits_by_key[data.key] = edits
        self._last_switch = DataSwitch(data.title, len(edits), bool(data.key)) if edits else None

    def get_edits(self, data: Dataset, current: Sample) -> tuple[Edit, ...]:
        """Return the edits to apply on a switch from `current` to `data`."""
        return current.edits if data == current.data else self._edits_by_key.get(data.key or "", ())

    def pop_switch(self) -> DataSwitch | None:
        """Return the last switch, once, if it replaced edited data."""
        last_switch, self._last_switch = self._last_switch, None
        return last_switch


class Desk:
    def __init__(
        self,
        experiment: Experiment,
        view: View | None = None,
        choices: Mapping[str, Choice] | None = None,
        name: str = "own",
        bench: Bench | None = None,
    ) -> None:
        self.name = name
        self.experiment = experiment
        self.view = view or View()
        self._choices = dict(choices or {})
        #: What Reset returns to, where that is not the data set with default settings.
        self.home: Experiment | None = None
        self.home_view: View | None = None
        #: The race that was last left, with what it was run on, for when it is next opened.
        self._left: tuple[Race, object] | None = None
        self.history = History[Snapshot](lambda taken: (taken.experiment, taken.view.pinned))
        self._bench = bench
        self.edit_archive, self.bench_edit_archive = EditArchive(), EditArchive()

    @property
    def bench(self) -> Bench:
        """The run beyond the line."""
        self._bench = self._bench or Bench.beside(self.experiment)
        return self._bench

    @property
    def kept_bench(self) -> Bench | None:
        """The same, once somebody has changed it."""
        return self._bench if self._bench and self._bench.kept else None

    def _take(self, experiment: Experiment) -> None:
        before, self.experiment = self.experiment, experiment
        self.edit_archive.record_switch(before, experiment)
        if (before.data, before.edits) != (experiment.data, experiment.edits):
            self._bench = self.kept_bench
            if self._bench:
                previous_run = self._bench.run
                self._bench.follow(before, experiment)
                self.record_bench_switch(previous_run)

    def record_bench_switch(self, previous_run: Sample) -> None:
        """Archive the edits of `previous_run`. Edits to loaded data are the desk's, and stay."""
        if previous_run.data.key:
            self.bench_edit_archive.record_switch(previous_run, self.bench.run)

    @property
    def choices(self) -> Mapping[str, Choice]:
        """What the panels' own controls are set to, by name. Links carry these."""
        return MappingProxyType(self._choices)

    def choose(self, name: str, choice: Choice | None) -> None:
        """Set a control or, with None, return it to its default."""
        if choice is None:
            self._choices.pop(name, None)
        else:
            self._choices[name] = choice

    @property
    def step(self) -> int:
        """The step on show."""
        last = self.experiment.path.steps
        return last if self.view.step is None else min(self.view.step, last)

    @property
    def can_undo(self) -> bool:
        return bool(self.history.past)

    @property
    def can_redo(self) -> bool:
        return bool(self.history.future)

    @property
    def own(self) -> Snapshot | None:
        """The latest work on the visitor's own data, for as long as Undo could reach it."""
        latest = (Snapshot(self.experiment, self.view), *reversed(self.history.past))
        return next((taken for taken in latest if not taken.experiment.data.key), None)

    def _snapshot(self) -> Snapshot:
        pinned = self.view.pinned and self.view.pinned.bare()
        return Snapshot(self.experiment.bare(), replace(self.view, pinned=pinned))

    def put_away(self) -> None:
        """Let go of the runs, which are worked out again if the desk is next shown."""
        self.experiment, self.view = self._snapshot()
        if self._bench:
            self._bench.run = self._bench.run.bare()

    def clear_history(self) -> None:
        self.history.keep(lambda _: False)
        self.edit_archive.pop_switch()  # Its notice could offer an Undo that is now impossible.
        if self._bench:
            self._bench.history.keep(lambda _: False)

    def put(self, experiment: Experiment, view: View | None = None) -> None:
        """Make this the experiment, as one step that can be undone."""
        if experiment != self.experiment or (view and view.race != self.view.race):
            self.history.note(self._snapshot())
            if experiment.data != self.experiment.data:
                self.view = replace(self.view, step=None, hand=None, pinned=None, predict=None)
            self._take(experiment)
        self.view = view or self.view

    def use(self, data: Dataset) -> None:
        """On every page."""
        self.put(Experiment(data, self.edit_archive.get_edits(data, self.experiment)))
        if bench := self.kept_bench:
            previous_run = bench.run
            edits = self.bench_edit_archive.get_edits(data, previous_run)
            bench.move_to(Sample(data, edits or self.experiment.edits))
            self.record_bench_switch(previous_run)

    def adopt(self, other: Desk) -> None:
        """Take over what a link or a file held, as one step that can be undone."""
        mine, theirs = self.kept_bench, other.kept_bench
        before = mine and mine.run.bare()
        self._bench = None
        self.put(other.experiment, other.view)
        self._bench = Bench(theirs.run, theirs.look) if theirs else None
        if mine and before:
            self.bench.home, self.bench.history = mine.home, mine.history
            self.bench.kept = self.bench.kept or not self.experiment.data.key
            if before != self.bench.run:
                mine.history.note(before)
            self.bench.forget_all_but(self.experiment.data)
            self.record_bench_switch(before)
        self._choices = dict(other.choices)

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def _travel(self, *, back: bool) -> None:
        if taken := self.history.travel(self._snapshot(), back=back):
            experiment, view = taken
            if experiment.data != self.experiment.data:
                self.view = view  # A pinned run and a hand-fitted line belong to their data.
            self._take(experiment)
            self.view = replace(self.view, race=view.race)

    def reset(self) -> None:
        self._left = None
        view = replace(self.view, step=None, race=None)
        if self.home_view:
            view = replace(self.home_view, revealed=self.view.revealed)
        self.put(self.home or Experiment(self.experiment.data), view)

    def apply(self, edit: Mapping[str, Any]) -> None:
        """Carry out one edit from the board: all of it or, with a ValueError, none."""
        actions = {"undo": self.undo, "redo": self.redo, "reset": self.reset}
        if "action" in edit:
            if edit["action"] not in list(actions):
                raise ValueError(words.NOT_AN_ACTION)
            actions[edit["action"]]()
        elif edit.get("data") == "" and (own := self.own):
            self.put(*own)
        elif "data" in edit:
            self.put(*self._on(builtin(edit["data"])))
        else:
            race = self.view.race
            self.put(*self._edited(edit))
            if race and not self.view.race:
                self._left = race, changes.ground_of(self.experiment)

    def _on(self, data: Dataset) -> Snapshot:
        """Other data, by the same method. A rate and a δ that suited the old are chosen anew."""
        edits = self.edit_archive.get_edits(data, self.experiment)
        view, run = self.view, Experiment(data, edits)
        if data != self.experiment.data:
            view = replace(view, step=None, hand=None, pinned=None, predict=None)
        if not self.experiment.is_taught_case:
            method = {key: getattr(self.experiment, key) for key in METHOD if key != "delta"}
            run = retuned(Experiment(data, edits, **method))
        return Snapshot(run, replace(view, race=view.race and changes.restarted(view.race, run)))

    def _resumed(self) -> Race | None:
        if not self._left:
            return None
        race, ground = self._left
        same = ground == changes.ground_of(self.experiment)
        return race if same else changes.restarted(race, self.experiment)

    def trying(self, edit: Mapping[str, Any]) -> Desk:
        """Another desk, as this one would be after an edit that is still being held."""
        return Desk(*self._edited(edit), self._choices, self.name)

    def _edited(self, edit: Mapping[str, Any]) -> Snapshot:
        experiment = self.experiment
        if settings := {key: edit[key] for key in SETTINGS if key in edit}:
            experiment = experiment.with_settings(**settings)
        if "lr" not in settings and settings.keys() & {"optimiser", "loss"}:
            experiment = retuned(experiment)
        elif "lr" not in settings and "batch" in settings:
            experiment = rebatched(experiment, self.experiment)
        if "row" in edit:
            experiment = experiment.with_point(edit["row"], edit.get("point"))
        options = {key: edit[key] for key in VIEW_OPTIONS if key in edit}
        if "pin" in edit:
            options["pinned"] = experiment if flag(words.PINNING, edit["pin"]) else None
        if "race" in edit:
            options["race"] = changes.edited(
                self.view.race or self._resumed(), edit["race"], experiment
            )
        elif self.view.race and settings.keys() & {"standardised", "loss"}:
            options["race"] = changes.restarted(self.view.race, experiment)
        return Snapshot(experiment, replace(self.view, **options))
