"""Sums that a reader can check: worked from the digits shown, they give the result shown."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from lab.numbers.formatting import LONGEST, as_typed, half_up, number

#: Each whole digit of a result needs one in every operand, so a longer result takes a power of ten.
LONGEST_RESULT = 9

Work = Callable[..., Fraction | float]


class Sum(NamedTuple):
    operands: list[str]
    result: str
    #: The significant digits that the operands were given.
    digits: int


class Equation(NamedTuple):
    """One step of a diagram: the value named `result` is `function` of those named `operands`."""

    result: str
    function: Work
    operands: tuple[str, ...]
    #: Whole digits beyond which `result` takes a power of ten. Lower it only for a final result.
    max_whole_digits: int = LONGEST


def value_of(text: str) -> Fraction:
    """Exactly the number that was written."""
    return Fraction(as_typed(text))


def calculated(work: Work, operands: Sequence[str]) -> float:
    """What a calculator makes of written operands."""
    try:
        return half_up(float(work(*map(value_of, operands))))
    except OverflowError, ValueError, ZeroDivisionError:
        return math.nan


def worked(
    work: Work,
    values: Sequence[float],
    result: float,
    digits: int = 4,
    longest: int = LONGEST_RESULT,
    min_digits: Sequence[int] = (),
) -> Sum:
    """Write `values` with as few digits as it takes for `work` on them to give `result`.

    Where no number of digits will do, as on a tie, the result is the calculator's.
    `min_digits`, if given, is a lower bound on each operand's significant digits.
    """
    wanted = number(half_up(result), digits, longest=longest)
    if not all(map(math.isfinite, (*values, result))):
        return Sum([number(value, digits) for value in values], wanted, digits)
    bounds = list(zip(values, min_digits or [0] * len(values), strict=True))
    for shown in range(min(digits, 4), sys.float_info.dig + 1):
        operands = [number(value, max(shown, bound)) for value, bound in bounds]
        got = number(calculated(work, operands), digits, longest=longest)
        if got == wanted:
            break
    return Sum(operands, got, shown)


def _find_digits(
    values: Mapping[str, float], equations: Sequence[Equation], min_digits: Mapping[str, int]
) -> dict[str, int]:
    """Return the significant digits that each value needs for every equation to hold as printed."""
    digits = {name: min_digits.get(name, 4) for name in values}
    previous = None
    # A shared operand that gains digits can change another result, so repeat to a fixed point.
    while digits != previous:
        previous = dict(digits)
        for result, function, operands, max_whole_digits in reversed(equations):
            inputs, bounds = [values[n] for n in operands], [digits[n] for n in operands]
            found = worked(
                function, inputs, values[result], digits[result], max_whole_digits, bounds
            )
            # No number of digits cancels 3 × 0.333… − 1 to exactly zero.
            if values[result] or found.result == "0":
                digits |= {name: max(digits[name], found.digits) for name in operands}
    return digits


def format_equations(
    values: Mapping[str, float], equations: Sequence[Equation], min_digits: Mapping[str, int]
) -> dict[str, str]:
    """Format `values` so that a calculator reproduces each result from its printed operands.

    Args:
        values: The unrounded values, by name.
        equations: In evaluation order. A result may be an operand of a later equation.
        min_digits: Significant digits by name, where they differ from the default of 4.
    """
    finite = [
        e for e in equations if all(math.isfinite(values[n]) for n in (e.result, *e.operands))
    ]
    digits = _find_digits(values, finite, min_digits)
    texts = {name: number(value, digits[name]) for name, value in values.items()}
    for result, function, operands, max_whole_digits in finite:
        value = calculated(function, [texts[name] for name in operands])
        if values[result] and math.isfinite(value):
            texts[result] = number(value, digits[result], longest=max_whole_digits)
    return texts


def equals(work: Work, operands: Sequence[str], result: str) -> str:
    """The sign between a written sum and its result: "=" only if nothing was rounded away."""
    try:
        return "=" if work(*map(value_of, operands)) == value_of(result) else "≈"
    except ValueError, ZeroDivisionError:  # One of them is out of range.
        return "≈"


def bracketed(text: str) -> str:
    """A factor, in brackets if it is negative."""
    return f"({text})" if text.startswith("−") else text
