"""The dashboard's wiring to Streamlit: edits, drag previews, autoplay and the surface."""

import base64
from dataclasses import replace

import numpy as np
import pytest
import streamlit as st

from lab.datasets.catalog import builtin
from lab.runs.beyond.bench import Bench
from lab.runs.beyond.diagnosis import diagnose
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.runs.race.lineup import Race, Racer
from tests.helpers.app_test_page import RenderedApp, render_page, render_panel
from tests.helpers.dashboard import EMPTY, SMALL, make_model_run, make_workspace
from ui.board import board
from ui.board.parts import BEYOND, PLAYGROUND, RACE
from ui.shell import component

RUN = Experiment(SMALL, lr=0.25, steps=2)
MOMENTUM = replace(RUN, optimiser="momentum")
RACE_VIEW = View(race=Race((Racer("adam", 0.1),)))


def render_dashboard(workspace, *args, show=board.show, **kwargs):
    def show_panel(workspace):
        component.offstage.set(st.container())
        show(workspace, *args, **kwargs)

    return render_panel(show_panel, workspace)


def make_model_workspace():
    return Desk(RUN, bench=Bench(make_model_run(SMALL, units=1, steps=5)))


def list_component_keys(page):
    return [element.proto.id.split("-", 2)[2] for element in page.app.get("bidi_component")]


def decode_floats(array):
    return np.frombuffer(base64.b64decode(array["float64"])).tolist()


def send_edit(page, key, **fields):
    edit = {"revision": 1, "fingerprint": SMALL.fingerprint, **fields}
    page.send_message(key, {"client": "tab", "edits": [edit]})
    return page.get_component_data(key)


def request_preview(page, key="held-own", reply=None, **fields):
    value = {"fingerprint": SMALL.fingerprint, **fields}
    page.send_message(key, {"serial": 7, "value": value, "reply": reply})
    return page.get_component_data(key)


def test_edit_is_applied_once_acknowledged_and_drawn():
    workspace = Desk(RUN)
    page = render_dashboard(workspace)
    data = send_edit(page, "board-own", steps=3)
    assert data["inbox"] == {"client": "tab", "revision": 1, "refusal": None}
    assert (data["desk"], data["cue"], data["overlay"]) == ("own", None, None)
    assert decode_floats(data["picture"]["track"]["w"]) == pytest.approx([0, 2, 3, 3.5])
    send_edit(page, "board-own", steps=4)
    assert workspace.experiment.steps == 3
    visit = page.app.session_state.visit
    assert (visit.on_show, visit.shown.view) == ((workspace, PLAYGROUND, False), True)


@pytest.mark.parametrize(
    ("workspace", "parts", "has_preview_component"),
    [
        (Desk(RUN), PLAYGROUND, False),
        (Desk(RUN), ["scatter"], False),
        (Desk(RUN), ["method"], True),
        (Desk(RUN), ["batch"], True),
        (Desk(RUN, View(method=True)), PLAYGROUND, True),
        (Desk(RUN, View(picture="side")), PLAYGROUND, True),
        (Desk(MOMENTUM), PLAYGROUND, True),
    ],
    ids=["default", "scene", "method", "one control", "controls open", "side view", "momentum"],
)
def test_preview_component_is_mounted_only_when_python_is_needed(
    workspace, parts, has_preview_component
):
    expected = {"board-own", "held-own"} if has_preview_component else {"board-own"}
    assert set(list_component_keys(render_dashboard(workspace, parts))) == expected


def test_preview_is_answered_without_changing_the_workspace():
    workspace = Desk(MOMENTUM)
    page = render_dashboard(workspace)
    assert page.get_component_data("held-own") == {"desk": "own", "serial": None}
    answer = request_preview(page, lr=0.5, steps=1)
    assert (answer["serial"], answer["views"], answer["picture"]["contours"]) == (7, {}, None)
    assert decode_floats(answer["picture"]["track"]["w"]) == pytest.approx([0, 4])
    assert (workspace.experiment, workspace.can_undo) == (MOMENTUM, False)
    assert request_preview(page, lr=-1) == {"desk": "own", "serial": 7}


def test_preview_has_a_picture_only_if_the_browser_cannot_compute_it():
    page = render_dashboard(Desk(RUN, View(picture="rates")))
    answer = request_preview(page, steps=9)
    assert (answer["views"]["rates"]["steps"], "picture" in answer) == (9, False)
    assert request_preview(page, batch=2)["picture"]["track"]["read"] is not None


