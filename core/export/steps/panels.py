"""What each step shows: the tree as it stands, what happened, and the arithmetic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...analysis.gains import GainTable
from ...base.errors import counted
from ...base.progress import stage
from ...explain.labels import size_of
from ...explain.leaf_reasons import why_leaf
from ...explain.lines import Line
from ...explain.prunes import Prune, prune_working
from ...explain.reasons import why_feature
from ...explain.tables import gain_grid
from ...explain.working import working
from ...explain.working_grids import working_grids
from ...growing.training_set import Sample
from ...pruning.held_back import growing_rows
from ...pruning.steps import Action
from ...tree.node import Node
from ..markup import table_element, text_element
from .diagram import Diagram, branch_name
from .story import Story, first_splits

# How many features a step lists, each with its working.
MOST_FEATURES = 12


@dataclass(frozen=True)
class Panel:
    title: str
    sentences: Sequence[str]
    # These three are HTML. The workings are by the feature's name, and the first shows until another is picked.
    diagram: str
    tables: str = ""
    workings: Sequence[tuple[str, str]] = ()


def _tables(lines: Sequence[Line]) -> str:
    """Their titles are no headings, each of which JupyterLab would list in the notebook's contents."""
    parts = []
    for grid in working_grids(lines):
        if grid.title:
            parts.append(text_element("p", grid.title, "caption"))
        parts.append(table_element(replace(grid, title="")))
    return "".join(parts)


def _workings(story: Story, table: GainTable) -> list[tuple[str, str]]:
    words = story.words
    # C4.5's guard can pass over larger figures, so the winner need not rank first.
    features = sorted(table.ranked(), key=lambda feature: feature != table.winner)[:MOST_FEATURES]
    return [(words.feature(feature), _tables(working(words, table, feature))) for feature in features]


def _start(story: Story) -> Panel:
    root = story.grown.root
    sentence = f"One leaf holds {size_of(root)}. Each step splits the leaf whose gain, times its size, is largest."
    return Panel("Before any split", [sentence], Diagram(story, story.grown, opened=()).html())


def _why_split(story: Story, node: Node, table: GainTable) -> str:
    if table.winner is not None and table.split(table.winner) == node.split and not node.by_hand:
        return why_feature(story.words, table, table.winner).why
    how = "by hand" if node.by_hand else "on other rows, as a raised split is"
    return f"It was chosen {how}. The table has each feature's best split of these rows."


def _split(story: Story, step: int, sample: Sample) -> Panel:
    words = story.words
    opened = story.splits[:step]
    node = opened[-1]
    assert node.split is not None
    table = story.gain_tables.of(node, sample)
    choice = f"For {branch_name(words, node)} ({size_of(node)}), the choice is {words.feature(node.split.feature)}."
    return Panel(
        f"Step {step}: split on {words.named(node.split)}",
        [choice, _why_split(story, node, table)],
        Diagram(story, story.grown, opened, node, "split").html(),
        table_element(gain_grid(words, table, MOST_FEATURES)),
        _workings(story, table),
    )


def _prune(story: Story, step: int, prune: Prune) -> Panel:
    node = prune.subtree
    opened = first_splits(prune.tree, story.most_splits)
    act = "raised" if prune.action is Action.RAISE else "pruned"
    return Panel(
        f"Step {step}: prune at {branch_name(story.words, node)}",
        [f"Its subtree has {counted(prune.leaves, 'leaf', 'leaves')}.", prune.summary],
        Diagram(story, prune.tree, opened, node, act).html(),
        _tables(prune_working(story.training_set, prune)),
    )


def _end(story: Story) -> Panel:
    tree, words = story.finished, story.words
    title = f"The finished tree: {counted(tree.leaves, 'leaf', 'leaves')}"
    diagram = Diagram(story, tree, first_splits(tree, story.most_splits), is_last=True).html()
    if story.splits:
        return Panel(title, story.ending, diagram)
    # With no step to show, the root's gains are all that can say why.
    table = GainTable(story.training_set, growing_rows(story.training_set), tree.root)
    reason = why_leaf(story.training_set, tree, tree.root.id, words).worded(words.naming)
    return Panel(title, [reason], diagram, table_element(gain_grid(words, table, MOST_FEATURES)))


def panels_of(story: Story) -> Iterator[Panel]:
    splits = story.splits
    if splits:
        yield _start(story)
    samples = story.gain_tables.samples(story.grown, splits)
    with stage("Steps", len(splits)) as progress:
        for step, node in enumerate(splits, 1):
            progress.advance()
            yield _split(story, step, samples[node.id])
    for step, prune in enumerate(story.prunes, len(splits) + 1):
        yield _prune(story, step, prune)
    yield _end(story)
