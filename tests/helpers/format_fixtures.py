"""The samples of what each release has stored."""

import json
from pathlib import Path

FORMAT_DIRECTORY = Path(__file__).resolve().parents[1] / "fixtures" / "formats"


def read_fixture(file_name):
    """Return the parsed content of a JSON file in `FORMAT_DIRECTORY`."""
    return json.loads((FORMAT_DIRECTORY / file_name).read_text("utf-8"))


V1 = read_fixture("v1.json")
