"""Property tests: generated tables round-trip, and corrupt files give a result or a message."""

import csv
import io
import random
import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lab.datasets.words import SPREAD_TOO_SMALL
from lab.tables import account, cells, words
from lab.tables.grid import Grid
from lab.tables.offer import Offer
from lab.tables.options import unwatched
from tests.helpers import table_samples
from tests.helpers.sweeps import parametrize_size
from tests.helpers.tables import INPUT_DIRECTORY, build_pattern, list_points, read_test_table
from tests.helpers.workbooks import patch_workbook_xml


def generate_dialect(seed):
    """Return a table's bytes in a random dialect, its points, and its column names or None.

    The values are uniform: the edge cases that Hypothesis prefers would raise a `Question`.
    """
    rng = random.Random(seed)
    separator, mark = rng.choice([",", ";", "\t", "|", "   "]), rng.choice(".,")
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
    grouping = rng.choice(["", "", " ", "\u00a0", "," if mark == "." else "."])
    minus = rng.choice("-−") if encoding != "cp1252" else "-"
    currency_format = rng.choice(["{}", "{}", "{} €", "${}"])
    has_header = rng.random() < 0.8
    names = rng.choice([("Tamaño (m²)", "Precio"), ("Größe", "Preis"), ("Floor area", "Côut")])
    points = [
        (rng.randint(-999, 9999) / 10, rng.randint(-(10**7), 10**8) / 100)
        for _ in range(rng.randint(3, 30))
    ]
    symbols = {ord(","): grouping, ord("."): mark, ord("-"): minus}
    rows = [
        [f"{x:,.1f}".translate(symbols), currency_format.format(f"{y:,.2f}".translate(symbols))]
        for x, y in points
    ]
    if has_header:
        rows.insert(0, list(names))
        if rng.random() < 0.3:
            rows = [[f"Flat {index}" if index else "Name", *row] for index, row in enumerate(rows)]
    rows.insert(rng.randrange(len(rows)), [])
    output, newline = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
    if separator != "   " and rng.random() < 0.2:
        output.write(f"sep={separator}{newline}")
    output.write(
        rng.choice(["", "", f"# Measured in 2024, by hand{newline}", f"Pisos de 2024{newline * 2}"])
    )
    if separator == "   ":
        output.writelines("".join(f"{cell:>19}" for cell in row) + newline for row in rows)
    else:
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        left, right = rng.choice([[], [], [""]]), rng.choice([[], [], ["", ""]])
        writer = csv.writer(output, delimiter=separator, lineterminator=newline, quoting=quoting)
        writer.writerows(left + row + right for row in rows)
    return output.getvalue().encode(encoding), points, names if has_header else None


@parametrize_size("table_count", 60, 1000)
def test_dialects_round_trip(table_count):
    for content, points, names in map(generate_dialect, range(table_count)):
        result = read_test_table(content)
        assert (list_points(result), result.skipped) == (points, []), content
        if names:
            assert (result.data.x.label, result.data.y.name) == names, content


def generate_report(seed):
    """Return the text of a table among titles, comments and other tables, and its points."""
    rng = random.Random(seed)
    separator = rng.choice([",", ";", "\t", None])

    def format_row(*row):
        return (
            separator.join(map(str, row)) if separator else "".join(f"{cell:>12}" for cell in row)
        )

    has_labels = rng.random() < 0.5
    header = format_row(*["site"] * has_labels, "depth", "extra", "yield")
    preambles = [
        [format_row("Source", "Survey"), format_row("Plots", 12)],
        ["Read between 1990 and 1995 at 3 sites", ""],
        [format_row("low", "high"), format_row(1.5, 2.5), ""],
        ["# Made in 2020, 4 plots"],
        ["Harvest", ""],
    ]
    lines = [line for part in rng.sample(preambles, rng.randint(0, 3)) for line in part] + [header]
    points = []
    for index in range(rng.choice([6, 9, 40, 700])):
        x, y = round(rng.uniform(1, 90), 1), round(rng.uniform(100, 900), 2)
        if index > 2 and rng.random() < 0.1:
            text_row = format_row(*["Moor"] * has_labels, "absent", "absent", "absent")
            lines += rng.choice([[""], [header], ["", header], [text_row], ["# checked 2 times"]])
        row = [
            *[f"P{index}"] * has_labels,
            x,
            rng.randint(1, 9),
            f"{y}{rng.choice('   *').strip()}",
        ]
        lines.append(format_row(*row))
        points.append((x, y))
    second_table = ["", format_row("age", "pay"), format_row(30, 300), format_row(40, 410)]
    return "\n".join(lines + rng.choice([[], second_table, ["", "Printed 2021"]])), points


@parametrize_size("table_count", 20, 300)
def test_embedded_table_is_detected_and_every_line_is_listed(table_count):
    for seed in range(table_count):
        text, points = generate_report(seed)
        offer = Offer("file", text.encode())
        offer.work(unwatched)
        result = offer.outcome
        assert (list_points(result), result.data.y.name) == (points, "yield"), seed
        assert np.count_nonzero(offer.account.roles == account.DATA) == len(points)
        listed = {*account.summary(offer.table).above, *(line for line, _ in result.skipped)}
        assert len(listed) + len(points) + 1 == sum(map(bool, text.split("\n"))), seed


