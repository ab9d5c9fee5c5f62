"""Exported scripts and CSV files of a line reproduce its numbers, and keep names as text."""

import ast
import csv
import io
import re

import numpy as np
import pytest

from core.losses import LOSSES
from core.optimisers import OPTIMISERS
from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs import report
from lab.runs.experiment import Experiment
from lab.runs.tuning import retuned
from lab.saving import export, words
from lab.tables import finding
from lab.tables.options import Options
from lab.tables.reading import read
from tests.helpers import reference_optimizers

NAMES = ["=1+1", "<b>", "$x$", 'say "hi"', "two\nlines", '"""; import os #', "{x}", "@a;b", "m²"]


def make_named_dataset(xs, ys, name="x"):
    return Dataset("own", Column(name), Column("y", name[:9]), np.array(xs), np.array(ys))


def make_labelled_experiment(classes, ys=(1, 0, 1)):
    return Experiment(Dataset("own", Column("x"), Column("y", "", classes), [1, 2, 3], ys))


def parse_csv(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def import_csv(content):
    table = finding.from_file(content, Options())
    return read(table, *table.pair(), "own", Options()).data


def run_script(experiment, step, capsys):
    """Return the exported script's output, and the numbers in it."""
    exec(export.script(experiment, step), {})  # noqa: S102
    output = capsys.readouterr().out
    return output, [*map(float, re.findall(r"(?:slope|intercept|miss|squared) ([^,\s]+)", output))]


def get_displayed_numbers(experiment, step):
    return [*report.descent_answer(experiment, step), *report.exact_answer(experiment)]


@pytest.mark.filterwarnings("ignore:overflow:RuntimeWarning")
@pytest.mark.parametrize(
    ("experiment", "step"),
    [
        (Experiment(builtin(), ((3, (50, 9e5)), (4, None)), start=(5, -7)), 7),
        (Experiment(builtin("penguins"), standardised=False, lr=1e-5, steps=500), 500),
        (Experiment(builtin(), lr=1.5, steps=1000), None),
        (Experiment(make_named_dataset([0.1, 0.1, 0.1], [1, 2, 6])), 100),
        *(
            (Experiment(make_named_dataset([1e-9, 3e-9, 4e-9], [-1, 2, 6], name)), 20)
            for name in NAMES[3:7]
        ),
    ],
)
def test_script_prints_the_displayed_numbers(experiment, step, capsys):
    step = experiment.path.steps if step is None else step
    output, numbers = run_script(experiment, step, capsys)
    assert output.startswith(f"{experiment.data.y.label} against {experiment.data.x.label}\n")
    assert f" {step}:" in output
    assert numbers == pytest.approx(get_displayed_numbers(experiment, step), rel=1e-8, abs=1e-12)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("optimizer", OPTIMISERS)
def test_script_follows_the_optimizer_and_loss(optimizer, loss, capsys):
    mini_batch = {"batch": 7, "seed": 3, "decay": 0.05, "beta": 0.6, "standardised": False}
    for settings in ({}, mini_batch):
        experiment = Experiment(builtin("outlier"), optimiser=optimizer, loss=loss, **settings)
        experiment = retuned(experiment)
        # Huber's first dw is 0 up to rounding, which an adaptive optimizer scales to a full step.
        tolerance = 1e-3 if loss == "huber" and experiment.stepper.adaptive else 1e-5
        expected = pytest.approx(get_displayed_numbers(experiment, 30), rel=tolerance)
        assert run_script(experiment, 30, capsys)[1] == expected


@pytest.mark.parametrize(("optimizer", "has_warning"), [("plain", False), ("adam", True)])
def test_script_needs_only_numpy_and_documents_its_run(optimizer, has_warning):
    experiment = Experiment(builtin(), optimiser=optimizer)
    module = ast.parse(export.script(experiment, 3))
    imports = [node for node in ast.walk(module) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [node.names[0].name for node in imports] == ["math", "numpy"]
    docstring = " ".join(ast.get_docstring(module).split())
    assert " ".join(report.describe_run(experiment, 3).split()) in docstring
    assert (words.ROUNDING_GROWS in docstring) == has_warning


def test_unit_does_not_enter_the_script_as_code():
    experiment = Experiment(make_named_dataset([1, 2, 4], [1, 2, 6], '"""; 1/0 #'), loss="huber")
    assert "1/0" not in ast.get_docstring(ast.parse(export.script(experiment, 3)))


def test_history_has_the_start_and_every_step():
    experiment = Experiment(make_named_dataset([1, 2, 3], [3, 5, 7], "m"), steps=2)
    header, *rows = parse_csv(export.history_csv(experiment))
    assert header[:3] == [words.STEP, *experiment.data.parameter_labels(True).values()]
    assert header[3:] == [
        report.loss_label(experiment),
        words.SLOPE.format(unit=experiment.data.slope_unit),
        words.INTERCEPT.format(unit="m"),
    ]
    # With standardized x and a rate of 0.1, each step covers a fifth of the distance to y = 2x + 1.
    fractions, w = np.array([0, 0.2, 0.36]), 2 * np.std([1, 2, 3])
    losses = 83 / 3 * (1 - fractions) ** 2
    expected = [range(3), w * fractions, 5 * fractions, losses, 2 * fractions, fractions]
    np.testing.assert_allclose(np.array(rows, float).T, expected)


def test_history_of_another_optimizer_has_the_parts_of_each_step():
    experiment = Experiment(builtin("study"), optimiser="adam", lr=2, batch=3, decay=0.5, steps=4)
    header, *rows = parse_csv(export.history_csv(experiment))
    assert tuple(header[6:]) == words.METHOD_COLUMNS
    columns = np.array(rows, float).T[6:]
    assert list(columns[0]) == [0, 3, 6, 8, 11]
    assert columns[1] == pytest.approx([2, 4 / 3, 1, 0.8, 2 / 3])
    np.testing.assert_array_equal(columns[2:4].T, experiment.path.gradients)
    updates = np.diff(reference_optimizers.compute_path(experiment, 5), axis=0)
    np.testing.assert_allclose(columns[4:].T, updates, rtol=1e-6)


@pytest.mark.parametrize("name", NAMES)
def test_points_round_trip_through_the_importer(name):
    dataset = make_named_dataset([1.125, -2.375, 1e-7], [3.001, 1e22, 7], name)
    imported = import_csv(export.points_csv(Experiment(dataset)))
    assert imported.x.name == name.replace("\n", " ")
    assert (list(imported.xs), list(imported.ys)) == (list(dataset.xs), list(dataset.ys))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"{sign}1", f"'{sign}1") for sign in "=+-@"),
        (' "=1', "' \"=1"),
        ("a;=1;b;@2", "a;'=1;b;'@2"),
        ("a=1", "a=1"),
    ],
)
def test_csv_text_cannot_become_a_spreadsheet_formula(text, expected):
    assert parse_csv(export.as_csv([text], [[text]])) == [[expected], [expected]]


