"""What a user can tell the reader, and how the reader asks."""

from collections.abc import Callable
from typing import NamedTuple

#: Told the share of the work that is done.
Progress = Callable[[float], object]
#: Among the missing-value codes: every value not named is a real one.
NO_CODE = "none"


class Options(NamedTuple):
    """None leaves a choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    #: Lines count from 1. A header line of 0 means that there are no names.
    header_line: int | None = None
    last_line: int | None = None
    decimal: str | None = None
    date_order: str | None = None
    missing: tuple[str, ...] = ()


class Question(ValueError):
    """The table can be read in more than one way, and `option` settles which."""

    def __init__(self, text: str, option: str, answers: dict[object, str]) -> None:
        super().__init__(text)
        self.option = option
        #: Values for the option, each with what it would mean.
        self.answers = answers


def unwatched(share: float) -> None:
    """Progress that nobody is shown."""
