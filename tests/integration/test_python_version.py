"""On an older Python, every entry point states the required version."""

import ast
import runpy
import sys
import tomllib

import pytest
from streamlit.testing.v1 import AppTest

from tests.helpers.server import ROOT

SCRIPTS = [ROOT / "app.py", *sorted(ROOT.glob("pages/*.py"))]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXPECTED = f"needs Python {PROJECT['requires-python'].removeprefix('>=')} or newer"
#: The oldest version on which Streamlit installs.
OLDEST_SYNTAX = (3, 10)


@pytest.fixture
def old_python(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 14, 2, "final", 0))
    monkeypatch.delitem(sys.modules, "require_python", raising=False)


@pytest.mark.parametrize("path", [ROOT / "cli.py", *SCRIPTS], ids=lambda path: path.name)
def test_version_check_is_first_project_import(path):
    for source in (ROOT / "require_python.py", path):
        tree = ast.parse(source.read_text("utf-8"), feature_version=OLDEST_SYNTAX)
    imported = [
        node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
        for node in tree.body
        if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    external = {*sys.stdlib_module_names, "streamlit"}
    assert next(name for name in imported if name.split(".")[0] not in external) == "require_python"


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.name)
def test_page_shows_required_version_on_every_run(old_python, path):
    app = AppTest.from_file(path, default_timeout=60)
    for _ in range(2):
        app.run()
        assert not app.exception
        (error,) = app.error
        assert f"{EXPECTED}, but this is Python 3.14." in error.value


def test_command_exits_with_required_version(old_python, monkeypatch):
    monkeypatch.delitem(sys.modules, "streamlit")
    with pytest.raises(SystemExit, match=EXPECTED):
        runpy.run_path(str(ROOT / "cli.py"))
