"""Run a fragment again when a room changes, with no polling: an idle room costs nothing.

Streamlit has no public way for one session to wake another. This asks for the rerun as Streamlit
itself does when a source file changes.
"""

import asyncio
import threading
from dataclasses import dataclass
from typing import Literal

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

Audience = Literal["phones", "teacher"]
#: Seconds in which rings are gathered into one. Votes come faster than a count is read.
GATHER: dict[Audience, float] = {"phones": 0.05, "teacher": 0.25}
#: A session that is running is tried again after this long.
BUSY = 0.05
#: With more listeners than this, those that have left are looked for.
TIDY_ABOVE = 1_000


@dataclass
class _Listener:
    code: str
    audience: Audience
    fragment: str
    due: bool = False


#: By session.
_listeners: dict[str, _Listener] = {}
_lock = threading.Lock()


def listen(code: str, audience: Audience) -> None:
    """Called inside a fragment, before it reads the room. A session has one such at a time."""
    context, fragment = get_script_run_ctx(), ThreadState.get().fragment_id
    if not (context and fragment and Runtime.exists()):
        return
    with _lock:
        _listeners[context.session_id] = _Listener(code, audience, fragment)
        if len(_listeners) > TIDY_ABOVE:
            for gone in [s for s in _listeners if not Runtime.instance().is_active_session(s)]:
                del _listeners[gone]


def _wake(session_id: str, listener: _Listener) -> None:
    """On the event loop, where a browser's own requests are handled too."""
    found = Runtime.instance()._session_mgr.get_active_session_info(session_id)
    with _lock:
        if _listeners.get(session_id) is not listener:
            return  # It has run since.
        if found and found.session._scriptrunner:
            # A request that joined the browser's own would drop that one's widget values.
            asyncio.get_running_loop().call_later(BUSY, _wake, session_id, listener)
            return
        del _listeners[session_id]
    if found and found.session.has_fragment(listener.fragment):
        request = ClientState()
        request.CopyFrom(found.session._client_state)
        request.fragment_id = listener.fragment
        found.session.request_rerun(request)


def ring(code: str, *audiences: Audience) -> None:
    """From any thread, after the room has changed."""
    with _lock:
        for session_id, listener in _listeners.items():
            if listener.code == code and listener.audience in audiences and not listener.due:
                listener.due, loop = True, Runtime.instance()._get_async_objs().eventloop
                wait = GATHER[listener.audience]
                loop.call_soon_threadsafe(loop.call_later, wait, _wake, session_id, listener)
