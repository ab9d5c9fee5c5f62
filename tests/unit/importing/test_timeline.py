"""Conversion between x values and dates, and axis ticks. Date formats are the subject here."""

from datetime import UTC, datetime

import numpy as np
import pytest

from lab.datasets import timeline

YEARS, HOURS, DAYS = "calendar year", "hour of day", "days since 2024-01-20"


def get_timestamp(*fields):
    return datetime(*fields, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("unit", "value", "timestamp", "text"),
    [
        (YEARS, 2024.5, get_timestamp(2024, 7, 2), "2 Jul 2024"),
        (YEARS, 1899.5, get_timestamp(1899, 7, 2, 12), "2 Jul 1899 12:00"),
        (YEARS, 1, get_timestamp(1, 1, 1), "1 Jan 1"),
        (DAYS, -20.25, get_timestamp(2023, 12, 30, 18), "30 Dec 2023 18:00"),
        (HOURS, 13.5, 48_600, "13:30"),
        (HOURS, 25.00999, 90_035.964, "01:00:36"),
    ],
)
def test_value_timestamp_and_text_agree(unit, value, timestamp, text):
    axis = timeline.of_unit(unit)
    assert axis.unit == unit
    assert axis.moments(np.array([value])) == pytest.approx([timestamp], abs=1e-3)
    assert axis.values(np.array([timestamp])) == pytest.approx([value], abs=1e-10)
    assert axis.written(np.array([value])) == [text]


def test_unit_becomes_years_at_730_days():
    start = get_timestamp(2024, 1, 20, 18)
    units = [
        timeline.of_dates(np.array([start + 730 * 86_400 + offset, start])).unit
        for offset in (-1, 0)
    ]
    assert units == [DAYS, YEARS]


@pytest.mark.parametrize("unit", ["year", "days since 2024-13-01", "calendar years", ""])
def test_other_units_have_no_timeline(unit):
    assert timeline.of_unit(unit) is None


@pytest.mark.parametrize(
    ("unit", "low", "high", "tick_counts", "coarsest"),
    [
        (YEARS, 2015, 2020, [6, 3, 2], [(2015, "2015"), (2020, "2020")]),
        (YEARS, 2011, 2020, [10, 5, 2], [(2015, "2015"), (2020, "2020")]),
        (YEARS, 2011, 2020.3, [5, 2], [(2015, "2015"), (2020, "2020")]),
        (YEARS, 2011.05, 2011.95, [7, 5, 3, 2], [(2011, "2011"), (2012, "2012")]),
        (DAYS, 0, 45, [8, 4, 2], [(12, "Feb 2024"), (41, "Mar 2024")]),
        (DAYS, 0, 79, [7, 3], [(12, "Feb 2024"), (41, "Mar 2024"), (72, "Apr 2024")]),
        (DAYS, 0, 80, [3], [(12, "Feb 2024"), (41, "Mar 2024"), (72, "Apr 2024")]),
        (DAYS, 0, 1, [9, 5, 3, 2], [(0, "20 Jan"), (1, "21 Jan")]),
        (DAYS, 0, 0.5, [7, 5, 3, 2], [(0, "20 Jan"), (0.5, "12:00")]),
        (HOURS, 9, 15, [7, 3, 3], [(9, "09:00"), (12, "12:00"), (15, "15:00")]),
        (HOURS, 0, 24, [9, 5, 3], [(0, "00:00"), (12, "12:00"), (24, "00:00")]),
    ],
)
def test_ticks_are_on_whole_dates(unit, low, high, tick_counts, coarsest):
    tick_sets = timeline.of_unit(unit).ticks(low, high)
    assert ([len(ticks) for ticks in tick_sets], tick_sets[-1]) == (tick_counts, coarsest)


@pytest.mark.parametrize("unit", [YEARS, DAYS, HOURS])
def test_values_outside_calendar_have_no_ticks_or_text(unit):
    axis = timeline.of_unit(unit)
    assert axis.ticks(0, 1e50) == axis.ticks(-1e50, 5) == axis.ticks(5, 5) == []
    assert axis.written(np.array([-1e50, 1e50])) == ["", ""]


def test_calendar_ends_before_year_9999():
    assert timeline.of_unit(YEARS).written(np.array([9998, 9999])) == ["1 Jan 9998", ""]
