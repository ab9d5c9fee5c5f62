import pytest
from streamlit.runtime.caching import cache_resource_api

from tests.helpers.simulated_browser import SimulatedServer


@pytest.fixture
def server(monkeypatch):
    """A server whose tabs have separate session caches. AppTest gives all sessions one id."""
    server = SimulatedServer(monkeypatch)
    monkeypatch.setattr(
        cache_resource_api, "get_session_id_or_throw", lambda: str(id(server.running_tab))
    )
    yield server
    for tab in server.tabs:
        cache_resource_api.clear_session_cache(str(id(tab)))


@pytest.fixture
def tab(server):
    return server.open("data")
