"""Numbers as people read them: 2,262 and 1.5×10⁻⁷, never 2262.0381, 2.3k, nan or inf."""

import math
import sys
from decimal import ROUND_HALF_UP, Decimal, localcontext

from lab.numbers import words

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
PLAIN_DIGITS = {raised: plain for plain, raised in SUPERSCRIPTS.items()}
#: Outside these powers of ten, a plain number has more zeros than anyone counts.
SMALLEST_POWER = -5
LONGEST = 12


def number(value: float, digits: int = 4, *, padded: bool = False, longest: int = LONGEST) -> str:
    """At least `digits` significant digits; trailing zeros only when `padded`.

    Every whole digit is the value's own. With more than `longest` of them, it takes a power of ten.
    A tie goes away from zero, as on a calculator and in the browser.
    """
    if not math.isfinite(value):
        return words.OUT_OF_RANGE
    if value == 0:
        return "0"
    size = Decimal(float(abs(value)))
    with localcontext(rounding=ROUND_HALF_UP):
        mantissa, _, exponent = f"{size:.{digits - 1}e}".partition("e")
        power = int(exponent)
        if SMALLEST_POWER <= power < longest:
            text, suffix = f"{size:,.{max(0, digits - 1 - power)}f}", ""
        else:
            text, suffix = mantissa, "×10" + str(power).translate(SUPERSCRIPTS)
    if "." in text and not padded:
        text = text.rstrip("0").rstrip(".")
    return ("−" if value < 0 else "") + text + suffix


def half_up(value: float) -> float:
    """Just far enough from zero that a tie such as 8.98125 is written as a calculator rounds it."""
    return math.nextafter(value, 2 * value) if math.isfinite(value) else value


def as_typed(text: str) -> str:
    """A written number as it is typed into a calculator: −1.5×10⁻⁷ is -1.5e-7."""
    return text.replace(",", "").replace("−", "-").replace("×10", "e").translate(PLAIN_DIGITS)


def unmistakable(value: float) -> str:
    """Every digit. 1.250 could be read as thousands, so three decimals get a fourth."""
    text = repr(value).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text


def digits_apart(one: float, other: float, digits: int = 4) -> int:
    """How many digits two numbers need for their difference to keep `digits` of its own."""
    gap = abs(one - other)
    if not 0 < gap < math.inf:
        return digits
    shared = math.floor(math.log10(max(abs(one), abs(other)))) - math.floor(math.log10(gap))
    return min(digits + max(0, shared), sys.float_info.dig)


def append_unit(text: str, unit: str) -> str:
    """Return a formatted number followed by `unit`, if there is one."""
    return f"{text} {unit}".rstrip()


def quantity(value: float, unit: str, digits: int = 4) -> str:
    """A number with its unit, if it has one."""
    return append_unit(number(value, digits), unit)


def rounded(value: float, digits: int = 2) -> float:
    """The nearest number of `digits` significant digits."""
    return float(f"{value:.{digits - 1}e}")


def roughly(value: float) -> str:
    """An estimate, to two significant digits. Its zeros are padding, so say "about" with it."""
    return number(rounded(value), 2)
