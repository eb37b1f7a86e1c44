"""The questions of a sheet.

Their words and their room follow from the features and the settings, and never from the target's values or the tree.
So no sheet gives an answer away by its shape: every feature is asked about alike, and what lies below the root is asked
about as a whole.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ..base.text import printable
from ..data.columns import Column, show_number
from ..data.dataset import Dataset
from ..explain.labels import Words
from ..explain.tables import Grid
from ..export.derivation.definitions import leaf_value_name
from ..export.document import Block, Inline, Maths, Room, Table
from ..growing.training_set import TrainingSet
from ..pruning.record import Method
from ..settings.algorithms import Branching
from . import answers
from .exercise import Exercise

# Lines of handwriting.
SHORT_ROOM = 2
GAIN_ROOM = 4
TREE_ROOM = 9
LONG_ROOM = 16
BLANK_CELL = "(blank)"
PRUNING = {
    Method.EARLY: "Grow the tree again with early pruning, from the top down and from left to right. Make each split "
    "only if, with its branches as leaves, the tree does better on these validation rows than without it.",
    Method.REDUCED_ERROR: "Prune your tree, the deepest splits first. Keep each split only if the tree does better on "
    "these validation rows than with a leaf in its place.",
}


@dataclass(frozen=True)
class Task:
    """A question, with what follows it on the sheet and in the key."""

    asks: Sequence[Inline]
    room: Sequence[Block]
    answer: Callable[[Exercise], list[Block]]
    # What the question needs besides the table. The sheet and the key both show it.
    given: Sequence[Block] = ()


def _cell(column: Column, row: int) -> str:
    if column.field.exposure:
        # A rate is a quotient, with digits to no end.
        return show_number(float(f"{column.values[row]:.6g}"))
    return printable(column.show(row)) or BLANK_CELL


def _heading(column: Column) -> str:
    exposure = column.field.exposure
    return printable(f"{column.name} / {exposure}" if exposure else column.name)


def rows_table(dataset: Dataset) -> Table:
    columns = [*dataset.features, dataset.target]
    tallies = {"count": dataset.counts, "weight": dataset.weights}
    shown = {name: values.tolist() for name, values in tallies.items() if values is not None}
    header = ["row", *map(_heading, columns), *shown]
    rows = [
        [
            str(dataset.rows[row] + 1),
            *(_cell(column, row) for column in columns),
            *(show_number(values[row]) for values in shown.values()),
        ]
        for row in range(len(dataset))
    ]
    words = {place for place, column in enumerate(columns, 1) if column.field.categorical}
    return Table(Grid("", header, rows, numbers=set(range(len(header))) - words))


def _counts(training_set: TrainingSet, words: Words) -> Task:
    if words.schema.regression:
        asks = f"Count the rows, and find the {leaf_value_name(training_set.criterion)} of {words.target}."
    else:
        asks = f"Count the rows of each class of {words.target}."
    return Task([asks], [Room(SHORT_ROOM)], answers.counts)


def _impurity(training_set: TrainingSet) -> Task:
    criterion = training_set.criterion
    asks: list[Inline] = [f"Work out the {criterion.noun} of the whole table, ", Maths(f"{criterion.symbol}(D)"), "."]
    return Task(asks, [Room(SHORT_ROOM)], answers.impurity)


def _gain(exercise: Exercise, words: Words, feature: int) -> Task:
    training_set = exercise.training_set
    column = training_set.dataset.features[feature]
    name = words.feature(feature)
    if not column.field.nominal:
        opening = f"Find the best cut of {name}."
    elif training_set.params.branching != Branching.EACH_LEVEL and column.distinct > 2:
        opening = f"Find the best split of {name} in two."
    else:
        opening = f"Split the rows by {name}."
    criterion = training_set.criterion
    gain = Maths(f"{criterion.gain_symbol}(D, A)")
    asks: list[Inline] = [f"{opening} Work out each branch's {criterion.noun}, then ", gain]
    lines = GAIN_ROOM + column.distinct
    if exercise.root_gains.penalises_cuts and not column.field.nominal:
        asks.append(", the net gain")
    if exercise.root_gains.selects_by_ratio:
        asks += [", ", Maths("SplitInfo"), " and the ratio"]
        lines += SHORT_ROOM
    return Task([*asks, "."], [Room(min(lines, LONG_ROOM))], partial(answers.gain, feature=feature))


def _root(exercise: Exercise, words: Words) -> Task:
    header = answers.summary_header(exercise.root_gains)
    rows = [[words.feature(feature), *[""] * (len(header) - 1)] for feature in range(len(words.schema.features))]
    asks = "Gather your results. Which feature, if any, splits the root, and why?"
    return Task([asks], [Table(Grid("", header, rows)), Room(SHORT_ROOM)], answers.root)


def _nodes() -> Task:
    asks = "Go on in the same way below the root. Show the figures that decide at each node."
    return Task([asks], [Room(LONG_ROOM)], answers.nodes)


def _tree() -> Task:
    return Task(["Draw the whole tree, unpruned, with what each leaf predicts."], [Room(TREE_ROOM)], answers.tree)


def _prediction(exercise: Exercise, words: Words) -> Task:
    header = [printable(column.name) for column in exercise.new_row]
    row = Table(Grid("", header, [[_cell(column, 0) for column in exercise.new_row]]))
    asks = f"What does your tree predict for {words.target} in this new row? Give the way that it takes."
    return Task([asks], [Room(SHORT_ROOM)], answers.prediction, given=[row])


def _pruning(method: Method, validation: Dataset, training_set: TrainingSet) -> Task:
    measure = "error" if training_set.schema.regression else "accuracy"
    asks = f"{PRUNING[method]} Give the {measure} with and without each split, and draw the tree that is left."
    return Task([asks], [Room(LONG_ROOM)], answers.pruning, given=[rows_table(validation)])


def tasks(exercise: Exercise) -> list[Task]:
    training_set = exercise.training_set
    words = Words(training_set.schema)
    found = [_counts(training_set, words), _impurity(training_set)]
    found += [_gain(exercise, words, feature) for feature in range(len(words.schema.features))]
    found += [_root(exercise, words), _nodes(), _tree(), _prediction(exercise, words)]
    if exercise.pruning and (validation := training_set.dataset.validation):
        found.append(_pruning(exercise.pruning, validation, training_set))
    return found
