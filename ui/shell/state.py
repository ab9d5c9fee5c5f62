"""The one module that touches the session."""

from collections.abc import Callable, Iterable
from typing import Any, cast

import streamlit as st

from ui.shell.visit import Visit

#: What else can hold a visitor's data, by its key in the session.
HOLD_DATA = ("intake", "overlay")


class Halt(Exception):
    """Ends a page early, and says why if it is given a reason.

    Unlike `st.stop`, it lets the frame still save the visit.
    """


def remember[T](key: str, create: Callable[[], T]) -> T:
    """This visitor's own value under `key`. Unlike a widget's, it outlasts a page switch."""
    if key not in st.session_state:
        st.session_state[key] = create()
    return cast(T, st.session_state[key])


def forget(*keys: str) -> None:
    for key in keys:
        st.session_state.pop(key, None)


def put(key: str, new_value: object) -> None:
    st.session_state[key] = new_value


def forget_all_except(*kept_keys: str) -> None:
    forget(*(str(key) for key in st.session_state if key not in kept_keys))


def value(key: str) -> Any:
    """A widget's value, for its callback."""
    return st.session_state.get(key)


def message(key: str) -> dict[str, Any]:
    """What a browser component last sent."""
    sent = (value(key) or {}).get("message")
    return sent if isinstance(sent, dict) else {}


def bind_key(key: str, current: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """Return the arguments that make a widget show `current` and pass each change to `store`.

    Streamlit sends a value from the session state in one run only. An input that mounts after the
    next run, as on a slow connection, shows its default and reports it as the user's change. The
    three functions below therefore make `current` the default too.
    """
    # On another page the same key is a new widget, which shows its default unless it is told.
    pages: dict[str, str] = remember("bound-on", dict)
    if key not in st.session_state or value(key) != current or pages.get(key) != visit().page:
        st.session_state[key], pages[key] = current, visit().page
    return {"key": key, "on_change": lambda: store(value(key))}


def bind(key: str, current: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """Return the arguments of a text input, a checkbox or a toggle."""
    return {**bind_key(key, current, store), "value": current}


def bind_selection(key: str, current: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """Return the arguments of pills, a segmented control or a multiselect."""
    return {**bind_key(key, current, store), "default": current}


def bind_options(
    key: str, options: Iterable[object], current: object, store: Callable[[Any], None]
) -> dict[str, Any]:
    """Return the arguments of a radio group or a selectbox, including its `options`."""
    values = list(options)
    index = values.index(current) if current in values else None
    return {**bind_key(key, current, store), "options": values, "index": index}


def visit() -> Visit:
    return remember("visit", Visit)


def forget_data() -> None:
    """Let go of the visitor's own data, wherever the server holds it."""
    visit().forget_data()
    forget(*HOLD_DATA)
