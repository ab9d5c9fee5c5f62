"""Small workspaces and assertions for the tests of saving and of the session."""

import re
import string

import numpy as np
import pytest

from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment


def make_dataset(ys=(11.5, 22.5, 987654.0, 44.5), title="Salaries"):
    """Return a user's own data set, whose x is the row index."""
    return Dataset(title, Column("x"), Column("y"), np.arange(len(ys), dtype=float), np.array(ys))


def make_random_dataset(row_count, seed=0):
    """Return a user's own data set that compresses badly."""
    xs, ys = np.random.default_rng(seed).normal(size=(2, row_count))
    return Dataset("Random", Column("x"), Column("y"), xs, ys)


def make_random_edits(edit_count, seed=0):
    return list(enumerate(np.random.default_rng(seed).normal(size=(edit_count, 2)).tolist()))


def make_workspace(dataset=None, **settings):
    """Return a workspace on `dataset`, or on the default built-in set."""
    return Desk(Experiment(dataset or builtin(), **settings))


def raises_message(template, **values):
    """Expect a ValueError with the message `template`. A field not in `values` matches any text."""
    pattern = ""
    for literal, name, specification, _ in string.Formatter().parse(template):
        pattern += re.escape(literal)
        if name:
            pattern += re.escape(format(values[name], specification)) if name in values else ".+"
    return pytest.raises(ValueError, match=f"^{pattern}$")
