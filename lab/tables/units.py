"""What stands beside a column's numbers: its unit, a scale such as k, or a footnote's letter."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from lab.datasets.dataset import Column

CURRENCY_SIGNS = "$£¥¢֏؋৳฿៛﷼＄￥￦" + "".join(map(chr, range(0x20A0, 0x20C2)))
#: A word before a number is its unit only if PREFIX_MARKER, a figure space, follows the word.
PREFIX, PREFIX_MARKER = r'(?:[^\W\d_]|\$)[^\s\d,;|"()_:#+-]{0,7}', "\u2007"
UNIT = re.compile(
    rf"[(\[].*[)\]]|.{{0,8}}[{CURRENCY_SIGNS}%°²³/µ].{{0,8}}|-|eur(os?)?|usd|dollars|gbp"
    r"|[kcmn]?(m[23]?|[gslvawnj]|hz|pa|wh|cal|mol)|sq\.? ?(ft|m)|ft|in|lbs?|mph|pp[mb]|k|c|hpa"
    r"|deg ?[cf]?|h|hrs?|mins?|yrs?|percent|(thousand|[mb]illion)s?"
    r"|(sec|second|minute|hour|day|week|month|year|point|met(re|er)|gram|unit|tonne|mile)s?",
    re.IGNORECASE,
)
_SPELLINGS = (
    *("€ eur euro euros", "$ usd us$ dollar dollars", "£ gbp", "% percent pct"),
    *("°c c degc ºc celsius", "°f degf ºf", "m metre metres meter meters", "kg kgs kilos"),
    *("s sec secs seconds", "min mins minutes", "h hr hrs hour hours", "yr yrs year years"),
)
SAME_UNIT = {spelling: same.split()[0] for same in _SPELLINGS for spelling in same.split()}
#: The letters that statistical offices put after a figure: provisional, estimated, revised…
FLAG = re.compile(r"[bcdefinprsuz]|[bdep]{2,3}|[EPR]|[ᵃᵇᶜᵈᵉᵖʳ]")
ALSO_UNITS = ("s", "c", "d", "n", "f")
FACTORS = {
    **dict.fromkeys(["k", "K", "thousand"], 1e3),
    **dict.fromkeys(["M", "m", "mn", "million"], 1e6),
    **dict.fromkeys(["B", "b", "bn", "billion"], 1e9),
    **dict.fromkeys(["T", "tn", "trillion"], 1e12),
}
_MONEY = rf"[A-Z]{{0,2}}[{CURRENCY_SIGNS}]|EUR|USD|GBP|{PREFIX_MARKER}{PREFIX}"
SCALED = re.compile(
    rf"(?P<scale>[kKmMbBT]|(?i:[mbt]n|thousand|(?:m|b|tr)illion)) ?(?P<of>{_MONEY})?"
)
#: Under or beside one of these, nobody can tell which scale a bare number is on.
ON_A_SCALE = re.compile(
    rf"[%‰]|[{CURRENCY_SIGNS}]? ?(k|b|bn|mn|mil|mill?i[oó]n\w*|billions?|thousands?|'?000s?)"
    rf" ?({_MONEY})?|[{CURRENCY_SIGNS}]m|m[{CURRENCY_SIGNS}]|(?-i:M)",
    re.IGNORECASE,
)


class Units(NamedTuple):
    """How to read one column."""

    unit: str
    #: What a number is multiplied by, for each thing written beside it that can be read at all.
    factors: dict[str, float]
    #: The scales among those, as written, and the footnote letters.
    scales: dict[str, float]
    flags: list[str]


def unit_key(unit: str) -> str:
    """Equal for spellings of one unit: m² and m2, Kg and kg, € and EUR. Not for mW and MW."""
    plain = unicodedata.normalize("NFKC", unit).replace(" ", "").rstrip(".")
    lower = plain.casefold()
    cased = lower[:1] == "m" and len(lower) < 4 and lower not in ("m2", "min")
    return plain if cased else SAME_UNIT.get(lower, lower)


def _unflagged(written: str) -> str:
    unit, _, last = written.rpartition(" ")
    return unit if unit and FLAG.fullmatch(last) else written


def rough_key(written: str, tight: bool) -> str:
    """Equal for cells that may well belong in one column. Enough to find the table."""
    if scaled := SCALED.fullmatch(written := _unflagged(written)):
        written = scaled["of"] or ""
    is_flag = FLAG.fullmatch(written) and not (tight and written in ALSO_UNITS)
    return "" if is_flag else unit_key(written)


def _factor(scale: str) -> float:
    return FACTORS.get(scale) or FACTORS[scale.lower()]


def _is_money(unit: str) -> bool:
    return not set(unit_key(unit)).isdisjoint(CURRENCY_SIGNS)


def _scales(
    column: Column, seen: Counter[str], tight: Collection[str], large: Collection[str]
) -> dict[str, re.Match[str]]:
    """The suffixes that are scales. Alone, 5 m is metres, 300 K kelvins and 2 M a concentration."""
    if len({unit_key(written) for written in seen}) < 2:
        return {}  # What every cell has is simply the unit.
    found = {written: match for written in seen if (match := SCALED.fullmatch(_unflagged(written)))}
    money = any(map(_is_money, (column.unit, *seen)))
    found = {w: m for w, m in found.items() if w in tight or w not in ("b", "T")}  # Or flags.
    if not money and found.keys() <= {"k", "K", "m"}:  # 400m beside 5k
        found = {w: m for w, m in found.items() if w != "m" or w not in large}
    if not money and "K" in found and "B" in large and "B" not in tight:  # 512 B beside 4 K
        found.pop("B", None)
    letters = {match["scale"] for match in found.values()}
    several = len(set(map(_factor, letters))) > 1
    # A few spaced capitals among bare numbers are a weather office's flags.
    flags = 2 * seen[""] > seen.total() and found.keys() <= {"M", "B"} - {*tight}
    if (money and letters - {"b"}) or (several and letters - {"m", "b"} and not flags):
        return found
    own = {unit_key(column.unit), "k" if "temp" in column.name.casefold() else ""}
    return {
        written: match
        for written, match in found.items()
        if unit_key(written) not in own
        and (
            len(scale := match["scale"]) > 1 or scale == "k" or (scale in "KM" and written in tight)
        )
    }


def _flags(column: Column, seen: Counter[str], tight: Collection[str]) -> list[str]:
    """The letters that are footnotes. The s of 12 s is a unit where it could be the column's."""
    letters = [written for written in seen if FLAG.fullmatch(written)]
    if sum(seen[written] for written in ("", *letters)) * 2 <= seen.total():
        return []  # Among cells such as £1.20, 50p is another unit.
    units = [written for written in letters if written in ALSO_UNITS]
    if column.unit or (units == letters and sum(seen[u] for u in units) >= seen[""]):
        letters = [written for written in letters if written not in units]
    letters = [written for written in letters if written not in tight or written not in units]
    return [w for w in letters if w != "p" or "£" not in unit_key(column.unit)]


