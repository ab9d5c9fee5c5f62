"""The gradient check for models with any number of parameters."""

import numpy as np
import pytest

from core.parameter_check import Reading, check_parameters


def check_cubic_loss(gradient, parameters, noise=1e-17):
    """Check against Σ p³, with a nondifferentiable point declared at p = 5.

    Returns the result, and the parameters at which the loss was evaluated.
    """
    evaluated = []

    def evaluate_loss(values):
        evaluated.append(values.tolist())
        return Reading(float(np.sum(values**3)), noise, (values > 5).tobytes())

    step_sizes = 1e-3 * np.arange(1, len(parameters) + 1)
    arrays = np.array(gradient, float), np.array(parameters, float), step_sizes
    return check_parameters(*arrays, evaluate_loss), evaluated


def test_each_parameter_is_perturbed_alone_by_its_own_step():
    result, evaluated = check_cubic_loss([12, 27], [2, 3], noise=1e-12)
    assert np.allclose(evaluated, [[1.999, 3], [2.001, 3], [2, 2.998], [2, 3.002]], rtol=1e-12)
    assert result.passes == 4
    # The central difference of p³ is 3p² + h².
    assert result.slopes == [
        (12, pytest.approx(12 + 1e-6, rel=1e-10), 7, "agrees", 1e-3, pytest.approx(1e-9)),
        (27, pytest.approx(27 + 4e-6, rel=1e-10), 6, "agrees", 2e-3, pytest.approx(5e-10)),
    ]


def test_disagreement_is_measured_again_to_allow_for_truncation_error():
    result, evaluated = check_cubic_loss([12, 0, 3.01], [2, 0, 1])
    assert [slope.verdict for slope in result.slopes] == ["agrees", "flat", "disagrees"]
    assert result.passes == len(evaluated) == 10
    assert result.slopes[1].noise == pytest.approx(2 * (2e-3**2 - (2e-3 / 8) ** 2))


def test_interval_across_a_nondifferentiable_point_is_a_kink():
    result, _ = check_cubic_loss([75, 76], [5.0009, 5.0021])
    assert [slope.verdict for slope in result.slopes] == ["kink", "disagrees"]


@pytest.mark.parametrize(("noise", "expected"), [(0.9e-7, "flat"), (1.1e-7, "noisy")])
def test_zero_derivative_is_flat_only_when_noise_is_small(noise, expected):
    result, _ = check_cubic_loss([0], [0], noise)
    assert result.slopes[0].verdict == expected


def test_overflow_becomes_a_verdict():
    result, _ = check_cubic_loss([1], [1e200])
    assert result.slopes[0].verdict == "noisy"
