"""The equations that playback prints for one update, against each optimizer's published rule."""

import re

import numpy as np
import pytest

from lab.numbers.formatting import as_typed
from lab.runs import words
from lab.runs.experiment import Experiment
from lab.runs.updates import updates, written_updates
from tests.helpers import reference_optimizers
from tests.helpers.dashboard import SMALL

NUMBER = r"−?\d[\d,.]*(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
EPSILON, LEARNING_RATE = 1e-8, 0.3


def evaluate_expression(expression):
    source = re.sub(NUMBER, lambda match: as_typed(match[0]), expression)
    source = re.sub(r"√([\d.e-]+|\(.*?\))", r"(\1)**0.5", source)
    operators = str.maketrans({"×": "*", "÷": "/", "−": "-", "²": "**2"})
    return eval(source.translate(operators))  # noqa: S307


def list_expected_rows(optimizer, old, new, first, second):
    """Return each rule of step 2 with its numbers in order, from the first two gradients."""
    if optimizer == "plain":
        return {words.AGAINST_THE_SLOPE[False]: [old, LEARNING_RATE, second, new]}
    if optimizer == "momentum":
        velocity = 0.7 * first + second
        return {
            words.VELOCITY: [0.7, first, second, velocity],
            words.AGAINST_THE_VELOCITY: [old, LEARNING_RATE, velocity, new],
        }
    if optimizer == "adagrad":
        total = first**2 + second**2
        return {
            words.TOTAL: [first**2, second, total],
            words.SIZE_OF_TOTAL: [total, EPSILON, total**0.5],
            words.SLOPE_OVER_SIZE: [old, LEARNING_RATE, second, total**0.5, new],
        }
    if optimizer == "rmsprop":
        square = 0.0099 * first**2 + 0.01 * second**2
        rule = words.SQUARE.format(keeps=0.99, adds=0.01)
        return {
            rule: [0.99, 0.01 * first**2, 0.01, second, square],
            words.SIZE_OF_SQUARE: [square, EPSILON, square**0.5],
            words.SLOPE_OVER_SIZE: [old, LEARNING_RATE, second, square**0.5, new],
        }
    mean, square = 0.09 * first + 0.1 * second, 0.000999 * first**2 + 0.001 * second**2
    size = (square / 0.001999) ** 0.5
    square_rule = words.SQUARE.format(keeps=0.999, adds=0.001)
    return {
        words.MEAN.format(keeps=0.9, adds=0.1): [0.9, 0.1 * first, 0.1, second, mean],
        square_rule: [0.999, 0.001 * first**2, 0.001, second, square],
        words.CORRECTED_MEAN.format(keeps=0.9): [mean, 0.19, mean / 0.19],
        words.CORRECTED_SIZE.format(keeps=0.999): [square, 0.001999, EPSILON, size],
        words.VELOCITY_OVER_SIZE: [old, LEARNING_RATE, mean / 0.19, size, new],
    }


@pytest.mark.parametrize("optimizer", ["plain", "momentum", "adagrad", "rmsprop", "adam"])
def test_equations_have_the_operands_and_results_of_the_published_rule(optimizer):
    run = Experiment(SMALL, optimiser=optimizer, lr=LEARNING_RATE, beta=0.7, start=(-1, 13))
    path, rows = reference_optimizers.compute_path(run, 2), written_updates(run, 2)
    gradients = 2 * (path - [4, 11])
    for index in (0, 1):
        expected = list_expected_rows(optimizer, *path[1:, index], *gradients[:2, index])
        assert [row.rule for row in rows] == list(expected)
        for rule, equations in rows:
            numbers = [float(as_typed(text)) for text in re.findall(NUMBER, equations[index])]
            assert numbers == pytest.approx(expected[rule], rel=1e-3)
            assert numbers[-1] == pytest.approx(expected[rule][-1], rel=6e-5)
            left, _ = re.split(" [=≈] ", equations[index])
            assert evaluate_expression(left) == pytest.approx(numbers[-1], rel=6e-5)


@pytest.mark.parametrize("step", [0, 1])
def test_step_zero_shows_the_first_update_with_negative_operands_in_brackets(step):
    run = Experiment(SMALL, start=(-1, 13))
    (row,) = written_updates(run, step)
    assert row.sums == ["−1 − 0.1 × (−10) = 0", "13 − 0.1 × 4 = 12.6"]
    np.testing.assert_allclose(updates(run, step), [[-1, -10, 1], [13, 4, -0.4]])


def test_decay_adds_an_equation_for_the_learning_rate():
    first, second = written_updates(Experiment(SMALL, lr=0.2, decay=0.5, batch=2), 3)
    assert first == (words.DECAYED_RATE, ["0.2 ÷ (1 + 0.5 × 2) = 0.1"])
    assert second.rule == words.AGAINST_THE_SLOPE[True]
    assert all(" − 0.1 × " in equation for equation in second.sums)


def test_rounded_result_is_marked_as_approximate():
    first, _ = written_updates(Experiment(SMALL, decay=2), 2)
    assert first.sums == ["0.1 ÷ (1 + 2 × 1) ≈ 0.033333"]


@pytest.mark.usefixtures("custom_methods")
def test_custom_optimizer_shows_the_old_value_plus_its_update():
    run = Experiment(SMALL, optimiser="heavy-ball", start=(1, 2))
    (row,) = written_updates(run, 2)
    assert row.rule == words.BY_THE_UPDATE
    for equation, old, new in zip(row.sums, run.at(1), run.at(2), strict=True):
        numbers = [float(as_typed(text)) for text in re.findall(NUMBER, equation)]
        assert numbers == pytest.approx([old, new - old, new], rel=1e-3)