CSV_CELLS = st.sampled_from(["1", " 2.5", '"3,5"', '"a ""b"""', "", "x y", '5" nail', ' "q" ', "é"])


@given(st.sampled_from(",;\t|"), st.lists(st.lists(CSV_CELLS, max_size=5), min_size=1, max_size=6))
def test_bulk_split_matches_line_split(separator, rows):
    grid = Grid([separator.join(["7", *row]) for row in rows], separator)
    padded = [[*grid.cells(index), "", "", "", ""][:4] for index in range(len(rows))]
    expected = [list(column) for column in zip(*padded, strict=True)]
    assert grid.columns(range(len(rows)), [0, 1, 2, 3]) == expected


TOKENS = [
    "0",
    "1",
    "20",
    "250",
    "000",
    "3",
    ".",
    ",",
    " ",
    "e3",
    "m2",
    "m3",
    "m5",
    "10",
    "²",
    "-",
    "$",
    "*",
]


@given(st.lists(st.lists(st.sampled_from(TOKENS), max_size=5).map("".join), max_size=8))
@example(["0.125", "1.125", "5m2", "5m5", "5m3", "10²", "20²", "0,500", "2,500", "-3", "-7"])
def test_grouped_parse_matches_single_parse(texts):
    column = [text.strip() for text in texts]
    for indices, group in cells.by_spelling(column):
        assert group == [column[index] for index in indices]
        first, *_ = numbers = [cells.parse(cell) for cell in group]
        assert all((number and number[1:]) == (first and first[1:]) for number in numbers), group
        for mark in first.marks if first else "":
            assert first.values(group, mark).tolist() == [number.under(mark) for number in numbers]


def list_templates():
    yield SPREAD_TOO_SMALL
    for name, value in vars(words).items():
        if name.isupper() and name not in (
            "AND",
            "OR",
            "QUOTED",
            "KEY_COLUMN",
            "VALUE_COLUMN",
            "SCALE",
        ):
            yield from value.values() if isinstance(value, dict) else [value]


MESSAGE_PATTERN = "|".join(map(build_pattern, list_templates()))
TEXT_FILES = [
    *(path.read_bytes() for path in sorted(INPUT_DIRECTORY.rglob("*.[ctd][sxa][vt]"))),
    *(text.encode() for name, text in vars(table_samples).items() if name.isupper()),
    *(generate_dialect(seed)[0] for seed in range(20)),
]
OPTIONS = st.one_of(
    st.tuples(st.just(option), st.sampled_from(values))
    for option, values in {
        "header_line": range(6),
        "last_line": range(1, 12),
        "separator": [",", "tab", "space", "wide", "tabs", "."],
        "decimal": ".,",
        "date_order": ["dmy", "mdy", "ymd"],
        "missing": [("1",), ("none",), ("-200", "x")],
    }.items()
)


def generate_edits(alphabet, max_length):
    """Return a strategy for lists of (offset, length, replacement byte)."""
    edit = st.tuples(st.integers(0, 20_000), st.integers(1, max_length), st.sampled_from(alphabet))
    return st.lists(edit, min_size=1, max_size=6)


def apply_edits(content, edits):
    content = bytearray(content)
    for offset, length, byte in edits:
        start = offset % len(content)
        content[start : start + length] = [byte]
    return bytes(content)


@given(
    st.sampled_from(TEXT_FILES),
    generate_edits(b'\n\t ",;#.-:/09kMae()\xe9', 9),
    st.lists(OPTIONS, max_size=2),
    st.data(),
)
def test_corrupt_text_gives_points_or_a_known_message(content, edits, options, data):
    offer = Offer("file", apply_edits(content, edits))
    for option, value in options:
        offer.change(option, value)
    offer.work(unwatched)
    if offer.table and (fields := [field for field in offer.table.fields if field.sort]):
        offer.choose(data.draw(st.sampled_from("xy")), data.draw(st.sampled_from(fields)))
        offer.work(unwatched)
    if isinstance(offer.outcome, ValueError):
        assert re.match(MESSAGE_PATTERN, str(offer.outcome))
    else:
        assert offer.outcome.data.xs.size > 0
    if offer.account and (lines := offer.account.filled):
        assert next(offer.account.outline()) == lines[0]


@pytest.mark.parametrize("extension", ["xlsx", "ods", "xls"])
@settings(max_examples=settings().max_examples // 4)
@given(data=st.data())
def test_corrupt_workbook_gives_points_or_a_known_message(extension, data):
    content = (INPUT_DIRECTORY / f"plots.{extension}").read_bytes()
    edits = data.draw(generate_edits(range(256) if extension == "xls" else b'0199A-"<', 1))
    if extension == "xls":
        content = content[:8] + apply_edits(content[8:], edits)
    else:
        part = "content.xml" if extension == "ods" else "xl/worksheets/sheet2.xml"
        content = patch_workbook_xml(content, part, lambda xml: apply_edits(xml.encode(), edits))
    offer = Offer("file", content)
    offer.work(unwatched)
    if isinstance(offer.outcome, ValueError):
        assert re.match(MESSAGE_PATTERN, str(offer.outcome))
    else:
        assert offer.outcome.data.xs.size > 0
