"""`Column`, `Dataset` and the catalog of built-in sets."""

import csv
import tomllib
from dataclasses import replace

import numpy as np
import pytest

from lab.datasets import words
from lab.datasets.catalog import DATA, builtin, catalog
from lab.datasets.dataset import Column, Dataset
from tests.helpers.tables import build_pattern

X, Y = Column("size", "m²"), Column("price", "€")
DATASET = Dataset("Flats", X, Y, [1, 2], [3, 5])


def test_catalog_matches_its_files():
    metadata = tomllib.loads((DATA / "sets" / "sets.toml").read_text(encoding="utf-8"))
    assert list(catalog()) == list(metadata)
    assert {path.stem for path in (DATA / "sets").glob("*.csv")} == set(metadata)
    for key, expected in metadata.items():
        _, *rows = csv.reader(
            (DATA / "sets" / f"{key}.csv").read_text(encoding="utf-8").splitlines()
        )
        data, entry = builtin(key), catalog()[key]
        assert np.array_equal(np.column_stack([data.xs, data.ys]), np.array(rows, float))
        assert (data.key, data.x, data.y) == (key, Column(**expected["x"]), Column(**expected["y"]))
        for name in ("title", "noun", "nouns", "invented"):
            assert getattr(data, name) == expected[name]
        for name in ("shows", "source", "licence"):
            assert getattr(entry, name) == expected[name]


def test_default_set_and_unknown_key():
    assert builtin().key == "flats"
    with pytest.raises(ValueError, match=words.THE_SET):
        builtin("absent")


@pytest.mark.parametrize(
    ("part", "create"),
    [
        ("name", Column),
        ("unit", lambda text: Column("x", text)),
        ("name", lambda text: Column("x", classes=("no", text))),
        ("title", lambda text: replace(DATASET, title=text)),
    ],
)
def test_text_validation(part, create):
    for text in ("a" * 200, "\ud7ff\ue000"):
        create(text)
    for text in ("a" * 201, None, ["a"]):
        with pytest.raises(ValueError, match=build_pattern(words.BAD_TEXT[part], most=200)):
            create(text)
    for surrogate in ("\ud800", "\udfff"):
        with pytest.raises(ValueError, match=words.NOT_A_CHARACTER[part]):
            create(f"a{surrogate}")


@pytest.mark.parametrize("classes", [["a"], ("a", "b", "c"), "ab", None])
def test_classes_must_be_a_pair(classes):
    with pytest.raises(ValueError, match=words.NOT_TWO_CLASSES):
        Column("y", classes=classes)


def test_column_labels():
    assert (X.label, X.axis, X.counted_in, X.span_unit) == ("size (m²)", "size (m²)", "m²", "m²")
    column = Column("won", classes=["no", "yes"])
    assert (column.label, column.counted_in, column.classes) == ("won", "won", ("no", "yes"))
    assert column.axis == words.CLASSES.format(name="won", zero="no", one="yes")
    assert Column("day", "days since 2024-01-01").span_unit == words.SPANS["day"]


@pytest.mark.parametrize("axis", ["xs", "ys"])
def test_value_range(axis):
    for values in ([-1e50, 1e50], [0, 1e-50], [0, 0], [7, 7], [-1e-50, -1e-50], [-6e-51, 6e-51]):
        assert getattr(replace(DATASET, **{axis: values}), axis).tolist() == values
    for values, template in [
        ([0, 1.01e50], words.VALUE_TOO_LARGE),
        ([-1.01e50, 0], words.VALUE_TOO_LARGE),
        ([0, 9e-51], words.SPREAD_TOO_SMALL),
        ([2e-50, 2.5e-50], words.SPREAD_TOO_SMALL),
        ([-9e-51, -9e-51], words.SPREAD_TOO_SMALL),
    ]:
        with pytest.raises(
            ValueError, match=build_pattern(template, name=(X if axis == "xs" else Y).name)
        ):
            replace(DATASET, **{axis: values})


def test_row_count():
    for row_count in (1, 100_000):
        assert replace(DATASET, xs=np.ones(row_count), ys=np.ones(row_count)).xs.size == row_count
    with pytest.raises(ValueError, match=build_pattern(words.TOO_MANY_ROWS, most=100_000)):
        replace(DATASET, xs=np.ones(100_001), ys=np.ones(100_001))
    for xs in ([1], [1, 2, 3]):
        with pytest.raises(ValueError, match=words.UNEVEN_COLUMNS.format(x="size", y="price")):
            replace(DATASET, xs=xs)


def test_values_are_read_only_copies():
    xs = np.array([1.0, 2.0])
    data = replace(DATASET, xs=xs)
    xs[0] = 9
    assert data.xs.tolist() == [1, 2]
    assert not data.xs.flags.writeable
    assert not data.ys.flags.writeable


def test_equality_depends_on_names_and_values():
    changes = [
        {"title": "Other"},
        {"key": "flats"},
        {"x": Y},
        {"y": X},
        {"xs": [1, 3]},
        {"ys": [3, 6]},
        {"y": replace(Y, classes=("no", "yes"))},
    ]
    assert all(replace(DATASET, **change) != DATASET for change in changes)
    assert len({DATASET, replace(DATASET)}) == 1
    assert DATASET.fingerprint != DATASET


@pytest.mark.parametrize(
    ("x", "y", "slope_unit", "x_step"),
    [
        (X, Y, "€/m²", "m²"),
        (Column("speed", "km/h"), Y, "€/(km/h)", "km/h"),
        (Column("Weeks"), Y, words.PER.format(y="€", x="week"), "week"),
        (Column("Weekdays"), Y, words.PER.format(y="€", x="Weekdays"), "Weekdays"),
        (X, Column("rooms"), words.PER.format(y="rooms", x="m²"), "m²"),
        (Column("time", "hour of day"), Y, words.PER_STEP["hour"].format(y="€"), "hour"),
    ],
)
def test_slope_unit(x, y, slope_unit, x_step):
    data = replace(DATASET, x=x, y=y)
    assert (data.slope_unit, data.per) == (slope_unit, x_step)


def test_parameter_labels():
    assert DATASET.parameter_labels(False) == {"w": "w (€/m²)", "b": "b (€)"}
    assert DATASET.parameter_labels(True) == {
        "w": f"w ({words.PER_SD.format(y='€')})",
        "b": "b (€)",
    }
