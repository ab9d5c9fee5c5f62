"""The Chain rule and Gradient check pages: tabs, the heading's controls, and degenerate data."""

import json
import re
import tomllib
from itertools import product

import numpy as np
import pytest

from lab.datasets.catalog import DATA, builtin
from lab.runs import words as run_words
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import link
from lab.slopes.mistakes import MISTAKES
from tests.helpers.app_test_page import TABS, AppTestPage, RenderedApp, render_page
from tests.helpers.format_fixtures import FORMAT_DIRECTORY
from tests.helpers.gradient_cases import (
    DEGENERATE_POINTS,
    FLATS,
    INVALID_NUMBER,
    PLANT,
    create_experiment,
)
from tests.helpers.sweeps import sample_cases
from ui.lesson import words as lesson_words
from ui.panels.chain_rule import words as chain_words
from ui.panels.gradient_check import words as check_words
from ui.widgets import words as widget_words

ALL_TABS = [tab for tabs in TABS.values() for tab in tabs]
STORED_TABS = json.loads((FORMAT_DIRECTORY / "choices-v1.json").read_text("utf-8"))["tabs"]
EXERCISES = tomllib.loads((DATA / "exercises.toml").read_text("utf-8"))["exercise"]
#: The keys of the charts on each tab, after "chart-own-".
CHART_KEYS = {
    "measure": ["measure"],
    "chain": ["chain"],
    "pulls": ["pull-points", "pull-dw", "pull-db"],
    "cost": ["cost"],
    "checks": [],
    "break": ["broken"],
    "typed": ["broken"],
    "mystery": [],
    "nudge-size": ["nudge-size"],
    "absolute": ["corners", "restless"],
}


def click_button(app, label):
    (button,) = [button for button in app.button if button.label == label]
    button.click().run()
    assert not app.exception


@pytest.mark.parametrize("tab", ALL_TABS)
def test_tab_renders_only_its_own_panel(tab):
    page = AppTestPage(PLANT, tab)
    assert [chart.id.partition("chart-own-")[2] for chart in page.charts] == CHART_KEYS[tab]
    widget_counts = len(page.app.selectbox), len(page.app.text_input), len(page.app.radio)
    assert widget_counts == (tab == "break", 2 * (tab == "typed"), tab == "mystery")
    assert (
        page.app.title[0].value == (chain_words if tab in TABS["chain_rule"] else check_words).TITLE
    )


@pytest.mark.parametrize(
    ("page", "label"), [(page, label) for page, tabs in STORED_TABS.items() for label in tabs]
)
def test_version_1_link_opens_its_tab(page, label):
    app = render_page(page, link.from_token(STORED_TABS[page][label]))
    (tab,) = [tab for tab in app.tabs if tab.children]
    if tab.label == widget_words.FURTHER:
        pills = tab.get("button_group")[0]
        assert pills.format_func(pills.value) == label
    else:
        assert tab.label == label
    assert len(app.tabs) <= 4


@pytest.mark.parametrize("tab", [tab for tab in ALL_TABS if tab != "checks"])
def test_squared_error_panel_ignores_the_playground_method(tab, custom_methods):
    custom = FLATS.with_settings(loss="absolute", optimiser="heavy-ball", lr=1000)
    actual, expected = (AppTestPage(run, tab, place="step") for run in (custom, FLATS))
    assert (actual.markdown, actual.html) == (expected.markdown, expected.html)
    assert [chart.spec for chart in actual.charts] == [chart.spec for chart in expected.charts]
    caption = actual.app.caption[0].value.replace("\\", "")
    assert caption == lesson_words.ONLY_ITS_POINTS.format(points="40 invented flats")


def test_challenges_page_offers_a_switch_to_plain_gradient_descent():
    workspace = Desk(FLATS.with_settings(loss="absolute", lr=1000))
    click_button(render_page("challenges", workspace), "Switch to it")
    assert (workspace.experiment, workspace.can_undo) == (FLATS, True)


