"""Files that the reader rejects, and both sides of its size limits."""

import json
import re
import tracemalloc

import numpy as np
import pytest

from lab.datasets.catalog import builtin
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import document
from lab.tables import limits, records, source, words
from lab.tables.markup import Budget, Markup
from tests.helpers.tables import (
    INPUT_DIRECTORY,
    build_pattern,
    list_points,
    make_single_file_zip,
    read_test_table,
)
from tests.helpers.workbooks import SHEET, make_workbook, patch_workbook_xml

XLSX, ODS = ((INPUT_DIRECTORY / f"plots.{extension}").read_bytes() for extension in ("xlsx", "ods"))
SMALL_XLSX = make_workbook(One=[["a", "b"], [1, 2], [3, 5]])
COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0"
TOO_MANY_ROWS = words.TOO_MANY_ROWS.format(most=100_000)
TOO_MANY_COLUMNS = words.TOO_MANY_COLUMNS.format(most=1000)
TOO_MANY_CELLS = words.TOO_MANY_CELLS.format(most=4_000_000)
TOO_LARGE_AS_TEXT = words.TOO_LARGE_AS_TEXT.format(megabytes=20)

INVALID_FILES = {
    "empty": ("", words.NO_ROWS),
    "one-number-column": ("name,price\nA,1\nB,2", words.ONE_NUMBER_COLUMN.format(name="price")),
    "one-date-column": (
        "who,day\nA,2024-01-01\nB,2024-01-02",
        words.ONE_DATE_COLUMN.format(name="day"),
    ),
    "only-dates": ("a,b\n2024-01-01,2024-02-01\n2024-01-02,2024-02-03", words.NOTHING_FOR_Y),
    "counter": (",price\n0,1\n1,2", words.ONLY_COLUMNS_ASIDE),
    "unquoted-comma": (
        "m2,price\n62,5,158000\n81,0,204500",
        words.TOO_FEW_NAMES.format(2, line=1, cells=3),
    ),
    "unquoted-space": (
        "m2 price\n62 158 000\n81 204 500",
        words.TOO_FEW_NAMES.format(2, line=1, cells=3),
    ),
    "ambiguous-separator": (
        "62,158 000\n81,204 500",
        words.WHICH_SEPARATOR.format(text="81,204 500"),
    ),
    "open-quote": ('a,b,c\n1,2,"open\n3,4,x\n5,6,y', words.OPEN_QUOTE.format(line=2)),
    "inch-mark": ('a,b,c\n1,2,"open\n3,4,x\n5,6,7"\n7,8,y', words.OPEN_QUOTE.format(line=2)),
    "compound-units": (
        "x,dur\n1,1 h 30 min\n2,2 h 10 min\n3,2 h 45 min",
        words.ONE_NUMBER_COLUMN.format(name="x"),
    ),
    "transposed": ("m2,62,81,104,120\nprice,1,2,3,4", words.RUNS_ACROSS),
    "overflow": ("a,b\n1,2\n1e999,3", words.VALUE_TOO_LARGE.format(name="a", largest=1e50, line=3)),
    "large-y": ("a,b\n1,-2e50\n2,3", words.VALUE_TOO_LARGE.format(name="b", largest=1e50, line=2)),
    "png": (
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
        words.OTHER_FORMAT.format(kind="PNG"),
    ),
    "pdf": (b"%PDF-1.4\n1 2\n3 4\n", words.OTHER_FORMAT.format(kind="PDF")),
    "html": ("<html><table><tr><td>1</td></tr></table>", words.WEB_PAGE),
    "zip": (make_single_file_zip("a.txt", "1,2"), words.NOT_A_WORKBOOK),
    "xlsb": (make_single_file_zip("xl/workbook.bin", ""), words.BINARY_WORKBOOK),
    "truncated-xlsx": (SMALL_XLSX[:2000], words.UNREADABLE_WORKBOOK),
    "truncated-xls": (COMPOUND_FILE_SIGNATURE + bytes(600), words.UNREADABLE_WORKBOOK),
    "no-sheets": (
        patch_workbook_xml(
            SMALL_XLSX, "xl/workbook.xml", lambda xml: re.sub("<sheet .*?>", "", xml)
        ),
        words.NO_SHEETS,
    ),
    "password": (COMPOUND_FILE_SIGNATURE + "EncryptedPackage".encode("utf-16-le"), words.PASSWORD),
    "truncated-json": ('{"a": [1, 2', words.JSON_CUT_SHORT),
    "invalid-json": ('{"a":\n[1, x]}', words.BAD_JSON_ON_LINE.format(line=2)),
    "unbalanced-json": ('{"a": [1, 2]', words.BAD_JSON_ON_LINE.format(line=1)),
    "invalid-json-lines": ('{"a": 1}\n{"a": x}\n{"a": 2}', words.BAD_JSON),
    "json-scalars": ('{"a": 1, "b": 2}', words.NO_RECORDS),
    "json-at-depth-4": (
        '{"a": {"a": {"a": {"a": [[1, 2], [3, 5]], "b": 1}, "b": 1}, "b": 1}, "b": 1}',
        words.NO_RECORDS,
    ),
    "experiment": (document.save(Desk(Experiment(builtin()))), words.SAVED_EXPERIMENT),
}


