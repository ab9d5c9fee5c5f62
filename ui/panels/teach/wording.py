"""Reword one scene. Each change is saved as soon as the scene makes sense with it."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from lab.course import drafts, parts
from lab.course.course_file import LONGEST, MOST_OPTIONS
from lab.course.questions import Question
from ui.panels.teach import words
from ui.panels.teach.editing import Unsaved, editing, place_of
from ui.shell import state

Options = list[dict[str, Any]]


def _without(at: int, options: Options) -> Options:
    """A vote needs two options, and a right one."""
    rest = options[:at] + options[at + 1 :]
    if len(rest) > 1 and not any(option.get("right") for option in rest):
        rest[0] = rest[0] | {"right": True}
    return rest if len(rest) > 1 else []


def _with_another(options: Options) -> Options:
    taken = {option["text"] for option in options}
    names = (words.AN_OPTION.format(number=n) for n in range(1, 2 * MOST_OPTIONS))
    new: Options = [
        {"id": secrets.token_hex(4), "text": name, "why": words.A_WHY}
        for name in names
        if name not in taken
    ]
    return [*options, new[0]] if options else [new[0] | {"right": True}, new[1]]


def _options(
    options: Options, key: str, change: Callable[[Callable[[Options], Options]], None]
) -> None:
    def reword(at: int, name: str, typed: str) -> None:
        change(lambda now: [o | {name: typed} if n == at else o for n, o in enumerate(now)])

    def make_right(at: int, _: bool) -> None:
        change(lambda now: [option | {"right": n == at} for n, option in enumerate(now)])

    def remove(at: int) -> None:
        change(partial(_without, at))

    for at, option in enumerate(options):
        labels = {name: said.format(number=at + 1) for name, said in words.OF_AN_OPTION.items()}
        with st.container(horizontal=True, vertical_alignment="center", key=f"option-row-{at}"):
            right = option.get("right") is True
            st.checkbox("Right", **state.bind(f"{key}-right-{at}", right, partial(make_right, at)))
            for name in ("text", "why"):
                bound = state.bind(f"{key}-{name}-{at}", option[name], partial(reword, at, name))
                st.text_input(
                    labels[name], label_visibility="collapsed", placeholder=labels[name], **bound
                )
            st.button(
                "✕",
                key=f"remove-option-{at}",
                type="tertiary",
                help=labels["remove"],
                on_click=remove,
                args=(at,),
            )
    if len(options) < MOST_OPTIONS:
        label = "Add an option" if options else "Add a vote"
        st.button(label, on_click=change, args=(_with_another,))


def show(scene: Question) -> None:
    """Changes can arrive together, and with a move, so each finds the scene as it then is."""
    mine, key = editing(), f"scene-{scene.id}"

    def typed_so_far() -> dict[str, Any]:
        return mine.unsaved[scene.id].typed if scene.id in mine.unsaved else {}

    def change(name: str, typed: object) -> None:
        changes = typed_so_far() | {name: typed}
        mine.unsaved.pop(scene.id, None)
        if not mine.change(lambda: drafts.reworded(*place_of(scene.id), changes)):
            mine.unsaved[scene.id], mine.problem = Unsaved(changes, mine.problem), ""

    def change_options(make: Callable[[Options], Options]) -> None:
        with suppress(ValueError):
            course, at = place_of(scene.id)
            # Explicit ids, because a default id changes with the option's `why`.
            saved = [option._asdict() for option in course.scenes[at].options]
            change("options", make(typed_so_far().get("options", saved)))

    entry = scene.entry | typed_so_far()

    def bound(name: str) -> dict[str, Any]:
        return state.bind(f"{key}-{name}", entry.get(name, ""), partial(change, name))

    def relesson(name: str) -> None:
        mine.change(lambda: drafts.relessoned(*place_of(scene.id), name))

    with st.container(horizontal=True):
        st.text_input("Scene title", **bound("title"))
        lesson = state.bind(f"{key}-lesson", scene.lesson, relesson)
        st.text_input("Lesson", help=words.LESSON_IS, max_chars=LONGEST["lesson"], **lesson)
    st.text_input("Question", **bound("question"))
    with st.container(horizontal=True):
        st.text_area("Before the reveal", help=words.TEXT_IS, height=130, **bound("text"))
        st.text_area("After the reveal", height=130, **bound("answer"))
    _options(entry.get("options", []), key, change_options)
    with st.expander("What it shows"), st.container(horizontal=True):
        for name, label in (("before", "Shown at first"), ("after", "Added by the reveal")):
            shown = state.bind_selection(
                f"{key}-{name}", entry.get(name, []), partial(change, name)
            )
            known = parts.showable(beyond=scene.is_beyond)
            st.multiselect(label, known, format_func=parts.label, select_all=False, **shown)
    st.caption(words.ASKS[scene.ask])
