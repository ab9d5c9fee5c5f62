"""`fit` on the files in tests/fixtures/inputs/, against the results in each expected.json."""

import json

import pytest

from lab.tables import words
from tests.helpers.tables import INPUT_DIRECTORY

CASES = [
    {**case, "path": directory / case["file"]}
    for directory in (INPUT_DIRECTORY, INPUT_DIRECTORY / "downloads")
    for case in json.loads((directory / "expected.json").read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_sample_file_gives_expected_fit(case, run_command):
    arguments = ["fit", case["path"], "--json", *case["args"]]
    exit_code, stdout, stderr = run_command(*arguments)
    if answer := case.get("may_ask"):
        assert (exit_code, stdout) == (2, "")
        assert answer[0] in stderr
        exit_code, stdout, stderr = run_command(*arguments, *answer)
    if "refused" in case:
        assert (exit_code, stdout, stderr.count("\n")) == (2, "", 1)
        assert case["refused"] in stderr.lower()
        return
    result = json.loads(stdout)
    assert result["n"] == case["n"]
    if "labels" in case:
        assert [result["x"], result["y"]] == case["labels"]
    for line in (result["exact"], result["descent"]):
        assert line["slope"] == pytest.approx(case["slope"], rel=case.get("tolerance", 1e-9))
        if "tolerance" not in case:
            assert line["intercept"] == pytest.approx(case["intercept"], rel=1e-9, abs=1e-9)


def test_skipped_line_is_printed_with_its_reason(run_command):
    exit_code, stdout, _ = run_command("fit", INPUT_DIRECTORY / "gaps.csv")
    assert exit_code == 0
    assert f"7: {words.BLANK_CELL.format(name='price')}" in stdout


def test_columns_are_selected_by_position_or_case_insensitive_name(run_command):
    _, stdout, _ = run_command(
        "fit", INPUT_DIRECTORY / "clean.csv", "--json", "--x", 2, "--y", "M2"
    )
    assert [json.loads(stdout)[axis] for axis in "xy"] == ["price", "m2"]


def test_diverging_run_prints_no_infinity(run_command):
    for arguments in ([], ["--json"]):
        exit_code, stdout, _ = run_command(
            "fit", INPUT_DIRECTORY / "clean.csv", "--raw", *arguments
        )
        assert exit_code == 0
        assert "Infinity" not in stdout
    assert '"diverging"' in stdout


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("clean.csv --x size", "1 m2, 2 price"),
        ("clean.csv --lr nan", "learning rate"),
        ("clean.csv --steps -1", "steps"),
        ("dots-ambiguous.csv", "--decimal"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_invalid_argument_is_named(run_command, arguments, expected):
    file_name, *options = arguments.split()
    exit_code, stdout, stderr = run_command("fit", INPUT_DIRECTORY / file_name, *options)
    assert (exit_code, stdout) == (2, "")
    assert expected in stderr
