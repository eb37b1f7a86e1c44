"""Surrogates, as in rpart: for each other feature, the split that agrees most with the chosen one.

`work.branch` holds each row's side under the chosen split, or -1 where that is blank.
"""

from ..base.jit import inline, kernel
from .categories import tally_levels
from .cuts import sort_known
from .records import POSITION, TIE, EncodedRows, FeatureScores, NodeStats, Scratch, SearchParams
from .scan import gather_keys
from .writing import Draft, add_cut, add_subsets


@inline
def _agreeing_cut(scratch: Scratch, stats: NodeStats, low: int, high: int) -> tuple[float, int, bool]:
    """The agreeing weight, the cut, and whether low values go right."""
    count = sort_known(scratch, stats.rows, low, high)
    left, right, sided = 0.0, 0.0, 0
    for j in range(count):
        i = scratch.order[j] & POSITION
        left += scratch.weight[i] * (scratch.branch[i] == 0)
        right += scratch.weight[i] * (scratch.branch[i] == 1)
        sided += scratch.branch[i] >= 0
    best, cut, flipped, lead, passed = 0.0, -1, False, 0.0, 0
    for j in range(count - 1):
        i, key = scratch.order[j] & POSITION, scratch.order[j] >> 32
        if scratch.branch[i] >= 0:
            lead += scratch.weight[i] * (1 - 2 * scratch.branch[i])
            passed += 1
        if key != scratch.order[j + 1] >> 32 and 2 <= passed <= sided - 2:
            agreement = max(right + lead, left - lead)
            if agreement > best + TIE * stats.weight:
                best, cut, flipped = agreement, key, left - lead > right + lead
    return best, cut, flipped


@inline
def _agreeing_subsets(
    scratch: Scratch, stats: NodeStats, params: SearchParams, low: int, high: int, larger: int
) -> tuple[float, int]:
    """Send each level to its own commoner side. Returns the agreeing weight and the count of levels."""
    for i in range(stats.rows):
        if scratch.branch[i] < 0:
            scratch.keys[i] = -1
    levels = tally_levels(scratch, stats, params.classes == 0, low, high)
    for j in range(levels):
        scratch.amount[scratch.present[j]] = 0.0
    for i in range(stats.rows):
        if scratch.keys[i] >= 0:
            scratch.amount[scratch.keys[i]] += scratch.weight[i] * (2 * scratch.branch[i] - 1)
    for j in range(levels):
        lead = scratch.amount[scratch.present[j]]
        scratch.flag[scratch.present[j]] = lead > 0 if abs(lead) > TIE * stats.weight else larger == 1
    agreement, sided, on_right = 0.0, 0, 0
    for i in range(stats.rows):
        if scratch.keys[i] >= 0:
            sided += 1
            on_right += scratch.flag[scratch.keys[i]]
            agreement += scratch.weight[i] * (scratch.flag[scratch.keys[i]] == scratch.branch[i])
    return agreement if 2 <= on_right <= sided - 2 else 0.0, levels


@kernel
def write_surrogates(
    data: EncodedRows,
    params: SearchParams,
    scratch: Scratch,
    stats: NodeStats,
    scores: FeatureScores,
    chosen: int,
    draft: Draft,
) -> int:
    """Write the best few surrogates that beat sending every row to the larger side. Returns their count."""
    left, right = 0.0, 0.0
    for i in range(stats.rows):
        left += scratch.weight[i] * (scratch.branch[i] == 0)
        right += scratch.weight[i] * (scratch.branch[i] == 1)
    larger, tolerance = int(right >= left), TIE * stats.weight
    for feature in range(len(data.levels)):
        scores.weighted_gain[feature] = 0.0
        low, high, _ = gather_keys(data, scratch, stats, feature)
        if feature != chosen and low < high:
            if data.levels[feature]:
                scores.weighted_gain[feature] = _agreeing_subsets(scratch, stats, params, low, high, larger)[0]
            else:
                scores.weighted_gain[feature], scores.cut[feature], flipped = _agreeing_cut(scratch, stats, low, high)
                scores.blank[feature] = int(flipped)
    for written in range(params.surrogates):
        best, agreement = -1, max(left, right)
        for feature in range(len(data.levels)):
            if scores.weighted_gain[feature] > agreement + tolerance:
                best, agreement = feature, scores.weighted_gain[feature]
        if best < 0:
            return written
        if data.levels[best]:
            low, high, _ = gather_keys(data, scratch, stats, best)
            test = add_subsets(scratch, draft, best, _agreeing_subsets(scratch, stats, params, low, high, larger)[1])
        else:
            test = add_cut(data, scratch, stats, draft, best, scores.cut[best])
            draft.tests.flipped[test] = scores.blank[best] == 1
        draft.tests.agreement[test] = agreement / (left + right)
        scores.weighted_gain[best] = 0.0
    return params.surrogates
