"""Parsing and classification of single cells, unit names and labels."""

import pytest

from lab.tables import cells, codes, labels, markup, units, workbook
from lab.tables.grid import Grid, split, spread, top_and_spread

NUMBERS = {
    "−1 234,5": -1234.5,
    "-$5": -5,
    "€ -5": -5,
    "($1,234.50)": -1234.5,
    "1'234.5": 1234.5,
    "12,34,567": 1234567,
    "0.125": 0.125,
    "1.234e3": 1234,
    ".5": 0.5,
    "5.": 5,
    "1e−3": 0.001,
    "1.234.567": 1234567,
    "+5": 5,
    "2,5e2": 250,
    "3,00-": -3,
    "450,-": 450,
    "0" * 79 + "7": 7,
}
NON_NUMBERS = [
    "1.2.3",
    "10-20",
    "1/2",
    "12:30",
    "inf",
    "1_000",
    "<5",
    "1 2",
    "-$-5",
    "3.0-",
    "(5",
    "0" * 81,
]


def test_numbers_are_parsed():
    parsed = {text: cells.parse(text) for text in NUMBERS}
    assert {text: number.under(number.proves or ".") for text, number in parsed.items()} == NUMBERS
    assert [text for text in NON_NUMBERS if cells.parse(text)] == []
    assert cells.parse("1.5").under(",") is None


def test_parenthesized_suffix_is_a_unit_only_if_it_names_one():
    texts = ["5 (kg)", "5 (by hand)", "5 (s)", "5 (12%)"]
    assert [cells.parse(text).unit for text in texts] == ["kg", "", "", ""]


def test_names_are_normalized_and_truncated():
    assert cells.tidy(" a\0b \t c\n") == "a b c"
    assert [cells.tidy("a" * length) for length in (80, 81)] == ["a" * 80, "a" * 79 + "…"]


def test_missing_cells():
    assert all(map(cells.is_missing, ["", "--", "?", "N/A", "n.d.", "#N/A", "NaN", "null", ": c"]))
    assert not any(map(cells.is_missing, ["0", "no", "nan1"]))


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("m²", "m2", True),
        ("M2", "m2", True),
        ("Kg.", "kilos", True),
        ("€", "EUR", True),
        ("Min", "minutes", True),
        ("Mile", "mile", True),
        ("mW", "MW", False),
        ("mPa", "MPa", False),
        ("sq ft", "sqft", True),
    ],
)
def test_unit_aliases(first, second, is_same):
    assert (units.unit_key(first) == units.unit_key(second)) == is_same


def test_missing_codes_are_parsed_from_user_input():
    assert codes.listed(" -999, -9,5;NONE ") == ("-999", "-9,5", "none")
    assert codes.listed("1" * 201) == ("1" * 200,)
    assert codes.given(["-1.250", " 0 ", "none", "word"]) == {-1.25, -1250, 0}


def test_codes_in_comments_are_declared_only_by_missing_value_terms():
    comments = ["Missing: -99,5", "Height 120, PM2.5"]
    assert codes.mentioned(comments) == ({-99.5, -99, 120}, {-99.5, -99})


@pytest.mark.parametrize(
    ("column", "are_labels", "are_two"),
    [
        ([*"aabbccddee"], True, False),
        ([*"aabcde"], True, False),
        ([*"aabcdef"], False, False),
        ([*"aabbccddeeff"], True, False),
        ([*"ab"], False, True),
        (["no", "yes"], True, True),
        (["no", "yes", "1", "2"], False, True),
        (["a"] * 20 + ["1"], False, True),
        ([*"ab"] * 5 + ["1"], True, True),
        ([*"ab"] * 4 + ["a", "1"], False, False),
        ([*"aa"], True, False),
        (["", "n/a"], False, False),
    ],
)
def test_label_column_thresholds(column, are_labels, are_two):
    assert (labels.are_labels(column), labels.are_two(column)) == (are_labels, are_two)


def test_label_counts_exclude_gaps_and_final_total():
    assert labels.count(["Red ", "red", "BLUE", "unknown", "#REF!", "Total"]) == {
        "red": 2,
        "blue": 1,
    }
    assert labels.count(["Total", "red", "total"]) == {"red": 1, "total": 2}


@pytest.mark.parametrize(
    ("line", "separator", "expected"),
    [
        ('1 "a b" 2 # note', "space", ["1", "a b", "2"]),
        ("1 #N/A", "space", ["1", "#N/A"]),
        ("a b  c", "wide", ["a b", "c"]),
        ("a  b\t\tc ", "tabs", ["a  b", "c"]),
        (' 1 , "a,b"', ",", ["1", "a,b"]),
    ],
)
def test_line_split(line, separator, expected):
    assert split(line, separator) == expected


def test_multiline_cell_keeps_line_numbers_and_does_not_mutate_input():
    lines = ['# 5" pipe', '1,"a', 'b",2', "3,c,4"]
    assert Grid(lines, ",").lines == ['# 5" pipe', '1,"a b",2', "", "3,c,4"]
    assert lines[1] == '1,"a'


def test_samples_have_odd_stride():
    assert [spread(range(size), 4) for size in (4, 5, 12, 13)] == [
        range(4),
        range(0, 5, 3),
        range(0, 12, 3),
        range(0, 13, 5),
    ]
    assert top_and_spread(range(8000)) == [*range(2000), *range(2000, 8000, 3)]


def test_stored_values_are_converted_to_text():
    values = [float("inf"), None, [1], {}, True, 7, " a\n\0b ", "a" * 401]
    assert list(map(workbook.as_text, values)) == [
        "",
        "",
        "…",
        "…",
        "True",
        "7",
        "a \ufffdb",
        "a" * 400,
    ]


def test_quoted_or_escaped_percent_sign_is_not_a_percent_format():
    formats = ["0.0%", '0"%"', r"0\%", "0_%", "[$%]0"]
    assert list(map(markup.shows_percent, formats)) == [True, False, False, False, False]
