"""The ways that dates and times are written, and the fields in each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from core.validate import Floats
from lab.datasets.timeline import DAY, HOUR
from lab.tables.cells import LONGEST, Rows

#: In English, Spanish, French, German, Italian, Portuguese and Dutch. The first letters will do.
MONTH_NAMES = (
    "january enero janvier januar jänner gennaio janeiro januari",
    "february febrero février februar febbraio fevereiro februari",
    "march marzo mars märz mrz março maart mrt",
    "april abril avril aprile",
    "may mayo mai maggio maio mei",
    "june junio juin juni giugno junho",
    "july julio juillet juli luglio julho",
    "august agosto août augustus",
    "september septiembre setiembre septembre settembre setembro",
    "october octubre octobre oktober ottobre outubro",
    "november noviembre novembre novembro",
    "december diciembre décembre dezember dicembre dezembro",
)
_CLOCK = (
    r"(?P<hour>\d\d?|\d{3,6}(?=:))(?:(?:(?P<dot>\.)|[:h])(?P<minute>\d\d)"
    r"(?:(?(dot)[:.]|:)(?P<second>\d\d))?(?:[.,](?P<fraction>\d+))?)?"
    r"\s*(?:(?P<noon>[ap])\.? ?m\.?)?"
    r" ?(?:z|h|uhr|utc|gmt|[a-z]{1,3}t)? ?(?:(?P<east>[-+])(?P<zone>\d\d):?(?P<zone_minute>\d\d)?)?"
)
_YEAR, _DAY = r"(?P<year>\d{4})", r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_NAME, _GAP = r"(?P<name>[^\W\d_]{3,10})", r"(?:\.? de |[-./, ]{0,2})"
_DAYS = (
    rf"{_YEAR}(?:[-/.年년M] ?)(?P<month>\d\d?)(?:[-/.月월D] ?)(?P<day>\d\d?)[.日일]?",
    r"(?P<a>\d\d?)(?P<gap>[-/.]) ?(?P<b>\d\d?)(?P=gap) ?(?P<c>\d{4}|\d\d)",
    rf"{_DAY}{_GAP}{_NAME}{_GAP}(?P<year>\d{{4}}|\d\d)",
    rf"{_NAME}{_GAP}{_DAY}[-/, ]+(?P<year>\d{{4}}|\d\d)",
    rf"{_YEAR}{_GAP}{_NAME}{_GAP}{_DAY}",
)
_SPANS = (
    rf"{_YEAR}(?:[-/年년] ?|[- :]?M)(?P<month>\d\d?)[月월]?",
    rf"(?P<month>\d\d?)[-/]{_YEAR}",
    rf"{_NAME}{_GAP}{_YEAR}",
    rf"{_YEAR}{_GAP}{_NAME}\.?",
    rf"{_NAME}\.?(?:[-/]| ?')(?P<year>\d\d)",
    rf"{_YEAR}[-/ :]?[QTK](?P<quarter>\d)",
    rf"[QT](?P<quarter>\d)[-/ ]?{_YEAR}",
    rf"(?P<quarter>\d)[QT][-/ ]?{_YEAR}",
    rf"{_YEAR}[-/ ]?[SH](?P<half>\d)",
    rf"{_YEAR}[- ]?W(?P<week>\d\d?)",
    rf"{_YEAR}[-/–](?P<until>\d{{4}})",
    rf"{_DAY}\.?[- ]{_NAME}\.?",  # With no year it is never read, but nor is it 25 of a unit.
)
#: These are numbers too, unless the column's name says otherwise.
_DIGITS = (
    rf"{_YEAR}(?P<month>\d\d)(?:(?P<day>\d\d)(?P<hour>\d\d)?(?P<minute>\d\d)?(?P<second>\d\d)?)?",
    rf"(?P<month>\d\d?)\.{_YEAR}",
)
#: A duration may have a sign, and a day count as Python and pandas write it: "-1 days +23:59:55".
_DURATION_PREFIX = r"(?P<minus>[-−])?(?:(?P<days>\d+) days?,? \+?)?"
_TIME = re.compile(
    rf"{_DURATION_PREFIX}(?=\d+(?:[:h]\d|\.\d\d\.|[\d. ]*[ap]\.? ?m)){_CLOCK}", re.I | re.A
)
_FIELDS = ("year", "month", "day", "a", "b", "c", "quarter", "half", "week", "until")
_CLOCK_FIELDS = ("hour", "minute", "second", "fraction", "zone", "zone_minute")


@cache
def _patterns() -> list[re.Pattern[str]]:
    weekday = r"(?:[^\W\d_]{2,13}\.?,? )??"
    days = (rf"{weekday}{day}(?:(?:T|,? +(?:at )?){_CLOCK})?" for day in _DAYS)
    return [re.compile(p.replace(r"\d{", "[0-9]{"), re.IGNORECASE) for p in (*days, *_SPANS)]


@cache
def _months() -> dict[str, int]:
    months = {
        name[:letters]: month
        for month, names in enumerate(MONTH_NAMES, start=1)
        for name in names.split()
        for letters in range(3, len(name) + 1)
    }
    del months["jui"]  # June or July.
    return months


def match_date(cell: str) -> re.Match[str] | None:
    if 4 < len(cell) < LONGEST and re.search("[0-9]", cell):
        for pattern in _patterns():
            found = pattern.fullmatch(cell)
            if found and found.groupdict().get("name", "may").casefold() in _months():
                return found
    return None


def match_digits(cell: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(digits, cell, re.ASCII) for digits in _DIGITS)), None)


def match_time(cell: str) -> re.Match[str] | None:
    return _TIME.fullmatch(cell) if len(cell) < LONGEST else None


def _parts(found: re.Match[str], alike: list[str]) -> dict[str, Floats | float]:
    """Each field's value in cells that are spelt as the one matched."""
    digits = np.array(alike).view(np.uint32).reshape(len(alike), -1)
    named, parts = found.groupdict(), dict[str, Floats | float]()
    for name in (*_FIELDS, *_CLOCK_FIELDS, "days"):
        if named.get(name):
            start, end = found.span(name)
            places = 10.0 ** np.arange(end - start)[::-1]
            parts[name] = sum((digits[:, at] & 15) * size for at, size in enumerate(places, start))
    if named.get("name"):
        parts["month"] = _months()[named["name"].casefold()]
    hour, minute, second, fraction, zone, zone_minute = (parts.pop(n, 0) for n in _CLOCK_FIELDS)
    wrong = np.greater(minute, 59) | np.greater(second, 60)
    if len(named.get("year") or named.get("c") or "") == 4:  # 0001-01-01 is a null date, not 2001.
        wrong = wrong | np.less(parts.get("year", parts.get("c", 0)), 100)
    if named.get("noon"):
        wrong, hour = wrong | np.greater(hour, 12), hour % 12 + 12 * (named["noon"] in "pP")
    fraction = fraction / 10 ** len(named.get("fraction") or "")
    time = hour * HOUR + minute * 60 + second + fraction * (1 if named.get("second") else 60)
    sign = -1 if named.get("minus") else 1
    time = sign * parts.pop("days") * DAY + time if "days" in parts else sign * time
    offset = (zone * HOUR + zone_minute * 60) * (-1 if named.get("east") == "-" else 1)
    return {**parts, "time": np.where(wrong, np.nan, time), "offset": offset}


def grain(found: re.Match[str]) -> str:
    """What a date names: a day, a month, a quarter, and so on."""
    named = {name for name, text in found.groupdict().items() if text}
    return "day" if "a" in named else next((n for n in _FIELDS[2:] if n in named), "month")


def gather(
    matched: Sequence[tuple[Rows, list[str], re.Match[str]]], size: int
) -> dict[str, Floats]:
    """Each field of a whole column, with gaps where a cell lacks it. `time` is in seconds."""
    parts: dict[str, Floats] = defaultdict(lambda: np.full(size, np.nan))
    for rows, alike, found in matched:
        for name, values in _parts(found, alike).items():
            parts[name][rows] = values
    # Times keep the first row's zone, so that a date stays the day that the file says.
    offsets = parts.pop("offset")
    parts["time"] -= offsets - offsets[matched[0][0][0]]
    return parts
