"""Starting and editing a race of optimizers."""

from dataclasses import replace

import numpy as np
import pytest

from lab.datasets.catalog import builtin
from lab.runs import tuning
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.runs.race import changes, lanes, words
from lab.runs.race.lineup import Race, Racer
from tests.helpers.dashboard import EMPTY, SMALL, make_dataset

RUN = Experiment(SMALL, steps=40)
RACE = Race((Racer("plain", 0.007), Racer("adam", 0.007)))
OPTIMIZERS = ["plain", "momentum", "adagrad", "rmsprop", "adam"]


def list_learning_rates(race):
    return [config.lr for config in race.racers]


def list_starting_rates(race, run):
    return [tuning.starting_rate(config.on(run, run.steps)) for config in race.racers]


def test_new_race_has_every_optimizer_and_keeps_a_working_learning_rate():
    run = replace(RUN, optimiser="momentum", lr=0.07, beta=0.5, batch=2, decay=0.01)
    race = changes.edited(None, {}, run)
    assert [config.optimiser for config in race.racers] == OPTIMIZERS
    assert {(config.beta, config.batch, config.decay) for config in race.racers} == {(0.5, 2, 0.01)}
    expected = list_starting_rates(race, run)
    assert list_learning_rates(race) == [expected[0], 0.07, *expected[2:]]
    assert (race.ground, race.finish) == ("data", 0.1)


@pytest.mark.usefixtures("custom_methods")
def test_new_race_has_at_most_five_entries_and_replaces_a_diverging_learning_rate():
    race = changes.edited(None, {}, replace(RUN, lr=5))
    assert (len(race.racers), race.racers[0].lr, race.finish) == (5, 0.1, 1e-4)


def test_entry_is_added_with_the_first_unused_optimizer_or_removed():
    added = changes.edited(RACE, {"racer": 2}, RUN)
    assert added.racers == (*RACE.racers, Racer("momentum", list_starting_rates(added, RUN)[2]))
    assert changes.edited(RACE, {"racer": 0, "remove": True}, RUN).racers == RACE.racers[1:]
    assert changes.edited(RACE, {"racer": 0, "remove": 1}, RUN) == RACE


def test_entry_edit_changes_only_that_entry():
    settings = {"optimiser": "momentum", "lr": 0.3, "beta": 0.5, "batch": 2, "decay": 0.1}
    race = changes.edited(RACE, {"racer": 1, **settings}, RUN)
    assert race.racers == (RACE.racers[0], Racer(**settings))
    race = changes.edited(RACE, {"racer": 0, "optimiser": "adagrad"}, RUN)
    assert list_learning_rates(race) == [list_starting_rates(race, RUN)[0], 0.007]


def test_new_batch_size_retunes_only_an_unstable_default_learning_rate():
    def edit_entry(learning_rate, objective="data", **settings):
        run = Experiment(make_dataset([0] * 59 + [1], range(60)))
        race = Race((Racer("plain", learning_rate),), objective)
        (config,) = changes.edited(race, {"racer": 0, "batch": 1, **settings}, run).racers
        assert config.batch == 1
        return config.lr

    assert edit_entry(0.1) < 0.1
    assert [edit_entry(0.9), edit_entry(0.1, lr=0.1), edit_entry(0.1, "bumps")] == [0.9, 0.1, 0.1]


def test_new_objective_resets_the_learning_rates_batches_start_and_finish():
    race = Race(tuple(Racer(optimizer, 7, batch=2) for optimizer in OPTIMIZERS))
    saddle = changes.edited(race, {"ground": "saddle"}, RUN)
    configs = tuple(map(Racer, OPTIMIZERS, [0.1, 0.1, 0.5, 0.05, 0.3], strict=True))
    assert saddle == Race(configs, "saddle", (0.01, 3.5), 0.01)
    moved = changes.edited(saddle, {"ground": "saddle", "start": [1, 2], "finish": 0.1}, RUN)
    assert moved == Race(configs, "saddle", (1, 2), 0.1)
    back = changes.edited(moved, {"ground": "data"}, RUN)
    assert (list_learning_rates(back), back.finish) == (list_starting_rates(back, RUN), 1e-4)


