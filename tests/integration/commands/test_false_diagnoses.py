"""Regression tests for diagnoses that contradicted the numbers printed beside them."""

import json
import re

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from commands import words as command_words
from lab.datasets.catalog import DATA
from lab.runs import words as run_words
from lab.runs.beyond import words
from lab.runs.beyond.changes import changed
from lab.runs.beyond.diagnosis import diagnose
from tests.helpers.diagnosis_audit import DEFAULTS, load_builtin, load_document
from tests.helpers.diagnosis_oracle import compute_rms, select_validation_rows
from tests.helpers.diagnosis_templates import find_fields, parse_quantity
from tests.helpers.sweeps import sample_cases

OVER_STEP_LIMIT = run_words.OVER_STEP_LIMIT.format(steps=10_000)


@pytest.fixture
def run_fit(fit, tmp_path):
    """Run `fit` on a built-in set's name or on a pair of columns, and return its output."""

    def run(data, options):
        file = DATA / "sets" / f"{data}.csv" if isinstance(data, str) else tmp_path / "table.csv"
        if not isinstance(data, str):
            np.savetxt(file, np.column_stack(data), "%.17e", ",", header="x,y", comments="")
        exit_code, output, errors = fit(f"--x 1 --y 2 {options}", file)
        assert exit_code == 0, errors
        return json.loads(output) if "--json" in options else output

    return run


def generate_rare_positives(seed):
    rng = np.random.default_rng(seed)
    xs, ys = rng.normal(size=20_000), np.zeros(20_000)
    ys[np.argsort(xs + 0.7 * rng.logistic(size=xs.size))[-22:]] = 1
    return xs, ys


def find_quantity(template, field, text):
    return parse_quantity(find_fields(template, " ".join(text.split()))[field])


def format_fix_flags(diagnosis):
    # A batch larger than the table selects full-batch descent.
    settings = diagnosis["fix"]["settings"]
    return " ".join(f"--{k} {10**6 if v is None else v}" for k, v in settings.items())


def measure_gap(report, data):
    """Return the RMS difference between descent's line and the exact one on `data`."""
    slope, intercept = (report["descent"][k] - report["exact"][k] for k in ("slope", "intercept"))
    return compute_rms(slope * load_builtin(data)[0] + intercept)


def test_run_that_left_optimum_has_not_converged(run_fit):
    options = "--model polynomial --optimiser rmsprop --lr 1 --json"
    report = run_fit("flats", options)
    assert report["descent"]["r2"] < 0 < 0.9 < report["exact"]["r2"]
    assert report["diagnosis"]["kind"] == "left"
    settings = report["diagnosis"]["fix"]["settings"]
    fixed = run_fit("flats", " ".join([options, *(f"--{k} {v}" for k, v in settings.items())]))
    assert fixed["diagnosis"]["kind"] == "converged"
    assert fixed["descent"]["r2"] == pytest.approx(report["exact"]["r2"])


def test_degree_12_overfits_against_lower_degree_that_was_fitted(run_fit):
    diagnosis = run_fit("bumps", "--model polynomial --degree 12 --holdout 0.5 --json")["diagnosis"]
    assert diagnosis["kind"] == "overfitting"
    (xs, ys), is_validation = load_builtin("bumps"), select_validation_rows(60, 0.5)
    fits = {
        n: np.polynomial.Polynomial.fit(xs[~is_validation], ys[~is_validation], n)
        for n in range(1, 12)
    }
    errors = {degree: compute_rms((fit(xs) - ys)[is_validation]) for degree, fit in fits.items()}
    degree = min(errors, key=errors.get)
    assert diagnosis["fix"]["settings"]["degree"] == degree
    assert find_quantity(words.SIMPLER_FIT["degree"], "held", diagnosis["text"]) == pytest.approx(
        errors[degree], rel=0.005
    )


def test_degree_6_does_not_overfit_when_every_lower_degree_is_worse(run_fit):
    report = run_fit("bumps", "--model polynomial --degree 6 --holdout 0.5 --json")
    assert report["diagnosis"]["kind"] == "converged"


@pytest.mark.parametrize("seed", range(4))
def test_degree_9_overfits_ten_points_with_two_held_out(run_fit, seed):
    xs = np.arange(10.0)
    ys = 2 * xs + np.random.default_rng(seed).normal(0, 2, 10)
    report = run_fit((xs, ys), "--model polynomial --degree 9 --holdout 0.2 --json")
    assert (report["holdout"]["n"], report["diagnosis"]["kind"]) == (2, "overfitting")


@pytest.mark.parametrize("degree", [1, 2, 5, 6])
def test_one_validation_point_is_not_overfitting(run_fit, degree):
    report = run_fit("engel", f"--model polynomial --degree {degree} --holdout 0.3 --json")
    assert report["holdout"]["miss"] > 1.4 * report["descent"]["miss"]
    assert report["diagnosis"]["kind"] != "overfitting"
    assert (words.ONE_POINT_DOMINATES in report["diagnosis"]["text"]) == (degree <= 2)


