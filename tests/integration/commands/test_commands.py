"""Dispatch and argument parsing of the `descent-lab` command."""

import os
import subprocess
import sys

import pytest
import requests
from streamlit import net_util

from commands import serve
from tests.helpers.server import ROOT


def test_fit_prints_numbers_intact_to_ascii_pipe_without_importing_streamlit(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(b"x,y\n1e9,-2643\n2e9,-2646\n3e9,-2649")
    process = subprocess.run(
        [sys.executable, "-X", "importtime", ROOT / "cli.py", "fit", path],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        encoding="ascii",
        check=True,
    )
    assert {"-2,640", "-3e-9"} <= set(process.stdout.split())
    assert "numpy" in process.stderr and "streamlit" not in process.stderr


@pytest.mark.parametrize("arguments", [[], ["--server.port", "8502"], ["--course", "a.toml"]])
def test_options_without_command_start_server(run_command, monkeypatch, arguments):
    calls = []
    monkeypatch.setattr(serve, "run", lambda options: calls.append(options) or 7)
    assert (run_command(*arguments)[0], calls) == (7, [arguments])


@pytest.mark.parametrize("arguments", [["-h"], ["--help"], ["fit", "--help"]])
def test_help_exits_successfully(run_command, capsys, arguments):
    with pytest.raises(SystemExit) as exit_info:
        run_command(*arguments)
    assert exit_info.value.code == 0
    assert ("--holdout" if "fit" in arguments else "fetch-numpy") in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "expected_values"),
    [
        ("--x a --x b", ["--x", "'a'", "'b'"]),
        ("--y a --y b", ["--y", "'a'", "'b'"]),
        ("--holdout half", ["'half'"]),
        ("--model tree", ["'tree'"]),
        ("--steps 1.5", ["'1.5'"]),
    ],
)
def test_usage_error_names_offending_value(fit, capsys, options, expected_values):
    with pytest.raises(SystemExit) as exit_info:
        fit(options)
    message = capsys.readouterr().err.splitlines()[-1]
    assert exit_info.value.code == 2
    assert all(value in message for value in expected_values)


def test_fit_limits_blas_threads_unless_configured(fit, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    fit("")
    assert os.environ["OPENBLAS_NUM_THREADS"] == "1"
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "3")
    fit("")
    assert os.environ["OPENBLAS_NUM_THREADS"] == "3"


def test_server_defaults_to_localhost_and_makes_no_external_ip_request(monkeypatch):
    requested_urls, calls = [], []
    monkeypatch.setattr(os, "environ", dict(os.environ))
    os.environ.pop("STREAMLIT_SERVER_ADDRESS", None)
    monkeypatch.setattr(requests, "get", lambda url, **_: requested_urls.append(url))
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip.__wrapped__)
    monkeypatch.setattr(
        serve.cli, "main", lambda options, **_: calls.append((options, net_util.get_external_ip()))
    )
    net_util.get_external_ip()
    assert requested_urls  # The mock does intercept Streamlit's own lookup.
    requested_urls.clear()
    assert serve.run(["--server.headless", "true"]) == 0
    assert calls == [(["run", str(ROOT / "app.py"), "--server.headless", "true"], None)]
    assert (requested_urls, os.environ["STREAMLIT_SERVER_ADDRESS"]) == ([], "localhost")
