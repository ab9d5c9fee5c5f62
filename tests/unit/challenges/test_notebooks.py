"""Notebooks and IPython commands are graded as the Python that they contain."""

import json

import pytest

from lab.challenges import notebook, words
from lab.challenges.notebook import extract_notebook_source
from lab.challenges.syllabus import syllabus
from tests.helpers.challenges import build_notebook, grade_in_harness, grade_in_sandbox

STANDARDIZE = syllabus().every[0].solution


def grade_notebook(*cells):
    return grade_in_sandbox(extract_notebook_source(build_notebook(*cells)))


@pytest.mark.parametrize(
    "command",
    [
        "%matplotlib inline",
        " %load_ext autoreload",
        "!pip install numpy",
        "!echo it's (unbalanced",
        "!pip install \\\n    numpy \\\n    scipy",
        "pip install numpy",
        "files = !ls",
        "%%time",
        "%timeit descend(M2, PRICE, 0.1, 10)",
        "mse?",
        "?mse",
        "if True:\n    # A comment.\n    !ls",
        "%time total = 1\nassert total == 1",
    ],
)
def test_command_is_skipped_and_line_numbers_are_preserved(command):
    source = f"{command}\n{STANDARDIZE}\n1 / 0"
    marking = grade_in_sandbox(source)
    assert (marking.passed, marking.wants_more, len(marking.notes)) == (1, False, 1)
    assert marking.problem.line == source.count("\n") + 1


def test_python_that_resembles_a_command_is_unchanged():
    source = (
        '%pwd\nk = 4\nprint(7\n%k, 1\n!= 2)\nx = 9 \\\n%k\nprint(x, """\n%pwd\n!ls\nwhy?\n""")\n'
        'print(f"""{k\n!r}\n%pwd""")\n!ls\n'
    )
    marking = grade_in_harness(source)
    assert marking.console == "3 True\n1 \n%pwd\n!ls\nwhy?\n\n4\n%pwd\n"
    assert marking.notes == (words.SKIPPED_COMMANDS.format(2, lines="1, 16", command="%pwd"),)


def test_syntax_error_after_command_keeps_its_line():
    assert grade_in_sandbox("%pwd\nx = 1\ndef f(:").problem.line == 3


def test_invalid_percent_format_cell_cites_file_line():
    (note,) = grade_in_sandbox("# %%\nx = 1\n# %%\n\nx x").notes
    assert words.ON_LINE.format(line=5, message="SyntaxError") in note


@pytest.mark.parametrize(
    ("cell", "note"),
    [
        ("print(mse(1, 2,", "SyntaxError"),
        ('"""unterminated', "SyntaxError"),
        ("def standardize(xs)\n    return 0", "SyntaxError"),
        ("%%bash\nfor f in *; do echo $f; done", "%%bash"),
        ("%%html\nmse", "%%html"),
        ("%%timeit\ndef standardize(xs):\n    return 0", "%%timeit"),
    ],
)
def test_scratch_cell_does_not_affect_score(cell, note):
    marking = grade_notebook(cell, f"%%time\n{STANDARDIZE}", cell, "  print('indented')")
    assert (marking.passed, marking.problem, marking.console) == (1, None, "indented\n")
    assert note in " ".join(marking.notes)


def test_last_definition_is_graded():
    incorrect = STANDARDIZE.replace("** 0.5", "")
    assert grade_notebook(incorrect, STANDARDIZE).passed == 1
    assert grade_notebook(STANDARDIZE, incorrect).passed == 0


def test_function_in_invalid_cell_fails_with_last_syntax_error():
    verdicts = grade_notebook("def mse(:", STANDARDIZE, "def mse(w)", "def mse2(:").verdicts
    assert (verdicts["standardize"].status, verdicts["mse"].status) == ("passed", "failed")
    expected = words.ON_CELL_LINE.format(cell=3, line=1, message="SyntaxError: expected ':'")
    assert verdicts["mse"].likely.endswith(expected)


@pytest.mark.parametrize(
    ("cell", "template", "message"),
    [
        ("x = 1\nx x", words.ON_CELL_LINE, "SyntaxError"),
        (
            "x = 1\ny = 'a",
            words.ON_CELL_LINE,
            "SyntaxError: unterminated string literal (detected at line 2)",
        ),
        ("x = 1\n1 / 0", words.ON_CELL_LINE, "ZeroDivisionError"),
        ("def mse(w, b, z, ys):\n    return 1 / 0", words.ON_CELL_LINE, "ZeroDivisionError"),
        ("x = 1\ndef mse(w, b, z, ys): del w", words.ON_CELL_LINE, words.LACKING),
        ("x = 1\n%pwd", words.CELL_LINE, ""),
        ("x = 1\n!ls\n%pwd", words.CELL_LINE, ""),
        ("x = 1\ndef descend_momentun():\n    return 0", words.CELL_LINE, ""),
    ],
    ids=range(8),
)
def test_message_cites_code_cell_and_line(cell, template, message):
    marking = grade_notebook("y = 1\ny = 2", "", cell, "z = 1")
    messages = [marking.problem, *marking.notes]
    for verdict in marking.verdicts.values():
        messages += [verdict.problem, verdict.likely]
    assert template.format(cell=3, line=2, message=message) in " ".join(map(str, messages))


def test_notebook_without_valid_cell_cites_first_error():
    marking = grade_notebook("", "x x", "y y")
    assert (marking.verdicts, marking.problem.cell_line) == ({}, ("2", 1))


def test_version_3_notebook_is_read():
    cell = {"cell_type": "code", "input": "x = '\ud800'", "outputs": [], "metadata": {}}
    document = {"nbformat": 3, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    assert extract_notebook_source(json.dumps(document).encode()).endswith("\nx = '?'\n")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff",
        b"[]",
        b"{}",
        b"[" * 100_000,
        b'{"nbformat": 9}',
        b'{"nbformat": 4, "cells": 1}',
    ],
    ids=range(7),
)
def test_malformed_notebook_is_rejected(content):
    with pytest.raises(ValueError, match=words.MALFORMED_NOTEBOOK):
        extract_notebook_source(content)


def test_notebook_size_limit():
    content = build_notebook().ljust(notebook.MAX_NOTEBOOK_BYTES)
    assert extract_notebook_source(content) == ""
    with pytest.raises(ValueError, match="10 MB"):
        extract_notebook_source(content + b" ")
