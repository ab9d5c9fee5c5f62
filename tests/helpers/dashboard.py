"""Small data sets and workspaces for the dashboard's tests, and a NumPy reference loss."""

import numpy as np

from lab.datasets.dataset import Column, Dataset
from lab.runs.benchwork import Benchwork
from lab.runs.beyond.changes import begun
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.runs.sample import Sample

#: x has mean 4 and sd 2. y has mean 11 and variance 20. The least-squares line is y = 2x + 3,
#: which is w = 4 and b = 11 on standardised inputs. Its mean squared error is 4, and its R² 0.8.
SMALL = Dataset("Small", Column("Length", "m"), Column("Mass", "kg"), [2, 2, 6, 6], [5, 9, 13, 17])
EMPTY = Experiment(SMALL, tuple((row, None) for row in range(4)))


def make_dataset(xs, ys, x_unit=""):
    return Dataset("Uploaded", Column("x", x_unit), Column("y"), xs, ys)


def make_random_dataset(row_count):
    xs, noise = np.random.default_rng(0).normal(size=(2, row_count))
    return make_dataset(xs, 2 * xs + 3 + noise)


def make_model_run(data, **settings):
    """Return a nonlinear model's run on the `Dataset`, with defaults for other settings."""
    return begun(Sample(data), **settings)


def make_workspace(data, *edits):
    """Return a workspace on `data`, after `edits` from the playground."""
    workspace = Desk(Experiment(data))
    for edit in edits:
        workspace.apply(edit)
    return workspace


def apply_model_edits(workspace, *edits):
    """Return `desk`, after `edits` from the nonlinear models' dashboard."""
    for edit in edits:
        Benchwork(workspace).apply(edit)
    return workspace


def compute_loss(run, w, b):
    """Return the mean squared or absolute error at each `w` and `b`, which have one shape."""
    errors = np.multiply.outer(w, run.z) + np.expand_dims(b, -1) - run.points.ys
    return np.mean(errors**2 if run.loss == "squared" else abs(errors), axis=-1)
