"""The table in a JSON file: a list of records or of rows, or named columns, at any small depth."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from lab.tables import limits, words
from lab.tables.workbook import as_text

OPENING = re.compile(r'\s*(\{\s*"|\[\s*(\{|\[|\]\s*$))')
EXAMPLE = '[{"x": 1, "y": 2}, …]'
DEPTH = 3
#: Counted before it is parsed: three bytes of JSON, such as `[],`, become 64 in memory.
CONTAINERS = limits.Limit(5 * limits.ROWS.maximum, limits.ROWS.message)
VALUES = limits.Limit(2_000_000, words.TOO_MANY_VALUES.format(most=2_000_000))


def _parse(text: str) -> Any:
    CONTAINERS.check(text.count("[") + text.count("{"))
    VALUES.check(text.count(","))
    one_a_line = re.match(r"\s*\{[^\n]*\}\s*\n\s*\{", text)
    try:
        return json.loads(
            f"[{','.join(filter(str.strip, text.split(chr(10))))}]" if one_a_line else text
        )
    except json.JSONDecodeError as error:
        parsed = error.doc.rstrip()
        if error.pos >= len(parsed) - 1 and parsed[-1] not in "]}":
            raise ValueError(words.JSON_CUT_SHORT) from None
        if one_a_line:
            raise ValueError(words.BAD_JSON) from None
        raise ValueError(words.BAD_JSON_ON_LINE.format(line=error.lineno)) from None
    except ValueError, RecursionError:
        raise ValueError(words.JSON_TOO_DEEP) from None


def _tables(value: Any, depth: int) -> Iterator[Sequence[Any]]:
    """Every list of records or rows in the value. Columns of equal length count as one."""
    if not isinstance(value, list | dict):
        return
    inner = list(value.values() if isinstance(value, dict) else value)
    kinds = set(map(type, inner))
    if isinstance(value, list) and kinds in ({dict}, {list}):
        yield value
        if len(value) > DEPTH:
            return
    elif isinstance(value, dict):
        columns = {name: c for name, c in value.items() if isinstance(c, list | dict) and c}
        keyed = kinds == {dict} and all(c.keys() == inner[0].keys() for c in inner)
        key = "" if next(iter(value), "") in ("0", "1") else words.KEY_COLUMN
        if len(value) > 2 and not kinds & {dict, list} and all(n[:1].isdigit() for n in value):
            yield [[words.KEY_COLUMN, words.VALUE_COLUMN], *value.items()]
        elif keyed and not all(map(str.isdecimal, inner[0])):  # pandas numbers a column's cells.
            yield [{key: name, **record} for name, record in value.items()]
        elif len(columns) > 1 and len(set(map(len, columns.values()))) == 1:
            limits.ROWS.check(len(next(iter(columns.values()))))
            cells = [list(c.values() if isinstance(c, dict) else c) for c in columns.values()]
            if (keyed or dict not in map(type, columns.values())) and not any(
                isinstance(c[0], list | dict) for c in cells
            ):
                yield [list(columns), *zip(*cells, strict=True)]
        if isinstance(names := value.get("columns"), list) and isinstance(value.get("data"), list):
            yield [names, *(row for row in value["data"] if isinstance(row, list))]
    for part in inner if depth else ():
        yield from _tables(part, depth - 1)


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    if not prefix and dict not in map(type, record.values()):
        return record
    flat: dict[str, Any] = {}
    for name, value in record.items():
        nested = isinstance(value, dict) and prefix.count(".") < DEPTH
        flat |= _flat(value, f"{prefix[:80]}{name}.") if nested else {prefix + name: value}
    return flat


def rows(text: str) -> Iterator[list[str]]:
    """The longest table's names, if it has any, and then its rows."""
    content = _parse(text)
    if isinstance(content, dict) and content.get("format") == "descent-lab":
        raise ValueError(words.SAVED_EXPERIMENT)
    table = max(_tables(content, DEPTH), key=len, default=None)
    if not table:
        raise ValueError(words.NO_RECORDS.format(example=EXAMPLE))
    limits.ROWS.check(len(table))
    if isinstance(table[0], dict):
        flat = list(map(_flat, table))
        names = list(dict.fromkeys(name for record in flat for name in record))
        limits.COLUMNS.check(len(names))
        limits.CELLS.check(len(names) * len(flat))
        table = [names, *(map(record.get, names) for record in flat)]
    for row in table:
        yield list(map(as_text, row))
