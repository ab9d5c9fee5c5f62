"""What the playground's charts draw of a run: its path, its best line and its update arrows."""

import base64
from itertools import islice

import numpy as np
import pytest

from core.descent import Path
from lab.runs import drawing
from lab.runs.contours import contours
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.runs.forces import forces
from lab.runs.picture import picture
from lab.runs.thinning import thinned
from lab.runs.tuning import rate_range
from tests.helpers import reference_optimizers
from tests.helpers.dashboard import EMPTY, SMALL, compute_loss, make_dataset, make_random_dataset

RUN = Experiment(SMALL, lr=0.25, steps=2)
LONG_RUN = RUN.with_settings(lr=1e-3, steps=1000)


def make_path(losses):
    fields = {"losses": np.array(losses, float), "parameters": np.zeros((len(losses), 2))}
    return Path(**dict.fromkeys(Path._fields) | fields)


def compute_gradients(run, parameters):
    design = np.column_stack([run.z, np.ones(run.size)])
    return 2 * (parameters @ design.T - run.points.ys) @ design / run.size


@pytest.mark.parametrize("step_count", [0, 200, 201])
def test_short_run_draws_every_step(step_count):
    assert thinned(make_path(np.ones(step_count + 1)), 0).tolist() == list(range(step_count + 1))


def test_long_run_draws_pairs_of_steps_at_geometric_intervals():
    steps = thinned(make_path(np.ones(10_001)), 0)
    assert (steps[:201].tolist(), steps[-1]) == (list(range(201)), 10_000)
    assert 500 < steps.size < 530
    assert (np.diff(steps[200:]) <= 0.025 * steps[200:-1] + 1).all()
    assert (np.isin(steps - 1, steps) | np.isin(steps + 1, steps)).all()


def test_long_run_draws_the_displayed_step_its_neighbours_and_the_loss_extremes():
    losses = np.ones(10_001)
    regular_steps = set(thinned(make_path(losses), 0))
    losses[[100, 7000, 8000]] = 9, 0, 5
    extra_steps = set(thinned(make_path(losses), 5000)) - regular_steps
    assert extra_steps == {*range(4996, 5004), 6999, 7000, 7999, 8000}
    assert thinned(make_path(losses), 10_000)[-1] == 10_000


def test_picture_has_each_step_in_parameters_and_in_data_units():
    """At learning rate 0.25, each step halves the distance to w = 4 and b = 11."""
    actual = picture(Desk(RUN))
    losses = np.array([141, 38.25, 12.5625])
    expected_track = {
        "step": [0, 1, 2],
        "w": [0, 2, 3],
        "b": [0, 5.5, 8.25],
        "loss": losses,
        "slope": [0, 1, 1.5],
        "intercept": [0, 1.5, 2.25],
        "miss": np.sqrt(losses),
        "r2": 1 - losses / 20,
    }
    for name, expected in expected_track.items():
        assert getattr(actual.track, name) == pytest.approx(expected), name
    expected_best = {"w": 4, "b": 11, "loss": 4, "slope": 2, "intercept": 3, "miss": 2, "r2": 0.8}
    assert actual.best._asdict() == pytest.approx(expected_best)
    assert [*actual.first, *actual.scaling] == pytest.approx([2, 5.5, 4, 2])
    assert (actual.limit, actual.mean_x, actual.has_slope) == (1, 4, True)
    optional = actual.pinned, actual.hand_loss, actual.hand_miss, actual.squared, actual.track.read
    assert (*optional, actual.forces, actual.rates) == (None,) * 7


def test_picture_of_degenerate_runs():
    assert picture(Desk(EMPTY)) is None
    assert picture(Desk(RUN.with_settings(steps=0))).first == pytest.approx((2, 5.5))
    assert not picture(Desk(Experiment(make_dataset([2, 2], [1, 3])))).has_slope


def test_rounding_error_in_a_perfect_fit_is_shown_as_zero_loss():
    xs = np.array([0.1, 0.2, 0.7])
    run = Experiment(make_dataset(xs, 0.3 * xs + 0.1), lr=0.3)
    assert run.floor > 0
    actual = picture(Desk(run))
    assert (actual.best.loss, actual.track.loss[-1]) == (0, 0)


def test_picture_of_a_long_run_includes_the_displayed_step():
    track = picture(Desk(LONG_RUN, View(step=777))).track
    assert 777 in track.step
    assert track.w == pytest.approx(4 * (1 - 0.998**track.step))


@pytest.mark.parametrize(("loss", "expected_loss"), [("squared", 13), ("absolute", 3)])
def test_manual_line_has_its_loss_and_rmse(loss, expected_loss):
    actual = picture(Desk(RUN.with_settings(loss=loss), View(hand=(2, 6))))
    assert (actual.hand_loss, actual.hand_miss) == pytest.approx((expected_loss, 13**0.5))