def test_falling_loss_with_rare_positives_is_not_called_unsettled(run_fit):
    # The page cuts a run on 20,000 rows to 612 steps.
    report = run_fit(generate_rare_positives(3), "--model logistic --steps 612 --json")
    assert report["diagnosis"]["kind"] == "on its way"


def test_unfinished_fit_with_rare_positives_is_not_overfitting(run_fit):
    report = run_fit(
        generate_rare_positives(24), "--model logistic --holdout 0.3 --steps 40 --json"
    )
    assert report["diagnosis"]["kind"] == "on its way"


@pytest.mark.parametrize(
    "method",
    ["--lr 0.1", "--lr 0.01 --optimiser momentum", "--lr 0.1 --model polynomial --optimiser plain"],
)
def test_decay_that_never_converges_is_not_reported_as_converging(run_fit, method):
    options = f"{method} --decay 1 --json --steps"
    diagnosis, longest = (
        run_fit("flats", f"{options} 100")["diagnosis"],
        run_fit("flats", f"{options} 10000"),
    )
    assert diagnosis["kind"] == "stuck"
    # Least-squares errors are orthogonal to the gap, so the two MSEs differ by its square.
    gap = np.sqrt(longest["descent"]["miss"] ** 2 - longest["exact"]["miss"] ** 2)
    assert find_quantity(run_words.FORECAST[False], "gap", diagnosis["text"]) == pytest.approx(
        gap, rel=0.05
    )


def test_decay_that_converges_later_is_reported_as_converging(run_fit):
    reports = [run_fit("flats", f"--lr 0.1 --decay 0.1 --steps {n} --json") for n in (100, 3000)]
    assert [report["diagnosis"]["kind"] for report in reports] == ["on its way", "converged"]


def test_slow_decayed_run_that_converges_later_is_not_stuck(run_fit):
    options = "--optimiser rmsprop --lr 4 --decay 0.05 --holdout 0.7 --json"
    assert run_fit("engel", f"{options} --steps 300 --batch 1")["diagnosis"]["kind"] == "on its way"
    longest = run_fit("engel", f"{options} --steps 10000")
    assert longest["descent"]["miss"] == pytest.approx(longest["exact"]["miss"], rel=1e-6)


def test_dead_units_are_not_the_cause_when_more_steps_are_fix(run_fit):
    report = run_fit("bumps", "--model network --activation relu --units 4 --steps 30 --json")
    assert report["diagnosis"]["kind"] == "on its way"
    assert report["diagnosis"]["fix"]["settings"]["steps"] == 1000


@pytest.mark.parametrize(
    ("data", "options"),
    [("flats", "--batch 16 --steps 100"), ("engel", "--loss huber --lr 0.1 --steps 100")],
)
def test_fix_gives_gap_that_it_promised(run_fit, data, options):
    output = run_fit(data, options)
    promised_gap = find_quantity(run_words.TRIED_ENDS, "gap", output)
    flags = output.splitlines()[-1].removeprefix(
        command_words.FIX_OPTIONS[False].format(options="")
    )
    fixed = run_fit(data, f"{options} {flags} --json")
    assert measure_gap(fixed, data) == pytest.approx(promised_gap, rel=0.05)
    assert find_quantity(run_words.NEARING, "gap", fixed["diagnosis"]["text"]) == promised_gap


def test_accuracy_has_majority_baseline_beside_it(run_fit):
    (xs, ys), is_training = load_builtin("gentoo"), ~select_validation_rows(342, 0.3)
    rows = xs[is_training, None], ys[is_training]
    expected = DummyClassifier().fit(*rows).score(*rows)
    options = "--model logistic --holdout 0.3"
    assert run_fit("gentoo", f"{options} --json")["descent"]["baseline_accuracy"] == expected
    assert re.search(
        rf"{command_words.RIGHT} +[\d.]+%\n{command_words.BASELINE} +{100 * expected:.3g}%",
        run_fit("gentoo", options),
    )


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("bumps", "--model network --batch 8 --lr 2"),
        ("gentoo", "--model logistic --optimiser adam --lr 5 --batch 8 --holdout .5"),
    ],
)
def test_rate_that_is_too_high_is_only_cause(run_fit, data, options):
    diagnosis = run_fit(data, f"{options} --json")["diagnosis"]
    assert words.SETTLES_WITH["lr"] in diagnosis["text"]
    assert set(diagnosis["fix"]["settings"]) == {"lr"}


@pytest.mark.parametrize("method", sample_cases(["--lr 5", "--lr 5 --optimiser momentum"], 1))
def test_fix_does_not_add_decay_that_stalls_run(run_fit, method):
    options = f"--model network --batch 2 {method} --json"
    diagnosis = run_fit("bumps", options)["diagnosis"]
    fixed = run_fit("bumps", f"{options} {format_fix_flags(diagnosis)}")
    assert find_fields(words.DECAYED, fixed["diagnosis"]["text"]) is None


