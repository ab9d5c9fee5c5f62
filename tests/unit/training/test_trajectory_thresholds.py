"""Both sides of each threshold in the diagnosis table of docs/methods.md, on prescribed paths."""

import numpy as np
import pytest

from lab.runs.trend import arrival, classify_path, late_gap, lately, stay, winds
from tests.helpers.diagnosis_cases import make_scripted_experiment

STEPS = np.arange(81)


def classify_biases(biases, optimizer="adam", **settings):
    return classify_path(make_scripted_experiment(biases, optimiser=optimizer, **settings))


def generate_decay(ratio):
    """Return 81 values from 1 that are multiplied by `ratio` in each quarter of the run."""
    return ratio ** (STEPS / 20)


def generate_oscillation(ratio=1.0):
    return (-1.0) ** STEPS * generate_decay(ratio)


def generate_approach(initial_gap, first_move=1):
    """Return a path that moves by `first_move` once, and then by 1 per step."""
    return np.append(initial_gap, initial_gap - first_move - STEPS[:-1])


@pytest.mark.parametrize(
    ("biases", "expected"),
    [
        ([0], "converged"),
        ([1] + [0.99e-4] * 11, "converged"),
        ([1] + [1.01e-4] * 11, "on its way"),
        ([1] + [0] * 10, "passing"),
        ([1, 0], "passing"),
        ([1] + [0] * 11 + [1.01e-3] + [0] * 11, "left"),
        ([1] + [0] * 11 + [0.99e-3] + [0] * 11, "converged"),
        ([1] + [0] * 10 + [1] + [0] * 11, "converged"),
        ([1, 0] * 10, "hopping"),
        ([1, 0] * 4, "passing"),
    ],
)
def test_arrival_thresholds(biases, expected):
    assert classify_biases(biases) == expected


def test_run_under_stability_limit_never_counts_as_left():
    assert classify_biases([1] + [0] * 11 + [1] + [0] * 11, "momentum") == "converged"


@pytest.mark.parametrize(
    ("learning_rate", "decay", "expected"),
    [
        (1.4e-4, 0, "converged"),
        (1.43e-4, 0, "passing"),
        (16e-4, 1, "converged"),
        (18e-4, 1, "passing"),
    ],
)
def test_rmsprop_converges_only_if_half_step_is_within_tolerance(learning_rate, decay, expected):
    assert classify_biases([1] + [0] * 11, "rmsprop", lr=learning_rate, decay=decay) == expected


@pytest.mark.parametrize(
    ("ratio", "expected"),
    [
        (1 - 1e-8, "on its way"),
        (1 - 1e-10, "bouncing"),
        (1 + 1e-10, "bouncing"),
        (1 + 1e-8, "diverging"),
    ],
)
def test_momentum_stability_limit(ratio, expected):
    assert classify_biases([1, 0.5], "momentum", lr=1.9 * ratio) == expected


def test_run_that_starts_at_optimum_converges_over_limit():
    assert classify_biases([0, 0], "momentum", lr=5) == "converged"


@pytest.mark.parametrize(
    ("biases", "expected"),
    [
        (np.linspace(1, 1.001, 8), "climbed"),
        (np.ones(8), "on its way"),
        (np.linspace(1, 2, 9), "short"),
        (np.linspace(2, 1, 9), "on its way"),
        # The late excess has grown, but the last gap is the smallest late one.
        ([1] * 5 + [5, 4.9, 4.8, 4.7], "on its way"),
        # The late excess has fallen, although the last gap is not the smallest.
        ([9, 8, 7, 6, 5, 4, 3, 1, 2], "on its way"),
    ],
)
def test_monotonic_paths_on_both_sides_of_eight_steps(biases, expected):
    assert classify_biases(biases) == expected


@pytest.mark.parametrize(
    ("biases", "settings", "expected"),
    [
        (np.geomspace(1, 1010, 21), {}, "diverging"),
        (np.geomspace(1, 990, 21), {}, "climbed"),
        (np.geomspace(2, 1990, 21), {}, "climbed"),
        (np.geomspace(0.1, 990, 21), {}, "climbed"),
        (np.geomspace(1, 1010, 21), {"decay": 0.1}, "climbed"),
        ([1, 3000, *[2000] * 19], {}, "climbed"),
        ([1, *[2000] * 9, 9000, *[3000] * 10], {}, "diverging"),
        (np.linspace(0.1, 1.01, 21), {}, "climbed"),
        (np.linspace(0.1, 0.99, 21), {}, "short"),
        (np.geomspace(1, 1010, 21), {"loss": "huber"}, "short"),
    ],
)
def test_growth_thresholds_without_stability_limit(biases, settings, expected):
    assert classify_biases(biases, "plain", batch=2, **settings) == expected


@pytest.mark.parametrize(
    ("optimizer", "decay", "ratio", "expected"),
    [
        ("rmsprop", 0, 0.81, "hopping"),
        ("rmsprop", 0, 0.78, "on its way"),
        ("adagrad", 0, 0.41, "hopping"),
        ("adagrad", 0, 0.37, "on its way"),
        ("plain", 0.1, 0.41, "hopping"),
        ("momentum", 0, 0.5, "overshooting"),
    ],
)
def test_oscillation_amplitude_thresholds(optimizer, decay, ratio, expected):
    assert classify_biases(generate_oscillation(ratio), optimizer, decay=decay) == expected


def test_off_center_oscillation_counts_only_without_progress():
    assert classify_biases(10 + generate_oscillation(0.5), "rmsprop") == "short"
    assert classify_biases(10 + generate_oscillation() - 0.009 * STEPS, "rmsprop") == "hopping"
    assert classify_biases(10 + generate_oscillation() - 0.010 * STEPS, "rmsprop") == "on its way"


