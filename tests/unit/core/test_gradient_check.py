"""The gradient check accepts every correct formula, and rejects one that is 0.1% off."""

import math
import sys
from itertools import product

import numpy as np
import pytest

from core import check_gradient, closed_form, gradients, standardize
from core.gradient_check import Measurement, Probe, judged, matching_digits
from core.losses import ABSOLUTE, SQUARED
from lab.datasets.catalog import builtin
from tests.helpers.sweeps import sample_cases

FLATS = builtin("flats")
Z = standardize(FLATS.xs).z
parametrize_scales = pytest.mark.parametrize(
    ("x_scale", "y_scale"),
    sample_cases(
        product([1e-9, 1e-3, 1, 1e4, 1e9], repeat=2), 2, required=[(1e-9, 1e9), (1e9, 1e-9)]
    ),
)


def generate_cases(x_scale, y_scale):
    """Yield z, ys, the minimum and three other (w, b): raw and standardized, noisy and exact."""
    rng = np.random.default_rng(0)
    for size, noise in product((2, 7, 300), (0, 0.2)):
        unscaled = rng.uniform(0.5, 2, size) + rng.choice([0, -1.2, 500])
        ys = (1.7 * (unscaled - unscaled[0]) + 3 + noise * rng.normal(size=size)) * y_scale
        for z in (unscaled * x_scale, standardize(unscaled * x_scale).z):
            w, b = closed_form(z, ys)
            others = [(0, 0), (w * 1.05, b + 0.03 * y_scale), (-40 * w, 90 * y_scale)]
            yield z, ys, (w, b), others


def compute_gradient_with_loops(w, b, z, ys):
    e = [y - (w * x + b) for x, y in zip(z, ys, strict=True)]
    return -2 / len(z) * sum(ei * x for ei, x in zip(e, z, strict=True)), -2 / len(z) * sum(e)


def scale_gradient(gradient, dw_factor, db_factor):
    return lambda *arguments: np.multiply(gradient(*arguments), (dw_factor, db_factor))


def create_probe(parameter, w=1, b=-2, z=(1, -4), ys=(3, -5), loss=SQUARED):
    return Probe(w, b, np.array(z, float), np.array(ys, float), loss, parameter)


@parametrize_scales
def test_squared_error_verdicts_are_scale_invariant(x_scale, y_scale):
    for z, ys, minimum, others in generate_cases(x_scale, y_scale):
        for correct in (None, compute_gradient_with_loops):
            assert check_gradient(*minimum, z, ys, correct).verdict == "flat"
            for parameters in others:
                assert check_gradient(*parameters, z, ys, correct).verdict == "agrees"
        for parameters, factors in product(others, [(1.001, 1), (1, 0.999)]):
            incorrect = scale_gradient(gradients, *factors)
            assert check_gradient(*parameters, z, ys, incorrect).verdict == "disagrees"


@parametrize_scales
def test_absolute_error_verdicts_are_scale_invariant(x_scale, y_scale):
    for z, ys, minimum, others in generate_cases(x_scale, y_scale):
        for parameters in (minimum, *others):
            assert check_gradient(*parameters, z, ys, loss="absolute").verdict != "disagrees"
        incorrect = scale_gradient(ABSOLUTE.gradients, 1.001, 1.001)
        assert check_gradient(0, 0, z, ys, loss="absolute").verdict == "agrees"
        assert check_gradient(0, 0, z, ys, incorrect, loss="absolute").verdict == "disagrees"


@pytest.mark.parametrize(
    ("loss", "scale"),
    sample_cases(
        product(["squared", "absolute"], [1e-9, 1, 1e9]),
        0,
        required=[("squared", 1e9), ("absolute", 1e-9)],
    ),
)
def test_correct_formula_never_disagrees_for_any_step_size(loss, scale):
    for z, ys, minimum, others in generate_cases(1, scale):
        for parameters, h in product((minimum, *others), 10.0 ** np.arange(-30, 31, 4)):
            assert check_gradient(*parameters, z, ys, loss=loss, h=h).verdict != "disagrees"


