"""One measured figure, beside its target."""

from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    measured: str
    target: str
    met: bool

    def __str__(self) -> str:
        return f"| {self.work} | {self.measured} | {self.target} | {'yes' if self.met else 'no'} |"


def against_stock(work: str, ours: float, stock: float, times: int) -> Figure:
    """Two durations in milliseconds, where ours should be `times` shorter."""
    measured = f"{ours:,.0f} ms; stock {stock:,.0f} ms (1/{stock / ours:.1f})"
    return Figure(
        work, measured, f"1/{times} of stock" if times > 1 else "stock", ours * times <= stock
    )
