"""A cell's text as a number: its value under each decimal mark, and what is written beside it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from core.validate import Floats
from lab.tables.units import CURRENCY_SIGNS, PREFIX, PREFIX_MARKER, UNIT

Rows = NDArray[np.intp]

_CURRENCY = rf"[A-Z]{{0,2}}[{CURRENCY_SIGNS}]|(?:EUR|USD|GBP|CHF|JPY|INR|MXN|CAD|AUD|Rs\.?|kr\.?)"
_SPACES = " \u00a0\u202f\u2009'’"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)\s*(?:(?P<before>{_CURRENCY})|(?P<prefix>{PREFIX}){PREFIX_MARKER})?"
    rf"\s*(?P<late_sign>[-+]?)(?P<body>(?P<digits>[.,]?[0-9](?:[{_SPACES}.,]?[0-9])*\.?)"
    r"(?P<power>(?:[eE][-+]?|D[-+])[0-9]{1,3})?)"
)
_AFTER = re.compile(
    rf"\s*(?:(?:[^\W\d_¹²³⁰-⁹]|[{CURRENCY_SIGNS}%‰°])(?:[^\d\t;|,]|(?<=m)[23]){{0,15}})?"
)
#: What leaves the number before it as it is: 4.1*, 398 [2], 18 (by hand), 7 ± 1, 9 - new, 450,-.
_REMARK = re.compile(
    r"\s*(?:[*†‡§#!?]+(?:\s*[^\W\d].*)?|[(\[](?P<aside>[^()\[\]]+)[)\]]|(?:±|\+/-).*)$"
    r"|\s[-–—←<]+\s*[^\W\d].*|^[,/][-–]$"
    # Any other word may be a unit, as in "3 dozen", unless it tells how the number came about.
    r"|\s+(?:(?:not|was|re) )?(?:(?!hundred)[a-z]{4,}ed|approx\w*|est|prov\w*|prelim\w*|final)\b.*",
    re.IGNORECASE,
)
_TO_ASCII = str.maketrans("−–‒‐﹣－０１２３４５６７８９．，", "------0123456789.,")
#: No number is longer, and the patterns need never look at a page of text.
LONGEST = 80
MISSING = re.compile(
    r"[-–—?.:*…]{0,9}|n\.?/?[ad]\.?|#n/a|nan|null|nil|none|<na>|: [a-z]{1,3}", re.IGNORECASE
)
LONGEST_NAME = 80


def _spelling(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9][0-9]{{0,2}}(?:[{_SPACES}{other}][0-9]{{3}})+"
    lakhs = rf"[1-9][0-9]?(?:[{other}][0-9]{{2}})+[{other}][0-9]{{3}}" if mark == "." else thousands
    return re.compile(rf"(?:[0-9]*|{thousands}|{lakhs})(?:[{mark}][0-9]*)?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_PLAIN = {".": re.compile(r"[0-9.]+"), ",": re.compile(r"[0-9]+")}
_TO_PLAIN = {
    ".": str.maketrans("D", "e", _SPACES + ","),
    ",": str.maketrans(",D", ".e", _SPACES + "."),
}


class Number(NamedTuple):
    """How a cell spells its number. Cells that differ only in their digits share a spelling."""

    cell: str
    negative: bool
    #: Where its digits and exponent are.
    body: slice
    #: The decimal marks that it allows.
    marks: str
    unit: str
    #: Whether no space parts the number from its unit.
    tight: bool

    def values(self, alike: Sequence[str], mark: str) -> Floats:
        """The values of cells that are spelt as this one is."""
        if not _PLAIN[mark].fullmatch(self.cell):
            text = "\n".join([cell[self.body] for cell in alike])
            text = text if self.cell[self.body].isascii() else text.translate(_TO_ASCII)
            alike = text.translate(_TO_PLAIN[mark]).split("\n")
        sizes = np.fromiter(map(float, alike), float, len(alike))
        return -sizes if self.negative else sizes

    def under(self, mark: str) -> float | None:
        return float(self.values([self.cell], mark)[0]) if mark in self.marks else None

    @property
    def rough(self) -> float:
        """Its value under the first mark that it allows. Enough to tell its size."""
        return float(self.values([self.cell], self.marks[0])[0])

    @property
    def proves(self) -> str | None:
        """The one decimal mark that this cell allows, if it allows only one."""
        return self.marks if len(self.marks) == 1 else None

    @property
    def doubtful(self) -> bool:
        """Whether it has two readings, as 158.000 has."""
        return not self.proves and bool(re.search("[.,．，]", self.cell[self.body]))


def _without_remark(after: str) -> str:
    remark = _REMARK.search(after)
    if not remark:
        return after
    aside = remark["aside"] or ""
    is_unit = len(aside) > 1 and UNIT.fullmatch(aside) and not re.search(r"\d\W*%", aside)
    return after[: remark.start()] + (f" {aside}" if is_unit else "")


def parse(cell: str) -> Number | None:
    if len(cell) > LONGEST:
        return None
    owed = cell.startswith("(") and cell.endswith(")")  # Accountants write −5 as (5).
    text = cell.translate(_TO_ASCII)[: len(cell) - owed]
    # Footnotes: 2022 1) and 2023¹. But 10² is a power.
    text = re.sub(r" [0-9]\)$|(?<=[0-9])(?<!^10)(?<![^0-9.,]10)[¹²³⁴-⁹]\)?$", "", text)
    found = _NUMBER.match(text, owed)
    if not found or (found["sign"] and found["late_sign"]):
        return None
    digits, after = found["digits"], _without_remark(text[found.end() :])
    if after == "-" and re.search(r"[.,][0-9]{2}$", digits):  # Ledgers write −3.00 as 3.00-.
        owed, after = True, ""
    marks = "".join(
        mark
        for mark, other in (".,", ",.")
        if _SPELLINGS[mark].fullmatch(digits) and not (found["power"] and other in digits)
    )
    if not marks or not _AFTER.fullmatch(after):
        return None
    negative = owed or "-" in (found["sign"], found["late_sign"])
    before = PREFIX_MARKER + found["prefix"] if found["prefix"] else found["before"] or ""
    unit = after.strip() + before
    return Number(cell, negative, slice(*found.span("body")), marks, unit, not after[:1].isspace())


def by_spelling(column: Sequence[str], *, zeros: bool = True) -> Iterator[tuple[Rows, list[str]]]:
    """A column's cells in groups that differ only in their digits, and the rows that each is from.

    A column has few such groups, so each pattern is matched a few times, and not once for each row.
    """
    text = "\n".join(column).encode("utf-8", "replace")
    text = text.replace(b"m2", b"m\2").replace(b"m3", b"m\3")  # Their digits are units.
    if zeros:  # In a number, a leading one matters: 0.125 has one reading, and 1.125 has two.
        text = re.sub(rb"10(?=\xc2[\xb2\xb3\xb9]|\xe2\x81)", b"1\4", text)
        text = re.sub(rb"0(?<![0-9.]0)", b"\1", text)
    text = text.translate(bytes.maketrans(b"023456789", b"1" * 9))
    groups, _ = pd.factorize(np.array(text.split(b"\n"), dtype=object))
    everything, order = np.array(column, dtype=object), np.argsort(groups, kind="stable")
    for rows in np.split(order, np.cumsum(np.bincount(groups))[:-1]) if len(column) else ():
        yield rows, everything[rows].tolist()


def sum_by_key[K](counts: Iterable[tuple[K, int]]) -> Counter[K]:
    totals = Counter[K]()
    for key, count in counts:
        totals[key] += count
    return totals


def is_missing(cell: str) -> bool:
    return bool(MISSING.fullmatch(cell))


def tidy(name: str) -> str:
    """One line of printable text, of a length that fits an axis."""
    name = name[: 4 * LONGEST_NAME]
    printable = name if name.isprintable() else "".join(c if c.isprintable() else " " for c in name)
    words = " ".join(printable.split())
    return words if len(words) <= LONGEST_NAME else words[: LONGEST_NAME - 1] + "…"
