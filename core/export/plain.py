"""The tree as indented text, and as if-then rules."""

from collections.abc import Iterator

from ..base.errors import counted
from ..base.progress import checkpoint
from ..base.text import amount, figure, percent
from ..explain.event_rates import rate_of
from ..explain.labels import Words, measure_name, share_of_answer, size_of
from ..explain.rules import if_then, leaf_conditions
from ..tree.node import Node
from ..tree.tree import Tree
from .request import Export, ExportRequest

# Deeper lines give their depth as a number, or a chain's indentation would grow as its square.
MOST_INDENTS = 30
# The guides beside a node itself and beside its ancestors: where more siblings follow, and after the last.
JOINING = ("├─ ", "└─ ")
PASSING = ("│  ", "   ")


def guides_to(node: Node, levels: int, width: int = 3) -> str:
    """The lines that tie a node to its parent, and carry its nearest ancestors' lines past it."""
    right_to_left: list[str] = []
    while len(right_to_left) < levels and (parent := node.parent) is not None:
        going_on, ending = PASSING if right_to_left else JOINING
        guide = ending if node.is_last_child else going_on
        right_to_left.append(guide[:width])
        node = parent
    return "".join(reversed(right_to_left))


def _answer(words: Words, leaf: Node, event: int | None) -> str:
    """With its share, unless the event's rate has told that."""
    is_told = event is not None and (leaf.prediction == event or len(words.schema.classes) == 2)
    return words.answer(leaf.prediction) if is_told else words.prediction_of(leaf)


def tree_lines(words: Words, tree: Tree, depth: int | None = None, event: int | None = None) -> Iterator[str]:
    for node in tree.root.walk(depth):
        checkpoint()
        figures = size_of(node) if event is None else f"{size_of(node)}, {rate_of(words, node, event)}"
        line = f"{guides_to(node, MOST_INDENTS)}{words.branch_to(node)}  [{figures}]"
        if node.depth > MOST_INDENTS:
            line = f"⋯{node.depth} {line}"
        if node.is_leaf:
            line += f"  → {_answer(words, node, event)}"
        elif node.depth == depth:
            line += f"  … {counted(node.leaves_below, 'leaf', 'leaves')} below"
        if node.by_hand:
            line += "  (by hand)"
        yield line


def _surrogate_lines(words: Words, tree: Tree) -> Iterator[str]:
    """Each split is named by its line, counting the root as 1."""
    for line, node in enumerate(tree.root.walk(), 1):
        if node.has_surrogates and node.split is not None:
            feature = words.feature(node.split.feature)
            yield f"At node {line} ({words.branch_to(node)}), on {feature}: {words.surrogates_of(node)}"


def as_text(request: ExportRequest) -> Export:
    words, tree = request.words(), request.single
    outline = tree_lines(words, tree, request.depth, request.event)
    return Export.of([request.heading, "", *outline, "", *request.legend, *_surrogate_lines(words, tree)])


def _support(leaf: Node, root: Node) -> str:
    if leaf.rows_known:
        return f"support {amount(leaf.rows)} ({percent(leaf.rows / root.rows)})"
    return f"weighted support {amount(leaf.weight)} ({percent(leaf.weight / root.weight)})"


def as_rules(request: ExportRequest) -> Export:
    words, tree = request.words(), request.single
    event = request.event
    lines = [f"# {request.heading}", *(f"# {line}" for line in request.legend)]
    for leaf, conditions in leaf_conditions(tree):
        checkpoint()
        if tree.schema.regression:
            quality = f"{measure_name(request.model.criterion.noun, leaf.is_weighted)} {figure(leaf.impurity)}"
        else:
            quality = f"confidence {share_of_answer(leaf)}"
        if event is not None:
            quality += f", {rate_of(words, leaf, event)}"
        lines.append(f"{if_then(words, leaf, conditions)}  [{_support(leaf, tree.root)}, {quality}]")
    lines += [f"# {line}" for line in _surrogate_lines(words, tree)]
    return Export.of(lines)
