"""A notice lasts as long as the state that it describes."""

import pytest

from lab.datasets.catalog import builtin
from lab.runs.benchwork import Benchwork
from tests.helpers.workspaces import make_dataset, make_workspace
from ui.shell import words
from ui.shell.visit import Visit

EDITS = ((1, None), (2, None))
CHANGES = {
    "nothing": lambda session: session.project(True),
    "setting": lambda session: session.desk.apply({"lr": 0.3}),
    "page": lambda session: session.begin_page("data"),
    "scene": lambda session: session.go_to("outlier"),
    "room": lambda session: session.lead("ABCDEF"),
    "data": lambda session: session.desk.use(builtin("study")),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("is_about_data", [False, True])
def test_notice_ends_when_its_scope_changes(change, is_about_data):
    session = Visit(page="lesson", scene="price")
    session.notify("Notice", about_data=is_about_data)
    session.update_notice()
    CHANGES[change](session)
    session.update_notice()
    has_ended = change == "data" if is_about_data else change != "nothing"
    assert session.notice == (None if has_ended else "Notice")


def test_new_notice_gets_its_own_scope():
    session = Visit()
    for page in ("lesson", "data"):
        session.notify(page)
        session.begin_page(page)
        session.update_notice()
        assert session.notice == page


def test_notice_about_an_invalid_link_outlasts_a_page_switch():
    session = Visit()
    session.arrive({"s": "truncated"})
    for page in ("", "data"):
        session.begin_page(page)
        session.update_notice()
    assert session.notice


@pytest.mark.parametrize(
    ("dataset", "template"),
    [(builtin(), words.BUILTIN_EDITS_KEPT), (make_dataset(), words.LOADED_EDITS_KEPT)],
    ids=["built-in", "user"],
)
def test_data_switch_reports_the_archived_edits_instead_of_an_older_notice(dataset, template):
    session = Visit(make_workspace(dataset, edits=EDITS))
    session.notify("Older")
    session.update_notice()
    session.desk.use(builtin("study"))
    session.update_notice()
    assert session.notice == template.format(2, title=dataset.title)


def test_data_switch_reports_the_edits_of_both_boards():
    session = Visit(make_workspace(edits=EDITS))
    Benchwork(session.desk).apply({"row": 1, "point": None})
    session.desk.use(builtin("study"))
    session.update_notice()
    line_notice = words.BUILTIN_EDITS_KEPT.format(2, title=builtin().title)
    model_notice = words.BEYOND_EDITS_KEPT.format(1, title=builtin("bumps").title)
    assert session.notice == f"{line_notice} {model_notice}"


def test_data_switch_does_not_replace_a_notice_that_was_never_shown():
    session = Visit(make_workspace(edits=EDITS))
    session.desk.use(builtin("study"))
    session.notify("Newer")
    for _ in range(2):
        session.update_notice()
        assert session.notice == "Newer"
