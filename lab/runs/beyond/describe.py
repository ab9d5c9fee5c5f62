"""A run beyond the line, in words."""

import sys

from core.curves import ACTIVATIONS
from core.validate import Floats
from lab.numbers.formatting import number, quantity, rounded
from lab.runs import report
from lab.runs import words as run_words
from lab.runs.beyond import words
from lab.runs.beyond.scores import compute_rms, errors, find_majority_class, miss_of
from lab.runs.beyond.training import Training


def model(run: Training) -> str:
    """'a network of 8 tanh units'."""
    return words.NAMES[run.model].format(run.width, activation=ACTIVATIONS[run.activation].name)


def method(run: Training) -> str:
    """'Adam, on squared error, from seed 0'."""
    said = {
        report.name_optimiser(run.optimiser, run.beta): True,
        run_words.ON_LOSS.format(loss=report.name_loss(run)): True,
        words.FROM[run.weights].format(seed=run.seed): run.model == "network",
        run_words.IN_BATCHES.format(batch=run.batch or 0, seed=run.seed): run.batch,
        run_words.WITH_DECAY.format(decay=number(run.decay)): run.decay,
        words.WITH_PENALTY.format(penalty=number(run.penalty)): run.penalty,
    }
    return report.those_that_hold(said)


def at_step(run: Training, step: int) -> str:
    rate = number(run.lr, sys.float_info.dig)
    return words.RUN.format(
        step=step, steps=run.last, model=model(run), rate=rate, method=method(run)
    )


def format_majority_class(run: Training) -> str:
    """Return the label of the majority class of a logistic model's training set."""
    labels = run.data.y.classes or tuple(map(number, run.levels or (0, 1)))
    return labels[find_majority_class(run)]


def format_rmse(run: Training, residuals: Floats) -> str:
    """Format the RMS of the scaled `residuals` in y's units."""
    return quantity(compute_rms(residuals) * run.y_scale.sd, run.data.y.unit, 3)


def format_gap(run: Training, parameters: Floats, lowest: Floats) -> str:
    """Format the RMS difference in y's units between two fits' predictions on the training set."""
    difference = errors(run, parameters, run.training) - errors(run, lowest, run.training)
    return quantity(rounded(compute_rms(difference) * run.y_scale.sd), run.data.y.unit, 2)


def miss(run: Training, step: int = -1, *, held: bool = False) -> str:
    """The typical miss at a step. With no held-out points, it is always the training points'."""
    rows = run.testing if held and run.testing else run.training
    return quantity(miss_of(run, run.path[step], rows), run.data.y.unit, 3)
