"""Put a question on the page: its own desk, the panels it names, and its options."""

from collections.abc import Callable, Sequence

import streamlit as st

from lab.course.attempts import Attempt
from lab.course.facts import fill
from lab.course.files import Kind
from lab.course.questions import Question
from lab.runs.desk import Desk
from ui.board import board
from ui.lesson import words
from ui.panels.beyond import backpropagation, every_parameter
from ui.panels.chain_rule import chain, cost, measure, pulls
from ui.panels.gradient_check import absolute, broken, checks, nudge_size
from ui.shell import seat, sharing, state, text

#: What a question's `before` and `after` can name, besides the board's parts.
PANELS: dict[str, Callable[[Desk], None]] = {
    "measure": measure.measure,
    "cost": cost.cost,
    "chain": chain.diagram,
    "pulls": pulls.who_pulls,
    "checks": checks.checks,
    "break": broken.break_it,
    "nudge-size": nudge_size.error_against_h,
    "absolute": absolute.absolute,
    "corners": absolute.corners,
    "handout": sharing.handout,
}
BENCH_PANELS: dict[str, Callable[[Desk], None]] = {
    "route": backpropagation.follow,
    "census": every_parameter.check,
}


def listed(kind: Kind) -> list[Question]:
    """From the course that this visitor follows. A mistake in its file stops the page."""
    try:
        return seat.course(wait=kind == "scene").listed(kind)
    except ValueError as problem:
        raise state.Halt(problem) from None


def said(mine: Attempt, written: str) -> str:
    """A question's own text as Markdown, with the numbers of its set-up."""
    filled = fill(written, mine.home, str if mine.question.data.key else text.markdown)
    return text.authored(filled) if mine.question.course else filled


def panel_in(names: Sequence[str], *, beyond: bool) -> str | None:
    """The last one that is named takes the place of the board."""
    return next((n for n in reversed(names) if n in (BENCH_PANELS if beyond else PANELS)), None)


def put_up(
    desk: Desk,
    names: Sequence[str],
    *,
    beyond: bool,
    cue: board.Cue | None = None,
    memo: board.Memo = board.afresh,
) -> None:
    panel = panel_in(names, beyond=beyond)
    if panel and (desk.experiment.size or beyond):
        state.visit().note_on_show(desk, [panel], beyond=beyond)
        (PANELS | BENCH_PANELS)[panel](desk)
    elif panel:
        board.show(desk, ("history", "scatter"))  # It says what is missing, and can undo it.
    elif names:
        (board.show_bench if beyond else board.show)(desk, names, cue=cue, memo=memo)


def show(
    mine: Attempt, names: Sequence[str] | None = None, memo: board.Memo = board.afresh
) -> None:
    """What the question names at this point, unless other parts are given."""
    state.visit().note_data_unseen()
    names = mine.question.shown(mine.revealed) if names is None else names
    cue = board.Cue(mine.cue) if mine.cue else None
    put_up(mine.desk, names, beyond=mine.question.is_beyond, cue=cue, memo=memo)


def way_back(mine: Attempt) -> None:
    """Unless the board has its own Undo and Reset."""
    if mine.astray and "history" not in mine.question.shown(mine.revealed):
        st.button("Changed: reset", on_click=mine.stage, args=(None,))


def options(mine: Attempt, label: str, *, across: bool = False, has_feedback: bool = False) -> None:
    """Show the options. With `has_feedback`, another selection does not change the answer."""
    by_text = {option.text: option for option in mine.question.options}
    selected = mine.selected_option

    def store(option_text: str) -> None:
        if option_text in by_text:
            mine.select_option(by_text[option_text], has_feedback=has_feedback)

    st.radio(
        label,
        format_func=lambda option: said(mine, option),
        label_visibility="collapsed",
        horizontal=across,
        **state.bind_options(
            f"{mine.desk.name}-option", by_text, selected and selected.text, store
        ),
    )
    if mine.answer is not None and not mine.chosen:
        st.caption(words.OPTION_REMOVED.format(option=text.markdown(mine.answer)))


def feedback(mine: Attempt) -> None:
    """Explain the selected option of a graded question, and say which answer counts."""
    if option := mine.selected_option:
        why = said(mine, option.why)
        if option.right:
            st.success(words.YES.format(why=why))
        else:
            st.error(words.NOT_QUITE.format(why=why))
        counted = mine.question.find_option(mine.first_answer) or mine.chosen
        if state.visit().projector:
            st.caption(words.NOT_HANDED_IN)
        elif counted and counted != option:
            st.caption(words.FIRST_ANSWER_COUNTS.format(option=said(mine, counted.text)))
