"""The changes that a nonlinear model's diagnosis tries, their order, and their cost budget."""

import numpy as np
import pytest

from lab.runs.beyond import trials, words
from lab.runs.beyond.changes import changed
from tests.helpers.diagnosis_cases import parse_case
from tests.helpers.reference_models import Oracle, make_training_config

LARGE_TABLE = np.arange(5400.0), np.sin(np.arange(5400) / 500)


def list_edits(key, *values):
    return [{key: value} for value in values]


# The default run is a network of 8 units, trained by Adam at rate 0.05 for 1,000 steps.
@pytest.mark.parametrize(
    ("generator", "options", "expected"),
    [
        (trials.calmer, "lr=0.11", list_edits("lr", 0.05, 0.02, 0.005, 0.0005)),
        (trials.calmer, "lr=0.1", list_edits("lr", 0.02, 0.005, 0.0005)),
        (
            trials.calmer,
            "lr=0.03 batch=2 decay=1",
            [*list_edits("lr", 0.01, 0.003, 0.0003), {"batch": None}],
        ),
        (
            trials.calmer,
            "batch=2",
            [{"decay": 0.03}, *list_edits("lr", 0.02, 0.005, 0.0005), {"batch": None}],
        ),
        (trials.onward, "", []),
        (trials.onward, "lr=0.026", []),
        (trials.onward, "lr=0.099", []),
        (trials.onward, "lr=0.025", [{"lr": 0.05}]),
        (trials.onward, "lr=0.1 decay=1 steps=999", [{"lr": 0.05}, {"decay": 0}, {"steps": 1000}]),
        (trials.onward, "optimiser=rmsprop", [{"optimiser": "adam"}]),
        (trials.longer, "steps=999", []),
        (trials.longer, "", [{"steps": 3000}]),
        (trials.longer, "steps=4000", [{"steps": 10_000}]),
        (trials.other_starts, "seed=4294967294", list_edits("seed", 4294967295, 0, 1)),
        (trials.other_starts, "weights=equal", [{"weights": "random"}]),
        (trials.other_starts, "model=polynomial", []),
        (trials.lighter, "", []),
        (trials.lighter, "penalty=3", list_edits("penalty", 0.3, 0.03, 0)),
        (trials.heavier, "", list_edits("penalty", 0.001, 0.01, 0.0001, 0.1)),
        (trials.heavier, "penalty=0.01", [{"penalty": 0.1}]),
        (trials.larger, "units=7", list_edits("units", 8, 16)),
        (trials.larger, "", [{"units": 16}]),
        (trials.larger, "model=polynomial degree=12 units=7", [{"model": "network", "units": 8}]),
        (trials.larger, "model=polynomial degree=12", [{"model": "network"}]),
    ],
)
def test_candidate_edits(generator, options, expected):
    data, settings = parse_case(f"bumps {options}")
    assert list(generator(make_training_config(data, **settings))) == expected


def test_decay_candidate_also_lowers_high_rate():
    run = make_training_config(batch=2, lr=0.06, steps=10)
    assert next(trials.calmer(run)) == {"decay": 1, "lr": 0.05}


@pytest.mark.parametrize(
    ("row_count", "expected"), [(40, [{"degree": 3}]), (5, [{"degree": 3}]), (4, [])]
)
def test_degree_candidate_is_lowest_that_fits_without_interpolating(row_count, expected):
    xs = np.linspace(-1, 1, row_count)
    run = make_training_config(
        (xs, 4 * xs**3 - 3 * xs), model="polynomial", degree=1 + (row_count < 9)
    )
    assert list(trials.larger(run)) == [*expected, {"model": "network"}]


def test_truncated_run_is_offered_batches_and_not_more_steps():
    run = make_training_config(LARGE_TABLE, batch=None, decay=0)
    assert list(trials.onward(run)) == [{"batch": 256, "decay": 0.005}]
    assert list(trials.longer(run)) == []


def test_label_names_every_changed_setting():
    run = make_training_config(optimiser="rmsprop")
    edit = {"optimiser": "rmsprop", "lr": 2500.0, "steps": 3000, "penalty": 0.0, "batch": None}
    parts = [
        words.FIXES["optimiser"].format(value="RMSProp"),
        words.FIXES["lr"].format(value="2,500"),
        words.FIXES["steps"].format(value=3000),
        *words.WITHOUT.values(),
    ]
    expected = words.AND.join(parts)
    assert trials.label(edit, run) == expected[0].upper() + expected[1:]
    assert trials.label({"seed": 0}, run).lower() == words.FIXES["seed"].format(value=0)
    assert trials.list_changes(run, changed(run, {"optimiser": "adam"})) == {
        "lr": 0.05,
        "optimiser": "adam",
    }


def test_trials_skip_unchanged_invalid_and_divergent_runs():
    runner = trials.Trials(make_training_config(steps=20, optimiser="plain"))
    edits = [{"steps": 20}, {"model": "logistic"}, {"lr": 1e9}, {"seed": 1}]
    assert [trial.edit for trial in runner.each(edits)] == edits[3:]
    assert [trial.edit for trial in runner.made] == edits[2:]
    assert runner.first(list_edits("seed", 2, 3, 4), lambda run: run.seed > 2).edit == {"seed": 3}


def test_budget_includes_original_run(monkeypatch):
    monkeypatch.setattr(trials, "BUDGET", 3 * 10 * 5000)
    runner = trials.Trials(make_training_config(steps=10))
    edits = [{"seed": 1}, {"steps": 11}, {"seed": 2}, {"seed": 3}]
    assert [trial.edit for trial in runner.each(edits)] == [{"seed": 1}, {"seed": 2}]


@pytest.mark.parametrize(("steps", "expected"), [(5040, {}), (5041, {"steps": 1000})])
def test_trials_of_costly_run_are_shortened(steps, expected):
    # A step costs 5,000, and a third of the budget is 25,200,000. The trial overflows at once.
    runner = trials.Trials(make_training_config(steps=steps, optimiser="plain"))
    list(runner.each([{"lr": 1e50}]))
    assert runner.made[0].edit == {"lr": 1e50} | expected


def test_step_count_in_edit_is_what_the_page_can_run(monkeypatch):
    monkeypatch.setattr("lab.runs.beyond.training.WORK", 20 * 8 * (1 + 3))
    (trial,) = trials.Trials(make_training_config(units=1, batch=8, steps=5)).each(
        [{"steps": 1000}]
    )
    assert trial.edit == {"steps": trial.run.last} == {"steps": 20}


def test_trial_is_rejected_if_validation_error_grows_over_two_percent():
    run = make_training_config(
        "flats", model="polynomial", degree=1, holdout=0.3, optimiser="plain", lr=0.1, steps=60
    )
    rmses = np.array([Oracle(run).compute_rmse(parameters, held=True) for parameters in run.path])
    first_accepted = int(np.argmax(rmses <= 1.02 * rmses[-1]))
    runner, edits = trials.Trials(run), list_edits("steps", first_accepted - 1, first_accepted)
    assert [trial.edit for trial in runner.prudent(edits)] == edits[1:]
    assert [trial.edit for trial in runner.rash] == edits[:1]
