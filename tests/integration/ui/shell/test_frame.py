"""What surrounds every page: the URL, styles, tools, notices and clearing."""

import base64
import re
import tomllib
from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

from lab.saving import link
from tests.helpers.server import ROOT
from tests.helpers.workspaces import make_dataset, make_workspace
from ui.shell import address, courses, files, frame, message_limit, pace, palette, uploads, words

TOKEN = link.to_token(make_workspace(lr=0.3))
OPTIONAL_STYLES = ("embed", "projector", "projector_class", "projector_lesson")


def get_styles(tab):
    (styles,) = [e.proto.body for e in tab.app.get("html") if e.proto.body.startswith("<style")]
    return styles


def find_stylesheets(tab):
    """Return the names of the page's stylesheets in cascade order, ignoring breakpoints."""

    def normalize(css):
        return re.sub(r"/\*.*?\*/|\s|\d+px", "", css, flags=re.DOTALL)

    styles = normalize(get_styles(tab))
    offsets = {
        path.stem: styles.find(normalize(path.read_text("utf-8")))
        for path in ROOT.glob("ui/styles/*.css")
    }
    return sorted((name for name in offsets if offsets[name] >= 0), key=offsets.get)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("lesson", []),
        ("data?projector=1", ["projector"]),
        ("lesson?projector=1", ["projector", "projector_lesson"]),
        ("embed", ["embed"]),
    ],
)
def test_optional_stylesheets_follow_the_common_ones(server, url, expected):
    tab = server.open(url)
    common = sorted({path.stem for path in ROOT.glob("ui/styles/*.css")} - {*OPTIONAL_STYLES})
    assert find_stylesheets(tab) == common + expected
    hundreds = 5 if url == "embed" else 8
    assert set(re.findall(r"\b[58]6[01]px", get_styles(tab))) == {f"{hundreds}6{n}px" for n in "01"}
    assert not re.search(r"/\*|\n", get_styles(tab))


def test_starting_a_class_applies_its_projector_styles_on_the_lesson_page_only(server):
    tab = server.open("lesson").click("Start a class")
    assert find_stylesheets(tab)[-3:] == list(OPTIONAL_STYLES[1:])
    assert tab.html.count("data-room=") == 1
    assert find_stylesheets(tab.navigate_to("data"))[-2:] == ["teach", "projector"]
    assert tab.html.count("data-room=") == 1


def test_css_variables_and_plotly_placeholders_follow_the_configured_colors(server):
    themes = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))["theme"]
    styles, names = get_styles(server.open("data")), ("data", "exact", "descent", "own", "good")
    for theme in ("light", "dark"):
        colors = [*themes[theme]["chartCategoricalColors"], themes[theme]["backgroundColor"]]
        for name, color in zip((*names, "page"), colors, strict=True):
            assert f"--{theme}-{name}:{color};" in styles
    placeholders = [getattr(palette, name.upper()) for name in names]
    assert placeholders == ["#000001", "#000002", "#000003", "#000004", "#000005"]


def test_navigation_lists_every_page_and_hides_the_embedded_one(server, monkeypatch):
    calls, navigate = [], st.navigation
    monkeypatch.setattr(
        st, "navigation", lambda pages, **options: calls.append(pages) or navigate(pages, **options)
    )
    monkeypatch.setattr(st, "set_page_config", lambda *arguments: calls.append(arguments))
    server.open("data")
    sections, page_config = calls[-2:]
    assert [[page.url_path for page in pages] for pages in sections.values()] == [
        ["", "lesson", "challenges", "data", "teach", "embed"],
        ["chain_rule", "gradient_check", "beyond_the_line"],
    ]
    assert [page.url_path for page in sections[""] if page.visibility == "hidden"] == ["embed"]
    assert page_config == (words.PAGE_TITLE.format(page=frame.PAGES["data"]), frame.ICON, "wide")


def test_routing_installs_the_server_hooks(server, monkeypatch):
    installed = set()
    monkeypatch.setattr(AppSession, "request_rerun", AppSession.request_rerun)
    for module in (message_limit, files, pace):
        monkeypatch.setattr(module, "install", lambda module=module: installed.add(module))
    server.open("data")
    assert installed == {message_limit, files, pace}


def test_projector_toggle_is_written_to_the_url(server):
    tab = server.open("data").set_value("toggle", "projector", True)
    assert tab.app.query_params == {"projector": "1"}
    assert tab.reload().get_widget("toggle", "projector").value is True
    assert tab.set_value("toggle", "projector", False).app.query_params == {}


