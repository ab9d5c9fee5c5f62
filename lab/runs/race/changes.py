"""Starting a race and editing it, with rates that work, and the best rate for each."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from core.descent import walk
from core.optimisers import OPTIMISERS
from core.practice import TERRAINS
from core.validate import Floats, whole
from lab.numbers.checked import one_of
from lab.runs import tuning
from lab.runs.experiment import DEFAULT_LR, Experiment, stepper
from lab.runs.race import lanes, words
from lab.runs.race.lineup import FINISHES, GROUNDS, MOST_RACERS, STARTS, Race, Racer
from lab.runs.trend import arrival, stay

#: Where each starts on an invented ground. A search would pick a rate that leaps every bump.
PRACTICE_RATES = {"adagrad": 0.5, "adam": 0.3, "rmsprop": 0.05}
#: The search for the best rates runs at most this many steps.
LONGEST_SEARCH = 1_000
#: It then looks this many times above and below the best so far, more closely.
AROUND, TWO_DIGITS = 1.4, tuple(digits / 10 for digits in range(10, 100))


def _started(racer: Racer, ground: str, run: Experiment) -> Racer:
    if ground != "data":
        return replace(racer, lr=PRACTICE_RATES.get(racer.optimiser, DEFAULT_LR), batch=None)
    return replace(racer, lr=tuning.retuned(racer.on(run, run.steps)).lr)


def ground_of(run: Experiment) -> object:
    """All of an experiment that a rate is chosen for."""
    return run.data.fingerprint, run.loss, run.standardised


def restarted(race: Race, run: Experiment) -> Race:
    """After a change of data, loss or scaling, which no rate outlives."""
    if race.ground != "data":
        return race
    return replace(race, racers=tuple(_started(racer, "data", run) for racer in race.racers))


def _lined_up(racers: list[Racer], run: Experiment) -> Race:
    return Race(tuple(racers), finish=FINISHES[-1 if run.batch else 0])


def _begun(run: Experiment) -> Race:
    """Every optimiser, with the run's own batch and decay. The run's own keeps a sound rate."""
    ours = Racer(run.optimiser, tuning.working(run).lr, run.beta, run.batch, run.decay)
    others = (_started(replace(ours, optimiser=key), "data", run) for key in OPTIMISERS)
    racers = [ours if racer.optimiser == run.optimiser else racer for racer in others]
    return _lined_up(racers[:MOST_RACERS], run)


@np.errstate(all="ignore")
def _ranked(rates: Floats, racer: Racer, race: Race, run: Experiment) -> Floats:
    """The rates, from the best to the worst, by one walk of them all."""
    steps = min(lanes.race_steps(race, run), LONGEST_SEARCH)
    if race.ground == "data":
        apart, above = tuning.try_rates(racer.on(run, steps), rates, steps)
    else:
        terrain, method = TERRAINS[race.ground], stepper(racer.optimiser, racer.beta)
        objective = tuning.side_by_side(terrain.objective.gradient)
        path = walk(objective, method, tuning.columns(race.start, rates), rates, steps, racer.decay)
        places = path.parameters.swapaxes(0, 1)
        apart = lanes.from_the_lowest(terrain, places)
        above = np.mean(terrain.objective.loss(places[:, tuning.late(steps)]), axis=0)
    near, noisy = lanes.finish_line(race, run), bool(racer.batch)
    ranks = [
        lanes.rank(arrival(gaps, near, noisy=noisy), bool(stay(gaps, near).left), height)
        for gaps, height in zip(apart.T, np.nan_to_num(above, nan=np.inf), strict=True)
    ]
    return rates[sorted(range(rates.size), key=ranks.__getitem__)]


def _best_rate(racer: Racer, race: Race, run: Experiment) -> Racer:
    """The best of the slider's rates, and then of the two-digit rates around that one."""
    low, high = lanes.rate_range(racer, race, run)
    coarse = _ranked(tuning.ladder(low, high, tuning.MANY), racer, race, run)[0]
    around = tuning.ladder(max(low, coarse / AROUND), min(high, coarse * AROUND), TWO_DIGITS)
    fine = _ranked(around, racer, race, run)[0]
    finalists = [racer, *(replace(racer, lr=float(rate)) for rate in sorted({coarse, fine}))]
    return min(finalists, key=lambda finalist: lanes.lane(finalist, race, run).rank)


def _changed(race: Race, change: Mapping[str, Any], run: Experiment) -> tuple[Racer, ...]:
    racers = list(race.racers)
    at = whole(words.THE_RACER, change["racer"], len(racers))
    if at == len(racers):
        unused = (key for key in OPTIMISERS if all(key != other.optimiser for other in racers))
        racers.append(_started(Racer(next(unused, "plain"), DEFAULT_LR), race.ground, run))
    elif change.get("remove") is True:
        del racers[at]
    else:
        settings = {key: change[key] for key in asdict(racers[at]) if key in change}
        racers[at] = racer = replace(racers[at], **settings)
        if "optimiser" in settings and "lr" not in settings:
            racers[at] = _started(racer, race.ground, run)
        elif "batch" in settings and "lr" not in settings and race.ground == "data":
            racers[at] = replace(
                racer,
                lr=tuning.rebatched(*(r.on(run, run.steps) for r in (racer, race.racers[at]))).lr,
            )
    return tuple(racers)


def set_up(table: Mapping[str, Any], run: Experiment) -> Race:
    """A race as a lesson describes it. Whatever that leaves out is as it would be on the page."""
    tables = table.get("racers", [])
    racers = [Racer(**{"optimiser": "plain", "lr": DEFAULT_LR, **given}) for given in tables]
    rest = {key: table[key] for key in table.keys() - {"racers"}}
    race = edited(_lined_up(racers, run) if racers else None, rest, run)
    assert race
    rated = (
        racer if "lr" in given else _started(racer, race.ground, run)
        for racer, given in zip(racers, tables, strict=True)
    )
    return replace(race, racers=tuple(rated) or race.racers)


def edited(race: Race | None, change: object, run: Experiment) -> Race | None:
    """With None the race is over. Any table of changes begins one, if none is on."""
    if change is None:
        return None
    if not isinstance(change, dict):
        raise ValueError(words.NOT_A_CHANGE)
    race = race or _begun(run)
    if (ground := change.get("ground", race.ground)) != race.ground:
        racers = (_started(r, one_of(words.THE_GROUND, ground, GROUNDS), run) for r in race.racers)
        race = replace(
            race,
            racers=tuple(racers),
            ground=ground,
            start=STARTS[ground],
            finish=FINISHES[ground != "data"],
        )
    race = replace(race, **{key: change[key] for key in ("start", "finish") if key in change})
    if "racer" in change:
        race = replace(race, racers=_changed(race, change, run))
    if change.get("best") is True and (run.size or race.ground != "data"):
        race = replace(race, racers=tuple(_best_rate(racer, race, run) for racer in race.racers))
    return race
