"""A function as a series of choices, each of which can be made rightly or in some wrong ways."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from lab.challenges.results import Result

#: The key of the right way, in every table. A wrong way's key is its cause's in data/slips.toml,
#: with a suffix after ":" where one cause can be written in ways that give different numbers.
RIGHT = ""
Slips = frozenset[str]


def way[T](table: Mapping[str, T], slips: Slips) -> T:
    return next((table[key] for key in slips if key in table), table[RIGHT])


class Recipe(NamedTuple):
    #: From the slips that are made, and the function's arguments, what it returns.
    cook: Callable[..., Result]
    tables: tuple[Mapping[str, Any], ...]
    #: The fields that can name a cause alone, whatever the others hold.
    main: tuple[str, ...] = ()
    #: How many slips may be named at once.
    most: int = 2
