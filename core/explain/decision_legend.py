"""Why a leaf may say a class that is not its commonest, for whoever reads the tree without its settings."""

import numpy as np

from ..base.errors import listing
from ..base.text import amount
from ..tree.decision import Decision
from .labels import Words

MOST_MISTAKES = 6


def _costs(words: Words, decision: Decision) -> list[str]:
    costs = decision.costs
    if costs is None:
        return []
    is_mistake = ~np.eye(len(costs), dtype=bool)
    mistakes = [
        f"taking {words.label(true)} for {words.label(said)} costs {amount(costs[true, said])}"
        for true, said in np.argwhere(is_mistake & (costs != 1)).tolist()
    ]
    if (costs[is_mistake] == 1).any():
        rest = ", and any other mistake costs 1" if mistakes else "every mistake costs 1"
    else:
        rest = ""
    return [f"the class of least expected cost: {listing(mistakes, MOST_MISTAKES)}{rest}"]


def decision_legend(words: Words, decision: Decision) -> list[str]:
    """One sentence, or none where the commonest class is said."""
    rules = _costs(words, decision)
    if decision.threshold is not None and decision.event is not None:
        least = f"{100 * decision.threshold:.6g}%"
        rules.insert(0, f"{words.outcome(decision.event)} wherever its share is at least {least}")
    return [f"The answer is {', and otherwise '.join(rules)}."] if rules else []
