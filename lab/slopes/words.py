"""What is said of a gradient's formula: its mistakes, and why one cannot be read."""

from typing import NamedTuple

from lab.numbers.plural import Plural

# Places on the bowl
START = "Start"
NEAR = "Near"
FAR = "Far"
MINIMUM = "Minimum"
STEP = "Step {step:,}"


class Account(NamedTuple):
    """Of one mistake."""

    label: str
    #: How it shows in a check.
    symptom: str
    #: What it does to descent, and why.
    consequence: str


MINUS = Account(
    "Drop the minus sign",
    "The size is right and the sign is wrong.",
    "y − prediction is the error backwards, so it needs a minus in front. "
    "Without one, every step goes uphill, at any rate.",
)
TWO = Account(
    "Drop the 2",
    "It gives exactly half the measured slope.",
    "The direction is still right, so this is ordinary descent at half the rate. "
    "Only a check would show the mistake.",
)
SUM = Account(
    "Sum instead of average",
    "It gives the measured slope times the number of points.",
    "The direction is still right, so this is ordinary descent with the rate multiplied by "
    "the number of points. It converges only if that is under the limit.",
)
INPUT = Account(
    "Forget the input",
    "dw gives the slope that belongs to b: the input is missing from the product.",
    "w and b always move by the same amount, and can stop wherever the errors average zero, "
    "whether the tilt is right or not.",
)
SWAP = Account(
    "Swap the two slopes",
    "Each formula gives the other's measured slope.",
    "Each parameter is steered by the other's slope. Along one direction that leads away "
    "from the minimum, at any rate.",
)
CONVENTIONS = Account(
    "Mix the sign conventions",
    "The size is right and the sign is wrong.",
    "The minus belongs with e = y − prediction, not with error = prediction − y. "
    "Every step goes up the slope instead of down it, at any rate.",
)

# How a run with a wrong formula went
STOPPED = Plural(
    "After 1 step at rate {rate} the numbers were no longer finite, and the run stopped.",
    "After {n:,} steps at rate {rate} the numbers were no longer finite, and the run stopped.",
)
ARRIVED = Plural(
    "After 1 step at rate {rate} it is on the best line.",
    "After {n:,} steps at rate {rate} it is on the best line.",
)
CLIMBED = Plural(
    "After 1 step at rate {rate} the loss has climbed from {then} to {now}.",
    "After {n:,} steps at rate {rate} the loss has climbed from {then} to {now}.",
)
SHORT = Plural(
    "After 1 step at rate {rate} the loss is {now}, where {then} is possible.",
    "After {n:,} steps at rate {rate} the loss is {now}, where {then} is possible.",
)
STARTS_ON_BEST = (
    "The run starts on the best line, where a mistake has next to no slope to get wrong."
)
NO_GUIDE = (
    "With only one input value, this run is no guide to what the mistake usually does. "
    "Add a point elsewhere to see that."
)
RATE_AT_FAULT = (
    "At this rate the right formula fails: it needs one under this data's limit of {limit}. "
    "Set it on the playground."
)


class Accusation(NamedTuple):
    """Of one mistake, of several that give the same numbers, and of several made together."""

    one: str
    either: str
    together: str


# Naming a mistake
BOTH_LOOK_LIKE = Accusation(
    "This looks like {first}.",
    "This looks like {first} or {last}.",
    "This looks like {slips} slips together: {first} and {last}.",
)
HIDDEN_LOOKS_LIKE = Accusation(
    "These points hide a mistake that others show. There, it looks like {first}.",
    "These points hide a mistake that others show. There, it looks like {first} or {last}.",
    "These points hide a mistake that others show. There, it looks like {slips} slips together: "
    "{first} and {last}.",
)
ONE_LOOKS_LIKE = Accusation(
    "{name} looks like {first}.",
    "{name} looks like {first} or {last}.",
    "{name} looks like {slips} slips together: {first} and {last}.",
)
QUOTED = "“{label}”"
ALIKE = "These give the same numbers here, so no check can tell them apart."
UNKNOWN = "{name} is wrong, but fits none of the known mistakes."
STEADY_RATIO = "It is {ratio} times the measured slope at every place."
HIDES = "On these points this mistake changes no slope, so it hides."
NO_VERDICT = "No slope could be measured on this data, so there is no verdict."
NO_MISTAKE = "No mistake shows anywhere tried, on these points or on others."
FAILS_ELSEWHERE = "{name} agrees on these inputs, but fails on others."
IS_RIGHT = "{name} is right."
STANDARDISING_HIDES = "Standardised inputs hide the mistake: turn Standardise off to see it."

