"""The settings of an optimizer comparison, and the outcome of each of its runs."""

import math

import numpy as np
import pytest

from lab.runs import words as run_words
from lab.runs.race import lanes, words
from lab.runs.race.lineup import Race, Racer
from tests.helpers import reference_optimizers
from tests.helpers.diagnosis_cases import UNIT_DATA, make_experiment

STUDY = make_experiment("study", standardised=False, steps=700)
PLAIN = Racer("plain", 0.1)


def run_optimizer(config, run, **settings):
    return lanes.lane(config, Race((config,), **settings), run)


@pytest.mark.parametrize("config", [Racer("plain", 0.036), Racer("momentum", 0.036, 0.8)])
def test_arrival_step_and_excess_loss_match_reference(config):
    result = run_optimizer(config, STUDY)
    path = reference_optimizers.compute_path(STUDY, **vars(config))
    arrival = np.flatnonzero(reference_optimizers.compute_gaps(STUDY, path) > 1e-4)[-1] + 1
    assert (result.arrival, result.left, result.ending) == (
        arrival,
        False,
        words.ENDINGS["converged"],
    )
    excess = reference_optimizers.compute_losses(STUDY, path) - STUDY.floor
    assert result.above == pytest.approx(excess, abs=1e-9)


def test_excess_loss_is_above_minimum_of_nonquadratic_loss():
    result = run_optimizer(
        Racer("plain", 1), make_experiment(UNIT_DATA, loss="absolute", start=(0, 5), steps=2)
    )
    assert result.above == pytest.approx([4, 3, 2])


@pytest.mark.parametrize(
    ("config", "steps", "finish", "arrival", "ending"),
    [
        (PLAIN, 46, 1e-4, None, "on its way"),
        (PLAIN, 47, 1e-4, 47, "converged"),
        (PLAIN, 47, 0.1, 16, "converged"),
        (Racer("plain", 1), 50, 1e-4, None, "bouncing"),
        (Racer("plain", 1.1), 50, 1e-4, None, "diverging"),
        (Racer("momentum", 0.1), 202, 1e-4, None, "passing"),
        (Racer("momentum", 0.1), 203, 1e-4, 193, "converged"),
        (Racer("plain", 0.1, batch=4), 100, 1e-4, None, "hovering"),
        (Racer("plain", 0.1, batch=2, decay=0.1), 200, 0.01, 126, "about"),
    ],
)
def test_outcome_on_data(config, steps, finish, arrival, ending):
    result = run_optimizer(config, make_experiment(steps=steps), finish=finish)
    assert (result.arrival, result.ending) == (arrival, words.ENDINGS[ending])


@pytest.mark.parametrize(
    ("learning_rate", "steps", "ending"), [(1e4, 50, "for now"), (1e4, 1000, "left")]
)
def test_rmsprop_arrival_is_provisional(learning_rate, steps, ending):
    result = run_optimizer(Racer("rmsprop", learning_rate), make_experiment(steps=steps))
    assert (result.left, result.ending) == (ending == "left", words.ENDINGS[ending])


def test_rmsprop_with_small_steps_converges():
    result = run_optimizer(Racer("rmsprop", 1e-4), make_experiment(UNIT_DATA, start=(0, 1e-3)))
    assert result.ending == words.ENDINGS["converged"]


@pytest.mark.parametrize(
    ("surface", "start", "config", "steps", "ending"),
    [
        ("bumps", (-4.8, 4), PLAIN, 200, "hollow"),
        ("bumps", (-4.8, 4), Racer("momentum", 0.1), 200, "converged"),
        ("bumps", (1, -1), PLAIN, 200, "converged"),
        ("bumps", (1, -1), Racer("rmsprop", 0.02), 100, "for now"),
        ("bumps", (1, -1), Racer("plain", 1e-3), 200, "moving"),
        ("bumps", (0.03, 0), Racer("plain", 1e-9), 8, "moving"),
        ("bumps", (1.7477, 1.7477), Racer("plain", 1e-9), 8, "peak"),
        ("bumps", (2.8, 0), Racer("plain", 1.1), 200, "circling elsewhere"),
        ("saddle", (0, 3), PLAIN, 200, "saddle"),
        ("saddle", (0, 0.04), Racer("plain", 1e-9), 8, "saddle"),
        ("saddle", (0, 0.06), Racer("plain", 1e-9), 8, "moving"),
        ("saddle", (0, 0), PLAIN, 7, "moving"),
        ("saddle", (0.01, 3), PLAIN, 200, "converged"),
        ("saddle", (-0.01, 3), PLAIN, 200, "converged"),
        ("saddle", (3, 0.02), PLAIN, 9, "passing"),
        ("saddle", (5, 3), Racer("plain", 3), 200, "flown"),
        ("saddle", (3, 1), Racer("plain", 1002), 1, "flown"),
        ("saddle", (3, 1), Racer("plain", 1000), 1, "moving"),
        ("saddle", (2, 3), Racer("plain", 1.1), 200, "circling"),
    ],
)
def test_outcome_on_synthetic_surface(surface, start, config, steps, ending):
    result = run_optimizer(
        config, make_experiment(steps=steps), ground=surface, start=start, finish=0.01
    )
    assert (result.ending, result.run) == (words.ENDINGS[ending], None)


