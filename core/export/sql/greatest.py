"""Picking in SQL the label whose score is greatest."""

from collections.abc import Sequence

from sqlglot import exp

from ..dialects import Dialect
from ..leaves import TIE_DIGITS, TIE_NUDGE
from .literals import double, number
from .syntax import Sql, as_table, bare, call, case, column, in_groups, named, select, total


def _by_sorting(labels: Sequence[Sql], scores: Sequence[Sql]) -> Sql:
    code, label, score = bare("code"), bare("label"), bare("score")
    choices, scored = bare("c"), bare("s")
    # SQLite cannot name the columns of VALUES, but a first SELECT can.
    first = select([named(number(0), code), named(labels[0], label)])
    pairs = [exp.Tuple(expressions=[number(place), each]) for place, each in enumerate(labels) if place]
    others = select([exp.Star()], exp.Values(expressions=pairs, alias=exp.TableAlias(this=bare("v"))))
    all_choices = as_table(exp.Union(this=first, expression=others, distinct=False), choices)

    own_score = case([(number(place), each) for place, each in enumerate(scores)], of=column(choices, code))
    with_scores = select([column(choices, code), column(choices, label), named(own_score, score)], all_choices)
    best_first = [
        exp.Ordered(this=column(scored, score), desc=True, nulls_first=False),
        exp.Ordered(this=column(scored, code), nulls_first=True),
    ]
    best = select([column(scored, label)], as_table(with_scores, scored))
    best.set("order", exp.Order(expressions=best_first))
    best.set("limit", exp.Limit(expression=number(1)))
    return exp.Subquery(this=best)


def with_greatest(labels: Sequence[Sql], scores: Sequence[Sql], dialect: Dialect) -> Sql:
    """Of two or more labels. Scores that are all but equal tie, and the first wins."""
    rounded = [exp.Round(this=total([score, double(TIE_NUDGE)]), decimals=number(TIE_DIGITS)) for score in scores]
    if not dialect.picks_by_greatest:
        return _by_sorting(labels, rounded)
    greatest = in_groups(rounded, lambda group: call("GREATEST", *group))
    *earlier, (_, last_label) = zip(rounded, labels, strict=True)
    return case(earlier, last_label, of=greatest)
