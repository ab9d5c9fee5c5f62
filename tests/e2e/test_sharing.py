"""Journey: share an experiment as a link, save it as a file, and open the file again."""

import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from lab.datasets.catalog import builtin
from tests.helpers.format_fixtures import V1
from tests.helpers.page_object import AppPage, build_url
from tests.helpers.server import Server
from tests.helpers.workspaces import make_dataset, make_workspace
from ui.shell import words
from ui.shell.frame import PAGES


def assert_chart_downloads_as_svg_and_png(app):
    app.click("Image", "radio")
    title = app.page.locator(".images li span").first.inner_text()
    svg = ElementTree.parse(app.download_file(f"Save {title} as SVG")).getroot()
    assert {"x", "y"} <= {"".join(text.itertext()) for text in svg.findall(".//{*}text")}
    png = app.download_file(f"Save {title} as PNG").read_bytes()
    expected_size = 2 * int(svg.get("width")), 2 * int(svg.get("height"))
    assert struct.unpack(">II", png[16:24]) == expected_size


def test_link_and_saved_file_restore_the_experiment(open_app, server):
    workspace = make_workspace(make_dataset([3, 5, 7]), lr=0.2)
    workspace.choose("data-tab", "export")
    app = open_app(build_url(workspace, "data"))
    file_content = app.download_file("Experiment (JSON)").read_bytes()
    app.click("Share")
    dialog = app.page.get_by_role("dialog")
    expect(dialog.locator("pre")).to_have_count(0)
    app.click_label("Put my data in the link")
    expect(dialog.get_by_alt_text(words.QR_CODE)).to_be_visible()
    url, chart_paths = dialog.locator("pre").inner_text(), app.get_chart_paths()
    assert url.startswith(f"{server.url}/data?s=")
    assert_chart_downloads_as_svg_and_png(app)

    receiver = AppPage(app.page.context.new_page())
    app.page.close()
    receiver.open(url)
    assert receiver.get_workspace_from_url().experiment == workspace.experiment
    assert receiver.get_chart_paths() == chart_paths

    receiver.click("Your own data", "tab")
    receiver.page.once("dialog", lambda confirmation: confirmation.accept())
    receiver.click("Forget my data")
    assert receiver.get_workspace_from_url().experiment.data == builtin()
    receiver.upload_file(file_content, "experiment.json")
    receiver.click("Open it")
    assert receiver.get_chart_paths() == chart_paths


@pytest.mark.exhaustive
@pytest.mark.parametrize("page", [name for name in PAGES if name not in ("playground", "embed")])
def test_link_opens_first_on_a_new_server_under_a_prefix_in_an_iframe(open_app, page):
    with Server("--server.baseUrlPath=school/lab") as server:
        app, root_url = open_app(None), f"{server.url}/school/lab"
        url, host_page = f"{root_url}/{page}?s={V1['links']['edited']}", app.page
        host_page.goto(f"{root_url}/_stcore/health")
        host_page.set_content(f'<iframe src="{url}" width="1240" height="680"></iframe>')
        app.enter_frame(host_page.frames[1])
        app.expect_text("Projector")
        app.wait_until_idle()
        assert app.get_share_link().startswith(f"school/lab/{page}?")
        app.close_dialog()
        app.navigate_to("Playground")
        assert app.get_readout("step") == 7
