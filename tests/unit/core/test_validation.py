"""Argument validation in `core`."""

import math
from fractions import Fraction

import numpy as np
import pytest

from core import check_gradient, closed_form, descend, gradients, mse, standardize, validate

FUNCTIONS = [
    closed_form,
    lambda z, ys: mse(0, 0, z, ys),
    lambda z, ys: gradients(0, 0, z, ys),
    lambda z, ys: descend(z, ys, 0.1, 1),
    lambda z, ys: check_gradient(0, 0, z, ys),
]


@pytest.mark.parametrize(
    ("z", "ys", "pattern"),
    [
        ([], [], "^z .*empty"),
        ([1, 2], [1], "z has 2 .*ys has 1"),
        ([1], [1, 2], "z has 1 .*ys has 2"),
        ([1, math.nan], [1, 2], r"z\[1\] is nan"),
        ([1, 2], [math.inf, 2], r"ys\[0\] is inf"),
        (["a", 2], [1, 2], "^z "),
        ([1, 2], [{}, 2], "^ys "),
        ([10**400, 2], [1, 2], "^z "),
        (1, 1, r"^z .*\(\)"),
        ([[1, 2], [3, 4]], [1, 2, 3, 4], r"^z .*\(2, 2\)"),
    ],
)
def test_invalid_column_error_names_the_argument(z, ys, pattern):
    for function in FUNCTIONS:
        with pytest.raises(ValueError, match=pattern):
            function(z, ys)


def test_standardize_validates_its_column():
    with pytest.raises(ValueError, match=r"xs\[1\] is nan"):
        standardize([1, math.nan])


def test_column_vector_is_not_broadcast_against_a_row():
    assert mse(2, 1, [[1], [2], [3]], [3, 5, 7]) == 0


@pytest.mark.parametrize("function", [mse, gradients, check_gradient])
@pytest.mark.parametrize(("w", "b", "name"), [(math.nan, 0, "w"), (0, "1", "b")])
def test_invalid_parameter_error_names_the_argument(function, w, b, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        function(w, b, [1], [1])


@pytest.mark.parametrize(
    ("lr", "steps", "name"),
    [(math.nan, 1, "lr"), (-1e-300, 1, "lr"), (0.1, -1, "steps"), (0.1, 1.5, "steps")],
)
def test_invalid_setting_error_names_the_argument(lr, steps, name):
    with pytest.raises(ValueError, match=f"^{name} "):
        descend([1, 2], [1, 2], lr, steps)


@pytest.mark.parametrize(
    "value", [True, "1", None, 1j, math.nan, -math.inf, pytest.param(10**400, id="overflow")]
)
def test_finite_rejects_other_values(value):
    with pytest.raises(ValueError, match=r"^offset "):
        validate.finite("offset", value)


def test_finite_converts_real_numbers_to_float():
    values = [validate.finite("offset", value) for value in (-2, Fraction(1, 4), np.float32(0.5))]
    assert repr(values) == "[-2.0, 0.25, 0.5]"


def test_whole_accepts_both_bounds_and_converts_to_int():
    assert repr([validate.whole("count", value, 1000) for value in (0, np.int64(1000))]) == (
        "[0, 1000]"
    )


@pytest.mark.parametrize("value", [-1, 1001, True, 2.0, "2"])
def test_whole_rejects_other_values_and_reports_the_bound(value):
    with pytest.raises(ValueError, match=r"^count .*1,000"):
        validate.whole("count", value, 1000)
