"""Numbers that a question's text can quote as {{name}}, computed from the data on screen."""

import difflib
import math
import re
from collections.abc import Callable

import numpy as np

from core.chain import Pulls, pulls
from core.models import line
from lab.course import words
from lab.numbers.formatting import append_unit, number, quantity, roughly
from lab.runs import report
from lab.runs.beyond import describe
from lab.runs.beyond.census import census
from lab.runs.beyond.scores import record
from lab.runs.beyond.training import Training
from lab.runs.convergence import excess_factor, gaps, steps_needed, tolerance
from lab.runs.diagnosis import diagnose
from lab.runs.drawing import written_x
from lab.runs.experiment import Experiment
from lab.runs.sample import Sample
from lab.runs.trend import arrival, late_gap
from lab.slopes.written_facts import (
    format_first_step,
    format_last_error,
    format_slope,
    format_start_loss,
)

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
#: Maths and code have braces of their own.
VERBATIM = re.compile(r"\$\$.*?\$\$|\$[^$]*\$|`[^`]*`", re.DOTALL)
#: The lookbehind keeps the search linear in text without spaces, such as Chinese or Japanese.
BRACED = re.compile(r"\{+([^{}]{0,30})\}+|\{\{[^{}\s]*|(?<![^{}\s])[^{}\s]*\}\}")


def _steps(run: Experiment) -> str:
    needed = steps_needed(run)
    return roughly(needed) if needed < math.inf else words.ENDLESS


def _at_start(run: Experiment) -> Pulls:
    return pulls(*run.start, run.z, run.points.ys)


def _arrival(run: Experiment) -> int | None:
    return arrival(gaps(run), tolerance(run), noisy=bool(run.batch))


def _late_gap(run: Experiment) -> str:
    return report.gap_written(run, late_gap(run))


def _predicted(run: Experiment, x: float) -> str:
    return quantity(line(*run.scaling.line(*run.start), x), run.data.y.unit)


def _format_slope(run: Experiment) -> dict[str, str]:
    return format_slope(run, run.at().w, run.line_at().slope)


def _format_start_loss(run: Experiment) -> str:
    has_loss_sum = run.on_bowl and run.size <= LONGEST_LIST
    return format_start_loss(run)[1] if has_loss_sum else number(run.path.losses[0])


def _loss_sum(run: Experiment) -> str:
    squares = " + ".join(format_start_loss(run)[0])
    return f"({squares}) ÷ {run.size}".replace(" ", "\N{NO-BREAK SPACE}")


NAMES: dict[str, Callable[[Sample], str]] = {
    "x_name": lambda run: run.data.x.name,
    "y_name": lambda run: run.data.y.name,
}
FACTS: dict[str, Callable[[Experiment], str]] = {
    **NAMES,
    "points": lambda run: number(run.size),
    "rate": lambda run: number(run.lr),
    "limit": lambda run: number(run.limit or run.bowl.limit, 3),
    "plain_limit": lambda run: number(run.bowl.limit, 3),
    "plain_steps": lambda run: _steps(run.as_taught()),
    "beta": lambda run: number(run.beta),
    "batch": lambda run: number(run.batch or run.size),
    "decay": lambda run: number(run.decay),
    "arrival": lambda run: number(_arrival(run) or 0),
    "gap": _late_gap,
    "squared_slope": lambda run: quantity(run.exact.slope, run.data.slope_unit),
    "excess_factor": lambda run: number(excess_factor(run), 3),
    "steps_needed": _steps,
    "diagnosis": lambda run: diagnose(run).text,
    "w": lambda run: _format_slope(run)["w"],
    "b": lambda run: number(run.at().b),
    "exact_w": lambda run: number(run.best.w),
    "exact_b": lambda run: number(run.best.b),
    "best_loss": lambda run: number(report.shown_loss(run, run.floor)),
    "mean": lambda run: written_x(run, run.raw_bowl.mean_z),
    "sd": lambda run: append_unit(_format_slope(run)["sd"], run.data.x.span_unit),
    "slope": lambda run: quantity(report.exact_answer(run).slope, run.data.slope_unit),
    "intercept": lambda run: quantity(report.exact_answer(run).intercept, run.data.y.unit),
    "miss": lambda run: quantity(report.exact_answer(run).miss, run.data.y.unit),
    "descent_slope": lambda run: append_unit(_format_slope(run)["slope"], run.data.slope_unit),
    "descent_intercept": lambda run: quantity(run.line_at().intercept, run.data.y.unit),
    # The rest are of the line at the start.
    "start_w": lambda run: format_first_step(run, 0)["old"],
    "start_b": lambda run: format_first_step(run, 1)["old"],
    "start_loss": _format_start_loss,
    "dw": lambda run: format_first_step(run, 0)["slope"],
    "db": lambda run: format_first_step(run, 1)["slope"],
    "first_w": lambda run: format_first_step(run, 0)["new"],
    "first_b": lambda run: format_first_step(run, 1)["new"],
    "errors": lambda run: ", ".join(map(number, _at_start(run).errors)),
    "loss_sum": _loss_sum,
    "last_x": lambda run: quantity(run.points.xs[-1], run.data.x.unit),
    "last_y": lambda run: append_unit(format_last_error(run)["y"], run.data.y.unit),
    "last_prediction": lambda run: append_unit(
        format_last_error(run)["prediction"], run.data.y.unit
    ),
    "last_error": lambda run: format_last_error(run)["error"],
    "last_rate": lambda run: number(_at_start(run).on_b[-1]),
    "last_pull": lambda run: number(_at_start(run).on_w[-1]),
    "next_x": lambda run: quantity(run.points.xs[-1] + 1, run.data.x.unit),
    "next_prediction": lambda run: _predicted(run, run.points.xs[-1] + 1),
}
#: Some numbers exist only for some methods.
NEEDS: dict[str, Callable[[Experiment], object]] = {
    "limit": lambda run: run.limit,
    "arrival": lambda run: _arrival(run) is not None,
    **dict.fromkeys(("steps_needed", "excess_factor"), lambda run: run.is_taught_case),
    **dict.fromkeys(("loss_sum", "last_rate", "last_pull"), lambda run: run.on_bowl),
}
LISTS, LONGEST_LIST = ("errors", "loss_sum"), 10


