"""The least that any cut inside a bucket can cost, from the tallies before it, in it and after it."""

import math

from ..base.arrays import Floats
from ..base.jit import inline
from ..criteria.by_code import class_term, least_added_cost
from .records import ScanParams
from .scratch_records import LEFT, MOMENT, SPREAD, WEIGHT
from .tallies import added_to_left, blank_trials, cost_of_classes, cost_of_values


@inline
def _class_bound(tally: Floats, bucket: int, extra: int, scan: ScanParams) -> float:
    """The rows before and after cost at least their own impurity, and each row inside the least that it can add."""
    criterion = scan.criterion
    before, before_terms = 0.0, 0.0
    after, after_terms = 0.0, 0.0
    inside = 0.0
    for k in range(WEIGHT, scan.width):
        left = tally[LEFT, k] + tally[extra, k]
        right = max(tally[scan.whole, k] - left - tally[bucket, k], 0.0)
        before += left
        after += right
        inside += tally[bucket, k]
        before_terms += class_term(criterion, left)
        after_terms += class_term(criterion, right)
    bound = cost_of_classes(criterion, before, before_terms) + cost_of_classes(criterion, after, after_terms)
    for k in range(WEIGHT, scan.width):
        count: float = tally[bucket, k]
        if count > 0.0:
            left = tally[LEFT, k] + tally[extra, k]
            right = max(tally[scan.whole, k] - left - count, 0.0)
            # The class's share of a side is largest if it alone joins that side.
            on_left = least_added_cost(criterion, (left + count) / (before + count), before_terms, before + inside)
            on_right = least_added_cost(criterion, (right + count) / (after + count), after_terms, after + inside)
            bound += count * min(on_left, on_right)
    return bound


@inline
def _corner_cost(tally: Floats, scan: ScanParams, left: float, left_moment: float) -> float:
    right = tally[scan.whole, WEIGHT] - left
    right_moment = tally[scan.whole, MOMENT] - left_moment
    cost = cost_of_values(scan, left, left_moment) + cost_of_values(scan, right, right_moment)
    # A corner that the criterion forbids says nothing of the cuts that it allows.
    return cost if cost < math.inf else -math.inf


@inline
def _value_bound(tally: Floats, bucket: int, extra: int, scan: ScanParams) -> float:
    """The cost is concave in the left side's weight and moment, so it is least at a corner of what they can be.

    The bucket adds to the left at most all of its positive moments, or all of its negative ones. No row lies beyond
    the node's reach, so either brings some weight with it, and leaves some behind.
    """
    before = tally[LEFT, WEIGHT] + tally[extra, WEIGHT]
    through = before + tally[bucket, WEIGHT]
    moment_before = tally[LEFT, MOMENT] + tally[extra, MOMENT]
    negative = (tally[bucket, MOMENT] - tally[bucket, SPREAD]) / 2
    positive = (tally[bucket, MOMENT] + tally[bucket, SPREAD]) / 2
    # The least weight that has those moments.
    under_negative = -negative / scan.reach
    under_positive = positive / scan.reach
    corners = (
        (before, moment_before),
        (before + under_positive, moment_before + positive),
        (through - under_negative, moment_before + positive),
        (through, moment_before + positive + negative),
        (through - under_positive, moment_before + negative),
        (before + under_negative, moment_before + negative),
    )
    bound = math.inf
    for left, left_moment in corners:
        bound = min(bound, _corner_cost(tally, scan, left, left_moment))
    return bound


@inline
def bucket_bound(tally: Floats, bucket: int, scan: ScanParams) -> float:
    """LEFT holds the rows before the bucket."""
    bound = math.inf
    for trial in range(blank_trials(scan)):
        if scan.regression:
            bound = min(bound, _value_bound(tally, bucket, added_to_left(trial), scan))
        else:
            bound = min(bound, _class_bound(tally, bucket, added_to_left(trial), scan))
    return bound
