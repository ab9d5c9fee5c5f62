"""Build workbooks in memory, for the benchmarks and the tests."""

import io
from collections.abc import Callable, Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl

SHEET = "xl/worksheets/sheet1.xml"
Rows = Sequence[Sequence[Any]]


def make_workbook(**sheets: Rows) -> bytes:
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.worksheets[0])
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def patch_workbook_xml(content: bytes, part: str, change: Callable[[str], str | bytes]) -> bytes:
    """Return the workbook `content` with `change` applied to the XML of `part`."""
    output = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as old, ZipFile(output, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == part else old.read(name))
    return output.getvalue()


def build_xlsx(rows: Rows, hidden_rows: Sequence[int] = (), number_format: str = "") -> bytes:
    """Return a one-sheet XLSX. `hidden_rows` count from 1. `number_format` is for column B."""
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.worksheets[0].append(list(row))
    for row_number in hidden_rows:
        workbook.worksheets[0].row_dimensions[row_number].hidden = True
    for cell in workbook.worksheets[0]["B"][1:] if number_format else ():
        cell.number_format = number_format
    workbook.save(output := io.BytesIO())
    return output.getvalue()


def build_ods(rows: Rows, hidden_rows: Sequence[int] = (), visibility: str = "collapse") -> bytes:
    def build_cell(value: str | float) -> str:
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if "PT" in value:
            return f'<table:table-cell office:value-type="time" office:time-value="{value}"/>'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    body = "".join(
        f'<table:table-row table:visibility="{visibility if number in hidden_rows else "visible"}">'
        f"{''.join(map(build_cell, row))}</table:table-row>"
        for number, row in enumerate(rows, 1)
    )
    with ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{body}</table:table>')
    return output.getvalue()
