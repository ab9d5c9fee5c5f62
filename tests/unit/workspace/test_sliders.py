"""The range and resolution of the sliders for w, b and a prediction's x."""

import numpy as np
import pytest

from core.scaling import Line
from lab.runs.experiment import Experiment
from lab.runs.sliders import rulers
from tests.helpers.dashboard import SMALL, make_dataset


def find_nearest_stop(slider, target):
    assert slider.last - slider.first <= 402
    stops = np.arange(slider.first, slider.last + 1) * 10.0**slider.power
    return stops[np.abs(stops - target).argmin()]


def test_sliders_cover_the_contour_window_in_round_steps():
    """The window is w = 4 ± 6.25 and b = 11 ± 13.75. x is 2 to 6, plus half that on each side."""
    run = Experiment(SMALL, start=(-1, 0))
    expected = {"w": (-23, 103, -1), "b": (-28, 248, -1), "x": (0, 80, -1)}
    assert rulers(run) == rulers(run, Line(1, 2)) == expected


def test_b_slider_covers_every_horizontal_line_through_a_point():
    run = Experiment(make_dataset([-1, 1], [-100, 100]), standardised=False)
    assert rulers(run)["b"] == (-100, 100, 0)


@pytest.mark.parametrize(
    ("xs", "expected"),
    [
        ([0, 100], (0, 150, 0)),
        ([-10, 90], (-60, 140, 0)),
        ([100, 120], (90, 130, 0)),
        ([100, 119], (905, 1285, -1)),
        ([-60, -60], (-90, -30, 0)),
        ([0, 0], (0, 50, -2)),
    ],
    ids=str,
)
def test_prediction_slider_extends_the_data_range_without_crossing_zero(xs, expected):
    assert rulers(Experiment(make_dataset(xs, [1, 2])))["x"] == expected


def test_manual_line_narrows_coarse_sliders_to_three_standard_deviations_of_y():
    """The sd of y is 4.472. With w = 0, the line through the points has b = 11."""
    run = Experiment(SMALL, standardised=False, start=(1e4, 1e4))
    actual = rulers(run, Line(0, 0))
    assert (actual["w"], actual["b"]) == ((-48, 88, -1), (-25, 245, -1))


@pytest.mark.parametrize(("spread", "expected_power"), [(5, 0), (4.9, -1)])
def test_slider_is_narrowed_when_one_stop_exceeds_a_fifth_of_the_spread(spread, expected_power):
    run = Experiment(make_dataset([1, 1], [50 - spread, 50 + spread]))
    assert rulers(run, Line(0, 50))["b"].power == expected_power


def test_stops_are_distinct_floats_far_from_zero():
    first, last, power = rulers(Experiment(make_dataset([1e16, 1e16 + 2], [1, 2])))["x"]
    assert (power, last - first <= 2) == (2, True)


def test_sliders_include_the_start_the_best_line_and_the_data():
    for seed in range(40):
        rng, size = np.random.default_rng(seed), (1, 2, 9)[seed % 3]
        xs = (rng.normal(size=size) + rng.choice([0, 2000])) * 10.0 ** rng.integers(-20, 20)
        ys = rng.normal(size=size) * 10.0 ** rng.integers(-20, 20) * (seed % 5 > 0)
        run = Experiment(make_dataset(xs, ys), standardised=seed % 2 > 0)
        x_range = xs.min(), xs.max() + abs(xs[0]) / 1e9
        required = {"w": (0, run.best.w), "b": (0, run.best.b), "x": x_range}
        for name, (first, last, power) in rulers(run).items():
            assert last - first <= 402, seed
            assert first * 10.0**power <= min(required[name]), seed
            assert max(required[name]) <= last * 10.0**power, seed


def test_setting_w_and_then_b_reaches_the_best_line_at_any_scale():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        unit_xs = rng.normal(size=9)
        unit_ys = rng.choice([-30, -1, 0, 1, 30]) * unit_xs + rng.standard_cauchy(9)
        xs = (unit_xs + rng.choice([0, 5, 2000, -1e6])) * 10.0 ** rng.integers(-9, 9)
        ys = (unit_ys + rng.choice([0, 100, -1e4, 1e10])) * 10.0 ** rng.integers(-9, 9)
        standardised, start = seed % 2 == 0, (1e6 * (seed % 5 == 0), 0.0)
        run = Experiment(make_dataset(xs, ys), standardised=standardised, start=start)
        mean, sd = (xs.mean(), xs.std()) if standardised else (0.0, 1.0)
        z = (xs - mean) / sd
        best_w = np.polyfit(z - z.mean(), ys - ys.mean(), 1)[0]

        w = find_nearest_stop(rulers(run, Line(0.0, ys.mean()))["w"], best_w)
        manual_line = Line(w / sd, ys.mean() - w * mean / sd)
        b = find_nearest_stop(rulers(run, manual_line)["b"], ys.mean() - w * z.mean())

        difference = w * z + b - (best_w * (z - z.mean()) + ys.mean())
        assert np.sqrt(np.mean(difference**2)) < 0.15 * ys.std(), seed
