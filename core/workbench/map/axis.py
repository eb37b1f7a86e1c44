"""One column laid along a line of cells: as a scale or as bands, and with a band for its blanks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...base.arrays import Floats, Ints
from ...data.columns import ColumnKind, Field, all_whole
from .ticks import round_ticks

# A number with no more values than this gets a band for each, as a category does.
FEW_VALUES = 8
# The ends of a scale are judged on about this many rows.
ENOUGH_ROWS = 20_000
# A scale stops short of this share of the rows at each end, if they alone would take up two thirds of it.
OUTLIERS = 0.01
# The share of a scale that is left free at each end, and the share of an axis that its blanks get.
MARGIN = 0.03
BLANK_SHARE = 0.1
# The cell of a row whose category has no band.
OFF_THE_MAP = -1
# Beyond this a difference of two values may overflow.
LARGEST = 8e307


def thinned(values: Floats) -> Floats:
    return values[:: max(1, len(values) // ENOUGH_ROWS)]


@dataclass(frozen=True, eq=False)
class Spread:
    """How a column's values lie, whatever room there is to show them."""

    field: Field
    # Each row's value or code, with NaN for a blank.
    values: Floats

    @cached_property
    def _known(self) -> Floats:
        blank = np.isnan(self.values)
        return self.values[~blank] if blank.any() else self.values

    @property
    def has_blanks(self) -> bool:
        return len(self._known) < len(self.values)

    @cached_property
    def bands(self) -> Floats | None:
        """The values that get a band each, the commonest first. None for a scale."""
        if not self.field.categorical and len(np.unique(thinned(self._known))) > FEW_VALUES:
            return None
        values, counts = np.unique(self._known, return_counts=True)
        if not self.field.categorical and len(values) > FEW_VALUES:
            return None
        return values[np.argsort(-counts, kind="stable")]

    @cached_property
    def extremes(self) -> tuple[float, float]:
        finite = self._known[np.isfinite(self._known)]
        return max(-LARGEST, float(finite.min())), min(LARGEST, float(finite.max()))

    @cached_property
    def ends(self) -> tuple[float, float]:
        """The extremes, or the ends of the bulk if outliers would squeeze it."""
        least, greatest = self.extremes
        low, high = np.quantile(thinned(self._known).clip(least, greatest), [OUTLIERS, 1 - OUTLIERS]).tolist()
        return (low, high) if 0 < high - low < (greatest - least) / 3 else (least, greatest)

    @cached_property
    def is_whole(self) -> bool:
        return all_whole(thinned(self._known))


@dataclass(frozen=True, eq=False)
class Axis:
    """The cells count from the low end. The first `blank_cells` of them hold the blanks."""

    spread: Spread
    size: int
    blank_cells: int
    # For a scale: the other cells hold `edges[i] < value ≤ edges[i + 1]`, as branches do.
    # For bands: band `i` has the value `bands[i]`, and runs from cell `edges[i]` up to `edges[i + 1]`.
    edges: Floats
    bands: Floats | None = None

    @classmethod
    def of(cls, spread: Spread, size: int) -> "Axis":
        """`size` is at least 2."""
        if spread.bands is None:
            blank_cells = max(1, round(BLANK_SHARE * size)) if spread.has_blanks else 0
            low, high = spread.ends
            margin = MARGIN * (high - low)
            return cls(spread, size, blank_cells, np.linspace(low - margin, high + margin, size - blank_cells + 1))
        blank_cells = max(1, size // (len(spread.bands) + 1)) if spread.has_blanks else 0
        bands = np.sort(spread.bands[: size - blank_cells])
        return cls(spread, size, blank_cells, np.rint(np.linspace(blank_cells, size, len(bands) + 1)), bands)

    def snapped(self, cuts: Iterable[float]) -> "Axis":
        """With the edge nearest to each cut moved onto it, so that no row is drawn on the wrong side of one.

        Where cuts compete for an edge, the first has it.
        """
        if self.bands is not None:
            return self
        edges = self.edges.copy()
        for cut in reversed(list(cuts)):
            if len(edges) > 2 and self.edges[0] < cut < self.edges[-1]:
                edges[1 + np.abs(self.edges[1:-1] - cut).argmin()] = cut
        return replace(self, edges=edges)

    @property
    def cell_values(self) -> Floats:
        """The value that stands for each cell."""
        if self.bands is None:
            known = self.edges[:-1] + np.diff(self.edges) / 2
        else:
            known = np.repeat(self.bands, np.diff(self.edges).astype(np.int64))
        return np.append(np.full(self.blank_cells, math.nan), known)

    def cells(self, values: Floats, scatter: Floats) -> Ints:
        """Each value's cell. `scatter`, from 0 up to 1, says how far along its band each one lies."""
        if self.bands is None:
            known = self.blank_cells + np.searchsorted(self.edges[1:-1], values)
        elif len(self.bands):
            band = np.searchsorted(self.bands[:-1], values)
            within = self.edges[band] + scatter * np.diff(self.edges)[band]
            known = np.where(self.bands[band] == values, within, OFF_THE_MAP)
        else:
            known = np.full(len(values), OFF_THE_MAP)
        return np.where(np.isnan(values), scatter * self.blank_cells, known).astype(np.int64)

    def cell(self, value: float) -> int:
        return int(self.cells(np.array([value], np.float64), np.array([0.5]))[0])

    def ticks(self, most: int) -> dict[int, str]:
        """The label of each cell that has one: every band's middle, or about `most` round values."""
        field = self.spread.field
        labels = {self.blank_cells // 2: "blank"} if self.blank_cells else {}
        if self.bands is not None:
            for value, (start, stop) in zip(self.bands.tolist(), pairwise(self.edges), strict=True):
                labels[int(start + stop) // 2] = field.show(value)
            return labels
        low, high = float(self.edges[0]), float(self.edges[-1])
        if field.kind is ColumnKind.DATE or field.clock:
            # The margins may lie outside the calendar, or the day.
            low, high = self.spread.ends
        marked = round_ticks(field, low, high, most, self.spread.is_whole)
        if len(marked) < 2:
            marked = {end: field.show(end) for end in self.spread.ends}
        return labels | {self.cell(value): label for value, label in marked.items()}

    @property
    def caveat(self) -> str:
        """What the axis leaves out, if anything."""
        if self.bands is None or self.spread.bands is None:
            return "" if self.spread.ends == self.spread.extremes else "outliers at the ends"
        if len(self.bands) < len(self.spread.bands):
            return f"the commonest {len(self.bands):,} of {len(self.spread.bands):,}"
        return ""
