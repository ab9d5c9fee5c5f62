"""The messages between a page and the tab storage that holds its user data."""

import pytest

from lab.saving import document, link
from tests.helpers.format_fixtures import read_fixture
from tests.helpers.workspaces import make_dataset, make_workspace
from ui.shell import uploads, words

DATASET = make_dataset()


def open_with_user_data(server, page):
    tab = server.open(page)
    tab.visit.desk.adopt(make_workspace(DATASET, edits=((0, None),)))
    return tab.run()


def test_released_table_is_requested_and_restored_before_the_page_renders(server):
    stored = read_fixture("browser-v1.json")
    name = stored["address"].removeprefix("?s=")
    tab = server.open(f"playground?s={name}")
    assert tab.get_components("stored_tables") == [{"wanted": name, "held": False}]
    assert (tab.get_texts("caption"), tab.board) == ([words.OPENING], None)
    tables = document.parse(stored["sessionStorage"]["descent-lab.tables.v1"].encode())
    ((fingerprint, table),) = tables.items()
    data = stored["sessionStorage"][f"descent-lab.table-{fingerprint}.v1"]
    tab.send_message("restorer", {"name": name, "data": data, "work": table["works"][0]["packed"]})
    experiment = tab.visit.desk.experiment
    assert (experiment.data.fingerprint, experiment.lr) == (fingerprint, 0.3)
    assert (list(experiment.data.ys), tab.board is None) == ([3, 5, 7], False)


def test_page_stays_visible_while_another_state_of_the_same_data_is_restored(server):
    tab, name = open_with_user_data(server, "playground"), link.tab_name(make_workspace(DATASET))
    tab.visit.ask_tab(name)
    assert tab.run().get_components("stored_tables") == [{"wanted": name, "held": True}]
    assert tab.board


@pytest.mark.parametrize("page", ["playground", "data"])
def test_data_is_sent_until_the_tab_has_it_and_never_after_a_failed_write(server, page):
    tab = open_with_user_data(server, page)
    workspace, (sent,) = tab.visit.desk, tab.get_components("stored_tables")
    assert sent["name"] == link.tab_name(workspace) == tab.app.query_params["s"]
    names = {"title": DATASET.title, "x": "x", "y": "y", "nouns": DATASET.nouns}
    assert sent["title"] == words.TABLE.format(3, **names)
    assert link.from_parts(sent["data"], sent["work"]).experiment == workspace.experiment
    reply = {"fingerprint": DATASET.fingerprint}
    tab.send_message("stored-step", reply | {"outcome": "kept"})
    assert tab.get_components("stored_tables") == [sent | {"data": None}]
    tab.send_message("stored-step", reply | {"outcome": "refused"})
    assert (tab.get_components("stored_tables"), tab.get_texts("warning")) == ([], [words.NOT_KEPT])


def test_workspace_in_the_url_is_not_stored(server):
    tab = server.open("playground").edit_board(lr=0.3)
    assert tab.get_components("stored_tables") == []
    assert link.from_token(tab.app.query_params["s"]).experiment.lr == 0.3


def test_table_list_forgets_data_or_reopens_a_named_table(server, monkeypatch):
    tab, releases = open_with_user_data(server, "data"), []
    monkeypatch.setattr(uploads, "leave", lambda: releases.append(True))
    tab.send_message("shelf", {"forget": 1, "open": "not a name"})
    assert tab.get_components("shelf") == [{"inUse": DATASET.fingerprint, "own": True}]
    assert tab.send_message("shelf", {"forget": True}).get_components("shelf")[0]["own"] is False
    assert (tab.visit.desk.can_undo, releases) == (False, [True])
    name = link.tab_name(make_workspace(DATASET))
    assert tab.send_message("shelf", {"open": name}).visit.restoring == name
