"""Cells such as 13:30: times of day, or durations, which look the same."""

import re
from collections.abc import Sequence

import numpy as np

from core.validate import Floats
from lab.datasets.dataset import Column
from lab.datasets.timeline import DAY, HOUR, HOURS
from lab.tables import words
from lab.tables.cells import by_spelling
from lab.tables.date_spellings import gather, match_time

IN_MINUTES = re.compile(r"min.*|m+[:.]s+", re.IGNORECASE)
#: A log's step over midnight is at most this many of its usual steps.
LONGEST_STEP = 3


def read(
    named: Column, column: Sequence[str], *, x: bool
) -> tuple[Column, Floats, list[str]] | None:
    """In hours, minutes or seconds, with gaps for other cells; or None if most are no real time."""
    groups = by_spelling(column, zeros=False)
    matched = [(rows, alike, found) for rows, alike in groups if (found := match_time(alike[0]))]
    if not matched:
        return None
    seconds, short = gather(matched, len(column))["time"], np.zeros(len(column), bool)
    if 2 * np.isfinite(seconds).sum() <= sum(len(rows) for rows, _, _ in matched):
        return None
    for rows, alike, found in matched:
        short[rows] = ":" in alike[0] and not (found["second"] or found["noon"] or found["days"])
    # 1:30 is minutes and seconds in a column that has 1:23.4, or in a y that has 1:45:00.
    mixed = any(not x if found["second"] else found["fraction"] for _, _, found in matched)
    if short.any() and (mixed or IN_MINUTES.fullmatch(named.unit) or (seconds[short] > DAY).any()):
        unit = named.unit if named.unit.startswith("min") else "min"
        minutes = np.where(short, seconds / HOUR, seconds / 60)
        return Column(named.name, unit), minutes, [words.MINUTES.format(name=named.name, unit=unit)]
    if np.nanmax(np.abs(seconds)) < HOUR and (seconds % 1 > 0).any():
        return Column(named.name, "s"), seconds, []
    if not x or matched[0][2]["days"] or np.nanmax(seconds) > DAY or np.nanmin(seconds) < 0:
        return Column(named.name, "h"), seconds / HOUR, []
    hours, notes = seconds / HOUR, []
    known = np.flatnonzero(np.isfinite(hours))
    if (later := _after_midnight(hours[known])) is not None:
        hours[known[later]] += 24
        notes.append(words.PAST_MIDNIGHT.format(name=named.name))
    return Column(named.name, HOURS), hours, notes


def _after_midnight(hours: Floats) -> slice | None:
    """In a log of less than a day, oldest or newest first, the rows that belong to the next one."""
    for way in (1, -1):
        steps = way * np.diff(hours)
        back = np.flatnonzero(steps < 0)
        if len(back) == 1 and len(steps) > 1 and steps.sum() < 0:
            at = int(back[0])
            if 24 + steps[at] <= LONGEST_STEP * np.median(np.delete(steps, at)) and steps[at] < -12:
                return slice(at + 1, None) if way == 1 else slice(at + 1)
    return None
