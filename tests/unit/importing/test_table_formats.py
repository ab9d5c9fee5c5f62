"""Workbooks, JSON and encodings. The plots.* fixtures were saved by LibreOffice."""

import io
import json
import re
from datetime import date

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from lab.saving import document
from lab.tables import source, words
from lab.tables.offer import Offer
from lab.tables.options import unwatched
from tests.helpers.tables import (
    INPUT_DIRECTORY,
    build_pattern,
    list_points,
    read_test_table,
)
from tests.helpers.workbooks import SHEET, make_workbook, patch_workbook_xml

PAIRS = [(1.125, 2), (3, 4.5), (5, 7)]
RECORDS = [{"a": a, "b": b} for a, b in PAIRS]


@pytest.mark.parametrize("extension", ["xlsx", "ods", "xls"])
def test_workbook_values_match_displayed_values(extension):
    content = (INPUT_DIRECTORY / f"plots.{extension}").read_bytes()
    default = read_test_table(content).data
    assert (default.x.label, default.y.label, default.ys.tolist()) == (
        "rain",
        "double",
        [2.25, 4.5, 8],
    )
    shares = read_test_table(content, "day", "share")
    assert (shares.data.y.label, list_points(shares)) == (
        "share (%)",
        [(0, 45), (10, 7.5), (31, 60)],
    )
    assert list_points(read_test_table(content, "at", "secret")) == [
        (9.5, 90),
        (10.5, 89),
        (11.5, 88),
    ]


def test_formula_without_cached_value_is_reported():
    content = make_workbook(One=[["a", "b"], [1, "=A2*2"], [2, "=A3*2"]])
    zeros = patch_workbook_xml(
        content, SHEET, lambda xml: re.sub("<v ?/>|<v></v>", "<v>0</v>", xml)
    )
    for unsaved in (content, zeros):
        with pytest.raises(ValueError, match=build_pattern(words.UNSAVED_FORMULAS, row=2)):
            read_test_table(unsaved)
    partial = read_test_table(make_workbook(One=[["a", "b"], [1, 2], [2, "=A3*2"], [3, 5]]))
    assert partial.skipped == [(3, words.UNSAVED_CELL.format(name="b"))]
    assert partial.notes == [words.UNSAVED_FORMULAS.format(row=3)]


def test_all_sheets_are_searched():
    sheets = {f"Note {n}": [["Words"], ["Edition", n]] for n in range(12)}
    content = make_workbook(**sheets, First=[["c", "d"], [1, 2], [2, 5]], Last=[["a", "b"], *PAIRS])
    assert (
        read_test_table(content).data.x.name,
        list_points(read_test_table(content, "a", "b")),
    ) == ("c", PAIRS)


def test_empty_formatted_cells_do_not_count_toward_cell_limit():
    workbook = openpyxl.Workbook()
    for row in [("a", "b"), *PAIRS]:
        workbook.active.append(row)
    for row in range(1, 300):
        workbook.active.cell(row, 16_000).number_format = "0%"
    workbook.save(output := io.BytesIO())
    assert list_points(read_test_table(output.getvalue())) == PAIRS


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 3, "units": {"a": "m"}, "observations": RECORDS}),
        json.dumps([{"page": 1}, RECORDS]),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps([["a", "b"], *PAIRS]),
        json.dumps({"columns": ["a", "b"], "index": [0, 1, 2], "data": PAIRS}),
        json.dumps({"daily": {"a": [1.125, 3, 5], "b": [2, 4.5, 7]}}),
        json.dumps({"a": {0: 1.125, 1: 3, 2: 5}, "b": {0: 2, 1: 4.5, 2: 7}}),
        json.dumps(dict(zip("pqr", RECORDS, strict=True))),
        json.dumps([{"note": 'two\nlines\t"', **r} for r in RECORDS] + [{"a": 9, "b": None}]),
        json.dumps([{"b": 2, "a": 1.125}, {"a": "3", "b": "4.5"}, RECORDS[2]]),
    ],
)
def test_json_layouts(text):
    assert not document.resembles(text.encode())
    assert list_points(read_test_table(text, "a", "b")) == PAIRS


