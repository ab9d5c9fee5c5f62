"""Tests that need a browser or another program skip without it, but never in CI."""

import os

import pytest


def skip_outside_ci(reason):
    """Skip the current test for `reason`, or fail it if $CI is set."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
