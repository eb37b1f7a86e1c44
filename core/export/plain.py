"""The tree as indented text, and as if-then rules."""

from collections.abc import Iterator

from ..base.errors import counted
from ..base.progress import checkpoint
from ..base.text import amount, figure, percent
from ..explain.labels import Words
from ..explain.rules import if_then, leaf_conditions
from ..tree.tree import Tree
from .request import Export, ExportRequest

# Deeper lines give their depth as a number, or a chain's indentation would grow as its square.
MOST_INDENTS = 30


def guides(tree: Tree, node: int, levels: int, width: int = 3) -> str:
    """The lines that tie a node to its parent, and carry its nearest ancestors' lines past it."""
    parts = []
    for level in range(min(int(tree.nodes.depth[node]), levels)):
        parent = int(tree.nodes.parent[node])
        last = node == tree.children(parent)[-1]
        parts.append((("   " if last else "│  ") if level else "└─ " if last else "├─ ")[:width])
        node = parent
    return "".join(reversed(parts))


def tree_lines(words: Words, tree: Tree, depth: int | None = None) -> Iterator[str]:
    below = tree.leaves_below
    for node in tree.walk(depth):
        checkpoint()
        line = f"⋯{tree.nodes.depth[node]} " if tree.nodes.depth[node] > MOST_INDENTS else ""
        line += (
            f"{guides(tree, node, MOST_INDENTS)}{words.branch(tree, node)}  [{counted(tree.nodes.rows[node], 'row')}]"
        )
        if tree.is_leaf[node]:
            line += f"  → {words.prediction(tree, node)}"
        elif tree.nodes.depth[node] == depth:
            line += f"  … {counted(below[node], 'leaf', 'leaves')} below"
        yield line + "  (by hand)" * bool(tree.by_hand[node])


def _surrogates(words: Words, tree: Tree) -> Iterator[str]:
    """Each split is named by its line, counting the root as 1."""
    for line, node in enumerate(tree.walk(), 1):
        if tree.nodes.tests[node] > 1:
            yield (
                f"At node {line} ({words.branch(tree, node)}), on {words.feature(tree.split(node).feature)}:"
                f" {words.surrogates(tree, node)}"
            )


def as_text(request: ExportRequest) -> Export:
    words, tree = request.words(), request.single
    return Export.of(
        [request.heading, "", *tree_lines(words, tree, request.depth), "", request.blanks, *_surrogates(words, tree)]
    )


def as_rules(request: ExportRequest) -> Export:
    words, tree = request.words(), request.single
    lines, nodes = [f"# {request.heading}", f"# {request.blanks}"], tree.nodes
    for leaf, conditions in leaf_conditions(tree):
        checkpoint()
        support = f"support {amount(nodes.rows[leaf])} ({percent(nodes.weight[leaf] / nodes.weight[0])})"
        if tree.schema.regression:
            quality = f"{request.model.criterion.noun} {figure(nodes.impurity[leaf])}"
        else:
            quality = f"confidence {percent(tree.answers[leaf].max())}"
        lines.append(f"{if_then(words, tree, leaf, conditions)}  [{support}, {quality}]")
    return Export.of([*lines, *(f"# {line}" for line in _surrogates(words, tree))])
