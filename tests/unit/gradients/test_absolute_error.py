"""Nondifferentiable points of the mean absolute error, and fixed-rate descent on it."""

import numpy as np
import pytest

from lab.datasets.catalog import builtin
from lab.runs.experiment import Experiment
from lab.slopes.corners import restless_descent, visit_corner
from tests.helpers.gradient_cases import FLATS, PLANT, create_experiment

STUDY = Experiment(builtin("study"), standardised=False)
YS = np.array([0, 1, 3, 7, 12, 20, 30, 45, 70])


def create_constant_input_experiment(ys):
    """The best w is 0, so the loss is nondifferentiable at b = y for each y."""
    return create_experiment(np.ones(len(ys)), ys)


@pytest.mark.parametrize("experiment", [FLATS, STUDY])
def test_check_reports_a_kink_on_and_beside_a_nondifferentiable_point(experiment):
    between, on, beside = (visit_corner(experiment, spot) for spot in ("between", "on", "beside"))
    assert [view.check.verdict for view in (between, on, beside)] == ["agrees", "kink", "kink"]
    assert on.right - on.left == pytest.approx(2 / experiment.size)
    midpoint = pytest.approx((on.left + on.right) / 2)
    assert (on.check.formula, on.check.measured) == (midpoint, midpoint)
    assert beside.check.formula == pytest.approx(on.right)


@pytest.mark.parametrize(
    ("ys", "vertices", "kink"),
    [
        (YS, [3, 7, 12, 20, 30, 45], 30),
        (YS[:-1], [1, 3, 7, 12, 20, 30], 20),
        (-YS, [-30, -20, -12, -7, -3, -1], -20),
        ([5, 15, 35], [2, 5, 15, 35, 38], 15),
        ([20, 20], [16, 20, 24], 20),
        ([0, 0], [-0.1, 0, 0.1], 0),
    ],
)
def test_view_surrounds_the_median_and_selects_the_most_isolated_kink(ys, vertices, kink):
    view = visit_corner(create_constant_input_experiment(ys), "on")
    assert (view.bs.tolist(), view.corner) == (vertices, kink)
    assert view.losses == pytest.approx(np.abs(np.subtract.outer(vertices, ys)).mean(axis=1))


@pytest.mark.parametrize(
    ("ys", "spot", "b", "h"),
    [
        (YS, "on", 30, 4),
        (YS, "beside", 31.6, 4),
        (YS, "between", 37.5, 4),
        (-YS, "between", -25, 3.2),  # The left side is the steeper one.
    ],
)
def test_probe_positions(ys, spot, b, h):
    view = visit_corner(create_constant_input_experiment(ys), spot)
    assert (*view.probes, view.check.h) == pytest.approx([b - h, b, b + h, h])
    expected = np.abs(np.subtract.outer(view.probes, ys)).mean(axis=1)
    assert view.probe_losses == pytest.approx(expected)


def test_one_sided_tangent_passes_through_the_kink():
    view = visit_corner(create_constant_input_experiment(YS), "on")
    assert (view.left, view.right) == pytest.approx((3 / 9, 5 / 9))
    bs, losses = view.side(2)
    assert bs == pytest.approx([30 - 12.6, 30 + 12.6])
    assert losses == pytest.approx(np.abs(YS - 30).mean() + 2 * (bs - 30))


def test_perfect_fit_has_a_single_kink():
    xs = np.array([0.1, 0.2, 0.7])
    view = visit_corner(create_experiment(xs, 3 * xs + 1), "on")
    assert (view.left, view.right, view.check.verdict, view.bs.size) == (-1, 1, "kink", 3)
    assert view.check.formula == 0


@pytest.mark.parametrize("experiment", [FLATS, STUDY])
def test_updates_shrink_for_squared_error_but_not_for_absolute_error(experiment):
    lengths = restless_descent(experiment)
    assert lengths.absolute[-30:].mean() > lengths.absolute[0] / 100
    assert lengths.squared[-1] < lengths.squared[0] / 1e10


def test_descent_comparison_keeps_edits_and_ignores_settings():
    edited = PLANT.with_settings(lr=5, steps=3, start=(9, 9)).with_point(0, (0, -102))
    lengths = restless_descent(edited)
    z, ys = (np.arange(4) - 1.5) / 1.25**0.5, np.array([-102, 2, 4, 8])
    # |mean(y)| + sd(y) is 22 + 46.2, and a twelfth of that rounds to 6.
    assert (lengths.absolute_lr, lengths.squared_lr) == (6, 0.1)
    assert (lengths.absolute.size, lengths.squared.size) == (150, 150)
    assert lengths.absolute[0] == pytest.approx(6 * np.hypot(np.mean(np.sign(ys) * z), 0.5))
    assert lengths.squared[0] == pytest.approx(0.2 * np.hypot(np.mean(ys * z), -22))
    assert restless_descent(create_experiment([1, 2], [0, 0])).absolute_lr == 0.08
