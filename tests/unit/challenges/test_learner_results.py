"""The overlay: the results of a learner's functions on the current experiment."""

import math

import numpy as np
import pytest

from core import descend
from lab.challenges import overlay, sandbox, words
from lab.challenges.jobs import perform
from lab.challenges.overlay import Overlay
from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.experiment import Experiment
from tests.helpers.challenges import (
    NUMPY,
    SOLUTION,
    grade_in_harness,
    grade_in_sandbox,
    replace_in_solution,
    run_in_process,
)

EXPERIMENT = Experiment(builtin(), steps=7).with_point(0, (50, 9e5))
EXACT_LINE = np.polyfit(*EXPERIMENT.points[1:], 1)


def compute_overlay(source, experiment=EXPERIMENT, runner=run_in_process):
    return perform(overlay.overlay(grade_in_harness(source), experiment), runner)


@pytest.mark.parametrize(
    ("source", "runner"),
    [(SOLUTION, sandbox.run), (NUMPY, run_in_process)],
    ids=["lists", "arrays"],
)
def test_correct_code_matches_experiment(source, runner):
    actual = compute_overlay(source, runner=runner)
    assert actual.closed_form == pytest.approx(EXACT_LINE)
    assert actual.descent == pytest.approx(EXPERIMENT.line_at())
    history = descend(EXPERIMENT.z, EXPERIMENT.points.ys, 0.1, 7).history
    assert actual.losses == pytest.approx([np.mean(EXPERIMENT.points.ys**2), *history])
    assert actual.notes == ()


def test_halved_gradient_matches_halved_learning_rate():
    actual = compute_overlay(replace_in_solution("2 * ", ""))
    assert actual.losses[1:] == pytest.approx(
        descend(EXPERIMENT.z, EXPERIMENT.points.ys, 0.05, 7).history
    )


def test_learner_scaling_is_used_only_when_standardizing():
    source = SOLUTION + "def standardize(xs): return [(x - 5) / 100 for x in xs], 5, 100"
    w, b, _ = descend((EXPERIMENT.points.xs - 5) / 100, EXPERIMENT.points.ys, 0.1, 7)
    scaled = compute_overlay(source)
    assert scaled.descent == pytest.approx((w / 100, b - w / 20))
    assert scaled.closed_form == pytest.approx(EXACT_LINE)
    raw = EXPERIMENT.with_settings(standardised=False, lr=1e-5)
    assert compute_overlay(source, raw).descent == pytest.approx(raw.line_at())


def test_divergence_is_attributed_to_learning_rate():
    actual = compute_overlay(SOLUTION, Experiment(builtin(), standardised=False, steps=500))
    assert (actual.descent, actual.notes) == (None, (words.DIVERGES,))
    assert 1e240 < actual.losses[-1] < 1e250


@pytest.mark.parametrize("source", ["def f(:", "def descend(z, ys, lr, steps): ..."])
def test_overlay_is_empty_without_callable_functions(source):
    assert compute_overlay(source, runner=None) == Overlay()


def test_overlay_is_empty_without_points():
    dataset = Dataset("", Column("x"), Column("y"), np.ones(1), np.ones(1))
    assert compute_overlay(SOLUTION, Experiment(dataset).with_point(0, None), None) == Overlay()


@pytest.mark.parametrize(
    ("history", "expected"),
    [("[3, 0, -1, 2]", (3, 0)), ("[3, 1e999]", (3,)), ("[1] * 99", (1,) * 8)],
)
def test_invalid_results_are_not_drawn(history, expected):
    early_return = f"if (len(z), steps) == (40, 7): return 1e999, 0, {history}"
    actual = compute_overlay(replace_in_solution("w = b = 0.0", f"{early_return}\n    w = b = 0.0"))
    assert (actual.descent, actual.losses[1:]) == (None, expected)
    assert all(map(math.isfinite, actual.losses))
    assert actual.notes == (words.OVERFLOWED.format(function="descend"),)


@pytest.mark.parametrize(
    ("event", "note"),
    [
        ({"stopped": "slow"}, words.TOO_SLOW_TO_DRAW.format(function="closed_form")),
        (
            {"error": "KeyError"},
            words.NOTHING_TO_DRAW.format(function="closed_form", problem="KeyError"),
        ),
    ],
    ids=["timeout", "error"],
)
def test_failed_call_gets_a_note(event, note):
    source = "def closed_form(z, ys): return z[0], ys[0]"
    assert compute_overlay(source, runner=lambda _: [{"value": None}, event]) == Overlay(
        notes=(note,)
    )


def test_function_stopped_during_grading_is_not_called():
    marking = grade_in_sandbox("def descend(z, ys, lr, steps): return [0] * 10**9")
    note = words.NOTHING_TO_DRAW.format(
        function="descend", problem=marking.verdicts["descend"].problem
    )
    assert perform(overlay.overlay(marking, EXPERIMENT), None) == Overlay(notes=(note,))


@pytest.mark.parametrize(("steps", "notes"), [(40, ()), (41, (words.FEWER_STEPS.format(40),))])
def test_step_count_is_limited_by_row_count(steps, notes):
    xs = np.linspace(0, 1, 10_000)
    experiment = Experiment(Dataset("", Column("x"), Column("y"), xs, 2 * xs + 1), steps=steps)
    actual = compute_overlay(NUMPY, experiment)
    assert (len(actual.losses), actual.notes) == (41, notes)
    assert actual.descent == pytest.approx(experiment.line_at(40))


@pytest.mark.exhaustive
def test_largest_dataset_fits_sandbox_limits():
    xs = np.linspace(0, 1, 100_000)
    experiment = Experiment(Dataset("", Column("x"), Column("y"), xs, 2 * xs + 1))
    actual = compute_overlay(SOLUTION, experiment, sandbox.run)
    assert actual.closed_form == pytest.approx((2, 1))
    assert actual.notes == (words.FEWER_STEPS.format(4),)
