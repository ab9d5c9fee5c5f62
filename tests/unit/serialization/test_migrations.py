"""Released schemas are frozen, and migrate to the latest one."""

from dataclasses import dataclass, fields

import pytest

from lab.runs.beyond.bench import Look
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.runs.race.lineup import Race, Racer
from lab.saving import document, versions, words
from tests.helpers.format_fixtures import read_fixture
from tests.helpers.json_mutations import DELETE, replace_value
from tests.helpers.workspaces import raises_message

SAMPLES = {version: read_fixture(f"experiment-v{version}.json") for version in versions.SCHEMAS}
#: A version, the path of an object in its sample, and that object's fields.
SCHEMA_PARTS = [
    *((version, ("run",), schema.run) for version, schema in versions.SCHEMAS.items()),
    *((version, ("view",), schema.view) for version, schema in versions.SCHEMAS.items()),
    *((version, ("view", "pinned"), schema.run) for version, schema in versions.SCHEMAS.items()),
    (4, ("view", "race"), versions.RACE_4),
    (4, ("view", "race", "racers", 0), versions.RACER_4),
    (5, ("beyond",), ("data", "run", "view")),
    (5, ("beyond", "run"), versions.BEYOND_5.run),
    (5, ("beyond", "view"), versions.BEYOND_5.view),
]


def get_field_names(record):
    return {field.name for field in fields(record)}


@pytest.mark.parametrize(("version", "path", "names"), SCHEMA_PARTS)
def test_schema_matches_its_release_and_requires_every_field(version, path, names):
    part = SAMPLES[version]
    for key in path:
        part = part[key]
    assert tuple(part) == names
    for name in names:
        with raises_message(words.NO_FIELD, name=name):
            document.from_json(replace_value(SAMPLES[version], (*path, name), DELETE))


@pytest.mark.parametrize(("version", "path", "names"), SCHEMA_PARTS[-10:])
def test_invalid_value_in_any_field_is_rejected(version, path, names):
    for name in names:
        for value in ("x", -(10**400), [[1]], {}, [{}] * 99):
            with pytest.raises(ValueError, match=r"\.$"):
                document.from_json(replace_value(SAMPLES[version], (*path, name), value))


def test_latest_schema_holds_every_setting():
    """If this fails, add a version: see lab/saving/versions.py."""
    latest = versions.SCHEMAS[versions.latest()]
    assert {"data", *latest.run} == get_field_names(Experiment)
    assert set(latest.view) == get_field_names(View)
    assert {"data", *versions.BEYOND_5.run} == get_field_names(Training)
    assert set(versions.BEYOND_5.view) == get_field_names(Look)
    assert set(versions.RACE_4) == get_field_names(Race)
    assert set(versions.RACER_4) == get_field_names(Racer)
    assert set(versions.MIGRATIONS) == set(range(1, versions.latest()))


def test_field_of_a_later_version_is_ignored_in_an_earlier_one():
    saved = replace_value(SAMPLES[1], ("run", "loss"), "absolute")
    assert document.from_json(saved).experiment.loss == "squared"
    assert document.from_json(SAMPLES[4] | {"beyond": SAMPLES[5]["beyond"]}).kept_bench is None


@pytest.mark.parametrize(
    ("choice", "labels", "tab_ids"),
    [
        ("challenges-tab", ["Five functions", "Quiz"], ["functions", "quiz"]),
        (
            "data-tab",
            ["Your own data", "Built-in sets", "Take it away"],
            ["own", "built-in", "export"],
        ),
        ("mistake", ["Quiz"], ["Quiz"]),
    ],
)
def test_version_1_tab_label_becomes_an_id(choice, labels, tab_ids):
    workspaces = [document.from_json(SAMPLES[1] | {"choices": {choice: label}}) for label in labels]
    assert [workspace.choices[choice] for workspace in workspaces] == tab_ids


def test_every_older_version_loads_after_a_setting_is_added(monkeypatch):
    @dataclass(frozen=True)
    class NoisyExperiment(Experiment):
        noise: int = 5

    def add_noise(work):
        view = work["view"] | {"pinned": work["view"]["pinned"] | {"noise": 0}}
        return work | {"run": work["run"] | {"noise": 0}, "view": view}

    version = versions.latest()
    schema = versions.SCHEMAS[version]
    monkeypatch.setitem(versions.SCHEMAS, version + 1, schema._replace(run=(*schema.run, "noise")))
    monkeypatch.setitem(versions.MIGRATIONS, version, add_noise)
    monkeypatch.setattr(document, "Experiment", NoisyExperiment)
    for sample in SAMPLES.values():
        experiment = document.from_json(sample).experiment
        assert (experiment.noise, experiment.lr) == (0, sample["run"]["lr"])
        assert document.to_json(Desk(experiment))["version"] == version + 1
