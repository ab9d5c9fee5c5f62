"""Judge a gradient formula by its numbers alone, and name the mistakes that explain them."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.bowl import Bowl
from core.gradient_check import ALLOWED_GAP, Slope, check_gradient
from core.losses import LOSSES, GradientFunction
from core.validate import Floats
from lab.numbers.formatting import digits_apart, number
from lab.runs.experiment import Experiment
from lab.slopes import words
from lab.slopes.formula import Formulas
from lab.slopes.mistakes import MISTAKES
from lab.slopes.places import beside_minimum

#: Tilts and lifts from the minimum. Unlike each other, so that no two mistakes match at all four.
TRIALS = ((0.9, 1.7), (-2.3, 0.6), (0.4, -3.1), (-5.0, -1.3))
#: Points with no coincidence in them. A visitor's own can hide a mistake: one point makes a sum
#: equal a mean, and standardised inputs average zero.
PLAIN_XS = np.array([-1.3, 0.4, 1.7, 2.9, 3.6, 5.2, 8.1])
PLAIN_YS = np.array([-2.2, 3.1, 1.4, 7.3, 6.2, 12.9, 14.6])
#: Mistakes that can be made together. Mixed conventions are a dropped minus by their numbers.
COMBINABLE = ("minus", "two", "sum", "input", "swap")
MOST_TOGETHER = 4
BOTH = (0, 1)

#: Mistakes made together, by their keys.
Slips = tuple[str, ...]


class Finding(NamedTuple):
    right: bool
    #: The mistakes named: made together or, where they give the very same numbers, one or another.
    suspects: tuple[str, ...]
    text: str


class Trial(NamedTuple):
    """dw and db at one place, on this many points."""

    slopes: tuple[Slope, Slope]
    size: int


def _trials(gradient: GradientFunction, z: Floats, ys: Floats, loss: str) -> list[Trial]:
    bowl = Bowl.of(z, ys)
    every = (check_gradient(*beside_minimum(bowl, *at), z, ys, gradient, loss) for at in TRIALS)
    usable = (c for c in every if not {c.dw.verdict, c.db.verdict} & {"kink", "noisy"})
    return [Trial((check.dw, check.db), z.size) for check in usable]


def _wrong(trials: list[Trial]) -> set[int]:
    """Which slopes disagree anywhere: 0 for dw, 1 for db."""
    return {at for at in BOTH if any(trial.slopes[at].verdict == "disagrees" for trial in trials)}


def _fits(slips: Slips, trials: list[Trial], which: Iterable[int]) -> bool:
    for (dw, db), size in trials:
        expected, noise = (dw.measured, db.measured), (dw.noise, db.noise)
        for key in slips:
            expected, noise = (MISTAKES[key].effect(*pair, size) for pair in (expected, noise))
        for at in which:
            allowed = ALLOWED_GAP * abs(expected[at]) + abs(noise[at])
            if not abs((dw, db)[at].formula - expected[at]) <= allowed:
                return False
    return True


def _explanations(trials: list[Trial], which: Sequence[int], loss: str) -> list[Slips]:
    """The fewest mistakes that give these numbers: every such set, if there are several."""
    # Only a square has a 2 to drop, and it takes two formulas to swap.
    out = set() if LOSSES[loss].power == 2 else {"two"}
    out |= {"swap"} if len(which) == 1 else set()
    for together in range(1, MOST_TOGETHER + 1):
        keys = [key for key in (MISTAKES if together == 1 else COMBINABLE) if key not in out]
        if fitting := [s for s in combinations(keys, together) if _fits(s, trials, which)]:
            return fitting
    return []


def _accuse(accusation: words.Accusation, explanations: list[Slips], name: str = "") -> str:
    first = explanations[0]
    keys = first if len(first) > 1 else [key for (key,) in explanations]
    *others, last = (words.QUOTED.format(label=MISTAKES[key].account.label) for key in keys)
    values = {"name": name, "first": ", ".join(others) or last, "last": last, "slips": len(keys)}
    if len(first) > 1:
        return accusation.together.format(**values)
    symptom = MISTAKES[first[0]].account.symptom
    if others:
        return f"{accusation.either.format(**values)} {symptom} {words.ALIKE}"
    return f"{accusation.one.format(**values)} {symptom}"


def _named(explanations: list[Slips]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for slips in explanations for key in slips))


def _unknown(name: str, slopes: list[Slope]) -> str:
    """What can be said of a wrong slope that no listed mistake fits."""
    ratios = [s.formula / s.measured for s in slopes if abs(s.measured) > s.noise]
    # Near 1, a small offset would pass for a factor unless the gaps from 1 are alike too.
    steady = len(ratios) > 1 and all(
        math.isclose(r - level, ratios[0] - level, rel_tol=1e-4) for r in ratios for level in (0, 1)
    )
    said = words.UNKNOWN.format(name=name)
    if steady and len(ratios) == len(slopes) and 0 < abs(ratios[0]) < math.inf:
        digits = digits_apart(ratios[0], 1, 3)
        return f"{said} {words.STEADY_RATIO.format(ratio=number(ratios[0], digits))}"
    return said


def lookalikes(key: str, experiment: Experiment) -> Finding:
    """What checks on these points alone can tell of a listed mistake. They may not show it."""
    formulas = Formulas(MISTAKES[key].dw, MISTAKES[key].db)
    trials = _trials(formulas, experiment.z, experiment.points.ys, "squared")
    if not _wrong(trials):
        return Finding(True, (), words.HIDES)
    fitting: list[Slips] = [(k,) for k in MISTAKES if k == key or _fits((k,), trials, BOTH)]
    return Finding(False, _named(fitting), _accuse(words.BOTH_LOOK_LIKE, fitting))


def name_mistake(
    gradient: GradientFunction, experiment: Experiment, loss: str = "squared"
) -> Finding:
    """Check at several places away from the minimum, on these points and on plain ones."""
    own = _trials(gradient, experiment.z, experiment.points.ys, loss)
    if not own:
        return Finding(False, (), words.NO_VERDICT)
    trials = own + _trials(gradient, PLAIN_XS, PLAIN_YS, loss)
    wrong, shown = _wrong(trials), _wrong(own)
    if not wrong:
        return Finding(True, (), words.NO_MISTAKE)
    if both := _explanations(trials, BOTH, loss):
        accusation = words.BOTH_LOOK_LIKE if shown else words.HIDDEN_LOOKS_LIKE
        return Finding(False, _named(both), _accuse(accusation, both))
    named: list[Slips] = []
    sentences = []
    for at, name in enumerate(("dw", "db")):
        fitting = _explanations(trials, (at,), loss) if at in wrong else []
        named += fitting
        if at in wrong - shown:
            sentences.append(words.FAILS_ELSEWHERE.format(name=name))
        if fitting:
            sentences.append(_accuse(words.ONE_LOOKS_LIKE, fitting, name))
        elif at in shown:
            sentences.append(_unknown(name, [trial.slopes[at] for trial in trials]))
        elif at not in wrong:
            sentences.append(words.IS_RIGHT.format(name=name))
    if wrong - shown and experiment.standardised:
        raw = _trials(gradient, experiment.points.xs, experiment.points.ys, loss)
        if _wrong(raw) - shown:
            sentences.append(words.STANDARDISING_HIDES)
    return Finding(False, _named(named), " ".join(sentences))
