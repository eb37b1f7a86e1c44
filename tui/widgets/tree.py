"""The tree, one line for each node."""

from dataclasses import dataclass

import numpy as np
from rich.text import Text

from ...core.base.arrays import Floats, Ints
from ...core.base.errors import counted
from ...core.base.text import amount, figure, percent
from ...core.base.text import width as text_width
from ...core.experiment.scores import NodeScores
from ...core.explain.labels import Words
from ...core.export.colours import VALUE_COLOUR, class_colour
from ...core.export.plain import guides
from ...core.tree.records import Stop
from ...core.tree.tree import NodePath, Tree
from ..styled_text import BOLD, bar, class_bar, fitted, plain, spaced, theme_styles
from .lines import Lines

INDENT = 2
# The room that a branch's words get before the indentation gives way.
WORDS = 24
# In a panel this narrow, a line holds only the branch and its outcome.
NARROW = 50
STOPS = {Stop.PRUNED: "pruned", Stop.COLLAPSED: "collapsed", Stop.BY_HAND: "✎ pruned", Stop.EMPTY: "no rows"}


@dataclass(frozen=True, eq=False)
class Marks:
    """What is drawn on the tree besides its own figures."""

    latest: int | None = None
    latest_words: str = ""
    upcoming: int | None = None
    held_out: NodeScores | None = None
    # The part of a row that passes through each node.
    reach: Floats | None = None


