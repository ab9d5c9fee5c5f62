"""Journey: diagnose and fix a diverging run on a phone, by touch."""

import time

from playwright.sync_api import expect

from lab.datasets.catalog import builtin
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from tests.helpers.page_object import build_url
from tests.helpers.server import get_element_center

DIVERGING = Experiment(builtin(), lr=1.5)


def dispatch_swipe(app, target, dx, dy, hold_until=None):
    """Swipe from the centre of `target`. Return the distance scrolled, and scroll back."""
    session = app.page.context.new_cdp_session(app.page)
    x, y = get_element_center(target)
    start_time = time.time()

    def dispatch_touch(event_type, index, *points):
        # Timestamps a second apart give a release velocity of zero, so that no fling follows.
        event = {"type": event_type, "touchPoints": points, "timestamp": start_time + index}
        session.send("Input.dispatchTouchEvent", event)

    dispatch_touch("touchStart", 0, {"x": x, "y": y})
    if hold_until:
        app.page.wait_for_selector(hold_until)
    for index in (1, 2, 3):
        dispatch_touch("touchMove", index, {"x": x + dx * index / 3, "y": y + dy * index / 3})
    dispatch_touch("touchEnd", 4)
    app.wait_until_idle()
    return app.page.get_by_test_id("stMain").evaluate(
        "main => { const distance = main.scrollTop; main.scrollTop = 0; return distance; }"
    )


def check_phone_layout(app):
    selectors = ".scatter", ".slider.rate", ".diagnosis", ".curve"
    parts = [app.page.locator(selector) for selector in selectors]
    tops = [part.bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
    assert tops[2] - tops[1] < 100
    for part in parts[:3]:
        expect(part).to_be_in_viewport(ratio=1)
    assert app.get_overflow()[0] == 0


def test_diverging_run_is_diagnosed_and_fixed_by_touch(open_app):
    app = open_app(build_url(Desk(DIVERGING)), (390, 844), has_touch=True, is_mobile=True)
    diagnosis = app.page.locator("[data-diagnosis]")
    slider = app.page.get_by_role("slider", name="Learning rate")
    expect(diagnosis).to_have_attribute("data-diagnosis", "diverging")
    assert app.find_invalid_numbers() == []
    check_phone_layout(app)

    assert dispatch_swipe(app, slider, 0, -90) > 0
    assert app.get_workspace_from_url().experiment == DIVERGING
    diagnosis.get_by_role("button").tap()
    app.wait_until_idle()
    expect(diagnosis).to_have_attribute("data-diagnosis", "converged")

    assert dispatch_swipe(app, slider, -60, 0) == 0
    assert app.get_workspace_from_url().experiment.lr < 0.01
    expect(diagnosis).to_have_attribute("data-diagnosis", "on its way")
    assert dispatch_swipe(app, app.locate_point(5), 0, -60, hold_until=".dot.chosen") == 0
    ((row, (_, y)),) = app.get_workspace_from_url().experiment.edits
    assert y > DIVERGING.data.ys[row]

    app.page.locator("[data-term=sd]").tap()
    tooltip = app.page.locator("[role=tooltip].explanation")
    expect(tooltip).to_contain_text(f"{DIVERGING.data.xs.std():.2f} m²")
    expect(tooltip).to_be_in_viewport(ratio=1)

    app.page.get_by_test_id("stExpandSidebarButton").tap()
    app.page.get_by_role("link", name="Data", exact=True).tap()
    app.page.wait_for_url("**/data*")
    expect(app.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
