"""What a question's `choices` can set on the panels that it shows."""

from collections.abc import Mapping, Sequence
from typing import get_args

from core.gradient_check import Parameter
from lab.course import words
from lab.runs.beyond.census import breakable
from lab.runs.beyond.routes import names, plain
from lab.runs.desk import Choice, Desk
from lab.runs.experiment import LARGEST_PARAMETER
from lab.slopes.corners import Spot
from lab.slopes.mistakes import MISTAKES
from lab.slopes.nudging import MODEL_SIZES, NUDGES, SWEEP_POWERS
from lab.slopes.places import places

#: The rate from w, the two rates of 1, the square's rate, and then their products.
CHAIN_STAGES = 4
#: The longest route beyond the line, from a unit's weight.
MOST_LINKS = 5
SWITCH = (False, True)
#: These say which case a panel shows. Unless set, each has its first value.
CASES = ("place", "parameter", "mistake", "spot", "broken-link")
AMOUNTS = ("own-w", "own-b")
#: What revealing a question sets, on whichever panel has such a control.
ON_REVEAL = {"rates": CHAIN_STAGES}


def allowed(desk: Desk) -> dict[str, Sequence[Choice]]:
    """Each choice's values. A range holds a slider's positions, or the rows."""
    curve = desk.bench.run
    return {
        "place": list(places(desk)),
        "parameter": get_args(Parameter),
        "nudge": range(len(NUDGES)),
        "one-way": SWITCH,
        "model-size": range(len(MODEL_SIZES)),
        "row": range(1, desk.experiment.size + 1),
        "convention": ("error", "e"),
        "rates": range(CHAIN_STAGES + 1),
        "mistake": list(MISTAKES),
        "h": range(SWEEP_POWERS + 1),
        "spot": get_args(Spot),
        "revealed": SWITCH,
        "beyond-place": ("start", "step"),
        "beyond-row": range(1, desk.experiment.size + 1),
        "beyond-parameter": [plain(name) for name in names(curve)],
        "links": range(MOST_LINKS + 1),
        "broken-link": ["none", *breakable(curve)],
    }


def check_choices(desk: Desk, choices: Mapping[str, Choice]) -> None:
    """Refuse a choice that no panel would follow."""
    known = allowed(desk)
    for name, choice in choices.items():
        if name in AMOUNTS:
            if isinstance(choice, str | bool) or abs(choice) > LARGEST_PARAMETER:
                raise ValueError(words.NOT_AN_AMOUNT.format(name=name))
        elif name not in known:
            raise ValueError(words.NO_CHOICE.format(name=name, known=", ".join([*known, *AMOUNTS])))
        elif type(choice) is not type((values := known[name])[0]) or choice not in values:
            if isinstance(values, range):
                first, last = values[0], values[-1]
                raise ValueError(
                    words.NOT_IN_RANGE.format(name=name, choice=choice, first=first, last=last)
                )
            listed = ", ".join(str(value).lower() for value in values)
            raise ValueError(words.NOT_LISTED.format(name=name, choice=choice, known=listed))
