"""What is only drawn, and never read out, travels with fewer digits. The zeros compress well."""

import math
from typing import Any

import numpy as np

from core.validate import Floats
from lab.runs.picture import Picture
from lab.runs.race.picture import Heat
from ui.shell.component import as_json

#: Binary digits to keep: of a place, in a window that holds zero; and of a length.
PLACES, LENGTHS = 21, 13
#: Past this many units from zero, whole numbers would not add up exactly in the browser.
MOST_UNITS = 2**50


def _fields(record: Any, *names: str, bits: int = PLACES) -> Any:
    def rounded(values: Floats | None) -> Floats | None:
        if values is None:
            return None
        fractions, powers = np.frexp(values)
        return np.asarray(np.ldexp(np.round(np.ldexp(fractions, bits)), powers - bits))

    return record and record._replace(**{name: rounded(getattr(record, name)) for name in names})


def _to_the_pixel(values: Floats, window: tuple[float, float]) -> Any:
    """A ring may reach far beyond its window, so its digits are counted from the window's width."""
    unit = 2.0 ** (math.frexp(window[1] - window[0])[1] - LENGTHS)
    if not np.abs(values).max() < MOST_UNITS * unit:
        return values
    return as_json(np.round(values / unit).astype(np.int64)) | {"unit": unit}


def picture(whole: Picture | None) -> Picture | None:
    if whole is None:
        return None
    if rings := whole.contours:
        ws, bs = _to_the_pixel(rings.ws, rings.w_range), _to_the_pixel(rings.bs, rings.b_range)
        rings = rings._replace(ws=ws, bs=bs)
    return whole._replace(
        contours=rings,
        pinned=_fields(whole.pinned, "w", "b", "loss"),
        forces=_fields(whole.forces, "downhill", "carried", "taken", "full", bits=LENGTHS),
    )


def heat(whole: Heat | None) -> Heat | None:
    return whole and whole._replace(
        runners=tuple(_fields(runner, "w", "b", "above") for runner in whole.runners)
    )
