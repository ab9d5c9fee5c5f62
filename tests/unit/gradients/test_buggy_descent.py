"""Gradient descent with an incorrect formula, and the description of its outcome."""

import numpy as np
import pytest

from lab.slopes import mistakes, words
from lab.slopes.formula import Formulas
from lab.slopes.mistakes import MISTAKES, RIGHT
from tests.helpers.gradient_cases import FLATS, PLANT, create_experiment


@pytest.mark.parametrize("key", MISTAKES)
def test_listed_bug_descends_like_its_formulas(key):
    experiment, bug = FLATS.with_settings(steps=30), MISTAKES[key]
    expected = mistakes.descend_with_formulas(experiment, Formulas(bug.dw, bug.db))
    assert expected.steps == 30
    assert mistakes.descend_with_mistake(experiment, bug).losses == pytest.approx(expected.losses)


@pytest.mark.parametrize(
    ("key", "settings", "expected"),
    [
        # One step goes to (−1.7, −0.8) with the wrong sign, and to (0.85, 0.4) without the 2.
        ("minus", {"steps": 1}, words.CLIMBED.format(1, rate=0.1, now=72.1, then=22)),
        ("two", {"steps": 1}, words.SHORT.format(1, rate=0.1, now=8.06, then=1)),
        ("two", {"steps": 0}, words.SHORT.format(0, rate=0.1, now=22, then=1)),
        ("two", {"steps": 300}, words.ARRIVED.format(300, rate=0.1)),
        ("sum", {"lr": 0.05}, words.ARRIVED.format(100, rate=0.05)),
        # w = b = 1.6 makes the errors average zero.
        ("input", {}, words.SHORT.format(100, rate=0.1, now=1.2, then=1)),
        # Each step multiplies the loss by about 7e101.
        ("minus", {"lr": 1e50}, words.STOPPED.format(3, rate="1×10⁵⁰")),
    ],
    ids=["climbed", "short", "unchanged", "half rate", "quadruple rate", "stuck", "overflow"],
)
def test_outcome_message(key, settings, expected):
    experiment = PLANT.with_settings(**settings)
    path = mistakes.descend_with_mistake(experiment, MISTAKES[key])
    assert mistakes.outcome(experiment, path, experiment.steps) == expected


@pytest.mark.parametrize("key", MISTAKES)
def test_consequence_is_stated_only_where_it_applies(key):
    bug, constant_inputs = MISTAKES[key], create_experiment([1, 1], [2, 3])
    assert mistakes.consequence(PLANT, bug) == getattr(words, key.upper()).consequence
    assert mistakes.consequence(PLANT.with_settings(start=(2, 1)), bug) == words.STARTS_ON_BEST
    assert mistakes.consequence(constant_inputs, bug) == (
        words.NO_GUIDE if key in ("input", "swap") else bug.account.consequence
    )


def test_learning_rate_warning_appears_only_if_the_correct_formula_fails():
    raw = FLATS.with_settings(standardised=False)
    limit = 1 / np.linalg.eigvalsh([[np.mean(raw.z**2), raw.z.mean()], [raw.z.mean(), 1]]).max()
    assert mistakes.rate_warning(raw) == words.RATE_AT_FAULT.format(limit=f"{limit:.7f}")
    assert mistakes.rate_warning(FLATS.with_settings(lr=1)) == words.RATE_AT_FAULT.format(limit=1)
    assert mistakes.rate_warning(FLATS) == ""
    assert mistakes.rate_warning(raw.with_settings(lr=0.9 * limit)) == ""


def test_step_count_is_limited_by_rows_and_formula_size():
    experiment = create_experiment(np.arange(98_500), np.arange(98_500), steps=101)
    short, long = Formulas(*RIGHT), Formulas("+".join("1" * 100), "+".join("1" * 51))
    assert (short.size, long.size) == (10, 300)
    assert mistakes.affordable_steps(experiment, short) == 100
    assert mistakes.affordable_steps(experiment.with_settings(steps=99), short) == 99
    assert mistakes.descend_with_formulas(experiment, long).steps == 5