def test_contours_hold_the_manual_line_and_can_be_omitted():
    workspace = Desk(RUN, View(hand=(2, 99)))
    assert contours(RUN).b_range[1] < 107 < picture(workspace).contours.b_range[1]
    assert picture(workspace, with_contours=False).contours is None


def test_other_method_adds_rows_read_arrows_a_rate_range_and_the_least_squares_line():
    run = RUN.with_settings(loss="absolute", batch=3)
    actual = picture(Desk(run))
    assert actual.track.read.tolist() == [0, 3, 4]
    assert actual.track.loss == pytest.approx(compute_loss(run, actual.track.w, actual.track.b))
    assert [*actual.squared, actual.best.loss] == pytest.approx([2, 3, 2])
    assert (actual.limit, actual.rates, actual.forces.taken.size) == (None, rate_range(run), 6)
    assert picture(Desk(run), with_forces=False).forces is None


def test_pinned_run_is_converted_to_the_current_scaling():
    current = Experiment(SMALL, [(4, (9, 9))], standardised=False, lr=0.01)
    pinned = picture(Desk(current, View(pinned=RUN))).pinned
    assert (pinned.step.tolist(), pinned.read.tolist(), pinned.size) == ([0, 1, 2], [0, 4, 8], 4)
    assert [*pinned.w, *pinned.slope] == pytest.approx([0, 1, 1.5] * 2)
    assert [*pinned.b, *pinned.intercept] == pytest.approx([0, 1.5, 2.25] * 2)
    assert pinned.loss == pytest.approx([141, 38.25, 12.5625])
    pinned = picture(Desk(LONG_RUN, View(step=777, pinned=LONG_RUN))).pinned
    assert 777 in pinned.step
    assert [*pinned.w, *pinned.b] == pytest.approx(
        [*2 * pinned.slope, *pinned.intercept + 4 * pinned.slope]
    )


@pytest.mark.parametrize(
    ("current", "pinned"),
    [({}, {"loss": "absolute"}), ({"loss": "huber", "delta": 1}, {"loss": "huber", "delta": 2})],
    ids=["loss", "delta"],
)
def test_pinned_run_of_another_loss_has_no_loss_curve(current, pinned):
    workspace = Desk(RUN.with_settings(**current), View(pinned=RUN.with_settings(**pinned)))
    assert picture(workspace).pinned.loss is None


def test_momentum_update_is_the_sum_of_the_gradient_and_velocity_arrows():
    run = Experiment(SMALL, optimiser="momentum", beta=0.5, decay=0.5, steps=5)
    path, steps = reference_optimizers.compute_path(run, 6), np.array([0, 2, 5])
    actual = forces(run, steps)
    learning_rates = 0.1 / (1 + 0.5 * steps[:, None])
    expected = -learning_rates * compute_gradients(run, path[steps])
    assert actual.downhill == pytest.approx(expected.ravel())
    assert actual.taken == pytest.approx(np.diff(path, axis=0)[steps].ravel())
    assert actual.downhill + actual.carried == pytest.approx(actual.taken)
    assert (actual.adds_up, actual.full, actual.ids, actual.lit) == (True, None, [], "")


def test_adaptive_gradient_arrow_has_the_length_of_the_update():
    run = Experiment(SMALL, optimiser="adagrad", lr=1, steps=3)
    path, actual = reference_optimizers.compute_path(run, 4), forces(run, np.arange(4))
    gradients, updates = compute_gradients(run, path[:4]), np.diff(path, axis=0)
    scale = np.linalg.norm(updates, axis=1) / np.linalg.norm(gradients, axis=1)
    assert actual.downhill == pytest.approx((-scale[:, None] * gradients).ravel())
    assert (actual.adds_up, actual.carried) == (False, None)


def test_zero_gradient_has_no_arrow():
    run = Experiment(make_dataset([1, 2], [0, 0]), optimiser="adam", steps=1)
    assert forces(run, np.arange(2)).downhill.tolist() == [0] * 4


@pytest.mark.parametrize("row_count", [11, 1000])
def test_batch_mask_marks_the_drawn_points_of_each_step(row_count):
    run = Experiment(make_random_dataset(row_count), [(0, None)], batch=row_count // 3, steps=5)
    steps = np.array([0, 2, 5])
    actual = forces(run, steps)
    assert actual.ids == (drawing.drawn_rows(run) + 1).tolist()
    bits = np.unpackbits(np.frombuffer(base64.b64decode(actual.lit), np.uint8))
    masks = bits[: 3 * len(actual.ids)].reshape(3, -1)
    batches = list(islice(reference_optimizers.generate_batches(run.size, run.batch, 0), 6))
    assert masks.tolist() == [np.isin(actual.ids, batches[step] + 1).tolist() for step in steps]
    expected = -0.1 * compute_gradients(run, reference_optimizers.compute_path(run)[steps])
    assert actual.full == pytest.approx(expected.ravel())
