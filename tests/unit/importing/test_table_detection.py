"""Table detection, and the options that override it. All data is invented."""

import pytest

from lab.tables import words
from lab.tables.options import Question
from tests.helpers.table_samples import (
    AIR_QUALITY,
    ALIGNED_WITH_GAPS,
    FLAGGED_VALUES,
    LOGGER_OUTPUT,
    QUOTED_NAMES,
    REFERENCE_DATASET,
    WEATHER_STATION,
    YEAR_COLUMNS,
)
from tests.helpers.tables import build_pattern, list_points, read_test_table

EXPECTED_POINTS = [(1, 12), (2, 15), (3, 21), (4, 22)]
ROWS = "1,12\n2,15\n3,21\n4,22\n"
ALIGNED_ROWS = "   1     12\n   2     15\n   3     21\n   4     22\n"


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Station,Hill\nHeight,120\nOpened,1990\na,b\n" + ROWS, []),
        ("lat,lon\n52.5,13.4\n\na,b\n" + ROWS, []),
        ("lat,lon,height\n52.5,13.4,38\na,b\n" + ROWS, []),
        ("Units: mm\nBase period: 1901-2000\nMissing: -999\na,b\n" + ROWS, []),
        ("Read in 1990, 1991 and 1992, by 3 people\nsee pages 4, 5\na,b\n" + ROWS, []),
        (
            "-BEGIN-\nFrom 01/01/2020 to 04/01/2020\nLatitude 12.5   Longitude 3.25\n-END-\na,b\n"
            + ROWS,
            [],
        ),
        ("Means of 1951 to 1980\nin 2 series\n\n   a      b\n-----------\n" + ALIGNED_ROWS, []),
        ("Data:   a      b\n" + ALIGNED_ROWS, []),
        (
            "   a      b\n" + ALIGNED_ROWS + "\nDivide by 100 to get 0.12\nExample: 40 is 0.40\n",
            [7, 8],
        ),
        ("a,b\n1,12\n2,15\na,b\n3,21\n\nSite B\na,b\n4,22\n", [4, 7, 8]),
        ("a,b\n" + ROWS + "\nc,d\n5,1\n6,2\n", [7, 8, 9]),
        ("a,b\n" + ROWS + "c,d\n30,30000\n40,41000\n", [6, 7, 8]),
        ("a,b\n" + ROWS + "a,c\n1,13\n2,14\n", [6, 7, 8]),
        ("a,b\n" + ROWS + "Later\nc,d\n1,13\n2,14\n", [6, 7, 8, 9]),
        ("a,b\n" + ROWS + "\n5,6,7\n8,9,10\n", [7, 8]),
        ("a,b\n" + ROWS + ",\nPM2.5,CO2\n5,1\n6,2\n", [7, 8, 9]),
        ("a,b\n" + ROWS + "\n2019,2020\n5,1\n6,2\n", [7, 8, 9]),
        ("a,b\n" + ROWS + "\nCost 2019,Cost 2020\n5,1\n6,2\n", [7, 8, 9]),
        ("# a b\n" + ALIGNED_ROWS + "\n# c d\n  30  30000\n  40  41000\n", [7, 8, 9]),
        ("a,b\n" + ROWS + "\nChange\na,b\n2,5\n3,6\n", [7, 8, 9, 10]),
        ("a\tb\n" + "".join(f"{3 * x}\t{x}\t{y}\n" for x, y in EXPECTED_POINTS), []),
        ("k,a,b\nP,1,12\nQ,late,ungraded\nR,2,15\nS,3,21\nT,4,22\n", [3]),
        ("RECORD,a,b\n" + "".join(f"{500 + x},{x},{y}\n" for x, y in EXPECTED_POINTS), []),
        ("a,b\n" + ROWS + "\nTable 2\na,b\n2,5\n3,6\n", [7, 8, 9, 10]),
        ("a,b\n" + ROWS + "\nTable 2\nc,d\n2,13\n3,16\n", [7, 8, 9, 10]),
        ("a,b\n" + ROWS + "Table 2\nc,d\n2,13\n3,16\n", [6, 7, 8, 9]),
        ("a,b\n1,12\n2,15\n\n3,21\n4,22\n", []),
        ("a,b,Rank 1\n\n" + ROWS, []),
        ("a,b\n\n1,12\n\n2,15\n\n3,21\n\n4,22\n", []),
        ("a,b\n1,12\n2,15\n\nMoved 20 m in 1990\n\n3,21\n4,22\n", [5]),
        ("a,b\n1,12\n2,15\n\nabsent,ill\n3,21\n4,22\n", [5]),
        ("a,b\nn/a,n/a\n" + ROWS, [2]),
        ("a,b\nunknown,pending\n" + ROWS, [2]),
        ("a,b\n-,-\n" + ROWS, [2]),
        ("a,b\n5,late\n" + ROWS, [2]),
        ("a,b\nSpring,\n" + ROWS + "Source: survey 2020,\n", [2, 7]),
        ("a\tb\n5s\t14n\n" + ROWS.replace(",", "\t"), [2]),
        ("a,b\n1,12\n2,15,checked\n3,21\n4,22,,\n", []),
        ("a b\n1 12\n2 15 read twice\n3 21\n4 22 # odd\n", []),
    ],
)
def test_table_is_detected_and_other_lines_are_skipped(text, skipped):
    result = read_test_table(text)
    assert (result.data.x.label, result.data.y.label, list_points(result)) == (
        "a",
        "b",
        EXPECTED_POINTS,
    )
    assert [line for line, _ in result.skipped] == skipped


