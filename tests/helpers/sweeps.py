"""Parametrization that runs a fixed-seed sample by default, and everything under -m exhaustive."""

import random

import pytest


def sample_cases(cases, sample_size, required=()):
    """Return arguments for `pytest.mark.parametrize`.

    The default run gets `required` and `sample_size` other cases. The exhaustive run gets all.
    A tuple in `cases` holds one value for each parameter name.
    """
    cases = list(cases)
    sample = random.Random(0).sample([case for case in cases if case not in required], sample_size)
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [*required, *sample, *(pytest.param(*row, marks=pytest.mark.exhaustive) for row in rows)]


def parametrize_size(name, sample, full):
    """Parametrize `name` with `sample` in the default run, and `full` in the exhaustive run."""
    sizes = [
        pytest.param(sample, id="sample"),
        pytest.param(full, id="full", marks=pytest.mark.exhaustive),
    ]
    return pytest.mark.parametrize(name, sizes)
