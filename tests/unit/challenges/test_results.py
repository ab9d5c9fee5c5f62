"""Serializing, parsing, describing and comparing the values that learner code returns."""

import math
from collections import namedtuple
from fractions import Fraction

import numpy as np
import pytest

from lab.challenges import words
from lab.challenges.harness import plain
from lab.challenges.problems import Problem
from lab.challenges.results import (
    MISSHAPEN,
    MISTYPED,
    NOTHING,
    close,
    describe,
    matches,
    read,
    read_arguments,
)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Fraction(1, 4), 0.25),
        (10**400, math.inf),
        (1j, {"object": "complex"}),
        ("a" * 31, "a" * 30),
        ({"k" * 31: None}, {"dict": [None], "names": ["k" * 30]}),
        ((True, 2), {"tuple": [True, 2.0], "names": []}),
        ([[[[1]]]], [[[{"object": "list"}]]]),
        (np.float32(2), 2.0),
        (np.ones((2, 1)), [1.0, 1.0]),
        (np.ones(1), {"one": 1.0}),
        ([[np.ones(1)]], [[1.0]]),
        (np.ones((2, 3)), {"shape": [2.0, 3.0]}),
        (np.ones(200_001), {"shape": [200_001.0]}),
    ],
    ids=range(13),
)
def test_serialization(value, expected):
    assert plain(value) == expected


def test_serialization_limits_total_value_count():
    first, second = plain([[None] * 199_998, [None]])
    assert (len(first), second) == (199_998, {"object": "list"})


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (-0.0, "0"),
        (1 / 3, "0.3333333"),
        ((None, True, "é"), "(None, True, '\\xe9')"),
        ([[[1]], 2], "[[…], 2]"),
        ([*range(8)], "[0, 1, 2, 3, 4, 5, 6, 7]"),
        ([*range(9)], f"[{words.LONG_LIST.format(first='0, 1, 2', length=9, last=8)}]"),
        ({"w": 1}, words.DICT.format(names="['w']")),
        (np.ones((2, 3)), words.ARRAY.format(shape="(2, 3)")),
        ({1}, words.OBJECT.format(kind="set")),
        ((x for x in ()), words.ITERATOR),
    ],
    ids=range(10),
)
def test_description(value, expected):
    assert describe(plain(value)) == expected


@pytest.mark.parametrize(
    "value",
    [
        (1, 2, [3]),
        [1, 2, (3,)],
        (np.ones(1), 2, np.array([3])),
        {"history": [3], "extra": 0, "b": 2, "w": 1},
        namedtuple("Result", "slope intercept history")(1, 2, [3]),
    ],
    ids=range(5),
)
def test_accepted_result_shapes(value):
    assert read("descend", plain(value)) == {"w": 1, "b": 2, "history": [3]}


@pytest.mark.parametrize(
    ("value", "kind", "detail"),
    [
        (None, NOTHING, "descend"),
        (5, MISSHAPEN, "w, b, history"),
        ((1, 2), MISSHAPEN, "(1, 2)"),
        ((1, 2, [], 4), MISSHAPEN, "(1, 2, [], 4)"),
        ({"w": 1, "b": 2, "losses": []}, MISSHAPEN, "losses"),
        (
            ([3, 4], 1, 2),
            MISSHAPEN,
            words.NOT_A_NUMBER.format(name="w", function="descend", value="[3, 4]"),
        ),
        ((1, 2, 3), MISTYPED, words.NOT_A_LIST.format(name="history", function="descend", value=3)),
        ((1, 2, [(1, 2)]), MISTYPED, "[(1, 2)]"),
        ((1, True, []), MISTYPED, "True"),
    ],
    ids=range(9),
)
def test_rejected_result_shapes(value, kind, detail):
    problem = read("descend", plain(value))
    assert problem.kind == kind
    assert detail in problem.message


def test_arguments_after_call_are_read_by_parameter_name():
    original = {"z": [1.0], "ys": [2.0]}
    assert read_arguments("mse", Problem(""), original) == original
    actual = read_arguments("mse", [0, 0, [], [5, "a"]], original)
    np.testing.assert_equal(actual, {"z": [], "ys": [5, math.nan]})


@pytest.mark.parametrize(
    ("actual", "expected", "is_close"),
    [
        (1000.00009, 1000, True),
        (1000.00011, 1000, False),
        (0.9e-9, 0, True),
        (1.1e-9, 0, False),
        (math.nan, 0, False),
        ([1, 2], [1, 2], True),
        ([1, 2], [1, 3], False),
        ([1], [1, 2], False),
    ],
)
def test_tolerance(actual, expected, is_close):
    assert close(actual, expected) is is_close


def test_match_compares_only_requested_fields():
    actual, expected = {"w": 1, "b": 2}, {"w": 1, "b": 3}
    assert [matches(actual, expected, fields) for fields in (None, ["w"], ["b"])] == [
        False,
        True,
        False,
    ]
