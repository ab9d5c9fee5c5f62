"""What is said of a model beyond the line, and of its run."""

from lab.numbers.plural import Plural

# The subjects of messages about a setting
THE_MODEL = "The model"
THE_DEGREE = "The degree"
THE_UNITS = "The number of units"
THE_ACTIVATION = "The activation"
THE_WEIGHTS = "The first weights"
THE_HOLDOUT = "The share held out, such as 0.25 for 25%,"
THE_PENALTY = "The penalty"

# Nothing to train
NOTHING_TO_TRAIN = "Nothing to train."
NO_POINTS = "There are no {nouns}. Add one, undo or reset."
ALL_HELD_OUT = "All the {nouns} that are left are held out. Add one, or hold fewer out."
MANY_VALUES = (
    "A logistic curve predicts one of two outcomes, such as yes or no, but “{y}” has more than two "
    "values."
)
ONE_CLASS = (
    "A logistic curve needs both outcomes to learn from, but “{y}” is the same at every training "
    "point."
)
USE_TWO_VALUED = "Use yes-or-no data"

# The model and the run, in words
NAMES = {
    "network": Plural("a network of 1 {activation} unit", "a network of {n} {activation} units"),
    "polynomial": Plural("a polynomial of degree 1", "a polynomial of degree {n}"),
    "logistic": Plural("a logistic curve", "a logistic curve"),
}
RUN = "step {step:,} of {steps:,}, for {model}, at rate {rate}, by {method}"
#: A method is a list of these, with those in lab/runs/words.py.
FROM = {"random": "from seed {seed}", "equal": "from equal weights", "zero": "from zero weights"}
WITH_PENALTY = "with penalty {penalty}"
BASELINE_IS = (
    "The baseline is how often you are right if you always guess “{outcome}”, the majority class."
)

# The diagnosis
NOT_BEGUN = "No steps yet."
NO_STEPS = "This is the curve that descent starts from. Give it some steps."

DIVERGING = "Diverging."
OVER_THE_LIMIT = "The rate is {times} times this polynomial's limit of {limit}, so its swings grow."
RAN_AWAY = "The steps are too long: the weights grew so large that the run ended at step {step:,}."
EXPLODED = "The steps are too long: the loss has ended far above where it began."

SEPARABLE = "There is no minimum."
CUT_BETWEEN = (
    "A cut between {low} and {high} parts the training points' two outcomes. A steeper curve "
    "always has a lower loss, so there is no w to settle on."
)
CUT_AT = (
    "A cut at {low} parts the training points' two outcomes, but for those right on it. A steeper "
    "curve always has a lower loss, so there is no w to settle on."
)

#: By whether there are several.
IDENTICAL = {True: "Identical units.", False: "A dead unit."}
ALL_ZERO = (
    "With every weight at 0, every weight's slope is 0 too. Only c can learn, so the curve stays "
    "level."
)
ALL_ALIKE = (
    "All {units} units began alike, so they get the same slopes and stay alike. Together they can "
    "do no more than one."
)

OVERFITTING = "Overfitting."
GENERALISATION_GAP = (
    "It typically misses its training points by {miss}, but held-out points by {held}."
)
#: Keyed by the setting that gives the simpler fit.
SIMPLER_FIT = {
    "degree": "The exact fit of degree {value} misses those by only {held}.",
    "units": "With its units cut to {value} it misses those by only {held}.",
    "penalty": "With a penalty of {value} it misses those by only {held}.",
    "steps": "At step {value} it missed those by only {held}.",
}

RESTRAINED = "A closer fit would predict worse."
CLOSER_BUT_WORSE = (
    "“{change}” was tried. It fits the training points better, but takes the held-out miss from "
    "{now} to {then}."
)

RESTLESS = "Not settling."
JUMPS = "The loss jumps about, or has climbed."
#: Keyed by the setting whose trial settled.
SETTLES_WITH = {
    "lr": "The steps are too long: with a lower rate it settles.",
    "decay": "The steps stay too long: with a decay it settles.",
    "batch": "The batches cause that: without them it settles.",
}
#: For a trial that changed several settings, so that no single one is the cause.
SETTLES_AFTER = "It settles if you {changes}."
ON_ITS_WAY = "Still on its way."
SWINGING = "It has run past the bottom, and has not had the steps to swing back."
HOVERING = "Hovering."
NOISE_OF_BATCHES = "Each batch pulls its own way."
OSCILLATES = "It goes to and fro."
SHORT = "Not on the best curve."
STALLED = "Stuck short of the best curve."
PASSING = "On the best curve, for now."
WAS_THERE = "It was on the best curve at step {step:,}, but did not stay."
#: By whether the best has a formula.
GAP = {
    True: "Its predictions are typically {gap} from the exact polynomial's.",
    False: "Its predictions are typically {gap} from the best curve's.",
}
NONE_CLOSER = "No change that was tried gets much closer."
NOT_YET = "It does not follow the points yet: its typical miss is {miss}."

