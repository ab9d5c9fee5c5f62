"""Widgets that store their values in a workspace's choices."""

import pytest
import streamlit as st

from lab.runs.desk import Desk
from lab.runs.experiment import LARGEST_PARAMETER
from tests.helpers.app_test_page import render_panel
from tests.helpers.gradient_cases import FLATS, PLANT
from ui.shell.visit import OnShow, Visit
from ui.widgets import controls, words

OPTIONS = {"a": "First", "b": "Second"}
SLIDER, NUMBER = "slider-own-value", "number-own-value"


class Control:
    """Renders one control, and records what it returns in each run."""

    def __init__(self, render, stored=None):
        self.workspace = Desk(PLANT, choices={} if stored is None else {"value": stored})
        self.results = []
        self.panel = render_panel(
            lambda workspace: self.results.append(render(workspace)), self.workspace
        )

    @property
    def state(self):
        """The last returned value, and the stored choice."""
        return self.results[-1], self.workspace.choices.get("value")


def render_slider(workspace):
    return controls.slide(workspace, "value", "Size", [0.123, 10, 200], 1)


@pytest.mark.parametrize("is_menu", [False, True])
def test_pick_falls_back_to_the_first_option_and_stores_a_selection(is_menu):
    control = Control(
        lambda workspace: controls.pick(workspace, "value", "L", OPTIONS, menu=is_menu), "c"
    )
    (widget,) = control.panel.app.selectbox if is_menu else control.panel.app.button_group
    assert (widget.value, widget.options, control.state) == ("a", ["First", "Second"], ("a", "c"))
    assert is_menu or widget.proto.required
    widget.set_value("b").run()
    assert control.state == ("b", "b")


def test_switch_is_on_only_for_true():
    control = Control(lambda workspace: controls.switch(workspace, "value", "Label"), 1)
    assert control.results == [False]
    for value in (True, False):
        control.panel.app.toggle[0].set_value(value).run()
        assert control.state == (value, value)


def test_either_stores_the_option_names():
    control = Control(
        lambda workspace: controls.either(workspace, "value", "Label", "off", "on"), "on"
    )
    assert control.panel.app.toggle[0].value is True
    for value, expected in [(False, "off"), (True, "on")]:
        control.panel.app.toggle[0].set_value(value).run()
        assert (control.panel.app.toggle[0].value, control.state[1]) == (value, expected)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [(None, 10), (0, 0.123), (2, 200), (3, 10), (-1, 10), (2.0, 10), (False, 10)],
)
def test_slider_ignores_an_invalid_stored_index(stored, expected):
    assert Control(render_slider, stored).results == [expected]


def test_slider_previews_during_a_drag_and_stores_on_release():
    control = Control(render_slider)
    control.panel.send_message(SLIDER, {"serial": 7, "value": {"held": 0}})
    assert control.state == (0.123, None)
    assert control.panel.get_component_data(SLIDER) == {
        "label": "Size",
        "labels": ["0.12", "10", "200"],
        "position": 1,
        "serial": 7,
    }
    control.panel.send_message(SLIDER, {"serial": 8, "value": {"released": 0}})
    assert control.state == (0.123, 0)
    assert control.panel.get_component_data(SLIDER)["position"] == 0


def test_slider_ignores_invalid_messages():
    control = Control(render_slider, 2)
    for value in [{"held": 3}, {"held": -2}, {"released": 3}, {"released": True}, [0], None]:
        control.panel.send_message(SLIDER, {"value": value})
        assert control.state == (200, 2)


