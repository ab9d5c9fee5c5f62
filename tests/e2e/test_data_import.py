"""Journeys through the Data page."""

import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lab.datasets.catalog import builtin
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.tables import words as reader_words
from tests.helpers.page_object import build_url
from ui.panels.data import words

DESCENT_RGB = (0xBD, 0x4B, 0x00)


def get_line_cells(app):
    return app.page.get_by_label(words.FILE_LINES).locator("tbody td:first-child")


def test_select_builtin_set_export_and_train(open_app):
    app = open_app(build_url(Desk(Experiment(builtin()), choices={"data-tab": "built-in"}), "data"))
    app.page.locator(".st-key-use-plant button").click()
    app.wait_until_idle()

    app.click("Take it away", "tab")
    points = np.loadtxt(app.download_file("Points (CSV)"), delimiter=",", skiprows=1)
    assert points.tolist() == [[0, 2], [1, 2], [2, 4], [3, 8]]
    with Image.open(app.download_file("Save image")) as image:
        assert np.all(np.array(image)[..., :3] == DESCENT_RGB, axis=-1).sum() > 2000

    app.click("See it learn →", "link")
    assert app.get_readout("exact-slope") == pytest.approx(2)
    assert app.get_workspace_from_url().experiment.data == builtin("plant")


def test_upload_ambiguous_file_inspect_skipped_lines_and_use_it(open_app):
    y_name = "<b>$x$ [a](http://127.0.0.1) :red[b] y"
    rows = [
        "01/02/2024;70",
        "01/03/2024;72",
        "09/03/2024;<b>ill</b>",
        "01/04/2024;73",
        "01/05/2024;76",
    ]
    app = open_app("data")
    app.upload_file("\n".join(["Weights", f"day;{y_name}", *rows]).encode())
    app.click_label(reader_words.UNDER_ORDER["dmy"].format(date="1 Feb 2024"))
    expect(app.page.locator(".xtick")).to_have_text(
        ["Feb 2024", "Mar 2024", "Apr 2024", "May 2024"]
    )
    expect(app.page.locator(".ytitle")).to_have_text(y_name)

    expect(get_line_cells(app)).to_have_text(list("1234567"))
    app.click(words.UNUSED_VIEW.format(lines=2), "radio")
    expect(get_line_cells(app)).to_have_text(["1", "5"])
    app.expect_text(reader_words.NOT_OF_SORT["number"].format(name=y_name, cell="<b>ill</b>"))
    app.click(words.USE_POINTS.format(4))

    app.navigate_to("Playground")
    expected_slope = np.polyfit([0, 29, 60, 90], [70, 72, 73, 76], 1)[0]
    assert app.get_readout("exact-slope") == pytest.approx(expected_slope)
    assert re.search(r"\?s=tab-\w+-\w+$", app.page.url)
    for label in ("Apr 2024", "<b>$x$"):
        expect(app.page.locator(".scatter")).to_contain_text(label)
    expect(app.locate_point(1)).to_have_attribute("aria-label", re.compile("1 Mar 2024"))
    expect(app.page.locator('a[href="http://127.0.0.1"]')).to_have_count(0)


@pytest.mark.exhaustive
def test_oversized_upload_error_is_readable(open_app):
    app = open_app("data")
    file = {"name": "large.csv", "mimeType": "text/csv", "buffer": b"1,2\n" * 5_500_000}
    app.page.locator("input[type=file]").set_input_files(file)
    message = app.page.get_by_text(re.compile("must be 20.*MB or smaller"))
    assert message.bounding_box()["width"] > 100
