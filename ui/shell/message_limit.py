"""Reject a browser's message before Streamlit parses it, if parsing would take too much memory."""

import re

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.WidgetStates_pb2 import WidgetState
from streamlit.runtime.app_session import AppSession

from lab.saving.document import exceeds_limits
from ui.shell import state

REJECTED_KEY = "message-rejected"
JSON_CONTAINER_START = re.compile(r'\s*(\{\s*"|\[\s*[-\d"\[{tfnNI])')

_request_rerun = AppSession.request_rerun


def _is_oversized(session: AppSession, widget: WidgetState) -> bool:
    text = widget.json_value or widget.json_trigger_value or widget.string_value
    if not (JSON_CONTAINER_START.match(text) and exceeds_limits(text.encode())):
        return False
    # Streamlit never parses a text box's value, which may be a pasted JSON table.
    metadata = session.session_state._get_widget_metadata(widget.id)
    return not (widget.string_value and metadata and metadata.value_type == "string_value")


def _request_checked_rerun(self: AppSession, client_state: ClientState | None) -> None:
    if client_state is not None:
        widgets = client_state.widget_states.widgets
        for index in reversed(range(len(widgets))):
            if _is_oversized(self, widgets[index]):
                del widgets[index]
                self.session_state[REJECTED_KEY] = True
                client_state.ClearField("fragment_id")  # Only a full run shows the error.
    _request_rerun(self, client_state)


def pop_rejection() -> bool:
    """Return whether a message of this session was rejected since the last call."""
    was_rejected = state.value(REJECTED_KEY) is True
    state.forget(REJECTED_KEY)
    return was_rejected


def install() -> None:
    AppSession.request_rerun = _request_checked_rerun  # type: ignore[method-assign]
