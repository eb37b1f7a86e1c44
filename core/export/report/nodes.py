"""The report's gains and working at each node, folded."""

from collections.abc import Iterator

from ...analysis.gains import GainTable
from ...base.progress import stage
from ...explain.labels import Words, size_of
from ...explain.leaf_reasons import why_leaf
from ...explain.rules import rule_of
from ...explain.tables import gain_grid
from ...explain.working import working
from ...explain.working_grids import working_grids
from ...tree.node import Node
from ..drawing import MOST_NODES
from ..markup import folded, table_element, text_element
from ..request import WITHHELD_NOTE
from .study import Study

# How many features each node lists, and how many of those get their working.
MOST_FEATURES = 30
MOST_WORKED = 5


def _workings(words: Words, table: GainTable) -> Iterator[str]:
    """The arithmetic for the best few features, folded but for the winner's."""
    for feature in table.ranked()[:MOST_WORKED]:
        if split := table.split(feature):
            tables = map(table_element, working_grids(working(words, table, feature)))
            yield folded(f"Working for {words.named(split)}", tables, "working", is_open=feature == table.winner)


def _outcome(study: Study, node: Node) -> str:
    """Why the node is a leaf, or how it is split."""
    words = study.words
    if node.split is None:
        reason = why_leaf(study.experiment.training_set, study.tree, node.id, words)
        return f"A leaf. {reason.worded(words.naming)}"
    verb = "Split by hand" if node.by_hand else "Split"
    return f"{verb} on {words.named(node.split)}. {words.surrogates_of(node)}"


def _node_sections(study: Study) -> Iterator[str]:
    request, words = study.request, study.words
    gain_tables = study.story.gain_tables
    depth, cut_notes = request.cut(MOST_NODES)
    # The picture may follow a branch further down, and each of its nodes links here.
    drawn = {box.node for box in study.figure.boxes}
    deepest = max(depth, *(study.tree.node(number).depth for number in drawn))
    nodes = [node for node in study.tree.root.walk(deepest) if node.depth <= depth or node.id in drawn]
    notes = [*cut_notes, WITHHELD_NOTE] if request.withheld else cut_notes
    for note in notes:
        yield text_element("p", words.say(note), "aside")
    samples = gain_tables.samples(study.tree, nodes)
    with stage("Working", len(nodes)) as progress:
        for node in nodes:
            progress.advance()
            heading = text_element("h3", f"{words.branch_to(node)} · {size_of(node)}")
            yield f'<section id="node-{node.id}">{heading}'
            yield text_element("p", rule_of(request.words(), node))
            yield text_element("p", _outcome(study, node), "aside")
            if node.impurity > 0:
                table = gain_tables.of(node, samples[node.id])
                yield table_element(gain_grid(words, table, MOST_FEATURES))
                yield from _workings(words, table)
            yield "</section>"


def nodes_section(study: Study) -> Iterator[str]:
    """A forest's tree has none: it grew on a sample, and the gains on all the rows are not those that it chose by."""
    if not study.is_of_forest:
        yield folded("Each node's gains and working", _node_sections(study), "arithmetic")
