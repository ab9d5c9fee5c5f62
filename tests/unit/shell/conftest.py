import pytest


@pytest.fixture
def session_state(monkeypatch):
    """A dictionary in place of Streamlit's session state."""
    values = {}
    monkeypatch.setattr("streamlit.session_state", values)
    return values
