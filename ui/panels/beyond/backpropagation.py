"""One point and one parameter: forwards with values, and backwards with rates."""

import math
from collections.abc import Callable

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from core.validate import Floats
from lab.course.choices import MOST_LINKS
from lab.numbers.formatting import number, quantity
from lab.numbers.sums import bracketed, calculated, equals
from lab.numbers.words import OUT_OF_RANGE
from lab.runs.beyond import routes, scores
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk
from lab.runs.drawing import drawn_rows, written_x
from lab.slopes import written_route
from lab.slopes.written_route import Arrow, Node, Route
from ui.panels.beyond import common, words
from ui.shell import palette, text
from ui.widgets import chains, controls, figures

SAMPLES = 160


def _node(node: Node) -> str:
    rule = words.RULE.format(rule=node.rule) if node.rule else ""
    return words.NODE.format(name=node.name.replace("|", r"\|"), value=node.value) + rule


def _diagram(route: Route, shown: int) -> None:
    def label(arrow: Arrow, from_the_end: int) -> str:
        if from_the_end > shown:
            return "?"
        return f":small[{arrow.rule}]  \n{arrow.rate}" if arrow.rule else arrow.rate

    links = len(route.factors)
    rates = map(label, route.arrows, (links, *range(links, 0, -1)), strict=False)
    with st.container(key=("first-route", "second-route")[route.followed]):
        chains.diagram([*map(_node, route.sources)], [*map(_node, route.nodes)], [*rates])


@np.errstate(all="ignore")
def _conclusion(run: Training, at: Floats, which: int, row: int) -> str:
    name = routes.names(run)[which]
    slope = number(float(run.objective(*run.training[2:]).gradient(at)[which]), 3)
    whole = words.ALL_POINTS[bool(run.strengths[which])].format(slope=slope, name=name)
    one = words.ONE_POINT.format(noun=run.data.noun, name=name)
    return f"{one} {words.HELD_OUT if run.held[row] else whole}"


def _multiplied(said: str, factors: list[str], product: str) -> None:
    """As text, which can wrap where five rates do not fit on a line."""
    sign = equals(lambda *each: math.prod(each), factors, product)
    written = " × ".join(f"({rate})" if "×" in rate else bracketed(rate) for rate in factors)
    st.markdown(said.format(factors=written, sign=sign, product=product))


def _explain(route: Route, shown: int, conclusion: Callable[[], str], *, multiply: bool) -> None:
    if not shown:
        st.markdown(words.FORWARDS)
    elif not multiply:
        is_whole_route = shown == len(route.factors)
        st.markdown(route.arrows[route.followed if is_whole_route else -shown].why)
    elif shown == len(route.factors):
        _multiplied(words.WHOLE_ROUTE, route.factors, route.product)
        st.markdown(f"{route.arrows[route.followed].why} {conclusion()}")
    else:
        factors = route.factors[-shown:]
        if shown > 1 and OUT_OF_RANGE not in factors:
            so_far = calculated(lambda *each: math.prod(each), factors)
            _multiplied(words.SO_FAR, factors, number(so_far))
        st.markdown(f"{route.arrows[-shown].why} {words.SHARED if shown == 2 else ''}")


@np.errstate(all="ignore")
def _figure(run: Training, at: Floats, row: int) -> go.Figure:
    _, xs, ys = run.points
    across = np.append(np.linspace(xs.min(), xs.max(), SAMPLES), xs[row])
    heights = scores.curve(run, at, run.inputs(across))
    fit = figures.line(across[:-1], heights[:-1], "The curve", palette.DESCENT)
    room = 0.15 * (float(np.ptp(ys)) or run.y_scale.sd)
    figure = figures.with_chosen_point(run, fit, row, float(heights[-1]))
    drawn = drawn_rows(run)
    if (held := drawn[run.held[drawn]]).size:
        rings = figures.dots(xs[held], ys[held], "Held out", palette.GOOD, "circle-open", 13)
        figure.add_trace(rings)
    return figure.update_yaxes(range=(ys.min() - room, ys.max() + room))


def _point(run: Training, row: int, route: Route) -> str:
    _, xs, ys = run.points
    x, real = written_x(run, float(xs[row])), quantity(float(ys[row]), run.data.y.unit)
    return words.THE_POINT.format(noun=run.data.noun, x=x, real=real, z=route.z, y=route.y)


def follow(desk: Desk) -> None:
    if not common.can_show(desk):
        return
    run, named = desk.bench.run, routes.names(desk.bench.run)
    with st.container(horizontal=True, vertical_alignment="bottom", key="route-choices"):
        at = common.weights(desk)
        row = controls.row(
            desk, int(np.flatnonzero(~run.held)[run.trained * 3 // 4]), run, "beyond-row"
        )
        options = {routes.plain(name): name for name in named}
        with st.container(width=130):
            key = controls.pick(desk, "beyond-parameter", "Parameter", options, menu=True)
        which = list(options).index(key)
        route = written_route.route(run, at, which, row)
        point = _point(run, row, route)
        st.caption(f"{text.markdown(point)} {words.CLICK_A_POINT}", width="stretch")
    links, usual = len(route.factors), MOST_LINKS if desk.view.revealed else 0
    shown = min(links, controls.position(desk, "links", range(MOST_LINKS + 1), usual))
    with st.container(key="route"):
        _diagram(route, shown)
    picture, beside = st.container(key="chain-panel").columns([1, 1.5], gap="medium")
    with beside:
        # Once every rate is on show, so is every rate of another parameter's longer route.
        following = 0 if shown == links else MOST_LINKS if shown + 1 == links else shown + 1
        st.button(
            "Hide the rates" if shown == links else "Go back one link",
            key=f"{desk.name}-reveal-rate",
            type="secondary" if shown == links else "primary",
            on_click=controls.setter(desk, "links", following),
        )
        # In a question the products are the answer, so only its own Reveal shows them.
        multiply = not desk.home or bool(desk.view.revealed)
        _explain(route, shown, lambda: _conclusion(run, at, which, row), multiply=multiply)
    with picture:
        summary, choose = (
            words.ROUTE_CHART.format(point=point),
            controls.choose_row(desk, "beyond-row"),
        )
        figures.show(desk, "route", _figure(run, at, row), summary, choose)