def test_amount_stores_numbers_within_the_limit_and_clears_anything_else():
    control = Control(
        lambda workspace: controls.amount(workspace, "value", "Label"), -2 * LARGEST_PARAMETER
    )
    assert control.panel.get_component_data(NUMBER) == {
        "label": "Label",
        "value": None,
        "allowed": [-LARGEST_PARAMETER, LARGEST_PARAMETER],
        "whole": False,
    }
    for valid, invalid in [(LARGEST_PARAMETER, 2e103), (-LARGEST_PARAMETER, -2e103), (0, "1")]:
        control.panel.send_message(NUMBER, {"value": valid})
        assert control.state == (valid, valid)
        assert control.panel.get_component_data(NUMBER)["value"] == valid
        control.panel.send_message(NUMBER, {"value": invalid})
        assert control.state == (None, None)


def test_row_is_displayed_from_one_and_returned_from_zero():
    control = Control(lambda workspace: controls.row(workspace, 2, FLATS, "value"), 41)
    assert control.panel.get_component_data(NUMBER) == {
        "label": words.ROW_BOX.format(noun="Flat"),
        "value": 3,
        "allowed": [1, 40],
        "whole": True,
    }
    for value, expected in [(1, (0, 1)), (0, (2, None)), (40, (39, 40)), (41, (2, None))]:
        control.panel.send_message(NUMBER, {"value": value})
        assert control.state == expected


def test_probe_follows_the_selected_preset_and_parameter():
    control = Control(controls.probe)
    control.panel.app.button_group("own-place").set_value("far").run()
    control.panel.app.button_group("own-parameter").set_value("b").run()
    probes = [(probe.w, probe.b, probe.parameter) for probe in control.results]
    assert probes == [(0, 0, "w"), (-24, 113, "w"), (-24, 113, "b")]
    assert control.panel.app.button_group[0].label == words.THE_LINE_AT.format(w="−24", b=113)


@pytest.mark.parametrize("is_user_workspace", [True, False])
def test_only_choices_of_the_user_workspace_are_marked_for_sharing(is_user_workspace):
    workspace = Desk(PLANT)
    visit = Visit(workspace if is_user_workspace else Desk(PLANT))
    render_panel(
        lambda workspace: controls.switch(workspace, "value", "Label"), workspace, visit=visit
    )
    assert set(visit.shown.choices) == ({"value"} if is_user_workspace else set())


def render_tabs(workspace, main_count=2):
    tabs = {
        key: controls.Tab(key.upper(), lambda _, key=key: st.markdown(key))
        for key in ("other", "chain", "route", "last")
    }
    controls.tabs(workspace, "value", tabs, main_count)


def get_tab_contents(control):
    return {tab.label: [text.value for text in tab.markdown] for tab in control.panel.app.tabs}


def test_tabs_render_only_the_selected_panel_and_store_its_id():
    control = Control(render_tabs)
    app = control.panel.app
    assert get_tab_contents(control) == {"OTHER": ["other"], "CHAIN": [], words.FURTHER: []}
    assert (app.session_state["visit"].on_show, len(app.button_group)) == (None, 0)

    control.panel.select_tab("CHAIN")
    assert get_tab_contents(control) == {"OTHER": [], "CHAIN": ["chain"], words.FURTHER: []}
    assert app.session_state["visit"].on_show == OnShow(control.workspace, ("chain",), beyond=False)

    control.panel.select_tab(words.FURTHER)
    assert get_tab_contents(control) == {"OTHER": [], "CHAIN": [], words.FURTHER: ["route"]}
    assert app.session_state["visit"].on_show == OnShow(control.workspace, ("route",), beyond=True)
    assert app.button_group[0].options == ["ROUTE", "LAST"]


def test_overflow_tab_selects_among_the_remaining_panels():
    control = Control(render_tabs, "route")
    control.panel.app.button_group[0].set_value("last").run()
    assert (get_tab_contents(control)[words.FURTHER], control.state[1]) == (["last"], "last")


def test_there_is_no_overflow_tab_without_a_limit():
    control = Control(lambda workspace: render_tabs(workspace, None), "last")
    assert get_tab_contents(control) == {"OTHER": [], "CHAIN": [], "ROUTE": [], "LAST": ["last"]}
