"""The nonlinear model's workspace: its data, its undo history, and what it shares."""

from dataclasses import replace

import pytest

from lab.datasets.catalog import builtin
from lab.runs.benchwork import Benchwork
from lab.runs.beyond.bench import Bench, Look
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import link
from tests.helpers.dashboard import EMPTY, SMALL, apply_model_edits, make_dataset, make_workspace
from tests.helpers.reference_models import make_training_config

UNDO, REDO, RESET = ({"action": action} for action in ("undo", "redo", "reset"))
MOVE, MOVED = {"row": 3, "point": [5.0, 6.0]}, ((3, (5.0, 6.0)),)
OTHER_UPLOAD = make_dataset([1, 2, 3, 4, 5], [2, 4, 5, 9, 7])
DEFAULT_RUN = make_training_config()


def make_model_workspace(*edits, data=None):
    return apply_model_edits(make_workspace(data or builtin()), *edits)


def list_history_data(model_workspace):
    history = model_workspace.history
    return [run.data for run in (*history.past, *history.future)]


def test_model_starts_on_nonlinear_data_and_is_stored_only_once_edited():
    workspace = make_model_workspace()
    storage_name = link.tab_name(workspace)
    assert (workspace.bench.run, workspace.bench.look) == (
        DEFAULT_RUN,
        Look(None, True, False, None),
    )
    assert (workspace.kept_bench, link.tab_name(workspace)) == (None, storage_name)
    apply_model_edits(workspace, {"step": 4})
    assert (workspace.kept_bench, workspace.bench.history.past) == (workspace.bench, [])


def test_unedited_model_follows_the_playground_data_and_edits():
    workspace = make_model_workspace()
    assert workspace.bench.run.data.key == "bumps"
    workspace.apply({"data": "penguins"})
    assert workspace.bench.run.data.key == "penguins"
    workspace.apply(MOVE)
    assert (workspace.bench.run.edits, workspace.kept_bench) == (MOVED, None)


def test_model_edits_leave_the_playground_unchanged():
    workspace = make_model_workspace({"units": 3}, MOVE, {"data": "gentoo"}, {"step": 4})
    assert (workspace.experiment, workspace.can_undo, workspace.view.step) == (
        Experiment(builtin()),
        False,
        None,
    )
    assert workspace.bench.run.model == "logistic"


@pytest.mark.parametrize(("step", "expected"), [(None, 9), (0, 0), (8, 8), (10_000, 9)])
def test_displayed_step_is_within_the_run(step, expected):
    assert Bench(make_training_config(steps=9), Look(step)).step == expected
    assert Bench.beside(EMPTY).step == 0


def test_each_page_undoes_only_its_own_edits():
    workspace = make_model_workspace({"units": 3}, {"penalty": 0.1})
    workspace.apply({"lr": 0.3})
    apply_model_edits(workspace, *[UNDO] * 5)
    assert (workspace.bench.run, workspace.experiment.lr) == (DEFAULT_RUN, 0.3)
    apply_model_edits(workspace, REDO)
    workspace.undo()
    assert (workspace.bench.run, workspace.experiment.lr) == (make_training_config(units=3), 0.1)


def test_undo_marks_the_model_as_edited():
    assert make_model_workspace(UNDO).kept_bench is not None


def test_reset_restores_the_defaults_or_the_scene():
    options = {"log": False, "method": True, "enlarged": "picture"}
    workspace = make_model_workspace({"units": 3, "step": 2, **options, **MOVE}, RESET)
    assert (workspace.bench.run, workspace.bench.look) == (DEFAULT_RUN, Look(**options))
    workspace.bench.home = make_training_config(units=2), Look(step=5)
    apply_model_edits(workspace, RESET)
    assert (workspace.bench.run, workspace.bench.look) == workspace.bench.home


def test_preview_is_a_separate_model_workspace():
    workspace = make_model_workspace()
    preview = Benchwork(workspace).trying({"units": 3, "step": 2})
    assert (preview.run, preview.look) == (make_training_config(units=3), Look(step=2))
    assert (workspace.bench.run, workspace.kept_bench) == (DEFAULT_RUN, None)


def test_data_edit_applies_its_settings_and_clears_the_step():
    workspace = make_model_workspace(
        {"step": 2, "log": False}, {"data": "study", "model": "polynomial"}
    )
    assert workspace.bench.run == make_training_config("study", model="polynomial")
    assert workspace.bench.look == Look(log=False)


def test_model_follows_an_upload_and_shares_its_edits():
    workspace = make_model_workspace({"model": "polynomial", "step": 2}, {"row": 1, "point": None})
    workspace.put(Experiment(SMALL))
    assert (workspace.bench.run.data, workspace.bench.run.model) == (SMALL, "polynomial")
    assert workspace.bench.look.step is None
    assert workspace.bench_edit_archive.pop_switch() == (builtin("bumps").title, 1, True)
    workspace.apply({"row": 2, "point": None})
    apply_model_edits(workspace, MOVE)
    assert workspace.bench.run.edits == workspace.experiment.edits == ((2, None), *MOVED)
    apply_model_edits(workspace, UNDO, UNDO, UNDO)
    assert (workspace.bench.run.data.key, workspace.bench.run.edits) == ("bumps", ((1, None),))
    assert (workspace.experiment.data, workspace.experiment.edits) == (SMALL, ())


