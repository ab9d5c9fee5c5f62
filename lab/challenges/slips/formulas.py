"""The functions that are one formula, each with the ways in which it is miswritten."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from core.validate import Floats
from lab.challenges.results import Result
from lab.challenges.slips.choices import RIGHT, Recipe, Slips, way

Table = dict[str, Callable[..., Any]]


def _running(terms: Floats) -> Any:
    """The total is divided inside the loop, at every point."""
    return reduce(lambda total, term: (total + term) / len(terms), terms, 0.0)


def _last(terms: Floats) -> Any:
    return terms * (np.arange(len(terms)) == len(terms) - 1)


# standardize.
CENTRES: Table = {
    RIGHT: np.mean,
    "mean-is-sum": np.sum,
    "mean-is-median": np.median,
    "floored:mean": lambda x: x.sum() // len(x),
    "mean-over-n-1": lambda x: x.sum() / (len(x) - 1),
}
#: From each x's distance to the centre, and the xs.
SPREADS: Table = {
    RIGHT: lambda d, x: np.sqrt(np.mean(d * d)),
    "sd-of-sample": lambda d, x: np.sqrt(d @ d / (len(d) - 1)),
    "sd-is-variance": lambda d, x: np.mean(d * d),
    "sd-is-variance:sample": lambda d, x: d @ d / (len(d) - 1),
    "sd-of-sum": lambda d, x: np.sqrt(d @ d),
    "sd-is-sum": lambda d, x: d @ d,
    "sd-halved": lambda d, x: np.mean(d * d) / 2,
    "root-too-soon": lambda d, x: np.sqrt(d @ d) / len(d),
    "root-of-n": lambda d, x: d @ d / np.sqrt(len(d)),
    "sd-of-sizes": lambda d, x: np.mean(abs(d)),
    "sd-of-sizes:root": lambda d, x: np.sqrt(np.mean(abs(d))),
    "sd-uncentred": lambda d, x: np.sqrt(np.mean(x * x)),
    "sd-of-last": lambda d, x: np.sqrt(d[-1] ** 2 / len(d)),
    "sd-carries-sum": lambda d, x: np.sqrt((x.sum() + d @ d) / len(d)),
    "sd-is-range": lambda d, x: np.ptp(x),
}
SCALINGS: Table = {
    RIGHT: lambda x, mean, sd: (x - mean) / sd,
    "z-flipped": lambda x, mean, sd: (mean - x) / sd,
    "z-mean-added": lambda x, mean, sd: (x + mean) / sd,
    "z-not-centred": lambda x, mean, sd: x / sd,
    "z-not-scaled": lambda x, mean, sd: x - mean,
    "z-brackets": lambda x, mean, sd: x - mean / sd,
    "z-times-sd": lambda x, mean, sd: (x - mean) * sd,
    "z-over-variance": lambda x, mean, sd: (x - mean) / sd**2,
    "z-crossed": lambda x, mean, sd: (x - sd) / mean,
    "z-untouched": lambda x, mean, sd: x,
    "z-sizes": lambda x, mean, sd: abs(x - mean) / sd,
    "min-max": lambda x, mean, sd: (x - x.min()) / np.ptp(x),
    "min-max:both-ways": lambda x, mean, sd: 2 * (x - x.min()) / np.ptp(x) - 1,
    "over-max": lambda x, mean, sd: x / x.max(),
    "over-max:size": lambda x, mean, sd: x / abs(x).max(),
    "over-max:centred": lambda x, mean, sd: (x - mean) / x.max(),
    "over-mean": lambda x, mean, sd: x / mean,
    "over-mean:centred": lambda x, mean, sd: (x - mean) / mean,
}
REPORTS: Table = {
    RIGHT: lambda mean, sd: (mean, sd),
    "mean-sd-swapped": lambda mean, sd: (sd, mean),
    "variance-returned": lambda mean, sd: (mean, sd * sd),
    "mean-sd-of-z": lambda mean, sd: (0.0, 1.0),
}


def _standardize(slips: Slips, x: Floats) -> Result:
    mean = way(CENTRES, slips)(x)
    sd = way(SPREADS, slips)(x - mean, x)
    z = way(SCALINGS, slips)(x, mean, sd)
    return dict(zip(("z", "mean", "sd"), (z, *way(REPORTS, slips)(mean, sd)), strict=True))


# mse and gradients.
ERRORS: Table = {
    RIGHT: lambda w, b, z, y: w * z + b - y,
    "no-b": lambda w, b, z, y: w * z - y,
    "no-w": lambda w, b, z, y: z + b - y,
    "no-z": lambda w, b, z, y: w + b - y,
    "no-y": lambda w, b, z, y: w * z + b,
    "no-line": lambda w, b, z, y: z - y,
    "b-flipped": lambda w, b, z, y: w * z - b - y,
    "y-added": lambda w, b, z, y: w * z + b + y,
    "b-in-brackets": lambda w, b, z, y: w * (z + b) - y,
    "w-b-crossed": lambda w, b, z, y: b * z + w - y,
    "z-y-crossed": lambda w, b, z, y: w * y + b - z,
}
#: From each point's term, and z.
AVERAGES: Table = {
    RIGHT: lambda terms, z: terms.sum() / len(z),
    "sum": lambda terms, z: terms.sum(),
    "over-n-1": lambda terms, z: terms.sum() / (len(z) - 1),
    "over-3": lambda terms, z: terms.sum() / 3,
    "over-sum-z": lambda terms, z: terms.sum() / z.sum(),
    "over-n-twice": lambda terms, z: terms.sum() / len(z) ** 2,
    "times-n": lambda terms, z: terms.sum() * len(z),
    "floored": lambda terms, z: terms.sum() // len(z),
    "divided-in-loop": lambda terms, z: _running(terms),
    "last-point": lambda terms, z: terms[-1] / len(z),
    "last-point:undivided": lambda terms, z: terms[-1],
    "first-point": lambda terms, z: terms[0] / len(z),
    "first-point:undivided": lambda terms, z: terms[0],
    "skips-first": lambda terms, z: terms[1:].sum() / len(z),
    "skips-last": lambda terms, z: terms[:-1].sum() / len(z),
}
#: From the errors and the ys.
COSTS: Table = {
    RIGHT: lambda e, y: e * e,
    "not-squared": lambda e, y: e,
    "not-squared:flipped": lambda e, y: -e,
    "not-squared:size": lambda e, y: abs(e),
    "doubled-not-squared": lambda e, y: 2 * e,
    "doubled-not-squared:flipped": lambda e, y: -2 * e,
    "square-brackets": lambda e, y: e + y - y * y,
    "square-brackets:prediction": lambda e, y: y - (e + y) ** 2,
    "square-brackets:both": lambda e, y: (e + y) ** 2 - y * y,
    "square-brackets:both-flipped": lambda e, y: y * y - (e + y) ** 2,
    "squared-after-sum": lambda e, y: e * e.sum(),
    "squared-after-sum:mean": lambda e, y: e * e.mean(),
    "every-pair": lambda e, y: (np.subtract.outer(e + y, y) ** 2).mean(axis=1),
    "every-pair:sum": lambda e, y: (np.subtract.outer(e + y, y) ** 2).sum(axis=1),
}
FINISHES: Table = {
    RIGHT: lambda loss, n: loss,
    "loss-halved": lambda loss, n: loss / 2,
    "half-brackets": lambda loss, n: loss * n * n / 2,
    "loss-doubled": lambda loss, n: 2 * loss,
    "loss-rooted": lambda loss, n: np.sqrt(loss),
}


def loss(slips: Slips, w: float, b: float, z: Floats, ys: Floats) -> Any:
    costs = way(COSTS, slips)(way(ERRORS, slips)(w, b, z, ys), ys)
    return way(FINISHES, slips)(way(AVERAGES, slips)(costs, z), len(z))


#: From the errors, z and the ys: each point's term in dw and in db, before the 2.
TERMS: Table = {
    RIGHT: lambda e, z, y, w, b: (e * z, e),
    "dw-without-z": lambda e, z, y, w, b: (e, e),
    "db-with-z": lambda e, z, y, w, b: (e * z, e * z),
    "slopes-swapped": lambda e, z, y, w, b: (e, e * z),
    "dw-times-y": lambda e, z, y, w, b: (e * y, e),
    "dw-times-w": lambda e, z, y, w, b: (e * w, e),
    "dw-times-w:both": lambda e, z, y, w, b: (e * w, e * b),
    "db-times-b": lambda e, z, y, w, b: (e * z, e * b),
    "z-outside-sum": lambda e, z, y, w, b: (e * z.mean(), e),
    "z-outside-sum:sum": lambda e, z, y, w, b: (e * z.sum(), e),
    "z-outside-sum:last": lambda e, z, y, w, b: (e * z[-1], e),
    "z-brackets-in-dw": lambda e, z, y, w, b: (e + y - y * z, e),
    "z-brackets-in-dw:prediction": lambda e, z, y, w, b: ((e + y) * z - y, e),
    "last-point-in-dw": lambda e, z, y, w, b: (_last(e * z), e),
    "last-point-in-db": lambda e, z, y, w, b: (e * z, _last(e)),
    "error-squared": lambda e, z, y, w, b: (e * e * z, e * e),
    "error-size": lambda e, z, y, w, b: (abs(e) * z, abs(e)),
    "error-sign": lambda e, z, y, w, b: (np.sign(e) * z, np.sign(e)),
}
#: What dw and db are multiplied by.
TWOS = {
    RIGHT: (2, 2),
    "no-two": (1, 1),
    "no-two-in-dw": (1, 2),
    "no-two-in-db": (2, 1),
    "two-twice": (4, 4),
    "half-for-two": (0.5, 0.5),
}
SIGNS = {RIGHT: (1, 1), "flipped": (-1, -1), "dw-flipped": (-1, 1), "db-flipped": (1, -1)}
#: The power of n by which each is too large.
UNDIVIDED = {RIGHT: (0, 0), "sum-in-dw": (1, 0), "sum-in-db": (0, 1)}
SLOPE_TABLES = (ERRORS, TERMS, TWOS, SIGNS, AVERAGES | UNDIVIDED)


def slopes(slips: Slips, w: float, b: float, z: Floats, ys: Floats) -> Floats:
    terms = way(TERMS, slips)(way(ERRORS, slips)(w, b, z, ys), z, ys, w, b)
    average = way(AVERAGES, slips)
    factors = zip(terms, way(TWOS, slips), way(SIGNS, slips), way(UNDIVIDED, slips), strict=True)
    return np.array([average(sign * two * t, z) * len(z) ** up for t, two, sign, up in factors])


# closed_form. From z and y, and their distances to their means.
SLOPES: Table = {
    RIGHT: lambda z, y, dz, dy: dz @ dy / (dz @ dz),
    "assumes-centred": lambda z, y, dz, dy: z @ y / (z @ z),
    "assumes-centred:below": lambda z, y, dz, dy: dz @ dy / (z @ z),
    "assumes-centred:y": lambda z, y, dz, dy: z @ dy / (z @ z),
    "assumes-centred:above": lambda z, y, dz, dy: z @ y / (dz @ dz),
    "assumes-standard": lambda z, y, dz, dy: z @ y / len(z),
    "covariance-only": lambda z, y, dz, dy: dz @ dy / len(z),
    "upside-down": lambda z, y, dz, dy: dz @ dz / (dz @ dy),
    "over-y-spread": lambda z, y, dz, dy: dz @ dy / (dy @ dy),
    "correlation": lambda z, y, dz, dy: dz @ dy / np.sqrt((dz @ dz) * (dy @ dy)),
    "over-sd": lambda z, y, dz, dy: dz @ dy / np.sqrt(len(z) * (dz @ dz)),
    "over-sd:sum": lambda z, y, dz, dy: dz @ dy / np.sqrt(dz @ dz),
    "mixed-n": lambda z, y, dz, dy: dz @ dy / (dz @ dz) * len(z) / (len(z) - 1),
    "mixed-n:below": lambda z, y, dz, dy: dz @ dy / (dz @ dz) * (len(z) - 1) / len(z),
    "mixed-sum": lambda z, y, dz, dy: dz @ dy / (dz @ dz) * len(z),
    "mixed-sum:below": lambda z, y, dz, dy: dz @ dy / (dz @ dz) / len(z),
    "sums-without-n": lambda z, y, dz, dy: (z @ y - z.sum() * y.sum()) / (z @ z - z.sum() ** 2),
    "sums-without-n:means": lambda z, y, dz, dy: (
        (z @ y - z.mean() * y.mean()) / (z @ z - z.mean() ** 2)
    ),
    "sums-squared": lambda z, y, dz, dy: dz @ dy / ((1 - 1 / len(z)) * (z @ z)),
    "w-size": lambda z, y, dz, dy: abs(dz @ dy) / (dz @ dz),
    "ratio-of-sds": lambda z, y, dz, dy: np.sqrt(dy @ dy / (dz @ dz)),
    "w-flipped": lambda z, y, dz, dy: -(dz @ dy) / (dz @ dz),
    "two-points": lambda z, y, dz, dy: (y[-1] - y[0]) / (z[-1] - z[0]),
    "two-points:first": lambda z, y, dz, dy: (y[1] - y[0]) / (z[1] - z[0]),
    "last-point": lambda z, y, dz, dy: dy[-1] / dz[-1],
    "ratio-of-means": lambda z, y, dz, dy: y.sum() / z.sum(),
}
#: From w, the two means and n.
INTERCEPTS: Table = {
    RIGHT: lambda w, z, y, n: y - w * z,
    "b-is-mean": lambda w, z, y, n: y,
    "b-is-zero": lambda w, z, y, n: 0.0,
    "b-plus": lambda w, z, y, n: y + w * z,
    "b-negated": lambda w, z, y, n: w * z - y,
    "b-without-w": lambda w, z, y, n: y - z,
    "b-means-crossed": lambda w, z, y, n: z - w * y,
    "b-of-sums": lambda w, z, y, n: n * (y - w * z),
    "b-brackets": lambda w, z, y, n: n * y - w * z,
    "b-brackets:means": lambda w, z, y, n: (y - w) * z,
}
ORDERS = {RIGHT: ("w", "b"), "w-b-swapped": ("b", "w")}
INPUTS: Table = {RIGHT: lambda z: z, "standardised-again": lambda z: (z - z.mean()) / z.std()}
ROLES: Table = {RIGHT: lambda z, y: (z, y), "roles-swapped": lambda z, y: (y, z)}


def _closed_form(slips: Slips, z: Floats, y: Floats) -> Result:
    z, y = way(ROLES, slips)(way(INPUTS, slips)(z), y)
    w = way(SLOPES, slips)(z, y, z - z.mean(), y - y.mean())
    b = way(INTERCEPTS, slips)(w, z.mean(), y.mean(), len(z))
    return dict(zip(way(ORDERS, slips), (w, b), strict=True))


# measure_slope and gradient_gaps.
DIFFERENCES: Table = {
    RIGHT: lambda f, x, h: (f(x + h) - f(x - h)) / (2 * h),
    "one-sided": lambda f, x, h: (f(x + h) - f(x)) / h,
    "one-sided:back": lambda f, x, h: (f(x) - f(x - h)) / h,
    "one-sided:halved": lambda f, x, h: (f(x + h) - f(x)) / (2 * h),
    "over-h": lambda f, x, h: (f(x + h) - f(x - h)) / h,
    "h-brackets": lambda f, x, h: (f(x + h) - f(x - h)) / 2 * h,
    "rise-brackets": lambda f, x, h: f(x + h) - f(x - h) / (2 * h),
    "rise-only": lambda f, x, h: f(x + h) - f(x - h),
    "rise-flipped": lambda f, x, h: (f(x - h) - f(x + h)) / (2 * h),
    "half-nudge": lambda f, x, h: (f(x + h / 2) - f(x - h / 2)) / h,
}
GAPS: Table = {
    RIGHT: lambda told, seen: abs(told - seen) / max(abs(told), abs(seen)),
    "gap-absolute": lambda told, seen: abs(told - seen),
    "gap-signed": lambda told, seen: (told - seen) / max(abs(told), abs(seen)),
    "gap-signed:flipped": lambda told, seen: (seen - told) / max(abs(told), abs(seen)),
    "gap-divisor": lambda told, seen: abs(told - seen) / abs(told),
    "gap-divisor:measured": lambda told, seen: abs(told - seen) / abs(seen),
    "gap-divisor:sum": lambda told, seen: abs(told - seen) / (abs(told) + abs(seen)),
    "gap-divisor:signed": lambda told, seen: abs(told - seen) / max(told, seen),
}
GAP_ORDERS = {RIGHT: ("gap_w", "gap_b"), "gaps-swapped": ("gap_b", "gap_w")}


def _gaps(slips: Slips, f: Any, formula: Any, w: float, b: float, h: float) -> Result:
    measure = way(DIFFERENCES, slips)
    seen = measure(lambda w: f(w, b), w, h), measure(lambda b: f(w, b), b, h)
    gaps = map(way(GAPS, slips), formula(w, b), seen, strict=False)
    return dict(zip(way(GAP_ORDERS, slips), gaps, strict=True))


RECIPES = {
    "standardize": Recipe(_standardize, (CENTRES, SPREADS, SCALINGS, REPORTS), main=("z",)),
    "mse": Recipe(lambda *given: {"loss": loss(*given)}, (ERRORS, COSTS, AVERAGES, FINISHES)),
    "gradients": Recipe(
        lambda *given: dict(zip(("dw", "db"), slopes(*given), strict=True)), SLOPE_TABLES, most=3
    ),
    "closed_form": Recipe(_closed_form, (INPUTS | ROLES, SLOPES, INTERCEPTS, ORDERS), main=("w",)),
    "measure_slope": Recipe(
        lambda slips, *given: {"slope": way(DIFFERENCES, slips)(*given)}, (DIFFERENCES,)
    ),
    "gradient_gaps": Recipe(_gaps, (DIFFERENCES, GAPS, GAP_ORDERS)),
}
