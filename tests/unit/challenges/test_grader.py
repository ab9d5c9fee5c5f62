"""Which programs pass, and what is reported about the code outside the graded functions."""

import json

import pytest

from lab.challenges import problems, words
from lab.challenges.cases import cases
from lab.challenges.feedback import Verdict
from lab.challenges.jobs import perform, read_report
from lab.challenges.marking import Mark, mark
from lab.challenges.syllabus import syllabus
from tests.helpers.challenges import (
    NUMPY,
    SOLUTION,
    WITH_EXTRAS,
    grade_in_harness,
    grade_in_sandbox,
    replace_in_solution,
    run_in_process,
)

STANDARDIZE, LOSS_AND_GRADIENTS, DESCEND, CLOSED_FORM = (c.solution for c in syllabus().challenges)


@pytest.fixture(params=[grade_in_sandbox, grade_in_harness], ids=["sandbox", "harness"])
def grade(request):
    return request.param


def get_statuses(marks):
    return [mark.status for mark in marks]


def test_reference_solutions_pass_without_remarks(grade):
    marking = grade(WITH_EXTRAS)
    assert (marking.passed, get_statuses(marking.every)) == (4, ["passed"] * 7)
    assert [verdict.remarks for verdict in marking.verdicts.values() if verdict.remarks] == []
    assert (marking.problem, marking.notes, marking.console) == (None, (), "")
    assert not marking.wants_more


def test_starter_code_is_unwritten(grade):
    marking = grade(syllabus().starter)
    assert (marking.passed, get_statuses(marking.every)) == (0, ["unwritten"] * 7)
    assert " 39.0 " in marking.console


def test_score_counts_only_selected_challenges():
    marking = grade_in_harness(CLOSED_FORM + syllabus().every[4].solution)
    assert get_statuses(marking.marks) == ["unwritten"] * 3 + ["passed"]
    assert (marking.passed, get_statuses(marking.extras)) == (1, ["passed"] + ["unwritten"] * 2)
    selected = marking.counting((0, 3, 4))
    assert (selected.passed, len(selected.marks), len(selected.every)) == (2, 3, 7)
    assert get_statuses(selected.extras) == ["unwritten"] * 4


@pytest.mark.parametrize(
    "statuses", [("unmarked", "failed"), ("unwritten", "unmarked"), ("passed", "unwritten")]
)
def test_challenge_takes_most_severe_status(statuses):
    verdicts = [Verdict("mse", status) for status in statuses]
    assert Mark(syllabus().every[1], verdicts).status == statuses[1]


def test_praise_depends_on_challenge():
    *others, closed_form = (Mark(challenge, []).praise for challenge in syllabus().challenges)
    assert others == [words.RIGHT, words.RIGHT, words.RIGHT_DESCENT]
    assert "2,216 " in closed_form


def test_dict_and_named_tuple_results_are_read_by_name(grade):
    source = SOLUTION.replace("return w, b, history", "return {'history': history, 'b': b, 'w': w}")
    source = replace_in_solution(
        "return w, mean_y - w * mean_z", "return Fit(mean_y - w * mean_z, w)", source
    )
    header = "from collections import namedtuple\nFit = namedtuple('Fit', 'b w')\n"
    assert grade(header + source).passed == 4


def test_unguarded_formulas_pass_with_remarks():
    source = STANDARDIZE.replace("min(xs) == max(xs)", "sum(xs) / len(xs) == min(xs)")
    verdicts = grade_in_sandbox(source + CLOSED_FORM.replace("min(z) == max(z)", "False")).verdicts
    assert verdicts["standardize"].status == verdicts["closed_form"].status == "passed"
    (rounding,), (constant,) = verdicts["standardize"].remarks, verdicts["closed_form"].remarks
    assert "[0.1, 0.1, 0.1]" in rounding and rounding.endswith(words.REMARK_ROUNDING)
    assert "ZeroDivisionError" in constant and constant.endswith(words.REMARK_NO_SPREAD)