def test_model_on_builtin_data_ignores_edits_to_the_upload_until_it_is_selected():
    workspace = make_model_workspace({"data": "bumps"}, data=SMALL)
    workspace.apply(MOVE)
    assert workspace.bench.run == DEFAULT_RUN
    apply_model_edits(workspace, {"data": ""})
    assert (workspace.bench.run.data, workspace.bench.run.edits) == (SMALL, MOVED)
    apply_model_edits(workspace, {"data": "bumps"})
    assert workspace.bench_edit_archive.pop_switch() is None


def test_model_holds_an_upload_only_while_the_playground_does():
    workspace = make_model_workspace({"units": 2}, {"data": "bumps"}, data=SMALL)
    workspace.apply({"data": "plant"})
    assert (workspace.bench.run.data.key, list_history_data(workspace.bench)) == ("bumps", [])
    with pytest.raises(ValueError, match="flats"):
        apply_model_edits(workspace, {"data": ""})
    workspace.undo()
    assert workspace.bench.run.data == workspace.experiment.data == SMALL


def test_model_without_earlier_work_follows_the_playground_off_an_upload():
    workspace = make_model_workspace({"units": 2}, data=SMALL)
    workspace.apply({"data": "study"})
    assert workspace.bench.run == make_training_config("study", units=2)


def test_second_upload_removes_the_first_from_the_model_history():
    workspace = make_model_workspace({"units": 2}, data=SMALL)
    workspace.put(Experiment(OTHER_UPLOAD))
    assert (workspace.bench.run.data, list_history_data(workspace.bench)) == (OTHER_UPLOAD, [])


def test_edits_to_builtin_data_never_cross_between_pages():
    workspace = make_model_workspace(MOVE)
    expected = workspace.bench.run
    for edit in ({"data": "bumps"}, {"row": 5, "point": None}, {"data": "penguins"}, UNDO):
        workspace.apply(edit)
        assert workspace.bench.run == expected
    apply_model_edits(workspace, RESET)
    assert (workspace.experiment.edits, workspace.bench.run) == (((5, None),), DEFAULT_RUN)


def test_edits_to_builtin_data_return_with_that_data():
    workspace = make_model_workspace(MOVE, {"data": "penguins"})
    assert workspace.bench.run.edits == ()
    assert workspace.bench_edit_archive.pop_switch() == (builtin("bumps").title, 1, True)
    assert apply_model_edits(workspace, {"data": "bumps"}).bench.run.edits == MOVED


def test_use_switches_both_pages_and_prefers_the_model_edits():
    workspace = make_model_workspace({"row": 1, "point": None})
    for edit in ({"data": "study"}, MOVE, {"data": "bumps"}, MOVE):
        workspace.apply(edit)
    workspace.use(builtin("study"))
    assert (workspace.bench.run.data.key, workspace.bench.run.edits) == ("study", MOVED)
    workspace.use(builtin("bumps"))
    assert (workspace.bench.run.edits, workspace.experiment.edits) == (((1, None),), MOVED)
    apply_model_edits(workspace, {"step": 2, "lr": 0.007})
    workspace.use(builtin("bumps"))
    assert (workspace.bench.look.step, workspace.bench.run.lr) == (2, 0.007)


def test_undoing_an_upload_restores_the_earlier_model():
    workspace = make_model_workspace({"units": 3})
    workspace.adopt(Desk(Experiment(SMALL)))
    assert workspace.bench.run.data == SMALL
    workspace.undo()
    assert workspace.bench.run == make_training_config(units=3)


def test_adopted_model_is_one_undo_step_and_keeps_the_reset_target():
    workspace = make_model_workspace({"units": 3, **MOVE})
    before = workspace.bench.run
    workspace.bench.home = home = DEFAULT_RUN, Look()
    other = Desk(Experiment(builtin()), bench=Bench(make_training_config("exam"), Look(step=2)))
    workspace.adopt(other)
    workspace.adopt(other)
    assert (workspace.bench.run, workspace.bench.look) == (other.bench.run, Look(step=2))
    assert workspace.bench.home == home
    assert workspace.bench_edit_archive.pop_switch() == (builtin("bumps").title, 1, True)
    assert apply_model_edits(workspace, UNDO).bench.run == before
    assert other.bench.run.data.key == "exam"


def test_adopting_builtin_data_without_a_model_discards_the_model_and_its_upload():
    workspace = make_model_workspace({"units": 3}, data=SMALL)
    workspace.adopt(Desk(Experiment(builtin())))
    assert (workspace.kept_bench, workspace.bench.run) == (None, DEFAULT_RUN)
    assert list_history_data(workspace.bench) == []


def test_model_history_holds_no_computed_paths_and_can_be_cleared():
    workspace = make_model_workspace({"steps": 3})
    for edit in ({"steps": 4}, UNDO):
        assert workspace.bench.run.last == workspace.bench.run.steps
        apply_model_edits(workspace, edit)
        history = workspace.bench.history
        assert all("path" not in vars(run) for run in (*history.past, *history.future))
    workspace.clear_history()
    assert list_history_data(workspace.bench) == []


@pytest.mark.parametrize(
    "edit",
    [{"units": 4, "step": -1}, {"data": "moon"}, {"action": []}, {"row": 1, "point": "x"}],
    ids=str,
)
def test_invalid_edit_changes_nothing(edit):
    workspace = make_model_workspace({"units": 3})
    with pytest.raises(ValueError, match=r"\.$"):
        apply_model_edits(workspace, edit)
    assert workspace.bench.run == replace(DEFAULT_RUN, units=3)
    assert workspace.bench.history.past == [DEFAULT_RUN]
