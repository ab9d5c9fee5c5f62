"""The inputs that functions are graded on, and their expected results."""

import numpy as np
import pytest
from autograd import grad

from lab.challenges.cases import cases, drawn
from lab.challenges.results import SIGNATURES


def compute_mse(theta, z, ys):
    return ((theta[0] * z + theta[1] - ys) ** 2).sum() / len(z)


def iterate_cases(function):
    for case in cases(function, "a seed"):
        if not case.checks_mutation:
            yield [np.array(a) if isinstance(a, tuple) else a for a in case.arguments], case.wanted


def test_momentum_matches_heavy_ball_recurrence():
    for (z, ys, lr, steps, beta), actual in iterate_cases("descend_momentum"):
        path = [np.zeros(2)] * 2
        for _ in range(steps):
            previous, theta = path[-2:]
            path.append(theta - lr * grad(compute_mse)(theta, z, ys) + beta * (theta - previous))
        assert [actual["w"], actual["b"]] == pytest.approx(path[-1])
        assert actual["history"] == pytest.approx([compute_mse(theta, z, ys) for theta in path[2:]])


def test_batches_match_autograd():
    for (z, ys, lr, epochs, size), actual in iterate_cases("descend_batches"):
        theta, losses = np.zeros(2), []
        for _ in range(epochs):
            for rows in np.split(np.arange(len(z)), range(size, len(z), size)):
                theta = theta - lr * grad(compute_mse)(theta, z[rows], ys[rows])
            losses.append(compute_mse(theta, z, ys))
        assert [actual["w"], actual["b"], *actual["history"]] == pytest.approx([*theta, *losses])


def test_central_difference_matches_algebra():
    """The central difference of x³ is 3x² + h²."""
    assert cases("measure_slope", "")[0].wanted == pytest.approx({"slope": 12.01})
    assert cases("gradient_gaps", "")[0].wanted == pytest.approx(
        {"gap_w": (27 - 19.01) / 27, "gap_b": (36.03 - 6) / 36.03}
    )


def test_correct_formula_has_only_truncation_error():
    """At w = -1.5, b = 2.5 and h = 0.3, the truncation errors are h² and -w·h²."""
    assert cases("gradient_gaps", "")[1].wanted == pytest.approx(
        {"gap_w": 0.09 / 8.875, "gap_b": 0.135 / 28.26}
    )


@pytest.mark.parametrize("function", SIGNATURES)
def test_random_case_depends_only_on_source(function):
    assert drawn(function, "a") == drawn(function, "a") != drawn(function, "b")
    assert drawn(function, "a") in cases(function, "a")


def test_every_function_with_list_arguments_is_checked_for_mutation():
    checked = {name for name in SIGNATURES for case in cases(name, "") if case.checks_mutation}
    assert SIGNATURES.keys() - checked == {"measure_slope", "gradient_gaps"}
