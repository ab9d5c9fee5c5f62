"""Training of the nonlinear models, against autograd and scikit-learn."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import PolynomialFeatures

from core.curves import layers
from core.losses import LOSSES
from core.optimisers import OPTIMISERS
from lab.runs.beyond import scores, words
from lab.runs.beyond.best import best
from lab.runs.beyond.changes import changed, limit
from lab.runs.beyond.routes import links
from lab.runs.beyond.training import Training, held_out
from tests.helpers.diagnosis_cases import make_dataset
from tests.helpers.reference_models import Oracle, make_training_config
from tests.helpers.sweeps import parametrize_size, sample_cases

MODELS = {
    "tanh": {"units": 3},
    "relu": {"units": 4, "activation": "relu"},
    "polynomial": {"model": "polynomial", "degree": 5},
    "logistic": {"data": "gentoo"},
}


@pytest.mark.parametrize(("model", "loss"), list(product(MODELS, LOSSES)))
def test_gradient_matches_autograd(model, loss):
    run = make_training_config(**MODELS[model], loss=loss, penalty=0.03, holdout=0.2)
    for parameters in np.random.default_rng(1).normal(size=(5, len(run.formula.start))):
        expected, factors = Oracle(run).gradient(parameters), links(run, parameters, run.training)
        chain_rule_product = (factors.to_prediction * factors.loss).mean(
            axis=1
        ) + 2 * run.strengths * parameters
        assert np.allclose(
            run.objective(*run.training[2:]).gradient(parameters), expected, rtol=1e-9
        )
        assert np.allclose(chain_rule_product, expected, rtol=1e-9)


@pytest.mark.parametrize(("model", "optimiser"), list(product(MODELS, OPTIMISERS)))
def test_path_matches_reference_optimizer(model, optimiser):
    run = make_training_config(
        **MODELS[model], optimiser=optimiser, batch=16, decay=0.1, seed=3, steps=12
    )
    assert np.allclose(run.path, Oracle(run).compute_path(), rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("degree", sample_cases(range(1, 13), 1, [1, 12]))
def test_polynomial_matches_scikit_learn(degree):
    run = make_training_config(model="polynomial", degree=degree)
    _, xs, ys = run.points
    powers = PolynomialFeatures(degree).fit_transform((xs[:, None] - 13) / 9)
    expected = LinearRegression(tol=1e-14).fit(powers, ys).predict(powers)
    for parameters in (best(run), run.path[-1]):
        assert np.allclose(Oracle(run).predict(parameters, xs), expected, atol=1e-6)
    power_series = np.polynomial.Polynomial(scores.coefficients(run, best(run)))
    assert np.allclose(power_series(xs), expected, atol=1e-2)


def test_penalized_polynomial_matches_ridge_regression():
    run = make_training_config(model="polynomial", degree=9, penalty=0.02, holdout=0.4)
    _, _, inputs, targets = run.training
    expected = Ridge(0.02 * 36).fit(inputs[:, :-1], targets)
    for parameters in (best(run), run.path[-1]):
        assert np.allclose(parameters, [*expected.coef_, expected.intercept_], atol=1e-9)


@pytest.mark.parametrize("penalty", [0, 0.01])
def test_logistic_regression_matches_scikit_learn(penalty):
    run = make_training_config("gentoo", penalty=penalty)
    _, xs, ys = run.points
    alpha = 2 * penalty * xs.size * xs.var()
    expected = LogisticRegression(alpha=alpha, solver="newton-cholesky", tol=1e-12).fit(
        xs[:, None], ys
    )
    for parameters in (best(run), run.path[-1]):
        assert scores.line_of(run, parameters) == pytest.approx(
            (expected.coef_[0, 0], expected.intercept_[0])
        )
    accuracy = scores.score(run, run.path[-1:], run.training).merit
    assert accuracy == pytest.approx(expected.score(xs[:, None], ys))


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_network_matches_scikit_learn_from_same_weights(activation):
    run = make_training_config(
        activation=activation, optimiser="plain", lr=0.05, steps=150, penalty=0.002
    )
    z, y = run.training.inputs[:, None], run.training.targets
    # scikit-learn halves the loss, and divides the penalty by the row count.
    expected = MLPRegressor(
        hidden_layer_sizes=(8,), activation=activation, solver="sgd", alpha=0.002 * 60,
        learning_rate_init=0.1, momentum=0, batch_size=60, shuffle=False,
    ).partial_fit(z, y)  # fmt: skip
    for array, layer in zip((*expected.coefs_, *expected.intercepts_), (0, 2, 1, 3), strict=True):
        array[...] = layers(run.path[0])[layer].reshape(array.shape)
    for _ in range(run.steps):
        expected.partial_fit(z, y)
    assert np.allclose(run.formula.predict(run.path[-1], z[:, 0]), expected.predict(z), atol=1e-9)


@parametrize_size("seed_count", 3, 10)
def test_bumps_data_is_fitted_by_two_units_never_four_mostly_and_eight_always(seed_count):
    def count_fits(units):
        runs = (make_training_config(units=units, seed=seed) for seed in range(seed_count))
        return sum(Oracle(run).compute_rmse(run.path[-1]) < 30 for run in runs)

    assert (count_fits(2), seed_count / 2 < count_fits(4) < seed_count, count_fits(8)) == (
        0,
        True,
        seed_count,
    )


@pytest.mark.parametrize("model", ["network", "polynomial"])
@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_rmse_scales_with_data_units(model, unit):
    run = make_training_config(model=model, steps=60)
    rescaled = make_training_config(
        (run.data.xs * unit + 1e3 * unit, run.data.ys / unit), model=model, steps=60
    )
    rmses = [scores.miss_of(r, r.path[-1], r.training) for r in (run, rescaled)]
    assert rmses[1] * unit == pytest.approx(rmses[0], rel=1e-7)
    assert rmses[0] == pytest.approx(Oracle(run).compute_rmse(run.path[-1]))


def test_validation_rows_are_not_trained_on_and_survive_edits():
    run = make_training_config(holdout=0.3, steps=50)
    validation_ids = set(run.points.ids[run.held])
    assert len(validation_ids) == 18 and validation_ids > set(held_out(60, 0.1))
    moved = run.with_point(int(min(validation_ids)), (7.0, 1e6))
    assert np.array_equal(moved.path, run.path)
    edited = run.with_point(int(min({*range(60)} - validation_ids)), None).with_point(
        60, (9.0, 9.0)
    )
    assert set(edited.points.ids[edited.held]) == validation_ids


@pytest.mark.parametrize("optimiser", ["plain", "momentum"])
def test_polynomial_diverges_only_over_stability_limit(optimiser):
    run = make_training_config(model="polynomial", optimiser=optimiser, penalty=0.05)
    final_sizes = [
        np.abs(replace(run, lr=limit(run) * factor).path[-1]).max() for factor in (0.98, 1.02)
    ]
    assert final_sizes[0] < 10 < 1e6 < final_sizes[1]


@pytest.mark.parametrize(
    ("key", "subject", "valid", "invalid"),
    [
        ("degree", words.THE_DEGREE, [1, 12], [0, 13, 2.5, True, "3", None]),
        ("units", words.THE_UNITS, [1, 16], [0, 17, 2.5, True]),
        ("holdout", words.THE_HOLDOUT, [0, 0.9], [-0.01, 0.91, np.nan, "0", None]),
        ("penalty", words.THE_PENALTY, [0, 100], [-0.01, 100.1, np.nan]),
        ("model", words.THE_MODEL, ["polynomial"], ["line", 1, None, []]),
        ("activation", words.THE_ACTIVATION, ["relu"], ["line", []]),
        ("weights", words.THE_WEIGHTS, ["zero"], ["line", None]),
    ],
)
def test_setting_bounds(key, subject, valid, invalid):
    for value in valid:
        assert getattr(make_training_config(**{key: value}), key) == value
    for value in invalid:
        with pytest.raises(ValueError, match=subject):
            changed(make_training_config(), {key: value})


def test_default_settings():
    run = Training(make_dataset("bumps"))
    assert (run.model, run.units, run.activation, run.degree) == ("network", 8, "tanh", 6)
    assert (run.optimiser, run.lr, run.steps, run.beta, run.seed) == ("adam", 0.05, 1000, 0.9, 0)


def test_settings_are_normalized_for_model_and_training_rows():
    logistic = make_training_config("gentoo", loss="huber", delta=3)
    assert (logistic.loss, logistic.delta) == ("squared", None)
    assert [make_training_config(holdout=0.5, batch=size).batch for size in (29, 30)] == [29, None]
    # Rows 1 and 2 are held out, so delta comes from the two equal values.
    assert (
        make_training_config(([0, 1, 2, 3], [5, 90, -70, 5]), loss="huber", holdout=0.5).delta
        == 0.1
    )


@pytest.mark.parametrize(
    ("row_count", "share", "expected_count"),
    [(10, 0, 0), (10, 0.01, 1), (10, 0.36, 4), (10, 0.9, 8), (2, 0.5, 0), (1, 0.5, 0)],
)
def test_validation_split_excludes_first_and_last_rows(row_count, share, expected_count):
    rows = set(held_out(row_count, share))
    assert len(rows) == expected_count and rows <= set(range(1, row_count - 1))


def test_untrainable_data_has_reason():
    def get_reason(ys, removed_rows=(), **settings):
        edits = tuple((row, None) for row in removed_rows)
        return Training(make_dataset((range(len(ys)), ys)), edits, **settings).obstacle

    nouns = make_dataset(([1], [1])).nouns
    assert get_reason([1], [0]) == words.NO_POINTS.format(nouns=nouns)
    assert get_reason([1, 2, 3], [0, 2], holdout=0.3) == words.ALL_HELD_OUT.format(nouns=nouns)
    assert get_reason([0, 1, 0], model="logistic") is None
    for ys, holdout, template in (
        ([0, 2, 1], 0, words.MANY_VALUES),
        ([0, 2, 1], 0.3, words.MANY_VALUES),
        ([1, 1, 1], 0, words.ONE_CLASS),
        ([0, 1, 0], 0.3, words.ONE_CLASS),
    ):
        assert get_reason(ys, model="logistic", holdout=holdout) == template.format(y="y")


@pytest.mark.parametrize(("value", "expected"), [(-3, (-3, 3)), (0, (0, 1))])
def test_constant_column_is_scaled_by_its_magnitude(value, expected):
    run = make_training_config(([value] * 2, [value] * 2), model="polynomial")
    assert run.x_scale == run.y_scale == expected


def test_initial_weights():
    starts = [make_training_config(units=1, weights=key).formula.start for key in ("equal", "zero")]
    assert starts == [(0.5, 0.5, 0.5, 0), (0, 0, 0, 0)]
    assert make_training_config(seed=1).formula.start != make_training_config().formula.start


def test_zero_weights_learn_only_mean():
    run = make_training_config(weights="zero", steps=20, optimiser="plain")
    assert not run.path[:, :-1].any()
    assert Oracle(run).compute_rmse(run.path[-1]) == pytest.approx(run.data.ys.std())


def test_activation_cache_is_invalidated_by_one_changed_unit():
    run = make_training_config()
    parameters = np.array(run.formula.start)
    for change in (0, 0, 0.5):
        parameters[0] += change
        actual = run.formula.predict(parameters, run.training.inputs)
        assert actual == pytest.approx(Oracle(run).compute_output(parameters, run.data.xs))


def test_run_stops_before_parameters_reach_1e30():
    run = make_training_config(model="polynomial", degree=1, optimiser="plain", lr=5)
    assert run.last < 1000 and 1e29 < np.linalg.norm(run.path[-1]) < 1e30


def generate_table(row_count):
    xs = np.linspace(0, 9, row_count)
    return xs, np.sin(xs) + np.random.default_rng(0).normal(0, 0.2, row_count)


def test_large_polynomial_uses_precomputed_sums_with_same_gradient():
    run = make_training_config(generate_table(2001), model="polynomial", degree=3, penalty=0.1)
    parameters = np.array([0.3, -1, 2, 0.5])
    assert run.build_full_objective().gradient(parameters) == pytest.approx(
        Oracle(run).gradient(parameters)
    )
    huber = replace(run, loss="huber")
    assert huber.build_full_objective().gradient(parameters) == pytest.approx(
        Oracle(huber).gradient(parameters)
    )


def test_large_network_uses_batches_and_fits_every_row():
    run = make_training_config(generate_table(20_000))
    assert (run.batch, run.last) == (256, 1000)
    assert scores.miss_of(run, run.path[-1], run.training) < 0.22


@pytest.mark.parametrize(
    ("settings", "step_cost"),
    [
        ({"units": 8}, 8 * 5000),
        ({"units": 8, "batch": 100}, 100 * (8 + 3)),
        ({"model": "polynomial"}, 0),
        ({"model": "polynomial", "loss": "huber"}, 2 * 5000),
        ({"model": "logistic"}, 3 * 5000),
    ],
)
def test_step_cost_limits_step_count(settings, step_cost):
    run = Training(make_dataset(generate_table(5400)), steps=10_000, **settings)
    assert run.step_cost == step_cost
    assert run.affordable_steps == min(10_000, 36_000_000 // max(1, step_cost))


def test_row_sample_takes_one_row_from_each_interval():
    rows = make_training_config((np.arange(100), np.arange(100) * 2)).training
    sample = rows.sampled(10)
    assert list(sample.xs // 10) == list(range(10)) and len(set(sample.xs % 10)) > 1
    assert list(sample.ys) == list(2 * sample.xs)
    assert rows.sampled(100) is rows


def test_optimum_is_unknown_for_network_robust_loss_and_separable_classes():
    for settings in ({}, {"model": "polynomial", "loss": "huber"}, {"data": "exam"}):
        assert best(make_training_config(**settings)) is None
    assert best(make_training_config("exam", penalty=0.1)) is not None
