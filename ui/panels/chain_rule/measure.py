"""Measure a slope by nudging."""

from fractions import Fraction

import numpy as np
import streamlit as st

from core.gradient_check import Probe, matching_digits
from lab.numbers.formatting import half_up, number
from lab.numbers.sums import LONGEST_RESULT, equals, worked
from lab.runs.desk import Desk
from lab.runs.report import loss_label, shown_loss
from lab.slopes.nudging import Nudge, curvature, formula_slope, loss_slice, nudge
from ui.panels.chain_rule import words
from ui.shell import palette
from ui.shell.text import tex
from ui.widgets import controls, figures, verdicts


def _explanation(probe: Probe, *, one_way: bool) -> str:
    if not curvature(probe):
        return words.W_CHANGES_NOTHING
    if one_way:
        return words.ONE_SIDED
    return words.PARABOLA


def _rise_over_run(high: Fraction, low: Fraction, run: Fraction) -> Fraction:
    return (high - low) / run


def _working(seen: Nudge, measured: float, true: float, source: str) -> str:
    losses = (seen.loss_high, seen.loss_low if measured else seen.loss_high)
    operands, slope, _ = worked(_rise_over_run, (*losses, seen.high - seen.low), measured, 6)
    (high, low, run), sign = operands, tex(equals(_rise_over_run, operands, slope))
    formula = number(half_up(true), 6, longest=LONGEST_RESULT)
    return (
        rf"\begin{{aligned}}\text{{measured}} &= \tfrac{{{tex(high)} - {tex(low)}}}{{{tex(run)}}}"
        rf"\\ &{sign} {tex(slope)}\\ \text{{{source}}} &= {tex(formula)}\end{{aligned}}"
    )


def measure(desk: Desk) -> None:
    experiment = desk.experiment.as_taught()
    picture, beside = st.columns([7, 5], gap="medium")
    with beside:
        probe = controls.probe(desk)
        curve = loss_slice(experiment.bowl, probe)
        h = controls.slide(desk, "nudge", "Size of the nudge, h", curve.nudges, 7)
        one_way = controls.switch(desk, "one-way", "Nudge one way only")
        seen, true = nudge(probe, h, both_ways=not one_way), formula_slope(probe)
        noise = probe.measure(h).noise
        # At the minimum both are rounding, and showing their digits would suggest a mismatch.
        measured, true = (0.0 if abs(v) <= noise else v for v in (seen.slope, true))
        if not one_way and matching_digits(measured, true) > 6:
            measured = true  # Or rounding could send the two to opposite sides of a tie.
        # A lesson measures a slope before it derives the formula, and asks before it tells.
        st.latex(_working(seen, measured, true, "tangent" if desk.home else "formula"))
        if not desk.home:
            formula = verdicts.formulas(experiment)[probe.parameter == "b"]
            st.markdown(words.FORMULA.format(formula=formula))
        if not desk.home or desk.view.revealed:
            st.markdown(_explanation(probe, one_way=one_way))

    here, *losses = (
        shown_loss(experiment, loss)
        for loss in (probe.loss_at(probe.value), seen.loss_low, seen.loss_high)
    )
    name = probe.parameter
    probes, ends = [seen.low, seen.high], curve.values[[8, -9]]
    # On a flat loss, Plotly would stretch the last digit's differences over the whole chart.
    heights = curve.losses if curvature(probe) else np.full_like(curve.values, here)
    figure = figures.new(experiment.labels[name], loss_label(experiment)).add_traces(
        [
            figures.line(curve.values, heights, "Loss", palette.DATA),
            figures.line(
                ends, here + true * (ends - probe.value), "Tangent", palette.EXACT, "dash"
            ),
            figures.line(probes, losses, "Secant", palette.OWN),
            figures.dots(probes, losses, None, palette.OWN, "diamond", 12),
            figures.dots([probe.value], [here], None, palette.DESCENT, size=12),
        ]
    )
    with picture:
        summary = words.SLICE_CHART.format(name=name, secant=number(measured), tangent=number(true))
        figures.show(desk, "measure", figure, summary)
