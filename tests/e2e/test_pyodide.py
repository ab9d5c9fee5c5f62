"""Code that needs NumPy, or more of Python than the sandbox has, runs in the learner's browser."""

import http.server
import json
import re
import threading

import pytest
from playwright.sync_api import expect

from lab.challenges import runtime
from lab.challenges.syllabus import syllabus
from tests.helpers.challenges import NUMPY, RUN, SOLUTION_DIRECTORY, replace_in_solution
from tests.helpers.page_object import PYODIDE_TIMEOUT_MS
from ui.panels.challenges import words
from ui.shell.files import RUNTIME

FULL_SCORE = words.SCORE.format(passed=4, total=4)
#: Evaluates JavaScript in the worker, so that the browser's isolation is tested, and not Python's.
ISOLATION_CHECK = """
import pyodide_js
create_function = pyodide_js.runPython.constructor
print(type(M2).__name__, np.__version__, "origin", create_function("return origin")())
for name, script in {{
    "network": "const r = new XMLHttpRequest(); r.open('GET', '{url}', false); r.send()",
    "database": "indexedDB.open('descent-lab')",
    "storage": "localStorage.length",
}}.items():
    try:
        create_function(script)()
        print(name, "allowed")
    except Exception:
        print(name, "blocked")
"""


class RecordingHandler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.send_error(404)


@pytest.fixture
def recording_server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), RecordingHandler) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def wait_for_text(learner, text):
    expect(learner.page.get_by_text(text).first).to_be_visible(timeout=PYODIDE_TIMEOUT_MS)
    learner.wait_until_idle()


def run_code(learner, source, expected_text):
    learner.set_editor_code(source)
    learner.click(RUN)
    wait_for_text(learner, expected_text)


@pytest.mark.slow
def test_numpy_code_runs_in_isolated_worker(open_app, pyodide_server, recording_server):
    learner, runtime_responses = open_app("challenges", server=pyodide_server), []
    learner.page.on("response", lambda r: RUNTIME in r.url and runtime_responses.append(r))
    url = f"http://127.0.0.1:{recording_server.server_port}/"
    run_code(learner, NUMPY + ISOLATION_CHECK.format(url=url), words.RAN_IN_BROWSER)
    expect(learner.page.locator(".st-key-console code")).to_have_text(
        f"ndarray {runtime.NUMPY} origin null network blocked database blocked storage blocked"
    )
    assert recording_server.paths == []
    learner.expect_text(FULL_SCORE)
    (wasm,) = (response for response in runtime_responses if response.url.endswith(".wasm"))
    assert wasm.headers["content-encoding"] == "gzip"
    assert "immutable" in wasm.headers["cache-control"]

    line = learner.page.locator('[data-line="own"]')
    expect(line).to_have_attribute("d", re.compile("^M"))
    original_path = line.get_attribute("d")
    learner.start_drag(learner.locate_point(3), 0, -80)
    expect(line).not_to_have_attribute("d", original_path)
    learner.page.keyboard.press("Escape")
    learner.end_drag()
    expect(line).to_have_attribute("d", original_path)


@pytest.mark.exhaustive
def test_worker_is_replaced_after_infinite_loop(open_app, pyodide_server):
    learner = open_app("challenges", server=pyodide_server)
    source = replace_in_solution("for step in range(steps):", "while (step := 0) == 0:", NUMPY)
    run_code(learner, source, words.SCORE.format(passed=3, total=4))
    learner.expect_text(f"{syllabus().every[2].title} ✗")
    assert learner.get_editor_code() == source
    for name in ("staticmethod", "numpy_matplotlib"):
        source = (SOLUTION_DIRECTORY / f"pass_{name}.py").read_text("utf-8")
        run_code(learner, f"print({name!r})\n{source}", re.compile(f"^{name}"))
        learner.expect_text(FULL_SCORE)


@pytest.mark.exhaustive
def test_cdn_is_contacted_only_after_consent(open_app, pyodide_cache):
    directory, requested_names, is_offline = pyodide_cache / runtime.NAME, [], True
    lock = json.loads((directory / "pyodide-lock.json").read_bytes())
    local_names = {lock["packages"]["numpy"]["file_name"]: runtime.WHEEL}

    def mock_cdn(route):
        name = route.request.url.removeprefix(runtime.CDN)
        requested_names.append(name := local_names.get(name, name))
        if is_offline:
            return route.abort()
        return route.fulfill(path=directory / name, headers={"Access-Control-Allow-Origin": "*"})

    learner = open_app("challenges", mocks={runtime.CDN: mock_cdn})
    run_code(learner, NUMPY, runtime.CDN_HOST)
    assert requested_names == []
    learner.click("Load Python")
    expect(learner.page.locator("[data-stage=failed]")).to_be_visible()
    is_offline = False
    learner.click("Try again")
    wait_for_text(learner, FULL_SCORE)
    assert set(requested_names) == runtime.SHA256.keys()
