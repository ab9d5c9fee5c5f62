"""The playground's workspace: edits, undo, data switches and validation."""

import math
from dataclasses import replace

import pytest

from lab.datasets.catalog import builtin
from lab.numbers.formatting import digits_apart, number
from lab.runs import tuning
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.runs.race.lineup import Race, Racer
from tests.helpers.dashboard import EMPTY, SMALL, make_dataset, make_workspace

FLATS = Experiment(builtin())
MOVE, MOVED = {"row": 3, "point": [5.0, 6.0]}, ((3, (5.0, 6.0)),)
DATA_SPECIFIC_VIEW = {"step": 3, "hand": [1, 2], "predict": 80, "pin": True}
RACE = Race((Racer("plain", 0.1),))


@pytest.fixture
def workspace():
    return Desk(FLATS)


def test_default_view():
    view = View()
    assert (view.residuals, view.log, view.method) == (False, True, False)
    assert (view.picture, view.count) == ("contours", "steps")


def test_edit_sets_every_setting_as_one_undo_step(workspace):
    settings = {"standardised": False, "lr": 0.3, "steps": 7, "start": (1, 2), "loss": "huber"}
    settings |= {"optimiser": "momentum", "beta": 0.5, "batch": 4, "seed": 3, "decay": 0.1}
    workspace.apply({**settings, "delta": 9, **MOVE})
    assert workspace.experiment == Experiment(builtin(), MOVED, delta=9, **settings)
    workspace.undo()
    assert (workspace.experiment, workspace.can_undo) == (FLATS, False)


def test_view_edit_sets_every_option_and_is_not_an_undo_step(workspace):
    options = {"residuals": True, "log": False, "step": 4, "hand": [1, 2], "picture": "rates"}
    options |= {"enlarged": "curve", "predict": -2e50, "method": True, "count": "epochs"}
    workspace.apply(options)
    assert (workspace.view, workspace.can_undo) == (View(**options), False)
    assert (workspace.view.hand.slope, workspace.view.hand.intercept) == (1, 2)


def test_undo_redo_and_reset(workspace):
    assert (workspace.can_undo, workspace.can_redo) == (False, False)
    workspace.apply({"lr": 0.5})
    workspace.apply({"row": 1, "point": None})
    edited = workspace.experiment
    workspace.apply({"action": "reset"})
    assert (workspace.experiment, workspace.can_undo, workspace.can_redo) == (FLATS, True, False)
    workspace.apply({"action": "undo"})
    assert workspace.experiment == edited
    workspace.apply({"action": "undo"})
    assert (workspace.experiment, workspace.can_redo) == (replace(FLATS, lr=0.5), True)
    workspace.apply({"action": "redo"})
    assert workspace.experiment == edited
    workspace.apply({"steps": 3})
    workspace.redo()
    assert (workspace.experiment, workspace.can_redo) == (replace(edited, steps=3), False)


def test_undo_on_the_same_data_keeps_the_current_view(workspace):
    workspace.apply({"lr": 0.5})
    workspace.apply({"log": False, "step": 2})
    workspace.undo()
    assert workspace.view == View(log=False, step=2)


def test_reset_clears_the_step_and_the_race_only():
    workspace = Desk(replace(FLATS, lr=0.3), View(log=False, step=3, race=RACE))
    workspace.reset()
    assert (workspace.experiment, workspace.view) == (FLATS, View(log=False))


def test_reset_restores_a_scene_and_keeps_its_answer_revealed():
    workspace = Desk(FLATS, View(log=False, revealed=True))
    workspace.home, workspace.home_view = replace(FLATS, lr=0.3), View(step=2)
    workspace.reset()
    assert (workspace.experiment, workspace.view) == (workspace.home, View(step=2, revealed=True))


@pytest.mark.parametrize(("step", "expected"), [(None, 100), (0, 0), (99, 99), (101, 100)])
def test_displayed_step_is_within_the_run(step, expected):
    assert Desk(FLATS, View(step=step)).step == expected


@pytest.mark.parametrize(
    "edit",
    [
        {"lr": 0},
        {"lr": "fast"},
        {"lr": math.inf},
        {"steps": 10_001},
        {"steps": 2.5},
        {"standardised": 1},
        {"start": [1]},
        {"row": -1, "point": [1, 2]},
        {"lr": 0.2, "row": 1, "point": [None, 2]},
        {"lr": 0.2, "step": -1},
        {"step": 10_001},
        {"data": ""},
        {"data": []},
        {"action": "delete"},
        {"action": []},
        {"picture": "race"},
        {"count": "rows"},
        {"enlarged": "table"},
        {"residuals": 1},
        {"log": 1},
        {"method": 1},
        {"pin": 1},
        {"hand": [1e104, 0]},
        {"predict": "4"},
        {"predict": 2.1e50},
    ],
    ids=str,
)
def test_invalid_edit_changes_nothing(workspace, edit):
    with pytest.raises(ValueError, match=r"\.$"):
        workspace.apply(edit)
    assert (workspace.experiment, workspace.view, workspace.can_undo) == (FLATS, View(), False)


