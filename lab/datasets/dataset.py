"""A data set: two named columns of numbers that every page can work with."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.validate import Floats, column
from lab.datasets import words
from lab.datasets.timeline import Timeline, of_unit
from lab.numbers.formatting import number

MAX_ROWS = 100_000
#: Within these sizes, every square, slope and stability limit fits in a float with room to spare.
LARGEST_VALUE = 1e50
SMALLEST_SPREAD = 1e-50
MAX_TEXT = 200
SPANS_OF_TIME = "second|minute|hour|day|week|month|year"


def _check_text(part: str, text: object) -> None:
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        raise ValueError(words.BAD_TEXT[part].format(most=MAX_TEXT))
    if any("\ud800" <= letter <= "\udfff" for letter in text):
        # Half of a surrogate pair is valid JSON, but cannot be sent to a browser.
        raise ValueError(words.NOT_A_CHARACTER[part])


@dataclass(frozen=True)
class Column:
    name: str
    unit: str = ""
    #: In a column of two labels, what 0 and 1 stand for. Stored fingerprints are of its `repr`.
    classes: tuple[str, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        _check_text("name", self.name)
        _check_text("unit", self.unit)
        if not isinstance(self.classes, list | tuple) or len(self.classes) not in (0, 2):
            raise ValueError(words.NOT_TWO_CLASSES)
        for name in self.classes:
            _check_text("name", name)
        object.__setattr__(self, "classes", tuple(self.classes))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def axis(self) -> str:
        """Its label and, if it has classes, which is which."""
        if not self.classes:
            return self.label
        return words.CLASSES.format(name=self.name, zero=self.classes[0], one=self.classes[1])

    @property
    def counted_in(self) -> str:
        """Its unit, or its name if it has none."""
        return self.unit or self.name

    @property
    def timeline(self) -> Timeline | None:
        """How its values stand for dates or times, if they do."""
        return of_unit(self.unit)

    @property
    def span_unit(self) -> str:
        """The unit of a distance between two values: days, where they are days since a date."""
        return words.SPANS[self.timeline.step] if self.timeline else self.unit

    def check(self, values: Floats) -> None:
        """Refuse values that the arithmetic cannot carry."""
        if values.size == 0:
            return
        low, high = float(values.min()), float(values.max())
        size = max(-low, high)
        if size > LARGEST_VALUE:
            raise ValueError(
                words.VALUE_TOO_LARGE.format(name=self.name, largest=number(LARGEST_VALUE))
            )
        if 0 < (high - low or size) < SMALLEST_SPREAD:
            raise ValueError(
                words.SPREAD_TOO_SMALL.format(name=self.name, smallest=number(SMALLEST_SPREAD))
            )


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    x: Column
    y: Column
    xs: Floats
    ys: Floats
    #: What one row is, and several: "flat" and "flats".
    noun: str = words.POINT
    nouns: str = words.POINTS
    #: The name of a built-in set. A visitor's own data has none, and is private.
    key: str | None = None
    invented: bool = False

    def __post_init__(self) -> None:
        _check_text("title", self.title)
        for axis, named in (("xs", self.x), ("ys", self.y)):
            values = column(named.name, getattr(self, axis)).copy()
            if values.size > MAX_ROWS:
                raise ValueError(words.TOO_MANY_ROWS.format(most=MAX_ROWS))
            named.check(values)
            values.flags.writeable = False  # Built-in sets are shared by every visitor.
            object.__setattr__(self, axis, values)
        if self.xs.size != self.ys.size:
            raise ValueError(words.UNEVEN_COLUMNS.format(x=self.x.name, y=self.y.name))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal data, on any server."""
        names = repr((self.key, self.title, self.x, self.y, *self.y.classes)).encode()
        return hashlib.sha256(names + np.stack([self.xs, self.ys]).tobytes()).hexdigest()[:16]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @property
    def slope_unit(self) -> str:
        """'€/m²', or 'mass per length' when a column has no unit."""
        if dated := self.x.timeline:
            return words.PER_STEP[dated.step].format(y=self.y.counted_in)
        if self.x.unit and self.y.unit:
            below = f"({self.x.unit})" if "/" in self.x.unit else self.x.unit
            return f"{self.y.unit}/{below}"
        return words.PER.format(y=self.y.counted_in, x=self.per)

    @property
    def per(self) -> str:
        """One of what x counts."""
        if dated := self.x.timeline:
            return dated.step
        span = re.fullmatch(f"({SPANS_OF_TIME})s?", self.x.counted_in, flags=re.IGNORECASE)
        return span[1].lower() if span else self.x.counted_in

    def parameter_labels(self, standardised: bool) -> dict[str, str]:
        unit = self.y.counted_in
        per = words.PER_SD.format(y=unit) if standardised else self.slope_unit
        return {"w": f"w ({per})", "b": f"b ({unit})"}
