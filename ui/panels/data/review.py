"""A table on offer: its columns, the reader's questions, and the points that it would give."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from core import models
from lab.runs.desk import Desk
from lab.runs.drawing import describe_points, drawn_rows
from lab.runs.experiment import Experiment
from lab.tables.cells import tidy
from lab.tables.offer import Offer
from lab.tables.options import Question
from lab.tables.reading import CodeQuestion, Reading
from lab.tables.table import Table
from ui.panels.data import file_lines, words
from ui.panels.data.file_lines import Paging
from ui.shell import palette, state, text
from ui.widgets import figures


def _points(run: Experiment) -> go.Figure:
    (_, xs, ys), rows = run.points, drawn_rows(run)
    figure = figures.over_x(run, run.data.y.axis).update_layout(margin_t=8)
    return figure.add_trace(figures.dots(xs[rows], ys[rows], None, palette.DATA, size=6))


def chart(desk: Desk, name: str, run: Experiment) -> None:
    summary = words.CHART.format(y=run.data.y.axis, x=run.data.x.label, points=describe_points(run))
    figures.show(desk, name, _points(run), summary)


def _both_fits(desk: Desk, question: CodeQuestion) -> None:
    """Each in its own chart: beside a code, the real points shrink to a dot."""
    columns = st.columns(len(question.fits))
    for at, (answer, data) in enumerate(question.fits.items()):
        run, meaning = Experiment(data), question.answers[answer]
        ends = [float(data.xs.min()), float(data.xs.max())]
        heights = [models.line(*run.exact, x) for x in ends]
        name = text.plotly(question.names[answer])
        figure = _points(run).add_trace(figures.line(ends, heights, name, palette.EXACT, "dash"))
        figure.update_xaxes(nticks=3)  # More would be turned on their side, on a projector.
        with columns[at]:
            figures.show(desk, f"asked-{at}", figure.update_layout(margin_t=24), meaning)


def _choose_column(offer: Offer, table: Table, axis: str, label: str) -> None:
    fields = {
        f"{n}. {field.column.label}": field
        for n, field in enumerate(table.fields, 1)
        if (not field.labels if axis == "x" else field.sort != "date")
    }
    current = next((name for name, f in fields.items() if f == offer.columns.get(axis)), None)

    def store(name: str) -> None:
        if name in fields:
            offer.choose(axis, fields[name])

    st.selectbox(label, **state.bind_options(f"column-{axis}", fields, current, store))


def _ask(offer: Offer, question: Question) -> None:
    answers = {text.markdown(meaning): answer for answer, meaning in question.answers.items()}
    given = getattr(offer.options, question.option)
    current = next((meaning for meaning, answer in answers.items() if answer == given), None)

    def store(meaning: str) -> None:
        if meaning in answers:
            offer.change(question.option, answers[meaning])

    still_open = question is offer.outcome
    if still_open:
        st.warning(text.markdown(words.CHOOSE_ONE.format(question=question)))
    if still_open or current:
        choice = state.bind_options(f"answer-{question.option}", answers, current, store)
        label, shown = text.markdown(str(question)), not still_open
        st.radio(
            label,
            horizontal=True,
            label_visibility="visible" if shown else "collapsed",
            **choice,
        )


def _outcome(desk: Desk, offer: Offer, accept: Callable[[Desk], None]) -> None:
    def use() -> None:
        if isinstance(offer.outcome, Reading):
            accept(Desk(Experiment(offer.outcome.data), choices=desk.choices))

    origin, outcome = offer.source, offer.outcome
    with st.container(horizontal=True, key="columns"):
        if origin and len(origin.sheets) > 1:
            choice = state.bind_options(
                "sheet", origin.sheets, origin.sheet, lambda name: offer.change("sheet", name)
            )
            st.selectbox("Sheet", format_func=tidy, **choice)
        if offer.table:
            _choose_column(offer, offer.table, "x", "x, the input")
            _choose_column(offer, offer.table, "y", "y, what to predict")
    for question in offer.asked.values():
        _ask(offer, question)
    if isinstance(outcome, Reading):
        run = Experiment(outcome.data)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(words.USE_POINTS.format(run.size), type="primary", on_click=use)
            if unused := offer.account and offer.account.unused:
                st.caption(words.LINES_NOT_USED.format(len(unused)), width="stretch")
        for note in outcome.notes:
            st.caption(text.markdown(note))
        chart(desk, "offered", run)
    elif not isinstance(outcome, Question):
        st.error(text.markdown(words.REFUSED.format(problem=outcome)))


def show(desk: Desk, offer: Offer, paging: Paging, accept: Callable[[Desk], None]) -> None:
    left, right = st.columns([4, 5], gap="medium")
    with left, st.container(key="verdict"):
        _outcome(desk, offer, accept)
    with right, st.container(key="file"):
        with st.container():
            if isinstance(offer.outcome, CodeQuestion):
                _both_fits(desk, offer.outcome)
        file_lines.corrections(offer)
        file_lines.show(offer, paging)
