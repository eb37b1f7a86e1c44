"""A categorical feature at a node: the tally of each level, and the split that gives each a branch."""

import math
from typing import NamedTuple

from ..base.jit import inline
from ..criteria.entropy import x_log_x
from ..settings.algorithms import LeafLimit
from .records import SLACK, KeyRange, NodeStats, ScanParams, SearchParams
from .scratch_records import FIRST, SIZE, Scratch
from .sorting import KEY_SHIFT, POSITION, sort_known
from .tallies import cost_of, fill_buckets, weight_of


class ManyWaySplit(NamedTuple):
    cost: float  # infinite if the split is not allowed
    weight_terms: float  # Σ w log₂ w over the branches, for the split information


@inline
def _number_levels(scratch: Scratch, rows: int, keys: KeyRange) -> int:
    """Turn the rows' keys into local numbers, of which there are no more than rows. Returns how many."""
    row_keys = scratch.rows.key
    code = scratch.levels.code
    count = keys.high - keys.low + 1
    if count <= rows:
        for local in range(count):
            code[local] = keys.low + local
        for i in range(rows):
            row_keys[i] = max(row_keys[i] - keys.low, -1)
        return count
    count = 0
    for j in range(sort_known(scratch.sorting, row_keys, rows, keys)):
        entry = scratch.sorting.order[j]
        if count == 0 or code[count - 1] != entry >> KEY_SHIFT:
            code[count] = entry >> KEY_SHIFT
            count += 1
        row_keys[entry & POSITION] = count - 1
    return count


@inline
def tally_levels(scratch: Scratch, stats: NodeStats, regression: bool, keys: KeyRange) -> int:
    """Tally each level under its local number, and list those that hold rows. Returns their count."""
    numbered = _number_levels(scratch, stats.rows, keys)
    fill_buckets(scratch.tally, scratch.rows, stats, stats.width, regression, 0, 0, numbered)
    present = 0
    for local in range(numbered):
        if scratch.tally[FIRST + local, SIZE] > 0.0:
            scratch.levels.present[present] = local
            present += 1
    return present


@inline
def branch_for_each(scratch: Scratch, scan: ScanParams, params: SearchParams, levels: int) -> ManyWaySplit:
    least_size = scan.min_leaf
    large_branches_needed = 2
    if params.leaf_limit == LeafLimit.ROWS_IN_EVERY_BRANCH:
        if scan.min_leaf > 1:
            large_branches_needed = levels
        else:
            # At the default of one row, ID3 also keeps a branch that holds only part of a row, as the textbooks do.
            least_size = SLACK * SLACK
    cost = 0.0
    weight_terms = 0.0
    large_branches = 0
    any_too_light = False
    for j in range(levels):
        row = FIRST + scratch.levels.present[j]
        weight = weight_of(scratch.tally, row, scan.width, scan.regression)
        cost += cost_of(scratch.tally, row, scan)
        weight_terms += x_log_x(weight)
        large_branches += scratch.tally[row, SIZE] >= least_size
        any_too_light |= weight < scan.min_leaf_weight
    if large_branches < large_branches_needed or any_too_light:
        cost = math.inf
    return ManyWaySplit(cost, weight_terms)
