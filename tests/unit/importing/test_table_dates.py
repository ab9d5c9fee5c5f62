"""Dates, times of day and durations."""

import datetime

import numpy as np
import pandas as pd
import pytest

from lab.datasets.words import PER_STEP
from lab.runs.experiment import Experiment
from lab.saving import export
from lab.tables import words
from lab.tables.options import Question
from tests.helpers.tables import (
    build_pattern,
    list_points,
    read_date_column,
    read_test_table,
    read_y_column,
)

DAYS = [
    datetime.datetime(2023, 12, 30),
    datetime.datetime(2024, 1, 14),
    datetime.datetime(2024, 3, 2),
]


@pytest.mark.parametrize(
    "date_format",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y"),
        *("%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%d %B %Y", "%A, %d %B %Y", "%a %b %d %Y", "%d%b%Y"),
        *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S.%f+01:00", "%m/%d/%Y %I:%M %p", "%Y年%m月%d日"),
        "%Y%m%d",
    ],
)
def test_span_under_two_years_is_in_days(date_format):
    data = read_date_column("|".join(day.strftime(date_format) for day in DAYS), "Date").data
    assert data.xs.tolist() == [0, 15, 63]
    assert (data.x.unit, data.slope_unit) == (
        "days since 2023-12-30",
        PER_STEP["day"].format(y="y"),
    )


@pytest.mark.parametrize(
    "texts",
    [
        *("2020M01|2021M07|2023M10", "2020-01|2021-07|2023-10", "01/2020|7/2021|10/2023"),
        *("2020-Q1|2021-Q3|2023-Q4", "2020Q1|2021Q3|2023Q4", "Q1 2020|Q3 2021|Q4 2023"),
        *("2020T1|2021T3|2023T4", "Jan 2020|July 2021|Oct. 2023", "2020 JAN|2021 JUL|2023 OCT"),
        *("Jan-20|Jul-21|Oct-23", "1 de enero de 2020|1 juillet 2021|1. Oktober 2023"),
        "2020 Q1|2020 JAN|2021 JUL|2023 OCT",
    ],
)
def test_longer_span_is_in_years(texts):
    data = read_date_column(texts).data
    assert data.xs == pytest.approx([2020, 2021 + 181 / 365, 2023 + 273 / 365], abs=1e-12)
    assert data.slope_unit == PER_STEP["year"].format(y="y")


@pytest.mark.parametrize(
    ("texts", "xs"),
    [
        ("2020-03-01|2022-03-01", [2020 + 60 / 366, 2022 + 59 / 365]),
        ("2020-W01|2020-W53|2021-W01", [0, 364, 371]),
        ("2020-S1|2021-S1|2023-S1", [2020, 2021, 2023]),
        ("2009-10|2010-11|2011-12|2012-13", [2009, 2010, 2011, 2012]),
        ("2009/2010|2012/2013", [2009, 2012]),
        ("1/1/46|1/1/55|1/1/69|1/1/03", [1946, 1955, 1969, 2003]),
        ("2024-01-01 06:00|2024-01-02 18:00", [0.25, 1.75]),
        ("2024-03-31T01:00+01:00|2024-03-31T03:00+02:00", [1 / 24, 2 / 24]),
        ("2024-02-28|2024-02-30|2024-03-01", [0, 2]),
        ("12am|9:30 am|12 PM|1:15 p.m.", [0, 9.5, 12, 13.25]),
        ("08:00|13:45|23:59:24", [8, 13.75, 23.99]),
        ("18.00.00|19.30.00", [18, 19.5]),
        ("9h30|14h15", [9.5, 14.25]),
        ("22:00|23:30|00:30|02:00", [22, 23.5, 24.5, 26]),
        ("01:00|00:00|23:00|22:00", [25, 24, 23, 22]),
        ("20:00|21:00|06:00", [20, 21, 6]),
        ("2020K1|2023K1", [2020, 2023]),
        ("12:00:00|36:30:00", [12, 36.5]),
    ],
)
def test_date_and_time_formats(texts, xs):
    assert read_date_column(texts).data.xs == pytest.approx(xs, abs=1e-12)


@pytest.mark.parametrize("texts", ["01/02/2020|03/04/2020", "13/02/2020|02/14/2020|03/04/2020"])
def test_ambiguous_date_order_raises_question(texts):
    with pytest.raises(Question, match=build_pattern(words.WHICH_ORDER, name="when")) as raised:
        read_date_column(texts)
    assert list(raised.value.answers) == ["dmy", "mdy"]
    assert [
        read_date_column(texts, date_order=order).data.x.unit[-5:] for order in ("dmy", "mdy")
    ] == (["02-01", "01-02"] if texts[0] == "0" else ["02-13", "02-14"])


