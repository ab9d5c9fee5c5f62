"""Console output on narrow encodings and closed pipes, and progress reports of a long run."""

import errno
import io
import itertools
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from commands import progress, words
from commands.console import ignore_closed_pipes, say
from tests.helpers.diagnosis_cases import make_dataset


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("utf-8", "−3×10⁻⁹ 2×10³ “β” δ 5 €² ≈ 1–2… я"),
        ("cp1252", "-3e-9 2×10³ “beta” delta 5 €² ~ 1–2… \\u044f"),
        ("cp437", '-3e-9 2e3 "beta" δ 5 EUR² ≈ 1-2... \\u044f'),
        ("ascii", '-3e-9 2e3 "beta" delta 5 EUR2 ~ 1-2... \\u044f'),
    ],
    ids=["utf-8", "cp1252", "cp437", "ascii"],
)
def test_only_unencodable_characters_are_transliterated(encoding, expected):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="")
    say("−3×10⁻⁹ 2×10³ “β” δ 5 €² ≈ 1–2… я", stream)
    assert stream.buffer.getvalue().decode(encoding) == f"{expected}\n"


@pytest.mark.parametrize("stream_name", ["stdout", "stderr"])
@pytest.mark.parametrize("error_number", [errno.EPIPE, errno.EINVAL, errno.ENOSPC])
def test_only_closed_pipe_errors_redirect_to_null_device(
    monkeypatch, tmp_path, stream_name, error_number
):
    def raise_error():
        raise OSError(error_number, "write failed")

    with (tmp_path / "output").open("wb", buffering=0) as file:
        stream = SimpleNamespace(write=len, flush=raise_error, fileno=file.fileno)
        monkeypatch.setattr(sys, stream_name, stream)
        with ignore_closed_pipes():
            if error_number == errno.ENOSPC:
                with pytest.raises(OSError, match="write failed"):
                    getattr(sys, stream_name).write("abc")
            else:
                assert getattr(sys, stream_name).write("abc") == 3
        monkeypatch.undo()
        file.write(b"later")
    assert (tmp_path / "output").read_bytes() == b"later" * (error_number == errno.ENOSPC)


@pytest.mark.parametrize(
    ("is_terminal", "steps", "reported_steps"),
    [(False, 20, [7, 15]), (True, 4, [1, 3]), (True, 0, [])],
)
def test_progress_interval_depends_on_terminal(
    monkeypatch, capsys, is_terminal, steps, reported_steps
):
    # Each reading of the clock advances it by a quarter of a second.
    clock = SimpleNamespace(monotonic=itertools.count(0, 0.25).__next__)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert progress.PatientExperiment(make_dataset("plant"), steps=steps).path.steps == steps
    lines = [words.PROGRESS.format(step=step, steps=steps) for step in reported_steps]
    if is_terminal and lines:
        lines.append(" " * len(lines[-1]))
    assert capsys.readouterr() == (
        "",
        "".join(line + ("\r" if is_terminal else "\n") for line in lines),
    )


@pytest.mark.parametrize("run_type", [progress.PatientExperiment, progress.PatientTraining])
def test_command_line_runs_have_no_step_budget(run_type):
    data = make_dataset((np.arange(50_000), np.arange(50_000)))
    assert run_type(data, loss="absolute", steps=10_000).affordable_steps == 10_000
