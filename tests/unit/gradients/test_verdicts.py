"""The display of a gradient check's result."""

import math

import pytest

from core.gradient_check import Check, Slope
from tests.helpers.gradient_cases import FLATS, PLANT
from ui.widgets import verdicts, words


def create_slope(formula, measured, verdict="agrees", digits=3, noise=1e-12):
    return Slope(formula, measured, digits, verdict, 0.1, noise)


@pytest.mark.parametrize(
    ("slope", "expected"),
    [
        (create_slope(-1.23456, -1.23756), ["−1.23|46", "−1.23|76"]),
        (create_slope(2, 2), ["2.0000|", "2.0000|"]),
        (create_slope(1.5, 15, "disagrees", digits=0), ["|1.5000", "|15.000"]),
        (create_slope(3238.25 - 1e-9, 3238.25 + 1e-9), ["3,238.3|", "3,238.3|"]),
        (create_slope(1.00005, 1.00005), ["1.0001|", "1.0001|"]),
        (create_slope(123_456_789.0, 123_456_781.0), ["123,456,78|9", "123,456,78|1"]),
        (create_slope(0.5, 0.5, "flat"), ["|≈ 0", "|≈ 0"]),
        (create_slope(0, -0.5, "flat"), ["|0", "|≈ 0"]),
        (create_slope(0.5, 0.09, "disagrees", 0, noise=0.1), ["|0.50000", "|≈ 0"]),
        (create_slope(0.5, 0.09, "noisy", 0, noise=1), ["|0.50000", "|0.090000"]),
        (create_slope(2, math.nan, "noisy", 0), ["|2.0000", f"|{words.CANNOT_MEASURE}"]),
    ],
)
def test_values_are_split_after_their_matching_digits(slope, expected):
    assert ["|".join(digits) for digits in verdicts.side_by_side(slope, 5)] == expected


def test_formulas_follow_the_loss_and_the_input_name():
    assert verdicts.formulas(FLATS) == ("dw = mean(2·error·z)", "db = mean(2·error)")
    assert verdicts.formulas(PLANT.with_settings(loss="absolute")) == (
        "dw = mean(sign(error)·x)",
        "db = mean(sign(error))",
    )


def test_summary_has_the_overall_verdict_and_both_derivatives():
    check = Check(create_slope(1, 1), create_slope(2, 3, "disagrees", 0), "disagrees")
    assert verdicts.summary("Start", check) == {
        "place": "Start",
        "verdict": "disagrees",
        "label": words.VERDICTS["disagrees"],
        "sentence": words.REASONS["disagrees"],
        "slopes": ((("1.00000", ""), ("1.00000", "")), (("", "2.00000"), ("", "3.00000"))),
    }


def test_tally_counts_verdicts_in_order_of_severity():
    slopes = [create_slope(1, 1, verdict) for verdict in ("flat", "agrees", "kink", "agrees")]
    assert verdicts.tally(slopes) == tuple(
        (verdict, words.TALLIES[verdict].format(count), words.REASONS[verdict])
        for verdict, count in [("kink", 1), ("agrees", 2), ("flat", 1)]
    )


def test_paragraph_marks_matching_digits_and_accepts_another_reason():
    slope = create_slope(1.25, 1.26, "kink")
    values = words.BOTH_WAYS.format(formula="<mark>1.2</mark>5000", measured="<mark>1.2</mark>6000")
    prefix = f'<p><span data-verdict="kink">{words.VERDICTS["kink"]}</span> · {values}'
    assert verdicts.paragraph(slope) == f"{prefix} {words.REASONS['kink']}</p>"
    assert verdicts.paragraph(slope, "Reason.") == f"{prefix} Reason.</p>"
