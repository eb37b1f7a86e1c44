"""Timing, and the rows of the results table."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

# A run is repeated until it has had this many seconds, and the best time counts.
SECONDS = 4
MOST_RUNS = 7


@dataclass(frozen=True)
class Setup:
    seed: int
    # The share of each table's rows to use.
    scale: float
    # The folder with the real tables, and one to write in.
    real: Path | None
    scratch: Path

    def rows(self, count: int) -> int:
        return int(count * self.scale)


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    times: list[float] = []
    while not times or (sum(times) < SECONDS and len(times) < MOST_RUNS):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def seconds(value: float) -> str:
    if value < 0.0009995:
        return f"{value * 1e6:.3g} µs"
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def report(work: str, ours: str, theirs: str, ratio: str, target: str, met: bool) -> None:
    print(f"| {work} | {ours} | {theirs} | {ratio} | {target} | {'yes' if met else '**no**'} |", flush=True)


def faster(work: str, ours: float, peer: str, theirs: float, target: float, more: str = "") -> None:
    """A row whose target is to be so many times as fast as a peer."""
    report(
        work,
        seconds(ours),
        f"{peer} {seconds(theirs)}{more}",
        f"{theirs / ours:.1f}x",
        f"{target:g}x",
        theirs / ours >= target,
    )


def within(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    """A row whose target is to take at most so many times as long as something else."""
    report(
        work,
        seconds(ours),
        f"{peer} {seconds(theirs)}",
        f"{ours / theirs:.2f} of it",
        f"≤ {target:g}",
        ours / theirs <= target,
    )
