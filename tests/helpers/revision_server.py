"""Run a Python module with a Streamlit that acknowledges the browser's revision number.

Usage: python -m tests.helpers.revision_server MODULE [ARGUMENT ...]

Streamlit merges some rerun requests and drops others without a reply, so a page cannot tell
"finished" from "not started". revision_tracker.js therefore starts each WebSocket with a heartbeat.
A session's revision is the number of messages received since, and the session sends it whenever
no script is running or queued. A client that sends no heartbeat gets no acknowledgement.
"""

import runpy
import sys
from weakref import WeakKeyDictionary

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession

revisions = WeakKeyDictionary()
handle_message = AppSession.handle_backmsg
handle_script_event = AppSession._handle_scriptrunner_event_on_event_loop


def acknowledge_if_idle(session):
    if session in revisions and session._scriptrunner is None:
        # Streamlit's frontend ignores a heartbeat acknowledgement that it did not request.
        message = ForwardMsg(heartbeat_ack=True, hash=f"revision={revisions[session]};")
        session._enqueue_forward_msg(message)


def handle_counted_message(session, message):
    if message.app_heartbeat:
        revisions[session] = 0
    elif session in revisions:
        revisions[session] += 1
    handle_message(session, message)
    acknowledge_if_idle(session)


def handle_acknowledged_script_event(session, *args, **kwargs):
    handle_script_event(session, *args, **kwargs)
    acknowledge_if_idle(session)


if __name__ == "__main__":
    AppSession.handle_backmsg = handle_counted_message
    AppSession._handle_scriptrunner_event_on_event_loop = handle_acknowledged_script_event
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
