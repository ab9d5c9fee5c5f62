"""`fit` for the line: its options, its report, and the text that it prints."""

import re

import numpy as np
import pytest

from commands import words
from lab.datasets.catalog import DATA
from lab.runs import words as run_words
from tests.helpers import reference_optimizers
from tests.helpers.diagnosis_cases import make_experiment
from tests.helpers.diagnosis_oracle import compute_rms, select_validation_rows

STUDY = DATA / "sets" / "study.csv"


@pytest.fixture
def write_table(tmp_path):
    def write(text):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("--optimizer Adam --lr 900", {"optimiser": "adam", "lr": 900}),
        ("--optimiser momentum --beta 0.5", {"optimiser": "momentum", "beta": 0.5}),
        ("--batch 4 --seed 9 --decay 0.2", {"batch": 4, "seed": 9, "decay": 0.2}),
        (
            "--decay --loss HUBER --delta 900 --lr 5",
            {"decay": 0.05, "loss": "huber", "delta": 900, "lr": 5},
        ),
    ],
)
def test_options_configure_run(fit_json, options, settings):
    report = fit_json(f"{options} --steps 40")
    run = make_experiment("outlier", steps=40, **settings)
    expected_slope = reference_optimizers.compute_path(run)[-1, 0] / run.points.xs.std()
    assert report["descent"]["slope"] == pytest.approx(expected_slope)
    assert report["method"].items() >= settings.items()
    assert report["notes"] == [words.MISS_BY_SQUARES] * ("loss" in settings)


def test_default_report(fit_json, write_table):
    report = fit_json("", write_table("t (s),d (m)\n0,2\n1,2\n2,4\n3,8"))
    line = {"slope": 2, "intercept": 1, "miss": 1, "r2": 5 / 6}
    assert (report["n"], report["x"], report["y"]) == (4, "t (s)", "d (m)")
    assert report["exact"] == pytest.approx(line)
    assert report["descent"] == pytest.approx(line | {"steps": 300})
    assert report["model"] == {"name": "line"} | dict.fromkeys(
        ["degree", "units", "activation", "penalty"]
    )
    assert (report["holdout"], report["skipped"], report["notes"]) == (None, [], [])
    assert (report["diagnosis"]["kind"], report["diagnosis"]["fix"]) == ("converged", None)


def test_text_has_settings_aligned_table_and_diagnosis(fit, write_table):
    path = write_table("t (s),d (m)\n0,2\n1,2\n2,4\n3,8")
    exit_code, output, errors = fit("--lr 0.25 --steps 1", path)
    header, table, footer = (block.splitlines() for block in output.split("\n\n"))
    assert (exit_code, errors) == (0, "")
    assert header[0] == words.FITTED.format(4, title="table.csv", y="d (m)", x="t (s)")
    assert header[2:] == [words.RUN_STANDARDISED.format(1, rate=0.25)]
    # One step at rate 0.25 goes halfway from 0 to the exact line.
    assert [re.split(" {3,}", row) for row in table] == [
        ["", words.DESCENT.format(step=1), words.EXACT[True]],
        [words.SLOPE, "1 m/s", "2 m/s"],
        [words.INTERCEPT, "0.5 m", "1 m"],
        [words.MISS, "2.5 m", "1 m"],
        ["R²", "−0.0417", "0.8333"],
    ]
    assert len({len(row) for row in table}) == 1
    assert footer[0].startswith(run_words.ON_ITS_WAY)
    assert footer[1:] == [words.MEND.format(fix=run_words.RUN_STEPS.format(20), tried="").strip()]


def test_nonquadratic_optimum_is_labeled_best_and_method_is_printed(fit, fit_json):
    assert fit_json("--loss absolute")["exact"]["slope"] == pytest.approx(16250 / 7)
    output = fit("--loss absolute --raw --lr 2")[1]
    assert f" {words.EXACT[False]}\n" in output and words.EXACT[True] not in output
    run = make_experiment(loss="absolute")
    method = f"{run.stepper.name}, {run_words.ON_LOSS.format(loss=run.scorer.name)}"
    settings = (
        words.RUN_RAW.format(300, rate=2),
        words.BY_METHOD.format(method=method),
        words.MISS_BY_SQUARES,
    )
    assert tuple(output.splitlines()[2:5]) == settings
    assert output.splitlines()[-1].startswith(words.FIX_OPTIONS[True].format(options="--"))
    assert "--standardised" not in output


