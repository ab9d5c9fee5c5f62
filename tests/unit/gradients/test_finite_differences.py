"""The chain rule for one point, per-sample gradients, presets and finite differences."""

from itertools import product

import numpy as np
import pytest
from scipy.differentiate import derivative

from core import gradients
from core.chain import chain, leverage, pulls
from lab.datasets.catalog import builtin
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.slopes import words
from lab.slopes.cost import count_passes
from lab.slopes.nudging import (
    _classify_errors,
    curvature,
    formula_slope,
    loss_slice,
    nudge,
    probe_at,
    sweep,
)
from lab.slopes.places import beside_minimum, places
from tests.helpers.gradient_cases import FLATS, PLANT, compute_mse, create_experiment

STUDY = Experiment(builtin("study"), standardised=False)
ZERO_INPUTS = create_experiment([5, 5], [1, 3])


@pytest.mark.parametrize("is_flipped", [False, True])
def test_chain_products_are_the_derivatives_in_both_sign_conventions(is_flipped):
    links = chain(5, 20, 3, 50, flipped=is_flipped)
    assert links.square_per_w == pytest.approx(derivative(lambda w: (w * 3 + 20 - 50) ** 2, 5).df)
    assert links.square_per_b == pytest.approx(derivative(lambda b: (5 * 3 + b - 50) ** 2, 20).df)
    assert links == ((35, 15, 225, -3, -1, 30) if is_flipped else (35, -15, 225, 3, 1, -30))


def test_per_sample_gradients_average_to_the_gradient_and_cancel_at_the_minimum():
    z, ys = STUDY.z, STUDY.points.ys
    samples = pulls(5, 20, z, ys)
    assert (samples.on_w.mean(), samples.on_b.mean()) == pytest.approx(gradients(5, 20, z, ys))
    at_minimum = pulls(*np.polyfit(z, ys, 1), z, ys)
    assert (at_minimum.on_w.sum(), at_minimum.on_b.sum()) == pytest.approx((0, 0), abs=1e-9)


def test_errors_within_the_tolerance_are_zero_and_extremes_are_by_magnitude():
    samples = pulls(0, 0, np.array([1.0, 1, 9, 1]), np.array([-0.5, 5, 2, -0.6]), 0.5)
    assert samples.errors.tolist() == [0, -5, -2, 0.6]
    assert (samples.hardest, samples.worst) == (2, 1)


def test_leverage_is_the_error_weighted_mean_input_magnitude():
    assert leverage(np.array([1.0, -3]), np.array([2.0, 6])) == 5
    assert leverage(np.zeros(2), np.ones(2)) is None
    _, xs, ys = FLATS.points
    assert 80 < leverage(-ys, xs) < 130
    assert 0.5 < leverage(-ys, FLATS.z) < 1.5


def test_finite_differences_cost_two_passes_per_parameter():
    cost = count_passes(0, 0, FLATS.z, FLATS.points.ys)
    assert cost == (2, 4, 1)
    assert cost.projected(10**6) == (10**6, 2 * 10**6, 1)


def test_presets_are_round_offsets_from_the_minimum():
    # sd(y) is 2.449 and sd(x) is 1.118, so "near" adds 0.3·2.449 / 1.118 to w = 2.
    assert places(Desk(PLANT.with_settings(start=(1, 3)), View(step=1))) == {
        "start": (words.START, 1, 3),
        "near": (words.NEAR, 2.66, -0.48),
        "far": (words.FAR, -24, 113),
        "minimum": (words.MINIMUM, pytest.approx(2), pytest.approx(1)),
        "step": (words.STEP.format(step=1), pytest.approx(1.1), pytest.approx(2.9)),
    }


@pytest.mark.parametrize(
    ("xs", "ys", "expected"),
    [([4, 4], [0, 0], (0.5, 1)), ([0, 0], [5000, 5000], (10, 5015)), ([0, 0], [0, 0], (2, 3))],
)
def test_offset_from_the_minimum_has_a_scale_for_constant_columns(xs, ys, expected):
    assert beside_minimum(create_experiment(xs, ys).raw_bowl, 2, 3) == expected


def test_step_preset_is_omitted_at_the_start_and_near_overflow():
    assert "step" not in places(Desk(PLANT, View(step=0)))
    diverging = PLANT.with_settings(lr=1000)
    first_too_large = int(np.argmax(diverging.path.losses >= 1e250))
    assert "step" in places(Desk(diverging, View(step=first_too_large - 1)))
    assert "step" not in places(Desk(diverging, View(step=first_too_large)))


def test_step_preset_follows_plain_gradient_descent_for_any_optimizer():
    assert places(Desk(PLANT.with_settings(optimiser="adam"))) == places(Desk(PLANT))


def test_minimum_preset_replaces_rounding_error_by_zero():
    xs = np.array([0.1, 0.2, 0.7, 1.3])
    through_origin = create_experiment(xs, 0.7 * xs, standardised=False)
    horizontal = create_experiment([0.1, 0.2, 0.3], [0.7, 0.1, 0.7], standardised=False)
    assert 0 not in (through_origin.bowl.minimum.b, horizontal.bowl.minimum.w)
    assert places(Desk(through_origin))["minimum"][1:] == (pytest.approx(0.7), 0)
    assert places(Desk(horizontal))["minimum"][1:] == (0, pytest.approx(0.5))


