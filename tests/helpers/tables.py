"""Read a table in one call, and match the reader's messages by their templates."""

import io
import re
import zipfile
from string import Formatter
from typing import Any

from lab.numbers.plural import Plural
from lab.tables import finding
from lab.tables.options import Options
from lab.tables.reading import Reading, read
from lab.tables.table import Table
from tests.helpers.server import ROOT

INPUT_DIRECTORY = ROOT / "tests" / "fixtures" / "inputs"


def find_table(text: str, **options: Any) -> Table:
    return finding.from_file(text.encode(), Options(**options))


def read_test_table(
    content: bytes | str, x: str | None = None, y: str | None = None, **overrides: Any
) -> Reading:
    content = content if isinstance(content, bytes) else content.encode()
    options = Options(**overrides)
    table = finding.from_file(content, options, [*filter(None, (x, y))])
    fields = table.pair(*(table.find(name) if name else None for name in (x, y)))
    return read(table, *fields, "file", options)


def read_y_column(texts: str, name: str = "y", preamble: str = "", **options: Any) -> Reading:
    """Read the |-separated cells of `texts` as y, against x = 1, 2, 3 and so on."""
    rows = "".join(f"{x}\t{cell}\n" for x, cell in enumerate(texts.split("|"), start=1))
    return read_test_table(f"{preamble}x\t{name}\n{rows}", **options)


def read_date_column(texts: str, name: str = "when", **options: Any) -> Reading:
    """Read the |-separated cells of `texts` as x, against y = 0, 1, 4 and so on."""
    rows = "".join(f"{cell}\t{index**2}\n" for index, cell in enumerate(texts.split("|")))
    return read_test_table(f"{name}\ty\n{rows}", **options)


def build_pattern(template: str | Plural, **values: object) -> str:
    """Return a regex for `template`. A field that is not in `values` matches any text."""
    if isinstance(template, Plural):
        return "|".join(build_pattern(form, **values) for form in (template.one, template.other))
    pattern = ""
    for literal, field, format_spec, _ in Formatter().parse(template):
        pattern += re.escape(literal)
        if field:
            pattern += (
                re.escape(format(values[field], format_spec or "")) if field in values else ".*"
            )
    return pattern


def list_points(result: Reading) -> list[tuple[float, float]]:
    return list(zip(result.data.xs.tolist(), result.data.ys.tolist(), strict=True))


def make_single_file_zip(name: str, content: str) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return output.getvalue()
