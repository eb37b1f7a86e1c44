"""Other rows set against a tree's segments: whether they fall as the training rows did, and fare as expected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.drift import psi_term
from ..analysis.segments import Segments, Tally
from ..analysis.targeting import Targeting
from ..base.arrays import Floats
from ..base.errors import TreelabError, counted, did_you_mean, listing
from ..base.notes import Note
from ..data.columns import Column, blanks
from ..data.dataset import Dataset
from ..io.table import Table
from ..models.model import Model
from ..tree.routing import Rows, visits_in_batches
from .model_file import Saved
from .other_weights import counts_for, weight_column_for
from .unseen_classes import UNSEEN_CLASSES


@dataclass(frozen=True)
class Arrivals:
    """The other rows in one segment, or in all."""

    rows: float
    share: float
    psi: float
    # Those of the rows that have a label, and the events that the training rates lead one to expect among them.
    labelled: Tally
    expected: float


@dataclass(frozen=True, eq=False)
class SignOff:
    # In the order of the segments.
    by_segment: Sequence[Arrivals]
    total: Arrivals
    # NaN unless the labels hold both events and other rows.
    ks: float
    auc: float

    @property
    def has_labels(self) -> bool:
        return self.total.labelled.rows > 0


@dataclass(frozen=True, eq=False)
class OtherRows:
    """Rows to set against the training rows."""

    rows: Rows
    target: Column | None
    # The cases that each row stands for; None is one each.
    counts: Floats | None
    # What a case weighs, with its exposure, in a regression's means. An event's figures are of true rows.
    weights: Floats | None = None

    @classmethod
    def of(cls, model: Model, dataset: Dataset) -> "OtherRows":
        return cls(model.rows_of(dataset), dataset.target, dataset.counts, dataset.weights)

    @classmethod
    def read(
        cls, saved: Saved, table: Table, target: Column | None, weights: Floats | None = None
    ) -> tuple["OtherRows", list[Note]]:
        """A table's rows, and the notes on how they were read. `weights` stand in for a column of the table."""
        if not len(table):
            raise TreelabError(f"There are no rows in {table.name} to set against the training rows.")
        rows, columns = saved.model.read(table)
        counts, count_notes = counts_for(saved, table)
        notes = [*table.notes(columns), *count_notes, *_label_notes(saved.model.schema.classes, target)]
        if target is None or not saved.model.schema.regression:
            return cls(rows, target, counts), notes
        weights, weight_notes = _weights(saved, table, target, weights)
        return cls(rows, target, counts, weights), notes + weight_notes

    @property
    def cases(self) -> Floats:
        return np.ones(self.rows.size) if self.counts is None else self.counts

    @property
    def labelled_cases(self) -> Floats:
        if self.target is None:
            return np.zeros(self.rows.size)
        return np.where(blanks(self.target.values), 0.0, self.cases)


def sign_off(segments: Segments, other: OtherRows) -> SignOff:
    """A row is scored by the training rate of its leaf, or by its answer where constraints may overrule that."""
    tree, rows = segments.tree, other.rows
    cases, labelled_cases = other.cases, other.labelled_cases
    is_event = np.zeros(rows.size, bool)
    if other.target is not None:
        is_event = other.target.coded_as(tree.schema.target) == segments.event
    rates = np.zeros(len(tree))
    for segment in segments.ranked:
        rates[segment.leaf.id] = segment.leaf.rates[segments.event]
    leaf_scores = tree.answers[:, segments.event] if tree.is_banded else rates

    arrived, labelled, events = np.zeros((3, len(tree)))
    scores = np.zeros(rows.size)
    for found in visits_in_batches(tree, rows):
        labelled_parts = found.fraction * labelled_cases[found.row]
        arrived += np.bincount(found.leaf, found.fraction * cases[found.row], len(tree))
        labelled += np.bincount(found.leaf, labelled_parts, len(tree))
        events += np.bincount(found.leaf, labelled_parts * is_event[found.row], len(tree))
        np.add.at(scores, found.row, found.fraction * leaf_scores[found.leaf])

    size = float(cases.sum())
    by_segment = []
    for segment in segments.ranked:
        leaf = segment.leaf.id
        share = float(arrived[leaf] / size)
        tally = Tally(float(labelled[leaf]), float(events[leaf]))
        expected = float(tally.rows * rates[leaf])
        by_segment.append(Arrivals(float(arrived[leaf]), share, psi_term(segment.share, share), tally, expected))
    psi = sum(each.psi for each in by_segment)
    all_labelled = Tally(float(labelled_cases.sum()), float(labelled_cases @ is_event))
    total = Arrivals(size, 1.0, psi, all_labelled, float(labelled @ rates))
    ranking = Targeting.of_rows(scores, is_event, labelled_cases)
    return SignOff(by_segment, total, ranking.ks, ranking.auc)


def sign_off_held_out(segments: Segments, test: Dataset) -> SignOff:
    rows = Rows.of([segments.tree], test.features, len(test))
    return sign_off(segments, OtherRows(rows, test.target, test.counts))


def _weights(saved: Saved, table: Table, target: Column, given: Floats | None) -> tuple[Floats | None, list[Note]]:
    """Those of a regression's rows, which are refused if they or the targets could not have been trained on."""
    if given is None:
        column, notes = weight_column_for(saved, table)
        dataset = Dataset.of([], target, column)
    else:
        dataset, notes = replace(Dataset.of([], target), weights=given), []
    if saved.model.schema.target.exposure:
        dataset = dataset.weighted_by(table.exposure_for(saved.model.schema.target))
    if target.missing < len(table):
        # This only checks them: the rows without a target stay, since they count in the PSI.
        dataset.labelled()
    return dataset.weights, notes


def _label_notes(classes: Sequence[str], target: Column | None) -> list[Note]:
    """Refuses labels of which training saw none, since every rate would then be zero."""
    if target is None:
        return []
    notes = []
    if target.missing:
        text = f"{target.name} is blank in {counted(target.missing, 'row')}, which the actual figures leave out."
        notes.append(Note(text, code="blank-target"))
    unseen = [name for name in target.field.levels if name not in classes]
    if not unseen:
        return notes
    text = f"Training never saw {listing([repr(str(name)) for name in unseen])} as {target.name}"
    labels = np.unique(target.values[~blanks(target.values)]).tolist()
    if all(target.field.levels[code] not in classes for code in labels):
        raise TreelabError(
            f"{text}, and these rows have none of its classes: {listing(classes)}.", code="no-class-seen"
        )
    return [
        *notes,
        Note(f"{text}, so those rows are no events.", did_you_mean(unseen[0], classes), code=UNSEEN_CLASSES),
    ]


def labels_in(table: Table, model: Model) -> Column | None:
    target = model.schema.target
    return None if table.names.get(target.name) is None else table.target_like(target)
