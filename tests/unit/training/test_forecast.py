"""Forecasts of whether a run reaches its optimum within 10,000 steps."""

import numpy as np
import pytest

from lab.runs import forecast
from lab.runs.trend import trend
from tests.helpers.diagnosis_cases import UNIT_DATA, make_experiment


def make_run(initial_gap=1, data=UNIT_DATA, **settings):
    return make_experiment(data, **{"start": (0, initial_gap), "steps": 8} | settings)


def make_table(row_count):
    return np.resize(UNIT_DATA[0], row_count), np.resize(UNIT_DATA[1], row_count)


def test_decay_is_cause_only_if_it_divides_rate_by_ten():
    assert [forecast.classify_stall(decay) for decay in (0.00089, 0.00091)] == ["short", "stuck"]


@pytest.mark.parametrize(
    "method", [{}, {"optimiser": "momentum", "beta": 0}, {"loss": "huber", "delta": 9, "lr": 0.2}]
)
def test_stall_gap_matches_product_of_step_factors(method):
    run = make_run(**{"lr": 0.1, "decay": 1} | method)
    expected = np.prod(1 - 0.2 / np.arange(1, 10_001))
    assert forecast.forecast_stall_gap(run) == pytest.approx(expected, rel=1e-6)
    assert forecast.forecast_stall_gap(run.with_settings(decay=0.001)) is None


def test_stall_gap_is_in_prediction_units_on_raw_inputs():
    settings = {"data": ([1, 2, 4], [3, 1, 7]), "standardised": False, "lr": 0.01, "decay": 1}
    final = make_run(**settings, steps=10_000).at()
    expected = np.sqrt(
        np.mean(np.polyval(final - np.polyfit(*settings["data"], 1), [1, 2, 4]) ** 2)
    )
    for optimizer in ("plain", "momentum"):
        run = make_run(**settings, optimiser=optimizer, beta=0)
        assert forecast.forecast_stall_gap(run) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        # The gap shrinks by 1 − 2·lr / (1 − β) per step, and must reach 1e-4.
        ({"optimiser": "momentum", "beta": 0, "lr": 4.59e-4}, True),
        ({"optimiser": "momentum", "beta": 0, "lr": 4.62e-4}, False),
        ({"optimiser": "momentum", "beta": 0.5, "lr": 2.28e-4}, True),
        ({"optimiser": "momentum", "beta": 0.5, "lr": 2.32e-4}, False),
        ({"batch": 2, "lr": 4e-4}, True),
        ({"optimiser": "momentum", "beta": 0, "lr": 0.99999}, False),  # It oscillates.
        # Each step moves by the learning rate.
        ({"loss": "absolute", "lr": 1, "initial_gap": 10_100}, True),
        ({"loss": "absolute", "lr": 1, "initial_gap": 9_900}, False),
        ({"optimiser": "adam", "lr": 1e-5}, True),
        ({"optimiser": "adam", "lr": 0.01}, False),
        ({"optimiser": "adagrad", "lr": 0.001}, True),
        # Over 2,000 rows, the recent step length is extrapolated.
        (
            {
                "data": make_table(2004),
                "loss": "absolute",
                "optimiser": "adam",
                "initial_gap": 1010,
            },
            True,
        ),
        (
            {"data": make_table(2004), "loss": "absolute", "optimiser": "adam", "initial_gap": 990},
            False,
        ),
    ],
)
def test_fixed_rate_exceeds_step_limit(settings, expected):
    assert forecast.line_exceeds_step_limit(make_run(**settings)) == expected


def test_run_of_maximum_length_has_no_steps_left():
    run = make_run(optimiser="momentum")
    optimum = forecast.Optimum(np.zeros(2), np.eye(2), 1e-4, 2 * np.eye(2))
    exceeds = [
        forecast.exceeds_step_limit(
            run, run.objective, np.ones((rows, 2)), optimum, can_simulate=True
        )
        for rows in (10_000, 10_001)
    ]
    assert exceeds == [False, True]


@pytest.mark.parametrize(("bias", "has_stalled"), [(0.5, False), (3, True)])
def test_tied_loss_is_not_stall(bias, has_stalled):
    # Under absolute error, every b from −1 to 1 has the lowest loss.
    run = make_run(bias, loss="absolute", lr=1e-9, decay=1)
    assert (forecast.forecast_stall_gap(run) is not None) == has_stalled


@pytest.mark.parametrize(("final_gap", "has_stalled"), [(9, False), (11, True)])
def test_stall_must_be_over_ten_steps_from_optimum(final_gap, has_stalled):
    run = make_run(10_000 + final_gap, loss="absolute", lr=1)
    assert (forecast.forecast_stall_gap(run) is not None) == has_stalled


def test_forecast_row_limit_applies_only_to_nonquadratic_loss():
    runs = [
        make_run(9, make_table(row_count), loss=loss, decay=0.01, lr=0.5)
        for row_count, loss in ((2000, "huber"), (2001, "huber"), (2001, "squared"))
    ]
    assert [forecast.can_forecast(run) for run in runs] == [True, False, True]
    assert trend(runs[1]) == "short"


def test_decayed_run_without_forecast_promises_no_arrival():
    run = make_run(decay=0.01)
    assert (trend(run), trend(run, allow_forecast=False)) == ("on its way", "short")
    assert trend(make_run(decay=1, steps=0)) == "on its way"
    assert trend(make_run(decay=2, lr=0.01, steps=100), allow_forecast=False) == "stuck"
