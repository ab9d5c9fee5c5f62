"""The learning rates that are chosen for a method, and runs of many rates at once."""

from itertools import product

import numpy as np
import pytest

from core.losses import LOSSES
from core.optimisers import OPTIMISERS
from lab.datasets.catalog import catalog
from lab.runs import rates, tuning, words
from lab.runs.desk import Desk
from lab.runs.diagnosis import diagnose
from tests.helpers import reference_optimizers
from tests.helpers.diagnosis_cases import UNIT_DATA, make_experiment, make_scripted_experiment
from tests.helpers.sweeps import sample_cases

FLATS = make_experiment()


def apply_edit(run, **edit):
    workspace = Desk(run)
    workspace.apply(edit)
    return workspace.experiment


def generate_table(y_scale, row_count=30):
    xs, noise = np.random.default_rng(row_count).normal(size=(2, row_count))
    return xs + 2, y_scale * (3 * xs + 8 + noise)


#: On raw inputs, "gentoo" has a valley that no learning rate crosses in 100 steps.
TABLES = {name: name for name in catalog() if name != "gentoo"}
TABLES |= {
    "tiny": generate_table(1e-12),
    "huge": generate_table(1e30),
    "long": generate_table(1, 5000),
}


@pytest.mark.parametrize(
    ("name", "is_standardized"),
    sample_cases(
        product(TABLES, [True, False]), 0, [("tiny", True), ("huge", False), ("study", False)]
    ),
)
def test_default_rate_reduces_loss_and_is_within_slider_range(name, is_standardized):
    base = make_experiment(TABLES[name], standardised=is_standardized)
    for optimizer, loss, batch in product(OPTIMISERS, LOSSES, (None, 3)):
        run = apply_edit(base, optimiser=optimizer, loss=loss, batch=batch)
        path = reference_optimizers.compute_path(run)[[0, *range(-10, 0)]]
        excess = reference_optimizers.compute_losses(run, path) - run.floor
        assert excess[1:].mean() < 0.2 * excess[0], (optimizer, loss, batch)
        assert tuning.rate_range(run)[0] <= run.lr <= tuning.rate_range(run)[1]


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({"optimiser": "adagrad", "steps": 5}, 100),
        ({"optimiser": "adam", "steps": 200}, 200),
        ({"optimiser": "adam", "steps": 5000}, 300),
        ({"batch": 4}, 100),
        ({"loss": "absolute", "decay": 0.1}, 100),
        ({"loss": "absolute", "optimiser": "adam"}, 100),
    ],
)
def test_default_rate_is_smallest_that_converges_or_is_near_best(settings, steps):
    run = make_experiment(**settings)
    candidates = tuning.ladder(*tuning.rate_range(run), (1, 2, 5))
    paths = [
        reference_optimizers.compute_path(run, steps, lr=rate)[tuning.late(steps)]
        for rate in candidates
    ]
    converges = np.array(
        [reference_optimizers.compute_gaps(run, path).max() <= 1e-4 for path in paths]
    )
    excess = np.array(
        [reference_optimizers.compute_losses(run, path).mean() - run.floor for path in paths]
    )
    is_acceptable = converges if converges.any() else excess <= 1.3 * excess.min()
    assert tuning.starting_rate(run) == candidates[is_acceptable][0]


def test_default_rate_on_large_table_is_chosen_from_sample():
    run = tuning.retuned(make_experiment(TABLES["long"], loss="huber").with_point(4999, None))
    assert diagnose(run).kind == "converged"


@pytest.mark.parametrize(("x_scale", "expected"), [(1, 0.4), (4, 0.03), (1.64, 0.1), (1.62, 0.15)])
def test_safe_rate_on_raw_inputs_is_40_percent_of_limit(x_scale, expected):
    run = make_experiment((np.multiply(UNIT_DATA[0], x_scale), UNIT_DATA[1]), standardised=False)
    # The limit is 1 / x_scale². At 1.62, one digit would round to over half of the limit.
    assert tuning.calm_rate(run) == expected
    assert tuning.calm_rate(run.with_settings(standardised=True)) == 0.1


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (1e-5, 4)),
        ({"optimiser": "momentum"}, (1e-5, 8)),
        ({"loss": "absolute", "start": (0, 200)}, (1e-3, 1000)),
        ({"optimiser": "adam", "start": (0, 700)}, (1e-2, 3000)),
        ({"optimiser": "adam"}, (1e-5, 4)),
    ],
)
def test_rate_range_extends_past_overshoot(settings, expected):
    assert tuning.rate_range(make_experiment(UNIT_DATA, **settings)) == expected


def test_rate_grid_includes_both_bounds():
    assert list(tuning.ladder(0.2, 20, (1, 2, 5))) == [0.2, 0.5, 1, 2, 5, 10, 20]
    assert list(tuning.ladder(1, 10, tuning.MANY)) == [1, 1.2, 1.5, 2, 2.5, *range(3, 11)]


def test_late_steps_have_odd_stride_within_last_quarter():
    assert list(tuning.late(8)) == [8, 7, 6]
    assert list(tuning.late(95)) == list(range(95, 83, -1))
    assert list(tuning.late(200)) == list(range(200, 149, -5))


def test_sweep_step_budget():
    assert tuning.affordable_sweep(make_experiment(loss="absolute"), 125) == 2000


