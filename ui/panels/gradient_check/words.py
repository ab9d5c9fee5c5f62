"""What the Gradient check page says."""

from lab.numbers.plural import Plural

TITLE = "Is the gradient right?"

# Check it
CHECKING = "Checking `{dw}` and `{db}`, where `error = prediction − y`"
ADD_A_ROW = "Type both to add a row. Count significant digits, not decimals."

# Break it
SIGNS = "error = prediction − y. At the minimum, a mistake can hide."
BROKEN = "Checking `dw = {dw}` and `db = {db}`"
LOSS_CHART = "The loss at each step. {ending}"

# Type your own
NAMES = (
    "`error` is prediction − y; if your book has y − prediction, write `e`. `x` or `z` is the "
    "input as the model sees it. Also `y w b N prediction`, and NumPy's spellings."
)
#: By what m was taken for: in one formula or both, or in dw and then in db.
M_MEANS: dict[tuple[str, ...], str] = {
    ("N",): "Your m is the number of points (N).",
    ("w",): "Your m is the line's slope (w).",
    ("N", "w"): "Your m is the number of points (N) in dw, and the line's slope (w) in db.",
    ("w", "N"): "Your m is the line's slope (w) in dw, and the number of points (N) in db.",
}
SEE_ABSOLUTE = "**Absolute error**, under Going further, shows what descent does on this loss."
SHORTENED = Plural(
    "Typed formulas are slower, so this run has 1 step.",
    "Typed formulas are slower, so this run has {n:,} steps.",
)

# Mystery bug
HIDDEN = Plural(
    "One mistake is hidden in these formulas, over 1 point.",
    "One mistake is hidden in these formulas, over {n:,} points.",
)
WHICH = "Which is it?"
CANNOT_BE_SEEN = "{finding} Add points, or try another."
FOUND = "Yes: `dw = {dw}`, `db = {db}`. {finding}"
NOT_THAT = "Not that one. It would look like this: {symptom}"

# Error against h
W_CHANGES_NOTHING = (
    "Every input is 0 here, so w changes nothing. The loss along it is flat, and a nudge of any "
    "size measures that exactly."
)
#: By the shape of the forward error.
FORWARD = {
    "v": "**Forward** nudges one way. A large h feels the curve and a tiny h drowns in rounding, "
    "so its error is a V.",
    "zero_slope": "**Forward** nudges one way. A large h feels the curve. A tiny h can be lost in "
    "rounding and measure 0, which looks right only because the slope here is about 0.",
    "decreasing": "**Forward** nudges one way. A large h feels the curve. Here its error shrinks "
    "with h across the whole chart: rounding never takes over.",
    "irregular": "**Forward** nudges one way. A large h feels the curve. At a tiny h, rounding "
    "makes its error uneven, but here it makes no clear V.",
}
CENTRAL = "**Central** nudges both ways. On a parabola that is exact, so only rounding is left."
AGAINST = "Checking `{formula}`"
ERROR_AXIS = "Error in the measured d{name}"
SWEEP_CHART = "Error against h."
SWEEP_CHART_WITH_A_V = "Error against h. Rounding takes over below about {h}."

# Absolute error
DERIVATION = r"""
Only the last link changes. $|\text{error}|$ moves at $\operatorname{sign}(\text{error}) = \pm 1$,
so $dw = \text{mean}(\operatorname{sign}(\text{error}) \cdot \text{input})$ and
$db = \text{mean}(\operatorname{sign}(\text{error}))$. Where an error is zero, there is no rate.
"""
AT_SPOT = {
    "between": "Both probes are on one straight piece, so they measure its slope.",
    "on": "With the best w, the loss's slope here is {left} on the left and {right} on the right. "
    "Formula and nudge both report halfway, which proves nothing.",
    "beside": "The formula is right: the slope here is {right}. The check fails because one probe "
    "reaches past the corner, where it is {left}. A smaller nudge would pass.",
}
ABSOLUTE_AXIS = "Mean |error|"
ABSOLUTE_AXIS_IN = "Mean |error| ({unit})"
CORNERS_CHART = (
    "The loss is straight pieces joined at corners. The slope is {left} left of the corner and "
    "{right} right."
)
FIXED_RATE = "**Descent at a fixed rate**, on standardised inputs"
ABSOLUTE_RUN = "Absolute, rate {rate}"
SQUARED_RUN = "Squared, rate {rate}"
RESTLESS = (
    "These slopes jump, and do not fade to zero, so at a fixed rate it has not settled: step "
    "{step} still moves {length}."
)
STOPS = "Here both slopes happen to reach exactly zero, so this run stops. Most never do."
NEVER_MOVES = "Here both slopes are exactly zero from the start, so this run never moves."
