"""An x that stands for dates or times. Its unit says which, so it is stored like any other.

    calendar year            2024.5 is the middle of 2024
    days since 2024-03-01    1.5 is noon on 2 March 2024
    hour of day              13.5 is 13:30

A moment is a number of seconds since 1970 or, for a time of day, since midnight.
"""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

import numpy as np

from core.validate import Floats
from lab.datasets import words

HOUR, DAY = 3_600, 86_400
YEARS, HOURS, DAYS_SINCE = "calendar year", "hour of day", "days since"
UNITS = re.compile(rf"{YEARS}|{HOURS}|{DAYS_SINCE} (\d{{4}}-\d\d-\d\d)", re.ASCII)
#: Dates that span this many days are counted in years.
TWO_YEARS = 730
EPOCH = datetime(1970, 1, 1)
#: The moments that a calendar can name.
EARLIEST, LATEST = ((datetime(year, 1, 1) - EPOCH).total_seconds() for year in (1, 9999))
MOST_TICKS = 10
#: A longer axis has three months to mark, which read better than every fourteenth day.
SEASON = 95 * DAY
#: Ticks stand this many seconds, months or years apart.
STRIDES = {
    "s": [*(n * size for size in (1, 60) for n in (1, 2, 5, 10, 15, 30)),
          *(n * HOUR for n in (1, 2, 3, 6, 12)), *(n * DAY for n in (1, 2, 4, 7, 14))],
    "M": [1, 2, 3, 6],
    "Y": [n * size for size in (1, 10, 100, 1000) for n in (1, 2, 5)],
}  # fmt: skip

Tick = tuple[float, str]


def _new_year(years: Floats) -> Floats:
    return (years - 1970).astype(int).astype("datetime64[Y]").astype("datetime64[s]").astype(float)


def _when(moment: float) -> datetime:
    return EPOCH + timedelta(seconds=round(moment))


def _clock(when: datetime) -> str:
    return f"{when:%H:%M:%S}".removesuffix(":00")


def spell(moment: float) -> str:
    """2 Mar 2024, with its time unless that is midnight."""
    when = _when(moment)
    template = words.DATE if when.time() == time.min else words.DATE_AND_TIME
    month = words.MONTHS[when.month - 1]
    return template.format(day=when.day, month=month, year=when.year, time=_clock(when))


class Timeline(NamedTuple):
    #: What one unit of x is: a year, a day or an hour.
    step: str
    #: For days, the moment at which x is 0.
    origin: float = 0

    @property
    def unit(self) -> str:
        return {"year": YEARS, "hour": HOURS}.get(
            self.step
        ) or f"{DAYS_SINCE} {_when(self.origin).date()}"

    def values(self, moments: Floats) -> Floats:
        if self.step != "year":
            return (moments - self.origin) / (DAY if self.step == "day" else HOUR)
        whole = np.floor(moments).astype(int).astype("datetime64[s]")
        years: Floats = 1970 + whole.astype("datetime64[Y]").astype(float)
        start = _new_year(years)
        return years + (moments - start) / (_new_year(years + 1) - start)

    def moments(self, values: Floats) -> Floats:
        if self.step != "year":
            return self.origin + values * (DAY if self.step == "day" else HOUR)
        years = np.floor(np.clip(values, 0, 10_000))
        start = _new_year(years)
        return start + (values - years) * (_new_year(years + 1) - start)

    def written(self, values: Floats) -> list[str]:
        """Each value as a date or a time. A point that was moved off the calendar has neither."""
        return [
            ""
            if not EARLIEST <= moment < LATEST
            else _clock(_when(moment))
            if self.step == "hour"
            else spell(moment)
            for moment in self.moments(values).tolist()
        ]

    def _label(self, moment: float, base: str, stride: int) -> str:
        when = _when(moment)
        month = words.MONTHS[when.month - 1]
        if self.step == "hour" or (base == "s" and stride < DAY and moment % DAY):
            return _clock(when)
        if base == "s":
            return words.DAY_OF_MONTH.format(day=when.day, month=month)
        if base == "M":
            return words.MONTH_OF_YEAR.format(month=month, year=when.year)
        return str(when.year)

    def ticks(self, low: float, high: float) -> list[list[Tick]]:
        """Ways to mark an axis over these values, from the most ticks to the fewest."""
        margin = 0.1 * (high - low)
        ends = self.moments(np.array([low - margin, high + margin]))
        if not EARLIEST <= ends[0] < ends[1] < LATEST:
            return []
        ways = []
        for base, strides in STRIDES.items():
            kind, zero = f"datetime64[{base}]", 1970 * (base == "Y")
            first, last = ends.astype(int).astype("datetime64[s]").astype(kind).astype(int) + zero
            for stride in strides:
                marks = range((first // stride + 1) * stride - zero, last - zero + 1, stride)
                unwanted = (
                    stride >= DAY or base != "s"
                    if self.step == "hour"
                    else base == "s" and last - first > SEASON
                )
                if 2 <= len(marks) <= MOST_TICKS and not unwanted:
                    moments = np.array(marks).astype(kind).astype("datetime64[s]").astype(float)
                    labels = (self._label(moment, base, stride) for moment in moments.tolist())
                    ways.append(list(zip(self.values(moments).tolist(), labels, strict=True)))
        return ways


def of_dates(moments: Floats) -> Timeline:
    """Years for dates that span two or more, and otherwise days from the first."""
    if np.ptp(moments) >= TWO_YEARS * DAY:
        return Timeline("year")
    return Timeline("day", float(moments.min() // DAY * DAY))


def of_unit(unit: str) -> Timeline | None:
    found = UNITS.fullmatch(unit)
    if not found or not found[1]:
        return found and Timeline("year" if unit == YEARS else "hour")
    try:
        return Timeline("day", (date.fromisoformat(found[1]) - EPOCH.date()).days * DAY)
    except ValueError:
        return None
