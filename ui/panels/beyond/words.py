"""What the Beyond the line page says."""

from lab.numbers.plural import Plural

TITLE = "Beyond the line"
SEE_THE_BOARD = "{problem} The data and the model are chosen under “Watch it learn”."
WEIGHTS_AT = "{model}, at"

# Backpropagation
NODE = "{name}  \n**{value}**"
RULE = "  \n:small[{rule}]"
FORWARDS = (
    "**Forwards**, each box's value comes from the one before. **Backwards**, from the loss, each "
    "arrow has a rate: how fast its head moves when its tail does."
)
SO_FAR = "So far: {factors} {sign} **{product}**"
WHOLE_ROUTE = "The whole route: {factors} {sign} **{product}**"
SHARED = "Every parameter behind this arrow reuses the product so far."
ONE_POINT = "The product is this {noun}'s slope for {name}."
#: By whether the parameter has a penalty.
ALL_POINTS = {
    False: "Its mean over the training points, **{slope}**, is the loss's slope for {name}.",
    True: "Its mean over the training points, plus the penalty's slope, is **{slope}**.",
}
HELD_OUT = "It is held out, so it adds nothing to the slope that descent follows."
THE_POINT = "This {noun} has x = {x} and y = {real}. The model sees them as {z} and {y}."
CLICK_A_POINT = "Click any point to follow it."
ROUTE_CHART = "The points and the curve. {point}"

# Check every parameter
NOT_BROKEN = "Nothing: the right formula"
BREAKS = {
    "activation": "Drop the activation's rate",
    "output": "Drop the rate v, from a unit to the prediction",
    "input": "Drop the first rate: what a weight multiplies",
    "loss": "Halve the loss's own rate",
    "penalty": "Forget the penalty",
}
#: By whether every training point was read.
COUNTED = {
    True: "**Counted just now**, for {parameters} parameters: nudging took **{nudging} passes** "
    "over the {points:,} training points. The formula took **{formula}**, there and back.",
    False: "**Counted just now**, for {parameters} parameters: nudging took **{nudging} passes** "
    "over a sample of {points:,} training points. The formula took **{formula}**, there and back.",
}
#: By whether any slope was measured again.
WHY_SO_MANY = {
    False: "Each parameter is nudged up and then down, and each nudge needs a pass of its own.",
    True: "Each parameter is nudged up and then down. One that seems wrong is nudged again, more "
    "finely, before it is accused.",
}
#: A route's nodes, with the key of the link that leaves each, if it can be broken.
IN_BRIEF = {
    "network": (("w", "input"), ("sum", "activation"), ("u", "output"), ("prediction", "loss")),
    "polynomial": (("w", "input"), ("prediction", "loss")),
    "logistic": (("w", "input"), ("score", "loss")),
}
ON_THE_ROUTE = {
    "activation": "That link is on the route from each w and b, and not from any v, or c.",
    "output": "That link is on the route from each w and b, and not from any v, or c.",
    "input": "A weight's first rate is what it multiplies. A bias's is 1 anyway, so it passes.",
    "loss": "Every route ends with that link.",
    "penalty": "The penalty is on the weights, and not on the biases.",
}
CAUGHT = Plural("**1 of {parameters} fails.**", "**{n} of {parameters} fail.**")
HIDDEN = (
    "**None fails here**, though the formula is wrong: at these weights, that link changes no "
    "slope enough to measure. Try other weights."
)
SOME_HIDE = "Some escape: here, the broken link changes their slopes too little to measure."

# Take it away
WHAT_FILES_HOLD = (
    "The experiment file opens on the Data page. The history "
    "has every step's losses and parameters. The script needs only NumPy, and repeats {run}."
)
PREVIEW = "The script, without its data"
