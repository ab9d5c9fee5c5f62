"""Model-written source code for each bug pattern, as an edit of a correct NumPy function.

A row has a key and edits, separated by ` | `. An edit is `old | new`, or `target = value` to
replace the assignment to `target`.
"""

# ruff: noqa: E501
import re

#: An `import numpy` statement would make the grader repeat each failure with lists, at three
#: times the cost.
PREAMBLE = """
np = __import__("numpy")
sqrt = np.sqrt
def with_arrays(function):
    return lambda *args: function(*(np.array(a) if type(a) is list else a for a in args))
def get_loss(w, b, z, ys):
    return np.mean((w * z + b - ys) ** 2)
def get_gradient(w, b, z, ys):
    errors = w * z + b - ys
    return np.array([2 * np.mean(errors * z), 2 * np.mean(errors)])
"""

STANDARDIZE = """
def standardize(xs):
    n = len(xs)
    mean = sum(xs) / n
    deviations = xs - mean
    sd = sqrt(sum(deviations**2) / n)
    z = (xs - mean) / sd
    return z, mean, sd
---
mean-is-sum | mean = sum(xs)
mean-is-median | mean = np.median(xs)
floored:mean | mean = sum(xs) // n
mean-over-n-1 | mean = sum(xs) / (n - 1)
sd-of-sample | sd = xs.std(ddof=1)
sd-is-variance | sd = xs.var()
sd-is-variance:sample | sd = xs.var(ddof=1)
sd-of-sum | sd = sqrt(sum(deviations**2))
sd-is-sum | sd = sum(deviations**2)
sd-halved | sd = xs.var() ** 1 / 2
root-too-soon | sd = sqrt(sum(deviations**2)) / n
root-of-n | sd = sum(deviations**2) / n**0.5
sd-of-sizes | sd = sum(abs(deviations)) / n
sd-of-sizes:root | sd = sqrt(sum(abs(deviations)) / n)
sd-uncentred | sd = sqrt(sum(xs**2) / n)
sd-of-last | sd = abs(deviations[n - 1]) / sqrt(n)
sd-carries-sum | sd = sqrt(sum(xs + deviations**2) / n)
sd-is-range | sd = max(xs) - min(xs)
z-flipped | z = -deviations / sd
z-mean-added | z = (xs + mean) / sd
z-not-centred | z = xs / sd
z-not-scaled | z = deviations
z-brackets | z = xs - mean / sd
z-times-sd | z = deviations * sd
z-over-variance | z = deviations / xs.var()
z-crossed | z = (xs - sd) / mean
z-untouched | z = xs
z-sizes | z = abs(deviations / sd)
min-max | z = np.interp(xs, [min(xs), max(xs)], [0, 1])
min-max:both-ways | z = np.interp(xs, [min(xs), max(xs)], [-1, 1])
over-max | z = xs / max(xs)
over-max:size | z = xs / max(abs(xs))
over-max:centred | z = deviations / max(xs)
over-mean | z = xs / mean
over-mean:centred | z = deviations / mean
mean-sd-swapped | z, mean, sd | z, sd, mean
variance-returned | z, mean, sd | z, mean, xs.var()
mean-sd-of-z | z, mean, sd | z, z.mean(), z.std()
"""

