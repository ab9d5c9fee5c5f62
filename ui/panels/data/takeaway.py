"""Take the result away. Each file is made only when it is asked for."""

import streamlit as st

from lab.runs.desk import Desk
from lab.runs.report import describe_run
from lab.saving import export
from ui.board import board
from ui.panels.data import words
from ui.shell import sharing
from ui.shell.sharing import download

CHARTS = ("image", "scatter", "curve", "contours", "exact", "descent", "answer")


def files(desk: Desk) -> None:
    experiment = desk.experiment
    with st.container(horizontal=True, vertical_alignment="center", key="files"):
        sharing.experiment_file(desk)
        if experiment.size:
            step, run = desk.step, describe_run(experiment, desk.step)
            download("Points (CSV)", "points.csv", lambda: export.points_csv(experiment))
            download("Step history (CSV)", "history.csv", lambda: export.history_csv(experiment))
            name = f"descent_step_{step}.py"
            download("NumPy script", name, lambda: export.script(experiment, step))
            st.caption(words.WHAT_FILES_HOLD.format(run=run), width="stretch")
    with st.container(key="short-board"):
        board.show(desk, CHARTS)
