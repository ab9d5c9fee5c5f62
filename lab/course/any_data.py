"""Lessons on a teacher's own data: those scenes of data/any_data.toml whose claims hold for it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from lab.course import files, own_data, words
from lab.course.course import Course
from lab.course.questions import OWN, Question, Table, question
from lab.datasets.catalog import DATA
from lab.numbers.formatting import rounded
from lab.runs.convergence import converged_at, gaps, kind_of, steps_needed, tolerance
from lab.runs.diagnosis import diagnose
from lab.runs.experiment import Experiment
from lab.runs.sample import Sample
from lab.runs.trend import arrival

#: As a share of y's spread, a miss or a tilt that can be seen on a chart.
VISIBLE = 0.02
#: Among more points than this, one that is dragged barely tilts the line.
FEW = 100
#: A curve whose second half falls by less than this share of its first value looks flat.
FLAT = 0.01
#: "Much sooner" is at least this many times.
SOONER = 3


def _flat(run: Experiment) -> bool:
    losses = run.path.losses
    return bool(losses[losses.size // 2] - losses[-1] < FLAT * losses[0])


def _sooner(run: Experiment) -> bool:
    arrived = arrival(gaps(run), tolerance(run), noisy=False)
    return arrived is not None and SOONER * arrived <= steps_needed(run.as_taught()) < np.inf


#: What a scene's `claims` can name. Each is asked of the scene's own run.
CLAIMS: dict[str, Callable[[Experiment], object]] = {
    "misses": lambda run: np.sqrt(run.floor) > VISIBLE * run.spread,
    "tilted": lambda run: abs(run.exact.slope) * run.raw_bowl.sd_z > VISIBLE * run.spread,
    "lifted": lambda run: abs(run.raw_bowl.mean_y) > VISIBLE * run.spread,
    "few": lambda run: run.size <= FEW,
    "arrives": converged_at,
    "explodes": lambda run: kind_of(run) == "diverging",
    "crawls": lambda run: (
        kind_of(run) == "crawling"
        and _flat(run)
        and gaps(run)[-1] > VISIBLE * run.spread
        and steps_needed(run) < np.inf
    ),
    "sooner": _sooner,
    "hovers": lambda run: diagnose(run).kind == "hovering",
}
#: A set-up's values that depend on the data, from its raw run.
VALUES: dict[str, Callable[[Experiment], object]] = {
    "level": lambda run: [0, run.raw_bowl.mean_y],
    "best": lambda run: list(run.exact),
    "middle": lambda run: float(np.sort(run.points.xs)[run.size // 2]),
    "half the limit": lambda run: rounded(0.45 * run.bowl.limit, 1),
    "near the limit": lambda run: rounded(0.9 * run.bowl.limit, 2),
}


class Offer(NamedTuple):
    course: Course
    #: Each scene that is left out: its title, and why.
    left_out: list[tuple[str, str]]


@cache
def _templates() -> list[Table]:
    scenes: list[Table] = files.parsed((DATA / "any_data.toml").read_bytes())["scene"]
    return scenes


def offer(sample: Sample) -> Offer:
    """Or a ValueError, if no line can be taught on these points."""
    whole = sample.data.key and not sample.edits
    if sample.size < 3 or not Experiment(sample.data, sample.edits).has_slope:
        raise ValueError(words.TOO_FEW_TO_TEACH)
    own = None if whole else own_data.of(sample)
    raw = Experiment(own or sample.data, standardised=False)
    if not raw.raw_bowl.sd_y:
        raise ValueError(words.TOO_FEW_TO_TEACH)
    scenes: list[Question] = []
    left_out, lesson = [], ""
    for template in _templates():
        entry = dict(template)
        lesson, claims = entry.pop(files.LESSON, lesson), entry.pop("claims", [])
        entry["setup"] = {"data": OWN if own else sample.data.key} | {
            key: VALUES[value](raw) if isinstance(value, str) and value in VALUES else value
            for key, value in entry.get("setup", {}).items()
        }
        bare = {"id": "bare", "title": "?", "question": "?", "setup": entry["setup"]}
        run = question(bare, own).new_desk("trial").experiment
        if untrue := next((claim for claim in claims if not CLAIMS[claim](run)), None):
            left_out.append((entry["title"], words.UNTRUE[untrue]))
        else:
            scenes.append(replace(question(entry, own), lesson=lesson))
    return Offer(
        Course(
            re.sub(r"\.[a-zA-Z]{3,4}$", "", sample.data.title)[:100].strip() or words.A_COURSE,
            own,
            {"scene": tuple(scenes)},
        ),
        left_out,
    )