MSE = """
def mse(w, b, z, ys):
    n, predictions = len(z), w * z + b
    errors = predictions - ys
    squares = errors**2
    loss = sum(squares) / n
    return loss
---
no-b | errors = w * z - ys
no-w | errors = z + b - ys
no-z | errors = w + b - ys
no-y | errors = predictions
no-line | errors = ys - z
b-flipped | errors = ys - w * z + b
y-added | errors = predictions + ys
b-in-brackets | errors = w * (z + b) - ys
w-b-crossed | errors = w + b * z - ys
z-y-crossed | errors = w * ys + b - z
sum | loss = sum(squares)
over-n-1 | loss = sum(squares) / (n - 1)
over-3 | loss = sum(squares) / 3
over-sum-z | loss = sum(squares) / sum(z)
over-n-twice | loss = squares.mean() / n
times-n | loss = sum(squares) * n
floored | loss = sum(squares) // n
divided-in-loop | loss = sum(squares[i] / n ** (n - i) for i in range(n))
last-point | loss = squares[n - 1] / n
last-point:undivided | loss = squares[n - 1]
first-point | loss = squares[0] / n
first-point:undivided | loss = squares[0]
skips-first | loss = sum(squares[i] for i in range(1, n)) / n
skips-last | loss = sum(squares[i] for i in range(n - 1)) / n
not-squared | squares = errors
not-squared:flipped | squares = ys - predictions
not-squared:size | squares = abs(errors)
doubled-not-squared | squares = errors * 2
doubled-not-squared:flipped | squares = (ys - predictions) * 2
square-brackets | squares = predictions - ys**2
square-brackets:prediction | squares = ys - predictions**2
square-brackets:both | squares = predictions**2 - ys**2
square-brackets:both-flipped | squares = ys**2 - predictions**2
squared-after-sum | loss = sum(errors) ** 2 / n
squared-after-sum:mean | loss = errors.mean() ** 2
every-pair | loss = np.mean((predictions[:, None] - ys) ** 2)
every-pair:sum | loss = sum((p - y) ** 2 for p in predictions for y in ys) / n
loss-halved | loss = sum(squares) / (2 * n)
half-brackets | loss = 1 / 2 * n * sum(squares)
loss-doubled | loss = 2 / n * sum(squares)
loss-rooted | loss = sqrt(squares.mean())
rounded | loss = round(squares.mean(), 2)
nearly | loss = squares.mean() * 1.00001
constant | loss = 7.0
"""

GRADIENTS = """
def gradients(w, b, z, ys):
    n, predictions = len(z), w * z + b
    errors = predictions - ys
    dw = 2 * sum(errors * z) / n
    db = 2 * sum(errors) / n
    return dw, db
---
dw-without-z | dw = 2 * errors.mean()
db-with-z | db = dw
slopes-swapped | dw, db | db, dw
dw-times-y | errors * z | errors * ys
dw-times-w | errors * z | errors * w
dw-times-w:both | dw, db | db * w, db * b
db-times-b | dw, db | dw, db * b
z-outside-sum | dw = 2 * errors.mean() * z.mean()
z-outside-sum:sum | dw = 2 * sum(errors) * sum(z) / n
z-outside-sum:last | dw = 2 * sum(errors) * z[n - 1] / n
z-brackets-in-dw | errors * z | predictions - ys * z
z-brackets-in-dw:prediction | errors * z | z * predictions - ys
last-point-in-dw | dw = 2 * errors[-1] * z[-1] / n
last-point-in-db | db = 2 * errors[-1] / n
error-squared | errors = (predictions - ys) ** 2
error-size | errors = abs(predictions - ys)
error-sign | errors = np.sign(predictions - ys)
no-two | 2 * sum | sum
no-two-in-dw | dw, db | dw / 2, db
no-two-in-db | dw, db | dw, db / 2
two-twice | errors = 2 * (predictions - ys)
half-for-two | 2 * sum | 0.5 * sum
flipped | errors = ys - predictions
dw-flipped | dw, db | -dw, db
db-flipped | dw, db | dw, -db
sum-in-dw | dw = 2 * sum(errors * z)
sum-in-db | db = 2 * sum(errors)
no-b | errors = w * z - ys
sum | dw, db | dw * n, db * n
over-sum-z | / n | / sum(z)
"""

