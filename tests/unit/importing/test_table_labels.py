"""A y column with two labels is read as 0 and 1."""

import json
from itertools import product

import pytest

from lab.tables import finding, words
from lab.tables.options import Options, Question
from tests.helpers.sweeps import parametrize_size, sample_cases
from tests.helpers.tables import build_pattern, list_points, read_test_table
from tests.helpers.workbooks import make_workbook

HOURS, PASSED = [1.5, 2.25, 3.5, 4.75, 6.5, 8.25], [0, 0, 1, 0, 1, 1]
POINTS = list(zip(HOURS, PASSED, strict=True))


def build_csv(cells, header="hours,passed\n"):
    return header + "".join(f"{10 + n},{cell}\n" for n, cell in enumerate(cells.split("|")))


def get_default_columns(text, x=None, **options):
    table = finding.from_file(text.encode(), Options())
    return tuple(field.column.name for field in table.pair(x and table.find(x), **options))


@pytest.mark.parametrize(
    "pair",
    [
        "no/yes",
        "N/Y",
        "n/y",
        "FALSE/TRUE",
        "fail/pass",
        "female/male",
        "Adelie/Gentoo",
        "no/sí",
        "B/M",
        "off/on",
        "nein/ja",
        "-/+",
        "absent/present",
        "none/some",
        "mild/none",
        "rejected/accepted",
        "unpaid/paid",
        "non-smoker/smoker",
        "ham/spam",
        "<=50K/>50K",
        "class_1/class_2",
        "partial/total",
        "unknown/known",
    ],
)
def test_class_order_is_independent_of_row_order(pair):
    zero, one = pair.split("/")
    for order, header in [
        ([0, 1, 1, 0, 0], "hours,passed\n"),
        ([1, 0, 0, 0], ""),
        ([0, 1, 1, 1], ""),
    ]:
        result = read_test_table(build_csv("|".join((zero, one)[n] for n in order), header))
        assert (result.data.ys.tolist(), result.data.y.classes) == (order, (zero, one))
        assert result.notes == [
            words.WHICH_IS_ONE.format(name=result.data.y.name, zero=zero, one=one)
        ]


DIALECTS = product(
    [",", ", ", ";", "\t", "|", " ", "    "],
    [False, True],
    ["", "Exam results\n\n", "Results 2024\n", "Term 2, 2024\n\n"],
    [False, True],
    ".,",
)


@pytest.mark.parametrize(
    ("separator", "is_label_first", "title", "has_header", "mark"),
    sample_cases(DIALECTS, 60, [(" ", True, "Results 2024\n", False, ".")]),
)
def test_labels_in_every_dialect(separator, is_label_first, title, has_header, mark):
    def format_number(x):
        text = str(x).replace(".", mark)
        return f'"{text}"' if mark in separator else text

    rows = [("hours", "passed")] * has_header + [
        (format_number(x), ("no", "yes")[y]) for x, y in POINTS
    ]
    text = title + "\n".join(separator.join(row[::-1] if is_label_first else row) for row in rows)
    if (
        is_label_first
        and not has_header
        and title == "Results 2024\n"
        and separator in (" ", "    ")
    ):
        with pytest.raises(ValueError, match="Results"):  # The title has the layout of a row.
            read_test_table(text)
        return
    result = read_test_table(text)
    assert list_points(result) == POINTS
    assert [line for line, _ in result.skipped] in ([], [1])
    assert (result.data.y.name == "passed") == has_header


@pytest.mark.parametrize(
    "content",
    [
        make_workbook(Marks=[("hours", "passed"), *((x, bool(y)) for x, y in POINTS)]),
        make_workbook(About=[("Made in", 2024)], Marks=[(bool(y), x) for x, y in POINTS]),
        json.dumps([{"hours": x, "passed": bool(y)} for x, y in POINTS]),
        json.dumps({"passed": list(map(bool, PASSED)), "hours": HOURS}),
        json.dumps([[x, bool(y)] for x, y in POINTS]),
        "sep=:\nhours:passed\n" + "\n".join(f"{x}:{bool(y)}" for x, y in POINTS),
    ],
    ids=range(6),
)
def test_boolean_values_are_labels(content):
    result = read_test_table(content)
    assert (list_points(result), result.data.y.classes) == (POINTS, ("False", "True"))


