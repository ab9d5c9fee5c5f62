"""Parse numbers from displayed text, and compare them with exact results."""

import re
from fractions import Fraction

NUMBER = r"\(?(-?\d+(?:\.\d+)?(?:e-?\d+)?)\)?"
#: The product rounds through a float, which can decide a tie in the 15th digit either way.
FLOAT_TOLERANCE = Fraction(1, 10**15)


def normalize_numbers(text):
    """Rewrite the numbers in plain text, Markdown or TeX as Python literals."""
    text = re.sub(r"\\times10\^\{(-?\d+)\}", r"e\1", text).replace("{,}", "").replace("×10", "e")
    text = re.sub(r"(?<=\d),(?=\d)", "", text).replace("**", "")
    return text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))


def parse_number(text):
    return Fraction(normalize_numbers(text))


def find_numbers(pattern, text):
    """Return all matches of the regular expression `pattern`, in which # captures a number."""
    matches = re.findall(pattern.replace("#", NUMBER), normalize_numbers(text))
    assert matches, text
    return matches


def assert_rounds_to(exact, printed, min_digits=3):
    """Assert that `exact` rounds to `printed`, whose trailing zeros may have been dropped."""
    exact, printed = Fraction(exact), normalize_numbers(printed)
    mantissa, _, exponent = printed.partition("e")
    last_digit = Fraction(10) ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
    unit = min(last_digit, abs(exact) / 10 ** (min_digits - 1))
    tolerance = unit / 2 + FLOAT_TOLERANCE * abs(exact)
    assert abs(exact - Fraction(printed)) <= tolerance, (float(exact), printed)
