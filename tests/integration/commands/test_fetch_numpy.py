"""`descent-lab fetch-numpy` installs verified files atomically. npm and pip are mocked here.

The `pyodide_cache` fixture runs the real command for the browser tests.
"""

import gzip
import hashlib
import io
import subprocess
import tarfile

import pytest

from commands import fetch_numpy, words
from lab.challenges import runtime

PACKAGE_FILES = {"pyodide.mjs": b"module", "python_stdlib.zip": b"library"}
PINNED_FILES = PACKAGE_FILES | {runtime.WHEEL: b"wheel"}


@pytest.fixture(autouse=True)
def commands(tmp_path, monkeypatch):
    """Mock npm and pip, and return the list of their command lines."""
    command_lines = []

    def run_mock(command, cwd, **_):
        command_lines.append(" ".join(command))
        if command[0] == "npm":
            with tarfile.open(cwd / "pyodide.tgz", "w:gz") as archive:
                for name, content in (PACKAGE_FILES | {"README.md": b"text"}).items():
                    member = tarfile.TarInfo(f"package/{name}")
                    member.size = len(content)
                    archive.addfile(member, io.BytesIO(content))
        else:
            (cwd / runtime.WHEEL).write_bytes(PINNED_FILES[runtime.WHEEL])
        return subprocess.CompletedProcess(command, 0)

    digests = {name: hashlib.sha256(content).hexdigest() for name, content in PINNED_FILES.items()}
    monkeypatch.setenv(runtime.CACHE, str(tmp_path / "cache"))
    monkeypatch.setattr(runtime, "SHA256", digests)
    monkeypatch.setattr(fetch_numpy.shutil, "which", lambda name: name)
    monkeypatch.setattr(fetch_numpy.subprocess, "run", run_mock)
    return command_lines


@pytest.fixture
def assert_failure(run_command, tmp_path):
    def assert_nothing_is_installed(message):
        exit_code, _, errors = run_command("fetch-numpy")
        assert (exit_code, errors) == (1, words.NOT_FETCHED.format(problem=message) + "\n")
        assert list((tmp_path / "cache").iterdir()) == []

    return assert_nothing_is_installed


def test_pinned_files_are_installed_once(run_command, commands, tmp_path):
    directory = tmp_path / "cache" / runtime.NAME
    assert not runtime.is_fetched()
    assert run_command("fetch-numpy")[0] == 0
    installed = {path.name: path.read_bytes() for path in directory.iterdir()}
    assert gzip.decompress(installed.pop("pyodide.mjs.gz")) == b"module"
    assert (installed, runtime.is_fetched()) == (PINNED_FILES, True)
    assert run_command("fetch-numpy") == (0, words.FETCHED.format(folder=directory) + "\n", "")
    npm, pip = commands
    assert npm == f"npm pack --ignore-scripts pyodide@{runtime.PYODIDE}"
    assert f"--platform {runtime.PLATFORM} --python-version {runtime.PYTHON} " in pip


def test_corrupt_installation_is_replaced(run_command):
    run_command("fetch-numpy")
    (runtime.folder() / "pyodide.mjs").write_bytes(b"corrupt")
    assert run_command("fetch-numpy")[0] == 0
    assert (runtime.folder() / "pyodide.mjs").read_bytes() == b"module"
    (runtime.folder() / "pyodide.mjs").unlink()
    assert not runtime.is_fetched()


@pytest.mark.parametrize("name", ["pyodide.mjs", "absent.wasm"])
def test_checksum_mismatch_installs_nothing(assert_failure, name):
    runtime.SHA256[name] = "0" * 64
    assert_failure(words.WRONG_CHECKSUM.format(name=name))


def test_missing_npm_installs_nothing(assert_failure, monkeypatch):
    monkeypatch.setattr(fetch_numpy.shutil, "which", lambda _: None)
    assert_failure(words.NO_NPM)


def test_tool_failure_quotes_last_error_lines(assert_failure, monkeypatch):
    failure = subprocess.CompletedProcess([], 1, stderr="\n".join("1234567"))
    monkeypatch.setattr(fetch_numpy.subprocess, "run", lambda *_, **__: failure)
    assert_failure(words.TOOL_FAILED.format(tool="npm", said="\n".join("234567")))