POOR_FIT = "Not following the points."
NOTHING_HELPED = Plural(
    "Its typical miss of {miss} is more than their scatter. The one change that was tried did "
    "little better.",
    "Its typical miss of {miss} is more than their scatter. Of {n} changes that were tried, none "
    "did much better.",
)
NOTHING_TRIED = "Its typical miss of {miss} is more than their scatter."
HELD_BACK = "Held back by the penalty."
TOO_HEAVY = "Large weights cost so much that the curve stays too flat to follow the points."
#: By whether that is known, and not only likely.
TOO_SIMPLE = {True: "Too simple for these points.", False: "Probably too simple for these points."}
NO_SUCH_SHAPE = {
    "polynomial": "Even the exact polynomial of degree {degree} misses a pattern in them, so more "
    "steps cannot help.",
    "logistic": "A logistic curve only rises, or only falls, and even the best one misses a "
    "pattern in them.",
    "unknown": "This polynomial of degree {degree} misses a pattern in them that a freer curve "
    "follows.",
}
TOO_FEW_UNITS = Plural(
    "A unit makes only one bend, and the points have a pattern that it misses.",
    "With {n} units it has only {n} bends, and misses a pattern in the points.",
)
NOR_OTHER_SEEDS = Plural("Another seed did not cure that.", "{n} other seeds did not cure that.")
DEAD_UNITS = "Dead units."
DEAD = {
    "relu": Plural(
        "1 unit of {units} puts out 0 at every training point. Its rate is 0 there, so no error "
        "reaches it.",
        "{n} units of {units} put out 0 at every training point. Their rate is 0 there, so no "
        "error reaches them.",
    ),
    "tanh": Plural(
        "1 unit of {units} is on tanh's flat part at every training point, so almost no error "
        "reaches it.",
        "{n} units of {units} are on tanh's flat part at every training point, so almost no error "
        "reaches them.",
    ),
}
#: By whether the loss is still falling.
STUCK = {False: "Stuck.", True: "Slow from this start."}
ANOTHER_START = (
    "It leaves a pattern in the points, and typically misses by {miss}. The same network does "
    "better from another start."
)
DECAYED = "The rate decayed too soon. It typically misses by {miss}, and less decay does better."
OTHER_METHOD = "It typically misses by {miss}. From the same start, other settings do better."
THROWN = "Long steps have thrown it to a poor place. From the same start, shorter ones do better."

CONVERGED = "Converged at step {step:,}."
AS_THE_BEST = {
    True: "At the training points, it predicts what the exact polynomial does.",
    False: "It predicts what the best curve does, though no formula gives that curve.",
}
STILL_LEARNING = "Still learning, with a typical miss of {miss}."
LEVELLED = "Levelled off at a typical miss of {miss}."
#: By whether it is a network.
NO_KNOWN_BEST = {
    True: "No formula gives the best network, so a better fit may exist.",
    False: "Under this loss no formula gives the best polynomial, so a better fit may exist.",
}
ON_HELD_OUT = "It typically misses held-out points by {held}."
ONE_POINT_DOMINATES = "One of them causes most of that."
#: Keyed by whether the verdict is overfitting.
TOO_FEW_HELD_OUT = {
    False: Plural(
        "Only 1 point is held out: too few to tell whether it overfits.",
        "Only {n} points are held out: too few to tell whether it overfits.",
    ),
    True: Plural(
        "Only 1 point is held out: too few to be sure.",
        "Only {n} points are held out: too few to be sure.",
    ),
}
HOLD_SOME_OUT = "Hold some points out to see how well it predicts new ones."
COULD_MEMORISE = "With a parameter or more for each point, a close fit says little about new ones."
ONE_INPUT = "Every point has the same {x}, so the curve's shape means nothing."
THROUGH_THEM_ALL = "It passes through every training point."
AS_THE_PENALISED = "It predicts what the best curve does, with the penalty counted."

# A fix is a list of these, by the settings that it changes
AND = ", and "
FIXES = {
    "lr": "set the rate to {value}",
    "decay": "set the decay to {value}",
    "batch": "use batches of {value}",
    "steps": "take {value:,} steps",
    "optimiser": "use {value}",
    "weights": "start at random",
    "seed": "use seed {value}",
    "penalty": "set the penalty to {value}",
    "degree": "use degree {value}",
    "units": "use {value} units",
    "model": "use a network",
}
WITHOUT = {"penalty": "drop the penalty", "batch": "read every point at each step"}
STOP_AT = "Stop at step {step:,}"
#: By whether points are held out.
TRIED = {False: "Tried: it misses by {miss}.", True: "Tried: misses {miss}; held out, {held}."}
STOPPED = "There it misses held-out points by {held}."
IT_CONVERGES = "Tried: it converges."
IT_GETS_CLOSER = "Tried: it ends {gap} away."
HAS_MINIMUM = "Then there is a minimum."
