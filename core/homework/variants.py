"""A small table for each student.

A table is drawn at random, and then mended: a row of the node that is at fault gives way to another, until none is.
Each variant follows from the seed and the variants before it, so asking for more leaves the first ones as they were.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from ..analysis.gains import GainTable
from ..analysis.split_counts import NodeRows
from ..base.arrays import Ints
from ..base.errors import TreelabError
from ..base.notes import Note, Setting
from ..base.progress import checkpoint, stage
from ..data.dataset import Dataset
from ..explain.labels import Words
from ..growing.training_set import TrainingSet
from ..pruning.record import Method
from ..settings.choices import Choices
from ..settings.model_settings import Settings
from .clarity import has_clear_answer, has_clear_way, has_clear_winner, is_pointless
from .exercise import Exercise, by_hand, require_something_to_learn
from .pool import Pool, has_many_cuts
from .pruning import method_asked, unroutable_rows

MOST_VARIANTS = 500
# A table's rows, and fewer where the sums are longer: with many cuts to try, or in regression.
ROWS = 12
FEWER_ROWS = 9
VALIDATION_ROWS = 6
# How many rows they are picked from.
SPARE_ROWS = 60
MOST_SPLITS = 4
# A regression tree would otherwise grow a leaf for each row.
REGRESSION_DEPTH = 2
# So many variants in a row have different trees.
NEIGHBOURHOOD = 3
DRAWS = 60
MENDS = 12


class Fault(Enum):
    """Why a table will not do. Each value ends the sentence 'Most of the tables that were tried …'."""

    FEW_ROWS = "had too few rows with no blank and no rare category"
    ONE_SIDED = "had nearly the same target in every row"
    IDLE_FEATURE = "had a feature that cannot split the root"
    POINTLESS = "had a split that changes no prediction"
    NO_WAY = "had no clear way down the tree for a new row"
    NO_WINNER = "had a node where no split wins clearly, as when two features say the same"
    NO_ANSWER = "had a leaf where no class leads"
    TOO_SMALL = "gave a tree of a single split or none"
    TOO_LARGE = f"gave a tree of more than {MOST_SPLITS} splits"
    LIKE_ANOTHER = "had the answer of another variant"


@dataclass(frozen=True)
class Flaw:
    fault: Fault
    node: int = 0


@dataclass(frozen=True)
class Variants:
    exercises: list[Exercise]
    notes: list[Note]


def _root_answer(exercise: Exercise) -> str:
    """The feature that wins at the root, or its split if there is no other."""
    table = exercise.root_gains
    assert table.winner is not None
    words = Words(exercise.training_set.schema)
    split = table.split(table.winner)
    return words.named(split) if split and len(table) == 1 else words.feature(table.winner)


def _tree_answer(exercise: Exercise) -> list[tuple[str, str]]:
    words = Words(exercise.tree.schema)
    return [(words.branch_to(node), words.answer(node.prediction)) for node in exercise.tree if node.is_leaf]


def _cells(exercise: Exercise) -> list[tuple[str, ...]]:
    """The table's rows, whatever their order."""
    dataset = exercise.training_set.dataset
    return sorted(tuple(each.show(row) for each in (*dataset.features, dataset.target)) for row in range(len(dataset)))


def _is_one_sided(dataset: Dataset) -> bool:
    _, counts = np.unique(dataset.target.values, return_counts=True)
    return bool(counts.max() > 0.75 * len(dataset))


def _least_splits(exercise: Exercise) -> int:
    """Two, so that there is a node below the root to work, unless the settings or a lone feature rule that out."""
    settings = exercise.training_set.settings
    is_stump = settings.max_depth == 1 or settings.max_leaf_nodes == 2 or len(exercise.root_gains) == 1
    return 1 if is_stump else 2


def _flaw(exercise: Exercise, earlier: Sequence[Exercise]) -> Flaw | None:
    """The cheap checks come first."""
    if np.isnan(exercise.root_gains.deciding.values).any():
        return Flaw(Fault.IDLE_FEATURE)
    if not has_clear_winner(exercise.root_gains):
        return Flaw(Fault.NO_WINNER)
    if earlier and _root_answer(exercise) == _root_answer(earlier[-1]):
        return Flaw(Fault.LIKE_ANOTHER)
    tree = exercise.tree
    splits = len(tree) - tree.leaves
    if splits < _least_splits(exercise):
        return Flaw(Fault.TOO_SMALL)
    for node in tree:
        if node.is_leaf:
            if not has_clear_answer(node):
                return Flaw(Fault.NO_ANSWER, node.id)
        elif is_pointless(node):
            return Flaw(Fault.POINTLESS, node.id)
        elif not node.is_root and not has_clear_winner(GainTable.at(exercise.training_set, tree, node.id)):
            return Flaw(Fault.NO_WINNER, node.id)
    if splits > MOST_SPLITS:
        return Flaw(Fault.TOO_LARGE)
    validation = exercise.training_set.dataset.validation
    if not has_clear_way(tree, exercise.new_row) or (validation and not has_clear_way(tree, validation.features)):
        return Flaw(Fault.NO_WAY)
    if _tree_answer(exercise) in map(_tree_answer, earlier[1 - NEIGHBOURHOOD :]):
        return Flaw(Fault.LIKE_ANOTHER)
    if _cells(exercise) in map(_cells, earlier):
        return Flaw(Fault.LIKE_ANOTHER)
    return None


