"""Operands are printed with the fewest digits that reproduce the printed result."""

import math
import operator
from fractions import Fraction

import pytest

from lab.numbers.sums import Equation, bracketed, calculated, equals, format_equations, worked
from lab.numbers.words import OUT_OF_RANGE


@pytest.mark.parametrize(
    ("function", "values", "options", "expected"),
    [
        (operator.add, (1.11111, 2.22222), {}, (["1.111", "2.222"], "3.333", 4)),
        (operator.sub, (1.23456789, 1.2), {}, (["1.23457", "1.2"], "0.03457", 6)),
        (operator.add, (1.11111, 2.22222), {"digits": 2}, (["1.1", "2.2"], "3.3", 2)),
        (
            operator.add,
            (1000.123, 0.01234567),
            {"digits": 5},
            (["1,000.1", "0.012346"], "1,000.1", 5),
        ),
        (operator.truediv, (1.00001, 3), {"digits": 6}, (["1.00001", "3"], "0.333337", 6)),
        (operator.add, (1 / 3, 2 / 3), {"digits": 6}, (["0.3333", "0.6667"], "1", 4)),
        (
            operator.add,
            (1.11111, 2.22222),
            {"min_digits": (6, 0)},
            (["1.11111", "2.222"], "3.333", 4),
        ),
        (operator.mul, (30_000, 30_000), {}, (["30,000", "30,000"], "900,000,000", 4)),
        (operator.mul, (40_000, 30_000), {}, (["40,000", "30,000"], "1.2×10⁹", 4)),
        (operator.mul, (400, 300), {"longest": 5}, (["400", "300"], "1.2×10⁵", 4)),
        (operator.mul, (0.015, 598.75), {"digits": 5}, (["0.015", "598.75"], "8.9813", 5)),
        (operator.add, (math.inf, 1.23456), {}, ([OUT_OF_RANGE, "1.235"], OUT_OF_RANGE, 4)),
    ],
)
def test_single_equation(function, values, options, expected):
    assert worked(function, values, function(*values), **options) == expected


def test_unreachable_result_is_replaced_by_the_result_of_the_printed_operands():
    assert worked(operator.sub, (1 + 2**-52, 1), 2**-52) == (["1", "1"], "0", 15)


def test_calculation_is_exact_and_returns_nan_for_invalid_operands():
    assert calculated(operator.sub, ["1,000.1", "1×10³"]) == pytest.approx(0.1, rel=1e-15, abs=0)
    for operands in (["1", "0"], [OUT_OF_RANGE, "1"], ["1×10³⁰⁰", "1×10⁻³⁰⁰"]):
        assert math.isnan(calculated(operator.truediv, operands))


@pytest.mark.parametrize(
    ("operands", "result", "expected"),
    [
        (["0.3", "−0.1"], "−3", "="),
        (["1", "3"], "0.3333", "≈"),
        (["1", "0"], "0", "≈"),
        (["1", "1"], OUT_OF_RANGE, "≈"),
    ],
)
def test_equals_sign_requires_an_exact_result(operands, result, expected):
    assert equals(operator.truediv, operands, result) == expected


def test_only_negative_factors_are_parenthesized():
    assert [bracketed("−2"), bracketed("2×10⁻⁷")] == ["(−2)", "2×10⁻⁷"]


def test_precision_propagates_to_earlier_equations():
    values = {"x": 1 / 3, "triple": 100 / 3, "y": 33.3, "error": 1 / 30, "other": 1 / 7}
    equations = [
        Equation("triple", lambda x: 100 * x, ("x",)),
        Equation("error", operator.sub, ("triple", "y")),
    ]
    assert format_equations(values, equations, {"other": 2}) == {
        "x": "0.3333333",
        "triple": "33.33333",
        "y": "33.3",
        "error": "0.03333",
        "other": "0.14",
    }


def test_zero_result_stays_zero_without_adding_digits():
    equation = Equation("zero", lambda x: 3 * x - 1, ("x",))
    assert format_equations({"x": 1 / 3, "zero": 0}, [equation], {}) == {"x": "0.3333", "zero": "0"}


def test_equation_with_a_non_finite_value_is_skipped():
    equation = Equation("result", lambda x: Fraction(7), ("x",))
    texts = format_equations({"x": 1 / 3, "result": math.inf}, [equation], {})
    assert texts == {"x": "0.3333", "result": OUT_OF_RANGE}


def test_result_is_computed_from_printed_operands_within_its_whole_digit_limit():
    values = {"x": 1234.0, "square": 1234.0**2}
    texts = format_equations(values, [Equation("square", lambda x: x * x, ("x",), 6)], {})
    assert texts == {"x": "1,234", "square": "1.523×10⁶"}
