"""The yardstick: the playground as stock Streamlit would have it, with default settings."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st


@st.cache_data
def forty_flats() -> pd.DataFrame:
    rng = np.random.default_rng(7)
    sizes = rng.integers(40, 161, 40)
    prices = rng.normal(30_000 + 2_100 * sizes, 25_000).round(-2)
    return pd.DataFrame({"size": sizes, "price": prices})


st.set_page_config("Stock", layout="wide")
st.title("A line, by gradient descent")
rate = st.sidebar.slider("Learning rate", 0.001, 1.1, 0.02, 0.001, "%.3f")
steps = st.sidebar.slider("Steps", 1, 300, 100)
flats = st.sidebar.data_editor(forty_flats(), num_rows="dynamic", hide_index=True).dropna()

x, y = flats.to_numpy(float).T
z = (x - x.mean()) / x.std()
exact = np.polyfit(z, y, 1)
ws, bs, losses = [0.0], [0.0], [np.mean(y**2)]
for _ in range(steps):
    error = ws[-1] * z + bs[-1] - y
    ws.append(ws[-1] - rate * np.mean(2 * error * z))
    bs.append(bs[-1] - rate * np.mean(2 * error))
    losses.append(np.mean((ws[-1] * z + bs[-1] - y) ** 2))

ends = [x.argmin(), x.argmax()]
around = np.linspace(-1.2, 1.2, 41) * np.hypot(*exact)
w_grid, b_grid = exact[0] + around, exact[1] + around
bowl = ((w_grid[:, None] * z + b_grid[:, None, None] - y) ** 2).mean(axis=-1)
charts = {
    "Fit": [
        go.Scatter(x=x, y=y, mode="markers", name="Flats"),
        go.Scatter(x=x[ends], y=np.polyval(exact, z[ends]), mode="lines", name="Exact"),
        go.Scatter(x=x[ends], y=ws[-1] * z[ends] + bs[-1], mode="lines", name="Descent"),
    ],
    "Error": [go.Scatter(y=np.array(losses))],
    "Contours": [
        go.Contour(x=w_grid, y=b_grid, z=bowl, showscale=False),
        go.Scatter(x=np.array(ws), y=np.array(bs), mode="lines+markers"),
    ],
}
for column, (title, traces) in zip(st.columns(3), charts.items(), strict=True):
    scale = "log" if title == "Error" else "linear"
    figure = go.Figure(traces).update_layout(title=title, yaxis_type=scale, legend_orientation="h")
    column.plotly_chart(figure, key=title)
st.metric("€ per m²", f"{ws[-1] / x.std():,.0f}", f"exact {exact[0] / x.std():,.0f}")
