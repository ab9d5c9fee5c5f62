"""One scene of the lesson: its question, the way to the others, and its own desk."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from lab.course.attempts import Attempt
from lab.course.questions import Question
from ui.lesson import staging, words
from ui.shell import component, lectern, progress, state


def _go(scene: Question) -> None:
    state.visit().go_to(scene.id)


def current(scenes: list[Question]) -> Question:
    """The scene that the URL names, or else the one that a learner left off at, or the first."""
    named = state.visit().scene
    wanted = named or progress.place()
    scene = next((scene for scene in scenes if scene.id == wanted), None)
    if scene is None and named:
        st.toast(words.NO_SCENE)
    return scene or scenes[0]


def _menu(label: str, key: str, options: dict[str, Question], at: int) -> None:
    menu = state.bind_options(key, options, list(options)[at], lambda title: _go(options[title]))
    st.selectbox(label, label_visibility="collapsed", **menu)


def _menus(scenes: list[Question], lesson: list[Question], scene: Question) -> None:
    firsts: dict[str, Question] = {}
    for other in scenes:
        firsts.setdefault(other.lesson or words.UNNAMED, other)
    # A projector has room for this only between lessons.
    if len(firsts) > 1 and (scene in (lesson[0], lesson[-1]) or not state.visit().projector):
        _menu("Lesson", "lesson-menu", firsts, list(firsts.values()).index(lesson[0]))
    titles = {
        words.SCENE.format(position=n, scenes=len(lesson), title=other.title): other
        for n, other in enumerate(lesson, start=1)
    }
    _menu("Scene", "scene-menu", titles, lesson.index(scene))


def _start_again(lesson: list[Question]) -> None:
    def clear() -> None:
        for scene in lesson:
            progress.attempt("scene", scene).start_again()
        _go(lesson[0])

    if any(progress.tried("scene", scene) for scene in lesson):
        with st.popover("Start again", type="tertiary", key="start-again"):
            st.button("Clear this lesson's answers", on_click=clear)


def _buttons(
    scenes: list[Question], scene: Question, mine: Attempt, reveal: Callable[[bool], None] | None
) -> None:
    at, in_a_room = scenes.index(scene), reveal and scene.ask != "none"
    waiting = (
        bool(scene.has_reveal or scene.answer or scene.options or in_a_room) and not mine.revealed
    )

    def move(way: str, label: str, to: int, *, first_choice: bool = False) -> None:
        inside = 0 <= to < len(scenes)
        st.button(
            label,
            key=f"scene-{way}",
            type="primary" if first_choice else "secondary",
            disabled=not inside,
            on_click=_go,
            args=(scenes[to] if inside else scene,),
        )

    with st.container(horizontal=True, width="content", key="scene-buttons"):
        move("back", "Back", at - 1)
        st.button(
            "Hide" if mine.revealed else "Reveal",
            key="scene-reveal",
            type="primary" if waiting else "secondary",
            disabled=not (waiting or mine.revealed) or lectern.mine().inviting,
            on_click=reveal or mine.unveil,
            args=(not mine.revealed,),
        )
        move("next", "Next", at + 1, first_choice=not waiting)


def navigation(
    scenes: list[Question],
    scene: Question,
    mine: Attempt,
    more: Callable[[], None],
    reveal: Callable[[bool], None] | None = None,
) -> None:
    """`more` adds its own controls. A room has its own way to `reveal`, and no Start again."""
    lesson = [other for other in scenes if other.lesson == scene.lesson]
    with st.container(horizontal=True, vertical_alignment="center", key="scene-way"):
        _menus(scenes, lesson, scene)
        with st.container(horizontal=True, vertical_alignment="center", key="scene-resets"):
            more()
            if scene in (lesson[0], lesson[-1]) and not reveal:
                _start_again(lesson)
            staging.way_back(mine)
        _buttons(scenes, scene, mine, reveal)
    done = lesson.index(scene) + 1
    marks = '<i class="done"></i>' * done + "<i></i>" * (len(lesson) - done)
    st.html(f'<div class="progress" aria-hidden="true">{marks}</div>')


def _verdict(mine: Attempt) -> list[str]:
    """Paragraphs, each of which puts a reason beside the option that it belongs to."""
    scene, chosen = mine.question, mine.chosen
    right = next((option for option in scene.options if option.right), None)
    if right is None:
        return [scene.answer]
    answer = {"option": right.text, "why": right.why, "more": scene.answer}
    if chosen is None or chosen.right:
        return [(words.YOU_WERE_RIGHT if chosen else words.ANSWER).format(**answer)]
    why = "" if chosen.why == right.why else chosen.why
    return [words.YOU_SAID.format(option=chosen.text, why=why), words.THE_ANSWER.format(**answer)]


def question(
    mine: Attempt, ask: Callable[[], None], say: Callable[[str], str] | None = None
) -> None:
    """Its words. Until the reveal, `ask` adds the way to answer."""
    scene, say = mine.question, say or partial(staging.said, mine)
    st.header(say(scene.question), anchor=False)
    if mine.revealed:
        if scene.text and not state.visit().projector:  # A lone learner may need its words again.
            st.container(key="said").markdown(say(scene.text))
        st.markdown(say("\n\n".join(_verdict(mine))))
        return
    with st.container(key="ask" if scene.before else "ask-alone"):
        if scene.text:
            st.markdown(say(scene.text))
        ask()


def keys(scene: Question) -> None:
    component.mount("lesson", "lesson-keys", {"scene": scene.id})


def show(scenes: list[Question], scene: Question, more: Callable[[], None]) -> None:
    mine = progress.attempt("scene", scene)
    state.visit().put_on_stage(mine)
    progress.keep_place(scene)

    def ask() -> None:
        if scene.options:
            staging.options(mine, "Your prediction", across=bool(scene.before))

    with st.container(key="scene-words", gap=None):
        navigation(scenes, scene, mine, more)
        question(mine, ask)
    with st.container(key="stage"):
        staging.show(mine)
    keys(scene)
