"""What the shared controls, figures and verdicts say."""

from core.gradient_check import Verdict
from lab.numbers.plural import Plural

FURTHER = "Going further"
ROW_BOX = "{noun} number"
THE_LINE_AT = "The line at w = {w}, b = {b}"

VERDICTS: dict[Verdict, str] = {
    "agrees": "✓ agrees",
    "disagrees": "✗ disagrees",
    "flat": "– flat",
    "noisy": "≈ noisy",
    "kink": "∨ kink",
}
TALLIES: dict[Verdict, Plural] = {
    "agrees": Plural("✓ 1 agrees", "✓ {n} agree"),
    "disagrees": Plural("✗ 1 disagrees", "✗ {n} disagree"),
    "flat": Plural("– 1 flat", "– {n} flat"),
    "noisy": Plural("≈ 1 noisy", "≈ {n} noisy"),
    "kink": Plural("∨ 1 kink", "∨ {n} kinks"),
}
REASONS: dict[Verdict, str] = {
    "agrees": "The formula gives the slopes that nudging measures.",
    "disagrees": "The gap is more than rounding can explain, so the formula is wrong.",
    "flat": "Formula and measurement are both zero. A wrong formula could hide here.",
    "noisy": "Rounding spoils this measurement, so it says nothing about the formula.",
    "kink": "A corner of the loss lies between the probes, so there is no one slope to measure.",
}
CANNOT_MEASURE = "cannot measure"
BOTH_WAYS = "Formula {formula}, measured {measured}."
DW = "dw = mean({slope}·{input})"
DB = "db = mean({slope})"

# Before anything is loaded from another host.
FROM_THE_CDN = (
    "This server has no copy of it, so your browser would load about {megabytes} MB from Pyodide's "
    "public CDN, `{host}`, which sees your address. No code is sent there."
)