def test_small_numbers_replace_the_experiment_until_undo():
    edited = FLATS.with_point(3, (80, 400_000))
    page = AppTestPage(edited, "checks")
    assert "dw = mean(2·error·z)" in page.text
    click_button(page.app, "Use small numbers")
    assert page.workspace.experiment == PLANT
    assert "dw = mean(2·error·x)" in page.text
    click_button(page.app, "Undo")
    assert page.workspace.experiment == edited


def test_standardize_toggle_changes_the_shared_experiment():
    page = AppTestPage(FLATS, "measure")
    page.app.toggle("standardise").set_value(False).run()
    assert page.workspace.experiment == Experiment(builtin(), standardised=False)


@pytest.mark.parametrize(
    ("exercise", "evidence"),
    list(zip(EXERCISES, ['"agrees"', '"disagrees"', chain_words.CANCEL, '"kink"'], strict=True)),
    ids=[exercise["id"] for exercise in EXERCISES],
)
def test_exercise_shows_its_evidence_only_after_a_prediction(exercise, evidence):
    workspace = Desk(FLATS, choices={"check-tab": "exercises", "exercise": exercise["id"]})
    page = RenderedApp(render_page("gradient_check", workspace))
    assert evidence not in "".join(page.html + page.markdown)
    page.app.radio[0].set_value(exercise["options"][0]["text"]).run()
    click_button(page.app, "Check my prediction")
    assert evidence in "".join(page.html + page.markdown)
    assert workspace.experiment == FLATS


@pytest.mark.parametrize(("scale", "tab"), sample_cases(product([1e-30, 1e31], ALL_TABS), 6))
def test_panel_shows_valid_numbers_at_extreme_scales(scale, tab):
    xs, ys = np.random.default_rng(0).normal(size=(2, 9)) * scale
    text = AppTestPage(create_experiment(xs, ys), tab, rates=4).text
    assert not re.search(r"\b(nan|inf|None)\b", text), text


DEGENERATE_CASES = [
    (name, is_standardized, tab, preset)
    for name, is_standardized, tab in product(DEGENERATE_POINTS, [True, False], ALL_TABS)
    for preset in ("start", "minimum")
    if preset == "start" or tab in ("measure", "chain", "pulls", "nudge-size")
]
#: Where rounding error is most likely to be displayed.
REQUIRED_CASES = [
    case
    for case in DEGENERATE_CASES
    if case[:2] == ("one point", True) or (case[0], case[3]) == ("perfect line", "minimum")
]


@pytest.mark.parametrize(
    ("name", "is_standardized", "tab", "preset"), sample_cases(DEGENERATE_CASES, 10, REQUIRED_CASES)
)
def test_panel_text_is_consistent_with_degenerate_data(name, is_standardized, tab, preset):
    experiment = create_experiment(*DEGENERATE_POINTS[name], standardised=is_standardized, lr=0.01)
    page = AppTestPage(experiment, tab, place=preset, rates=4, spot="on")
    text = page.text
    assert not re.search(INVALID_NUMBER, text), text
    if not experiment.z.any():
        claims = chain_words.PARABOLA, check_words.CENTRAL, widget_words.VERDICTS["noisy"]
        assert not any(claim in text for claim in claims), text
    if not experiment.has_slope:
        template = run_words.ONE_POINT if experiment.size == 1 else run_words.ONE_INPUT
        warning = page.app.warning[0].value.replace("\\", "")
        assert warning.startswith(template.format(noun=experiment.data.noun, x="x"))


@pytest.mark.parametrize(
    ("name", "key", "tab"),
    sample_cases(product(DEGENERATE_POINTS, MISTAKES, ["break", "mystery"]), 8),
)
def test_buggy_formula_never_shows_rounding_error_as_a_derivative(name, key, tab):
    text = AppTestPage(create_experiment(*DEGENERATE_POINTS[name], lr=0.01), tab, mistake=key).text
    assert not re.search(INVALID_NUMBER, text), text
