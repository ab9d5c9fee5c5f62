"""Journey: fit a line by hand, read a prediction, and explore the optional charts."""

import numpy as np
import pytest
from playwright.sync_api import expect

from lab.datasets.catalog import builtin
from tests.helpers.server import get_element_center

XS, YS = builtin().xs, builtin().ys
BEST_FIT = np.polyfit(XS, YS, 1)

GET_OFFSET_TO_EXACT_LINE = """(handle) => {
  const line = document.querySelector("[data-line=exact]");
  const [a, b] = [0, line.getTotalLength()].map((length) => line.getPointAtLength(length));
  const { x, y, width } = handle.getBBox();
  return a.y + ((b.y - a.y) * (x + width / 2 - a.x)) / (b.x - a.x) - y - width / 2;
}"""
IS_PLOTLY_LOADED = "performance.getEntriesByType('resource').some(({name}) => /plotly/i.test(name))"


def fit_manual_line(app):
    app.select_tool("Fit by hand")
    marker = app.page.locator("[data-hand]")
    app.drag(marker, 20, 10)
    residuals = app.get_readout("w") * (XS - XS.mean()) / XS.std() + app.get_readout("b") - YS
    assert app.get_readout("hand-miss") == pytest.approx(np.sqrt(np.mean(residuals**2)), rel=1e-3)
    marker_position = get_element_center(marker)
    for handle in app.page.locator("rect.grip.own").all():
        app.drag(handle, 0, handle.evaluate(GET_OFFSET_TO_EXACT_LINE))
    best_rmse = np.std(np.polyval(BEST_FIT, XS) - YS)
    assert app.get_readout("hand-miss") == pytest.approx(best_rmse, rel=0.01)
    assert get_element_center(marker) != marker_position
    for entry in app.page.locator(".scatter .legend span:visible").all():
        expect(entry).to_be_in_viewport(ratio=0.98)


def drag_prediction(app):
    app.select_tool("Predict")
    x_before = app.get_workspace_from_url().view.predict
    app.drag(app.page.locator("circle.grip.pinned"), -100, 0)
    x = app.get_workspace_from_url().view.predict
    assert x < x_before
    assert app.get_readout("exact-prediction") == pytest.approx(np.polyval(BEST_FIT, x))


def click_rate_chart(app):
    app.select_option("Picture", "rates")
    x, y = get_element_center(app.page.locator(".rates .axes").get_by_text("0.01", exact=True))
    app.page.mouse.click(x, y - 60)
    app.wait_until_idle()
    assert app.get_workspace_from_url().experiment.lr == pytest.approx(0.01, rel=0.1)


def test_manual_line_reaches_best_fit_and_optional_charts_respond(open_app):
    app = open_app()
    fit_manual_line(app)
    drag_prediction(app)
    click_rate_chart(app)
    assert app.find_invalid_numbers() == []


@pytest.mark.exhaustive
def test_surface_loads_on_demand_and_fills_its_placeholder(open_app):
    app = open_app()
    assert not app.page.evaluate(IS_PLOTLY_LOADED)
    app.select_option("Picture", "surface")
    plot = app.page.locator(".js-plotly-plot")
    expect(plot.locator("canvas").first).to_be_visible()
    assert app.page.evaluate(IS_PLOTLY_LOADED)
    placeholder = app.page.locator(".surface .plot")
    assert plot.bounding_box() == pytest.approx(placeholder.bounding_box(), abs=3)
    assert app.get_overflow() == [0, 0]
    app.click("Enlarge the points")
    expect(plot).to_be_hidden()
    assert app.page.locator(".scatter").bounding_box()["width"] > 0.6 * 1280
    assert app.get_overflow() == [0, 0]
