"""A whole map as numbers, ready to paint. Grids are indexed [up, across], from the low ends."""

import math
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array, Bools, Floats, Ints
from ...data.columns import as_floats
from ...data.dataset import Dataset
from ...experiment.experiment import Experiment
from ...explain.labels import Words
from ...models.model import Model
from ...tree.node import Node
from ..view import View
from .axis import Axis, Spread
from .dots import MOST_DOTS, Dots, by_density, one_by_one
from .features import Axes, by_reliance, held_value
from .regions import OUTSIDE, Grid, answers_on, branches_under, coarsened, leaves_on

# Borders are drawn down to the depth at which regions have about this many cells each.
CELLS_PER_REGION = 30


@dataclass(frozen=True, eq=False)
class Subject:
    """What is mapped."""

    train: Dataset
    model: Model
    words: Words
    # In the workbench: the cursor's node with its training rows, and the node of the latest step.
    cursor: Node | None = None
    cursor_rows: Array | None = None
    latest: Node | None = None

    @classmethod
    def of_model(cls, experiment: Experiment, model: Model) -> "Subject":
        return cls(experiment.train, model, Words(model.schema))

    @classmethod
    def of_view(cls, view: View) -> "Subject":
        timeline = view.timeline
        step = None if timeline.finished and view.node.is_root else timeline.node_of(timeline.position)
        latest = None if step is None else view.tree.node(step)
        return cls(view.experiment.train, timeline.model, view.words, view.node, view.table.rows.sample.rows, latest)

    @property
    def is_forest(self) -> bool:
        return len(self.model.trees) > 1

    @property
    def lit_node(self) -> Node | None:
        """The node whose cut is lit: the cursor's, or at a leaf the latest step's."""
        if self.cursor and self.cursor.split and (self.latest or not self.cursor.is_root):
            return self.cursor
        return self.latest if self.latest and self.latest.split else None


@dataclass(frozen=True, eq=False)
class Plane:
    subject: Subject
    axes: Axes
    across: Axis
    up: Axis
    # The other features that the model asks about, each with its value here, the chief first.
    # NaN is a blank.
    held: dict[int, float]
    # Each cell's class shares or value, and the class or value that is predicted from those.
    answers: Floats
    predictions: Array
    # A number for each region that has a border. A forest's regions are its classes; in regression it has one.
    regions: Ints
    in_cursor: Bools
    # Which branch of the lit node each cell is in, or OUTSIDE.
    lit_branches: Ints
    dots: Dots
    # For regression, the ends of the colour scale.
    value_range: tuple[float, float]


class Mapper:
    """Makes one map after another, and keeps the row-sized work that they share. For one thread at a time."""

    def __init__(self, train: Dataset) -> None:
        self.train = train
        self._target = Spread(train.target.field, self._of_cases(train.target.values))
        self._spreads: dict[int, Spread] = {}
        self._densities: dict[tuple[Axes, int, int], Dots] = {}

    def _of_cases(self, values: Array) -> Floats:
        return as_floats(values if self.train.counts is None else values[self.train.cases.rows])

    def _spread(self, subject: Subject, feature: int | None) -> Spread:
        if feature is None:
            return self._target
        if feature not in self._spreads:
            field = subject.words.schema.features[feature]
            self._spreads[feature] = Spread(field, self._of_cases(self.train.features[feature].coded_as(field)))
        return self._spreads[feature]

    def _axis(self, subject: Subject, feature: int | None, size: int) -> Axis:
        axis = Axis.of(self._spread(subject, feature), size)
        if feature is None or subject.is_forest:
            return axis
        tree = subject.model.trees[0]
        nodes = np.flatnonzero(tree.splits_on(feature))
        largest = nodes[np.argsort(-tree.nodes.weight[nodes], kind="stable")[:size]]
        # The cuts round the cursor come first, so that its region shows even if it is thin.
        first = subject.cursor.lineage()[::-1] if subject.cursor else []
        splits = [node.split for node in [*first, *map(tree.node, largest)]]
        return axis.snapped(split.threshold for split in splits if split and split.is_cut and split.feature == feature)

    def _held(self, subject: Subject, axes: Axes) -> dict[int, float]:
        path = [node.branch for node in subject.cursor.lineage()] if subject.cursor else []
        held = {}
        for feature in dict.fromkeys([*by_reliance(subject.model), *subject.model.used]):
            if feature in axes:
                continue
            field = subject.words.schema.features[feature]
            conditions = [branch.holds for branch in path if branch and branch.feature == feature]
            held[feature] = held_value(self.train.features[feature].coded_as(field), field, conditions)
        return held

    def _dots(self, subject: Subject, axes: Axes, across: Axis, up: Axis) -> Dots:
        target = self._target.values
        if len(target) <= MOST_DOTS:
            rows = self.train.cases.rows
            chosen = np.isin(rows, rows if subject.cursor_rows is None else subject.cursor_rows)
            return one_by_one(across, up, target, chosen)
        key = axes, across.size, up.size
        if key not in self._densities:
            even_across, even_up = Axis.of(across.spread, across.size), Axis.of(up.spread, up.size)
            classes = len(self.train.schema.classes)
            self._densities = {key: by_density(even_across, even_up, target, classes, self.train.cases.counts)}
        return self._densities[key]

    def axis(self, subject: Subject, axes: Axes, feature: int | None, size: int) -> Axis:
        """One of the two axes, so that its labels can be measured before the room is shared out."""
        self._spreads = {shown: spread for shown, spread in self._spreads.items() if shown in axes}
        return self._axis(subject, feature, size)

    def plane(self, subject: Subject, axes: Axes, across: Axis, up: Axis) -> Plane:
        schema = subject.words.schema
        held = self._held(subject, axes)
        grid = Grid(axes, across.cell_values, up.cell_values, held)
        shape = up.size, across.size
        answers = answers_on(subject.model.trees, grid)
        predictions = subject.model.decided(answers.reshape(math.prod(shape), -1)).reshape(shape)
        regions = np.zeros(shape, np.int64) if schema.regression else predictions
        in_cursor = np.ones(shape, np.bool_)
        lit_branches = np.full(shape, OUTSIDE)
        if not subject.is_forest:
            tree = subject.model.trees[0]
            cursor = subject.cursor or tree.root
            leaves = leaves_on(tree, grid, cursor)
            regions = coarsened(tree, leaves, leaves.size // CELLS_PER_REGION)
            in_cursor = branches_under(cursor, tree, leaves) != OUTSIDE
            if lit := subject.lit_node:
                lit_branches = branches_under(lit, tree, leaves)
        return Plane(
            subject=subject,
            axes=axes,
            across=across,
            up=up,
            held=held,
            answers=answers,
            predictions=predictions,
            regions=regions,
            in_cursor=in_cursor,
            lit_branches=lit_branches,
            dots=self._dots(subject, axes, across, up),
            value_range=self._target.ends if schema.regression else (0, 1),
        )
