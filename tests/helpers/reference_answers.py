"""Independent computations of what the lesson and quiz questions ask."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import QuantileRegressor

from core.practice import TERRAINS
from lab.runs.rates import race
from tests.helpers import reference_optimizers
from tests.helpers.reference_models import Oracle


class ReferenceRun:
    """A question's setup in plain NumPy."""

    def __init__(self, question):
        workspace = question.new_desk("test")
        self.experiment, self.race = (run := workspace.experiment), workspace.view.race
        self.training_config = workspace.bench.run
        self.x, self.y = run.data.xs, run.data.ys
        self.z = (self.x - self.x.mean()) / self.x.std() if run.standardised else self.x
        self.best = np.polyfit(self.z, self.y, 1)

    def compute_residuals(self, parameters):
        return parameters[0] * self.z + parameters[1] - self.y

    def compute_loss(self, parameters):
        return np.mean(self.compute_residuals(parameters) ** 2)

    def compute_gradient(self, parameters):
        return np.array(
            [
                np.mean(2 * self.compute_residuals(parameters) * self.z),
                np.mean(2 * self.compute_residuals(parameters)),
            ]
        )

    def estimate_gradient(self, parameters, h=1e-3):
        return np.array(
            [
                self.compute_loss(parameters + d) - self.compute_loss(parameters - d)
                for d in h * np.eye(2)
            ]
        ) / (2 * h)

    def descend(self, sign=1, lr=None):
        path = [np.array(self.experiment.start)]
        for _ in range(self.experiment.steps):
            path.append(
                path[-1] - sign * (lr or self.experiment.lr) * self.compute_gradient(path[-1])
            )
        return path

    def compute_distances(self):
        """Return each step's RMS distance from the best line's predictions, in sds of y."""
        differences = [
            self.compute_residuals(parameters) - self.compute_residuals(self.best)
            for parameters in self.descend()
        ]
        return np.sqrt(np.mean(np.square(differences), axis=1)) / self.y.std()


def select_true_claim(claims):
    (true_claim,) = [text for text, holds in claims.items() if holds]
    return true_claim


def classify_convergence(run):
    distances, sides = (
        run.compute_distances(),
        [np.sign(parameters[0] - run.best[0]) for parameters in run.descend()],
    )
    crosses, ratio = sides[0] != sides[1], distances[-1] / distances[0]
    return select_true_claim(
        {
            "It explodes": ratio > 2,
            "It bounces for ever": crosses and np.isclose(ratio, 1),
            "It overshoots, and settles": crosses and ratio < 0.1,
            "It is still on its way": not crosses and distances[-1] > 0.01,
            "It arrives": not crosses and distances[-1] <= 0.01,
        }
    )


def count_passes_per_million(run):
    calls, loss = [], run.compute_loss
    run.compute_loss = lambda parameters: calls.append(parameters) or loss(parameters)
    parameter_count = run.estimate_gradient(run.best).size
    return {1: "A million", 2: "Two million"}[len(calls) / parameter_count]


def estimate_sample_gradient(x):
    """Return the finite-difference gradient of one point at x = `x` whose residual is 1."""
    return np.array([((h * x + 1) ** 2, (h + 1) ** 2) for h in (0.5, -0.5)]).T @ [1, -1]


def is_gradient_exact(run):
    test_points = [np.array(run.experiment.start), run.best + 0.1, run.best * -30]
    return all(
        np.allclose(run.compute_gradient(parameters), run.estimate_gradient(parameters))
        for parameters in test_points
    )


def is_stationary_with_residuals(run):
    return (
        np.allclose(run.estimate_gradient(run.best, 1), 0, atol=1e-4)
        and run.compute_residuals(run.best).any()
    )


def is_conditioning_improved(run):
    def compute_condition_number(z):
        design = np.array([z, np.ones_like(z)])
        return np.linalg.cond(design @ design.T)

    z = (run.x - run.x.mean()) / run.x.std()
    same_line = np.allclose(np.polyval(np.polyfit(z, run.y, 1), z), np.polyval(run.best, run.x))
    return (
        same_line
        and np.isclose(compute_condition_number(z), 1)
        and compute_condition_number(run.x) > 1000
    )


def is_first_step_overshoot(run):
    start, first, *_ = run.descend()
    downhill = run.compute_loss(start + 1e-3 * (first - start)) < run.compute_loss(start)
    return downhill and run.compute_loss(first) > run.compute_loss(start)


def is_bounded_by_min_loss(run):
    lowest = min(map(run.compute_loss, run.descend()))
    return lowest >= run.compute_loss(run.best) * (1 - 1e-12) > 0


def classify_w_over_sd(run):
    value, (slope, _) = run.descend()[-1][0] / run.x.std(), np.polyfit(run.x, run.y, 1)
    return select_true_claim(
        {
            "The price of the average flat": np.isclose(value, run.y.mean()),
            "The price of one more square metre": np.isclose(value, slope),
            "A flat's price divided by its size": np.allclose(value, run.y / run.x),
        }
    )


