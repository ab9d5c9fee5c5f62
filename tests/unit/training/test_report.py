"""A line's results in data units, and the labels that describe its run."""

import numpy as np
import pytest
from sklearn.metrics import r2_score, root_mean_squared_error

from lab.runs import report, words
from lab.runs.experiment import Experiment
from tests.helpers.diagnosis_cases import UNIT_DATA, make_dataset, make_experiment


def compute_metrics(run, slope, intercept):
    predictions, ys = slope * run.data.xs + intercept, run.data.ys
    return slope, intercept, root_mean_squared_error(ys, predictions), r2_score(ys, predictions)


def test_exact_and_descent_answers_match_scikit_learn():
    run = make_experiment("study", steps=5)
    xs, ys = run.data.xs, run.data.ys
    assert report.exact_answer(run) == pytest.approx(compute_metrics(run, *np.polyfit(xs, ys, 1)))
    for step, actual in ((2, report.descent_answer(run, 2)), (5, report.descent_answer(run))):
        w, b = run.path.parameters[step]
        line = w / xs.std(), b - w * xs.mean() / xs.std()
        assert actual == pytest.approx(compute_metrics(run, *line))


def test_rmse_and_r2_use_squared_error_under_any_loss():
    run = make_experiment("outlier", loss="absolute")
    answer = report.exact_answer(run)
    assert answer == pytest.approx(compute_metrics(run, *answer[:2]))


def test_rounding_errors_are_reported_as_zero():
    xs = np.array([0.1, 0.2, 0.7])
    proportional = report.descent_answer(make_experiment((xs, xs / 3), steps=400))
    assert proportional[1:] == (0, 0, 1)
    assert report.exact_answer(make_experiment((xs, [0.3] * 3))) == (0, pytest.approx(0.3), 0, None)
    assert report.exact_answer(make_experiment(([0.1, 0.2, 0.3], [0.7, 0.1, 0.7]))).slope == 0


def test_small_real_values_are_not_reported_as_zero():
    answer = report.exact_answer(make_experiment(([0, 1], [1e-12, 1])))
    assert answer.intercept == pytest.approx(1e-12, rel=1e-3, abs=0)
    slope = report.exact_answer(make_experiment(([0, 1], [1, 1 + 1e-12]))).slope
    assert slope == pytest.approx(1e-12, rel=1e-3, abs=0)


@pytest.mark.parametrize(("loss", "power"), [("squared", 2), ("absolute", 1)])
def test_loss_within_rounding_tolerance_is_zero(loss, power):
    run = make_experiment(loss=loss)
    threshold = run.grain**power
    assert report.shown_loss(run, threshold) == 0
    assert report.shown_loss(run, 1.01 * threshold) == 1.01 * threshold


def test_only_standardized_input_at_mean_is_rounded_to_zero():
    assert report.shown_inputs(make_experiment(([0.1, 0.2, 0.3], [1, 2, 3])))[1] == 0
    tiny = [-1e-20, 1e-20], [1, 2]
    assert list(report.shown_inputs(make_experiment(tiny))) == [-1, 1]
    assert list(report.shown_inputs(make_experiment(tiny, standardised=False))) == tiny[0]


def test_compared_values_have_enough_digits_to_differ():
    run = make_experiment(UNIT_DATA)
    assert report.compared_losses(run, 9.8765, 1.2345678) == ("9.88", "1.23")
    assert report.compared_losses(run, 1.2345678, 1.2341234) == ("1.23457", "1.23412")
    assert report.compared_losses(run, 2, 1e-40) == ("2", "0")
    assert report.times_the_limit(1, 0.3) == ("3.33", "0.3")
    assert report.times_the_limit(2.00002, 2) == ("1.00001", "2")
    assert report.gap_written(make_experiment(), 12_645) == "13,000 €"


@pytest.mark.parametrize(
    ("unit", "loss", "expected"),
    [
        ("€", "squared", "€²"),
        ("kg", "huber", "kg²"),
        ("m/s", "squared", "(m/s)²"),
        ("m/s", "absolute", "m/s"),
    ],
)
def test_loss_label_has_unit(unit, loss, expected):
    run = Experiment(make_dataset(UNIT_DATA, unit), loss=loss)
    assert report.loss_label(run) == words.LOSS_IN.format(unit=expected)


def test_loss_label_without_unit():
    assert report.loss_label(make_experiment(UNIT_DATA)) == words.LOSS


def test_run_description_lists_only_settings_in_use():
    plain = make_experiment(lr=0.123456789, steps=9)
    assert report.describe_run(plain, 7) == words.RUN[True].format(
        step=7, steps=9, rate=0.123456789
    )
    run = make_experiment(
        optimiser="momentum",
        beta=0.5,
        loss="huber",
        delta=3,
        batch=4,
        seed=6,
        decay=0.2,
        standardised=False,
    )
    method = [
        words.WITH_BETA.format(name=run.stepper.name, beta=0.5),
        words.ON_LOSS.format(loss=words.WITH_DELTA.format(name=run.scorer.name, delta=3)),
        words.IN_BATCHES.format(batch=4, seed=6),
        words.WITH_DECAY.format(decay=0.2),
    ]
    summary = words.RUN[False].format(step=7, steps=100, rate=0.1)
    assert report.describe_run(run, 7) == words.RUN_BY_METHOD.format(
        run=summary, method=", ".join(method)
    )
    adam = make_experiment(optimiser="adam")
    assert report.describe_method(adam) == f"Adam, {words.ON_LOSS.format(loss=adam.scorer.name)}"
    assert report.capitalised("use RMSProp") == "Use RMSProp"
