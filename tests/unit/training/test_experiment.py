"""The settings of a line's run, their validation, and the values derived from them."""

import numpy as np
import pytest

from core.scaling import Line
from lab.runs import words
from lab.runs.threshold import delta_about_a_curve, usual_delta
from tests.helpers import reference_optimizers
from tests.helpers.diagnosis_cases import UNIT_DATA, make_experiment


def test_default_settings():
    run = make_experiment()
    assert (run.lr, run.steps, run.start, run.standardised) == (0.1, 100, (0, 0), True)
    assert (run.beta, run.seed, run.batch, run.delta) == (0.9, 0, None, None)
    assert run.is_taught_case


@pytest.mark.parametrize(
    ("key", "subject", "valid", "invalid"),
    [
        ("lr", words.THE_RATE, [1e-110, 1e110], [0, 9e-111, 1.1e110, np.nan, "1"]),
        ("steps", words.THE_STEPS, [0, 10_000], [-1, 10_001, 2.5]),
        ("seed", words.THE_SEED, [0, 2**32 - 1], [-1, 2**32]),
        ("beta", words.THE_BETA, [0, 0.999], [-0.01, 0.9991]),
        ("decay", words.THE_DECAY, [0, 10], [-0.01, 10.01, "fast"]),
        ("delta", words.THE_DELTA, [1e-110, 1e110], [0, 1.1e110]),
        ("batch", words.NOT_A_BATCH, [None, 1, 39], [0, 2.5, True]),
        ("optimiser", words.THE_OPTIMISER, ["adam"], ["newton", None]),
        ("loss", words.THE_LOSS, ["absolute"], ["cubic"]),
        ("standardised", words.STANDARDISING, [False], [0, "no"]),
        ("start", words.THE_START, [(1e103, -1e103)], [(1.1e103, 0), (0,), None]),
    ],
)
def test_setting_bounds(key, subject, valid, invalid):
    for value in valid:
        assert getattr(make_experiment(**{"loss": "huber", key: value}), key) == value
    for value in invalid:
        with pytest.raises(ValueError, match=subject):
            make_experiment(**{"loss": "huber", key: value})


def test_settings_are_normalized():
    run = make_experiment(batch=40, delta=3, start=[1, 2])
    assert (run.batch, run.delta, run.start) == (None, None, (1, 2))


@pytest.mark.parametrize(
    ("settings", "is_quadratic", "limit"),
    [
        ({"optimiser": "momentum", "beta": 0.5}, True, 1.5),
        ({"optimiser": "adam"}, True, None),
        ({"batch": 4}, True, None),
        ({"decay": 0.1}, True, None),
        ({"loss": "huber"}, False, None),
    ],
)
def test_stability_limit_and_conversion_to_plain_descent(settings, is_quadratic, limit):
    run = make_experiment(**settings, lr=0.99, steps=7, seed=3)
    assert (run.on_bowl, run.limit, run.is_taught_case) == (is_quadratic, limit, False)
    assert run.as_taught() == make_experiment(lr=0.99, steps=7)
    assert run.with_settings(lr=1).as_taught() == make_experiment(steps=7)


def test_plain_descent_conversion_keeps_divergent_plain_run_and_empty_data():
    assert make_experiment(lr=5).as_taught().lr == 5
    empty = make_experiment(([1], [1]), optimiser="adam", lr=5).with_point(0, None)
    assert empty.as_taught().lr == 5
    assert empty.with_settings(loss="huber", standardised=False).delta == 1


@pytest.mark.parametrize("optimizer", ["plain", "momentum", "adagrad", "rmsprop", "adam"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"loss": "huber", "batch": 3, "seed": 5},
        {"loss": "absolute", "decay": 0.1, "standardised": False},
    ],
)
def test_path_matches_reference_optimizer(optimizer, settings):
    run = make_experiment("study", optimiser=optimizer, beta=0.7, start=(2, 3), steps=9, **settings)
    expected = reference_optimizers.compute_path(run)
    assert run.path.parameters == pytest.approx(expected)
    assert run.path.losses == pytest.approx(reference_optimizers.compute_losses(run, expected))
    assert (run.at(4), run.at()) == (pytest.approx(expected[4]), pytest.approx(expected[9]))


