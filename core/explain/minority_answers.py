"""Why a node says a class that is not its commonest."""

import operator

from ..base.text import amount
from ..tree.decision import TIED
from ..tree.node import Node
from .labels import Words
from .sums import compared, listed


def _cost_of_saying(words: Words, node: Node, said: int) -> str:
    """Such as 'saying good costs 23 × 5 = 115'."""
    costs = node.tree.decision.costs
    assert costs is not None
    # Those that the node answers with, which a monotone constraint may have moved.
    weights = [share * node.weight for share in node.shares]
    wrong = [(weight, costs[true, said]) for true, weight in enumerate(weights) if weight and true != said]
    terms = listed([f"{amount(weight)} × {cost:g}" for weight, cost in wrong], " + ")
    total = amount(sum(weight * cost for weight, cost in wrong))
    return f"saying {words.outcome(said)} costs {f'{terms} = {total}' if wrong else total}"


def _against_threshold(words: Words, node: Node, event: int, threshold: float) -> str:
    share = "weighted share" if node.is_weighted else "share"
    if node.prediction == event:
        relation = "reaches"
        own, bar = compared(100 * max(node.shares[event], threshold), 100 * threshold, operator.ge, 1)
    else:
        relation = "is below"
        own, bar = compared(100 * node.shares[event], 100 * threshold, operator.lt, 1)
    return f"the {share} of {words.outcome(event)}, {own}%, {relation} the threshold of {bar}%"


def why_said(words: Words, node: Node) -> str:
    """A sentence with the arithmetic. Nothing if the node says its commonest class, or has no rows to go by."""
    decision = node.tree.decision
    if decision.is_plain or not node.weight:
        return ""
    said, shares = int(node.prediction), node.shares
    if shares[said] >= max(shares) - TIED:
        return ""
    reasons = []
    if decision.threshold is not None and decision.event is not None:
        reasons.append(_against_threshold(words, node, decision.event, decision.threshold))
    # Of the classes that were in the running, the one that a reader would expect.
    rival = max((code for code in range(len(shares)) if code != decision.event), key=shares.__getitem__)
    if decision.has_costs and said not in (decision.event, rival):
        reasons.append(f"{_cost_of_saying(words, node, said)}, and {_cost_of_saying(words, node, rival)}")
    return f"It says {words.outcome(said)}, as {'; '.join(reasons)}."
