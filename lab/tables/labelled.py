"""A file whose rows have one value each, and labels. Its numbers alone do not show its table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lab.tables import labels
from lab.tables.grid import COMMENT, NUMBER, split, spread, top_and_spread
from lab.tables.pattern import Kinds
from lab.tables.separator import GLANCE, WEIGHTS

#: The separator is judged on about this many lines, and the labels are taken from this many.
FOR_SEPARATOR, FOR_LABELS = 40, 400
#: A cell that has been split in the wrong place.
UNSPLIT = re.compile(r"[;|\t]|,$")


class Labelled(NamedTuple):
    separator: str
    #: The labels, as they are spelt, by column.
    columns: dict[int, set[str]]

    @property
    def spellings(self) -> set[str]:
        return set().union(*self.columns.values())


def _numbered(lines: Sequence[str], about: int) -> list[str]:
    """An even sample, after all of the first few: there, a rare label could pass for a name."""
    some = top_and_spread(lines)
    found = [line for line in some if NUMBER.search(line, 0, GLANCE) and not COMMENT.match(line)]
    top = about // 4
    return found if len(found) <= about else [*found[:top], *spread(found[top:], about - top)]


def _rows(lines: Iterable[str], separator: str, kinds: Kinds) -> tuple[int, list[list[str]]]:
    """The rows of the commonest shape, if they have one value, and where it is."""
    shapes: dict[tuple[int, ...], list[list[str]]] = defaultdict(list)
    for line in lines:
        row = split(line, separator)
        places = [at for at, kind in enumerate(kinds.of(row)) if kind.is_value]
        if places and len(row) > 1:
            shapes[len(row), *places].append(row)
    shape = max(shapes, key=lambda shape: (len(shapes[shape]), -len(shape)), default=())
    return (shape[1], shapes[shape]) if len(shape) == 2 else (0, [])


def _merit(lines: Sequence[str], separator: str, kinds: Kinds) -> float:
    value, rows = _rows(lines, separator, kinds)
    others = [row[:value] + row[value + 1 :] for row in rows]
    # Beside its value, a row should have no piece of a number: "yes 1,5" is not split at the comma.
    return WEIGHTS.get(separator, 1) * sum(
        0.5 if NUMBER.search(" ".join(row)) else 1
        for row in others
        if separator in ("\t", ";", "|") or not any(map(UNSPLIT.search, row))
    )


def guess(lines: Sequence[str], separator: str | None) -> Labelled | None:
    """The labels beside the one value that most rows have, under this separator or the best."""
    kinds, few = Kinds(), [line[:GLANCE] for line in _numbered(lines, FOR_SEPARATOR)]
    merits = {how: _merit(few, how, kinds) for how in ([separator] if separator else WEIGHTS)}
    if not merits[best := max(merits, key=merits.__getitem__)]:
        return None
    many = _numbered(lines, FOR_LABELS)
    value, rows = _rows(many, best, kinds)
    alike = [row for line in many if rows and len(row := split(line, best)) == len(rows[0])]
    alike = [row for row in alike if kinds.of([row[value]])[0].is_value]
    columns = {
        at: {c for c in column if not labels.is_gap(c) and not kinds.of([c])[0].is_value}
        for at, column in enumerate(zip(*alike, strict=True))
        if at != value and labels.are_labels(column)
    }
    return Labelled(best, columns) if columns else None
