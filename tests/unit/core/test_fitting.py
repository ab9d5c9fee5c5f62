"""Least-squares fitting and standardization, against exact arithmetic, scikit-learn and NIST."""

import math
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import scipy
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

from core import closed_form, descend, gradients, mse, standardize
from core.bowl import Bowl
from core.rounding import centre, root_mean_square
from core.scaling import Line, Scaling
from lab.datasets.catalog import builtin
from tests.helpers.sweeps import sample_cases


def compute_exact_gradient(w, b, z, ys):
    errors = [w * zi + b - y for zi, y in zip(z, ys, strict=True)]
    weighted_errors = [error * zi for error, zi in zip(errors, z, strict=True)]
    return 2 * sum(weighted_errors) / len(z), 2 * sum(errors) / len(z)


def compute_exact_loss(w, b, z, ys):
    return sum((w * zi + b - y) ** 2 for zi, y in zip(z, ys, strict=True)) / len(z)


def fit_exact_line(xs, ys):
    xs, ys = [Fraction(x) for x in xs], [Fraction(y) for y in ys]
    mean_x, mean_y = sum(xs) / len(xs), sum(ys) / len(ys)
    products = sum((x - mean_x) * (y - mean_y) for x, y in zip(xs, ys, strict=True))
    w = products / sum((x - mean_x) ** 2 for x in xs)
    return float(w), float(mean_y - w * mean_x)


@pytest.mark.parametrize("seed", sample_cases(range(20), 4))
def test_loss_gradient_and_descent_match_exact_fractions(seed):
    rng = np.random.default_rng(seed)
    z, ys = ([Fraction(int(v), 8) for v in rng.integers(-20, 40, 6)] for _ in range(2))
    w = b = Fraction(0)
    history = []
    for _ in range(8):
        dw, db = compute_exact_gradient(w, b, z, ys)
        assert gradients(float(w), float(b), z, ys) == pytest.approx((dw, db), rel=1e-11)
        w, b = w - dw / 32, b - db / 32
        history.append(compute_exact_loss(w, b, z, ys))
        assert mse(float(w), float(b), z, ys) == pytest.approx(history[-1], rel=1e-12)
    result = descend(z, ys, 1 / 32, 8)
    assert (result.w, result.b, *result.history) == pytest.approx((w, b, *history), rel=1e-11)


@pytest.mark.parametrize("seed", sample_cases(range(20), 4))
def test_fit_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(rng.normal(0, 50), 10, 30)
    y = rng.normal(0, 5) * x + rng.normal(100, 20, 30)
    model = LinearRegression().fit(x[:, None], y)
    z, mean, sd = standardize(x)
    assert z == pytest.approx(StandardScaler().fit_transform(x[:, None]).ravel())
    expected = pytest.approx((model.coef_[0], model.intercept_))
    assert closed_form(x, y) == expected
    assert Scaling(mean, sd).line(*descend(z, y, 0.1, 300)[:2]) == expected
    assert Bowl.of(x, y).floor == pytest.approx(mean_squared_error(y, model.predict(x[:, None])))


def test_fit_matches_nist_certified_norris_values():
    path = Path(scipy.__file__).parent / "stats/tests/data/nist_linregress/Norris.dat"
    text = path.read_text(encoding="utf-8")
    y, x = np.loadtxt(text.splitlines()[60:], unpack=True)
    b0, b1, sd = (
        float(re.search(rf"{name} +(-?\d\S+)", text)[1]) for name in ("B0", "B1", "Deviation")
    )
    assert closed_form(x, y) == pytest.approx((b1, b0), rel=1e-11)
    assert math.sqrt(Bowl.of(x, y).floor * 36 / 34) == pytest.approx(sd, rel=1e-11)


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 1, 1e9, 1e200])
@pytest.mark.parametrize("offset", [0, 2000, 1e9])
def test_closed_form_is_accurate_at_any_scale_and_offset(scale, offset):
    rng = np.random.default_rng(1)
    x = (offset + rng.normal(size=12)) * scale
    y = 3 * (x - x[0]) + rng.normal(size=12) * scale
    assert closed_form(x, y) == pytest.approx(fit_exact_line(x, y), rel=1e-11, abs=0)


def test_results_are_named_tuples_of_floats():
    z, ys = [1, 2, 3], [3, 5, 8]
    assert standardize(z)._fields == ("z", "mean", "sd")
    assert gradients(0, 0, z, ys)._fields == ("dw", "db")
    assert descend(z, ys, 0.1, 2)._fields == ("w", "b", "history")
    values = [mse(0, 0, z, ys), *closed_form(z, ys), *descend(z, ys, 0.1, 2)[:2]]
    assert {type(value) for value in values} == {float}


