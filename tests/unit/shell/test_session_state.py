"""Widget bindings, and the removal of a user's work from the session."""

import pytest

from tests.helpers.workspaces import make_dataset, make_workspace
from ui.shell import clearing, state, stored_entries, uploads, words
from ui.shell.visit import Visit


class RecordingState(dict):
    write_count = 0

    def __setitem__(self, key, value):
        self.write_count += key == "widget"
        super().__setitem__(key, value)


def test_binding_sets_the_widget_only_if_it_is_new_stale_or_on_another_page(monkeypatch):
    values, changes = RecordingState(), []
    monkeypatch.setattr("streamlit.session_state", values)
    for page, current, write_count in (("a", None, 1), ("a", None, 1), ("a", 2, 2), ("b", 2, 3)):
        state.visit().begin_page(page)
        arguments = state.bind("widget", current, changes.append)
        assert (values["widget"], values.write_count) == (current, write_count)
    values[arguments["key"]] = 5
    arguments["on_change"]()
    assert changes == [5]
    state.forget("widget")
    state.bind("widget", None, changes.append)
    assert values["widget"] is None


def test_forgetting_data_removes_every_copy_and_nothing_else(session_state):
    session = Visit(make_workspace(make_dataset()))
    session_state.update(visit=session, intake=1, overlay=2, progress=3)
    state.forget_data()
    assert (list(session_state), session.desk.experiment.data.key) == (
        ["visit", "progress"],
        "flats",
    )


@pytest.mark.parametrize("scope", [None, "tab", "browser"])
def test_clearing_keeps_only_a_teachers_state(session_state, monkeypatch, scope):
    calls = []
    for name in ("leave", "drop_streamlits_copy"):
        monkeypatch.setattr(uploads, name, lambda name=name: calls.append(name))
    teacher_state = dict.fromkeys(["own-course", "editing", "lectern", "batch"], 1)
    session_state.update(teacher_state, visit=Visit(make_workspace(make_dataset())), progress=1)
    session_state[clearing.REQUEST_KEY] = scope
    stores = {"answers", "scenes", "formulas", "course", "class", "seat"}
    for name in stores:
        stored_entries.entries(name)
    assert clearing.clear_session_if_requested() == scope
    assert teacher_state.items() < session_state.items()
    assert set(session_state["stores"]) == ({"course", "class"} if scope else stores)
    assert ("progress" in session_state) == (not scope)
    assert state.visit().desk.experiment.data.key == ("flats" if scope else None)
    assert calls == (["leave", "drop_streamlits_copy"] if scope else [])


@pytest.mark.parametrize(
    ("pending", "message", "expected", "notice"),
    [
        (None, "requested", "tab", None),
        ("browser", "requested", "browser", None),
        ("browser", "done", None, words.CLEARED),
        (None, "done", None, None),
        (None, None, None, None),
        ("tab", None, "tab", None),
    ],
)
def test_clearing_protocol(session_state, pending, message, expected, notice):
    session_state[clearing.REQUEST_KEY] = pending
    clearing.receive({"clear": message})
    assert (state.value(clearing.REQUEST_KEY), state.visit().notice) == (expected, notice)
