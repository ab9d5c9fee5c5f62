"""What the Chain rule page says."""

from lab.numbers.plural import Plural

TITLE = "Where the gradient comes from"

# Measure a slope
W_CHANGES_NOTHING = "Every input is 0 here, so w changes nothing: along w the loss is a flat line."
ONE_SIDED = "One-sided, the secant tilts away from the tangent. A smaller nudge brings it back."
PARABOLA = (
    "This loss is a U-shaped parabola, so the secant is parallel to the tangent for any nudge."
)
FORMULA = "Formula: `{formula}`"
SLICE_CHART = "The loss against {name}. Secant {secant}, tangent {tangent}."

# What probing costs; the count is the formula's passes
COUNTED = Plural(
    "**Counted just now**, for this line's {parameters} parameters: probing read the data "
    "**{probing} times**. The formula read it **1 time**.",
    "**Counted just now**, for this line's {parameters} parameters: probing read the data "
    "**{probing} times**. The formula read it **{n} times**.",
)
PROJECTED = (
    "**A projection**, not a measurement: {parameters:,} parameters would take **{probing:,} "
    "passes** for every step by probing, and still **{formula}** by formula. So models learn by "
    "formula; probing checks it."
)
COST_CHART = "Probing needs more passes as parameters are added. The formula always needs one."

# The chain
W_NODE = "$w$  \n**{w}**"
B_NODE = "$b$  \n**{b}**"
PREDICTION_NODE = "prediction  \n**{prediction}**  \n:small[w·{name} + b]"
MISS_NODE = "{name}  \n**{miss}**  \n:small[{rule}]"
SQUARE_NODE = "{name}²  \n**{square}**"
#: By convention.
MISS_RULE = {"error": "prediction − y", "e": "y − prediction"}
OTHER_CONVENTION = "My book writes e = y − prediction"
#: What is said before any rate is revealed, and as each is.
NO_RATES = "Each arrow has a rate of change: how fast its head moves when its tail does."
FROM_W = "Raise w by 1, and the prediction changes by the input, {name}."
FROM_B = {
    "error": "Raise b by 1, and the prediction rises by 1. Raise that by 1, and so does the error.",
    "e": "Raise b by 1, and the prediction rises by 1. Raise that by 1, and e falls by 1.",
}
OF_A_SQUARE = "For a tiny change, a square moves at twice the number being squared."
ROUTE = "from {name}:"
MULTIPLY = "Multiply along each route to get this point's slopes."
PRODUCTS_STAY = "This convention flips two signs on each route, so the products stay the same."
#: By whether the inputs are standardised.
THE_POINT = {
    True: "This {noun} has x = {x}, so z = {z}, and y = {y}.",
    False: "This {noun} has x = {z} and y = {y}.",
}
CHAIN_CHART = "The points and the line. {point} Its prediction is {prediction}."
CLICK_A_POINT = "Click any point to follow it."

# Who pulls hardest
POINTS_CHART = "The points and the line."
MEAN = "Mean: {name} = {slope}"
ITS_PULL = "Its pull on w: 2 × error × input = 2 × {error} × {z} {sign} **{pull}**"
NO_ERRORS = "The line misses nothing: every error is zero, so nothing pulls."
CANCEL = "At the minimum the pulls up and the pulls down cancel: both means are zero."
NOTHING_ON_W = (
    "Nothing pulls on w: a pull on w is twice the error times the input, and wherever there is an "
    "error the input is 0."
)
ONLY_ONE = "With one {noun}, its pulls are the whole gradient."
TIED = (
    "No one {noun} pulls hardest: a pull on w is twice the error times the input, and the largest "
    "pulls are equal in size."
)
HARDEST = "{Noun} {row:,} pulls hardest on w: a pull is twice the error times the input."
HARDEST_NOT_WORST = (
    "{Noun} {row:,} pulls hardest on w, though {noun} {worst:,} misses by more: its input is "
    "larger in size."
)
LEVERAGE = (
    "Pulls on w are **{raw} times** those on b with raw inputs, and **{scaled} times** with "
    "standardised ones."
)
