"""The feedback for exceptions, malformed results and mistakes that show in the source code."""

import pytest

from lab.challenges import problems, words
from lab.challenges.results import SIGNATURES
from lab.challenges.slips.causes import Cause
from lab.challenges.syllabus import syllabus
from tests.helpers.challenges import grade_in_harness, grade_in_sandbox, replace_in_solution

STANDARDIZE = syllabus().every[0].solution
MSE = "sum([(w * x + b - y) ** 2 for x, y in zip(z, ys)]) / len(z)"


def define_function(name, body):
    """Return the source of the function `name`. In `body`, | stands for a line break."""
    return f"def {name}({', '.join(SIGNATURES[name].parameters)}):|{body}".replace("|", "\n    ")


def format_cause(template, **values):
    return Cause(template[0], template[1].format(**values))


@pytest.mark.parametrize(
    ("function", "body", "expected"),
    [
        ("mse", "return w ^ 2", format_cause(words.POWER)),
        ("mse", "return w * z", format_cause(words.LIST_ARITHMETIC)),
        ("mse", "return z - ys", format_cause(words.LIST_ARITHMETIC)),
        ("mse", "sum = sum(z)", format_cause(words.SHADOWED)),
        ("mse", "total += 1", format_cause(words.UNSET)),
        ("mse", "return [ys[x] for x in z]", format_cause(words.VALUE_AS_INDEX)),
        ("mse", "return z.mean()", format_cause(words.LIST_AS_ARRAY)),
        ("mse", "return z[len(z)]", format_cause(words.PAST_THE_END)),
        ("mse", "return sqrt(w)", format_cause(words.NOT_IMPORTED)),
        ("mse", "return w(b)", format_cause(words.NOT_CALLABLE)),
        ("mse", "print(w)", format_cause(words.NO_RETURN)),
        ("mse", "return 'text'", format_cause(words.KIND)),
        ("mse", f"return {MSE} * len(z) / len(M2)", format_cause(words.USES_THE_FLATS, name="M2")),
        ("closed_form", "return 1, 2, 3", format_cause(words.SHAPE, names="w, b")),
        ("standardize", "return 1, 2, xs", format_cause(words.SHAPE, names="z, mean, sd")),
        ("closed_form", "return z[0], 0", format_cause(words.ALWAYS_ZERO, name="b")),
    ],
    ids=range(16),
)
def test_cause_is_the_same_in_both_runners(function, body, expected):
    source = define_function(function, body)
    sandbox, harness = (g(source).verdicts[function] for g in (grade_in_sandbox, grade_in_harness))
    assert (
        (sandbox.status, sandbox.causes)
        == (harness.status, harness.causes)
        == ("failed", (expected,))
    )
    assert sandbox.lines()[:2] == harness.lines()[:2]
    assert (sandbox.likely, sandbox.remarks) == (expected.advice, ())


@pytest.mark.parametrize(
    ("source", "template", "values"),
    [
        ("\ndef mse(z, ys): return ys[0]", words.PARAMETERS, {}),
        ("\ndef mse(w, b, z, ys, n): return 1", words.PARAMETERS, {}),
        (f"\ndef mse(z, ys, w, b): return {MSE}", words.PARAMETERS, {}),
        ("\ndef MSE(w, b, z, ys): return ys[0]", words.MISSPELT, {"near": "MSE"}),
        ("def outer():\n    def mse(w, b, z, ys): return ys[0]", words.INDENTED, {}),
        ("\ndef mse(w, b, z, ys): return w\ndef mse(w, b, z, ys): ...", words.REPLACED, {}),
        (
            define_function("mse", "pairs = zip(z, ys)|return len([*pairs]) + len([*pairs])"),
            words.READ_TWICE,
            {"name": "pairs"},
        ),
    ],
    ids=range(7),
)
def test_cause_found_in_source(source, template, values):
    location = words.FILE_LINE.format(line=2)
    expected = format_cause(
        template, function="mse", names="w, b, z, ys", location=location, **values
    )
    verdict = grade_in_harness(source).verdicts["mse"]
    assert (verdict.status, verdict.causes) == ("failed", (expected,))


@pytest.mark.parametrize(
    ("old", "new", "template"),
    [
        ("min(xs) == max(xs)", "False", words.NO_SPREAD),
        ("xs[0], 0.0", "xs[0], 1", words.SD_NOT_ZERO),
    ],
    ids=["unguarded", "sd"],
)
def test_constant_input_failure_has_own_cause(old, new, template):
    verdict = grade_in_harness(replace_in_solution(old, new, STANDARDIZE)).verdicts["standardize"]
    assert (verdict.status, verdict.causes) == ("failed", (Cause(*template),))


@pytest.mark.parametrize(
    "body", ["...", "pass", "'Docstring.'|return", "raise NotImplementedError"]
)
def test_placeholder_body_is_unwritten(body):
    verdict = grade_in_harness(define_function("mse", body)).verdicts["mse"]
    assert (verdict.status, verdict.lines()) == ("unwritten", [])


def test_similar_challenge_name_is_not_a_misspelling():
    verdicts = grade_in_harness(define_function("gradient_gaps", "return 1, 2")).verdicts
    assert verdicts["gradients"].status == "unwritten"


