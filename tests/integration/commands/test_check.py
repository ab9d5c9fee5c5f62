"""`descent-lab check`."""

import pytest

from commands import check, words
from lab.challenges import words as challenge_words
from lab.challenges.slips.causes import CAUSES
from lab.challenges.syllabus import syllabus
from tests.helpers.challenges import (
    NUMPY,
    SOLUTION,
    SOLUTION_DIRECTORY,
    build_notebook,
    replace_in_solution,
    run_in_process,
)

CHALLENGES = syllabus().every


@pytest.fixture
def check_file(run_command, tmp_path, monkeypatch):
    """Check a file without a child process. Return the exit code and the output lines."""
    monkeypatch.setattr(check, "run_in", lambda _directory, job: run_in_process(job))

    def run_check(content, *options, name="solution.py"):
        (tmp_path / name).write_bytes(content)
        exit_code, output, errors = run_command("check", tmp_path / name, *options)
        assert errors == ""
        return exit_code, output.splitlines()

    return run_check


def format_heading(number, status, is_optional=False):
    title = CHALLENGES[number - 1].title
    title = words.OPTIONAL.format(title=title) if is_optional else title
    return words.MARK[status].format(number=number, title=title)


def format_score(passed_count, total=4):
    return words.SCORE.format(passed=passed_count, total=total)


def test_child_process_imports_numpy_and_sibling_modules(run_command, tmp_path):
    (tmp_path / "sibling.py").write_text(NUMPY, "utf-8")
    (tmp_path / "solution.py").write_text("import numpy\nfrom sibling import *", "utf-8")
    exit_code, output, errors = run_command("check", tmp_path / "solution.py")
    assert (exit_code, output.splitlines()[-1], errors) == (0, format_score(4), "")


def test_report_has_console_errors_notes_and_every_status(check_file):
    source = f"""%pwd
print("text")
{{}}[1]
from not_installed import fit
def mse(w, b, z, ys): return sum((w * x + b - y) ** 2 for x, y in zip(z, ys))
def descend(z, ys, lr, steps): return fit(z)
{CHALLENGES[0].solution}{CHALLENGES[4].solution}"""
    mse_call = "mse(w = 2, b = 5, z = [5, 4, 3], ys = [14, 18, 16])"
    exit_code, lines = check_file(source.encode())
    assert exit_code == 1
    assert [line.strip() for line in lines] == [
        *(words.PRINTED.format(output="text").split("\n")),
        words.OUTSIDE.format(problem="Line 3: KeyError: 1"),
        challenge_words.SKIPPED_COMMANDS.format(1, lines=1, command="%pwd"),
        challenge_words.WITHOUT_MODULES.format(1, modules="not_installed"),
        *(format_heading(1, "passed"), challenge_words.RIGHT),
        format_heading(2, "failed"),
        challenge_words.INPUT.format(call=mse_call),
        challenge_words.EXPECTED.format(result="loss = 17"),
        challenge_words.CAME_BACK.format(result="loss = 51"),
        words.LIKELY.format(slip=CAUSES["sum"].advice),
        words.UNWRITTEN.format(function="gradients"),
        format_heading(3, "unmarked"),
        f"Line 4: {challenge_words.NO_MODULE.format(module='not_installed')}",
        *(format_heading(4, "unwritten"), words.UNWRITTEN.format(function="closed_form")),
        *(format_heading(5, "passed", is_optional=True), challenge_words.RIGHT),
        format_score(1),
    ]


def test_syntax_error_is_the_whole_report(check_file):
    assert check_file(b"x x") == (1, ["Line 1: SyntaxError: invalid syntax", format_score(0)])


def test_remark_is_printed_for_passing_function(check_file):
    source = "\ufeff" + replace_in_solution("min(z) == max(z)", "False").replace("\n", "\r\n")
    exit_code, lines = check_file(source.encode())
    assert (exit_code, lines[-2].endswith(challenge_words.REMARK_NO_SPREAD)) == (0, True)


def test_course_selects_challenges(check_file, tmp_path):
    (course := tmp_path / "course.toml").write_text("settings.challenges = [1]", "utf-8")
    source = replace_in_solution("2 * error", "error")
    exit_code, lines = check_file(source.encode(), "--course", course)
    assert (exit_code, lines[-1]) == (0, format_score(1, total=1))
    assert format_heading(2, "failed", is_optional=True) in lines


def test_notebook_is_checked(check_file):
    notebook = build_notebook("!pip install numpy", "print(", SOLUTION, "mse?")
    exit_code, lines = check_file(notebook, name="solution.IPYNB")
    assert (exit_code, lines[-1]) == (0, format_score(4))


@pytest.mark.parametrize(
    ("name", "content", "template", "reason"),
    [
        ("a.py", b"\xff", words.NOT_UTF8, ""),
        ("a.py", b"\n\n\xff", words.NOT_UTF8, ""),
        ("a.ipynb", b"x = 1", words.CANNOT_OPEN_CODE, challenge_words.MALFORMED_NOTEBOOK[:-1]),
        ("a.py", None, words.CANNOT_OPEN_CODE, "No such file or directory"),
    ],
    ids=range(4),
)
def test_unreadable_file_is_reported(run_command, tmp_path, name, content, template, reason):
    if content:
        (tmp_path / name).write_bytes(content)
    expected = template.format(path=tmp_path / name, reason=reason)
    assert run_command("check", tmp_path / name) == (1, f"{expected}\n", "")


@pytest.mark.parametrize(
    ("name", "passed_count"),
    [
        ("pass_notebook.ipynb", 4),
        ("pass_magic_line.py.txt", 4),
        ("pass_enumerate_count.py", 4),
        ("pass_unused_numpy.py", 4),
        ("fail_gradients_mutates_ys.py", 2),
        ("fail_momentum_in_descend.py", 3),
    ],
)
def test_check_and_grade_agree(check_file, run_command, name, passed_count):
    _, lines = check_file((SOLUTION_DIRECTORY / name).read_bytes(), name=name)
    assert lines[-1] == format_score(passed_count)
    assert run_command("grade", SOLUTION_DIRECTORY / name)[1].startswith(f"{passed_count}/4 ")