def test_missing_rate_is_chosen_except_for_plain_descent(fit_json):
    report = fit_json("--optimiser adam")
    assert (report["diagnosis"]["kind"], report["notes"]) == ("converged", [words.CHOSEN_RATE])
    assert report["method"]["lr"] > 1000
    assert fit_json("--raw")["method"]["lr"] == 0.1
    assert fit_json("--raw --batch 4")["method"]["lr"] < 0.001


def test_fix_settings_reproduce_trial(fit_json):
    fix = fit_json("--raw --steps 7", STUDY)["diagnosis"]["fix"]
    assert list(fix["settings"]) == ["lr", "steps"]
    fixed = fit_json("--raw --lr {lr} --steps {steps}".format(**fix["settings"]), STUDY)
    assert (fixed["diagnosis"]["kind"], fixed["diagnosis"]["fix"]) == ("converged", None)
    assert fit_json("--steps 7")["diagnosis"]["fix"]["settings"] == {"steps": 50, "lr": 0.1}


@pytest.mark.parametrize(
    ("option", "note"),
    [
        ("--beta 0.5", words.UNUSED_BETA),
        ("--delta 3", words.UNUSED_DELTA),
        ("--seed 1", words.UNUSED_SEED),
        ("--batch 41", words.WHOLE_BATCH.format(batch=41)),
        *((f"--{key} 2", words.UNUSED[key]) for key in ("degree", "units", "penalty")),
        ("--activation RELU", words.UNUSED["activation"]),
    ],
    ids=lambda value: value[:12],
)
def test_unused_option_is_noted_and_changes_nothing(fit_json, option, note):
    report = fit_json(option)
    assert (report["notes"], report["descent"]) == ([note], fit_json("")["descent"])


def test_validation_rows_are_scored_and_not_fitted(fit, fit_json):
    options = "--holdout 25% --steps 3 --lr 0.3"
    report, is_validation = fit_json(options), select_validation_rows(41, 0.25)
    data = make_experiment("outlier").data
    training = make_experiment((data.xs[~is_validation], data.ys[~is_validation]), lr=0.3)
    xs, ys = data.xs[is_validation], data.ys[is_validation]
    exact = np.polyfit(training.data.xs, training.data.ys, 1)
    # After k steps from 0, the line is 1 − 0.4^k times the exact one.
    rmses = [compute_rms(np.polyval(exact * (1 - 0.4**step), xs) - ys) for step in range(4)]
    assert report["n"] == 41
    assert report["holdout"] == {
        "n": 10,
        "miss": pytest.approx(rmses[3]),
        "exact_miss": pytest.approx(compute_rms(np.polyval(exact, xs) - ys)),
        "best_step": np.argmin(rmses),
        "accuracy": None,
        "baseline_accuracy": None,
    }
    output = fit(options)[1]
    assert words.HELD_OUT.format(trained=31, held=10) in output
    assert words.BEST_STOP.format(step=np.argmin(rmses)) in output
    cells = rf"{rmses[3]:,.0f}\D+{report['holdout']['exact_miss']:,.0f}"
    assert re.search(rf"{words.HELD_OUT_MISS} +{cells}", output)
    assert fit_json("--holdout None")["holdout"] is None


def test_two_rows_cannot_be_split_and_constant_columns_are_explained(fit, fit_json, write_table):
    path = write_table("x,y\n1,5\n1,5")
    notes = fit_json("--holdout 0.5", path)["notes"]
    assert notes[-2] == words.NONE_HELD_OUT and notes[-1].endswith(run_words.FLAT_AT_MEAN)
    output = fit("", path)[1]
    assert re.search("R² +– +–", output) and notes[-1] in output


