"""Reference models for the diagnosis audit, written from docs/ with no product imports.

Every quantity is computed from predictions on all rows, at every step. Optima come from NumPy,
SciPy and scikit-learn.
"""

from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression, QuantileRegressor

from tests.helpers import reference_optimizers

MAX_STEPS = 10_000


def replace_nan(values):
    return np.fmin(values, np.inf)


def compute_rms(values):
    return replace_nan(np.sqrt(np.mean(np.square(values))))


def select_validation_rows(row_count, share):
    mask = np.zeros(row_count, bool)
    if share:
        order = 1 + np.random.RandomState(0).permutation(row_count - 2)
        mask[order[: max(1, round(share * row_count))]] = True
    return mask


class ReferenceRun:
    """One training run. `settings` has the keys of a stored run, and `model` may be "line"."""

    def __init__(self, xs, ys, settings):
        self.xs, self.ys, self.settings = xs, ys, settings
        vars(self).update(settings)
        self.is_validation = select_validation_rows(xs.size, self.holdout)
        self.is_training = training = ~self.is_validation
        center, scale = xs[training].mean(), xs[training].std()
        y_center, self.y_scale = ys[training].mean(), ys[training].std()
        if self.model == "line":
            y_center, self.y_scale = 0, 1
            center, scale = (center, scale) if self.standardised else (0, 1)
        elif self.model == "polynomial":
            center, scale = (xs.max() + xs.min()) / 2, np.ptp(xs) / 2
        elif self.model == "logistic":
            y_center, self.y_scale = ys.min(), np.ptp(ys)
        self.z, self.targets = (xs - center) / scale, (ys - y_center) / self.y_scale
        self.design = self.build_design(self.degree if self.model == "polynomial" else 1)
        self.is_quadratic = self.model in ("line", "polynomial") and self.loss == "squared"
        is_weight = np.repeat([1, 0, 1], self.units) if self.model == "network" else [1]
        is_weight = np.ones(self.degree) if self.model == "polynomial" else is_weight
        self.ridge = self.penalty * np.append(is_weight, 0)

    def replace(self, **changes):
        return ReferenceRun(self.xs, self.ys, self.settings | changes)

    def build_design(self, degree):
        return chebyshev.chebvander(self.z, degree)[:, [*range(1, degree + 1), 0]]

    def compute_activations(self, parameters, z):
        w, b, _ = parameters[:-1].reshape(3, -1)
        sums = np.outer(z, w) + b
        if self.activation == "tanh":
            return (outputs := np.tanh(sums)), 1 - outputs**2
        return np.maximum(sums, 0), sums > 0

    def compute_outputs(self, parameters):
        if self.model != "network":
            return parameters @ self.design.T
        weights = parameters[2 * self.units : -1]
        return self.compute_activations(parameters, self.z)[0] @ weights + parameters[-1]

    def compute_errors(self, parameters):
        """Return the errors in y's units, on every row."""
        outputs = self.compute_outputs(parameters)
        predictions = special.expit(outputs) if self.model == "logistic" else outputs
        return (predictions - self.targets) * self.y_scale

    def compute_rmse(self, parameters):
        """Return the training RMSE and the validation RMSE, which is None without a split."""
        errors = self.compute_errors(parameters)
        validation = compute_rms(errors[self.is_validation]) if self.holdout else None
        return compute_rms(errors[self.is_training]), validation

    def compute_cost(self, parameters):
        outputs = self.compute_outputs(parameters)[..., self.is_training]
        targets = self.targets[self.is_training]
        if self.model == "logistic":
            losses = -special.log_expit((2 * targets - 1) * outputs)
        elif self.loss == "huber":
            losses = special.huber(self.delta / self.y_scale, outputs - targets)
        else:
            losses = np.abs(outputs - targets) ** (2 if self.loss == "squared" else 1)
        return replace_nan(losses.mean(axis=-1) + parameters**2 @ self.ridge)

    def compute_loss_slopes(self, outputs, targets):
        if self.model == "logistic":
            return special.expit(outputs) - targets
        if self.loss == "huber":
            delta = self.delta / self.y_scale
            return np.maximum(np.minimum(outputs - targets, delta), -delta)
        return 2 * (outputs - targets) if self.loss == "squared" else np.sign(outputs - targets)

    def build_gradient(self):
        columns = [column[self.is_training] for column in (self.z, self.design, self.targets)]
        batches = self.batch and reference_optimizers.generate_batches(
            columns[0].size, self.batch, self.seed
        )

        def compute_gradient(parameters):
            rows = next(batches) if batches else slice(None)
            z, design, targets = columns[0][rows], columns[1][rows], columns[2][rows]
            if self.model == "network":
                activations, rates = self.compute_activations(parameters, z)
                weights = parameters[2 * self.units : -1]
                outputs, inner = activations @ weights + parameters[-1], rates * weights
                design = np.hstack([inner * z[:, None], inner, activations, design[:, -1:]])
            else:
                outputs = design @ parameters
            slopes = self.compute_loss_slopes(outputs, targets)
            return slopes @ design / z.size + 2 * self.ridge * parameters

        return compute_gradient

    def build_start(self):
        if self.model != "network":
            return np.array(self.start, float) if self.model == "line" else 0 * self.ridge
        if self.weights != "random":
            return np.append(np.full(3 * self.units, 0.5 * (self.weights == "equal")), 0)
        w, center, v = np.random.RandomState(self.seed).standard_normal((self.units, 3)).T
        return np.concatenate([w, -w * center, v / self.units, [0]])

    @cached_property
    def path(self):
        return reference_optimizers.run_optimizer(
            self.build_gradient(), self.build_start(), self.settings, self.steps
        )

    @cached_property
    def costs(self):
        if self.model == "network":
            return np.array([self.compute_cost(parameters) for parameters in self.path])
        return self.compute_cost(self.path)

    @cached_property
    def is_separable(self):
        xs, targets = self.xs[self.is_training], self.targets[self.is_training]
        return any(xs[targets == low].max() <= xs[targets != low].min() for low in (0, 1))

    def solve_least_squares(self):
        design, targets = self.design[self.is_training], self.targets[self.is_training]
        ridge = np.diag(np.sqrt(self.ridge * targets.size))
        return np.linalg.lstsq(np.vstack([design, ridge]), np.append(targets, 0 * self.ridge))[0]

    @cached_property
    def optimum(self):
        """The parameters of the lowest cost, or None where the docs call them unknown."""
        z, targets = self.z[self.is_training, None], self.targets[self.is_training]
        if self.is_quadratic:
            return self.solve_least_squares()
        if self.model == "logistic" and (self.penalty or not self.is_separable):
            alpha = 2 * self.penalty * targets.size
            solver = LogisticRegression(alpha=alpha, solver="newton-cholesky", tol=1e-12)
            return np.append(solver.fit(z, targets).coef_, solver.intercept_)
        if self.model != "line":
            return None
        if self.loss == "absolute":
            solver = QuantileRegressor(alpha=0, solver="highs-ipm").fit(z, targets)
            return np.append(solver.coef_, solver.intercept_)
        design = self.design[self.is_training]
        return optimize.least_squares(
            lambda parameters: design @ parameters - targets,
            self.solve_least_squares(),
            lambda _: design,
            loss="huber",
            f_scale=self.delta,
            x_scale="jac",
            **dict.fromkeys(("ftol", "xtol", "gtol"), 1e-15),
        ).x

    @cached_property
    def tolerance(self):
        if self.model == "line":
            return 1e-4 * self.ys[self.is_training].std()
        return 1e-4 * (max(1, np.abs(self.optimum).max()) if self.model == "logistic" else 1)

    def measure_distances(self, differences):
        """Return the RMS change of the linear outputs for each row of parameter `differences`."""
        triangle = np.linalg.qr(self.design[self.is_training], mode="r")
        distances = np.linalg.norm(differences @ triangle.T, axis=-1)
        return replace_nan(distances) / np.sqrt(self.is_training.sum())

    @cached_property
    def gaps(self):
        gaps = self.measure_distances(self.path - self.optimum)
        if self.model != "line" or self.is_quadratic:
            return gaps
        return np.where(self.costs <= self.compute_cost(self.optimum) * (1 + 1e-9), 0, gaps)

    def measure_final_gap(self):
        """Return the RMS difference in y's units between the final and optimal predictions."""
        difference = self.compute_errors(self.path[-1]) - self.compute_errors(self.optimum)
        return compute_rms(difference[self.is_training])

    @cached_property
    def curvatures(self):
        design = self.design[self.is_training]
        return np.linalg.eigvalsh(2 * design.T @ design / len(design) + 2 * np.diag(self.ridge))

    @cached_property
    def rate_over_limit(self):
        """The rate divided by the stability limit, or None if the method has no limit."""
        factor = {"plain": 1, "momentum": 1 + self.beta}.get(self.optimiser)
        if not (self.is_quadratic and factor) or self.batch or self.decay:
            return None
        return self.lr * self.curvatures[-1] / (2 * factor)

    def run_until_arrival(self):
        """Return the full-batch run of MAX_STEPS, or a shorter one that has already arrived."""
        for steps in (500, MAX_STEPS):
            run = self.replace(batch=None, steps=steps)
            run.optimum = self.optimum
            if run.measure_distances(run.path - run.optimum).min() <= run.tolerance:
                break
        return run
