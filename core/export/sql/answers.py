"""What the model says, in SQL: shares, values, and the class by the rule in tree/decision.py."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sqlglot import exp

from ...base.arrays import Floats
from ...tree.decision import TIED, Decision
from ..dialects import Dialect
from .greatest import with_greatest
from .literals import double
from .routing import Figure, Routing
from .syntax import Sql, case, total

# From a figure of each leaf to the row's own: its blend over the leaves that the row reaches.
Blend = Callable[[Figure], Sql]


def answer_in(column: int) -> Figure:
    """One class's share, or the value."""
    return lambda leaf: leaf.answer[column]


def _weighed(weights: Floats) -> Figure:
    """A sum over the classes' shares. It blends as they do, so the query need not work out each share."""
    return lambda leaf: float(weights @ leaf.answer)


def mean(trees: Sequence[Routing], figure: Figure) -> Sql:
    """A forest's follows the rule in models/combining.py."""
    if len(trees) == 1:
        return trees[0].figure(figure)
    summed = exp.Paren(this=total([each.figure(figure) for each in trees]))
    return exp.Div(this=summed, expression=double(len(trees)), typed=True)


def _better_of_two(first: int, second: int, costs: Floats | None, labels: Sequence[Sql], blend: Blend) -> Sql:
    if costs is None:
        lead = blend(lambda leaf: leaf.answer[second] - leaf.answer[first])
        second_wins = exp.GT(this=lead, expression=double(TIED))
    else:
        saving = blend(_weighed(costs[:, first] - costs[:, second] * (1 + TIED)))
        second_wins = exp.GT(this=saving, expression=double(0))
    return case([(second_wins, labels[second])], labels[first])


def _best(codes: Sequence[int], costs: Floats | None, labels: Sequence[Sql], blend: Blend, dialect: Dialect) -> Sql:
    if len(codes) == 1:
        return labels[codes[0]]
    if len(codes) == 2:
        first, second = codes
        return _better_of_two(first, second, costs, labels, blend)
    if costs is None:
        figures = [answer_in(code) for code in codes]
    else:
        # In units of the cheapest mistake, so that what counts as a tie does not depend on the currency.
        unit = min(costs[costs > 0], default=1.0)
        figures = [_weighed(np.negative(costs[:, code]) / unit) for code in codes]
    return with_greatest([labels[code] for code in codes], [blend(figure) for figure in figures], dialect)


def _decided(decision: Decision, labels: Sequence[Sql], blend: Blend, dialect: Dialect) -> Sql:
    codes = list(range(len(labels)))
    if decision.threshold is None or decision.event is None or len(codes) == 1:
        return _best(codes, decision.costs, labels, blend, dialect)
    codes.remove(decision.event)
    is_event = exp.GTE(this=blend(answer_in(decision.event)), expression=double(decision.threshold - TIED))
    return case([(is_event, labels[decision.event])], _best(codes, decision.costs, labels, blend, dialect))


def prediction(trees: Sequence[Routing], labels: Sequence[Sql], dialect: Dialect) -> Sql:
    own = trees[0]
    if own.tree.schema.regression:
        return mean(trees, answer_in(0))
    decision = own.tree.decision
    if len(trees) > 1:
        return _decided(decision, labels, partial(mean, trees), dialect)
    return own.by_leaf(
        lambda leaf: labels[int(leaf.prediction)], lambda: _decided(decision, labels, own.blend, dialect)
    )