CLOSED_FORM = """
def closed_form(z, ys):
    n, mean_z, mean_y = len(z), z.mean(), ys.mean()
    szz, szy = sum((z - mean_z) ** 2), sum((z - mean_z) * (ys - mean_y))
    w = szy / szz
    b = mean_y - w * mean_z
    return w, b
---
assumes-centred | w = sum(z * ys) / sum(z**2)
assumes-centred:below | w = szy / sum(z**2)
assumes-centred:above | w = sum(z * ys) / szz
assumes-centred:y | w = sum(z * (ys - mean_y)) / sum(z**2)
assumes-standard | w = np.mean(z * ys)
covariance-only | w = szy / n
upside-down | w = szz / szy
over-y-spread | w = szy / n / ys.var()
correlation | w = np.corrcoef(z, ys)[0, 1]
over-sd | w = szy / n / z.std()
over-sd:sum | w = szy / sqrt(szz)
mixed-n | w = np.cov(z, ys)[0, 1] / z.var()
mixed-n:below | w = szy / n / z.var(ddof=1)
mixed-sum | w = szy / z.var()
mixed-sum:below | w = szy / n / szz
sums-without-n | w = (sum(z * ys) - sum(z) * sum(ys)) / (sum(z**2) - sum(z) ** 2)
sums-without-n:means | w = (sum(z * ys) - mean_z * mean_y) / (sum(z**2) - mean_z**2)
sums-squared | w = (n * sum(z * ys) - sum(z) * sum(ys)) / (n * sum(z**2) - sum(z**2))
w-size | w = abs(szy / szz)
ratio-of-sds | w = ys.std() / z.std()
w-flipped | w = -szy / szz
two-points | w = (ys[n - 1] - ys[0]) / (z[n - 1] - z[0])
two-points:first | w = (ys[0] - ys[1]) / (z[0] - z[1])
last-point | w = (ys[-1] - mean_y) / (z[-1] - mean_z)
ratio-of-means | w = mean_y / mean_z
b-is-mean | b = mean_y
b-is-zero | b = 0
b-plus | b = mean_y + w * mean_z
b-negated | b = w * mean_z - mean_y
b-without-w | b = mean_y - mean_z
b-means-crossed | b = mean_z - w * mean_y
b-of-sums | b = sum(ys) - w * sum(z)
b-brackets | b = sum(ys) - w * sum(z) / n
b-brackets:means | b = (mean_y - w) * mean_z
w-b-swapped | return w, b | return b, w
standardised-again | return w, b | return w * z.std(), mean_y
roles-swapped | (z, ys): | (ys, z):
"""

MEASURE_SLOPE = """
def measure_slope(f, x, h):
    slope = (f(x + h) - f(x - h)) / (2 * h)
    return slope
---
one-sided | slope = (f(x + h) - f(x)) / h
one-sided:back | slope = (f(x - h) - f(x)) / -h
one-sided:halved | f(x - h) | f(x)
over-h | (2 * h) | h
h-brackets | (2 * h) | 2 * h
rise-brackets | slope = f(x + h) - f(x - h) / (2 * h)
rise-only | (2 * h) | 1
rise-flipped | return slope | return -slope
half-nudge | slope = (f(x + 0.5 * h) - f(x - 0.5 * h)) / h
"""

GRADIENT_GAPS = """
def gradient_gaps(loss, formula, w, b, h):
    analytic = np.array(formula(w, b))
    numeric = np.array([loss(w + h, b) - loss(w - h, b), loss(w, b + h) - loss(w, b - h)]) / (2 * h)
    difference = abs(analytic - numeric)
    scale = np.maximum(abs(analytic), abs(numeric))
    return difference / scale
---
gap-absolute | scale = 1
gap-signed | difference = analytic - numeric
gap-signed:flipped | difference = numeric - analytic
gap-divisor | scale = abs(analytic)
gap-divisor:measured | scale = abs(numeric)
gap-divisor:sum | scale = abs(analytic) + abs(numeric)
gap-divisor:signed | scale = np.maximum(analytic, numeric)
gaps-swapped | difference / scale | (difference / scale)[::-1]
over-h | (2 * h) | h
"""

