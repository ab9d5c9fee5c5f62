"""Column lookup, default columns, and the messages about a column's values."""

import pytest

from lab.tables import words
from lab.tables.options import Options, Question
from lab.tables.reading import read
from tests.helpers.tables import (
    build_pattern,
    find_table,
    list_points,
    read_date_column,
    read_test_table,
    read_y_column,
)


def test_column_lookup():
    table = find_table("a,A,Mass [kg],b,b,'=c\n1,2,3,4,5,6\n7,9,8,6,4,2")
    names = ["a", "A", "mass", "MASS[kg]", "Mass (kg)", "=c", "1", "6"]
    assert [table.find(name).at for name in names] == [0, 1, 2, 2, 2, 5, 0, 5]
    assert (table.has(["a", "999"]), table.has(["a", "2020"])) == (True, False)
    with pytest.raises(
        ValueError, match=build_pattern(words.SHARED_NAME, name="b", positions=f"4{words.OR}5")
    ):
        table.find("b")
    for name in ("0", "7", "é"):
        with pytest.raises(ValueError) as raised:
            table.find(name)
        assert str(raised.value) == words.NO_SUCH_COLUMN.format(
            name=name, columns="1 a, 2 A, 3 Mass (kg), 4 b, 5 b, 6 =c"
        )


def test_same_column_on_both_axes_is_rejected():
    with pytest.raises(ValueError, match=build_pattern(words.SAME_COLUMN, name="a")):
        read_test_table("a,b\n1,2\n3,5", "a", "a")


def test_columns_without_shared_row_are_rejected():
    table = find_table("a,b,c\n1,,2\n,3,5\n4,,6\n,7,9")
    with pytest.raises(ValueError) as raised:
        read(table, table.find("a"), table.find("b"), "file", Options())
    message = words.NO_POINTS.format(x="a", y="b", line=2, reason=words.BLANK_CELL.format(name="b"))
    assert str(raised.value) == f"{message} {words.CHOOSE_OTHERS}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b,c\n5,1,7\n9,4,7", "a b"),
        ("a,b,a\n5,1,5\n9,4,9", "a b"),
        ("a,b\n5,7\n5,7", "a b"),
        ("id,a,b\n5,1,7\n5,4,8\n7,9,2", "id b"),
        ("id,a,b\n5.5,1,7\n6.5,4,8", "id b"),
        ("a,b,id\n5,1,7\n9,4,3", "a b"),
        ("k,a,b\n1,5,7\n2,9,3", "k b"),
        ("k,a,b\n2,5,7\n3,9,3\n4,6,8", "a b"),
        ("k,a,b\n3,5,7\n4,9,3\n5,6,8", "k b"),
        ("k,a,b\n99,5,7\n100,9,3\n101,6,8", "k b"),
        ("k,a,b\n100,5,7\n101,9,3\n102,6,8", "a b"),
        ("k (m),a,b\n1,5,7\n2,9,3\n3,6,8", "k b"),
        ("a,b,k\n5,7,2\n9,3,3\n6,8,4", "a k"),
        ("a,b,k\n5,7,3\n9,3,2\n6,8,1", "a k"),
        ("k,a,b\n1,5,7\n2,9,3\n2,6,8\n3,4,4\n4,7,1", "k b"),
        ("a,b,No.\n5,7,40\n9,3,12\n6,8,77", "a No."),
        ("at,day,b\n09:00,2024-01-01,7\n10:00,2024-01-02,3", "day b"),
        ("lap,a,b\n0:10.5,5,7\n0:11.5,9,3", "a b"),
    ],
)
def test_default_columns(text, expected):
    assert [field.column.name for field in find_table(text).pair()] == expected.split()


@pytest.mark.parametrize(
    ("texts", "notes"),
    [
        (
            "850k|1.2M",
            [
                words.SCALES.format(
                    name="y",
                    scales=", ".join(
                        words.SCALE.format(letter=letter, size=size)
                        for letter, size in [("k", 1e3), ("M", 1e6)]
                    ),
                )
            ],
        ),
        ("3 p|5 e|7", [words.FOOTNOTES.format(name="y", letters="p, e")]),
        ("22:30|1:45:00", [words.MINUTES.format(name="y", unit="min")]),
        ("3|5", []),
    ],
)
def test_value_notes(texts, notes):
    assert read_y_column(texts, x="x", y="y").notes == notes


@pytest.mark.parametrize(
    ("texts", "notes"),
    [
        ("2009-10|2010-11|2011-12", [words.SEASON.format(name="when", cell="2009-10")]),
        (
            "13/1/49|14/1/49",
            [words.SHORT_YEAR.format(name="when", cell="13/1/49", date="13 Jan 2049")],
        ),
        (
            "13/1/50|14/1/50",
            [words.SHORT_YEAR.format(name="when", cell="13/1/50", date="13 Jan 1950")],
        ),
        ("22:00|23:00|00:00", [words.PAST_MIDNIGHT.format(name="when")]),
        ("13/1/2049|14/1/2049", []),
    ],
)
def test_date_notes(texts, notes):
    assert read_date_column(texts).notes == notes


