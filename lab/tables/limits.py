"""How much the reader takes on."""

from typing import NamedTuple

from lab.datasets.dataset import MAX_ROWS
from lab.tables import words

MEGABYTES = 20
MAX_BYTES = MEGABYTES * 1_000_000
MAX_COLUMNS = 1_000
MAX_LINE = 1_000_000


class RefusedError(ValueError):
    """Unlike what a parser raises, its message is for the user."""


class Limit(NamedTuple):
    maximum: int
    message: str

    def check(self, count: int) -> None:
        if count > self.maximum:
            raise RefusedError(self.message)


POINTS = Limit(MAX_ROWS, words.TOO_MANY_ROWS.format(most=MAX_ROWS))
#: With room for titles, headers, notes and totals around the most rows there may be.
ROWS = Limit(MAX_ROWS + 2_000, POINTS.message)
#: A spreadsheet can save about a million empty rows below its data.
LINES = Limit(1_100_000, POINTS.message)
COLUMNS = Limit(MAX_COLUMNS, words.TOO_MANY_COLUMNS.format(most=MAX_COLUMNS))
#: In a workbook or in JSON, a small file can stand for a vast, empty sheet.
CELLS = Limit(4_000_000, words.TOO_MANY_CELLS.format(most=4_000_000))
FILE_SIZE = Limit(MAX_BYTES, words.TOO_LARGE.format(megabytes=MEGABYTES))
TEXT_SIZE = Limit(MAX_BYTES, words.TOO_LARGE_AS_TEXT.format(megabytes=MEGABYTES))
UNPACKED_SIZE = Limit(MAX_BYTES, words.TOO_LARGE_UNPACKED.format(megabytes=MEGABYTES))
