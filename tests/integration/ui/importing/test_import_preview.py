"""The import preview: column selection, questions, parser options and the table of lines."""

import numpy as np

from lab.tables import account
from lab.tables import words as reader_words
from tests.helpers.app_test_page import RenderedApp
from tests.helpers.data_page import (
    accept_points,
    format_errors,
    get_errors,
    get_line_rows,
    get_plotted_points,
    paste_text,
    upload_file,
)
from tests.helpers.tables import INPUT_DIRECTORY
from tests.helpers.workbooks import build_xlsx, make_workbook
from ui.panels.data import words
from ui.shell import text

ROLES = words.ROLES
TWO_TABLES = "a,b\n1,12\n2,15\n4,21\n\nc,d\n30,3\n40,1"


def get_line_numbers(tab):
    return [int(row[1]) for row in get_line_rows(tab)]


def get_option_keys(tab):
    return [
        box.key.removeprefix("read-") for box in tab.app.selectbox if box.key.startswith("read-")
    ]


def test_column_menus_exclude_labels_from_x_and_dates_from_y(tab):
    upload_file(tab, "day,a,won,b (kg)\n2024-01-01,5,no,2\n2024-01-03,9,yes,7\n2024-01-04,6,no,3")
    menus = [tab.app.selectbox(f"column-{axis}") for axis in "xy"]
    assert [(menu.options, menu.value) for menu in menus] == [
        (["1. day", "2. a", "4. b (kg)"], "2. a"),
        (["2. a", "3. won", "4. b (kg)"], "4. b (kg)"),
    ]
    assert get_option_keys(tab) == ["separator", "decimal", "encoding"]
    tab.set_value("selectbox", "column-y", "3. won").set_value("selectbox", "column-x", "1. day")
    assert get_plotted_points(tab) == [(0, 0), (2, 1), (3, 0)]
    assert reader_words.WHICH_IS_ONE.format(name="won", zero="no", one="yes") in tab.text
    assert "date_order" in get_option_keys(tab)


def test_column_menus_are_empty_without_default_columns(tab):
    upload_file(tab, "id,b\n7,1\n2,5")
    assert [tab.app.selectbox(f"column-{axis}").value for axis in "xy"] == [None, None]
    assert get_plotted_points(tab.set_value("selectbox", "column-x", "1. id")) == [(7, 1), (2, 5)]


def test_sheet_menu(tab):
    upload_file(tab, make_workbook(Wide=[[1] * 1001], One=[[1, 2], [3, 4]], Two=[[5, 6], [8, 7]]))
    assert get_errors(tab) == format_errors(reader_words.TOO_MANY_COLUMNS.format(most=1000))
    assert (len(tab.app.text_input), get_line_rows(tab)) == (0, [])
    assert get_plotted_points(tab.set_value("selectbox", "sheet", "Two")) == [(5, 6), (8, 7)]
    assert (tab.app.selectbox("sheet").value, get_option_keys(tab)) == ("Two", ["decimal"])
    assert not tab.app.get("progress")
    upload_file(tab, make_workbook(One=[[1, 2], [3, 4]], Two=[]))
    assert tab.app.selectbox("sheet").options == ["One", "Two"]


def test_hidden_rows_are_listed_as_skipped(tab):
    upload_file(tab, build_xlsx([("x", "y"), (1, 2), (3, 90), (5, 6)], hidden_rows=[3]))
    assert get_line_rows(tab)[2] == [
        "unused",
        "3",
        ROLES[account.SKIPPED],
        reader_words.HIDDEN_ROW,
        "3\t90",
    ]
    assert words.LINES_NOT_USED.format(1) in tab.text
    assert "sheet" not in [box.key for box in tab.app.selectbox]


