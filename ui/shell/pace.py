"""Keep one process quick for many visitors, whose runs are threads that share Python's lock."""

import gc
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from threading import BoundedSemaphore, Lock

# Plotly uses pandas if it finds it in sys.modules, even while another visitor is importing it.
import pandas  # noqa: F401

#: A short run gives up the lock dozens of times, and beside a long one waits this long each time.
SWITCH_SECONDS = 0.001
#: On more rows than this, NumPy works for so long without the lock that it can fill every core.
LARGE_ROWS = 10_000

_cores = BoundedSemaphore(max(1, (os.cpu_count() or 1) - 1))
_training = Lock()


def turn(rows: int, *, training: bool = False) -> AbstractContextManager[object]:
    """Costly work waits in a queue, so that everyone else always has a share.

    Large data waits for a core. Training on little holds Python's lock, so one goes at a time.
    """
    if rows > LARGE_ROWS:
        return _cores
    return _training if training else nullcontext()


@cache
def install() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()  # Or every full collection would stop all visitors to walk through the libraries.
