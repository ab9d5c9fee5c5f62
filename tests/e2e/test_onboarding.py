"""Journey: a first visit to the playground on a laptop."""

import numpy as np
import pytest
from playwright.sync_api import expect

from lab.datasets.catalog import builtin
from tests.helpers.page_object import WATCH_STEPS

FLATS = builtin()
MAX_CONTROL_COUNT = 15


def check_first_screen(app):
    page = app.page
    expect(page.locator(".brand")).to_have_text("Descent Lab")
    controls = page.get_by_test_id("stMain").locator("button, input, select, a")
    assert 10 < controls.filter(visible=True).count() <= MAX_CONTROL_COUNT
    entries = page.get_by_test_id("stTopNav").locator("a, [data-testid=stTopNavSection]")
    expect(entries.filter(visible=True)).to_have_count(6)
    expect(page.locator("[data-verdict]").first).to_be_in_viewport()
    areas = page.locator(".chart:visible, .card:visible").evaluate_all(
        "parts => parts.map((part) => part.offsetWidth * part.offsetHeight)"
    )
    assert areas[0] == max(areas)
    # The two lines coincide at convergence, so the exact line must show around the other.
    descent_width, exact_width = (
        page.locator(f"[data-line={name}]").evaluate(
            "line => parseFloat(getComputedStyle(line).strokeWidth)"
        )
        for name in ("descent", "exact")
    )
    assert exact_width > 3 * descent_width
    assert app.get_overflow() == [0, 0]


def check_tooltips(app):
    tooltip = app.page.locator("[role=tooltip].explanation")
    app.page.locator(".equation [data-term=b]").hover()
    expect(tooltip).to_contain_text(f"{FLATS.ys.mean():,.0f} €")
    app.page.mouse.move(5, 5)
    terms = app.page.locator("dfn:visible")
    for term in (terms.first, terms.last):
        term.focus()
        expect(tooltip).to_be_in_viewport(ratio=1)
        app.page.keyboard.press("Escape")
        expect(tooltip).to_be_hidden()


def test_first_visit_plays_the_run_and_fits_one_screen(open_app, server):
    app = open_app(None, reduced_motion="no-preference")
    app.page.add_init_script(WATCH_STEPS)
    app.open(f"{server.url}/")
    steps = app.page.evaluate("steps")
    assert (steps[0], steps[-1], steps) == (0, 100, sorted(steps))
    assert app.page.url == f"{server.url}/"
    expect(app.page.locator("[data-point]")).to_have_count(40)
    assert app.get_readout("descent-slope") == pytest.approx(np.polyfit(FLATS.xs, FLATS.ys, 1)[0])
    diagnosis = app.page.locator("[data-diagnosis]")
    expect(diagnosis).to_have_attribute("data-diagnosis", "converged")
    check_first_screen(app)
    check_tooltips(app)

    # The longest diagnosis, with its fix, must not make the page or the card scroll.
    app.select_tool("Standardise")
    expect(diagnosis).to_have_attribute("data-diagnosis", "diverging")
    assert diagnosis.evaluate("card => card.scrollHeight - card.clientHeight") <= 1
    assert app.find_overflowing_sizes((1280, 720), (1024, 768)) == []
    assert app.find_invalid_numbers() == []
