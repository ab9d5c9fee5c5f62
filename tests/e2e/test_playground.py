"""Journey: edit points and settings, undo, and reload."""

import numpy as np
import pytest
from playwright.sync_api import expect

from lab.datasets.catalog import builtin
from lab.runs.experiment import Experiment
from tests.helpers.server import get_element_center

FLATS = Experiment(builtin())


def get_experiment(app):
    return app.get_workspace_from_url().experiment


def fit_slope(experiment):
    return np.polyfit(experiment.points.xs, experiment.points.ys, 1)[0]


def assert_all_charts_changed(app, paths_before):
    assert all(old != new for old, new in zip(paths_before, app.get_chart_paths(), strict=True))


def drag_point(app):
    paths, revision = app.get_chart_paths(), app.get_revision()
    axis_labels = app.page.locator(".axes").all_text_contents()
    app.start_drag(app.locate_point(3), 10, -200)
    preview_slope = app.get_readout("exact-slope")
    assert_all_charts_changed(app, paths)
    assert app.page.locator(".axes").all_text_contents() == axis_labels
    expect(app.page.locator(".check")).to_have_attribute("aria-busy", "true")
    assert app.get_revision() == revision  # The browser computes this preview.
    app.end_drag()
    assert [row for row, _ in get_experiment(app).edits] == [3]
    assert preview_slope == pytest.approx(fit_slope(get_experiment(app)))


def drag_learning_rate(app):
    paths, slider = app.get_chart_paths(), app.page.get_by_role("slider", name="Learning rate")
    app.start_drag(slider, -0.35 * slider.bounding_box()["width"], 0)
    assert_all_charts_changed(app, paths)
    preview_slope = app.get_readout("descent-slope")
    app.end_drag()
    experiment = get_experiment(app)
    assert experiment.lr < 0.01
    expected = fit_slope(experiment) * (1 - (1 - 2 * experiment.lr) ** 100)
    assert [preview_slope, app.get_readout("descent-slope")] == pytest.approx([expected] * 2)


def add_move_and_remove_point(app):
    app.page.mouse.dblclick(150, 290)
    app.wait_until_idle()
    x, y = dict(get_experiment(app).edits)[40]
    assert get_element_center(app.locate_point(40)) == pytest.approx((150, 290), abs=3)
    app.locate_point(40).press("ArrowUp")
    app.wait_until_idle()
    moved_x, moved_y = dict(get_experiment(app).edits)[40]
    assert (moved_x, moved_y > y) == (x, True)
    app.press_key("Delete")
    assert get_experiment(app).size == 40
    app.press_key("Control+z")
    assert dict(get_experiment(app).edits)[40] == (moved_x, moved_y)


def edit_table(app):
    app.select_tool("Table")
    _, y_before = get_element_center(app.locate_point(0))
    app.fill_input("Price, row 1", "300000")
    assert get_element_center(app.locate_point(0))[1] < y_before
    assert get_experiment(app).edits[0] == (0, (FLATS.data.xs[0], 300_000))


def test_edits_refit_the_line_and_survive_undo_and_reload(open_app):
    app = open_app()
    drag_point(app)
    before_slider = get_experiment(app)
    drag_learning_rate(app)
    app.click("Undo")
    assert get_experiment(app) == before_slider
    add_move_and_remove_point(app)
    app.drag(app.page.locator("[data-start]"), 80, -20)
    assert min(get_experiment(app).start) > 0
    edit_table(app)

    edited = get_experiment(app)
    app.reload()
    assert app.get_readout("exact-slope") == pytest.approx(fit_slope(edited))

    app.select_tool("Reset")
    assert get_experiment(app) == FLATS