def test_adaptive_gradient_keeps_rounding_error_at_minimum():
    plain, adam = make_experiment(), make_experiment(optimiser="adam")
    minimum = np.array(plain.best)
    assert not plain.objective.gradient(minimum).any()
    assert 0 < np.abs(adam.objective.gradient(minimum)).max() < 1e-8


def test_toggling_standardization_keeps_start_line():
    # x has mean 4 and sd 2.
    run = make_experiment(([2, 6], [1, 9]), start=(6, 1))
    raw = run.with_settings(standardised=False)
    assert run.line_at(0) == raw.line_at(0) == raw.start == (3, -11)
    assert run.with_settings(standardised=False, start=(5, 5)).start == (5, 5)
    assert (run.input_name, raw.input_name) == ("z", "x")
    assert (list(run.z), list(raw.z)) == ([-1, 1], [2, 6])
    assert (run.labels, raw.labels) == tuple(map(run.data.parameter_labels, (True, False)))
    assert run.exact == raw.exact == (2, -3)


@pytest.mark.parametrize(("loss", "expected"), [("squared", 5), ("absolute", 2)])
def test_loss_of_line_in_data_units(loss, expected):
    assert make_experiment(([2, 6], [1, 9]), loss=loss).loss_of(Line(1, 0)) == expected


def test_changing_settings_reuses_optimum_only_if_loss_is_unchanged():
    run = make_experiment(loss="absolute")
    optimum, path = run.best, run.path
    assert run.with_settings(lr=7).best is optimum
    assert run.with_settings(lr=7).path.parameters[1] == pytest.approx(70 * path.parameters[1])
    assert run.with_settings(loss="squared").best == make_experiment().best


@pytest.mark.parametrize(("ys", "expected"), [([1, 5], 2), ([-3, -3], 3), ([0, 0], 1)])
def test_y_scale_falls_back_for_constant_y(ys, expected):
    assert make_experiment(([1, 2], ys)).spread == expected


def test_rounding_tolerance_follows_magnitudes_of_x_and_y():
    unit = 32 * np.finfo(float).eps
    assert make_experiment(([-10, -8], [-5, 1])).grain / unit == pytest.approx(5 + 3 * 10)
    assert make_experiment(([1e15, 1e15 + 2], [-5, 1])).grain == pytest.approx(3e-9, rel=1e-4)


def test_step_cost_and_row_budget():
    squared, absolute = make_experiment(), make_experiment(loss="absolute", batch=8)
    assert [squared.cost_with(batch) for batch in (None, 39, 40)] == [0, 117, 0]
    assert (absolute.step_cost, absolute.points_read(6), squared.points_read(6)) == (64, 48, 240)
    data = np.arange(2001), np.arange(2001)
    assert make_experiment(data, loss="absolute", steps=10_000).affordable_steps == 9995


def test_default_huber_delta_is_robust_scale_of_residuals():
    # The median slope is 2, and the median absolute deviation about that line is 1.5.
    xs = np.array([5.0, 0, 4, 1, 3, 2])
    residuals = np.array([90.0, 0, 3, 3, 0, -1])
    assert usual_delta(xs, 2 * xs + residuals, 1) == pytest.approx(1.345 * 1.483 * 1.5, abs=0.05)
    assert usual_delta(xs, 2 * xs, 70) == 7
    assert usual_delta(np.ones(3), np.array([0.0, 5, 50]), 1) == 10
    assert make_experiment(UNIT_DATA, loss="huber").delta == 2


def test_default_huber_delta_of_curve_uses_neighbor_differences():
    xs, ys = np.array([2.0, 0, 3, 1]), np.array([3.0, 0, 90, 1])
    assert delta_about_a_curve(xs, ys) == pytest.approx(1.345 * 1.483 * 2 / 2**0.5, abs=0.05)
    assert delta_about_a_curve(np.arange(5.0), np.array([0.0, 0, 0, 0, 50])) == 2
    assert delta_about_a_curve(np.ones(1), np.ones(1)) == 0.1
