"""A message whose wording depends on a count."""

from typing import NamedTuple


class Plural(NamedTuple):
    """Two whole templates. Either may name the count as {n}."""

    one: str
    other: str

    def format(self, n: float, **values: object) -> str:
        return (self.one if n == 1 else self.other).format(n=n, **values)
