"""The chain rule for one point, as a diagram whose rates are revealed one at a time."""

import math

import streamlit as st

from core.chain import chain
from core.models import line
from lab.numbers.formatting import quantity
from lab.numbers.sums import bracketed, equals
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.runs.report import shown_inputs
from lab.slopes.written_chain import Written, written
from ui.panels.chain_rule import words
from ui.shell import text
from ui.shell.text import tex
from ui.widgets import chains, controls, figures

CONVENTIONS = ("error", "e")
REVEALS = ("Reveal the first rate", "Reveal the next two", "Reveal the last rate", "Multiply")


def _factor(written: str) -> str:
    return tex(bracketed(written)) if "×" not in written else f"({tex(written)})"


def _sign(miss: str) -> str:
    """The rate from the prediction to the miss."""
    return "−1" if miss == "e" else "1"


def _diagram(links: Written, name: str, miss: str, shown: int) -> None:
    rates = (
        (1, f"{name} = {links.z}"),
        (2, "1"),
        (2, _sign(miss)),
        (3, f"2·{miss} = {links.square_per_miss}"),
    )
    nodes = (
        words.PREDICTION_NODE.format(prediction=links.prediction, name=name),
        words.MISS_NODE.format(name=miss, miss=links.miss, rule=words.MISS_RULE[miss]),
        words.SQUARE_NODE.format(name=miss, square=links.square),
    )
    sources = words.W_NODE.format(w=links.w), words.B_NODE.format(b=links.b)
    chains.diagram(sources, nodes, [rate if stage <= shown else "?" for stage, rate in rates])


def _explain(links: Written, name: str, miss: str, shown: int) -> None:
    said = (words.NO_RATES, words.FROM_W.format(name=name), words.FROM_B[miss], words.OF_A_SQUARE)
    if shown < len(said):
        st.markdown(said[shown])
        return
    lines = []
    for start, rate, product in (
        ("w", links.z, links.square_per_w),
        ("b", "1", links.square_per_b),
    ):
        factors = (rate, _sign(miss), links.square_per_miss)
        route, worked = words.ROUTE.format(name=start), r" \times ".join(map(_factor, factors))
        sign = tex(equals(lambda *each: math.prod(each), factors, product))
        lines.append(rf"&\text{{{route}}} & {worked} &{sign} {tex(product)}")
    st.latex(r"\begin{aligned}" + r"\\".join(lines) + r"\end{aligned}")
    st.markdown(words.PRODUCTS_STAY if miss == "e" else words.MULTIPLY)


def _point(experiment: Experiment, row: int, links: Written) -> str:
    data, x = experiment.data, float(experiment.points.xs[row])
    said = words.THE_POINT[experiment.standardised]
    return said.format(noun=data.noun, x=quantity(x, data.x.unit, 6), z=links.z, y=links.y)


def diagram(desk: Desk) -> None:
    experiment = desk.experiment
    picture, beside = st.container(key="chain-panel").columns([1, 2.3], gap="medium")
    with beside:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _, w, b = controls.place(desk)
            row = controls.row(desk, experiment.size * 4 // 5)
        z, y = float(shown_inputs(experiment)[row]), float(experiment.points.ys[row])
        shown = controls.position(desk, "rates", range(len(REVEALS) + 1), 0)
        miss = controls.chosen(desk, "convention", dict.fromkeys(CONVENTIONS))
        # A point that is on the line but for rounding has the chain of a line through it.
        through = (w, b) if abs(line(w, b, z) - y) > experiment.grain else (0.0, y)
        links = written(chain(*through, z, y, flipped=miss == "e"), w, b, y)
        point = _point(experiment, row, links)
        _diagram(links, experiment.input_name, miss, shown)
        with st.container(horizontal=True, vertical_alignment="center", key="chain-buttons"):
            # In a question the products are the answer, so only its own Reveal shows them.
            last_stage = len(REVEALS) - bool(desk.home and not desk.view.revealed)
            has_next = shown < last_stage
            st.button(
                REVEALS[shown] if has_next else "Hide the rates",
                key=f"{desk.name}-reveal-rate",
                type="primary" if has_next else "secondary",
                on_click=controls.setter(desk, "rates", shown + 1 if has_next else 0),
            )
            if shown == len(REVEALS) or miss == "e":
                controls.either(desk, "convention", words.OTHER_CONVENTION, *CONVENTIONS)
        with st.container(horizontal=True, vertical_alignment="center", key="chain-said"):
            _explain(links, experiment.input_name, miss, shown)
    with picture:
        summary = words.CHAIN_CHART.format(point=point, prediction=links.prediction)
        figure = figures.scatter(experiment, w, b, row)
        figures.show(desk, "chain", figure, summary, controls.choose_row(desk))
        st.markdown(f"{text.markdown(point)} :small[{words.CLICK_A_POINT}]")