def test_sentence_names_every_setting_that_its_trial_changed(run_fit):
    options = "--model polynomial --optimiser adam --batch 2 --lr 0.5 --json"
    diagnosis = run_fit("bumps", options)["diagnosis"]
    settings = diagnosis["fix"]["settings"]
    changes = [words.FIXES[key].format(value=settings[key]) for key in ("lr", "decay")]
    assert len(settings) == 2
    assert diagnosis["text"].endswith(words.SETTLES_AFTER.format(changes=words.AND.join(changes)))


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("flats", "--model polynomial --optimiser adagrad --lr 0.001"),
        ("engel", "--model polynomial --degree 8"),
        ("gentoo", "--model logistic --optimiser plain --lr 0.001"),
        ("flats", "--optimiser adagrad --lr 3000"),
        ("flats", "--optimiser momentum --lr 0.00001"),
    ],
)
def test_fixed_rate_that_cannot_converge_is_not_reported_as_converging(run_fit, data, options):
    diagnosis, longest = (
        run_fit(data, f"{options} --json {steps}")["diagnosis"] for steps in ("", "--steps 10000")
    )
    assert diagnosis["kind"] == "short"
    assert OVER_STEP_LIMIT in diagnosis["text"]
    assert longest["kind"] in ("short", "stuck")


@pytest.mark.parametrize(("rate", "can_arrive"), [(0.00044, False), (0.00055, True)])
@pytest.mark.parametrize("method", ["", "--optimiser momentum --beta 0.01"])
def test_step_limit_is_named_only_if_longest_run_is_too_short(run_fit, method, rate, can_arrive):
    options = f"{method} --lr {rate} --json"
    text = run_fit("flats", options)["diagnosis"]["text"]
    longest = run_fit("flats", f"{options} --steps 10000")["diagnosis"]
    assert (OVER_STEP_LIMIT not in text) == (longest["kind"] == "converged") == can_arrive


def test_interpolating_polynomial_overfits_one_validation_row(run_fit):
    xs = np.arange(10.0)
    ys = 10 * np.sin(xs / 1.5) + np.random.default_rng(0).normal(size=10)
    report = run_fit((xs, ys), "--model polynomial --degree 9 --holdout 0.1 --json")
    diagnosis, is_validation = report["diagnosis"], select_validation_rows(10, 0.1)
    assert diagnosis["kind"] == "overfitting"
    assert words.TOO_FEW_HELD_OUT[True].format(1) in diagnosis["text"]
    fit = np.polynomial.Polynomial.fit(
        xs[~is_validation], ys[~is_validation], diagnosis["fix"]["settings"]["degree"]
    )
    assert compute_rms((fit(xs) - ys)[is_validation]) < report["holdout"]["miss"]


def test_wide_gap_on_few_validation_rows_is_reported_as_inconclusive(run_fit):
    xs = np.arange(10.0)
    ys = 2 * xs + np.random.default_rng(0).normal(size=10) + 9 * select_validation_rows(10, 0.1)
    report = run_fit((xs, ys), "--model polynomial --degree 2 --holdout 0.1 --json")
    assert report["diagnosis"]["kind"] == "converged"
    assert words.TOO_FEW_HELD_OUT[False].format(1) in report["diagnosis"]["text"]


def test_validation_accuracy_is_printed_with_its_baseline(run_fit):
    (xs, ys), is_validation = load_builtin("exam"), select_validation_rows(10, 0.5)
    training, validation = ((xs[rows, None], ys[rows]) for rows in (~is_validation, is_validation))
    accuracy, baseline = (
        model.fit(*training).score(*validation)
        for model in (LogisticRegression(alpha=1e-6), DummyClassifier())
    )
    options = "--model logistic --holdout 0.5"
    holdout = run_fit("exam", f"{options} --json")["holdout"]
    assert (holdout["accuracy"], holdout["baseline_accuracy"]) == (accuracy, baseline)
    expected = (
        rf"{command_words.HELD_OUT_RIGHT} +{accuracy:.0%}\n"
        rf"{command_words.HELD_OUT_BASELINE} +{baseline:.0%}"
    )
    assert re.search(expected, run_fit("exam", options))


def test_fix_names_step_count_that_page_runs():
    settings = DEFAULTS | {"model": "logistic", "holdout": 0.3, "steps": 100, "lr": 4}
    settings |= {"loss": "squared", "optimiser": "momentum", "beta": 0.9, "batch": None}
    settings |= {"seed": 0, "decay": 0, "delta": None}
    run = load_document(*generate_rare_positives(3), settings)
    fix = diagnose(run).fix
    assert (step_count := changed(run, fix.settings).last) < 1_000
    assert fix.label.lower() == words.FIXES["steps"].format(value=step_count)
