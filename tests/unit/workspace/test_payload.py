"""The data that Python sends to the playground's dashboard."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from lab.datasets.catalog import builtin, catalog
from lab.runs import drawing, report
from lab.runs import words as run_words
from lab.runs.desk import PICTURES, Desk, View
from lab.runs.diagnosis import diagnose
from lab.runs.experiment import Experiment
from lab.runs.race.lineup import Race, Racer
from lab.runs.sliders import rulers
from lab.runs.updates import written_updates
from lab.slopes import words as step_words
from tests.helpers import reference_optimizers
from tests.helpers.dashboard import EMPTY, SMALL, make_dataset, make_random_dataset, make_workspace
from ui.board import words
from ui.board.parts import PLAYGROUND, RACE
from ui.board.payload import payload
from ui.board.terms import terms
from ui.shell.component import as_json

RUN = Experiment(SMALL, lr=0.25, steps=2)
DATES = make_dataset([0, 9, 30], [1, 2, 4], "days since 2025-01-01")
RACE_VIEW = View(race=Race((Racer("adam", 0.1),)))


def get_checked_derivatives(check):
    return [float("".join(formula).replace("−", "-")) for formula, _ in check["slopes"]]


def test_state_has_the_edited_points_settings_and_view():
    edits = {"row": 0, "point": None}, {"row": 6, "point": [1, 2]}
    settings = {"standardised": False, "lr": 0.01, "steps": 3, "start": (1, 2), "seed": 5}
    settings |= {"loss": "huber", "optimiser": "adam", "beta": 0.5, "batch": 2, "decay": 0.1}
    options = {"residuals": True, "log": False, "step": 1, "hand": [3, 4], "picture": "side"}
    options |= {"enlarged": "curve", "predict": 7, "method": True, "count": "epochs"}
    workspace = make_workspace(SMALL, *edits, settings | options | {"delta": 2})
    rows = [(1, 0, 2, 9), (2, 1, 6, 13), (3, 2, 6, 17), (6, 3, 1, 2)]
    points = [dict(zip(("id", "row", "x", "y"), row, strict=True)) for row in rows]
    others = {"points": points, "rest": None, "nextId": 7, "delta": 2, "race": None, "pinned": None}
    actual = payload(workspace)
    assert actual["state"] == settings | options | others
    assert sorted(actual["viewOptions"]) == sorted([*options, "pin"])
    assert actual["parts"] == list(PLAYGROUND)


def test_undrawn_rows_are_sent_as_a_count_and_a_quadratic_loss():
    run = Experiment(make_random_dataset(1000))
    actual = payload(Desk(run))
    is_undrawn = ~np.isin(range(1000), [point["id"] for point in actual["state"]["points"]])
    rest, xs, ys = actual["state"]["rest"], run.data.xs[is_undrawn], run.data.ys[is_undrawn]
    assert (rest["count"], actual["about"]["size"]) == (is_undrawn.sum(), 1000)
    assert rest["bowl"].loss(1, 2) == pytest.approx(np.mean((xs + 2 - ys) ** 2))


@pytest.mark.parametrize(("row_count", "is_crowded"), [(120, False), (121, True)])
def test_more_than_120_points_are_crowded(row_count, is_crowded):
    workspace = make_workspace(make_random_dataset(row_count))
    assert payload(workspace, [])["about"]["crowded"] is is_crowded


def test_description_of_the_data_uses_its_original_ranges():
    about = payload(make_workspace(SMALL, {"row": 0, "point": [99, 99]}))["about"]
    x = {"name": "Length", "unit": "m", "label": "Length (m)", "range": (2, 6), "years": False}
    y = {"name": "Mass", "unit": "kg", "label": "Mass (kg)", "range": (5, 17), "years": False}
    assert (about["x"], about["y"], about["slopeUnit"], about["dateTicks"]) == (x, y, "kg/m", [])
    assert (about["fingerprint"], about["key"], about["noun"]) == (SMALL.fingerprint, "", "point")
    assert about["summary"] == drawing.describe_points(RUN)
    assert about["labels"] == {**RUN.labels, "loss": run_words.LOSS_IN.format(unit="kg²")}
    about = payload(make_workspace(make_dataset([2001, 2002], [1, 2])))["about"]
    assert (about["x"]["years"], about["y"]["years"]) == (True, False)
    exam = builtin("exam")
    assert payload(make_workspace(exam))["about"]["y"]["label"] == exam.y.axis != exam.y.label


def test_data_menu_offers_an_upload_while_undo_can_reach_it():
    builtin_sets = tuple((key, builtin(key).title) for key in catalog())
    workspace = make_workspace(SMALL, {"data": "plant"})
    about = payload(workspace)["about"]
    assert about["sets"] == (("", words.OWN_DATA.format(title="Small")), *builtin_sets)
    assert about["key"] == "plant"
    workspace.clear_history()
    assert payload(workspace)["about"]["sets"] == builtin_sets


@pytest.mark.parametrize(
    ("settings", "is_squared", "footnote"),
    [
        ({}, True, words.B_OR_INTERCEPT[True].format(x="Length")),
        ({"standardised": False}, True, words.B_OR_INTERCEPT[False].format(x="Length")),
        ({"loss": "absolute"}, False, words.MISS_BY_SQUARES),
    ],
    ids=["standardized", "raw", "absolute"],
)
def test_best_line_name_and_footnote_follow_the_loss_and_scaling(settings, is_squared, footnote):
    about = payload(Desk(replace(RUN, **settings)))["about"]
    assert (about["squares"], about["bestName"]) == (is_squared, words.BEST_LINE[is_squared])
    assert about["footnote"] == footnote


def test_limits_are_those_that_python_enforces():
    assert payload(Desk(RUN))["limits"] == {
        "lr": (1e-110, 1e110),
        "steps": 10_000,
        "logDepth": 12,
        "parameter": 1e103,
        "input": 1e50,
        "seed": 2**32 - 1,
        "batch": (1, 100_000),
        "racers": 5,
        "beta": (0, 0.999),
        "decay": (0, 10),
        "delta": (1e-110, 1e110),
    }


def test_only_full_batch_descent_on_squared_error_is_previewed_in_the_browser():
    default = payload(Desk(RUN))
    assert (default["previewed"], default["method"]["usual"]) == (True, None)
    workspace = Desk(replace(RUN, optimiser="adam", loss="huber", batch=2, decay=1))
    other = payload(workspace)
    assert not other["previewed"]
    workspace.apply(other["method"]["usual"])
    assert workspace.experiment.is_taught_case


@pytest.mark.usefixtures("custom_methods")
def test_method_menus_list_every_registered_optimizer_and_loss():
    actual = payload(Desk(replace(RUN, optimiser="heavy-ball", loss="lopsided", lr=0.01)))
    method = actual["method"]
    assert list(method["loss"]) == ["squared", "absolute", "huber", "lopsided"]
    assert [method["optimiser"][key] for key in ("momentum", "rmsprop")] == ["Momentum", "RMSProp"]
    assert "heavy-ball" in method["optimiser"]
    assert set(method["keys"]) == {"loss", "optimiser", "beta", "batch", "seed", "decay", "delta"}
    assert method["finishes"] == (1e-4, 0.01, 0.1)
    assert [check["verdict"] for check in actual["report"]["checks"]] == ["agrees"] * 2
    explanations = actual["report"]["terms"]
    assert explanations["optimiser"] == words.ANY_OPTIMISER
    assert explanations["scorer"] == words.ANY_LOSS


def test_undo_and_redo_flags_follow_the_history():
    workspace = make_workspace(SMALL, {"steps": 1})
    assert [payload(workspace)[key] for key in ("canUndo", "canRedo")] == [True, False]
    workspace.undo()
    assert [payload(workspace)[key] for key in ("canUndo", "canRedo")] == [False, True]


@pytest.mark.parametrize(
    ("pinned", "current", "details"),
    [
        ({}, {"lr": 0.3}, []),
        ({"optimiser": "adam"}, {}, ["Adam"]),
        ({"optimiser": "momentum"}, {"optimiser": "momentum"}, []),
        (
            {"optimiser": "momentum"},
            {"optimiser": "momentum", "beta": 0.5},
            [report.name_optimiser("momentum", 0.9)],
        ),
        ({}, {"loss": "absolute"}, [report.name_loss(RUN)]),
        (
            {"loss": "huber", "delta": 1},
            {"loss": "huber", "delta": 2},
            [report.name_loss(replace(RUN, loss="huber", delta=1))],
        ),
        ({"batch": 2}, {}, [run_words.BATCH.format(batch=2)]),
        ({"seed": 1}, {"batch": 2}, [words.NO_BATCH]),
        ({"batch": 2, "seed": 1}, {"batch": 2}, [words.SEED.format(seed=1)]),
        ({"decay": 0.5}, {}, [run_words.DECAY.format(decay=0.5)]),
        ({}, {"decay": 0.5}, [words.NO_DECAY]),
        ({"standardised": False}, {}, [words.RAW]),
        ({}, {"edits": [(0, None)]}, [words.OTHER_POINTS]),
    ],
    ids=range(13),
)
def test_pinned_label_lists_only_what_differs(pinned, current, details):
    workspace = Desk(replace(RUN, **current), View(pinned=replace(RUN, **pinned)))
    label = ", ".join([words.PINNED.format(rate=0.25), *details])
    assert payload(workspace, [])["state"]["pinned"] == {
        "label": label,
        "moved": "edits" in current,
    }


def test_report_describes_the_displayed_step():
    workspace = Desk(replace(RUN, steps=5), View(step=2))
    actual = payload(workspace)["report"]
    start, current = actual["checks"]
    assert (start["place"], current["place"]) == (step_words.START, step_words.STEP.format(step=2))
    assert get_checked_derivatives(start) + get_checked_derivatives(current) == [-8, -22, -2, -5.5]
    assert actual["working"] == tuple(written_updates(workspace.experiment, 2))
    assert actual["run"] == report.describe_run(workspace.experiment, 2)
    assert actual["diagnosis"] == diagnose(workspace.experiment)
    assert (actual["terms"], actual["predicted"], len(actual["formulas"])) == (
        terms(workspace, 2),
        None,
        2,
    )


def test_report_omits_what_a_scene_does_not_show():
    workspace = Desk(RUN)
    actual = payload(workspace, ["scatter"])["report"]
    assert (actual["checks"], actual["diagnosis"], actual["terms"]) == (
        (),
        None,
        terms(workspace, 0),
    )


def test_slider_ranges_follow_the_manual_line():
    workspace = Desk(replace(RUN, start=(1e4, 1e4)), View(hand=(0, 0)))
    expected = rulers(workspace.experiment, workspace.view.hand)
    assert payload(workspace)["report"]["rulers"] == expected != rulers(workspace.experiment)


def test_gradient_check_uses_the_batch_of_the_next_step():
    run = Experiment(make_random_dataset(9), batch=4, steps=1)
    actual = payload(Desk(run))["report"]
    expected = -np.diff(reference_optimizers.compute_path(run, 2), axis=0) / run.lr
    np.testing.assert_allclose([*map(get_checked_derivatives, actual["checks"])], expected, 1e-5)
    assert actual["formulas"][2:] == (words.OVER_THE_BATCH,)


@pytest.mark.parametrize(
    ("settings", "parts", "is_blamed"),
    [
        ({"lr": 1.5}, PLAYGROUND, True),
        ({"lr": 1}, PLAYGROUND, True),
        ({"lr": 0.9}, PLAYGROUND, False),
        ({"lr": 1.5}, ["diagnosis"], False),
        ({"lr": 5, "optimiser": "momentum"}, PLAYGROUND, False),
    ],
)
def test_learning_rate_is_blamed_only_over_the_limit_with_a_passed_check(
    settings, parts, is_blamed
):
    run = Experiment(SMALL, **settings)
    expected = diagnose(run).detail + f" {words.RATE_AT_FAULT}" * is_blamed
    assert payload(Desk(run), parts)["report"]["diagnosis"].detail == expected


def test_prediction_has_the_ends_of_the_edited_data_in_its_units():
    workspace = make_workspace(SMALL, {"row": 0, "point": [1, 5], "predict": 0})
    assert payload(workspace)["report"]["predicted"] == {"low": "1 m", "high": "6 m", "when": ""}
    actual = payload(make_workspace(DATES, {"predict": 40}))
    expected = {"low": "1 Jan 2025", "high": "31 Jan 2025", "when": "10 Feb 2025"}
    assert actual["report"]["predicted"] == expected
    assert actual["state"]["points"][1]["when"] == "10 Jan 2025"
    assert actual["about"]["dateTicks"] == DATES.x.timeline.ticks(0, 30)


def test_race_replaces_the_picture_the_report_and_the_browser_preview():
    actual = payload(Desk(RUN, RACE_VIEW), RACE)
    assert (actual["picture"], actual["report"], actual["previewed"]) == (None, None, False)
    assert (actual["state"]["race"], list(actual["views"])) == (asdict(RACE_VIEW.race), ["heat"])


def test_empty_data_has_a_message_and_no_report():
    actual = payload(Desk(EMPTY))
    assert (actual["picture"], actual["report"], actual["views"]) == (None, None, {})
    assert actual["shortage"] == run_words.NO_POINTS.format(nouns="points")
    assert payload(Desk(RUN))["shortage"] is None


@pytest.mark.parametrize(
    "run",
    [
        EMPTY,
        Experiment(make_dataset([3], [0])),
        Experiment(make_dataset([2, 2, 2], [1, 2, 6])),
        Experiment(make_dataset([1, 2, 3], [2, 4, 6]), lr=0.5, start=(0, 4)),
        Experiment(make_dataset([1e50, -1e50], [1e50, 3]), standardised=False, start=(1e103, 0)),
        Experiment(builtin(), standardised=False, steps=10_000),
        Experiment(builtin(), loss="absolute", lr=1000),
    ],
    ids=["empty", "one point", "constant x", "perfect", "huge", "overflow", "absolute"],
)
def test_every_chart_of_a_degenerate_run_serializes_as_strict_json(run):
    actual = payload(Desk(run, View(hand=(1, 2), predict=4)), (*PLAYGROUND, *PICTURES))
    decoded = json.loads(json.dumps(as_json(actual), allow_nan=False))
    assert (decoded["picture"] is None) == (run is EMPTY)