def test_numeric_column_is_preferred_to_dates_as_x():
    text = "day,site,a,b\n2024-01-01,7,1,2\n2024-01-05,7,3,5\n"
    assert (read_test_table(text).data.x.name, list_points(read_test_table(text, "day"))) == (
        "a",
        [(0, 2), (4, 5)],
    )
    assert read_test_table(text.replace(",1,", ",3,")).data.x.name == "day"
    with pytest.raises(ValueError, match=build_pattern(words.DATES_AS_Y, name="day")):
        read_test_table(text, "a", "day")


def test_numbers_under_date_header_stay_numbers():
    for texts in (
        "100000|200012|300000",
        "1990|1995|2001",
        "120105|130207|140301",
        "1.5|2.25|3.2001|4.75",
        "5000|50000|200010|2500000",
    ):
        assert read_date_column(texts, "time").data.xs.tolist() == [*map(float, texts.split("|"))]


def test_random_dates_match_pandas_and_round_trip():
    rng = np.random.default_rng(0)
    stamps = pd.to_datetime(rng.integers(-4e9, 4e9, 200), unit="s")
    data = read_date_column("|".join(stamps.strftime("%d/%m/%Y %H:%M:%S"))).data
    elapsed_days = (stamps - stamps.to_period("Y").to_timestamp()) / pd.Timedelta(days=1)
    assert data.xs == pytest.approx(
        stamps.year + elapsed_days / (365 + stamps.is_leap_year), abs=1e-10
    )
    assert (pd.to_datetime(data.x.timeline.written(data.xs), format="mixed") == stamps).all()


@pytest.mark.parametrize("texts", ["2024-01-01|2024-02-11", "2001-05|2024-02", "9am|2pm"])
def test_exported_dates_round_trip(texts):
    data = read_date_column(texts).data
    imported = read_test_table(export.points_csv(Experiment(data))).data
    assert (imported.x, imported.xs.tolist()) == (data.x, data.xs.tolist())


@pytest.mark.parametrize(
    ("name", "texts", "xs"),
    [
        ("Monat", "12.2023|01.2024|02.2024", [0, 31, 62]),
        ("TIMESTAMP_START", "202401311800|202402010600", [0.75, 1.25]),
        ("MESS_DATUM", "2024013118|2024020106", [0.75, 1.25]),
    ],
)
def test_compact_dates_under_date_header(name, texts, xs):
    assert read_date_column(texts, name).data.xs.tolist() == xs


def test_time_column_is_joined_only_if_dates_repeat():
    log = "Date,Time,T\n2024-03-13,18:00,5\n2024-03-14,00:00,6\n2024-03-14,06:00,7\n"
    assert read_test_table(log).data.xs.tolist() == [0.75, 1, 1.25]
    assert read_test_table(log.replace("14,06", "15,06")).data.xs.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("name", "texts", "label", "values"),
    [
        ("y", "22:30|47:15|1:45:00", "y (min)", [22.5, 47.25, 105]),
        ("y", "22:30|1:45:00", "y (min)", [22.5, 105]),
        ("y (mm:ss)", "4:30|12:15", "y (min)", [4.5, 12.25]),
        ("y", "2:30:00|1:45:00", "y (h)", [2.5, 1.75]),
    ],
)
def test_durations(name, texts, label, values):
    data = read_y_column(texts, name, x="x").data
    assert (data.y.label, data.ys.tolist()) == (label, values)


def test_dates_without_year_or_certain_order_are_rejected():
    with pytest.raises(
        ValueError, match=build_pattern(words.UNREADABLE_DATES[None], cell="25 Jan")
    ):
        read_date_column("25 Jan|30 Jan|5 Feb")
    with pytest.raises(Question, match=build_pattern(words.WHICH_ORDER, name="when")):
        read_date_column("01/03/2024|02/03/2024|03/03/2024|04/03/2024|03/13/2024")


@pytest.mark.parametrize("null_date", ["0001-01-01", "0000-01-01", "01/01/0001", "1 Jan 0099"])
def test_four_digit_year_below_100_is_skipped(null_date):
    result = read_test_table(f"day,y\n2024-01-01,1\n{null_date},2\n2024-01-03,4\n2024-01-04,5\n")
    assert list_points(result) == [(0, 1), (2, 4), (3, 5)]
    assert not any(null_date in note for note in result.notes)
