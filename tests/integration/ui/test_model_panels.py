"""The nonlinear models' panels: backpropagation, the parameter check and the downloads."""

import html
import math
import re
from dataclasses import replace

import numpy as np
import pytest

from lab.datasets.dataset import Column
from lab.numbers.formatting import as_typed, number
from lab.runs.beyond import describe
from lab.runs.beyond.bench import Bench, Look
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.saving import curve_export, document, export
from lab.slopes.written_route import route
from tests.helpers.app_test_page import RenderedApp, render_page, render_panel
from tests.helpers.dashboard import SMALL, make_model_run, make_random_dataset
from tests.helpers.reference_models import Oracle, make_training_config
from ui.panels.beyond import backpropagation, every_parameter, takeaway, words
from ui.shell import sharing, text
from ui.widgets import words as verdict_words

NETWORK = make_training_config(units=2, steps=9, holdout=0.25, penalty=0.1)
TRAINING_ROW, VALIDATION_ROW = int(np.argmin(NETWORK.held)), int(np.argmax(NETWORK.held))
DEGENERATE_RUNS = {
    "no points": make_training_config(([1], [2])).with_point(0, None),
    "one point": make_training_config(([1], [2]), steps=20),
    "constant x": make_training_config(([2, 2, 2], [1, 5, 9]), model="polynomial", steps=20),
    "constant y": make_training_config(
        ([1, 2, 3], [0, 0, 0]), activation="relu", loss="absolute", steps=20
    ),
    "one class": make_training_config(([1, 2, 3], [1, 1, 1]), model="logistic"),
    "saturated": make_training_config("gentoo", lr=1e6, steps=3),
    "diverged": make_training_config(optimiser="plain", lr=9, loss="huber", delta=1e40),
    "huge": make_training_config(
        (np.arange(5) * 1e49, [1e50, 0, -1e50, 3, 1]), holdout=0.5, penalty=1, steps=20
    ),
}
TABS = ("watch", "route", "census", "files")


def make_workspace(run=NETWORK, view=None, **choices):
    """In a choice's name, _ stands for -."""
    choices = {name.replace("_", "-"): choice for name, choice in choices.items()}
    return Desk(Experiment(run.data, run.edits), view, choices, bench=Bench(run, Look(step=4)))


def render_route(run=NETWORK, **choices):
    return render_panel(backpropagation.follow, make_workspace(run, **choices))


def render_check(run=NETWORK, **choices):
    return render_panel(every_parameter.check, make_workspace(run, **choices))


def count_hidden_derivatives(page):
    return page.markdown.count("?")


def parse_product(markdown):
    """Return the factors and the product in '…: a × (b) ≈ **c**'."""
    factors, product = re.fullmatch(r".*?: (.*) [=≈] \*\*(.*)\*\*", markdown).groups()
    numbers = [float(as_typed(text.strip("()"))) for text in (*factors.split(" × "), product)]
    return numbers[:-1], numbers[-1]


def parse_cells(page):
    """Return each parameter's verdict, formula value and measured value, by name."""
    pattern = r'data-parameter="(.*?)" data-found="(.*?)".*?<span>(.*?)</span><span>(.*?)</span>'
    cells = re.findall(pattern, re.sub("</?mark>", "", page.html[-1]))
    return {name: values for name, *values in cells}


def test_button_reveals_one_derivative_at_a_time_and_then_hides_all():
    page = render_route(beyond_row=TRAINING_ROW + 1)
    expected = route(NETWORK, NETWORK.path[0], 0, TRAINING_ROW)
    factors = [float(as_typed(factor)) for factor in expected.factors]
    assert (page.markdown[-1], count_hidden_derivatives(page)) == (words.FORWARDS, 6)
    for count in (1, 2, 3, 4):
        page.app.button("own-reveal-rate").click().run()
        assert count_hidden_derivatives(page) == 6 - count
        assert (
            page.markdown[-1]
            == f"{expected.arrows[-count].why} {words.SHARED * (count == 2)}".strip()
        )
        if count > 1:
            product = pytest.approx(math.prod(factors[-count:]), rel=1e-3)
            assert parse_product(page.markdown[-2]) == (factors[-count:], product)
        else:
            assert "×" not in page.markdown[-2]
    assert page.app.button("own-reveal-rate").proto.type == "primary"
    page.app.button("own-reveal-rate").click().run()
    assert count_hidden_derivatives(page) == 0
    assert parse_product(page.markdown[-2]) == (factors, float(as_typed(expected.product)))
    assert page.app.button("own-reveal-rate").proto.type == "secondary"
    page.app.button("own-reveal-rate").click().run()
    assert count_hidden_derivatives(page) == 6


