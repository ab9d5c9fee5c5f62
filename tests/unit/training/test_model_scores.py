"""Metrics of the nonlinear models in data units, and the labels that describe their runs."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss, mean_absolute_error, r2_score, root_mean_squared_error

from lab.runs import words as run_words
from lab.runs.beyond import describe, scores, words
from lab.runs.beyond.best import best, compute_degree_residuals, compute_tolerance
from lab.runs.beyond.changes import changed
from lab.runs.beyond.training import Training
from tests.helpers.diagnosis_cases import make_dataset
from tests.helpers.diagnosis_templates import parse_quantity
from tests.helpers.reference_models import Oracle, make_training_config


def test_regression_metrics_match_scikit_learn():
    run = make_training_config(loss="absolute", holdout=0.3, steps=20)
    for rows, is_validation in ((run.training, False), (run.testing, True)):
        predictions = Oracle(run).predict(run.path[7], rows.xs)
        metrics = (mean_absolute_error, root_mean_squared_error, r2_score)
        expected = [metric(rows.ys, predictions) for metric in metrics]
        assert np.ravel(scores.score(run, run.path[[7]], rows)) == pytest.approx(expected)
        assert scores.curve(run, run.path[7], rows.inputs) == pytest.approx(predictions)
        formatted = describe.miss(run, 7, held=is_validation)
        assert parse_quantity(formatted) == float(f"{expected[1]:.3g}")
        assert formatted.endswith(f" {run.data.y.unit}")


def test_classification_metrics_match_scikit_learn():
    run = make_training_config(([1, 2, 3, 4, 5], [2, 12, 2, 12, 12]))
    parameters, (xs, ys, _, targets) = np.array([1, -0.1]), run.training
    predictions = Oracle(run).predict(parameters, xs)
    expected = (
        log_loss(targets, (predictions - 2) / 10),
        root_mean_squared_error(ys, predictions),
        0.8,
    )
    assert np.ravel(scores.score(run, parameters[None], run.training)) == pytest.approx(expected)
    assert scores.compute_baseline_accuracy(run, run.training) == 0.6
    assert describe.format_majority_class(run) == "12"


def test_tied_classes_have_lower_label_as_majority():
    assert describe.format_majority_class(make_training_config(([1, 2], [3, 7]))) == "3"
    gentoo = make_training_config("gentoo")
    assert describe.format_majority_class(gentoo) == (gentoo.data.y.classes or "0")[0]


def test_exact_fit_has_zero_error_and_constant_y_has_no_r2():
    run = make_training_config(([0.1, 0.2, 0.7], [0.3, 0.1, 0.9]), model="polynomial", degree=2)
    assert list(np.ravel(scores.score(run, best(run)[None], run.training))) == [0, 0, 1]
    constant = make_training_config(([1, 2], [3, 3]), model="polynomial", degree=2)
    assert np.isnan(scores.score(constant, np.ones((1, 3)), constant.training).merit)
    assert scores.coefficients(constant, np.zeros(3)) == [3, 0, 0]


def test_early_stopping_step_has_lowest_validation_loss():
    run = make_training_config(holdout=0.5, steps=384, penalty=1e-6)
    training, validation = (
        np.array(
            [Oracle(run).compute_rmse(parameters, is_validation) ** 2 for parameters in run.path]
        )
        for is_validation in (False, True)
    )
    record = scores.record(run)
    assert 0 < record.stop == validation.argmin() < run.last
    assert list(record.step) == sorted({*scores.list_scored_steps(run), record.stop})
    assert record.stop not in scores.list_scored_steps(run)
    assert record.held == pytest.approx(validation[record.step])
    assert record.training == pytest.approx(training[record.step])


def test_cost_includes_penalty_and_recorded_loss_does_not():
    run = make_training_config(penalty=0.1, steps=70)
    expected = np.array([Oracle(run).compute_loss(parameters) for parameters in run.path])
    assert scores.compute_cost_curve(run).cost == pytest.approx(expected)
    assert scores.compute_cost(run, 3) == pytest.approx(expected[3])
    record = scores.record(run)
    assert record.training[-1] == pytest.approx(Oracle(run).compute_rmse(run.path[-1]) ** 2)
    assert (record.held, record.stop) == (None, None)


@pytest.mark.parametrize(
    ("row_count", "units", "intervals"), [(60, 1, 96), (5000, 8, 48), (20_000, 16, 16)]
)
def test_scored_step_count_falls_with_data_size(row_count, units, intervals):
    run = Training(make_dataset((np.arange(row_count), np.arange(row_count))), units=units)
    run.once("path", lambda: np.zeros((961, 3 * units + 1)))
    geometric = np.geomspace(1, 960, intervals // 4).round()
    assert set(scores.list_scored_steps(run)) == {*range(0, 961, 960 // intervals), *geometric}


def test_residuals_of_any_degree_match_ridge_regression():
    run = make_training_config(model="polynomial", degree=9, holdout=0.4, penalty=0.02)
    cubic = changed(run, {"degree": 3})
    model = Ridge(0.02 * 36).fit(cubic.training.inputs[:, :-1], cubic.training.targets)
    for actual, rows in zip(
        compute_degree_residuals(run, 3), (cubic.training, cubic.testing), strict=True
    ):
        assert actual == pytest.approx(model.predict(rows.inputs[:, :-1]) - rows.targets)


def test_convergence_tolerance_scales_only_with_large_log_odds():
    logistic, polynomial = make_training_config("gentoo"), make_training_config(model="polynomial")
    assert compute_tolerance(logistic, np.array([2, -5])) == 5e-4
    assert compute_tolerance(logistic, np.array([0.2, 0])) == 1e-4
    assert compute_tolerance(polynomial, np.array([2, -5])) == 1e-4


def test_only_linear_models_have_slope():
    for settings in ({"units": 1}, {"model": "polynomial", "degree": 2}):
        assert scores.line_of(make_training_config(**settings), np.ones(2)) is None


def test_run_description_lists_only_settings_in_use():
    run = make_training_config(
        units=3, activation="relu", batch=4, seed=6, decay=0.2, penalty=0.3, lr=0.123456789, steps=9
    )
    on_loss = run_words.ON_LOSS.format(loss=run.scorer.name)
    method = [
        "Adam",
        on_loss,
        words.FROM["random"].format(seed=6),
        run_words.IN_BATCHES.format(batch=4, seed=6),
        run_words.WITH_DECAY.format(decay=0.2),
        words.WITH_PENALTY.format(penalty=0.3),
    ]
    model = words.NAMES["network"].format(3, activation="ReLU")
    expected = words.RUN.format(
        step=7, steps=9, model=model, rate=0.123456789, method=", ".join(method)
    )
    assert describe.at_step(run, 7) == expected
    polynomial = make_training_config(model="polynomial", degree=2, optimiser="adam")
    assert describe.method(polynomial) == f"Adam, {on_loss}"
    assert describe.model(polynomial) == words.NAMES["polynomial"].format(2)


def test_rms_of_no_values_is_zero():
    assert [scores.compute_rms(np.array(values)) for values in ([], [1, 7])] == pytest.approx(
        [0, 5]
    )
