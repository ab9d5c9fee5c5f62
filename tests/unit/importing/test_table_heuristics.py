"""Both sides of each threshold in header, table, unit and time detection."""

import json

import pytest

from lab.tables import header, words
from lab.tables.options import Question
from tests.helpers.tables import (
    build_pattern,
    find_table,
    list_points,
    read_date_column,
    read_test_table,
    read_y_column,
)
from tests.helpers.workbooks import SHEET, make_workbook, patch_workbook_xml

ROWS = "11.5,12,7\n13.5,15,9\n12.5,21,4\n"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,a\n" + ROWS, "a|a|a"),
        (",a,\n" + ROWS, "Column 1|a|Column 3"),
        ("Title,,\n" + ROWS, "Column 1|Column 2|Column 3"),
        ("Rows,3,\nTitle,,\n" + ROWS, "Column 1|Column 2|Column 3"),
        ("absent,ill,away\n" + ROWS, "Column 1|Column 2|Column 3"),
        ("a,b,c\n# d,e,f\n" + ROWS, "a|b|c"),
        ("# a,b,c\n" + ROWS, "a|b|c"),
        ("# a,b\n" + ROWS, "Column 1|Column 2|Column 3"),
        ("a,b,c\nkg,cm,-\n" + ROWS, "a (kg)|b (cm)|c"),
        ("a,b,c\nd,e,f\n" + ROWS, "d|e|f"),
        ("a,b,c\nkg,e,f\n" + ROWS, "kg|e|f"),
        ("a,b,c\nmg/L,e,f\n" + ROWS, "a (mg/L)|b (e)|c (f)"),
        ("# a b\n1 5 7\n2 9 3\n3 6 8", "n|a|b"),
        ("a\tb\nP\t5\t7\nQ\t9\t3", "Column 1|a|b"),
        ('"a" "b"\n"7" 5 7\n"3" 9 3', "Column 1|a|b"),
        ("a;b\n5;5;7\n5;9;3", "a|b|Column 3"),
        ("Rows,3,x\nTitle,,\n" + ROWS, "Column 1|Column 2|Column 3"),
        ("a,,b\n5,,7\n9,,3", "a|b"),
    ],
)
def test_header_selection(text, names):
    assert "|".join(field.column.label for field in find_table(text).fields) == names


def test_header_row_predicates():
    pattern = find_table(ROWS).pattern
    rows = {
        "a,b,c": True,
        "a,b,": True,
        "a,,": False,
        "a,a,a": False,
        "a,b,1": False,
        "ill,away,": False,
    }
    assert {row: header.is_names(pattern, row.split(",")) for row in rows} == rows
    rows = {
        "1800,2000,2199": True,
        "2002,2001,2000": True,
        "2000,2001,a": True,
        "2000,a,b": False,
        "2000,2002,2001": False,
        "2000,2000,2001": False,
        "1799,2000,2001": False,
        "2000,2001,2200": False,
        ",0,1": True,
    }
    assert {row: header.is_years(pattern, row.split(","), [0, 1, 2]) for row in rows} == rows
    pattern = find_table("2000,2001\n5,7\n6,9", header_line=0).pattern
    assert [header.is_years(pattern, ["1990", "1991"], lines) for lines in ([0, 1], [0, 1, 2])] == [
        False,
        True,
    ]
    assert [header.counts_rows(list(column)) for column in ("012", "123", "234", "124")] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(("row_count", "x_name"), [(5, "a"), (6, "c")])
def test_first_table_needs_over_half_the_rows_of_longest(row_count, x_name):
    text = "a,b\n1,5\n2,7\n4,3\n\nc,d\n" + "".join(
        f"{30 + index},{index % 3}\n" for index in range(row_count)
    )
    assert read_test_table(text).data.x.name == x_name


@pytest.mark.parametrize(("offset", "point_count"), [(6, 5), (7, 3), (-5, 5), (-6, 3)])
def test_text_row_starts_new_table_only_if_values_jump(offset, point_count):
    # The ranges of x are 1 wide on each side, so a gap above 4 separates the tables.
    first_x = 20 + offset - (offset > 0)
    text = f"a,b\n20,5\n21,9\n20.5,7\nc,d\n{first_x},6\n{first_x + 1},8"
    assert len(list_points(read_test_table(text))) == point_count


