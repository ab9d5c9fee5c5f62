"""A column of dates as moments."""

import re
from collections.abc import Sequence

import numpy as np

from core.validate import Floats
from lab.datasets.timeline import DAY, spell
from lab.tables import words
from lab.tables.cells import Rows, by_spelling, parse, sum_by_key
from lab.tables.date_spellings import gather, grain, match_date, match_digits
from lab.tables.options import Question

#: Under such a name, 20240131 and 202401 are dates.
DATE_NAME = re.compile(
    r"(.*[ _])?(date|day|month|year|time|period|fecha|mes|datum|monat|data|mois|y{4}m{2}\w*"
    r"|date_?time|timestamp\w*)",
    re.IGNORECASE,
)
#: A two-digit year is at most this late.
LATEST_YEAR = 2049


def _whole_years(years: Floats) -> Floats:
    """Two-digit years in the centuries that keep them closest together."""
    short = np.unique(years[years < 100])
    if not short.size:
        return years
    last = short[np.argmax(np.diff(short, append=short[0] + 100))]
    latest = LATEST_YEAR - (LATEST_YEAR - last) % 100
    return np.where(years < 100, latest - (last - years) % 100, years)


def _days(years: Floats, months: Floats, days: Floats) -> Floats:
    """Since 1970, or not a number where there is no such day."""
    years = _whole_years(years)
    real = (years >= 1) & (months >= 1) & (months <= 12) & (days >= 1)
    month = np.where(real, (years - 1970) * 12 + months - 1, 0).astype(int).astype("datetime64[M]")
    months_on = (month, month + np.timedelta64(1, "M"))
    first, after = (start.astype("datetime64[D]").astype(float) for start in months_on)
    return np.asarray(np.where(real & (days <= after - first), first + days - 1, np.nan))


def _in_order(parts: dict[str, Floats], order: str) -> Floats:
    """The days, with dates of three numbers read in this order."""
    places = dict(zip(order, "abc", strict=True))
    month = np.fmax(parts["month"], np.fmax(3 * parts["quarter"] - 2, 6 * parts["half"] - 5))
    year, month, day = (
        np.fmax(known, parts[places[letter]])
        for letter, known in zip("ymd", (parts["year"], month, parts["day"]), strict=True)
    )
    month[~np.isnan(parts["week"]) | (parts["until"] == year + 1)] = 1
    days = _days(year, month, np.nan_to_num(day, nan=1))
    if np.isnan(parts["week"]).all():
        return days
    first_monday = days + 3 - (days + 6) % 7  # Of the week that holds 4 January.
    return np.where(np.abs(parts["week"] - 27) > 26, np.nan, first_monday + 7 * (parts["week"] - 1))


def _in_sequence(days: Floats) -> bool:
    steps = np.diff(days[~np.isnan(days)])
    return bool((steps >= 0).all() or (steps <= 0).all())


def _meaning(order: str, days: float) -> str:
    if np.isnan(days):
        return words.NO_DATE_UNDER_ORDER[order]
    return words.UNDER_ORDER[order].format(date=spell(days * DAY))


def _settle_order(
    name: str, column: Sequence[str], lines: Rows, parts: dict[str, Floats], orders: list[str]
) -> Floats:
    """The one order under which every date exists. If there are two, or each fails on some, ask."""
    readings = {order: _in_order(parts, order) for order in orders}
    exists = {order: ~np.isnan(days) for order, days in readings.items()}
    some = np.any(list(exists.values()), axis=0)
    whole = [order for order in orders if exists[order][some].all()]
    rivals = whole or orders
    if whole and some.any() and not any(_in_sequence(readings[order]) for order in whole):
        # One mistyped date can rule out the very order under which all the others are in sequence.
        tidy = [o for o in orders if exists[o][some].mean() > 0.7 and _in_sequence(readings[o])]
        rivals = [order for order in orders if order in whole or order in tidy]
    stack = np.array([readings[order] for order in rivals])
    differ = np.flatnonzero(np.ptp(stack, axis=0) > 0)
    fails = np.flatnonzero(np.isnan(stack).any(axis=0) & some)
    for row in np.append(differ, fails)[:1].tolist():
        raise Question(
            words.WHICH_ORDER.format(name=name, cell=column[row], line=lines[row]),
            "date_order",
            {
                order: _meaning(order, days)
                for order, days in zip(rivals, stack[:, row].tolist(), strict=True)
            },
        )
    return readings[rivals[0]]


def read(
    name: str, column: Sequence[str], lines: Rows, order: str | None
) -> tuple[Floats, list[str]] | None:
    """Seconds since 1970, with gaps for other cells, and notes; or None if most are no date."""
    groups = list(by_spelling(column, zeros=False))
    # Digits are dates only if most numbers are. Among 1.5 and 2.25, 3.2001 is not March.
    compact = DATE_NAME.fullmatch(name) and 2 * sum(
        len(rows) for rows, alike in groups if match_digits(alike[0])
    ) > sum(len(rows) for rows, alike in groups if parse(alike[0]))
    matched = [
        (rows, alike, found)
        for rows, alike in groups
        if (found := match_date(alike[0]) or (compact and match_digits(alike[0])))
    ]
    # A file may list its years, then its quarters, then its months. One series is enough.
    grains = sum_by_key((grain(found), len(rows)) for rows, _, found in matched)
    if not matched:
        return None
    ((usual, how_many),) = grains.most_common(1)
    matched = [group for group in matched if grain(group[2]) == usual]
    parts, notes = gather(matched, len(column)), []
    spellings = [found.groupdict() for _, _, found in matched]
    monthly, dated = usual == "month", ~np.isnan(parts["year"])
    if monthly and np.array_equal(parts["month"][dated], (parts["year"][dated] + 1) % 100):
        parts["month"][dated] = 1
        notes.append(words.SEASON.format(name=name, cell=matched[0][1][0]))
    if monthly and parts["year"][dated].max() < 32 and (np.diff(parts["month"]) == 0).any():
        return None  # Jan-01, Jan-02 and Jan-03 are days without a year.
    orders = ["dmy", "mdy"] if any(s.get("a") for s in spellings) else ["dmy"]
    if any(s.get("gap") == "-" and len(s["c"]) == 2 for s in spellings):
        orders.append("ymd")
    days = _settle_order(name, column, lines, parts, [order] if order else orders)
    seconds = days * DAY + np.where(parts["time"] > 2 * DAY, np.nan, parts["time"])
    if 2 * np.isfinite(seconds).sum() <= how_many:
        return None
    plausible = np.isfinite(seconds) & (np.abs(parts["year"] - 1950) < 250)
    if match_digits(matched[0][1][0]) and not plausible[dated].all():
        return None
    has_short_year = (np.fmax(parts["year"], parts["c"]) < 100) & np.isfinite(seconds)
    for row in np.flatnonzero(has_short_year)[:1].tolist():
        date = spell(days[row] * DAY)
        notes.append(words.SHORT_YEAR.format(name=name, cell=column[row], date=date))
    return seconds, notes
