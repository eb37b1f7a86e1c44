"""A node's rate of the event, in words. Where a job is about one class, that says more than the commonest class."""

from ..analysis.segments import event_of
from ..base.text import percent
from ..settings.model_settings import Settings
from ..tree.node import Node
from ..tree.tree import Tree
from .labels import Words

# Below this, whole percents would hide that one rate is several times another.
RARE = 0.0995


def asked_event(tree: Tree, settings: Settings) -> int | None:
    """The code of the class whose rate every node shows. None unless an event, costs or a threshold were given.

    Costs among more than two classes single out none of them.
    """
    classes = tree.schema.classes
    if settings.event in classes:
        return event_of(tree, settings.event)
    if tree.decision.event is not None:
        return tree.decision.event
    return event_of(tree, None) if tree.decision.costs is not None and len(classes) == 2 else None


def event_rate(node: Node, event: int) -> float:
    """The true rate; or the share of the weight, where a model's file kept nothing else."""
    return (node.rates or node.shares)[event]


def rate_text(rate: float) -> str:
    """Such as '46%', '4.6%' or '0.046%'."""
    return f"{100 * rate:.2g}%" if 1e-6 <= rate < RARE else percent(rate)


def rate_figure(node: Node, event: int) -> str:
    """For a column of rates. A node without rows has none."""
    return rate_text(event_rate(node, event)) if node.rows > 0 else "–"


def rate_of(words: Words, node: Node, event: int) -> str:
    """Such as '46% Yes', and what weights or a monotone constraint made of that."""
    if node.rows <= 0:
        return f"no {words.outcome(event)}"
    text = f"{rate_text(event_rate(node, event))} {words.outcome(event)}"
    if not node.counts_known:
        return f"{text} by weight"
    if node.is_held:
        return f"{text} (held at {rate_text(node.shares[event])})"
    return f"{text} ({rate_text(node.shares[event])} by weight)" if node.is_weighted else text


def held_remark(words: Words, node: Node, event: int | None) -> str:
    """Beside a node's answer: what a monotone constraint made of its rows' figure. Nothing, for most nodes."""
    if not node.is_held:
        return ""
    if words.schema.regression:
        return "held at a bound"
    return f"held at {rate_text(node.shares[int(node.prediction) if event is None else event])}"