@pytest.mark.parametrize("skipped_count", [50, 51])
def test_text_lists_at_most_50_skipped_lines(fit, fit_json, write_table, skipped_count):
    rows = [f"{row},{row * row % 7}" for row in range(200)]
    rows[1 : 2 * skipped_count : 2] = ["7,"] * skipped_count
    path = write_table("\n".join(["x,y", *rows]))
    skipped, lines = fit_json("", path)["skipped"], fit("", path)[1].splitlines()
    assert [row["line"] for row in skipped] == list(range(3, 2 * skipped_count + 2, 2))
    assert words.ROWS_LEFT_OUT.format(skipped_count) in lines
    assert lines[lines.index(words.SKIPPED.format(skipped_count)) + 1 :] == [
        *(f"  {words.SKIPPED_LINE.format(**row)}" for row in skipped[:50]),
        *[f"  {words.MORE_SKIPPED.format(more=1)}"] * (skipped_count - 50),
    ]


def test_default_column_choice_is_noted_with_alternatives(fit_json, write_table):
    path = write_table("a,b,c\n1.5,7.1,2\n2.7,3.3,9\n4.1,5.2,4")
    others = words.OTHER_COLUMN.format(position=2, name="b")
    note = words.DEFAULT_COLUMNS.format(x="a", y="c", others=others)
    assert fit_json("--x a", path)["notes"] == [note]
    report = fit_json("--x 3 --y B", path)
    assert (report["x"], report["y"], report["notes"]) == ("c", "b", [])


def test_ambiguous_table_error_lists_options_that_resolve_it(fit, write_table):
    exit_code, _, errors = fit("", write_table("day,y\n01/02/2024,1\n03/05/2024,5\n07/04/2024,2"))
    assert exit_code == 2
    assert re.search(rf"--date-order dmy \[.+\]{words.OR}--date-order mdy \[", errors)


@pytest.mark.parametrize(
    ("option", "subject"),
    [
        ("--beta 1", run_words.THE_BETA),
        ("--batch 0", run_words.NOT_A_BATCH),
        ("--seed -1", run_words.THE_SEED),
        ("--decay nan", run_words.THE_DECAY),
        ("--lr 0", run_words.THE_RATE),
        ("--holdout 25", "0.9"),
    ],
)
def test_invalid_value_gives_one_error_line(fit, option, subject):
    exit_code, output, errors = fit(option, STUDY)
    assert (exit_code, output, errors.count("\n")) == (2, "", 1)
    assert errors.startswith(f"{STUDY}: ") and subject in errors


def test_missing_file_is_reported(fit, tmp_path):
    path = tmp_path / "missing.csv"
    message = words.CANNOT_OPEN_TABLE.format(reason="No such file or directory")
    assert fit("", path) == (2, "", f"{path}: {message}\n")


def test_only_skipped_lines_within_table_are_counted_in_note(fit_json, write_table):
    report = fit_json("", write_table("x,y\n1,5\n2,3\n4,9\n7,8\n8,\n\nSource: a survey"))
    assert words.ROWS_LEFT_OUT.format(1) in report["notes"]


def test_missing_value_question_lists_options_that_resolve_it(fit, fit_json, write_table):
    rows = [f"{row},{-999 if row in (3, 8) else 20 + row * row % 7}" for row in range(12)]
    path = write_table("\n".join(["x,y", *rows]))
    exit_code, _, errors = fit("", path)
    assert (exit_code, "--missing=-999 [" in errors) == (2, True)
    assert fit_json("--missing=-999 --missing=-888", path)["n"] == 10


def test_text_has_six_digits_for_line_and_four_for_rmse(fit, write_table):
    # The exact line is 1.2345678·x + 7.6543211, and each residual is ±1.2345678.
    rows = (f"{x},{1.2345678 * (x + sign) + 7.6543211}" for x in (0, 1) for sign in (-1, 1))
    output = fit("--x 1 --y 2", write_table("\n".join(["x (s),y (m)", *rows])))[1]
    for label, value in ((words.SLOPE, 1.23457), (words.INTERCEPT, 7.65432), (words.MISS, 1.235)):
        assert re.search(rf"{label} +{value} m\S* +{value} m", output)
