"""Naming a mistake: only one that gives the learner's numbers on every input, with no rival."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import combinations, pairwise, product
from typing import Any, NamedTuple

import numpy as np

from lab.challenges.problems import Problem
from lab.challenges.results import RUN, Result, close, matches, numbers_of
from lab.challenges.slips import descents, formulas, update_rules
from lab.challenges.slips.causes import CAUSES, Cause
from lab.challenges.slips.choices import RIGHT, Slips

RECIPES = formulas.RECIPES | descents.RECIPES
#: A slip that makes a result this many times too large has diverged, or divided by rounding.
#: Its digits there are chance, and say nothing for it or against it.
WILD = 1e9
#: A slip must be borne out by this many inputs.
WITNESSES = 3
#: A start is worked back from a run's end only while that loses fewer digits than this.
RECOVERABLE = 1e4
#: Results that agree to this share are right but for their last digits.
NEARLY = 1e-4


class Evidence(NamedTuple):
    #: Lists are tuples here, so that a slip's result on them can be kept.
    arguments: tuple[Any, ...]
    wanted: Result
    got: Result | Problem


def _arrays(arguments: tuple[Any, ...]) -> list[Any]:
    return [np.array(given) if isinstance(given, tuple) else given for given in arguments]


def _listed(result: Result) -> Result:
    return {name: np.asarray(value, dtype=float).tolist() for name, value in result.items()}


@lru_cache(maxsize=20_000)
@np.errstate(all="ignore")
def predicted(function: str, slips: Slips, arguments: tuple[Any, ...]) -> Result:
    return _listed(RECIPES[function].cook(slips, *_arrays(arguments)))


@cache
def candidates(function: str, size: int) -> list[Slips]:
    """Every way to make this many slips, each in another part of the function."""
    wrong = [[key for key in table if key != RIGHT] for table in RECIPES[function].tables]
    return [frozenset(keys) for parts in combinations(wrong, size) for keys in product(*parts)]


def fits(function: str, slips: Slips, evidence: Sequence[Evidence], fields: Sequence[str]) -> bool:
    witnesses = 0
    for arguments, wanted, got in evidence:
        guess = predicted(function, slips, arguments)
        alike = isinstance(got, dict) and len(numbers_of(got)) == len(numbers_of(guess))
        if alike and matches(got, guess, fields):
            witnesses += 1
            continue
        most = WILD * max(1, *map(abs, numbers_of(wanted)))
        if all(abs(number) < most for number in numbers_of(guess)):
            return False
        if isinstance(got, dict) and all(abs(number) < most for number in numbers_of(got)):
            return False
    return witnesses >= min(WITNESSES, len(evidence))


def _from_the_tables(
    function: str, evidence: Sequence[Evidence], fields: Sequence[str], size: int
) -> set[frozenset[str]]:
    """The sets of causes that fit. More than one are rivals."""
    fitting = (s for s in candidates(function, size) if fits(function, s, evidence, fields))
    return {frozenset(key.partition(":")[0] for key in slips) for slips in fitting}


class Sample(NamedTuple):
    """Evidence in which there is a result."""

    arguments: list[Any]
    wanted: Result
    got: Result


def _run(*arguments: Any, **options: Any) -> Result:
    return _listed(descents.run(descents.NONE, *arguments, **options))


def _another_start(sample: Sample) -> bool:
    """A run's end is an affine function of its start, so the start can be worked back."""
    (z, _, lr, steps), wanted, got = sample
    step = np.eye(2) - 2 * lr * np.array([[np.mean(z * z), z.mean()], [z.mean(), 1]])
    whole = np.linalg.matrix_power(step, steps)
    if np.linalg.svd(whole, compute_uv=False)[-1] * RECOVERABLE < 1:
        return len(got["history"]) == steps and all(close(got[p], wanted[p], NEARLY) for p in "wb")
    start = np.linalg.solve(whole, [got[p] - wanted[p] for p in "wb"])
    return not matches(got, wanted) and matches(got, _run(*sample.arguments, start=start))


def _carries_on(samples: Sequence[Sample]) -> bool:
    return all(
        matches(sample.got, _run(*sample.arguments, start=[last.got[p] for p in "wb"]), "wb")
        for last, sample in pairwise(samples)
    )


def _stops_early(sample: Sample) -> bool:
    (z, ys, lr, steps), wanted, got = sample
    taken = len(got["history"])
    return close(got["history"], wanted["history"][:taken]) and any(
        matches(got, _run(z, ys, lr, end), "wb") for end in (taken, min(taken + 1, steps))
    )