def _rows_at_fault(exercise: Exercise, flaw: Flaw) -> Ints:
    """Their places in the table. An empty leaf answers as its parent, so there any row may be to blame."""
    if flaw.node and exercise.tree.node(flaw.node).rows:
        return NodeRows.at(exercise.training_set, exercise.tree, flaw.node).sample.rows
    return np.arange(len(exercise.training_set.dataset))


def _row_count(pool: Pool, features: list[int]) -> int:
    is_laborious = any(has_many_cuts(pool.dataset.features[feature]) for feature in features)
    return FEWER_ROWS if is_laborious or pool.dataset.schema.regression else ROWS


def _refusal(number: int, faults: Counter[Fault]) -> TreelabError:
    [(commonest, _)] = faults.most_common(1)
    text = (
        f"Variant {number} cannot be drawn: most of the {faults.total():,} tables that were tried {commonest.value}. "
    )
    if number == 1:
        return TreelabError(text, "Try other ", Setting("features"), " or looser limits on size.", code="no-variants")
    fewer = Setting("variants", number - 1)
    return TreelabError(text, "Give ", fewer, ", or try other ", Setting("features"), ".", code="no-variants")


def _with_validation(table: Dataset, others: Dataset) -> Dataset | None:
    """The table with the first few of the other rows that can go down its tree. None if there are too few."""
    fit = np.flatnonzero(~np.isin(others.rows + 1, unroutable_rows(table, others)))
    if len(fit) < VALIDATION_ROWS:
        return None
    numbered_on = len(table) + np.arange(VALIDATION_ROWS)
    return replace(table, validation=replace(others.take(fit[:VALIDATION_ROWS]), rows=numbered_on))


def _next_variant(pool: Pool, settings: Settings, pruning: Method | None, earlier: Sequence[Exercise]) -> Exercise:
    number = len(earlier) + 1
    generator = np.random.default_rng([settings.seed, number])
    faults: Counter[Fault] = Counter()
    for _ in range(DRAWS):
        features = pool.draw_features(generator)
        usable = pool.rows_for(features)
        size = _row_count(pool, features)
        if len(usable) <= size:
            faults[Fault.FEW_ROWS] += 1
            continue
        rows = generator.choice(usable, size, replace=False)
        for _ in range(MENDS):
            checkpoint()
            spare = usable[~np.isin(usable, rows)]
            table: Dataset | None = pool.table(features, rows)
            if table and pruning:
                table = _with_validation(table, pool.table(features, generator.permutation(spare)[:SPARE_ROWS]))
            if table is None:
                faults[Fault.FEW_ROWS] += 1
                break
            if table.schema.regression and not table.target.values.any():
                # Rare counts often give such a draw, and Poisson deviance would refuse it.
                faults[Fault.ONE_SIDED] += 1
                break
            exercise = Exercise(TrainingSet(table, settings), number, pruning)
            flaw = Flaw(Fault.ONE_SIDED) if _is_one_sided(table) else _flaw(exercise, earlier)
            if flaw is None:
                return exercise
            faults[flaw.fault] += 1
            rows[generator.choice(_rows_at_fault(exercise, flaw))] = generator.choice(spare)
    raise _refusal(number, faults)


def check_count(count: int) -> None:
    if not 1 <= count <= MOST_VARIANTS:
        raise TreelabError(Setting("variants"), f" takes a number from 1 to {MOST_VARIANTS}, not {count}.")


def draw_variants(source: Dataset, choices: Choices, count: int) -> Variants:
    require_something_to_learn(source)
    if source.validation is not None:
        raise TreelabError(
            "Each variant draws validation rows of its own. Leave out ",
            Setting("validation_rows" if choices.scoring.validation_rows else "validation"),
            ".",
            code="no-variants",
        )
    pruning = method_asked(choices.settings)
    settings = by_hand(choices.settings, source.schema.regression)
    if source.schema.regression and not (settings.max_depth or settings.max_leaf_nodes):
        settings = replace(settings, max_depth=REGRESSION_DEPTH)
    generator = np.random.default_rng(settings.seed)
    pool = Pool.of(source, generator, named=bool(choices.columns.features), with_blanks=settings.missing is not None)
    exercises: list[Exercise] = []
    with stage("Drawing variants", count) as progress:
        for _ in range(count):
            exercises.append(_next_variant(pool, settings, pruning, exercises))
            progress.advance()
    return Variants(exercises, pool.notes)
