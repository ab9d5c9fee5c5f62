"""Which trials a nonlinear model's diagnosis runs, and which cause it infers from them."""

from dataclasses import replace

import numpy as np
import pytest

from lab.runs.beyond import diagnosis, overfitting, progress, words
from lab.runs.beyond.best import best
from lab.runs.beyond.training import Training
from lab.runs.beyond.trials import Trial, Trials
from tests.helpers.diagnosis_cases import make_dataset, make_scripted_training
from tests.helpers.diagnosis_oracle import select_validation_rows
from tests.helpers.diagnosis_templates import parse_message

LINE = [-1, -1, 1, 1], [-1, -1, 1, 1]
PARABOLA = np.arange(-10.0, 11), np.arange(-10.0, 11) ** 2


class RecordingTrials(Trials):
    """Records the edits that are requested, and runs none of them."""

    def __init__(self, run):
        super().__init__(run)
        self.edits = []

    def each(self, edits):
        self.edits.extend(edits)
        return iter(())


def make_network(offsets, dead_count=0, data=PARABOLA, **settings):
    """Return a 4-unit network that predicts the constant `offsets[step]`."""
    path = np.array([[1] * 4 + [0] * 8 + [offset] for offset in offsets], float)
    path[-1, 4 : 4 + dead_count] = 40  # These units saturate at the last step.
    return make_scripted_training(data, path, units=4, **settings)


FALLING, BARELY_FALLING, CONSTANT = [2, 1], [1.001, 1], [1, 1]


@pytest.mark.parametrize(
    ("run", "edit", "dead_in_trial", "kind", "templates"),
    [
        (make_network(CONSTANT, 1), {"seed": 1}, 0, "dead units", "DEAD_UNITS DEAD:tanh"),
        (make_network(CONSTANT, 1), {"lr": 0.01}, 0, "dead units", "DEAD_UNITS DEAD:tanh"),
        (make_network(CONSTANT, 1), {"seed": 1}, 1, "stuck", "STUCK:False ANOTHER_START"),
        (make_network(FALLING), {"weights": "random"}, 0, "stuck", "STUCK:True ANOTHER_START"),
        (make_network(CONSTANT), {"lr": 0.01}, 0, "stuck", "STUCK:False THROWN"),
        (make_network(CONSTANT, 1), {"lr": 0.1}, 0, "stuck", "STUCK:False OTHER_METHOD"),
        (make_network(BARELY_FALLING), {"lr": 0.1}, 0, "on its way", "ON_ITS_WAY NOT_YET"),
        (make_network(FALLING, decay=1), {"lr": 0.1}, 0, "stuck", "STUCK:True OTHER_METHOD"),
        (make_network(FALLING, decay=1), {"decay": 0}, 0, "stuck", "STUCK:False DECAYED"),
        (make_network(CONSTANT), {"steps": 1}, 0, "on its way", "ON_ITS_WAY NOT_YET"),
        (make_network(CONSTANT), {"batch": 2}, 0, "on its way", "ON_ITS_WAY NOT_YET"),
        (make_network(CONSTANT), {"units": 8}, 0, "too simple", "TOO_SIMPLE:False TOO_FEW_UNITS"),
    ],
)
def test_cause_follows_setting_that_helped(run, edit, dead_in_trial, kind, templates):
    trial = Trial(edit, make_network(CONSTANT, dead_in_trial, lr=edit.get("lr", run.lr)))
    actual_kind, headline, detail = diagnosis._identify_cause(run, trial, 0)
    assert actual_kind == kind
    parse_message(f"{headline} {detail}", templates, words)


@pytest.mark.parametrize(("loss_ratio", "expected"), [(0.79, True), (0.81, False)])
@pytest.mark.parametrize(("loss", "power"), [("squared", 2), ("absolute", 1)])
def test_better_trial_has_under_80_percent_of_loss(loss, power, loss_ratio, expected):
    run, trial = (
        make_scripted_training(LINE, [(1, bias)], model="polynomial", degree=1, loss=loss)
        for bias in (1, loss_ratio ** (1 / power))
    )
    assert diagnosis._is_better(run, trial) == expected


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (make_network([1] * 1001, lr=1), "lr seed seed seed units units"),
        (
            make_network(np.linspace(2, 1, 1001), penalty=1e-9),
            "penalty penalty penalty seed seed seed units units steps",
        ),
        # With a known optimum, more training cannot remove the pattern.
        (
            make_scripted_training(
                PARABOLA, np.linspace((0, 2), (0, 1), 1001), model="polynomial", degree=1
            ),
            "degree model",
        ),
    ],
)
def test_trial_order_for_poor_fit(run, expected):
    trials = RecordingTrials(run)
    result = diagnosis._poor_fit(run, trials)
    assert [next(iter(edit)) for edit in trials.edits] == expected.split()
    parse_message(result.text, "POOR_FIT NOTHING_TRIED", words)


