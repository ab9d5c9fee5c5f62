"""A student's lesson in a class: the teacher's scene, and a way to answer it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from lab.course.attempts import Attempt
from lab.course.parts import REVEALING
from lab.numbers.formatting import number
from lab.room import codes, results
from lab.room.room import Turn
from lab.room.rounds import Answer, Entry
from ui.board import board
from ui.lesson import scene as scenes_page
from ui.lesson import staging
from ui.room import doors, tallies, words
from ui.shell import bell, component, frame, seat, state, stored_entries
from ui.shell.seat import Seat


@dataclass
class Following:
    turn: Turn | None = None
    mine: Attempt | None = None
    #: The line or the rate that was on the desk when it was last looked at.
    seen: Answer = ()


def _on_desk(mine: Attempt) -> Answer:
    desk = mine.desk
    return tuple(desk.view.hand or ()) if mine.question.ask == "line" else (desk.experiment.lr,)


def _attempt(turn: Turn, place: Seat) -> Attempt:
    """A new round starts afresh, but for what this device has answered in it."""
    held, ask = state.remember("following", Following), turn.round.ask
    if held.mine is None or held.turn is not turn:
        if held.mine and held.turn and held.turn.round is not turn.round:
            board.forget(held.mine.desk)
            state.forget(f"vote-{held.turn.round.id}", f"panel-{held.turn.round.id}")
        held.turn, held.mine = turn, turn.stage.set_up.twin(f"class-{turn.round.id}")
        if (entry := turn.round.entries.get(place.name)) and ask != "vote":
            held.mine.desk.apply(
                {"hand": entry.answer} if ask == "line" else {"lr": entry.answer[0]}
            )
        held.seen = _on_desk(held.mine)
    mine = held.mine
    if ask in ("line", "rate") and turn.round.open and _on_desk(mine) != held.seen:
        held.seen = _on_desk(mine)
        place.answer(turn.round.id, held.seen)
    if mine.revealed != turn.round.shown:
        mine.unveil(turn.round.shown)
    return mine


def _vote(turn: Turn, place: Seat, entry: Entry | None, say: Callable[[str], str]) -> None:
    options, round_id = turn.stage.scene.options, turn.round.id
    chosen = entry and int(entry.answer[0])
    st.radio(
        "Your answer",
        format_func=lambda at: say(options[at].text),
        label_visibility="collapsed",
        disabled=not turn.round.open,
        width="stretch",
        **state.bind_options(
            f"vote-{round_id}", range(len(options)), chosen, lambda at: place.answer(round_id, [at])
        ),
    )


def _status(turn: Turn, place: Seat, entry: Entry | None) -> str:
    asked = turn.round
    if place.refusal and place.refused_in == asked.id:
        return place.refusal
    if asked.open and entry and asked.ask == "rate":
        return words.RATE_IS_IN.format(rate=number(entry.answer[0], 6))
    if asked.open:
        return words.IS_IN[asked.ask] if entry else words.ASKS[asked.ask]
    if not (entry and asked.shown and asked.ask != "vote"):
        return words.CLOSED if asked.ask != "none" and not asked.shown else ""
    loss = float("inf") if entry.loss is None else entry.loss
    return words.YOUR_PLACE[asked.ask].format(
        rate=number(entry.answer[0], 6),
        loss=tallies.written(loss),
        place=results.place(asked, loss),
        total=len(asked.entries),
    )


def _stage(turn: Turn, mine: Attempt) -> None:
    """A panel waits to be asked for: it needs Plotly, which is megabytes for every phone."""
    scene = mine.question
    names = scene.shown(mine.revealed)
    panel = staging.panel_in(names, beyond=scene.is_beyond)
    if panel == "handout":
        st.page_link(frame.page("challenges"), label=words.TO_THE_CHALLENGES)
        return
    if panel in REVEALING and not mine.revealed:
        st.caption(words.LOOK_UP)
        return
    if panel and not st.toggle("Show the picture here too", key=f"panel-{turn.round.id}"):
        return
    if scene.ask in ("line", "rate"):
        names = (*names, "fixed")

    def shared(name: str, work: Callable[[], Any]) -> Any:
        return turn.stage.once((name, mine.revealed), work)

    untouched = mine.untouched and not panel
    staging.show(mine, names, shared if untouched else board.afresh)
    if not untouched and scene.ask not in ("line", "rate"):
        staging.way_back(mine)


def _scene(turn: Turn, place: Seat) -> None:
    mine = _attempt(turn, place)
    asked, entry = turn.round, turn.round.entries.get(place.name)
    if entry and asked.ask == "vote":
        mine.answer = mine.question.options[int(entry.answer[0])].text

    def say(written: str) -> str:
        return turn.stage.once(written, partial(staging.said, turn.stage.set_up, written))

    def ask() -> None:
        if asked.ask == "vote":
            _vote(turn, place, entry, say)

    with st.container(key="scene-words", gap=None):
        scenes_page.question(mine, ask, say)
        counted = "counted" if entry and asked.open and not place.refusal else "waiting"
        st.container(key=f"status-{counted}").markdown(_status(turn, place, entry))
    with st.container(key="stage"):
        _stage(turn, mine)


def _outside(place: Seat) -> None:
    if place.refusal and not place.room:
        st.warning(place.refusal)
    elif place.has_ended:
        st.info(words.ENDED)
    elif place.returning:
        st.info(words.AWAY.format(code=place.code))
    elif place.code:
        sound = len(place.code) == codes.LENGTH and {*place.code} <= {*codes.LETTERS}
        st.warning((words.NO_CLASS if sound else words.NOT_A_CODE).format(code=place.code))
    doors.code_box()


@st.fragment
def show() -> None:
    """A fragment, so that a change of scene does not run the whole page for each phone."""
    bell.listen(state.visit().room or "", "phones")
    state.visit().note_data_unseen()
    if not (place := seat.taken()):
        st.rerun()
    turn = place.joined and place.joined.turn
    with st.container(horizontal=True, vertical_alignment="center", key="seat"):
        unseen = st.container(key="unseen-seat")
        component.offstage.set(unseen.container())
        st.caption(words.IN_CLASS.format(code=place.code) if turn else "", width="stretch")
        st.button(
            "Leave" if turn else "Learn alone", type="tertiary", on_click=state.visit().leave_room
        )
    with st.container(key="phone"):
        if turn:
            _scene(turn, place)
        else:
            _outside(place)
    with unseen:
        stored_entries.sync_here("seat")
