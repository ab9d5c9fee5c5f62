"""Exported scripts and histories of the nonlinear models, against an independent model."""

import ast
import csv
import re

import numpy as np
import pytest

from lab.datasets.dataset import Column, Dataset
from lab.runs.beyond import describe
from lab.runs.beyond.best import best
from lab.runs.beyond.training import Training
from lab.runs.report import loss_label
from lab.saving import curve_export, words
from tests.helpers.reference_models import Oracle, make_training_config


def run_script(training, step, capsys):
    exec(curve_export.script(training, step), {})  # noqa: S102
    return capsys.readouterr().out


def read_history(training):
    header, *rows = csv.reader(curve_export.history_csv(training).decode("utf-8-sig").splitlines())
    return header, np.array(rows, float)


@pytest.mark.parametrize(
    "settings",
    [
        {"holdout": 0.3, "penalty": 0.001},
        {"activation": "relu", "loss": "huber", "optimiser": "momentum", "batch": 7, "decay": 0.1},
        {"model": "polynomial", "degree": 12, "holdout": 0.5, "penalty": 0.01},
        {"model": "polynomial", "loss": "absolute", "optimiser": "adagrad"},
        {"data": "gentoo", "holdout": 0.2},
    ],
)
def test_script_prints_the_displayed_errors(settings, capsys):
    training = make_training_config(**settings, steps=30)
    output = run_script(training, 20, capsys)
    solutions = [training.path[20], *([best(training)] if training.on_bowl else [])]
    splits = (False, True) if training.holdout else (False,)
    expected = [
        Oracle(training).compute_rmse(solution, split) for solution in solutions for split in splits
    ]
    assert [*map(float, re.findall(r"miss (\S+)", output))] == pytest.approx(expected, rel=1e-7)
    assert ("slope" in output) == (training.model == "logistic")


def test_logistic_script_prints_log_odds_in_real_units(capsys):
    training = make_training_config("exam", model="logistic", steps=5)
    printed = re.search(r"slope (\S+), intercept (\S+)", run_script(training, 5, capsys))
    at_zero, at_one = Oracle(training).compute_output(training.path[5], np.array([0.0, 1.0]))
    assert [*map(float, printed.groups())] == pytest.approx([at_one - at_zero, at_zero])


def test_column_names_are_only_text_in_the_script(capsys):
    name = '"""\nraise SystemExit(9) # {x}'
    dataset = Dataset(name, Column(name), Column("y", "", (name, "{}")), [1, 2, 3], [0, 1, 0])
    output = run_script(Training(dataset, model="logistic", steps=3), 3, capsys)
    assert output.startswith(f"{dataset.y.axis} against {name}\n")


def test_script_documents_its_run_and_can_omit_the_data():
    training = make_training_config(([1, 2, 3], [4, 987654, 6]), steps=3)
    script = curve_export.script(training, 2)
    docstring = " ".join(ast.get_docstring(ast.parse(script)).split())
    assert " ".join(describe.at_step(training, 2).split()) in docstring
    assert "987654" in script
    assert "987654" not in curve_export.script(training, 2, with_data=False)


def test_history_has_losses_and_parameters_for_each_step():
    training = make_training_config(units=2, holdout=0.25, steps=9)
    header, table = read_history(training)
    counts = (~training.held).sum(), training.held.sum()
    loss_headers = [
        template.format(loss=loss_label(training), points=count, every=count)
        for template, count in zip((words.TRAINING_LOSS, words.HELD_OUT_LOSS), counts, strict=True)
    ]
    assert header == [words.STEP, *loss_headers, "w1", "w2", "b1", "b2", "v1", "v2", "c"]
    np.testing.assert_array_equal(table[:, 0], range(10))
    np.testing.assert_array_equal(table[:, 3:], training.path)
    expected = [
        Oracle(training).compute_rmse(training.path[4], split) ** 2 for split in (False, True)
    ]
    assert table[4, 1:3] == pytest.approx(expected)


def test_history_of_a_large_table_names_its_sample_size():
    xs = np.arange(2_500.0)
    training = make_training_config((xs, np.sin(xs)), units=1, steps=1)
    header, table = read_history(training)
    expected = words.TRAINING_LOSS.format(loss=loss_label(training), points=2_000, every=2_500)
    assert header[1:3] == [expected, "w1"]
    sample = training.training.sampled()
    errors = Oracle(training).predict(training.path[1], sample.xs) - sample.ys
    assert table[1, 1] == pytest.approx(np.mean(errors**2))
