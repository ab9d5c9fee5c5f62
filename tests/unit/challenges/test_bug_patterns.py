"""Each bug pattern is reported for code that has it, and no cause is reported without evidence."""

from collections import defaultdict
from itertools import combinations

import pytest

from lab.challenges.cases import cases
from lab.challenges.problems import Problem
from lab.challenges.results import SIGNATURES, matches
from lab.challenges.slips import naming
from lab.challenges.slips.causes import CAUSES
from tests.helpers import bug_patterns
from tests.helpers.bug_patterns import build_source
from tests.helpers.challenges import grade_in_harness

BUG_PATTERNS = list(bug_patterns.iterate_bug_patterns())
#: The functions whose cases cover the pattern tables that a function shares with them.
SHARED_TABLES = {
    "gradients": ["mse"],
    "gradient_gaps": ["measure_slope"],
    **dict.fromkeys(
        ("descend", "descend_momentum", "descend_batches"), ("mse", "gradients", "descend")
    ),
}


def get_table_keys(function):
    return {key for table in naming.RECIPES[function].tables for key in table if key}


@pytest.mark.parametrize(
    ("function", "key", "source"), BUG_PATTERNS, ids=["-".join(row[:2]) for row in BUG_PATTERNS]
)
def test_bug_pattern_is_the_only_cause(function, key, source):
    verdict = grade_in_harness(source).verdicts[function]
    assert (verdict.status, verdict.causes) == ("failed", (CAUSES[key.partition(":")[0]],))


def test_every_bug_pattern_has_a_case_and_a_message():
    covered = defaultdict(set)
    for function, key, _ in BUG_PATTERNS:
        covered[function].add(key)
    for function in SIGNATURES:
        shared = (covered[other] for other in SHARED_TABLES.get(function, ()))
        assert get_table_keys(function) <= covered[function].union(*shared)
    assert {key.partition(":")[0] for _, key, _ in BUG_PATTERNS} == CAUSES.keys()


@pytest.mark.parametrize(
    ("function", "edits", "expected_keys"),
    [
        ("mse", "errors = w * z - ys | loss = sum(squares)", {"no-b", "sum"}),
        (
            "gradients",
            "errors = ys - predictions | 2 * sum | sum | / n | ",
            {"flipped", "no-two", "sum"},
        ),
        # Only the main fields match a pattern.
        ("standardize", "z = xs / sd | z, mean, sd | z, mean + 1, sd", {"z-not-centred"}),
        ("closed_form", "w = szy / n | b = 17", {"covariance-only"}),
        ("descend", "gradient = get_gradient(0, 0, z, ys) | loss = 17", {"stale"}),
        # No pattern matches.
        ("standardize", "z, mean, sd | z, mean + 1, sd", set()),
        ("mse", "loss = squares.mean() * 1.001", set()),
        ("descend", "loss = 17", set()),
        ("descend", "theta, history = np.ones(2), [] | loss = 17", set()),
    ],
)
def test_combined_and_unknown_bugs(function, edits, expected_keys):
    template = getattr(bug_patterns, function.upper()).partition("---")[0]
    marking = grade_in_harness(build_source(template, edits.split(" | ")))
    assert marking.verdicts[function].status == "failed"
    assert set(marking.verdicts[function].causes) == {CAUSES[key] for key in expected_keys}


def make_mse_evidence(w, ys, actual):
    """Return a result of `mse` at b = 0 and z = 1, where each error is w - y."""
    expected = sum((w - y) ** 2 for y in ys) / len(ys)
    result = actual if isinstance(actual, Problem) else {"loss": actual}
    return naming.Evidence((w, 0.0, (1.0,) * len(ys), ys), {"loss": expected}, result)


def test_ambiguous_evidence_names_no_cause():
    """With two rows, a doubled loss equals the sum of squares."""
    assert naming.causes("mse", [make_mse_evidence(3.0, (1.0, 8.0), 29.0)]) == ()


@pytest.mark.parametrize(
    ("match_count", "last_result", "expected"),
    [(3, Problem(""), True), (2, Problem(""), False), (3, 1e30, True), (3, 5.0, False)],
)
def test_diverged_prediction_is_ignored_given_three_matches(match_count, last_result, expected):
    matching = make_mse_evidence(3.0, (1.0,), 2.0)
    diverged = make_mse_evidence(1e6, (1.0,), last_result)._replace(wanted={"loss": 1.0})
    evidence = [matching] * match_count + [diverged]
    assert naming.fits("mse", frozenset({"loss-halved"}), evidence, ["loss"]) is expected


@pytest.mark.parametrize("function", SIGNATURES)
def test_bug_patterns_give_distinct_results(function):
    inputs = [case.arguments for case in cases(function, "")[:4] if not case.edge]
    results = {
        patterns: [naming.predicted(function, patterns, arguments) for arguments in inputs]
        for patterns in [frozenset(), *naming.candidates(function, 1)]
    }
    collisions = [
        {key.partition(":")[0] for key in first | second} if first else ["correct", *second]
        for first, second in combinations(results, 2)
        if all(map(matches, results[first], results[second], strict=True))
    ]
    assert [keys for keys in collisions if len(keys) > 1] == []
