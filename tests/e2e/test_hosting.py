"""The app behind a host: a URL prefix, a metered connection, a frame and the host's toolbar."""

import re

import pytest
from playwright.sync_api import expect

from tests.helpers.server import ROOT, make_command_server
from tests.helpers.tcp_proxy import TcpProxy

ADD_HOST_FRAME = """(url) => {
  document.body.innerHTML = `<iframe src="${url}" style="position:fixed;inset:0;border:0;
    width:100%;height:100%"></iframe>`;
}"""
ADD_HOST_BUTTONS = """() => document.querySelector("iframe").contentWindow.postMessage({
  stCommVersion: 1, type: "SET_TOOLBAR_ITEMS",
  items: ["Fork", "Edit", "Star"].map((label) => ({ key: label, label })),
}, location.origin)"""
#: A page that is served over plain HTTP has no `navigator.clipboard`.
HIDE_CLIPBOARD = (
    "window.systemClipboard = navigator.clipboard; delete Navigator.prototype.clipboard"
)


@pytest.mark.slow
def test_hosted_app_loads_within_size_limits_and_shares_link(open_app):
    options = "--server.baseUrlPath=school/lab", "--client.allowedOrigins=http://127.0.0.1:*"
    with make_command_server(*options) as server, TcpProxy(server) as proxy:
        app = open_app(None, permissions=["clipboard-read", "clipboard-write"])
        host, url = app.page, f"{proxy.url}/school/lab/"
        host.add_init_script(HIDE_CLIPBOARD)
        host.goto(f"{url}_stcore/health")
        host.evaluate(ADD_HOST_FRAME, url)
        app.enter_frame(host.wait_for_selector("iframe").content_frame())
        app.page.wait_for_selector(".board")
        app.wait_until_idle()
        assert proxy.forwarded_bytes < 1.4e6

        for learning_rate in ("0.02", "0.03"):
            byte_count = proxy.forwarded_bytes
            app.fill_input("Type a rate", learning_rate)
            assert 5_000 < proxy.forwarded_bytes - byte_count < 20_000

        descent_line = app.page.locator('[data-line="descent"]')
        expect(descent_line).to_have_css("stroke", "rgb(189, 75, 0)")
        # Safari 16.4 does not support light-dark().
        styles = [
            css for css in app.page.locator("style").all_text_contents() if "--descent" in css
        ]
        scripts = [path.read_text("utf-8") for path in ROOT.glob("ui/web/**/*.js")]
        assert styles
        assert "light-dark(" not in "".join(styles + scripts)

        host.evaluate(ADD_HOST_BUTTONS)
        for width, height in ((390, 844), (1280, 720)):
            host.set_viewport_size({"width": width, "height": height})
            for name in ("Fork", "Edit", "Star", "Share"):
                app.page.get_by_role("button", name=name, exact=True).click(trial=True)
        path = app.get_share_link()
        assert path.startswith("school/lab")
        app.page.get_by_role("dialog").get_by_role("button", name=re.compile("Copy")).click()
        assert app.page.evaluate("systemClipboard.readText()").endswith(path)


@pytest.mark.exhaustive
def test_first_visit_to_plotly_page_loads_within_size_limit(open_app):
    with make_command_server() as server, TcpProxy(server) as proxy:
        open_app("chain_rule", server=proxy).page.wait_for_selector(".scatterlayer")
        assert proxy.forwarded_bytes < 2.8e6
