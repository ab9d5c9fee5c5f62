"""The teacher's lesson in a class: it moves the room, and shows what the room has answered."""

from functools import partial

import streamlit as st

from lab.course.attempts import Attempt
from lab.course.questions import Question
from lab.room.crowd import crowd
from lab.room.room import Room, Turn
from ui.lesson import scene as scenes_page
from ui.lesson import staging
from ui.room import doors, overview, tallies
from ui.shell import bell, class_bar, component, lectern, sharing, state

#: The board for everyone's lines or rates. "crowd" draws them, and "fixed" holds the points still.
CROWD_PARTS = {
    "line": ("scatter", "contours", "crowd", "fixed"),
    "rate": ("scatter", "curve", "crowd", "fixed"),
}


def _scene(room: Room, scenes: list[Question]) -> Question:
    """This tab's, if it has just moved; and otherwise the room's, which another tab may move."""
    visit, held = state.visit(), lectern.mine()
    if room.turn and (held.scene is None or visit.scene in (held.scene, None)):
        visit.go_to(room.turn.round.scene)
    elif held.scene is not None:
        held.invite(False)
    scene = next((scene for scene in scenes if scene.id == visit.scene), scenes[0])
    held.scene = scene.id
    return scene


def _attempt(turn: Turn) -> Attempt:
    """The teacher's own desk for the scene. What was tried before the class is not on it."""
    held = state.remember("on-the-projector", list[Attempt])
    if not held or held[0].question is not turn.stage.scene:
        held[:] = [turn.stage.set_up.twin(f"class-{turn.round.id}")]
    state.visit().put_on_stage(held[0])
    if held[0].revealed != turn.round.shown:
        held[0].reveal(turn.round.shown)
    return held[0]


def _parts(mine: Attempt) -> tuple[str, ...]:
    names, ask = mine.question.shown(mine.revealed), mine.question.ask
    return (*CROWD_PARTS[ask], *{"exact"} & {*names}) if ask in CROWD_PARTS else names


def _menu(room: Room) -> None:
    with st.popover("Class", type="tertiary", key=f"class-menu-{lectern.mine().inviting}"):
        st.button("Show the code", on_click=lectern.mine().invite, args=(True,))
        overview.controls(room)


def _ask_again(room: Room) -> None:
    room.ask_again()
    bell.ring(room.code, "phones", "teacher")


def _send_crowd(turn: Turn, desk: str) -> None:
    asked = turn.round
    drawn = crowd(asked, turn.stage.set_up.desk.experiment)
    cue = f"{asked.id}-{lectern.mine().plays}" if asked.shown else None
    with st.container(key="unseen-crowd"):
        data = {"desk": desk, "ask": asked.ask, "cue": cue, **drawn._asdict()}
        component.mount("board/crowd", "crowd", data)


@st.fragment
def _live(room: Room, turn: Turn, shown: bool, mine: Attempt) -> None:
    """Only this runs as the answers come."""
    class_bar.follow(room)
    if room.turn is not turn or turn.round.shown != shown:
        st.rerun()
    asked, held = turn.round, lectern.mine()
    if asked.ask in CROWD_PARTS:
        _send_crowd(turn, mine.desk.name)
    with st.container(horizontal=True, vertical_alignment="center", key="answers"):
        if held.inviting:
            class_bar.badge(room)
            return
        if asked.ask == "vote":
            tallies.votes(room, turn, partial(staging.said, mine))
        elif asked.ask != "none" and shown:
            tallies.scores(room, turn)
        with st.container(
            key="count", width="content", horizontal=True, vertical_alignment="center"
        ):
            if shown and asked.entries and asked.ask != "vote":
                st.button("Play again", type="tertiary", on_click=held.play)
            if asked.ask != "none" and (asked.entries or not asked.open):
                st.button("Ask again", type="tertiary", on_click=_ask_again, args=(room,))
            class_bar.badge(room)
    if "handout" in mine.question.shown(shown):
        left, right = st.columns([2, 3], gap="large")
        with left:
            sharing.handout(mine.desk)
        with right:
            tallies.challenges(room)


def show(room: Room, scenes: list[Question]) -> None:
    before, scene, held = room.turn, _scene(room, scenes), lectern.mine()
    if (turn := room.go_to(scene)) is not before:
        bell.ring(room.code, "phones", "teacher")
    mine = _attempt(turn)

    def reveal(shown: bool) -> None:
        if room.turn is turn:
            held.play()
            mine.unveil(shown)
            room.reveal(shown)
            bell.ring(room.code, "phones", "teacher")

    with st.container(key="scene-words", gap=None):
        scenes_page.navigation(scenes, scene, mine, partial(_menu, room), reveal)
        with st.container(gap=None):
            if not held.inviting:
                scenes_page.question(mine, lambda: None)
        _live(room, turn, turn.round.shown, mine)
    with st.container(key="stage"):
        if held.inviting:
            doors.invitation(room)
        elif "handout" not in (names := _parts(mine)):
            staging.show(mine, names)
    scenes_page.keys(scene)
