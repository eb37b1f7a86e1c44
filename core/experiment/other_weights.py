"""How much another table's rows count, by the columns that gave a saved model's rows their counts and weights."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats
from ..base.errors import TreelabError
from ..base.notes import Note
from ..data.columns import Column
from ..data.dataset import Dataset
from ..io.options import NO_COLUMN
from ..io.row_roles import counts_in
from ..io.table import Table
from ..models.model import Model
from .model_file import Saved


def _rows_weigh_alike(model: Model) -> bool:
    """Whether the tree shows no sign of weights, other than those of its classes."""
    tree = model.trees[0]
    if model.settings.class_weight is None:
        return not tree.root.is_weighted
    counts, weights = tree.nodes.counts, tree.nodes.value
    return np.allclose(weights * counts[tree.root.id], counts * weights[tree.root.id])


def _count_name(saved: Saved, table: Table) -> str | None:
    """A tally's weights are read as counts. A model file does not say so, but its tree is then unweighted."""
    options = saved.choices.columns
    if options.count is not None:
        return None if options.count == NO_COLUMN else options.count
    weight = options.weight or table.sheet.weight
    return weight if weight != NO_COLUMN and _rows_weigh_alike(saved.model) else None


def _bare_rows(saved: Saved, table: Table, weights: Column | None = None) -> Dataset:
    """A dataset knows what a count or a weight may be, whatever its target holds."""
    any_target = Column(saved.model.schema.target, np.zeros(len(table), np.int32))
    return Dataset.of([], any_target, weights)


def counts_for(saved: Saved, table: Table) -> tuple[Floats | None, list[Note]]:
    name = _count_name(saved, table)
    if name is None:
        return None, []
    index = table.names.get(name)
    if index is None:
        return None, [Note(f"There is no '{name}' in {table.name}, so each row is one case.", code="no-count")]
    counts = counts_in(table.column(index))
    return replace(_bare_rows(saved, table), counts=counts).checked().counts, []


def weight_column_for(saved: Saved, table: Table) -> tuple[Column | None, list[Note]]:
    """With a note, where the tree's values are weighted and these rows' cannot be."""
    name = saved.choices.columns.weight or table.sheet.weight
    if name and name not in (NO_COLUMN, _count_name(saved, table)):
        if (index := table.names.get(name)) is not None:
            return table.column(index), []
        return None, [Note(f"There is no '{name}' in {table.name}, so its figures are not weighted.", code="no-weight")]
    if _rows_weigh_alike(saved.model) or saved.model.schema.target.exposure:
        return None, []
    return None, [
        Note("The training rows had weights and these have none, so their figures are not weighted.", code="no-weight")
    ]


@dataclass(frozen=True, eq=False)
class RowWeights:
    """For a score that comes with predictions."""

    cases: Floats
    # Of all of a row's cases together.
    weights: Floats

    @classmethod
    def even(cls, rows: int) -> "RowWeights":
        return cls(np.ones(rows), np.ones(rows))

    @classmethod
    def of(cls, saved: Saved, table: Table) -> "RowWeights":
        """Predicting needs neither column, so one that is unfit stops nothing: no row then counts."""
        try:
            counts, _ = counts_for(saved, table)
            column, _ = weight_column_for(saved, table)
            weights = _bare_rows(saved, table, column).checked().weights
        except TreelabError:
            return cls(np.zeros(len(table)), np.zeros(len(table)))
        cases = np.ones(len(table)) if counts is None else counts
        return cls(cases, cases if weights is None else cases * weights)

    @property
    def are_uneven(self) -> bool:
        return not np.array_equal(self.cases, self.weights)