#: For a question beyond the line.
CURVE_FACTS: dict[str, Callable[[Training], str]] = {
    **NAMES,
    "points": lambda run: number(run.size),
    "held_points": lambda run: number(run.size - run.trained),
    "rate": lambda run: number(run.lr),
    "units": lambda run: number(run.units),
    "degree": lambda run: number(run.degree),
    "penalty": lambda run: number(run.penalty),
    "parameters": lambda run: number(len(run.formula.start)),
    "passes": lambda run: number(census(run, np.array(run.formula.start)).nudging),
    "miss": describe.miss,
    "held_miss": lambda run: describe.miss(run, held=True),
    "best_stop": lambda run: number(record(run).stop or 0),
    "best_held_miss": lambda run: describe.miss(run, record(run).stop or 0, held=True),
}
NEED_HELD_OUT = ("held_miss", "best_stop", "best_held_miss")


def fill(text: str, run: Experiment | Training, quote: Callable[[str], str] = str) -> str:
    """`quote` keeps a name or a unit from being read as Markdown. Maths and code need none."""
    verbatim = [found.span() for found in VERBATIM.finditer(text)]
    values = {
        name: CURVE_FACTS[name](run) if isinstance(run, Training) else FACTS[name](run)
        for name in set(PLACEHOLDER.findall(text))
    }

    def value(found: re.Match[str]) -> str:
        inside = any(start < found.start() < end for start, end in verbatim)
        return values[found[1]] if inside else quote(values[found[1]])

    return PLACEHOLDER.sub(value, text)


def _check_for_the_line(name: str, experiment: Experiment) -> None:
    if name in NEEDS and not NEEDS[name](experiment):
        raise ValueError(words.NOT_FOR_THIS_RUN.format(name=name))
    if name == "steps_needed" and steps_needed(experiment) == math.inf:
        raise ValueError(words.NEVER_ARRIVES)
    if name in LISTS and experiment.size > LONGEST_LIST:
        raise ValueError(words.TOO_MANY_TO_LIST.format(name=name, most=LONGEST_LIST))


def check(text: str, run: Experiment | Training) -> None:
    """Refuse a number that is misspelt, or that this run does not have."""
    known = list(CURVE_FACTS if isinstance(run, Training) else FACTS)
    for name in dict.fromkeys(PLACEHOLDER.findall(text)):
        if name not in known:
            if near := difflib.get_close_matches(name, known, 1, 0.75):
                raise ValueError(words.NO_FACT_BUT.format(name=name, near=near[0]))
            raise ValueError(words.NO_FACT.format(name=name, known=", ".join(known)))
        if isinstance(run, Experiment):
            _check_for_the_line(name, run)
        elif name in NEED_HELD_OUT and not run.testing:
            raise ValueError(words.NOT_FOR_THIS_RUN.format(name=name))
    for found in BRACED.finditer(VERBATIM.sub(" ", PLACEHOLDER.sub("0", text))):
        near = difflib.get_close_matches(found[0].strip("{} "), known, 1, 0.8)
        if near:
            raise ValueError(words.NEARLY_A_FACT.format(written=found[0], name=near[0]))
        if "{{" in found[0] or found[1] is None:
            raise ValueError(words.NOT_A_FACT.format(written=found[0], known=", ".join(known)))
