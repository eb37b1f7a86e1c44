"""Choosing among the features: the draw, the ties, and C4.5's guard."""

import math

from ..base.arrays import Ints
from ..base.jit import inline, kernel
from .random import mix
from .records import GUARD_SLACK, SLACK, EncodedRows, FeatureScores, NodeStats, Scratch, SearchParams, Status
from .scan import scan_feature

NO_WINNER, NO_CANDIDATE = -1, -2


@inline
def draw_feature(order: Ints, turn: int, params: SearchParams, seed: int) -> int:
    """The next feature of a shuffle that starts with `order` ascending."""
    if params.max_features < len(order):
        other = turn + mix(mix(seed, -1), turn) % (len(order) - turn)
        order[turn], order[other] = order[other], order[turn]
    return int(order[turn])


@inline
def drawn_enough(turn: int, params: SearchParams, any_valid: bool) -> bool:
    """The draw goes on past `max_features` until some feature can split."""
    return any_valid and turn + 1 >= params.max_features


@inline
def average_drop(levels: Ints, params: SearchParams, scores: FeatureScores) -> float:
    """The mean that C4.5's guard compares with; infinite if no feature counts towards it."""
    total, count = 0.0, 0
    for feature in range(len(levels)):
        if scores.status[feature] == Status.VALID and levels[feature] < params.many_levels:
            total += scores.weighted_gain[feature]
            count += 1
    return total / count if count else math.inf


@inline
def gain_ratio(scores: FeatureScores, feature: int, tolerance: float) -> float:
    information: float = scores.information[feature]
    return float(scores.weighted_gain[feature] / information) if information > tolerance else 0.0


@kernel
def pick(levels: Ints, params: SearchParams, stats: NodeStats, scores: FeatureScores) -> int:
    """The winner among the scored features, or NO_WINNER. Ties go to the first column."""
    chosen = NO_WINNER
    if params.by_ratio:
        least, best = average_drop(levels, params, scores) - GUARD_SLACK * stats.weight, 0.0
        for feature in range(len(levels)):
            if scores.status[feature] == Status.VALID and scores.weighted_gain[feature] >= least:
                ratio = gain_ratio(scores, feature, stats.tolerance)
                if ratio > best + SLACK:
                    chosen, best = feature, ratio
        return chosen
    best = -math.inf
    for feature in range(len(levels)):
        if scores.status[feature] == Status.VALID:
            best = max(best, scores.weighted_gain[feature])
    if best > stats.tolerance or params.splits_on_zero_gain:
        for feature in range(len(levels)):
            if scores.status[feature] == Status.VALID and scores.weighted_gain[feature] >= best - stats.tolerance:
                return feature
    return chosen


@kernel
def choose(data: EncodedRows, params: SearchParams, scratch: Scratch, stats: NodeStats, scores: FeatureScores) -> int:
    """Score the features that the node draws, each against the best so far. Returns the winner, NO_WINNER or
    NO_CANDIDATE."""
    for feature in range(len(data.levels)):
        scores.order[feature], scores.status[feature] = feature, Status.NOT_DRAWN
    floor, perfect, winner, turn = -math.inf, len(data.levels), NO_WINNER, 0
    # The scan is inlined, so it has this one call: for each feature in turn, and perhaps for the winner again.
    while True:
        feature = winner if winner >= 0 else draw_feature(scores.order, turn, params, stats.seed)
        if feature <= perfect:
            scan_feature(data, params, scratch, stats, scores, feature, floor)
        if winner >= 0:
            return winner
        if scores.status[feature] == Status.VALID:
            floor = max(floor, scores.weighted_gain[feature])
            if params.bounded and scores.weighted_gain[feature] >= stats.cost - stats.tolerance / 16:
                # Its branches are pure, so a later column could only tie.
                perfect = feature
        if turn + 1 == len(data.levels) or drawn_enough(turn, params, floor > -math.inf):
            winner = pick(data.levels, params, stats, scores) if floor > -math.inf else NO_CANDIDATE
            # Only the subsets that were scanned last are still in the scratch space.
            if winner < 0 or winner == feature or not (data.levels[winner] and params.binary):
                return winner
        turn += 1
