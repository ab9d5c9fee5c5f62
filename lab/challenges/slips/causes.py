"""The words for each mistake, from data/slips.toml."""

import tomllib
from typing import NamedTuple

from lab.datasets.catalog import DATA


class Cause(NamedTuple):
    #: Its name in a gradebook.
    label: str
    advice: str


CAUSES = {
    key: Cause(*said)
    for key, said in tomllib.loads((DATA / "slips.toml").read_text("utf-8")).items()
}