@pytest.mark.parametrize("options", [{"revealed": 1}, {"pinned": EMPTY}], ids=["revealed", "pin"])
def test_invalid_view_is_rejected(options):
    with pytest.raises(ValueError, match=r"\.$"):
        View(**options)


def test_pin_stores_the_edited_run_until_it_is_unpinned(workspace):
    workspace.apply({"pin": True, "lr": 0.2})
    workspace.apply({"lr": 0.3})
    assert workspace.view.pinned == replace(FLATS, lr=0.2)
    workspace.apply({"pin": False})
    assert workspace.view.pinned is None


def test_scaling_switch_keeps_the_starting_line():
    workspace = make_workspace(SMALL, {"start": [4, 11]}, {"standardised": False})
    assert workspace.experiment.start == pytest.approx((2, 3))


@pytest.mark.parametrize("edit", [{"optimiser": "adam"}, {"loss": "absolute"}], ids=str)
def test_new_optimizer_or_loss_retunes_the_learning_rate_unless_one_is_given(workspace, edit):
    assert (
        workspace.trying(edit).experiment.lr == tuning.starting_rate(replace(FLATS, **edit)) > 100
    )
    assert workspace.trying(edit | {"lr": 0.3}).experiment.lr == 0.3


def test_new_batch_size_retunes_only_an_unstable_default_learning_rate():
    workspace = make_workspace(make_dataset([0] * 59 + [1], range(60)))
    assert workspace.trying({"batch": 1}).experiment.lr < 0.1
    assert workspace.trying({"batch": 1, "lr": 0.1}).experiment.lr == 0.1
    workspace.apply({"lr": 0.9})
    assert workspace.trying({"batch": 1}).experiment.lr == 0.9


def test_preview_is_a_separate_workspace():
    workspace = Desk(FLATS, choices={"row": 2}, name="scene")
    preview = workspace.trying({"lr": 0.3, "step": 2})
    assert (preview.experiment, preview.view) == (replace(FLATS, lr=0.3), View(step=2))
    assert (preview.name, preview.choices) == ("scene", {"row": 2})
    preview.choose("row", 3)
    assert (workspace.experiment, workspace.view, workspace.choices) == (FLATS, View(), {"row": 2})


def test_choices_are_read_only_and_none_removes_one(workspace):
    for name, choice in (("a", 1), ("b", False), ("a", None), ("unknown", None)):
        workspace.choose(name, choice)
    assert workspace.choices == {"b": False}
    with pytest.raises(TypeError):
        workspace.choices["a"] = 1


@pytest.mark.parametrize(
    "switch_data",
    [
        lambda workspace: workspace.apply({"data": "plant"}),
        lambda workspace: workspace.use(builtin("plant")),
        lambda workspace: workspace.put(Experiment(builtin("plant"))),
    ],
    ids=["apply", "use", "put"],
)
def test_data_switch_clears_data_specific_view_options_until_undone(workspace, switch_data):
    workspace.apply({"lr": 0.9, "picture": "side", **DATA_SPECIFIC_VIEW})
    before = workspace.experiment, workspace.view
    switch_data(workspace)
    assert (workspace.experiment, workspace.view) == (
        Experiment(builtin("plant")),
        View(picture="side"),
    )
    workspace.undo()
    assert (workspace.experiment, workspace.view) == before


def test_selecting_the_current_data_keeps_its_edits_and_view(workspace):
    workspace.apply({**MOVE, **DATA_SPECIFIC_VIEW})
    view = workspace.view
    workspace.apply({"data": "flats"})
    assert (workspace.experiment.edits, workspace.view) == (MOVED, view)
    assert workspace.edit_archive.pop_switch() is None


def test_data_switch_keeps_the_optimizer_and_retunes_the_learning_rate_and_delta(workspace):
    method = {"loss": "huber", "optimiser": "adam", "seed": 3}
    workspace.apply({**method, "delta": 5e4, "lr": 5e3, "steps": 7})
    workspace.apply({"data": "study"})
    expected = Experiment(builtin("study"), **method)
    assert workspace.experiment == replace(expected, lr=tuning.starting_rate(expected))
    assert workspace.experiment.lr != expected.lr


