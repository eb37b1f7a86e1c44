"""Whether other rows fall into a column's bins, or a tree's leaves, as the training rows did."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

import numpy as np

from ..base.arrays import Floats
from ..data.dataset import Schema
from ..tree.routing import Rows
from .distributions import Distribution

# A smaller share counts as this in the PSI, which an empty bin would otherwise make infinite.
LEAST_SHARE = 0.0001
# The usual marks in credit scoring.
MOVED_PSI, MOVED_FAR_PSI = 0.1, 0.25
# Chance alone stays below this many standard deviations 99 times in 100.
BEYOND_CHANCE = NormalDist().inv_cdf(0.99)


class Verdict(StrEnum):
    STEADY = "steady"
    # The PSI is high, but no higher than so few rows give by chance.
    UNCLEAR = "too few rows"
    MOVED = "moved"
    MOVED_FAR = "moved far"


def psi_term(expected: float, actual: float) -> float:
    """One bin's part of the population stability index, from its two shares of the rows."""
    expected, actual = max(expected, LEAST_SHARE), max(actual, LEAST_SHARE)
    return (actual - expected) * math.log(actual / expected)


def _differ_beyond_chance(before: Floats, now: Floats) -> bool:
    """By Pearson's chi-squared test of two rows of counts."""
    counts = np.array([before, now])[:, before + now > 0]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    statistic = float(((counts - expected) ** 2 / expected).sum())
    freedom = int(counts.shape[1]) - 1
    # Wilson and Hilferty: the cube root of chi-squared over its degrees of freedom is nearly normal.
    variance = 2 / (9 * freedom)
    return math.cbrt(statistic / freedom) > 1 - variance + BEYOND_CHANCE * math.sqrt(variance)


@dataclass(frozen=True)
class Drift:
    """Of one column."""

    feature: int
    training: Distribution
    # The other rows in each of its bins.
    rows: tuple[float, ...]

    @property
    def shares(self) -> tuple[Floats, Floats]:
        """Each bin's share of the training rows, and of the other rows."""
        before, now = np.array(self.training.rows), np.array(self.rows)
        return before / before.sum(), now / now.sum()

    @property
    def psi(self) -> float:
        return float(sum(map(psi_term, *self.shares)))

    @property
    def verdict(self) -> Verdict:
        if self.psi < MOVED_PSI:
            return Verdict.STEADY
        if not _differ_beyond_chance(np.array(self.training.rows), np.array(self.rows)):
            return Verdict.UNCLEAR
        return Verdict.MOVED if self.psi < MOVED_FAR_PSI else Verdict.MOVED_FAR

    @property
    def has_moved(self) -> bool:
        return self.verdict in (Verdict.MOVED, Verdict.MOVED_FAR)


def drifts_of(schema: Schema, training: Mapping[int, Distribution], rows: Rows, cases: Floats | None) -> list[Drift]:
    """By falling PSI. `cases` holds how many each row stands for."""
    drifts = [
        Drift(feature, each, each.bins.count(schema.features[feature], rows.values[feature], cases))
        for feature, each in training.items()
    ]
    return sorted(drifts, key=lambda drift: -drift.psi)
