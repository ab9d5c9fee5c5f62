"""The contours, side view, surface and learning-rate charts, against plain NumPy."""

import numpy as np
import pytest

from core.scaling import Line
from lab.datasets.catalog import builtin, catalog
from lab.runs import cuts, rates, words
from lab.runs.contours import contours, loss_map
from lab.runs.experiment import Experiment
from lab.runs.surface import surface
from tests.helpers.dashboard import SMALL, compute_loss, make_dataset, make_random_dataset
from tests.helpers.sweeps import sample_cases

DATASET_CASES = [(key, standardised) for key in catalog() for standardised in (True, False)]
REQUIRED_CASES = [("flats", True), ("flats", False)]
parametrize_dataset = pytest.mark.parametrize(
    ("key", "standardised"), sample_cases(DATASET_CASES, 3, REQUIRED_CASES)
)
STANDARDIZED, RAW = Experiment(SMALL), Experiment(SMALL, standardised=False)
CONSTANT_X = make_dataset([2, 2], [2, 6])


@pytest.fixture
def run(key, standardised):
    return Experiment(builtin(key), standardised=standardised)


def compute_final_loss(run, learning_rate, step_count):
    w, b = run.start
    for _ in range(step_count):
        error = w * run.z + b - run.points.ys
        derivative = 2 * error if run.loss == "squared" else np.sign(error)
        w -= learning_rate * np.mean(derivative * run.z)
        b -= learning_rate * np.mean(derivative)
    return compute_loss(run, w, b)


def project_onto_cut(cut, ws, bs):
    return (ws - cut.origin[0]) * cut.along[0] + (bs - cut.origin[1]) * cut.along[1]


def get_window(chart):
    return [*chart.w_range, *chart.b_range]


def compute_ring_losses(run, chart):
    return compute_loss(run, chart.ws, chart.bs).reshape(chart.gaps.size, -1)


@pytest.mark.parametrize(
    ("experiment", "w_radius", "b_radius"),
    [
        (STANDARDIZED, 4, 11),
        (STANDARDIZED.with_settings(start=(-4, 31)), 8, 20),
        (STANDARDIZED.with_settings(start=(4, 11)), 4, 11),
        (Experiment(make_dataset([2, 2, 4, 4], [-8, 8, -8, 8])), 2, 2),
        (Experiment(make_dataset([-1, -1, 7, 7], [-8, 8, -8, 8]), standardised=False), 0.4, 2),
    ],
    ids=["origin", "far start", "start at minimum", "minimum at origin", "raw"],
)
def test_contour_window_holds_the_start_and_the_origin(experiment, w_radius, b_radius):
    (w, b), margin = experiment.best, 1.25
    w_radius, b_radius = margin * w_radius, margin * b_radius
    expected = [w - w_radius, w + w_radius, b - b_radius, b + b_radius]
    assert get_window(contours(experiment)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("manual_line", "expected"),
    [
        (Line(2, 16.5), [-1, 9, -2.75, 24.75]),
        (Line(-3, 23), [-7, 15, -2.75, 24.75]),
        (Line(2, 1e9), [-1, 9, 11 - 256 * 13.75, 11 + 256 * 13.75]),
    ],
    ids=["inside", "outside", "capped"],
)
def test_contour_window_grows_to_hold_the_manual_line(manual_line, expected):
    assert get_window(contours(STANDARDIZED, manual_line)) == pytest.approx(expected)


def test_close_window_is_one_standard_deviation_of_y():
    sd = 20**0.5
    expected = [2 - sd / 2, 2 + sd / 2, 3 - 10, 3 + 10]
    assert get_window(contours(RAW, close=True)) == pytest.approx(expected)
    assert get_window(contours(Experiment(CONSTANT_X), close=True)) == pytest.approx([-2, 2, 2, 6])


@pytest.mark.parametrize(
    ("experiment", "largest_gap", "width", "ring_count"),
    [(STANDARDIZED, 2.4 * 13.75, 55, 9), (RAW, 0.8 * 2.5 * 20**0.5, 10, 6)],
    ids=["standardized", "raw"],
)
def test_squared_error_rings_are_closed_level_curves(experiment, largest_gap, width, ring_count):
    chart = contours(experiment)
    assert (chart.gaps[0], chart.width) == pytest.approx((largest_gap, width))
    assert chart.gaps.tolist() == sorted(set(chart.gaps), reverse=True)
    losses = compute_ring_losses(experiment, chart)
    np.testing.assert_allclose(losses, np.broadcast_to(4 + chart.gaps[:, None] ** 2, losses.shape))
    for values, center in zip((chart.ws, chart.bs), experiment.best, strict=True):
        assert values.reshape(ring_count, 72).mean(axis=1) == pytest.approx(center)
    assert [len(set(indices)) for indices in chart.sets] == [6, 6]
    assert max(map(max, chart.sets)) == ring_count - 1


