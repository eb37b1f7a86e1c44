"""What a tree's leaves show, in sentences for someone who will not read the tree.

The training rows choose the leaves to speak of. The figures are of held-out rows where there are any, and each
sentence says which.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..analysis.segments import Segment, Segments, Tally
from ..base.arrays import Floats
from ..base.errors import counted, listing
from ..base.text import amount, percent
from ..experiment.scores import NodeScores
from ..experiment.sign_off import SignOff
from ..tree.node import Node
from ..tree.tree import Tree
from .event_rates import event_rate, rate_text
from .labels import Words
from .segments import segment_rule
from .units import value_text

# A leaf with a smaller share of the training rows is too slight for a headline, however extreme it is.
LEAST_SHARE = 0.02
MOST_CLASSES = 5


def _rows(count: float, kind: str) -> str:
    return counted(round(float(count), 1), f"{kind} row")


def _sizeable(nodes: Sequence[Node], root: Node) -> list[Node]:
    """Those that are fit for a headline; or all, if that leaves nothing to compare."""
    large = [node for node in nodes if node.rows >= LEAST_SHARE * root.rows]
    return large if len(large) > 1 else list(nodes)


def _proviso(is_outdone: bool) -> str:
    """What keeps a superlative true, where a slight leaf goes further."""
    return f" with at least {percent(LEAST_SHARE)} of the training rows" if is_outdone else ""


@dataclass(frozen=True, eq=False)
class _Evidence:
    """The rows whose figures are quoted."""

    kind: str
    total: Tally
    by_leaf: dict[Node, Tally]

    @classmethod
    def of(cls, segments: Segments, held_out: SignOff | None) -> "_Evidence":
        if held_out is None or not held_out.has_labels:
            return cls("training", segments.total, {each.leaf: each.tally for each in segments.ranked})
        pairs = zip(segments.ranked, held_out.by_segment, strict=True)
        return cls("held-out", held_out.total.labelled, {each.leaf: arrived.labelled for each, arrived in pairs})


def _segment_rate(segment: Segment, evidence: _Evidence, event: str) -> str:
    tally = evidence.by_leaf[segment.leaf]
    if tally.rows <= 0:
        training = f"{rate_text(segment.tally.rate)} of its {_rows(segment.tally.rows, 'training')}"
        return f"It has {event} in {training}; no held-out row falls there."
    text = f"It has {event} in {rate_text(tally.rate)} of its {_rows(tally.rows, evidence.kind)}"
    lift = round(tally.rate / evidence.total.rate, 1) if evidence.total.events > 0 else 0
    return f"{text}, {lift} times the overall rate." if lift > 1 else f"{text}."


def _concentration(segments: Segments, evidence: _Evidence, event: str) -> list[str]:
    above = [evidence.by_leaf[each.leaf] for each in segments.ranked if each.lift > 1]
    if not above or evidence.total.events <= 0:
        return []
    rows = sum(tally.rows for tally in above) / evidence.total.rows
    events = sum(tally.events for tally in above) / evidence.total.events
    subject = "The top segment" if len(above) == 1 else f"The top {len(above):,} segments"
    verb = "holds" if len(above) == 1 else "hold"
    return [
        f"{subject} of {len(segments.ranked):,} {verb} {percent(rows)} of the {evidence.kind} rows, "
        f"and {percent(events)} of those with {event}."
    ]


def event_findings(words: Words, segments: Segments, held_out: SignOff | None) -> list[str]:
    evidence = _Evidence.of(segments, held_out)
    total, event = evidence.total, f"{words.target} = {words.label(segments.event)}"
    findings = [
        f"Overall, {event} in {rate_text(total.rate)} of the {evidence.kind} rows: "
        f"{amount(total.events)} of {amount(total.rows)}."
    ]
    by_leaf = {each.leaf: each for each in segments.ranked if each.tally.rows > 0}
    ranked = list(by_leaf)
    sizeable = _sizeable(ranked, segments.tree.root)
    if by_leaf[ranked[0]].tally.rate == by_leaf[ranked[-1]].tally.rate:
        return [*findings, "The tree finds no group of rows whose rate differs from that."]
    findings += _concentration(segments, evidence, event)
    for name, end in (("highest-ranked", 0), ("lowest-ranked", -1)):
        leaf = sizeable[end]
        opening = f"The {name} segment{_proviso(leaf != ranked[end])} is leaf {leaf.id}"
        findings.append(f"{opening}: {segment_rule(words, leaf)}. {_segment_rate(by_leaf[leaf], evidence, event)}")
    return findings


def _held_out_at(leaf: Node, held_out: NodeScores | None) -> tuple[str, float] | None:
    """The leaf's held-out rows in words, and their score; None if it has none that weigh anything."""
    if held_out is None or held_out.rows[leaf.id] <= 0 or math.isnan(held_out.figure[leaf.id]):
        return None
    return _rows(float(held_out.rows[leaf.id]), "held-out"), float(held_out.figure[leaf.id])


