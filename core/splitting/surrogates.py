"""Surrogates, as in rpart: for each other feature, the split that agrees most with the chosen one.

`work.branch` holds each row's side under the chosen split, or -1 where that is blank.
"""

from ..base.jit import inline, kernel
from .categories import tally_levels
from .cuts import sort_known
from .records import POSITION, TIE, Data, Here, Rules, Scores, Work
from .scan import gather_keys
from .writing import Draft, add_cut, add_subsets


@inline
def _agreeing_cut(work: Work, here: Here, low: int, high: int) -> tuple[float, int, bool]:
    """The agreeing weight, the cut, and whether low values go right."""
    count = sort_known(work, here.rows, low, high)
    left, right, sided = 0.0, 0.0, 0
    for j in range(count):
        i = work.order[j] & POSITION
        left += work.weight[i] * (work.branch[i] == 0)
        right += work.weight[i] * (work.branch[i] == 1)
        sided += work.branch[i] >= 0
    best, cut, flipped, lead, passed = 0.0, -1, False, 0.0, 0
    for j in range(count - 1):
        i, key = work.order[j] & POSITION, work.order[j] >> 32
        if work.branch[i] >= 0:
            lead += work.weight[i] * (1 - 2 * work.branch[i])
            passed += 1
        if key != work.order[j + 1] >> 32 and 2 <= passed <= sided - 2:
            agreement = max(right + lead, left - lead)
            if agreement > best + TIE * here.weight:
                best, cut, flipped = agreement, key, left - lead > right + lead
    return best, cut, flipped


@inline
def _agreeing_subsets(work: Work, here: Here, rules: Rules, low: int, high: int, larger: int) -> tuple[float, int]:
    """Send each level to its own commoner side. Returns the agreeing weight and the count of levels."""
    for i in range(here.rows):
        if work.branch[i] < 0:
            work.keys[i] = -1
    levels = tally_levels(work, here, rules.classes == 0, low, high)
    for j in range(levels):
        work.amount[work.present[j]] = 0.0
    for i in range(here.rows):
        if work.keys[i] >= 0:
            work.amount[work.keys[i]] += work.weight[i] * (2 * work.branch[i] - 1)
    for j in range(levels):
        lead = work.amount[work.present[j]]
        work.flag[work.present[j]] = lead > 0 if abs(lead) > TIE * here.weight else larger == 1
    agreement, sided, on_right = 0.0, 0, 0
    for i in range(here.rows):
        if work.keys[i] >= 0:
            sided += 1
            on_right += work.flag[work.keys[i]]
            agreement += work.weight[i] * (work.flag[work.keys[i]] == work.branch[i])
    return agreement if 2 <= on_right <= sided - 2 else 0.0, levels


@kernel
def write_surrogates(
    data: Data, rules: Rules, work: Work, here: Here, scores: Scores, chosen: int, draft: Draft
) -> int:
    """Write the best few surrogates that beat sending every row to the larger side. Returns their count."""
    left, right = 0.0, 0.0
    for i in range(here.rows):
        left += work.weight[i] * (work.branch[i] == 0)
        right += work.weight[i] * (work.branch[i] == 1)
    larger, tolerance = int(right >= left), TIE * here.weight
    for feature in range(len(data.levels)):
        scores.drop[feature] = 0.0
        low, high, _ = gather_keys(data, work, here, feature)
        if feature != chosen and low < high:
            if data.levels[feature]:
                scores.drop[feature] = _agreeing_subsets(work, here, rules, low, high, larger)[0]
            else:
                scores.drop[feature], scores.cut[feature], flipped = _agreeing_cut(work, here, low, high)
                scores.blank[feature] = int(flipped)
    for written in range(rules.surrogates):
        best, agreement = -1, max(left, right)
        for feature in range(len(data.levels)):
            if scores.drop[feature] > agreement + tolerance:
                best, agreement = feature, scores.drop[feature]
        if best < 0:
            return written
        if data.levels[best]:
            low, high, _ = gather_keys(data, work, here, best)
            test = add_subsets(work, draft, best, _agreeing_subsets(work, here, rules, low, high, larger)[1])
        else:
            test = add_cut(data, work, here, draft, best, scores.cut[best])
            draft.tests.flipped[test] = scores.blank[best] == 1
        draft.tests.agreement[test] = agreement / (left + right)
        scores.drop[best] = 0.0
    return rules.surrogates