@pytest.mark.parametrize(
    ("first_xs", "next_x", "point_count"),
    [
        ("1 2 3", 2, 3),
        ("3 2 1", 2, 3),
        ("1 2 3", 4, 5),
        ("2 1 3", 2, 5),
        ("1 2 2", 2, 5),
        ("1 2", 2, 4),
        ("202001 202002 202003", 2020, 3),
        ("202001 202002 202003", 1920, 5),
    ],
)
def test_repeated_header_starts_new_table_only_if_sorted_x_restarts(first_xs, next_x, point_count):
    rows = "".join(f"{x},{index}.5\n" for index, x in enumerate(first_xs.split()))
    assert len(list_points(read_test_table(f"a,b\n{rows}\na,b\n{next_x},6\n9,8"))) == point_count


@pytest.mark.parametrize(
    ("text", "first_line", "last_line"),
    [
        ("5,\n1,2\n3,5", 0, 2),
        ("5,\n\n1,2\n3,5", 2, 3),
        ("5,late\n1,2\n3,5\n4,4", 1, 3),
        ("# 5,\n1,2\n3,5", 1, 2),
        ("Run 5\n1,2\n3,5", 1, 2),
        ("1,2\n3,5\n-,-\n\n-,-", 0, 2),
    ],
)
def test_headerless_table_includes_only_adjacent_incomplete_rows(text, first_line, last_line):
    lines = find_table(text).lines
    assert (lines[0], lines[-1]) == (first_line, last_line)


@pytest.mark.parametrize(
    ("name", "texts", "label", "values"),
    [
        ("y (£)", "2|3|50p", "y (£)", [2, 3]),
        ("y (£)", "2|3|5 e", "y (£)", [2, 3, 5]),
        ("y (kg)", "2|3|5 p", "y (kg)", [2, 3, 5]),
        ("y", "2|3|5 s", "y", [2, 3, 5]),
        ("y", "2|3|5s", "y", [2, 3]),
        ("y", "2|5 s", "y (s)", [2, 5]),
        ("y", "2 kg|3 kg|4|5 e", "y (kg)", [2, 3, 4]),
        ("y", "2 kg|3|4", "y", [3, 4]),
        ("y", "$2|3|4", "y ($)", [2, 3, 4]),
        ("y (kg)", "$2|3|4", "y (kg)", [3, 4]),
        ("kg", "2 kg|3 g|4 g|5", "kg", [2, 5]),
        ("y ($m)", "1.5bn|900k|7", "y ($)", [1.5e9, 9e5]),
        ("y", "99m|5k", "y", [99e6, 5e3]),
        ("y", "100m|200m|5k", "y (m)", [100, 200]),
        ("y", "512 B|256 B|4 K", "y (B)", [512, 256]),
        ("Temp", "300K|310|320K", "Temp (K)", [300, 320]),
        ("y", "2 M|3 B|7", "y", [2e6, 3e9, 7]),
        ("y", "2 M|3 B|7|8", "y", [2e6, 3e9, 7, 8]),
        ("y", "2 M|3 B|7|8|9", "y", [7, 8, 9]),
        ("y ($)", "2 M|7|8", "y ($)", [2e6, 7, 8]),
        ("y", "2 k|7|8", "y", [2000, 7, 8]),
        ("y", "2 Million|7|8", "y", [2e6, 7, 8]),
        ("y", "2T|3B|4.1M", "y", [2e12, 3e9, 4.1e6]),
    ],
)
def test_unit_resolution(name, texts, label, values):
    data = read_y_column(texts, name, x="1", y="2").data
    assert (data.y.label, data.ys.tolist()) == (label, values)


