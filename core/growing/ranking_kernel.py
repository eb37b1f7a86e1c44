"""Ranking floats in a few passes, where a general sort takes log n.

Each value gets a short key that never falls as the value rises, and that spreads the values about evenly: a coarse
histogram says where its cell begins among the rows, and its place inside the cell is interpolated. A radix sort orders
the short keys, and the few values that share one are put right by comparing them.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, Bools, Ints
from ..base.jit import inline, kernel
from ..splitting.records import KeyRange
from ..splitting.scratch_records import RADIX_BITS, Sorting, new_sorting
from ..splitting.sorting import KEY_SHIFT, POSITION, bit_length, sort_entries

# A float's bits without its sign, and those of infinity. More than that is NaN.
MAGNITUDE = (1 << 63) - 1
INFINITY = 0x7FF << 52
MOST_CELL_BITS = 14
# The bits of a value's place inside its cell.
PLACE_BITS = 31
# Two passes of the radix sort tell this many rows apart well enough. More take three.
TWO_PASS_ROWS = 1 << 19
# If the values that share short keys take more moves than this for each row, a general sort is quicker.
MOST_MOVES = 8


class RankScratch(NamedTuple):
    sorting: Sorting
    cell_start: Ints


def new_rank_scratch(rows: int) -> RankScratch:
    return RankScratch(new_sorting(rows), np.empty(min(rows + 2, 1 << MOST_CELL_BITS) + 1, np.int64))


@inline
def _is_known(bits: int) -> bool:
    return bits & MAGNITUDE <= INFINITY


@inline
def _ordered(bits: int) -> int:
    """A whole number that rises with the float. Both zeros give 0."""
    return -(bits & MAGNITUDE) if bits < 0 else bits


@inline
def _write_short_keys(bits: Ints, scratch: RankScratch, key_bits: int) -> int:
    """Write an entry to sort for each known value. Returns their count."""
    # Halved, so that the difference of two cannot overflow.
    low = INFINITY
    high = -INFINITY
    for i in range(len(bits)):
        low = min(low, _ordered(bits[i]) >> 1 if _is_known(bits[i]) else INFINITY)
        high = max(high, _ordered(bits[i]) >> 1 if _is_known(bits[i]) else -INFINITY)
    if high < low:
        return 0
    cell_start = scratch.cell_start
    cell_bits = bit_length(len(cell_start) - 1) - 1
    shift = max(0, bit_length(high - low) - cell_bits)
    for cell in range(len(cell_start)):
        cell_start[cell] = 0
    for i in range(len(bits)):
        if _is_known(bits[i]):
            cell_start[np.uint64((((_ordered(bits[i]) >> 1) - low) >> shift) + 1)] += 1
    known = 0
    for cell in range(len(cell_start)):
        known += cell_start[cell]
        cell_start[cell] = (known * ((1 << key_bits) - 1)) // len(bits)

    dropped_bits = max(0, shift - PLACE_BITS)
    count = 0
    for i in range(len(bits)):
        if _is_known(bits[i]):
            offset = (_ordered(bits[i]) >> 1) - low
            start = cell_start[np.uint64(offset >> shift)]
            width = cell_start[np.uint64((offset >> shift) + 1)] - start
            place = (offset & ((1 << shift) - 1)) >> dropped_bits
            short_key = start + ((place * width) >> (shift - dropped_bits))
            scratch.sorting.order[np.uint64(count)] = short_key << KEY_SHIFT | i
            count += 1
    return count


@inline
def _order_by_value(bits: Ints, entries: Ints, count: int) -> bool:
    """An insertion sort among the entries that share a short key. Returns False if that would take too long."""
    moves_left = MOST_MOVES * count
    for j in range(1, count):
        entry = entries[j]
        place = j
        while place > 0 and entries[place - 1] >> KEY_SHIFT == entry >> KEY_SHIFT:
            if _ordered(bits[entries[place - 1] & POSITION]) <= _ordered(bits[entry & POSITION]):
                break
            entries[place] = entries[place - 1]
            place -= 1
        entries[place] = entry
        moves_left -= j - place
        if moves_left < 0:
            return False
    return True


@inline
def _write_ranks(bits: Ints, entries: Ints, count: int, ranks: Array) -> None:
    if count < len(ranks):
        for i in range(len(ranks)):
            ranks[i] = -1
    rank = -1
    for j in range(count):
        row = entries[j] & POSITION
        shares_key = j > 0 and entries[j] >> KEY_SHIFT == entries[j - 1] >> KEY_SHIFT
        if not shares_key or _ordered(bits[row]) != _ordered(bits[entries[j - 1] & POSITION]):
            rank += 1
        ranks[row] = rank


@kernel
def rank_floats(all_bits: Ints, ranks: Array, scratch: RankScratch, done: Bools) -> None:
    """Rank columns of floats, whose bits stand end to end. `done` says for which of them that was quick enough."""
    rows = len(all_bits) // len(done)
    key_bits = 2 * RADIX_BITS if rows <= TWO_PASS_ROWS else PLACE_BITS
    for column in range(len(done)):
        bits = all_bits[column * rows : (column + 1) * rows]
        count = _write_short_keys(bits, scratch, key_bits)
        sort_entries(scratch.sorting, count, KeyRange(0, (1 << key_bits) - 1))
        done[column] = _order_by_value(bits, scratch.sorting.order, count)
        if done[column]:
            _write_ranks(bits, scratch.sorting.order, count, ranks[column * rows : (column + 1) * rows])
