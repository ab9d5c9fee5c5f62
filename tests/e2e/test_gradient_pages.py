"""Journeys through the Chain rule and Gradient check pages."""

import json

import pytest
from playwright.sync_api import expect

from lab.runs.desk import Desk
from lab.slopes import words as slope_words
from tests.helpers.format_fixtures import FORMAT_DIRECTORY
from tests.helpers.gradient_cases import PLANT
from tests.helpers.page_object import build_url
from tests.helpers.printed_numbers import find_numbers
from tests.helpers.server import get_element_center
from ui.panels.chain_rule import words as chain_words
from ui.panels.chain_rule.chain import REVEALS

STORAGE_KEY = "descent-lab.formulas.v1"


def read_equation(app, pattern):
    return find_numbers(pattern, app.page.locator(".katex-display annotation").text_content())


def set_step_size_to_maximum(app):
    """The equation and the chart update while the button is down, and the URL on release."""
    fraction = r"\\tfrac\{# - #\}\{#\}"
    slider = app.page.get_by_role("slider")
    secant = app.page.locator(".scatterlayer .js-line").nth(2)
    initial_url, initial_secant = app.page.url, secant.get_attribute("d")
    assert read_equation(app, fraction) == [("4.375", "55.375", "3")]

    x, y = get_element_center(slider)
    app.page.mouse.move(x + slider.bounding_box()["width"] / 2 - 2, y)
    app.page.mouse.down()
    app.wait_until_idle(is_dragging=True)
    assert read_equation(app, fraction) == [("1.36", "82.96", "4.8")]
    expect(secant).not_to_have_attribute("d", initial_secant)
    assert app.page.url == initial_url

    app.end_drag()
    assert app.get_workspace_from_url().choices["nudge"] == 9


def test_follow_the_chain_rule_for_a_point(open_app):
    app = open_app(build_url(Desk(PLANT, choices={"rates": 3}), "chain_rule") + "&projector=1")
    set_step_size_to_maximum(app)

    app.open_tab("The chain")
    app.page.mouse.click(
        *get_element_center(app.page.locator(".scatterlayer .point").nth(2)), delay=50
    )
    expect(app.page.get_by_label("Measurement number")).to_have_value("3")
    app.wait_until_idle()
    app.click(REVEALS[3])

    # The point is (2, 4), so its error at w = b = 0 is −4.
    product = r"& # \\times # \\times # &= #"
    assert read_equation(app, product) == [("2", "1", "-8", "-16"), ("1", "1", "-8", "-8")]
    app.click_label(chain_words.OTHER_CONVENTION)
    assert read_equation(app, product) == [("2", "-1", "8", "-16"), ("1", "-1", "8", "-8")]

    # A toggle that both pages have must not return to its default on the second.
    app.navigate_to("Gradient check")
    app.expect_text("−17.00000000")
    expect(app.page.get_by_label("Projector", exact=True)).to_be_checked()


def expect_verdicts(app, *verdicts):
    badges = app.page.locator(".checks [data-verdict]")
    expect(badges).to_have_count(len(verdicts))
    for index, verdict in enumerate(verdicts):
        expect(badges.nth(index)).to_have_attribute("data-verdict", verdict)


def expect_formulas(app, formulas):
    for name, text in formulas.items():
        expect(app.page.get_by_label(name, exact=True)).to_have_value(text)


def test_type_check_and_repair_a_gradient_formula_on_a_phone(open_app):
    app = open_app("gradient_check", (390, 844))
    expect_verdicts(app, "agrees", "agrees", "agrees", "flat")
    assert app.page.locator(".checks").evaluate("box => box.scrollWidth - box.clientWidth") == 0

    # In these stored formulas, dw is correct and db lacks a closing bracket.
    stored = (FORMAT_DIRECTORY / "formulas-v1.json").read_text("utf-8")
    app.set_storage("sessionStorage", {STORAGE_KEY: stored})
    app.open_tab("Type your own")
    expect_formulas(app, json.loads(stored))
    app.expect_text(slope_words.UNPAIRED)

    app.fill_input("db", "-mean(e)")
    app.expect_text(slope_words.TWO.label)
    expect_verdicts(app, "disagrees", "disagrees", "flat")

    app.fill_input("db", "dL/db = (2/N) Σ (ŷ − y)")
    app.expect_text(slope_words.NO_MISTAKE)
    app.expect_text(slope_words.ARRIVED.format(100, rate=0.1))
    expect_verdicts(app, "agrees", "agrees", "flat")
    app.page.wait_for_function("(key) => sessionStorage[key].includes('dL/db')", arg=STORAGE_KEY)


@pytest.mark.exhaustive
def test_typed_formula_survives_a_reload_and_its_chart_can_be_enlarged(open_app):
    app = open_app("gradient_check")
    app.open_tab("Type your own")
    app.fill_input("dw", "-2*mean(e)")
    app.open_tab("Mystery bug")
    app.open_tab("Type your own")
    app.reload()
    expect_formulas(app, {"dw": "-2*mean(e)"})
    app.page.get_by_role("button", name="Fullscreen").click()
    app.page.wait_for_function("document.querySelector('.main-svg').clientWidth > 1200")
