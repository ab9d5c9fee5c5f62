"""A failure is attributed to the function that causes it, and not to its callers."""

import pytest

from lab.challenges import words
from lab.challenges.slips.causes import CAUSES
from tests.helpers.challenges import (
    WITH_EXTRAS,
    grade_in_harness,
    grade_in_sandbox,
    replace_in_solution,
)

MUTATION, STEP_SHORT = words.CHANGES_INPUT[0], CAUSES["step-short"].label
DESCENTS = ["descend", "descend_momentum", "descend_batches"]
ERRORS = "    errors = [w * x + b - y for x, y in zip(z, ys)]\n"
ERRORS_IN_PLACE = "    ys[:] = errors = [w * x + b - y for x, y in zip(z, ys)]\n"
MUTATING_MSE = replace_in_solution(f"{ERRORS}    return", f"{ERRORS_IN_PLACE}    return")
MUTATING_GRADIENTS = replace_in_solution(f"{ERRORS}    dw", f"{ERRORS_IN_PLACE}    dw")
MUTATING_STANDARDIZE = replace_in_solution(
    "    return [(x - mean) / sd for x in xs], mean, sd",
    "    xs[:] = [(x - mean) / sd for x in xs]\n    return xs, mean, sd",
)
MUTATING_CLOSED_FORM = replace_in_solution(
    "    return w, mean_y -", "    ys.clear()\n    return w, mean_y -"
)
UPDATE = "        w, b = w - lr * dw, b - lr * db\n"


def summarize_failures(marking):
    return {
        name: [cause.label for cause in verdict.causes] or verdict.because
        for name, verdict in marking.verdicts.items()
        if verdict.status == "failed"
    }


@pytest.mark.parametrize(
    ("source", "callees", "caller"),
    [
        (MUTATING_MSE, ("mse",), "descend"),
        (MUTATING_GRADIENTS, ("gradients",), "descend"),
        (replace_in_solution(ERRORS, ERRORS_IN_PLACE), ("mse", "gradients"), "descend"),
        (
            replace_in_solution(
                "mean_z, mean_y = sum(z) / len(z),",
                "mean_z, mean_y = standardize(z)[1],",
                MUTATING_STANDARDIZE,
            ),
            ("standardize",),
            "closed_form",
        ),
        (
            replace_in_solution(
                "history = []", "history, target = [], closed_form(z, ys)", MUTATING_CLOSED_FORM
            ),
            ("closed_form",),
            "descend",
        ),
    ],
    ids=["mse", "gradients", "both", "standardize", "closed_form"],
)
def test_mutating_callee_is_blamed(source, callees, caller):
    expected = {callee: [MUTATION] for callee in callees} | {caller: callees}
    assert summarize_failures(grade_in_sandbox(source)) == expected


def test_caller_of_mutating_function_keeps_own_cause():
    marking = grade_in_sandbox(
        replace_in_solution("range(steps)", "range(1, steps)", MUTATING_GRADIENTS)
    )
    assert summarize_failures(marking) == {
        "gradients": [MUTATION],
        "descend": [STEP_SHORT],
    }


def test_harmless_mutation_is_only_a_remark():
    source = replace_in_solution(
        "= gradients(w, b, z, ys)", "= gradients(w, b, z, ys[:])", MUTATING_GRADIENTS
    )
    marking = grade_in_sandbox(source)
    assert marking.passed == 4
    assert words.REMARK_CHANGES_INPUT in marking.verdicts["gradients"].remarks[0]
    wrong_caller = grade_in_sandbox(replace_in_solution("range(steps)", "range(1, steps)", source))
    assert summarize_failures(wrong_caller) == {"descend": [STEP_SHORT]}


def test_function_that_corrupts_own_input_is_blamed():
    source = replace_in_solution(UPDATE, f"{UPDATE}        ys[0] -= w * z[0] + b\n")
    marking = grade_in_sandbox(source)
    assert summarize_failures(marking) == {"descend": [MUTATION]}
    assert marking.verdicts["descend"].likely == words.CHANGES_INPUT[1].format(names="ys")


@pytest.mark.parametrize(
    ("old", "new", "callees", "callers"),
    [
        ("2 * error", "error", ("gradients",), DESCENTS),
        ("error * error for", "error for", ("mse",), DESCENTS),
        ("w * x + b - y", "w * x - y", ("mse", "gradients"), DESCENTS),
        ("def measure_slope(", "def unrelated(", ("measure_slope",), ["gradient_gaps"]),
        ("(2 * h)", "h", ("measure_slope",), ["gradient_gaps"]),
    ],
)
def test_caller_of_incorrect_function_has_no_own_cause(old, new, callees, callers):
    verdicts = grade_in_sandbox(replace_in_solution(old, new, WITH_EXTRAS)).verdicts
    blamed = {name: (v.because, v.causes, v.remarks) for name, v in verdicts.items() if v.because}
    assert blamed == dict.fromkeys(callers, (callees, (), ()))
    assert verdicts[callers[0]].likely == words.BECAUSE.format(
        len(callees), function=callers[0], others=" and ".join(callees)
    )


def test_caller_of_incorrect_standardize_has_no_own_cause():
    source = (
        replace_in_solution("xs], mean, sd", "xs], sd, mean")
        + """
def closed_form(z, ys):
    scaled, mean, sd = standardize(z)
    w = sum(x * y for x, y in zip(scaled, ys)) / len(z) / sd
    return w, sum(ys) / len(ys) - w * mean
"""
    )
    assert grade_in_sandbox(source).verdicts["closed_form"].because == ("standardize",)


def test_caller_with_own_bug_is_retried_with_reference_callee():
    source = replace_in_solution("2 * error", "error").replace("range(steps)", "range(1, steps)")
    verdict = grade_in_sandbox(source).verdicts["descend"]
    assert (verdict.causes, verdict.because) == ((CAUSES["step-short"],), ())
    assert verdict.remarks == (words.WITH_STAND_INS.format(1, others="gradients"),)


def test_mutated_array_is_reported():
    marking = grade_in_harness("""
import numpy
def standardize(xs):
    mean, sd = xs.mean(), xs.std()
    xs -= mean
    return xs / (sd or 1), mean, sd
def closed_form(z, ys):
    scaled, _, sd = standardize(xs=z)
    w = (scaled * ys).mean() / sd
    return w, ys.mean() - w * z.mean()
""")
    assert summarize_failures(marking) == {
        "standardize": [MUTATION],
        "closed_form": ("standardize",),
    }
    assert marking.verdicts["standardize"].lines()[1:] == [
        words.BEFORE_CALL.format(arguments="xs = [-1, 0.5, 4, 0.5]"),
        words.AFTER_CALL.format(arguments="xs = [-2, -0.5, 3, -0.5]"),
    ]
