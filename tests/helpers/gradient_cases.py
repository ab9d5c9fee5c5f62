"""Experiments and assertions for the tests of the Chain rule and Gradient check pages."""

import numpy as np

from lab.datasets.catalog import builtin, catalog
from lab.datasets.dataset import Column, Dataset
from lab.runs.experiment import Experiment

#: x = 0, 1, 2, 3 and y = 2, 2, 4, 8. At w = b = 0, the loss is 22 and the gradient is (−17, −8).
#: The minimum loss is 1, at w = 2 and b = 1.
PLANT = Experiment(builtin("plant"), standardised=False)
FLATS = Experiment(builtin("flats"))

_XS = np.array([0.1, 0.2, 0.7, 1.3])
DEGENERATE_POINTS = {
    "one point": ([3.1], [7.3]),
    "equal x": ([0.1] * 3, [1, 2, 6]),
    "equal y": ([1, 2, 4.5], [0.7] * 3),
    "perfect line": (_XS, 0.7 + 0.3 * _XS),
}
#: A missing or non-finite value, or rounding error shown as a quantity. No value in
#: `DEGENERATE_POINTS` is below 1e-10.
INVALID_NUMBER = r"\b(nan|inf|None|out of range)\b|×10⁻(¹[²-⁹¹]|[²³][⁰¹²³⁴-⁹])|10\^\{-[1-3]\d\}"


def create_experiment(xs, ys, x_unit="", **settings):
    return Experiment(Dataset("Test", Column("x", x_unit), Column("y"), xs, ys), **settings)


def generate_experiment(seed):
    """Return a stable 12-step run: on each built-in set for low seeds, then at random scales."""
    rng = np.random.default_rng(seed)
    keys = [key for key in catalog() if key != "plant"]  # A product with its x = 0 proves nothing.
    if seed < 2 * len(keys):
        experiment = Experiment(builtin(keys[seed // 2]), standardised=seed % 2 == 0)
    else:
        xs = (rng.normal(size=7) + rng.choice([0, 3, 2000])) * 10.0 ** rng.integers(-9, 10)
        ys = (rng.normal(size=7) + rng.choice([0, 5, 1e4])) * 10.0 ** rng.integers(-9, 14)
        experiment = create_experiment(xs, ys, standardised=seed % 2 == 0)
    lr = min(1000, experiment.bowl.limit * rng.uniform(0.02, 0.9))
    return experiment.with_settings(lr=lr, steps=12)


def compute_mse(experiment, w, b):
    """Return the loss at each of the broadcast `w` and `b`, directly from the points."""
    predictions = np.multiply.outer(w, experiment.z) + np.expand_dims(b, -1)
    return np.mean((predictions - experiment.points.ys) ** 2, axis=-1)


def get_axis_titles(figure):
    return [figure["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis")]


def assert_trace(trace, xs, ys, color=None):
    """Assert a Plotly trace's coordinates and, if given, its color."""
    np.testing.assert_allclose([trace["x"], trace["y"]], [xs, ys], rtol=1e-9, atol=1e-12)
    if color:
        assert trace["line" if trace["mode"] == "lines" else "marker"]["color"] == color
