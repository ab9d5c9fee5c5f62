"""A file of any format as lines of text, which is all that the rest of the reader knows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

import chardet

from lab.tables import limits, records, words, workbook
from lab.tables.cells import tidy
from lab.tables.options import Options

#: A few names among digits are too little to tell others from cp1252. With the Chinese, Japanese
#: and Korean ones listed, nearly half of long Western tables get wrong names. The user picks those.
DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
FORMAT = re.compile(r"\w+/(?:x-|vnd\.)?(?:[\w-]+\.)*(?!octet)(\w+)[-\w]*")


class Source(NamedTuple):
    lines: list[str]
    #: Of a text file. Pasted text and workbooks have none.
    encoding: str | None = None
    #: Whether the file had cells of its own, which are now numbers and text between tabs.
    celled: bool = False
    sheet: str | None = None
    sheets: Sequence[str] = ()
    hidden_rows: Set[int] = frozenset()
    hidden_columns: Set[int] = frozenset()
    #: What the user should know about it.
    note: str = ""
    #: Why this sheet has no lines. Another may still be chosen.
    refusal: str = ""


def _lines(rows: Iterable[Sequence[str]]) -> list[str]:
    out, filled = io.StringIO(), 0
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    for row in rows:
        if any(row[limits.MAX_COLUMNS :]):
            raise ValueError(limits.COLUMNS.message)
        writer.writerow(row[: limits.MAX_COLUMNS] if (used := any(row)) else ())
        limits.ROWS.check(filled := filled + used)
        limits.TEXT_SIZE.check(out.tell())
    return out.getvalue().removesuffix("\n").split("\n")


def from_text(text: str, encoding: str | None = None) -> Source:
    limits.FILE_SIZE.check(len(text))
    text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\0", "\ufffd")
    if records.OPENING.match(text):
        return Source(_lines(records.rows(text)), encoding, celled=True)
    if re.match(r"\s*<[?!a-zA-Z][^\n,;\t]*>", text[:2_000]) and "</" in text:
        raise ValueError(words.WEB_PAGE)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n", limits.LINES.maximum)
    limits.LINES.check(len(lines))
    if len(longest := max(lines, key=len)) > limits.MAX_LINE:
        line = lines.index(longest) + 1
        raise ValueError(
            words.LINE_TOO_LONG.format(line=line, most=limits.MAX_LINE, columns=limits.MAX_COLUMNS)
        )
    return Source(lines if lines[-1] else lines[:-1], encoding)


def _decoded(content: bytes, encoding: str | None) -> Source:
    if encoding is None:
        found = chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=DETECTED, compat_names=False
        )
        if not found["encoding"] and (kind := FORMAT.fullmatch(found["mime_type"] or "")):
            raise ValueError(words.OTHER_FORMAT.format(kind=kind[1].upper()))
        if not (encoding := found["encoding"]):  # A logger may pad its text with zero bytes.
            return _decoded(content, "utf-8")._replace(note=words.NOT_ALL_TEXT)
    try:
        text = content.decode(encoding, "replace")
    except LookupError, UnicodeError:
        raise ValueError(words.NOT_AN_ENCODING.format(name=tidy(encoding))) from None
    return from_text(text, encoding)


def from_file(content: bytes, options: Options) -> Iterator[Source]:
    """The file's text, or each of a workbook's sheets in turn: the one named, or visible first."""
    limits.FILE_SIZE.check(len(content))
    if not workbook.is_workbook(content):
        yield _decoded(content, options.encoding)
        return
    book, wanted = workbook.load(content), options.sheet
    chosen = [name for name in book.names if wanted is None or name.casefold() == wanted.casefold()]
    if not chosen:
        listed = ", ".join(map(tidy, book.names[:20]))
        raise ValueError(words.NO_SUCH_SHEET.format(name=wanted, names=listed))
    for name in chosen:
        try:
            rows, marks, note = book.sheet(name)
            origin = Source(
                _lines(rows),
                None,
                True,
                name,
                book.names,
                marks.hidden_rows,
                marks.hidden_columns,
                note,
            )
        except ValueError as problem:
            origin = Source([], None, True, name, book.names, refusal=str(problem))
        yield origin
