"""The words on a node's box."""

from dataclasses import dataclass

from ....core.base.errors import counted
from ....core.base.text import amount, percent
from ....core.base.text import width as text_width
from ....core.explain.event_rates import held_remark, rate_figure
from ....core.explain.labels import Words
from ....core.tree.node import Node
from ....core.tree.records import Stop
from ...styled_text import fitted
from ..outline import Marks
from .arrangement import Spot

STOPS = {Stop.PRUNED: "pruned", Stop.COLLAPSED: "collapsed", Stop.EMPTY: "no rows"}
# The most cells that a box's words, and its branch's, may fill.
MOST_HEADING = 28
MOST_LABEL = 22


@dataclass(frozen=True)
class Caption:
    # On the top border: the answer to the parent's question that leads here.
    label: str
    # The node's question, or its answer.
    heading: str
    is_answer: bool
    # How many, and the event's rate among them if there is an event.
    rows: str
    # On the bottom border.
    footnote: str


def _label(words: Words, spot: Spot) -> str:
    node = spot.node
    split = node.parent.split if node.parent else None
    if split is None or node.branch is None:
        return ""
    if spot.level == 0:
        # Its parent is out of sight, so there is no question to answer.
        return f"⋯ {words.branch_to(node)}"
    if split.is_multiway:
        return words.edge_to(node)
    answer = "yes" if words.side(split, node.branch.index) == words.split(split) else "no"
    return f"{answer}, blank" if words.blanks_to(node) == " or blank" else answer


def _question(words: Words, node: Node) -> str:
    split = node.split
    assert split is not None
    return f"{words.feature(split.feature) if split.is_multiway else words.named(split)}?"


def _rows(words: Words, node: Node, event: int | None) -> str:
    rows = f"{amount(round(node.rows, 1))} {'row' if node.rows == 1 else 'rows'}"
    if event is None or not node.rows:
        return rows
    name = words.outcome(event)
    return f"{rows}, {rate_figure(node, event)} {fitted(name, min(text_width(name), MOST_LABEL)).plain}"


def _answer(words: Words, node: Node, event: int | None) -> str:
    answer = words.outcome(node.prediction)
    if event is not None:
        # A second percentage would be taken for the event's.
        return f"→ {answer}"
    if words.schema.regression or not node.counts_known or not node.rows:
        return answer
    return f"{answer} · {percent(node.rates[int(node.prediction)])}"


def _footnote(words: Words, spot: Spot, marks: Marks) -> str:
    node = spot.node
    if spot.hides_subtree:
        return f"▸ {counted(node.leaves_below, 'leaf', 'leaves')}"
    if node.id == marks.latest:
        return marks.latest_words
    if node.id == marks.upcoming:
        return marks.upcoming_words
    if node.by_hand:
        return "✎ by hand"
    if len(spot.children) < len(node.children):
        return f"{len(spot.children)} of {len(node.children):,}"
    return held_remark(words, node, marks.event) or STOPS.get(node.stop, "")


def caption(words: Words, spot: Spot, marks: Marks) -> Caption:
    node = spot.node
    return Caption(
        label=_label(words, spot),
        heading=_answer(words, node, marks.event) if node.is_leaf else _question(words, node),
        is_answer=node.is_leaf,
        rows=_rows(words, node, marks.event),
        footnote=_footnote(words, spot, marks),
    )
