"""The separator is the one that best lines a file's numbers up."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lab.tables import words
from lab.tables.cells import tidy
from lab.tables.grid import ALIGNED, NUMBER, split, spread, top_and_spread
from lab.tables.options import Question
from lab.tables.pattern import Kind, Kinds

#: What each is called on the command line and in JSON.
NAMES = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "bar",
    "space": "space",
    "wide": "wide",
    "tabs": "tabs",
}
#: In order of preference. A comma or a space may well be inside a number; the others never are.
WEIGHTS = {"\t": 3, ";": 3, "|": 3, "tabs": 3, ",": 1, "wide": 1.1, "space": 1}
#: What a row of words, such as the header, adds by having as many cells as the rest.
AGREEMENT = 0.1
#: The separator is judged on this much of each sampled line.
GLANCE = 600
DECLARED = re.compile(r'"?sep=([^"\n])"?[\s,;]*', re.IGNORECASE)


def named(name: str) -> str:
    """A separator by its name, or any one sign."""
    known = {word: sign for sign, word in NAMES.items()} | {" ": "space", r"\t": "\t"}
    if name.lower() in known or (len(name) == 1 and not name.isalnum() and name not in '"\r\n\0'):
        return known.get(name.lower(), name)
    raise ValueError(words.NOT_A_SEPARATOR.format(name=tidy(name), names=", ".join(NAMES.values())))


def _score(lines: Sequence[str], separator: str, kinds: Kinds) -> float:
    """How well the rows of the commonest width turn their digits into values."""
    by_width: dict[int, float] = defaultdict(float)
    for line in lines:
        found = split(line, separator)
        seen = kinds.of(found)
        values = sum(kind.is_value for kind in seen)
        mangled = sum(c[:1].isdigit() and not k.is_value for c, k in zip(found, seen, strict=True))
        if len(found) > 1:
            width = 0 if len(line) == GLANCE else len(found)
            by_width[width] += AGREEMENT + (values > 1 and values / (values + mangled))
    return max(by_width.values(), default=0)


def declared(lines: Sequence[str]) -> str | None:
    found = DECLARED.fullmatch(lines[0]) if lines else None
    return named(found[1]) if found else None


def choose(lines: Sequence[str]) -> str:
    some = [line[:GLANCE] for line in top_and_spread(lines)]
    filled = [line for line in some if line.strip(" \t,;") and not line.startswith("# ")]
    sample = [*filled[:10], *spread([line for line in filled[10:] if NUMBER.search(line)], 60)]
    kinds = Kinds()
    scores = {how: _score(sample, how, kinds) for how in WEIGHTS}
    # The weights only rank separators that find numbers. Words alone earn AGREEMENT at most.
    floor = AGREEMENT * len(sample)
    best = max(WEIGHTS, key=lambda how: (WEIGHTS[how] * max(0, scores[how] - floor), scores[how]))
    if best in ALIGNED and len(sample) > 2 and len(split(sample[0], best)) == 1:
        for sign in ",;":  # The names are one cell that way, and every line has as many this way.
            if sign in sample[0] and len({len(split(line, sign)) for line in sample}) == 1:
                return sign
    if best == "," and scores[","] == scores["space"] > floor:
        ways = {
            how: [*filter(None, (cell.strip(",") for cell in split(sample[-1], how)))]
            for how in (",", "space")
        }
        # In "2024-01-31 12:30,21" the comma is not the decimal mark of the time.
        if ways[","] != ways["space"] and Kind("date") not in kinds.of(ways[","]):
            raise Question(
                words.WHICH_SEPARATOR.format(text=tidy(sample[-1][:40])),
                "separator",
                {how: tidy(words.AND.join(cells[:3])) for how, cells in ways.items()},
            )
    return best
