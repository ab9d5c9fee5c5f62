import pytest

from tests.helpers.simulated_browser import SimulatedServer


@pytest.fixture
def server(monkeypatch):
    simulated = SimulatedServer(monkeypatch)
    yield simulated
    simulated.restart()
