"""Surrogates, as in rpart: for each other feature, the split that agrees most with the chosen one.

A split's agreement is the weight of the rows that it sends the same way as the chosen split. `rows.branch` holds each
row's side under the chosen split, or -1 where that is blank.
"""

from typing import NamedTuple

from ..base.jit import inline, kernel
from .categories import tally_levels
from .monotone import FREE
from .records import TIE, KeyRange, NodeStats
from .scan import gather_keys
from .scratch_records import Scratch, Search
from .sorting import KEY_SHIFT, POSITION, sort_known
from .writing import Draft, add_cut, add_subsets

# As in rpart, a surrogate sends at least this many rows each way.
LEAST_SIDE = 2


class AgreeingCut(NamedTuple):
    agreement: float
    cut: int
    flipped: bool  # whether low values go right


class AgreeingSubsets(NamedTuple):
    agreement: float
    levels: int  # how many hold rows


@inline
def _agreeing_cut(scratch: Scratch, stats: NodeStats, keys: KeyRange) -> AgreeingCut:
    rows = scratch.rows
    order = scratch.sorting.order
    count = sort_known(scratch.sorting, rows.key, stats.rows, keys)
    left = 0.0
    right = 0.0
    placed = 0
    for j in range(count):
        i = order[j] & POSITION
        left += rows.weight[i] * (rows.branch[i] == 0)
        right += rows.weight[i] * (rows.branch[i] == 1)
        placed += rows.branch[i] >= 0
    best = AgreeingCut(agreement=0.0, cut=-1, flipped=False)
    # Among the rows below the cut: the weight that the chosen split sends left, less what it sends right.
    left_lead = 0.0
    placed_below = 0
    for j in range(count - 1):
        i = order[j] & POSITION
        key = order[j] >> KEY_SHIFT
        if rows.branch[i] >= 0:
            left_lead += rows.weight[i] * (1 - 2 * rows.branch[i])
            placed_below += 1
        if key != order[j + 1] >> KEY_SHIFT and LEAST_SIDE <= placed_below <= placed - LEAST_SIDE:
            as_it_stands = right + left_lead
            if_flipped = left - left_lead
            agreement = max(as_it_stands, if_flipped)
            if agreement > best.agreement + TIE * stats.weight:
                best = AgreeingCut(agreement=agreement, cut=key, flipped=if_flipped > as_it_stands)
    return best


@kernel
def _agreeing_subsets(
    scratch: Scratch, stats: NodeStats, regression: bool, keys: KeyRange, ties_go_right: bool
) -> AgreeingSubsets:
    """Send each level to its own commoner side, in `levels.goes_right`."""
    rows = scratch.rows
    levels = scratch.levels
    for i in range(stats.rows):
        if rows.branch[i] < 0:
            rows.key[i] = -1
    count = tally_levels(scratch, stats, regression, keys)
    # The levels need no sorting here, which frees their sort keys.
    right_lead = levels.sort_key
    for j in range(count):
        right_lead[levels.present[j]] = 0.0
    for i in range(stats.rows):
        if rows.key[i] >= 0:
            right_lead[rows.key[i]] += rows.weight[i] * (2 * rows.branch[i] - 1)
    for j in range(count):
        lead = right_lead[levels.present[j]]
        levels.goes_right[levels.present[j]] = lead > 0 if abs(lead) > TIE * stats.weight else ties_go_right
    agreement = 0.0
    placed = 0
    on_right = 0
    for i in range(stats.rows):
        if rows.key[i] >= 0:
            goes_right = levels.goes_right[rows.key[i]]
            placed += 1
            on_right += goes_right
            agreement += rows.weight[i] * (goes_right == rows.branch[i])
    if not LEAST_SIDE <= on_right <= placed - LEAST_SIDE:
        agreement = 0.0
    return AgreeingSubsets(agreement, count)


@inline
def _score_features(search: Search, stats: NodeStats, chosen: int, ties_go_right: bool) -> None:
    data, params, scratch, _ = search
    surrogates = scratch.surrogates
    for feature in range(len(data.levels)):
        surrogates.agreement[feature] = 0.0
        keys = gather_keys(data, scratch, stats, feature)
        # As a surrogate, a constrained feature would choose between branches that are in no order.
        if feature == chosen or keys.low >= keys.high or data.directions[feature] != FREE:
            continue
        if data.levels[feature]:
            subsets = _agreeing_subsets(scratch, stats, params.classes == 0, keys, ties_go_right)
            surrogates.agreement[feature] = subsets.agreement
        else:
            found = _agreeing_cut(scratch, stats, keys)
            surrogates.agreement[feature] = found.agreement
            surrogates.cut[feature] = found.cut
            surrogates.flipped[feature] = found.flipped


@kernel
def write_surrogates(search: Search, stats: NodeStats, chosen: int, draft: Draft) -> int:
    """Write the best few surrogates that beat sending every row to the larger side. Returns their count."""
    data, params, scratch, _ = search
    surrogates = scratch.surrogates
    left = 0.0
    right = 0.0
    for i in range(stats.rows):
        left += scratch.rows.weight[i] * (scratch.rows.branch[i] == 0)
        right += scratch.rows.weight[i] * (scratch.rows.branch[i] == 1)
    right_is_larger = right >= left
    _score_features(search, stats, chosen, right_is_larger)
    for written in range(params.surrogates):
        best = -1
        best_agreement = max(left, right)
        for feature in range(len(data.levels)):
            if surrogates.agreement[feature] > best_agreement + TIE * stats.weight:
                best = feature
                best_agreement = surrogates.agreement[feature]
        if best < 0:
            return written
        if data.levels[best]:
            # Its subsets have been written over by later features, so they are found again.
            keys = gather_keys(data, scratch, stats, best)
            subsets = _agreeing_subsets(scratch, stats, params.classes == 0, keys, right_is_larger)
            test = add_subsets(draft, scratch.levels, subsets.levels, best)
        else:
            test = add_cut(draft, data, scratch.stack.row, stats, best, surrogates.cut[best])
            draft.tests.flipped[test] = surrogates.flipped[best]
        draft.tests.agreement[test] = best_agreement / (left + right)
        surrogates.agreement[best] = 0.0
    return params.surrogates
