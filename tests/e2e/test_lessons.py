"""A learner works through scenes."""

import pytest
from playwright.sync_api import expect

from tests.helpers.classroom import SCENES
from tests.helpers.page_object import WATCH_STEPS
from ui.lesson import words


def select_scene(learner, position, scene_id):
    label = words.SCENE.format(position=position, scenes=17, title=SCENES[scene_id].title)
    learner.select_combobox_option("Scene", label)


def test_learner_works_through_scenes(open_app):
    learner = open_app("lesson")
    page = learner.page

    # A clicked option gives up the focus, so the arrow keys navigate and do not change the vote.
    learner.press_key("ArrowRight")
    learner.click_label("b")
    learner.press_key("ArrowRight")
    page.wait_for_url("**scene=errors")
    learner.go_back()
    expect(page.get_by_role("radio", name="b", exact=True)).to_be_checked()
    learner.press_key("r")
    learner.expect_text(SCENES["w-and-b"].options[1].why)

    # At b = 0, the derivative of the plant's loss is 7w − 17.
    select_scene(learner, 7, "slope")
    learner.start_drag(page.locator(".slope-view .grip"), 450, 0)
    assert (w := learner.get_readout("w")) > 2.5
    assert learner.get_readout("tangent") == pytest.approx(7 * w - 17)
    learner.end_drag()
    learner.click("Changed: reset")
    expect(page.locator("[data-readout=w]")).to_have_attribute("data-value", "0")
    assert learner.get_readout("tangent") == pytest.approx(-17)

    select_scene(learner, 14, "raw-crawls")
    min_loss, loss_chart = "5.74×10⁸", page.locator(".chart.curve")
    assert min_loss not in loss_chart.inner_html()
    learner.click("Reveal")
    expect(loss_chart).to_contain_text(min_loss)

    # The reveal plays the run from its first step.
    select_scene(learner, 10, "rate-high")
    expect(page.locator("[data-readout=step]")).to_have_count(0)
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate(WATCH_STEPS)
    learner.click("Reveal")
    expect(page.locator("[data-readout=step]")).to_have_attribute("data-value", "8")
    steps = page.evaluate("steps")
    assert (steps[0], steps) == (0, sorted(steps))


@pytest.mark.exhaustive
def test_scene_link_holds_when_input_scripts_load_after_second_run(open_app, server):
    learner, requests = open_app(None), []
    learner.page.route("**/js/{Selectbox,Checkbox}.*", lambda route: requests.append(route))
    learner.page.goto(f"{server.url}/lesson?scene=w-and-b&projector=1")
    learner.page.wait_for_function("window.revisions?.acknowledged >= 2")
    learner.page.wait_for_selector(".board")
    assert len(requests) == 2
    for route in requests:
        route.continue_()
    learner.wait_until_idle()
    learner.click("Reveal")
    assert learner.page.url.endswith("scene=w-and-b&projector=1")
