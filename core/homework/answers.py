"""The key's answers, each with its working."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..analysis.gains import GainTable
from ..analysis.split_counts import NodeRows
from ..base.errors import counted
from ..base.text import amount, figure, percent
from ..criteria.entropy import ENTROPY
from ..explain.candidate_table import CandidateTable
from ..explain.labels import Words
from ..explain.leaf_reasons import why_leaf
from ..explain.lines import Line
from ..explain.reasons import average_name, why_feature
from ..explain.rules import rule_of
from ..explain.tables import Grid
from ..export.derivation.definitions import leaf_value_name
from ..export.derivation.growth import STOPPED_BY_GAINS
from ..export.derivation.measures import feature_lines, node_impurity, trial_lines
from ..export.document import Block, Drawing, Maths, Paragraph, Strong, Table, Working
from ..export.drawing import boxes
from ..export.request import ExportRequest
from ..models.model import Model
from ..pruning.record import UNPRUNED
from ..tree.node import Node
from ..tree.tree import Tree
from .exercise import MOST_ROWS, Exercise
from .pruning import pruned_by


def _words(exercise: Exercise) -> Words:
    return Words(exercise.training_set.schema)


def counts(exercise: Exercise) -> list[Block]:
    words, table = _words(exercise), exercise.root_gains
    if words.schema.regression:
        value = f"{leaf_value_name(exercise.training_set.criterion)} of {words.target} is {figure(table.value[0])}"
        return [Paragraph(f"There are {counted(table.size, 'row')}, and the {value}.")]
    by_weight = "" if exercise.training_set.dataset.weights is None else " By weight:"
    return [Paragraph(f"{counted(table.size, 'row')}.{by_weight} {words.counts(table.value.tolist())}.")]


def impurity(exercise: Exercise) -> list[Block]:
    table = exercise.root_gains
    if lines := node_impurity(table):
        return [Working(lines)]
    return [Paragraph(Maths(f"{exercise.training_set.criterion.symbol}(D) = {figure(table.impurity)}"))]


def _feature(words: Words, table: GainTable, feature: int) -> list[Block]:
    """Every split that the feature offers, if there is a choice, and the working of its best."""
    division = table.division(feature)
    if division is None:
        return [Paragraph(why_feature(words, table, feature).why)]
    blocks: list[Block] = []
    candidates = CandidateTable(words, table, [feature])
    if 1 < len(candidates) <= MOST_ROWS:
        blocks.append(Table(replace(candidates.grid(), title="")))
    return [*blocks, Paragraph(f"A = {words.named(division.split)}"), Working(feature_lines(words, table, division))]


def gain(exercise: Exercise, feature: int) -> list[Block]:
    return _feature(_words(exercise), exercise.root_gains, feature)


def summary_header(table: GainTable) -> list[str]:
    """The columns in which the features are compared. They follow from the algorithm alone."""
    return ["feature", "best split", *_figures(table)]


def _figures(table: GainTable) -> dict[str, Sequence[float]]:
    figures = {}
    if table.selects_by_ratio:
        figures["net gain" if table.penalises_cuts else ENTROPY.gain] = table.net_gain.tolist()
        figures["SplitInfo"] = table.information.tolist()
    return figures | {table.deciding.title: table.deciding.values.tolist()}


def _comparison(words: Words, table: GainTable) -> list[Block]:
    figures = _figures(table)
    rows = []
    for feature in range(len(table)):
        split = table.split(feature)
        brief = words.split(split) if split else why_feature(words, table, feature).brief
        rows.append([words.feature(feature), brief, *(figure(values[feature]) for values in figures.values())])
    header = summary_header(table)
    marked = [] if table.winner is None else [table.winner]
    blocks: list[Block] = [Table(Grid("", header, rows, range(len(header) - len(figures), len(header)), marked))]
    if table.winner is None:
        return blocks
    verdict = [f" wins. {why_feature(words, table, table.winner).why}"]
    if table.selects_by_ratio:
        verdict.append(f"The {average_name(table)} is {figure(table.average_gain)}.")
    for feature in range(len(table)):
        reason = why_feature(words, table, feature)
        if reason.code == "tie":
            verdict.append(f"{words.feature(feature)} ties with it, but is a later column.")
        elif reason.code == "below-average" and table.deciding.values[feature] > table.deciding.values[table.winner]:
            verdict.append(f"{words.feature(feature)} has a larger ratio, but gains less than the average.")
    return [*blocks, Paragraph(Strong(words.feature(table.winner)), " ".join(verdict))]


def root(exercise: Exercise) -> list[Block]:
    blocks = _comparison(_words(exercise), exercise.root_gains)
    if exercise.tree.root.is_leaf:
        blocks.append(Paragraph(f"The root stays a leaf. {why_leaf(exercise.training_set, exercise.tree, 0).why}"))
    return blocks


def _way_to(words: Words, node: Node) -> str:
    return " and ".join(map(words.branch_to, node.lineage()[1:])) or "the root"


def _held(exercise: Exercise, node: Node) -> str:
    """The node's rows by their numbers on the sheet, and what they hold."""
    training_set, words = exercise.training_set, _words(exercise)
    if not node.rows:
        return ""
    sample = NodeRows.at(training_set, exercise.tree, node.id).sample
    numbers = [
        f"{training_set.dataset.rows[row] + 1}" + ("" if fraction == 1 else f" (×{amount(fraction)})")
        for row, fraction in zip(sample.rows, sample.fraction, strict=True)
    ]
    held = "" if words.schema.regression else f"{words.classes_in(node)}; "
    noun = "Row" if len(numbers) == 1 else "Rows"
    return f"{noun} {', '.join(numbers)}: {held}{training_set.criterion.noun} {figure(node.impurity)}. "