def resolve(
    column: Column, seen: Counter[str], tight: Collection[str], large: Collection[str]
) -> Units:
    """`seen` counts what is written beside the numbers.

    Of that, `tight` comes without a space, and `large` only after numbers of 100 or more.
    """
    scales = _scales(column, seen, tight, large)
    flags = _flags(column, Counter({w: n for w, n in seen.items() if w not in scales}), tight)
    units = {w: scales[w]["of"] or "" if w in scales else _unflagged(w) for w in seen}
    units |= dict.fromkeys(flags, "")
    keys: Counter[str] = Counter()
    for written, unit in units.items():
        keys[unit_key(unit)] += seen[written]
    bare, stated = keys.pop("", 0), unit_key(column.unit or column.name)
    key = stated if stated in keys else max(keys, key=keys.__getitem__, default="")
    # Accounts put the currency sign on the first row only.
    first_only = len(keys) == 1 and _is_money(key) and not column.unit
    if key == stated or not key or (keys[key] < bare and not first_only):
        key, unit = stated, column.unit
        # Beside 1.2M, a bare 900 under "Sales (thousands)" is on neither scale for certain.
        takes_bare = not (scales and ON_A_SCALE.fullmatch(unit))
        unit = unit if takes_bare else "".join(filter(CURRENCY_SIGNS.__contains__, unit))
    else:
        unit = next(unit for unit in units.values() if unit_key(unit) == key)
        takes_bare = not column.unit and not ON_A_SCALE.fullmatch(unit)
    sizes = {m["scale"]: _factor(m["scale"]) for m in scales.values()}
    countable = key == stated or _is_money(key)  # Among 400m and 800m, 5k is another unit.
    factors = {
        written: sizes[scales[written]["scale"]] if written in scales else 1.0
        for written, own in units.items()
        if unit_key(own) == key or (not own and (countable if written in scales else takes_bare))
    }
    return Units(unit, factors, sizes, flags)
