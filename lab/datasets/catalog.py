"""The built-in data sets, as data/sets/sets.toml lists them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lab.datasets import words
from lab.datasets.dataset import Column, Dataset
from lab.numbers.checked import one_of

DATA = Path(__file__).resolve().parents[2] / "data"
DEFAULT_SET = "flats"


class Entry(NamedTuple):
    data: Dataset
    shows: str
    source: str
    licence: str


@cache
def catalog() -> dict[str, Entry]:
    """Every built-in set by key, in the order listed."""
    entries = {}
    listed = tomllib.loads((DATA / "sets" / "sets.toml").read_text(encoding="utf-8"))
    for key, facts in listed.items():
        xs, ys = np.loadtxt(DATA / "sets" / f"{key}.csv", delimiter=",", skiprows=1, unpack=True)
        x, y = Column(**facts["x"]), Column(**facts["y"])
        nouns = facts["noun"], facts["nouns"]
        data = Dataset(facts["title"], x, y, xs, ys, *nouns, key, facts["invented"])
        entries[key] = Entry(data, facts["shows"], facts["source"], facts["licence"])
    return entries


def builtin(key: object = DEFAULT_SET) -> Dataset:
    """One built-in set."""
    return catalog()[one_of(words.THE_SET, key, catalog())].data
