"""No incorrect mutant of a solution passes, no equivalent one fails, and each cause is accurate.

A mutant's behaviour is measured on random inputs that the grader does not use.
"""

import ast
import random

import numpy as np
import pytest

from lab.challenges.cases import Lambda
from lab.challenges.harness import plain
from lab.challenges.problems import Problem
from lab.challenges.results import SIGNATURES, matches, numbers_of, read
from lab.challenges.slips import naming
from lab.challenges.slips.causes import CAUSES
from tests.helpers.challenges import WITH_EXTRAS, grade_in_harness
from tests.helpers.mutants import generate_mutants
from tests.helpers.sweeps import parametrize_size

REFERENCE = {d.name: d for d in ast.parse(WITH_EXTRAS).body}
CAUSE_KEYS = {cause: key for key, cause in CAUSES.items()}
CALLEES = {
    "descend": ("mse", "gradients"),
    "gradient_gaps": ("measure_slope",),
    "descend_momentum": ("mse", "gradients"),
    "descend_batches": ("mse", "gradients"),
}


def generate_arguments(function, rng):
    def draw_uniform(size=3.0):
        return rng.uniform(-size, size)

    n, shift, scale = rng.randint(4, 11), draw_uniform(2), rng.uniform(0.3, 1.5)
    z = tuple(shift + scale * draw_uniform(1.5) for _ in range(n))
    slope, intercept, curvature = draw_uniform(), draw_uniform(8), draw_uniform(1)
    points = z, tuple(intercept + slope * x + draw_uniform() for x in z)
    run = (*points, rng.uniform(0.005, 0.04), rng.randint(2, 12))
    curve = Lambda("", lambda x: np.sin(slope * x) + curvature * x)
    loss = Lambda("", lambda w, b: np.sin(w * b) + slope * w + curvature * b**3)
    formula = Lambda("", lambda w, b: (slope + b, intercept * w))
    return {
        "standardize": (z,),
        "mse": (draw_uniform(), draw_uniform(), *points),
        "gradients": (draw_uniform(), draw_uniform(), *points),
        "closed_form": points,
        "descend": run,
        "measure_slope": (curve, draw_uniform(), rng.uniform(0.1, 0.6)),
        "gradient_gaps": (loss, formula, draw_uniform(), draw_uniform(), rng.uniform(0.1, 0.6)),
        "descend_momentum": (*run, rng.uniform(0.2, 0.95)),
        "descend_batches": (*run, rng.randint(1, n + 1)),
    }[function]


def iterate_results(source, function, inputs):
    names = {}
    exec(source, names)  # noqa: S102
    for arguments in inputs:
        try:
            with np.errstate(all="ignore"):
                value = names[function](*(list(a) if type(a) is tuple else a for a in arguments))
            yield read(function, plain(value))
        except Exception:
            yield Problem("")


def is_cause_accurate(keys, function, inputs, expected, actual):
    """Return whether the bug patterns `keys` alone turn the results `expected` into `actual`."""
    evidence = [naming.Evidence(*row) for row in zip(inputs, expected, actual, strict=True)]
    if keys == {"constant"}:
        return all(result == actual[0] for result in actual)
    if keys == {"rounded"}:
        return all(
            np.allclose(*map(numbers_of, pair), atol=0.5)
            for pair in zip(expected, actual, strict=True)
        )
    if keys == {"exact-line"}:
        return all(np.allclose([r["w"], r["b"]], np.polyfit(*a[:2], 1)) for a, _, r in evidence)
    if keys == {"another-start"}:
        return all(
            is_descent_from_other_start(*arguments[:3], result) for arguments, _, result in evidence
        )
    if keys <= naming.OF_DESCEND.keys():
        samples = [
            naming.Sample([np.array(a[0]), np.array(a[1]), *a[2:]], *r) for a, *r in evidence
        ]
        return keys == {"own-rate"} or naming.OF_DESCEND[next(iter(keys))](samples)
    pattern_sets = naming.candidates(function, len(keys))
    pattern_sets = [
        patterns for patterns in pattern_sets if {key.partition(":")[0] for key in patterns} == keys
    ]
    fields = naming.RECIPES[function].main or SIGNATURES[function].fields
    if all(matches(result, reference, fields) for _, reference, result in evidence):
        fields = SIGNATURES[function].fields
    return any(naming.fits(function, patterns, evidence, fields) for patterns in pattern_sets)


def is_descent_from_other_start(z, ys, lr, result):
    """Return whether `result` is gradient descent from a nonzero start, by inverting each step."""
    design, theta = np.column_stack([z, np.ones(len(z))]), np.array([result["w"], result["b"]])
    step_scale = 2 * lr / len(z)
    for loss in reversed(result["history"]):
        if loss != pytest.approx(np.mean((design @ theta - ys) ** 2), rel=1e-4):
            return False
        theta = np.linalg.solve(
            np.eye(2) - step_scale * design.T @ design, theta - step_scale * design.T @ ys
        )
    return not np.allclose(theta, 0, atol=1e-6)


@parametrize_size("sample_size", sample=3, full=None)
@pytest.mark.parametrize("function", SIGNATURES)
def test_mutant_verdicts_match_behaviour(function, sample_size):
    rng = random.Random(function)
    inputs = [generate_arguments(function, rng) for _ in range(12)]
    callees = "".join(f"{ast.unparse(REFERENCE[name])}\n" for name in CALLEES.get(function, ()))
    expected = list(iterate_results(WITH_EXTRAS, function, inputs))
    constant_inputs = [((-3.0,) * 4,), ((5.0,),)] if function == "standardize" else []
    mutants = list(generate_mutants(REFERENCE[function]))
    assert len(mutants) > 50
    errors = []
    for mutant in rng.sample(mutants, sample_size) if sample_size else mutants:
        source = callees + mutant
        verdict = grade_in_harness(source).verdicts[function]
        actual = list(iterate_results(source, function, inputs))
        # A mutated guard differs only on rare inputs, such as the one that failed.
        rare = constant_inputs + ([verdict.failed.case.arguments] if verdict.failed else [])
        pairs = [*zip(actual, expected, strict=True)]
        pairs += zip(
            *(iterate_results(s, function, rare) for s in (source, WITH_EXTRAS)), strict=True
        )
        if all(matches(*pair) for pair in pairs) != (verdict.status == "passed"):
            errors.append((verdict.status, mutant))
        keys = {CAUSE_KEYS[cause] for cause in verdict.causes if cause in CAUSE_KEYS}
        if keys and not is_cause_accurate(keys, function, inputs, expected, actual):
            errors.append((keys, mutant))
    assert errors == []


@pytest.mark.exhaustive
def test_mutant_count_matches_documentation():
    assert sum(len([*generate_mutants(function)]) for function in REFERENCE.values()) == 4133
