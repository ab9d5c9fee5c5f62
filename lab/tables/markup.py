"""What an XLSX or ODS file's XML says that its values do not, and what loading it would cost.

The library that reads the values sees no formats, hidden cells or formulas. It also builds a
sheet whole, so a few kilobytes that name a far cell, or repeat a long text, would take gigabytes.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from posixpath import join, normpath
from xml.parsers import expat
from zipfile import ZipFile

from lab.tables import limits, words

Attributes = dict[str, str]
Cell = tuple[int, int]

#: XLSX's own formats 0% and 0.00%.
PERCENT_IDS = {"9", "10"}
TRUE = ("1", "true")
DEEPEST = 1_000
#: The elements that matter in an XLSX file's parts other than its sheets.
WANTED = {"sheet", "calcPr", "Relationship", "numFmt", "cellXfs", "xf"}


@dataclass
class Markup:
    """One sheet's. Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    percents: set[Cell] = field(default_factory=set)
    #: Formulas that should have a number saved with them.
    formulas: set[Cell] = field(default_factory=set)
    rows: int = 0
    columns: int = 0


@dataclass
class Budget:
    """What all of a workbook's sheets may take together."""

    cells: int = limits.CELLS.maximum
    letters: int = 3 * limits.MAX_BYTES

    def check(self, sheet: Markup) -> None:
        if sheet.rows * sheet.columns > self.cells:
            raise limits.RefusedError((limits.ROWS if sheet.columns < 10 else limits.CELLS).message)
        if self.letters < 0:
            raise limits.RefusedError(limits.TEXT_SIZE.message)

    def spend(self, sheet: Markup) -> None:
        self.check(sheet)
        self.cells -= sheet.rows * sheet.columns


