"""In words, which columns moved between the training rows and others, and how."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..analysis.drift import Drift, Verdict
from ..base.errors import counted, listing
from ..base.text import percent
from .labels import Words
from .tables import Grid

DRIFT_UNKNOWN = (
    "Which columns moved is unknown: this model's file does not say how its training rows fell. "
    "Open it in the workbench with its data, and save it again."
)


class _Group(NamedTuple):
    """Some of a column's values, and their share of the training rows and of the other rows."""

    name: str
    before: float
    now: float


def _groups(words: Words, drift: Drift) -> Iterator[_Group]:
    feature, bins = drift.feature, drift.training.bins
    before, now = drift.shares

    def group(name: str, start: int, stop: int) -> _Group:
        return _Group(name, float(before[start:stop].sum()), float(now[start:stop].sum()))

    blank_bin = len(bins)
    if words.schema.features[feature].categorical:
        yield group("blank or new", blank_bin, blank_bin + 1)
        for place, code in enumerate(bins.levels):
            yield group(words.value(feature, code), place, place + 1)
        yield group("one of the rarer categories", blank_bin - 1, blank_bin)
        return
    yield group("blank", blank_bin, blank_bin + 1)
    for place, edge in enumerate(bins.edges, start=1):
        yield group(f"≥ {words.value(feature, edge)}", place, blank_bin)
        yield group(f"< {words.value(feature, edge)}", 0, place)


def how_it_moved(words: Words, drift: Drift) -> str:
    """The values whose share changed most, such as '≥ 50 in 62% of rows, up from 41%'. Nothing if it is steady."""
    if drift.verdict is Verdict.STEADY:
        return ""
    # Of a rise and a fall that are as large, the rise is told.
    group = max(_groups(words, drift), key=lambda each: (round(abs(each.now - each.before), 9), each.now > each.before))
    direction = "up" if group.now > group.before else "down"
    return f"{group.name} in {percent(group.now)} of rows, {direction} from {percent(group.before)}"


def drift_summary(words: Words, drifts: Sequence[Drift] | None) -> str:
    if drifts is None:
        return DRIFT_UNKNOWN
    if not drifts:
        return "The tree uses no column."
    moved = [words.feature(drift.feature) for drift in drifts if drift.has_moved]
    used = counted(len(drifts), "used column")
    if moved:
        return f"Of {used}, {len(moved):,} moved: {listing(moved)}."
    if any(drift.verdict is Verdict.UNCLEAR for drift in drifts):
        return f"Of {used}, none moved by more than so few rows may by chance."
    return f"Of {used}, none moved."


def drift_grid(words: Words, drifts: Sequence[Drift]) -> Grid:
    rows = [
        [words.feature(each.feature), f"{each.psi:.3f}", each.verdict, how_it_moved(words, each)] for each in drifts
    ]
    header = ["column", "PSI", "", ""]
    return Grid("", header, rows, numbers={header.index("PSI")})
