"""Each version of the stored experiment, frozen, and the way from each to the next.

Nothing here reads today's settings, and nothing here changes once it is released. To store a new
setting, add a schema and a migration that gives the setting the value it had until then.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from lab.saving import words

Json = dict[str, Any]


class Schema(NamedTuple):
    """The fields of a run and of the view. Each is required, and any other is left behind."""

    run: tuple[str, ...]
    view: tuple[str, ...]


SCHEMAS = {
    1: Schema(
        ("edits", "standardised", "lr", "steps", "start"),
        ("residuals", "log", "step", "hand", "pinned"),
    ),
    2: Schema(
        ("edits", "standardised", "lr", "steps", "start", "loss", "optimiser"),
        ("residuals", "log", "step", "hand", "pinned", "revealed"),
    ),
    3: Schema(
        ("edits", "standardised", "lr", "steps", "start", "loss", "optimiser"),
        (
            *("residuals", "log", "step", "hand", "pinned", "revealed"),
            *("picture", "enlarged", "predict"),
        ),
    ),
    4: Schema(
        (
            *("edits", "standardised", "lr", "steps", "start", "loss", "optimiser"),
            *("beta", "batch", "seed", "decay", "delta"),
        ),
        (
            *("residuals", "log", "step", "hand", "pinned", "revealed"),
            *("picture", "enlarged", "predict", "method", "count", "race"),
        ),
    ),
}
#: Version 5 adds only a part of its own, for the run beyond the line.
SCHEMAS[5] = SCHEMAS[4]
BEYOND_5 = Schema(
    (
        *("edits", "model", "degree", "units", "activation", "weights", "holdout", "penalty"),
        *("lr", "steps", "loss", "optimiser", "beta", "batch", "seed", "decay", "delta"),
    ),
    ("step", "log", "method", "enlarged"),
)

#: The fields of a race, and of each method in it, since version 4.
RACE_4 = ("racers", "ground", "start", "finish")
RACER_4 = ("optimiser", "lr", "beta", "batch", "decay")

#: Version 1 named a tab by its label.
TABS_1: dict[str, dict[object, str]] = {
    "chain-tab": {
        "Measure a slope": "measure",
        "The chain": "chain",
        "Who pulls hardest": "pulls",
        "What probing costs": "cost",
        "Exercises": "exercises",
    },
    "check-tab": {
        "Check it": "checks",
        "Break it": "break",
        "Type your own": "typed",
        "Mystery bug": "mystery",
        "Error against h": "nudge-size",
        "Absolute error": "absolute",
        "Exercises": "exercises",
    },
    "challenges-tab": {"Five functions": "functions", "Quiz": "quiz"},
    "data-tab": {"Your own data": "own", "Built-in sets": "built-in", "Take it away": "export"},
}


def _one_to_two(work: Json) -> Json:
    method = {"loss": "squared", "optimiser": "plain"}
    choices = {name: TABS_1.get(name, {}).get(held, held) for name, held in work["choices"].items()}
    # Whether a question was revealed was a choice, which also stood for all of the chain's rates.
    revealed = choices.pop("revealed") is True if "revealed" in choices else None
    if revealed:
        choices.setdefault("rates", 4)
    pinned = work["view"]["pinned"] and work["view"]["pinned"] | method
    view = work["view"] | {"pinned": pinned, "revealed": revealed}
    return {"run": work["run"] | method, "view": view, "choices": choices}


def _two_to_three(work: Json) -> Json:
    pictures = {"picture": "contours", "enlarged": None, "predict": None}
    return work | {"view": work["view"] | pictures}


def _three_to_four(work: Json) -> Json:
    method = {"beta": 0.9, "batch": None, "seed": 0, "decay": 0.0, "delta": None}
    pinned = work["view"]["pinned"] and work["view"]["pinned"] | method
    view = work["view"] | {"pinned": pinned, "method": False, "count": "steps", "race": None}
    return work | {"run": work["run"] | method, "view": view}


#: By the version that each starts from.
MIGRATIONS: dict[int, Callable[[Json], Json]] = {
    1: _one_to_two,
    2: _two_to_three,
    3: _three_to_four,
    4: lambda work: work | {"beyond": None},
}


def fields(what: str, value: object, *names: str) -> Json:
    """These fields of a JSON object, and no others."""
    if not isinstance(value, dict):
        raise ValueError(words.MISSING.format(what=what))
    if missing := [name for name in names if name not in value]:
        raise ValueError(words.NO_FIELD.format(what=what, name=missing[0]))
    return {name: value[name] for name in names}


def _beyond(work: Json) -> Json | None:
    if fields(words.THE_RUN, work, "beyond")["beyond"] is None:
        return None
    part = fields(words.THE_BENCH, work["beyond"], "data", "run", "view")
    names = BEYOND_5._asdict().items()
    return part | {key: fields(words.THE_BENCH, part[key], *wanted) for key, wanted in names}


def _conformed(work: Json, version: int) -> Json:
    schema = SCHEMAS[version]
    view = fields(words.THE_VIEW, work.get("view"), *schema.view)
    if view["pinned"] is not None:
        view["pinned"] = fields(words.THE_RUN, view["pinned"], *schema.run)
    run = fields(words.THE_RUN, work.get("run"), *schema.run)
    beyond = {"beyond": _beyond(work)} if version >= 5 else {}
    return {"run": run, "view": view, "choices": work["choices"], **beyond}


def latest() -> int:
    return max(SCHEMAS)


def known(version: object) -> int:
    if type(version) is not int or version not in SCHEMAS:
        raise ValueError(words.OTHER_VERSION)
    return version


def upgraded(work: Json, version: int) -> Json:
    """A document's work, with its choices checked, as the latest version holds them."""
    for older in range(version, latest()):
        work = MIGRATIONS[older](_conformed(work, older))
    return _conformed(work, latest())
