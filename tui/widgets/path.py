"""One row's way down the tree, from the root, with every other branch folded."""

from dataclasses import dataclass

import numpy as np
from rich.text import Text

from ...core.base.arrays import Ints
from ...core.base.errors import counted
from ...core.base.text import amount, percent
from ...core.base.text import width as text_width
from ...core.explain.event_rates import held_remark, rate_figure
from ...core.explain.labels import Words
from ...core.export.colours import VALUE_COLOUR, class_colour
from ...core.export.plain import guides_to
from ...core.tree.node import Node
from ...core.workbench.what_if import WhatIf
from ..styled_text import bar, class_bar, fitted, plain, spaced, theme_styles
from .lines import Lines

BAR_WIDTH = 12
# The room that a branch's words keep, however deep it is.
LEAST_WORDS = 12
# The columns' widths are taken from so many lines. Only a row with shared-out blanks has more.
MEASURED_LINES = 100


@dataclass(frozen=True, eq=False)
class RowPath:
    """Making one reads every node."""

    trial: WhatIf
    # From top to bottom: the nodes that the row enters, and those together with the branches that it passes by.
    entered: Ints
    with_others: Ints

    @classmethod
    def of(cls, trial: WhatIf) -> "RowPath":
        tree = trial.model.trees[0]
        order = tree.top_to_bottom
        is_entered = trial.reach > 0
        is_beside = np.append(True, is_entered[tree.nodes.parent[1:]])
        return cls(trial, order[is_entered[order]], order[is_beside[order]])

    def node(self, number: int) -> Node:
        return self.trial.model.trees[0].node(number)

    @property
    def is_single(self) -> bool:
        """Whether the row ends in one leaf."""
        return len(self.entered) == self.node(self.entered[-1]).depth + 1


class PathPanel(Lines):
    """Where the lines would not fit, the branches that the row passes by are left out."""

    headed = True
    has_cursor = False
    DEFAULT_CSS = "PathPanel { padding-left: 1; }"

    def __init__(self, words: Words, event: int | None = None) -> None:
        super().__init__()
        self._words = words
        self._event = event
        self._path: RowPath | None = None
        self._order: Ints = np.zeros(0, np.int64)
        self._is_bare = False
        self._indent = 2
        self._most_levels = 0
        self._branch_width = self._rows_width = self._bar_width = 0

    def show(self, path: RowPath) -> None:
        self._path = path
        self.on_resize()

    def on_resize(self) -> None:
        if (path := self._path) is None:
            return
        self._is_bare = path.is_single and len(path.with_others) > self.in_sight
        self._order = path.entered if self._is_bare else path.with_others
        self.border_subtitle = plain("the other branches are left out" if self._is_bare else "")
        self._share_width(path)
        self.set_lines(len(self._order))

    def _share_width(self, path: RowPath) -> None:
        """The bars give way first, then half of the indentation, and the branches' words last."""
        nodes = [path.node(number) for number in self._order[:MEASURED_LINES]]
        self._rows_width = max(len("rows"), *(len(amount(round(node.rows, 1))) for node in nodes))
        outcomes = max(self._outcome(path, node).cell_len for node in nodes)
        room = self.line_width - self._rows_width - min(outcomes, self.line_width // 2) - 2
        for indent in (2, 1):
            self._indent = indent
            wanted = max(indent * node.depth + 2 + text_width(self._words.branch_to(node)) for node in nodes)
            if wanted <= room:
                break
        self._branch_width = min(wanted, room)
        self._most_levels = path.node(0).tree.depth
        if wanted > room:
            self._most_levels = max(4, room - LEAST_WORDS)
        self._bar_width = BAR_WIDTH if room - wanted > BAR_WIDTH else 0

    def _guides(self, node: Node) -> str:
        levels = min(node.depth, self._most_levels)
        if not self._is_bare:
            guides = guides_to(node, levels, self._indent)
        else:
            guides = "└─"[: self._indent].rjust(levels * self._indent) if levels else ""
        return guides if levels == node.depth else "⋯" + guides[1:]

    def _outcome(self, path: RowPath, node: Node) -> Text:
        sequel = self._sequel(path, node)
        if self._event is None:
            return sequel
        rate = f"{rate_figure(node, self._event):>4} {self._words.outcome(self._event)}"
        return spaced(plain(f"{rate} ·", theme_styles(self).muted), sequel)

    def _sequel(self, path: RowPath, node: Node) -> Text:
        styles, reach = theme_styles(self), float(path.trial.reach[node.id])
        if node.split and reach > 0:
            feature = node.split.feature
            return plain(f"{self._words.feature(feature)} is {path.trial.texts[feature] or 'blank'}")
        if node.split:
            return plain(f"{counted(node.leaves_below, 'leaf', 'leaves')}, folded", styles.muted)
        answer = f"→ {self._words.outcome(node.prediction)}"
        if held := held_remark(self._words, node, self._event):
            answer += f" ({held})"
        if reach == 0:
            return plain(answer, styles.muted)
        colour = VALUE_COLOUR if node.tree.schema.regression else class_colour(int(node.prediction))
        pointer = "◀ this row" if path.is_single else f"◀ {percent(reach)} of it"
        return spaced(plain(answer, f"bold {colour}"), plain(pointer, styles.accent))

    def _bar(self, node: Node) -> Text:
        if node.tree.schema.regression:
            return bar(0.1 + 0.9 * node.height, self._bar_width)
        return class_bar(node.rates or node.shares, self._bar_width)

    def heading(self, width: int) -> Text:
        cells = [fitted("branch", self._branch_width), fitted("rows", self._rows_width, right=True)]
        if self._bar_width:
            cells.append(fitted("value" if self._words.schema.regression else "classes", self._bar_width))
        return plain(spaced(*cells, "what follows").plain, theme_styles(self).muted)

    def line(self, index: int, width: int) -> Text:
        if (path := self._path) is None:
            return Text()
        node, styles = path.node(self._order[index]), theme_styles(self)
        is_entered = path.trial.reach[node.id] > 0
        fold_mark = "▾ " if is_entered else "▸ "
        start = self._guides(node) + ("─ " if node.is_leaf else fold_mark)
        name = self._words.branch_to(node)
        if not node.is_root and text_width(start + name) > self._branch_width:
            # The parent's line names the feature.
            name = self._words.edge_to(node)
        branch = Text.assemble(plain(start, styles.muted), plain(name, styles.accent if is_entered else styles.muted))
        rows = fitted(amount(round(node.rows, 1)), self._rows_width, "" if is_entered else styles.muted, right=True)
        cells = [fitted(branch, self._branch_width), rows]
        if self._bar_width:
            cells.append(self._bar(node))
        return spaced(*cells, self._outcome(path, node))
