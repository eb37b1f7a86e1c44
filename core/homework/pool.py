"""The rows and columns of a source that suit a table to work by hand, and draws among them."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Bools, Floats, Ints
from ..base.errors import TreelabError, listing
from ..base.notes import Note, Setting
from ..data.columns import Column, blanks
from ..data.dataset import Dataset

MOST_CLASSES = 3
MOST_LEVELS = 4
# A feature is left out if fewer of the rows than this can be drawn with it, as with names or a mostly blank column.
LEAST_USABLE_SHARE = 0.25
# A number with more values than this has a cut to try between nearly every two rows.
FEW_VALUES = 7
FEATURES = 3
# So many features are all kept, if the user named them.
MOST_NAMED_FEATURES = 5
# A source with fewer rows than this has too few subsets, so rows are made up from its cells.
SMALL_SOURCE = 50
MADE_ROWS = 2000
# The most rows of a large source that are drawn from.
MOST_POOL_ROWS = 20_000


def has_many_cuts(column: Column) -> bool:
    return not column.field.categorical and column.distinct > FEW_VALUES


def _among_commonest(column: Column, most: int) -> Bools:
    """Which rows hold one of the column's commonest categories. Every number counts."""
    is_known = ~blanks(column.values)
    if not column.field.categorical:
        return is_known
    counts = np.bincount(column.values[is_known], minlength=len(column.field.levels))
    return np.isin(column.values, np.argsort(-counts, kind="stable")[:most])


def _chances(dataset: Dataset) -> Floats:
    cases = np.ones(len(dataset)) if dataset.counts is None else dataset.counts
    return np.asarray(cases / cases.sum())


def _made_up(source: Dataset, generator: np.random.Generator) -> Dataset:
    """Rows whose every cell comes from some row of the same class, or in regression of the same half of the target."""
    target = source.target.values
    kinds = target > np.median(target) if source.schema.regression else target
    chances = _chances(source)
    patterns = generator.choice(len(source), MADE_ROWS, p=chances)

    def mixed(column: Column) -> Column:
        donors = patterns.copy()
        for kind in np.unique(kinds):
            alike = np.flatnonzero(kinds[patterns] == kind)
            donors[alike] = generator.permutation(patterns[alike])
        return column.take(donors)

    return Dataset.of([mixed(column) for column in source.features], source.target.take(patterns))


@dataclass(frozen=True, eq=False)
class Pool:
    """Each row is one case, and has no weight."""

    dataset: Dataset
    # For each feature that may be drawn, which rows may be drawn with it.
    usable: dict[int, Bools]
    keeps_all_features: bool
    notes: list[Note]

    @classmethod
    def of(cls, source: Dataset, generator: np.random.Generator, *, named: bool, with_blanks: bool) -> "Pool":
        """`named` says that the user chose the features."""
        notes = []
        if source.weights is not None:
            notes.append(Note("The variants' rows have no weights.", code="variants-unweighted"))
        if len(source.schema.classes) > MOST_CLASSES:
            source = source.take(np.flatnonzero(_among_commonest(source.target, MOST_CLASSES)))
            text = f"The variants keep to the commonest classes: {listing(source.schema.classes)}."
            notes.append(Note(text, code="variants-classes"))
        if len(source) < SMALL_SOURCE:
            dataset = _made_up(source, generator)
            text = (
                "The source has few rows, so the variants' rows are made up, from the cells of rows with a like target."
            )
            notes.append(Note(text, code="variants-made-up"))
        elif source.counts is not None or len(source) > MOST_POOL_ROWS:
            dataset = source.take(generator.choice(len(source), MOST_POOL_ROWS, p=_chances(source)))
        else:
            dataset = source
        dataset = Dataset.of(dataset.features, dataset.target)

        usable = {}
        for feature, column in enumerate(dataset.features):
            rows = _among_commonest(column, MOST_LEVELS)
            if column.distinct > 1 and rows.mean() >= LEAST_USABLE_SHARE:
                usable[feature] = rows | blanks(column.values) if with_blanks else rows
        if unfit := [column.name for feature, column in enumerate(dataset.features) if feature not in usable]:
            text = f"{listing(unfit)}: one value, too many categories or too many blanks for a small table."
            if not usable:
                raise TreelabError(f"No variant can be drawn. {text}", code="no-variants")
            notes.append(Note(f"The variants leave out {text}", code="variants-features"))
        if not with_blanks and any(dataset.features[feature].missing for feature in usable):
            notes.append(Note("The variants have no blanks; ", Setting("missing"), " lets them in.", code="no-blanks"))
        return cls(dataset, usable, named and len(usable) <= MOST_NAMED_FEATURES, notes)

    def draw_features(self, generator: np.random.Generator) -> list[int]:
        """A few, in the source's order. Those with many cuts are most of the work, so one is enough if it can be."""
        if self.keeps_all_features:
            return list(self.usable)
        shuffled = generator.permutation(list(self.usable)).tolist()
        laborious = [feature for feature in shuffled if has_many_cuts(self.dataset.features[feature])]
        spared = laborious[1:] if len(laborious) < len(shuffled) else laborious[2:]
        return sorted([feature for feature in shuffled if feature not in spared][:FEATURES])

    def rows_for(self, features: list[int]) -> Ints:
        return np.flatnonzero(np.all([self.usable[feature] for feature in features], axis=0))

    def table(self, features: list[int], rows: Ints) -> Dataset:
        """A table of its own, whose rows are numbered afresh."""
        narrow = replace(self.dataset, features=[self.dataset.features[feature] for feature in features])
        return replace(narrow.take(rows), rows=np.arange(len(rows)))