def test_tolerance_is_relative():
    check = check_gradient(0, 0, Z, FLATS.ys, h=1e-5)
    assert abs(check.dw.formula - check.dw.measured) > 1e-3
    assert check.verdict == "agrees"


@pytest.mark.parametrize("h", [1e-9, 1e-14, 1e-300])
def test_tiny_step_is_noisy_even_for_a_formula_that_returns_zero(h):
    assert check_gradient(1e3, 1e3, Z, FLATS.ys, h=h).verdict == "noisy"
    assert check_gradient(1e3, 1e3, Z, FLATS.ys, lambda *_: (0, 0), h=h / 100).verdict == "noisy"


@pytest.mark.parametrize("factor", [1e9, -1e9])
def test_rounding_that_a_formula_amplifies_is_excused_only_at_the_minimum(factor):
    for z in (FLATS.xs, -FLATS.xs):
        amplified = scale_gradient(gradients, factor, factor)
        assert check_gradient(*closed_form(z, FLATS.ys), z, FLATS.ys, amplified).verdict == "flat"
    check = check_gradient(0, 0, [1], [1], lambda w, b, *_: (-2, factor * 1e20 * b))
    assert check.db.verdict == "disagrees"


def test_sign_error_is_undetectable_at_the_minimum():
    incorrect = scale_gradient(gradients, -1, -1)
    assert check_gradient(*closed_form(Z, FLATS.ys), Z, FLATS.ys, incorrect).verdict == "flat"


@pytest.mark.parametrize(
    ("offset", "expected"),
    [(0, "kink"), (9e-4, "kink"), (-9e-4, "kink"), (11e-4, "agrees"), (-11e-4, "agrees")],
)
def test_kink_is_reported_only_within_h_of_a_nondifferentiable_point(offset, expected):
    check = check_gradient(2, 1 + offset, [1, 2, 4], [3, 9, 2], loss="absolute", h=1e-3)
    assert check.verdict == expected


def test_zero_error_at_zero_input_is_a_kink_for_b_only():
    check = check_gradient(2, 1, [0, 2], [1, 9], loss="absolute")
    assert (check.dw.verdict, check.db.verdict, check.verdict) == ("agrees", "kink", "kink")


@pytest.mark.parametrize(
    ("arguments", "verdicts"),
    [
        ((2, 1, [0, 2], [1, 9], lambda *_: (5, 0), "absolute"), ("disagrees", "kink")),
        ((0, 0, [1, -1], [2, -2]), ("agrees", "flat")),
        ((1e9, 0, [1, 2], [0, 0], None, "squared", 1e-9), ("noisy", "noisy")),
        ((0, 0, [1e-12], [1], None, "squared", 1e-3), ("noisy", "agrees")),
        ((1e20, 1, [0], [1], None, "absolute", 1e-3), ("noisy", "kink")),
    ],
)
def test_overall_verdict_is_the_more_severe_one(arguments, verdicts):
    check = check_gradient(*arguments)
    severity = ["flat", "agrees", "noisy", "kink", "disagrees"].index
    assert (check.dw.verdict, check.db.verdict) == verdicts
    assert check.verdict == max(verdicts, key=severity)


@pytest.mark.parametrize(
    ("formula", "measured", "noise", "min_noise", "expected"),
    [
        (-1000.0009, -1000, 0, 0, "agrees"),
        (-1000.0011, -1000, 0, 0, "disagrees"),
        (1000.1, 1000, 0.1, 0, "agrees"),
        (999.89, 1000, 0.1, 0, "disagrees"),
        (1000, 1000, 0.19, 0, "agrees"),
        (1000, 1000, 0.21, 0, "noisy"),
        (0.5, 0, 0.5, 1.01e-4, "flat"),
        (0, -0.5, 0.5, 0.99e-4, "noisy"),
        (-0.5, 0, 0.5, 0.99e-4, "noisy"),
        (0, 0, 0, 0, "flat"),
        (math.inf, 1, 0, 0, "disagrees"),
        (math.nan, 1, 0, 0, "disagrees"),
        (math.nan, math.inf, 0, 0, "noisy"),
        (1, 1, math.inf, math.inf, "noisy"),
    ],
)
def test_verdict_thresholds(formula, measured, noise, min_noise, expected):
    assert judged(formula, Measurement(measured, noise, False), min_noise) == expected
    assert judged(formula, Measurement(measured, noise, True), min_noise) == "kink"


