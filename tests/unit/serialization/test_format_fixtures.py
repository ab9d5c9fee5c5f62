"""Stored documents must keep opening. Add to tests/fixtures/formats/; never edit a file there."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest

from lab.datasets.catalog import builtin, catalog
from lab.runs.beyond.bench import Look
from lab.runs.beyond.training import Training
from lab.runs.desk import View
from lab.runs.experiment import Experiment
from lab.runs.race.lineup import Race, Racer
from lab.saving import document, link
from tests.helpers.format_fixtures import FORMAT_DIRECTORY, V1, read_fixture


def load_experiment(version):
    return document.load((FORMAT_DIRECTORY / f"experiment-v{version}.json").read_bytes())


def test_version_1_link_and_file_load():
    edits = ((3, (50.5, 9e5)), (4, None), (40, (70, 1e5)))
    pinned = Experiment(builtin("flats"), (), True, 0.9, 30, (0, 0))
    for workspace in (link.from_token(V1["links"]["edited"]), load_experiment(1)):
        assert workspace.experiment == Experiment(
            builtin("flats"), edits, False, 5e-5, 250, (10, -20)
        )
        assert workspace.view == View(True, False, 7, (1500, 20000), pinned)
        assert workspace.choices == {"check-tab": "break", "mistake": "two"}


def test_version_1_user_data_loads_from_a_link_and_from_a_tab():
    for workspace in (link.from_token(V1["links"]["own"]), link.from_parts(**V1["tab"])):
        data = workspace.experiment.data
        assert (data.title, data.x.label, data.y.label) == ("año.csv", "Año", "Lluvia (mm)")
        assert (list(data.ys), workspace.experiment.lr) == ([410.5, 388, -1e-9], 0.5)


def test_version_2_loads():
    workspace = load_experiment(2)
    assert workspace.experiment == Experiment(
        builtin(), ((4, None),), False, 5e-5, 250, (10, -20), "absolute", "plain"
    )
    assert workspace.view == View(
        True, False, 7, (1500, 20000), Experiment(builtin(), lr=0.9), True
    )
    assert workspace.choices == {"check-tab": "break", "mistake": "two"}


def test_version_3_loads():
    workspace, plant = load_experiment(3), builtin("plant")
    assert workspace.experiment == Experiment(plant, ((1, (1, 3)),), False, 0.2, 8, (0, 1))
    assert workspace.view == View(
        True, False, 3, (1, 3), Experiment(plant), None, "side", "picture", 4
    )
    assert workspace.choices == {"chain-tab": "cost"}


def test_version_4_loads():
    workspace, study = load_experiment(4), builtin("study")
    expected = Experiment(study, ((1, (2, 40)),), False, 0.02, 150, (1, 2), "huber", "momentum")
    assert workspace.experiment == replace(
        expected, beta=0.8, batch=3, seed=7, decay=0.01, delta=4.5
    )
    competitors = Racer("plain", 0.03, batch=2), Racer("momentum", 0.01, 0.95, decay=0.1)
    assert workspace.view == View(
        pinned=Experiment(study, lr=5, optimiser="adam"),
        method=True,
        count="epochs",
        race=Race(competitors, "bumps", (1, -2), 0.01),
    )
    assert workspace.kept_bench is None


def test_version_5_loads():
    workspace, edits = load_experiment(5), ((3, (6.5, 200)), (7, None))
    model = ("network", 4, 5, "relu", "equal", 0.25, 0.001)
    optimizer = (0.02, 400, "huber", "momentum", 0.8, 16, 7, 0.01, 30)
    assert workspace.bench.run == Training(builtin("bumps"), edits, *model, *optimizer)
    assert workspace.bench.look == Look(12, False, True, "curve")
    assert workspace.experiment == Experiment(builtin("study"), lr=0.2)


def test_builtin_sets_that_links_name_never_change():
    digests = dict(V1["sets"])
    for path in FORMAT_DIRECTORY.glob("sets-v*.json"):
        digests |= read_fixture(path.name)
    assert digests.keys() == catalog().keys()
    for key, digest in digests.items():
        values = np.stack([builtin(key).xs, builtin(key).ys]).astype("<f8")
        assert hashlib.sha256(values.tobytes()).hexdigest().startswith(digest), key


@pytest.mark.parametrize(
    ("case", "revealed", "rates"),
    [("revealed", True, 4), ("two rates", True, 2), ("hidden", False, None)],
)
def test_version_1_scene_keeps_its_reveal_state(case, revealed, rates):
    url = read_fixture("choices-v1.json")["chain"][case]
    workspace = link.from_token(url.partition("stage=")[2])
    assert (workspace.view.revealed, workspace.choices.get("rates")) == (revealed, rates)
    assert "revealed" not in workspace.choices
