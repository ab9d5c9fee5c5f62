"""A path's trend in words: a headline, what was seen, and the part of the method that did it."""

from collections.abc import Callable

import numpy as np

from lab.numbers.formatting import number, rounded
from lab.runs import words
from lab.runs.convergence import converged_at, gaps, tolerance
from lab.runs.experiment import MAX_STEPS, Experiment
from lab.runs.forecast import forecast_stall_gap
from lab.runs.report import compared_losses, gap_written, times_the_limit
from lab.runs.trend import (
    TWIN_STEPS,
    Trend,
    classify_path,
    hops,
    late_gap,
    late_pattern,
    lately,
    shrinks,
    stay,
    will_hop,
)

#: A headline, and then sentences, of which some may be empty.
Said = tuple[str, ...]


def _gap(run: Experiment) -> str:
    return gap_written(run, gaps(run)[-1])


def _hop(run: Experiment) -> str:
    return gap_written(run, hops(run)[lately(run.path.steps - 1)].mean())


def _converged(run: Experiment) -> Said:
    arrived = converged_at(run)
    headline = words.CONVERGED.format(step=arrived)
    if not arrived:
        return headline, words.STARTS_THERE
    # Twice, so that one that has only just come within it is not taken for another.
    elsewhere = run.around_best.excess(*run.at()) > (2 * tolerance(run)) ** 2
    return (
        headline,
        words.ANOTHER_BEST if elsewhere else words.STAYS_TO_THE_END,
        words.MAY_LEAVE * (run.optimiser == "adam"),
    )


def _passing(run: Experiment) -> Said:
    step = converged_at(run)
    return words.PASSING, (words.WILL_HOP if will_hop(run) else words.TOO_LATE).format(step=step)


def _left(run: Experiment) -> Said:
    apart = gaps(run)
    first, last, left = stay(apart, tolerance(run))
    if last is not None:
        now = words.CAME_BACK.format(step=last)
    elif late_pattern(run, apart) == "hopping":
        now = words.NOW_HOPS.format(hop=_hop(run))
    else:
        now = words.NOW_AWAY.format(gap=_gap(run))
    fades = run.optimiser in ("adam", "rmsprop") and not run.batch and not run.scorer.has_corners
    return (
        words.LEFT,
        words.WAS_THERE.format(step=first, gap=gap_written(run, float(apart[left])), furthest=left),
        words.SIZE_SHRANK.format(optimiser=run.stepper.name) * fades,
        now,
    )


def _why_it_climbs(run: Experiment) -> str:
    """By the limit that a fixed rate on every point would have."""
    limit = run.with_settings(batch=None, decay=0.0).limit
    if limit is None or run.limit:
        return words.OVERSHOT
    if run.lr >= limit:
        over = words.OVER_EVEN_THE_FULL_LIMIT if run.batch else words.BEGAN_OVER
        return over.format(limit=number(limit, 3))
    return words.BATCH_IS_STEEPER.format(limit=number(limit, 3)) if run.batch else words.OVERSHOT


def _climb(run: Experiment) -> Said:
    now, then = compared_losses(run, *run.path.losses[[-1, 0]].tolist())
    return words.LOSS_CLIMBED.format(run.path.steps, now=now, then=then), _why_it_climbs(run)


def _diverging(run: Experiment) -> Said:
    stopped = words.OVERFLOWED.format(step=run.path.steps) * (run.path.steps < run.affordable_steps)
    if run.limit:
        times, limit = times_the_limit(run.lr, run.limit)
        return words.DIVERGING, words.MOMENTUM_OVER.format(times=times, limit=limit), stopped
    return words.DIVERGING, *((stopped, _why_it_climbs(run)) if stopped else _climb(run))


def _hovering(run: Experiment) -> Said:
    gap = gap_written(run, late_gap(run))
    return words.HOVERING, words.NOISE[run.decay > 0].format(gap=gap)


def _not_the_batches(run: Experiment) -> str:
    return words.NOT_THE_BATCHES.format(step=min(run.path.steps, TWIN_STEPS)) if run.batch else ""


def _hopping(run: Experiment) -> Said:
    cause = words.HOPS_BY_SIGN if run.scorer.has_corners else words.HOPS_BY_RATE
    if run.optimiser == "rmsprop":
        cause = words.HOPS_BY_SIZE.format(optimiser=run.stepper.name)
    return (
        words.HOPPING[shrinks(run)],
        words.HOPS.format(hop=_hop(run)),
        cause,
        _not_the_batches(run),
    )


def _swinging(run: Experiment) -> Said:
    gap = gap_written(run, gaps(run)[lately(run.path.steps)].max())
    return (
        words.SWINGING,
        words.SWINGS[run.limit is not None].format(gap=gap),
        _not_the_batches(run),
    )


def _slow(run: Experiment) -> Said:
    left, moved = np.abs(np.subtract(run.at(), run.best)), np.abs(run.path.updates[-2])
    # The parameter whose distance counts for most in the predictions.
    which = int(np.argmax(left * [np.hypot(run.bowl.sd_z, run.bowl.mean_z), 1]))
    name = "wb"[which]
    to_go = words.TO_GO.format(
        name=name, moved=number(rounded(moved[which]), 2), left=number(rounded(left[which]), 2)
    )
    by_size = words.SLOW_BY_SIZE.format(optimiser=run.stepper.name, name=name)
    return words.SLOW, by_size if run.stepper.adaptive else words.SLOW_BY_LOSS, to_go


def _stuck(run: Experiment) -> Said:
    if classify_path(run) != "stuck" and (stall_gap := forecast_stall_gap(run)):
        forecast = words.FORECAST[bool(run.batch)].format(
            step=MAX_STEPS, gap=gap_written(run, stall_gap)
        )
        now = words.NOW_AWAY.format(gap=_gap(run)) * (run.path.steps < MAX_STEPS)
        return words.STUCK, now, forecast, words.SHRUNK_BY_DECAY
    return (
        words.STUCK,
        words.SHRUNK.format(first=gap_written(run, hops(run)[0]), last=_hop(run), gap=_gap(run)),
        words.SHRUNK_BY_DECAY if run.decay else words.SHRUNK_BY_TOTAL,
    )


def _nearing(run: Experiment, headline: str) -> Said:
    if not run.path.steps:
        return words.NOT_BEGUN, words.STARTS_AWAY.format(gap=_gap(run))
    return headline, words.NEARING.format(run.path.steps, gap=_gap(run))


SAYS: dict[Trend, Callable[[Experiment], Said]] = {
    "converged": _converged,
    "passing": _passing,
    "left": _left,
    "diverging": _diverging,
    "bouncing": lambda _: (words.BOUNCING, words.MOMENTUM_ON_THE_LIMIT),
    "climbed": lambda run: (words.CLIMBED, *_climb(run)),
    "hovering": _hovering,
    "hopping": _hopping,
    "swinging": _swinging,
    "overshooting": lambda run: (words.OVERSHOOTING, words.UNDER_THE_LIMIT.format(gap=_gap(run))),
    "crawling": lambda run: (words.CRAWLING, words.ALONG_THE_VALLEY.format(gap=_gap(run))),
    "slow": _slow,
    "stuck": _stuck,
    "on its way": lambda run: _nearing(run, words.ON_ITS_WAY),
    "short": lambda run: _nearing(run, words.SHORT),
}


@np.errstate(all="ignore")
def explain(run: Experiment, kind: Trend) -> Said:
    return SAYS[kind](run)
