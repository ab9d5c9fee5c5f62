import gc
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

import cli
from lab.challenges import runtime
from tests.helpers import custom_optimizer_and_loss as methods
from tests.helpers.prerequisites import skip_outside_ci
from tests.helpers.server import ROOT


@pytest.fixture
def custom_methods(monkeypatch):
    """Register the optimizer "heavy-ball" and the loss "lopsided" for one test."""
    methods.register_methods(monkeypatch.setitem)


@pytest.fixture
def run_command(monkeypatch, capsys):
    """Run `descent-lab` in this process: return its exit code, stdout and stderr."""
    monkeypatch.setattr("gc.disable", lambda: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["descent-lab", *map(str, arguments)])
        return cli.main(), *capsys.readouterr()

    return run


@pytest.fixture(autouse=True)
def restore_main_module(monkeypatch):
    """Streamlit leaves its script as `__main__`, which a child process would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session", autouse=True)
def empty_cache(tmp_path_factory):
    """Keep tests from reading or changing the user's Pyodide cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(runtime.CACHE, str(tmp_path_factory.mktemp("empty")))
        yield


@pytest.fixture(scope="session")
def pyodide_cache(tmp_path_factory):
    """Return a cache directory that `fetch-numpy` has filled."""
    cache = tmp_path_factory.mktemp("cache")
    result = subprocess.run(
        [sys.executable, ROOT / "cli.py", "fetch-numpy"],
        env=os.environ | {runtime.CACHE: str(cache)},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        skip_outside_ci(result.stderr)
    return cache


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """A browser test spends a third of its time waiting, so there are more workers than cores."""
    return min(12, (os.cpu_count() or 1) * 3 // 2)


def pytest_configure(config):
    # Without cached bytecode, every worker, server and subprocess would compile the project again.
    sys.dont_write_bytecode = False
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # The workers fill the cores already, and idle BLAS threads spin. Workers inherit this.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    example_count = 400 if config.option.markexpr == "exhaustive" else 25
    settings.register_profile(
        "seeded",
        max_examples=example_count,
        derandomize=True,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # Otherwise every full collection traverses all libraries and test items.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Add the Hypothesis tests to the exhaustive run."""
    if config.option.markexpr == "exhaustive":
        for item in items:
            if is_hypothesis_test(item.obj):
                item.add_marker("exhaustive")