@pytest.mark.parametrize(("link_count", "label"), [(4, "Go back one link"), (5, "Hide the rates")])
def test_button_label_names_its_next_action(link_count, label):
    assert render_route(links=link_count).app.button("own-reveal-rate").label == label


def test_positive_factor_with_a_power_of_ten_is_bracketed():
    run = make_model_run(SMALL, model="polynomial", degree=1, optimiser="plain", lr=1e5, steps=3)
    page = render_route(run, beyond_row=4, beyond_place="step", links=5)
    assert re.search(r"× \(\d[\d.]*×10\S+\) [=≈]", page.markdown[-2])


def test_chart_of_constant_targets_has_a_nonzero_height():
    (figure,) = render_route(DEGENERATE_RUNS["constant y"]).figures
    assert figure["layout"]["yaxis"]["range"] == pytest.approx([-0.15, 0.15])


def test_diagram_shows_each_node_and_derivative_of_the_chosen_parameter_and_step():
    run = replace(NETWORK, loss="absolute")
    page = render_route(run, beyond_row=3, beyond_parameter="b2", beyond_place="step", links=5)
    expected = route(run, run.path[4], 3, 2)
    sources, arrows, nodes = page.markdown[:2], page.markdown[2:4], page.markdown[4:-2:2]
    for markdown, node in zip(sources + nodes, (*expected.sources, *expected.nodes), strict=True):
        name = node.name.replace("|", r"\|")
        rule = words.RULE.format(rule=node.rule) * bool(node.rule)
        assert markdown == words.NODE.format(name=name, value=node.value) + rule
    for markdown, arrow in zip(arrows + page.markdown[5:-2:2], expected.arrows, strict=True):
        assert markdown == f":small[{arrow.rule}]  \n" * bool(arrow.rule) + arrow.rate
    assert page.markdown[-1].startswith(expected.arrows[1].why)


def test_fully_revealed_short_route_also_reveals_a_longer_one():
    page = render_route(beyond_parameter="v1", links=2)
    page.app.button("own-reveal-rate").click().run()
    page.app.selectbox("own-beyond-parameter").select("w1").run()
    assert count_hidden_derivatives(page) == 0


@pytest.mark.parametrize(("name", "index", "has_penalty"), [("w₂", 1, True), ("b₁", 2, False)])
def test_conclusion_has_the_derivative_over_all_training_rows(name, index, has_penalty):
    key = name.translate(str.maketrans("₁₂", "12"))
    page = render_route(beyond_parameter=key, beyond_place="step", links=5)
    derivative = number(Oracle(NETWORK).gradient(NETWORK.path[4])[index], 3)
    one_point = words.ONE_POINT.format(noun=NETWORK.data.noun, name=name)
    all_points = words.ALL_POINTS[has_penalty].format(slope=derivative, name=name)
    assert page.markdown[-1].endswith(f"{one_point} {all_points}")


def test_conclusion_says_that_a_validation_row_adds_nothing():
    page = render_route(beyond_row=VALIDATION_ROW + 1, links=5)
    assert page.markdown[-1].endswith(words.HELD_OUT)


