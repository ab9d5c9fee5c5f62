"""The inputs that each function is tried on, and what it should return for each.

No two slips give the same result on all of a function's usual inputs, and the first can be worked
by hand. Lines rise and fall, values repeat, and nothing is sorted.
"""

import random
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

import core
from lab.challenges import words
from lab.challenges.jobs import given_names
from lab.challenges.results import SIGNATURES, Result, describe
from lab.challenges.slips.naming import predicted


class Lambda:
    """A function as an argument: its code for the runner, and itself for the slips."""

    def __init__(self, code: str, function: Callable[..., Any]) -> None:
        self.code, self._function = code, function

    def __call__(self, *arguments: float) -> Any:
        return self._function(*map(np.float64, arguments))


CUBE = Lambda("lambda x: x ** 3", lambda x: x**3)
FALLING = Lambda("lambda x: 5 / x", lambda x: 5 / x)
LOSS = Lambda("lambda w, b: w ** 3 - w * b ** 3", lambda w, b: w**3 - w * b**3)
RIGHT_FORMULA = Lambda(
    "lambda w, b: (3 * w ** 2 - b ** 3, -3 * w * b ** 2)",
    lambda w, b: (3 * w**2 - b**3, -3 * w * b**2),
)
WRONG_FORMULA = Lambda("lambda w, b: (3 * w ** 2, -w * b)", lambda w, b: (3 * w**2, -w * b))


class Case(NamedTuple):
    function: str
    arguments: tuple[Any, ...]
    #: An edge case is looked at only once the usual ones pass. One with a remark is never failed.
    edge: bool = False
    remark: str = ""
    #: Whether the outcome is the list arguments after the call, in place of the return value.
    checks_mutation: bool = False

    @property
    def code(self) -> str:
        functions = [given.code for given in self.arguments if isinstance(given, Lambda)]
        call = f"{self.function}({', '.join([*functions, '*_given'])})"
        return f"[{call}, _given][1]" if self.checks_mutation else call

    @property
    def given(self) -> list[Any]:
        data = (given for given in self.arguments if not isinstance(given, Lambda))
        return [list(given) if isinstance(given, tuple) else given for given in data]

    @property
    def written(self) -> str:
        values = [given.code for given in self.arguments if isinstance(given, Lambda)]
        values += map(describe, self.given)
        named = zip(SIGNATURES[self.function].parameters, values, strict=True)
        return f"{self.function}({', '.join(f'{name} = {value}' for name, value in named)})"

    @property
    def wanted(self) -> Result:
        if self.checks_mutation:
            named = zip(SIGNATURES[self.function].parameters, self.given, strict=True)
            return {name: value for name, value in named if isinstance(value, list)}
        if self.function not in core.__all__:
            return predicted(self.function, frozenset(), self.arguments)
        fields, value = SIGNATURES[self.function].fields, getattr(core, self.function)(*self.given)
        values = value if len(fields) > 1 else [value]
        return {f: np.asarray(v).tolist() for f, v in zip(fields, values, strict=True)}


def _floats(*values: float) -> tuple[float, ...]:
    return tuple(map(float, values))


#: The task asks for this one by hand.
HAND = _floats(5, 4, 3), _floats(14, 18, 16)
FALLS = _floats(-1, 0.5, 4, 0.5), _floats(6, -2, -7.5, 3)
BELOW = _floats(-2.5, 0.4, -0.7, -1.1, -2.5), _floats(-9, 0.3, -1.2, -4, -5.5)
#: A perfect line, on which the loss reaches 0.
PERFECT = _floats(0.5, -1.5, 1, -0.5, 1.5, 0), _floats(2, 6, 1, 4, 0, 3)


