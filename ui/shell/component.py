"""Run one of the ES modules in ui/web/ as a Streamlit component."""

import base64
import json
import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Literal

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui.shell import files

#: Lists too: they are long, and must hold only finite data.
AS_THEY_ARE = {str, int, bool, list, type(None)}

# Only this loader travels with each rerun. The modules it imports are files, fetched once.
_loader = st.components.v2.component(
    "descent_lab", js=(files.WEB / "loader.js").read_text(encoding="utf-8"), isolate_styles=False
)
#: A place in the frame for a component that has nothing to show, where it leaves no gap.
offstage: ContextVar[DeltaGenerator] = ContextVar("offstage")


def serial(message: dict[str, Any]) -> int | None:
    """The number of a request from ui/web/stream.js, which its answer must repeat."""
    sent = message.get("serial")
    return sent if type(sent) is int else None


def as_json(value: Any) -> Any:
    """The value as JSON can carry it: records as objects, and null for what overflowed."""
    if type(value) in AS_THEY_ARE:
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "i":  # Along a curve the rises are small, and so compress well.
            return {"rises": np.diff(value.ravel().astype(np.int64), prepend=0).tolist()}
        # Half the size of its digits, and far quicker to write.
        kind = "float32" if value.dtype == np.float32 else "float64"
        packed = value.astype(np.dtype(kind).newbyteorder("<")).tobytes()
        return {kind: base64.b64encode(packed).decode()}
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, tuple):
        as_dict = getattr(value, "_asdict", None)
        return as_json(as_dict()) if as_dict else [as_json(item) for item in value]
    return value


def write(data: dict[str, Any]) -> str:
    return json.dumps(as_json(data), separators=(",", ":"))


def mount(
    module: str,
    key: str,
    data: dict[str, Any],
    on_message: Callable[[], None] | None = None,
    width: Literal["stretch", "content"] = "stretch",
    written: str = "{}",
) -> None:
    """Show a module. What it sends as `message` is `state.message(key)` in the run that follows.

    `written` is more data, from `write`, which many visitors can share.
    """
    address = f"{files.MODULES}{module}.js"
    # As bytes, which Streamlit passes on. Anything else it would search and then write out twice.
    sent = f'["{address}",{written},{write(data)}]'.encode()
    _loader(key=key, data=sent, width=width, on_message_change=on_message)
