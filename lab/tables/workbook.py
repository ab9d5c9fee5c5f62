"""The sheets of an XLSX, ODS or XLS workbook, with cells written as a CSV would have them."""

import io
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, NamedTuple
from zipfile import ZipFile

lazy import pandas as pd
lazy import python_calamine as calamine
lazy import xlrd

from lab.numbers.formatting import unmistakable
from lab.tables import limits, markup, words

ZIP, COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
#: Excel 2 to 4 wrote their records without a container.
OLDEST = (b"\x09\x00\x04\x00", b"\x09\x02\x06\x00", b"\x09\x04\x06\x00")
#: Stands in a cell whose formula has no value.
UNSAVED = "=…"
LONGEST_CELL = 400
#: calamine returns an ODS duration as ISO 8601 text if it is negative or reaches 24 hours.
ISO_DURATION = re.compile(r"^(-?)PT(\d+)H(\d+)M(\d+)(\.\d+)?S$")
#: An XLS number format for elapsed time, such as [h]:mm:ss.
ELAPSED_FORMAT = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
#: A sheet's rows, its markup, and a note for the user.
Sheet = tuple[Iterable[list[str]], markup.Markup, str]


class Book(NamedTuple):
    #: The visible sheets, and then the hidden ones.
    names: list[str]
    sheet: Callable[[str], Sheet]


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, COMPOUND, *OLDEST))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except limits.RefusedError, KeyboardInterrupt:
        raise
    except BaseException:  # The parsers raise all sorts, and a panic in Rust is no Exception.
        raise ValueError(words.UNREADABLE_WORKBOOK) from None


def as_text(value: Any) -> str:
    """A stored value. A number was never text, so it is spelt with only one reading."""
    if type(value) is float:
        return unmistakable(value) if math.isfinite(value) else ""
    if isinstance(value, str):
        text = " ".join(value[:LONGEST_CELL].split()).replace("\0", "\ufffd")
        return ISO_DURATION.sub(
            lambda match: "{}{}:{:0>2}:{:0>2}{}".format(*match.groups("")), text
        )
    if isinstance(value, timedelta) and not value.days:
        return str(pd.Timedelta(value))  # Its "0 days" tells it from a time of day.
    return "" if value is None else "…" if isinstance(value, list | dict) else str(value)


def _percent(value: Any) -> Any:
    return (
        f"{unmistakable(float(f'{100 * value:.15g}'))}%" if type(value) in (int, float) else value
    )


def _zipped(content: bytes) -> Book:
    with _reading():
        archive = ZipFile(io.BytesIO(content))
        if "xl/workbook.bin" in archive.NameToInfo:
            raise limits.RefusedError(words.BINARY_WORKBOOK)
        excel = "xl/workbook.xml" in archive.NameToInfo
        if (
            not excel
            and b"spreadsheet" not in content[:200]
            and "content.xml" not in archive.NameToInfo
        ):
            raise limits.RefusedError(words.NOT_A_WORKBOOK)
        limits.UNPACKED_SIZE.check(sum(part.file_size for part in archive.infolist()))
        marked = markup.Xlsx(archive) if excel else markup.Ods(archive)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)

    def sheet(name: str) -> Sheet:
        with _reading():
            marks = marked.sheet(name)
            rows: list[list[Any]] = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                False, preserve_errors=True
            )
        rows += ([] for _ in range(len(rows), marks.rows))
        for row, column in marks.formulas | marks.percents:
            rows[row] += [""] * (column + 1 - len(rows[row]))
        never = marked.uncalculated and not any(rows[r][c] for r, c in marks.formulas)
        unsaved = [(r, c) for r, c in marks.formulas if never or rows[r][c] == ""]
        for row, column in unsaved:
            rows[row][column] = UNSAVED
        for row, column in marks.percents:
            rows[row][column] = _percent(rows[row][column])
        texts = (
            [v.value if type(v) is calamine.CellError else as_text(v) for v in row] for row in rows
        )
        note = words.UNSAVED_FORMULAS.format(row=min(unsaved)[0] + 1) if unsaved else ""
        return texts, marks, note

    return Book([sheet.name for sheet in sheets], sheet)


def _xls(content: bytes) -> Book:
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise ValueError(words.PASSWORD)
    with _reading():
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        formats = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
        percents = {at for at, code in enumerate(formats) if markup.shows_percent(code)}
        elapsed = {index for index, code in enumerate(formats) if ELAPSED_FORMAT.search(code)}

    def value(cell: Any) -> Any:
        if cell.xf_index in elapsed and type(cell.value) is float and abs(cell.value) < 2e6:
            return timedelta(days=cell.value)
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2e6:
            when = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return when.time() if cell.value < 1 else str(when).removesuffix(" 00:00:00")
        if cell.ctype in (xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN):
            error = cell.ctype == xlrd.XL_CELL_ERROR
            return xlrd.error_text_from_code.get(cell.value) if error else bool(cell.value)
        return _percent(cell.value) if cell.xf_index in percents else cell.value

    def sheet(name: str) -> Sheet:
        found = book.sheet_by_name(name)
        with _reading():
            rows = [[as_text(value(cell)) for cell in row] for row in found.get_rows()]
        hidden_rows = {index for index, info in found.rowinfo_map.items() if info.hidden}
        hidden_columns = {index for index, info in found.colinfo_map.items() if info.hidden}
        return rows, markup.Markup(hidden_rows, hidden_columns), ""

    return Book([s.name for s in sorted(book.sheets(), key=lambda s: s.visibility > 0)], sheet)


def load(content: bytes) -> Book:
    book = (_zipped if content.startswith(ZIP) else _xls)(content)
    if not book.names:
        raise ValueError(words.NO_SHEETS)
    return book