@pytest.mark.parametrize(
    ("texts", "unit", "xs"),
    [
        ("00:00|24:00", "hour of day", [0, 24]),
        ("12:00|24:30", "min", [12, 24.5]),
        ("0:59:59.5|0:00:01", "s", [3599.5, 1]),
        ("1:00:00|0:00:04.5", "hour of day", [1, 0.00125]),
        ("-1:00:00|2:00:00", "h", [-1, 2]),
        ("20:00|21:00|22:00|01:00", "hour of day", [20, 21, 22, 25]),
        ("20:00|21:00|22:00|01:30", "hour of day", [20, 21, 22, 1.5]),
        ("10:00|16:00|22:00|09:00", "hour of day", [10, 16, 22, 33]),
        ("11:00|16:00|21:00|09:00", "hour of day", [11, 16, 21, 9]),
        ("23:00|23:00|23:30|00:00", "hour of day", [23, 23, 23.5, 24]),
        ("23:00|01:00", "hour of day", [23, 1]),
        ("2024-01-01T06:00-01:30|2024-01-01T13:30Z", "days since 2024-01-01", [0.25, 0.5]),
        ("2021-S1|2021-S2", "days since 2021-01-01", [0, 181]),
        ("Jan-32|Jan-35", "calendar year", [2032, 2035]),
        ("1.2020|2.2020", "", [1.202, 2.202]),
    ],
)
def test_time_unit_selection(texts, unit, xs):
    data = read_date_column(texts, x="1", y="2").data
    assert (data.x.unit, data.xs.tolist()) == (unit, pytest.approx(xs))


def test_month_and_day_without_year_is_rejected():
    with pytest.raises(ValueError, match=build_pattern(words.UNREADABLE_DATES[None])):
        read_date_column("Jan-30|Jan-31")


@pytest.mark.parametrize(
    ("year", "is_date"), [(1700, False), (1701, True), (2199, True), (2200, False)]
)
def test_compact_date_needs_plausible_year(year, is_date):
    data = read_date_column(f"{year}0101|{year}0111", "date").data
    assert (data.xs.tolist() == [0, 10]) == is_date


def test_missing_code_in_another_column_counts_as_repetition():
    assert len(list_points(read_test_table("a,k,b\n2,5,11\n4,6,-200\n7,8,14\n9,3,18"))) == 4
    with pytest.raises(Question):
        read_test_table("a,k,b\n2,-200,11\n4,6,-200\n7,8,14\n9,3,18")


@pytest.mark.parametrize("template", ["{0}\n\n{1}", "{0}\n{1}", "{2}\n# {1}\n9,18"])
def test_missing_code_may_be_declared_inside_or_below_table(template):
    rows = "a,b\n2,11\n4,-1\n7,14"
    with pytest.raises(Question):
        read_test_table(template.format(rows, "Missing: -1", rows))


def test_hidden_sheets_and_columns_are_not_defaults():
    content = make_workbook(One=[[1, 2], [3, 4]], Two=[[5, 6, 2, 1], [8, 7, 4, 9]])
    content = patch_workbook_xml(
        content,
        "xl/workbook.xml",
        lambda xml: xml.replace('visible" r:id="rId1', 'hidden" r:id="rId1'),
    )
    columns = '<cols><col min="4" max="4" hidden="true"/></cols><sheetData>'
    content = patch_workbook_xml(
        content, "xl/worksheets/sheet2.xml", lambda xml: xml.replace("<sheetData>", columns)
    )
    assert list_points(read_test_table(content)) == [(5, 2), (8, 4)]
    with pytest.raises(
        ValueError, match=build_pattern(words.NO_SUCH_SHEET, name="Three", names="Two, One")
    ):
        read_test_table(content, sheet="Three")


def test_xlsx_cells_without_references_are_counted_in_order():
    cells = "<c><v>{}</v></c><c><v>{}</v></c>"
    rows = (
        f'<row>{cells.format(1, 2)}</row><row hidden="1">{cells.format(3, 90)}</row>'
        f"<row>{cells.format(4, 7)}</row><row><c><v>6</v></c><c><f>A1</f></c></row>"
    )
    content = patch_workbook_xml(
        make_workbook(One=[]),
        SHEET,
        lambda _: f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    )
    result = read_test_table(content)
    assert (list_points(result), [line for line, _ in result.skipped]) == ([(1, 2), (4, 7)], [2, 4])
    assert result.notes[0] == words.UNSAVED_FORMULAS.format(row=4)


def test_json_nesting_and_key_column():
    rows = [[1, 2], [3, 5]]
    assert list_points(read_test_table(json.dumps({"a": {"b": {"c": rows}}}))) == [(1, 2), (3, 5)]
    text = json.dumps([{"a": {"b": {"c": {"d": x}}}, "y": y} for x, y in rows])
    assert read_test_table(text).data.x.name == "a.b.c.d"
    text = json.dumps({index: {"a": x, "b": y} for index, (x, y) in enumerate(rows)})
    assert list_points(read_test_table(text)) == [(1, 2), (3, 5)]
