"""What a visitor can take away: CSV files, and a script that reproduces the numbers."""

import csv
import io
import re
import textwrap
import tomllib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.schedules import decayed
from core.validate import Floats
from lab.datasets.catalog import DATA
from lab.numbers.formatting import unmistakable
from lab.runs.beyond.training import Training
from lab.runs.experiment import METHOD, Experiment
from lab.runs.report import describe_run, loss_label
from lab.runs.sample import Sample
from lab.saving import words


def _inert(text: str) -> str:
    """A spreadsheet would run a cell such as =1+1. Where ; is its separator, one starts a cell."""
    return re.sub(r'(?:^|(?<=;))(?=[\s"]*[-=+@])', "'", text)


def as_csv(
    names: Sequence[str], rows: Iterable[Iterable[float | str]], *, quoted: bool = False
) -> bytes:
    out = io.StringIO()
    # Quotes keep a ; in a name or a text from splitting it.
    csv.writer(out, quoting=csv.QUOTE_ALL).writerow(map(_inert, names))
    cells = (
        (_inert(cell) if isinstance(cell, str) else unmistakable(cell) for cell in row)
        for row in rows
    )
    csv.writer(out, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL).writerows(cells)
    return out.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles m² and €.


def points_csv(sample: Sample, held: NDArray[np.bool_] | None = None) -> bytes:
    """With y's labels, if it has them and they are harmless; and otherwise its numbers."""
    data, (_, xs, ys), classes = sample.data, sample.points, sample.data.y.classes
    plain = all(_inert(name) == name and not {*name} & {*";\t\r\n"} for name in classes)
    labelled = classes and plain and np.isin(ys, (0, 1)).all()
    outputs = [classes[int(y)] for y in ys.tolist()] if labelled else ys.tolist()
    columns = [(data.x.label, xs.tolist()), (data.y.label, outputs)]
    if held is not None and held.any():  # First, so that the file opens with the same x and y.
        columns.insert(0, (words.SET, [words.SETS[out] for out in held.tolist()]))
    names, cells = zip(*columns, strict=True)
    return as_csv(names, zip(*cells, strict=True))


def _method_columns(run: Experiment) -> dict[str, Floats]:
    """What the step that leaves each row is made of."""
    path, steps = run.path, np.arange(run.path.steps + 1)
    columns = (
        run.points_read(steps),
        decayed(run.lr, run.decay, steps),
        *path.gradients.T,
        *path.updates.T,
    )
    return dict(zip(words.METHOD_COLUMNS, columns, strict=True))


def history_csv(experiment: Experiment) -> bytes:
    """One row for the start, and one for each step."""
    data, path = experiment.data, experiment.path
    slope = words.SLOPE.format(unit=data.slope_unit)
    intercept = words.INTERCEPT.format(unit=data.y.counted_in)
    more = {} if experiment.is_taught_case else _method_columns(experiment)
    rows = enumerate(
        zip(*(column.tolist() for column in (path.losses, *more.values())), strict=True)
    )
    return as_csv(
        (words.STEP, *experiment.labels.values(), loss_label(experiment), slope, intercept, *more),
        (
            (step, *experiment.at(step), loss, *experiment.line_at(step), *rest)
            for step, (loss, *rest) in rows
        ),
    )


def listed(values: Floats) -> str:
    numbers = ", ".join(map(repr, values.tolist()))
    return textwrap.indent(textwrap.fill(numbers, 92, break_on_hyphens=False), "    ")


def script_parts() -> dict[str, Any]:
    return tomllib.loads((DATA / "export_script.toml").read_text("utf-8"))


def loop_parts(run: Experiment | Training, start: str) -> dict[str, str]:
    """What stands before the loop, and in it. Every model has the same."""
    parts = script_parts()
    optimiser, batches = parts["optimiser"][run.optimiser], parts["batches"] if run.batch else {}
    before = (start, batches.get("before"), optimiser.get("before"))
    step = (
        batches.get("step"),
        "gradient = gradient_at(at, z[rows], y[rows])"
        if run.batch
        else "gradient = gradient_at(at, z, y)",
        "rate = RATE / (1 + {decay!r} * step)" if run.decay else "rate = RATE",
        optimiser["step"],
    )
    code = {
        "before": "\n".join(filter(None, before)),
        "step": textwrap.indent("\n".join(filter(None, step)), "    "),
    }
    numbers = {key: getattr(run, key) for key in METHOD}
    return {name: text.format(**numbers) for name, text in code.items()}


def script(experiment: Experiment, step: int) -> str:
    """Python that prints the answer at this step. Names and units enter only as literals."""
    said = words.STOPS_AT.format(run=describe_run(experiment, step))
    parts = script_parts()
    return (
        (DATA / "export_script.txt")
        .read_text("utf-8")
        .format(
            x_name=experiment.data.x.label,
            y_name=experiment.data.y.label,
            standardised=experiment.standardised,
            lr=experiment.lr,
            steps=step,
            run=textwrap.fill(said if experiment.limit else f"{said} {words.ROUNDING_GROWS}", 96),
            slope=parts["slope"][experiment.loss].format(delta=experiment.delta),
            best=parts["best"]["exact" if experiment.on_bowl else "searched"],
            **loop_parts(experiment, "at = np.array(START)  # w and b"),
            start=experiment.start,
            xs=listed(experiment.points.xs),
            ys=listed(experiment.points.ys),
        )
    )