@cache
def _fixed() -> dict[str, list[tuple[Any, ...]]]:
    flats = m2, price = tuple(map(tuple, given_names().values()))
    scaled = tuple(core.standardize(m2).z.tolist()), price
    lines = [(2.0, 5.0, *HAND), (-0.5, 2.5, *FALLS), (1.5, -4.0, *BELOW), (2000.0, 9000.0, *flats)]
    short = [(*HAND, 0.01, 1), (*FALLS, 0.05, 4), (*BELOW, 0.07, 7)]
    return {
        "standardize": [
            (_floats(3, 14, 1, 8),),
            (_floats(-1.5, 0.25, -6),),
            (_floats(0.3, 0.3, 0.9, 0.15, 0.3),),
            (m2,),
            (_floats(-4, 1.5, 0, 2.5),),
        ],
        "mse": lines,
        "gradients": lines,
        "closed_form": [HAND, FALLS, BELOW, PERFECT, flats, scaled],
        "descend": [*short, (*PERFECT, 0.2, 120), (*scaled, 0.1, 200)],
        "measure_slope": [(CUBE, 2.0, 0.1), (FALLING, -1.5, 0.4), (CUBE, -0.7, 0.25)],
        "gradient_gaps": [
            (LOSS, WRONG_FORMULA, 3.0, 2.0, 0.1),
            (LOSS, RIGHT_FORMULA, -1.5, 2.5, 0.3),
            (LOSS, WRONG_FORMULA, 0.8, -0.2, 0.05),
            (LOSS, WRONG_FORMULA, -2.0, 1.3, 0.2),
        ],
        "descend_momentum": [
            (*HAND, 0.01, 2, 0.6),
            (*FALLS, 0.05, 4, 0.9),
            (*BELOW, 0.11, 7, 0.3),
            (*scaled, 0.1, 60, 0.8),
        ],
        "descend_batches": [
            (*HAND, 0.01, 1, 2),
            (*BELOW, 0.07, 5, 2),
            (*PERFECT, 0.07, 4, 3),
            (*FALLS, 0.05, 2, 9),
            (*scaled, 0.02, 5, 7),
        ],
    }


EDGES = (
    Case("standardize", (_floats(7, 7, 7),), edge=True),
    Case("standardize", (_floats(-2.5),), edge=True),
    Case("standardize", (_floats(0.1, 0.1, 0.1),), True, words.REMARK_ROUNDING),
    *(
        Case(function, arguments, True, words.REMARK_CHANGES_INPUT, checks_mutation=True)
        for function, arguments in {
            "standardize": FALLS[:1],
            "mse": (-0.5, 2.5, *FALLS),
            "gradients": (-0.5, 2.5, *FALLS),
            "closed_form": FALLS,
            "descend": (*FALLS, 0.05, 2),
            "descend_momentum": (*FALLS, 0.05, 2, 0.9),
            "descend_batches": (*FALLS, 0.05, 2, 3),
        }.items()
    ),
    Case("standardize", ((2, 4, 9),), True, words.REMARK_WHOLE_NUMBERS),
    Case("closed_form", (_floats(4, 4, 4), _floats(1, 2, 6)), True, words.REMARK_NO_SPREAD),
    Case("descend", (*HAND, 0.01, 0), True, words.REMARK_NO_STEPS),
)


def drawn(function: str, seed: object) -> Case:
    """An input that no table of answers can hold, since the seed is the source itself."""
    dealer = random.Random(repr(seed))

    def near(centre: float, spread: float = 0.4) -> float:
        return round(centre + dealer.uniform(-spread, spread), 2)

    z = tuple(near(x) for x in dealer.sample((-1.5, -0.5, 0.5, 1.5, 2.5, 3.5, 4.5), 7))
    tilt = dealer.choice((-2, 2))
    points = z, tuple(near(3 + tilt * x, 2) for x in z)
    run = (*points, near(0.03, 0.01), dealer.randint(3, 6))
    line = near(-1.5), near(2.5)
    arguments = {
        "standardize": (z,),
        "mse": (*line, *points),
        "gradients": (*line, *points),
        "closed_form": points,
        "descend": run,
        "measure_slope": (FALLING, line[1], near(0.5, 0.3)),
        "gradient_gaps": (LOSS, WRONG_FORMULA, *line, near(0.5, 0.3)),
        "descend_momentum": (*run, near(0.7, 0.15)),
        "descend_batches": (*run, dealer.randint(2, 5)),
    }
    return Case(function, arguments[function])


def cases(function: str, source: str) -> list[Case]:
    """Smallest first, so that a first failure can be worked through by hand."""
    usual = [Case(function, arguments) for arguments in _fixed()[function]]
    return [*usual, drawn(function, source), *(edge for edge in EDGES if edge.function == function)]
