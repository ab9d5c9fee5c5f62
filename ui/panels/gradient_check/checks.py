"""Gradient checks at several places, as a table."""

import math
import operator
from collections.abc import Iterable
from html import escape

import streamlit as st

from core.gradient_check import Slope, check_gradient
from core.losses import GradientFunction, Loss
from lab.numbers.formatting import number
from lab.numbers.sums import calculated
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.slopes.places import Place, places
from ui.panels.gradient_check import words
from ui.widgets import controls, verdicts
from ui.widgets import words as verdict_words


def _ratio(slope: Slope, pair: Iterable[verdicts.Digits], digits: int) -> str:
    """Formula ÷ measured, from the digits on show."""
    if not (abs(slope.measured) > slope.noise and math.isfinite(slope.formula)):
        return "–"
    shown = ["".join(text).replace(verdicts.NEARLY_ZERO, "0") for text in pair]
    ratio = calculated(operator.truediv, shown)
    return number(ratio, digits, longest=5) if math.isfinite(ratio) else "–"


def _slope_cells(name: str, slope: Slope, *, brief: bool) -> str:
    # A near miss needs enough digits to show why it disagrees.
    telling = slope.digits + 2 if slope.verdict == "disagrees" else 0
    pair = verdicts.side_by_side(slope, max(telling, 5 if brief else 10))
    cells = [f"<mark>{same}</mark>{rest}" for same, rest in pair]
    if slope.verdict == "flat" or not math.isfinite(slope.measured):
        cells.append("–")
    elif brief:
        cells.append(_ratio(slope, pair, max(telling, 3)))
    else:
        cells.append(str(slope.digits))
    return f'<th scope="row">{name}</th>' + "".join(f"<td>{cell}</td>" for cell in cells)


def table(
    experiment: Experiment,
    visited: Iterable[Place],
    gradient: GradientFunction | None = None,
    loss: str | Loss = "squared",
) -> None:
    """The right formula is shown digit by digit; a suspect one briefly, with its ratio."""
    brief = gradient is not None
    groups = []
    for label, w, b in visited:
        check = check_gradient(w, b, experiment.z, experiment.points.ys, gradient, loss)
        where = "" if brief else f"<small>w = {number(w)}, b = {number(b)}</small>"
        sentence = escape(verdict_words.REASONS[check.verdict])
        why = "" if brief else f"<small>{sentence}</small>"
        groups.append(
            f'<tbody><tr><th scope="row" rowspan="2"><b>{label}</b>{where}</th>'
            f"{_slope_cells('dw', check.dw, brief=brief)}"
            f'<td rowspan="2" title="{sentence}"><span data-verdict="{check.verdict}">'
            f"{verdict_words.VERDICTS[check.verdict]}</span>{why}"
            f"</td></tr><tr>{_slope_cells('db', check.db, brief=brief)}</tr></tbody>"
        )
    heads = (
        "Line",
        "Slope",
        "Formula",
        "Measured",
        "Ratio" if brief else "Matching digits",
        "Verdict",
    )
    head = "".join(f'<th scope="col">{title}</th>' for title in heads)
    st.html(
        '<div class="checks" tabindex="0" role="group" aria-label="Gradient checks">'
        f"<table><thead><tr>{head}</tr></thead>{''.join(groups)}</table></div>"
    )


def presets(desk: Desk, *keys: str) -> list[Place]:
    found = places(desk)
    return [found[key] for key in keys or found]


def checks(desk: Desk) -> None:
    visited = presets(desk, "start", "near", "far", "minimum")
    run = desk.experiment
    if not run.on_bowl:
        visited[-1] = Place(visited[-1].label, *run.best)
    dw, db = verdicts.formulas(run)
    st.markdown(words.CHECKING.format(dw=dw, db=db))
    above = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", key="own-place"):
        w, b = (
            controls.amount(desk, "own-w", "Your own w"),
            controls.amount(desk, "own-b", "Your own b"),
        )
        st.caption(words.ADD_A_ROW, width="stretch")
    if w is not None and b is not None:
        visited.append(Place("Yours", w, b))
    with above:
        table(run, visited, loss=run.scorer)