def test_missing_code_question_shows_both_fits_and_answer_can_change(tab):
    upload_file(tab, (INPUT_DIRECTORY / "downloads" / "sentinel-both-columns.csv").read_bytes())
    (radio,) = tab.app.radio
    assert (radio.value, len(tab.app.warning), get_errors(tab)) == (None, 1, [])
    assert [row[1:4] for row in get_line_rows(tab) if row[0] == "asked"] == [
        [line, ROLES[account.ASKED], "-200"] for line in "47"
    ]
    page = RenderedApp(tab.app)
    assert [text.markdown(chart.alt) for chart in page.charts] == radio.options
    assert [figure["data"][1]["name"] for figure in page.figures] == [
        reader_words.LEAVE_OUT_NAME,
        reader_words.KEEP_NAME,
    ]
    for index, (point_count, min_x) in enumerate([(6, 11.5), (8, -200)]):
        xs, ys = np.transpose(get_plotted_points(tab, index))
        expected = [(x, np.polyval(np.polyfit(xs, ys, 1), x)) for x in (min_x, 27)]
        assert len(xs) == point_count
        np.testing.assert_allclose(get_plotted_points(tab, index, trace_index=1), expected)

    assert len(get_plotted_points(tab.select_option(1))) == 8
    assert (tab.app.radio[0].value, len(tab.app.warning)) == (radio.options[1], 0)
    assert tab.app.radio[0].proto.label_visibility != radio.proto.label_visibility
    assert len(get_plotted_points(tab.select_option(0))) == 6
    assert tab.app.text_input("read-missing").value == "-200"
    assert len(tab.set_value("text_input", "read-missing", "-200 14").app.radio) == 0
    assert accept_points(tab, 5).xs.tolist() == [11.5, 18.5, 21, 24.5, 27]


def test_date_order_question_and_menu_set_same_option(tab):
    paste_text(tab, "day,kg\n01/02/2024,70\n01/03/2024,72\n01/04/2024,73\n01/05/2024,76")
    assert get_option_keys(tab) == ["separator", "decimal", "date_order"]
    assert [x for x, _ in get_plotted_points(tab.select_option(0))] == [0, 29, 60, 90]
    assert tab.app.selectbox("read-date_order").value == words.DATE_ORDERS["dmy"]
    assert RenderedApp(tab.app).figures[0]["layout"]["xaxis"]["tickvals"] == [0, 29, 60, 90]
    tab.set_value("selectbox", "read-date_order", words.DATE_ORDERS["mdy"])
    assert accept_points(tab, 4).xs.tolist() == [0, 1, 2, 3]


def test_header_line_and_last_line_inputs(tab):
    upload_file(tab, TWO_TABLES)
    assert [box.placeholder for box in tab.app.text_input[:2]] == [
        words.FOUND.format(value=line) for line in (1, 4)
    ]
    tab.set_value("text_input", "read-header_line", "*six*")
    assert tab.app.toast[0].value == text.markdown(words.NOT_A_LINE.format(typed="*six*"))
    assert tab.app.text_input("read-header_line").value == ""
    tab.set_value("text_input", "read-header_line", "1,000")
    assert get_errors(tab) == format_errors(reader_words.HEADER_OUTSIDE.format(8, line=1000))
    assert tab.app.text_input("read-header_line").placeholder == ""
    for entered, displayed, x_column in [
        (" 6 ", "6", "1. c"),
        (" None", "0", "1. Column 1"),
        ("", "", "1. a"),
    ]:
        tab.set_value("text_input", "read-header_line", entered)
        assert tab.app.text_input("read-header_line").value == displayed
        assert tab.app.selectbox("column-x").value == x_column
    tab.set_value("text_input", "read-last_line", "3")
    assert get_plotted_points(tab) == [(1, 12), (2, 15)]


def test_separator_and_decimal_menus(tab):
    upload_file(tab, "a;b\n1;1.250\n2;3.500")
    assert tab.app.selectbox("read-separator").value == words.FOUND.format(
        value=words.SEPARATORS[";"]
    )
    tab.set_value("selectbox", "read-separator", words.SEPARATORS["|"])
    assert len(get_errors(tab)) == 1
    assert tab.app.selectbox("read-separator").value == words.SEPARATORS["|"]
    tab.set_value("selectbox", "read-separator", words.AUTOMATIC)
    tab.set_value("selectbox", "read-decimal", words.DECIMAL_MARKS[","])
    assert get_plotted_points(tab) == [(1, 1250), (2, 3500)]


