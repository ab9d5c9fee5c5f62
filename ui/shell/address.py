"""The address bar. An address names one state of the visit, so a reload or Back returns to it."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ui.shell import state


def _went_back_or_forward() -> bool:
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def carry() -> None:
    """A page switch would leave an empty address, naming the flats, in the history."""
    params = state.visit().params
    if params and not st.query_params and not _went_back_or_forward():
        st.query_params.from_dict(params)


def read() -> None:
    """On arrival, and after the browser's Back or Forward button, take what the address names."""
    if state.visit().params is None or _went_back_or_forward():
        state.visit().arrive(st.query_params.to_dict())


def write(params: dict[str, str]) -> None:
    if params != st.query_params.to_dict():
        st.query_params.from_dict(params)