@pytest.mark.parametrize(("offset", "expected"), [(1.9, "hopping"), (2.1, "on its way")])
def test_oscillation_is_centered_below_80_percent_of_excess(offset, expected):
    # The late mean is `offset`, and 2² / (2² + 1) is 0.8.
    biases = offset + generate_oscillation() - 0.01 * (STEPS - 70.5)
    assert classify_biases(biases, "rmsprop") == expected


@pytest.mark.parametrize(
    ("optimizer", "period", "expected"),
    [
        ("adam", [-1, 0, 1], "swinging"),  # 2 reversals in 3 steps
        ("adam", [0, 1, 0, 1, 0, 1, 2, 1], "hopping"),  # 6 reversals in 8 steps
        ("rmsprop", [-1, 0, 1], "hopping"),
    ],
)
def test_swinging_needs_momentum_and_few_reversals(optimizer, period, expected):
    assert classify_biases(np.resize(period, 81) - 0.3, optimizer) == expected


@pytest.mark.parametrize(
    ("biases", "learning_rate", "expected"),
    [
        (generate_oscillation(0.11**0.5), 0.1, "hovering"),
        (generate_oscillation(0.09**0.5), 0.1, "on its way"),
        # At learning rate 1, the full-batch run oscillates with gap 1.
        (2.1 * generate_oscillation(), 1, "hovering"),
        (1.9 * generate_oscillation(), 1, "hopping"),
        # The full-batch run approaches monotonically, and overflows.
        (0.1 * generate_oscillation(), 0.001, "hovering"),
        (generate_oscillation(), 1e9, "hopping"),
    ],
)
def test_batch_noise_thresholds(biases, learning_rate, expected):
    assert classify_biases(biases, "plain", batch=2, lr=learning_rate, start=(0, 1)) == expected


@pytest.mark.parametrize(
    ("optimizer", "biases", "expected"),
    [
        ("adam", generate_approach(1085), "slow"),
        ("adam", generate_approach(1075), "on its way"),
        ("adam", generate_approach(1200, 11), "slow"),
        ("adam", generate_approach(1200, 13), "on its way"),
        ("momentum", generate_approach(5000), "on its way"),
        ("adam", [5000, 4999, 4500, *generate_approach(5000)[3:]], "slow"),
        ("adam", [5000, 4999, 4450, *generate_approach(5000)[3:]], "on its way"),
        ("adagrad", generate_approach(5000, 10.5), "stuck"),
        ("adagrad", generate_approach(5000, 9.5), "slow"),
        ("adagrad", generate_approach(10_900, 11), "stuck"),
        ("adagrad", generate_approach(11_100, 11), "slow"),
        ("adagrad", generate_approach(900, 11), "on its way"),
    ],
)
def test_slow_and_stuck_thresholds(optimizer, biases, expected):
    assert classify_biases(biases, optimizer) == expected


@pytest.mark.parametrize(
    ("x_scale", "ratio", "cross_gap", "expected"),
    [
        (5.1, 0.52, 0, "crawling"),
        (4.9, 0.52, 0, "on its way"),
        (5.1, 0.48, 0, "on its way"),
        # The late gap along the valley is 0.69.
        (5.1, 0.9, 0.33, "crawling"),
        (5.1, 0.9, 0.36, "on its way"),
    ],
)
def test_crawling_thresholds(x_scale, ratio, cross_gap, expected):
    data = x_scale * np.array([-1, -1, 1, 1]), [-1, 1, -1, 1]
    settings = {"data": data, "standardised": False, "weight": cross_gap / x_scale}
    assert classify_biases(generate_decay(ratio), **settings) == expected


def test_centered_oscillation_in_valley_is_not_crawling():
    data = [-9, -9, 9, 9], [-1, 1, -1, 1]
    assert classify_biases(0.1 + generate_oscillation(), data=data, standardised=False) == "hopping"


@pytest.mark.parametrize(
    ("gaps", "expected_stay", "full_batch_arrival", "noisy_arrival"),
    [
        ([5] * 12, (None, None, None), None, None),
        ([5] + [1] * 10, (None, 1, None), None, None),
        ([5] + [1] * 11, (1, 1, None), 1, 1),
        ([50] + [1] * 11 + [10] + [1] * 11, (1, 13, None), 13, 1),
        ([50] + [1] * 11 + [10] + [1] * 10, (1, 13, None), 1, 1),
        ([50] + [1] * 11 + [2, 11] + [1] * 11, (1, 14, 13), 1, 1),
    ],
)
def test_stay_and_arrival_steps(gaps, expected_stay, full_batch_arrival, noisy_arrival):
    gaps = np.array(gaps)
    assert stay(gaps, 1) == expected_stay
    assert arrival(gaps, 1, noisy=False) == full_batch_arrival
    assert arrival(gaps, 1, noisy=True) == noisy_arrival


def test_late_window_is_even_last_quarter():
    assert [lately(steps) for steps in (8, 23, 100)] == [slice(5, 9), slice(20, 24), slice(77, 101)]
    assert late_gap(make_scripted_experiment(np.arange(9.0))) == 6.5
    assert late_gap(make_scripted_experiment(np.arange(8.0))) == 7


def test_moves_wind_if_net_move_is_under_half_of_path_length():
    assert winds(np.array([[3, 0], [-1.01, 0]]))
    assert not winds(np.array([[0, 3], [0, -1]]))


@pytest.mark.parametrize(("excess", "expected"), [(0.9e-9, "converged"), (1.1e-9, "on its way")])
def test_loss_within_relative_tolerance_ties_with_optimum(excess, expected):
    # Under absolute error, every b from −1 to 1 has the lowest loss, 1.
    assert classify_biases([1 + excess], loss="absolute") == expected
