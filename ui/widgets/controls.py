"""Widgets whose values live on a desk, so that they outlast a page switch and travel in a link."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from core.gradient_check import Parameter, Probe
from lab.course.parts import BENCH_PANELS, PANELS
from lab.numbers.formatting import number
from lab.runs.desk import Choice, Desk
from lab.runs.experiment import LARGEST_PARAMETER
from lab.runs.sample import Sample
from lab.slopes.nudging import probe_at
from lab.slopes.places import Place, places
from ui.shell import component, state
from ui.widgets import words

PARAMETERS: dict[Parameter, str] = {"w": "w", "b": "b"}


def _held(desk: Desk, name: str) -> Choice | None:
    visit = state.visit()
    if desk is visit.desk:
        visit.note_choice(name)
    return desk.choices.get(name)


def chosen[K: str](desk: Desk, name: str, options: Mapping[K, object]) -> K:
    """The option that the desk holds, or the first if it holds none of them."""
    held = _held(desk, name)
    return next((key for key in options if key == held), next(iter(options)))


def pick[K: str](
    desk: Desk, name: str, label: str, options: Mapping[K, str], *, menu: bool = False
) -> K:
    """A row of buttons or, for long labels, a menu."""
    current = chosen(desk, name, options)
    key, store = f"{desk.name}-{name}", partial(desk.choose, name)
    if menu:
        bound = state.bind_options(key, options, current, store)
        st.selectbox(label, format_func=options.__getitem__, **bound)
    else:
        bound = state.bind_selection(key, current, store)
        st.segmented_control(
            label, list(options), format_func=options.__getitem__, required=True, **bound
        )
    return current


def setter(desk: Desk, name: str, choice: Choice | None) -> Callable[[], None]:
    """For a button that moves its own panel's control."""
    return partial(desk.choose, name, choice)


def switch(desk: Desk, name: str, label: str) -> bool:
    current = _held(desk, name) is True
    st.toggle(label, **state.bind(f"{desk.name}-{name}", current, partial(desk.choose, name)))
    return current


def either(desk: Desk, name: str, label: str, off: str, on: str) -> None:
    """A switch between two named options."""

    def store(switched: bool) -> None:
        desk.choose(name, on if switched else off)

    st.toggle(label, **state.bind(f"{desk.name}-{name}", _held(desk, name) == on, store))


def position(desk: Desk, name: str, among: range, default: int) -> int:
    """A whole number that the desk holds, if it is one of these."""
    held = _held(desk, name)
    return held if type(held) is int and held in among else default


def slide(desk: Desk, name: str, label: str, values: Sequence[float], default: int) -> float:
    """A slider that the page follows while it is held. The desk has it only once it is let go.

    It keeps its position, not its value, because values change with the data.
    """
    key, positions = f"slider-{desk.name}-{name}", range(len(values))

    def sent(when: str) -> int | None:
        value = state.message(key).get("value")
        at = value.get(when) if isinstance(value, dict) else None
        return at if type(at) is int and at in positions else None

    def store() -> None:
        if (released := sent("released")) is not None:
            desk.choose(name, released)

    at, held = position(desk, name, positions, default), sent("held")
    data = {"label": label, "labels": [number(value, 2) for value in values], "position": at}
    component.mount("slider", key, data | {"serial": component.serial(state.message(key))}, store)
    return values[at if held is None else held]


def _number_box(desk: Desk, name: str, label: str, value: float | None, **rules: Any) -> None:
    """The board's own box, so that a number is read by one rule wherever it is typed."""
    key = f"number-{desk.name}-{name}"

    def store() -> None:
        typed, (least, most) = state.message(key).get("value"), rules["allowed"]
        usable = isinstance(typed, int | float) and least <= typed <= most
        desk.choose(name, typed if usable else None)

    component.mount("number", key, {"label": label, "value": value, **rules}, store, "content")


def amount(desk: Desk, name: str, label: str) -> float | None:
    held, most = _held(desk, name), LARGEST_PARAMETER
    current = float(held) if isinstance(held, int | float) and abs(held) <= most else None
    _number_box(desk, name, label, current, allowed=(-most, most), whole=False)
    return current


def row(desk: Desk, default: int, points: Sample | None = None, name: str = "row") -> int:
    """The chosen point's row, from 0. The box is the keyboard's way to choose it."""
    points = points or desk.experiment
    size, noun = points.size, points.data.noun
    current = position(desk, name, range(1, size + 1), default + 1)
    _number_box(
        desk,
        name,
        words.ROW_BOX.format(noun=noun.capitalize()),
        current,
        allowed=(1, size),
        whole=True,
    )
    return current - 1


def choose_row(desk: Desk, name: str = "row") -> Callable[[int], None]:
    """The other way to choose it, for a chart's clicks."""
    return lambda clicked: desk.choose(name, clicked + 1)


def place(desk: Desk) -> Place:
    options = places(desk)
    here = options[chosen(desk, "place", options)]
    label = words.THE_LINE_AT.format(w=number(here.w), b=number(here.b))
    pick(desk, "place", label, {key: option.label for key, option in options.items()})
    return here


def probe(desk: Desk) -> Probe:
    """Where to stand and what to nudge, side by side."""
    with st.container(horizontal=True):
        _, w, b = place(desk)
        return probe_at(desk.experiment, w, b, pick(desk, "parameter", "Nudge", PARAMETERS))


class Tab(NamedTuple):
    label: str
    panel: Callable[[Desk], None]


def tabs(desk: Desk, name: str, by_id: Mapping[str, Tab], first: int | None = None) -> None:
    """Tabs that run only the panel on show. Streamlit knows them by label, and the desk by id.

    All but the `first` so many share a last tab, which has a row of buttons to choose between them.
    """
    current, main = chosen(desk, name, by_id), list(by_id)[:first]
    if current in (*PANELS, *BENCH_PANELS):
        state.visit().note_on_show(desk, [current], beyond=current in BENCH_PANELS)
    further = {key: tab.label for key, tab in by_id.items() if key not in main}
    ids = {by_id[key].label: key for key in main}
    if further:
        ids[words.FURTHER] = next(iter(further))
    label = words.FURTHER if current in further else by_id[current].label
    bound = state.bind_key(f"{desk.name}-{name}", label, lambda to: desk.choose(name, ids.get(to)))
    with st.tabs(list(ids), **bound)[list(ids).index(label)]:
        if current not in further:
            by_id[current].panel(desk)
            return
        with st.container(key="further"):
            row = state.bind_selection(
                f"{desk.name}-{name}-further", current, partial(desk.choose, name)
            )
            with st.container(key="unlabelled-further"):
                st.pills(
                    label, list(further), format_func=further.__getitem__, required=True, **row
                )
            by_id[current].panel(desk)
