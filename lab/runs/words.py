"""What is said of an experiment and its run."""

from lab.numbers.plural import Plural

# The subjects of messages about a setting
THE_RATE = "The learning rate"
THE_STEPS = "The number of steps"
THE_START = "The start"
THE_LOSS = "The loss"
THE_OPTIMISER = "The optimiser"
THE_BETA = "Momentum's β"
THE_SEED = "The seed"
THE_DECAY = "The decay"
THE_DELTA = "Huber's δ"
THE_COUNT = "What the curve counts"
THE_METHOD = "Showing the method"
THE_STEP = "The current step"
THE_HAND = "The hand-fitted line"
THE_PICTURE = "The picture"
THE_ENLARGED = "The enlarged chart"
THE_PREDICTED = "The input to predict for"
THE_LOG = "The log scale"
STANDARDISING = "Standardising"
RESIDUALS = "Showing residuals"
PINNING = "Pinning"
REVEALING = "Revealing"
A_ROW = "An edited row"
A_POINT = "A point"

# A change that is refused
NOT_A_BATCH = "The batch size must be a whole number, 1 or more."
EDITS_NOT_A_LIST = "The edits must be a list."
NOT_AN_EDIT = "Each edit must be a row and a point."
TOO_MANY_EDITS = "At most {most:,} points can be edited. Load a file for more."
NOTHING_TO_PIN = "A run with no points cannot be pinned."
NOT_AN_ACTION = "The action must be undo, redo or reset."
REFUSED = "{problem} Nothing was changed."

# The points
POINTS = Plural("1 {noun}", "{n:,} {nouns}")
INVENTED_POINTS = Plural("1 invented {noun}", "{n:,} invented {nouns}")
SAMPLED = "{points}, a sample of {drawn:,} drawn"
NO_POINTS = "There are no {nouns}, so there is nothing to fit. Add one, undo or reset."
ONE_POINT = "Any line through one {noun} fits it, so no slope can be learned. Add another."
ONE_INPUT = "Every {noun} has the same {x}, so no slope can be learned."
FLAT_AT_MEAN = "The exact line is flat, at the mean."

# The run, by whether its inputs are standardised
RUN = {
    True: "step {step:,} of {steps:,}, at rate {rate} on standardised inputs",
    False: "step {step:,} of {steps:,}, at rate {rate} on raw inputs",
}
RUN_BY_METHOD = "{run}, by {method}"
# A method is a list of these
WITH_BETA = "{name} with β {beta}"
WITH_DELTA = "{name} with δ {delta}"
ON_LOSS = "on {loss}"
IN_BATCHES = "in batches of {batch:,} from seed {seed}"
WITH_DECAY = "with decay {decay}"
#: The same, for a legend.
BATCH = "batch {batch:,}"
DECAY = "decay {decay}"

LOSS = "Loss"
LOSS_IN = "Loss ({unit})"

# A step, written out. The first is by whether the slope is a batch's.
AGAINST_THE_SLOPE = {
    False: "old − rate × the loss's slope = new",
    True: "old − rate × the batch's slope = new",
}
BY_THE_UPDATE = "old + the update = new"
DECAYED_RATE = "rate = first rate ÷ (1 + decay × steps taken)"
VELOCITY = "velocity = β × old velocity + slope"
AGAINST_THE_VELOCITY = "new = old − rate × velocity"
TOTAL = "total = old total + slope²"
SQUARE = "square = {keeps} × old square + {adds} × slope²"
MEAN = "mean = {keeps} × old mean + {adds} × slope"
SIZE_OF_TOTAL = "size = √total + ε"
SIZE_OF_SQUARE = "size = √square + ε"
CORRECTED_MEAN = "velocity = mean ÷ (1 − {keeps}^step)"
CORRECTED_SIZE = "size = √(square ÷ (1 − {keeps}^step)) + ε"
SLOPE_OVER_SIZE = "new = old − rate × slope ÷ size"
VELOCITY_OVER_SIZE = "new = old − rate × velocity ÷ size"