@pytest.mark.parametrize(
    ("is_history_navigation", "query", "learning_rate"),
    [(False, {}, 0.3), (False, {"s": "stale"}, 0.3), (True, {}, 0.1)],
)
def test_url_is_read_again_only_on_history_navigation(
    server, monkeypatch, is_history_navigation, query, learning_rate
):
    tab = server.open(f"data?s={TOKEN}")
    context = SimpleNamespace(is_history_navigation=is_history_navigation)
    monkeypatch.setattr(address, "get_script_run_ctx", lambda: context)
    tab.app.query_params = dict(query)
    assert tab.run().visit.desk.experiment.lr == learning_rate
    assert tab.app.query_params == ({} if is_history_navigation else {"s": TOKEN})


def test_page_switch_keeps_the_url_parameters_while_data_is_being_restored(server):
    tab = server.open("playground?s=tab")
    tab.app.query_params = {}
    assert tab.navigate_to("data").app.query_params == {"s": "tab"}


def test_upload_is_released_only_on_a_page_switch(server, monkeypatch):
    tab, releases = server.open("data"), []
    monkeypatch.setattr(uploads, "leave", lambda: releases.append(True))
    tab.run()
    assert releases == []
    tab.navigate_to("teach")
    assert releases == [True]


def test_notice_is_escaped_and_can_be_dismissed(server):
    tab = server.open("data")
    tab.visit.notify("*a*")
    assert [warning.value for warning in tab.run().app.warning] == [r"\*a\*"]
    assert tab.click("Dismiss").get_texts("warning") == []


def test_rejected_message_is_reported(server):
    tab = server.open("data")
    tab.app.session_state[message_limit.REJECTED_KEY] = True
    assert tab.run().get_texts("warning") == [words.MESSAGE_REJECTED]


def test_page_that_halts_shows_its_reason_and_still_writes_the_url(server, monkeypatch):
    def raise_error():
        raise ValueError("*invalid*")

    tab = server.open("data")
    tab.visit.desk.apply({"lr": 0.3})
    monkeypatch.setattr(courses.course_file, "hosted", raise_error)
    assert [error.value for error in tab.navigate_to("lesson").app.error] == [r"\*invalid\*"]
    assert tab.app.query_params == {"s": TOKEN}


def test_page_that_waits_for_storage_shows_no_error(server):
    tab = server.open("lesson", is_storage_preloaded=False)
    assert (tab.get_texts("error"), tab.board) == ([], None)


@pytest.mark.parametrize(
    ("page", "has_button"), [("data", True), ("challenges", True), ("playground", False)]
)
def test_clear_button_is_on_the_pages_that_hold_work(server, page, has_button):
    tab = server.open(page)
    assert ("Delete my work" in tab.button_labels) == has_button
    assert ('class="brand optional"' in tab.html) == has_button
    assert base64.b64encode(frame.ICON.read_bytes()).decode() in tab.html


def test_page_is_hidden_until_the_browser_confirms_the_clearing(server):
    tab = server.open("data")
    tab.visit.desk.adopt(make_workspace(make_dataset()))
    assert tab.run().get_components("frame") == [{"clear": None}]
    tab.click("Delete my work")
    for _ in range(2):
        assert tab.get_components("frame") == [{"clear": "browser"}]
        assert (tab.text, tab.button_labels) == (words.CLEARING, ["Share"])
        tab.run()
    tab.send_message("frame-script", {"clear": "done"})
    assert tab.get_texts("warning") == [words.CLEARED]
    assert link.from_token(tab.app.query_params["s"]).experiment == make_workspace().experiment


@pytest.mark.parametrize(
    ("change", "is_full_run"),
    [
        (lambda session: session.desk.apply({"lr": 0.3}), False),
        (lambda session: session.share(True), True),
        (lambda session: session.desk.apply({"data": "study"}), True),
    ],
    ids=["setting", "dialog", "notice"],
)
def test_panel_fragment_reruns_the_page_only_for_a_dialog_or_a_new_notice(
    server, monkeypatch, change, is_full_run
):
    fragment_ids, full_runs, restore = [], [], frame.stored_tables.restore
    write_url = address.write

    def record_fragment(parameters):
        fragment_ids.append(ThreadState.get().fragment_id)
        write_url(parameters)

    monkeypatch.setattr(address, "write", record_fragment)
    tab = server.open("playground").edit_board(row=0, point=None)
    monkeypatch.setattr(frame.stored_tables, "restore", lambda: full_runs.append(True) or restore())
    change(tab.visit)
    assert fragment_ids[-1]
    tab.execute(fragment_id=fragment_ids[-1])
    assert len(full_runs) == is_full_run
    assert link.from_token(tab.app.query_params["s"]).experiment == tab.visit.desk.experiment
