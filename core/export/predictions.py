"""A model's answers for a table, as new columns beside the table's own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from operator import itemgetter

import numpy as np

from ..base.arrays import Array, Bools, Floats
from ..base.errors import TreelabError, counted, did_you_mean, listing
from ..base.notes import Note, Part, Setting
from ..base.text import figure, percent
from ..data.columns import ColumnKind, as_floats, blanks
from ..data.dataset import LARGEST, Schema
from ..experiment.metrics import headline_figure, headline_name
from ..experiment.other_weights import RowWeights
from ..experiment.unseen_classes import UNSEEN_CLASSES
from ..explain.labels import Words, measure_name
from ..io.cells import Cells, Listed, Typed
from ..io.exposure import rate_note
from ..io.table import Table
from ..io.writing import Output, codes_as_text
from ..models.model import Model
from ..tree.node import Node
from ..tree.routing import Rows, Visits, visits_in_batches
from ..tree.tree import Tree
from .leaves import leaf_numbers, require_one_tree

# How many of a fractional row's paths are spelt out.
MOST_PATHS = 4


@dataclass(frozen=True)
class Wanted:
    """Which columns the output has."""

    proba: bool = False
    explain: bool = False
    keep: tuple[str, ...] | None = None
    name: str = "prediction"
    leaf: bool = False


class _Paths:
    """Each node's path is worded once, from its parent's."""

    def __init__(self, words: Words, tree: Tree) -> None:
        self._words, self._tree = words, tree
        self._steps_to: dict[int, str] = {}

    def _step(self, node: Node) -> str:
        branch = self._words.branch_to(node)
        return f"({branch})" if self._words.blanks_to(node) else branch

    def to_leaf(self, number: int) -> str:
        """Such as 'Sex = male and (Age > 6.5 or blank) → 0 (83%)'."""
        leaf = self._tree.node(number)
        if leaf.is_root:
            return f"{self._step(leaf)} → {self._words.prediction_of(leaf)}"
        unworded = []
        node = leaf
        while node.id not in self._steps_to and (parent := node.parent):
            unworded.append(node)
            node = parent
        steps = self._steps_to.get(node.id)
        for node in reversed(unworded):
            steps = f"{steps} and {self._step(node)}" if steps else self._step(node)
            self._steps_to[node.id] = steps
        return f"{steps} → {self._words.prediction_of(leaf)}"


def _blend_words(paths: Sequence[str], fractions: Sequence[float]) -> str:
    """One row's paths, the heaviest first."""
    if len(paths) == 1:
        return paths[0]
    heaviest_first = sorted(zip(paths, fractions, strict=True), key=itemgetter(1), reverse=True)
    parts = [f"{percent(fraction)} by {path}" for path, fraction in heaviest_first[:MOST_PATHS]]
    if len(paths) > MOST_PATHS:
        parts.append(f"and {len(paths) - MOST_PATHS} more")
    return "; ".join(parts)


def explanations(tree: Tree, rows: Rows) -> Listed:
    """Each row's path in words. A row with a blank says so where the path does not, and may take several."""
    words = Words(tree.schema)
    path_to = cache(_Paths(words, tree).to_leaf)
    with_blanks = _features_with_blanks(tree, rows)
    texts: list[str] = []
    for found in visits_in_batches(tree, rows):
        texts += _row_words([path_to(leaf) for leaf in found.leaf.tolist()], found)
        for feature, is_blank, is_past_a_split in with_blanks:
            for row in np.unique(found.row[is_blank[found.row] & is_past_a_split[found.leaf]]).tolist():
                texts[row] += f" [{words.feature(feature)} is blank or unseen]"
    return Listed.of(texts)


def _row_words(paths: list[str], found: Visits) -> list[str]:
    """One text for each row, from one for each visit."""
    _, first_visits = np.unique(found.row, return_index=True)
    if len(first_visits) == len(paths):
        return paths
    fractions = found.fraction.tolist()
    spans = pairwise([*first_visits.tolist(), len(paths)])
    return [_blend_words(paths[start:stop], fractions[start:stop]) for start, stop in spans]


def _features_with_blanks(tree: Tree, rows: Rows) -> list[tuple[int, Bools, Bools]]:
    """Each feature that some row lacks, with those rows, and the nodes that lie past a split on it."""
    return [
        (feature, is_blank, tree.below(tree.splits_on(feature)))
        for feature in tree.used
        if (is_blank := blanks(rows.values[feature])).any()
    ]