# A race, by what each rate does across the bowl
LANES = ("Creeps", "Lands", "Overshoots", "Bounces", "Explodes")
AT_THE_BOTTOM = "Starts at the bottom"

# The diagnosis of plain descent on squared error
CONVERGED = "Converged at step {step:,}."
STARTS_THERE = "It starts on the best line."
STAYS_THERE = "From there on, descent predicts what the exact line predicts."
STAYS_THERE_ONE_INPUT = (
    "From there on, descent predicts what the exact line predicts for this one input."
)
DIVERGING = "Diverging."
OVER_THE_LIMIT = (
    "The rate is {times} times this data's limit of {limit}, so each step overshoots by more than "
    "the last."
)
OVER_THE_LIMIT_OVERFLOWED = (
    "The rate is {times} times this data's limit of {limit}, so the numbers overflowed and the run "
    "stopped at step {step:,}."
)
BOUNCING = "Bouncing for ever."
ON_THE_LIMIT = (
    "The rate is exactly this data's limit, so each step lands as far past the bottom as it "
    "started."
)
CRAWLING = "Crawling along a valley."
VALLEY = Plural(
    "The bowl curves about {times} times more across than along, so a safe rate barely moves along "
    "it: 1 more step.",
    "The bowl curves about {times} times more across than along, so a safe rate barely moves along "
    "it: about {more} more steps.",
)
ENDLESS_VALLEY = (
    "The bowl curves vastly more across than along, so a safe rate barely moves along it: more "
    "steps than can be counted."
)
OVERSHOOTING = "Overshooting, but settling."
SETTLED = "Each step jumps past the bottom, by less each time: it converged at step {step:,}."
SETTLING = Plural(
    "Each step jumps past the bottom, by less each time: 1 more step.",
    "Each step jumps past the bottom, by less each time: about {more} more steps.",
)
ENDLESS_SETTLING = (
    "Each step jumps past the bottom, by less each time: more steps than can be counted."
)
ON_ITS_WAY = "Still on its way."
NEEDS = Plural(
    "At this rate it needs 1 more step.", "At this rate it needs about {more} more steps."
)
ENDLESS_NEEDS = "At this rate it needs more steps than can be counted."

# A fix is a list of these
STANDARDISE = "standardise"
USE_RATE = "use rate {rate}"
START_FROM_ZERO = "start from 0"
USE_DECAY = "decay by {decay}"
NO_DECAY = "stop the decay"
NO_BATCHES = "read every point"
RUN_STEPS = Plural("run 1 step", "run {n:,} steps")
TRIED_ARRIVES = "Tried: arrives at step {step:,}."
TRIED_STOPS = "Tried: ends before it leaves."
TRIED_ENDS = "Tried: ends {gap} away."
TRIED_WANDERS = "Tried: wanders about {gap} away."

