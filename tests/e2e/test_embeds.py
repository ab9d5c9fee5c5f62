"""A teacher embeds a scene in a slide on another site."""

import re

import pytest
from playwright.sync_api import expect

from lab.course.parts import BENCH_PANELS, PANELS


def open_embedded_slide(teacher, slide_path, *toggled_parts):
    """Open the embed code of the teacher's page in the file `slide_path`, and enter its iframe."""
    teacher.click("Share")
    teacher.click("Embed", "radio")
    dialog = teacher.page.get_by_role("dialog")
    for label in toggled_parts:
        dialog.get_by_text(label, exact=True).click()
        teacher.wait_until_idle()
    slide_path.write_text(dialog.locator("pre").inner_text(), "utf-8")
    teacher.page.goto(slide_path.as_uri())
    teacher.enter_frame(teacher.page.wait_for_selector("iframe").content_frame())
    teacher.page.wait_for_selector(".st-key-stage")
    teacher.wait_until_idle()


def assert_fills_frame(slide):
    navigation = slide.page.get_by_text(re.compile("^(Share|Descent Lab|Lessons)$"))
    assert (slide.get_overflow(), navigation.filter(visible=True).count()) == ([0, 0], 0)
    assert slide.page.locator(".st-key-stage").bounding_box()["height"] > 380
    for plot in slide.page.locator(".plot").filter(visible=True).all():
        assert plot.bounding_box()["height"] > 90


def test_scene_is_embedded_in_slide(open_app, tmp_path):
    teacher = open_app("lesson?scene=own-rate")
    teacher.fill_input("Type a rate", "0.03")
    open_embedded_slide(teacher, tmp_path / "slide.html", "Descent", "Diagnosis")
    assert_fills_frame(teacher)
    frame = teacher.page
    expect(frame.locator(".chart")).to_have_count(2)
    expect(frame.locator("[data-point]")).to_have_count(4)
    expect(frame.get_by_label("Type a rate")).to_have_value("0.03")
    path = frame.locator('[data-line="path"]')
    initial_path = path.get_attribute("d")
    teacher.fill_input("Type a rate", "0.2")
    expect(path).not_to_have_attribute("d", initial_path)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("path", "toggled_parts"),
    [
        ("", ()),
        ("", ("Equation", "Steps slider", "Undo and Reset", "Gradient check")),
        ("", ("Error curve", "The numbers")),
        ("", ("Points", "Map of the loss", "Diagnosis")),
        ("beyond_the_line", ("Error curve", "Network", "Pieces")),
        ("chain_rule", ()),
        *((f"lesson?scene={name}", ()) for name in ("by-hand", "race", "five-optimisers", "chain")),
    ],
    ids=str,
)
def test_part_combination_fills_frame(open_app, tmp_path, path, toggled_parts):
    teacher = open_app(path)
    open_embedded_slide(teacher, tmp_path / "slide.html", *toggled_parts)
    assert_fills_frame(teacher)


@pytest.mark.exhaustive
def test_every_panel_fits_frame(open_app, server):
    slide = open_app(None, size=(760, 480))
    for show in (*PANELS, *(f"beyond,{name}" for name in BENCH_PANELS)):
        slide.open(f"{server.url}/embed?embed=true&show={show}")
        assert slide.get_overflow() == [0, 0], show
