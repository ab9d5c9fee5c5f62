"""Hand the work in as one file, or carry on from such a file."""

from dataclasses import dataclass, field

import streamlit as st

from lab.challenges import sandbox
from lab.challenges.syllabus import syllabus
from lab.homework import gradebook
from lab.homework import hand_in as hand_ins
from lab.homework.hand_in import HandIn
from lab.homework.quiz_scores import Questions, compute_score, list_questions
from lab.runs.desk import Desk
from ui.panels.challenges import marks, words
from ui.panels.challenges.work import Work, current
from ui.shell import component, progress, seat, state, text, uploads

KEY = "hand-in"


@dataclass
class Opening:
    """A file that was uploaded. Nothing of the visitor's changes until they accept it."""

    upload: str = field(default_factory=uploads.new_key)
    offered: HandIn | None = None
    problem: str = ""
    #: Until the browser has taken its code and hints.
    accepted: HandIn | None = None
    done: bool = False

    def take(self) -> None:
        if file := state.value(self.upload):
            vars(self).update(vars(Opening()))
            try:
                self.offered = hand_ins.read(file.getvalue())
            except ValueError as problem:
                name = hand_ins.one_line(file.name, hand_ins.MAX_NAME)
                self.problem = words.NOT_OPENED.format(file=name, problem=problem)
            uploads.drop_streamlits_copy()

    def accept(self, asked: Questions) -> None:
        if self.offered:
            progress.replace_answers(asked, self.offered.answers)
        self.accepted, self.offered, self.done = self.offered, None, True

    def decline(self) -> None:
        self.offered = None


def _contents(work: HandIn, asked: Questions) -> str:
    """List the answers and hints in `work`.

    An exercise that has not been checked counts as unanswered, or the score would give it away.
    """
    checked = {
        name: answer
        for name, answer in work.answers.items()
        if answer.revealed or not name.startswith("exercise-")
    }
    scores = {
        kind: compute_score(work._replace(answers=checked), kind, asked[kind]) for kind in asked
    }
    lines = [
        words.ANSWERED[kind].format(
            answered=score.graded_count, right=score.right_count, questions=len(asked[kind])
        )
        for kind, score in scores.items()
    ]
    if other_course_count := sum(score.other_course_count for score in scores.values()):
        lines.append(words.OTHER_COURSE_ANSWERS.format(count=other_course_count))
    hints, solutions = gradebook.hints_used(work.hints)
    lines.append(words.HINTS_USED.format(hints=hints, solutions=solutions))
    return "\n".join(f"- {line}" for line in lines)


def _form(work: Work, opening: Opening, file: HandIn | None) -> None:
    def receive() -> None:
        work.receive(KEY)
        opening.accepted = None

    opened = opening.accepted and {"id": opening.upload, **hand_ins.to_json(opening.accepted)}
    own = {
        "file": file and hand_ins.to_json(file),
        "opened": opened,
        "longestName": hand_ins.MAX_NAME,
    }
    component.mount("hand_in", KEY, work.for_browser() | own, receive)


def _carry_on(opening: Opening, asked: Questions) -> None:
    st.subheader("Carry on from a hand-in", anchor=False)
    st.file_uploader(words.OPEN, key=opening.upload, on_change=opening.take, max_upload_size=1)
    if opening.problem:
        st.error(text.markdown(opening.problem))
    if opening.done:
        st.success(words.OPENED)
    if offered := opening.offered:
        lines = len(offered.code.splitlines())
        st.markdown(words.OFFERED.format(lines, name=text.markdown(offered.name or "?")))
        st.markdown(_contents(offered, asked))
        st.warning(words.WILL_REPLACE)
        with st.container(horizontal=True):
            st.button("Replace my work", type="primary", on_click=opening.accept, args=(asked,))
            st.button("Keep my work", on_click=opening.decline)


def hand_in(_: Desk) -> None:
    work, opening = current(), state.remember("opening", Opening)
    course = seat.course(wait=False)
    try:
        asked = list_questions(course)
    except ValueError as problem:
        st.error(text.markdown(str(problem)))
        return
    answers = progress.get_submitted_answers(asked)
    file = None if answers is None or not work.heard else HandIn("", "", answers, work.hints)
    left, right = st.columns(2, gap="large")
    with left, st.container(key="results-handed-in"):
        st.markdown(words.WHAT_IS_HANDED_IN)
        _form(work, opening, file)
        try:
            work.mark()
        except sandbox.BusyError as error:
            st.warning(str(error))
        marks.score(work, course.counted)
        every, counted = (
            zip(syllabus().every, marks.signs(work.marking), strict=True),
            syllabus(course.counted).challenges,
        )
        st.markdown(" · ".join(c.title + sign for c, sign in every if sign or c in counted))
        if file:
            st.markdown(_contents(file, asked))
    with right:
        _carry_on(opening, asked)
