"""Default optimizers and learning rates, and how they follow a change of model or data."""

from dataclasses import replace

import numpy as np
import pytest
from autograd import hessian, jacobian

from lab.datasets.catalog import builtin
from lab.runs.beyond import changes
from lab.runs.beyond.training import Training
from lab.runs.sample import Sample
from tests.helpers.dashboard import EMPTY, make_dataset, make_random_dataset
from tests.helpers.reference_models import Oracle, make_training_config

PLAIN = {"optimiser": "plain"}
POLYNOMIAL = {"model": "polynomial", "degree": 3}


def compute_curvature(run):
    """Return the largest eigenvalue of the Hessian at the start: Gauss-Newton for a network."""
    oracle, start = Oracle(run), np.array(run.formula.start)
    derivatives = jacobian(oracle.compute_output)(start, oracle.xs)
    if run.model == "network":
        matrix = 2 * derivatives.T @ derivatives / oracle.xs.size
    elif run.model == "logistic":
        matrix = derivatives.T @ derivatives / (4 * oracle.xs.size)
    else:
        matrix = hessian(oracle.compute_loss)(start)
    sample_curvature = 2 * (derivatives**2).sum(axis=1).max() / run.batch if run.batch else 0
    return np.linalg.eigvalsh(matrix)[-1] + sample_curvature


def test_default_optimizer_depends_on_the_model_and_the_training_row_count():
    def get_defaults(row_count, **settings):
        run = changes.begun(Sample(make_random_dataset(row_count)), **settings)
        assert changes.is_usual(run)
        return run.optimiser, run.batch, run.decay

    assert get_defaults(2000) == get_defaults(2001, holdout=0.1) == ("adam", None, 0)
    assert get_defaults(2001) == ("adam", 256, 0.005)
    assert get_defaults(2001, model="polynomial") == ("momentum", None, 0)


@pytest.mark.parametrize(
    "setting",
    [PLAIN, {"loss": "absolute"}, {"beta": 0.5}, {"batch": 4}, {"decay": 1}, {"weights": "zero"}],
    ids=str,
)
def test_any_changed_optimizer_setting_is_not_the_default(setting):
    assert not changes.is_usual(make_training_config(**setting))


def test_binary_targets_get_a_logistic_model_unless_a_model_is_given():
    assert make_training_config("exam").model == "logistic"
    run = make_training_config("exam", model="network", lr=0.7)
    assert (run.model, run.lr) == ("network", 0.7)
    assert changes.begun(EMPTY).model == "network"


@pytest.mark.parametrize(
    ("optimizer", "rate"), [("adam", 0.05), ("rmsprop", 0.01), ("adagrad", 0.3)]
)
def test_adaptive_optimizers_have_a_fixed_learning_rate(optimizer, rate):
    assert make_training_config(optimiser=optimizer).lr == rate


def test_run_without_points_has_the_fallback_learning_rate():
    assert changes.begun(EMPTY, **PLAIN).lr == 0.01


@pytest.mark.parametrize(
    ("settings", "factor"),
    [
        (POLYNOMIAL, 1),
        (POLYNOMIAL | {"penalty": 3}, 1),
        (POLYNOMIAL | PLAIN | {"batch": 2}, 1),
        (POLYNOMIAL | {"batch": 2, "beta": 0.8}, 0.2),
        ({"data": "exam"}, 1),
        (PLAIN, 1),
        (PLAIN | {"batch": 1}, 1),
        ({"optimiser": "momentum"}, 0.3),
        (PLAIN | {"loss": "absolute"}, 0.05),
    ],
    ids=str,
)
def test_default_learning_rate_is_a_fraction_of_the_inverse_curvature(settings, factor):
    run = make_training_config(**settings)
    assert run.lr == float(f"{factor / compute_curvature(run):.0e}")


@pytest.mark.parametrize(("settings", "factor"), [(PLAIN, 2), ({"beta": 0.5, "penalty": 1}, 3)])
def test_stability_limit_of_a_polynomial_follows_from_its_hessian(settings, factor):
    run = make_training_config(**POLYNOMIAL, **settings)
    assert changes.limit(run) == pytest.approx(factor / compute_curvature(run))


@pytest.mark.parametrize(
    "setting",
    [{"model": "network"}, {"optimiser": "adam"}, {"loss": "huber"}, {"batch": 4}, {"decay": 1}],
    ids=str,
)
def test_other_runs_have_no_stability_limit(setting):
    assert changes.limit(make_training_config(**POLYNOMIAL | PLAIN | setting)) is None


def test_default_optimizer_and_learning_rate_follow_the_model():
    polynomial = changes.changed(make_training_config(lr=0.007), POLYNOMIAL)
    assert polynomial == make_training_config(**POLYNOMIAL)
    penalized = changes.changed(polynomial, {"penalty": 50})
    assert penalized.lr == make_training_config(**POLYNOMIAL, penalty=50).lr != polynomial.lr


def test_chosen_optimizer_and_learning_rate_persist():
    run = changes.changed(make_training_config(lr=0.007), {"optimiser": "rmsprop"})
    assert run.lr == 0.01
    for edit in (POLYNOMIAL, {"lr": 0.007}, {"degree": 9}):
        run = changes.changed(run, edit)
    assert (run.optimiser, run.lr, run.degree) == ("rmsprop", 0.007, 9)
    run = changes.changed(make_training_config(), POLYNOMIAL | PLAIN | {"lr": 0.003})
    assert (run.optimiser, run.lr) == ("plain", 0.003)


def test_edit_without_effect_returns_the_same_run_with_its_cache():
    run = make_training_config()
    assert changes.changed(run, {"units": run.units}) is run


def test_data_switch_keeps_chosen_settings_and_resets_the_learning_rate_and_delta():
    settings = {"units": 3, "optimiser": "rmsprop", "loss": "huber", "steps": 7}
    run = make_training_config(**settings, lr=0.007, delta=123)
    assert changes.moved(run, Sample(builtin("study"))) == make_training_config("study", **settings)
    assert changes.moved(run, EMPTY).model == "network"


def test_data_switch_selects_the_model_and_optimizer_that_suit_the_targets():
    network, logistic = make_training_config(), make_training_config("exam")
    assert changes.moved(network, Sample(logistic.data)) == logistic
    assert changes.moved(logistic, Sample(network.data)) == network


@pytest.mark.parametrize(
    ("run", "y", "expected"),
    [
        (make_training_config("exam", model="network"), 0.51, 1),
        (make_training_config("exam"), 0.5, 0),
        (make_training_config(([1, 2, 3], [10, 20, 20])), 15.1, 20),
        (make_training_config(([1, 2, 3], [10, 20, 20])), 14.9, 10),
        (make_training_config(([1, 2, 3], [10, 20, 20]), model="network"), 14.9, 14.9),
        (Training(make_dataset([1, 2, 3], [10, 20, 20]), [(0, None)], "logistic"), 11, 10),
        (Training(make_dataset([1, 2, 3], [10, 20, 50]), [(0, None)], "logistic"), 11, 20),
    ],
    ids=range(7),
)
def test_moved_point_snaps_to_the_nearest_class(run, y, expected):
    moved = changes.changed(run, {"row": 1, "point": [1.5, y]})
    assert moved == replace(run, edits=(*run.edits, (1, (1.5, expected))))
    assert changes.changed(run, {"row": 1, "point": None}).size == run.size - 1
