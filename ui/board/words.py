"""The playground's welcome, and the board's words that depend on the run.

ui/web/words.js has those that do not.
"""

INVITATION = "Watch a line learn"
PURPOSE = "Gradient descent moves it, step by step, until it fits the points."
TO_THE_LESSON = "New here? Take the lesson →"

#: The best line's name, by whether it has a closed form.
BEST_LINE = {True: "Exact", False: "Best"}
RATE_AT_FAULT = "The formula is right: the rate is at fault."
#: Under the line's numbers, by whether the inputs are standardised.
B_OR_INTERCEPT = {
    True: "b is the line's height at the mean {x}; the intercept, at {x} 0.",
    False: "On raw inputs, w is the slope and b is the intercept.",
}
MISS_BY_SQUARES = "Typical miss and R² go by squared error, not by this loss."
OVER_THE_BATCH = "over the batch"
OWN_DATA = "{title} (loaded)"

# The surface
SURFACE_CHART = "The loss as a surface over w and b, with descent's path on it. Drag to turn it."
CRAWLS = "Descent, still crawling along the valley"
LEAVES = "Descent, until it leaves"

# A pinned run's legend is a list of these
PINNED = "Pinned: rate {rate}"
NO_BATCH = "every point"
SEED = "seed {seed}"
NO_DECAY = "no decay"
RAW = "raw"
OTHER_POINTS = "other points"

# What the symbols and terms mean
X_IS = "x is what the line predicts from: {x}, as it was measured."
Z_IS = (
    "z is {x}, standardised: take away its mean, {mean}, and divide by its sd, {sd}. So z is 0 at "
    "the mean, and 1 at one sd above it."
)
Z_IS_ZERO = "{x} never varies here, so its sd is 0, and the standardised input z is always 0."
SD_IS = "sd is the standard deviation: how far {x} typically is from its mean. Here it is {sd}."
W_IS = (
    "w tilts the line. When z rises by 1, which is {sd} more {x}, the prediction "
    "changes by w: {w}. So the slope is w / sd, or {slope}."
)
W_IS_IDLE = "w tilts the line. Here {x} never varies, so z is 0 and w changes nothing."
B_IS = (
    "b lifts the line. It is {b}: the predicted {y} at the mean {x}, {mean}, where z is "
    "0. The intercept, {intercept}, is the same line's {y} where {x} itself is 0."
)
RAW_W_IS = "w tilts the line. It is the change in {y} for 1 more {x}: {slope}."
RAW_B_IS = "b lifts the line. It is the predicted {y} where {x} is 0: {intercept}."
INTERCEPT_IS = {
    True: "The intercept is the predicted {y} where {x} is 0. Descent's is {intercept}. It is not "
    "b, {b}, which is the predicted {y} at the mean {x}.",
    False: "The intercept is the predicted {y} where {x} is 0. Descent's is {intercept}, and on "
    "raw inputs that is b.",
}
DW_IS = "dw is the loss's slope for w: how fast the loss changes as w grows and b stays still."
DB_IS = "db is the loss's slope for b: how fast the loss changes as b grows and w stays still."
SLOPE_IS = "The line's slope is the change in predicted {y} for 1 more {x}. Descent's is {slope}."
#: By whether the loss is squared error.
MISS_IS = {
    True: "How far the line usually is from the real {y}: the square root of the mean squared "
    "error. Descent's is {miss}.",
    False: "The square root of the mean squared error in {y}. Descent's is {miss}. That is not the "
    "loss in use, so the best line need not have the lowest.",
}
#: By whether it is 0 or more.
R2_IS = {
    True: "R² is the share of the variation in {y} that the line explains: 1 is a perfect fit, and "
    "0 is no better than always guessing the mean. Descent's is {r2}.",
    False: "R² is 1 for a perfect fit, and 0 for always guessing the mean {y}. Descent's is {r2}, "
    "so this line does worse than that guess.",
}
NO_R2 = "R² is the share of the variation in {y} that a line explains. Here {y} does not vary."
LOSS_IS = (
    "The loss scores a line, and lower is better. An error is a prediction minus the real {y}, and "
    "the loss is the mean {loss}. Descent's is {now} at step {step:,}; the lowest possible is "
    "{best}."
)
#: By whether it is plain descent's, and not momentum's.
RATE_IS = {
    True: "Each step moves w and b downhill by the learning rate, {rate}, times the loss's slope. "
    "Too small, and it creeps. Over this data's limit of {limit}, it explodes.",
    False: "Each step moves w and b by the learning rate, {rate}, times the velocity. Over "
    "momentum's limit on this data, {limit}, it explodes.",
}
RATE_WITHOUT_LIMIT = "The learning rate, {rate}, sets how far each step moves w and b."
RATE_IN_UNITS = (
    "With {optimiser}, the learning rate, {rate}, is in the units of w and b themselves. So it "
    "must suit how far they have to go."
)
ANY_OPTIMISER = "An optimiser is the rule that turns the loss's slopes into a step."
OPTIMISER_IS = {
    "plain": "An optimiser turns the loss's slopes into a step. Plain descent moves against each "
    "slope, by the rate times that slope.",
    "momentum": "Momentum keeps a velocity: a share β of the last one, plus the new slope. It "
    "gathers speed along a valley, and can run past the bottom.",
    "adagrad": "AdaGrad divides each slope by the size of all its slopes so far. So each parameter "
    "gets a step of its own, and that size only ever grows. ε, a tiny number, keeps it above 0.",
    "rmsprop": "RMSProp divides each slope by the size of its recent slopes. So each parameter "
    "gets a step of its own, however steep the slope. ε, a tiny number, keeps it above 0.",
    "adam": "Adam divides a running mean of the slopes by their size: momentum and RMSProp "
    "together. Both means start at 0, so they are scaled up at first. ε keeps the size above 0.",
}
BETA_IS = (
    "β is the share of its velocity that momentum keeps at each step. At 0 it is plain descent."
)
BATCH_IS = (
    "A batch is the points that one step reads. They are shuffled and dealt out until each has "
    "been read once, which is an epoch. A small batch makes a step cheap, and noisy."
)
SEED_IS = "The seed fixes the shuffles, so that a run can be repeated. Another gives other batches."
DECAY_IS = (
    "Decay shrinks the rate as the run goes on: it is divided by 1 + decay × the steps taken. "
    "With 0.01 it has halved after 100 steps. With 0 it stays fixed."
)
ANY_LOSS = "The loss says what each error costs."
SCORER_IS = {
    "squared": "The loss says what each error costs. Squared, one big error outweighs many small "
    "ones, so an outlier pulls hard.",
    "absolute": "Absolute error counts each error by its size. A big error pulls no harder than a "
    "small one. No formula gives its best fit, and several fits can tie.",
    "huber": "Huber's loss is half the square for an error within δ, and grows in a straight line "
    "beyond. So an error beyond δ pulls no harder than one at δ.",
}
DELTA_IS = (
    "δ, now {delta}, is where Huber's loss stops squaring an error. It starts at about twice a "
    "middling error, and stays put when a point is dragged."
)
STEPS_ARE = "A step is one change to w and b. Learning is many steps, one after another."
DESCENT_IS = (
    "The line that gradient descent has learned so far, by changing w and b a step at a time."
)
#: By whether it has a closed form.
EXACT_IS = {
    True: "The line with the lowest possible loss, from a formula. Descent is trying to reach it.",
    False: "A line with the lowest possible loss. No formula gives it, so it is found by search, "
    "and other lines may tie with it.",
}
CHECK_IS = (
    "Descent steers by two slopes of the loss: dw as w changes, and db as b does. Together they "
    "are the gradient. The check works each out by formula, then measures it by nudging w or b. "
    "A wrong formula would disagree."
)

