import json

import pytest

from lab.datasets.catalog import DATA


@pytest.fixture
def fit(run_command):
    """Run `fit` in this process, and return its exit code, stdout and stderr."""
    return lambda options, file=DATA / "sets" / "outlier.csv": run_command(
        "fit", file, *options.split()
    )


@pytest.fixture
def fit_json(fit):
    """Run `fit --json`, assert that it succeeds with standard JSON, and return the report."""

    def run(options, *file):
        exit_code, output, errors = fit(f"{options} --json", *file)
        assert exit_code == 0, errors
        return json.loads(output, parse_constant=pytest.fail)

    return run
