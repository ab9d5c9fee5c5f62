"""Take the run away. Each file is made only when it is asked for."""

import streamlit as st

from lab.runs.beyond import describe
from lab.runs.desk import Desk
from lab.saving import curve_export, document, export
from lab.saving.shown import Shown
from ui.panels.beyond import common, words
from ui.shell import sharing


def files(desk: Desk) -> None:
    if not common.can_show(desk):
        return
    run, step = desk.bench.run, desk.bench.step
    with st.container(horizontal=True):
        sharing.download(
            "Experiment (JSON)",
            "experiment.json",
            lambda: document.save(Shown(bench=True).of(desk)),
        )
        sharing.download("Points (CSV)", "points.csv", lambda: export.points_csv(run, run.held))
        sharing.download("Step history (CSV)", "history.csv", lambda: curve_export.history_csv(run))
        name = f"{run.model}_step_{step}.py"
        sharing.download("NumPy script", name, lambda: curve_export.script(run, step))
    st.caption(words.WHAT_FILES_HOLD.format(run=describe.at_step(run, step)))
    st.markdown(f"**{words.PREVIEW}**")
    with st.container(key="script"):
        st.code(curve_export.script(run, step, with_data=False), "python")
