"""Numbers that sentences quote as sums, formatted so that a calculator reproduces each result."""

import operator

from core.chain import pulls
from core.models import line
from lab.numbers.formatting import LONGEST, number
from lab.numbers.sums import Equation, format_equations, value_of, worked
from lab.runs.experiment import Experiment
from lab.runs.updates import updates


def format_slope(run: Experiment, w: float, slope: float) -> dict[str, str]:
    """Format "w", "sd" and "slope". On standardised inputs, w ÷ sd gives the slope."""
    is_quotient = run.standardised and run.has_slope
    equations = [Equation("slope", operator.truediv, ("w", "sd"))] if is_quotient else []
    return format_equations({"w": w, "sd": run.raw_bowl.sd_z, "slope": slope}, equations, {})


def format_first_step(run: Experiment, index: int) -> dict[str, str]:
    """Format "old", "slope" and "new" for the first update of parameter `index`: 0 is w, 1 is b."""
    update = updates(run, 0)[index]
    values = {"old": update.old, "slope": update.slope, "new": update.new}
    rate = value_of(number(run.lr))
    equation = Equation("new", lambda old, slope: old - rate * slope, ("old", "slope"))
    is_plain = run.optimiser == "plain" and float(rate) == run.lr
    return format_equations(values, [equation] if is_plain else [], {})


def format_last_error(run: Experiment) -> dict[str, str]:
    """Format "prediction", "y" and "error" for the last point, on the starting line."""
    values = {
        "prediction": float(line(*run.start, run.z[-1])),
        "y": float(run.points.ys[-1]),
        "error": float(pulls(*run.start, run.z, run.points.ys).errors[-1]),
    }
    return format_equations(values, [Equation("error", operator.sub, ("prediction", "y"))], {})


def format_start_loss(run: Experiment) -> tuple[list[str], str]:
    """Format each squared error of the starting line, and their mean."""
    errors = pulls(*run.start, run.z, run.points.ys).errors
    squares, loss, _ = worked(
        lambda *each: sum(each) / run.size,
        (errors * errors).tolist(),
        float(run.path.losses[0]),
        longest=LONGEST,
    )
    return squares, loss
