"""What a room has answered, as bars and sentences."""

import math
from collections.abc import Callable
from html import escape

import streamlit as st

from lab.numbers.formatting import number
from lab.room import results
from lab.room.room import Room, Turn
from lab.room.rounds import Round
from lab.runs import report
from ui.room import words

PODIUM = 3


def _bar(count: int, total: int, label: str, kind: str = "") -> str:
    share = 100 * count / max(total, 1)
    track = f'<i><i style="width:{share:.1f}%"></i></i>'
    return f'<p class="bar {kind}" data-count="{count}">{track}<span>{escape(label)}</span></p>'


def _share(asked: Round, at: int, template: str, kind: str = "") -> str:
    votes, total = asked.votes[at], len(asked.entries)
    return _bar(votes, total, template.format(votes=votes, share=votes / max(total, 1)), kind)


def earlier(room: Room, turn: Turn) -> Round | None:
    """The last time that this scene was asked and answered."""
    others = [r for r in room.rounds_of(turn.stage) if r is not turn.round and r.entries]
    return others[-1] if others else None


def votes(room: Room, turn: Turn, say: Callable[[str], str]) -> None:
    """The options. Their bars wait for the reveal, so that nobody follows the crowd."""
    asked, before = turn.round, earlier(room, turn)
    row = st.container(key="options")
    for at, option in enumerate(turn.stage.scene.options):
        right = asked.shown and option.right
        with row.container(key=f"option-{'right-' * right}{at}", gap=None):
            st.markdown(f"{'✓ ' * right}{say(option.text)}")
            if asked.shown and (asked.entries or before):
                then = _share(before, at, words.VOTES_BEFORE, "before") if before else ""
                st.html(_share(asked, at, words.VOTES) + then)


def written(loss: float) -> str:
    return number(loss, results.DIGITS, longest=6) if math.isfinite(loss) else words.TOO_LARGE


def scores(room: Room, turn: Turn) -> None:
    """After the reveal: how the room's lines or rates did."""
    asked, before = turn.round, earlier(room, turn)
    if not asked.entries:
        st.markdown(words.NOBODY)
        return
    ranked, run = asked.ranked, turn.stage.set_up.desk.experiment
    if asked.ask == "line":
        said = [words.LINES.format(len(asked.entries), best=written(ranked[0][1]))]
    else:
        no_better = results.place(asked, report.shown_loss(run, run.path.losses[0]))
        placed = [
            (results.place(asked, loss), rate, loss, n) for (rate,), loss, n in ranked[:PODIUM]
        ]
        said = [
            words.PLACE.format(given, place=place, rate=number(rate, 6), loss=written(loss))
            for place, rate, loss, given in placed
            if place < no_better
        ]
        if failed := len(asked.entries) + 1 - no_better:
            said.append(words.NO_BETTER.format(failed))
    now = written(results.middle_loss(asked))
    if before:
        said.append(
            words.MIDDLE_AND_BEFORE.format(now=now, then=written(results.middle_loss(before)))
        )
    elif len(asked.entries) > 2:
        said.append(words.MIDDLE.format(now=now))
    st.markdown(" ".join([*said, words.SET_OFF] if asked.ask == "line" else said))


def challenges(room: Room) -> None:
    """How many have passed each, and the commonest mistakes."""
    tried = len(room.work)

    def table(title: str, counts: list[tuple[str, int]], kind: str) -> str:
        rows = (f"<p>{escape(name)}</p>{_bar(n, tried, str(n), kind)}" for name, n in counts)
        return f"<h3>{title}</h3>{''.join(rows)}" if counts else ""

    title = words.PASSED.format(tried) if tried else words.NO_CODE_YET
    mistakes = results.mistakes(room)[: results.COMMONEST]
    both = table(title, results.passes(room), "passed") + table(
        words.COMMONEST, mistakes, "mistake"
    )
    st.html(f'<div class="bars">{both}</div>')
