"""One row that the user types or picks, and its way down the tree."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats
from ..base.errors import TreelabError
from ..base.notes import Note
from ..base.text import figure
from ..data.columns import Column
from ..experiment.experiment import Experiment
from ..io.cells import Stored
from ..io.typed_value import read_typed
from ..models.model import Model
from ..tree.routing import Rows, answer, visits

# A row to start from is sought among so many.
CANDIDATE_ROWS = 500


def most_disputed_row(experiment: Experiment, forest: Model) -> int:
    """The table's row that the trees differ on most, of the first held-out rows or else the first training rows."""
    dataset = experiment.test or experiment.train
    rows = forest.rows_of(dataset).take(np.arange(min(CANDIDATE_ROWS, len(dataset))))
    mean = forest.answer(rows)
    spread = np.zeros(rows.size)
    for tree in forest.trees:
        spread += ((answer(tree, rows, 1) - mean) ** 2).sum(axis=1)
    return int(dataset.rows[spread.argmax()])


@dataclass(frozen=True, eq=False)
class WhatIf:
    experiment: Experiment
    model: Model
    # The table's row that the values came from, and each feature's value as text.
    row: int
    texts: tuple[str, ...]
    changed: frozenset[int] = frozenset()

    @classmethod
    def of(cls, experiment: Experiment, model: Model, row: int) -> "WhatIf":
        if not 0 <= row < len(experiment.table):
            raise TreelabError(f"The rows are numbered from 1 to {len(experiment.table):,}.")
        columns = (experiment.roles.columns[experiment.table.names.find(field.name)] for field in model.schema.features)
        return cls(experiment, model, row, tuple(Stored(column.show(row)) for column in columns))

    @property
    def truth(self) -> str:
        """The row's own target, while its values are its own."""
        target = self.experiment.roles.columns[self.experiment.roles.target]
        if self.changed:
            return ""
        if target.field.exposure and target.show(self.row):
            return figure(target.values[self.row])
        return target.show(self.row)

    def with_value(self, feature: int, text: str) -> "WhatIf":
        read_typed(self.model.schema.features[feature], text)
        texts = (*self.texts[:feature], text, *self.texts[feature + 1 :])
        return replace(self, texts=texts, changed=self.changed | {feature})

    def nudged(self, feature: int, by: int) -> "WhatIf":
        """With the next or the previous category, or value that the training rows hold."""
        field = self.model.schema.features[feature]
        value = read_typed(field, self.texts[feature])
        if field.categorical:
            choices = ("", *field.levels)
            # A blank's code is -1, and it stands first among the choices.
            place = int(value.values.item()) + 1
            return self.with_value(feature, choices[(place + by) % len(choices)])
        distinct = self.experiment.training_set.distinct(feature)
        if not len(distinct):
            return self
        if value.missing:
            place = len(distinct) // 2
        elif by > 0:
            place = int(np.searchsorted(distinct, value.values[0], "right"))
        else:
            place = int(np.searchsorted(distinct, value.values[0], "left")) - 1
        nearest = distinct[np.clip(place, 0, len(distinct) - 1)].item()
        return self.with_value(feature, Stored(field.show(nearest)))

    @cached_property
    def _columns(self) -> dict[int, Column]:
        """The values that the tree asks about, each read as a column of one row."""
        fields = self.model.schema.features
        return {feature: read_typed(fields[feature], self.texts[feature]) for feature in self.model.used}

    @property
    def _rows(self) -> Rows:
        return Rows({feature: column.values for feature, column in self._columns.items()}, 1)

    @property
    def notes(self) -> list[Note]:
        columns = self._columns.values()
        return [Note(f"{column.name}: ", note, code="typed-value") for column in columns for note in column.notes]

    @cached_property
    def reach(self) -> Floats:
        """The part of the row that passes through each node."""
        tree = self.model.trees[0]
        found = visits(tree, self._rows, 1)
        return tree.sum_up(np.bincount(found.leaf, found.fraction, len(tree)))

    @cached_property
    def votes(self) -> Floats:
        """[tree, class]: each tree's class shares for the row, or its value."""
        return np.concatenate([answer(tree, self._rows, 1) for tree in self.model.trees])

    @cached_property
    def answer(self) -> Floats:
        return self.model.answer(self._rows)
