"""A tree's leaves as segments: how often one class, the event, occurs in each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ..base.errors import TreelabError, listing, unknown
from ..base.notes import Note, Setting
from ..data.dataset import Schema
from ..models.model import Model
from ..settings.deciding import rarer_class
from ..tree.node import Node
from ..tree.tree import Tree

# How many standard deviations on each side hold 95%.
Z = NormalDist().inv_cdf(0.975)
NEEDS_CLASSES = Note("An event and its threshold need classes, and this model predicts a number.", code="needs-classes")


def ratio(part: float, whole: float) -> float:
    return part / whole if whole > 0 else math.nan


@dataclass(frozen=True)
class Tally:
    """Some rows, and the events among them. A figure of no rows is NaN."""

    rows: float
    events: float

    @property
    def others(self) -> float:
        # Sums of fractional rows can leave a hair below zero.
        return max(0.0, self.rows - self.events)

    @property
    def rate(self) -> float:
        return ratio(self.events, self.rows)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        if self.rows <= 0:
            return math.nan, math.nan
        middle = (self.events + Z**2 / 2) / (self.rows + Z**2)
        variance = max(0.0, self.events * (1 - self.rate))
        reach = Z * math.sqrt(variance + Z**2 / 4) / (self.rows + Z**2)
        return max(0.0, middle - reach), min(1.0, middle + reach)


@dataclass(frozen=True)
class Segment:
    leaf: Node
    tally: Tally
    # Its share of all rows, and its rate over that of all rows.
    share: float
    lift: float
    # The share of all events that lie in this segment and those before it.
    captured: float


def require_known_event(schema: Schema, event: str | None) -> None:
    """Regression has no event at all, which is for the settings to refuse."""
    if event is not None and not schema.regression and event not in schema.classes:
        raise TreelabError(Setting("event"), ": ", unknown("class", event, schema.classes).note, code="unknown-name")


def event_of(tree: Tree, named: str | None) -> int:
    """The code of the class that is named, or else of the threshold's, or else of the rarer of two."""
    classes = tree.schema.classes
    require_known_event(tree.schema, named)
    if named is not None:
        return classes.index(named)
    if tree.decision.event is not None:
        return tree.decision.event
    if len(classes) > 2:
        raise TreelabError(
            f"Segments give the rate of one class, and there are {len(classes):,}: {listing(classes)}. Name one with ",
            Setting("event"),
            ".",
            code="needs-event",
        )
    return rarer_class(tree.root.counts)


def the_one_tree(model: Model) -> Tree:
    if len(model.trees) > 1:
        raise TreelabError("Segments are the leaves of one tree, and this model is a forest.", code="needs-one-tree")
    return model.trees[0]


def _tree_to_segment(model: Model) -> Tree:
    if model.schema.regression:
        raise TreelabError(NEEDS_CLASSES, code=NEEDS_CLASSES.code)
    tree = the_one_tree(model)
    if not model.counts_known:
        raise TreelabError(
            "Segments need true counts, and this model's file kept only weights. "
            "Open it in the workbench with its data, and save it again.",
            code="needs-counts",
        )
    return tree


@dataclass(frozen=True, eq=False)
class Segments:
    """Of the training rows, by their true counts whatever they weigh."""

    tree: Tree
    event: int
    total: Tally
    # By falling rate. Of equal rates the larger comes first, and leaves without rows come last.
    ranked: Sequence[Segment]

    @property
    def schema(self) -> Schema:
        return self.tree.schema

    @property
    def has_shared_rows(self) -> bool:
        """Whether training rows with blanks may count in part in several leaves."""
        tree = self.tree
        return tree.shares_blanks and not tree.schema.with_blanks.isdisjoint(tree.used)

    @classmethod
    def of(cls, model: Model, event: str | None = None) -> "Segments":
        """`event` overrules the model's own."""
        tree = _tree_to_segment(model)
        code = event_of(tree, model.settings.event if event is None else event)
        total = Tally(tree.root.rows, tree.root.counts[code])
        leaves = [tree.node(number) for number in np.flatnonzero(tree.is_leaf).tolist()]
        tallies = {leaf: Tally(leaf.rows, leaf.counts[code]) for leaf in leaves}

        def rank(leaf: Node) -> tuple[float, float]:
            tally = tallies[leaf]
            return (tally.rate if tally.rows > 0 else -math.inf), tally.rows

        ranked = []
        events_so_far = 0.0
        for leaf in sorted(leaves, key=rank, reverse=True):
            tally = tallies[leaf]
            events_so_far += tally.events
            lift = ratio(tally.rate, total.rate)
            ranked.append(Segment(leaf, tally, tally.rows / total.rows, lift, ratio(events_so_far, total.events)))
        return cls(tree, code, total, ranked)