def test_possible_second_header_adds_note():
    result = read_test_table("a,b\n1,12\n2,15\nfew,lots\n3,21\n4,22\n")
    assert list_points(result) == EXPECTED_POINTS
    assert result.notes == [words.WORDS_AMONG_ROWS.format(line=4, last=3)]


def test_requested_columns_select_table_and_header():
    text = "a,b\n1,12\n2,15\n\nc,d\n" + "5,6\n7,9\n" * 4
    assert (read_test_table(text).data.x.name, read_test_table(text, "a", "b").data.xs.size) == (
        "c",
        2,
    )
    text = "who,a,b\nAna,late,ungraded\n" + "".join(f"P,{x},{y}\n" for x, y in EXPECTED_POINTS)
    assert list_points(read_test_table(text, "a", "b")) == EXPECTED_POINTS


@pytest.mark.parametrize(
    ("text", "x", "y", "expected"),
    [
        (
            WEATHER_STATION,
            "tmin (degC)",
            "tmax (degC)",
            [(2.7, 8.4), (-1.8, 3.2), (-0.6, 7.7), (4.5, 12.6)],
        ),
        (WEATHER_STATION, "mm", "sun (hours)", [(3, 99.1), (4, 120.5), (5, 150)]),
        (ALIGNED_WITH_GAPS, "wheat", "rye", [(10.5, 3.5), (11.5, 4.5), (13.5, 6.5)]),
        (ALIGNED_WITH_GAPS, "year", "oats", [(2002, 7), (2003, 8)]),
        (YEAR_COLUMNS, "2000", "2002", [(1.5, 3.25), (2.25, 6.5)]),
        (REFERENCE_DATASET, "x", "y", [(0.2, 0.1), (337.4, 338.8), (118.2, 118.1)]),
        (QUOTED_NAMES, "Column 4", "Column 1", [(130, 18), (95, 24)]),
        (AIR_QUALITY, "CO (GT)", "T", [(2.6, 13.6), (2, 13.3), (2.2, 11.9)]),
        (FLAGGED_VALUES, "2019", "2020", [(118, 120), (210, 215), (400, 410)]),
        (LOGGER_OUTPUT, "a (mg/L)", "b (NTU)", [(1, 2), (3, 5)]),
        ("site,a,b,c\n,,NTU,psu\nA,1,2,3\nB,4,5,7\n", "b (NTU)", "c (psu)", [(2, 3), (5, 7)]),
        ("Year,1,2,3\n1990,5,6,7\n1991,8,9,11\n", "Year", "3", [(1990, 7), (1991, 11)]),
        (
            "area,price\n1850,2100\n900,1200\n800,950\n",
            "area",
            "price",
            [(1850, 2100), (900, 1200), (800, 950)],
        ),
        (
            "Name,2000 [YR2000],2010 [YR2010]\nA,1,2\nB,..,3\nC,4,6\n",
            "2000 (YR2000)",
            "2010 (YR2010)",
            [(1, 2), (4, 6)],
        ),
        ("k,2000,2010\nA,1,2\nk, 2000 ,2010\nB,4,6\n", "2000", "2010", [(1, 2), (4, 6)]),
        ("geo,2020M01,2020M02\nA,1,2\nB,4,6\n", "2020M01", "2020M02", [(1, 2), (4, 6)]),
        (
            "Date,1 Mo,10 Yr\n01/13/2020,1.5,2\n01/14/2020,1.6,2.1\n",
            "1 Mo",
            "10 Yr",
            [(1.5, 2), (1.6, 2.1)],
        ),
        (
            "Town        a    b\nNew York    1    2\nOslo        4    6\nRome        5    9\n",
            "a",
            "b",
            [(1, 2), (4, 6), (5, 9)],
        ),
    ],
)
def test_public_download_layouts(text, x, y, expected):
    result = read_test_table(text, x, y)
    assert (result.data.x.label, result.data.y.label, list_points(result)) == (x, y, expected)


