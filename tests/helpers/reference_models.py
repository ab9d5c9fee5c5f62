"""Reference nonlinear models for autograd, which use none of the product's formulas."""

import autograd.numpy as anp
import numpy as np
from autograd import grad

from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.beyond.changes import begun
from lab.runs.sample import Sample
from tests.helpers import reference_optimizers


def make_training_config(data="bumps", **settings):
    """Return a run on the built-in data set named `data`, or on the column pair `data`."""
    if not isinstance(data, str):
        data = Dataset("Mine", Column("x"), Column("y"), *data)
    return begun(Sample(builtin(data) if isinstance(data, str) else data), **settings)


class Oracle:
    """Reference model that takes only the settings, initial weights and split from `run`."""

    def __init__(self, run):
        self.run, (_, xs, ys) = run, run.points
        self.xs, self.ys = xs[~run.held], ys[~run.held]
        self.x_scale = self.xs.mean(), self.xs.std()
        if run.model == "polynomial":
            self.x_scale = (xs.max() + xs.min()) / 2, np.ptp(xs) / 2
        is_logistic = run.model == "logistic"
        self.y_scale = (ys.min(), np.ptp(ys)) if is_logistic else (self.ys.mean(), self.ys.std())
        self.gradient = grad(self.compute_loss)

    def compute_output(self, parameters, xs):
        run, z = self.run, (xs - self.x_scale[0]) / self.x_scale[1]
        if run.model == "logistic":
            return parameters[0] * z + parameters[1]
        if run.model == "polynomial":
            return parameters[-1] + anp.dot(
                parameters[:-1],
                np.cos(np.outer(range(1, len(parameters)), np.arccos(z.clip(-1, 1)))),
            )
        w, b, v = anp.reshape(parameters[:-1], (3, -1))
        sums = anp.outer(z, w) + b
        activations = anp.tanh(sums) if run.activation == "tanh" else sums * (sums > 0)
        return anp.dot(activations, v) + parameters[-1]

    def compute_loss(self, parameters, rows=slice(None)):
        run, (center, scale) = self.run, self.y_scale
        output, y = self.compute_output(parameters, self.xs[rows]), (self.ys[rows] - center) / scale
        error, delta = anp.abs(output - y), (run.delta or 0) / scale
        if run.model == "logistic":
            losses = anp.logaddexp(0 * y, output) - y * output
        elif run.loss == "huber":
            losses = anp.where(error <= delta, error * error / 2, delta * (error - delta / 2))
        else:
            losses = (output - y) ** 2 if run.loss == "squared" else error
        unit_count = run.units
        weights = (
            anp.concatenate([parameters[:unit_count], parameters[2 * unit_count : -1]])
            if run.model == "network"
            else parameters[:-1]
        )
        return anp.mean(losses) + run.penalty * anp.sum(weights**2)

    def predict(self, parameters, xs):
        output = self.compute_output(parameters, xs)
        output = (1 + np.tanh(output / 2)) / 2 if self.run.model == "logistic" else output
        return self.y_scale[0] + self.y_scale[1] * output

    def compute_rmse(self, parameters, held=False):
        _, xs, ys = self.run.points
        rows = self.run.held == held
        return np.sqrt(np.mean((self.predict(parameters, xs[rows]) - ys[rows]) ** 2))

    def compute_path(self):
        run = self.run
        batches = run.batch and reference_optimizers.generate_batches(
            self.xs.size, run.batch, run.seed
        )

        def gradient(parameters):
            return self.gradient(parameters, next(batches) if batches else slice(None))

        return reference_optimizers.run_optimizer(gradient, run.formula.start, vars(run), run.steps)