def _drawing(exercise: Exercise, tree: Tree) -> Drawing:
    drawn, _ = boxes(ExportRequest(Model([tree], exercise.training_set.given, UNPRUNED)))
    return Drawing(drawn)


def _node(exercise: Exercise, node: Node) -> Iterator[Block]:
    words, training_set = _words(exercise), exercise.training_set
    opening = Strong(f"{_way_to(words, node)}.")
    held = _held(exercise, node)
    if node.is_leaf:
        why = why_leaf(training_set, exercise.tree, node.id).why
        yield Paragraph(opening, f" {held}{why} It predicts {words.answer(node.prediction)}.")
    else:
        yield Paragraph(opening, f" {held}".rstrip())
    if not node.is_leaf or node.stop in STOPPED_BY_GAINS:
        table = GainTable.at(training_set, exercise.tree, node.id)
        for feature in range(len(table)):
            if table.split(feature):
                yield from _feature(words, table, feature)
        yield from _comparison(words, table)


def nodes(exercise: Exercise) -> list[Block]:
    _, *below_root = exercise.tree.root.walk()
    return [block for node in below_root for block in _node(exercise, node)] or [
        Paragraph("The root is the only node.")
    ]


def tree(exercise: Exercise) -> list[Block]:
    return [_drawing(exercise, exercise.tree)]


def prediction(exercise: Exercise) -> list[Block]:
    words = _words(exercise)
    reached = exercise.new_row_leaves
    lines = []
    for number, fraction in zip(reached.leaf, reached.fraction, strict=True):
        leaf = exercise.tree.node(number)
        rule = rule_of(words, leaf)
        if fraction == 1:
            lines.append(Line("The row reaches this leaf", rule))
        else:
            lines.append(Line(f"{percent(fraction)} of the row", f"{rule}; the leaf says {words.prediction_of(leaf)}"))
    return [Working(lines), Paragraph(Strong(f"{words.target} = {words.answer(exercise.new_row_answer)}"))]


def pruning(exercise: Exercise) -> list[Block]:
    assert exercise.pruning is not None
    words = _words(exercise)
    pruned, trials = pruned_by(exercise.pruning, exercise.training_set, exercise.tree)
    blocks: list[Block] = []
    for trial in trials:
        assert trial.node.split is not None
        verdict = (
            "Keep it." if trial.is_kept else f"Make it a leaf that predicts {words.answer(trial.node.prediction)}."
        )
        split = f"The split on {words.feature(trial.node.split.feature)} at {_way_to(words, trial.node)}."
        lines = trial_lines(exercise.training_set.criterion, trial.effect)
        blocks += [Paragraph(Strong(split), f" {verdict}"), Working(lines)]
    return [*blocks, _drawing(exercise, pruned)]
