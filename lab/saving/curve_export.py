"""What a visitor can take away of a run beyond the line: its history, and a script."""

import textwrap

import numpy as np

from lab.datasets.catalog import DATA
from lab.runs.beyond import describe, scores
from lab.runs.beyond.routes import names, plain
from lab.runs.beyond.training import Training
from lab.runs.report import loss_label
from lab.saving import export, words


def history_csv(run: Training) -> bytes:
    """One row for the start, and one for each step. The parameters are of the scaled points."""
    label, named = loss_label(run), map(plain, names(run))
    sets = [rows for rows in (run.training, run.testing) if rows]
    heads = [
        said.format(loss=label, points=rows.sampled().xs.size, every=rows.xs.size)
        for said, rows in zip((words.TRAINING_LOSS, words.HELD_OUT_LOSS), sets, strict=False)
    ]
    losses = [scores.losses(run, run.path, rows.sampled()) * scores.loss_unit(run) for rows in sets]
    table = np.column_stack([np.arange(run.last + 1), *losses, run.path])
    return export.as_csv((words.STEP, *heads, *named), table.tolist())


def script(run: Training, step: int, *, with_data: bool = True) -> str:
    """Python that prints the typical miss at this step. Names and units enter only as literals."""
    parts, logistic = export.script_parts(), run.model == "logistic"
    said = f"{words.STOPS_AT.format(run=describe.at_step(run, step))} {words.ROUNDING_GROWS}"
    held = run.testing[:2] if run.testing else np.empty((2, 0))
    columns = (*run.training[:2], *held, np.array(run.formula.start))
    listed = zip(("xs", "ys", "held_xs", "held_ys", "start"), columns, strict=True)
    slope = parts["slope"][run.loss].format(delta=(run.delta or 0) / run.y_scale.sd)
    model = parts["model"][run.model]
    return (
        (DATA / "export_curve.txt")
        .read_text("utf-8")
        .format(
            run=textwrap.fill(said, 96),
            x_name=run.data.x.label,
            y_name=run.data.y.axis,
            lr=run.lr,
            steps=step,
            penalty=run.penalty,
            scales=", ".join(repr(float(value)) for value in (*run.x_scale, *run.y_scale)),
            weights=run.is_a_weight.astype(int).tolist(),
            model=model.format(degree=run.degree, **parts["activation"][run.activation]),
            slope="error" if logistic else slope,
            after=parts["after"].get("exact" if run.on_bowl else run.model, ""),
            **export.loop_parts(run, "at = START"),
            **{name: export.listed(values) if with_data else "    ..." for name, values in listed},
        )
    )