@pytest.mark.parametrize(
    ("probe", "expected"),
    [
        # The largest |w·z| + |b| + |y| is 11, and the largest |z| is 4.
        (create_probe("w"), 0.11 / 4),
        (create_probe("b"), 0.11),
        (create_probe("b", loss=ABSOLUTE), 11e-7),
        (create_probe("w", w=0, b=0, ys=(0, 0)), 0.01 / 4),
        (create_probe("w", w=-300, z=(0, 0)), 3),
        (create_probe("w", w=0.5, z=(0, 0)), 0.01),
    ],
)
def test_default_step_size(probe, expected):
    assert probe.default_nudge() == pytest.approx(expected)


def test_secant_requires_a_positive_finite_interval():
    probe = create_probe("b", w=0, z=[1], ys=[3])
    assert probe.secant(0, 2) == (1 - 9) / 2
    assert all(math.isnan(probe.secant(*ends)) for ends in [(1, 1), (2, 1), (-1e308, 1e308)])


def test_noise_bound_counts_rounding_in_the_loss_and_the_formula():
    # With z = 2, y = 4 and h = 0.5, each error rounds by up to 3·(4 + 1) epsilons.
    error_bound = 15 * sys.float_info.epsilon
    absolute, squared = (
        create_probe("w", 0, 0, [2], [4], loss).measure(0.5) for loss in (ABSOLUTE, SQUARED)
    )
    assert absolute.noise / error_bound == pytest.approx(1 / 0.5)
    assert squared.noise / error_bound == pytest.approx(10 / 0.5 + 2 * 2, rel=0.03)


def test_check_reports_both_derivatives_and_the_step_size():
    arguments = 1, -2, [1, -4], [3, -5], lambda *_: (0.5, -5.0004)
    dw, db, _ = check_gradient(*arguments)
    assert (dw.formula, dw.measured, dw.digits, dw.h) == pytest.approx(
        (0.5, 0, 0, 0.0275), abs=1e-9
    )
    assert (db.formula, db.measured, db.digits, db.h) == pytest.approx((-5.0004, -5, 4, 0.11))
    assert check_gradient(*arguments, h=0.25).db.h == 0.25


@pytest.mark.parametrize("h", [None, 1e-5])
def test_study_dataset_agrees_to_five_decimals(h):
    study = builtin("study")
    check = check_gradient(5, 20, study.xs, study.ys, h=h)
    assert all(abs(slope.formula - slope.measured) < 5e-6 for slope in (check.dw, check.db))


def test_formula_may_mutate_its_arguments():
    def compute_with_mutation(w, b, z, ys):
        ys -= w * z + b
        z *= ys
        return -2 * np.mean(z), -2 * np.mean(ys)

    assert check_gradient(1, 1, [1, 2], [5, 9], compute_with_mutation).verdict == "agrees"


def test_overflow_and_underflow_become_verdicts():
    assert check_gradient(1e200, 0, [1, 2], [5, 9]).verdict == "noisy"
    assert check_gradient(0, 0, [0, 0], [0, 0]).verdict == "flat"
    assert check_gradient(0, 0, [0, 0], [0, 0], lambda *_: (1, 0)).verdict == "disagrees"
    assert check_gradient(0, 0, [1, 2], [1e-200, 3e-200]).verdict != "disagrees"


@pytest.mark.parametrize(("name", "value"), [("h", 0), ("h", -1), ("h", np.inf), ("loss", "hinge")])
def test_invalid_option_is_rejected(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        check_gradient(0, 0, [1], [1], **{name: value})


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (1.2345, 1.2346, 4),
        (-1.2345e9, -1.2346e9, 4),
        (-100, -90.5, 1),
        (-90.5, -100, 1),
        (1, -1, 0),
        (2, 2, 15),
        (2, math.nextafter(2, 0), 15),
        (1, np.nan, 0),
        (0, 1e-9, 0),
    ],
)
def test_matching_digits(first, second, expected):
    assert matching_digits(first, second) == expected
