"""One node's line in the tree's outline: its branch, its figures and its outcome."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from rich.style import Style
from rich.text import Text

from ...core.base.arrays import Floats
from ...core.base.errors import counted
from ...core.base.text import amount, figure, percent
from ...core.base.text import width as text_width
from ...core.experiment.scores import NodeScores
from ...core.explain.event_rates import held_remark, rate_figure, rate_text
from ...core.explain.labels import Words
from ...core.export.colours import VALUE_COLOUR, class_colour
from ...core.export.plain import guides_to
from ...core.tree.node import Node
from ...core.tree.records import Stop
from ...core.tree.tree import Tree
from ..styled_text import BOLD, ThemeStyles, bar, class_bar, fitted, plain, spaced
from .branch_names import branch_name

INDENT = 2
# The room that a branch's words get before the indentation gives way, and the most that they get.
LEAST_WORDS = 24
MOST_WORDS = 40
# The branches' column widens for this many levels at a time, so that the figures stay put while the tree grows.
LEVELS_AT_A_TIME = 8
# Of the classes, this many are measured.
MEASURED = 24
MOST_ANSWER = 24
SHARE_WIDTH = len("share")
RATE_WIDTH = len("0.46%")
MOST_RATE_TITLE = 14
POINTER_WIDTH = len("◁ splits next")
# In a panel this narrow, a line holds only the branch and its outcome. In one wider than WIDE, bars are longer.
NARROW = 50
WIDE = 80
# The further room that an outcome takes under weights.
WEIGHTED_SHARE = len(" (80% by weight)")
STOPS = {Stop.PRUNED: "pruned", Stop.COLLAPSED: "collapsed", Stop.BY_HAND: "✎ pruned", Stop.EMPTY: "no rows"}


@dataclass(frozen=True, eq=False)
class Marks:
    """What is drawn on the tree besides its own figures."""

    # The nodes of the latest step and of the coming one.
    latest: int | None = None
    latest_words: str = ""
    upcoming: int | None = None
    held_out: NodeScores | None = None
    # The part of a row that passes through each node.
    reach: Floats | None = None
    upcoming_words: str = "splits next"
    # The class whose rate every node shows.
    event: int | None = None


@dataclass(frozen=True)
class Widths:
    """Of a line's columns. Remarks take the rest."""

    branch: int
    rows: int
    rate: int
    bar: int
    held_out: int
    answer: int