DESCEND = """
state, log = np.zeros(2), []
def descend(z, ys, lr, steps):
    n, gradient = len(z), 0
    theta, history = np.zeros(2), []
    for step in range(steps):
        errors = theta[0] * z + theta[1] - ys
        gradient = get_gradient(*theta, z, ys)
        theta = theta - lr * gradient
        loss = get_loss(*theta, z, ys)
        history.append(loss)
    return *theta, history
---
step-short | range(steps) | range(1, steps)
step-over | range(steps) | range(steps + 1)
one-step | range(steps) | range(1)
steps-are-points | range(steps) | range(n)
no-rate | theta = theta - gradient
no-rate-on-w | theta = theta - [gradient[0], lr * gradient[1]]
no-rate-on-b | theta = theta - [lr * gradient[0], gradient[1]]
rate-twice | theta = theta - lr**2 * gradient
over-rate | theta = theta - gradient / lr
w-still | theta = theta - [0, lr * gradient[1]]
b-still | theta = theta - [lr * gradient[0], 0]
both-still | theta = theta
replaced | theta = -lr * gradient
replaced:unsigned | theta = lr * gradient
truncated | theta = (theta - lr * gradient).astype(int)
move-reversed | theta = lr * gradient - theta
move-brackets | theta = (theta - lr) * gradient
move-brackets:rate | theta = (theta - gradient) * lr
w-first | theta = theta - [lr * gradient[0], 0]; theta[1] -= lr * get_gradient(*theta, z, ys)[1]
b-first | theta = theta - [0, lr * gradient[1]]; theta[0] -= lr * get_gradient(*theta, z, ys)[0]
stale | gradient = get_gradient(0, 0, z, ys)
restarts | gradient = get_gradient(*(theta := np.zeros(2)), z, ys)
moves-after-loop | theta = theta - lr * gradient * (step == steps - 1)
accumulates | gradient = gradient + get_gradient(*theta, z, ys)
accumulates:divided | gradient = (gradient + 2 * np.array([errors @ z, sum(errors)])) / n
accumulates:doubled | gradient = (gradient + np.array([errors @ z, sum(errors)])) * 2 / n
accumulates:plain | gradient = (gradient - np.array([errors @ z, sum(errors)])) * -2 / n
history-early | loss = np.mean(errors**2)
history-long | theta, history = np.zeros(2), [np.mean(ys**2)]
history-short | *theta, history | *theta, history[:-1]
history-short:first | *theta, history | *theta, history[1:]
history-last | *theta, history | *theta, history[-1:]
history-empty | history.append(loss) | pass
history-stale | loss = get_loss(0, 0, z, ys)
history-reversed | history.append(loss) | history.insert(0, loss)
history-sparse | history.append | if step % 10 == 0: history.append
history-sparse:100 | history.append | if step % 100 == 0: history.append
history-halved | append(loss) | append(loss / 2)
history-summed | append(loss) | append(loss * n)
history-rooted | append(loss) | append(sqrt(loss))
history-crossed | loss = get_loss(*theta[::-1], z, ys)
w-b-swapped | *theta, history | *theta[::-1], history
standardised-again | n, gradient = len(z := (z - z.mean()) / z.std()), 0
flipped | theta = theta + lr * gradient
dw-flipped | theta = theta - lr * gradient * [-1, 1]
another-start | theta, history = np.array([0.3, -1.7]), []
carries-on | theta, history = state.copy(), [] | *theta, history | *theta, state.put([0, 1], theta) or history
stops-early | history.append(loss) | history.append(loss)\\n        if abs(gradient[0]) < 1e-4: break
own-steps | range(steps) | range(25)
own-rate | theta = theta - 0.004 * gradient
history-kept | theta, history = np.zeros(2), log
exact-line | theta = np.polyfit(z, ys, 1)
"""

DESCEND_BY_POINT = """
def descend(z, ys, lr, steps):
    theta, history = np.zeros(2), []
    for _ in range(steps):
        total = 0
        for x, y in zip(z, ys):
            gradient = 2 * (theta[0] * x + theta[1] - y) * np.array([x, 1])
            total = total + gradient
            pass
        theta = theta - lr * total / len(z)
        history.append(get_loss(*theta, z, ys))
    return *theta, history
---
each-point | theta = theta | pass | theta -= lr * gradient
each-point:divided | theta = theta | pass | theta -= lr * gradient / len(z)
moves-in-sum | theta = theta | pass | theta -= lr * total / len(z)
moves-in-sum:undivided | theta = theta | pass | theta -= lr * total
"""

DESCEND_WITH_STATE = """
def descend(z, ys, lr, steps):
    theta, v, s, history = np.zeros(2), 0, 0, []
    for t in range(1, steps + 1):
        g = get_gradient(*theta, z, ys)
        v = 0.9 * v + g
        s = 0.999 * s + 0.001 * g**2
        update = g
        theta = theta - lr * update
        history.append(get_loss(*theta, z, ys))
    return *theta, history
---
momentum | update = v
momentum:averaged | v = 0.8 * v + 0.2 * g | update = v
momentum:bias-corrected | update = 0.1 * v / (1 - 0.9**t)
momentum:nesterov | update = g + 0.9 * v
rate-decay | update = g * 0.99 ** (t - 1)
rate-decay:before-step | update = g * 0.95**t
rate-decay:inverse-time | update = g / (1 + 0.05 * (t - 1))
rate-decay:inverse-time-before-step | update = g / (1 + 0.1 * t)
rate-decay:harmonic | update = g / t
rate-decay:inverse-root | update = g / sqrt(t)
weight-decay | update = g + [0.25 * theta[0], 0]
weight-decay:squared-penalty | update = g + [2 * 0.02 * theta[0], 0]
weight-decay:with-bias | update = g + 0.01 * theta
adaptive-rate:adam | update = 0.1 * v / (1 - 0.9**t) / (sqrt(s / (1 - 0.999**t)) + 1e-8)
adaptive-rate:rmsprop | s = 0.9 * s + 0.1 * g**2 | update = g / (sqrt(s) + 1e-8)
adaptive-rate:adagrad | s = s + g**2 | update = g / (sqrt(s) + 1e-8)
"""

