"""`descent-lab fit`: descent beside the exact answer, if there is one, on two columns of a file."""

import argparse
import gc
import json
import math
import sys
from pathlib import Path

from commands import words
from commands.console import say
from commands.curve_result import of_a_curve
from commands.line_result import of_the_line
from commands.results import Result, format_fix, serialize_diagnosis
from lab.tables import account, codes, finding
from lab.tables.limits import MAX_BYTES
from lab.tables.options import Options, Question
from lab.tables.reading import Reading, read
from lab.tables.table import Table

REFUSED = 2
#: The rest are counted. --json lists them all.
LISTED = 50


def _read(arguments: argparse.Namespace) -> tuple[Table, Reading]:
    path, wanted = Path(arguments.file), (arguments.x, arguments.y)
    options = Options(*(getattr(arguments, name) for name in Options._fields))
    options = options._replace(missing=codes.listed(" ".join(arguments.missing)))
    with path.open("rb") as file:
        found = finding.from_file(file.read(MAX_BYTES + 1), options, [*filter(None, wanted)])
    x, y = (None if name is None else found.find(name) for name in wanted)
    x, y = found.pair(x, y, two_valued=arguments.model == "logistic")
    sheet = found.source.sheet
    title = words.SHEET_TITLE.format(file=path.name, sheet=sheet) if sheet else path.name
    reading = read(found, x, y, title, options)
    others = [
        words.OTHER_COLUMN.format(position=position, name=field.column.label)
        for position, field in enumerate(found.fields, 1)
        if field not in (x, y)
    ]
    if others and None in wanted:
        note = words.DEFAULT_COLUMNS.format(
            x=x.column.label, y=y.column.label, others=", ".join(others)
        )
        reading.notes.append(note)
    if skipped_count := sum(row.line <= found.lines[-1] + 1 for row in reading.skipped):
        reading.notes.append(words.ROWS_LEFT_OUT.format(skipped_count))
    return found, reading


def _asked(question: Question) -> str:
    flag = f"--{question.option.replace('_', '-')}"

    def typed(answer: object) -> str:
        if isinstance(answer, tuple):  # With =, a code's minus sign cannot start an option.
            return " ".join(f"{flag}={code}" for code in answer)
        return f"{flag} {answer}"

    ways = (f"{typed(answer)} [{meaning}]" for answer, meaning in question.answers.items())
    return words.SAY_WHICH.format(question=question, answers=words.OR.join(ways))


def _as_json(result: Result, found: Table, reading: Reading) -> str:
    def finite(value: object) -> object:
        if isinstance(value, dict):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, list):
            return [finite(item) for item in value]
        return None if isinstance(value, float) and not math.isfinite(value) else value

    data = reading.data
    numbers = {
        "model": result.model,
        "exact": result.exact,
        "descent": {**result.descent, "steps": result.steps},
        "holdout": result.holdout,
    }
    whole = {
        "n": data.xs.size,
        "x": data.x.label,
        "y": data.y.label,
        **{key: finite(value) for key, value in numbers.items()},
        "method": result.method,
        "diagnosis": serialize_diagnosis(result.diagnosis),
        "table": account.summary(found)._asdict(),
        "skipped": [row._asdict() for row in reading.skipped],
        "notes": [*reading.notes, *result.notes, *filter(None, [result.shortage])],
    }
    return json.dumps(whole, indent=2)


def _as_text(result: Result, found: Table, reading: Reading) -> str:
    data, diagnosis, skipped = reading.data, result.diagnosis, reading.skipped
    first = max(len(label) for label, *_ in result.table)
    width = 3 + max(len(cell) for row in result.table for cell in row[1:])
    lines = [
        words.FITTED.format(data.xs.size, title=data.title, y=data.y.label, x=data.x.label),
        account.sentence(found),
        *result.settings,
        *reading.notes,
        *result.notes,
        "",
        *(
            label.ljust(first) + "".join(cell.rjust(width) for cell in cells)
            for label, *cells in result.table
        ),
        "",
        *filter(None, [*result.remarks, result.shortage]),
        diagnosis.text,
    ]
    lines += format_fix(diagnosis.fix, data.xs.size)
    if skipped:
        lines += ["", words.SKIPPED.format(len(skipped))]
        lines += [
            f"  {words.SKIPPED_LINE.format(line=line, reason=reason)}"
            for line, reason in skipped[:LISTED]
        ]
    if len(skipped) > LISTED:
        lines.append(f"  {words.MORE_SKIPPED.format(more=len(skipped) - LISTED)}")
    return "\n".join(lines)


def run(arguments: argparse.Namespace) -> int:
    gc.disable()  # Nothing here makes cycles, and collecting would take a tenth of the time.
    try:
        found, reading = _read(arguments)
        fit = of_the_line if arguments.model == "line" else of_a_curve
        result = fit(reading.data, arguments)
    except OSError as error:
        message = words.CANNOT_OPEN_TABLE.format(reason=error.strerror)
    except Question as question:
        message = _asked(question)
    except ValueError as error:
        message = str(error)
    else:
        say((_as_json if arguments.json else _as_text)(result, found, reading))
        return 0
    say(f"{arguments.file}: {message}", sys.stderr)
    return REFUSED
