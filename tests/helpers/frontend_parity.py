"""Fixed-seed inputs, with Python's results, for the logic that JavaScript duplicates."""

import random
import re

import numpy as np

from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.numbers.formatting import number, quantity
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.runs.picture import picture
from lab.saving import link
from lab.tables.cells import parse
from ui.board.payload import payload


def build_workspace(seed):
    """Return a workspace with 1 to 3,000 points at any scale, a pinned run and a manual line."""
    rng = np.random.default_rng(seed)
    row_count = [1, 2, 40, 3000][seed % 4]
    base = rng.normal(size=row_count) * (seed % 7 > 0) + rng.choice([0, 3, 2000])
    xs = base * 10.0 ** rng.integers(-9, 10)
    ys = (2 * base + 5 + rng.normal(size=row_count)) * 10.0 ** rng.integers(-9, 10)
    run = Experiment(Dataset("Seeded", Column("x"), Column("y"), xs, ys), standardised=seed % 3 > 0)
    lr = run.bowl.limit * rng.choice([0.01, 0.3, 0.9, 1, 1.5, 40])
    workspace = Desk(run.with_settings(standardised=not run.standardised, steps=3))
    workspace.apply({"pin": True, "hand": (run.exact * rng.normal(size=2)).tolist()})
    workspace.put(run.with_settings(lr=lr, steps=700, start=tuple(rng.normal(size=2) * run.best)))
    return workspace


def build_preview_case(seed):
    workspace = build_workspace(seed)
    run = workspace.experiment
    y_scale = float(abs(run.points.ys).max())
    return {
        "state": payload(workspace, [])["state"],
        "expected": picture(workspace),
        "lastStep": run.path.steps,
        "yScale": y_scale,
        "slopeScale": y_scale / (run.raw_bowl.sd_z or abs(run.raw_bowl.mean_z) or 1),
    }


def build_edit_cases():
    """Return a chain of states for each data set: edit i turns state i into state i + 1."""
    rng = random.Random(0)
    large = Dataset("Large", Column("x"), Column("y"), np.arange(900.0), np.arange(900.0) % 7)
    for data in (builtin("study"), large):
        workspace, edits = Desk(Experiment(data)), []
        states = [payload(workspace, [])["state"]]
        for _ in range(60):
            next_id = states[-1]["nextId"]
            row = rng.choice([rng.choice(states[-1]["points"])["id"], next_id])
            is_removal = row != next_id and rng.random() < 0.4
            point = {"row": row, "point": None if is_removal else [rng.random(), rng.random()]}
            edits.append(
                rng.choice([point, point, {"lr": rng.random(), "steps": 5, "hand": [1, 2]}])
            )
            workspace.apply(edits[-1])
            states.append(payload(workspace, [])["state"])
        yield {"states": tuple(states), "edits": edits}


def build_format_cases():
    rng = np.random.default_rng(0)
    ties = rng.integers(1, 10**5, 400) * 2.0 ** rng.integers(-6, 2, 400)
    ties *= rng.choice([1, -1, 1e12], 400)
    others = rng.normal(size=400) * 10.0 ** rng.integers(-20, 20, 400)
    values = [0.0, 1e-5, 9.9999e-6, 999.99, 0.15, 2.5, 1234.5, 999_999_999_999.5, *ties, *others]
    return {
        "number": [
            [[value, digits, longest], number(value, digits, longest=longest)]
            for value in values
            for digits in (1, 3, 4, 6)
            for longest in (6, 12)
        ]
        + [[[value], number(value)] for value in values],
        "quantity": [
            [[value, *arguments], quantity(value, *arguments)]
            for value in values[:20]
            for arguments in (("", 6), ("€/m²", 6), ("cm",))
        ],
    }


def build_parse_cases():
    """Yield each text with the values that the file reader gives it, under either decimal mark."""
    rng = random.Random(0)
    tokens = ["0", "1", "20", "250", "000", "5000", ".", ".", ",", ",", " ", "'", "e3", "e-2"]
    for _ in range(3000):
        sign = rng.choice(["", "", "-", "−", "+"])
        text = sign + "".join(rng.choices(tokens, k=rng.randint(1, 5)))
        if re.fullmatch(r"[-−+]?[.,]?\d([\d.,' ]*\d)?(e-?\d)?", text):
            cell = parse(text)
            values = {cell.under(mark) for mark in ".,"} if cell and not cell.unit else set()
            yield text, sorted(values - {None}, key=abs, reverse=True)


def build_parity_cases():
    workspace = build_workspace(2)
    return {
        "previews": tuple(map(build_preview_case, range(80))),
        "edits": tuple(build_edit_cases()),
        "formats": build_format_cases(),
        "parses": tuple(build_parse_cases()),
        "packed": {
            "doubles": np.array([0.1, -1e300, np.inf]),
            "nested": ({"singles": np.array([0.5, -3], np.float32)}, None, "text", 7),
            "integers": np.array([5, 3, 3, -300], np.int16),
        },
        "tab": {
            "name": link.tab_name(workspace),
            "fingerprint": workspace.experiment.data.fingerprint,
        },
    }