def _own_steps(samples: Sequence[Sample]) -> bool:
    lengths = {len(sample.got["history"]) for sample in samples}
    taken = min(lengths)
    return (
        len(lengths) == 1
        and 1 < taken <= 10_000
        and all(matches(got, _run(*given[:3], taken)) for given, _, got in samples[:WITNESSES])
    )


def _own_rate(samples: Sequence[Sample]) -> bool:
    given, wanted, got = samples[0]  # It has one step, whose length is the rate's.
    rate = given[2] * got["b"] / wanted["b"]
    return all(matches(s.got, _run(*s.arguments[:2], rate, s.arguments[3])) for s in samples)


def _uses_update_rule(cause: str, samples: Sequence[Sample]) -> bool:
    """Return whether one variant of the update rule `cause` gives w and b on every sample."""
    runs = [
        ((tuple(z), tuple(ys), lr, steps), [actual["w"], actual["b"]])
        for (z, ys, lr, steps), _, actual in samples
    ]
    return any(
        all(close(update_rules.run_update_rule(*variant, *given), end) for given, end in runs)
        for variant in update_rules.iterate_variants(cause)
    )


def _history_kept(sample: Sample) -> bool:
    tail = sample.got["history"][-len(sample.wanted["history"]) :]
    return matches(sample.got | {"history": tail}, sample.wanted)


def _rounded(samples: Sequence[Sample]) -> bool:
    def to(digits: int, sample: Sample) -> bool:
        got, wanted = numbers_of(sample.got), numbers_of(sample.wanted)
        return len(got) == len(wanted) and all(
            close(mine, right) or mine == round(right, digits)
            for mine, right in zip(got, wanted, strict=True)
        )

    return any(all(to(digits, sample) for sample in samples) for digits in range(8))


def _each(test: Callable[[Sample], bool]) -> Callable[[Sequence[Sample]], bool]:
    return lambda samples: all(map(test, samples))


def _nearly(sample: Sample) -> bool:
    return close(numbers_of(sample.got), numbers_of(sample.wanted), NEARLY)


def _growing(samples: Sequence[Sample]) -> bool:
    lengths = [len(sample.got["history"]) - len(sample.wanted["history"]) for sample in samples]
    return lengths == sorted(set(lengths)) and all(map(_history_kept, samples))


Test = Callable[[Sequence[Sample]], bool]
#: Causes with a number of their own, which no table can list.
OF_DESCEND: dict[str, Test] = {
    "another-start": _each(_another_start),
    "stops-early": _each(_stops_early),
    "own-steps": _own_steps,
    "own-rate": _own_rate,
    "history-kept": _growing,
    **{cause: partial(_uses_update_rule, cause) for cause in update_rules.UPDATE_RULES},
}
#: What can still be said when no cause is found, best first.
OF_ANY: dict[str, Test] = {
    "rounded": _rounded,
    "nearly": _each(_nearly),
    "constant": lambda samples: all(sample.got == samples[0].got for sample in samples),
}


def _explanations(function: str, evidence: Sequence[Evidence]) -> Iterator[set[frozenset[str]]]:
    """The simplest kind first."""
    recipe, fields = RECIPES[function], list(evidence[0].wanted)
    samples = [
        Sample(_arrays(arguments), wanted, got)
        for arguments, wanted, got in evidence
        if isinstance(got, dict) and all(map(math.isfinite, numbers_of(got)))
    ]
    whole = len(samples) == len(evidence)
    yield _from_the_tables(function, evidence, fields, 1)
    if whole and function == "descend":
        if all(matches(got, _exact(given), RUN[:2]) for given, _, got in samples):
            yield {frozenset({"exact-line"})}
        if _carries_on(samples):  # It is another start too, and says more.
            yield {frozenset({"carries-on"})}
        yield {frozenset({key}) for key, test in OF_DESCEND.items() if test(samples)}
    main = recipe.main and not all(matches(got, wanted, recipe.main) for _, wanted, got in evidence)
    for size in range(2, recipe.most + 1):
        yield _from_the_tables(function, evidence, fields, size)
    for size in (1, 2) if main else ():
        yield _from_the_tables(function, evidence, recipe.main, size)
    yield from ({frozenset({key})} for key, test in OF_ANY.items() if whole and test(samples))


def _exact(given: list[Any]) -> Result:
    return _listed(RECIPES["closed_form"].cook(descents.NONE, *given[:2]))


def causes(function: str, evidence: Sequence[Evidence]) -> tuple[Cause, ...]:
    """The fewest slips that together give these results; or none, if others as few would too."""
    with np.errstate(all="ignore"):
        found = next(filter(None, _explanations(function, evidence)), set())
    named = found.pop() if len(found) == 1 else ()
    return tuple(cause for key, cause in CAUSES.items() if key in named)
