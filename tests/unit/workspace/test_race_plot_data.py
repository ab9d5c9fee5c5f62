"""What the dashboard draws of a race of optimizers."""

from dataclasses import replace

import numpy as np
import pytest

from core.practice import TERRAINS
from lab.runs import report, tuning
from lab.runs import words as run_words
from lab.runs.experiment import Experiment
from lab.runs.race import words
from lab.runs.race.lineup import Race, Racer
from lab.runs.race.picture import LEVELS, heat, name
from tests.helpers import reference_optimizers
from tests.helpers.dashboard import EMPTY, SMALL, compute_loss

RUN = Experiment(SMALL, steps=60)
PLAIN = Racer("plain", 0.25)


def draw_race(*configs, run=RUN, step=None, **settings):
    return heat(Race(configs, **settings), run, step)


def test_entry_has_its_path_excess_loss_arrival_and_rows_read():
    """The distance from the minimum is √137, and halves at each step: step 15 is within 4.5e-4."""
    race = draw_race(PLAIN, Racer("momentum", 0.001, batch=2))
    plain, momentum = race.runners
    assert race.step.tolist() == list(range(61))
    assert (plain.arrival, plain.read_by_then, plain.ending) == (15, 60, words.ENDINGS["converged"])
    assert plain.above[:9] == pytest.approx(137 / 4.0 ** np.arange(9))
    expected = reference_optimizers.compute_path(
        replace(RUN, optimiser="momentum", lr=0.001, batch=2)
    )
    np.testing.assert_allclose(np.transpose([momentum.w, momentum.b]), expected)
    assert (momentum.arrival, momentum.read_by_then, momentum.read[-1]) == (None, None, 120)
    assert (plain.name, plain.rates) == (name(PLAIN), tuning.rate_range(RUN))
    assert race.finish == pytest.approx(20e-8)
    assert race.note == words.FINISH.format(near="0.00045 kg")


def test_entry_that_starts_at_the_minimum_arrives_with_no_rows_read():
    (result,) = draw_race(PLAIN, run=replace(RUN, start=(4, 11))).runners
    assert (result.arrival, result.read_by_then) == (0, 0)


def test_overflowing_entry_ends_early_and_a_long_race_includes_the_displayed_step():
    run = replace(RUN, steps=3000)
    race = draw_race(Racer("plain", 1e20), Racer("plain", 1e-4), run=run, step=777)
    overflowed, slow = race.runners
    assert (777 in race.step, race.step[-1]) == (True, 2500)
    assert overflowed.w.size == overflowed.above.size == overflowed.read.size < 20
    assert slow.w == pytest.approx(4 * (1 - 0.9998**race.step))
    assert race.note.endswith(words.SHORTENED.format(steps=2500, asked=3000))
    assert race.advice == ""


def test_entry_name_lists_only_settings_in_use():
    assert name(Racer("rmsprop", 1)) == "RMSProp"
    parts = "Momentum", "0.5", run_words.BATCH.format(batch=2), run_words.DECAY.format(decay=0.1)
    assert all(part in name(Racer("momentum", 1, 0.5, 2, 0.1)) for part in parts)


@pytest.mark.parametrize(
    ("configs", "finish", "advice"),
    [
        ([PLAIN], 1e-4, ""),
        ([PLAIN, Racer("plain", 0.01)], 1e-4, words.MORE_STEPS),
        ([Racer("plain", 0.3, batch=1), Racer("plain", 0.01)], 0.01, words.LOOSER),
        ([Racer("plain", 0.3, batch=1)], 0.1, ""),
    ],
    ids=["arrived", "unfinished", "noisy", "loosest finish"],
)
def test_advice_depends_on_how_the_entries_end(configs, finish, advice):
    assert draw_race(*configs, run=replace(RUN, steps=100), finish=finish).advice == advice


@pytest.mark.parametrize(("standardised", "loss"), [(True, "squared"), (False, "absolute")])
def test_data_map_has_level_rings_around_the_best_line(standardised, loss):
    run = replace(RUN, standardised=standardised, loss=loss)
    race = draw_race(Racer("plain", 0.01), run=run)
    assert (race.map.equal, race.map.unit, race.map.lowest) == (standardised, 1, (run.best,))
    loss_label = words.ABOVE_THE_BEST.format(loss=report.loss_label(run))
    assert race.map.labels == {**run.labels, "loss": loss_label}
    assert (len(race.map.rings), race.finish is None) == (6, loss == "absolute")
    for (ring,) in race.map.rings:
        losses = compute_loss(run, ring[::2], ring[1::2])
        assert losses == pytest.approx(np.full(72, losses.mean()), rel=0.01)


@pytest.mark.parametrize(
    ("learning_rate", "w_range", "b_range"),
    [
        (0.5, (-1, 9), (-2.75, 24.75)),
        (2, (-1, 16.5), (-2.75, 45.375)),
        (2.5, (-1, 9), (-2.75, 24.75)),
    ],
    ids=["inside", "near", "far"],
)
def test_map_grows_only_for_a_path_within_one_window_width(learning_rate, w_range, b_range):
    chart = draw_race(Racer("plain", learning_rate), run=replace(RUN, steps=1)).map
    assert [*chart.w_range, *chart.b_range] == pytest.approx([*w_range, *b_range])


def test_map_grows_below_its_lower_edge():
    chart = draw_race(Racer("plain", 2), run=replace(RUN, steps=1, start=(7, 11))).map
    assert chart.w_range == pytest.approx((-5.5, 9))


@pytest.mark.parametrize(
    ("objective", "start", "radius"), [("bumps", (1, 2), 5.2), ("saddle", (1, -6), 6.3)]
)
def test_practice_map_holds_the_start_and_has_level_rings(objective, start, radius):
    race = draw_race(PLAIN, run=EMPTY, ground=objective, start=start, finish=0.01)
    chart, practice_loss = race.map, TERRAINS[objective]
    assert [*chart.w_range, *chart.b_range] == pytest.approx([-radius, radius] * 2)
    assert (chart.equal, chart.lowest) == (True, practice_loss.lowest)
    assert chart.labels == {"w": "w", "b": "b", "loss": words.PRACTICE_LOSS}
    for level, outlines in zip(LEVELS[objective], chart.rings, strict=True):
        corners = np.concatenate(outlines).reshape(-1, 2).T * chart.unit
        np.testing.assert_allclose(
            practice_loss.objective.loss(corners), level, rtol=0.02, atol=0.05
        )
    assert (race.note, race.finish) == (words.PRACTICE_FINISH.format(near=0.01), None)
    assert (race.runners[0].read, race.runners[0].read_by_then) == (None, None)


def test_practice_race_has_no_loss_threshold_and_a_data_race_needs_points():
    assert draw_race(PLAIN, ground="bumps").finish is None
    assert draw_race(PLAIN, run=EMPTY) is None


def test_preview_has_no_map_and_runs_no_forecast():
    race, run = Race((Racer("momentum", 0.001, decay=0.0001),)), replace(RUN, steps=20)
    assert heat(race, run, None).runners[0].ending == words.ENDINGS["on its way"]
    preview = heat(race, run, None, with_map=False)
    assert (preview.map, preview.runners[0].ending) == (None, words.ENDINGS["short"])