def test_failure_with_zero_steps_is_a_remark():
    source = LOSS_AND_GRADIENTS + DESCEND.replace("range(steps)", "range(steps or 1)")
    (remark,) = grade_in_harness(source).verdicts["descend"].remarks
    assert remark.endswith(words.REMARK_NO_STEPS)


def test_input_mutation_and_integer_truncation_are_remarks():
    in_place = "    xs[:] = (xs - (mean := xs.mean())) / (sd or 1)\n    return xs, mean, sd\n"
    old = "    return (xs - xs.mean()) / sd if sd else 0 * xs, xs.mean(), sd\n"
    verdict = grade_in_harness(replace_in_solution(old, in_place, NUMPY)).verdicts["standardize"]
    assert verdict.status == "passed"
    assert words.REMARK_CHANGES_INPUT in verdict.remarks[-2]
    assert "z = [-1, 0, 1]" in verdict.remarks[-1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("theta[:1], theta[1:], history", "*theta.reshape(2, 1, 1), history[:, None]"),
        ("theta[:1], theta[1:], history", "*theta, __import__('pandas').Series(history)"),
        ("xs.mean(), sd", "xs.mean(keepdims=True), np.array([sd])"),
    ],
    ids=["columns", "series", "one-element"],
)
def test_numpy_code_may_return_arrays(old, new):
    assert grade_in_harness(replace_in_solution(old, new, NUMPY)).passed == 4


@pytest.mark.parametrize(("bug", "status"), [("", "passed"), (" + 1", "failed")])
def test_list_code_that_imports_numpy_is_retried_with_lists(bug, status):
    source = STANDARDIZE.replace("min(xs) == max(xs)", "xs == [xs[0]] * len(xs)")
    marking = grade_in_harness(f"import numpy\n{source.rstrip()}{bug}")
    verdict = marking.verdicts["standardize"]
    assert (verdict.status, verdict.problem) == (status, None)
    assert marking.script.listed == {"standardize"}


@pytest.mark.parametrize(
    ("statements", "error_type", "notes"),
    [
        ("if __name__ == '__main__':\n    size = float(input('m2? '))", "EOFError", ()),
        ("while True:\n  try: float(input())\n  except ValueError: pass", "EOFError", ()),
        ("print(1 / 0)\nundefined", "ZeroDivisionError", ()),
        ("exit()", "SystemExit", ()),
        ("rows = open('data.csv').readlines()", "FileNotFoundError", (words.NO_FILE,)),
        (
            "import not_installed.pyplot as plt\nplt.plot(M2)",
            None,
            (words.WITHOUT_MODULES.format(1, modules="not_installed"),),
        ),
    ],
    ids=["input", "input-loop", "error", "exit", "file", "module"],
)
def test_top_level_error_is_reported_without_affecting_score(grade, statements, error_type, notes):
    marking = grade(f"{STANDARDIZE}\n{statements}\n{CLOSED_FORM}")
    assert (marking.passed, marking.notes) == (2, notes)
    assert getattr(marking.problem, "kind", None) == error_type


@pytest.mark.parametrize(
    "statements",
    [
        "standardize = standardize(M2)",
        "sum = 0\nfor price in PRICE:\n    sum += price",
        "z, mean, sd = standardize(M2)",
        "standardize = (lambda inner: lambda *args: inner(*args))(standardize)",
    ],
)
def test_top_level_variable_may_shadow_a_function(grade, statements):
    source = replace_in_solution("sum(z) / len(z), sum(ys)", "mean(z), sum(ys)", CLOSED_FORM)
    marking = grade(f"from statistics import mean\n{STANDARDIZE}{source}\n{statements}")
    assert (marking.passed, marking.problem) == (2, None)


def test_missing_plotting_library_is_stubbed():
    source = (
        "import math, plotly.not_installed as plt\nfigure, axes = plt.subplots()\n"
        "axes[0].limits['x'] = math.pi\n"
    )
    marking = grade_in_harness(
        source + CLOSED_FORM.replace("    mean_z,", "    axes.plot(z)\n    mean_z,")
    )
    assert (marking.passed, marking.problem) == (1, None)