@pytest.mark.parametrize(
    "settings", [{"optimiser": "adam"}, {"batch": 4, "decay": 0.1}, {"loss": "huber"}]
)
def test_sweep_matches_separate_runs(settings):
    run = make_experiment(steps=12, start=(5, 9), **settings)
    actual = rates.endings(run)
    finals = np.array(
        [reference_optimizers.compute_path(run, lr=rate)[-1] for rate in actual.rates]
    )
    assert actual.losses == pytest.approx(
        reference_optimizers.compute_losses(run, finals), rel=1e-6
    )
    assert (actual.steps, actual.rates.size) == (12, 49)
    assert actual.rates[[0, -1]] == pytest.approx(tuning.rate_range(run))

    swept = tuning.sweep(run, np.array([0.1, 0.2]), 3, np.array([[1.0, 2], [3, 4]]))
    expected = reference_optimizers.compute_path(run.with_settings(start=(2, 4), lr=0.2), 3)
    assert swept[:, :, 1] == pytest.approx(expected)


def test_sweep_is_limited_to_1000_steps_and_reports_overflow_as_infinity():
    actual = rates.endings(make_experiment(optimiser="momentum", steps=1001))
    assert (actual.steps, actual.losses[-1]) == (1000, np.inf)


def test_closed_form_loss_by_rate():
    actual = rates.endings(make_experiment(UNIT_DATA, start=(3, 4), steps=7))
    assert actual.losses == pytest.approx(1 + 25 * (1 - 2 * actual.rates) ** 14)
    assert (actual.steps, *actual.rates[[0, -1]]) == pytest.approx((7, 1e-4, 3))


def test_five_rate_comparison_uses_plain_descent_for_at_most_50_steps():
    results = rates.race(make_experiment(UNIT_DATA, start=(3, 4), optimiser="adam"))
    assert [(result.name, result.lr) for result in results] == list(
        zip(words.LANES, [0.05, 0.4, 0.85, 1, 1.1], strict=True)
    )
    factors = 0.9 ** np.arange(51)
    assert np.allclose(results[0][2:], [3 * factors, 4 * factors, 1 + 25 * factors**2])
    assert rates.race(make_experiment(steps=7))[0].loss.size == 8


@pytest.mark.parametrize(
    ("start", "is_standardized", "moves"),
    [
        ((0, 0), True, False),
        ((0, 1), True, True),
        ((1, 0), True, True),
        ((0, 1), False, False),
        ((1, 0), False, True),
    ],
)
def test_five_rate_comparison_names_behaviors_only_if_run_moves(start, is_standardized, moves):
    run = make_experiment(([-3, -3, 3, 3], UNIT_DATA[1]), start=start, standardised=is_standardized)
    assert rates.race(run)[0].name == (words.LANES[0] if moves else words.AT_THE_BOTTOM)


@pytest.mark.parametrize(
    ("biases", "is_retained"),
    [
        ([10, 20] + [2.9] * 99, True),
        ([10, 20] + [3.1] * 99, False),
        ([0.1, 20] + [0.29] * 99, True),
        (np.linspace(10, 9, 101), True),
        ([10] + [8] * 50 + [9] * 50, False),
    ],
)
def test_rate_is_retained_if_run_ends_near_optimum_or_approaches_it(biases, is_retained):
    run = make_scripted_experiment(biases, lr=0.0123, optimiser="momentum")
    assert tuning.working(run).lr == (0.0123 if is_retained else 0.1)


def test_short_run_is_extended_to_test_its_rate():
    assert tuning.working(make_experiment(lr=1.5, steps=0)).lr == 0.1
    empty = make_experiment(([1], [1]), lr=7).with_point(0, None)
    assert tuning.working(empty) is tuning.retuned(empty) is empty


def test_changing_optimizer_chooses_rate_unless_one_is_given():
    adam = apply_edit(FLATS, optimiser="adam")
    assert 1000 <= adam.lr < 100_000
    assert apply_edit(adam, optimiser="plain") == FLATS
    assert apply_edit(FLATS, optimiser="adam", lr=0.1).lr == 0.1


def test_changing_batch_size_replaces_only_default_rate_that_diverges():
    assert apply_edit(FLATS, batch=1).lr == 0.1
    assert apply_edit(FLATS.with_settings(lr=0.6), batch=1).lr == 0.6
    skewed = make_experiment(([0] * 99 + [1], range(100)), optimiser="momentum")
    assert apply_edit(skewed, batch=1).lr < 0.1
    tuned = tuning.retuned(make_experiment("study", standardised=False, optimiser="momentum"))
    assert apply_edit(tuned, batch=1).lr < tuned.lr


def test_changing_data_keeps_method_and_chooses_rate_and_delta():
    run = apply_edit(apply_edit(FLATS, optimiser="adam", loss="huber"), data="study")
    assert (run.optimiser, run.loss, run.lr < 50, run.delta < 20) == ("adam", "huber", True, True)


@pytest.mark.parametrize("optimizer", OPTIMISERS)
def test_absolute_error_on_outlier_data_offers_fix(optimizer):
    assert diagnose(
        apply_edit(make_experiment("outlier"), loss="absolute", optimiser=optimizer)
    ).fix