@pytest.mark.parametrize("day", ["2024-01-{}", "{} Jan 2024", "2024-01-{} 10:30", "Jan {}, 2024"])
@pytest.mark.parametrize("separator", ";\t")
def test_dates_as_x_with_labels(day, separator):
    def read_dated_table(*labels):
        rows = (f"{day.format(14 + n)}{separator}{labels[y]}\n" for n, y in enumerate(PASSED))
        return read_test_table(f"day{separator}rain\n" + "".join(rows))

    assert list_points(read_dated_table("no", "yes")) == list_points(read_dated_table(0, 1))
    assert read_dated_table("no", "yes").data.ys.tolist() == PASSED


@pytest.mark.parametrize(("positive_index", "header"), [(0, ""), (3_777, "x,y\n"), (-1, "")])
@parametrize_size("row_count", 5_000, 100_000)
def test_single_positive_label_is_found(positive_index, header, row_count):
    positive_index %= row_count
    text = header + "".join(
        f"{n}.5,{'yes' if n == positive_index else 'no'}\n" for n in range(row_count)
    )
    ys = read_test_table(text).data.ys
    assert (ys.size, ys.nonzero()[0].tolist()) == (row_count, [positive_index])


def test_labels_ignore_case_and_whitespace():
    result = read_test_table(build_csv("N/A| Yes |no||YES|Yes|unknown|NO|no|#DIV/0!|none"))
    assert list_points(result) == [(11, 1), (12, 0), (14, 1), (15, 1), (17, 0), (18, 0)]
    assert result.data.y.classes == ("no", "Yes")
    assert [line for line, _ in result.skipped] == [2, 5, 8, 11, 12]
    assert result.skipped[1].reason == words.BLANK_CELL.format(name="passed")


def test_total_and_footer_are_not_labels():
    result = read_test_table(
        "passed,hours\nno,1\nyes,2\nyes,4\nTotal,7\nSigned\n\nThe register, 2024"
    )
    assert list_points(result) == [(1, 0), (2, 1), (4, 1)]


def test_single_cell_title_is_not_a_header():
    for text in ("Exam\n5;no\n8;yes\n9;no", "Exam\nno;5\nyes;8\nno;9"):
        result = read_test_table(text)
        assert list_points(result) == [(5, 0), (8, 1), (9, 0)]
        assert "Exam" not in (result.data.x.name, result.data.y.name)


def test_column_name_may_equal_a_label():
    result = read_test_table(build_csv("y|n|n|y", "x,y\n"))
    assert (result.data.y.name, result.data.ys.tolist()) == ("y", [1, 0, 0, 1])


@pytest.mark.parametrize(
    ("cells", "count", "listed"),
    [
        ("yes|no|yse|no|yes", 3, [("yes", 2, 2), ("no", 2, 3), ("yse", 1, 4)]),
        ("maybe|yes|no", 3, [("maybe", 1, 2), ("yes", 1, 3), ("no", 1, 4)]),
        ("none|mild|severe|none|mild", 3, [("none", 2, 2), ("mild", 2, 3), ("severe", 1, 4)]),
        ("pass|fail|failed|pass", 3, [("pass", 2, 2), ("fail", 1, 3), ("failed", 1, 4)]),
        ("yes|no|1|yes|0|no", 4, [("yes", 2, 2), ("no", 2, 3), ("1", 1, 4), ("0", 1, 6)]),
        (
            "|".join("aabbccddeeffgghhaaz"),
            9,
            [("a", 4, 2), ("b", 2, 4), ("f", 2, 12), ("g", 2, 14), ("h", 2, 16), ("z", 1, 20)],
        ),
    ],
)
def test_more_than_two_labels_are_rejected(cells, count, listed):
    template = words.MANY_LABELS if count == len(listed) else words.VERY_MANY_LABELS
    labels = ", ".join(
        words.LABEL_ON.format(row_count, label=label, line=line)
        for label, row_count, line in listed
    )
    with pytest.raises(
        ValueError, match=build_pattern(template, name="passed", count=count, labels=labels)
    ):
        read_test_table(build_csv(cells))


def test_single_label_is_rejected():
    with pytest.raises(
        ValueError, match=build_pattern(words.ONE_LABEL, name="passed", label="yes")
    ):
        read_test_table(build_csv("yes|Yes||yes"))


def test_third_label_can_be_a_missing_code():
    result = read_test_table(build_csv("yes|no|Maybe|no"), missing=("maybe",))
    assert list_points(result) == [(10, 1), (11, 0), (13, 0)]