class TreePanel(Lines):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._shown: tuple[Tree, Words] | None = None
        self._marks = Marks()
        self._folded: set[NodePath] = set()
        self._folded_nodes: set[int] = set()
        self._order: Ints = np.zeros(0, np.int64)

    @property
    def node(self) -> int:
        return int(self._order[self.cursor])

    @property
    def path(self) -> NodePath:
        return self._shown[0].path(self.node) if self._shown else ()

    def show(self, tree: Tree, words: Words, node: int | None = None, marks: Marks | None = None) -> None:
        """With no node given, the cursor keeps its path."""
        path = self.path if node is None else tree.path(node)
        marks = marks or Marks()
        if self._shown and self._shown[0].schema is not tree.schema:
            self._folded.clear()
        hiding = {fold for fold in self._folded if fold == path[: len(fold)] and (fold != path or node == marks.latest)}
        changed = self._shown is None or self._shown[0] is not tree
        self._shown, self._marks = (tree, words), marks
        self.headed = marks.held_out is not None
        if changed or hiding - {path}:
            self._folded -= hiding
            self._lay_out(tree)
        self._put_on(tree.find(path))

    def open_only(self, path: NodePath) -> None:
        """Fold every branch that leaves the way to this node, and the node's own children."""
        if self._shown:
            tree = self._shown[0]
            way = tree.lineage(tree.find(path))
            self._folded = {tree.path(child) for node in way for child in tree.children(node) if child not in way}
            self._lay_out(tree)
            self._put_on(way[-1])

    def _lay_out(self, tree: Tree) -> None:
        self._folded = {
            path
            for path in self._folded
            if tree.nodes.depth[at := tree.find(path)] == len(path) and not tree.is_leaf[at]
        }
        self._folded_nodes, self._order = set(map(tree.find, self._folded)), tree.top_to_bottom
        if self._folded:
            self._order = self._order[~tree.below(np.isin(np.arange(len(tree)), list(self._folded_nodes)))[self._order]]

    def _put_on(self, node: int) -> None:
        self.set_lines(len(self._order), int(np.argmax(self._order == node)))

    def _fold(self, tree: Tree) -> None:
        node = self.node
        self._folded ^= {self.path}
        self._lay_out(tree)
        self._put_on(node)

    def action_choose(self) -> None:
        if self._shown:
            self._fold(self._shown[0])

    def action_sideways(self, by: int) -> None:
        if not self._shown:
            return
        tree, node = self._shown[0], self.node
        if not tree.is_leaf[node] and (node in self._folded_nodes) == (by > 0):
            self._fold(tree)
        elif by < 0 and node:
            self.go_to(int(np.argmax(self._order == tree.nodes.parent[node])))
        elif by > 0 and not tree.is_leaf[node]:
            self.go_to(self.cursor + 1)

    def label(self, index: int) -> str:
        return self._shown[1].branch(self._shown[0], int(self._order[index])) if self._shown else ""

    def _widths(self, tree: Tree, width: int) -> tuple[int, int, int, int]:
        """The branch, the rows, the bar and the held-out figures; the outcome takes the rest."""
        rows = max(4, len(f"{tree.nodes.rows[0]:,.0f}")) + 2 * (bool(tree.schema.with_blanks) and tree.shares_blanks)
        held = max(rows + 6, 11) + 4 * tree.schema.regression if self.headed else 0
        bars, outcome = (10, 27) if width > 70 + 2 * held else (6, 21)
        return max(8, min(width - rows - bars - held - outcome - 4, INDENT * tree.depth + 40)), rows, bars, held

    def heading(self, width: int) -> Text:
        if not self._shown:
            return Text()
        branch, rows, bars, held = self._widths(self._shown[0], width)
        title = "held out, RMSE" if self._shown[0].schema.regression else "held out, right"
        return spaced(
            fitted("training rows", branch + rows + 1, theme_styles(self).muted, right=True),
            fitted(title, held + bars + 1, theme_styles(self).muted, right=True),
        )

    def _branch(self, tree: Tree, words: Words, node: int, width: int) -> Text:
        # Deep in the tree, the outer levels slide off to the left.
        depth = int(tree.nodes.depth[node])
        skipped = max(0, min(tree.depth, int(tree.nodes.depth[self.node]) + 3) - max(4, (width - WORDS) // INDENT))
        lines = ("⋯" if depth >= skipped else "«") * bool(skipped) + guides(
            tree, node, min(depth - skipped, width), INDENT
        )
        fold = (
            "─ "
            if tree.is_leaf[node] and node
            else "  "
            if tree.is_leaf[node]
            else "▸ "
            if node in self._folded_nodes
            else "▾ "
        )
        reach = self._marks.reach
        lit = node == self._marks.latest or (reach is not None and reach[node] > 0)
        fresh = bool(node) and tree.nodes.parent[node] == self._marks.latest
        style = (
            theme_styles(self).accent if lit else BOLD if fresh else "" if reach is None else theme_styles(self).muted
        )
        name = words.branch(tree, node)
        if node and (self.line_width <= NARROW or text_width(lines + fold + name) > width):
            # The parent's line names the feature.
            name = words.edge(tree, node)
        return Text.assemble(plain(lines + fold, theme_styles(self).muted), plain(name, style))

    def _outcome(self, tree: Tree, words: Words, node: int) -> Text:
        marks, styles, brief = self._marks, theme_styles(self), self.line_width <= NARROW
        if not tree.is_leaf[node] and node not in self._folded_nodes:
            form = "{}?" if brief else "split on {}" if self.line_width > 70 + 24 * self.headed else "on {}"
            name = "✎ " * bool(tree.by_hand[node]) + form.format(words.feature(tree.split(node).feature))
            parts = [plain(name, styles.accent if node == marks.latest else styles.muted)]
        else:
            colour = VALUE_COLOUR if tree.schema.regression else class_colour(int(tree.predictions[node]))
            parts = [plain(f"→ {words.answer(tree.predictions[node])}", f"bold {colour}")]
            if not tree.schema.regression and not brief:
                parts.append(plain(percent(tree.answers[node].max())))
            remark = (
                STOPS.get(Stop(tree.nodes.stop[node]), "")
                if tree.is_leaf[node]
                else counted(tree.leaves_below[node], "leaf", "leaves")
            )
            parts += [plain(remark, styles.muted)] * bool(
                remark and not brief and node != marks.latest and marks.reach is None
            )
        if marks.reach is not None and tree.is_leaf[node] and marks.reach[node] > 0:
            parts.append(
                plain(
                    "◀ this row" if marks.reach[node] > 1 - 1e-9 else f"◀ {percent(marks.reach[node])} of it",
                    styles.accent,
                )
            )
        elif node == marks.latest:
            parts.append(plain(f"◀ {marks.latest_words}".strip(), styles.accent))
        elif node == marks.upcoming:
            parts.append(plain("next", styles.good))
        return spaced(*parts)

    def line(self, index: int, width: int) -> Text:
        if not self._shown:
            return Text()
        (tree, words), node = self._shown, int(self._order[index])
        if width <= NARROW:
            name, outcome = self._branch(tree, words, node, width), self._outcome(tree, words, node)
            name.truncate(max(width // 2, width - outcome.cell_len - 1), overflow="ellipsis")
            return spaced(name, outcome)
        branch, rows, bars, held = self._widths(tree, width)
        size = amount(round(float(tree.nodes.rows[node]), 1))
        cells = [fitted(self._branch(tree, words, node, branch), branch), fitted(size, rows, right=True)]
        cells.append(
            bar(0.1 + 0.9 * tree.height_of(node), bars)
            if tree.schema.regression
            else class_bar(tree.answers[node], bars)
        )
        if held and (scores := self._marks.held_out):
            merit = (
                ""
                if not scores.rows[node]
                else figure(scores.figure[node], 2)
                if tree.schema.regression
                else percent(scores.figure[node])
            )
            cells.append(
                fitted(
                    f"{scores.rows[node]:,.0f} {merit:>{8 if tree.schema.regression else 4}}",
                    held,
                    theme_styles(self).muted,
                    right=True,
                )
            )
        return spaced(*cells, self._outcome(tree, words, node))