@pytest.mark.parametrize(
    ("steps", "settings", "is_extended"),
    [
        (999, {}, True),
        (1000, {}, False),
        (999, {"decay": 1}, False),
        (999, {"optimiser": "rmsprop"}, False),
    ],
)
def test_only_short_momentum_run_is_extended_before_rate_is_lowered(steps, settings, is_extended):
    trials = RecordingTrials(make_network(np.linspace(1, 2, steps + 1), **settings))
    assert progress.diagnose_unsettled(trials.run, trials).kind == "restless"
    assert ({"steps": 1000} in trials.edits) == is_extended


@pytest.mark.parametrize(("row_count", "kind"), [(2000, "on its way"), (2001, "short")])
def test_decayed_logistic_run_is_forecast_on_at_most_2000_rows(row_count, kind):
    data = np.resize([0, 0, 0, 1, 1, 1], row_count), np.resize([0, 0, 1, 0, 1, 1], row_count)
    run = Training(
        make_dataset(data), model="logistic", optimiser="plain", lr=1, decay=0.001, steps=5
    )
    assert progress.diagnose_progress(run, RecordingTrials(run), best(run)).kind == kind


def make_validation_table(training_ys, validation_ys):
    row_count = len(training_ys) + len(validation_ys)
    share, ys = len(validation_ys) / row_count, np.empty(row_count)
    is_validation = select_validation_rows(row_count, share)
    ys[~is_validation], ys[is_validation] = training_ys, validation_ys
    return {"data": (range(row_count), ys), "holdout": share}


@pytest.mark.parametrize(
    ("training_ys", "validation_square", "is_retrained"),
    [([1, -1] * 10, 4.1, True), ([1, -1] * 10, 3.9, False), ([1] * 10 + [-1] * 10, 4.1, False)],
)
def test_network_is_retrained_for_wide_gap_unless_it_underfits(
    training_ys, validation_square, is_retrained
):
    table = make_validation_table(training_ys, [validation_square**0.5, 99])
    trials = RecordingTrials(make_network([0, 0], loss="absolute", **table))
    assert overfitting.diagnose_overfitting(trials.run, trials) is None
    assert trials.edits == [{"penalty": 0.001}, {"penalty": 0.01}, {"units": 2}] * is_retrained


def test_overfitting_from_first_step_has_no_early_stopping_fix():
    # The constant prediction moves from −3, which fits the validation rows, to the training mean.
    table = make_validation_table([1, -1] * 10, [-3, -3])
    trials = RecordingTrials(make_network([-3, 0], loss="absolute", **table))
    result = overfitting.diagnose_overfitting(trials.run, trials)
    assert (result.kind, result.fix) == ("overfitting", None)


@pytest.mark.parametrize(
    ("validation_squares", "is_dominated"),
    [([8.1, 4, 4], True), ([7.9, 4, 4], False), ([9], False), ([1, 0.1], False)],
)
def test_one_row_dominates_if_it_has_most_of_validation_error(validation_squares, is_dominated):
    run = make_network([0, 0], **make_validation_table([1, -1] * 3, np.sqrt(validation_squares)))
    assert (words.ONE_POINT_DOMINATES in diagnosis._unseen(run)) == is_dominated


def test_two_equal_units_are_identical_and_one_is_not():
    run = Training(make_dataset("plant"), units=2, weights="equal", steps=5)
    assert diagnosis.diagnose(run).headline == words.IDENTICAL[True]
    assert diagnosis.diagnose(run).kind == "identical units"
    assert diagnosis.diagnose(replace(run, units=1)).kind not in ("identical units", "dead units")


@pytest.mark.parametrize(
    ("settings", "kind"),
    [
        # The weight's curvature is 2 · (1 + penalty), and its gap of 0.5 must shrink to 1e-4.
        ({"lr": 2.10e-4, "penalty": 1}, "short"),
        ({"lr": 2.15e-4, "penalty": 1}, "on its way"),
        ({"lr": 0.01, "decay": 0.001}, "on its way"),
        ({"lr": 0.01, "decay": 1}, "stuck"),
    ],
)
def test_polynomial_forecast_includes_penalty_and_has_no_row_limit(settings, kind):
    data = make_dataset(np.tile(LINE, 501))
    run = Training(data, model="polynomial", degree=1, optimiser="plain", steps=5, **settings)
    assert progress.diagnose_progress(run, RecordingTrials(run), best(run)).kind == kind


def test_only_seeds_that_leave_pattern_are_counted_and_fix_without_pattern_is_preferred():
    run = make_network([1, 1], loss="absolute")
    exact_fit = make_scripted_training(LINE, [(1, 0)], model="polynomial", degree=1)
    # This fit has no pattern, but is worse than the run.
    noisy_fit = make_network([3], data=(range(4), [1, -1, 1, -1]), loss="absolute")
    results = [
        Trial({"seed": 1}, run),
        Trial({"seed": 2}, noisy_fit),
        Trial({"lr": 1}, make_network([0], loss="absolute")),
        Trial({"units": 8}, exact_fit),
        Trial({"units": 16}, exact_fit),
    ]
    trials = Trials(run)
    trials.each = lambda _: iter(results)
    result = diagnosis._poor_fit(run, trials)
    assert result.fix.settings == {"units": 8}
    assert result.detail.endswith(words.NOR_OTHER_SEEDS.format(1))
