"""Run the `node --test` files from pytest, so that one command tests both languages."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers.prerequisites import skip_outside_ci
from tests.helpers.server import ROOT

DIRECTORY = Path(__file__).parent
TEST_FILES = sorted(path.relative_to(DIRECTORY).as_posix() for path in DIRECTORY.rglob("*.test.js"))
#: A test that hangs is cancelled, so that the failure that caused it is still reported.
NODE_OPTIONS = ("--test-isolation=none", "--test-timeout=90000", "--test-force-exit")


@pytest.mark.parametrize("test_file", TEST_FILES)
def test_javascript(test_file):
    if not (shutil.which("node") and (ROOT / "node_modules").is_dir()):
        skip_outside_ci("The JavaScript tests require Node.js 26 and `npm ci`.")
    result = subprocess.run(
        ["node", "--test", *NODE_OPTIONS, DIRECTORY / test_file],
        cwd=ROOT,
        env=os.environ | {"PYTHON": sys.executable},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert result.returncode == 0, result.stdout + result.stderr
