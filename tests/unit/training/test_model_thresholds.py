"""Both sides of each threshold in the nonlinear models' diagnosis, on prescribed paths."""

from dataclasses import replace

import numpy as np
import pytest

from lab.runs.beyond import overfitting, signs, words
from lab.runs.beyond.diagnosis import diagnose
from lab.runs.beyond.scores import Residuals
from lab.runs.beyond.training import Training
from lab.runs.diagnosis import Diagnosis
from tests.helpers.diagnosis_cases import make_dataset, make_scripted_training
from tests.helpers.diagnosis_oracle import select_validation_rows
from tests.helpers.diagnosis_templates import parse_message

OPTIMUM = np.array([1.0, 0.0])
STEPS = np.arange(81)


def make_linear_run(biases, **settings):
    """Return a run with gap |b| and cost b² at each b of `biases`."""
    data, path = ([-1, -1, 1, 1], [-1, -1, 1, 1]), [(1, bias) for bias in biases]
    return make_scripted_training(data, path, model="polynomial", degree=1, **settings)


@pytest.mark.parametrize(
    ("costs", "settings", "expected"),
    [
        ([1, 50, 101], {}, True),
        ([1, 50, 99], {}, False),
        ([1, 200, 150], {}, False),
        ([0, 0, 0.0011], {}, True),
        ([0, 0, 0.0009], {}, False),
        ([1, 0.5], {"optimiser": "plain", "lr": 1.00000001}, True),
        ([1, 1000], {"optimiser": "plain", "lr": 1}, False),
        ([0, 0], {"optimiser": "plain", "lr": 2}, False),
    ],
)
def test_divergence(costs, settings, expected):
    assert signs.diverges(make_linear_run(np.sqrt(costs), **settings)) == expected


@pytest.mark.parametrize(
    ("late_costs", "expected"),
    [
        ([1, 1, 1, 1, 1, 1.102], True),
        ([1, 1, 1, 1, 1, 1.1005], False),
        ([1, 1, 1.26, 1, 1, 1], True),
        ([1, 1, 1.25, 1, 1, 1], False),
        ([9, 1, 1, 1, 1, 1], False),
    ],
)
def test_unstable_cost_in_last_quarter(late_costs, expected):
    assert signs.is_restless(make_linear_run(np.sqrt([2] + [1] * 10 + late_costs))) == expected


@pytest.mark.parametrize(
    ("costs", "expected"),
    [([1, 0.979], True), ([1, 0.981], False), ([1.1e-6, 0], True), ([0.9e-6, 0], False)],
)
def test_falling_cost_in_last_quarter(costs, expected):
    assert signs.is_falling(make_linear_run(np.sqrt([9, 9, 9, *costs]))) == expected


@pytest.mark.parametrize(
    ("biases", "expected"),
    [([0, 0], 0), ([1] + [0.99e-4] * 11, 1), ([1] + [1.01e-4] * 11, None), ([1] + [0] * 10, None)],
)
def test_convergence_needs_ten_steps_within_tolerance(biases, expected):
    assert signs.find_convergence_step(make_linear_run(biases)) == expected


@pytest.mark.parametrize(
    ("biases", "expected"),
    [
        ([1, 1, 1, 1, 1, 1, 5, 4], True),
        ([9, 9, 9, 9, 9, 9, 4, 4], False),
        ([0, 5, 5, 5, 5, 1, 1, 8, 9], True),
        ([9, 5, 5, 5, 5, 9, 9, 2, 1], False),
    ],
)
def test_approach_compares_last_two_quarters_from_eight_steps(biases, expected):
    assert signs.is_approaching(make_linear_run(biases), OPTIMUM) == expected


@pytest.mark.parametrize(
    ("biases", "expected"),
    [
        ((-1.0) ** STEPS[:9], True),
        ((-1.0) ** STEPS[:8], False),
        ((-1) ** STEPS * 0.81 ** (STEPS / 20), True),
        ((-1) ** STEPS * 0.79 ** (STEPS / 20), False),
        (1.95 + (-1) ** STEPS, True),
        (2.05 + (-1) ** STEPS, False),
    ],
)
def test_oscillation_is_centered_and_not_shrinking(biases, expected):
    assert signs.is_oscillating(make_linear_run(biases), OPTIMUM) == expected


