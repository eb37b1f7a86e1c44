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
from ..settings.algorithms import Cutting, Selection
from ..splitting.counts import weighted_gains, weighted_information
from ..splitting.records import TIE, UNPLACED, Status
from ..splitting.selection import average_weighted_gain
from ..tree.node import Node
from ..tree.split import Split
from ..tree.tree import Tree
from .barred import barred_splits
from .candidates import BranchCounts, drawn_features, find_candidates, winner
from .split_counts import NodeRows, SplitCounts


@dataclass(frozen=True)
class Measure:
    """A column of the gain table. NaN stands for a feature that cannot split."""

    key: str
    title: str
    # The impurity whose arithmetic gives it.
    criterion: Criterion
    values: Floats


class GainTable:
    def __init__(self, training_set: TrainingSet, sample: Sample, node: Node) -> None:
        """`sample` holds the node's training rows."""
        self.band = node.tree.band(node.id)
        candidates = find_candidates(training_set, sample, node.seed, self.band)
        self.training_set = training_set
        self.rows = NodeRows(training_set, sample)
        # The node's own figures.
        self.size = float(candidates.figures.rows[0])
        self.weight = candidates.stats.weight
        self.impurity = float(candidates.figures.impurity[0])
        self.is_pure = bool(candidates.stats.pure)
        self.value = candidates.figures.value[0]
        # Each feature's.
        self.status = candidates.scores.status
        self.known_weight = candidates.scores.known_weight
        self.cuts = candidates.scores.cuts
        self.drawn = drawn_features(training_set.params, candidates)
        self.barred = barred_splits(training_set, sample, candidates)
        self._candidates = candidates
        self._can_split = np.isin(self.status, (Status.VALID, Status.PENALISED))
        self._drawn_scores = candidates.scores._replace(status=np.where(self.drawn, self.status, Status.NOT_DRAWN))
        can_gain = self.impurity > 0 and not self.is_pure
        self.winner = winner(training_set, candidates.stats, self._drawn_scores) if can_gain else None
        self._splits: dict[int, Split | None] = {}
        self._split_counts: dict[int, SplitCounts] = {}

    @classmethod
    def at(cls, training_set: TrainingSet, tree: Tree, node: int) -> "GainTable":
        return cls(training_set, NodeRows.at(training_set, tree, node).sample, tree.node(node))

    def __len__(self) -> int:
        return len(self.status)

    @property
    def selects_by_ratio(self) -> bool:
        return self.training_set.settings.method.selection is Selection.GAIN_RATIO

    @property
    def selects_by_chance(self) -> bool:
        return self.training_set.settings.method.selection is Selection.CHANCE

    @property
    def penalises_cuts(self) -> bool:
        return self.training_set.settings.method.cutting is Cutting.PENALISED

    def split(self, feature: int) -> Split | None:
        if feature not in self._splits:
            self._splits[feature] = self._candidates.split(self.training_set, feature)
        return self._splits[feature]

    def division(self, feature: int) -> SplitCounts | None:
        """How the feature's best split divides the rows."""
        split = self.split(feature)
        if split is not None and feature not in self._split_counts:
            blank = int(self._candidates.scores.blank[feature])
            if self.training_set.schema.regression:
                self._split_counts[feature] = self.rows.divide(split, blank)
            else:
                self._split_counts[feature] = SplitCounts.of_classes(split, blank, self._candidates.counts_of(feature))
        return self._split_counts.get(feature)

    def impurity_by(self, criterion: Criterion) -> float:
        return float(criterion.costs(self.value[None])[0] / (self.weight or 1))

    def _per_row(self, weighted: Floats) -> Floats:
        """Amounts for the whole node, as amounts for one row."""
        return np.where(self._can_split, weighted / (self.weight or 1), np.nan)

    @cached_property
    def _placed(self) -> BranchCounts:
        """The class counts, with blanks moved into the branch that they were placed in."""
        counts = self._candidates.counts
        blank_branch = self._candidates.scores.blank
        placing = self._can_split & (blank_branch != UNPLACED)
        branches = counts.branches.copy()
        branches[(counts.first + blank_branch)[placing]] += counts.blanks[placing]
        return BranchCounts(branches, counts.first, np.where(placing[:, None], 0.0, counts.blanks))

    def _gains(self, criterion: Criterion) -> Floats:
        return self._per_row(weighted_gains(criterion, self._placed.branches, self._placed.first))

    @cached_property
    def information(self) -> Floats:
        """Split information. Blanks that are left out count as one more branch."""
        branches, first, blanks = self._placed
        weights = np.insert(branches.sum(axis=1), first, blanks.sum(axis=1))
        return self._per_row(weighted_information(weights, first + np.arange(len(first))))

    @cached_property
    def net_gain(self) -> Floats:
        """The gain that the search went by: under the tree's own criterion, and less any penalty on cuts."""
        weighted = self._candidates.scores.weighted_gain
        criterion = self.training_set.criterion
        rounding = TIE * self.weight * (self.impurity if criterion.regression or criterion.opaque else 1)
        return self._per_row(np.where(np.abs(weighted) > rounding, weighted, 0))

    @cached_property
    def penalty(self) -> Floats:
        return self._per_row(np.log2(np.maximum(self.cuts, 1)) if self.penalises_cuts else np.zeros(len(self)))

    @cached_property
    def average_gain(self) -> float:
        """The mean that C4.5's guard asks for."""
        levels = jit.plain(self.training_set.data.levels)
        average = average_weighted_gain(levels, self.training_set.params, jit.plain(self._drawn_scores))
        return average / (self.weight or 1)

    def below_average(self, feature: int) -> bool:
        return self.selects_by_ratio and bool(
            self.net_gain[feature] < self.average_gain - self.training_set.params.guard_slack
        )

    def _ratio(self, gains: Floats) -> Floats:
        return gains / np.where(self.information > 0, self.information, np.inf)

    def _class_measures(self) -> list[Measure]:
        own = self.training_set.criterion
        gain = Measure("gain", ENTROPY.gain, ENTROPY, self._gains(ENTROPY))
        ratio = Measure("gain_ratio", "ratio", ENTROPY, self._ratio(gain.values))
        gini = Measure("gini_decrease", GINI.gain, GINI, self._gains(GINI))
        if self.penalises_cuts:
            net_ratio = Measure("net_ratio", "net ratio", ENTROPY, self._ratio(self.net_gain))
            return [net_ratio, gain, Measure("penalty", "penalty", ENTROPY, self.penalty), ratio, gini]
        if self.selects_by_ratio:
            return [ratio, gain, gini]
        if own is ENTROPY:
            return [gain, ratio, gini]
        if own is GINI:
            return [gini, gain, ratio]
        return [self._own_measure(), gain, ratio, gini]

    def _own_measure(self) -> Measure:
        own = self.training_set.criterion
        return Measure("decrease", own.gain, own, self.net_gain)

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The measure that the algorithm ranks by comes first."""
        measures = [self._own_measure()] if self.training_set.schema.regression else self._class_measures()
        return {measure.key: measure for measure in measures}

    @property
    def deciding(self) -> Measure:
        return next(iter(self.measures.values()))

    def ranked(self, key: str | None = None) -> list[int]:
        """The features from best to worst. The winner leads those that it ties with."""
        values = self.measures.get(key or "", self.deciding).values
        largest = np.abs(np.nan_to_num(values)).max() or 1
        rounded = np.nan_to_num(np.round(values / largest, 9), nan=-np.inf)
        is_loser = np.arange(len(self)) != self.winner
        return list(np.lexsort((is_loser, -rounded)).tolist())
