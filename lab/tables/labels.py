"""A column of two labels, such as yes and no, as 0 and 1."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from core.validate import Floats
from lab.tables import cells, totals, words
from lab.tables.cells import Rows, tidy

YES = re.compile(
    r"y|yes|s[íiì]|sim|oui|j|ja|t|true|verdadero|vrai|wahr|p|pass(ed)?|on|present|pos(itive)?|\+"
    r"|success(ful)?|ok|accept(ed)?|admit(ted)?|approved|aprobado|w[io]n|hit|right|good|some|✓|✔"
)
NO = re.compile(
    r"n|no|n[ãa]o|non|nein|nee|f|false|falso|faux|falsch|fail(ed|ure)?|off|absent|neg(ative)?|-"
    r"|reject(ed)?|denied|declined|suspenso|los[est]|miss|wrong|bad|none|nil|✗|✘"
)
#: Before a label, one of these makes its opposite.
NOT = re.compile(r"(?:did not|not|non|no|un|in|dis)[ _-]?")
#: A spreadsheet's error, or a formula with no value.
ERROR = re.compile(r"#.*[!?]|=…")
#: One of two labels, or a gap beside any other two.
UNKNOWN = frozenset({"unknown", "missing", "no data"})
#: A gap only beside a known pair: none, mild and severe are three labels.
NO_ANSWER = UNKNOWN | {"none", "nil", "absent", "pending", "no answer", "tbd"}
#: Fewer cells than this share of a column are slips, and do not decide what the column is.
STRAY = 0.1
#: So many different words may be labels even if few of them repeat.
FEW = 5
LISTED = 6


def _key(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("−", "-").split())


def known_pair(keys: Collection[str]) -> tuple[str, str] | None:
    """A negative among these labels, and its affirmative."""
    some = sorted(keys) if len(keys) <= 2 * FEW else []
    for no in some:
        for yes in some:
            negated = no.endswith(yes) and NOT.fullmatch(no.removesuffix(yes))
            if negated or (NO.fullmatch(no) and YES.fullmatch(yes)):
                return no, yes
    return None


def is_gap(cell: str) -> bool:
    return bool((cells.is_missing(cell) and _key(cell) not in NO_ANSWER) or ERROR.fullmatch(cell))


def count(column: Sequence[str]) -> Counter[str]:
    """How often each label comes, in lower case, without the cells that stand for a gap."""
    spellings = Counter(column)
    kept = (cell for cell in spellings if not is_gap(cell) or (cell == "-" and "+" in spellings))
    seen = cells.sum_by_key((_key(cell), spellings[cell]) for cell in kept)
    last = _key(column[-1]) if column else ""
    if seen[last] == 1 and totals.TOTAL.fullmatch(last):
        del seen[last]
    for gaps in (UNKNOWN, NO_ANSWER):
        rest = seen.keys() - gaps
        if len(rest) == 2 and (gaps is UNKNOWN or known_pair(rest)):
            return Counter({key: seen[key] for key in rest})
    return seen


def are_labels(column: Sequence[str]) -> bool:
    """Whether these cells are a few words that come again: not names, nor numbers with gaps."""
    seen = count(column)
    if not seen or len(seen) > max(FEW, seen.total() // 2):
        return False
    worded = Counter({key: times for key, times in seen.items() if not cells.parse(key)})
    numbers = seen.total() - worded.total()
    if numbers and len(worded) < 2:
        return False
    repeated = len(seen) < seen.total() and numbers < STRAY * seen.total()
    return repeated or (bool(known_pair(worded)) and numbers < worded.total())


def are_two(column: Sequence[str]) -> bool:
    """Whether the column is meant to have two labels. A slip in it is refused, not passed over."""
    seen = count(column)
    slips = seen.total() - sum(times for _, times in seen.most_common(2))
    return len(seen) > 1 and (slips < STRAY * seen.total() or bool(known_pair(seen)))


def _refusal(name: str, seen: Counter[str], spelt: dict[str, str], first: dict[str, int]) -> str:
    if len(seen) == 1:
        return words.ONE_LABEL.format(name=name, label=spelt[next(iter(seen))])
    ranked = sorted(seen, key=lambda key: (-seen[key], first[key]))
    shown = ranked[:2] + ranked[2:][2 - LISTED :]  # A slip is among the rarest.
    listed = (words.LABEL_ON.format(seen[k], label=spelt[k], line=first[k]) for k in shown)
    refusal = words.MANY_LABELS if shown == ranked else words.VERY_MANY_LABELS
    return refusal.format(name=name, count=len(seen), labels=", ".join(listed))


def _without_captions(kept: list[int], keys: Sequence[str], lines: Rows) -> list[int]:
    """A title or a source can look like a row, but it stands apart and has words of its own."""
    seen = count([keys[row] for row in kept])
    for end, inner in ((0, 1), (-1, -2)):
        if len(seen) > 2 and seen[key := keys[kept[end]]] == 1:
            # Lines between two rows that are not rows themselves are blank, or comments.
            apart = abs(lines[kept[end]] - lines[kept[inner]]) > abs(kept[end] - kept[inner])
            if apart and " " in key:
                kept = kept[1:] if end == 0 else kept[:-1]
                del seen[key]
    return kept


def read(
    name: str, column: Sequence[str], lines: Rows, rows: Rows, missing: Sequence[str]
) -> tuple[tuple[str, ...], Floats]:
    """What 0 and 1 stand for, and each cell's value. Only `rows` count: the others have no x."""
    keys, named = {cell: _key(cell) for cell in set(column)}, set(map(_key, missing))
    kept = [row for row in rows.tolist() if keys[column[row]] not in named]
    kept = _without_captions(kept, [keys[cell] for cell in column], lines)
    given = [column[row] for row in kept]
    if not (seen := count(given)):
        return (), np.full(len(column), np.nan)
    times = Counter(given)
    # The commonest spelling of each comes last, and stays.
    spelt = {keys[cell]: tidy(cell) for cell in sorted(times, key=lambda c: (times[c], c))}
    if len(seen) != 2:
        first = {keys[column[row]]: int(lines[row]) for row in reversed(kept)}
        raise ValueError(_refusal(name, seen, spelt, first))
    zero, one = known_pair(seen) or sorted(seen)
    values = {cell: {zero: 0.0, one: 1.0}.get(key, np.nan) for cell, key in keys.items()}
    return (spelt[zero], spelt[one]), np.fromiter(map(values.__getitem__, column), float)