def test_nested_json_records_get_dotted_names():
    text = json.dumps([{"in": {"a": a}, "b": b} for a, b in PAIRS])
    assert list_points(read_test_table(text, "in.a", "b")) == PAIRS


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("勉強時間,点数、満点", "cp932"),
        ("공부시간,점수", "cp949"),
        ("часы,оценка", "koi8_r"),
        ("面积,价格", "gb18030"),
    ],
)
def test_unknown_encoding_still_gives_points(names, encoding):
    content = f"{names}\r\n1,2\r\n3,5\r\n".encode(encoding)
    assert list_points(read_test_table(content)) == [(1, 2), (3, 5)]
    assert read_test_table(content).notes == [words.GARBLED_NAMES]
    with pytest.raises(ValueError, match=build_pattern(words.GIVE_ENCODING)):
        read_test_table(content, names.split(",")[0])
    assert read_test_table(content, encoding=encoding).data.x.name == names.split(",")[0]


@pytest.mark.parametrize("suffix", [b"\x1a", b"\0\0\0", b"\x1b\x01"])
def test_trailing_control_characters_are_ignored(suffix):
    assert list_points(read_test_table(b"a,b\n1,2\n3,5\n" + suffix)) == [(1, 2), (3, 5)]


def test_encoding_detection_reads_whole_file_and_skips_pasted_text():
    text = "a,b,c\n" + "1,2,x\n" * 60_000 + "3,4,Größe\n"
    for encoding in ("utf-8", "cp1252"):
        lines = next(source.from_file(text.encode(encoding), source.Options())).lines
        assert lines[-1] == "3,4,Größe"
    assert source.from_text("Ã©,b\n1,2") == source.Source(["Ã©,b", "1,2"])


def test_contents_sheet_is_skipped():
    contents = [["Table", "Title", "Page"], [1, "Rain", 2], [2, "Sun", 5], [3, "Wind", 9]]
    assert (
        list_points(read_test_table(make_workbook(Contents=contents, Rain=[["a", "b"], *PAIRS])))
        == PAIRS
    )


@pytest.mark.parametrize("wrap", [lambda value: {"anomaly": value}, lambda value: value])
def test_json_keyed_by_year(wrap):
    text = json.dumps({"data": {2000 + n: wrap(n / 2) for n in range(3)}})
    assert list_points(read_test_table(text)) == [(2000, 0), (2001, 0.5), (2002, 1)]


def test_rejected_sheet_leaves_other_sheets_selectable():
    offer = Offer("book", make_workbook(Wide=[[1] * 1_001] * 2, Small=[["a", "b"], *PAIRS]))
    for sheet in ("Small", "Wide"):
        offer.work(unwatched)
        assert offer.source.sheets == ["Wide", "Small"]
        assert (words.TOO_MANY_COLUMNS.format(most=1000) == str(offer.outcome)) == (
            sheet == "Small"
        )
        offer.change("sheet", sheet)
    offer.change("sheet", "Small")
    offer.work(unwatched)
    assert list_points(offer.outcome) == PAIRS


@pytest.mark.parametrize("epoch_year", [1900, 1904])
def test_xls_cell_types_in_both_date_systems(epoch_year):
    content = (INPUT_DIRECTORY / "misread" / f"epoch-{epoch_year}.xls").read_bytes()
    assert list_points(read_test_table(content, "day", "share")) == [
        (2020, 25),
        (2022, 50),
        (2025, 75),
    ]
    assert list_points(read_test_table(content, "start", "passed")) == [(6, 1), (7.5, 0), (12, 1)]


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH], ids=["1900", "1904"])
def test_xlsx_dates_in_both_date_systems(epoch):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.epoch = epoch
    for row in [["day", "y"], *([date(year, 1, 1), year % 7] for year in (2020, 2022, 2025))]:
        workbook.active.append(row)
    workbook.save(content)
    assert list_points(read_test_table(content.getvalue())) == [(2020, 4), (2022, 6), (2025, 2)]