@pytest.mark.parametrize(
    ("experiment", "w", "b", "parameter", "half_width"),
    [
        (PLANT, 0, 0, "w", 3),  # √(2·22 / 7)
        (PLANT, 0, -4, "b", 8),  # √(2·70 / 2)
        (PLANT, 2, 1, "b", 2),  # At the minimum, the variance of y replaces the loss.
        (ZERO_INPUTS, 0, 1, "w", 1),
        (ZERO_INPUTS, -4e9, 1, "w", 4000),
    ],
)
def test_loss_slice_range_and_step_sizes(experiment, w, b, parameter, half_width):
    curve = loss_slice(experiment.bowl, probe_at(experiment, w, b, parameter))
    parameters = {"w": w, "b": b}
    offsets = np.linspace(-1.2, 1.2, 81) * half_width
    assert curve.values - parameters[parameter] == pytest.approx(offsets, abs=1e-5)
    parameters[parameter] = curve.values
    assert curve.losses == pytest.approx(compute_mse(experiment, **parameters))
    fractions = np.array([0.002, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8])
    assert curve.nudges == pytest.approx(fractions * half_width)


@pytest.mark.parametrize(("parameter", "slope", "second_derivative"), [("w", -17, 7), ("b", -8, 2)])
def test_central_difference_is_exact_and_forward_is_biased(parameter, slope, second_derivative):
    probe = probe_at(PLANT, 0, 0, parameter)
    low_loss, high_loss = (22 + slope * h + second_derivative * h * h / 2 for h in (-2, 2))
    assert (formula_slope(probe), curvature(probe)) == (slope, second_derivative)
    assert nudge(probe, 2) == (-2, 2, low_loss, high_loss, slope)
    assert nudge(probe, 2, both_ways=False) == (0, 2, 22, high_loss, slope + second_derivative)


def test_sweep_spans_fourteen_decades_in_half_decade_steps():
    result = sweep(probe_at(PLANT, 0, 0, "w"))
    assert np.log10(result.hs) == pytest.approx(np.linspace(-14, 0, 29))
    assert result.forward[-7:] == pytest.approx(3.5 * result.hs[-7:])
    assert np.all(result.central >= 0)
    # The noise bound is 3ε·mean(2y²) / h = 2.9e-14 / h, which equals 3.5·h at h = 9.2e-8.
    assert result.rounding_below == pytest.approx(1e-7)


@pytest.mark.parametrize("experiment", [FLATS, STUDY])
def test_forward_error_is_smallest_inside_the_rounding_region(experiment):
    result = sweep(probe_at(experiment, 5, 20, "b"))
    best_h = result.hs[np.nanargmin(result.forward)]
    assert result.hs[0] < best_h <= result.rounding_below < 1000 * best_h
    assert result.central[-1] < result.forward[-1] / 1e9


@pytest.mark.parametrize(
    ("slopes", "errors", "expected"),
    [
        ([1, 1, 1], [11, 1, 11], "v"),
        ([1, 1, 1], [10, 1, 11], "irregular"),
        ([1, 1, 1], [11, 1, 10], "irregular"),
        ([1, 1, 1, 1, 1], [0, 11, 1, 2, 11], "v"),
        ([0, 1, 1], [11, 1, 11], "v"),
        ([0, 1, 1], [10, 1, 11], "zero_slope"),
        ([1, 1, 1], [np.nan, 0.1, 0.2], "decreasing"),
        ([1, 1, 1], [1, 1, 2], "irregular"),
    ],
)
def test_each_arm_of_a_v_must_exceed_ten_times_the_lowest_error(slopes, errors, expected):
    assert _classify_errors(np.array(slopes), np.array(errors, float)) == expected


SWEEP_POINTS = {
    "equal x": ([5, 5, 5, 5], [1000, 4000, 9000, 12_000]),
    "perfect line": ([1, 2, 3], [3, 5, 7]),
    "large offset": ([2001, 2002, 2005], [1e6 + 1, 1e6 + 3, 1e6 + 2]),
    "flats": FLATS.points[1:],
}


@pytest.mark.parametrize("name", SWEEP_POINTS)
def test_error_shape_describes_the_forward_errors(name):
    experiment = create_experiment(*SWEEP_POINTS[name], standardised=False)
    for preset, parameter in product(["start", "near", "minimum"], "wb"):
        result = sweep(probe_at(experiment, *places(Desk(experiment))[preset][1:], parameter))
        plotted = result.forward[result.forward > 0]
        is_decreasing = np.all(np.diff(result.forward) > 0)
        has_two_arms = min(plotted[0], plotted[-1]) > 10 * plotted.min()
        conditions = {
            "v": has_two_arms,
            "zero_slope": preset == "minimum" and name != "perfect line",
            "decreasing": is_decreasing,
            "irregular": not (has_two_arms or is_decreasing),
        }
        assert conditions[result.shape], (preset, parameter, result.shape)
