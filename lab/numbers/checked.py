"""Settings that arrive from outside, as clean values. core/validate.py has the other kinds."""

from collections.abc import Collection

from core.validate import finite
from lab.numbers import words
from lab.numbers.formatting import number


def flag(name: str, value: object) -> bool:
    """The value, if it is true or false."""
    if not isinstance(value, bool):
        raise ValueError(words.NOT_A_FLAG.format(name=name))
    return value


def within(name: str, value: object, largest: float) -> float:
    """The value as a number, not beyond ±`largest`."""
    if abs(checked := finite(name, value)) > largest:
        raise ValueError(words.TOO_LARGE.format(name=name, largest=number(largest)))
    return checked


def between(name: str, value: object, least: float, most: float) -> float:
    if not least <= (checked := finite(name, value)) <= most:
        raise ValueError(
            words.NOT_BETWEEN.format(name=name, least=number(least), most=number(most))
        )
    return checked


def pair(name: str, value: object, largest: float) -> tuple[float, float]:
    """The value as two numbers, neither beyond ±`largest`."""
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(words.NOT_A_PAIR.format(name=name))
    return within(name, value[0], largest), within(name, value[1], largest)


def one_of(name: str, value: object, ids: Collection[str]) -> str:
    if not isinstance(value, str) or value not in ids:
        raise ValueError(words.NOT_LISTED.format(name=name, ids=", ".join(ids)))
    return value


def count(name: str, value: object, least: float, most: float) -> int:
    if type(value) is not int or not least <= value <= most:
        raise ValueError(words.NOT_A_COUNT.format(name=name, least=least, most=most))
    return value
