"""What `fit` found, for any model, as numbers and as the rows of a table."""

import argparse
from typing import Any, NamedTuple

from commands import words
from lab.datasets.dataset import Dataset
from lab.numbers.formatting import number, quantity
from lab.runs.beyond.training import Training
from lab.runs.diagnosis import Diagnosis
from lab.runs.experiment import METHOD, Experiment
from lab.runs.fixes import Fix

#: The options that each model has no use for.
UNUSED = {
    "line": ("degree", "units", "activation", "penalty"),
    "polynomial": ("units", "activation", "raw"),
    "logistic": ("degree", "units", "activation", "raw", "loss"),
    "network": ("degree", "raw"),
}

Json = dict[str, Any]


class Result(NamedTuple):
    model: Json
    descent: Json
    exact: Json | None
    steps: int
    holdout: Json | None
    method: Json
    diagnosis: Diagnosis
    #: How the options were taken, and why the points cannot teach a slope.
    notes: list[str]
    shortage: str | None
    #: For the text alone: the lines above the table, the table, and the lines below it.
    settings: list[str]
    table: list[tuple[str, ...]]
    remarks: list[str]


def options(arguments: argparse.Namespace, names: tuple[str, ...]) -> Json:
    return {key: value for key in names if (value := getattr(arguments, key, None)) is not None}


def notes_on(run: Experiment | Training, arguments: argparse.Namespace, held: int) -> list[str]:
    given = options(arguments, METHOD)
    unused = options(arguments, UNUSED[arguments.model])
    notes = {
        **{words.UNUSED[key]: value is not False for key, value in unused.items()},
        words.UNUSED_BETA: "beta" in given and run.optimiser != "momentum",
        words.UNUSED_DELTA: "delta" in given and run.delta is None,
        words.UNUSED_SEED: "seed" in given
        and "batch" not in given
        and arguments.model != "network",
        words.WHOLE_BATCH.format(batch=given.get("batch", 0)): "batch" in given and not run.batch,
        words.LARGE_DATA: "batch" not in given and run.batch,
        words.NONE_HELD_OUT: arguments.holdout and not held,
    }
    return [note for note, holds in notes.items() if holds]


def model_of(name: str, run: Training | None = None) -> Json:
    settings = ("degree", "units", "activation", "penalty")
    return {"name": name} | {
        key: None if key in UNUSED[name] else getattr(run, key) for key in settings
    }


def with_fix_settings(diagnosis: Diagnosis, settings: Json) -> Diagnosis:
    """Return `diagnosis` with `settings` added to those of its fix, if it has one."""
    fix = diagnosis.fix
    return diagnosis._replace(fix=fix and fix._replace(settings=fix.settings | settings))


def serialize_diagnosis(diagnosis: Diagnosis) -> Json:
    """Return the `diagnosis` object of `fit --json`."""
    fix = diagnosis.fix
    return {"kind": diagnosis.kind, "text": diagnosis.text, "fix": fix and fix._asdict()}


def format_fix(fix: Fix | None, row_count: int) -> list[str]:
    """Return the lines that describe `fix` and the options that reproduce its trial run."""
    if fix is None:
        return []
    # A batch size of `row_count` is how the command line selects full-batch descent.
    flags = " ".join(
        f"--{key} {row_count if value is None else value}"
        for key, value in fix.settings.items()
        if key != "standardised"
    )
    label = fix.label[0].lower() + fix.label[1:]
    summary = words.MEND.format(fix=label, tried=fix.tried).strip()
    rerun = words.FIX_OPTIONS["standardised" in fix.settings].format(options=flags)
    return [summary, rerun] if fix.tried else [summary]


def _format_accuracy(accuracy: float) -> str:
    """Format a percentage. Three digits would round one error in 100,000 rows to 100%."""
    return f"{number(100 * accuracy, 5 if accuracy > 0.999 else 3)}%"


def format_validation_accuracy(holdout: Json | None) -> list[tuple[str, ...]]:
    """Return the table rows of the held-out accuracy and its baseline, if the model has them."""
    if not holdout or holdout["accuracy"] is None:
        return []
    return [
        (words.HELD_OUT_RIGHT, _format_accuracy(holdout["accuracy"])),
        (words.HELD_OUT_BASELINE, _format_accuracy(holdout["baseline_accuracy"])),
    ]


def table(
    data: Dataset, heads: list[str], answers: list[Json], held: list[float], slope_unit: str
) -> list[tuple[str, ...]]:
    """A row is left out if the model has no such number. R² can be undefined, and still has one."""
    unit, logistic = data.y.unit, answers[0].get("accuracy") is not None
    ways: dict[str, tuple[str, Any]] = {
        "slope": (words.SLOPE, lambda value: quantity(value, slope_unit, 6)),
        "intercept": (words.INTERCEPT, lambda value: quantity(value, "" if logistic else unit, 6)),
        "miss": (words.MISS, lambda value: quantity(value, unit)),
        "r2": ("R²", lambda value: "–" if value is None else number(round(value, 4))),
        "accuracy": (words.RIGHT, _format_accuracy),
        "baseline_accuracy": (words.BASELINE, _format_accuracy),
    }
    rows = [
        (label, *(written(answer[key]) for answer in answers))
        for key, (label, written) in ways.items()
        if answers[0].get(key) is not None or (key == "r2" and not logistic)
    ]
    last = [(words.HELD_OUT_MISS, *(quantity(miss, unit) for miss in held))] if held else []
    return [("", *heads), *rows, *last]


def said_of(holdout: Json | None, trained: int) -> tuple[list[str], list[str]]:
    """Above the table, and below it."""
    if not holdout:
        return [], []
    above = words.HELD_OUT.format(trained=trained, held=holdout["n"])
    return [above], [words.BEST_STOP.format(step=holdout["best_step"])]