def test_synthetic_surface_uses_every_optimizer_setting():
    config = Racer("momentum", 0.1, beta=0.5, decay=0.2)
    result = run_optimizer(config, make_experiment(steps=9), ground="saddle", start=(3, 2))
    expected = reference_optimizers.run_optimizer(lambda b: b, 2.0, vars(config), 9)
    assert result.above == pytest.approx(expected**2 / 2)


def test_preview_without_forecast_promises_no_arrival():
    config, run = Racer("momentum", 0.001, decay=0.0001), make_experiment(steps=20)
    assert run_optimizer(config, run).ending == words.ENDINGS["on its way"]
    preview = lanes.lane(config, Race((config,)), run, allow_forecast=False)
    assert preview.ending == words.ENDINGS["short"]


def test_rank_prefers_staying_then_earlier_arrival_then_lower_loss():
    outcomes = [
        (0, False, 9),
        (50, False, 1),
        (50, False, 2),
        (3, True, 0),
        (None, False, 0),
        (None, False, 1),
    ]
    ranks = [lanes.rank(*outcome) for outcome in outcomes]
    assert ranks == sorted(set(ranks))
    result = run_optimizer(PLAIN, make_experiment(UNIT_DATA, start=(0, 1), steps=8))
    assert result.rank == (True, math.inf, pytest.approx(np.mean(0.64 ** np.arange(6, 9))))


def test_step_count_is_capped_by_total_cost():
    run = make_experiment((np.arange(5000), np.arange(5000)), loss="absolute", steps=3000)
    configs = PLAIN, Racer("adam", 1, batch=2000)
    assert lanes.race_steps(Race(configs), run) == 20_000_000 // (5000 + 5000 + 3 * 2000)
    assert lanes.race_steps(Race(configs, "bumps"), run) == 2500


def test_finish_tolerance_and_rate_range_depend_on_surface():
    run, adam = make_experiment(([1, 2], [-300, 300])), Racer("adam", 1)
    on_data, on_surface = (Race((adam,), ground, finish=0.1) for ground in ("data", "bumps"))
    assert lanes.finish_line(on_data, run) == pytest.approx(30)
    assert lanes.finish_line(on_surface, run) == 0.1
    assert lanes.rate_range(adam, on_data, run) == (1e-3, 1000)
    assert lanes.rate_range(adam, on_surface, run) == (1e-4, 10)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimiser": "newton"}, run_words.THE_OPTIMISER),
        ({"lr": 0}, run_words.THE_RATE),
        ({"beta": 1}, run_words.THE_BETA),
        ({"batch": 0}, run_words.NOT_A_BATCH),
        ({"decay": 11}, run_words.THE_DECAY),
    ],
)
def test_invalid_optimizer_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        Racer(**vars(PLAIN) | settings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"racers": ()}, words.RACER_COUNT.format(most=5)),
        ({"racers": (PLAIN,) * 6}, words.RACER_COUNT.format(most=5)),
        ({"racers": "a"}, words.RACER_COUNT.format(most=5)),
        ({"ground": ["moon"]}, "data, bumps, saddle"),
        ({"finish": 0.5}, "0.0001, 0.01, 0.1"),
        ({"start": [100.1, 0]}, run_words.THE_START),
    ],
)
def test_invalid_comparison_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        Race(**{"racers": (PLAIN,)} | settings)


def test_comparison_accepts_its_limits():
    assert Race((PLAIN,) * 5, start=[100, -100]).start == (100, -100)


def test_oscillation_that_ends_within_tolerance_is_not_arrival():
    for steps in (100, 101):
        run = make_experiment(([1, 2], [1, 2]), loss="absolute", steps=steps)
        result = run_optimizer(PLAIN, run)
        assert (result.arrival, result.ending) == (None, words.ENDINGS["hopping"])


@pytest.mark.parametrize(("name", "maximum"), [("beta", 0.999), ("decay", 10)])
def test_setting_is_accepted_exactly_within_its_range(name, maximum):
    for value in (0, maximum):
        assert getattr(Racer("momentum", 0.1, **{name: value}), name) == value
    for value in (-1e-9, maximum + 1e-9):
        with pytest.raises(ValueError, match=str(maximum)):
            Racer("momentum", 0.1, **{name: value})
