"""The session's half of the protocol that keeps user data in a tab's storage."""

import pytest

from lab.datasets.catalog import builtin
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.saving import document, link
from tests.helpers.format_fixtures import V1
from tests.helpers.workspaces import make_dataset, make_workspace
from ui.shell import words
from ui.shell.visit import Visit

DATASET = make_dataset()
STORED = Desk(Experiment(DATASET, lr=0.3), View(step=2), {"data-tab": "export"})
NAME = link.tab_name(STORED)
REPLY = {
    "name": NAME,
    "data": link.pack(document.data_to_json(DATASET)),
    "work": link.pack(document.work_to_json(STORED)),
}


def request_workspace(workspace=None, name=NAME):
    session = Visit(workspace or make_workspace())
    session.arrive({"s": name})
    return session


@pytest.mark.parametrize("is_latest", [False, True])
def test_workspace_named_in_the_url_is_restored(is_latest):
    session = request_workspace()
    assert session.restoring == NAME
    session.restore(REPLY | {"latest": is_latest})
    assert document.save(session.desk) == document.save(STORED)
    assert (session.restoring, session.in_tab) == (None, DATASET.fingerprint)
    assert session.notice == (words.LATEST if is_latest else None)
    assert not session.desk.can_undo


def test_current_workspace_is_not_requested():
    assert request_workspace(document.load(document.save(STORED))).restoring is None


def test_data_that_the_session_has_is_not_needed_in_the_reply():
    session = request_workspace(make_workspace(DATASET))
    session.restore(REPLY | {"data": None})
    assert session.desk.experiment == STORED.experiment


def test_stale_or_unrequested_reply_is_ignored():
    session = request_workspace(name="tab")
    session.restore(REPLY)
    assert session.restoring == "tab"
    session.arrive({})
    for reply in (REPLY | {"name": "tab"}, REPLY | {"name": None}):
        session.restore(reply)
        assert session.desk.experiment == Experiment(builtin())


@pytest.mark.parametrize(
    ("current", "expected", "notice"),
    [
        (Experiment(DATASET, lr=0.7), Experiment(DATASET, lr=0.7), words.LATEST),
        (Experiment(builtin(), lr=0.7), Experiment(builtin()), words.GONE),
    ],
    ids=["same data", "other data"],
)
def test_missing_workspace_falls_back_and_stays_in_the_url(current, expected, notice):
    session = request_workspace(Desk(current))
    session.restore({"name": NAME, "data": None, "work": None})
    assert (session.desk.experiment, session.notice, session.restoring) == (expected, notice, None)
    assert session.notice_is_about_data == (notice == words.GONE)
    assert session.address(link.tab_name(session.desk)) == {"s": NAME}


def test_version_1_storage_is_restored_but_not_counted_as_a_stored_table():
    session = request_workspace(name="tab")
    session.restore({"name": "tab", **V1["tab"]})
    assert (session.desk.experiment.data.title, session.in_tab) == ("año.csv", None)


def test_table_reopened_on_the_data_page_keeps_the_current_choices():
    session = Visit(Desk(Experiment(builtin()), choices={"data-tab": "own"}), params={})
    session.ask_tab(NAME)
    session.restore(REPLY)
    workspace = session.desk
    assert (workspace.experiment, workspace.view) == (STORED.experiment, STORED.view)
    assert workspace.choices == {"data-tab": "own"}
    assert session.address(link.tab_name(workspace)) == {"s": link.tab_name(workspace)}


def test_write_result_records_whether_the_tab_has_the_data():
    session, fingerprint = Visit(make_workspace(DATASET)), DATASET.fingerprint
    for reply, expected in (
        ({"fingerprint": "other", "outcome": "kept"}, None),
        ({"fingerprint": fingerprint, "outcome": "kept", "dropped": ""}, fingerprint),
        ({"fingerprint": fingerprint, "outcome": "needs data", "dropped": [1]}, None),
    ):
        session.stored(reply)
        assert (session.in_tab, session.refused, session.notice) == (expected, None, None)


def test_evicted_titles_are_reported_up_to_2000_characters():
    session = Visit(make_workspace(DATASET))
    session.stored({"outcome": "kept", "dropped": "x" * 2001})
    assert session.notice == words.DROPPED.format(titles="x" * 2000)
    assert session.notice_is_about_data


def test_failed_write_is_reported_until_the_data_changes():
    session = Visit(make_workspace(DATASET))
    session.stored({"outcome": "refused", "dropped": "old.csv"})
    for edit in ({}, {"lr": 0.3}):
        session.desk.apply(edit)
        session.update_notice()
        assert (session.refused, session.notice) == (DATASET.fingerprint, words.NOT_KEPT)
    session.desk.use(builtin())
    session.update_notice()
    assert (session.refused, session.notice) == (None, None)


@pytest.mark.parametrize("dataset", [DATASET, builtin("study")], ids=["user", "built-in"])
def test_forgetting_removes_user_data_and_the_history_that_could_restore_it(dataset):
    session = Visit(make_workspace(make_dataset([1, 2])), linked="a", in_tab="b", refused="c")
    session.desk.use(dataset)
    session.forget_data()
    assert session.desk.experiment.data == (dataset if dataset.key else builtin())
    assert not session.desk.can_undo
    assert (session.linked, session.in_tab, session.refused) == (None, None, None)