def _by_weight(node: Node) -> str:
    """A rate goes by its exposure as a matter of course."""
    return " (by weight)" if node.is_weighted and not node.tree.schema.target.exposure else ""


def _group_value(words: Words, node: Node, held_out: NodeScores | None, means: Floats | None) -> str:
    training = f"{value_text(words, node.prediction)} by its {_rows(node.rows, 'training')}"
    checked = _held_out_at(node, held_out)
    if checked is None or means is None or math.isnan(means[node.id]):
        return f"The tree puts it at {training}."
    rows, _ = checked
    return (
        f"Its {rows} average {value_text(words, means[node.id])}{_by_weight(node)}, and the tree puts it at {training}."
    )


def value_findings(words: Words, tree: Tree, held_out: NodeScores | None, means: Floats | None) -> list[str]:
    """For regression, whose extreme leaves are mostly tiny: so a group may be any node. `means` are held out."""
    root = tree.root
    if held_out is None or means is None:
        overall = f"is typically {value_text(words, root.prediction)} in the {_rows(root.rows, 'training')}"
    else:
        overall = f"averages {value_text(words, means[root.id])} in the {_rows(held_out.rows[root.id], 'held-out')}"
    findings = [f"Overall, {words.target} {overall}{_by_weight(root)}."]
    if root.is_leaf:
        return [*findings, f"The tree has no split, and always predicts {value_text(words, root.prediction)}."]
    ranked = sorted((node for node in tree if node.rows > 0), key=lambda node: -node.prediction)
    sizeable = _sizeable(ranked, root)
    for name, end in (("highest", 0), ("lowest", -1)):
        node = sizeable[end]
        if not node.is_root:
            opening = f"The {name} group{_proviso(node != ranked[end])} is where {segment_rule(words, node)}."
            findings.append(f"{opening} {_group_value(words, node, held_out, means)}")
    return findings


def _class_finding(words: Words, leaf: Node, held_out: NodeScores | None) -> str:
    training = _rows(leaf.rows, "training"), event_rate(leaf, int(leaf.prediction))
    rows, right = _held_out_at(leaf, held_out) or training
    return (
        f"The largest segment that says {words.outcome(leaf.prediction)} is leaf {leaf.id}: "
        f"{segment_rule(words, leaf)}. That is right for {percent(right)} of its {rows}."
    )


def class_findings(words: Words, tree: Tree, held_out: NodeScores | None) -> list[str]:
    """For classes of which none is the event: the commonest, each by its largest leaf."""
    root = tree.root
    leaves = [node for node in tree if node.is_leaf and node.rows > 0]
    codes = sorted(range(len(words.schema.classes)), key=lambda code: -event_rate(root, code))
    shares = listing([f"{words.label(code)} in {percent(event_rate(root, code))}" for code in codes], MOST_CLASSES)
    findings = [f"Of the {_rows(root.rows, 'training')}, {words.target} is {shares}."]
    if root.is_leaf:
        return [*findings, f"The tree has no split, and always says {words.outcome(root.prediction)}."]
    for code in codes[:MOST_CLASSES]:
        if saying := [leaf for leaf in leaves if leaf.prediction == code]:
            findings.append(_class_finding(words, max(saying, key=lambda leaf: leaf.rows), held_out))
        else:
            findings.append(f"No segment says {words.outcome(code)}.")
    return findings
