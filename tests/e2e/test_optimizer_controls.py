"""Journey: change the optimizer, step through its updates, and race it against the others."""

import pytest
from playwright.sync_api import expect

from lab.datasets.catalog import builtin
from lab.runs.experiment import Experiment
from tests.helpers import reference_optimizers

FLATS = Experiment(builtin())


def compute_final_slope(app):
    run = app.get_workspace_from_url().experiment
    return reference_optimizers.compute_path(run)[-1, 0] / run.points.xs.std()


def get_race_column(app, name):
    return app.page.locator(f"[data-racer]:visible td.{name}").all_inner_texts()


def preview_batch_size(app):
    """Python computes this preview, and it must change neither the URL nor the layout."""
    slider = app.page.get_by_role("slider", name="Batch")
    url, slider_box, paths = app.page.url, slider.bounding_box(), app.get_chart_paths()
    app.start_drag(slider, -slider_box["width"] / 4, 0)
    app.wait_until_idle(is_dragging=True)
    preview_slope = app.get_readout("descent-slope")
    assert app.get_chart_paths() != paths
    assert (app.page.url, slider.bounding_box()) == (url, slider_box)
    app.end_drag()
    assert app.get_workspace_from_url().experiment.batch
    assert preview_slope == pytest.approx(compute_final_slope(app))
    app.click("Undo")


def cancel_point_drag(app):
    paths = app.get_chart_paths()
    app.start_drag(app.locate_point(38), 0, -130)
    app.wait_until_idle(is_dragging=True)
    assert app.get_chart_paths() != paths
    app.page.keyboard.press("Escape")
    app.end_drag()
    assert (app.get_chart_paths(), app.get_workspace_from_url().experiment.edits) == (paths, ())


def release_slider_during_preview_request(app):
    """Streamlit merges the two messages. The edit must be acknowledged without a retry."""
    app.page.get_by_label("Steps", exact=True).evaluate(
        """slider => {
          const originalSetTimeout = setTimeout;
          const RETRY_MS = 3000;
          window.setTimeout = (action, ms) => (ms >= RETRY_MS ? 0 : originalSetTimeout(action, ms));
          slider.valueAsNumber -= 3;
          for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type));
        }"""
    )
    app.wait_until_idle()
    assert app.get_workspace_from_url().experiment.steps < 100
    app.click("Undo")


def step_through_updates(app):
    app.select_tool("Step by step")
    app.click("Step")
    assert app.get_readout("step") == 1
    b = reference_optimizers.compute_path(app.get_workspace_from_url().experiment)[1, 1]
    expect(app.page.locator("[data-sum=b]")).to_contain_text(f"{b:,.0f}")
    expect(app.page.locator("[data-arrow][d]").first).to_be_attached()
    app.page.get_by_role("slider", name="Current step").press("End")
    app.wait_until_idle()


def run_race(app):
    app.click("Race methods")
    assert get_race_column(app, "arrival")[:2] == ["47", "–"]
    assert get_race_column(app, "read")[0] == "1,880"
    dash_patterns = app.page.locator(".race-map [data-lane]").evaluate_all(
        "lines => lines.map((line) => getComputedStyle(line).strokeDasharray)"
    )
    assert len(set(dash_patterns)) == 5
    assert app.get_overflow() == [0, 0]
    app.select_option("Race on", "saddle")
    app.drag(app.page.locator(".race-map [data-start]"), -30, 10)
    assert app.get_workspace_from_url().view.race.start[0] < -0.5
    assert app.find_invalid_numbers() == []
    app.click("← Leave the race")
    assert app.get_workspace_from_url().view.race is None


def test_optimizer_is_changed_previewed_stepped_and_raced(open_app):
    app = open_app()
    optimizer_select = app.page.get_by_label("Optimiser")
    expect(optimizer_select).to_be_hidden()
    app.select_tool("Method")
    preview_batch_size(app)
    app.select_option("Optimiser", "adam")
    assert app.get_workspace_from_url().experiment.lr >= 1000
    assert app.get_readout("descent-slope") == pytest.approx(compute_final_slope(app))
    assert app.get_overflow() == [0, 0]

    # Fragment reruns must reuse the hidden components, and add no elements.
    preview_component = app.page.locator("[class*=st-key-held-]").element_handle()
    hidden_elements = app.page.locator(".st-key-unseen *")
    hidden_element_count = hidden_elements.count()
    cancel_point_drag(app)
    release_slider_during_preview_request(app)
    step_through_updates(app)
    assert hidden_elements.count() == hidden_element_count
    assert preview_component.evaluate("element => element.isConnected")

    run_race(app)
    expect(optimizer_select).to_have_value("adam")
    app.click("Close, and go back to plain descent on squared error")
    assert app.get_workspace_from_url().experiment == FLATS
    expect(optimizer_select).to_be_hidden()
