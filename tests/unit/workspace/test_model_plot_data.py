"""What the dashboard draws of a nonlinear model, and the chain rule's links, against autograd."""

import numpy as np
import pytest
from autograd import jacobian

from lab.runs.beyond import changes, routes
from lab.runs.beyond.best import best
from lab.runs.beyond.film import film
from lab.runs.drawing import drawn_rows
from tests.helpers.dashboard import EMPTY, SMALL, make_model_run, make_random_dataset
from tests.helpers.reference_models import Oracle, make_training_config

RUNS = {
    "tanh": make_training_config(units=3, steps=30, holdout=0.25),
    "relu": make_training_config(units=2, activation="relu", steps=30),
    "polynomial": make_training_config(model="polynomial", degree=3, steps=30, holdout=0.25),
    "logistic": make_training_config("exam", steps=30),
}
parametrize_model = pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)


def check_curve(run, frames, curve, parameters):
    """Compare within the data's range, to one quantization step."""
    xs, half_height = np.linspace(*frames.x, curve.size), np.ptp(frames.y) / 2
    inside = (xs >= run.points.xs.min()) & (xs <= run.points.xs.max())
    heights = np.mean(frames.y) + half_height * curve[inside] / frames.scales[0]
    expected = Oracle(run).predict(parameters, xs[inside])
    np.testing.assert_allclose(heights, expected, atol=0.51 * half_height / frames.scales[0])


def list_rmses(run, parameters):
    splits = (False, True) if run.holdout else (False,)
    return [Oracle(run).compute_rmse(parameters, is_validation) for is_validation in splits]


@parametrize_model
def test_each_frame_has_the_curve_parameters_and_scores_of_its_step(run):
    frames = film(run, 11)
    assert (frames.model, frames.width, frames.names) == (run.model, run.width, routes.names(run))
    for step, frame in zip(frames.step.astype(int), frames.frames, strict=True):
        assert frame.curve.size == (241 if step == 11 else 73)
        check_curve(run, frames, frame.curve, run.path[step])
        assert frame.parameters == pytest.approx(run.path[step])
        assert frame.scores[1::3] == pytest.approx(list_rmses(run, run.path[step]))


@pytest.mark.parametrize("model", ["tanh", "relu", "polynomial"])
def test_parts_add_up_to_the_curve_minus_a_constant(model):
    run = RUNS[model]
    frames, oracle = film(run, 11, whole=False), Oracle(run)
    for step, frame, size in zip((0, 11, 30), frames.frames, (25, 97, 25), strict=True):
        xs, parameters = np.linspace(*frames.x, size), run.path[step]
        parts = frame.parts.reshape(run.width, size) * frames.part_reach / frames.scales[1]
        expected = oracle.predict(np.append(parameters[:-1], 0), xs) - oracle.y_scale[0]
        inside = (xs >= run.points.xs.min()) & (xs <= run.points.xs.max())
        is_unclipped = inside & (np.abs(frame.parts.reshape(run.width, size)) < 127).all(axis=0)
        assert is_unclipped.sum() > size / 2
        tolerance = 0.51 * run.width * frames.part_reach / frames.scales[1]
        np.testing.assert_allclose(
            parts.sum(axis=0)[is_unclipped], expected[is_unclipped], atol=tolerance
        )


def test_part_scale_is_the_tallest_part_within_20_times_the_chart_height():
    run = make_model_run(SMALL, model="polynomial", degree=1, steps=3, optimiser="plain", lr=0.1)
    tallest = abs(run.path[-1, 0]) * run.points.ys.std()
    assert film(run, 0).part_reach == pytest.approx(tallest)
    empty = film(RUNS["logistic"], 0)
    assert (empty.frames[0].parts.size, empty.part_reach) == (0, np.ptp(empty.y) / 20)
    diverged = film(changes.changed(run, {"lr": 1e6}), 3)
    assert diverged.part_reach == pytest.approx(20 * np.ptp(diverged.y))
    assert np.abs(diverged.frames[-1].curve).max() == 32767


@pytest.mark.parametrize(
    ("step_count", "step", "whole", "expected"),
    [
        (0, 0, True, [0]),
        (5, 2, True, [0, 1, 2, 3, 4, 5]),
        (16, 12, True, [*range(9), 10, 11, 12, 13, 16]),
        (16, 12, False, [0, 12, 16]),
    ],
)
def test_frames_are_every_early_step_and_then_geometric(step_count, step, whole, expected):
    run = make_training_config(units=1, steps=step_count)
    assert film(run, step, whole=whole).step.tolist() == expected


