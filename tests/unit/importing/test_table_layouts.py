"""Delimited and aligned text in many layouts gives the same points."""

import datetime

import pytest

from lab.tables import words
from lab.tables.options import Question
from tests.helpers.tables import list_points, read_test_table
from tests.helpers.workbooks import make_workbook

EXPECTED_POINTS = [(1.5, 10), (2, 20), (4, 35)]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("size,price\nm²,€\n1.5,10\n2,20\n4,35", "size (m²)|price (€)"),
        ("size;price\n(furlong);[p]\n1,5;10\n2;20\n4;35", "size (furlong)|price (p)"),
        ("Source,INE\nsize,price\n1.5,10\n2,20\n4,35\nChecked twice,", "size|price"),
        ("Year,2024\nRows,3\n\nsize,price\n1.5,10\n2,20\n4,35", "size|price"),
        ("# size price\n1.5e0 1.0e+01\n2 20 # odd\n# 9 9\n4 35", "size|price"),
        ("Size (m²) Price (€)\n1.5 10\n2 20\n4 35", "Size (m²)|Price (€)"),
        ("Floor area  Sale price\n1.5  10\n2  20\n4  35", "Floor area|Sale price"),
        ("a\t\tb\n1.5\t10\n2\t\t20\n4\t\t\t35", "a|b"),
        ("a b\n1,5 10,0\n2 20\n4 35", "a|b"),
        ("1,5 10,0\n2,0 20,0\n4,0 35,0", "Column 1|Column 2"),
        ("| a | b |\n|---|---|\n| 1.5 | 10 |\n| 2 | 20 |\n| 4 | 35 |", "a|b"),
        ('"a" , "b"\n1.5 , 10\n2 , 20\n4 , 35', "a|b"),
        ('a,note,b\n1.5,"two\nlines",10\n2,5" nail,20\n4,,35', "a|b"),
        ("ID,a,b\n17,1.5,10\n3,2,20\n9,4,35", "a|b"),
        ("#,a,b\n1,1.5,10\n2,2,20\n3,4,35", "a|b"),
        ("Unnamed: 0,a,b\n0,1.5,10\n4,2,20\n5,4,35", "a|b"),
        ("1,1.5,10\n2,2,20\n3,4,35", "Column 2|Column 3"),
        (",0,1\n0,1.5,10\n1,2,20\n2,4,35", "0|1"),
        ("country,2019,2020\nA,1.5,10\nB,2,20\nC,4,35", "2019|2020"),
        ("size,2020\n1.5,10\n2,20\n4,35", "size|2020"),
        ("day,a,b\n2024-01-01,1.5,10\n02/01/2024,2,20\n03.01.2024,4,35", "a|b"),
        ("at,a,b\n1 High St,1.5,10\n9 Low Rd,2,20\n7 Mid Ln,4,35", "a|b"),
        ("a,b\n1.5 m2,$10\n2 m²,20\n4,35", "a (m2)|b ($)"),
        ("a;b\n1,5;10 EUR\n2.0;20 €\n4;35€", "a|b (EUR)"),
        ("flat,a,b\n#1,1.5,10\n#2,2,20\n#3,4,35", "a|b"),
        ("who,a,b\nAverage,1.5,10\nTotal Recall,2,20\nMax,4,35", "a|b"),
        ("k,a,b\nA,1.5,10\nB,2,20\nNorth total,3.5,30\nC,4,35\nTOTAL:,,65\nMean,2.5,21.7", "a|b"),
        ("k,a,b\nA,1.5,10\nB,2,20\nC,4,35\nИтого,7.5,65", "a|b"),
        ("k,a,b\nA,1.5,10\nB,2,20\nD,9,\nC,4,35\nИтого,16.5,65", "a|b"),
        ("k,a,b\nA,1.5,10\nB,2,20\nD,12.5,n/a\nC,4,35\nAverage,5,21.7\nMax,12.5,35", "a|b"),
        ("k,a,b\nA,1.5,10\nB,2,20\nC,4,35\nAverage,3,22", "a|b"),
        ("a,b,,\n1.5,10,slope,9.4\n2,20,,\n４,35,,", "a|b"),
        ("a,b\n1.5,10\n2,20\na,b\n4,35\n7,5,1", "a|b"),
    ],
)
def test_layout_gives_same_points(text, labels):
    result = read_test_table(text)
    assert list_points(result) == EXPECTED_POINTS
    assert f"{result.data.x.label}|{result.data.y.label}" == labels


def test_repeated_average_label_is_not_a_summary_row():
    assert read_test_table("grade,a,b\nPoor,1,2\nAverage,3,4\nGood,5,6\nAverage,3,4").skipped == []


def test_skipped_rows_have_line_and_reason():
    text = "Title\n\narea (m²),y\n,5\nn/a,6\n1 m²,2\n700 sqft,3\n2,4\nTotal,9\n# 3,3\n1,2,3"
    assert read_test_table(text).skipped == [
        (4, words.BLANK_CELL.format(name="area")),
        (5, words.NOT_OF_SORT["number"].format(name="area", cell="n/a")),
        (7, words.OTHER_UNIT.format(name="area", cell="700 sqft")),
        (9, words.NOT_OF_SORT["number"].format(name="area", cell="Total")),
        (10, words.COMMENT),
        (11, words.MISFIT.format(3, width=2)),
    ]


def test_decimal_mark_precedence_is_column_option_other_columns():
    assert list_points(read_test_table("x;y\n1.5;1.250\n2;3,5")) == [(1.5, 1250), (2, 3.5)]
    inferred = read_test_table("x;y\n1,5;1.250\n2;3.000")
    assert list_points(inferred) == [(1.5, 1250), (2, 3000)]
    assert inferred.notes == [
        words.BORROWED_MARK[","].format(name="y", cell="1.250", value=1250, other="x")
    ]
    assert list_points(read_test_table("x;y\n1,5;1.250\n2;3.000", decimal=".")) == [
        (1.5, 1.25),
        (2, 3),
    ]
    for text in ("x;y\n1;1.250\n2;3.000", "x;z;y\n1,5;1.5;1.250", "x;y\n1;1.5\n2;1,5\n3;1.250"):
        with pytest.raises(Question) as raised:
            read_test_table(text)
        assert raised.value.answers == {
            ".": words.UNDER_MARK["."].format(value=1.25),
            ",": words.UNDER_MARK[","].format(value=1250),
        }
        assert raised.value.option == "decimal"


def test_workbook_uses_first_table_or_named_sheet():
    day = datetime.date(2024, 1, 1)
    content = make_workbook(
        Notes=[["Read me"]],
        Flats=[
            ["Title"],
            [],
            [None, "day", "x", "y"],
            [None, day, 1.125, 2],
            [None, day, "3,5", 4],
        ],
        Other=[[5, 6], [True, 1], [7, 8]],
    )
    assert list_points(read_test_table(content)) == [(1.125, 2), (3.5, 4)]
    other = read_test_table(content, sheet="other")
    assert (list_points(other), other.skipped[0].line) == ([(5, 6), (7, 8)], 2)
