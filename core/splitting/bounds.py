"""The least that any cut inside a bucket can cost, from the tallies before it, in it and after it."""

import math

from ..base.arrays import Floats
from ..base.jit import inline
from ..criteria import impurity, least_loss, term
from .records import BLANK, LEFT, MOMENT, NOTHING, SPREAD, WEIGHT, ScanParams


@inline
def _class_bound(tally: Floats, bucket: int, extra: int, scan: ScanParams) -> float:
    """The rows before and after cost at least their own impurity, and each row inside its least loss."""
    criterion = scan.criterion
    before, after, inside, before_terms, after_terms = 0.0, 0.0, 0.0, 0.0, 0.0
    for k in range(WEIGHT, scan.width):
        left = tally[LEFT, k] + tally[extra, k]
        right = max(tally[scan.whole, k] - left - tally[bucket, k], 0.0)
        before += left
        after += right
        inside += tally[bucket, k]
        before_terms += term(criterion, left)
        after_terms += term(criterion, right)
    bound = impurity(criterion, before, before_terms) + impurity(criterion, after, after_terms)
    for k in range(WEIGHT, scan.width):
        count: float = tally[bucket, k]
        if count > 0.0:
            left = tally[LEFT, k] + tally[extra, k]
            right = max(tally[scan.whole, k] - left - count, 0.0)
            bound += count * min(
                least_loss(criterion, (left + count) / (before + count), before_terms, before + inside),
                least_loss(criterion, (right + count) / (after + count), after_terms, after + inside),
            )
    return bound


@inline
def _regression_bound(tally: Floats, bucket: int, extra: int, scan: ScanParams) -> float:
    """The cost is concave in the left side's weight and sum, so it is least at a corner of their ranges."""
    criterion, weight, moment = scan.criterion, tally[scan.whole, WEIGHT], tally[scan.whole, MOMENT]
    before = tally[LEFT, WEIGHT] + tally[extra, WEIGHT]
    if before <= 0.0 or weight - before - tally[bucket, WEIGHT] <= 1e-9 * weight:
        return -math.inf
    bound = math.inf
    for corner in range(4):
        left = before + (corner & 1) * tally[bucket, WEIGHT]
        # The bucket's negative moments alone, or its positive ones.
        part = (tally[bucket, MOMENT] + ((corner & 2) - 1) * tally[bucket, SPREAD]) / 2
        total = tally[LEFT, MOMENT] + tally[extra, MOMENT] + part
        cost = impurity(criterion, left, term(criterion, total))
        bound = min(bound, cost + impurity(criterion, weight - left, term(criterion, moment - total)))
    return bound


@inline
def bucket_bound(tally: Floats, bucket: int, scan: ScanParams) -> float:
    """LEFT holds the rows before the bucket."""
    bound = math.inf
    for side in range(2 if scan.places_blanks else 1):
        extra = BLANK if side else NOTHING
        if scan.regression:
            bound = min(bound, _regression_bound(tally, bucket, extra, scan))
        else:
            bound = min(bound, _class_bound(tally, bucket, extra, scan))
    return bound
