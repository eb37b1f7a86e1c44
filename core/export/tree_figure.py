"""A picture that stands by itself: the tree on one page, with a title and a legend, whichever language draws it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..base.errors import counted
from ..base.notes import Note, Setting
from ..base.progress import checkpoint
from ..explain.event_rates import rate_of
from ..explain.labels import MOST_LEVELS_DRAWN, Words, size_of
from ..explain.rules import conditions_of, premise
from ..explain.units import SPREADS, spread_name, spread_text, value_text
from ..tree.node import Node
from .drawing import MOST_NODES, Box, answer_lines, impurity_of, mark_lines, wrapped
from .page_fit import LANDSCAPE, PORTRAIT, Layout, Opened, layouts_on, opened_within
from .request import ExportRequest
from .shading import Shading, shading_of

# The first is preferred, where they show as much of the tree.
LAYOUTS = (*layouts_on(LANDSCAPE), *layouts_on(PORTRAIT))
# A condition's lines are kept short, since it stands beside an edge.
CONDITION_WIDTH = 26
LONGEST_HEADING = 200


@dataclass(frozen=True)
class TreeFigure:
    title: str
    boxes: Sequence[Box]
    shading: Shading
    # What a reader has to know, in sentences.
    remarks: Sequence[str]
    # None if the user chose the depth, and with it the size.
    layout: Layout | None
    # One note, if part of the tree is left out.
    notes: Sequence[Note]

    @property
    def sideways(self) -> bool:
        return self.layout is not None and self.layout.sideways


def _condition(words: Words, node: Node, width: int) -> list[str]:
    """The branch to the node as its rule has it: merged with the earlier branches on the same feature."""
    if node.branch is None:
        return []
    feature = node.branch.feature
    return wrapped(premise(words, {feature: conditions_of(node)[feature]}), min(width, CONDITION_WIDTH))


@dataclass(frozen=True, eq=False)
class _Drawer:
    """Makes boxes without their fill. It keeps them, since fitting a page draws the same ones many times."""

    request: ExportRequest
    words: Words
    event: int | None
    layout: Layout
    _made: dict[tuple[Node, int], Box] = field(default_factory=dict)

    def _together(self, first: str, second: str) -> list[str]:
        """On one line if they fit it."""
        line = f"{first}, {second}"
        return [line] if len(line) <= self.layout.line_width else [first, second]

    def _figures(self, node: Node) -> list[str]:
        words, criterion = self.words, self.request.model.criterion
        if self.event is not None:
            verdict = [f"leaf {node.id} says {words.outcome(node.prediction)}"] if node.is_leaf else []
            return [*self._together(size_of(node), rate_of(words, node, self.event)), *verdict]
        if words.schema.regression:
            spread = f"{spread_name(criterion, node.is_weighted)} {spread_text(words, criterion, node)}"
            return [f"{words.target} = {value_text(words, node.prediction)}", *self._together(size_of(node), spread)]
        return [*self._together(size_of(node), impurity_of(node, criterion.noun)), words.classes_in(node)]

    def _title(self, node: Node, is_open: bool) -> list[str]:
        words = self.words
        if node.split is not None and is_open:
            # Sideways, the children name the feature, and the room is better spent on them.
            return [] if self.layout.sideways else [words.feature(node.split.feature)]
        return answer_lines(words, node) if self.event is None and not words.schema.regression else []

    def _box(self, node: Node, branches_drawn: int) -> Box:
        is_cut = not node.is_leaf and not branches_drawn
        lines = [*self._title(node, branches_drawn > 0), *self._figures(node), *mark_lines(node, is_cut)]
        left_out = len(node.tree.children(node.id)) - branches_drawn
        if left_out and not is_cut:
            lines.append(f"… {counted(left_out, 'smaller branch', 'smaller branches')} not drawn")
        lines = [part for line in lines if line for part in wrapped(line)]
        edge = _condition(self.words, node, self.layout.line_width)
        if self.layout.sideways:
            lines = [*edge, *lines]
            edge = []
        return Box(node.id, node.parent.id if node.parent else None, edge, lines, fill="", is_cut=left_out > 0)

    def nodes(self, opened: Opened) -> Iterator[Node]:
        """From top to bottom."""
        waiting = [self.request.single.root]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(opened.get(node, ()))

    def boxes(self, opened: Opened) -> list[Box]:
        drawn = []
        for node in self.nodes(opened):
            checkpoint()
            key = (node, len(opened.get(node, ())))
            if key not in self._made:
                self._made[key] = self._box(*key)
            drawn.append(self._made[key])
        return drawn


def _best_fit(drawers: Sequence[_Drawer], root: Node) -> tuple[_Drawer, Opened]:
    """The one whose layout shows the most nodes."""
    fits = {drawer: opened_within(drawer.layout, root, drawer.boxes) for drawer in drawers}
    best = max(drawers, key=lambda drawer: sum(map(len, fits[drawer].values())))
    return best, fits[best]


def _page_notes(drawn: int, whole: int) -> list[Note]:
    if drawn == whole:
        return []
    text = f"To fit a page, {drawn:,} of the tree's {whole:,} nodes are drawn, and dashed boxes mark where it goes on."
    return [Note(text, code="drawing-cut", overruled_by=Setting("depth"))]


def title_of(request: ExportRequest) -> str:
    target, forest_size = request.words().target, len(request.model.trees)
    if forest_size > 1:
        return f"Tree {request.tree} of {forest_size:,} in a forest for {target}"
    return f"Decision tree for {target}"


def _remarks(request: ExportRequest) -> list[str]:
    source = f"{request.heading[:LONGEST_HEADING]}. Figures are of the training rows."
    if spread := SPREADS.get(request.model.criterion.name):
        source += f" {spread}"
    return [source, *request.legend]


def tree_figure(request: ExportRequest, event: int | None, layouts: Sequence[Layout] = LAYOUTS) -> TreeFigure:
    """With an event, the boxes show its rate and are shaded by it."""
    tree, words = request.single, request.words(MOST_LEVELS_DRAWN)
    drawers = [_Drawer(request, words, event, each) for each in layouts]
    drawer = drawers[0]
    layout = None
    if request.depth is None:
        drawer, opened = _best_fit(drawers, tree.root)
        layout = drawer.layout
        notes = _page_notes(1 + sum(map(len, opened.values())), len(tree))
    else:
        depth, notes = request.cut(MOST_NODES)
        opened = {node: node.children for node in tree.root.walk(depth - 1)}
    shading = shading_of(words, list(drawer.nodes(opened)), event)
    drawn = [replace(box, fill=shading.fills[box.node]) for box in drawer.boxes(opened)]
    return TreeFigure(title_of(request), drawn, shading, _remarks(request), layout, notes)
