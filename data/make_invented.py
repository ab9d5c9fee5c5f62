"""Write the invented data sets: `python data/make_invented.py`.

Links name a built-in set instead of carrying it, so a released set must never change.
`random.random` is the one generator whose sequence Python promises to keep.
"""

import math
import random
from pathlib import Path
from statistics import NormalDist

Rows = list[tuple[float, float]]


def _scatter(rng: random.Random, sd: float) -> float:
    return NormalDist(0, sd).inv_cdf(rng.random())


def flats() -> Rows:
    """Forty flats at about 2,250 €/m², which is plausible for Valencia; larger ones vary more."""
    rng = random.Random(285)
    sizes = [round(38 + 125 * ((rank + rng.random()) / 40) ** 1.15) for rank in range(40)]
    return [
        (m2, 500 * round((28_000 + 2_250 * m2 + _scatter(rng, 12_000 + 130 * m2)) / 500))
        for m2 in sizes
    ]


def study() -> Rows:
    """Eight students' hours of study and marks out of 100."""
    rng = random.Random(3)
    return [(hours, round(32 + 6.5 * hours + _scatter(rng, 5))) for hours in range(1, 9)]


def plant() -> Rows:
    """Small enough for mental arithmetic: 2·week + 1 is the best line, and misses each by 1."""
    return [(week, 2 * week + 1 + miss) for week, miss in enumerate((1, -1, -1, 1))]


def bumps() -> Rows:
    """A cycle lane from 5:00 to 22:00, with a rush in the morning and a longer one after work."""
    rng = random.Random(4)

    def rush(hour: float, peak: float, width: float) -> float:
        return math.exp(-(((hour - peak) / width) ** 2) / 2)

    hours = [round(5 + 17 * (rank + rng.random()) / 60, 1) for rank in range(60)]
    return [
        (h, round(60 + 260 * rush(h, 8.7, 1.5) + 320 * rush(h, 17.7, 1.8) + _scatter(rng, 24)))
        for h in hours
    ]


def exam() -> Rows:
    """Everyone who revised for more than five hours passed, and nobody else did."""
    return [(hours, int(hours > 5)) for hours in (1, 2, 2.5, 3.5, 4.5, 6, 6.5, 7.5, 9, 10)]


def tables() -> dict[str, str]:
    """Each invented set's CSV text, by key."""
    sets = {
        "flats": ("m2,price", flats()),
        "outlier": ("m2,price", [*flats(), (48, 690_000)]),
        "study": ("hours,mark", study()),
        "plant": ("week,cm", plant()),
        "bumps": ("hour,bicycles", bumps()),
        "exam": ("hours,passed", exam()),
    }
    return {
        key: "\n".join([header, *(f"{x},{y}" for x, y in rows), ""])
        for key, (header, rows) in sets.items()
    }


if __name__ == "__main__":
    for key, text in tables().items():
        (Path(__file__).parent / "sets" / f"{key}.csv").write_text(text, "utf-8", newline="\n")
