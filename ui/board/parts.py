"""The parts that a board can be made of, and the pictures that each needs from Python."""

from collections.abc import Collection, Mapping
from typing import Any

from lab.course.parts import BENCH_PARTS, SHARED
from lab.runs import cuts, rates
from lab.runs.contours import contours
from lab.runs.convergence import crawls
from lab.runs.desk import Desk
from lab.runs.picture import Picture, picture
from lab.runs.race.picture import heat
from ui.board import rough

#: Only the playground can close its Method controls, or give its place to a race and take it back.
PLAYGROUND = (*SHARED, "playground")
#: "exit" is the button that does that.
RACE = ("data", "steps", "history", "methods", "lineup", "playback", "descent", "exit")
BEYOND = BENCH_PARTS[: BENCH_PARTS.index("model") + 1]
#: Holding anything else leaves the contours as they were.
MOVES_THE_MAP = ("row", "start", "delta", "hand")


def pictures(desk: Desk, parts: Collection[str]) -> set[str]:
    """The parts, with the picture that the visitor has chosen if they have the choice."""
    return {*parts, desk.view.picture} if "pictures" in parts else set(parts)


def views(desk: Desk, parts: Collection[str], *, with_map: bool = True) -> dict[str, Any]:
    """What only some pictures need. preview.js works out none of it."""
    run, shown, hand = desk.experiment, pictures(desk, parts), desk.view.hand
    found: dict[str, Any] = {}
    if "methods" in shown and desk.view.race:
        return {"heat": rough.heat(heat(desk.view.race, run, desk.view.step, with_map=with_map))}
    if not run.size:
        return found
    if shown & {"side", "race"}:
        found["side"], found["crawls"] = cuts.across_the_bowl(run), crawls(run)
    if "slope" in shown:
        found["slope"] = cuts.along_w(run, hand or run.line_at(0))
    if "rates" in shown:
        found["rates"] = rates.endings(run)
    if "race" in shown:
        found["race"] = rates.race(run)
    return found


def drawn(
    desk: Desk, parts: Collection[str], held: Mapping[str, Any] | None = None
) -> Picture | None:
    """The run's own picture, less what the board can do without while this is held."""
    if "methods" in parts:
        return None
    same_map = held is not None and held.keys().isdisjoint(MOVES_THE_MAP)
    if "crowd" in parts and "contours" in parts and (whole := picture(desk, with_contours=False)):
        return whole._replace(contours=contours(desk.experiment, desk.view.hand, close=True))
    whole = picture(
        desk,
        with_contours="contours" in pictures(desk, parts) and not same_map,
        with_forces=held is None or held.get("following") is True,
    )
    return rough.picture(whole)
