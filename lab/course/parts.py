"""What a question can show: a panel, or parts of the board."""

from lab.course import words
from lab.runs.desk import PICTURES

#: ui/lesson/staging.py has the function for each.
PANELS = (
    *("measure", "cost", "chain", "pulls", "checks", "break", "nudge-size", "absolute", "corners"),
    "handout",
)
BENCH_PANELS = ("route", "census")
#: These have a button that reveals their rates.
REVEALING = ("chain", "route")

#: "exact" and "descent" are the two lines, with their marks and numbers.
SHARED = (
    *("data", "rate", "steps", "scaling", "history", "image", "log", "tools"),
    *("scatter", "equation", "curve", "pictures", "playback"),
    *("exact", "descent", "answer", "diagnosis", "check", "method"),
)
#: The Method controls, one by one.
METHOD_PARTS = ("optimiser", "beta", "batch", "decay", "loss", "count")
#: A race's charts; its table with every control, or with none; and two controls to add to that.
RACE_PARTS = ("methods", "lineup", "standings", "tuning")
#: Any of these holds a line that is fitted by hand still, unless its sliders are named too.
HAND_MARKS = ("line", "errors", "squares")
PARTS = (
    *(*SHARED, *PICTURES, "slope", "race", "sums", *METHOD_PARTS, *RACE_PARTS),
    *(*HAND_MARKS, "sliders", "miss"),
)
#: Beyond the line: its charts and cards, and then its controls.
BENCH_PARTS = (
    *("scatter", "pieces", "curve", "network", "playback", "exact", "descent"),
    *("answer", "diagnosis", "check", "data", "rate", "steps", "history", "image", "log", "tools"),
    *("method", "model", "optimiser", "beta", "batch", "decay", "loss", "weights"),
    *("degree", "units", "activation", "seed", "holdout", "penalty"),
)


def showable(*, beyond: bool) -> tuple[str, ...]:
    return (*BENCH_PANELS, *BENCH_PARTS) if beyond else (*PANELS, *PARTS)


def label(name: str) -> str:
    return words.PARTS[name]
