"""Drop a class's files, and get a gradebook."""

from html import escape

import plotly.graph_objects as go
import streamlit as st

from lab.challenges import sandbox
from lab.challenges.marking import Mark
from lab.challenges.syllabus import syllabus
from lab.homework import gradebook, quiz_scores
from lab.homework.bundle import MOST_SUBMISSIONS
from lab.homework.gradebook import Cell, Graded
from lab.runs.desk import Desk
from ui.panels.grading import words
from ui.panels.grading.batch import Batch
from ui.shell import palette, seat, sharing, state, text
from ui.widgets import figures, full_python

SIGNS = {"passed": "✓", "failed": "✗", "unwritten": "–", "unmarked": "?"}
COUNTS = ("quiz", "exercises", "hints", "solutions")


def _in_the_sandbox(batch: Batch) -> None:
    place, total = st.empty(), len(batch.bundle.submissions)
    for done in batch.grade():
        place.progress(done / total, words.GRADING.format(done=done, total=total))
    place.empty()


def _in_the_browser(batch: Batch) -> None:
    batch.advance()
    at, errand = batch.running or (0, None)
    with st.container():
        if errand and not full_python.is_allowed():
            full_python.ask_first(words.NEED_NUMPY.format(len(batch.waiting)))
        elif errand:
            done, total = batch.in_browser, batch.in_browser + len(batch.waiting)
            st.progress(done / total, words.GRADING_IN_BROWSER.format(done=done, total=total))
    full_python.run("grading", errand, f"{batch.name}-{at}", quiet=("start", "run"))


def _commonest(desk: Desk, graded: list[Graded]) -> None:
    if not (mistakes := gradebook.commonest(graded)):
        return
    labels, counts = zip(*mistakes, strict=True)
    figure = figures.new(words.SUBMISSIONS, "").add_trace(
        go.Bar(
            x=counts,
            y=[text.plotly(label) for label in labels],
            orientation="h",
            marker={"color": palette.OWN},
            text=counts,
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
    )
    figure.update_layout(showlegend=False, margin={"t": 4, "r": 52})
    figure.update_xaxes(dtick=max(1, counts[0] // 5), range=[0, 1.15 * counts[0]])
    places = [max(len(labels), gradebook.COMMONEST / 2) - 0.5, -0.5]
    figure.update_yaxes(type="category", range=places, showgrid=False, dtick=1)
    st.subheader("The commonest mistakes", anchor=False)
    figures.show(desk, "mistakes", figure, "; ".join(f"{m}: {n}" for m, n in mistakes))


def _line(one: Graded, row: dict[str, Cell]) -> str:
    def cell(column: str, kind: str = "") -> str:
        return f'<td class="{kind}">{escape(str("" if row[column] is None else row[column]))}</td>'

    def signs(marks: list[Mark]) -> str:
        each = (f'<i class="{mark.status}">{SIGNS[mark.status]}</i>' for mark in marks)
        return f"<td>{''.join(each)}</td>"

    marks, extras = (one.marking.marks, one.marking.extras) if one.marking else ([], [])
    said = f"<b>{escape(str(row['mistakes']))}</b> {escape(str(row['note']))}"
    path = one.submission.file
    file = f'<td class=file title="{escape(path)}">{escape(path.rpartition("/")[2])}</td>'
    return (
        f"<tr>{cell('name', 'who')}{cell('passed')}{signs(marks)}{signs(extras)}"
        f"{''.join(map(cell, COUNTS))}<td class=said>{said}</td>{file}</tr>"
    )


def _table(graded: list[Graded], rows: list[dict[str, Cell]]) -> None:
    """Not Streamlit's own grid, whose download would let a student's text run as a formula."""
    head = "".join(f"<th scope=col>{name}</th>" for name in words.COLUMNS)
    body = "".join(map(_line, graded, rows, strict=True))
    st.html(
        f'<div class="sheet gradebook" tabindex="0" role="group" aria-label="Gradebook"><table>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
    among = syllabus(graded[0].counted)
    counted, extras = (
        ", ".join(c.title for c in listed) for listed in (among.challenges, among.extras)
    )
    st.caption(words.KEY.format(counted=counted, extras=extras or "–"))


def grade_a_class(desk: Desk) -> None:
    if not sandbox.enabled():
        st.info(words.RUNNER_OFF)
        return
    course = seat.course()
    try:
        asked = quiz_scores.list_questions(course)
    except ValueError as problem:
        st.error(text.markdown(str(problem)))
        return
    batch = state.remember("batch", Batch)
    left, right = st.columns(2, gap="large")
    with left:
        label = (
            words.ADD if batch.bundle.submissions else words.UPLOAD.format(most=MOST_SUBMISSIONS)
        )
        st.file_uploader(label, key=batch.upload, accept_multiple_files=True, on_change=batch.take)
        with st.container():
            if batch.problem:
                st.error(words.REFUSED.format(problem=text.markdown(batch.problem)))
        _in_the_sandbox(batch)
        _in_the_browser(batch)
        if not (graded := [one.counting(course.counted) for one in batch.graded]):
            st.caption(words.HOW)
            return
        rows = gradebook.rows(graded, asked)
        st.markdown(f"**{gradebook.summary(graded, asked)}**")
        if batch.bundle.others:
            st.caption(text.markdown(gradebook.passed_over(batch.bundle.others)))
        with st.container(horizontal=True):
            sharing.download("Gradebook (CSV)", "marks.csv", lambda: gradebook.to_csv(rows))
            st.button("Remove these files", on_click=batch.clear)
    with right:
        _commonest(desk, graded)
    _table(graded, rows)
