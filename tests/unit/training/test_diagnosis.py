"""The closed-form diagnosis of full-batch gradient descent on MSE, and its fixes."""

import math
import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.datasets.catalog import catalog
from lab.runs import convergence, words
from lab.runs.diagnosis import diagnose, shortage
from tests.helpers import reference_optimizers
from tests.helpers.diagnosis_cases import UNIT_DATA, make_experiment, parse_case
from tests.helpers.diagnosis_templates import parse_message
from tests.helpers.sweeps import sample_cases


def make_valley(x_scale, **settings):
    """Return a run with its optimum at 0, and curvatures 2·x_scale² along w and 2 along b."""
    data = x_scale * np.array(UNIT_DATA[0]), UNIT_DATA[1]
    return make_experiment(data, standardised=False, **settings)


@pytest.mark.parametrize(
    ("options", "kind", "templates", "values", "fix"),
    [
        # Each step multiplies the gap by |1 − 2·lr|. It starts at 2.96 sd and must end under 1e-4.
        ("", "converged", "CONVERGED STAYS_THERE", ["47"], None),
        ("steps=47", "converged", "CONVERGED STAYS_THERE", ["47"], None),
        ("lr=0.5", "converged", "CONVERGED STAYS_THERE", ["1"], None),
        ("steps=46", "on its way", "ON_ITS_WAY NEEDS", [], {"steps": 50}),
        ("steps=0", "on its way", "ON_ITS_WAY NEEDS", ["47"], {"steps": 50}),
        ("lr=0.01", "on its way", "ON_ITS_WAY NEEDS", ["410"], {"steps": 520}),
        ("lr=0.00052", "on its way", "ON_ITS_WAY NEEDS", ["9,800"], {"steps": 9900}),
        (
            "lr=0.00051",
            "on its way",
            "ON_ITS_WAY NEEDS OVER_STEP_LIMIT",
            ["10,000"] * 2,
            {"lr": 0.1},
        ),
        ("lr=0.500001", "overshooting", "OVERSHOOTING SETTLED", ["1"], {"lr": 0.1}),
        ("lr=0.9", "overshooting", "OVERSHOOTING SETTLED", ["47"], {"lr": 0.1}),
        ("lr=0.99", "overshooting", "OVERSHOOTING SETTLING", ["410"], {"lr": 0.1}),
        ("lr=0.99999999", "overshooting", "OVERSHOOTING SETTLING", ["510,000,000"], {"lr": 0.1}),
        ("lr=0.9999999999", "bouncing", "BOUNCING ON_THE_LIMIT", [], {"lr": 0.1}),
        (
            "lr=1.0000000001 steps=47",
            "bouncing",
            "BOUNCING ON_THE_LIMIT",
            [],
            {"lr": 0.1, "steps": 50},
        ),
        (
            "lr=1.00000001",
            "diverging",
            "DIVERGING OVER_THE_LIMIT",
            ["1.00000001", "1"],
            {"lr": 0.1},
        ),
        (
            "lr=1.5 steps=999",
            "diverging",
            "DIVERGING OVER_THE_LIMIT_OVERFLOWED",
            ["1.5", "1", "494"],
            {"lr": 0.1},
        ),
    ],
)
def test_verdict_message_and_fix(options, kind, templates, values, fix):
    diagnosis = diagnose(make_experiment(**parse_case(f"flats {options}")[1]))
    assert diagnosis.kind == kind
    assert list(parse_message(diagnosis.text, templates, words).values()) == values
    assert (diagnosis.fix and diagnosis.fix.settings) == fix


def test_valley_message_has_curvature_ratio_and_remaining_steps():
    diagnosis = diagnose(make_valley(10, lr=0.001, start=(0, 1)))
    # ln(1e-4) / ln(1 − 0.002) is 4,601.
    values = parse_message(diagnosis.text, "CRAWLING VALLEY", words)
    assert values == {"VALLEY.times": "100", "VALLEY.more": "4,500"}
    assert diagnosis.fix.settings == {"standardised": True, "lr": 0.1}
    label = f"{words.STANDARDISE}, {words.USE_RATE.format(rate=0.1)}"
    assert (diagnosis.fix.label, diagnosis.fix.tried) == (label.capitalize(), "")


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (make_valley(5.01, lr=0.001, start=(0, 1)), "crawling"),
        (make_valley(5, lr=0.001, start=(0, 1)), "on its way"),
        (make_valley(6, lr=0.001, start=(1, 0)), "on its way"),
        (make_valley(6, lr=0.001, start=(1, 1.2e-4)), "on its way"),
        (make_valley(6, lr=0.001, start=(1, 1.25e-4)), "crawling"),
        (make_valley(6, lr=0.01, start=(0, 1), steps=500), "converged"),
        (make_valley(6, lr=9), "converged"),
    ],
)
def test_crawling_needs_valley_and_remaining_distance_along_it(run, expected):
    assert convergence.kind_of(run) == expected
    assert convergence.crawls(run) == (expected == "crawling")
    assert not convergence.crawls(run.with_settings(decay=0.1))