@pytest.mark.parametrize(("link_count", "arrow_index"), [(2, -2), (5, 0)])
def test_question_hides_the_products_until_it_is_revealed(link_count, arrow_index):
    workspace = make_workspace(beyond_row=1, links=link_count)
    workspace.home = workspace.experiment
    page = render_panel(backpropagation.follow, workspace)
    assert page.markdown[-1] == route(NETWORK, NETWORK.path[0], 0, 0).arrows[arrow_index].why
    assert " × " not in page.markdown[-2]
    workspace.view = View(revealed=True)
    workspace.choose("links", None)
    page.app.run()
    assert (count_hidden_derivatives(page), len(parse_product(page.markdown[-2])[0])) == (0, 5)


def test_chart_shows_the_curve_the_chosen_point_and_the_validation_rows():
    page, (_, xs, ys) = render_route(beyond_place="step"), NETWORK.points
    default_row = np.flatnonzero(~NETWORK.held)[33]
    assert page.get_component_data("number-own-beyond-row")["value"] == default_row + 1
    page.click_chart_point(0, {"customdata": [7]})
    (figure,) = page.figures
    curve, _, residual, chosen, validation = figure["data"]
    oracle, parameters = Oracle(NETWORK), NETWORK.path[4]
    assert (curve["x"][0], curve["x"][-1]) == (xs.min(), xs.max())
    np.testing.assert_allclose(curve["y"], oracle.predict(parameters, np.array(curve["x"])), 1e-5)
    expected = [ys[7], *oracle.predict(parameters, xs[7:8])]
    assert [*residual["y"][:2], *chosen["x"]] == pytest.approx([*expected, xs[7]], rel=1e-5)
    np.testing.assert_allclose(validation["x"], xs[NETWORK.held], 1e-5)
    np.testing.assert_allclose(validation["y"], ys[NETWORK.held], 1e-5)
    margin = 0.15 * np.ptp(ys)
    assert figure["layout"]["yaxis"]["range"] == pytest.approx(
        [ys.min() - margin, ys.max() + margin]
    )


def test_caption_describes_the_point_with_escaped_units():
    data = replace(SMALL, y=Column("Mass", "*kg*"))
    page = render_route(make_model_run(data, steps=0), beyond_row=2)
    point = words.THE_POINT.format(noun="point", x="2 m", real="9 *kg*", z="−1", y="−0.4472")
    caption = re.sub(r"(?<=4472)\d+", "", page.app.caption[0].value)
    assert caption == f"{text.markdown(point)} {words.CLICK_A_POINT}"
    assert len(page.figures[0]["data"]) == 4


@pytest.mark.parametrize(("location", "step"), [("start", 0), ("step", 4)])
def test_check_lists_the_formula_and_measurement_of_every_parameter(location, step):
    page = render_check(beyond_place=location)
    cells, gradient = parse_cells(page), Oracle(NETWORK).gradient(NETWORK.path[step])
    for (verdict, *values), expected in zip(cells.values(), gradient, strict=True):
        assert verdict == "agrees"
        assert [float(as_typed(v)) for v in values] == pytest.approx([expected] * 2, rel=1e-3)
    columns = [re.findall("<b>(.*?)</b>", column) for column in page.html[-1].split("<ul>")[1:]]
    assert columns == [["w₁", "w₂"], ["b₁", "b₂"], ["v₁", "v₂", "c"]]
    counted = words.COUNTED[True].format(parameters=7, nudging=14, points=45, formula=1)
    assert (page.markdown, page.app.caption[0].value) == ([counted], words.WHY_SO_MANY[False])
    reason, label = html.escape(verdict_words.REASONS["agrees"]), verdict_words.VERDICTS["agrees"]
    assert "✗" not in page.html[0]
    assert 'data-brief="False"' in page.html[1]
    assert reason in page.html[1]
    assert f'title="{reason}"' in page.html[-1]
    assert f'aria-label="{label[2:]}">{label[0]}</i>' in page.html[-1]


