"""Journey: keep editing through a lost connection and a server restart."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.helpers.page_object import CONNECTION_STATE
from tests.helpers.server import Server, generate_csv
from tests.helpers.tcp_proxy import TcpProxy


def drag_through_outage(app, row, start_outage, end_outage, *, release_during_outage):
    """Drag point `row` across an outage, and return the slope that the drag previewed."""
    root = app.page.locator(f"[{CONNECTION_STATE}]")
    slope_before = app.get_readout("exact-slope")
    app.start_drag(app.locate_point(row), 0, -60)
    preview_slope = app.get_readout("exact-slope")
    assert not np.isclose(preview_slope, slope_before)
    start_outage()
    expect(root).not_to_have_attribute(CONNECTION_STATE, "CONNECTED")
    if release_during_outage:
        app.page.mouse.up()
        app.expect_text("Waiting for the server")
    end_outage()
    expect(root).to_have_attribute(CONNECTION_STATE, "CONNECTED")
    if not release_during_outage:
        app.page.wait_for_selector("[data-test-script-state=notRunning] .board")
        app.page.mouse.up()
    app.wait_until_idle()
    assert app.get_readout("exact-slope") == pytest.approx(preview_slope)
    return preview_slope


def open_uploaded_data(open_app, proxy):
    app = open_app("data", server=proxy)
    app.import_dataset(generate_csv(30))
    app.click("Playground", "link")
    return app


def check_edits_after_reload(app, expected_slope):
    app.reload()
    assert app.get_readout("exact-slope") == pytest.approx(expected_slope)
    expect(app.page.get_by_label("Type a rate")).to_have_value("0.3")


@pytest.mark.slow
def test_no_edit_is_lost_to_a_lost_connection_or_a_server_restart(open_app):
    with Server() as server, TcpProxy(server) as proxy:
        app = open_uploaded_data(open_app, proxy)
        app.fill_input("Type a rate", "0.3")
        drag_through_outage(
            app, 3, proxy.drop_connections, proxy.accept_connections, release_during_outage=False
        )
        slope = drag_through_outage(app, 9, server.stop, server.start, release_during_outage=True)
        check_edits_after_reload(app, slope)


@pytest.mark.exhaustive
@pytest.mark.parametrize("is_uploaded", [False, True], ids=["builtin", "uploaded"])
@pytest.mark.parametrize("release_during_outage", [True, False], ids=["during", "after"])
@pytest.mark.parametrize("outage", ["connection", "server"])
def test_no_edit_is_lost_in_any_outage(open_app, outage, release_during_outage, is_uploaded):
    with Server() as server, TcpProxy(server) as proxy:
        app = open_uploaded_data(open_app, proxy) if is_uploaded else open_app(server=proxy)
        app.fill_input("Type a rate", "0.3")
        app.drag(app.locate_point(3), 0, -40)
        actions = (
            (proxy.drop_connections, proxy.accept_connections)
            if outage == "connection"
            else (server.stop, server.start)
        )
        slope = drag_through_outage(app, 9, *actions, release_during_outage=release_during_outage)
        check_edits_after_reload(app, slope)