def is_rounding_dominant(run):
    start = np.array(run.experiment.start)
    wide, tiny = (
        abs(run.estimate_gradient(start, h) - run.compute_gradient(start)).sum() for h in (1, 1e-10)
    )
    return tiny > 1000 * wide


def is_halving_hidden_at_minimum(run):
    def is_check_passed(parameters):
        return np.allclose(
            run.compute_gradient(parameters) / 2, run.estimate_gradient(parameters, 1), atol=1e-3
        )

    return is_check_passed(run.best) and not is_check_passed(run.best + 1)


def compute_sign_error_ratio(run):
    start = np.array(run.experiment.start)
    return 2 * np.mean(-run.compute_residuals(start) * run.z) / run.estimate_gradient(start)[0]


def estimate_abs_derivatives():
    return [(abs(x + 0.25) - abs(x)) / 0.25 for x in (-3, -0.25, 0, 3)]


def find_slope_parameter(run):
    def compute_rise(w, b):
        return np.ptp(run.compute_residuals((w, b)) + run.y)

    return select_true_claim(
        {"w": compute_rise(2, 0) > compute_rise(1, 0), "b": compute_rise(1, 1) > compute_rise(1, 0)}
    )


def check_residuals_cancel(run):
    errors = run.compute_residuals(run.experiment.start)
    return errors.sum() == 0 and np.count_nonzero(errors) == 3 and "No"


def is_step_length_decreasing(run):
    return all(np.diff(np.linalg.norm(np.diff(run.descend(), axis=0), axis=1)) < 0)


def find_best_learning_rate(run):
    learning_rates = [candidate.lr for candidate in race(run.experiment)]
    index = np.argmin([run.compute_loss(run.descend(lr=lr)[-1]) for lr in sorted(learning_rates)])
    return {0: "The smallest", len(learning_rates) - 1: "The largest"}.get(index, "One in between")


def is_forward_difference_biased(run):
    w, b = start = np.array(run.experiment.start)
    distances = [
        (run.compute_loss((w + h, b)) - run.compute_loss(start)) / h
        - run.compute_gradient(start)[0]
        for h in (1, 0.01)
    ]
    return distances[0] > 1 > 10 * distances[1] > 0 and np.allclose(
        run.estimate_gradient(start, 1), run.compute_gradient(start)
    )


def find_gradient_reduction(run):
    start = np.array(run.experiment.start)
    sample_gradients, slope = (
        2 * run.compute_residuals(start) * run.z,
        run.estimate_gradient(start)[0],
    )
    combined = {
        "The largest": max(sample_gradients, key=abs),
        "The sum": sample_gradients.sum(),
        "The mean": sample_gradients.mean(),
    }
    return select_true_claim({text: np.isclose(value, slope) for text, value in combined.items()})


def find_descent_direction(run):
    w, b = run.experiment.start
    return "Up" if run.compute_loss((w + 0.1, b)) < run.compute_loss((w, b)) else "Down"


def is_loss_decreasing(run, sign):
    return all(np.diff(list(map(run.compute_loss, run.descend(sign)))) < 0)


def compute_optimizer_distances(run, steps=None, **changes):
    return reference_optimizers.compute_gaps(
        run.experiment, reference_optimizers.compute_path(run.experiment, steps, **changes)
    )


def count_steps_to_converge(run, tolerance=1e-4, steps=2000, **changes):
    return np.flatnonzero(compute_optimizer_distances(run, steps, **changes) > tolerance)[-1] + 1


def check_oscillation(run):
    turns = np.diff(np.sign(np.diff([parameters[0] for parameters in run.descend()[:20]])))
    return "From wall to wall" if turns.all() else "Straight"


def classify_adam_progress(run):
    distances = compute_optimizer_distances(run)
    return select_true_claim(
        {
            "It barely": 0.999 < distances[-1] / distances[0] < 1,
            "It explodes": distances[-1] > distances[0],
        }
    )


def find_cheaper_batch_size(run):
    full_batch, batched = run.race.racers
    rows_read = [
        (
            compute_optimizer_distances(run, lr=config.lr, batch=config.batch) < run.race.finish
        ).argmax()
        * size
        for config, size in ((full_batch, run.y.size), (batched, batched.batch))
    ]
    return "Batches" if 0 < rows_read[1] < rows_read[0] else "All at once"


def compare_outlier_sensitivity(run):
    def fit_slopes(x, y):
        return QuantileRegressor(alpha=0).fit(x[:, None], y).coef_[0], np.polyfit(x, y, 1)[0]

    rest = run.y < run.y.max()
    absolute, squared = np.abs(
        np.subtract(fit_slopes(run.x, run.y), fit_slopes(run.x[rest], run.y[rest]))
    )
    return "Much less" if absolute < squared / 4 else "As far"


