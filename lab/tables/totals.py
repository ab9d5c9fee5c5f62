"""Rows that sum up the others. Fitted as a point, one of them would outweigh all the rest.

A label alone proves nothing: Total is a firm, Average a grade and Max a student.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from core.validate import Floats
from lab.datasets.dataset import LARGEST_VALUE
from lab.tables import codes

TOTAL = re.compile(
    r"(grand |sub[- ]?)?(total(s|es|e|i)?|totaux|sum|suma|summe|somme|gesamt|insgesamt)( general)?"
    r"\W*(\(.*\))?:?",
    re.IGNORECASE,
)
MENTIONS_TOTAL = re.compile(
    r"\b((sub)?tota[lu]|sum(a|me)?\b|somme\b|(ins)?gesamt|(over)?all\b)", re.I
)
#: A column with none of these needs no closer look.
HINTS = ("tota", "sum", "somme", "gesamt", "all")
LONGEST_LABEL = 50
STATISTICS: dict[str, Callable[[Floats], SupportsFloat]] = {
    r"mean|average|avg|media|promedio|moyenne|mittelwert": np.mean,
    r"mediana?": np.median,
    r"min(imum)?": np.min,
    r"max(imum)?": np.max,
    r"sd|std?\.? ?(dev)?|standard deviation": lambda v: v.std(ddof=int(len(v) > 1)),
    r"count|n": len,
}
#: Statistics stand at the foot of a table.
FOOT = 10
#: A summary is often rounded. A sum this close is seldom chance, and ten times closer, hardly ever.
ROUNDED, EXACT = 0.01, 0.001

Flags = NDArray[np.bool_]


def _rounds_to(exact: float, written: float) -> bool:
    decimals = len(np.format_float_positional(written).partition(".")[2])
    return abs(exact - written) <= max(ROUNDED * abs(exact), 0.5 * 10.0**-decimals)


def _labelled(labels: Sequence[Sequence[str]]) -> dict[int, bool]:
    """The rows that mention a total, each with whether it is called nothing else."""
    found: dict[int, bool] = {}
    for column in labels:
        text = "\n".join(column).lower()
        if any(hint in text for hint in HINTS):
            short = (cell for cell in set(column) if len(cell) <= LONGEST_LABEL)
            words = {c: bool(TOTAL.fullmatch(c)) for c in filter(MENTIONS_TOTAL.search, short)}
            for row in np.flatnonzero(list(map(words.__contains__, column))).tolist():
                found[row] = found.get(row, False) or words[column[row]]
    return dict(sorted(found.items()))


def _sum_up(totals: Floats, plain: Flags, parts: Floats, starts: Sequence[int]) -> Flags:
    """Whether each total is that of its group of parts. A group runs from its start to the next.

    A row called Total and no more needs one sum. Any other must also explain its other columns.
    """
    parts = np.vstack([parts, np.full(parts.shape[1], np.nan)])
    paired = np.where(np.isnan(parts).any(axis=1, keepdims=True), np.nan, parts)
    sizes = np.add.reduceat(~np.isnan(paired[:, :1]), starts, dtype=int)
    # A spreadsheet counts the rows that lack the other column, too.
    sums = np.array([np.add.reduceat(np.nan_to_num(rows), starts) for rows in (paired, parts)])
    gaps = np.abs(totals - sums).min(axis=0)
    exact, rounded = (
        (gaps <= close * np.abs(totals)) & (totals != 0) for close in (EXACT, ROUNDED)
    )
    # A total has the sum of an amount, but something like the average of a rate or a year.
    average = np.abs(totals * sizes - sums[0]) <= EXACT * np.abs(sums[0])
    within = (np.fmin.reduceat(paired, starts) <= totals) & (
        totals <= np.fmax.reduceat(paired, starts)
    )
    if_plain = exact.any(axis=1) | (rounded.any(axis=1) & (rounded | within).all(axis=1))
    otherwise = exact.any(axis=1) & (exact | average).all(axis=1)
    of_several = np.where(plain, if_plain, otherwise) & (sizes[:, 0] > 1)
    found: Flags = (of_several | (plain & exact.all(axis=1))) & ~np.isnan(totals).any(axis=1)
    return found


def _totals(points: Floats, labelled: dict[int, bool]) -> set[int]:
    """Each may sum the rows since the last label, those up to the next, or the whole table."""
    if 2 * sum(labelled.values()) > len(points) or not labelled:
        return set()  # A category that most rows share, as in official statistics.
    rows, plain = np.array([*labelled]), np.array([*labelled.values()])
    parts = points.copy()
    parts[rows] = np.nan
    above = _sum_up(points[rows], plain, parts[: rows[-1]], [0, *rows[:-1].tolist()])
    found = set(rows[above | _sum_up(points[rows], plain, parts, rows.tolist())].tolist())
    for row in dict.fromkeys([*rows[:2].tolist(), *rows[-FOOT:].tolist()]):
        others = (np.delete(points, gone, axis=0) for gone in (rows, [*found, row], [row]))
        if any(_sum_up(points[[row]], plain[rows == row], rest, [0])[0] for rest in others):
            found.add(row)
    return found


def _sums_the_rest(points: Floats, row: int, least: int) -> bool:
    """With any label or none, if both columns add up and y is not just a multiple of x."""
    rest, (x, y) = np.delete(points, row, axis=0), points[row]
    xs, ys = rest[~np.isnan(rest).any(axis=1)].T
    sums = ([xs.sum(), ys.sum()], np.nansum(rest, axis=0))
    adds_up = any(np.allclose(total, [x, y], atol=0) for total in sums)
    return len(xs) >= least and adds_up and not np.allclose(xs * y, ys * x, atol=0)


def _is_statistic(labels: Sequence[Sequence[str]], row: int, point: Floats, above: Floats) -> bool:
    for column in labels:
        for label, statistic in STATISTICS.items():
            if re.fullmatch(rf"({label})\W*", column[row], re.I) and column.count(column[row]) == 1:
                paired = above[~np.isnan(above).any(axis=1)]
                ways = (paired.T, [values[~np.isnan(values)] for values in above.T])
                return len(paired) > 1 and any(
                    all(_rounds_to(float(statistic(c)), v) for c, v in zip(way, point, strict=True))
                    for way in ways
                )
    return False


def find(
    points: Floats, labels: Sequence[Sequence[str]], others: Iterable[Floats]
) -> tuple[set[int], set[int]]:
    """Return the indices of the summary rows of `points`, and of other rows labelled as totals.

    `points` has shape (n, 2), with NaN for gaps. `others` is read in case x and y are rates.
    """
    labelled, points = _labelled(labels), points.clip(-LARGEST_VALUE, LARGEST_VALUE)
    whole = np.flatnonzero(~np.isnan(points).any(axis=1)).tolist()
    found = _totals(points, labelled)
    called = {row for row in labelled if labelled[row]}
    doubted = sorted(called.intersection(whole) - found)
    if len(doubted) > min(FOOT, len(points) // 2):
        doubted, called = [], set()
    for column in others if doubted else ():
        wider = np.column_stack([points, column.clip(-LARGEST_VALUE, LARGEST_VALUE)])
        found |= _totals(wider, dict.fromkeys(doubted, True))
    parts = points.copy()
    parts[[*found, *called.difference(doubted)]] = np.nan
    # Where y is 0 or 1, one row's y is the sum of the others' by chance far too often.
    for row in set() if codes.classes(points[whole, 1]) else {whole[0], whole[-1]} - found:
        # Three small numbers add up to a fourth by chance too often, unless its label is words.
        worded = any(not column[row][:1].isdigit() for column in labels)
        if _sums_the_rest(parts, row, 3 if worded else 4):
            found.add(row)
    for row in whole[2:][-FOOT:]:
        if _is_statistic(labels, row, points[row], parts[:row]):
            found.add(row)
            parts[row] = np.nan
    return found, set(doubted) - found
