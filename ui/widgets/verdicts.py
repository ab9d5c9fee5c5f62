"""A gradient check in words and digits."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, NamedTuple

from core.gradient_check import PRECEDENCE, Check, Slope, Verdict
from lab.numbers.formatting import LONGEST, half_up, number, rounded
from lab.runs.experiment import Experiment
from ui.widgets import words

NEARLY_ZERO = "≈ 0"


class Digits(NamedTuple):
    """A number's text, split where it stops matching its partner's."""

    same: str
    rest: str


def _written(value: float, shown: int) -> str:
    """Rounded twice, so that noise cannot send a pair to opposite sides of a tie like 3,238.25."""
    whole = len(f"{abs(value):.0f}")  # All of these are written, so none may be rounded away.
    kept = max(shown, whole if whole <= LONGEST else 0)
    steady = rounded(value, kept + 2) if math.isfinite(value) else value
    return number(half_up(steady), shown, padded=True)


def side_by_side(slope: Slope, shown: int) -> tuple[Digits, Digits]:
    """The formula's slope and the measured one, to `shown` digits."""
    # Digits that are only rounding would look like a mismatch. A noisy check is about just those.
    nothing = {"flat": math.inf, "noisy": 0.0}.get(slope.verdict, slope.noise)
    texts = [NEARLY_ZERO if 0 < abs(v) < nothing else _written(v, shown) for v in slope[:2]]
    if not math.isfinite(slope.measured):
        texts[1] = words.CANNOT_MEASURE
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(*texts, strict=False))
    same = (
        "".join(letter for letter, _ in shared)
        if slope.digits and abs(slope.formula) > nothing
        else ""
    )
    return Digits(same, texts[0][len(same) :]), Digits(same, texts[1][len(same) :])


def formulas(experiment: Experiment) -> tuple[str, str]:
    """The right formulas for dw and db, which a check puts to the test."""
    slope = experiment.scorer.slope_written
    return words.DW.format(slope=slope, input=experiment.input_name), words.DB.format(slope=slope)


def summary(place: str, check: Check) -> dict[str, Any]:
    """One check, ready for the board."""
    return {
        "place": place,
        "verdict": check.verdict,
        "label": words.VERDICTS[check.verdict],
        "sentence": words.REASONS[check.verdict],
        "slopes": (side_by_side(check.dw, 6), side_by_side(check.db, 6)),
    }


def tally(slopes: Iterable[Slope]) -> tuple[tuple[Verdict, str, str], ...]:
    """Each verdict that was given, the worst first, with how many got it and what it means."""
    seen = Counter(slope.verdict for slope in slopes)
    given = (verdict for verdict in PRECEDENCE if seen[verdict])
    return tuple((key, words.TALLIES[key].format(seen[key]), words.REASONS[key]) for key in given)


def paragraph(slope: Slope, more: str = "") -> str:
    """One slope's check as HTML."""
    formula, measured = (f"<mark>{same}</mark>{rest}" for same, rest in side_by_side(slope, 6))
    both = words.BOTH_WAYS.format(formula=formula, measured=measured)
    return (
        f'<p><span data-verdict="{slope.verdict}">{words.VERDICTS[slope.verdict]}</span> · '
        f"{both} {more or words.REASONS[slope.verdict]}</p>"
    )