def classify_stationary_point(run):
    loss, parameters = TERRAINS[run.race.ground].objective.loss, np.array(run.race.start)
    for _ in range(run.experiment.steps):
        gradient = (
            np.array([loss(parameters + d) - loss(parameters - d) for d in 1e-5 * np.eye(2)]) / 2e-5
        )
        parameters = parameters - run.race.racers[0].lr * gradient
    loss_changes = [
        loss(parameters + d) - loss(parameters)
        for d in 0.01 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    ]
    return (
        abs(gradient).max() < 1e-6
        and loss(parameters) > 1
        and ("local minimum" if min(loss_changes) > 0 else "saddle")
    )


def check_rmsprop_oscillation(run):
    offsets = reference_optimizers.compute_path(run.experiment)[-20:] - run.best
    halves = np.allclose(abs(offsets), run.experiment.lr / 2, rtol=0.1)
    return halves and (offsets[1:] * offsets[:-1] < 0).all() and "Hopping"


def compute_network_rmse(config):
    """Return the RMSE at every 20th step, for training and then any validation rows."""
    oracle = Oracle(config)
    (x_mean, x_sd), (y_mean, y_sd) = oracle.x_scale, oracle.y_scale
    z, targets = (oracle.xs - x_mean) / x_sd, (oracle.ys - y_mean) / y_sd

    def compute_gradient(parameters):
        """Backpropagate by hand, because autograd takes a second for each run."""
        w, b, v = np.reshape(parameters[:-1], (3, -1))
        hidden = np.tanh(np.outer(z, w) + b)
        d_output = 2 * (hidden @ v + parameters[-1] - targets) / z.size
        d_input = np.outer(d_output, v) * (1 - hidden**2)
        d_w, d_v = z @ d_input + 2 * config.penalty * w, d_output @ hidden + 2 * config.penalty * v
        return np.concatenate([d_w, d_input.sum(axis=0), d_v, [d_output.sum()]])

    start = np.array(config.formula.start)
    assert compute_gradient(start) == pytest.approx(oracle.gradient(start))
    assert not config.batch
    path = reference_optimizers.run_optimizer(compute_gradient, start, vars(config), config.steps)[
        ::20
    ]
    subsets = (False, True)[: 1 + bool(config.holdout)]
    return np.array(
        [
            [oracle.compute_rmse(parameters, is_validation) for parameters in path]
            for is_validation in subsets
        ]
    )


def check_missing_tanh_derivative(run):
    oracle, parameters = Oracle(run.training_config), np.array(run.training_config.formula.start)
    (w, b, v), z = parameters[:-1].reshape(3, -1, 1), (run.x - run.x.mean()) / run.x.std()
    gradient = 2 * (oracle.compute_output(parameters, run.x) - (run.y - run.y.mean()) / run.y.std())
    partials = [*v * z, *v + 0 * z, *np.tanh(w * z + b), 1 + 0 * z]
    fails = ~np.isclose(np.mean(partials * gradient, axis=1), oracle.gradient(parameters))
    return list(fails) == [True] * 8 + [False] * 5 and "Each w and b"


def check_chain_rule_product(run):
    oracle, parameters = Oracle(run.training_config), np.array(run.training_config.formula.start)
    (w, b, v), z = parameters[:-1].reshape(3, -1)[:, 0], (run.x[0] - run.x.mean()) / run.x.std()
    error = (
        oracle.compute_output(parameters, run.x[:1])[0] - (run.y[0] - run.y.mean()) / run.y.std()
    )
    factors = [z, 1 - np.tanh(w * z + b) ** 2, v, 1, 2 * error]
    return (
        np.isclose(np.prod(factors), oracle.gradient(parameters, [0])[0], rtol=1e-9) and "Multiply"
    )


def check_degree_monotonicity(run):
    z = (run.x - run.x.mean()) / run.x.std()
    residual_sums = [np.polyfit(z, run.y, degree, full=True)[1][0] for degree in range(1, 13)]
    return residual_sums == sorted(residual_sums, reverse=True) and "It never"


def check_overfitting(run):
    training, validation = compute_network_rmse(run.training_config)
    return (
        validation[0] > 2 * validation.min() < validation[-1]
        and training[-1] < training[validation.argmin()]
        and "Down, and"
    )


def check_penalty_effect(run):
    before, after = (
        compute_network_rmse(run.training_config)[:, -1],
        compute_network_rmse(replace(run.training_config, penalty=0.001))[:, -1],
    )
    return after[0] > before[0] and after[1] < before[1] and "Only"


def check_no_closed_form(run):
    """The gradient is nonzero at the least-squares line, and zero after descent."""
    oracle = Oracle(run.training_config)
    gradient = [
        np.abs(oracle.gradient(parameters)).max()
        for parameters in (run.best, oracle.compute_path()[-1])
    ]
    return gradient[0] > 0.1 > 1e-4 > gradient[1] and "Only"


def check_seed_dependence(run):
    (first_seed,), (second_seed,) = (
        compute_network_rmse(run.training_config),
        compute_network_rmse(replace(run.training_config, seed=4)),
    )
    return (
        first_seed[-1] > 0.99 * first_seed[-12] and second_seed[-1] < first_seed[-1] / 2 and "Not"
    )