@pytest.mark.parametrize("standardised", [True, False])
def test_rings_for_constant_x_are_pairs_of_parallel_lines(standardised):
    experiment = Experiment(CONSTANT_X, standardised=standardised)
    chart = contours(experiment)
    losses = compute_ring_losses(experiment, chart)
    np.testing.assert_allclose(losses, np.broadcast_to(4 + chart.gaps[:, None] ** 2, losses.shape))
    assert np.ptp(chart.ws) == pytest.approx(2 * chart.width, rel=0.01)
    assert np.mean(chart.ws * experiment.z[0] + chart.bs) == pytest.approx(4)


@pytest.mark.parametrize("standardised", [True, False])
def test_absolute_error_rings_are_level_curves(standardised):
    experiment = Experiment(builtin("outlier"), standardised=standardised, loss="absolute")
    chart = contours(experiment)
    losses = compute_ring_losses(experiment, chart)
    assert (np.ptp(losses, axis=1) < 2e-3 * losses.mean(axis=1)).all()
    assert (np.diff(losses.mean(axis=1)) < 0).all()
    # Each level is the median loss at that ring's distance from the best line's predictions.
    offsets = np.outer(chart.ws - experiment.best.w, experiment.z) + chart.bs[:, None]
    distances = np.sqrt(np.mean((offsets - experiment.best.b) ** 2, axis=1)).reshape(losses.shape)
    assert np.median(distances, axis=1) == pytest.approx(chart.gaps, rel=1e-3)


@pytest.mark.parametrize(("row_count", "tolerance"), [(1000, 1e-12), (3000, 5e-3)])
def test_loss_map_is_exact_up_to_1000_rows_and_close_above(row_count, tolerance):
    experiment = Experiment(make_random_dataset(row_count), [(0, (40, -90))], loss="absolute")
    ws, bs = np.meshgrid(np.linspace(-2, 6, 9), np.linspace(-1, 7, 5))
    expected = compute_loss(experiment, ws, bs)
    np.testing.assert_allclose(loss_map(experiment)(ws, bs), expected, rtol=tolerance)


@parametrize_dataset
@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_side_view_is_the_loss_along_a_line_through_the_start(run, loss):
    run = run.with_settings(loss=loss)
    cut = cuts.across_the_bowl(run)
    ws, bs = np.add(cut.origin, np.outer(np.linspace(*cut.ends, cut.losses.size), cut.along)).T
    assert cut.losses == pytest.approx(compute_loss(run, ws, bs))
    start = project_onto_cut(cut, *run.start)
    assert start < 0
    assert np.add(cut.origin, np.multiply(start, cut.along)) == pytest.approx(run.start, abs=1e-6)
    assert cut.slides == (loss == "squared")


@parametrize_dataset
def test_parallel_side_views_differ_by_a_constant(run):
    cut, fractions = cuts.across_the_bowl(run), np.linspace(-1, 1, 5)[:, None]
    origin = np.array(run.best) + np.multiply(cut.along[::-1], (3, -3))
    ws, bs = (origin + fractions * cut.ends[1] * cut.along).T
    assert np.ptp(compute_loss(run, ws, bs) - cut.losses[::50]) < 1e-9 * cut.losses.max()


def test_side_view_of_standardized_inputs_passes_through_the_minimum():
    cut = cuts.across_the_bowl(STANDARDIZED.with_settings(start=(1, 7)))
    assert [*cut.origin, *cut.along, *cut.ends] == pytest.approx([4, 11, 0.6, 0.8, -25, 25])


def test_side_view_of_raw_inputs_follows_the_direction_of_greatest_curvature():
    eigenvalues, eigenvectors = np.linalg.eigh([[40, 8], [8, 2]])  # The Hessian.
    assert abs(cuts.across_the_bowl(RAW).along @ eigenvectors[:, 1]) == pytest.approx(1)
    # A start at the minimum has no distance, so the width comes from the variance of y.
    at_minimum = cuts.across_the_bowl(RAW.with_settings(start=(2, 3)))
    assert at_minimum.ends[1] == pytest.approx(5 * 0.1 * (20 / eigenvalues[1]) ** 0.5)
    assert cuts.across_the_bowl(STANDARDIZED.with_settings(start=STANDARDIZED.best)).ends[1] > 0