@pytest.mark.parametrize(
    ("texts", "invalid_cell", "template"),
    [
        *[
            ("2024-01-01|2024-12-31", cell, words.ODD_DATE)
            for cell in (
                "2024-13-01",
                "2024-00-01",
                "2024-01-00",
                "2023-02-29",
                "2024-03",
                "2024-01-02 49:00",
            )
        ],
        *[("2020-W01|2020-W53", cell, words.ODD_DATE) for cell in ("2020-W00", "2020-W54")],
        ("2009/2010|2012/2013", "2010/2012", words.ODD_DATE),
        ("1 jan 2024|2 jan 2024", "1 jui 2024", words.NOT_OF_SORT["date"]),
        *[
            ("09:59:00|10:00:60", cell, words.NOT_OF_SORT["time"])
            for cell in ("10:60:00", "10:00:61", "13:00:00 pm")
        ],
    ],
)
def test_invalid_date_or_time_is_skipped(texts, invalid_cell, template):
    assert read_date_column(f"{texts}|{invalid_cell}").skipped == [
        (4, template.format(name="when", cell=invalid_cell))
    ]


def test_number_without_unit_among_percentages_is_skipped():
    assert read_y_column("40%|55%|0.6").skipped == [(4, words.NO_UNIT.format(name="y", cell="0.6"))]


def test_date_order_question_names_first_ambiguous_cell():
    with pytest.raises(Question) as raised:
        read_date_column("05-05-05|01-02-03")
    assert str(raised.value) == words.WHICH_ORDER.format(name="when", cell="01-02-03", line=3)
    dates = {"dmy": "1 Feb 2003", "mdy": "2 Jan 2003", "ymd": "3 Feb 2001"}
    assert raised.value.answers == {
        order: words.UNDER_ORDER[order].format(date=date) for order, date in dates.items()
    }
    with pytest.raises(Question) as raised:
        read_date_column("13/02/2020|02/14/2020")
    assert raised.value.answers["mdy"] == words.NO_DATE_UNDER_ORDER["mdy"]


def test_decimal_question_names_first_ambiguous_cell():
    with pytest.raises(Question) as raised:
        read_y_column("7|1.250|22.500")
    assert str(raised.value) == words.WHICH_MARK.format(name="y", cell="1.250", line=3)


def test_decimal_option_overrides_column_only_if_most_cells_are_ambiguous():
    assert read_y_column("1.5|1.250", decimal=",").data.ys.tolist() == [1.5, 1.25]
    assert read_y_column("1.5|1.250|2.250", decimal=",").data.ys.tolist() == [1.5, 1250, 2250]


def test_decimal_mark_is_not_inferred_from_stored_numbers():
    with pytest.raises(Question):
        read_test_table('[[1.5, "1.250"], [2.5, "3.500"]]')


def test_second_table_and_possible_transposition_add_notes():
    assert read_test_table("a,b\n1,12\n2,15\n\nc,d\n30,3\n40,1").notes == [
        words.ANOTHER_TABLE.format(first=6, last=7)
    ]
    for row_count, column_count, notes in [(3, 4, [words.MAY_RUN_ACROSS]), (4, 4, []), (3, 3, [])]:
        rows = (
            ",".join(f"{row * row + column}.5" for column in range(column_count))
            for row in range(row_count)
        )
        assert read_test_table("\n".join(rows)).notes == notes


def test_skip_reasons_for_summary_and_repeated_header():
    result = read_test_table("k,a,b\nA,10,31\nk,a,b\nB,20,55\nTotal,30,86")
    assert result.skipped == [(3, words.HEADER_AGAIN), (5, words.TOTAL)]


@pytest.mark.parametrize(
    ("footer", "is_summary"),
    [
        ("Median,200,550", True),
        ("Min,100,310", True),
        ("Maximum:,400,700", True),
        ("Count,3,3", True),
        ("SD,153,197", True),
        ("SD,125,161", False),
        ("Mean,235.6,520", True),
        ("Mean,235.7,520", False),
        ("Total,706,1570", True),
        ("Total,708,1580", False),
        ("Total,706,500", True),
        ("Total,706,701", False),
        ("Total,706,309", False),
        ("All shops,700.6,1560", True),
        ("All shops,700.8,1560", False),
        ("All shops,700,520", True),
    ],
)
def test_summary_row_tolerances(footer, is_summary):
    result = read_test_table(f"k,a,b\nA,100,310\nB,200,550\nC,400,700\n{footer}")
    assert len(list_points(result)) == (3 if is_summary else 4)


def test_rows_are_read_in_batches(monkeypatch):
    monkeypatch.setattr("lab.tables.body.BATCH", 10)
    table, fractions = find_table("1,5\n2,7\n4,3\n6,9\n8,1"), []
    result = read(table, *table.pair(), "file", Options(), fractions.append)
    assert list_points(result) == [(1, 5), (2, 7), (4, 3), (6, 9), (8, 1)]
    assert fractions == [0.4, 0.8, 1]