# Beyond the line
PARAMETERS = "{parameters} parameters, by {method}"
SAMPLED_LOSS = "On a sample of the points"
#: The check's footnote, by whether it read every training point.
PASSES = {
    True: "Passes over the points: {nudging} by nudging, {formula} by formula.",
    False: "Passes over {points:,} of the points: {nudging} by nudging, {formula} by formula.",
}
MODEL_IS = {
    "network": "The model is the formula that predicts. In this network, each unit bends a line of "
    "its own, w·z + b, and the prediction adds them up, each times a weight v, plus c. z and the "
    "prediction are standardised.",
    "polynomial": "The model is the formula that predicts. A polynomial adds up fixed curves, its "
    "terms, each times a weight w, plus b. z runs from −1 to 1. The prediction is standardised.",
    "logistic": "The model is the formula that predicts. A logistic curve takes a line's score, "
    "w·z + b, and squeezes it into a chance between 0 and 1. z is the standardised input.",
}
UNITS_ARE = "Each unit adds one bend, and three parameters. More can follow more, scatter included."
DEGREE_IS = (
    "The degree is the highest power of the input: 1 is a line, and 2 a parabola. The terms are z, "
    "2z² − 1, 4z³ − 3z and so on. They make the same curves as z, z², z³, and descent finds them "
    "far sooner."
)
ACTIVATION_IS = (
    "The activation is a unit's bend. tanh is a smooth step from −1 to 1. ReLU is 0 for a negative "
    "sum, and otherwise the sum itself. With no bend, any number of units would make one line."
)
NETWORK_SEED_IS = (
    "The seed fixes the random first weights, and the shuffles of any batches. Another seed is "
    "another start, which may end somewhere else."
)
WEIGHTS_ARE = "Units that begin alike get the same slopes, and stay alike. So they begin at random."
HOLDOUT_IS = (
    "Held-out points are ones that descent never reads. Their loss shows how well the curve "
    "predicts points that are new to it. A point that you add is always trained on."
)
PENALTY_IS = (
    "The penalty times the sum of the squared weights is added to the loss that descent lowers. "
    "That favours a gentler curve. The charts show the loss without it."
)
CURVE_RATE_IS = "The learning rate, {rate}, sets how far each step moves the parameters."
CURVE_STEPS_ARE = "A step is one change to every parameter. Learning is many steps."
CURVE_LOSS_IS = {
    True: "The log loss is the mean of −log(the chance that the curve gave to what happened). It "
    "is 0 for certainty that is right, and large for certainty that is wrong.",
    False: "The loss scores a curve, and lower is better. An error is a prediction minus the real "
    "{y}, and the loss is the mean {loss}.",
}
CURVE_MISS_IS = (
    "How far the curve usually is from the real {y}: the square root of the mean squared error."
)
MERIT_IS = {
    True: "The share of points whose outcome the curve gives a chance of more than a half.",
    False: "R² is the share of the variation in {y} that the curve explains: 1 is a perfect fit, "
    "and 0 is no better than always guessing the mean.",
}
TRAINING_IS = "The points that descent learns from."
BEST_CURVE_IS = {
    True: "The polynomial that descent is trying to reach, from a formula, on the training points.",
    False: "The logistic curve that descent is trying to reach, on the training points. No formula "
    "gives it, so it is found by search.",
}
UNDER_THE_PENALTY = " It is the best with the penalty counted, so it is not the closest fit."
ODDS = "Log-odds: slope {slope} per {per}, intercept {intercept}"
EVERY_CHECK_IS = (
    "Descent steers by the loss's slope for each parameter. The check works them all out by "
    "formula, then measures each by nudging its parameter both ways. Flat means that both are "
    "nearly zero, as they are at a minimum."
)
