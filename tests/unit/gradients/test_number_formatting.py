"""Number formatting, plural templates, and validation of settings."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.numbers import checked, words
from lab.numbers.formatting import (
    as_typed,
    digits_apart,
    half_up,
    number,
    quantity,
    roughly,
    rounded,
    unmistakable,
)
from lab.numbers.plural import Plural
from tests.helpers.printed_numbers import assert_rounds_to


@pytest.mark.parametrize(
    ("value", "options", "expected"),
    [
        (-0.0, {"padded": True}, "0"),
        (math.nan, {}, words.OUT_OF_RANGE),
        (-math.inf, {}, words.OUT_OF_RANGE),
        (2262.0381, {}, "2,262"),
        (-0.123456, {}, "−0.1235"),
        (100, {}, "100"),
        (1000, {}, "1,000"),
        (9.9996, {"padded": True}, "10.00"),
        (1.5, {"digits": 6, "padded": True}, "1.50000"),
        (0.125, {"digits": 2}, "0.13"),
        (-2.5, {"digits": 1}, "−3"),
        (1.2e-5, {}, "0.000012"),
        (9.9e-6, {}, "9.9×10⁻⁶"),
        (-1.5e-7, {"padded": True}, "−1.500×10⁻⁷"),
        (987_654_321_012, {}, "987,654,321,012"),
        (1e12, {}, "1×10¹²"),
        (12_345, {"longest": 5}, "12,345"),
        (123_456, {"longest": 5}, "1.235×10⁵"),
    ],
)
def test_number_format(value, options, expected):
    assert number(value, **options) == expected


@given(st.floats(-10, 10), st.integers(-30, 30))
def test_every_printed_digit_is_significant(mantissa, exponent):
    value = mantissa * 10.0**exponent
    assert_rounds_to(value, number(value), 4)
    assert float(as_typed(number(value, 17))) == value


def test_half_up_moves_one_float_away_from_zero():
    assert [half_up(value) for value in (1, -1, 0)] == [1 + 2**-52, -1 - 2**-52, 0]
    assert half_up(-math.inf) == -math.inf
    assert (number(1.005, 3), number(half_up(1.005), 3)) == ("1", "1.01")


@pytest.mark.parametrize(
    ("value", "expected"),
    [(1.125, "1.1250"), (1.25, "1.25"), (1.0625, "1.0625"), (20.0, "20"), (1e-7, "1e-07")],
)
def test_three_decimals_are_padded_so_that_they_cannot_be_thousands(value, expected):
    assert unmistakable(value) == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((1234.5, 1234.2), 8),
        ((-1234.5, -1234.2, 2), 6),
        ((-9.9, -10.2), 6),
        ((-10.2, -9.9), 6),
        ((6, -7), 4),
        ((5, 5), 4),
        ((5, math.inf), 4),
        ((1, 1 + 1e-14), 15),
    ],
)
def test_digits_needed_to_show_a_difference(arguments, expected):
    assert digits_apart(*arguments) == expected


def test_quantity_appends_a_unit_only_if_there_is_one():
    assert (quantity(1.23456, "m"), quantity(1.23456, "", 2)) == ("1.235 m", "1.2")


def test_rounding_to_significant_digits():
    assert (rounded(-0.01267), rounded(12_678, 3), roughly(12_678)) == (-0.013, 12_700, "13,000")


def test_plural_uses_the_singular_only_for_one():
    template = Plural("{n} {noun}", "{n} {noun}s")
    actual = [template.format(count, noun="row") for count in (0, 1, 1.5, 2)]
    assert actual == ["0 rows", "1 row", "1.5 rows", "2 rows"]


@pytest.mark.parametrize(
    ("validator", "limits", "valid", "invalid"),
    [
        (checked.flag, (), [True, False], [1, 0, None, "true"]),
        (checked.within, (5,), [-5.0, 5.0], [-5.001, 5.001, math.nan, True, "1"]),
        (checked.between, (2, 5), [2.0, 5.0], [1.999, 5.001, math.nan, "3"]),
        (checked.count, (1, 5), [1, 5], [0, 6, 3.0, True, "3"]),
        (checked.one_of, ({"a": 1, "b": 2},), ["a", "b"], ["c", "", ["a"], None]),
        (checked.pair, (5,), [(-5.0, 4.0)], [(6, 0), (0, -6), (1,), (1, 2, 3), {0: 1, 1: 2}, 1]),
    ],
    ids=["flag", "within", "between", "count", "one_of", "pair"],
)
def test_validator_accepts_its_range_and_names_the_setting(validator, limits, valid, invalid):
    assert [validator("setting", value, *limits) for value in valid] == valid
    for value in invalid:
        with pytest.raises(ValueError, match=r"^setting "):
            validator("setting", value, *limits)


def test_validators_convert_to_floats():
    actual = checked.pair("", [1, 2], 5), checked.within("", 3, 5), checked.between("", 4, 0, 5)
    assert repr(actual) == "((1.0, 2.0), 3.0, 4.0)"


@pytest.mark.parametrize(
    ("validator", "limits", "pattern"),
    [
        (checked.within, (5000,), "±5,000"),
        (checked.between, (2, 5000), "2 .* 5,000"),
        (checked.count, (2, 5), "2 .* 5"),
        (checked.one_of, (["a", "b"],), "a, b"),
    ],
)
def test_validation_error_reports_the_limits(validator, limits, pattern):
    with pytest.raises(ValueError, match=pattern):
        validator("setting", 9999, *limits)
