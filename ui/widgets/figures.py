"""The Plotly figures' shared look, and the marks that several of them use."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import ArrayLike

from core import models
from core.validate import Floats
from lab.numbers.formatting import number
from lab.runs.desk import Desk
from lab.runs.drawing import CROWD, LOG_DEPTH, date_ticks, drawn_rows, may_be_years
from lab.runs.experiment import Experiment
from lab.runs.sample import Sample
from ui.shell import palette, state, text

DATE_TICKS = 5
#: Across this many powers of ten, Plotly marks a log axis between them too.
LOG_SPANS = 0.5, 5
#: Streamlit adds its own button, which enlarges the figure, to Plotly's bar.
ONLY_FULLSCREEN = {
    "displayModeBar": True,
    "modeBarButtonsToRemove": [
        *("toImage", "zoom", "pan", "select", "lasso", "zoomIn", "zoomOut", "autoScale"),
        "resetScale",
    ],
}


def scale() -> float:
    return 1.5 if state.visit().projector else 1.0


def new(x_label: str, y_label: str, *, log_x: bool = False, log_y: bool = False) -> go.Figure:
    font = {"size": 13.5 * scale()}

    def axis(label: str, log: bool) -> dict[str, Any]:
        return {
            "title": {"text": text.plotly(label), "font": font, "standoff": 12 * scale()},
            "type": "log" if log else "linear",
            "tickfont": font,
            "nticks": 6,
            "exponentformat": "power",
            "minexponent": 4 if log else 7,
            "showgrid": True,
            "automargin": True,
            "fixedrange": True,
        }

    layout = {
        "xaxis": axis(x_label, log_x),
        "yaxis": axis(y_label, log_y) | {"separatethousands": True},  # x may be years.
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0, "font": font},
        # On the right, room for the button that enlarges it, which would hide a point.
        "margin": {"l": 4, "r": 30, "t": 28 * scale(), "b": 4},
        "modebar": {"color": "gray", "bgcolor": "rgba(0,0,0,0)"},
        "hovermode": "closest",
        "dragmode": False,
        "showlegend": True,
    }
    return go.Figure(layout=layout)


def over_x(experiment: Sample, y_label: str) -> go.Figure:
    """A figure whose x is the data's, with dates on the axis if that is what x stands for."""
    figure = new(experiment.data.x.label, y_label)
    ways, xs = date_ticks(experiment), experiment.data.xs
    if may_be_years(xs):
        figure.update_xaxes(tickformat=".12~g")
    for ticks in [way for way in ways if len(way) <= DATE_TICKS][:1] or ways[-1:]:
        values, labels = zip(*ticks, strict=True)
        figure.update_xaxes(tickvals=values, ticktext=labels)
    return figure


def line(
    xs: ArrayLike,
    ys: ArrayLike,
    name: str | None,
    colour: str,
    dash: str = "solid",
    width: float = 2.5,
) -> go.Scatter:
    style = {"color": colour, "dash": dash, "width": width * scale()}
    return go.Scatter(
        x=xs, y=ys, name=name, showlegend=bool(name), mode="lines", line=style, hoverinfo="skip"
    )


def dots(
    xs: ArrayLike,
    ys: ArrayLike,
    name: str | None,
    colour: str,
    symbol: str = "circle",
    size: float = 9,
    rows: Sequence[int] | None = None,
) -> go.Scatter:
    """Markers. With `rows`, a click on one chooses that row."""
    return go.Scatter(
        x=xs,
        y=ys,
        name=name,
        showlegend=bool(name),
        mode="markers",
        marker={"color": colour, "symbol": symbol, "size": size * scale(), "opacity": 0.9},
        unselected={"marker": {"opacity": 0.9}},
        customdata=[[row] for row in rows] if rows else None,
        hovertext=[f"{number(x, 6)}, {number(y, 6)}" for x, y in np.column_stack([xs, ys])]
        if rows
        else None,
        hoverinfo="text" if rows else "skip",
    )


def stems(
    xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: str, width: float
) -> go.Scatter:
    """Upright strokes, as one trace."""
    x, low, high = np.broadcast_arrays(xs, lows, highs)
    gaps = np.full(x.shape, np.nan)
    across, up = np.stack([x, x, gaps], -1).ravel(), np.stack([low, high, gaps], -1).ravel()
    return line(across, up, None, colour, width=width)


def scatter(experiment: Experiment, w: float, b: float, row: int) -> go.Figure:
    """The points, the line at (w, b), and one chosen point with its error."""
    xs, predictions = experiment.points.xs, models.line(w, b, experiment.z)
    ends = [xs.argmin(), xs.argmax()]
    fit = line(xs[ends], predictions[ends], "The line", palette.DESCENT)
    return with_chosen_point(experiment, fit, row, predictions[row])


def with_chosen_point(points: Sample, fit: go.Scatter, row: int, prediction: float) -> go.Figure:
    data, (_, xs, ys), rows = points.data, points.points, drawn_rows(points)
    return over_x(points, data.y.axis).add_traces(
        [
            fit,
            dots(xs[rows], ys[rows], None, palette.DATA, size=dot_size(rows), rows=rows.tolist()),
            stems([xs[row]], [ys[row]], [prediction], palette.OWN, 2.5),
            dots(
                [xs[row]],
                [ys[row]],
                f"{data.noun.capitalize()} {row + 1:,}",
                palette.OWN,
                "diamond",
                14,
            ),
        ]
    )


def loggable(values: Floats, first: float, depth: int = LOG_DEPTH) -> Floats:
    """Values for a log axis, which cannot reach zero: it stops where rounding takes over."""
    return np.maximum(values, (first or 1.0) * 10.0**-depth)


def dot_size(rows: ArrayLike) -> float:
    return 9 if np.size(rows) <= CROWD else 5


def _mark_log_axes(figure: go.Figure) -> None:
    """Between two powers of ten, Plotly would write 20 as a bare 2, or else as 2x10."""
    for name in ("x", "y"):
        if (axis := figure.layout[f"{name}axis"]).type != "log":
            continue
        values = np.concatenate([np.asarray(trace[name], float) for trace in figure.data])
        powers = np.log10(values[(values > 0) & (values < np.inf)])
        if powers.size and LOG_SPANS[0] < np.ptp(powers) < LOG_SPANS[1]:
            decades = range(int(powers.min()) - 1, int(powers.max()) + 1)
            digits = (1, 2, 5) if np.ptp(powers) < LOG_SPANS[1] / 2 else (1,)
            ticks = [float(f"{digit}e{power}") for power in decades for digit in digits]
            axis.update(tickvals=ticks, ticktext=[number(tick, longest=6) for tick in ticks])


def show(
    desk: Desk,
    name: str,
    figure: go.Figure,
    summary: str,
    on_click: Callable[[int], None] | None = None,
) -> None:
    """Draw a figure as tall as the screen allows. `summary` is the chart in words.

    `on_click` is given the row of a point that is clicked.
    """
    _mark_log_axes(figure)
    key = f"chart-{desk.name}-{name}"

    def choose() -> None:
        for point in state.value(key)["selection"]["points"]:
            if on_click and "customdata" in point:
                on_click(point["customdata"][0])

    on_select: Callable[[], None] | Any = choose if on_click else "ignore"
    with st.container(key=f"figure-{name}"):
        st.plotly_chart(
            figure,
            height="stretch",
            key=key,
            on_select=on_select,
            selection_mode="points",
            config=ONLY_FULLSCREEN,
            alt=summary,
        )
