"""The bowl in three dimensions. Plotly draws it, over a place that the board leaves empty."""

import plotly.graph_objects as go
import streamlit as st

from lab.runs.convergence import crawls
from lab.runs.desk import Desk
from lab.runs.report import loss_label
from lab.runs.surface import surface
from ui.board import words
from ui.shell import palette, text
from ui.widgets import figures

#: A blue that shows on both themes. Streamlit does not swap the colours of a colour scale.
SHADES = ((0, "#2779b8"), (1, "#a9d3f0"))


def figure(desk: Desk) -> go.Figure:
    run, size = desk.experiment, figures.scale()
    found = surface(run, desk.step)
    rings = {"show": True, "color": SHADES[0][1], "highlight": False}
    bowl = go.Surface(
        x=found.ws,
        y=found.bs,
        z=found.losses,
        colorscale=SHADES,
        opacity=0.4,
        showscale=False,
        hoverinfo="skip",
        contours={"x": {"highlight": False}, "y": {"highlight": False}, "z": rings},
    )
    name = words.LEAVES if found.leaves else words.CRAWLS if crawls(run) else "Descent"
    path = go.Scatter3d(
        **dict(zip("xyz", found.path, strict=True)),
        name=name,
        line={"color": palette.DESCENT, "width": 6 * size},
        marker={"color": palette.DESCENT, "size": 4 * size},
        hovertemplate="w %{x:,.4r}<br>b %{y:,.4r}<br>loss %{z:,.4r}<extra></extra>",
    )
    lowest = go.Scatter3d(
        x=[run.best.w],
        y=[run.best.b],
        z=[run.floor],
        name="Minimum",
        mode="markers",
        marker={"color": palette.EXACT, "symbol": "diamond", "size": 6 * size},
        hoverinfo="name",
    )
    font = {"size": 12 * size}
    axes = {
        f"{axis}axis": {
            "title": {"text": text.plotly(label), "font": font},
            "tickfont": font,
            "nticks": 4,
            "exponentformat": "power",
            "minexponent": 7,
            "separatethousands": True,
            "showspikes": False,
            "gridcolor": "rgba(128,128,128,0.35)",
        }
        for axis, label in zip("xyz", (*run.labels.values(), loss_label(run)), strict=True)
    }
    scene = {
        **axes,
        "aspectmode": "manual",
        "aspectratio": {"x": 1.2, "y": 1.2, "z": 0.8},
        "camera": {"eye": {"x": 1.7, "y": 0.8, "z": 0.95}, "center": {"z": -0.32}},
    }
    layout = {
        "scene": scene,
        "margin": dict.fromkeys("lrtb", 0),
        "legend": {"x": 0, "y": 1, "font": font, "bgcolor": "rgba(0,0,0,0)"},
    }
    return go.Figure([bowl, path, lowest], layout)


def show(desk: Desk) -> None:
    with st.container(key=f"surface-{desk.name}"):
        st.plotly_chart(
            figure(desk),
            height="stretch",
            key=f"chart-{desk.name}-surface",
            config={"displayModeBar": False, "scrollZoom": False},
            alt=words.SURFACE_CHART,
        )