def test_fix_resets_start_that_is_too_distant():
    fix = diagnose(make_valley(1e40, start=(1e100, 1), steps=5)).fix
    assert fix.settings == {"standardised": True, "start": (0, 0)}
    assert fix.label == f"{words.STANDARDISE}, {words.START_FROM_ZERO}".capitalize()


def test_convergence_message_for_optimal_start_and_constant_x():
    parse_message(diagnose(make_experiment(UNIT_DATA)).detail, "STARTS_THERE", words)
    assert diagnose(make_experiment(([2, 2], [1, 5]))).detail == words.STAYS_THERE_ONE_INPUT


@pytest.mark.parametrize(
    "case", ["flats lr=0.03", "flats lr=0.97", "study standardised=false lr=0.01"]
)
def test_predicted_step_count_matches_reference_loop(case):
    data, settings = parse_case(case)
    run = make_experiment(data, **settings)
    gaps = reference_optimizers.compute_gaps(run, reference_optimizers.compute_path(run, 3000))
    assert convergence.steps_needed(run) == np.argmax(gaps <= 1e-4) > 100


@pytest.mark.parametrize(
    ("learning_rate", "bias", "expected"),
    [
        (0.1, 0, 0),
        (2, 0, 0),
        (0.5, 1, 1),
        (1 - 1e-10, 1, math.inf),
        (1.5, 1, math.inf),
        (1, 1, math.inf),
        (1e-30, 1, math.log(1e4) / 2e-30),
    ],
)
def test_predicted_step_count_edge_cases(learning_rate, bias, expected):
    run = make_experiment(UNIT_DATA, lr=learning_rate, start=(0, bias))
    assert convergence.steps_needed(run) == pytest.approx(expected)


def test_excess_loss_factor_is_that_of_slowest_axis():
    assert convergence.excess_factor(make_valley(3, lr=0.01)) == pytest.approx(0.98**2)
    assert convergence.excess_factor(make_experiment(([2, 2], [1, 5]))) == pytest.approx(0.8**2)


@pytest.mark.parametrize(
    ("ys", "expected"),
    [([1, 5], 2e-4), ([-3, -3], 3e-4), ([0, 0], 7e-4), ([1e12 - 1, 1e12 + 1], 0.222)],
)
def test_convergence_tolerance_scales_with_y(ys, expected):
    run = make_experiment(([1, 2], ys), start=(0, 7))
    assert convergence.tolerance(run) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("steps", [100, 101])
def test_oscillation_through_optimum_is_not_convergence(steps):
    assert (
        diagnose(make_experiment(([1, 2], [1, 2]), loss="absolute", steps=steps)).kind == "hopping"
    )


@st.composite
def generate_column(draw, size, offsets):
    noise = np.random.default_rng(draw(st.integers(0, 999))).normal(size=size)
    values = noise * draw(st.sampled_from([1, 0])) + draw(st.sampled_from(offsets))
    return values * 10.0 ** draw(st.sampled_from([0, -40, -9, 9, 30]))


@given(
    st.sampled_from([5, 1, 2, 40]).flatmap(
        lambda size: st.tuples(
            generate_column(size, [0, 3, 2000]), generate_column(size, [0, 5, 1e9])
        )
    ),
    st.booleans(),
    st.sampled_from([100, 0, 3, 2000]),
    st.sampled_from([0.01, 1e-7, 0.3, 0.5, 0.9, 1, 1.1, 900]),
)
def test_fix_converges_on_data_of_any_scale(data, is_standardized, steps, limit_fraction):
    run = make_experiment(data, standardised=is_standardized, steps=steps)
    check_fix_converges(run.with_settings(lr=run.bowl.limit * limit_fraction))


@pytest.mark.parametrize(
    ("name", "is_standardized", "learning_rate"),
    sample_cases(product(catalog(), [True, False], [1e-6, 0.001, 0.02, 0.1, 0.6, 0.9, 1, 3]), 16),
)
def test_fix_converges_on_builtin_data(name, is_standardized, learning_rate):
    check_fix_converges(make_experiment(name, standardised=is_standardized, lr=learning_rate))


def check_fix_converges(run):
    diagnosis = diagnose(run)
    assert not re.search(r"\b(nan|inf|out of range)\b", diagnosis.text)
    if diagnosis.kind != "converged":
        assert diagnosis.fix.label
        diagnosis = diagnose(run.with_settings(**diagnosis.fix.settings))
    assert (diagnosis.kind, diagnosis.fix) == ("converged", None)


def test_data_without_slope_gets_explanation():
    single, constant_x = make_experiment(([1], [2])), make_experiment(([0.1] * 2, [1, 2]))
    assert shortage(make_experiment(([1, 2], [1, 1]))) is None
    assert shortage(single.with_point(0, None)) == words.NO_POINTS.format(nouns=single.data.nouns)
    assert shortage(single) == words.ONE_POINT.format(noun=single.data.noun)
    message = words.ONE_INPUT.format(noun=single.data.noun, x="x")
    assert shortage(constant_x) == f"{message} {words.FLAT_AT_MEAN}"
    assert shortage(constant_x.with_settings(loss="absolute")) == message
