"""The tables, figures, text and controls of each Gradient check panel."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from lab.runs.desk import Desk
from lab.runs.report import loss_label
from lab.slopes import words as slope_words
from lab.slopes.mistakes import MISTAKES
from lab.slopes.places import Place
from tests.helpers.app_test_page import render_panel
from tests.helpers.gradient_cases import (
    FLATS,
    PLANT,
    assert_trace,
    compute_mse,
    create_experiment,
    generate_experiment,
    get_axis_titles,
)
from tests.helpers.printed_numbers import assert_rounds_to, parse_number
from tests.helpers.sweeps import sample_cases
from ui.panels.gradient_check import words
from ui.panels.gradient_check.broken import Mystery, break_it, mystery, type_your_own
from ui.panels.gradient_check.checks import checks, table
from ui.shell import palette
from ui.shell.stored_entries import Entries
from ui.widgets import words as widget_words

START, NEAR, FAR, MINIMUM = (
    slope_words.START,
    slope_words.NEAR,
    slope_words.FAR,
    slope_words.MINIMUM,
)


def parse_html(panel):
    (markup,) = panel.html
    return ElementTree.fromstring(markup)


def read_table(panel):
    """Return, by row label, the verdict and the three cells of dw and of db."""
    groups = {}
    for body in parse_html(panel).iter("tbody"):
        assert [cell.text for cell in body.findall("tr/th")[1:]] == ["dw", "db"]
        cells = [["".join(cell.itertext()) for cell in row.findall("td")[:3]] for row in body]
        badge = body.find(".//span")
        verdict = badge.get("data-verdict")
        assert badge.text == widget_words.VERDICTS[verdict]
        assert body.find(".//td[@title]").get("title") == widget_words.REASONS[verdict]
        groups[body.findtext(".//b")] = (verdict, *cells)
    return groups


def read_verdicts(panel):
    return {label: verdict for label, (verdict, *_) in read_table(panel).items()}


def render_typed_formulas(workspace, **formulas):
    stores = {"formulas": Entries("formulas", values=formulas)}
    return render_panel(type_your_own, workspace, stores=stores)


def test_check_table_shows_ten_digits_at_four_presets():
    panel = render_panel(checks, Desk(PLANT))
    assert panel.markdown == [
        words.CHECKING.format(dw="dw = mean(2·error·x)", db="db = mean(2·error)")
    ]
    rows = read_table(panel)
    assert read_verdicts(panel) == {START: "agrees", NEAR: "agrees", FAR: "agrees", MINIMUM: "flat"}
    assert [cells[:2] for cells in rows[FAR][1:]] == [["154.0000000"] * 2, ["146.0000000"] * 2]
    assert all(12 <= int(cells[2]) <= 15 for cells in rows[FAR][1:])
    assert [cells[2] for cells in rows[MINIMUM][1:]] == ["–", "–"]
    root = parse_html(panel)
    far = root.findall(".//tbody")[2]
    assert [note.text for note in far.iter("small")] == [
        "w = −24, b = 113",
        widget_words.REASONS["agrees"],
    ]
    assert far.findtext(".//mark") == "154.0000000"
    headers = [cell.text for cell in root.findall(".//thead//th")]
    assert headers[2:5] == ["Formula", "Measured", "Matching digits"]


def test_custom_row_needs_both_parameters():
    panel = render_panel(checks, Desk(PLANT))
    panel.send_message("number-own-own-w", {"value": 1})
    assert len(read_table(panel)) == 4
    assert [caption.value for caption in panel.app.caption] == [words.ADD_A_ROW]
    panel.send_message("number-own-own-b", {"value": 0})
    verdict, dw, db = read_table(panel)["Yours"]
    assert (verdict, dw[0], db[0]) == ("agrees", "−10.00000000", "−5.000000000")
    panel.send_message("number-own-own-w", {"value": None})
    assert len(read_table(panel)) == 4


@pytest.mark.parametrize(
    ("loss", "formula", "at_minimum"),
    [("absolute", "mean(sign(error))", "kink"), ("huber", "mean(clip(error, ±δ))", "flat")],
)
def test_check_uses_the_playground_loss_and_its_minimum(loss, formula, at_minimum):
    panel = render_panel(checks, Desk(FLATS.with_settings(loss=loss)))
    assert f"db = {formula}" in panel.markdown[0]
    assert list(read_verdicts(panel).values()) == ["agrees"] * 3 + [at_minimum]


@pytest.mark.parametrize(
    ("w", "dw", "expected"),
    [
        (0, -34, ["−34.000", "−17.000", "2"]),
        (0, -17.0001, ["−17.00010", "−17.00000", "1.000006"]),
        (0, -17e6, ["−17,000,000", "−17.000", "1×10⁶"]),
        (0, 1e-30, ["≈ 0", "−17.000", "0"]),
        (0, np.inf, ["out of range", "−17.000", "–"]),
        (17 / 7, 5, ["5.0000", None, "–"]),
        (1e200, 5, ["5.0000", widget_words.CANNOT_MEASURE, "–"]),
    ],
)
def test_ratio_column(w, dw, expected):
    panel = render_panel(lambda _: table(PLANT, [Place("", w, 0)], lambda *_: (dw, 0)), Desk(PLANT))
    formula, measured, ratio = read_table(panel)[""][1]
    assert [formula, None if measured in ("0", "≈ 0") else measured, ratio] == expected
    assert parse_html(panel).findall(".//small") == []


def test_selected_bug_determines_the_table_and_the_loss_curve():
    panel = render_panel(break_it, Desk(PLANT.with_settings(steps=1)))
    panel.app.selectbox[0].set_value("two").run()
    assert read_table(panel)[START] == (
        "disagrees",
        ["−8.5000", "−17.000", "0.5"],
        ["−4.0000", "−8.0000", "0.5"],
    )
    assert read_verdicts(panel) == {START: "disagrees", FAR: "disagrees", MINIMUM: "flat"}
    (figure,) = panel.figures
    correct, buggy = figure["data"]
    assert_trace(correct, [0, 1], [22, compute_mse(PLANT, 1.7, 0.8)], palette.DESCENT)
    assert_trace(buggy, [0, 1], [22, compute_mse(PLANT, 0.85, 0.4)], palette.OWN)
    assert figure["layout"]["yaxis"]["type"] == "log"
    assert get_axis_titles(figure) == ["Step", loss_label(PLANT)]
    assert [caption.value for caption in panel.app.caption] == [words.SIGNS]
    outcome = slope_words.SHORT.format(1, rate=0.1, now=8.06, then=1)
    assert panel.charts[0].alt == words.LOSS_CHART.format(ending=outcome)
    assert panel.markdown == [
        words.BROKEN.format(dw="mean(error*x)", db="mean(error)"),
        f"**{outcome}**",
        slope_words.TWO.consequence,
    ]


def test_bug_panel_reports_a_hidden_bug_and_an_unstable_learning_rate():
    panel = render_panel(
        break_it, Desk(create_experiment([3], [5], lr=2), choices={"mistake": "sum"})
    )
    formulas, outcome, consequence = panel.markdown
    assert formulas == words.BROKEN.format(dw="2*sum(error*z)", db="2*sum(error)")
    assert outcome.endswith(slope_words.RATE_AT_FAULT.format(limit=1))
    assert consequence == slope_words.HIDES


def test_loss_curve_is_subsampled_clamped_and_ends_at_overflow():
    experiment = create_experiment([1, 2], [3, 5], lr=0.4, steps=1000)
    correct, buggy = render_panel(break_it, Desk(experiment)).figures[0]["data"]
    assert (correct["x"].size, correct["x"][-1]) == (400, 1000)
    assert correct["y"][-1] == pytest.approx(17e-12, rel=1e-9, abs=0)
    # With the wrong sign, each step multiplies the loss of 17 by 1.8².
    assert buggy["x"][-1] == (np.log(np.finfo(float).max) - np.log(17)) // np.log(1.8**2)


@pytest.mark.parametrize("seed", sample_cases(range(12), 4))
def test_ratio_follows_from_printed_derivatives(seed):
    workspace = Desk(
        generate_experiment(seed), choices={"mistake": ("two", "sum", "minus")[seed % 3]}
    )
    rows = read_table(render_panel(break_it, workspace))
    for formula, measured, ratio in (*rows[START][1:], *rows[FAR][1:]):
        assert_rounds_to(parse_number(formula) / parse_number(measured), ratio)


def test_typed_formula_is_stored_typeset_checked_and_run():
    panel = render_typed_formulas(Desk(PLANT.with_settings(steps=1)), db=7)
    assert [box.value for box in panel.app.text_input] == ["2*mean(error*x)", "2*mean(error)"]
    assert [alert.value for alert in panel.app.success] == [slope_words.NO_MISTAKE]
    assert [caption.value for caption in panel.app.caption] == [words.NAMES, "Read as"]

    panel.app.text_input[0].set_value("1/m*sum(error*x)").run()
    assert panel.app.session_state["stores"]["formulas"].changed == {"dw": "1/m*sum(error*x)"}
    assert panel.markdown[:2] == [
        r"$dw = \frac{1}{N} \cdot \sum\left(\text{error} \cdot x\right)$",
        r"$db = 2 \cdot \operatorname{mean}\left(\text{error}\right)$",
    ]
    assert panel.app.caption[-1].value == words.M_MEANS["N",]
    assert not panel.app.success
    assert slope_words.TWO.label in panel.app.warning[0].value
    assert read_verdicts(panel) == {START: "disagrees", FAR: "disagrees", MINIMUM: "flat"}
    assert_trace(panel.figures[0]["data"][1], [0, 1], [22, compute_mse(PLANT, 0.85, 0.8)])


@pytest.mark.parametrize(
    ("dw", "db", "meanings"), [("1/m", "2/m", ("N",)), ("m", "1/m", ("w", "N"))]
)
def test_meaning_of_m_is_reported_for_each_formula(dw, db, meanings):
    panel = render_typed_formulas(Desk(PLANT.with_settings(steps=1)), dw=dw, db=db)
    assert panel.app.caption[-1].value == words.M_MEANS[meanings]


@pytest.mark.parametrize(
    ("dw", "message"),
    [
        ("1/2m", "dw: " + slope_words.TWO_READINGS.format(below=2, name="m")),
        ("1/(w + 24)", slope_words.NOT_FINITE.format(name="dw")),  # At the "far" preset.
    ],
    ids=["syntax", "division by zero"],
)
def test_invalid_formula_shows_only_an_escaped_error(dw, message):
    panel = render_typed_formulas(Desk(PLANT), dw=dw)
    error = panel.app.error[0].value
    assert re.sub("[\\\\\u2060]", "", error) == message
    assert error.endswith(r"\.")
    assert (panel.html, panel.charts) == ([], [])


def test_overlong_formula_is_stored_up_to_twice_the_limit():
    panel = render_typed_formulas(Desk(PLANT))
    panel.app.text_input[1].set_value("1" * 401).run()
    assert panel.app.text_input[1].value == "1" * 400


def test_absolute_error_formulas_are_checked_without_a_run():
    formulas = {"dw": "mean(sign(error)*x)", "db": "mean(sign(error))"}
    panel = render_typed_formulas(Desk(PLANT, choices={"loss": "absolute"}), **formulas)
    assert [alert.value for alert in panel.app.success] == [slope_words.NO_MISTAKE]
    # At the "near" preset, the signs of the errors cancel in both derivatives.
    assert read_verdicts(panel) == {START: "agrees", NEAR: "flat", FAR: "agrees"}
    assert (panel.markdown[-1], panel.charts) == (words.SEE_ABSOLUTE, [])


def test_expensive_typed_run_is_shortened_for_both_curves():
    experiment = create_experiment(np.arange(98_500), np.arange(98_500), steps=6)
    constant = "+".join("0" * 76)  # With both formulas, 302 nodes allow 4 steps.
    panel = render_typed_formulas(Desk(experiment), dw=constant, db=constant)
    assert [trace["x"][-1] for trace in panel.figures[0]["data"]] == [4, 4]
    assert panel.app.caption[-1].value == words.SHORTENED.format(4)


def test_mystery_judges_each_guess_and_is_renewed():
    state = Mystery("minus")
    panel = render_panel(mystery, Desk(PLANT), mystery=state)
    app = panel.app
    assert panel.markdown == [words.HIDDEN.format(4)]
    assert list(read_verdicts(panel)) == [START, NEAR, FAR, MINIMUM]
    assert read_table(panel)[START][1] == ["17.000", "−17.000", "−1"]
    assert (app.radio[0].value, len(app.success), len(app.error)) == (None, 0, 0)

    app.radio[0].set_value("two").run()
    assert app.error[0].value == words.NOT_THAT.format(symptom=slope_words.TWO.symptom)
    app.radio[0].set_value("conventions").run()  # It gives the same values as "minus".
    answer = words.FOUND.format(dw=MISTAKES["minus"].dw, db=MISTAKES["minus"].db, finding="")
    assert app.success[0].value.startswith(answer)
    assert not app.error

    app.button[0].click().run()
    assert (state.key != "minus", app.radio[0].value, len(app.success)) == (True, None, 0)


def test_new_mystery_is_any_bug_but_the_current_one(monkeypatch):
    monkeypatch.setattr("random.choice", set)
    state = Mystery("sum", "two")
    state.renew()
    assert (state.key, state.guess, Mystery().key) == (set(MISTAKES) - {"sum"}, None, set(MISTAKES))


def test_mystery_reports_a_bug_that_the_data_hides():
    app = render_panel(
        mystery, Desk(create_experiment([3], [5])), mystery=Mystery("sum", "two")
    ).app
    assert app.info[0].value == words.CANNOT_BE_SEEN.format(finding=slope_words.HIDES)
    assert not app.error