def test_longer_table_is_preferred():
    assert (
        read_test_table(
            REFERENCE_DATASET + "         200.0      201.0\n         10.0       11.0\n"
        ).data.x.name
        == "y"
    )


LABELED_ROWS = "k,a,b\nA,10,31\nB,20,55\nC,40,70\n"


@pytest.mark.parametrize(
    ("text", "skipped_lines"),
    [
        (LABELED_ROWS + "Total,70,156\n", [5]),
        (LABELED_ROWS + "Total,70,52\n", [5]),
        (LABELED_ROWS + ",70,156\n", [5]),
        (LABELED_ROWS + "All shows,70,156\n", [5]),
        ("k,a,b\nTotal,70,156\nA,10,31\nB,20,55\nC,40,70\n", [2]),
        ("k,a,b\nWorld,70,156\nA,10,31\nB,20,55\nC,40,70\n", [2]),
        (
            LABELED_ROWS + "Subtotal,70,156\nD,1,2\nE,3,9\nSubtotal,4,11\nGrand total,74,167\n",
            [5, 8, 9],
        ),
        ("k,a,n,b\nA,1,50,3.5\nB,2,70,4.5\nC,4,30,8\nTotal,2.1,150,4.9\n", [5]),
        (LABELED_ROWS + "Total,33,48\n", []),
        (LABELED_ROWS + "Total,85,900\n", []),
        (LABELED_ROWS + "Total,85,156\n", [5]),
        (LABELED_ROWS + "Total,70,156\nTotal,140,312\n", [5, 6]),
        ("a,b\n1,5\n2,9\n4,8\n3,7\n10,29\n", [6]),
        ("a,b\n1,2\n2,3\n3,4\n6,9\n", []),
        (LABELED_ROWS + "All at Sea,70,60\n", []),
        ("k,a,b\nA,1,2\nB,2,4\nC,3,6\nD,6,12\n", []),
        ("k,a,b\nTotal,1,2\nTotal,2,5\nTotal,3,7\nTotal,6,9\n", []),
    ],
)
def test_total_row_is_detected_by_arithmetic(text, skipped_lines):
    result = read_test_table(text)
    assert [line for line, _ in result.skipped] == skipped_lines
    assert result.data.xs.size == text.count("\n") - 1 - len(skipped_lines)


def test_fitted_total_row_adds_note():
    assert read_test_table(LABELED_ROWS + "Total,33,48\n").notes == [
        words.FITTED_TOTAL.format(line=5)
    ]


TWO_TABLES = "Shop\n\na,b\n1,12\n2,15\n3,21\n\nc,d\n5,1\n6,3\n"


