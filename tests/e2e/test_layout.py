"""Scenes fit a projector without scrolling, and no scene or page is wider than a phone."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from lab.course.files import built_in
from tests.helpers.prerequisites import skip_outside_ci
from tests.helpers.server import ROOT
from ui.lesson.staging import panel_in
from ui.shell.frame import PAGES

SCENES = built_in("scene")
PHONE_SIZE = (390, 844)
CHARTS = {"scatter", "curve", "contours", "side", "slope", "race", "methods", "network"}
#: These panels reveal one derivative for each key press.
REVEAL_PRESS_COUNTS = {("chain",): 4, ("route",): 6}
AXE_SCRIPT = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PRODUCT_MARKUP = ".board,.census,.workbench,.checks,.sheet,.qr,.number,.shelf,.bubble,.images"
#: Navigates as the Back button does, without loading the page again.
GO_TO_URL = """(url) => {
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


def get_layout(scene):
    """Return the panel that the revealed `scene` shows, or else the arrangement of its board."""
    parts = scene.shown(True)
    board = scene.is_beyond, len(CHARTS & {*parts}), "sums" in parts, "standings" in parts
    return panel_in(parts, beyond=scene.is_beyond) or board


def select_scene_per_layout():
    """Return the scene with the most text for each distinct layout."""
    by_length = sorted(SCENES, key=lambda scene: len(scene.question + scene.text + scene.answer))
    return list({get_layout(scene): scene for scene in by_length}.values())


def open_scene(app, scene):
    query = dict(parse_qsl(urlsplit(app.page.url).query)) | {"scene": scene.id}
    app.page.evaluate(GO_TO_URL, f"?{urlencode(query)}")
    expect(app.page.get_by_role("combobox", name="Scene")).to_have_value(
        re.compile(re.escape(scene.title))
    )
    app.wait_until_idle()


def select_longest_feedback(app, scene):
    if wrong_options := [option for option in scene.options if not option.right]:
        app.click_label(max(wrong_options, key=lambda option: len(option.text + option.why)).text)


def reveal_answer(app, scene):
    if scene.options or scene.answer:
        for _ in range(REVEAL_PRESS_COUNTS.get(scene.before, 1)):
            app.press_key("r")
        expect(app.page.get_by_role("button", name="Hide", exact=True)).to_be_visible()


def assert_fits_viewport(app, scene):
    assert (app.get_overflow(), app.find_clipped_titles()) == ([0, 0], []), scene.id
    assert app.find_invalid_numbers() == [], scene.id


@pytest.mark.parametrize(
    ("scenes", "other_sizes"),
    [
        pytest.param(select_scene_per_layout(), [], id="layouts"),
        pytest.param(SCENES, [(1024, 768), (1920, 1080)], id="all", marks=pytest.mark.exhaustive),
    ],
)
def test_scenes_fit_projector(open_app, scenes, other_sizes):
    app = open_app("lesson?projector=1")
    assert app.page.get_by_role("link", name="Playground").count() == 0
    for scene in scenes:
        open_scene(app, scene)
        assert_fits_viewport(app, scene)
        if scene.before:
            assert app.page.locator(".st-key-stage").bounding_box()["y"] < 0.4 * 720, scene.id
        if scenes is SCENES:
            select_longest_feedback(app, scene)
        reveal_answer(app, scene)
        assert_fits_viewport(app, scene)
        assert app.find_overflowing_sizes(*other_sizes) == [], scene.id


@pytest.mark.exhaustive
def test_all_scenes_fit_phone_width(open_app):
    app = open_app("lesson", PHONE_SIZE, has_touch=True)
    for scene in SCENES:
        open_scene(app, scene)
        assert app.get_overflow()[0] == 0, scene.id
        select_longest_feedback(app, scene)
        reveal_answer(app, scene)
        assert app.get_overflow()[0] == 0, scene.id


@pytest.mark.exhaustive
def test_all_scenes_fit_projector_and_phone_during_class(open_app):
    teacher = open_app("lesson", (1024, 768))
    teacher.click("Start a class")
    room = teacher.page.locator("[data-room]")
    phone = open_app(f"lesson?room={room.get_attribute('data-room')}", PHONE_SIZE, has_touch=True)
    teacher.click("Show the scene")
    for scene in SCENES:
        heading = teacher.page.locator("h2").first.inner_text()
        expect(phone.page.locator("h2").first).to_have_text(heading)
        phone.wait_until_idle()
        if scene.options:
            phone.page.locator("[role=radiogroup] label").first.click()
            expect(room).to_have_attribute("data-answered", "1")
        teacher.wait_until_idle()
        assert teacher.get_overflow() == [0, 0], scene.id
        if scene.options or scene.answer:
            teacher.page.locator(".st-key-scene-reveal button").click()
            teacher.wait_until_idle()
            assert teacher.get_overflow() == [0, 0], scene.id
        assert teacher.find_overflowing_sizes((1280, 720)) == [], scene.id
        assert (phone.get_overflow()[0], phone.find_invalid_numbers()) == (0, []), scene.id
        teacher.press_key("PageDown")


@pytest.mark.parametrize(
    ("scheme", "pages"),
    [
        pytest.param("dark", ["playground", "lesson"], id="sample", marks=pytest.mark.slow),
        pytest.param("dark", PAGES, id="dark", marks=pytest.mark.exhaustive),
        pytest.param("light", PAGES, id="light", marks=pytest.mark.exhaustive),
    ],
)
def test_pages_fit_phone_width_and_pass_accessibility_audit(open_app, scheme, pages):
    if not AXE_SCRIPT.exists():
        skip_outside_ci("axe-core is missing: run `npm ci`.")
    app = open_app("", PHONE_SIZE, has_touch=True, color_scheme=scheme)
    descent_color = {"light": "rgb(189, 75, 0)", "dark": "rgb(255, 162, 77)"}[scheme]
    expect(app.page.locator('[data-line="descent"]')).to_have_css("stroke", descent_color)
    app.page.add_script_tag(path=AXE_SCRIPT)
    for page in [page for page in pages if page != "embed"]:
        app.page.evaluate(GO_TO_URL, "/" + page.replace("playground", ""))
        expect(app.page).to_have_title(re.compile(PAGES[page]))
        app.wait_until_idle()
        if page == "playground":
            for tool in ("Fit by hand", "Predict", "Table"):
                app.select_tool(tool)
            app.fill_input("Price, row 1", "1,500")
        if page == "data":
            app.upload_file(b"a,b\n1,2\n3,\n4,5")
            app.page.wait_for_selector(".sheet", state="attached")
        assert app.get_overflow()[0] == 0, page
        if app.page.locator(PRODUCT_MARKUP).count():
            report = app.page.evaluate("scope => axe.run(scope)", PRODUCT_MARKUP)
            violations = [
                (violation["id"], violation["nodes"][0]["html"])
                for violation in report["violations"]
                if violation["impact"] in ("serious", "critical")
            ]
            assert violations == [], page