@pytest.mark.parametrize(
    ("link", "failed_names", "node"),
    [("activation", "w₁ w₂ b₁ b₂", "sum"), ("input", "w₁ w₂ v₁ v₂", "w")],
)
def test_broken_link_fails_the_parameters_behind_it(link, failed_names, node):
    page = render_check(beyond_place="step", broken_link=link)
    failed = [name for name, (verdict, *_) in parse_cells(page).items() if verdict == "disagrees"]
    assert failed == failed_names.split()
    assert page.markdown[0] == f"{words.CAUGHT.format(4, parameters=7)} {words.ON_THE_ROUTE[link]}"
    assert re.findall(r"<b>(\w+)</b><span", page.html[0]) == [node]
    assert 'data-brief="True"' in page.html[1]
    assert html.escape(verdict_words.REASONS["disagrees"]) not in page.html[1]
    assert page.app.caption[0].value == words.WHY_SO_MANY[True]


def test_failed_check_shows_enough_digits_to_tell_the_values_apart():
    cells = parse_cells(render_check(replace(NETWORK, penalty=1e-5), broken_link="penalty"))
    failed = [values for verdict, *values in cells.values() if verdict == "disagrees"]
    assert failed
    assert all(formula != measured for formula, measured in failed)


def test_broken_link_without_a_measurable_effect_is_explained():
    polynomial = make_training_config(model="polynomial", degree=2, steps=9, penalty=0.1)
    page = render_check(polynomial, broken_link="penalty")
    assert page.markdown[0] == words.HIDDEN
    expected = [words.NOT_BROKEN, *(words.BREAKS[key] for key in ("input", "loss", "penalty"))]
    assert page.app.selectbox[0].options == expected
    assert render_check(polynomial, broken_link="loss").markdown[0].endswith(words.SOME_HIDE)


def test_check_of_large_data_reports_its_sample():
    page = render_check(make_model_run(make_random_dataset(500), units=1, steps=4))
    expected = words.COUNTED[False].format(parameters=4, nudging=8, points=400, formula=1)
    assert page.markdown == [expected]


def test_downloads_are_of_the_model_at_the_displayed_step(monkeypatch):
    files = {}
    monkeypatch.setattr(sharing, "download", lambda _, name, build: files.update({name: build()}))
    page = render_panel(takeaway.files, make_workspace())
    assert document.load(files.pop("experiment.json")).bench.run == NETWORK
    assert files == {
        "points.csv": export.points_csv(NETWORK, NETWORK.held),
        "history.csv": curve_export.history_csv(NETWORK),
        "network_step_4.py": curve_export.script(NETWORK, 4),
    }
    assert (
        page.app.code[0].value.strip() == curve_export.script(NETWORK, 4, with_data=False).strip()
    )
    assert describe.at_step(NETWORK, 4) in page.app.caption[0].value


@pytest.mark.parametrize("tab", TABS)
def test_each_tab_shows_its_own_panel(tab):
    page = RenderedApp(render_page("beyond_the_line", make_workspace(beyond_tab=tab)))
    has_dashboard = any("board-own" in e.proto.id for e in page.app.get("bidi_component"))
    has_check = any("census" in markup for markup in page.html)
    is_shown = has_dashboard, bool(page.charts), has_check, bool(page.app.code)
    assert is_shown == tuple(name == tab for name in TABS)


@pytest.mark.parametrize("panel", [backpropagation.follow, every_parameter.check, takeaway.files])
def test_untrainable_run_shows_only_an_escaped_warning(panel):
    run = make_model_run(replace(SMALL, y=Column("*y*")), model="logistic")
    page = render_panel(panel, make_workspace(run))
    assert page.text == text.markdown(words.SEE_THE_BOARD.format(problem=run.obstacle))


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("name", DEGENERATE_RUNS)
def test_degenerate_run_shows_no_exception_or_invalid_number(name, tab):
    run = DEGENERATE_RUNS[name]
    for link_count in (3, 5) if tab == "route" else (0,):
        workspace = make_workspace(run, beyond_tab=tab, beyond_place="step", links=link_count)
        workspace.bench.look = Look()
        page = RenderedApp(render_page("beyond_the_line", workspace))
        assert not re.search(r"\b(nan|inf|None)\b", page.text)
        assert bool(page.app.warning) == (run.obstacle is not None and tab != "watch")
