"""A new server sends scripts compressed and cacheable, and serves no other file."""

import asyncio
import gzip
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from lab.challenges import runtime
from tests.helpers.server import ROOT, make_command_server
from ui.shell import files

PREFIX = "component/static"
STREAMLIT_SCRIPT = max(
    files._scripts().items(), key=lambda entry: entry[1].name.startswith("index.")
)


def run_coroutine(coroutine):
    """Run `coroutine` in a new thread: after a browser test, Playwright's loop owns this one."""
    with ThreadPoolExecutor(1) as executor:
        return executor.submit(asyncio.run, coroutine).result()


@pytest.fixture(scope="module")
def fetch():
    with make_command_server(f"--server.baseUrlPath={PREFIX}") as server:

        def get_response(name, encoding):
            with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
                connection.request(
                    "GET", f"/{PREFIX}/{name}", headers={"Accept-Encoding": encoding}
                )
                response = connection.getresponse()
                return response, response.read()

        yield get_response


@pytest.mark.parametrize(
    ("name", "path"),
    [
        STREAMLIT_SCRIPT,
        (f"{files.MODULES}board/beyond/film.js", files.WEB / "board/beyond/film.js"),
    ],
    ids=["streamlit", "product"],
)
def test_first_request_gets_compressed_immutable_script(fetch, name, path):
    response, content = fetch(name, "gzip, deflate")
    assert gzip.decompress(content) == path.read_bytes()
    assert response.getheader("Content-Type").startswith(files.TYPES[path.suffix])
    assert "immutable" in response.getheader("Cache-Control")
    response, content = fetch(name, "identity")
    assert (response.getheader("Content-Encoding"), content) == (None, path.read_bytes())


@pytest.mark.parametrize("name", ["types.d.ts", "../shell/files.py", "missing.js"])
def test_other_files_are_not_served(fetch, name):
    assert fetch(files.MODULES + name, "gzip")[0].status in (400, 404)


def test_concurrent_requests_compress_file_once(monkeypatch):
    calls = []
    monkeypatch.setattr(gzip, "compress", lambda content, **_: calls.append(content) or b"small")
    path = f"/{files.MODULES}dom.js"
    scope = {"type": "http", "path": path, "headers": [(b"accept-encoding", b"gzip")]}

    async def request_concurrently():
        return await asyncio.gather(*(files._response(scope) for _ in range(60)))

    assert {response.body for response in run_coroutine(request_concurrently())} == {b"small"}
    assert len(calls) == 1
    files._compressed.cache_clear()


def test_pandas_is_imported_before_any_page_renders():
    check = [sys.executable, "-c", "import sys, ui.shell.frame; sys.modules['pandas'].Series"]
    assert subprocess.run(check, cwd=ROOT, capture_output=True).returncode == 0


def test_pyodide_files_are_served_only_from_the_manifest(monkeypatch, tmp_path):
    monkeypatch.setenv(runtime.CACHE, str(tmp_path))
    name, missing_name, *_ = runtime.SHA256
    directory = runtime.folder()
    directory.mkdir(parents=True)
    for file_name in (name, f"{name}.gz", "unlisted.txt"):
        (directory / file_name).write_bytes(b"content")

    def request(file_name, encoding):
        path = f"/{PREFIX}/{files.RUNTIME}{file_name}"
        scope = {"type": "http", "path": path, "headers": [(b"accept-encoding", encoding)]}
        return run_coroutine(files._response(scope))

    compressed, plain = request(name, b"gzip"), request(name, b"identity")
    assert (compressed.path.name, compressed.headers["Content-Encoding"]) == (f"{name}.gz", "gzip")
    assert (plain.path.name, plain.headers.get("Content-Encoding")) == (name, None)
    assert request(missing_name, b"gzip").status_code == 404
    assert request("unlisted.txt", b"gzip").status_code == 404