@pytest.mark.parametrize("name", INVALID_FILES)
def test_invalid_file_is_rejected(name):
    content, message = INVALID_FILES[name]
    with pytest.raises(ValueError, match=build_pattern(message)):
        read_test_table(content)


def add_entities(xml):
    return '<!DOCTYPE a [<!ENTITY x "1"><!ENTITY y "&x;&x;&x;">]>' + re.sub(r"<\?xml.*?>", "", xml)


def append_xlsx_rows(content, rows):
    return patch_workbook_xml(
        content, SHEET, lambda xml: xml.replace("</sheetData>", f"{rows}</sheetData>")
    )


def build_repeated_shared_string():
    content = patch_workbook_xml(
        XLSX, "xl/sharedStrings.xml", lambda xml: xml.replace("Read me", "a" * 10**6)
    )
    return append_xlsx_rows(content, '<row><c t="s"><v>0</v></c></row>' * 100)


def build_repeated_ods_cell(row_count, column_count, attributes="", body=""):
    row = (
        f'<table:table-row table:number-rows-repeated="{row_count}"><table:table-cell '
        f'table:number-columns-repeated="{column_count}" office:value-type="string" {attributes}>'
        f"{body}</table:table-cell></table:table-row>"
    )
    return patch_workbook_xml(
        ODS, "content.xml", lambda _: f'<table:table table:name="Data">{row}</table:table>'
    )


EXPANDING_FILES = {
    "sheet-entities": (lambda: patch_workbook_xml(SMALL_XLSX, SHEET, add_entities), words.ENTITIES),
    "string-entities": (
        lambda: patch_workbook_xml(XLSX, "xl/sharedStrings.xml", add_entities),
        words.ENTITIES,
    ),
    "ods-entities": (lambda: patch_workbook_xml(ODS, "content.xml", add_entities), words.ENTITIES),
    "distant-cell": (
        lambda: append_xlsx_rows(SMALL_XLSX, '<row r="90000"><c r="AAA90000"><v>1</v></c></row>'),
        TOO_MANY_CELLS,
    ),
    "deep-xml": (
        lambda: patch_workbook_xml(SMALL_XLSX, SHEET, lambda _: "<a>" * 1_000_000),
        words.UNREADABLE_WORKBOOK,
    ),
    "shared-string": (build_repeated_shared_string, TOO_LARGE_AS_TEXT),
    "ods-cells": (lambda: build_repeated_ods_cell(90_000, 900), TOO_MANY_CELLS),
    "ods-text": (
        lambda: build_repeated_ods_cell(300, 300, body=f"<text:p>{'a' * 700}</text:p>"),
        TOO_LARGE_AS_TEXT,
    ),
    "ods-attribute": (
        lambda: build_repeated_ods_cell(300, 300, f'office:string-value="{"a" * 700}"'),
        TOO_LARGE_AS_TEXT,
    ),
    "ods-spaces": (
        lambda: build_repeated_ods_cell(300, 300, body='<text:s text:c="700"/>'),
        TOO_LARGE_AS_TEXT,
    ),
    "unpacked-size": (
        lambda: make_single_file_zip("xl/workbook.xml", " " * 20_000_001),
        words.TOO_LARGE_UNPACKED,
    ),
    "file-size": (lambda: b"1" * 20_000_001, words.TOO_LARGE.format(megabytes=20)),
    "deep-json": (lambda: b"[" * 100_000, words.JSON_TOO_DEEP),
    "json-containers": (lambda: b"[" + b"[]," * 510_000, TOO_MANY_ROWS),
    "json-keys": (lambda: json.dumps([{key: 1} for key in range(1001)]), TOO_MANY_COLUMNS),
    "json-cells": (lambda: json.dumps([{key % 1000: 1} for key in range(4001)]), TOO_MANY_CELLS),
}