@pytest.mark.parametrize(
    ("settings", "kind", "templates"),
    [
        ({"lr": 0.1}, "restless", "RESTLESS GAP:True OSCILLATES"),
        ({"lr": 0.1, "batch": 2}, "hovering", "HOVERING GAP:True NOISE_OF_BATCHES"),
        # At learning rate 1, the full-batch run oscillates too.
        ({"lr": 1, "batch": 2}, "hovering", "HOVERING GAP:True OSCILLATES"),
    ],
)
def test_oscillation_is_attributed_to_batches_only_if_they_cause_it(settings, kind, templates):
    run = make_linear_run(0.01 * (-1) ** STEPS, optimiser="plain", **settings)
    diagnosis = diagnose(run)
    assert diagnosis.kind == kind
    assert parse_message(diagnosis.text, templates, words) == {"GAP.gap": "0.01"}


def generate_residuals(row_count, correlation):
    """Return a sinusoid with RMS 1 whose lag-1 autocorrelation is about `correlation`."""
    values = np.sin(np.arccos(correlation) * np.arange(1, row_count + 1))
    return values / np.sqrt(np.mean(values**2))


@pytest.mark.parametrize(
    ("row_count", "correlation", "rms", "expected"),
    [
        (400, 0.21, 1, True),
        (400, 0.19, 1, False),
        (100, 0.27, 1, True),
        (100, 0.23, 1, False),
        (100, 0.9, 0.051, True),
        (100, 0.9, 0.049, False),
    ],
)
def test_residual_autocorrelation(row_count, correlation, rms, expected):
    order = np.random.default_rng(0).permutation(row_count)
    run = Training(make_dataset((order, order)), loss="absolute")
    residuals = Residuals(rms * generate_residuals(row_count, correlation)[order], np.empty(0))
    assert signs.misses_a_pattern(run, residuals) == expected


@pytest.mark.parametrize(("validation_mse", "expected"), [(1.9, True), (2.1, False)])
def test_validation_residuals_count_only_if_comparable(validation_mse, expected):
    run = Training(make_dataset((range(12), range(12))), holdout=0.5, loss="absolute")
    residuals = Residuals(np.ones(6), np.full(6, validation_mse**0.5))
    assert signs.misses_a_pattern(run, residuals) == expected


@pytest.mark.parametrize(
    ("ys", "degree", "factor", "expected"),
    [
        ([0, 3, 0, 3, 0, 3], 1, 1.11, True),
        ([0, 3, 0, 3, 0, 3], 1, 1.09, False),
        ([9, 4, 0, 1, 3, 9], 3, 4.1, True),
        ([9, 4, 0, 1, 3, 9], 3, 3.9, False),
        ([9, 4, 0, 1, 9], 3, 4.1, False),
    ],
)
def test_pattern_by_comparison_with_line_and_cubic(ys, degree, factor, expected):
    xs = np.arange(len(ys))
    run = Training(make_dataset((xs, ys)))
    baseline_mse = np.mean((np.polyval(np.polyfit(xs, ys, degree), xs) - ys) ** 2) / np.var(ys)
    residuals = Residuals((-1) ** xs * np.sqrt(factor * baseline_mse), np.empty(0))
    assert signs.misses_a_pattern(run, residuals) == expected
    assert not signs.misses_a_pattern(replace(run, loss="huber"), residuals)


