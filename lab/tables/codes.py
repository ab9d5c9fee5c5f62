"""Numbers that stand for "no reading", such as −99.99. Fitted, one can turn a slope around."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from core.validate import Floats
from lab.tables import cells
from lab.tables.options import NO_CODE

#: The digits that such codes have: nines, a negative round number, or a machine's largest number.
CODE = re.compile(
    r"-?9(\.?9)+8?0*(e\+\d+)?|-[1-9](00+)?|-0\.99+|-[1-9]0|-[678]99+|-(127|777|888)"
    r"|-?(?P<digit>[178])(?P=digit){3,}(\.(?P=digit)+)?"
    r"|-?3276[678]|65535|-?214748364[78]|-?(1|9\.969\d*|3\.40\d*)e\+[23]\d"
)
#: These are nobody's measurement, so one is enough.
UNMISTAKABLE = re.compile(r"-9(\.?9){2,}0*")
#: Nor is one of these, at a hundred times every other value.
NINES = re.compile(r"9(\.?9){3,}")
DECLARES = re.compile(
    r"miss|no[ _-]?(data|reading|value|obs|record)|not (avail|measur|record|report)|fill|null"
    r"|unavail|unknown|absent|\bn/?a\b|\bnan\b|sin dato|ausente|fehl|manquant",
    re.IGNORECASE,
)
#: So many wild readings may lie beyond a code, and not hide it.
GLITCHES = 2
#: One file may have a few codes, for a few kinds of gap.
MOST_CODES = 4
#: Far is this many times the usual step between neighbouring values. A negative number among
#: others that are never negative is far sooner.
FAR_STEPS, FAR_STEPS_BELOW_ZERO = 8, 2.5
#: The ways to write two classes as numbers.
CLASSES = ({0, 1}, {1, 2}, {-1, 1})


def spelt(code: float) -> str:
    return f"{code:.15g}"


def classes(column: Floats) -> set[float]:
    """The two numbers that stand for classes, if the column has nothing else but a few codes."""
    distinct = np.unique(column[~np.isnan(column)])
    if distinct.size > 2 + MOST_CODES:
        return set()
    real = {v for v in distinct.tolist() if abs(v) < 9 or not CODE.fullmatch(spelt(v))}
    return real if real in CLASSES else set()


def listed(typed: str) -> tuple[str, ...]:
    """Codes as they are typed: "-999 -888", "-999, -888" or "none"."""
    found = re.findall(r"[^\s;]*[^\s;,]", typed[:200])
    return tuple(NO_CODE if code.lower() == NO_CODE else code for code in found)


def given(texts: Iterable[str]) -> set[float]:
    """The codes that the user named. A word needs no naming: it is never read as a number."""
    numbers = (cells.parse(text.strip()) for text in texts if text != NO_CODE)
    return {value for n in numbers if n for mark in n.marks if (value := n.under(mark)) is not None}


def mentioned(remarks: Iterable[str]) -> tuple[set[float], set[float]]:
    """The numbers in the lines around a table, and those in lines that speak of missing values."""
    anywhere, declared = set[float](), set[float]()
    for line in remarks:
        found = re.findall(r"(?<![\w.])[-−]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?", line[:500])
        numbers = given(found) | given(part for text in found for part in text.split(",")[:1])
        anywhere |= numbers
        declared |= numbers if DECLARES.search(line[:500]) else set()
    return anywhere, declared


def _is_far(code: float, rest: Floats) -> bool:
    """`rest` is in order, and the code is below it or above it."""
    if code > 0 and code > rest[-1]:
        # 99 is also a common mark or price.
        return code >= 99 and code > (4 if code == 99 else 2) * float(np.abs(rest).max())
    steps = np.diff(np.unique(rest))
    step = float(np.median(steps)) if steps.size else 0.0
    gap, middle = rest[0] - code, rest[3 * len(rest) // 4] - rest[len(rest) // 4]
    if rest[0] >= 0 and code <= -9:
        far = gap > FAR_STEPS_BELOW_ZERO * step and gap > middle / 3
        return bool(far or gap > -10 * code or UNMISTAKABLE.fullmatch(spelt(code)))
    return bool(code < 0 and gap > FAR_STEPS * step and gap > middle) or bool(
        gap > 3 * np.ptp(rest) > 0
    )


def _at_one_end(
    ordered: Floats, side: list[float], other: list[float], declared: set[float], low: bool
) -> list[float]:
    """Of the likely codes near one end, outermost first, those that stand apart from the rest."""
    for depth in range(len(side), 0, -1):
        code = side[depth - 1]
        inner = ordered > code if low else ordered < code
        glitches = np.count_nonzero(~inner & ~np.isin(ordered, side))
        rest = ordered[inner & ~np.isin(ordered, [c for c in other if abs(c) >= 99])]
        # In a short column, a code from the other end may be among those nearest to this one.
        if (code < 0) != low and code not in declared:
            continue
        if glitches and (glitches > min(GLITCHES, rest.size // 3) or abs(code) < 99):
            continue
        far = _is_far(code, rest) if rest.size else UNMISTAKABLE.fullmatch(spelt(code))
        if far or code in declared:
            return side[:depth]
    return []


def suspects(
    columns: Sequence[Floats], seen: Counter[float], remarks: Iterable[str]
) -> list[float]:
    """The values at either end of these columns that look like codes. `seen` counts other cells."""
    anywhere, declared = mentioned(remarks)

    def is_likely(value: float, usual: float) -> bool:
        times = seen[value] + sum(np.count_nonzero(column == value) for column in columns)
        if not CODE.fullmatch(text := spelt(value)):
            origin = times == 1 and any(column[0] == value for column in columns)  # As time's 0.
            return value in declared and (value <= 0 or value == 9) and not origin
        named = value in declared or (value in anywhere and abs(value) >= 99)
        lone = UNMISTAKABLE.fullmatch(text) or (NINES.fullmatch(text) and value > 100 * usual)
        return bool(times > 1 or named or lone)

    found: list[float] = []
    for column in columns:
        ordered, distinct = np.sort(column), np.unique(column)
        usual = float(np.abs(distinct[:-1]).max(initial=0))
        ends = (way[: MOST_CODES + GLITCHES].tolist() for way in (distinct, distinct[::-1]))
        real = classes(distinct)
        low, high = ([v for v in end if v not in real and is_likely(v, usual)] for end in ends)
        found += _at_one_end(ordered, low, high, declared, True) + _at_one_end(
            ordered, high, low, declared, False
        )
    return list(dict.fromkeys(found))
