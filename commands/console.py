"""Console output that tolerates a narrow encoding, such as a Windows pipe's, and a closed pipe."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from lab.numbers.formatting import as_typed

POWER_OF_TEN = re.compile("×10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
PLAIN = dict(zip("−–×“”‘’²³", "--x\"\"''23", strict=True)) | {"…": "...", "≈": "~", "€": "EUR"}
PLAIN |= {"β": "beta", "δ": "delta"}
#: Windows reports a write to a closed pipe as EINVAL.
CLOSED_PIPE_ERRNOS = (errno.EPIPE, errno.EINVAL)


class _PipeSafeStream:
    """Proxy for a text stream that redirects it to the null device once its pipe is closed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            if error.errno not in CLOSED_PIPE_ERRNOS:
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        return len(text)


@contextmanager
def ignore_closed_pipes() -> Iterator[None]:
    """Discard writes to a closed stdout or stderr, including those of argparse and Streamlit.

    The command runs to completion, so `grade --csv FILE | head` still writes FILE.
    """
    stdout: Any = _PipeSafeStream(sys.stdout)
    stderr: Any = _PipeSafeStream(sys.stderr)
    with redirect_stdout(stdout), redirect_stderr(stderr):
        yield


def say(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    """Print, spelling plainly whatever the stream's encoding has no character for."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    lacking = {letter for letter in set(text) if not letter.encode(encoding, "ignore")}
    text = POWER_OF_TEN.sub(lambda p: as_typed(p[0]) if lacking & set(p[0]) else p[0], text)
    text = text.translate({ord(sign): PLAIN[sign] for sign in lacking & PLAIN.keys()})
    print(
        text.encode(encoding, "backslashreplace").decode(encoding), end=end, file=stream, flush=True
    )
