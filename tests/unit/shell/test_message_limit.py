"""A widget value that would expand in memory is removed before Streamlit parses it."""

import json
from types import SimpleNamespace

import pytest
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession

from ui.shell import message_limit

MANY_LISTS = json.dumps({"message": [[]] * 14_000})


class FakeSessionState(dict):
    def _get_widget_metadata(self, widget_id):
        value_type = {"text-area": "string_value", "chart": "json_value"}.get(widget_id)
        return value_type and SimpleNamespace(value_type=value_type)


@pytest.fixture
def request_rerun(monkeypatch):
    """Return a function that gives what Streamlit receives of a request, and the session state."""
    received = []
    monkeypatch.setattr(AppSession, "request_rerun", None)
    monkeypatch.setattr(message_limit, "_request_rerun", lambda _, state: received.append(state))
    message_limit.install()

    def send_request(client_state):
        session = SimpleNamespace(session_state=FakeSessionState())
        monkeypatch.setattr("streamlit.session_state", session.session_state)
        AppSession.request_rerun(session, client_state)
        return received.pop()

    return send_request


def make_request(*widgets):
    return ClientState(fragment_id="fragment", widget_states={"widgets": widgets})


def test_oversized_values_are_removed_and_reported_once_in_a_full_run(request_rerun):
    received = request_rerun(
        make_request(
            {"id": "state", "json_value": MANY_LISTS},
            {"id": "trigger", "json_trigger_value": " [ " + "0," * 226_001},
            {"id": "edit", "json_value": json.dumps({"message": {"edits": [{"lr": 1}]}})},
            {"id": "escaped", "json_value": json.dumps(["\\", *[[]] * 14_000, '"'])},
            {"id": "chart", "string_value": MANY_LISTS},
            {"id": "unknown", "string_value": MANY_LISTS},
            {"id": "text-area", "json_value": MANY_LISTS},
        )
    )
    assert [widget.id for widget in received.widget_states.widgets] == ["edit"]
    assert received.fragment_id == ""
    assert [message_limit.pop_rejection(), message_limit.pop_rejection()] == [True, False]


@pytest.mark.parametrize(
    "first_item", ["-1", "[]", "{}", "true", "false", "null", "NaN", "Infinity"]
)
def test_oversized_list_is_removed_whatever_its_first_item(request_rerun, first_item):
    request = make_request({"id": "state", "json_value": f"[{first_item}," + "[" * 14_000})
    assert not request_rerun(request).widget_states.widgets


def test_large_text_is_passed_on_unchanged(request_rerun):
    widgets = (
        {"id": "text-area", "string_value": MANY_LISTS},
        {"id": "pasted", "string_value": "1,2,3,4\n" * 100_000},
        {"id": "draft", "json_trigger_value": json.dumps([{"source": '"[' * 20_000}])},
    )
    assert request_rerun(make_request(*widgets)) == make_request(*widgets)
    assert not message_limit.pop_rejection()
    assert request_rerun(None) is None
