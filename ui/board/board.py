"""Put a board on the page: take its edits, and answer while something on it is held."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import streamlit as st

from lab.challenges.overlay import Overlay
from lab.course.parts import METHOD_PARTS
from lab.runs import inbox
from lab.runs.benchwork import Benchwork
from lab.runs.beyond.diagnosis import diagnose
from lab.runs.beyond.film import film
from lab.runs.desk import Desk
from lab.runs.experiment import METHOD, Experiment
from ui.board import bench, surface
from ui.board.parts import BEYOND, PLAYGROUND, drawn, pictures, views
from ui.board.payload import payload
from ui.shell import component, pace, state

#: From an experiment that is only held, and the browser's reply to the last order: a learner's own
#: results, if they can be afforded; and an order for the browser, if it has to run their code.
Follow = Callable[[Experiment, object], tuple[Overlay | None, object]]


#: Does some named work, or gives what came of it for another board that is just the same.
Memo = Callable[[str, Callable[[], Any]], Any]


def afresh(_name: str, work: Callable[[], Any]) -> Any:
    return work()


class Cue(NamedTuple):
    """Asks the board to play its run from the start. It does so once for each id."""

    id: str
    #: Whether this is a visitor's first sight of the app, and not a reveal.
    welcome: bool = False


@st.fragment
def _answer_while_held(desk: Desk, parts: Collection[str], follow: Follow | None) -> None:
    """A fragment, so the page is not run. The desk stays as it is, and so does the address."""
    key = f"held-{desk.name}"
    sent = state.message(key)
    answer: dict[str, object] = {"desk": desk.name, "serial": component.serial(sent)}
    if trial := inbox.held(sent.get("value"), desk):
        previewed = desk.experiment.is_taught_case and not sent["value"].keys() & METHOD
        with pace.turn(desk.experiment.size):
            answer["views"] = views(trial, parts, with_map=False)
            if not (follow or previewed):
                answer["picture"] = drawn(trial, parts, sent["value"])
        if follow:
            answer["overlay"], answer["order"] = follow(trial.experiment, sent.get("reply"))
    component.mount("board/held", key, answer, lambda: None)


@st.fragment
def _answer_for_the_bench(desk: Desk, parts: Collection[str], memo: Memo) -> None:
    """It brings the diagnosis too, whose trials the picture need not wait for."""
    key = f"held-{bench.name(desk)}"
    sent = state.message(key)
    answer: dict[str, object] = {"desk": bench.name(desk), "serial": component.serial(sent)}
    run = desk.bench.run
    with pace.turn(run.size, training=True):
        if trial := inbox.held(sent.get("value"), Benchwork(desk)):
            whole = sent["value"].get("following") is True
            answer["views"] = {"film": film(trial.run, trial.step, whole=whole)}
        found = memo("diagnosis", lambda: diagnose(run)) if "diagnosis" in parts else None
    answer["late"] = {"run": bench.run_name(run), "diagnosis": found}
    component.mount("board/held", key, answer, lambda: None)


def _mount(
    name: str, target: inbox.Editable[object], data: dict[str, object], cue: Cue | None, memo: Memo
) -> None:
    key, edits = f"board-{name}", state.remember(f"inbox-{name}", inbox.Inbox)
    component.mount(
        "board/board",
        key,
        {"desk": name, "cue": cue, "inbox": vars(edits)},
        lambda: edits.receive(state.message(key), target),
        written=memo("written", lambda: component.write(data)),
    )


def forget(desk: Desk) -> None:
    """For a desk that will not be shown again. A fragment's runs would leave its widgets behind."""
    names = (desk.name, bench.name(desk))
    state.forget(*(f"{kind}-{name}" for kind in ("inbox", "board", "held") for name in names))


def show_bench(
    desk: Desk, parts: Collection[str] = BEYOND, cue: Cue | None = None, memo: Memo = afresh
) -> None:
    """Show a desk's run beyond the line, on a board made of these parts."""
    state.visit().note_on_show(desk, parts, beyond=True)
    with pace.turn(desk.bench.run.size, training=True):
        data = memo("payload", lambda: bench.payload(desk, parts))
    with st.container(key=f"easel-{bench.name(desk)}", gap=None):
        _mount(bench.name(desk), Benchwork(desk), data, cue, memo)
    with component.offstage.get():
        _answer_for_the_bench(desk, parts, memo)


def show(
    desk: Desk,
    parts: Collection[str] = PLAYGROUND,
    overlay: Overlay | None = None,
    follow: Follow | None = None,
    cue: Cue | None = None,
    memo: Memo = afresh,
) -> None:
    """Show a desk on a board made of these parts, with a learner's own results drawn over it."""
    state.visit().note_board()
    state.visit().note_on_show(desk, parts)
    with pace.turn(desk.experiment.size):
        data = memo("payload", lambda: payload(desk, parts) | {"overlay": overlay})
    with st.container(key=f"easel-{desk.name}", gap=None):
        _mount(desk.name, desk, data, cue, memo)
        if "surface" in pictures(desk, parts) and desk.experiment.size:
            surface.show(desk)
    adjustable = desk.view.method or not {*parts}.isdisjoint(METHOD_PARTS)
    adjustable |= "method" in parts and "playground" not in parts
    if follow or adjustable or data["views"] or not data["previewed"]:
        with component.offstage.get():
            _answer_while_held(desk, parts, follow)