@pytest.mark.parametrize("name", EXPANDING_FILES)
def test_oversized_file_is_rejected_in_bounded_memory(name):
    build_content, message = EXPANDING_FILES[name]
    content = build_content()
    read_test_table(SMALL_XLSX)  # Resolves the lazy imports, which are slow to trace.
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=build_pattern(message)):
            read_test_table(content)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 30_000_000


@pytest.mark.parametrize(
    ("limit", "maximum"),
    [
        (limits.POINTS, 100_000),
        (limits.ROWS, 102_000),
        (limits.LINES, 1_100_000),
        (limits.COLUMNS, 1000),
        (limits.CELLS, 4_000_000),
        (limits.FILE_SIZE, 20_000_000),
        (limits.TEXT_SIZE, 20_000_000),
        (limits.UNPACKED_SIZE, 20_000_000),
        (records.VALUES, 2_000_000),
    ],
)
def test_limit_is_inclusive(limit, maximum):
    limit.check(maximum)
    with pytest.raises(limits.RefusedError, match=re.escape(limit.message)):
        limit.check(maximum + 1)


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("POINTS", "x,y\n1,2\n3,5\n4,4\nTotal,11\nn/a,1", 3),
        ("ROWS", "Title\n\nx,y\n1,2\n3,5", 4),
        ("ROWS", "[[1, 2], [3, 5], [4, 4]]", 3),
        ("ROWS", SMALL_XLSX, 3),
        ("LINES", "x,y\n\n1,2\n3,5", 4),
        ("TEXT_SIZE", "[[1, 2], [3, 5]]", 8),
    ],
    ids=range(6),
)
def test_reader_applies_limit(monkeypatch, name, content, count):
    monkeypatch.setattr(limits, name, limits.Limit(count, name))
    assert list_points(read_test_table(content))[:2] == [(1, 2), (3, 5)]
    monkeypatch.setattr(limits, name, limits.Limit(count - 1, name))
    with pytest.raises(ValueError, match=name):
        read_test_table(content)


@pytest.mark.parametrize(
    ("build_text", "message"),
    [
        (lambda: "1" * 20_000_001, words.TOO_LARGE),
        (lambda: "[[" + "1," * 2_000_001, words.TOO_MANY_VALUES),
        (
            lambda: "a\n" + "1" * 1_000_001,
            words.LINE_TOO_LONG.format(line=2, most=1_000_000, columns=1000),
        ),
    ],
    ids=["size", "json-values", "line-length"],
)
def test_oversized_pasted_text_is_rejected(build_text, message):
    with pytest.raises(ValueError, match=build_pattern(message)):
        source.from_text(build_text())


def test_values_at_limits_are_accepted():
    assert len(source.from_text("1" * 1_000_000).lines[0]) == 1_000_000
    assert read_test_table("a,b\n1,-1e50\n2,3").data.ys.tolist() == [-1e50, 3]


@pytest.mark.parametrize(
    "serialize",
    [json.dumps, lambda rows: "\n".join(";".join(map(str, row)) for row in rows)],
    ids=["json", "csv"],
)
def test_column_limit(serialize):
    assert list_points(read_test_table(serialize([[7] * 999 + [4], [3] * 999 + [8]]))) == [
        (7, 4),
        (3, 8),
    ]
    with pytest.raises(ValueError, match=re.escape(TOO_MANY_COLUMNS)):
        read_test_table(serialize([[7] * 1001, [3] * 1001]))


def test_cell_budget_is_shared_by_all_sheets():
    budget = Budget()
    budget.spend(Markup(rows=3999, columns=1000))
    budget.check(Markup(rows=100, columns=10))
    for column_count, message in [(10, TOO_MANY_CELLS), (9, TOO_MANY_ROWS)]:
        with pytest.raises(ValueError, match=re.escape(message)):
            budget.check(Markup(rows=112, columns=column_count))


def test_largest_table_is_read_exactly():
    xs = np.random.default_rng(1).normal(size=100_000)
    text = "x,y\n" + "".join(f"{x!r},{index % 9}\n" for index, x in enumerate(xs.tolist()))
    data = read_test_table(text + "Total,0").data
    assert np.array_equal([data.xs, data.ys], [xs, np.arange(100_000) % 9])


@pytest.mark.exhaustive
@pytest.mark.parametrize("row_count", [100_001, 900_000])
def test_too_many_rows_are_rejected(row_count):
    with pytest.raises(ValueError, match=re.escape(TOO_MANY_ROWS)):
        read_test_table("x,y\n" + "1,2\n" * row_count)
