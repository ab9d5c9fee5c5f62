import time
from types import SimpleNamespace

import pytest

from lab.room import room, rooms


@pytest.fixture
def clock(monkeypatch):
    """The time that rooms see, in `clock.now`."""
    state = SimpleNamespace(now=float(int(time.time())))
    state.time = state.monotonic = lambda: state.now
    for module in (room, rooms):
        monkeypatch.setattr(module, "time", state)
    return state
