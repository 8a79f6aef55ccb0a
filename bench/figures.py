"""Medians, targets, and the Markdown tables that show them."""

from collections.abc import Callable, Mapping
from statistics import median
from typing import NamedTuple


class Target(NamedTuple):
    what: str
    measured: float
    bound: float
    is_floor: bool

    @property
    def met(self) -> bool:
        return self.measured >= self.bound if self.is_floor else self.measured <= self.bound

    def row(self) -> list[str]:
        bound = f"at {'least' if self.is_floor else 'most'} {self.bound:g}"
        return [self.what, f"{self.measured:.3g}", bound if self.met else f"{bound}: **missed**"]


def table(heads: list[str], rows: list[list[str]]) -> None:
    for row in (heads, ["---"] * len(heads), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def medians(contenders: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """They take turns, so that a slow spell of the machine falls on all of them."""
    results = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {name: median(result[name] for result in results) for name in contenders}