@pytest.mark.parametrize(
    ("weights", "parameters", "expected"),
    [
        ("equal", [1, 1, 2, 2, 3, 3, 4], True),
        ("random", [1, 1, 2, 2, 3, 3, 4], False),
        ("equal", [1, 1, 2, 2, 3, 3.001, 4], False),
        ("equal", [1, 2, 3, 4], False),
        ("zero", [0, 0, 0, 4], True),
    ],
)
def test_identical_units(weights, parameters, expected):
    run = make_scripted_training("plant", [parameters], weights=weights, units=len(parameters) // 3)
    assert signs.units_are_identical(run) == expected


def test_unit_is_dead_if_derivative_is_negligible_at_every_row():
    run = Training(make_dataset(([-1, 1], [0, 1])), units=3)
    # The derivative of tanh is 0.001 at 4.147.
    assert signs.dead_units(run, np.array([0, 0, 9, 4.1, -4.2, 9, 1, 1, 1, 0])) == [1]
    assert signs.dead_units(replace(run, model="polynomial"), np.zeros(7)) == []


def make_split_run(validation_squares, training_rms=1, degree=2):
    """Return a polynomial run on 6 training rows whose final residuals are as given."""
    row_count = 6 + len(validation_squares)
    share = len(validation_squares) / row_count
    is_validation, ys = select_validation_rows(row_count, share), np.ones(row_count)
    ys[is_validation] += np.sqrt(validation_squares)
    ys[~is_validation] += training_rms * (-1) ** np.arange(6)
    path = [np.zeros(degree + 1)]
    return make_scripted_training(
        (range(row_count), ys), path, model="polynomial", degree=degree, holdout=share
    )


@pytest.mark.parametrize(
    ("squares", "training_rms", "dropped_count", "expected"),
    [
        ([1.51, 1.51], 1, 0, True),
        ([1.49, 1.49], 1, 0, False),
        ([99, 1.51], 1, 1, True),
        ([99, 1.49], 1, 1, False),
        ([1.1e-6], 0, 0, True),
        ([0.9e-6], 0, 0, False),
    ],
)
def test_generalization_gap(squares, training_rms, dropped_count, expected):
    run = make_split_run(squares, training_rms)
    assert overfitting.has_generalisation_gap(run, dropped_count) == expected


@pytest.mark.parametrize(
    ("degree", "training_rms", "squares", "expected"),
    [
        (4, 1.01, [0.79, 0.79], True),
        (4, 1.01, [0.81, 0.81], False),
        (4, 0.99, [0.1, 0.1], False),
        (4, 1.01, [0, 0.81], False),
        # Degree 5 interpolates the six training rows.
        (5, 1.01, [0.94, 0.94], True),
        (5, 1.01, [0.96, 0.96], False),
        (5, 1.01, [0, 1.8], True),
    ],
)
def test_simpler_fit_must_clearly_reduce_validation_error(degree, training_rms, squares, expected):
    run = make_split_run([1, 1], degree=degree)
    fit = Residuals(np.full(6, training_rms), np.sqrt(squares))
    assert overfitting._has_lower_validation_error(run, fit) == expected


@pytest.mark.parametrize(("squares", "has_note"), [([9] * 4, True), ([9] * 5, False), ([1], False)])
def test_gap_on_under_five_validation_rows_has_note(squares, has_note):
    diagnosis = Diagnosis("converged", "Headline.", "Detail.")
    note = f" {words.TOO_FEW_HELD_OUT[False].format(4)}" * has_note
    assert (
        overfitting.add_validation_size_note(make_split_run(squares), diagnosis).detail
        == f"Detail.{note}"
    )


@pytest.mark.parametrize(
    ("residual", "headline"),
    [(0.9e-3, "THROUGH_THEM_ALL"), (1.1e-3, "LEVELLED")],
)
def test_interpolation_threshold(residual, headline):
    diagnosis = diagnose(make_linear_run([residual] * 9, loss="absolute"))
    parse_message(diagnosis.headline, headline, words)


@pytest.mark.parametrize(("gap", "kind"), [(0.049, "too simple"), (0.051, "short")])
def test_underfitting_is_reported_only_near_optimum(gap, kind):
    xs = np.arange(-10.0, 11)
    run = make_scripted_training(
        (xs, xs**2), [(0, gap)] * 2, model="polynomial", degree=1, optimiser="plain", lr=0.5
    )
    assert diagnose(run).kind == kind
