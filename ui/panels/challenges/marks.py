"""A marking, as the learner reads it."""

import streamlit as st

from lab.challenges import sandbox
from lab.challenges.feedback import Verdict
from lab.challenges.marking import Mark, Marking
from lab.challenges.syllabus import Counted, syllabus
from ui.panels.challenges import words
from ui.panels.challenges.work import OWNER, Work
from ui.shell import seat, text
from ui.widgets import full_python

SIGNS = {"passed": " ✓", "failed": " ✗", "unwritten": "", "unmarked": ""}


def signs(marking: Marking | None) -> list[str]:
    """For each challenge, optional ones too."""
    marks = marking.every if marking else []
    return [SIGNS[mark.status] for mark in marks] or [""] * len(syllabus().every)


def _unmarked(verdict: Verdict, waiting: bool) -> str:
    function = text.markdown(verdict.function)
    if waiting:
        # A limit of the sandbox decides nothing, but it often points to the learner's mistake.
        limit = text.markdown(str(verdict.problem)) if verdict.stopped else ""
        return f"{words.WAITS.format(function=function)} {limit}".strip()
    return words.CANNOT_BE_MARKED.format(function=function, why=text.markdown(str(verdict.problem)))


def feedback(mark: Mark, waiting: bool) -> None:
    if mark.status == "passed":
        st.success(words.PASSED.format(title=mark.challenge.title, praise=mark.praise))
    for verdict in mark.verdicts:
        function = text.markdown(verdict.function)
        if verdict.status == "unwritten":
            st.info(words.UNWRITTEN.format(function=function))
        elif verdict.status == "unmarked":
            st.info(_unmarked(verdict, waiting))
        elif verdict.status == "failed":
            said = words.NOT_RIGHT.format(function=function, likely=text.markdown(verdict.likely))
            (st.warning if verdict.because else st.error)(said)
            if verdict.failed and not verdict.because:
                st.code("\n".join(verdict.lines()), language=None, wrap_lines=True)
        for remark in verdict.remarks:
            st.caption(text.markdown(remark))


def score(work: Work, counted: Counted) -> None:
    """With the way to full Python if that is needed, or the reason that nothing could be run."""
    marking, awaited = work.marking and work.marking.counting(counted), work.awaited
    seat.report(marking)
    pending = marking is not None and marking.wants_more
    if pending and marking and not marking.verdicts:
        st.subheader(words.NOT_MARKED_YET, anchor=False)
    else:
        passed = marking.passed if marking else 0
        st.subheader(
            words.SCORE.format(passed=passed, total=len(syllabus(counted).challenges)), anchor=False
        )
    full_python.run("errand", awaited, OWNER, quiet=() if pending else ("run",))
    if not sandbox.enabled():
        st.info(words.RUNNER_OFF)
    if marking is None:
        return
    if pending and not full_python.is_allowed():
        full_python.ask_first(words.NEEDS_MORE if marking.verdicts else words.NEEDS_NUMPY)
    if marking.problem and not marking.verdicts:
        st.error(text.markdown(str(marking.problem)))


def outside(marking: Marking) -> None:
    """What happened in the lines around the functions."""
    if marking.problem:
        st.warning(words.OUTSIDE.format(problem=text.markdown(str(marking.problem))))
    for note in marking.notes:
        st.caption(text.markdown(note))