def test_cut_along_w_fixes_the_b_of_the_given_line():
    cut = cuts.along_w(STANDARDIZED, Line(1, 2))
    assert [*cut.origin, *cut.along, *cut.ends] == pytest.approx([0, 6, 1, 0, -1, 9])
    assert not cut.slides
    assert cut.losses == pytest.approx(4 + (np.linspace(-1, 9, 201) - 4) ** 2 + 25)


@parametrize_dataset
@pytest.mark.parametrize(("limit_fraction", "leaves"), [(0.3, False), (1, False), (1.5, True)])
def test_surface_is_the_loss_and_holds_the_path_until_it_leaves(run, limit_fraction, leaves):
    run = run.with_settings(lr=limit_fraction * run.bowl.limit, steps=30)
    chart = surface(run, 30)
    np.testing.assert_allclose(chart.losses, compute_loss(run, chart.ws, chart.bs), atol=1e-9)
    assert chart.path[2] == pytest.approx(compute_loss(run, *chart.path[:2]))
    assert chart.path[2].max() < chart.losses[-1].min()
    assert (chart.leaves, chart.path.shape[1] == 31) == (leaves, not leaves)


@pytest.mark.parametrize(
    ("step", "point_count", "leaves"), [(1, 2, False), (2, 3, False), (3, 3, True)]
)
def test_surface_path_ends_at_the_displayed_step_or_the_rim(step, point_count, leaves):
    """The distance from the minimum is 5, and doubles at each step. The limit is 4.5 times 5."""
    chart = surface(STANDARDIZED.with_settings(lr=1.5, start=(1, 7), steps=9), step)
    assert (chart.path.shape[1], chart.leaves) == (point_count, leaves)
    assert chart.losses[[0, -1], 0] == pytest.approx([4, 4 + (1.15 * 20) ** 2])
    assert (chart.ws[:, 0] == chart.ws[:, -1]).all()


def test_surface_has_a_minimum_radius_for_a_start_at_the_minimum():
    chart = surface(STANDARDIZED.with_settings(start=(4, 11)), 0)
    assert chart.losses.max() == pytest.approx(4 + 20 * 0.115**2)


@parametrize_dataset
def test_each_learning_rate_entry_matches_its_name(run):
    run = run.with_settings(steps=6)
    cut, entries = cuts.across_the_bowl(run), rates.race(run)
    assert tuple(entry.name for entry in entries) == words.LANES
    factor_ranges = (0.8, 1), (-0.35, 0.35), (-0.9, -0.5), (-1.000001, -0.999999), (-2, -1.1)
    for entry, (low, high) in zip(entries, factor_ranges, strict=True):
        assert entry.loss[-1] == pytest.approx(compute_final_loss(run, entry.lr, 6))
        first, second = project_onto_cut(cut, entry.w[:2], entry.b[:2])
        assert low < second / first < high


def test_entries_that_start_at_the_minimum_claim_no_behaviour():
    entries = rates.race(RAW.with_settings(start=(2, 3)))
    assert {entry.name for entry in entries} == {words.AT_THE_BOTTOM}


@parametrize_dataset
@pytest.mark.parametrize("step_count", [0, 1, 25])
def test_final_loss_at_each_learning_rate_matches_a_numpy_loop(run, step_count):
    chart = rates.endings(run.with_settings(steps=step_count))
    assert chart.rates[0] < run.bowl.limit / 1000 < run.bowl.limit * 2 < chart.rates[-1]
    expected = [compute_final_loss(run, rate, step_count) for rate in chart.rates[::14]]
    assert (chart.steps, chart.losses[::14]) == (step_count, pytest.approx(expected))


def test_final_absolute_error_is_for_the_reported_step_count():
    experiment = Experiment(builtin(), loss="absolute", steps=10_000)
    chart = rates.endings(experiment)
    assert 0 < chart.steps < experiment.steps
    expected = [compute_final_loss(experiment, rate, chart.steps) for rate in chart.rates[::16]]
    assert chart.losses[::16] == pytest.approx(expected)
