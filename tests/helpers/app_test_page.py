"""Render a page or a single panel with AppTest, and read or operate what it shows."""

import base64
import html
import json
import re

import numpy as np
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.testing.v1 import AppTest

from lab.runs.desk import Desk
from tests.helpers.app_test_speed import patch_app_test
from tests.helpers.server import ROOT
from ui.panels.gradient_check.broken import Mystery
from ui.shell.visit import Visit

TIMEOUT_SECONDS = 60
TABS = {
    "chain_rule": ("measure", "chain", "pulls", "cost"),
    "gradient_check": ("checks", "break", "typed", "mystery", "nudge-size", "absolute"),
}


def _run_app(app, workspace, session):
    patch_app_test()
    for key, value in {"visit": Visit(workspace, params={}), **session}.items():
        app.session_state[key] = value
    app.run()
    assert not app.exception
    return app


def render_page(page, workspace, **session):
    """Return the AppTest of pages/`page`.py, with `session` as extra session state."""
    app = AppTest.from_file(ROOT / "app.py", default_timeout=TIMEOUT_SECONDS)
    return _run_app(app.switch_page(f"pages/{page}.py"), workspace, session)


def render_panel(panel, workspace, **session):
    """Return the `RenderedApp` of `panel(workspace)` alone, without the frame."""
    script = "import streamlit as st\nst.session_state.call_panel()"
    app = AppTest.from_string(script, default_timeout=TIMEOUT_SECONDS)
    return RenderedApp(
        _run_app(app, workspace, {"call_panel": lambda: panel(workspace), **session})
    )


def _decode_array(value):
    is_array = "bdata" in value
    return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]) if is_array else value


class RenderedApp:
    """Adds Plotly charts and the app's own components, which AppTest does not support."""

    def __init__(self, app):
        self.app = app

    def _get_protos(self, *element_types):
        return [element.proto for name in element_types for element in self.app.get(name)]

    @property
    def text(self):
        """All Markdown and TeX source, followed by the text of all HTML."""
        element_types = ("markdown", "caption", "latex", "success", "warning", "info", "error")
        bodies = [proto.body for proto in self._get_protos(*element_types)]
        for markup in self.html:
            unmarked = re.sub(r"</?mark>", "", markup)
            bodies.append(html.unescape(re.sub(r"(<[^>]*>)+", " ", unmarked)))
        return "\n".join(bodies)

    @property
    def markdown(self):
        return [element.value for element in self.app.markdown]

    @property
    def html(self):
        return [proto.body for proto in self._get_protos("html") if "<style" not in proto.body]

    @property
    def charts(self):
        return self._get_protos("plotly_chart")

    @property
    def figures(self):
        """Each chart's specification, with binary arrays decoded."""
        return [json.loads(chart.spec, object_hook=_decode_array) for chart in self.charts]

    def _find_component(self, key):
        (proto,) = [p for p in self._get_protos("bidi_component") if p.id.endswith(f"-{key}")]
        return proto

    def get_component_data(self, key):
        """Return the data that `component.mount` sent to the component with this key."""
        _, shared_data, data = json.loads(self._find_component(key).bytes)
        return shared_data | data

    def _send_widget_state(self, **fields):
        states = self.app._tree.get_widget_states()
        states.widgets.add(**fields)
        self.app._run(states)
        assert not self.app.exception

    def send_message(self, key, message):
        """Rerun as if the component with this key had sent `message`."""
        self._send_widget_state(
            id=_make_trigger_id(self._find_component(key).id, "events"),
            json_trigger_value=json.dumps([{"event": "message", "value": message}]),
        )

    def select_tab(self, label):
        """Rerun as if the user had clicked this tab."""
        (tabs,) = self.app.get("tab_container")
        self._send_widget_state(id=tabs.proto.tab_container.id, string_value=label)

    def click_chart_point(self, chart_index, point):
        """Rerun as if the user had selected `point`, which is a point of a Plotly event."""
        selection = {"points": [point], "point_indices": [], "box": [], "lasso": []}
        self._send_widget_state(
            id=self.charts[chart_index].id, string_value=json.dumps({"selection": selection})
        )


class AppTestPage(RenderedApp):
    """A tab of the Chain rule or Gradient check page. In a choice's name, _ stands for -."""

    def __init__(self, experiment, tab, **choices):
        (page,) = [page for page, tabs in TABS.items() if tab in tabs]
        choices = {name.replace("_", "-"): choice for name, choice in choices.items()}
        self.workspace = Desk(experiment, choices={"chain-tab": tab, "check-tab": tab, **choices})
        mystery = Mystery(choices.get("mistake", "two"))
        super().__init__(render_page(page, self.workspace, mystery=mystery))
