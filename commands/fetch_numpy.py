"""`descent-lab fetch-numpy`: put the browser's Python in the user's cache."""

import argparse
import gzip
import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from commands import words
from commands.console import say
from lab.challenges import runtime

#: The others are archives already.
COMPRESSED = (".json", ".mjs", ".wasm")


def _call(tool: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = "\n".join(done.stderr.strip().splitlines()[-6:])
        raise ValueError(words.TOOL_FAILED.format(tool=tool, said=said))


def _download(folder: Path) -> None:
    """By package name, so that each tool's own registry, proxy and certificates are used."""
    if not (npm := shutil.which("npm")):
        raise ValueError(words.NO_NPM)
    say(words.FETCHING.format(name="Pyodide", version=runtime.PYODIDE))
    _call("npm", [npm, "pack", "--ignore-scripts", f"pyodide@{runtime.PYODIDE}"], folder)
    (packed,) = folder.glob("*.tgz")
    with tarfile.open(packed) as archive:
        for member in archive:
            name = member.name.removeprefix("package/")
            if name in runtime.SHA256 and (content := archive.extractfile(member)):
                (folder / name).write_bytes(content.read())
    packed.unlink()
    say(words.FETCHING.format(name="NumPy", version=runtime.NUMPY))
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
    target = ["--platform", runtime.PLATFORM, "--python-version", runtime.PYTHON]
    _call("pip", [*pip, *target, f"numpy=={runtime.NUMPY}"], folder)


def _unsound(folder: Path) -> str | None:
    """The first file that is missing, or is not the one that was pinned."""
    for name, digest in runtime.SHA256.items():
        path = folder / name
        if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != digest:
            return name
    return None


def _install(target: Path) -> None:
    """Whole or not at all, so that the app never serves half of it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        (folder := Path(scratch) / target.name).mkdir()
        _download(folder)
        if name := _unsound(folder):
            raise ValueError(words.WRONG_CHECKSUM.format(name=name))
        for path in [path for path in folder.iterdir() if path.suffix in COMPRESSED]:
            path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes(), 6))
        shutil.rmtree(target, ignore_errors=True)
        folder.rename(target)


def run(_: argparse.Namespace) -> int:
    target = runtime.folder().resolve()
    try:
        if _unsound(target):
            _install(target)
    except (OSError, ValueError, tarfile.TarError) as problem:
        say(words.NOT_FETCHED.format(problem=problem), sys.stderr)
        return 1
    say(words.FETCHED.format(folder=target))
    return 0
