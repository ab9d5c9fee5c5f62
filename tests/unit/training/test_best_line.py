"""The optimum under a loss with no closed form, against SciPy."""

import numpy as np
import pytest
from scipy.optimize import least_squares, linprog, minimize

from lab.datasets.catalog import catalog
from lab.runs import report
from tests.helpers.diagnosis_cases import make_experiment
from tests.helpers.sweeps import sample_cases


def solve_least_absolute_error(xs, ys):
    """Return the lowest mean absolute error, from the dual linear program."""
    design = np.stack([(xs - xs.mean()) / xs.std(), np.ones_like(xs)])
    solution = linprog(-ys / ys.std(), A_eq=design, b_eq=[0, 0], bounds=(-1, 1))
    return -solution.fun * ys.std() / ys.size


@pytest.mark.parametrize("seed", sample_cases(range(40), 12))
def test_absolute_error_optimum_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=rng.choice([2, 3, 8, 60, 3000]))
    ys = (2 * z + 5 + rng.standard_cauchy(z.size)) * 10.0 ** rng.integers(-9, 10)
    xs = (z + rng.choice([0, 3, 2000])) * 10.0 ** rng.integers(-9, 10)
    line = report.exact_answer(
        make_experiment((xs, ys), standardised=seed % 2 == 0, loss="absolute")
    )
    loss = np.abs(line.slope * xs + line.intercept - ys).mean()
    assert loss == pytest.approx(solve_least_absolute_error(xs, ys), rel=1e-7, abs=1e-9 * ys.std())


@pytest.mark.parametrize("seed", sample_cases(range(40), 12))
def test_huber_optimum_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    z, unit = rng.normal(size=rng.choice([6, 40, 3000])), 10.0 ** rng.integers(-9, 10)
    ys = 2 * z + 5 + rng.standard_cauchy(z.size)
    data = (z + rng.choice([0, 500])) * 7, ys * unit
    run = make_experiment(data, loss="huber", standardised=seed % 2 == 0)
    options = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15, "f_scale": run.delta / unit}
    expected = least_squares(lambda p: p[0] * z + p[1] - ys, [2, 5], loss="huber", **options)
    assert run.floor / unit**2 == pytest.approx(expected.cost / z.size, rel=1e-9)
    assert report.exact_answer(run).slope * 7 / unit == pytest.approx(expected.x[0], abs=1e-5)


@pytest.mark.usefixtures("custom_methods")
@pytest.mark.parametrize("name", sample_cases(catalog(), 3))
def test_custom_loss_optimum_matches_scipy(name):
    run = make_experiment(name, loss="lopsided")
    y_scale = run.points.ys.std()

    def compute_loss(parameters):
        residuals = parameters[0] * run.z + parameters[1] - run.points.ys / y_scale
        return np.mean(residuals**2 + 3 * np.minimum(residuals, 0) ** 2)

    options = {"xatol": 1e-9, "fatol": 1e-15}
    expected = minimize(compute_loss, [1, 1], method="Nelder-Mead", options=options)
    assert run.best == pytest.approx(expected.x * y_scale, rel=1e-6)


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_moving_outlier_further_changes_neither_optimum_nor_delta(loss):
    run = make_experiment("outlier", loss=loss)
    moved = run.with_point(40, (48, 6e7))
    assert moved.exact.slope < -run.exact.slope
    assert report.exact_answer(moved).slope == pytest.approx(
        report.exact_answer(run).slope, rel=1e-5
    )
    assert moved.delta == run.delta == moved.with_settings(delta=None).delta


def test_horizontal_optimum_has_exactly_zero_slope():
    line = report.exact_answer(make_experiment((range(7), [5] * 6 + [90]), loss="absolute"))
    assert line[:2] == pytest.approx((0, 5), rel=1e-8, abs=0)


def test_absolute_error_optimum_is_median_for_constant_x():
    assert make_experiment(([1, 1, 1], [1, 2, 9]), loss="absolute").best == pytest.approx((0, 2))
