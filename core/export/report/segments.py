"""The report's table of the leaves, each with its rule."""

import math
from collections.abc import Callable, Iterator, Sequence

from ...analysis.segments import Segments
from ...base.errors import counted
from ...base.text import amount, percent
from ...explain.event_rates import event_rate
from ...explain.labels import measure_name
from ...explain.segments import UNDEFINED, caveats, segment_grid, segment_rule
from ...explain.tables import Grid
from ...explain.units import SPREADS, distance_text, spread_name, spread_text, value_text
from ...tree.node import Node
from ..markup import element, folded, table_element, text_element
from .study import Study

# So many segments stand in the open, and so many in all.
MOST_OPEN = 20
MOST_LISTED = 300


def _with_rules(study: Study, leaves: Sequence[Node], figures: Grid) -> Grid:
    """The rule follows the first column, which is the leaf's number. Rules are whole, so that they can be acted on."""
    words = study.request.words()
    rules = ["rule", *(segment_rule(words, leaf) for leaf in leaves)]
    header, *rows = (
        [number, rule, *rest] for rule, (number, *rest) in zip(rules, [figures.header, *figures.rows], strict=True)
    )
    return Grid("", header, rows, numbers={place + 1 for place in figures.numbers if place})


def _by_event(study: Study, segments: Segments) -> tuple[Grid, list[str]]:
    words = study.words
    leaves = [segment.leaf for segment in segments.ranked[:MOST_LISTED]]
    grid = _with_rules(study, leaves, segment_grid(segments, study.sign_off, MOST_LISTED))
    rows = [[*row, words.answer(leaf.prediction)] for row, leaf in zip(grid.rows, leaves, strict=True)]
    legend = (
        f"Each segment is a leaf of the tree. They go by their rate of {words.target} = {words.label(segments.event)} "
        "in the training rows. Lift is that rate over the rate of all rows, and captured is the share of all events "
        "in a segment and those above it."
    )
    if study.sign_off:
        legend += " The held-out rows and their own rate stand to the right."
    return Grid("", [*grid.header, "says"], rows, grid.numbers), [legend, *caveats(segments)]


def _training_cells(study: Study, leaf: Node) -> list[str]:
    words = study.words
    if words.schema.regression:
        return [value_text(words, leaf.prediction), spread_text(words, study.shown.criterion, leaf)]
    return [words.answer(leaf.prediction), percent(event_rate(leaf, int(leaf.prediction)))]


def _held_out_cells(study: Study, leaf: Node) -> list[str]:
    if study.held_out is None:
        return []
    rows, score = float(study.held_out.rows[leaf.id]), float(study.held_out.figure[leaf.id])
    if study.held_out_means is None:
        return [amount(rows), UNDEFINED if math.isnan(score) else percent(score)]
    if math.isnan(score):
        return [amount(rows), UNDEFINED, UNDEFINED]
    return [amount(rows), value_text(study.words, study.held_out_means[leaf.id]), distance_text(study.words, score)]


def _largest_first(study: Study, order: Callable[[Node], tuple[float, float]]) -> list[Node]:
    """The largest leaves, which stand in the open, and then the others; each lot in the order given."""
    leaves = sorted((node for node in study.tree if node.is_leaf and node.rows > 0), key=lambda leaf: -leaf.rows)
    return [*sorted(leaves[:MOST_OPEN], key=order), *sorted(leaves[MOST_OPEN:MOST_LISTED], key=order)]


def _by_answer(study: Study) -> tuple[Grid, list[str]]:
    criterion = study.shown.criterion
    which = "They" if study.tree.leaves <= MOST_OPEN else f"The {MOST_OPEN} largest come first, and"
    if study.tree.schema.regression:
        leaves = _largest_first(study, lambda leaf: (-leaf.prediction, -leaf.rows))
        titles = ["predicts", spread_name(criterion, study.tree.root.is_weighted)]
        held_out_titles = [measure_name(name, study.tree.root.is_weighted) for name in ("mean", "RMSE")]
        legend = [f"{which} go by the value that each predicts.", SPREADS.get(criterion.name, "")]
    else:
        leaves = _largest_first(study, lambda leaf: (leaf.prediction, -leaf.rows))
        titles = ["says", "right"]
        held_out_titles = ["right"]
        legend = [f"{which} go by the class that each says."]
    header = ["leaf", "rows", *titles]
    if study.held_out:
        header += ["held out", *held_out_titles]
        legend.append("The training rows' figures stand on the left, and the held-out rows' on the right.")
    rows = [
        [str(leaf.id), amount(leaf.rows), *_training_cells(study, leaf), *_held_out_cells(study, leaf)]
        for leaf in leaves
    ]
    numbers = [place for place, title in enumerate(header) if title != "says"]
    return _with_rules(study, leaves, Grid("", header, rows, numbers)), ["Each segment is a leaf of the tree.", *legend]


def _table(grid: Grid, rows: Sequence[Sequence[str]]) -> str:
    return element("div", table_element(Grid("", grid.header, rows, grid.numbers)), "segments")


def segments_section(study: Study) -> Iterator[str]:
    if study.tree.root.is_leaf:
        return
    grid, legend = _by_event(study, study.segments) if study.segments else _by_answer(study)
    yield text_element("h2", "Segments")
    yield text_element("p", " ".join(legend), "aside")
    yield _table(grid, grid.rows[:MOST_OPEN])
    if rest := grid.rows[MOST_OPEN:]:
        summary = counted(len(rest), "more segment")
        if len(grid.rows) == MOST_LISTED and study.tree.leaves > MOST_LISTED:
            summary += f", of {study.tree.leaves:,} in all"
        yield folded(summary, [_table(grid, rest)])
