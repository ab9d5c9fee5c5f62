"""Build the runs that the training tests use: from options, or with a prescribed path."""

import json

import numpy as np

from core.descent import Path
from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.beyond.training import Training
from lab.runs.experiment import Experiment

#: The best line is w = b = 0, with loss 1, and y's sd is 1. So a line's gap is hypot(w, b), the
#: tolerance is 1e-4, and the maximum stable learning rate is 1.
UNIT_DATA = [-1, -1, 1, 1], [-1, 1, -1, 1]


def make_dataset(data, y_unit=""):
    """Return the built-in data set named `data`, or a data set of the column pair `data`."""
    if isinstance(data, str):
        return builtin(data)
    return Dataset("Test", Column("x"), Column("y", y_unit), *data)


def make_experiment(data="flats", **settings):
    return Experiment(make_dataset(data), **settings)


def parse_case(case):
    """Return the data set name and the settings of a case such as "flats lr=0.1 loss=huber"."""
    name, *options = case.split()
    pairs = (option.split("=") for option in options)
    return name, {
        key: json.loads(value) if value[0].isdigit() or value == "false" else value
        for key, value in pairs
    }


def parse_table(table):
    """Return the rows of a table with "|" between cells. An indented line continues its row."""
    rows = table.replace("\n    ", " ").strip().splitlines()
    return [[cell.strip() for cell in row.split("|")] for row in rows]


def make_scripted_experiment(biases, weight=0.0, data=UNIT_DATA, **settings):
    """Return an experiment whose recorded path has b = `biases` and w = `weight`."""
    run = make_experiment(data, steps=len(biases) - 1, **settings)
    parameters = np.column_stack([np.full(len(biases), weight), biases])
    updates = np.diff(parameters, axis=0, append=parameters[-1:])
    losses = np.array([run.objective.loss(row) for row in parameters])
    run.once("path", lambda: Path(parameters, -updates, updates, losses, []))
    return run


def make_scripted_training(data, path, **settings):
    """Return a run of a nonlinear model whose recorded parameters are the rows of `path`."""
    run = Training(make_dataset(data), steps=len(path) - 1, **settings)
    run.once("path", lambda: np.array(path, float))
    return run