@pytest.mark.parametrize(
    ("text", "options", "name", "xs"),
    [
        (TWO_TABLES, {"header_line": 8}, "c", [5, 6]),
        (TWO_TABLES, {"last_line": 5}, "a", [1, 2]),
        (TWO_TABLES, {"last_line": 10}, "a", [1, 2, 3, 5, 6]),
        (TWO_TABLES, {"header_line": 3, "last_line": 99}, "a", [1, 2, 3, 5, 6]),
        (TWO_TABLES, {"header_line": 9}, "5", [6]),
        (TWO_TABLES, {"header_line": 8, "last_line": 9}, "c", [5]),
        ("a b\n1 2\n3 5", {"separator": " "}, "a", [1, 3]),
        ("a\tb\n1\t2\n3\t5", {"separator": r"\t"}, "a", [1, 3]),
        ("a;b\n1;2\n3;5", {"separator": "SEMICOLON"}, "a", [1, 3]),
        (TWO_TABLES, {"header_line": 4}, "1", [2, 3]),
        (TWO_TABLES, {"header_line": 0}, "Column 1", [1, 2, 3]),
        ("1990,1995\n3,4\n5,9\n", {"header_line": 0}, "Column 1", [1990, 3, 5]),
        ("a:b\n1:2\n3:5\n", {"separator": ":"}, "a", [1, 3]),
        ("a¦b\n1¦2\n3¦5\n", {"separator": "¦"}, "a", [1, 3]),
        ("62,158 000\n81,204 500", {"separator": "comma"}, "Column 1", [62, 81]),
        ("a;b\n1.250;1\n2.500;2\n1.5;3\n", {"decimal": ","}, "a", [1250, 2500, 1.5]),
        ("часы,оценка\n1,2\n3,5\n".encode("cp1251"), {"encoding": "cp1251"}, "часы", [1, 3]),
    ],
)
def test_option_overrides_detection(text, options, name, xs):
    data = read_test_table(text, **options).data
    assert (data.x.name, data.xs.tolist()) == (name, xs)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header_line": 50}, words.HEADER_OUTSIDE.format(10, line=50)),
        ({"header_line": -1}, words.HEADER_OUTSIDE.format(10, line=-1)),
        ({"header_line": 10}, words.HEADER_OUTSIDE.format(10, line=10)),
        ({"header_line": 8, "last_line": 8}, words.LAST_ABOVE_HEADER.format(line=8)),
        ({"last_line": 3}, words.NO_ROWS_THERE),
        ({"header_line": 2}, words.HEADER_BLANK.format(line=2)),
        ({"header_line": 8, "last_line": 4}, words.LAST_ABOVE_HEADER.format(line=4)),
        ({"last_line": 0}, words.LAST_ABOVE_HEADER.format(line=0)),
        ({"separator": "ab"}, words.NOT_A_SEPARATOR),
        ({"separator": "a"}, words.NOT_A_SEPARATOR),
        ({"separator": '"'}, words.NOT_A_SEPARATOR),
        ({"separator": "tab"}, words.ONE_NUMBER_COLUMN),
        ({"encoding": "klingon"}, words.NOT_AN_ENCODING.format(name="klingon")),
        ({"encoding": "rot13"}, words.NOT_AN_ENCODING.format(name="rot13")),
    ],
)
def test_invalid_option_is_rejected(options, message):
    with pytest.raises(ValueError, match=build_pattern(message)):
        read_test_table(TWO_TABLES, **options)


def test_ambiguous_separator_raises_question():
    with pytest.raises(Question) as raised:
        read_test_table("62,158 000\n81,204 500")
    assert raised.value.answers == {",": f"81{words.AND}204 500", "space": f"81,204{words.AND}500"}


def test_year_rows_above_quarters_are_not_a_header():
    text = "Title,Prices\n2020,108.7\n2021,111.6\n" + "".join(f"2020 Q{q},10{q}\n" for q in "1234")
    result = read_test_table(text)
    assert (result.data.y.name, [line for line, _ in result.skipped]) == ("Prices", [2, 3])
