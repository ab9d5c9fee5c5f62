"""The server's end of the edit queue: each numbered edit is applied at most once."""

import pytest

from lab.runs import words
from lab.runs.inbox import Inbox, held
from tests.helpers.dashboard import SMALL, make_workspace


@pytest.fixture
def workspace():
    return make_workspace(SMALL)


def make_edit(revision, **fields):
    return {"revision": revision, "fingerprint": SMALL.fingerprint, **fields}


def send_edits(inbox, workspace, *edits, client="tab"):
    inbox.receive({"client": client, "edits": list(edits)}, workspace)
    return inbox


def test_resent_edits_are_applied_once(workspace):
    edits = make_edit(1, steps=1), make_edit(2, steps=2), make_edit(3, action="undo")
    inbox = send_edits(Inbox(), workspace, *edits)
    send_edits(inbox, workspace, *edits, make_edit(4, lr=0.2))
    assert (workspace.experiment.steps, workspace.experiment.lr, inbox) == (1, 0.2, Inbox("tab", 4))


def test_new_client_restarts_the_revision_count(workspace):
    inbox = send_edits(Inbox("tab", 9), workspace, make_edit(1, steps=1), client="c" * 40)
    assert (workspace.experiment.steps, inbox) == (1, Inbox("c" * 40, 1))


def test_message_applies_at_most_50_new_edits(workspace):
    edits = [make_edit(revision, steps=revision) for revision in range(1, 61)]
    inbox = send_edits(Inbox(), workspace, *edits)
    assert workspace.experiment.steps == inbox.revision == 50
    assert send_edits(inbox, workspace, *edits).revision == workspace.experiment.steps == 60


def test_edit_for_replaced_data_is_acknowledged_and_skipped_but_an_action_is_applied(workspace):
    inbox = send_edits(Inbox(), workspace, make_edit(1, data="plant"), make_edit(2, steps=2))
    assert (inbox.revision, workspace.experiment.steps, workspace.experiment.data.key) == (
        2,
        100,
        "plant",
    )
    send_edits(inbox, workspace, make_edit(3, steps=3), make_edit(4, action="undo"))
    assert workspace.experiment.data == SMALL


def test_rejected_edit_is_acknowledged_and_reported_until_the_next_edit(workspace):
    inbox = send_edits(Inbox(), workspace, make_edit(1, action="delete"))
    assert inbox == Inbox("tab", 1, words.REFUSED.format(problem=words.NOT_AN_ACTION))
    assert send_edits(inbox, workspace, make_edit(2, steps=2)) == Inbox("tab", 2)


@pytest.mark.parametrize("revision", [0, -1, True, 1.5, "1", None, 2**53])
def test_edit_without_a_valid_revision_is_ignored(workspace, revision):
    inbox = send_edits(Inbox(), workspace, make_edit(revision, steps=1), "not an edit")
    assert (inbox.revision, workspace.experiment.steps) == (0, 100)


@pytest.mark.parametrize("fields", [{"client": None}, {"client": "c" * 41}, {"edits": {}}], ids=str)
def test_malformed_message_is_ignored(workspace, fields):
    inbox = Inbox()
    inbox.receive({"client": "tab", "edits": [make_edit(1, steps=1)]} | fields, workspace)
    assert (inbox, workspace.experiment.steps) == (Inbox(), 100)


def test_preview_requires_a_valid_edit_for_the_current_data(workspace):
    assert held(make_edit(1, steps=3), workspace).experiment.steps == 3
    assert workspace.experiment.steps == 100
    for message in (None, [], {"fingerprint": "other", "steps": 3}, make_edit(1, steps=-1)):
        assert held(message, workspace) is None