# The diagnosis of any other run. A gap is a distance from the best line's predictions.
STAYS_TO_THE_END = "It stays on the best line until the run ends."
ANOTHER_BEST = "It stays on another line than the blue one. Both have the lowest loss."
MAY_LEAVE = "In a longer run, Adam can leave it again."
PASSING = "On the best line, for now."
WILL_HOP = (
    "It got there at step {step:,}. But RMSProp divides by the slopes' size, and at the bottom "
    "that fades, so in a longer run it starts to hop."
)
TOO_LATE = "It got there at step {step:,}, too late to tell whether it stays."
LEFT = "Arrived, and left again."
WAS_THERE = "It was on the best line from step {step:,}, yet {gap} away at step {furthest:,}."
NOW_HOPS = "It now hops to and fro, about {hop} a step."
NOW_AWAY = "It ends {gap} away."
CAME_BACK = "It has been back since step {step:,}."
SIZE_SHRANK = "{optimiser} divides by the slopes' size, and at the bottom that fades."
MOMENTUM_OVER = (
    "The rate is {times} times momentum's limit of {limit} on this data, which is 1 + β times "
    "plain descent's. So each swing ends up wider than the last."
)
MOMENTUM_ON_THE_LIMIT = (
    "The rate is exactly momentum's limit on this data, 1 + β times plain descent's. So it ends up "
    "jumping from side to side, and never settles."
)
OVERFLOWED = "The numbers overflowed, and the run stopped at step {step:,}."
CLIMBED = "Worse than its start."
LOSS_CLIMBED = Plural(
    "In 1 step the loss has climbed from {then} to {now}.",
    "In {n:,} steps the loss has climbed from {then} to {now}.",
)
BATCH_IS_STEEPER = (
    "A batch's own bowl can be steeper than all the points', so their limit of {limit} does not "
    "hold."
)
OVER_EVEN_THE_FULL_LIMIT = "Even with every point in each step, the limit would be {limit}."
BEGAN_OVER = "The rate starts over the limit of {limit} that a fixed rate would have."
OVERSHOT = "Its steps are too long for this bowl."
HOVERING = "Hovering in batch noise."
NOISE = {
    False: "Each batch pulls towards its own best line, so it wanders about {gap} from that of all "
    "the points.",
    True: "Each batch pulls towards its own best line, so it wanders about {gap} from that of all "
    "the points. The decay shrinks that, slowly.",
}
#: By whether its steps shrink.
HOPPING = {False: "Hopping at a fixed step.", True: "Hopping, by less and less."}
HOPS = "Each step moves the line about {hop}, to and fro."
HOPS_BY_SIZE = "{optimiser} divides each slope by its size, so a small slope is no small step."
HOPS_BY_SIGN = "This loss is steep right up to its bottom, so getting close does not slow it."
HOPS_BY_RATE = "The rate is so large that each step jumps over the bottom."
NOT_THE_BATCHES = "Without batches it still goes to and fro at step {step:,}."
SWINGING = "Swinging past the best line."
#: By whether it is known to settle.
SWINGS = {
    True: "Its velocity carries it past the bottom and back, lately up to {gap} away. The rate is "
    "under the limit, so the swings die down.",
    False: "Its velocity carries it past the bottom and back, lately up to {gap} away.",
}
UNDER_THE_LIMIT = (
    "It jumps from side to side, and is now {gap} from the best line. The rate is under the limit, "
    "so the jumps die down."
)
ALONG_THE_VALLEY = (
    "On raw inputs the bowl is a thin valley. The run is on its floor, and moves slowly along it: "
    "the line is still {gap} from the best."
)
SLOW = "Too slow for these units."
TO_GO = "Its last step moved {name} by {moved}, with {left} to go."
SLOW_BY_SIZE = (
    "{optimiser}'s rate is in {name}'s own units, and a steep slope brings no longer step."
)
SLOW_BY_LOSS = "This loss is no steeper far away, so a big error brings no big step."
STUCK = "Stuck short of the best line."
SHRUNK = "Its steps have shrunk from {first} to {last}, with {gap} to go."
#: Keyed by whether the run uses batches, which the forecast does not.
FORECAST = {
    False: "Even at step {step:,} it is {gap} away.",
    True: "Even without batches, at step {step:,} it is {gap} away.",
}
OVER_STEP_LIMIT = "At this pace it will not arrive within the {steps:,} steps allowed."
SHRUNK_BY_DECAY = "The rate decayed too soon."
SHRUNK_BY_TOTAL = "AdaGrad divides by a total of the slopes, which only grows."
NEARING = Plural(
    "After 1 step the line is {gap} from the best.",
    "After {n:,} steps the line is {gap} from the best.",
)
SHORT = "Not on the best line."
NOT_BEGUN = "No steps yet."
STARTS_AWAY = "The line starts {gap} from the best."
SHORTENED = (
    "Each step is scored on many points, so the run is cut to {steps:,} of its {asked:,} steps."
)