def test_constant_input_is_detected_when_its_sd_rounds_above_zero():
    z, mean, sd = standardize([0.1] * 3)
    assert (list(z), mean, sd) == ([0, 0, 0], 0.1, 0)
    assert closed_form([0.1] * 3, [1, 2, 6]) == pytest.approx((0, 3))


@pytest.mark.parametrize("scale", [1e-20, 1e-200, -1e-200, 1e200, -1e200])
def test_standardize_neither_underflows_nor_overflows(scale):
    z, mean, sd = standardize([0, scale, 2 * scale])
    assert z * np.sign(scale) == pytest.approx([-(1.5**0.5), 0, 1.5**0.5])
    assert (mean / scale, sd / abs(scale)) == pytest.approx((1, (2 / 3) ** 0.5))
    assert root_mean_square(np.array([0, 2 * scale])) / abs(scale) == pytest.approx(2**0.5)


def test_variance_is_computed_from_centered_values():
    assert standardize([1e7, 1e7 + 0.1, 1e7 + 0.2]).sd == pytest.approx(0.1 * (2 / 3) ** 0.5)


def test_centering_corrects_the_rounding_error_of_the_mean():
    # The sum rounds, so the first estimate of the mean is 2**53, where floats are 2 apart.
    centered, mean = centre(2.0**53 + np.array([0.0, 2, 2, 2]))
    assert (centered.tolist(), mean) == ([-1.5, 0.5, 0.5, 0.5], 2**53 + 2)


def test_standardize_rejects_a_range_that_overflows():
    assert standardize([-1.7e308, 1.7e308]).z.tolist() == [-1, 1]
    with pytest.raises(ValueError, match="float"):
        standardize([-1.7e308, 1.7e308, 1.7e308])


def test_scaling_converts_between_parameters_and_data_units():
    assert Scaling(mean=10, sd=4).line(12, 7) == (3, -23)
    assert Scaling(mean=10, sd=4).parameters(Line(3, -23)) == (12, 7)
    assert Scaling().line(12, 7) == (12, 7)
    slope, intercept = Scaling(mean=10, sd=0).line(-12, 7)
    assert (str(slope), intercept) == ("0.0", 7)


def test_b_is_updated_from_the_previous_w():
    assert descend([1, 2, 3], [3, 5, 7], 0.1, 1)[:2] == pytest.approx((34 / 15, 1))


def test_zero_steps_or_zero_learning_rate_keep_the_initial_parameters():
    assert descend([1, 2], [3, 5], 0.1, 0) == (0, 0, [])
    assert descend([1, 2], [3, 5], 0, 1) == (0, 0, [pytest.approx(17)])


def test_overflow_stops_at_the_last_finite_step_without_clipping():
    flats = builtin("flats")
    w, b, history = descend(standardize(flats.xs).z, flats.ys, 1.5, 1000)
    assert 480 < len(history) < 500
    assert all(map(math.isfinite, [w, b, *history]))
    assert history[-1] / history[-2] == pytest.approx(4)
    assert math.isinf(4 * history[-1])


@pytest.mark.parametrize("seed", sample_cases(range(10), 4))
def test_curvatures_are_the_hessian_eigenvalues(seed):
    rng = np.random.default_rng(seed)
    design = np.column_stack([rng.normal(rng.normal(0, 30), 3, 20), np.ones(20)])
    hessian = 2 * design.T @ design / 20
    quadratic = Bowl.of(design[:, 0], rng.normal(size=20))
    eigenvalues = np.linalg.eigvalsh(hessian)[::-1]
    for direction, eigenvalue in zip(quadratic.directions(), eigenvalues, strict=True):
        vector = np.array([direction.w, direction.b])
        assert (direction.curvature, vector @ vector) == pytest.approx((eigenvalue, 1))
        assert hessian @ vector == pytest.approx(eigenvalue * vector, rel=1e-6)
    assert quadratic.limit == pytest.approx(2 / eigenvalues[0])


@pytest.mark.parametrize("xs", [[1, 2, 7], [5, 5, 5]])
def test_standardized_quadratic_loss_equals_that_of_standardized_inputs(xs):
    ys = [3, -1, 8]
    quadratic = Bowl.of(xs, ys)
    assert quadratic.standardised() == pytest.approx(Bowl.of(standardize(xs).z, ys))
    assert quadratic.sd_y == pytest.approx(np.std(ys))