def test_failure_shows_first_input_with_expected_and_actual_result():
    verdict = grade_in_harness(define_function("gradients", "return w, b")).verdicts["gradients"]
    assert verdict.lines() == [
        words.INPUT.format(call="gradients(w = 2, b = 5, z = [5, 4, 3], ys = [14, 18, 16])"),
        words.EXPECTED.format(result="dw = -20, db = -6"),
        words.CAME_BACK.format(result="dw = 2, db = 5"),
    ]
    assert (verdict.causes, verdict.remarks, verdict.can_be_rerun) == ((), (), True)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("mean, sd", "mean + 1, sd", words.PARTLY_RIGHT.format(2, names="z and sd")),
        (
            "    mean =",
            "    1 / (len(xs) - 4) + 0 * M2[0]\n    mean =",
            words.SOMETIMES_RIGHT.format(right=4, total=6),
        ),
    ],
    ids=["fields", "inputs"],
)
def test_unexplained_failure_reports_what_is_correct(old, new, expected):
    verdict = grade_in_harness(replace_in_solution(old, new, STANDARDIZE)).verdicts["standardize"]
    assert (verdict.causes, verdict.remarks) == ((), (expected,))


@pytest.mark.parametrize("grade", [grade_in_sandbox, grade_in_harness])
def test_error_has_innermost_source_line(grade):
    source = "\n\ndef g():\n    return sum(\n  q for x in [1])\ndef mse(w, b, z, ys):\n    g()"
    verdict = grade(source).verdicts["mse"]
    assert (verdict.status, verdict.problem.line, verdict.problem.kind) == (
        "failed",
        5,
        "NameError",
    )


def test_failed_definition_is_the_cause_of_a_name_error():
    verdict = grade_in_harness("k = 1 / 0\n" + define_function("mse", "return k")).verdicts["mse"]
    assert (verdict.problem.kind, verdict.problem.line) == ("ZeroDivisionError", 1)


@pytest.mark.parametrize(
    "value", ["'a' * 999", "(True, 1)", "(10 ** 5000, [1])", "map(abs, z)", "deep", "closed_form"]
)
def test_any_return_value_gets_a_short_message(value):
    deep = "deep = []\nfor _ in range(8):\n    deep = [deep, deep, deep]\n"
    source = deep + define_function("closed_form", f"return {value}")
    problem = grade_in_sandbox(source).verdicts["closed_form"].problem
    assert problem.kind in ("Misshapen", "Mistyped")
    assert len(str(problem)) < 300


@pytest.mark.parametrize(
    ("source", "line", "expected"),
    [
        ("x = 1 − 2", 1, words.PASTED),
        ("x =\u00a01", 1, words.PASTED),
        ("{\\rtf1\\ansi x = 1}", None, words.RICH_TEXT),
        ("x = 1\0", None, words.UNREADABLE),
        ("x = " + "-" * 9000 + "1", None, words.UNREADABLE),
        ("#" * 20_001, None, words.TOO_LONG.format(most=20_000)),
        ("def standardize(xs):\n    retrun xs\n", 2, "Did you mean 'return'?"),
    ],
    ids=range(7),
)
def test_unparsable_source_gets_advice(source, line, expected):
    marking = grade_in_sandbox(source)
    assert (marking.verdicts, marking.every, marking.problem.line) == ({}, [], line)
    assert (marking.problem.kind == problems.UNREAD) is (line is None)
    assert marking.problem.message.endswith(expected)


@pytest.mark.parametrize(
    ("kind", "detail", "expected", "is_environment_error"),
    [
        (
            problems.MISSING,
            "named 'maths'",
            words.MISSPELT_MODULE.format(module="maths", near="math"),
            False,
        ),
        (
            problems.MISSING,
            "named 'NumPy'",
            words.MISSPELT_MODULE.format(module="NumPy", near="numpy"),
            False,
        ),
        (problems.MISSING, "named 'numpy'", words.NO_MODULE.format(module="numpy"), True),
        (problems.MISSING, "named 'sympy'", words.NO_MODULE.format(module="sympy"), True),
        (problems.LACKING, "", words.LACKING, True),
        ("RecursionError", "", words.RECURSION, False),
        ("EOFError", "", words.NO_INPUT, False),
        ("MemoryError", "", words.NO_MEMORY, False),
        ("KeyError", "'maths'", "KeyError: 'maths'", False),
        ("KeyError", "", "KeyError", False),
    ],
    ids=range(10),
)
def test_exception_message(kind, detail, expected, is_environment_error):
    problem = problems.raised(kind, detail, 3)
    assert str(problem) == words.ON_LINE.format(line=3, message=expected)
    assert problem.is_the_runners is is_environment_error


@pytest.mark.parametrize(
    ("reason", "seconds", "function", "expected"),
    [
        ("slow", 4.2, "mse", words.SLOW_FUNCTION.format(function="mse", seconds=4)),
        ("slow", 2, None, words.SLOW_CODE.format(seconds=2)),
        *(("slow", bad, None, words.SLOW_CODE.format(seconds="?")) for bad in (0, 1e4, "2")),
        ("flood", 2, "mse", words.STOPS["flood"]),
        ([], 2, None, words.STOPS["crashed"]),
    ],
    ids=range(7),
)
def test_limit_message(reason, seconds, function, expected):
    assert str(problems.stopped(reason, seconds, function, None)) == expected