def _score_note(model: Model, table: Table, said: Array, by_row: RowWeights) -> list[Note]:
    """The score, if the table has the target too. Predicting does not need it, so a bad one stops nothing."""
    target = model.schema.target
    if target.exposure:
        # An error in rates means little unless each row is weighted by its exposure.
        return [rate_note(target.name, target.exposure)]
    try:
        truth = table.target_like(target)
    except TreelabError:
        return []
    known = ~blanks(truth.values) & (by_row.weights > 0)
    actual, said = as_floats(truth.values)[known], said[known]
    if not len(actual) or np.abs(actual - said).max() > LARGEST:
        return []
    regression = model.schema.regression
    cases = by_row.cases[known]
    name = measure_name(headline_name(regression), by_row.are_uneven)
    score = f"{name} {figure(headline_figure(regression, said, actual, by_row.weights[known]))}"
    rows = counted(cases.sum(), "row")
    text = f"{score} on the {rows} with a known {truth.name}; rows that were in training flatter it"
    notes = [Note(text, code="scored-on-known-rows")]
    classes = model.schema.classes
    if unseen := truth.field.levels[len(classes) :]:
        wrong = counted(cases[actual >= len(classes)].sum(), "row")
        names = listing([f"'{name}'" for name in unseen])
        text = f"Training never saw {names} as {truth.name}, so the model is wrong on {wrong}."
        notes.append(Note(text, did_you_mean(unseen[0], classes), code=UNSEEN_CLASSES))
    return notes


def _answer_columns(schema: Schema, name: str, said: Array, shares: Floats | None) -> dict[str, Cells]:
    if schema.regression:
        return {name: Typed(ColumnKind.NUMERIC, said)}
    columns: dict[str, Cells] = {name: codes_as_text(Listed(list(schema.classes), said))}
    if shares is not None:
        for code, label in enumerate(schema.classes):
            columns[f"p_{label}"] = Typed(ColumnKind.NUMERIC, shares[:, code])
    return columns


def _apart_from(names: list[str], new_names: Collection[str]) -> tuple[list[str], list[Note]]:
    """The input's column names, with a suffix on those that a new column takes; and a note if there are any."""
    clashing = [name for name in names if name in new_names]
    if not clashing:
        return names, []
    suffix = "_input"
    while any(name + suffix in (*names, *new_names) for name in clashing):
        suffix += "_"
    note = Note(f"The input's own {listing(clashing)} is kept, with {suffix} after its name", code="input-renamed")
    return [name + suffix if name in new_names else name for name in names], [note]


def require_classes(schema: Schema) -> None:
    if schema.regression:
        raise TreelabError(
            Setting("proba"), " gives class shares, and this model predicts a number.", code="needs-classes"
        )


def predict_table(
    model: Model, table: Table, wanted: Wanted, by_row: RowWeights | None = None
) -> tuple[Output, list[Part]]:
    """The output, and notes on how the table was read and on its score."""
    schema, sheet = model.schema, table.sheet
    if wanted.proba:
        require_classes(schema)
    if wanted.leaf:
        require_one_tree(model.trees)
    if wanted.explain and len(model.trees) > 1:
        raise TreelabError(
            Setting("explain"), " follows one tree's path, and this model is a forest.", code="needs-one-tree"
        )
    kept = list(range(len(sheet.names))) if wanted.keep is None else table.names.find_all(wanted.keep)
    rows, columns = model.read(table)
    shares = model.answer(rows) if wanted.proba else None
    said = model.predict(rows) if shares is None else model.decided(shares)
    new = _answer_columns(schema, wanted.name, said, shares)
    if wanted.leaf:
        if "leaf" in new:
            raise TreelabError(Setting("leaf"), " adds the column 'leaf', so the prediction needs another name.")
        new["leaf"] = Typed(ColumnKind.NUMERIC, leaf_numbers(model.trees[0], rows))
    if wanted.explain:
        new["explanation"] = explanations(model.trees[0], rows)

    names, renaming_notes = _apart_from([sheet.names[index] for index in kept], new)
    codes = {table.names.get(field.name) for field in (*schema.features, schema.target) if field.categorical}
    cells = [codes_as_text(sheet.cells[index]) if index in codes else sheet.cells[index] for index in kept]
    output = Output([*names, *new], [*cells, *new.values()], len(table), sheet, kept)
    score_notes = _score_note(model, table, said, by_row or RowWeights.even(len(table)))
    return output, [*table.notes(columns), *renaming_notes, *score_notes]
