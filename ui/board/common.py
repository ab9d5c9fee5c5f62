"""What every board is sent, whatever its model: the points, their columns, and the limits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.losses import LOSSES, Loss
from core.optimisers import OPTIMISERS, Optimiser
from lab.datasets.catalog import catalog
from lab.datasets.dataset import LARGEST_VALUE, MAX_ROWS
from lab.runs import drawing, report
from lab.runs.experiment import (
    LARGEST_LR,
    LARGEST_PARAMETER,
    LARGEST_SEED,
    MAX_STEPS,
    METHOD,
    RANGES,
    SMALLEST_LR,
)
from lab.runs.race.lineup import FINISHES, MOST_RACERS
from lab.runs.sample import Sample
from ui.board import words

LIMITS = {
    "lr": (SMALLEST_LR, LARGEST_LR),
    "steps": MAX_STEPS,
    "logDepth": drawing.LOG_DEPTH,
    "parameter": LARGEST_PARAMETER,
    "input": LARGEST_VALUE,
    "seed": LARGEST_SEED,
    "batch": (1, MAX_ROWS),
    "racers": MOST_RACERS,
    **RANGES,
}


def points(sample: Sample, rows: NDArray[np.intp]) -> dict[str, Any]:
    """Those that are drawn, and a count of the rest."""
    ids, xs, ys = sample.points.ids[rows], sample.points.xs[rows], sample.points.ys[rows]
    each = zip(ids.tolist(), rows.tolist(), xs.tolist(), ys.tolist(), strict=True)
    drawn = [{"id": id_, "row": row, "x": x, "y": y} for id_, row, x, y in each]
    if timeline := sample.data.x.timeline:
        drawn = [p | {"when": w} for p, w in zip(drawn, timeline.written(xs), strict=True)]
    undrawn = sample.size - rows.size
    rest = {"count": undrawn} if undrawn else None
    return {"points": drawn, "rest": rest, "nextId": sample.next_id}


def _sets(mine: Sample | None) -> tuple[tuple[str, str], ...]:
    """What the data can be switched to, by key. The visitor's own has none."""
    own = [("", words.OWN_DATA.format(title=mine.data.title))] if mine else []
    return (*own, *((key, entry.data.title) for key, entry in catalog().items()))


def about(sample: Sample, drawn: int, own: Sample | None) -> dict[str, Any]:
    data = sample.data
    return {
        "fingerprint": data.fingerprint,
        "summary": drawing.describe_points(sample),
        "noun": data.noun,
        "key": data.key or "",
        "sets": _sets(own),
        "size": sample.size,
        "crowded": drawn > drawing.CROWD,
        "dateTicks": drawing.date_ticks(sample),
        **{
            axis: {
                "name": column.name,
                "unit": column.unit,
                "label": column.axis,
                "range": (float(values.min()), float(values.max())),
                "years": drawing.may_be_years(values),
            }
            for axis, column, values in (("x", data.x, data.xs), ("y", data.y, data.ys))
        },
    }


def _names(records: Mapping[str, Loss] | Mapping[str, Optimiser]) -> dict[str, str]:
    return {key: report.capitalised(record.name) for key, record in records.items()}


def method(way_back: Mapping[str, Any] | None) -> dict[str, Any]:
    """`way_back` is the edit that returns to the usual method, unless that is the one in use."""
    return {
        "keys": METHOD,
        "optimiser": _names(OPTIMISERS),
        "loss": _names(LOSSES),
        "finishes": FINISHES,
        "usual": way_back,
    }