def test_edits_to_builtin_data_outlast_the_undo_history_but_not_a_reset():
    workspace = make_workspace(builtin(), MOVE, {"data": "penguins"})
    assert workspace.experiment.edits == ()
    assert workspace.edit_archive.pop_switch() == (builtin().title, 1, True)
    assert workspace.edit_archive.pop_switch() is None
    for step_count in range(1, 102):
        workspace.apply({"steps": step_count})
    workspace.apply({"data": "flats"})
    assert (workspace.experiment.edits, workspace.edit_archive.pop_switch()) == (MOVED, None)
    for edit in ({"action": "reset"}, {"data": "penguins"}, {"data": "flats"}):
        workspace.apply(edit)
    assert workspace.experiment.edits == ()


def test_edits_to_uploaded_data_are_not_applied_to_another_upload():
    workspace = make_workspace(SMALL, MOVE)
    workspace.use(make_dataset(range(5), range(5)))
    assert (workspace.experiment.edits, workspace.edit_archive.pop_switch()) == (
        (),
        ("Small", 1, False),
    )


def test_empty_data_key_restores_the_latest_work_on_uploaded_data():
    workspace = make_workspace(SMALL, {"lr": 0.2}, {"lr": 0.3, "step": 4})
    expected = workspace.experiment, workspace.view
    assert workspace.own == expected
    for key in ("plant", "flats", ""):
        workspace.apply({"data": key})
    assert (workspace.experiment, workspace.view) == expected


def test_clear_history_removes_undo_redo_and_the_switch_notice():
    workspace = make_workspace(SMALL, MOVE, {"data": "plant"}, {"lr": 0.2}, {"action": "undo"})
    workspace.clear_history()
    assert (workspace.can_undo, workspace.can_redo, workspace.own) == (False, False, None)
    assert workspace.edit_archive.pop_switch() is None


def test_adopt_replaces_the_experiment_view_and_choices_as_one_undo_step():
    workspace = Desk(FLATS, choices={"old": 1})
    other = Desk(Experiment(SMALL), View(step=2), {"new": 2})
    workspace.adopt(other)
    assert (workspace.experiment, workspace.view, workspace.choices) == (
        other.experiment,
        other.view,
        {"new": 2},
    )
    workspace.undo()
    assert (workspace.experiment, workspace.view, workspace.can_undo) == (FLATS, View(), False)


def test_history_and_hidden_workspaces_hold_no_computed_paths():
    workspace = make_workspace(builtin(), {"pin": True})
    assert workspace.experiment.path.steps == 100
    workspace.apply({"lr": 0.2})
    ((experiment, view),) = workspace.history.past
    assert "path" not in vars(experiment) | vars(view.pinned)
    assert (workspace.experiment.path.steps, len(workspace.bench.run.path)) == (100, 1001)
    workspace.put_away()
    assert "path" not in vars(workspace.experiment) | vars(workspace.view.pinned) | vars(
        workspace.bench.run
    )


def test_history_size_limit_counts_pinned_runs():
    edits = tuple((row, (1, row)) for row in range(10))
    workspace = Desk(FLATS, View(pinned=replace(FLATS, edits=edits)))
    workspace.history.most_bytes = 100
    workspace.apply({"lr": 0.2})
    assert not workspace.can_undo


@pytest.mark.parametrize(
    "settings", [{"lr": 0.3}, {"start": (1, 2)}, {"standardised": False}, {"loss": "absolute"}]
)
def test_changed_settings_reuse_no_stale_results(settings):
    def get_results(run):
        return run.best, run.floor, run.at(), run.z[0]

    before = Experiment(builtin(), steps=3)
    stale, expected = get_results(before), get_results(Experiment(builtin(), steps=3, **settings))
    assert get_results(before.with_settings(**settings)) == expected != stale


@pytest.mark.parametrize(
    ("first", "second"), [(3737.08412, 3743.94456), (145.20017, 145.20341), (99.99912, 100.00234)]
)
def test_formatted_operands_preserve_their_difference(first, second):
    digits = digits_apart(first, second)
    left, right = (float(number(value, digits).replace(",", "")) for value in (first, second))
    assert left - right == pytest.approx(first - second, rel=1e-3)


def test_readout_number_format():
    values = [2262.0381, -0.5, 1234567.8, 0.00012345678, 1.5e-7, 2e30, 9.99996]
    expected = ["2,262", "−0.5", "1,234,568", "0.0001235", "1.5×10⁻⁷", "2×10³⁰", "10"]
    assert list(map(number, values)) == expected
