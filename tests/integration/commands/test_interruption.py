"""No command prints a traceback on a closed pipe or on Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from lab.datasets.catalog import DATA
from tests.helpers.challenges import SOLUTION
from tests.helpers.server import ROOT, find_free_port
from tests.helpers.sweeps import sample_cases

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The tests send POSIX signals.")
FLATS = DATA / "sets" / "flats.csv"


def start_command(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE):
    """Start `cli.py` in its own process group, with SIGINT handled as in a terminal."""
    return subprocess.Popen(
        [sys.executable, ROOT / "cli.py", *map(str, arguments)],
        stdout=stdout,
        stderr=stderr,
        text=True,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.fixture
def closed_pipe():
    read_end, write_end = os.pipe()
    os.close(read_end)
    yield write_end
    os.close(write_end)


@pytest.fixture
def solution_path(tmp_path):
    (path := tmp_path / "solution.py").write_text(SOLUTION, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "arguments",
    sample_cases([["fit", FLATS, "--json"], ["fit", FLATS], ["--help"]], 0, [["--help"]]),
    ids=lambda arguments: Path(arguments[-1]).name,
)
def test_closed_stdout_is_not_an_error(closed_pipe, arguments):
    process = start_command(*arguments, stdout=closed_pipe)
    assert (process.communicate()[1], process.returncode) == ("", 0)


def test_grade_writes_gradebook_when_both_pipes_are_closed(closed_pipe, solution_path):
    csv_path = solution_path.with_name("grades.csv")
    process = start_command(
        "grade", solution_path, "--csv", csv_path, stdout=closed_pipe, stderr=closed_pipe
    )
    assert process.wait() == 0
    assert "solution" in csv_path.read_text("utf-8")


@pytest.mark.exhaustive
def test_server_runs_with_closed_stdout(closed_pipe):
    port = find_free_port()
    options = f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"
    process = start_command(*options, stdout=closed_pipe)
    try:
        assert any("server started" in line for line in process.stderr)
        assert requests.get(f"http://127.0.0.1:{port}/_stcore/health").ok
    finally:
        process.terminate()
        errors = process.communicate()[1]
    assert "Traceback" not in errors


@pytest.mark.parametrize("name", ["fit", "check"])
def test_sigint_ends_command_without_output(tmp_path, name):
    # Reading the FIFO blocks `fit`, or the child process of `check`, until the signal arrives.
    os.mkfifo(fifo_path := tmp_path / "table.csv")
    (code_path := tmp_path / "blocking.py").write_text(
        f"open({str(fifo_path)!r}).read()\n", encoding="utf-8"
    )
    process = start_command(name, fifo_path if name == "fit" else code_path)
    with fifo_path.open("wb"):  # Returns once the reader has opened it.
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate() == ("", "")
    assert process.returncode == -signal.SIGINT