def test_missing_module_leaves_dependent_function_unmarked():
    source = "from not_installed import fit\n" + CLOSED_FORM.replace("together /", "fit(z) /")
    verdict = grade_in_harness(source).verdicts["closed_form"]
    assert verdict.status == "unmarked"
    assert (verdict.problem.kind, verdict.problem.line) == (problems.MISSING, 1)


def test_console_labels_output_of_each_graded_call(grade):
    console = grade("print('first')\ndef standardize(xs):\n    print(len(xs))").console
    header = words.PRINTED_BY.format(call="standardize(xs = [3, 14, 1, 8])")
    assert console.startswith(f"first\n{header}\n4\n")
    assert console.splitlines()[2::2] == ["4", "3", "5", "40", "4", "7"]  # No edge case prints.


@pytest.mark.parametrize(
    ("source", "is_divergence"),
    [
        (f"{DESCEND}print(descend(M2, PRICE, 0.1, 20)[:2])", True),
        (f"{DESCEND}descend(M2, PRICE, 0.1, 20)[0] ** 20", True),
        (f"{DESCEND}print(descend(M2, PRICE, 0.1, 2)[:2])", False),
        (f"{DESCEND}print(1e99)", False),
        ("def descend(z, ys, lr, steps): ...\nprint(descend(1, 2, 3, 4), 1e99)", False),
    ],
    ids=["printed", "raised", "finite", "unrelated", "unwritten"],
)
def test_diverged_top_level_run_gets_a_note(source, is_divergence):
    notes = grade_in_harness(LOSS_AND_GRADIENTS + source).notes
    assert notes == ((words.OWN_RUN_DIVERGED,) if is_divergence else ())


def test_lookup_table_of_fixed_cases_fails():
    table = {case.arguments: tuple(case.wanted.values()) for case in cases("closed_form", "")}
    source = f"def closed_form(z, ys):\n    return {table!r}.get((tuple(z), tuple(ys)), (0, 0))"
    assert grade_in_harness(source).verdicts["closed_form"].status == "failed"


@pytest.mark.parametrize(
    "event",
    [
        '{"passed": true, "status": "passed", "value": "passed"}',
        '{"value": {"tuple": 3, "names": 4}}',
        '{"value": {"dict": [1], "names": [[]]}}',
        '{"value": {"shape": [[{"one": {}}]]}}',
        '{"value": {"tuple": [{"one": []}, NaN, Infinity]}}',
        '{"error": [], "detail": {}, "line": 1e400}',
        '{"stopped": {}, "seconds": "many"}',
        '{"printed": "\\ud800"}',
        "[" * 5000,
        "",
    ],
    ids=range(10),
)
def test_malformed_report_passes_nothing(event):
    task = mark(CLOSED_FORM, full=True)
    marking = perform(task, lambda job: read_report(f"{event}\n" * len(job.steps)))
    verdict = marking.verdicts["closed_form"]
    assert verdict.status == "failed"
    assert "".join([*verdict.lines(), marking.console]).encode()


def test_job_contains_no_expected_result():
    jobs = []
    perform(mark(NUMPY, full=True), lambda job: jobs.append(job.as_json()) or run_in_process(job))
    (job,) = jobs
    assert f"{cases('mse', NUMPY)[3].wanted['loss']:.0f}"[:-1] not in job
    statements = [step["code"] for step in json.loads(job)["steps"] if step["given"] is None]
    assert all(statement in NUMPY for statement in statements)


def test_last_definition_is_restored_after_repeated_shadowing():
    incorrect, assignment = STANDARDIZE.replace("** 0.5", ""), "standardize = standardize(M2)\n"
    assert grade_in_harness(incorrect + assignment + STANDARDIZE + assignment).passed == 1


def test_timeouts_in_optional_cases_do_not_affect_score():
    def time_out_on_mutation_check(job):
        index = next(i for i, step in enumerate(job.steps) if step.code.endswith("_given][1]"))
        return [*run_in_process(job._replace(steps=job.steps[:index])), {"stopped": "slow"}]

    marking = perform(mark(SOLUTION, full=True), time_out_on_mutation_check)
    assert marking.passed == 4
    assert marking.verdicts["closed_form"].remarks == ()  # Its optional cases were never run.