def test_race_preview_has_no_map():
    answer = request_preview(render_dashboard(Desk(RUN, RACE_VIEW), RACE), steps=1)
    race = answer["views"]["heat"]
    assert (decode_floats(race["step"]), race["map"]) == ([0, 1], None)


@pytest.mark.parametrize("run", [RUN, MOMENTUM], ids=["plain", "momentum"])
def test_learner_overlay_follows_a_preview(run):
    def compute_overlay(experiment, reply):
        return {"steps": experiment.steps}, [reply]

    page = render_dashboard(Desk(run), overlay={"steps": 2}, follow=compute_overlay)
    assert page.get_component_data("board-own")["overlay"] == {"steps": 2}
    answer = request_preview(page, reply="done", steps=9)
    assert (answer["overlay"], answer["order"]) == ({"steps": 9}, ["done"])
    assert "picture" not in answer


@pytest.mark.parametrize(
    ("workspace", "figure_count"),
    [
        (Desk(RUN), 0),
        (Desk(RUN, View(picture="surface")), 1),
        (Desk(EMPTY, View(picture="surface")), 0),
    ],
    ids=["hidden", "shown", "empty"],
)
def test_surface_is_rendered_only_when_selected_and_there_are_points(workspace, figure_count):
    assert len(render_dashboard(workspace).charts) == figure_count


def test_model_edit_reaches_the_model_and_its_diagnosis():
    workspace = make_model_workspace()
    page = render_dashboard(workspace, show=board.show_bench)
    data = send_edit(page, "board-own-beyond", steps=3)
    assert (data["desk"], data["state"]["steps"], workspace.experiment) == ("own-beyond", 3, RUN)
    late = page.get_component_data("held-own-beyond")["late"]
    assert late["run"] == data["report"]["name"]
    assert late["diagnosis"]["kind"] == diagnose(workspace.bench.run).kind
    assert page.app.session_state.visit.on_show == (workspace, BEYOND, True)


def test_model_preview_has_every_frame_only_during_playback():
    workspace = make_model_workspace()
    page = render_dashboard(workspace, ["scatter"], show=board.show_bench)
    for fields, expected_steps in (({"step": 1}, [0, 1, 3]), ({"following": True}, [0, 1, 2, 3])):
        answer = request_preview(page, "held-own-beyond", steps=3, **fields)
        assert decode_floats(answer["views"]["film"]["step"]) == expected_steps
    assert (answer["desk"], answer["serial"]) == ("own-beyond", 7)
    assert (answer["late"]["diagnosis"], workspace.bench.run.steps) == (None, 5)


@pytest.mark.parametrize(
    ("show", "expected"),
    [(board.show, ["payload", "written"]), (board.show_bench, ["payload", "written", "diagnosis"])],
    ids=["line", "model"],
)
def test_shared_work_goes_through_the_cache(show, expected):
    names = []

    def record_work(name, compute):
        names.append(name)
        return compute()

    render_dashboard(make_model_workspace(), show=show, memo=record_work)
    assert names == expected


def test_forget_removes_only_the_session_state_of_that_workspace():
    names = "own", "own-beyond"
    keys = [f"{kind}-{name}" for kind in ("inbox", "board", "held") for name in names]
    session = dict.fromkeys([*keys, "inbox-scene"], 1)
    state = render_panel(board.forget, Desk(RUN), **session).app.session_state
    assert [key for key in session if key in state] == ["inbox-scene"]


def test_playground_autoplays_only_on_a_first_visit():
    def get_cue(workspace):
        return RenderedApp(render_page("playground", workspace)).get_component_data("board-own")[
            "cue"
        ]

    assert get_cue(make_workspace(builtin())) == {"id": "welcome", "welcome": True}
    assert get_cue(make_workspace(builtin(), {"lr": 0.2})) is None


@pytest.mark.parametrize(("view", "parts"), [(View(), PLAYGROUND), (RACE_VIEW, RACE)])
def test_playground_shows_the_race_while_there_is_one(view, parts):
    page = RenderedApp(render_page("playground", Desk(RUN, view)))
    assert page.get_component_data("board-own")["parts"] == list(parts)


def test_model_page_autoplays_until_the_model_is_edited():
    page = RenderedApp(render_page("beyond_the_line", Desk(RUN)))
    assert page.get_component_data("board-own-beyond")["cue"] == {"id": "beyond", "welcome": True}
    assert page.app.session_state.visit.shown.bench
    assert send_edit(page, "board-own-beyond", steps=3)["cue"] is None
