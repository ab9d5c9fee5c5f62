"""The wheel, installed in a clean environment outside the checkout."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import psutil
import pytest

from tests.helpers.challenges import RUN, SOLUTION
from tests.helpers.server import ROOT, SETTLED, Server

pytestmark = pytest.mark.slow


def test_installed_command_works_from_any_directory(open_app, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    top_level_names = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top_level_names if not name.endswith(".dist-info")} == {"descent_lab"}

    venv.create(tmp_path / "env", with_pip=True)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "env"}))
    subprocess.run([scripts / "pip", "install", "--quiet", "--no-compile", wheel], check=True)
    command = str(scripts / "descent-lab")

    (tmp_path / "solution.py").write_text(SOLUTION, encoding="utf-8")
    for arguments, expected in (
        (["fit", ROOT / "tests" / "fixtures" / "inputs" / "clean.csv"], b" 2,334.54 "),
        (["check", "solution.py"], b"Challenges 4/4"),
        (["grade", "solution.py"], b"1 passed all 4"),
    ):
        assert expected in subprocess.check_output([command, *arguments], cwd=tmp_path)

    with Server(command=[command], directory=tmp_path, address=None) as server:
        connections = psutil.Process(server.process.pid).net_connections()
        addresses = {c.laddr.ip for c in connections if c.status == "LISTEN"}
        assert addresses
        assert addresses <= {"127.0.0.1", "::1"}
        # The installed command acknowledges no revision, so each step waits for its result.
        app = open_app(None)
        app.page.goto(server.url)
        app.page.wait_for_selector(SETTLED)
        assert app.get_readout("exact-slope") == pytest.approx(2215.9, abs=1)
        fill = app.locate_point(0).evaluate("dot => getComputedStyle(dot).fill")
        assert fill == "rgb(91, 102, 117)"  # From the packaged config.toml.
        app.page.get_by_role("link", name="Challenges").click()
        app.set_editor_code(SOLUTION)
        app.page.get_by_role("button", name=RUN).click()
        app.expect_text("Challenges 4/4")
