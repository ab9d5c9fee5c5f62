"""A shared link holds what its page shows, and nothing else of the user's."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lab.datasets.catalog import builtin
from lab.runs.beyond.bench import Bench, Look
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.saving import document, link
from lab.saving.shown import Shown
from tests.helpers.workspaces import make_dataset, make_workspace

PRIVATE_VALUE = b"987654"
CHOICES = {"question": "3", "own-w": 987654.0}
POINTS = st.none() | st.tuples(st.integers(0, 9), st.integers(0, 9))
EDITS = st.lists(st.tuples(st.integers(0, 6), POINTS), max_size=6)


def list_points(experiment):
    return sorted(zip(experiment.points.xs, experiment.points.ys, strict=True))


def open_shared_link(workspace, **shown):
    return link.from_token(link.to_token(Shown(**shown).of(workspace)))


def test_page_without_an_experiment_shares_only_its_own_choices():
    workspace = Desk(Experiment(make_dataset(), lr=0.3), View(step=2), CHOICES)
    shared = open_shared_link(workspace, experiment=False, choices={"question"})
    assert (shared.experiment, shared.view) == (Experiment(builtin()), View())
    assert shared.choices == {"question": "3"}


@pytest.mark.parametrize("edits", [(), ((0, None),)], ids=["unedited", "edited"])
@pytest.mark.parametrize("dataset", [builtin(), make_dataset()], ids=["built-in", "user"])
def test_view_is_shared_only_from_a_page_with_the_board(dataset, edits):
    workspace = Desk(Experiment(dataset, edits, lr=0.3), View(True, step=2, hand=(1, 2)), CHOICES)
    assert open_shared_link(workspace, view=True).view == workspace.view
    shared = open_shared_link(workspace, choices={"question"})
    assert (shared.view, shared.choices) == (View(step=2), {"question": "3"})
    assert (shared.experiment.lr, shared.kept_bench) == (0.3, None)
    assert list_points(shared.experiment) == list_points(workspace.experiment)


def test_edits_to_a_builtin_set_are_shared_as_edits():
    workspace = make_workspace(edits=((3, (5, 6)), (4, None)))
    assert open_shared_link(workspace).experiment == workspace.experiment


@pytest.mark.parametrize("point", [None, [2, 33.5]], ids=["removed", "corrected"])
def test_replaced_value_is_shared_only_while_a_visible_pinned_run_uses_it(point):
    workspace = make_workspace(make_dataset())
    workspace.apply({"pin": True})
    workspace.apply({"row": 2, "point": point})
    assert PRIVATE_VALUE in document.save(open_shared_link(workspace, view=True))
    assert PRIVATE_VALUE not in document.save(open_shared_link(workspace, view=False))
    workspace.apply({"pin": False})
    assert PRIVATE_VALUE not in document.save(open_shared_link(workspace, view=True))


@given(EDITS, EDITS)
@example([(row, None) for row in range(4)], [])
@example([(0, None), (2, (5, 5))], [(1, None), (3, (7, 7)), (5, (8, 8))])
@example([(4, (1, 1)), (6, (2, 2))], [(6, (3, 3))])
def test_shared_board_has_the_same_points_in_both_runs(edits, pinned_edits):
    experiment, pinned = (Experiment(make_dataset(), each) for each in (edits, pinned_edits))
    workspace = Desk(experiment, View(pinned=pinned if pinned.size else None))
    shared = open_shared_link(workspace, view=True)
    assert list_points(shared.experiment) == list_points(experiment)
    if pinned.size:
        assert list_points(shared.view.pinned) == list_points(pinned)


def test_pinned_run_with_the_same_points_needs_no_edits():
    experiment = Experiment(make_dataset(), ((0, None), (2, (5, 5))))
    assert (
        open_shared_link(Desk(experiment, View(pinned=experiment)), view=True).view.pinned.edits
        == ()
    )


def test_shared_model_keeps_row_ids_and_the_validation_split_but_no_replaced_value():
    dataset = make_dataset(1000 + np.arange(20.0) ** 2)
    edits = ((2, None), (9, (9, 5)), (20, (1, 1)))
    model_workspace = Bench(Training(dataset, edits, holdout=0.4, steps=5), Look(step=3))
    workspace = Desk(Experiment(dataset, edits, lr=0.3), choices=CHOICES, bench=model_workspace)
    shared = open_shared_link(workspace, bench=True, choices={"question"})
    np.testing.assert_array_equal(shared.bench.run.points, model_workspace.run.points)
    np.testing.assert_array_equal(shared.bench.run.held, model_workspace.run.held)
    assert not {1004, 1081} & set(shared.experiment.data.ys)
    assert shared.bench.run.edits == ((2, None), (20, (1, 1)))
    assert (shared.bench.look, shared.choices) == (Look(step=3), {"question": "3"})
    assert shared.experiment.lr == 0.1


def test_shared_model_without_points_holds_no_value():
    edits = [(row, None) for row in range(4)]
    workspace = Desk(
        Experiment(make_dataset(), edits), bench=Bench(Training(make_dataset(), edits))
    )
    shared = open_shared_link(workspace, bench=True).bench.run
    assert (shared.size, list(shared.data.ys)) == (0, [0, 0, 0, 0])


def test_link_holds_only_the_run_of_its_own_page():
    training = Training(builtin("bumps"), ((1, (7, 7)),), units=3)
    workspace = Desk(Experiment(make_dataset()), bench=Bench(training))
    shared = open_shared_link(workspace, bench=True)
    assert (shared.experiment, shared.bench.run) == (Experiment(builtin("bumps")), training)
    assert open_shared_link(workspace, view=True).kept_bench is None
