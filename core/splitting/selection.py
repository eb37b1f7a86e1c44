"""Choosing among the features: the draw, the ties, and C4.5's guard."""

import math

from ..base.arrays import Ints
from ..base.jit import inline, kernel
from ..settings.algorithms import Branching, Selection, Stopping
from .random import mix
from .records import ROOM_FOR_TIES, SLACK, FeatureScores, NodeStats, SearchParams, Status
from .scan import scan_feature
from .scratch_records import Search

# In place of a winner: some feature can split but none gains enough, or none can split.
NO_WINNER = -1
NO_CANDIDATE = -2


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
def average_weighted_gain(levels: Ints, params: SearchParams, scores: FeatureScores) -> float:
    """The mean that C4.5's guard compares with; infinite if no feature counts towards it."""
    total = 0.0
    count = 0
    for feature in range(len(levels)):
        if scores.status[feature] == Status.VALID and levels[feature] < params.many_levels:
            total += scores.weighted_gain[feature]
            count += 1
    return total / count if count else math.inf


@inline
def _best_by_ratio(levels: Ints, params: SearchParams, stats: NodeStats, scores: FeatureScores) -> int:
    least_gain = average_weighted_gain(levels, params, scores) - params.guard_slack * stats.weight
    winner = NO_WINNER
    best_ratio = 0.0
    for feature in range(len(levels)):
        if scores.status[feature] != Status.VALID or scores.weighted_gain[feature] < least_gain:
            continue
        if scores.information[feature] > stats.tolerance:
            ratio = scores.weighted_gain[feature] / scores.information[feature]
            if ratio > best_ratio + SLACK:
                winner = feature
                best_ratio = ratio
    return winner


@inline
def _best_by_gain(params: SearchParams, stats: NodeStats, scores: FeatureScores) -> int:
    best_gain = -math.inf
    for feature in range(len(scores.status)):
        if scores.status[feature] == Status.VALID:
            best_gain = max(best_gain, scores.weighted_gain[feature])
    if params.stopping == Stopping.NO_GAIN and best_gain <= stats.tolerance:
        return NO_WINNER
    # Unless the impurity is concave, even the best split may raise it.
    if params.opaque and best_gain < -stats.tolerance:
        return NO_WINNER
    for feature in range(len(scores.status)):
        if scores.status[feature] == Status.VALID and scores.weighted_gain[feature] >= best_gain - stats.tolerance:
            return feature
    return NO_WINNER


@kernel
def select(levels: Ints, params: SearchParams, stats: NodeStats, scores: FeatureScores) -> int:
    """The winner among the scored features, or NO_WINNER. Ties go to the first column.

    Selection by chance draws only one feature that can split, so that one has the best gain.
    """
    if params.selection == Selection.GAIN_RATIO:
        return _best_by_ratio(levels, params, stats, scores)
    return _best_by_gain(params, stats, scores)


@inline
def _take_up_again(scores: FeatureScores, least_gain: float) -> int:
    """Of the features that were put off, the one that may gain most; or NO_WINNER if none can gain this much."""
    found = NO_WINNER
    for feature in range(len(scores.status)):
        if scores.status[feature] == Status.PUT_OFF and scores.most_gain[feature] >= least_gain:
            found = feature
            least_gain = scores.most_gain[feature]
    if found != NO_WINNER:
        scores.status[found] = Status.NOT_DRAWN
    return found


@kernel
def choose(search: Search, stats: NodeStats) -> int:
    """Score the features that the node draws, each against the best so far.

    Returns the winner, NO_WINNER or NO_CANDIDATE. The winner's subsets, if it has any, are left in the scratch space.
    """
    data, params, scratch, scores = search
    features = len(data.levels)
    for feature in range(features):
        scores.order[feature] = feature
        scores.status[feature] = Status.NOT_DRAWN
    best_gain = -math.inf
    # Once a feature has pure branches, a later column could only tie with it.
    first_perfect = features
    turn = 0
    drawing = True
    feature = draw_feature(scores.order, turn, params, stats.seed)
    # The scan is inlined, so it has this one call: for each feature that is drawn, then for those that were put off,
    # and perhaps for the winner again.
    while True:
        if feature <= first_perfect and not scratch.cancelled[0]:
            scan_feature(search, stats, feature, best_gain, drawing and turn + 1 < params.max_features)
        if scores.status[feature] == Status.VALID or scores.status[feature] == Status.PUT_OFF:
            best_gain = max(best_gain, scores.weighted_gain[feature])
            if params.bounded and scores.weighted_gain[feature] >= stats.cost - stats.tolerance / 16:
                first_perfect = feature
        any_valid = best_gain > -math.inf
        drawing = drawing and turn + 1 < features and not drawn_enough(turn, params, any_valid)
        if drawing:
            turn += 1
            feature = draw_feature(scores.order, turn, params, stats.seed)
            continue
        scanned_last = feature
        feature = _take_up_again(scores, best_gain - ROOM_FOR_TIES * stats.tolerance)
        if feature != NO_WINNER:
            continue
        feature = select(data.levels, params, stats, scores) if any_valid else NO_CANDIDATE
        has_subsets = feature >= 0 and data.levels[feature] > 0 and params.branching == Branching.TWO_SUBSETS
        # Only the subsets that were scanned last are still in the scratch space.
        if not has_subsets or feature == scanned_last:
            return feature
