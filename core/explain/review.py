"""A review of segments in words and grids, alike for an event's rates and a regression's values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..base.errors import counted
from ..base.text import amount
from ..experiment.review import Review, ValueReview
from ..experiment.value_segments import ValueSegments, ValueSignOff
from ..tree.node import Node
from .labels import Words, measure_name
from .segments import UNDEFINED, caveats, segment_grid, shown_rate, sign_off_grid, sign_off_summary, training_summary
from .tables import Grid
from .units import SPREADS, spread_text, value_text


@dataclass(frozen=True)
class ReviewText:
    leaves: Sequence[Node]
    training: str
    caveats: Sequence[str]
    # The first leaves' figures, without their rules. Held-out figures stand beside the training ones.
    grid: Grid
    # Of the other rows, if there are any: in a sentence, and leaf by leaf if they are a file's.
    other: str = ""
    other_grid: Grid | None = None


def _value(words: Words, value: float) -> str:
    return UNDEFINED if math.isnan(value) else value_text(words, value)


def _actual_name(segments: ValueSegments) -> str:
    if segments.schema.target.exposure:
        return "rate"
    return "median" if segments.are_medians else "mean"


def _value_name(segments: ValueSegments) -> str:
    noun = _actual_name(segments)
    return noun if segments.schema.target.exposure else measure_name(noun, segments.root.is_weighted)


def _value_grid(words: Words, segments: ValueSegments, held_out: ValueSignOff | None, most: int | None) -> Grid:
    criterion, leaves = segments.model.criterion, segments.leaves[:most]
    columns = [
        ("leaf", [str(leaf.id) for leaf in leaves]),
        ("rows", [amount(leaf.rows) for leaf in leaves]),
        ("share", [shown_rate(segments.share_of(leaf)) for leaf in leaves]),
        (_value_name(segments), [_value(words, leaf.prediction) for leaf in leaves]),
    ]
    if criterion.name in SPREADS:
        columns.append(("spread", [spread_text(words, criterion, leaf) for leaf in leaves]))
    if held_out:
        arrivals = held_out.by_segment[:most]
        columns.append(("held out", [amount(each.rows) for each in arrivals]))
        columns.append((_actual_name(segments), [_value(words, each.actual) for each in arrivals]))
    header, cells = zip(*columns, strict=True)
    return Grid("", header, list(zip(*cells, strict=True)), numbers=range(len(header)))


def _value_sign_off_grid(words: Words, segments: ValueSegments, signed: ValueSignOff) -> Grid:
    header = ["leaf", "rows", "share", "in training", "PSI"]
    if signed.total.labelled:
        header += ["expected", f"actual {_actual_name(segments)}"]
    rows = []
    for leaf, each in zip(segments.leaves, signed.by_segment, strict=True):
        shares = [shown_rate(each.share), shown_rate(segments.share_of(leaf))]
        row = [str(leaf.id), amount(each.rows), *shares, f"{each.psi:.3f}"]
        if signed.total.labelled:
            row += [_value(words, each.expected), _value(words, each.actual)]
        rows.append(row)
    return Grid("", header, rows, numbers=range(len(header)))


def _value_sign_off_summary(words: Words, title: str, segments: ValueSegments, signed: ValueSignOff) -> str:
    total = signed.total
    drift = f"PSI {total.psi:.3f}"
    if not total.labelled:
        return f"{title}: {counted(total.rows, 'row')} with no labels. {drift}."
    name = "the segments' medians average" if segments.are_medians else _actual_name(segments)
    actual = f"{name} {_value(words, total.actual)} in {counted(total.labelled, 'row')}"
    return f"{title}: {actual}, where {_value(words, total.expected)} was expected. {drift}."


def _value_text(words: Words, review: ValueReview, file: str | None, most: int | None) -> ReviewText:
    segments, signed = review.segments, review.signed
    root, criterion = segments.root, segments.model.criterion
    training = (
        f"{words.target} in training: {_value_name(segments)} {_value(words, root.prediction)} "
        f"in {counted(root.rows, 'row')}, in {counted(len(segments.leaves), 'segment')}."
    )
    return ReviewText(
        leaves=segments.leaves,
        training=training,
        caveats=[SPREADS[criterion.name]] if criterion.name in SPREADS else [],
        grid=_value_grid(words, segments, None if file else signed, most),
        other=_value_sign_off_summary(words, file or "Held out", segments, signed) if signed else "",
        other_grid=_value_sign_off_grid(words, segments, signed) if signed and file else None,
    )


def review_text(
    words: Words, review: Review | ValueReview, file: str | None = None, most: int | None = None
) -> ReviewText:
    """`file` names the other rows, unless they are held out."""
    if isinstance(review, ValueReview):
        return _value_text(words, review, file, most)
    segments, signed = review.segments, review.signed
    return ReviewText(
        leaves=[each.leaf for each in segments.ranked],
        training=training_summary(words, segments),
        caveats=caveats(segments),
        grid=segment_grid(segments, None if file else signed, most),
        other=sign_off_summary(file or "Held out", signed) if signed else "",
        other_grid=sign_off_grid(segments, signed) if signed and file else None,
    )
