"""Journey: train a network, overfit it, apply the fix, and check its gradients."""

import pytest
from playwright.sync_api import expect

from tests.helpers.reference_models import Oracle


def check_training_rmse(app):
    run = app.get_workspace_from_url().bench.run
    assert app.get_readout("training-miss") == pytest.approx(Oracle(run).compute_rmse(run.path[-1]))


def drag_point(app):
    curve = app.page.locator('[data-line="descent"]')
    path_before = curve.get_attribute("d")
    app.start_drag(app.locate_point(30), 0, -90)
    expect(curve).not_to_have_attribute("d", path_before)
    app.end_drag()
    workspace = app.get_workspace_from_url()
    assert ([row for row, _ in workspace.bench.run.edits], workspace.experiment.edits) == ([30], ())
    check_training_rmse(app)
    app.click("Undo")
    expect(curve).to_have_attribute("d", path_before)


def fix_overfitting(app):
    diagnosis = app.page.locator("[data-diagnosis]")
    app.fill_input("Type % held out", "75")
    app.fill_input("Type units", "16")
    expect(diagnosis).to_have_attribute("data-diagnosis", "overfitting")
    expect(app.page.locator("[data-held]")).to_have_count(45)
    overfitted_rmse = app.get_readout("held-miss")
    app.page.locator(".mend button").click()
    app.wait_until_idle()
    expect(diagnosis).not_to_have_attribute("data-diagnosis", "overfitting")
    assert app.get_readout("held-miss") < 0.6 * overfitted_rmse


def check_broken_gradient(app):
    app.open_tab("Check every parameter")
    app.select_combobox_option("Break a link", "Drop the activation's rate")
    failed_names = app.page.locator('[data-found="disagrees"] b').all_inner_texts()
    assert sorted(name[0] for name in failed_names) == ["b"] * 16 + ["w"] * 16


def test_network_is_trained_overfitted_fixed_and_checked(open_app):
    app = open_app("beyond_the_line")
    expect(app.page.locator("[data-piece]")).to_have_count(8)
    assert app.get_overflow() == [0, 0]
    drag_point(app)
    fix_overfitting(app)
    assert app.find_invalid_numbers() == []
    check_broken_gradient(app)
