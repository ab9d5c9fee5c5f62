"""Lines as cells: one line at a time to find the table, and a few whole columns to read it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from lab.tables import limits, words

#: Columns lined up by hand: by any number of tabs, by two or more spaces, or by any space.
ALIGNED = {
    "tabs": re.compile(r"[^\t ](?:[^\t]*[^\t ])?"),
    "wide": re.compile(r"[^ \t]+(?: [^ \t]+)*"),
    "space": re.compile(r'"[^"]*"(?!\S)|#.*|[^ \t]+(?: [(\[][^\d)\]][^)\]]{0,30}[)\]])?'),
}
#: Not Excel's #N/A or #DIV/0!, which are cells.
COMMENT = re.compile(r'[ "]*(#(?!N/A|[A-Z/0]+[!?])|//|% )\s*')
#: A digit that starts a number, unlike those of CO2 and PM2.5.
NUMBER = re.compile(r"\d(?<![\w.]\d)|\.\d(?<!\w..)")
#: Nothing but separators, or what is drawn under a header in a plain-text or Markdown table.
EMPTY = re.compile(r'(?:[\s,;|"]|[-=_:+─]{3,}+|^"?sep=.)*+')
#: What a line is, before its cells are looked at.
BLANK, REMARK, WORDS, NUMBERS = range(4)

csv.field_size_limit(limits.MAX_LINE)


def spread[T](items: Sequence[T], about: int = 200) -> Sequence[T]:
    """An even sample, from the first item to the last."""
    return items[:: -(-len(items) // about) | 1]  # An odd stride meets alternate rows too.


def top_and_spread(lines: Sequence[str]) -> list[str]:
    """A file's first lines, all of them, and an even sample of the rest."""
    return [*lines[:2_000], *spread(lines[2_000:], 2_000)]


def split(line: str, separator: str) -> list[str]:
    if separator not in ALIGNED:
        quoted = '"' in line and csv.reader([line], delimiter=separator, skipinitialspace=True)
        return list(map(str.strip, next(quoted) if quoted else line.split(separator)))
    found: list[str] = ALIGNED[separator].findall(line)
    if len(found) > 1 and found[-1].startswith("#") and COMMENT.match(found[-1]):
        found.pop()
    return [c[1:-1] if c[0] == c[-1] == '"' else c for c in found] if '"' in line else found


def _holds_rows(record: list[str], separator: str) -> bool:
    """Whether a quotation has whole rows inside it, as when an inch mark happens to close it."""
    width = record[0].count(separator) + 1
    rows = (line.removesuffix('"').split(separator) for line in record[1:4])
    return any(
        len(row) == width
        and '"' not in "".join(row[:-1])
        and sum(bool(re.fullmatch(r" *-?[\d.]+ *", cell)) for cell in row) > 1
        for row in rows
    )


def _whole_records(lines: list[str], separator: str) -> list[str]:
    """A quoted cell may hold line breaks. Its row moves to its first line, leaving blank ones."""
    quotes = np.fromiter(map(str.count, lines, repeat('"')), int, len(lines))
    joined, done = lines, 0
    for seen, start in enumerate(np.flatnonzero(quotes % 2).tolist()):
        if start < done or COMMENT.match(lines[start]):
            continue
        limits.ROWS.check(seen // 2)
        rest = (lines[at] for at in range(start, len(lines)))
        try:  # A stray quote would swallow the rows after it.
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
            next(reader)
            record = lines[start : (done := start + reader.line_num)]
            if len(record) > 1:
                if _holds_rows(record, separator):
                    raise csv.Error
                next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise ValueError(words.OPEN_QUOTE.format(line=start + 1)) from None
        joined = list(lines) if joined is lines else joined
        joined[start:done] = [" ".join(record), *[""] * (len(record) - 1)]
    return joined


def _matching(test: Callable[[str], object], lines: Iterable[str]) -> NDArray[np.bool_]:
    return np.fromiter(map(bool, map(test, lines)), bool)


class Grid:
    """Lines count from 0 here, and from 1 wherever a user sees them."""

    def __init__(self, lines: list[str], separator: str) -> None:
        self.separator, self.aligned = separator, separator in ALIGNED
        self.lines = lines = lines if self.aligned else _whole_records(lines, separator)
        self.sorts = np.where(_matching(NUMBER.search, lines), NUMBERS, WORDS).astype(np.int8)
        numbered = int(np.count_nonzero(self.sorts == NUMBERS))
        limits.ROWS.check(numbered)
        rest = np.flatnonzero(self.sorts == WORDS)
        self.sorts[rest[_matching(EMPTY.fullmatch, map(lines.__getitem__, rest.tolist()))]] = BLANK
        limits.ROWS.check(int(np.count_nonzero(self.sorts)))
        self.sorts[self._remarks(numbered)] = REMARK

    def _remarks(self, numbered: int) -> list[int]:
        """The comments. Not rows called #1, #2 and #3, if most rows are."""
        marked: list[int] = np.flatnonzero(_matching(COMMENT.match, self.lines)).tolist()
        labels = [at for at in marked if re.match(r'[ "]*#\w+"?[\s,;|]+\S', self.lines[at])]
        most = 2 * np.count_nonzero(self.sorts[labels] == NUMBERS) > numbered
        alike = len({len(self.cells(at)) for at in spread(labels)}) == 1
        return sorted({*marked} - {*labels}) if most and alike else marked

    def cells(self, line: int) -> list[str]:
        return split(self.lines[line], self.separator)

    def find(self, start: int, stop: int, *sorts: int) -> list[int]:
        """The lines of these sorts in a range."""
        return (np.flatnonzero(np.isin(self.sorts[start:stop], sorts)) + start).tolist()

    def filled(self, start: int, stop: int) -> list[int]:
        return self.find(start, stop, REMARK, WORDS, NUMBERS)

    def columns(self, lines: Sequence[int], wanted: list[int]) -> list[list[str]] | None:
        """These columns of many lines at once, with any space as the separator if it is aligned.

        None if the lines have to be split one by one.
        """
        if not self.separator.isascii():
            return None
        names = (" " if self.aligned else self.separator).join(["c"] * (max(wanted) + 1))
        text = "\n".join([names, *map(self.lines.__getitem__, lines), ""])
        try:
            frame = pd.read_csv(
                io.BytesIO(text.encode("utf-8", "replace")),
                sep=r"\s+" if self.aligned else self.separator,
                header=None,
                usecols=wanted,
                index_col=False,
                dtype=object,
                na_filter=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
            )
        except pd.errors.ParserError:
            return None
        if len(frame) != len(lines) + 1:  # A stray quote has joined two of them.
            return None
        return [list(map(str.strip, frame[at].tolist()[1:])) for at in wanted]
