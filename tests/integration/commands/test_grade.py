"""`descent-lab grade`."""

import csv
import sys

import pytest

from commands import words
from lab.challenges import words as challenge_words
from lab.challenges.syllabus import syllabus
from lab.course import course_file
from lab.homework import words as homework_words
from tests.helpers.challenges import NUMPY, SOLUTION
from tests.helpers.format_fixtures import FORMAT_DIRECTORY
from tests.helpers.submissions import make_submission, make_zip

STANDARDIZE = syllabus().every[0].solution
CARET_POWER = "def mse(w, b, z, ys): return w ^ 2"
CARET_MISTAKE = homework_words.MISTAKE.format(function="mse", label=challenge_words.POWER[0])


@pytest.fixture
def grade_archive(run_command, tmp_path, monkeypatch):
    """Grade a zip of `files`. Return the exit code, and the lines of stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run_grade(files, *options):
        (tmp_path / "class.zip").write_bytes(files if isinstance(files, bytes) else make_zip(files))
        exit_code, output, errors = run_command("grade", "class.zip", *options)
        return exit_code, output.splitlines(), errors.split("\n")[:-1]

    return run_grade


def read_rows(path):
    return [*csv.DictReader(path.read_text("utf-8-sig").splitlines())]


def test_class_report_and_gradebook(grade_archive, tmp_path):
    files = {
        "a.py": SOLUTION,
        "b.json": make_submission("b b", STANDARDIZE + CARET_POWER, passed=4),
        "c.py": CARET_POWER,
        "d.py": "def f(:",
        "e.json": "{",
        "f.py": NUMPY,
        "report.pdf": "",
    }
    exit_code, output, errors = grade_archive(files, "--csv", "marks.CSV")
    assert (exit_code, errors) == (0, [words.GRADING.format(done=6, total=6)])
    assert output == [
        "4/4  a",
        f"1/4  b b  {CARET_MISTAKE}",
        f"0/4  c    {CARET_MISTAKE}",
        f"0/4  d    {homework_words.CANNOT_RUN}",
        f" -   e    {homework_words.NOT_JSON}",
        f" -   f    {homework_words.NEEDS_FULL_PYTHON}",
        *(
            "",
            words.COMMONEST,
            f"   2  ##  {CARET_MISTAKE}",
            f"   1  #   {homework_words.CANNOT_RUN}",
            "",
        ),
        f"{homework_words.SUMMARY.format(6, full=1, total=4)} {homework_words.NO_MARK.format(2)}",
        words.GRADE_IN_THE_APP.format(1),
        homework_words.OTHERS.format(1, files="report.pdf"),
        words.WRITTEN.format(path="marks.CSV"),
    ]
    assert [(row["file"], row["passed"]) for row in read_rows(tmp_path / "marks.CSV")] == [
        *zip(files, ["4", "1", "0", "0", "", ""], strict=False)
    ]


def test_large_class_has_scaled_bars_and_periodic_progress(grade_archive):
    files = {f"{index}.py": "x x" for index in range(120)} | {"last.py": CARET_POWER}
    _, output, errors = grade_archive(files)
    assert errors == [
        words.GRADING.format(done=done, total=121) for done in (*range(12, 121, 12), 121)
    ]
    assert output[-5:-3] == [
        f" 120  {'#' * 30}  {homework_words.CANNOT_RUN}",
        f"   1  {'#':30}  {CARET_MISTAKE}",
    ]
    assert output[-1] == words.NOT_WRITTEN


def test_terminal_progress_overwrites_its_line(grade_archive, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    expected = "\r".join(words.GRADING.format(done=done, total=2) for done in (1, 2))
    assert grade_archive({"a.py": "", "b.py": ""})[2] == [expected]


def test_submissions_are_isolated_from_host_and_each_other(grade_archive, tmp_path):
    write_file = f"open({str(tmp_path / 'written')!r}, 'w').write('a')\n"
    files = {
        "../../escaped.py": "",
        "a.py": write_file + STANDARDIZE + "M2.clear()",
        "b.py": write_file + NUMPY,
        "c.py": "x = standardize(M2)",
    }
    grade_archive(files, "--csv", "marks.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class.zip", "marks.csv"]
    assert [row["passed"] for row in read_rows(tmp_path / "marks.csv")] == ["0", "1", "", "0"]


def test_formulas_and_control_characters_are_neutralized(grade_archive, tmp_path):
    files = {
        "=1+1.json": make_submission('=HYPERLINK("a")', ""),
        "b.json": make_submission('@a,"b"\n\x1b[2J', "raise ValueError('\\x1b[2J\\n=1')"),
        "+é.py": "",
    }
    _, output, _ = grade_archive(files, "--csv", "marks.csv")
    rows = read_rows(tmp_path / "marks.csv")
    cells = [cell for row in rows for cell in row.values()]
    assert (len(rows), [cell for cell in cells if cell.startswith(tuple("=+-@"))]) == (3, [])
    assert "\x1b" not in "".join(output + cells)
    assert rows[0]["name"] == "'+é"


@pytest.mark.parametrize(
    ("files", "output_path", "message"),
    [
        (b"not a zip", "marks.csv", homework_words.DAMAGED_ZIP),
        ({"a.txt": ""}, "marks.csv", homework_words.NOTHING_FOUND),
        ({"a.py": ""}, "class.zip", words.NOT_A_CSV),
        ({"a.py": ""}, "missing/marks.csv", "No such file or directory"),
    ],
    ids=range(4),
)
def test_error_is_reported_with_exit_code_1(grade_archive, files, output_path, message):
    exit_code, _, errors = grade_archive(files, "--csv", output_path)
    assert (exit_code, message in errors[-1]) == (1, True)


@pytest.mark.parametrize("use_option", [True, False])
def test_course_selects_challenges_and_quiz(grade_archive, monkeypatch, tmp_path, use_option):
    course = FORMAT_DIRECTORY / "course-v1.toml"
    monkeypatch.setenv(course_file.SETTING, "" if use_option else str(course))
    answers = {"quiz-slope": {"answer": "Marks an hour", "revealed": False}}
    files = {"a.json": make_submission("a", answers=answers)}
    _, output, _ = grade_archive(files, "--csv", "marks.csv", *["--course", course] * use_option)
    (row,) = read_rows(tmp_path / "marks.csv")
    assert (output[0], row["passed"], row["quiz"]) == ("2/2  a", "2", "1")


@pytest.mark.parametrize("command", [[], ["grade", "."], ["check", "a.py"]], ids=str)
def test_invalid_course_stops_every_command(run_command, tmp_path, monkeypatch, command):
    (path := tmp_path / "week.toml").write_text("[[scene]]\nid = 'one'", "utf-8")
    monkeypatch.setenv(course_file.SETTING, "")
    exit_code, output, errors = run_command(*command, "--course", path)
    assert (exit_code, output) == (1, "")
    assert "week.toml" in errors and "'title'" in errors