def test_window_holds_the_original_and_the_edited_points():
    run = make_training_config(([0, 10, 50], [0, 100, 30]), steps=0)
    frames = film(run.with_point(0, (100, -100)).with_point(1, None), 0)
    assert [*frames.x, *frames.y] == pytest.approx([-4, 104, -124, 124])
    frames = film(make_training_config(([-6], [0]), steps=0), 0)
    assert (frames.x, frames.y) == ((-9, -3), (-1, 1))


def test_best_fit_is_drawn_only_where_it_is_known():
    run = RUNS["polynomial"]
    frames = film(run, 0)
    check_curve(run, frames, frames.best.curve, best(run))
    assert frames.best.scores[1::3] == pytest.approx(list_rmses(run, best(run)))
    assert frames.limit == changes.limit(run) > 0
    assert film(RUNS["tanh"], 0).best is None
    assert film(changes.begun(EMPTY), 0) is None


def test_loss_curves_are_in_squared_data_units():
    run = RUNS["tanh"]
    losses = film(run, 0).losses
    expected = np.square([list_rmses(run, run.path[step]) for step in losses["step"]])
    np.testing.assert_allclose(np.transpose([losses["training"], losses["held"]]), expected)
    assert losses["stop"] == losses["step"][expected[:, 1].argmin()]


def test_large_data_is_scored_in_full_only_at_the_displayed_step():
    run = make_model_run(make_random_dataset(3000), units=1, steps=2, holdout=0.2)
    run = run.with_point(0, None)
    frames = film(run, 1)
    assert frames.frames[1].scores[1::3] == pytest.approx(list_rmses(run, run.path[1]))
    assert frames.frames[2].scores[1] != pytest.approx(Oracle(run).compute_rmse(run.path[2]))
    assert frames.held == [row + 1 for row in drawn_rows(run) if run.held[row]]


def test_dead_units_are_marked_only_at_the_displayed_step():
    run = make_training_config(units=2, activation="relu", weights="zero", steps=2)
    assert [frame.dead for frame in film(run, 1).frames] == [[], [0, 1], []]


def test_learning_rate_slider_extends_well_beyond_the_default():
    def get_rate_range(**settings):
        run = make_training_config(steps=0, **settings)
        return run.lr, film(run, 0).rates

    assert get_rate_range() == (0.05, (1e-4, 10))
    rate, (low, _) = get_rate_range(model="polynomial", penalty=100)
    assert low == rate / 100 < 1e-4
    rate, (_, high) = get_rate_range(data="exam")
    assert high == 30 * rate > 10


def test_parameter_names_follow_the_parameter_order():
    assert routes.names(RUNS["relu"]) == ["w₁", "w₂", "b₁", "b₂", "v₁", "v₂", "c"]
    assert routes.names(RUNS["polynomial"]) == ["w₁", "w₂", "w₃", "b"]
    assert routes.names(RUNS["logistic"]) == ["w", "b"]
    assert routes.plain(routes.numbered("w", 1234567890)) == "w1234567890"


@parametrize_model
def test_product_of_links_is_the_derivative(run):
    oracle, parameters = Oracle(run), run.path[5]
    links = routes.links(run, parameters, run.training)
    expected = jacobian(oracle.compute_output)(parameters, oracle.xs).T
    np.testing.assert_allclose(links.to_prediction, expected, atol=1e-7)
    assert (expected * links.loss).mean(axis=1) == pytest.approx(oracle.gradient(parameters))


def test_network_links_separate_input_activation_and_output_weight():
    run = make_training_config(([1, 3], [0, 4]), model="network", units=1)
    links = routes.links(run, np.array([2.0, 0.5, 3.0, 7.0]), run.training)
    outputs, ones = np.tanh([-1.5, 2.5]), np.ones(2)
    np.testing.assert_allclose(links.input, [[-1, 1], ones, outputs, ones])
    np.testing.assert_allclose(links.activation, [1 - outputs**2] * 2 + [ones] * 2)
    np.testing.assert_allclose(links.output, [3 * ones] * 2 + [ones] * 2)
