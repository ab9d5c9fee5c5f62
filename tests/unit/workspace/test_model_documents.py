"""Saving, sharing and exporting a nonlinear model's run."""

import csv
import json
import re
from contextlib import suppress
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.benchwork import Benchwork
from lab.runs.beyond.bench import Look
from lab.runs.beyond.best import best
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import curve_export, document, export, link, versions
from lab.saving.shown import Shown
from lab.tables.finding import from_file
from lab.tables.options import Options
from lab.tables.reading import read
from tests.helpers.dashboard import apply_model_edits, make_dataset, make_workspace
from tests.helpers.format_fixtures import FORMAT_DIRECTORY
from tests.helpers.reference_models import Oracle, make_training_config

UPLOAD = make_dataset(np.arange(20.0), 1000 + np.arange(20.0) ** 2)
VERSION_5_DOCUMENT = (FORMAT_DIRECTORY / "experiment-v5.json").read_bytes()
EDITS = st.sampled_from(
    [
        *({"action": action} for action in ("undo", "undo", "redo", "reset")),
        *({"data": key} for key in ("", "bumps", "flats")),
        *({"row": 1, "point": None}, {"row": 2, "point": [2, 1]}, {"steps": 7}),
    ]
)
UPLOADS = st.sampled_from([UPLOAD, make_dataset([1, 2, 3, 4], [0, 1, 0, 1])])
ACTIONS = st.one_of(
    st.tuples(st.just(page), arguments)
    for page, arguments in (("playground", EDITS), ("model", EDITS), ("data", UPLOADS))
)


def run_script(source, capsys):
    exec(source, {"__name__": "__main__"})  # noqa: S102
    return capsys.readouterr().out


def test_version_5_document_loads_every_setting():
    workspace = document.load(VERSION_5_DOCUMENT)
    edits = (3, (6.5, 200)), (7, None)
    model = ("network", 4, 5, "relu", "equal", 0.25, 0.001)
    method = (0.02, 400, "huber", "momentum", 0.8, 16, 7, 0.01, 30)
    assert workspace.bench.run == Training(builtin("bumps"), edits, *model, *method)
    assert (workspace.bench.look, workspace.experiment.data.key) == (
        Look(12, False, True, "curve"),
        "study",
    )
    assert ("data", *versions.BEYOND_5.run) == tuple(field.name for field in fields(Training))
    assert versions.BEYOND_5.view == tuple(field.name for field in fields(Look))


@pytest.mark.parametrize("value", ["x", -1, 10**400, [[1]], {}], ids=range(5))
def test_invalid_or_missing_field_is_rejected_with_a_message(value):
    valid = json.loads(VERSION_5_DOCUMENT)
    model = valid["beyond"]
    invalid_models = [value, model | {"data": value}]
    for part, names in versions.BEYOND_5._asdict().items():
        for name in names:
            other_fields = {key: item for key, item in model[part].items() if key != name}
            invalid_models.append(model | {part: other_fields})
            if (name, value) != ("batch", 10**400):  # Any batch size above the row count is valid.
                invalid_models.append(model | {part: other_fields | {name: value}})
    for invalid_model in invalid_models:
        with pytest.raises(ValueError, match=r"\.$"):
            document.from_json(valid | {"beyond": invalid_model})


def test_shared_link_reproduces_the_run_without_removed_or_corrected_values():
    edits = [{"row": row, "point": point} for row, point in ((2, None), (9, [9, 5]), (20, [1, 1]))]
    workspace = apply_model_edits(make_workspace(UPLOAD), {"holdout": 0.4, "steps": 30}, *edits)
    token = link.to_token(Shown(bench=True).of(workspace))
    actual, expected = link.from_token(token).bench.run, workspace.bench.run
    np.testing.assert_array_equal(actual.path, expected.path)
    np.testing.assert_array_equal(actual.held, expected.held)
    assert not {1004, 1081} & set(link.unpack(token)["data"]["ys"])


def test_link_contains_only_the_run_of_its_page():
    workspace = apply_model_edits(make_workspace(UPLOAD), {"data": "bumps"}, {"units": 3})
    assert link.unpack(link.to_token(Shown(bench=True).of(workspace)))["data"] == {
        "builtin": "bumps"
    }
    assert link.unpack(link.to_token(Shown(view=True).of(workspace)))["beyond"] is None


def test_class_labels_survive_a_document_and_a_points_file():
    exam = builtin("exam")
    data = Dataset("Exam", exam.x, exam.y, exam.xs, exam.ys)
    assert document.load(document.save(Desk(Experiment(data)))).experiment.data.y == exam.y
    table = from_file(export.points_csv(Experiment(data)), Options())
    assert read(table, *table.pair(), "Exam", Options()).data == data
    run = Training(data, holdout=0.3)
    table = from_file(content := export.points_csv(run, run.held), Options())
    assert read(table, *table.pair(two_valued=True), "Exam", Options()).data == data
    assert content.count(b"held out") == 3
    with_formula = Dataset("Exam", exam.x, Column("y", "", ("=1+1", "b")), exam.xs, exam.ys)
    assert b"=" not in export.points_csv(Experiment(with_formula))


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
def test_exported_script_prints_the_rmse_of_the_displayed_step(settings, capsys):
    run = make_training_config(**settings, steps=80)
    source = curve_export.script(run, 60)
    assert set(re.findall(r"^(?:import|from(?= \S+ import)) (\w+)", source, re.MULTILINE)) == {
        "numpy"
    }
    output = run_script(source, capsys)
    fits = [run.path[60], best(run)] if run.on_bowl else [run.path[60]]
    splits = (False, True) if run.holdout else (False,)
    expected = [
        Oracle(run).compute_rmse(fit, is_validation) for fit in fits for is_validation in splits
    ]
    assert [*map(float, re.findall(r"miss (\S+)", output))] == pytest.approx(expected, rel=1e-7)
    assert ("Log-odds" in output) == (run.model == "logistic")


def test_column_names_are_not_executed_by_the_exported_script(capsys):
    name = '"""\nraise SystemExit(9) # {x}'
    data = Dataset(name, Column(name), Column(name, "", (name, "{}")), [1, 2, 3], [0, 1, 0])
    source = curve_export.script(Training(data, model="logistic", steps=3), 3)
    assert "miss" in run_script(source, capsys)


def test_history_file_has_the_losses_and_parameters_of_each_step():
    run = make_training_config(units=2, holdout=0.25, steps=9)
    header, *rows = csv.reader(curve_export.history_csv(run).decode("utf-8-sig").splitlines())
    table = np.array(rows, float)
    assert header[3:] == ["w1", "w2", "b1", "b2", "v1", "v2", "c"]
    np.testing.assert_array_equal(table[:, 3:], run.path)
    expected = [
        Oracle(run).compute_rmse(run.path[4], is_validation) ** 2 for is_validation in (0, 1)
    ]
    assert table[4, 1:3] == pytest.approx(expected)


@given(st.lists(ACTIONS, min_size=8, max_size=30))
def test_model_survives_saving_after_any_actions_on_any_page(actions):
    workspace = make_workspace(builtin())
    for page, argument in actions:
        if page == "data":
            workspace.adopt(Desk(Experiment(argument)))
        else:
            with suppress(ValueError):  # The data key "" is invalid without an upload.
                (workspace if page == "playground" else Benchwork(workspace)).apply(argument)
        assert document.load(document.save(workspace)).bench.run == workspace.bench.run
