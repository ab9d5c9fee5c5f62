"""Switching data loses no edit, and the page says where the edits are."""

import json

from lab.datasets.catalog import builtin
from lab.runs.benchwork import Benchwork
from lab.saving import link
from tests.helpers.workspaces import make_dataset, make_workspace
from ui.board.payload import payload
from ui.shell import words

EDIT, EDITS = {"row": 3, "point": [5.0, 6.0]}, ((3, (5.0, 6.0)),)
DATASET = make_dataset(title="Rainfall")


def open_builtin_sets(server, workspace):
    workspace.choose("data-tab", "built-in")
    return server.open(f"data?s={link.to_token(workspace)}")


def test_table_from_a_link_is_not_labelled_as_the_users():
    workspace = link.from_token(link.to_token(make_workspace(DATASET)))
    labels = json.dumps(payload(workspace, ["data"])["about"]["sets"])
    assert "Rainfall" in labels
    assert "yours" not in labels


def test_board_reports_and_restores_edits_to_a_builtin_set(server):
    tab = server.open("playground").edit_board(**EDIT).edit_board(data="penguins")
    assert tab.get_texts("warning") == [words.BUILTIN_EDITS_KEPT.format(1, title=builtin().title)]
    workspace = tab.visit.desk
    for step_count in range(1, 150):  # More than the undo history holds.
        workspace.apply({"steps": step_count})
    tab.edit_board(data="flats")
    assert (workspace.experiment.edits, tab.get_texts("warning")) == (EDITS, [])
    for edit in ({"action": "reset"}, {"data": "penguins"}, {"data": "flats"}):
        workspace.apply(edit)
    assert workspace.experiment.edits == ()


def test_data_page_restores_edits_on_both_boards(server):
    workspace = make_workspace(edits=EDITS)
    Benchwork(workspace).apply({"row": 1, "point": None})
    tab = open_builtin_sets(server, workspace).click("use-penguins")
    assert len(tab.get_texts("warning")) == 1
    assert tab.click("use-flats").visit.desk.experiment.edits == EDITS
    assert tab.click("use-bumps").visit.desk.bench.run.edits == ((1, None),)


def test_undo_restores_edits_to_a_loaded_table_and_ends_the_notice(server):
    tab = open_builtin_sets(server, make_workspace(DATASET, edits=EDITS)).click("use-penguins")
    assert tab.get_texts("warning") == [words.LOADED_EDITS_KEPT.format(1, title="Rainfall")]
    tab.click("undo-data")
    assert (tab.visit.desk.experiment.edits, tab.get_texts("warning")) == (EDITS, [])


def test_nonlinear_page_reports_and_restores_edits(server):
    tab = server.open("data")
    for edit in (EDIT, {"data": "penguins"}):
        Benchwork(tab.visit.desk).apply(edit)
    expected = words.BEYOND_EDITS_KEPT.format(1, title=builtin("bumps").title)
    assert tab.run().get_texts("warning") == [expected]
    Benchwork(tab.visit.desk).apply({"data": "bumps"})
    assert tab.visit.desk.bench.run.edits == EDITS