MIXED_COLUMNS = "sex,hours,passed,mark\nf,1.5,no,40\nm,2.5,yes,70\nf,4,yes,65\nf,3,no,45\n"


def test_labels_can_be_y_but_not_x():
    assert list_points(read_test_table(MIXED_COLUMNS, y="passed")) == [
        (1.5, 0),
        (2.5, 1),
        (4, 1),
        (3, 0),
    ]
    with pytest.raises(ValueError, match=build_pattern(words.LABELS_AS_X, name="sex")):
        read_test_table(MIXED_COLUMNS, x="sex")
    with pytest.raises(ValueError, match=build_pattern(words.LABELS_AS_X, name="passed")):
        read_test_table(build_csv("no|yes|no"), y="hours")


@pytest.mark.parametrize(
    ("text", "default", "two_valued"),
    [
        (MIXED_COLUMNS, "hours mark", "hours passed"),
        ("won,a,b\n1,5,7\n0,6,9\n1.0,8,3", "won b", "a won"),
        ("a,b\n1,5\n2,6\n3,8", "a b", "a b"),
        ("id,a,won,town\n1,5,no,Ely\n2,7,yes,Ely\n3,6,no,Ely", "a won", "a won"),
        ("name,a,won\nAl,5,no\nBo,7,yes\nCy,6,no", "a won", "a won"),
        ("pupil_id,a,won\n1,5,no\n2,7,yes\n3,6,no", "a won", "a won"),
        (
            "a,won,b,k\n" + "".join(f"{2 * n},{int(n == 701)},{n % 7},1\n" for n in range(999)),
            "a b",
            "a won",
        ),
    ],
    ids=range(7),
)
def test_default_columns(text, default, two_valued):
    assert get_default_columns(text) == tuple(default.split())
    assert get_default_columns(text, two_valued=True) == tuple(two_valued.split())


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1,5 kg\n2,6 kg\n3,8 kg", [(1, 5), (2, 6), (3, 8)]),
        ("a,b\n1,5\n2,fail\n3,fail\n4,fail\n5,7", [(1, 5), (5, 7)]),
        ("sex,a,b\nf,1,\nm,2,\nf,3,\nm,4,9\nf,5,7", [(4, 9), (5, 7)]),
        ("a  won  b\n1  no\n2  yes\n3  no   9\n4  no\n5  yes  7", [(3, 9), (5, 7)]),
        ("a,b\n1,5\n2,7\n\n" + build_csv("no|yes|no|yes|no|no"), [(1, 5), (2, 7)]),
        (make_workbook(A=[(1, "no"), (2, "yes"), (3, "no")], B=[(1, 5), (2, 7)]), [(1, 5), (2, 7)]),
    ],
    ids=range(6),
)
def test_numeric_columns_are_preferred_to_labels(content, expected):
    assert list_points(read_test_table(content)) == expected


@pytest.mark.parametrize(
    ("text", "ys"),
    [
        (build_csv("-1|1|-1|1|1"), [-1, 1, -1, 1, 1]),
        ("0 = absent, 1 = present\n\n" + build_csv("0|1|0|1"), [0, 1, 0, 1]),
        ("x,y\n1,0\n2,1\n3,0\n4,0\n10,1", [0, 1, 0, 0, 1]),
        ("x,obs\n5,1\n6,2\n8,1\n9,2", [1, 2, 1, 2]),
    ],
)
def test_numeric_classes_are_not_codes_totals_or_counters(text, ys):
    assert read_test_table(text).data.ys.tolist() == ys


def test_missing_code_preserves_both_classes():
    with pytest.raises(Question, match=build_pattern(words.MAY_BE_A_CODE, codes="−999")):
        read_test_table(build_csv("-1|1|-999|-1|1"))
    result = read_test_table("x,y\n-1,1\n50,-1\n60,1\n70,-1", missing=("-1",))
    assert list_points(result) == [(50, -1), (60, 1), (70, -1)]


@pytest.mark.parametrize("separator", [" ", ";", "\t", "|"])
@pytest.mark.parametrize("decimal_mark", [",", "."])
@pytest.mark.parametrize("column_order", [1, -1], ids=["label last", "label first"])
def test_decimal_mark_beside_labels_is_not_the_separator(separator, decimal_mark, column_order):
    rows = [(str(x).replace(".", decimal_mark), ("no", "yes")[y]) for x, y in POINTS]
    text = "\n".join(separator.join(row[::column_order]) for row in [("hours", "passed"), *rows])
    assert list_points(read_test_table(text)) == POINTS
