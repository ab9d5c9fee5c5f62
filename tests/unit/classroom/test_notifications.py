"""Rerunning the fragments that subscribe to a room, against a fake Streamlit runtime."""

from collections import defaultdict
from types import SimpleNamespace

import pytest
from streamlit.proto.ClientState_pb2 import ClientState

from ui.shell import bell


class FakeSession:
    def __init__(self):
        self._scriptrunner, self._client_state = None, ClientState(query_string="room=A")
        self.fragment_ids, self.requests = {"fragment"}, []
        self.has_fragment, self.request_rerun = self.fragment_ids.__contains__, self.requests.append


class FakeRuntime:
    """It is also the session manager and the event loop."""

    def __init__(self, monkeypatch):
        self.sessions, self.timers, self.session_id = defaultdict(FakeSession), [], None
        self._session_mgr = self.eventloop = self
        self.is_active_session = self.sessions.__contains__
        thread_state = SimpleNamespace(fragment_id="fragment")
        monkeypatch.setattr(bell, "_listeners", {})
        monkeypatch.setattr(
            bell, "Runtime", SimpleNamespace(exists=lambda: True, instance=lambda: self)
        )
        monkeypatch.setattr(bell, "asyncio", SimpleNamespace(get_running_loop=lambda: self))
        monkeypatch.setattr(bell, "ThreadState", SimpleNamespace(get=lambda: thread_state))
        monkeypatch.setattr(bell, "get_script_run_ctx", lambda: self)

    def _get_async_objs(self):
        return self

    def get_active_session_info(self, session_id):
        if session_id not in self.sessions:
            return None
        return SimpleNamespace(session=self.sessions[session_id])

    def call_soon_threadsafe(self, function, *arguments):
        function(*arguments)

    def call_later(self, delay, function, *arguments):
        self.timers.append((delay, function, arguments))

    def run_timers(self):
        """Run the pending timers, and return their delays."""
        timers, self.timers = self.timers, []
        for _, function, arguments in timers:
            function(*arguments)
        return [delay for delay, *_ in timers]

    def subscribe(self, session_id, room_code="A", role="phones"):
        self.session_id = session_id
        session = self.sessions[session_id]
        bell.listen(room_code, role)
        return session


@pytest.fixture
def runtime(monkeypatch):
    return FakeRuntime(monkeypatch)


def test_notifications_are_merged_and_filtered_by_room_and_role(runtime):
    phone, other_room = runtime.subscribe(1), runtime.subscribe(2, "B")
    teacher = runtime.subscribe(3, role="teacher")
    bell.ring("A", "phones")
    bell.ring("A", "phones")
    assert runtime.run_timers() == [0.05]
    assert phone.requests == [ClientState(query_string="room=A", fragment_id="fragment")]
    assert (teacher.requests, phone._client_state.fragment_id) == ([], "")
    runtime.subscribe(1)
    bell.ring("A", "phones", "teacher")
    assert sorted(runtime.run_timers()) == [0.05, 0.25]
    assert [len(session.requests) for session in (phone, other_room, teacher)] == [2, 0, 1]


def test_running_session_is_retried(runtime):
    session = runtime.subscribe(1)
    session._scriptrunner = object()
    bell.ring("A", "phones")
    runtime.run_timers()
    assert session.requests == []
    session._scriptrunner = None
    assert (runtime.run_timers(), len(session.requests)) == ([bell.BUSY], 1)


def test_stale_notifications_are_dropped(runtime):
    resubscribed, navigated, closed = map(runtime.subscribe, (1, 2, 3))
    bell.ring("A", "phones")
    runtime.subscribe(1)
    navigated.fragment_ids.clear()
    del runtime.sessions[3]
    runtime.run_timers()
    assert resubscribed.requests == navigated.requests == closed.requests == []
    assert list(bell._listeners) == [1]


def test_closed_sessions_are_pruned_above_limit(runtime, monkeypatch):
    monkeypatch.setattr(bell, "TIDY_ABOVE", 2)
    runtime.subscribe(1)
    del runtime.sessions[1]
    runtime.subscribe(2)
    assert list(bell._listeners) == [1, 2]
    runtime.subscribe(3)
    assert list(bell._listeners) == [2, 3]
