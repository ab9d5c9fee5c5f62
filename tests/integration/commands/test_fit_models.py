"""`fit` for the polynomial, the logistic model and the network."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from commands import words
from commands.results import format_fix, format_validation_accuracy
from lab.datasets.catalog import DATA, builtin
from lab.runs.beyond import words as model_words
from lab.runs.fixes import Fix
from tests.helpers.diagnosis_oracle import compute_rms, select_validation_rows
from tests.helpers.reference_models import Oracle, make_training_config
from tests.helpers.server import generate_csv

BUMPS, GENTOO = DATA / "sets" / "bumps.csv", DATA / "sets" / "gentoo.csv"
XS, YS = builtin("bumps").xs, builtin("bumps").ys


def test_network_report_has_rmse_and_no_line(fit_json):
    settings = {"units": 5, "activation": "relu", "penalty": 0.001}
    options = "--model Network --units 5 --activation relu --penalty 0.001 --seed 1 --holdout 0.5"
    report = fit_json(options, BUMPS)
    run = make_training_config(**settings, seed=1, holdout=0.5)
    rmse = Oracle(run).compute_rmse(run.path[-1])
    validation_rmses = [Oracle(run).compute_rmse(parameters, held=True) for parameters in run.path]
    assert report["model"] == {"name": "network", "degree": None, **settings}
    assert report["descent"] == {
        "miss": pytest.approx(rmse),
        "r2": pytest.approx(1 - rmse**2 / run.training.ys.var()),
        "steps": 1000,
        **dict.fromkeys(["slope", "intercept", "accuracy", "baseline_accuracy", "coefficients"]),
    }
    assert report["holdout"] == {
        "n": 30,
        "miss": pytest.approx(validation_rmses[-1]),
        "best_step": np.argmin(validation_rmses),
        **dict.fromkeys(["exact_miss", "accuracy", "baseline_accuracy"]),
    }
    assert (report["exact"], report["notes"]) == (None, [])


@pytest.mark.parametrize("degree", [1, 2])
def test_polynomial_report_matches_numpy(fit, fit_json, degree):
    options, expected = (
        f"--model polynomial --degree {degree} --steps 400",
        np.polyfit(XS, YS, degree),
    )
    report = fit_json(options, BUMPS)
    for answer in (report["exact"], report["descent"]):
        assert answer["coefficients"] == pytest.approx(expected[::-1])
        assert answer["miss"] == pytest.approx(compute_rms(np.polyval(expected, XS) - YS))
        line = [answer["slope"], answer["intercept"]]
        assert line == (pytest.approx(expected) if degree == 1 else [None, None])
    coefficients = ", ".join(map(str, report["exact"]["coefficients"]))
    assert (words.IN_POWERS.format(coefficients=coefficients) in fit(options, BUMPS)[1]) == (
        degree > 1
    )


def test_polynomial_validation_errors_of_descent_and_exact_fit(fit_json):
    report = fit_json("--model polynomial --degree 2 --holdout 25% --steps 0", BUMPS)
    is_validation = select_validation_rows(60, 0.25)
    exact = np.polyfit(XS[~is_validation], YS[~is_validation], 2)
    residuals = YS[~is_validation].mean() - YS, np.polyval(exact, XS) - YS
    actual = [report["holdout"][key] for key in ("miss", "exact_miss")]
    assert actual == pytest.approx([compute_rms(each[is_validation]) for each in residuals])


@pytest.mark.parametrize(
    ("negative", "positive"), [("no", "yes"), ("2", "12"), ("Adelie", "Gentoo")]
)
def test_logistic_report_has_log_odds_in_x_units(fit_json, tmp_path, negative, positive):
    data, path = builtin("gentoo"), tmp_path / "birds.csv"
    rows = (
        f"{x:g},{(negative, positive)[int(y)]},{index * index % 17}"
        for index, (x, y) in enumerate(zip(data.xs, data.ys, strict=True))
    )
    path.write_text("\n".join(["mass,kind,nest", *rows]), encoding="utf-8")
    xs = data.xs[:, None]
    expected = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(xs, data.ys)
    report = fit_json("--model logistic", path)
    descent, residuals = report["descent"], expected.predict_proba(xs)[:, 1] - data.ys
    assert descent["slope"] == pytest.approx(expected.coef_[0, 0])
    assert descent["intercept"] == pytest.approx(expected.intercept_[0])
    assert descent["miss"] == pytest.approx(
        compute_rms(residuals) * (10 if positive == "12" else 1)
    )
    assert descent["accuracy"] == expected.score(xs, data.ys)
    assert (report["y"], report["exact"], descent["r2"]) == ("kind", None, None)
    assert report["method"]["loss"] == "log"
    assert words.LOG_ODDS.format(y="kind", high=positive, low=negative) in report["notes"]


def test_logistic_text_has_unitless_log_odds_and_baseline(fit, tmp_path):
    (path := tmp_path / "table.csv").write_text(
        "t (s),y (m)\n1,2\n2,7\n3,2\n4,7\n5,7", encoding="utf-8"
    )
    output = fit("--model logistic --x 1 --y 2", path)[1]
    assert re.search(
        rf"{words.SLOPE} +[\d.]+ {words.PER.format(x='s')}\n{words.INTERCEPT} +−[\d.]+\n", output
    )
    assert model_words.BASELINE_IS.format(outcome=7) in output and "R²" not in output


def test_network_text_has_model_validation_error_and_fix(fit):
    output = fit("--model network --units 2 --holdout 0.1 --steps 300", BUMPS)[1]
    model = model_words.NAMES["network"].format(2, activation="tanh").capitalize()
    assert words.RUN_OF_A_CURVE.format(300, model=model, rate=0.05) in output
    assert words.HELD_OUT.format(trained=54, held=6) in output and words.HELD_OUT_MISS in output
    assert output.endswith(words.FIX_OPTIONS[False].format(options="--units 8 --lr 0.05\n"))
    assert words.SLOPE not in output and words.EXACT[True] not in output


@pytest.mark.parametrize(
    ("model", "unused"),
    [
        ("polynomial", ["units", "activation", "raw"]),
        ("logistic", ["degree", "units", "activation", "raw", "loss"]),
        ("network", ["degree", "raw"]),
    ],
)
def test_unused_options_are_noted(fit_json, model, unused):
    options = f"--model {model} --degree 2 --units 2 --activation relu --raw --loss huber --steps 0"
    notes = fit_json(options, GENTOO)["notes"]
    assert notes[model == "logistic" :] == [words.UNUSED[key] for key in unused]


def test_default_batches_on_large_table_are_noted(fit_json, tmp_path):
    (path := tmp_path / "table.csv").write_bytes(generate_csv(2001))
    assert fit_json("--model network --steps 0", path)["notes"] == [words.LARGE_DATA]


def test_overflow_is_null_in_json(fit_json, tmp_path):
    assert (
        fit_json("--model network --optimiser plain --lr 1e100")["diagnosis"]["kind"] == "diverging"
    )
    rows = (f"{row}e-45,{row * row % 11}" for row in range(1, 15))
    (path := tmp_path / "table.csv").write_text("\n".join(["x,y", *rows]), encoding="utf-8")
    assert (
        None in fit_json("--model polynomial --degree 12 --steps 0", path)["exact"]["coefficients"]
    )


@pytest.mark.parametrize(
    ("options", "subject"),
    [
        ("--model logistic", model_words.MANY_VALUES.partition("{")[0]),
        ("--model network --degree 13", model_words.THE_DEGREE),
        ("--model network --units 0", model_words.THE_UNITS),
        ("--model network --holdout nan", model_words.THE_HOLDOUT),
    ],
    ids=["logistic", "degree", "units", "holdout"],
)
def test_invalid_option_gives_one_error_line(fit, options, subject):
    exit_code, output, errors = fit(options, BUMPS)
    assert (exit_code, output, subject in errors, errors.count("\n")) == (2, "", True, 1)


def test_full_batch_fix_is_printed_as_batch_of_every_row():
    assert format_fix(Fix("Use RMSProp", {"batch": None, "lr": 2}, "Result."), 60) == [
        words.MEND.format(fix="use RMSProp", tried="Result."),
        words.FIX_OPTIONS[False].format(options="--batch 60 --lr 2"),
    ]


def test_accuracy_near_one_is_not_rounded_to_100_percent():
    rows = format_validation_accuracy({"accuracy": 0.99999, "baseline_accuracy": 0.99871})
    assert rows == [(words.HELD_OUT_RIGHT, "99.999%"), (words.HELD_OUT_BASELINE, "99.9%")]
