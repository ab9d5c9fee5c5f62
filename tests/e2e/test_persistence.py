"""Journey: work on a user's own data survives a reload, Back, a second tab and a server restart."""

import pytest
from playwright.sync_api import expect
from scipy.stats import linregress

from tests.helpers.format_fixtures import V1
from tests.helpers.page_object import CONNECTION_STATE
from tests.helpers.server import Server
from ui.shell import words

#: The stored table, after its last y has been changed to 300.
EXPECTED_SLOPE = linregress([2020, 2021, 2022], [410.5, 388, 300]).slope


def assert_playground(app, learning_rate):
    assert app.get_readout("exact-slope") == pytest.approx(EXPECTED_SLOPE)
    expect(app.page.get_by_label("Type a rate")).to_have_value(learning_rate)


def expect_revealed_scene(app):
    expect(app.page.get_by_role("button", name="Hide", exact=True)).to_be_visible()


def restart_server(server, app):
    root = app.page.locator(f"[{CONNECTION_STATE}]")
    server.stop()
    expect(root).not_to_have_attribute(CONNECTION_STATE, "CONNECTED")
    server.start()
    expect(root).to_have_attribute(CONNECTION_STATE, "CONNECTED")
    app.wait_until_idle()


def open_lesson_with_stored_table(open_app, server):
    app = open_app(None)
    app.page.goto(f"{server.url}/_stcore/health")
    stored_table = {f"descent-lab.{name}.v1": value for name, value in V1["tab"].items()}
    app.set_storage("sessionStorage", stored_table)
    app.open(f"{server.url}/lesson?scene=w-and-b&s=tab")
    return app


def edit_table_in_playground(app):
    app.navigate_to("Playground")
    app.select_tool("Table")
    app.fill_input("Lluvia, row 3", "300")


def test_work_survives_reload_back_and_second_tab(open_app, server):
    app = open_lesson_with_stored_table(open_app, server)

    # Tabs share their lesson progress, but not their data.
    second_tab = app.duplicate_tab()
    second_tab.expect_text(words.GONE.partition(":")[0])
    second_tab.click("Reveal")
    expect_revealed_scene(app)
    second_tab.page.close()

    edit_table_in_playground(app)
    app.fill_input("Type a rate", "0.3")
    assert "?s=tab-" in app.page.url
    app.reload()
    assert_playground(app, "0.3")
    app.go_back()
    assert_playground(app, "0.5")


@pytest.mark.slow
def test_work_survives_server_restart(open_app):
    with Server() as server:
        # A new server runs its first page without app.py, unless that is the playground.
        app = open_lesson_with_stored_table(open_app, server)
        app.click("Reveal")
        edit_table_in_playground(app)

        # The new server must read this page's URL before a page switch drops it.
        restart_server(server, app)
        app.navigate_to("Lessons")
        expect_revealed_scene(app)
        app.navigate_to("Playground")
        assert_playground(app, "0.5")
