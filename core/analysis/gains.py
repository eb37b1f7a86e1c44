"""The gain table: each feature's best split at a node, under every measure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base import jit
from ..base.arrays import Floats
from ..criteria.base import Criterion
from ..criteria.entropy import ENTROPY
from ..criteria.gini import GINI
from ..growing.training_set import Sample, TrainingSet
from ..splitting.records import GUARD_SLACK, TIE, Status
from ..splitting.selection import average_drop
from ..tree.split import Split
from ..tree.tree import Tree
from .candidates import drawn_features, survey, winner
from .split_counts import NodeRows, SplitCounts, costs, of_counts


@dataclass(frozen=True)
class Measure:
    """A column of the gain table. NaN stands for a feature that cannot split."""

    key: str
    title: str
    # The impurity whose arithmetic gives it.
    criterion: Criterion
    values: Floats


class GainTable:
    def __init__(self, training_set: TrainingSet, sample: Sample, seed: int) -> None:
        self.training_set, self.rows = training_set, NodeRows(training_set, sample)
        self._found = found = survey(training_set, sample, seed)
        self.weight, self.size = found.stats.weight, float(found.figures.rows[0])
        self.impurity, self.value = float(found.figures.impurity[0]), found.figures.value[0]
        self.status, self.cuts = found.scores.status, found.scores.cuts
        self.drawn = drawn_features(training_set.params, found)
        self._contest = found.scores._replace(status=np.where(self.drawn, self.status, Status.NOT_DRAWN))
        self.winner = winner(training_set, found.stats, self._contest) if self.impurity > 0 else None
        self._can_split = np.isin(self.status, (Status.VALID, Status.PENALISED))
        self._splits: dict[int, Split | None] = {}
        self._divisions: dict[int, SplitCounts] = {}

    @classmethod
    def at(cls, training_set: TrainingSet, tree: Tree, node: int) -> "GainTable":
        return cls(training_set, NodeRows.at(training_set, tree, node).sample, int(tree.nodes.seed[node]))

    def __len__(self) -> int:
        return len(self.status)

    def split(self, feature: int) -> Split | None:
        if feature not in self._splits:
            self._splits[feature] = self._found.split(self.training_set, feature)
        return self._splits[feature]

    def division(self, feature: int) -> SplitCounts | None:
        split, found = self.split(feature), self._found
        if split is not None and feature not in self._divisions:
            blank = int(found.scores.blank[feature])
            own = found.counts[found.first_row[feature] : np.append(found.first_row, len(found.counts))[feature + 1]]
            self._divisions[feature] = (
                of_counts(split, blank, own) if self.training_set.params.classes else self.rows.divide(split, blank)
            )
        return self._divisions.get(feature)

    def impurity_by(self, criterion: Criterion) -> float:
        return float(costs(criterion, self.value[None])[0] / (self.weight or 1))

    def _per_row(self, drops: Floats) -> Floats:
        """Drops as gains. What is left of a zero after rounding is zero."""
        noise = TIE * self.weight * (self.impurity if self.training_set.schema.regression else 1)
        return np.where(self._can_split, np.where(np.abs(drops) > noise, drops, 0) / (self.weight or 1), np.nan)

    @cached_property
    def _placed(self) -> Floats:
        """The class counts, with blanks moved into the branch that they were placed in."""
        found, counts = self._found, self._found.counts.copy()
        placing = np.flatnonzero(self._can_split & (found.scores.blank >= 0))
        blanks = found.first_row[placing]
        counts[blanks + 1 + found.scores.blank[placing]] += counts[blanks]
        counts[blanks] = 0
        return counts

    def _gains(self, criterion: Criterion) -> Floats:
        first, branches = self._found.first_row, self._placed.copy()
        branches[first] = 0
        before = costs(criterion, np.add.reduceat(branches, first))
        return self._per_row(before - np.add.reduceat(costs(criterion, branches), first))

    @cached_property
    def information(self) -> Floats:
        terms = np.add.reduceat(
            np.array([ENTROPY.term(w) for w in self._placed.sum(axis=1).tolist()]), self._found.first_row
        )
        return self._per_row(ENTROPY.term(self.weight) - terms)

    @cached_property
    def net_gain(self) -> Floats:
        """The gain by the tree's own criterion, less C4.5's penalty on cuts."""
        return self._per_row(self._found.scores.weighted_gain)

    @cached_property
    def penalty(self) -> Floats:
        return self._per_row(np.log2(np.maximum(self.cuts, 1)) * self.training_set.params.by_ratio)

    @cached_property
    def average_gain(self) -> float:
        """The mean that C4.5's guard asks for."""
        training_set = self.training_set
        return average_drop(*map(jit.plain, (training_set.data.levels, training_set.params, self._contest))) / (
            self.weight or 1
        )

    def below_average(self, feature: int) -> bool:
        return self.training_set.params.by_ratio and bool(self.net_gain[feature] < self.average_gain - GUARD_SLACK)

    def _ratio(self, gains: Floats) -> Floats:
        return gains / np.where(self.information > 0, self.information, np.inf)

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The measure that the algorithm ranks by comes first."""
        own = self.training_set.criterion
        if own.regression:
            return {"decrease": Measure("decrease", own.gain, own, self.net_gain)}
        gain = Measure("gain", ENTROPY.gain, ENTROPY, self._gains(ENTROPY))
        ratio = Measure("gain_ratio", "ratio", ENTROPY, self._ratio(gain.values))
        measures = [gain, ratio, Measure("gini_decrease", GINI.gain, GINI, self._gains(GINI))]
        if self.training_set.params.by_ratio:
            net = Measure("net_ratio", "net ratio", ENTROPY, self._ratio(self.net_gain))
            measures = [net, gain, Measure("penalty", "penalty", ENTROPY, self.penalty), *measures[1:]]
        elif own not in (GINI, ENTROPY):
            measures.insert(0, Measure("decrease", own.gain, own, self.net_gain))
        return {each.key: each for each in sorted(measures, key=lambda each: each.criterion is not own)}

    @property
    def deciding(self) -> Measure:
        return next(iter(self.measures.values()))

    def ranked(self, key: str | None = None) -> list[int]:
        """The features from best to worst. The winner leads those that it ties with."""
        values = self.measures.get(key or "", self.deciding).values
        top = np.abs(np.nan_to_num(values)).max() or 1
        rounded = np.nan_to_num(np.round(values / top, 9), nan=-np.inf)
        return list(np.lexsort((np.arange(len(self)) != self.winner, -rounded)).tolist())
