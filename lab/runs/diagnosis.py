"""Why a run went as it did, and a change that mends it.

Plain descent on squared error is explained by the bowl. Of any other run, only what its path shows
is said.
"""

import math
from functools import partial
from typing import NamedTuple

from lab.numbers.formatting import roughly
from lab.numbers.plural import Plural
from lab.runs import fixes, report, words
from lab.runs.convergence import converged_at, kind_of, steps_needed
from lab.runs.experiment import MAX_STEPS, Experiment
from lab.runs.fixes import Fix
from lab.runs.forecast import line_exceeds_step_limit
from lab.runs.reasons import explain
from lab.runs.trend import trend, will_hop
from lab.runs.tuning import calm_rate


class Diagnosis(NamedTuple):
    kind: str
    headline: str
    detail: str
    fix: Fix | None = None

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}"


def _diverging(experiment: Experiment) -> str:
    times, most = report.times_the_limit(experiment.lr, experiment.bowl.limit)
    if (last := experiment.path.steps) < experiment.steps:
        return words.OVER_THE_LIMIT_OVERFLOWED.format(times=times, limit=most, step=last)
    return words.OVER_THE_LIMIT.format(times=times, limit=most)


def _remaining(experiment: Experiment, counted: Plural, endless: str, **values: str) -> str:
    more = max(1.0, steps_needed(experiment) - experiment.steps)
    return endless if more == math.inf else counted.format(more, more=roughly(more), **values)


def _from_the_bowl(experiment: Experiment) -> Diagnosis:
    arrived, kind = converged_at(experiment), kind_of(experiment)
    calm = {"lr": calm_rate(experiment)}
    mend = partial(fixes.for_the_taught_case, experiment)
    if kind == "converged":
        stays = words.STAYS_THERE if experiment.has_slope else words.STAYS_THERE_ONE_INPUT
        headline = words.CONVERGED.format(step=arrived)
        return Diagnosis(kind, headline, stays if arrived else words.STARTS_THERE)
    if kind == "diverging":
        return Diagnosis(kind, words.DIVERGING, _diverging(experiment), mend(calm))
    if kind == "bouncing":
        return Diagnosis(kind, words.BOUNCING, words.ON_THE_LIMIT, mend(calm))
    if kind == "crawling":
        steep, gentle = experiment.bowl.directions()
        detail = words.ENDLESS_VALLEY
        if (ratio := steep.curvature / gentle.curvature) < math.inf:
            detail = _remaining(experiment, words.VALLEY, detail, times=roughly(ratio))
        return Diagnosis(kind, words.CRAWLING, detail, mend())
    if kind == "overshooting":
        if arrived is None:
            detail = _remaining(experiment, words.SETTLING, words.ENDLESS_SETTLING)
        else:
            detail = words.SETTLED.format(step=arrived)
        return Diagnosis(kind, words.OVERSHOOTING, detail, mend(calm))
    detail = _remaining(experiment, words.NEEDS, words.ENDLESS_NEEDS)
    if steps_needed(experiment) > MAX_STEPS:
        detail = f"{detail} {words.OVER_STEP_LIMIT.format(steps=MAX_STEPS)}"
    return Diagnosis(kind, words.ON_ITS_WAY, detail, mend({}, calm))


def _from_the_path(experiment: Experiment) -> Diagnosis:
    kind, steps = trend(experiment), experiment.affordable_steps
    needs_forecast = kind == "on its way" and steps > 0 and not experiment.decay
    is_too_slow = needs_forecast and line_exceeds_step_limit(experiment)
    kind = "short" if is_too_slow else kind
    headline, *sentences = explain(experiment, kind)
    if is_too_slow:
        sentences.append(words.OVER_STEP_LIMIT.format(steps=MAX_STEPS))
    if experiment.path.steps == steps < experiment.steps:
        sentences.append(words.SHORTENED.format(steps=steps, asked=experiment.steps))
    there = kind == "converged" or (kind == "passing" and will_hop(experiment))
    fix = None if there else fixes.for_any_other(experiment, kind)
    return Diagnosis(kind, headline, " ".join(filter(None, sentences)), fix)


def diagnose(experiment: Experiment) -> Diagnosis:
    """A few sentences on a run with at least one point."""
    return (_from_the_bowl if experiment.is_taught_case else _from_the_path)(experiment)


def shortage(experiment: Experiment) -> str | None:
    """Why these points cannot teach a slope, if they cannot."""
    data = experiment.data
    if experiment.size == 0:
        return words.NO_POINTS.format(nouns=data.nouns)
    if experiment.size == 1:
        return words.ONE_POINT.format(noun=data.noun)
    if not experiment.has_slope:
        same = words.ONE_INPUT.format(noun=data.noun, x=data.x.name)
        return f"{same} {words.FLAT_AT_MEAN}" if experiment.on_bowl else same
    return None
