"""A page of panels on the playground's data, which ends with the exercises."""

from collections.abc import Mapping

import streamlit as st

from lab.datasets.catalog import builtin
from lab.runs import words as run_words
from lab.runs.desk import Desk
from lab.runs.diagnosis import shortage
from lab.runs.drawing import describe_points
from lab.runs.experiment import Experiment
from lab.runs.report import name_loss
from ui.board.terms import terms
from ui.lesson import exercises, words
from ui.shell import state, text
from ui.widgets import controls
from ui.widgets.controls import Tab

MAIN_TABS = 3


def _no_points(desk: Desk) -> None:
    with st.container(horizontal=True):
        st.button("Undo", on_click=desk.undo, disabled=not desk.can_undo)
        st.button("Reset", on_click=desk.reset)


def _symbols(desk: Desk) -> str | None:
    if not desk.experiment.size:
        return None
    run = desk.experiment.as_taught()
    meanings = terms(Desk(run), run.path.steps)
    names = (name for name in ("w", "b", "x", "z", "sd", "dw", "db") if name in meanings)
    return "\n\n".join([words.SYMBOLS, *(text.markdown(meanings[name]) for name in names)])


def _playgrounds_data(desk: Desk, tab: str) -> None:
    def standardise(on: bool) -> None:
        try:
            desk.apply({"standardised": on})
        except ValueError as problem:
            state.visit().notify(run_words.REFUSED.format(problem=problem))

    experiment = desk.experiment
    about = words.PLAYGROUNDS_POINTS if experiment.is_taught_case else words.ONLY_ITS_POINTS
    if tab == "checks" and not experiment.is_taught_case:
        about = words.WITH_ITS_LOSS
    st.caption(
        text.markdown(about.format(points=describe_points(experiment), loss=name_loss(experiment))),
        width="stretch",
        help=_symbols(desk),
    )
    small = Experiment(builtin("plant"), standardised=False)
    if experiment.data != small.data:
        st.button("Use small numbers", help=words.SMALL_NUMBERS, on_click=desk.put, args=(small,))
    elif desk.can_undo:
        st.button("Undo", key="undo-small", on_click=desk.undo)
    st.toggle("Standardise", **state.bind("standardise", experiment.standardised, standardise))


def _exercises_data(desk: Desk) -> None:
    run = exercises.current(desk).desk.experiment
    about = words.EXERCISES_POINTS[run.standardised]
    said = about.format(points=describe_points(run), title=run.data.title)
    st.caption(text.markdown(said), width="stretch")


def _warning(run: Experiment) -> None:
    if message := shortage(run.as_taught()):
        zeroed = run.size and run.standardised
        st.warning(text.markdown(f"{message} {words.ZEROED if zeroed else ''}"))


def show(desk: Desk, title: str, name: str, tabs: Mapping[str, Tab]) -> None:
    if not desk.experiment.size:
        tabs = {key: tab._replace(panel=_no_points) for key, tab in tabs.items()}
    tabs = {**tabs, "exercises": Tab("Exercises", exercises.panel)}
    tab = controls.chosen(desk, name, tabs)
    on_own_data = tab != "exercises"
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", key="heading"):
        st.title(title, anchor=False, width="content")
        if on_own_data:
            _playgrounds_data(desk, tab)
        else:
            _exercises_data(desk)
    with st.container():
        if on_own_data:
            _warning(desk.experiment)
    controls.tabs(desk, name, tabs, MAIN_TABS)
