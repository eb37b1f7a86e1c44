"""A model's answers for a table, as new columns beside the table's own."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..base.arrays import Array, Ints
from ..base.errors import TreelabError, counted, listing
from ..base.text import figure, percent
from ..data.columns import ColumnKind, as_floats, blanks
from ..data.dataset import LARGEST
from ..explain.labels import Words
from ..io.cells import Cells, Listed, Typed
from ..io.table import Table
from ..io.writing import Output
from ..models.model import Model
from ..tree.routing import Rows, visits
from ..tree.tree import Tree, decided

# How many of a fractional row's paths are spelt out.
MOST_PATHS = 4


@dataclass(frozen=True)
class Wanted:
    proba: bool = False
    explain: bool = False
    keep: tuple[str, ...] | None = None
    name: str = "prediction"


def path_words(words: Words, tree: Tree, leaf: int) -> str:
    nodes = tree.lineage(leaf)[1:]
    steps = [f"({words.branch(tree, n)})" if words.blanks(tree, n) else words.branch(tree, n) for n in nodes] or [
        "all rows"
    ]
    return f"{' and '.join(steps)} → {words.prediction(tree, leaf)}"


def explanations(tree: Tree, rows: Rows) -> Listed:
    """Each row's path in words. A row with a blank says so where the path does not, and may take several."""
    words, found = Words(tree.schema), visits(tree, rows)
    paths = {leaf: path_words(words, tree, leaf) for leaf in np.unique(found.leaf).tolist()}
    texts = [paths[leaf] for leaf in found.leaf.tolist()]
    if len(texts) > rows.size:
        edges, fractions = (np.searchsorted(found.row, np.arange(rows.size + 1)).tolist(), found.fraction.tolist())

        def blended(start: int, stop: int) -> str:
            largest = sorted(range(start, stop), key=lambda visit: -fractions[visit])
            parts = [f"{percent(fractions[visit])} by {texts[visit]}" for visit in largest[:MOST_PATHS]]
            return "; ".join(parts) + f"; and {len(largest) - len(parts)} more" * (len(largest) > len(parts))

        texts = [texts[start] if stop == start + 1 else blended(start, stop) for start, stop in pairwise(edges)]
    for feature, blank_rows in _blank_on_path(tree, rows, found.row, found.leaf).items():
        for row in blank_rows.tolist():
            texts[row] += f" [{words.feature(feature)} is blank or unseen]"
    return Listed.of(texts)


def _blank_on_path(tree: Tree, rows: Rows, row: Ints, leaf: Ints) -> dict[int, Ints]:
    """For each feature, the rows that are blank in it and meet a split on it."""
    nodes, result = tree.nodes, {}
    tested = np.append(tree.tests.feature, -1)[np.where(tree.is_leaf, -1, nodes.first_test)]
    for feature in tree.used:
        if (blank := blanks(rows.values[feature])).any():
            result[feature] = np.unique(row[blank[row] & tree.below(tested == feature)[leaf]])
    return result


def _score_note(model: Model, table: Table, said: Array) -> list[str]:
    """The score, if the table has the target too. Predicting does not need it, so a bad one stops nothing."""
    try:
        truth = table.target_like(model.schema.target)
    except TreelabError:
        return []
    known = ~blanks(truth.values)
    misses = as_floats(truth.values)[known] - said[known]
    if not len(misses) or np.abs(misses).max() > LARGEST:
        return []
    score = (
        f"RMSE {figure(np.sqrt(np.mean(misses**2)))}"
        if model.schema.regression
        else f"accuracy {figure(np.mean(misses == 0))}"
    )
    return [
        f"{score} on the {counted(len(misses), 'row')} with a known {truth.name}; rows that were in training flatter it"
    ]


def predict_table(model: Model, table: Table, wanted: Wanted) -> tuple[Output, list[str]]:
    """The output, and notes on how the table was read."""
    schema = model.schema
    if wanted.proba and schema.regression:
        raise TreelabError("--proba gives class shares, and this model predicts a number.")
    if wanted.explain and len(model.trees) > 1:
        raise TreelabError("--explain follows one tree's path, and this model is a forest.")
    kept = list(range(len(table.sheet.names))) if wanted.keep is None else table.names.find_all(wanted.keep)
    rows, columns = model.read(table)
    answers = model.answer(rows) if wanted.proba else None
    said = model.predict(rows) if answers is None else decided(schema, answers)
    new: dict[str, Cells] = {
        wanted.name: Typed(ColumnKind.NUMERIC, said) if schema.regression else Listed(list(schema.classes), said)
    }
    if answers is not None:
        new |= {f"p_{name}": Typed(ColumnKind.NUMERIC, answers[:, code]) for code, name in enumerate(schema.classes)}
    if wanted.explain:
        new["explanation"] = explanations(model.trees[0], rows)
    names, notes = [table.sheet.names[index] for index in kept], table.notes(columns)
    if clashing := [name for name in names if name in new]:
        suffix = "_input"
        while any(name + suffix in (*names, *new) for name in clashing):
            suffix += "_"
        names = [name + suffix * (name in new) for name in names]
        notes.append(f"The input's own {listing(clashing)} is kept, with {suffix} after its name")
    native = table.sheet.native
    originals = (
        native.select(kept).columns if native is not None and native.num_columns == len(table.sheet.names) else ()
    )
    return Output(
        [*names, *new], [*(table.sheet.cells[index] for index in kept), *new.values()], len(table), originals
    ), notes + _score_note(model, table, said)