# A formula that cannot be read
IN_FORMULA = "{name}: {problem}"
EMPTY = "It is empty."
TOO_LONG = "It is longer than {most} characters."
TOO_DEEP = "It is nested too deeply."
UNREADABLE = "It cannot be read. Look for a missing * or a stray sign."
UNPAIRED = "Its brackets do not pair up."
UNSUPPORTED = "Only numbers, the names, + - * / ^ and the functions can be used."
COMMA = "A comma cannot be used here. Write decimals with a point: 0.5."
TAKES_TWO = "{name} takes two things, as in {name}(e, x)."
TAKES_ONE = "{name} takes one thing, as in {name}(e*x)."
NEEDS_BRACKETS = "{name} needs brackets, as in {name}(e)."
BAD_INDEX = "Only {name}[i], meaning each point's, can be used as an index."
NO_FUNCTION = "There is no function “{name}”. Use {known}."
NO_NAME = "There is no name “{name}”. Use {known}."
OTHER_BOX = "It is labelled as the slope along {name}. Use the other box."
TWO_READINGS = "/{below}{name} can be read two ways. Write /({below}*{name}) or /{below}*{name}."
PER_POINT = "It gives one value for each point, not one number. Wrap it in mean(…) or sum(…)."
NOT_FINITE = (
    "{name}: It gives no finite number: it is too large, divides by zero or takes the root of a "
    "negative."
)

# A route through a model beyond the line: its nodes' rules, and why each arrow has its rate
NETWORK_RULE = "Σ v·u + c"
POLYNOMIAL_RULE = "Σ w·term + b"
ERROR_RULE = "prediction − y"
TERM = "term {degree}"
OF_A_WEIGHT = "{weight} multiplies {by}, so the {node} changes at {by} per unit of {weight}."
OF_A_BIAS = "{bias} is simply added, so the {node} changes at 1 per unit of {bias}."
OF_A_UNIT = "The prediction holds {v} times {h}, so it changes at {v} per unit of {h}."
OF_AN_ERROR = "Raise the prediction by 1, and the error rises by 1."
BEND = {
    "tanh": (
        "1 − {h}²",
        "tanh's rate is 1 − {h}²: 1 in its middle, and nearly 0 where it is flat.",
    ),
    "relu": ("on or off", "ReLU's rate is 1 while its sum is positive, and otherwise 0."),
}
ANY_LAST_LINK = ("loss", "The last rate is the loss's own.")
LAST_LINK = {
    "squared": ("error²", "For a tiny change, a square moves at twice the number being squared."),
    "absolute": ("|error|", "An error's size moves at 1 if it is positive, and at −1 if negative."),
    "huber": ("loss", "Huber's loss moves at the error itself, up to δ, and no faster beyond."),
}
#: By whether the point's y is the higher outcome.
CHANCE = {True: ("chance", "p·(1 − p)"), False: ("1 − chance", "−p·(1 − p)")}
OF_THE_CURVE = {
    True: "p is the chance given to what happened. The logistic curve raises it at p·(1 − p).",
    False: "p is the chance given to what happened. Here a higher score lowers it, at p·(1 − p).",
}
OF_A_LOG = "The loss is −log p, which falls at 1/p as p rises."
