"""Measure Python's and NumPy's allocations, on any operating system."""

import tracemalloc
from contextlib import contextmanager
from types import SimpleNamespace


@contextmanager
def measure_memory():
    """Yield an object that has `retained_megabytes` and `peak_megabytes` after the block."""
    memory = SimpleNamespace()
    tracemalloc.start()
    try:
        yield memory
        retained_bytes, peak_bytes = tracemalloc.get_traced_memory()
        memory.retained_megabytes, memory.peak_megabytes = retained_bytes / 1e6, peak_bytes / 1e6
    finally:
        tracemalloc.stop()