def test_encoding_menu(tab):
    upload_file(tab, "часы,оценка\n1,2\n3,5\n".encode("cp1251"))
    assert reader_words.GARBLED_NAMES in tab.text
    assert tab.app.selectbox("read-encoding").value == words.FOUND.format(value="cp1252")
    tab.set_value("selectbox", "read-encoding", f"{words.ENCODINGS['cp1251']} (cp1251)")
    assert tab.app.selectbox("read-encoding").options[0] == words.AUTOMATIC
    assert accept_points(tab, 2).y.name == "оценка"


def test_lines_show_role_selected_cells_and_escaped_source(tab):
    name = "<i>" + "b" * 30
    rows = [f"{x},7,{x * x}" for x in (2, 3, 5, 6, 8, 9)]
    upload_file(
        tab,
        "\n".join(
            ["t" * 160, "", f"a,k,{name}", "kg,s,cm", *rows, "4,7,<u>", "", "\a" + "f" * 160]
        ),
    )
    reason = reader_words.NOT_OF_SORT["number"].format(name=name, cell="<u>")
    assert get_line_rows(tab) == [
        ["unused", "1", ROLES[account.ABOVE], "", "", "t" * 160],
        ["names", "3", ROLES[account.HEADER], "a", name[:30], f"a,k,{name}"],
        ["names", "4", ROLES[account.UNITS], "kg", "cm", "kg,s,cm"],
        ["used", "5", ROLES[account.DATA], "2", "4", "2,7,4"],
        ["used", "6", ROLES[account.DATA], "3", "9", "3,7,9"],
        ["used", "7", ROLES[account.DATA], "5", "25", "5,7,25"],
        ["fold", "⋮", ROLES[account.DATA], words.MORE_LINES.format(2)],
        ["used", "10", ROLES[account.DATA], "9", "81", "9,7,81"],
        ["unused", "11", ROLES[account.SKIPPED], reason, "4,7,<u>"],
        ["unused", "13", ROLES[account.BELOW], "", "", "\ufffd" + "f" * 159 + "…"],
    ]
    assert "<i>" not in tab.html
    assert "<u>" not in tab.html
    assert words.LINES_NOT_USED.format(3) in tab.text


def get_disabled_page_buttons(tab):
    return [name for name in words.TURN_TO if tab.app.button(f"page-{name}").disabled]


def select_view(tab, index):
    control = tab.get_widget("button_group", "lines-view")
    control.set_value(control.options[index])
    return tab.run()


def test_lines_are_paginated(tab):
    upload_file(
        tab, "\n".join(f"{line},{'ill' if line % 3 == 0 else 2 * line}" for line in range(1, 901))
    )
    assert get_line_rows(tab)[-1] == ["fold", "⋮", "", words.MORE_LINES.format(855)]
    assert tab.get_widget("button_group", "lines-view").options[2] == words.UNUSED_VIEW.format(
        lines=300
    )
    select_view(tab, 2)
    for button, page, disabled in [
        ("last", 3, ["next", "last"]),
        ("previous", 2, []),
        ("first", 1, ["first", "previous"]),
        ("next", 2, []),
    ]:
        tab.click(f"page-{button}")
        assert get_line_numbers(tab) == list(range(300 * page - 297, 300 * page + 1, 3))
        assert get_disabled_page_buttons(tab) == disabled
        assert words.PAGE.format(page=page, pages=3) in tab.text
    assert get_line_numbers(select_view(tab, 1)) == list(range(1, 101))
    assert get_line_rows(upload_file(tab, "1,2\n" * 100))[3][0] == "fold"
    assert len(get_line_rows(select_view(tab, 1))) == 100
    assert "page-next" not in [button.key for button in tab.app.button]


def test_unused_view_follows_option_changes(tab):
    upload_file(tab, "1,5\n" * 101 + "2,-1").set_value("text_input", "read-missing", "5")
    assert get_line_numbers(select_view(tab, 2).click("page-next")) == [101]
    assert get_line_numbers(tab.set_value("text_input", "read-missing", "-1")) == [102]
    tab.set_value("text_input", "read-missing", "none")
    assert len(tab.get_widget("button_group", "lines-view").options) == 2
    assert get_line_rows(tab)[3][0] == "fold"