@pytest.mark.parametrize("objective", ["data", "saddle"])
def test_best_learning_rate_ranks_at_least_as_well_as_any_round_rate(objective):
    def get_rank(config):
        return lanes.lane(config, race, RUN).rank

    race = Race((Racer("momentum", 1e-3, 0.3, decay=0.05),), objective, (1, 3), 0.01)
    (best,) = changes.edited(race, {"best": True}, RUN).racers
    assert best == replace(race.racers[0], lr=best.lr)
    rivals = [replace(best, lr=rate) for rate in (0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 2)]
    assert get_rank(best)[:2] <= min(map(get_rank, rivals))[:2] < (True, 0)


def test_best_learning_rate_has_two_digits_and_never_replaces_a_better_one():
    """For a single step, the optimum is the exact line search along the first gradient."""
    gradient, hessian = np.array([104, 22]), np.array([[40, 8], [8, 2]])
    optimum = float(gradient @ gradient / (gradient @ hessian @ gradient))
    race = Race((Racer("plain", 1e-3), Racer("plain", optimum)))
    best = changes.edited(race, {"best": True}, Experiment(SMALL, standardised=False, steps=1))
    assert list_learning_rates(best) == [round(optimum, 3), optimum]


def test_best_learning_rate_needs_points_only_on_the_data():
    assert changes.edited(RACE, {"best": True}, EMPTY) == RACE
    on_saddle = Race(RACE.racers[:1], "saddle", (1, 3))
    assert changes.edited(on_saddle, {"best": True}, EMPTY).racers[0].lr > 0.1


def test_lesson_race_fills_in_missing_optimizers_and_learning_rates():
    table = {"racers": [{"lr": 0.007}, {"optimiser": "adam"}], "finish": 0.01}
    race = changes.set_up(table, RUN)
    adam = Racer("adam", list_starting_rates(RACE, RUN)[1])
    assert race == Race((Racer("plain", 0.007), adam), finish=0.01)
    on_bumps = changes.set_up(table | {"ground": "bumps"}, RUN)
    assert (list_learning_rates(on_bumps), on_bumps.start) == ([0.007, 0.3], (-4.8, 4))
    assert changes.set_up({}, RUN) == changes.edited(None, {}, RUN)


@pytest.mark.parametrize(
    ("change", "message"),
    [("go", words.NOT_A_CHANGE), ({"racer": 3}, words.THE_RACER), ({"ground": "x"}, "saddle")],
    ids=["type", "index", "objective"],
)
def test_invalid_change_is_rejected(change, message):
    with pytest.raises(ValueError, match=message):
        changes.edited(RACE, change, RUN)


@pytest.mark.parametrize(
    "edit", [{"data": "study"}, {"standardised": False}, {"loss": "absolute"}], ids=str
)
@pytest.mark.parametrize("is_closed", [False, True], ids=["open", "closed"])
def test_new_data_scaling_or_loss_retunes_a_race_on_the_data(edit, is_closed):
    workspace = Desk(RUN, View(race=RACE))
    for each_edit in [{"race": None}, edit, {"race": {}}] if is_closed else [edit]:
        workspace.apply(each_edit)
    assert list_learning_rates(workspace.view.race) == list_starting_rates(
        RACE, workspace.experiment
    )
    on_saddle = Desk(RUN, View(race=replace(RACE, ground="saddle")))
    on_saddle.apply(edit)
    assert on_saddle.view.race.racers == RACE.racers


def test_closed_race_is_resumed_until_a_reset_and_each_change_can_be_undone():
    workspace = Desk(Experiment(builtin()), View(race=RACE))
    for edit in ({"steps": 9}, {"race": None}, {"lr": 0.01}, {"race": {}}):
        workspace.apply(edit)
    assert workspace.view.race == RACE
    workspace.undo()
    assert (workspace.view.race, workspace.experiment.lr) == (None, 0.01)
    for edit in ({"action": "reset"}, {"race": {}}):
        workspace.apply(edit)
    assert len(workspace.view.race.racers) == 5
