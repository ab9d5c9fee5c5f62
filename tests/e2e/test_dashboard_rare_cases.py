"""Rare dashboard layouts and WebGL behaviour, which only a browser can show."""

import math

import pytest
from playwright.sync_api import expect

from lab.datasets.catalog import builtin
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.runs.race.lineup import Race, Racer
from tests.helpers.page_object import build_url

pytestmark = pytest.mark.exhaustive
FLATS = Experiment(builtin())
RACE_VIEW = View(race=Race((Racer("momentum", 0.1),) * 5))
parametrize_projector_size = pytest.mark.parametrize("size", [(1024, 768), (1280, 720)], ids=str)


@parametrize_projector_size
def test_diagnosis_and_full_legend_fit_on_a_projector(open_app, size):
    app = open_app("?projector=1", size)
    app.select_tool("Standardise")
    assert app.page.locator(".diagnosis").evaluate("c => c.scrollHeight - c.clientHeight") <= 1
    assert app.get_overflow() == [0, 0]
    for tool in ("Standardise", "Fit by hand", "Pin this run"):
        app.select_tool(tool)
    for entry in app.page.locator(".scatter .legend span").all():
        expect(entry).to_be_in_viewport(ratio=0.98)


@parametrize_projector_size
def test_nonlinear_model_tabs_and_scores_fit_on_a_projector(open_app, size):
    app = open_app("beyond_the_line?projector=1", size)
    for tab in ("Backpropagation", "Check every parameter", "Watch it learn"):
        app.open_tab(tab)
        assert app.get_overflow() == [0, 0], tab
    app.select_option("Model", "polynomial")
    app.fill_input("Type % held out", "30")
    card = app.page.locator(".scores").bounding_box()
    last_column = app.page.locator('[data-readout="exact-miss"]').bounding_box()
    assert last_column["x"] + last_column["width"] <= card["x"] + card["width"]


@pytest.mark.parametrize("view", [View(step=3), RACE_VIEW], ids=["playback", "race"])
def test_optimizer_controls_fit_the_width_of_a_phone(open_app, view):
    run = FLATS.with_settings(optimiser="adam", loss="huber", batch=4, decay=0.1, lr=5000)
    app = open_app(build_url(Desk(run, view)), (390, 844), has_touch=True)
    assert app.get_overflow()[0] == 0
    right_edges = app.page.locator(".board :is(input, select, button, td):visible").evaluate_all(
        "controls => controls.map((control) => control.getBoundingClientRect().right)"
    )
    assert max(right_edges) <= 390


@pytest.mark.parametrize(
    ("chart", "width", "clause_count"),
    [("scatter", 1280, 2), ("scatter", 390, 1), ("race-map", 390, 2), ("race-map", 320, 1)],
)
def test_hint_shows_only_complete_clauses(open_app, chart, width, clause_count):
    app = open_app(build_url(Desk(FLATS, RACE_VIEW)) if chart == "race-map" else "", (width, 720))
    is_complete = app.page.locator(f".{chart} .hint").evaluate(
        """hint => [...hint.children]
          .filter((clause) => clause.offsetTop < hint.children[0].offsetTop + hint.clientHeight - 1)
          .map((clause) => clause.scrollWidth <= clause.clientWidth)"""
    )
    assert is_complete == [True] * clause_count


def test_optimizer_quiz_proofs_have_space_for_their_charts(open_app):
    app = open_app("challenges")
    app.click("Quiz", "tab")
    for number in ("8", "9", "10", "11"):
        app.click(number, "radio")
        app.page.get_by_test_id("stRadio").locator("label").nth(1).click()
        app.wait_until_idle()
        app.click("Show me")
        heights = app.page.locator(".plot:visible").evaluate_all(
            "plots => plots.map((plot) => plot.offsetHeight)"
        )
        assert len(heights) >= 2
        assert min(heights) > 150, number


@pytest.mark.parametrize("dx", [10, -10], ids=["released inside", "released outside"])
def test_surface_keeps_its_rotation_when_the_run_changes(open_app, dx):
    app = open_app(build_url(Desk(FLATS, View(picture="surface"))))
    plot = app.page.locator(".js-plotly-plot")
    expect(plot.locator("canvas").first).to_be_visible()
    get_camera = "plot => Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
    initial_camera, box = plot.evaluate(get_camera), plot.bounding_box()
    x, y = box["x"] + 25, box["y"] + box["height"] / 2
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    # Plotly's rotation per pixel depends on the frame rate, so drag until the camera has moved.
    for step in range(1, 45):
        app.page.mouse.move(x + dx * step, y)
        app.wait_for_frames()
        if step > 3 and math.dist(plot.evaluate(get_camera), initial_camera) > 0.5:
            break
    app.end_drag()
    camera = plot.evaluate("plot => [...'xyz'].map((k) => plot._fullLayout.scene.camera.eye[k])")
    assert math.dist(camera, initial_camera) > 0.2
    app.fill_input("Type a step count", "3")
    app.page.wait_for_function(
        """([x, y, z]) => {
          const plot = document.querySelector(".js-plotly-plot");
          const eye = plot?._fullLayout?.scene.camera.eye;
          if (plot?._fullData?.[1].x.length !== 4) return false;
          return Math.hypot(eye.x - x, eye.y - y, eye.z - z) < 0.05;
        }""",
        arg=camera,
    )
