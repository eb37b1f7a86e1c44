"""The segments in words: each one's rule, the tables of figures, and what a reader should know of them."""

import math

from ..analysis.segments import Segments, Tally, ratio
from ..base.errors import counted
from ..base.progress import checkpoint
from ..base.text import amount, figure
from ..experiment.sign_off import Arrivals, SignOff
from ..tree.node import Node
from ..tree.tree import Tree
from .labels import Words
from .rules import Conditions, conditions_of, leaf_conditions, premise
from .tables import Grid

UNDEFINED = "–"


def _rule(words: Words, conditions: Conditions) -> str:
    checkpoint()
    return premise(words, conditions) or "all rows"


def segment_rule(words: Words, leaf: Node) -> str:
    return _rule(words, conditions_of(leaf))


def segment_rules(words: Words, tree: Tree) -> dict[int, str]:
    """Of every leaf, by its number. Leaves share the work on the path above them."""
    return {leaf.id: _rule(words, conditions) for leaf, conditions in leaf_conditions(tree)}


def shown_rate(share: float) -> str:
    """To a tenth of a percent, or finer where a rare event would read as none."""
    if math.isnan(share):
        return UNDEFINED
    return f"{100 * share:.2g}%" if 1e-6 <= share < 0.001 else f"{share:.1%}"


def _interval(tally: Tally) -> str:
    low, high = tally.interval
    return UNDEFINED if math.isnan(low) else f"{shown_rate(low).removesuffix('%')}–{shown_rate(high)}"


def _events_among(tally: Tally) -> str:
    return f"{amount(tally.events)} of {counted(tally.rows, 'row')} ({shown_rate(tally.rate)})"


def training_summary(words: Words, segments: Segments) -> str:
    leaves = counted(len(segments.ranked), "segment")
    return f"{words.target} = {words.label(segments.event)} in training: {_events_among(segments.total)}, in {leaves}."


def sign_off_summary(title: str, signed: SignOff) -> str:
    total = signed.total
    drift = f"PSI {total.psi:.3f}"
    if not signed.has_labels:
        return f"{title}: {counted(total.rows, 'row')} with no labels. {drift}."
    expected = shown_rate(ratio(total.expected, total.labelled.rows))
    ranking = f"KS {figure(signed.ks)}, AUC {figure(signed.auc)}"
    return f"{title}: {_events_among(total.labelled)}, where {expected} was expected. {drift}, {ranking}."


def caveats(segments: Segments) -> list[str]:
    tree = segments.tree
    said = []
    if tree.root.is_weighted:
        said.append("The tree was grown on weights. These figures are of true rows, whatever they weigh.")
    if segments.has_shared_rows:
        said.append("A row with a blank counts in part in each leaf that it reaches, so intervals are approximate.")
    return said


def segment_grid(segments: Segments, held_out: SignOff | None = None, most: int | None = None) -> Grid:
    """The figures of the first segments, without their rules."""
    header = ["leaf", "rows", "events", "rate", "95% range", "lift", "captured"]
    rows = [
        [
            str(each.leaf.id),
            amount(each.tally.rows),
            amount(each.tally.events),
            shown_rate(each.tally.rate),
            _interval(each.tally),
            figure(each.lift, 2),
            shown_rate(each.captured),
        ]
        for each in segments.ranked[:most]
    ]
    if held_out:
        header += ["held out", "rate"]
        for row, arrivals in zip(rows, held_out.by_segment[:most], strict=True):
            row += [amount(arrivals.rows), shown_rate(arrivals.labelled.rate)]
    return Grid("", header, rows, numbers=range(len(header)))


def _outcome_cells(arrivals: Arrivals) -> list[str]:
    tally = arrivals.labelled
    expected_rate = shown_rate(ratio(arrivals.expected, tally.rows))
    return [f"{arrivals.expected:,.1f}", amount(tally.events), expected_rate, shown_rate(tally.rate), _interval(tally)]


def sign_off_grid(segments: Segments, signed: SignOff) -> Grid:
    header = ["leaf", "rows", "share", "in training", "PSI"]
    if signed.has_labels:
        header += ["expected events", "actual", "expected rate", "actual", "95% range"]
    rows = []
    for segment, arrivals in zip(segments.ranked, signed.by_segment, strict=True):
        shares = [shown_rate(arrivals.share), shown_rate(segment.share)]
        row = [str(segment.leaf.id), amount(arrivals.rows), *shares, f"{arrivals.psi:.3f}"]
        if signed.has_labels:
            row += _outcome_cells(arrivals)
        rows.append(row)
    return Grid("", header, rows, numbers=range(len(header)))