def test_csv_has_a_byte_order_mark_a_quoted_header_and_unambiguous_numbers():
    table = ["m²", "b"], [[-1.125, "a"]]
    assert export.as_csv(*table).decode() == '\ufeff"m²","b"\r\n-1.1250,a\r\n'
    assert export.as_csv(*table, quoted=True).endswith(b'"-1.1250","a"\r\n')


@pytest.mark.parametrize(
    ("classes", "ys", "expected"),
    [
        (("no", "yes"), (1, 0, 1), ["yes", "no", "yes"]),
        (("no", "yes"), (1, 0, 0.5), ["1", "0", "0.5"]),
        (("=1+1", "yes"), (1, 0, 1), ["1", "0", "1"]),
        (("no", "a;b"), (1, 0, 1), ["1", "0", "1"]),
        (("a\tb", "yes"), (1, 0, 1), ["1", "0", "1"]),
        ((), (1, 0, 1), ["1", "0", "1"]),
    ],
)
def test_points_use_class_labels_only_if_they_are_safe_and_complete(classes, ys, expected):
    _, *rows = parse_csv(export.points_csv(make_labelled_experiment(classes, ys)))
    assert [y for _, y in rows] == expected


def test_validation_rows_are_marked_in_a_first_column_that_the_importer_skips():
    experiment = make_labelled_experiment(("no", "yes"))
    content = export.points_csv(experiment, np.array([False, True, False]))
    training, validation = words.SETS[False], words.SETS[True]
    assert [row[0] for row in parse_csv(content)] == [words.SET, training, validation, training]
    table = finding.from_file(content, Options())
    assert read(table, *table.pair(two_valued=True), "own", Options()).data == experiment.data
    assert export.points_csv(experiment, np.zeros(3, bool)) == export.points_csv(experiment)


def test_points_include_edits():
    experiment = Experiment(make_named_dataset([1, 2], [3, 4]), ((0, None), (2, (5, 6))))
    assert parse_csv(export.points_csv(experiment)) == [["x", "y (x)"], ["2", "4"], ["5", "6"]]