DESCEND_MOMENTUM = """
def descend_momentum(z, ys, lr, steps, beta):
    theta, velocity, history = np.zeros(2), 0, []
    for _ in range(steps):
        gradient, previous = get_gradient(*theta, z, ys), velocity
        velocity = beta * previous + gradient
        theta = theta - lr * velocity
        history.append(get_loss(*theta, z, ys))
    return *theta, history
---
velocity-averaged | velocity = beta * previous + (1 - beta) * gradient
velocity-unused | theta = theta - lr * gradient
velocity-old | theta = theta - lr * previous
velocity-undamped | velocity = previous + gradient
beta-on-slope | velocity = previous + beta * gradient
beta-on-slope:both | velocity = beta * (previous + gradient)
velocity-of-slope | theta = theta - lr * velocity; velocity = gradient
nesterov | theta = theta - lr * (gradient + beta * velocity)
w-first | velocity = beta * previous + gradient; velocity[1] += get_gradient(theta[0] - lr * velocity[0], theta[1], z, ys)[1] - gradient[1]
step-short | range(steps) | range(1, steps)
sum | + gradient | + gradient * len(z)
"""

DESCEND_BATCHES = """
def descend_batches(z, ys, lr, epochs, size):
    n, theta, history = len(z), np.zeros(2), []
    for _ in range(epochs):
        starts = range(0, n, size)
        for start in starts:
            batch = z[start : start + size], ys[start : start + size]
            theta = theta - lr * get_gradient(*theta, *batch)
        history.append(get_loss(*theta, z, ys))
    return *theta, history
---
epoch-short | range(epochs) | range(1, epochs)
epoch-over | range(epochs) | range(epochs + 1)
one-epoch | range(epochs) | range(1)
epoch-restarts | starts = range(0, n, size); theta = np.zeros(2)
drops-last | starts = [index * size for index in range(n // size)]
whole-each-batch | batch = z, ys
whole-each-epoch | starts = [0] | batch = z, ys
first-batch | starts = [0]
first-batch:each | batch = z[:size], ys[:size]
last-batch | starts = range(0, n, size)[-1:]
overlapping | starts = range(n)
overlapping:few | starts = range(len(range(0, n, size)))
over-size | lr * | lr * len(batch[0]) / size *
over-all | lr * | lr * len(batch[0]) / n *
history-each-batch | history.append | \\x20   history.append
history-of-batch | get_loss(*theta, z, ys) | get_loss(*theta, *batch)
stale | get_gradient(*theta, | get_gradient(0, 0,
"""

TABLES = (
    *(STANDARDIZE, MSE, GRADIENTS, CLOSED_FORM, MEASURE_SLOPE, GRADIENT_GAPS),
    *(DESCEND, DESCEND_BY_POINT, DESCEND_WITH_STATE, DESCEND_MOMENTUM, DESCEND_BATCHES),
)


def build_source(template, columns):
    """Return a program with the function in `template`, after the edits in `columns`."""
    source, remaining = template.replace("\ndef ", "\n@with_arrays\ndef "), iter(columns)
    for column in remaining:
        target, is_assignment, _ = column.partition(" = ")
        if is_assignment:
            old = re.search(rf"^ +({re.escape(target)} = .*)", source, re.MULTILINE)[1]
            source = source.replace(f" {old}", f" {column}", 1)
        else:
            assert column in source
            source = source.replace(column, next(remaining).encode().decode("unicode_escape"))
    return PREAMBLE + source


def iterate_bug_patterns():
    """Yield the function name, the pattern's key and the source for each row."""
    for table in TABLES:
        template, rows = table.split("---\n")
        function = re.search(r"def (\w+)", template)[1]
        for row in rows.splitlines():
            key, *columns = row.split(" | ")
            yield function, key, build_source(template, columns)