@dataclass(frozen=True, eq=False)
class Outline:
    """All that decides how the lines look."""

    tree: Tree
    words: Words
    marks: Marks
    folded: Collection[int]
    cursor: Node
    styles: ThemeStyles
    width: int

    @property
    def _narrow(self) -> bool:
        return self.width <= NARROW

    @property
    def _has_shares(self) -> bool:
        """Of two classes, the event's rate tells the share of either."""
        schema = self.tree.schema
        return not schema.regression and (self.marks.event is None or len(schema.classes) > 2)

    @property
    def _rate_title(self) -> str:
        return "" if self.marks.event is None else f"% {self.words.outcome(self.marks.event)}"

    @cached_property
    def _widths(self) -> Widths:
        tree = self.tree
        rows = max(len("rows"), len(f"{tree.root.rows:,.0f}"))
        if tree.schema.with_blanks and tree.shares_blanks:
            rows += len(".5")
        held_out = 0
        if self.marks.held_out:
            held_out = max(rows + (10 if tree.schema.regression else 6), len("held out, right"))
        bar_width = 10 if self.width > WIDE + 2 * held_out else 7
        answer = self._answer_width()
        outcome = answer + 1 + POINTER_WIDTH
        if self._has_shares:
            outcome += SHARE_WIDTH + 1
        if tree.root.is_weighted:
            outcome += WEIGHTED_SHARE
        gaps = 4 if held_out else 3
        rate = 0
        if self._rate_title:
            rate = max(RATE_WIDTH, min(text_width(self._rate_title), MOST_RATE_TITLE))
            gaps += 1
        room = self.width - rows - rate - bar_width - held_out - outcome - gaps
        # The branches matter more than the end of a remark.
        room = max(room, min(LEAST_WORDS, room + POINTER_WIDTH // 2), 8)
        levels = tree.depth // LEVELS_AT_A_TIME * LEVELS_AT_A_TIME
        return Widths(min(room, INDENT * levels + MOST_WORDS), rows, rate, bar_width, held_out, answer)

    def _answer_width(self) -> int:
        schema = self.tree.schema
        if schema.regression:
            answers = [self.words.outcome(self.tree.root.prediction) + " "]
        else:
            answers = [self.words.outcome(code) for code in range(min(len(schema.classes), MEASURED))]
        longest = len("→ ") + max(map(text_width, answers))
        return max(len("predicts"), min(longest, MOST_ANSWER))

    def heading(self) -> Text:
        if self._narrow:
            known = f"branch, {self._rate_title}" if self._rate_title else "branch"
            return plain(f"{known} → what it predicts", self.styles.muted)
        widths, regression = self._widths, self.tree.schema.regression
        cells = [fitted("  branch", widths.branch), fitted("rows", widths.rows, right=True)]
        if widths.rate:
            cells.append(fitted(self._rate_title, widths.rate, right=True))
        cells.append(fitted("value" if regression else "classes", widths.bar))
        if self.marks.held_out:
            title = "held out, RMSE" if regression else "held out, right"
            cells.append(fitted(title, widths.held_out, right=True))
        cells.append(fitted("predicts", widths.answer))
        if self._has_shares:
            cells.append(plain("share"))
        heading = spaced(*cells)
        heading.stylize(self.styles.muted)
        return heading

    def line(self, node: Node) -> Text:
        if self._narrow:
            outcome = self._outcome(node, 0)
            if self.marks.event is not None:
                outcome = spaced(rate_figure(node, self.marks.event), outcome)
            branch = self._branch(node, self.width)
            branch.truncate(max(self.width // 2, self.width - outcome.cell_len - 1), overflow="ellipsis")
            return spaced(branch, outcome)
        widths = self._widths
        cells = [
            fitted(self._branch(node, widths.branch), widths.branch),
            fitted(amount(round(node.rows, 1)), widths.rows, right=True),
        ]
        if self.marks.event is not None:
            cells.append(fitted(rate_figure(node, self.marks.event), widths.rate, BOLD, right=True))
        cells.append(self._bar(node))
        if self.marks.held_out:
            figures = self._held_out_figures(node, self.marks.held_out)
            cells.append(fitted(figures, widths.held_out, self.styles.muted, right=True))
        figures_end = spaced(*cells).cell_len
        return spaced(*cells, self._outcome(node, self.width - figures_end - 1))

    def _reach(self, node: Node) -> float:
        return 0.0 if self.marks.reach is None else float(self.marks.reach[node.id])

    def _guides(self, node: Node, width: int) -> str:
        """Deep in the tree, the outer levels slide off to the left."""
        levels_with_room = max(4, (width - LEAST_WORDS) // INDENT)
        deepest_in_sight = min(self.tree.depth, self.cursor.depth + 3)
        skipped = max(0, deepest_in_sight - levels_with_room)
        guides = guides_to(node, min(node.depth - skipped, width), INDENT)
        if not skipped:
            return guides
        return ("⋯" if node.depth >= skipped else "«") + guides

    def _fold_mark(self, node: Node) -> str:
        if node.is_leaf:
            return "  " if node.is_root else "─ "
        return "▸ " if node.id in self.folded else "▾ "

    def _branch_style(self, node: Node) -> Style | str:
        if node.id == self.marks.latest or self._reach(node) > 0:
            return self.styles.accent
        if node.parent and node.parent.id == self.marks.latest:
            return BOLD
        return "" if self.marks.reach is None else self.styles.muted

    def _branch(self, node: Node, width: int) -> Text:
        start = self._guides(node, width) + self._fold_mark(node)
        name = branch_name(self.words, node, 0 if self._narrow else width - text_width(start))
        return Text.assemble(plain(start, self.styles.muted), plain(name, self._branch_style(node)))

    def _bar(self, node: Node) -> Text:
        if self.tree.schema.regression:
            # Even the least value has a stub of a bar.
            return bar(0.1 + 0.9 * node.height, self._widths.bar)
        return class_bar(node.rates or node.shares, self._widths.bar)

    def _held_out_figures(self, node: Node, scores: NodeScores) -> str:
        rows, score = scores.rows[node.id], scores.figure[node.id]
        if self.tree.schema.regression:
            return f"{rows:,.0f} {figure(score, 2) if rows else '':>8}"
        return f"{rows:,.0f} {percent(score) if rows else '':>4}"

    def _outcome(self, node: Node, room: int) -> Text:
        if node.split and node.id not in self.folded:
            parts = [self._question(node, self.words.feature(node.split.feature))]
        else:
            parts = self._answer(node)
        if pointer := self._pointer(node, room - spaced(*parts).cell_len - 1):
            parts.append(pointer)
        return spaced(*parts)

    def _question(self, node: Node, feature: str) -> Text:
        text = f"{feature}?" if self._narrow else f"split on {feature}"
        if node.by_hand:
            text = f"✎ {text}"
        return plain(text, self.styles.accent if node.id == self.marks.latest else self.styles.muted)

    def _share(self, node: Node) -> list[Text]:
        """The true rate of the node's class, and what the weights or a constraint made of it."""
        if held := held_remark(self.words, node, self.marks.event):
            is_of_said_class = self._has_shares and node.counts_known
            rate = (
                [fitted(percent(node.rates[int(node.prediction)]), SHARE_WIDTH, right=True)] if is_of_said_class else []
            )
            return [*rate, plain(f"({held})", self.styles.muted)]
        if self.tree.schema.regression:
            if self.tree.schema.target.exposure:
                return [plain("per unit", self.styles.muted)]
            return [plain("weighted", self.styles.muted)] if node.is_weighted else []
        if self.marks.event is not None and not self._has_shares:
            by_weight = f"({rate_text(node.shares[self.marks.event])} {self.words.label(self.marks.event)} by weight)"
            return [plain(by_weight, self.styles.muted)] if node.is_weighted else []
        code = int(node.prediction)
        parts = []
        if node.counts_known:
            parts.append(fitted(percent(node.rates[code]), SHARE_WIDTH, right=True))
        if node.is_weighted:
            parts.append(plain(f"({percent(node.shares[code])} by weight)", self.styles.muted))
        return parts

    def _answer(self, node: Node) -> list[Text]:
        colour = VALUE_COLOUR if self.tree.schema.regression else class_colour(int(node.prediction))
        style = f"bold {colour}"
        if self._narrow:
            return [plain(f"→ {self.words.answer(node.prediction)}", style)]
        answer = plain(f"→ {self.words.outcome(node.prediction)}", style)
        parts = [fitted(answer, max(answer.cell_len, self._widths.answer)), *self._share(node)]
        remark = STOPS.get(node.stop, "") if node.is_leaf else counted(node.leaves_below, "leaf", "leaves")
        if remark and node.id != self.marks.latest and self.marks.reach is None and not (node.is_leaf and node.is_held):
            parts.append(plain(remark, self.styles.muted))
        return parts

    def _pointer(self, node: Node, room: int) -> Text | None:
        reach = self._reach(node)
        if node.is_leaf and reach > 0:
            whole_row = reach > 1 - 1e-9
            return plain("◀ this row" if whole_row else f"◀ {percent(reach)} of it", self.styles.accent)
        if node.id == self.marks.latest:
            return plain(f"◀ {self.marks.latest_words}".strip(), self.styles.accent)
        if node.id == self.marks.upcoming:
            whole = f"◁ {self.marks.upcoming_words}"
            return plain(whole if len(whole) <= room else "◁ next", self.styles.good)
        return None
