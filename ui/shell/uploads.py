"""The memory that tables under review take, across all visitors, and letting go of it."""

import ctypes
import os
import platform
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

MOST_BYTES = 1_000_000 * int(os.environ.get("DESCENT_LAB_UPLOAD_MB", "200"))
#: Less than this is not counted, and outlasts a page switch: large files never crowd out a class.
SMALL = 1_000_000
#: glibc's setting for the size from which a freed block goes straight back to the system.
M_MMAP_THRESHOLD = -3

#: Reading takes several times a file's size for a moment, so large files take turns.
turn = threading.Lock()
_lock = threading.Lock()


@dataclass(eq=False)
class _Claim:
    size: int = 0
    let_go: Callable[[], None] | None = None


_claims: set[_Claim] = set()


@cache
def _return_large_blocks() -> None:
    """Left to itself, glibc keeps what each visitor's thread frees: some 20 MB for each upload."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2_000_000)


def _release(claim: _Claim) -> None:
    with _lock:
        _claims.discard(claim)
        let_go, claim.let_go = claim.let_go, None
    if let_go:
        let_go()


# Streamlit keeps a session long after its visitor has left, but clears this at once.
@st.cache_resource(scope="session", on_release=_release, show_spinner=False)
def _own() -> _Claim:
    return _Claim()


def claim(size: int, let_go: Callable[[], None] | None = None) -> bool:
    """Hold this many bytes in place of this visitor's last claim, if there is room.

    `let_go` is called if the visitor leaves the page or the app while they are held.
    """
    own = _own()
    with _lock:
        _claims.discard(own)
        own.size, own.let_go = size, None
        if size < SMALL:
            return True
        if size + sum(other.size for other in _claims) > MOST_BYTES:
            return False
        _return_large_blocks()
        own.let_go = let_go
        _claims.add(own)
        return True


def new_key() -> str:
    """A widget's key that has not been used. Giving an uploader one empties it."""
    return f"upload-{secrets.token_hex(4)}"


def leave() -> None:
    _release(_own())


def drop_streamlits_copy() -> None:
    """It would keep every file that a visitor uploads until their session expires."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