def shows_percent(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", number_format[:255])


def _walk(
    part: bytes,
    opened: Callable[[str, Attributes], None],
    text: Callable[[str], None] | None = None,
) -> None:
    """Report each element that opens. No tree is built, and no entity is expanded."""

    def declared(*_: object) -> None:
        raise limits.RefusedError(words.ENTITIES)

    if part.count(b"<") - 2 * part.count(b"</") - part.count(b"/>") > DEEPEST:
        raise expat.ExpatError
    parser = expat.ParserCreate()
    parser.buffer_text, parser.StartDoctypeDeclHandler = True, declared
    parser.StartElementHandler, parser.CharacterDataHandler = opened, text
    parser.Parse(part, True)


def _elements(archive: ZipFile, path: str) -> list[tuple[str, Attributes]]:
    found: list[tuple[str, Attributes]] = []

    def opened(tag: str, attributes: Attributes) -> None:
        if (tag := tag.rpartition(":")[2]) in WANTED:
            found.append((tag, attributes))

    if path in archive.NameToInfo:
        _walk(archive.read(path), opened)
    return found


def _percent_styles(archive: ZipFile) -> Iterator[str]:
    formats, styles = set(PERCENT_IDS), None
    for tag, given in _elements(archive, "xl/styles.xml"):
        if tag == "numFmt" and shows_percent(given.get("formatCode", "")):
            formats.add(given["numFmtId"])
        elif tag == "cellXfs":
            styles = 0
        elif tag == "xf" and styles is not None:
            if given.get("numFmtId") in formats:
                yield str(styles)
            styles += 1


class Xlsx:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._budget = archive, Budget()
        self._percent = set(_percent_styles(archive))
        links = _elements(archive, "xl/_rels/workbook.xml.rels")
        paths = {a["Id"]: normpath(join("xl", a["Target"])).lstrip("/") for _, a in links}
        book = _elements(archive, "xl/workbook.xml")
        self._parts = {
            given["name"]: paths.get(next((v for k, v in given.items() if k.endswith(":id")), ""))
            for tag, given in book
            if tag == "sheet"
        }
        #: A program that cannot calculate saves 0 for each formula, and asks for this.
        self.uncalculated = any(given.get("fullCalcOnLoad") in TRUE for _, given in book)
        shared = b"".join(
            archive.read(p) for p in archive.namelist() if "sharedstrings" in p.lower()
        )
        if b"<!DOCTYPE" in shared:
            raise limits.RefusedError(words.ENTITIES)
        self._lengths = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", shared)[1:]]

    def sheet(self, name: str) -> Markup:
        part, sheet, budget = self._archive.read(self._parts[name] or ""), Markup(), self._budget
        limits.ROWS.check(part.count(b"</c></row>"))
        row, column, cell, shared = -1, -1, Attributes(), False
        letters: dict[str, int] = {}

        def opened(tag: str, given: Attributes) -> None:
            nonlocal row, column, cell, shared
            tag, shared = tag.rpartition(":")[2], False
            if tag == "c":
                cell, column = given, column + 1
                if place := given.get("r"):
                    name = place.rstrip("0123456789")
                    if name not in letters:
                        letters[name] = sum(
                            (ord(c) & 31) * 26**n for n, c in enumerate(name[:9][::-1])
                        )
                    row, column = int(place[len(name) :]) - 1, letters[name] - 1
            elif tag in ("v", "is", "f"):
                if row >= sheet.rows or column >= sheet.columns:
                    sheet.rows, sheet.columns = (
                        max(sheet.rows, row + 1),
                        max(sheet.columns, column + 1),
                    )
                    budget.check(sheet)
                if tag == "f" and cell.get("t") != "str":
                    sheet.formulas.add((row, column))
                if cell.get("s", "0") in self._percent:
                    sheet.percents.add((row, column))
                shared = tag == "v" and cell.get("t") == "s"
            elif tag == "row":
                row, column = int(given.get("r", row + 2)) - 1, -1
                if given.get("hidden") in TRUE:
                    sheet.hidden_rows.add(row)
            elif tag == "col" and given.get("hidden") in TRUE:
                sheet.hidden_columns |= {
                    *range(limits.MAX_COLUMNS)[int(given["min"]) - 1 : int(given["max"])]
                }

        def text(index: str) -> None:
            if shared and index.strip():
                budget.letters -= self._lengths[int(index)]

        _walk(part, opened, text if self._lengths else None)
        budget.spend(sheet)
        return sheet


class Ods:
    """Its sheets are one part, which the library loads whole."""

    uncalculated = False

    def __init__(self, archive: ZipFile) -> None:
        self._sheets: dict[str, Markup] = {}
        self._budget, self._sheet = Budget(), Markup()
        self._rows = self._columns = range(0)
        self._row_hidden = False
        _walk(archive.read("content.xml"), self._opened, self._text)
        self._budget.spend(self._sheet)

    def sheet(self, name: str) -> Markup:
        return self._sheets[name]

    def _text(self, text: str) -> None:
        self._budget.letters -= (
            len(text) * len(self._rows) * len(self._columns) * (not text.isspace())
        )

    def _opened(self, tag: str, given: Attributes) -> None:
        def after(done: range, what: str) -> range:
            return range(done.stop, done.stop + int(given.get(f"table:number-{what}-repeated", 1)))

        if tag == "table:table":
            self._budget.spend(self._sheet)
            self._sheet = self._sheets[given["table:name"]] = Markup()
            self._rows = self._columns = range(0)
        elif tag == "table:table-row":
            self._rows, self._columns = after(self._rows, "rows"), range(0)
            self._row_hidden = given.get("table:visibility", "visible") != "visible"
        elif tag == "table:table-column":
            self._columns = after(self._columns, "columns")
            if given.get("table:visibility", "visible") != "visible":
                self._sheet.hidden_columns.update(self._columns[: limits.MAX_COLUMNS])
        elif tag == "text:s":  # A run of spaces.
            self._budget.letters -= (
                int(given.get("text:c", 1)) * len(self._rows) * len(self._columns)
            )
        elif tag.endswith("table-cell"):
            self._columns = after(self._columns, "columns")
            if any(key.startswith("office:") or key == "table:formula" for key in given):
                self._filled(given)

    def _filled(self, given: Attributes) -> None:
        sheet, kind = self._sheet, given.get("office:value-type")
        sheet.rows, sheet.columns = self._rows.stop, max(sheet.columns, self._columns.stop)
        self._text(given.get("office:string-value", ""))
        self._budget.check(sheet)
        sheet.hidden_rows.update(self._rows if self._row_hidden else ())
        unsaved = kind is None and "table:formula" in given
        if kind == "percentage" or unsaved:
            cells = ((row, column) for row in self._rows for column in self._columns)
            (sheet.formulas if unsaved else sheet.percents).update(cells)
